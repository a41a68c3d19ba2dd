// Overlap tests, and ray and circle casts. Each sends a Probe through the
// workspace's BVHs. Those visit in no fixed order, so every tie is settled by age.
#include "physics/query/shape_cast.h"
#include "physics/world/faces.h"
#include "physics/world/rigid.h"
#include "physics/world/workspace.h"

#include <stdlib.h>

enum { SHORT_LIST = 32 };

typedef struct Query {
    const World *world;
    const QueryFilter *filter;
    Vec2 center, motion;
    double radius;
    QueryMatch best;
    double best_score;
} Query;

typedef void ProbeVisitor(Probe *probe, uint32_t owner, uint32_t part);

static Query query_begin(const World *world, Vec2 center, double radius,
                         const QueryFilter *filter) {
    workspace_of(world)->found.count = 0;
    return (Query){
        .world = world,
        .filter = filter,
        .center = center,
        .radius = radius,
        .best.collider = NO_INDEX,
        .best_score = NEVER,
    };
}

static Probe box_probe(Query *query, ProbeVisitor *visit) {
    return (Probe){
        .box = box_around(query->center, query->radius), .visit = visit, .context = query};
}

static void search_walls(const World *world, Probe *probe) {
    workspace_index_walls(world);
    workspace_search_walls(world, probe);
}

static void search_bodies(const Query *query, Probe *probe) {
    const QueryFilter *filter = query->filter;
    if (filter)
        probe->skipped = (BvhMarks){.layers = filter->refused_layers, .tags = filter->refused_tags};
    workspace_search_bodies(query->world, probe);
}

static bool accepts(const Query *query, uint32_t collider) {
    const QueryFilter *filter = query->filter;
    if (world_hides(query->world, collider)) return false;
    return !filter || filter->accept(filter->context, world_collider(query->world, collider));
}

static int compare_matches(const void *first, const void *second) {
    const QueryMatch *a = first;
    const QueryMatch *b = second;
    if (a->serial != b->serial) return a->serial < b->serial ? -1 : 1;
    return (a->piece > b->piece) - (a->piece < b->piece);
}

static QueryMatch match_of(const World *world, uint32_t collider, uint32_t piece) {
    return (QueryMatch){
        .serial = world_serial(world, collider), .collider = collider, .piece = piece};
}

static bool is_older_than_best(const Query *query, uint32_t collider, uint32_t piece) {
    QueryMatch found = match_of(query->world, collider, piece);
    QueryMatch best = match_of(query->world, query->best.collider, query->best.piece);
    return compare_matches(&found, &best) <= 0;
}

// Keeps the lowest score, and of equals the oldest.
static void offer(Query *query, uint32_t collider, uint32_t piece, double score) {
    if (score > query->best_score || score == NEVER) return;
    if (score == query->best_score && !is_older_than_best(query, collider, piece)) return;
    if (!accepts(query, collider)) return;

    query->best = (QueryMatch){.collider = collider, .piece = piece};
    query->best_score = score;
}

static void sort_found(Workspace *workspace) {
    QueryMatch *found = workspace->found.items;
    size_t count = workspace->found.count;
    if (count > SHORT_LIST) {
        qsort(found, count, sizeof *found, compare_matches);
        return;
    }

    // A rank sort, which takes no branch: each goes to the place given by how many come before it.
    // Adding 1 to the right of a `<` makes it `<=`, so ties go by piece, and then by position.
    QueryMatch unsorted[SHORT_LIST];
    for (size_t i = 0; i < count; i++) unsorted[i] = found[i];
    for (size_t i = 0; i < count; i++) {
        size_t rank = 0;
        for (size_t j = 0; j < count; j++) {
            bool wins_tie = unsorted[j].piece < unsorted[i].piece + (j < i);
            rank += unsorted[j].serial < unsorted[i].serial + wins_tie;
        }
        found[rank] = unsorted[i];
    }
}

