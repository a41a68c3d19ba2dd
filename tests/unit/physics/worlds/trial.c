// Does to a world what the scene that print.c writes would do.
#include "trial.h"

#include <stdlib.h>
#include <string.h>

static const Invariant STEP_SUCCEEDS = {"steps", NULL};

bool trial_fail(Trial *trial, const char *format, ...) {
    va_list arguments;
    va_start(arguments, format);
    (void)vsnprintf(trial->message, sizeof trial->message, format, arguments);
    va_end(arguments);
    return false;
}

static void make_walls(Trial *trial) {
    for (int i = 0; i < trial->plan->wall_count; i++) {
        const PlannedWall *wall = &trial->plan->walls[i];
        if (wall->dropped) continue;
        trial->walls[i] = wall_create(trial->lab.world, &wall->def, wall->shape, wall->points,
                                      (size_t)wall->point_count);
    }
}

static bool make_shape(const PlannedShape *shape, Buffer *block, Failure *failure) {
    Vec2 size = shape->size;
    if (shape->form == FORM_BOX) return shape_make_box(size.x, size.y, 0, block, failure);
    if (shape->form == FORM_CAPSULE) return shape_make_capsule(size.x, size.y, block, failure);
    return shape_make_polygon(shape->points, (size_t)shape->point_count, block, failure);
}

static BodyId make_body(Trial *trial, const PlannedBody *body) {
    if (body->shape.form == FORM_DISC) return lab_add(&trial->lab, body->def);

    Buffer block = {0};
    Failure failure;
    if (!make_shape(&body->shape, &block, &failure)) fail_msg("%s", failure.message);
    BodyDef def = body->def;
    def.shape = (const Shape *)block.data;
    BodyId made = lab_add(&trial->lab, def);
    buffer_free(&block);
    return made;
}

static void make_bodies(Trial *trial) {
    for (int i = 0; i < trial->plan->body_count; i++) {
        const PlannedBody *body = &trial->plan->bodies[i];
        if (!body->dropped && body->born == trial->tick) trial->bodies[i] = make_body(trial, body);
    }
}

// False if the end is on a body that does not exist.
static bool attach(const Trial *trial, int body, JointEnd *end) {
    if (body >= 0) end->body = trial->bodies[body];
    return body < 0 || end->body.generation;
}

// Joints hold the bodies that are there from the start.
static void make_joints(Trial *trial) {
    for (int i = 0; i < trial->plan->joint_count; i++) {
        const PlannedJoint *joint = &trial->plan->joints[i];
        JointDef def = joint->def;
        if (!joint->dropped && attach(trial, joint->a, &def.a) && attach(trial, joint->b, &def.b))
            trial->joints[i] = joint_create(trial->lab.world, &def);
    }
}

typedef struct Motion {
    Vec2 velocity;
    double spin;
} Motion;

static Motion motion_now(const Trial *trial, const Drive *drive) {
    if (trial->tick >= trial->plan->busy_ticks) return (Motion){0};

    double time = (double)trial->tick / trial->plan->tick_rate;
    return (Motion){
        .velocity = {drive->velocity.x * maths_cos(drive->rate.x * time),
                     drive->velocity.y * maths_cos(drive->rate.y * time)},
        .spin = drive->spin * maths_cos(drive->spin_rate * time),
    };
}

static void drive_walls(Trial *trial) {
    FOR_EACH_TRIAL_WALL(i, trial) {
        Motion motion = motion_now(trial, &trial->plan->walls[i].drive);
        WallDef def = wall_read(trial->lab.world, trial->walls[i]);
        def.velocity = motion.velocity;
        def.spin = motion.spin;
        wall_write(trial->lab.world, trial->walls[i], &def);
    }
}

static void drive_bodies(Trial *trial) {
    World *world = trial->lab.world;
    FOR_EACH_TRIAL_BODY(i, trial) {
        const PlannedBody *planned = &trial->plan->bodies[i];
        BodyId body = trial->bodies[i];
        if (!drive_is_idle(&planned->drive))
            body_set_velocity(world, body, motion_now(trial, &planned->drive).velocity);

        if (planned->growth != 0 && trial->tick < trial->plan->busy_ticks) {
            double radius = body_number(world, body, BODY_RADIUS);
            body_set_number(world, body, BODY_RADIUS, radius + planned->growth * trial->dt);
        }
    }
}

static void read_moment(const Trial *trial, Moment *moment) {
    FOR_EACH_TRIAL_BODY(i, trial) moment->bodies[i] = body_read(trial->lab.world, trial->bodies[i]);
    FOR_EACH_TRIAL_WALL(i, trial) moment->walls[i] = wall_read(trial->lab.world, trial->walls[i]);
}

// Returns the invariant that the tick breaks, or NULL.
static const Invariant *play_tick(Trial *trial, const Invariant *only) {
    make_bodies(trial);
    if (trial->tick == 0) make_joints(trial);
    if (trial->tick <= trial->plan->busy_ticks) {
        drive_walls(trial);
        drive_bodies(trial);
    }

    read_moment(trial, &trial->before);
    Failure failure;
    if (!physics_step(trial->lab.world, trial->dt, &failure)) {
        trial_fail(trial, "%s", failure.message);
        return &STEP_SUCCEEDS;
    }
    for (Touch touch; physics_next_touch(trial->lab.world, &touch);) continue;
    read_moment(trial, &trial->after);

    if (only) return only->holds && !only->holds(trial) ? only : NULL;
    for (const Invariant *invariant = INVARIANTS; invariant->name; invariant++)
        if (!invariant->holds(trial)) return invariant;
    return NULL;
}

Verdict trial_run(const Plan *plan, const Invariant *only) {
    assert_true(plan->ticks <= TRIAL_MAX_TICKS);
    Trial *trial = calloc(1, sizeof *trial);
    assert_non_null(trial);
    trial->plan = plan;
    trial->dt = 1.0 / plan->tick_rate;
    trial->lab = lab_open(plan->seed, 0);
    physics_set_settings(trial->lab.world, &plan->settings);
    make_walls(trial);

    Verdict verdict = {0};
    for (; trial->tick < plan->ticks && !verdict.broken; trial->tick++) {
        verdict.broken = play_tick(trial, only);
        verdict.tick = trial->tick;
    }
    memcpy(verdict.message, trial->message, sizeof verdict.message);

    lab_close(&trial->lab);
    free(trial);
    return verdict;
}
