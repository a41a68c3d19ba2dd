// Finds the faces of walls near a body, and slides a body along them.
#include "physics/world/faces.h"

#include "physics/world/rigid.h"
#include "physics/world/rules.h"
#include "physics/world/shape_slide.h"
#include "physics/world/workspace.h"

enum { MAX_CANDIDATES = 128, SLIDE_ROUNDS = 4 };

typedef struct FaceSearch {
    const World *world;
    uint32_t body;
    Vec2 center;
    double time, radius, range;
    size_t count;
    Face *nearest; // sorted
} FaceSearch;

static bool is_nearer(const Face *a, const Face *b) {
    if (a->distance != b->distance) return a->distance < b->distance;
    return a->wall != b->wall ? a->wall < b->wall : a->piece < b->piece;
}

bool face_lets_through(const World *world, const Face *face, double radius) {
    return face->open || (world_wall(world, face->wall)->def.one_way &&
                          face->distance < radius * (1 - ONE_WAY_DEPTH));
}

// Whether the wall bore a load of the body's when the solver last ran.
static bool leans_on(const World *world, uint32_t body, uint32_t wall) {
    const WarmStarts *list = &world->wall_warm_starts;
    uint32_t first = 0;
    for (uint32_t end = list->count; first < end;) {
        uint32_t middle = first + (end - first) / 2;
        if (list->items[middle].body < body)
            first = middle + 1;
        else
            end = middle;
    }

    for (uint32_t i = first; i < list->count && list->items[i].body == body; i++)
        if (collider_wall_index(list->items[i].other) == wall && list->items[i].normal > 0)
            return true;
    return false;
}

// In radii a second. A disc that goes down more slowly is not landing.
#define SLOW_RADII 1.0

// As for a box that falls on a platform: it comes from above if its side gets over the end before
// its foot gets below the top. Each took its overlap divided by its speed to get where it is.
bool face_is_passed(const World *world, uint32_t body, const Face *face, Vec2 velocity) {
    const Wall *wall = world_wall(world, face->wall);
    if (!wall->def.one_way || !face->corner || leans_on(world, body, face->wall)) return false;

    double radius = world->bodies[body].radius;
    Vec2 up = piece_up(wall, face->piece);
    Vec2 out = vec2_scale(vec2_perpendicular(up), vec2_cross(up, face->normal) < 0 ? -1 : 1);
    velocity = vec2_sub(velocity, piece_velocity(wall, face->point, 0));
    double inward_speed = -vec2_dot(velocity, out);
    double downward_speed = -vec2_dot(velocity, up);

    Vec2 offset = vec2_scale(face->normal, face->distance + wall->def.radius);
    double reach = radius + wall->def.radius;
    double over_the_end = reach - vec2_dot(offset, out);
    double below_the_top = reach - vec2_dot(offset, up) - ONE_WAY_DEPTH * radius;
    if (below_the_top <= 0) return false;

    // One that has got part of the way in may stop there, or turn back.
    if (face->distance < radius * (1 - PARTING_GAP) && downward_speed < SLOW_RADII * radius)
        return true;
    return inward_speed > NOISE_SPEED &&
           below_the_top * inward_speed > over_the_end * downward_speed;
}

static void keep_face(Probe *probe, uint32_t wall, uint32_t piece) {
    FaceSearch *search = probe->context;
    if (!rules_wall_blocks(search->world, search->body, world_wall(search->world, wall))) return;

    Face face = piece_face(search->world, wall, piece, search->center, search->time);
    Vec2 velocity = search->world->bodies[search->body].velocity;
    if (face.distance > search->radius + search->range ||
        face_lets_through(search->world, &face, search->radius) ||
        face_is_passed(search->world, search->body, &face, velocity))
        return;

    // Insertion sort.
    size_t place = search->count;
    if (search->count < MAX_CANDIDATES) search->count++;
    for (; place > 0 && is_nearer(&face, &search->nearest[place - 1]); place--)
        search->nearest[place] = search->nearest[place - 1];
    search->nearest[place] = face;
}