static bool overlaps_body(const Query *query, uint32_t index) {
    const Body *body = &query->world->bodies[index];
    double reach = body->radius + query->radius;
    bool overlaps = vec2_length2(vec2_sub(body->position, query->center)) < reach * reach;
    if (!(body->flags & BODY_SHAPED) || !overlaps) return overlaps;

    // A point on a cut between two pieces is inside neither.
    Manifold manifold;
    double range = query->radius == 0 ? 1e-9 : 0;
    return rigid_nearest_to_circle(query->world, index, query->center, query->radius, range,
                                   &manifold);
}

// The newest has the lowest score.
static void visit_at(Probe *probe, uint32_t index, uint32_t part) {
    Query *query = probe->context;
    if (overlaps_body(query, index))
        offer(query, index, part, -(double)world_serial(query->world, index));
}

BodyId query_at(const World *world, Vec2 point, const QueryFilter *filter) {
    Query query = query_begin(world, point, 0, filter);
    Probe probe = box_probe(&query, visit_at);
    search_bodies(&query, &probe);
    return body_at_index(world, query.best.collider);
}

// A crowd's neighbours lie far apart in memory, so all are prefetched before any is read.
static void visit_within(Probe *probe, uint32_t index, uint32_t part) {
    const World *world = ((const Query *)probe->context)->world;
    __builtin_prefetch(&world->bodies[index].position);
    __builtin_prefetch(&world->bodies[index].radius);
    __builtin_prefetch(world_detail(world, index));
    *ARRAY_PUSH(world->workspace->found) = (QueryMatch){.collider = index, .piece = part};
}

// Each candidate is written, but counted only if it passes.
static void keep_within(const Query *query, Workspace *workspace) {
    size_t kept = 0;
    for (size_t i = 0; i < workspace->found.count; i++) {
        uint32_t index = workspace->found.items[i].collider;
        workspace->found.items[kept] = (QueryMatch){
            .serial = world_detail(query->world, index)->slot.serial, .collider = index};
        kept += overlaps_body(query, index) && accepts(query, index);
    }
    workspace->found.count = kept;
}

const BodyId *query_within(const World *world, Vec2 center, double radius,
                           const QueryFilter *filter, size_t *count) {
    Query query = query_begin(world, center, radius, filter);
    Probe probe = box_probe(&query, visit_within);
    search_bodies(&query, &probe);

    Workspace *workspace = world->workspace;
    keep_within(&query, workspace);
    sort_found(workspace);

    *count = workspace->found.count;
    ARRAY_RESERVE(workspace->found_bodies, *count);
    for (size_t i = 0; i < *count; i++) {
        uint32_t index = workspace->found.items[i].collider;
        workspace->found_bodies.items[i] =
            (BodyId){index, world_detail(world, index)->slot.generation};
    }
    return workspace->found_bodies.items;
}

static void visit_nearest(Probe *probe, uint32_t index, uint32_t part) {
    Query *query = probe->context;
    const Body *body = &query->world->bodies[index];
    __builtin_prefetch(world_detail(query->world, index));
    double distance = vec2_distance(body->position, query->center) - body->radius;
    if ((body->flags & BODY_SHAPED) && distance <= query->best_score) {
        Manifold manifold;
        double range = distance + 3 * body->radius;
        rigid_nearest_to_circle(query->world, index, query->center, 0, range, &manifold);
        distance = manifold.distance;
    }

    offer(query, index, part, distance);
    probe->limit = lesser(probe->limit, query->best_score);
}

BodyId query_nearest(const World *world, Vec2 point, const QueryFilter *filter) {
    Query query = query_begin(world, point, 0, filter);
    Probe probe = box_probe(&query, visit_nearest);
    probe.shape = PROBE_POINT;
    probe.limit = NEVER;
    search_bodies(&query, &probe);
    return body_at_index(world, query.best.collider);
}

static void visit_wall_at(Probe *probe, uint32_t wall, uint32_t piece) {
    Query *query = probe->context;
    double distance = piece_face(query->world, wall, piece, query->center, 0).distance;
    if (distance < query->radius) offer(query, COLLIDER_WALL | wall, piece, fabs(distance));
}

