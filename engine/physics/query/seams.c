// A corner is in a seam if a side of another piece carries the surface on from it. A side is in one
// if a single other piece does so at both of its ends.
#include "physics/query/seams.h"

#include "physics/world/piece.h"
#include "physics/world/rigid.h"
#include "physics/world/workspace.h"

// In pixels: a step or a gap that is only rounding, and how near a corner a hit is on it.
#define FLUSH 1e-6
#define AT_CORNER 2e-5
// The sine of an angle that is only rounding.
#define PARALLEL 1e-9
// The cosine of the sharpest bend, just over 45 degrees, at which a surface still carries on.
#define SMOOTH 0.7

typedef struct SeamSearch {
    const Cast *cast;
    const Convex *struck;
    Vec2 center, normal; // at the hit
    const Vec2 *corner;  // of the core of `struck`, if the hit is on one
    uint32_t side;       // of `struck`, if the hit is on one; or NO_INDEX
    bool is_hidden, lands;
    Vec2 surface; // the normal of what it lands on
} SeamSearch;

static Vec2 side_end(const Convex *convex, uint32_t side) {
    return convex->points[(side + 1) % convex->count];
}

// Whether a side of `other` lies flush with the struck piece at a corner, and goes on from there
// towards where the cast is.
static bool carries_on(const SeamSearch *search, const Convex *other, uint32_t side, Vec2 corner) {
    Vec2 out = other->normals[side];
    double lean = vec2_cross(out, search->normal);
    if (fabs(lean) < PARALLEL) return false;

    Vec2 along = vec2_scale(vec2_perpendicular(out), copysign(1, lean));
    double start = vec2_dot(vec2_sub(other->points[side], corner), along);
    double end = vec2_dot(vec2_sub(side_end(other, side), corner), along);
    if (lesser(start, end) > FLUSH || greater(start, end) < FLUSH) return false;

    const Convex *struck = search->struck;
    double step = vec2_dot(vec2_sub(corner, other->points[side]), out);
    if (fabs(step + struck->radius - other->radius) > FLUSH) return false;

    bool is_smooth = false;
    for (uint32_t i = 0; i < struck->count; i++) {
        if (vec2_dot(vec2_sub(struck->points[i], corner), out) > FLUSH) return false;
        is_smooth |= struck->count > 1 && vec2_dot(struck->normals[i], out) > SMOOTH;
    }
    return is_smooth;
}

// A cast that comes from outside the surface lands on it. One that grazes it or has sunk into it
// passes on. One from behind, as in the corner of a room, is left as it is.
static void meet_surface(SeamSearch *search, Vec2 out) {
    const Cast *cast = search->cast;
    double height = vec2_dot(vec2_sub(search->center, *search->corner), out);
    double descent = -vec2_dot(vec2_normalized(cast->motion), out);
    if (height < -FLUSH || (height < AT_CORNER && descent < -PARALLEL)) return;

    if (descent <= PARALLEL || height < cast->radius + search->struck->radius - AT_CORNER) {
        search->is_hidden = true;
        return;
    }

    // Of several, the choice must not depend on the order of the search.
    Vec2 last = search->surface;
    if (!search->lands || out.y < last.y || (out.y == last.y && out.x < last.x))
        search->surface = out;
    search->lands = true;
}

// `up` is zero, or the only side from which `other` stops things.
static void compare_with(SeamSearch *search, const Convex *other, Vec2 up) {
    const Convex *struck = search->struck;
    bool ends_are_met[2] = {false, false};
    for (uint32_t side = 0; other->count > 1 && side < other->count; side++) {
        if (!vec2_is_zero(up) && vec2_dot(up, other->normals[side]) < 0.5) continue;

        if (search->corner && carries_on(search, other, side, *search->corner))
            meet_surface(search, other->normals[side]);
        if (search->side == NO_INDEX) continue;
        ends_are_met[0] |= carries_on(search, other, side, struck->points[search->side]);
        ends_are_met[1] |= carries_on(search, other, side, side_end(struck, search->side));
    }
    search->is_hidden |= ends_are_met[0] && ends_are_met[1];
}

static bool is_seen(const Cast *cast, uint32_t collider) {
    const QueryFilter *filter = cast->filter;
    return !filter || filter->accept(filter->context, world_collider(cast->world, collider));
}

static void visit_wall(Probe *probe, uint32_t index, uint32_t piece) {
    SeamSearch *search = probe->context;
    const Wall *wall = world_wall(search->cast->world, index);
    if (wall->shape == WALL_BOUNDS || !is_seen(search->cast, COLLIDER_WALL | index)) return;

    PieceStorage local;
    ConvexStorage placed;
    MovingConvex moving = piece_convex(wall, piece, 0, &local);
    Convex other = moving_convex_placed(&moving, &placed);
    compare_with(search, &other, wall->def.one_way ? piece_up(wall, piece) : (Vec2){0, 0});
}

static void visit_body(Probe *probe, uint32_t index, uint32_t part) {
    (void)part;
    SeamSearch *search = probe->context;
    const World *world = search->cast->world;
    if (!(world->bodies[index].flags & BODY_SHAPED) || !is_seen(search->cast, index)) return;

    Solid solid = rigid_solid(world, index);
    for (uint32_t piece = 0; piece < solid_piece_count(&solid); piece++) {
        ConvexStorage placed;
        MovingConvex moving = solid_piece(&solid, piece);
        Convex other = moving_convex_placed(&moving, &placed);
        compare_with(search, &other, (Vec2){0, 0});
    }
}

bool seams_admit_hit(const Cast *cast, const Convex *struck, double fraction, Vec2 *normal) {
    SeamSearch search = {.cast = cast,
                         .struck = struck,
                         .center = vec2_add_scaled(cast->from, cast->motion, fraction),
                         .normal = *normal,
                         .side = NO_INDEX};
    Vec2 on_core = vec2_add_scaled(search.center, *normal, -(cast->radius + struck->radius));
    for (uint32_t i = 0; i < struck->count; i++) {
        if (vec2_taxicab(vec2_sub(on_core, struck->points[i])) < AT_CORNER)
            search.corner = &struck->points[i];
        if (struck->count > 2 && vec2_dot(struck->normals[i], *normal) > 1 - PARALLEL)
            search.side = i;
    }
    if (!search.corner && search.side == NO_INDEX) return true;

    Probe probe = {.box = box_around(on_core, AT_CORNER), .visit = visit_wall, .context = &search};
    workspace_search_walls(cast->world, &probe);
    probe.visit = visit_body;
    if (cast->world->flags_in_use & BODY_SHAPED) workspace_search_bodies(cast->world, &probe);

    if (search.lands) *normal = search.surface;
    return search.lands || !search.is_hidden;
}
