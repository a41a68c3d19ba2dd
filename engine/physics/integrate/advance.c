#include "physics/integrate/advance.h"

#include "physics/integrate/forces.h"
#include "physics/integrate/kernels.h"
#include "physics/world/faces.h"

enum { BODIES_PER_TASK = 24 * 1024 };

typedef struct Advance {
    Step *step;
    Box room; // for any centre
    uint32_t tasks;
    Totals totals[WORKSPACE_MAX_TASKS];
} Advance;

static void keep_within_limits(const World *world, uint32_t index) {
    Body *body = &world->bodies[index];
    Vec2 free = body->position;
    if (fabs(free.x) > PHYSICS_MAX_COORDINATE) body->velocity.x = 0;
    if (fabs(free.y) > PHYSICS_MAX_COORDINATE) body->velocity.y = 0;
    body->velocity = vec2_saturate(body->velocity, PHYSICS_MAX_SPEED);
    if (!(body->flags & BODY_FIXED)) body->position = faces_confine(world, index, free);
    body->position = vec2_saturate(body->position, PHYSICS_MAX_COORDINATE);
}

// Returns how far it has gone.
static Vec2 follow_path(const Advance *advance, uint32_t index, Vec2 acceleration) {
    const Step *step = advance->step;
    Body *body = &step->world->bodies[index];
    Path path = {body->position, body->velocity, acceleration};
    Vec2 start = path.position;
    path = path_after(&path, step->dt);
    if (body->flags & BODY_TRACKED) {
        const Track *track = &step->tracks[index];
        path.velocity = vec2_sub(path.velocity, track->drift);
        start = vec2_sub(start, (Vec2){track->shift[0], track->shift[1]});
    }
    body->position = path.position;
    body->velocity = path.velocity;
    if (!(box_contains(advance->room, box_around(path.position, body->radius)) &&
          (vec2_taxicab(path.velocity) <= PHYSICS_MAX_SPEED)))
        keep_within_limits(step->world, index);
    return vec2_sub(body->position, start);
}

static void turn(const Step *step, uint32_t index) {
    Body *body = &step->world->bodies[index];
    BodyDetail *detail = world_detail(step->world, index);
    advance_angle(body, detail, step->dt,
                  (step->start > 0 ? detail->turn : 0) + detail->nudge_turn);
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

static void advance_unusual(const Advance *advance, uint32_t index, Damper *damper) {
    const Step *step = advance->step;
    Body *body = &step->world->bodies[index];
    Vec2 acceleration = step_acceleration(step, index), motion = {0, 0};
    bool awake = !(body->flags & BODY_ASLEEP);
    if (awake) motion = follow_path(advance, index, acceleration);
    record_motion(step, body, motion);
    if (body->spin != 0 || (body->flags & (BODY_TURNED | BODY_NUDGED))) turn(step, index);
    if (awake && (body->flags & BODY_FORCED)) {
        BodyExtra *extra = world_detail(step->world, index)->extra;
        damper_apply(damper, body, extra);
        if (step->last) extra->force = (Vec2){0, 0};
    }
    if (awake) {
        bool still = !(body->flags & BODY_FIXED) && is_still(step, body, motion, acceleration);
        body->still_time = still ? body->still_time + (float)step->dt : 0;
        if (body->flags & (BODY_DRIVEN | BODY_CROWDED | BODY_JOINTED | BODY_PUSHES))
            body->flags |= BODY_NEAR;
    }
    body->flags &= ~(BODY_PASSING_FLAGS | BODY_PENDING_FLAGS);
}

static void advance_some(void *context, uint32_t task) {
    Advance *advance = context;
    const Step *step = advance->step;
    const World *world = step->world;
    uint64_t limit = world->details.limit;
    uint32_t end = (uint32_t)(limit * (task + 1) / advance->tasks);
    Damper damper = {step->dt};
    Totals totals = {0};
    for (uint32_t index = (uint32_t)(limit * task / advance->tasks); index < end; index++) {
        if (step->start == 0 && flags_only_coast(world->bodies[index].flags))
            index = integrate_kernels(step->workspace->wide_lanes)
                        ->coast(step, advance->room, index, end, &totals);
        Body *body = &world->bodies[index];
        if (index == end || !(body->flags & BODY_ALIVE)) continue;
        advance_unusual(advance, index, &damper);
        bool awake = !(body->flags & (BODY_ASLEEP | BODY_FIXED));
        totals.awake += awake;
        totals.drowsy |= awake && body->still_time >= SLEEP_DELAY;
        totals.flags |= body->flags;
    }
    advance->totals[task] = totals;
}

bool advance_bodies(Step *step) {
    World *world = step->world;
    Advance advance;
    advance.step = step;
    advance.room = box_around((Vec2){0, 0}, PHYSICS_MAX_COORDINATE);
    if (world->bounds != NO_INDEX) {
        advance.room.low = vec2_saturate(world->bounds_box.low, PHYSICS_MAX_COORDINATE);
        advance.room.high = vec2_saturate(world->bounds_box.high, PHYSICS_MAX_COORDINATE);
    }
    advance.tasks =
        (uint32_t)lesser((double)world->details.limit / BODIES_PER_TASK + 1, WORKSPACE_MAX_TASKS);
    jobs_run(step->workspace->jobs, advance.tasks, advance_some, &advance);
    Totals totals = {0};
    for (uint32_t task = 0; task < advance.tasks; task++) {
        totals.flags |= advance.totals[task].flags;
        totals.awake += advance.totals[task].awake;
        totals.drowsy |= advance.totals[task].drowsy;
    }
    world->flags_in_use = totals.flags;
    step->workspace->stats.awake = totals.awake;
    return totals.drowsy;
}