WallId query_wall_at(const World *world, Vec2 center, double radius) {
    Query query = query_begin(world, center, radius, NULL);
    Probe probe = box_probe(&query, visit_wall_at);
    search_walls(world, &probe);

    if (query.best.collider == NO_INDEX) return (WallId){0};
    return world_collider(world, query.best.collider).wall;
}

typedef struct PieceSearch {
    const World *world;
    WallPieceVisitor *visit;
    void *context;
} PieceSearch;

static void visit_piece(Probe *probe, uint32_t wall, uint32_t piece) {
    const PieceSearch *search = probe->context;
    search->visit(search->context, wall_at_index(search->world, wall), piece);
}

void query_wall_pieces(const World *world, Vec2 low, Vec2 high, WallPieceVisitor *visit,
                       void *context) {
    PieceSearch search = {.world = world, .visit = visit, .context = context};
    Probe probe = {.box = {.low = low, .high = high}, .visit = visit_piece, .context = &search};
    search_walls(world, &probe);
}

static void stop_at_body(Probe *probe, uint32_t index, uint32_t part) {
    (void)part;
    if (overlaps_body(probe->context, index) && accepts(probe->context, index))
        probe->limit = -NEVER;
}

static void stop_at_wall(Probe *probe, uint32_t wall, uint32_t piece) {
    const Query *query = probe->context;
    if (piece_face(query->world, wall, piece, query->center, 0).distance < query->radius &&
        accepts(query, COLLIDER_WALL | wall))
        probe->limit = -NEVER;
}

bool query_overlaps(const World *world, Vec2 center, double radius, const QueryFilter *filter) {
    Query query = query_begin(world, center, radius, filter);
    Probe probe = box_probe(&query, stop_at_wall);
    search_walls(world, &probe);
    if (probe.limit < 0) return true;

    probe.visit = stop_at_body;
    search_bodies(&query, &probe);
    return probe.limit < 0;
}

static Cast cast_of(const Query *query) {
    return (Cast){.world = query->world,
                  .filter = query->filter,
                  .from = query->center,
                  .motion = query->motion,
                  .radius = query->radius};
}

static void cast_at_body(Probe *probe, uint32_t index, uint32_t part) {
    Query *query = probe->context;
    if (overlaps_body(query, index)) return;

    const Body *body = &query->world->bodies[index];
    Cast cast = cast_of(query);
    Vec2 offset = vec2_sub(query->center, body->position);
    double fraction = body->flags & BODY_SHAPED
                          ? shape_cast(&cast, index).fraction
                          : line_time_to_reach(offset, query->motion, body->radius + query->radius);
    if (fraction <= 1) offer(query, index, part, fraction);
    probe->limit = lesser(probe->limit, query->best_score);
}

// A ray ends on a thin wall, where rounding decides the side, so look from just before. A face that
// is hidden in a seam counts as open.
static Face face_at_hit(const Query *query, uint32_t wall, uint32_t piece, double fraction) {
    Vec2 center = vec2_add_scaled(query->center, query->motion, fraction);
    double back = query->radius > 1e-5 ? 0 : 1e-5;
    Vec2 before = vec2_add_scaled(center, vec2_normalized(query->motion), -back);

    Face face = piece_face(query->world, wall, piece, before, 0);
    const Wall *state = world_wall(query->world, wall);
    if (!face.open && state->shape != WALL_BOUNDS) {
        PieceStorage local;
        ConvexStorage placed;
        MovingConvex moving = piece_convex(state, piece, 0, &local);
        Convex struck = moving_convex_placed(&moving, &placed);
        Cast cast = cast_of(query);
        face.open = !seams_admit_hit(&cast, &struck, fraction, &face.normal);
    }

    face.point = vec2_add_scaled(center, face.normal, -query->radius);
    return face;
}

// How far before a hit a cast looks, to see whether it came through another part.
#define SEAM_BACK 1e-3

typedef struct PassageSearch {
    const Query *query;
    uint32_t part, whole; // that is hit
    Vec2 center, point;   // just before the hit, and where it is
    bool found;
} PassageSearch;

