// Decides what kind of event two things will have, and when. core/geometry.h and world/piece.h
// solve for the times.
#include "physics/sweep/time_of_impact.h"

#include "physics/solver/warm_start.h"
#include "physics/sweep/impact.h"
#include "physics/sweep/rigid_time_of_impact.h"
#include "physics/sweep/sinking.h"
#include "physics/world/faces.h"

// The cosine between two normals of a wall that count as one face.
#define SAME_FACE 0.97
// A path longer than so many radii searches for walls along itself, and not in its whole box.
#define LONG_PATH 8

// The motion of body `a` as seen from `b`, with a < b.
typedef struct PairMotion {
    uint32_t a, b;
    double start; // the time from which both paths hold
    Path path;    // at `start`
    double reach; // the sum of the radii
} PairMotion;

static inline PairMotion pair_motion(const Sweeper *sweeper, Pair pair) {
    const Step *step = sweeper->step;
    const Body *a = &sweeper->world->bodies[pair.a];
    const Body *b = &sweeper->world->bodies[pair.b];
    double reach = a->radius + b->radius;
    Path path = {
        .position = vec2_sub(a->position, b->position),
        .velocity = vec2_sub(a->velocity, b->velocity),
        .acceleration = vec2_sub(step_acceleration(step, pair.a), step_acceleration(step, pair.b)),
    };

    double start = 0;
    if ((a->flags | b->flags) & BODY_TRACKED) {
        start = greater(sweeper_track(sweeper, pair.a)->time, sweeper_track(sweeper, pair.b)->time);

        // A band may have taken one of them further on. A fast pair must not pass in between.
        if (start > sweeper->now && vec2_taxicab(path.velocity) * (start - sweeper->now) > reach)
            start = sweeper->now;
        path = path_after(&path, start);
    }
    return (PairMotion){.a = pair.a, .b = pair.b, .start = start, .path = path, .reach = reach};
}

// When the centres come within `distance`. Any time from the end of the step on means not in it.
static inline double pair_time_to_reach(const Sweeper *sweeper, const PairMotion *motion,
                                        double distance) {
    double left = sweeper->step->dt - motion->start;
    return motion->start + path_time_to_reach(&motion->path, distance, left);
}

static inline void add_pair_event(Sweeper *sweeper, const PairMotion *motion, double time,
                                  EventKind kind) {
    if (time >= sweeper->window_end || time < sweeper->window_start) return;

    SweepEvent event = {
        .time = time,
        .a = motion->a,
        .b = motion->b,
        .impacts_a = sweeper_track(sweeper, motion->a)->impacts,
        .impacts_b = sweeper_track(sweeper, motion->b)->impacts,
        .kind = kind,
    };
    event_queue_add(&sweeper->queue, &event);
}

static double smaller_radius(const Sweeper *sweeper, const PairMotion *motion) {
    const Body *bodies = sweeper->world->bodies;
    return lesser(bodies[motion->a].radius, bodies[motion->b].radius);
}

static void predict_sensing(Sweeper *sweeper, const PairMotion *motion) {
    if (vec2_length2(motion->path.position) >= motion->reach * motion->reach) {
        double time = pair_time_to_reach(sweeper, motion, motion->reach);
        add_pair_event(sweeper, motion, time, EVENT_SENSE);
    } else if (!touch_is_open(sweeper->world, motion->a, motion->b)) {
        add_pair_event(sweeper, motion, motion->start, EVENT_SENSE);
    }
}

// Pushing is done after the step, and the sweep only keeps a fast pair from passing through.
static void predict_pushing(Sweeper *sweeper, const PairMotion *motion) {
    double reach = motion->reach;
    double left = sweeper->step->dt - motion->start;
    if (vec2_length2(motion->path.velocity) * left * left < reach * reach / 4) return;

    double distance = vec2_length(motion->path.position);
    double radius = smaller_radius(sweeper, motion);
    double sunk = sunk_distance(reach, distance, radius, LEAST_ALLOWANCE, 0);
    add_pair_event(sweeper, motion, pair_time_to_reach(sweeper, motion, sunk), EVENT_PRESS);
}

// Whether a pair has lately closed far less than its speed says, because each step's sinking is
// undone as an overlap. If nothing stopped it, that speed would grow while it stood still. Two
// loose discs in a world without shapes never count, as that would change how every heap of 1.0
// settles.
static bool is_stalled(const Sweeper *sweeper, const PairMotion *motion) {
    const Body *a = &sweeper->world->bodies[motion->a];
    const Body *b = &sweeper->world->bodies[motion->b];
    if (!((a->flags | b->flags) & BODY_FIXED) && !(sweeper->world->flags_in_use & BODY_RIGID))
        return false;

    Vec2 moved = {a->motion[0] - b->motion[0], a->motion[1] - b->motion[1]};
    Vec2 least = vec2_scale(motion->path.velocity, STALLED_SHARE * sweeper->step->dt);
    return vec2_dot(vec2_sub(moved, least), motion->path.position) > 0;
}

