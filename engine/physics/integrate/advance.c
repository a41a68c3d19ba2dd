// Moves and turns the bodies, counts their time at rest, and clears the step's flags. A kernel
// takes the runs of bodies that only coast, and the rest are taken here one at a time.
#include "physics/integrate/advance.h"

#include "physics/integrate/forces.h"
#include "physics/integrate/kernels.h"
#include "physics/world/faces.h"

enum { BODIES_PER_TASK = 24 * 1024, PREFETCH_AHEAD = 4 };

typedef struct Advance {
    Step *step;
    Box room; // for any centre
    uint32_t tasks;
    AdvanceTotals totals[WORKSPACE_MAX_TASKS];
} Advance;

static void keep_within_limits(const World *world, uint32_t index) {
    Body *body = &world->bodies[index];
    if (fabs(body->position.x) > PHYSICS_MAX_COORDINATE) body->velocity.x = 0;
    if (fabs(body->position.y) > PHYSICS_MAX_COORDINATE) body->velocity.y = 0;
    body->velocity = vec2_saturate(body->velocity, PHYSICS_MAX_SPEED);

    if (!(body->flags & BODY_FIXED)) body->position = faces_confine(world, index, body->position);
    body->position = vec2_saturate(body->position, PHYSICS_MAX_COORDINATE);
}

// Returns how far it has gone.
static Vec2 follow_path(const Advance *advance, uint32_t index, Vec2 acceleration) {
    const Step *step = advance->step;
    Body *body = &step->world->bodies[index];
    Path path = {
        .position = body->position, .velocity = body->velocity, .acceleration = acceleration};
    Path end = path_after(&path, step->dt);

    // Impacts have moved the start of its path away from where it really began.
    Vec2 start = body->position;
    if (body->flags & BODY_TRACKED) {
        const Track *track = &step->tracks[index];
        start = vec2_sub(start, (Vec2){track->shift[0], track->shift[1]});
        end.velocity = vec2_sub(end.velocity, track->drift);
    }

    body->position = end.position;
    body->velocity = end.velocity;
    bool is_within_limits = box_contains(advance->room, box_around(end.position, body->radius)) &&
                            vec2_taxicab(end.velocity) <= PHYSICS_MAX_SPEED;
    if (!is_within_limits) keep_within_limits(step->world, index);
    return vec2_sub(body->position, start);
}

// It also folds what setters did since the last step into the motion that drawing interpolates.
static void turn(const Step *step, uint32_t index) {
    Body *body = &step->world->bodies[index];
    BodyDetail *detail = world_detail(step->world, index);
    float earlier_parts = step->start > 0 ? detail->turn : 0;
    advance_angle(body, detail, step->dt, earlier_parts + detail->nudge_turn);

    body->motion[0] += detail->nudge[0];
    body->motion[1] += detail->nudge[1];
    detail->nudge[0] = detail->nudge[1] = detail->nudge_turn = 0;
}

// A body that nothing holds up is still only if it is not moving at all.
static bool is_still(const Step *step, const Body *body, Vec2 motion, Vec2 acceleration) {
    double limit = NOISE_SPEED;
    if (body->flags & BODY_DRIVEN)
        limit += lesser(STILL_RADII * body->radius, STILL_FALL * step->gravity);
    else if (!vec2_is_zero(acceleration))
        return false;

    return vec2_length2(body->velocity) < limit * limit &&
           fabs(body->spin) * body->radius < limit &&
           vec2_length2(motion) < limit * limit * step->dt * step->dt;
}

static inline void record_motion(const Step *step, Body *body, Vec2 motion) {
    body->motion[0] = (step->start > 0 ? body->motion[0] : 0) + (float)motion.x;
    body->motion[1] = (step->start > 0 ? body->motion[1] : 0) + (float)motion.y;
}