// Whether `face` lies flush with, or behind, `nearer`.
static bool face_hidden_by(const Face *face, const Face *nearer, double radius) {
    if (!face->corner && vec2_dot(face->normal, nearer->normal) < 1 - 1e-12) return false;
    double rise = vec2_dot(vec2_sub(face->point, nearer->point), nearer->normal);
    return rise <= 1e-6 * radius + 1e-15 * vec2_taxicab(face->point);
}

size_t faces_near(const World *world, uint32_t body, Vec2 center, double time, double range,
                  Face faces[MAX_FACES]) {
    Face nearest[MAX_CANDIDATES + 1]; // the last takes what falls off the end
    double radius = world->bodies[body].radius;
    FaceSearch search = {
        .world = world,
        .body = body,
        .center = center,
        .time = time,
        .radius = radius,
        .range = range,
        .nearest = nearest,
    };
    Probe probe = {
        .box = box_around(center, radius + range), .visit = keep_face, .context = &search};
    workspace_search_walls_near(world, body, &probe);

    // Keep each face that no nearer one hides.
    size_t count = 0;
    for (size_t i = 0; i < search.count && count < MAX_FACES; i++) {
        size_t shown = 0;
        while (shown < count && !face_hidden_by(&nearest[i], &faces[shown], radius)) shown++;
        if (shown == count) faces[count++] = nearest[i];
    }
    return count;
}

bool faces_uncover(const World *world, uint32_t body, double time, Face *face) {
    if (!face->corner) return false;

    double radius = world->bodies[body].radius;
    Vec2 center = vec2_add_scaled(face->point, face->normal, face->distance);
    Face faces[MAX_FACES];
    double range = face->distance - radius * (1 - 1e-9);
    size_t count = faces_near(world, body, center, time, range, faces);

    for (const Face *other = faces; other < faces + count; other++) {
        if (other->corner || !face_hidden_by(face, other, radius)) continue;
        *face = *other;
        return true;
    }
    return false;
}

static double confine_axis(double center, double radius, double low, double high) {
    if (high - low < 2 * radius) return (low + high) / 2;
    return maths_clamp(center, low + radius, high - radius);
}

// A shape may sink in a little, or its contacts with the bounds would be opened at every step.
static Vec2 confine_shape(const World *world, uint32_t body, Vec2 center, const Box *room) {
    Solid solid = rigid_solid(world, body);
    solid.motion.path.position = center;
    Box box = box_grown(solid_box(&solid), -NEIGHBOUR_MARGIN * solid.thickness);
    if (box_contains(*room, box)) return center;

    Vec2 middle = vec2_lerp(box.low, box.high, 0.5);
    Vec2 half = vec2_sub(box.high, middle);
    Vec2 inside = {confine_axis(middle.x, half.x, room->low.x, room->high.x),
                   confine_axis(middle.y, half.y, room->low.y, room->high.y)};
    return vec2_add(center, vec2_sub(inside, middle));
}

Vec2 faces_confine(const World *world, uint32_t body, Vec2 center) {
    if (world->bounds == NO_INDEX ||
        !rules_wall_blocks(world, body, world_wall(world, world->bounds)))
        return center;

    const Box *room = &world->bounds_box;
    if (world->bodies[body].flags & BODY_SHAPED) return confine_shape(world, body, center, room);

    double radius = world->bodies[body].radius;
    return (Vec2){confine_axis(center.x, radius, room->low.x, room->high.x),
                  confine_axis(center.y, radius, room->low.y, room->high.y)};
}

typedef struct Slide {
    const World *world;
    uint32_t body;
    Path path;
    double fraction; // of the path, at which the first face found so far stops it
    Face face;
} Slide;

