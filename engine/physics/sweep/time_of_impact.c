#include "physics/solver/warm_start.h"
#include "physics/sweep/kernels.h"
#include "physics/sweep/sweeper.h"
#include "physics/world/faces.h"

// How much deeper a resting pair may sink before the sweep steps in, and how deep it may be for
// that to hold, in radii. The solver opens the overlap in the next step.
#define PAIR_ALLOWANCE 0.15
#define PAIR_DEPTH 0.5
#define WALL_ALLOWANCE 0.02
#define WALL_DEPTH 0.2
#define LEAST_ALLOWANCE 0.002

// The distance at which to stop a pair that touches at `reach` and is now at `distance`.
static double sunk_distance(double reach, double distance, double radius, double allowance,
                            double depth) {
    double from = lesser(reach, distance);
    return from - radius * (from > reach - depth * radius ? allowance : LEAST_ALLOWANCE);
}

static inline void add_pair_event(Sweeper *sweeper, uint32_t a, uint32_t b, double time,
                                  EventKind kind) {
    if (time >= sweeper->step->dt) return;
    event_queue_add(&sweeper->queue, &(SweepEvent){time, a, b, sweeper_track(sweeper, a)->impacts,
                                                   sweeper_track(sweeper, b)->impacts, kind});
}

// A pair that rests, and will not bounce, is let sink a little: stopping it at once would pass
// every tremor through a whole pile. False if the pair is not such a one.
static bool predict_resting_pair(Sweeper *sweeper, uint32_t a, uint32_t b, const Path *path,
                                 double start) {
    const Body *first = &sweeper->world->bodies[a], *second = &sweeper->world->bodies[b];
    double reach = first->radius + second->radius, smaller = lesser(first->radius, second->radius);
    double distance = vec2_length(path->position), left = sweeper->step->dt - start;
    const WarmStart *load = warm_starts_find(sweeper->world, a, b);
    if (!load && distance > reach + TOUCH_GAP * smaller) return false;
    bool struck = sweeper_track(sweeper, a)->impacts || sweeper_track(sweeper, b)->impacts;
    if (load && !struck && !((first->flags | second->flags) & BODY_ASLEEP)) return true;
    double time = start + path_time_to_reach(path, reach, left);
    if (time >= sweeper->step->dt) return true;
    if (impact_of_pair(sweeper, a, b, time, load ? load->normal : 0).bounce > 0) {
        add_pair_event(sweeper, a, b, time, EVENT_IMPACT);
    } else {
        double sunk = sunk_distance(reach, distance, smaller, PAIR_ALLOWANCE, PAIR_DEPTH);
        if (sunk > 0)
            add_pair_event(sweeper, a, b, start + path_time_to_reach(path, sunk, left),
                           EVENT_PRESS);
    }
    return true;
}

// Pushing is done after the step, and the sweep only keeps a fast pair from passing through.
static void predict_pushing_pair(Sweeper *sweeper, uint32_t a, uint32_t b, const Path *path,
                                 double start) {
    const Body *first = &sweeper->world->bodies[a], *second = &sweeper->world->bodies[b];
    double reach = first->radius + second->radius, smaller = lesser(first->radius, second->radius);
    double left = sweeper->step->dt - start;
    if (vec2_length2(path->velocity) * left * left < reach * reach / 4) return;
    double sunk = sunk_distance(reach, vec2_length(path->position), smaller, LEAST_ALLOWANCE, 0);
    add_pair_event(sweeper, a, b, start + path_time_to_reach(path, sunk, left), EVENT_PRESS);
}