static void advance_one(const Advance *advance, uint32_t index, Damper *damper) {
    const Step *step = advance->step;
    Body *body = &step->world->bodies[index];
    bool awake = !(body->flags & BODY_ASLEEP);
    Vec2 acceleration = step_acceleration(step, index);

    // A shape must have its last rotation before the bounds can confine it.
    BodyDetail *detail = world_detail(step->world, index);
    bool turns_rigidly = awake && (body->flags & BODY_RIGID);
    if (turns_rigidly && body->spin != 0)
        detail->extra->rotation = maths_direction(detail->angle + body->spin * step->dt);

    Vec2 motion = awake ? follow_path(advance, index, acceleration) : (Vec2){0, 0};
    record_motion(step, body, motion);
    if (body->spin != 0 || (body->flags & (BODY_TURNED | BODY_NUDGED))) turn(step, index);
    if (turns_rigidly) step_drop_spin_drift(step, index);

    // The second half of the damping.
    if (awake && (body->flags & BODY_FORCED)) {
        damper_apply(damper, body, detail->extra);
        if (step->last) forces_clear(detail->extra);
    }

    if (awake) {
        bool still = !(body->flags & BODY_FIXED) && is_still(step, body, motion, acceleration);
        body->still_time = still ? body->still_time + (float)step->dt : 0;
        if (body->flags & (BODY_DRIVEN | BODY_CROWDED | BODY_JOINTED | BODY_PUSHES))
            body->flags |= BODY_NEAR;
    }
    body->flags &= ~(BODY_PASSING_FLAGS | BODY_PENDING_FLAGS);
}

static void advance_task(void *context, uint32_t task) {
    Advance *advance = context;
    const Step *step = advance->step;
    const World *world = step->world;
    const IntegrateKernels *kernels = integrate_kernels(step->workspace->wide_lanes);
    uint64_t limit = world->details.limit;
    uint32_t first = (uint32_t)(limit * task / advance->tasks);
    uint32_t end = (uint32_t)(limit * (task + 1) / advance->tasks);

    Damper damper = {.dt = step->dt};
    AdvanceTotals totals = {0};
    for (uint32_t index = first; index < end; index++) {
        // The kernel overwrites Body.motion, so it serves only the first part of a step.
        if (step->start == 0 && flags_only_coast(world->bodies[index].flags))
            index = kernels->coast(step, advance->room, index, end, &totals);
        const Body *body = &world->bodies[index];
        if (index == end || !(body->flags & BODY_ALIVE)) continue;

        if (index + PREFETCH_AHEAD < end) rigid_prefetch(world, index + PREFETCH_AHEAD);
        advance_one(advance, index, &damper);
        bool awake = !(body->flags & (BODY_ASLEEP | BODY_FIXED));
        totals.awake += awake;
        totals.some_may_sleep |= awake && body->still_time >= SLEEP_DELAY;
        totals.flags |= body->flags;
    }
    advance->totals[task] = totals;
}

static Box room_of(const World *world) {
    if (world->bounds == NO_INDEX) return box_around((Vec2){0, 0}, PHYSICS_MAX_COORDINATE);
    return (Box){vec2_saturate(world->bounds_box.low, PHYSICS_MAX_COORDINATE),
                 vec2_saturate(world->bounds_box.high, PHYSICS_MAX_COORDINATE)};
}

bool advance_bodies(Step *step) {
    World *world = step->world;
    double tasks = (double)world->details.limit / BODIES_PER_TASK + 1;
    Advance advance = {
        .step = step,
        .room = room_of(world),
        .tasks = (uint32_t)lesser(tasks, WORKSPACE_MAX_TASKS),
    };
    jobs_run(step->workspace->jobs, advance.tasks, advance_task, &advance);

    AdvanceTotals totals = {0};
    for (uint32_t task = 0; task < advance.tasks; task++) {
        totals.flags |= advance.totals[task].flags;
        totals.awake += advance.totals[task].awake;
        totals.some_may_sleep |= advance.totals[task].some_may_sleep;
    }

    world->flags_in_use = totals.flags;
    step->workspace->stats.awake = totals.awake;
    return totals.some_may_sleep;
}