static void visit_seam(Probe *probe, uint32_t wall, uint32_t piece) {
    PassageSearch *search = probe->context;
    const World *world = search->query->world;
    if (wall == search->part || world_wall(world, wall)->whole != search->whole) return;

    double to_center = piece_face(world, wall, piece, search->center, 0).distance;
    double to_point = piece_face(world, wall, piece, search->point, 0).distance;
    search->found |= to_center < search->query->radius + SEAM_BACK / 1e4 && to_point < SEAM_BACK;
}

// Whether a hit is only the passage from one part of a compound, which the cast is already in or
// against, into the next.
static bool is_seam(const Query *query, const Face *face, double fraction) {
    uint32_t whole = world_wall(query->world, face->wall)->whole;
    if (whole == face->wall || fraction == 0) return false;

    Vec2 center = vec2_add_scaled(query->center, query->motion, fraction);
    PassageSearch search = {
        .query = query,
        .part = face->wall,
        .whole = whole,
        .center = vec2_add_scaled(center, vec2_normalized(query->motion), -SEAM_BACK),
        .point = face->point,
    };
    Probe probe = {
        .box = box_around(face->point, SEAM_BACK), .visit = visit_seam, .context = &search};
    workspace_search_walls(query->world, &probe);
    return search.found;
}

static void cast_at_wall(Probe *probe, uint32_t wall, uint32_t piece) {
    Query *query = probe->context;
    if (piece_face(query->world, wall, piece, query->center, 0).distance < query->radius) return;

    Approach approach = {
        .wall = wall,
        .piece = piece,
        .path = {.position = query->center, .velocity = query->motion},
        .end = 1,
        .distance = query->radius,
        .frozen = true,
    };
    double fraction = piece_time_to_reach(query->world, &approach);
    if (fraction > lesser(1, query->best_score)) return;

    Face face = face_at_hit(query, wall, piece, fraction);
    if (!face.open && !is_seam(query, &face, fraction))
        offer(query, COLLIDER_WALL | wall, piece, fraction);
    probe->limit = lesser(probe->limit, query->best_score + 1e-6);
}

static CastHit describe_hit(const Query *query) {
    uint32_t collider = query->best.collider;
    double fraction = query->best_score;
    CastHit hit = {
        .other = world_collider(query->world, collider),
        .distance = fraction * vec2_length(query->motion),
    };

    if (collider_is_wall(collider)) {
        Face face = face_at_hit(query, collider_wall_index(collider), query->best.piece, fraction);
        hit.point = face.point;
        hit.normal = face.normal;
    } else if (query->world->bodies[collider].flags & BODY_SHAPED) {
        Cast cast = cast_of(query);
        hit.normal = shape_cast(&cast, collider).normal;
        Vec2 center = vec2_add_scaled(query->center, query->motion, fraction);
        hit.point = vec2_add_scaled(center, hit.normal, -query->radius);
    } else {
        const Body *body = &query->world->bodies[collider];
        Vec2 center = vec2_add_scaled(query->center, query->motion, fraction);
        hit.normal = vec2_normalized(vec2_sub(center, body->position));
        hit.point = vec2_add_scaled(body->position, hit.normal, body->radius);
    }
    return hit;
}

bool query_cast(const World *world, Vec2 from, Vec2 to, double radius, const QueryFilter *filter,
                CastHit *hit) {
    Query query = query_begin(world, from, radius, filter);
    query.motion = vec2_sub(to, from);
    Probe probe = box_probe(&query, cast_at_wall);
    probe.shape = PROBE_SWEEP;
    probe.motion = query.motion;
    probe.limit = 1;

    // A wall that is hit shortens the search among the bodies.
    search_walls(world, &probe);
    probe.visit = cast_at_body;
    search_bodies(&query, &probe);
    if (query.best.collider == NO_INDEX) return false;

    *hit = describe_hit(&query);
    return true;
}

uint64_t query_hide_all(World *world) {
    return world->hidden_serial = world->last_serial;
}

void query_show_compound(World *world, WallId compound) {
    world_wall(world, compound.index)->shown_despite = world->hidden_serial;
}

void query_show_all(World *world) {
    world->hidden_serial = 0;
}