void predict_pair(Sweeper *sweeper, uint32_t a, uint32_t b) {
    Pair pair = pair_in_order((Pair){a, b});
    a = pair.a;
    b = pair.b;
    const Body *first = &sweeper->world->bodies[a], *second = &sweeper->world->bodies[b];
    sweeper->finder.work += WORK_OF_A_PAIR;
    if (!rules_bodies_meet(sweeper->world, a, b, first->flags, second->flags)) return;
    const Step *step = sweeper->step;
    uint32_t either = first->flags | second->flags;
    double reach = first->radius + second->radius, start = 0;
    Path path = {vec2_sub(first->position, second->position),
                 vec2_sub(first->velocity, second->velocity),
                 vec2_sub(step_acceleration(step, a), step_acceleration(step, b))};
    if (either & BODY_TRACKED) {
        start = greater(sweeper_track(sweeper, a)->time, sweeper_track(sweeper, b)->time);
        // A band may have taken one of them further on. A fast pair must not pass in between.
        if (start > sweeper->now && vec2_taxicab(path.velocity) * (start - sweeper->now) > reach)
            start = sweeper->now;
        path = path_after(&path, start);
    }
    EventKind kind = EVENT_IMPACT;
    if (either & BODY_SENSOR) {
        if (!(either & BODY_REPORTS)) return;
        kind = EVENT_SENSE;
        if (vec2_length2(path.position) < reach * reach) {
            if (!touch_is_open(sweeper->world, a, b)) add_pair_event(sweeper, a, b, start, kind);
            return;
        }
    } else if (either & BODY_PUSHES) {
        predict_pushing_pair(sweeper, a, b, &path, start);
        return;
    } else if (flags_rest(first->flags) && flags_rest(second->flags) &&
               predict_resting_pair(sweeper, a, b, &path, start)) {
        return;
    }
    add_pair_event(sweeper, a, b, start + path_time_to_reach(&path, reach, step->dt - start), kind);
}

// The quick way for two free bodies that fall alike, with the same result.
void predict_pairs(Sweeper *sweeper, const Pair *pairs, size_t count) {
    const Step *step = sweeper->step;
    const Body *bodies = sweeper->world->bodies;
    for (const Pair *found = pairs; found < pairs + count; found++) {
        Pair pair = pair_in_order(*found);
        const Body *a = &bodies[pair.a], *b = &bodies[pair.b];
        const Track *first = track_of(step->tracks, pair.a, a->flags),
                    *second = track_of(step->tracks, pair.b, b->flags);
        double start = greater(first->time, second->time);
        if (((a->flags | b->flags) & BODY_UNFREE_FLAGS) || start > sweeper->now ||
            !vec2_equal(first->acceleration, second->acceleration)) {
            predict_pair(sweeper, pair.a, pair.b);
            continue;
        }
        sweeper->finder.work += WORK_OF_A_PAIR;
        Vec2 velocity = vec2_sub(a->velocity, b->velocity);
        Vec2 position = vec2_add_scaled(vec2_sub(a->position, b->position), velocity, start);
        double time = start + line_time_to_reach(position, velocity, a->radius + b->radius);
        if (time < step->dt)
            event_queue_add(&sweeper->queue, &(SweepEvent){time, pair.a, pair.b, first->impacts,
                                                           second->impacts, EVENT_IMPACT});
    }
}

void predict_first_pairs(Sweeper *sweeper) {
    Finder *finder = &sweeper->finder;
    SweepEvents *events = &sweeper->queue.events;
    size_t count = finder->pairs.count;
    SCRATCH_RESERVE(finder->scratch, finder->pairs, count + KERNEL_BATCH);
    SCRATCH_RESERVE(sweeper->queue.scratch, *events, events->count + count + 1);
    Pair *pairs = finder->pairs.items;
    memset(pairs + count, 0, KERNEL_BATCH * sizeof *pairs);
    Predicted predicted =
        sweeper->kernels->predict(sweeper->step, pairs, count, events->items + events->count);
    events->count += predicted.events;
    finder->work += WORK_OF_A_PAIR * (count - predicted.pairs);
    predict_pairs(sweeper, pairs, predicted.pairs);
}

typedef struct WallSearch {
    Sweeper *sweeper;
    uint32_t index;
    Approach approach; // but for its wall and piece
    SweepEvent first;
} WallSearch;

static Face face_at(const WallSearch *search, const Approach *approach, double time) {
    Vec2 centre = path_after(&approach->path, time - approach->start).position;
    return piece_face(search->sweeper->world, approach->wall, approach->piece, centre, time);
}

static void sense_wall(WallSearch *search, const Approach *approach, const Face *face) {
    Sweeper *sweeper = search->sweeper;
    uint32_t collider = COLLIDER_WALL | approach->wall;
    if (!touch_is_reported(sweeper->world, search->index, collider)) return;
    double time = approach->start;
    if (face->distance >= approach->distance)
        time += piece_time_to_reach(sweeper->world, approach);
    else if (touch_is_open(sweeper->world, search->index, collider))
        return;
    if (time < approach->end)
        event_queue_add(&sweeper->queue,
                        &(SweepEvent){time, search->index, collider, search->first.impacts_a,
                                      approach->piece, EVENT_SENSE});
}