// For two bodies that rest on something. False if they do not rest on each other.
static bool predict_resting(Sweeper *sweeper, const PairMotion *motion) {
    uint32_t a = motion->a;
    uint32_t b = motion->b;
    double radius = smaller_radius(sweeper, motion);
    double distance = vec2_length(motion->path.position);
    if (distance < motion->reach - PAIR_DEPTH * radius) {
        sweeper->deep_pairs++;
        if (sweeper->world->is_crushed) return true;
    }

    const WarmStart *contact =
        warm_starts_find(sweeper->world, sweeper->warm_start_index, (Pair){a, b});
    if (!contact && distance > motion->reach + TOUCH_GAP * radius) return false;

    // The solver's result holds until either is struck.
    const Body *bodies = sweeper->world->bodies;
    bool struck = sweeper_track(sweeper, a)->impacts || sweeper_track(sweeper, b)->impacts;
    bool asleep = (bodies[a].flags | bodies[b].flags) & BODY_ASLEEP;
    if (contact && !struck && !asleep) return true;

    double time = pair_time_to_reach(sweeper, motion, motion->reach);
    if (time >= sweeper->step->dt) return true;
    if (impact_of_pair(sweeper, a, b, time, contact ? contact->normal : 0).bounce > 0) {
        add_pair_event(sweeper, motion, time, EVENT_IMPACT);
        return true;
    }

    double sunk = sunk_distance(motion->reach, distance, radius, PAIR_ALLOWANCE, PAIR_DEPTH);
    if (sunk <= 0) return true;
    double sunk_time = pair_time_to_reach(sweeper, motion, sunk);

    // Only an event wakes a body that a fixed one moves into, however slowly.
    bool creeps = asleep && ((bodies[a].flags | bodies[b].flags) & BODY_FIXED) &&
                  sunk_time >= sweeper->step->dt;
    bool is_unchecked = !contact && !struck && !asleep;
    bool stops_at_once = distance < motion->reach - PARTING_GAP * radius &&
                         (creeps || (is_unchecked && is_stalled(sweeper, motion)));
    add_pair_event(sweeper, motion, stops_at_once ? time : sunk_time, EVENT_PRESS);
    return true;
}

void predict_pair(Sweeper *sweeper, uint32_t a, uint32_t b) {
    Pair pair = pair_in_order((Pair){a, b});
    uint32_t flags_a = sweeper->world->bodies[pair.a].flags;
    uint32_t flags_b = sweeper->world->bodies[pair.b].flags;
    uint32_t either = flags_a | flags_b;
    sweeper->finder.work += WORK_OF_A_PAIR;
    if ((either & BODY_SHAPED) && step_clears_large_shape(sweeper->step, pair)) return;
    if (!rules_bodies_meet(sweeper->world, pair.a, pair.b, flags_a, flags_b)) return;

    PairMotion motion = pair_motion(sweeper, pair);
    if (either & BODY_RIGID) {
        double time = rigid_time_of_pair(sweeper, pair, motion.start);
        add_pair_event(sweeper, &motion, time, either & BODY_SENSOR ? EVENT_SENSE : EVENT_IMPACT);
        return;
    }
    if (either & BODY_SENSOR) {
        if (either & BODY_REPORTS) predict_sensing(sweeper, &motion);
        return;
    }
    if (either & BODY_PUSHES) {
        predict_pushing(sweeper, &motion);
        return;
    }
    if (flags_rest(flags_a) && flags_rest(flags_b) && predict_resting(sweeper, &motion)) return;

    double time = pair_time_to_reach(sweeper, &motion, motion.reach);
    add_pair_event(sweeper, &motion, time, EVENT_IMPACT);
}

void predict_pairs(Sweeper *sweeper, const Pair *pairs, size_t count) {
    enum { PREFETCH_AHEAD = 4 };
    size_t fetched = 0;
    for (size_t i = 0; i < count; i++) {
        for (; fetched < count && fetched <= i + PREFETCH_AHEAD; fetched++) {
            sweeper_prefetch_body(sweeper, pairs[fetched].a);
            sweeper_prefetch_body(sweeper, pairs[fetched].b);
        }
        predict_pair(sweeper, pairs[i].a, pairs[i].b);
    }
}

