#include "physics/world/wall_manifolds.h"

#include "physics/world/workspace.h"

// A one-way wall stops a shape where the normal leans at least this much towards its upper side.
#define ONE_WAY_LEAN 0.5

// Whether the solid goes on beneath a point of a manifold, at `share` of the way along it.
static bool is_covered(const Solid *solid, const Manifold *manifold, double share) {
    double gap = manifold->gaps[0] + share * (manifold->gaps[1] - manifold->gaps[0]);
    Vec2 below = vec2_add_scaled(vec2_lerp(manifold->points[0], manifold->points[1], share),
                                 manifold->normal, gap / 2 - PARTING_GAP * solid->thickness);
    MovingConvex point = {.local = convex_circle(&below, 0), .motion.rotation = {1, 0}};
    Manifold nearest;
    return solid_nearest(solid, &point, TOUCH_GAP * solid->thickness, &nearest);
}

// Whether a piece meets the wall only where the rest of its shape covers it, as along a cut. The
// ends of an arch are covered by its legs, but its middle is not.
static bool is_inside_its_shape(Solid solid, const PiecePair *pair, const Manifold *manifold) {
    solid.motion = pair->a.motion;
    double tilt = manifold->gaps[1] - manifold->gaps[0];
    if (fabs(tilt) > TOUCH_GAP * solid.thickness)
        return is_covered(&solid, manifold, tilt < 0) && is_covered(&solid, manifold, 0.5);
    return is_covered(&solid, manifold, 0) && is_covered(&solid, manifold, 1) &&
           is_covered(&solid, manifold, 0.5);
}

bool wall_lets_through(const Wall *wall, const Solid *solid, const PiecePair *pair,
                       const Manifold *manifold) {
    if (!wall->def.one_way) return false;

    // The wall may have turned since the step began.
    Vec2 up = vec2_unrotate(piece_up(wall, pair->piece_b), wall->rotation);
    up = vec2_rotate(up, pair->b.motion.rotation);
    double lean = vec2_dot(manifold->normal, up);
    if (lean < ONE_WAY_LEAN || manifold->distance < -ONE_WAY_DEPTH * solid->thickness) return true;

    // A notch that sits on the wall's end is covered too, but does not meet the top squarely.
    return solid_piece_count(solid) > 1 && lean > 1 - 1e-6 &&
           is_inside_its_shape(*solid, pair, manifold);
}

typedef struct ManifoldSearch {
    const World *world;
    const Solid *solid;
    double time, range;
    uint32_t wall, piece; // being visited

    uint32_t body; // for wall_manifolds_near
    WallManifold *found;
    size_t count;

    bool blocking; // for wall_nearest
} ManifoldSearch;

static bool is_nearer(const WallManifold *a, const WallManifold *b) {
    if (a->manifold.distance != b->manifold.distance)
        return a->manifold.distance < b->manifold.distance;
    if (a->wall != b->wall) return a->wall < b->wall;
    return a->piece != b->piece ? a->piece < b->piece : a->own_piece < b->own_piece;
}

// Keeps the list sorted, and drops the furthest when it is full.
static void insert(ManifoldSearch *search, const WallManifold *added, size_t most) {
    if (search->count == most && !is_nearer(added, &search->found[most - 1])) return;
    if (search->count < most) search->count++;

    size_t place = search->count - 1;
    for (; place > 0 && is_nearer(added, &search->found[place - 1]); place--)
        search->found[place] = search->found[place - 1];
    search->found[place] = *added;
}

// A shape may be hooked round a corner, unless a chain goes on from there.
static double hooking_reach(const Solid *solid, const Convex *wall, uint32_t corner) {
    return wall->onward && !vec2_is_zero(wall->onward[corner]) ? 0 : solid->reach;
}

// The edge that a point is furthest outside of.
static uint32_t edge_facing(const Convex *convex, Vec2 point) {
    uint32_t best = 0;
    double highest = -NEVER;
    for (uint32_t edge = 0; edge < convex->count; edge++) {
        double height = vec2_dot(convex->normals[edge], vec2_sub(point, convex->points[edge]));
        if (height > highest) best = edge;
        highest = greater(highest, height);
    }
    return best;
}

// The pieces of a shape that lies across a thin wall would each leave by their own nearer side, and
// hold it there. So all go to the side of the centre.
static void push_towards_center(const Solid *solid, const PiecePair *pair, Manifold *manifold) {
    if (solid_piece_count(solid) == 1 || pair->b.local.count < 2) return;

    ConvexStorage storage[2];
    Convex wall = moving_convex_placed(&pair->b, &storage[1]);
    Vec2 center = solid->motion.path.position;
    uint32_t edge = edge_facing(&wall, center);
    if (vec2_dot(manifold->normal, wall.normals[edge]) > SAME_FACE) return;

    uint32_t end = (edge + 1) % wall.count;
    double along = vec2_cross(wall.normals[edge], vec2_sub(center, wall.points[edge]));
    double length = vec2_distance(wall.points[edge], wall.points[end]);
    if (along < hooking_reach(solid, &pair->b.local, edge) ||
        along > length - hooking_reach(solid, &pair->b.local, end))
        return;

    // It may only be wrapped round a bend of a chain, unless it is deep in that.
    Manifold deepest;
    if (wall.count == 2 &&
        !solid_nearest(solid, &pair->b, -DEEP_IN_A_WALL * solid->thickness, &deepest))
        return;

    Convex piece = moving_convex_placed(&pair->a, &storage[0]);
    convex_collide_with_edge(&piece, &wall, edge, manifold);
}

