#include "physics/navigation/clearance.h"

#include "physics/world/piece.h"
#include "physics/world/workspace.h"

// In pixels: the overlap that counts as touching, and the room that a point needs.
#define ROUNDING 1e-5
#define LEAST_RADIUS 1e-3

enum { ROUNDS = 8 };

typedef struct OverlapSearch {
    const World *world;
    Convex convex;
} OverlapSearch;

static void stop_at_overlap(Probe *probe, uint32_t index, uint32_t piece) {
    const OverlapSearch *search = probe->context;
    const Wall *wall = world_wall(search->world, index);
    if (!clearance_heeds(wall)) return;

    PieceStorage local;
    ConvexStorage storage;
    MovingConvex moving = piece_convex(wall, piece, 0, &local);
    Convex placed = moving_convex_placed(&moving, &storage);
    if (convex_separation(&search->convex, &placed, 0).distance < -ROUNDING) probe->limit = -NEVER;
}

static bool overlaps_wall(const World *world, Convex convex, Probe probe) {
    OverlapSearch search = {.world = world, .convex = convex};
    probe.visit = stop_at_overlap;
    probe.context = &search;
    probe.limit = 1;
    workspace_search_walls(world, &probe);
    return probe.limit < 0;
}

bool clearance_between(const World *world, Vec2 from, Vec2 to, double radius) {
    Vec2 ends[2] = {from, to};
    Vec2 normals[2];
    convex_find_normals(ends, 2, normals);
    Convex capsule = {.points = ends,
                      .normals = normals,
                      .count = vec2_distance(from, to) > ROUNDING ? 2 : 1,
                      .radius = greater(radius, LEAST_RADIUS)};
    Probe probe = {.shape = PROBE_SWEEP,
                   .box = box_around(from, capsule.radius),
                   .motion = vec2_sub(to, from)};
    return !overlaps_wall(world, capsule, probe);
}

bool clearance_is_cut(const World *world, Box box) {
    static const Vec2 NORMALS[4] = {{0, -1}, {1, 0}, {0, 1}, {-1, 0}};
    Vec2 corners[4] = {box.low, {box.high.x, box.low.y}, box.high, {box.low.x, box.high.y}};
    Convex convex = {.points = corners, .normals = NORMALS, .count = 4};
    return overlaps_wall(world, convex, (Probe){.box = box});
}

typedef struct FaceSearch {
    const World *world;
    Vec2 center;
    Face nearest;
} FaceSearch;

// Ties go by the normal, so that the order of the search does not matter.
static bool is_nearer(const Face *a, const Face *b) {
    if (a->distance != b->distance) return a->distance < b->distance;
    return a->normal.y != b->normal.y ? a->normal.y < b->normal.y : a->normal.x < b->normal.x;
}

static void keep_nearest(Probe *probe, uint32_t wall, uint32_t piece) {
    FaceSearch *search = probe->context;
    if (!clearance_heeds(world_wall(search->world, wall))) return;

    Face face = piece_face(search->world, wall, piece, search->center, 0);
    if (is_nearer(&face, &search->nearest)) search->nearest = face;
}

// Its distance is `reach` if no wall is nearer.
static Face nearest_face(const World *world, Vec2 center, double reach) {
    FaceSearch search = {.world = world, .center = center, .nearest.distance = reach};
    Probe probe = {.box = box_around(center, reach), .visit = keep_nearest, .context = &search};
    workspace_search_walls(world, &probe);
    return search.nearest;
}

bool clearance_find(const World *world, Vec2 *center, double radius, Box room) {
    radius = greater(radius, LEAST_RADIUS);
    for (int round = 0; round < ROUNDS && box_contains(room, (Box){*center, *center}); round++) {
        Face face = nearest_face(world, *center, radius);
        double depth = radius - face.distance;
        if (depth <= ROUNDING / 2) return true;
        *center = vec2_add_scaled(*center, face.normal, depth);
    }
    return false;
}

Vec2 clearance_widen(const World *world, Vec2 center, double radius, double margin, Box room) {
    double reach = radius + margin;
    Face face = nearest_face(world, center, reach);
    for (int round = 0; round < ROUNDS && face.distance < reach; round++) {
        Vec2 trial = vec2_add_scaled(center, face.normal, margin);
        Face then = nearest_face(world, trial, reach);
        if (then.distance > face.distance && box_contains(room, (Box){trial, trial})) {
            center = trial;
            face = then;
        } else {
            margin /= 2;
        }
    }
    return center;
}