void predict_first_pairs(Sweeper *sweeper) {
    Finder *finder = &sweeper->finder;
    SweepEvents *events = &sweeper->queue.events;
    size_t count = finder->pairs.count;

    // The kernel reads and writes a little past the end.
    SCRATCH_RESERVE(finder->scratch, finder->pairs, count + KERNEL_BATCH);
    SCRATCH_RESERVE(sweeper->queue.scratch, *events, events->count + count + 1);
    Pair *pairs = finder->pairs.items;
    memset(pairs + count, 0, KERNEL_BATCH * sizeof *pairs);

    FirstImpacts found =
        sweeper->kernels->first_impacts(sweeper->step, pairs, count, events->items + events->count);
    events->count += found.event_count;
    finder->work += WORK_OF_A_PAIR * (count - found.pairs_left);
    predict_pairs(sweeper, pairs, found.pairs_left);
}

// One body's search for the first wall that it meets.
typedef struct WallSweep {
    Sweeper *sweeper;
    uint32_t index;
    uint32_t impacts;    // the body's, so far
    Approach approach;   // but for its wall and piece
    SweepEvent earliest; // at the end of the step until one is found

    // The last corner that was looked behind, when, and the distance of the face that hid it.
    Face corner;
    double corner_time, hiding_distance;
} WallSweep;

static SweepEvent wall_event(const WallSweep *sweep, const Approach *approach, double time,
                             EventKind kind) {
    return (SweepEvent){
        .time = time,
        .a = sweep->index,
        .b = COLLIDER_WALL | approach->wall,
        .impacts_a = sweep->impacts,
        .impacts_b = approach->piece,
        .kind = kind,
    };
}

// Ties go to the lowest wall and piece, so that the order of the search does not matter.
static bool is_earlier(const SweepEvent *a, const SweepEvent *b) {
    if (a->time != b->time) return a->time < b->time;
    if (a->b != b->b) return a->b < b->b;
    return a->impacts_b < b->impacts_b;
}

static Face face_at(const World *world, const Approach *approach, double time) {
    Vec2 center = path_after(&approach->path, time - approach->start).position;
    return piece_face(world, approach->wall, approach->piece, center, time);
}

static void predict_wall_sensing(WallSweep *sweep, const Approach *approach, const Face *now) {
    const World *world = sweep->sweeper->world;
    uint32_t collider = COLLIDER_WALL | approach->wall;
    if (!touch_is_reported(world, sweep->index, collider)) return;

    double time = approach->start;
    if (now->distance >= approach->distance)
        time += piece_time_to_reach(world, approach);
    else if (touch_is_open(world, sweep->index, collider))
        return;

    SweepEvent event = wall_event(sweep, approach, time, EVENT_SENSE);
    if (time < approach->end) event_queue_add(&sweep->sweeper->queue, &event);
}

// The distance of the face that hides a corner in a seam, or NEVER. Finding that takes a search,
// which walls that coincide share, or they would cost the square of their number.
static double hiding_distance(WallSweep *sweep, const Face *face, double time) {
    if (!face->corner) return NEVER;

    const Face *last = &sweep->corner;
    if (!last->corner || time != sweep->corner_time || face->distance != last->distance ||
        !vec2_equal(face->point, last->point) || !vec2_equal(face->normal, last->normal)) {
        Face shown = sweep->corner = *face;
        bool is_hidden = faces_uncover(sweep->sweeper->world, sweep->index, time, &shown);
        sweep->corner_time = time;
        sweep->hiding_distance = is_hidden ? shown.distance : NEVER;
    }
    return sweep->hiding_distance;
}

// Whether a body that reaches a piece at `time` rests on it or merely crosses a seam. If so,
// `distance` is how near it is to what it rests on.
static bool may_sink(WallSweep *sweep, const Face *now, const Face *then, double time,
                     double *distance) {
    const Sweeper *sweeper = sweep->sweeper;
    *distance = hiding_distance(sweep, then, time);
    if (*distance != NEVER) return true;
    *distance = now->distance;

    // A contact that the solver has just handled counts as touching over a wider gap.
    const Body *body = &sweeper->world->bodies[sweep->index];
    bool same_face = vec2_dot(now->normal, then->normal) > SAME_FACE && !now->corner;
    bool solved = (body->flags & BODY_DRIVEN) && sweep->impacts == 0 && same_face;
    bool touching = now->distance < body->radius * (1 + (solved ? PARTING_GAP : TOUCH_GAP));
    if (!touching || !(flags_rest(body->flags) || (body->flags & BODY_PUSHES))) return false;

    return impact_of_wall(sweeper, sweep->index, then->wall, then->piece, time).bounce == 0;
}