static bool collide(const ManifoldSearch *search, const PiecePair *pair, WallManifold *found) {
    double thickness = search->solid->thickness;
    *found =
        (WallManifold){.wall = search->wall, .piece = search->piece, .own_piece = pair->piece_a};
    if (!pieces_collide(pair, search->range, REFERENCE_BIAS * thickness, &found->manifold))
        return false;

    const Wall *wall = world_wall(search->world, search->wall);
    if (search->blocking && !wall->def.one_way)
        push_towards_center(search->solid, pair, &found->manifold);
    return !search->blocking || !wall_lets_through(wall, search->solid, pair, &found->manifold);
}

static void visit_pairs(ManifoldSearch *search, uint32_t piece, PieceVisitor *visit) {
    PieceStorage storage;
    const Wall *wall = world_wall(search->world, search->wall);
    MovingConvex convex = piece_convex(wall, piece, search->time, &storage);
    search->piece = piece;
    solid_visit_near(search->solid, &convex, piece, greater(search->range, 0), visit, search);
}

static void search_walls(ManifoldSearch *search, void (*visit)(Probe *, uint32_t, uint32_t)) {
    const Solid *solid = search->solid;
    Box box = box_around(solid->motion.path.position, solid->reach + greater(search->range, 0));
    workspace_search_walls(search->world, &(Probe){.box = box, .visit = visit, .context = search});
}

static void keep_blocking_pair(void *context, const PiecePair *pair) {
    ManifoldSearch *search = context;
    WallManifold found;
    if (collide(search, pair, &found) &&
        !manifold_grazes(&found.manifold, &pair->a.local, &pair->b.local, search->solid->thickness))
        insert(search, &found, MAX_WALL_MANIFOLDS);
}

static void visit_blocking_piece(Probe *probe, uint32_t wall, uint32_t piece) {
    ManifoldSearch *search = probe->context;
    search->wall = wall;
    if (rules_wall_blocks(search->world, search->body, world_wall(search->world, wall)))
        visit_pairs(search, piece, keep_blocking_pair);
}

// How far a manifold's piece of wall reaches along a direction.
static double wall_support(const ManifoldSearch *search, const WallManifold *found,
                           Vec2 direction) {
    PieceStorage storage;
    const Wall *wall = world_wall(search->world, found->wall);
    MovingConvex piece = piece_convex(wall, found->piece, search->time, &storage);
    return moving_convex_support(&piece, direction);
}

// A convex piece that stays in front of one manifold's plane cannot reach anything behind that
// plane. Another stretch of the same face is kept, since it bears the piece elsewhere.
static bool is_hidden_by(const ManifoldSearch *search, const WallManifold *found,
                         const WallManifold *nearer) {
    Vec2 normal = nearer->manifold.normal;
    double alignment = vec2_dot(found->manifold.normal, normal);
    if (found->own_piece != nearer->own_piece) return false;
    if (found->manifold.count == 2 && alignment > SAME_FACE) return false;

    double rise = wall_support(search, found, normal) - wall_support(search, nearer, normal);
    return rise <=
           1e-6 * search->solid->thickness + 1e-15 * vec2_taxicab(found->manifold.points[0]);
}

size_t wall_manifolds_near(const World *world, uint32_t body, const Solid *solid, double time,
                           double range, WallManifold found[MAX_WALL_MANIFOLDS]) {
    ManifoldSearch search = {.world = world,
                             .solid = solid,
                             .time = time,
                             .range = range,
                             .body = body,
                             .found = found,
                             .blocking = true};
    search_walls(&search, visit_blocking_piece);

    size_t kept = 0;
    for (size_t i = 0; i < search.count; i++) {
        size_t nearer = 0;
        while (nearer < kept && !is_hidden_by(&search, &found[i], &found[nearer])) nearer++;
        if (nearer == kept) found[kept++] = found[i];
    }
    return kept;
}

static void keep_nearest_pair(void *context, const PiecePair *pair) {
    WallManifold found;
    if (collide(context, pair, &found)) insert(context, &found, 1);
}

static void visit_own_piece(Probe *probe, uint32_t wall, uint32_t piece) {
    ManifoldSearch *search = probe->context;
    uint32_t wanted = search->wall;
    if (wall != wanted && world_wall(search->world, wall)->whole != wanted) return;

    search->wall = wall;
    visit_pairs(search, piece, keep_nearest_pair);
    search->wall = wanted;
}

bool wall_nearest(const World *world, const Solid *solid, uint32_t wall, double range,
                  bool blocking, Manifold *manifold) {
    WallManifold nearest;
    ManifoldSearch search = {.world = world,
                             .solid = solid,
                             .range = range,
                             .wall = wall,
                             .found = &nearest,
                             .blocking = blocking};
    search_walls(&search, visit_own_piece);
    if (search.count > 0) *manifold = nearest.manifold;
    return search.count > 0;
}