static void stop_slide(Probe *probe, uint32_t wall, uint32_t piece) {
    Slide *slide = probe->context;
    const World *world = slide->world;
    if (!rules_wall_blocks(world, slide->body, world_wall(world, wall))) return;
    double radius = world->bodies[slide->body].radius;
    Face face = piece_face(world, wall, piece, slide->path.position, 0);
    if (face_lets_through(world, &face, radius)) return;

    // Stopping a little inside carries a body over seams. A squeezed one may not go deeper.
    double distance = lesser(radius * (1 - TOUCH_GAP), face.distance - 1e-6 * radius);
    Approach approach = {
        .wall = wall,
        .piece = piece,
        .path = slide->path,
        .end = 1,
        .distance = greater(distance, radius / 4),
        .frozen = true,
    };

    // A piece is convex, so a path that leads away from it never comes back.
    bool is_leaving = vec2_dot(face.normal, slide->path.velocity) >= 0;
    if (is_leaving && face.distance > approach.distance) return;
    double fraction = piece_time_to_reach(world, &approach);
    if (fraction > slide->fraction) return;

    // Ties go to the nearer face, so that the order of visits does not matter.
    face = piece_face(world, wall, piece, path_after(&slide->path, fraction).position, 0);
    if (face_is_passed(world, slide->body, &face, world->bodies[slide->body].velocity)) return;
    if (face.open || (fraction == slide->fraction && !is_nearer(&face, &slide->face))) return;
    slide->fraction = probe->limit = fraction;
    slide->face = face;
}

static Vec2 slide_by(const World *world, uint32_t body, Vec2 from, Vec2 motion) {
    for (int round = 0; round < SLIDE_ROUNDS && !vec2_is_zero(motion); round++) {
        Slide slide = {
            .world = world,
            .body = body,
            .path = {.position = from, .velocity = motion},
            .fraction = 1,
            .face = {.distance = -NEVER},
        };
        Probe probe = {
            .shape = PROBE_SWEEP,
            .box = box_around(from, world->bodies[body].radius),
            .motion = motion,
            .limit = 1,
            .visit = stop_slide,
            .context = &slide,
        };

        // The box of a short move holds little else, and is quicker to search.
        if (vec2_taxicab(motion) < 2 * world->bodies[body].radius) {
            probe.shape = PROBE_BOX;
            probe.box = path_box(&slide.path, 1, world->bodies[body].radius);
        }
        workspace_search_walls_near(world, body, &probe);

        // Go as far as the face, and keep of the rest what does not lead into it.
        from = vec2_add_scaled(from, motion, slide.fraction);
        Vec2 normal = slide.face.normal;
        motion = vec2_add_scaled(motion, normal, -lesser(vec2_dot(motion, normal), 0));
        motion = vec2_scale(motion, 1 - slide.fraction);
    }
    return from;
}

// Slides out of the walls that it overlaps, the deepest first.
static Vec2 step_out(const World *world, uint32_t body, Vec2 center) {
    double radius = world->bodies[body].radius;
    Face faces[MAX_FACES];
    for (int round = 0; round < SLIDE_ROUNDS; round++) {
        if (!faces_near(world, body, center, 0, -1e-9 * radius, faces)) break;
        Vec2 out = vec2_scale(faces[0].normal, radius - faces[0].distance);
        center = slide_by(world, body, center, out);
    }
    return center;
}

static Vec2 disc_slide(const World *world, uint32_t body, Vec2 from, Vec2 motion) {
    Vec2 start = step_out(world, body, from);
    return step_out(world, body, slide_by(world, body, start, motion));
}

Vec2 faces_slide(const World *world, uint32_t body, Vec2 from, Vec2 to) {
    bool has_other_walls = world->walls.count > (world->bounds != NO_INDEX);
    if (has_other_walls) {
        Vec2 motion = vec2_sub(to, from);
        bool is_shaped = world->bodies[body].flags & BODY_SHAPED;
        Vec2 end = (is_shaped ? shape_slide : disc_slide)(world, body, from, motion);

        // An unhindered move ends exactly at `to`, as it does for a caller that skips this.
        if (!vec2_equal(end, vec2_add(from, motion))) to = end;
    }
    return vec2_saturate(faces_confine(world, body, to), PHYSICS_MAX_COORDINATE);
}