static void predict_wall_impact(WallSweep *sweep, Approach *approach, const Face *now) {
    const World *world = sweep->sweeper->world;
    double radius = world->bodies[sweep->index].radius;
    if (now->distance < radius && face_lets_through(world, now, radius)) return;

    double time = approach->start + piece_time_to_reach(world, approach);
    if (time > sweep->earliest.time) return;
    Face then = face_at(world, approach, time);
    Vec2 velocity = path_after(&approach->path, time - approach->start).velocity;
    if (then.open || face_is_passed(world, sweep->index, &then, velocity)) return;

    EventKind kind = EVENT_IMPACT;
    double distance = 0;
    if (may_sink(sweep, now, &then, time, &distance)) {
        approach->distance = sunk_distance(radius, distance, radius, WALL_ALLOWANCE, WALL_DEPTH);

        // A disc whose centre is almost on the wall sinks at most half of the rest of the way.
        double to_center = distance + world_wall(world, approach->wall)->def.radius;
        if (to_center > 0)
            approach->distance = greater(approach->distance, distance - to_center / 2);
        time = approach->start + piece_time_to_reach(world, approach);
        kind = EVENT_PRESS;
    }

    SweepEvent event = wall_event(sweep, approach, time, kind);
    if (is_earlier(&event, &sweep->earliest)) sweep->earliest = event;
}

static void predict_rigid_wall(WallSweep *sweep, uint32_t wall, uint32_t piece) {
    const World *world = sweep->sweeper->world;
    bool senses =
        (world->bodies[sweep->index].flags & BODY_SENSOR) || world_wall(world, wall)->def.sensor;
    double time = rigid_time_of_wall(sweep->sweeper, sweep->index, wall, piece, senses);
    if (time >= sweep->approach.end) return;

    Approach approach = {.wall = wall, .piece = piece};
    SweepEvent event = wall_event(sweep, &approach, time, senses ? EVENT_SENSE : EVENT_IMPACT);
    if (senses)
        event_queue_add(&sweep->sweeper->queue, &event);
    else if (is_earlier(&event, &sweep->earliest))
        sweep->earliest = event;
}

static void visit_piece(Probe *probe, uint32_t wall_index, uint32_t piece) {
    WallSweep *sweep = probe->context;
    const World *world = sweep->sweeper->world;
    const Wall *wall = world_wall(world, wall_index);
    if (!rules_meets_wall(world, sweep->index, wall)) return;
    sweep->sweeper->finder.work += wall->def.spin != 0 ? WORK_OF_A_TURNING_WALL : WORK_OF_A_WALL;

    if (world->bodies[sweep->index].flags & BODY_RIGID) {
        predict_rigid_wall(sweep, wall_index, piece);
        return;
    }

    Approach approach = sweep->approach;
    approach.wall = wall_index;
    approach.piece = piece;
    Face now = face_at(world, &approach, approach.start);

    if ((world->bodies[sweep->index].flags & BODY_SENSOR) || wall->def.sensor)
        predict_wall_sensing(sweep, &approach, &now);
    else
        predict_wall_impact(sweep, &approach, &now);
}

void predict_walls(Sweeper *sweeper, uint32_t index) {
    const Step *step = sweeper->step;
    const Track *track = sweeper_track(sweeper, index);
    double radius = sweeper->world->bodies[index].radius;
    double left = step->dt - track->time;
    Path whole_path = step_path(step, index);
    Path path = path_after(&whole_path, track->time);
    Box box = path_box(&path, left, radius);
    if (clear_room_contains(&step->clear, box)) return;

    WallSweep sweep = {
        .sweeper = sweeper,
        .index = index,
        .impacts = track->impacts,
        .approach = {.path = path, .start = track->time, .end = step->dt, .distance = radius},
        .earliest = {.time = step->dt},
    };
    Probe probe = {.box = box, .visit = visit_piece, .context = &sweep};
    Vec2 motion = path_displacement(&path, left);
    if (vec2_taxicab(motion) > LONG_PATH * radius) {
        probe.shape = PROBE_SWEEP;
        probe.box = box_around(path.position, radius + path_sag(&path, left));
        probe.motion = motion;
        probe.limit = 1;
    }
    workspace_search_walls_near(sweeper->world, index, &probe);

    if (sweep.earliest.time < step->dt) event_queue_add(&sweeper->queue, &sweep.earliest);
}