// Whether a body that reaches a piece at `time` rests on it or merely crosses a seam. If so,
// `distance` is how near it is to what it rests on.
static bool may_sink(const WallSearch *search, const Face *now, const Face *then, double time,
                     double *distance) {
    const Sweeper *sweeper = search->sweeper;
    const Body *body = &sweeper->world->bodies[search->index];
    Face shown = *then;
    bool seam = faces_uncover(sweeper->world, search->index, time, &shown);
    *distance = seam ? shown.distance : now->distance;
    if (seam) return true;
    bool solved = (body->flags & BODY_DRIVEN) && search->first.impacts_a == 0 &&
                  vec2_dot(now->normal, then->normal) > 0.97 && !now->corner;
    bool touching = now->distance < body->radius * (1 + TOUCH_GAP);
    if (solved && now->distance < body->radius * (1 + PARTING_GAP)) touching = true;
    return touching && (flags_rest(body->flags) || (body->flags & BODY_PUSHES)) &&
           impact_of_wall(sweeper, search->index, then->wall, then->piece, time).bounce == 0;
}

static void visit_piece(Probe *probe, uint32_t wall, uint32_t piece) {
    WallSearch *search = probe->context;
    const World *world = search->sweeper->world;
    const Body *body = &world->bodies[search->index];
    if (!rules_meets_wall(world, search->index, world_wall(world, wall))) return;
    search->sweeper->finder.work +=
        world_wall(world, wall)->def.spin != 0 ? WORK_OF_A_TURNING_WALL : WORK_OF_A_WALL;
    Approach approach = search->approach;
    approach.wall = wall;
    approach.piece = piece;
    Face now = face_at(search, &approach, approach.start);
    if ((body->flags & BODY_SENSOR) || world_wall(world, wall)->def.sensor) {
        sense_wall(search, &approach, &now);
        return;
    }
    if (now.distance < body->radius && face_lets_through(world, &now, body->radius)) return;
    SweepEvent event = {approach.start + piece_time_to_reach(world, &approach),
                        search->index,
                        COLLIDER_WALL | wall,
                        search->first.impacts_a,
                        piece,
                        EVENT_IMPACT};
    if (event.time > search->first.time) return;
    Face then = face_at(search, &approach, event.time);
    if (then.open) return;
    double distance = 0;
    if (may_sink(search, &now, &then, event.time, &distance)) {
        approach.distance =
            sunk_distance(body->radius, distance, body->radius, WALL_ALLOWANCE, WALL_DEPTH);
        event.time = approach.start + piece_time_to_reach(world, &approach);
        event.kind = EVENT_PRESS;
    }
    const SweepEvent *first = &search->first;
    if (event.time < first->time ||
        (event.time == first->time &&
         (event.b != first->b ? event.b < first->b : piece < first->impacts_b)))
        search->first = event;
}

void predict_walls(Sweeper *sweeper, uint32_t index) {
    const World *world = sweeper->world;
    double start = sweeper_track(sweeper, index)->time, dt = sweeper->step->dt;
    double radius = world->bodies[index].radius;
    Path path = step_path(sweeper->step, index);
    path = path_after(&path, start);
    Box box = path_box(&path, dt - start, radius);
    if (box_contains(sweeper->step->clear, box)) return;
    WallSearch search = {sweeper,
                         index,
                         {.path = path, start, dt, radius},
                         {dt, .impacts_a = sweeper_track(sweeper, index)->impacts}};
    Probe probe = {.box = box, .visit = visit_piece, .context = &search};
    Vec2 motion = path_displacement(&path, dt - start);
    if (vec2_taxicab(motion) > 8 * radius) {
        box = box_around(path.position, radius + path_sag(&path, dt - start));
        probe = (Probe){PROBE_SWEEP, box, motion, 1, visit_piece, &search};
    }
    workspace_search_walls(world, &probe);
    if (search.first.time < dt) event_queue_add(&sweeper->queue, &search.first);
}
