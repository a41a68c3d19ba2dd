#include "physics/step/step.h"

#include "base/os/clock.h"
#include "physics/query/drag.h"
#include "physics/world/faces.h"

// A longer step is taken in parts, so that slow ticks and fast-forward leave contacts as stiff.
#define LONGEST_PART (1.0 / 45)
#define SHORTEST_STEP 1e-9
enum { MAX_PARTS = 16 };

void step_add_contact_event(Step *step, ContactEvent meeting) {
    if (!touch_is_reported(step->world, meeting.body, meeting.other) ||
        (step->start == 0 && touch_is_open(step->world, meeting.body, meeting.other)))
        return;
    meeting.time += step->start;
    meeting.until += step->start;
    *ARRAY_PUSH(step->workspace->contact_events) = meeting;
}

bool step_refuse_crowd(Step *step) {
    return failure_set(step->failure,
                       "too many bodies overlap or cross paths for the physics to follow; spread "
                       "them out, slow them down, or put them on a layer that they ignore");
}

bool step_refuse_memory(Step *step) {
    return failure_set(step->failure, "not enough memory for the physics");
}

void step_make_tracks(Step *step) {
    step->tracks = SCRATCH_ARRAY(step->scratch, Track, step->world->details.limit + 1) + 1;
    step->tracks[-1] = (Track){step->world->settings.gravity};
}

void step_time_phase(Step *step, PhysicsPhase phase) {
    double now = clock_now();
    step->workspace->stats.seconds[phase] += now - step->clock;
    step->clock = now;
}

// Indexes each moving wall wherever it will be.
static void prepare_walls(Step *step) {
    World *world = step->world;
    workspace_index_walls(world);
    for (uint32_t index = 0; index < world->walls.limit; index++) {
        const Wall *wall = world_wall(world, index);
        if (!slot_in_use(&wall->slot)) continue;
        step->walls_sense |= wall->def.sensor;
        if (!wall_is_moving(wall)) continue;
        double arm = 0;
        for (uint32_t i = 0; wall->def.spin != 0 && i < wall->point_count; i++)
            arm = greater(arm, vec2_length2(wall->points[i]));
        double speed = vec2_length(wall->def.velocity) + fabs(wall->def.spin) * sqrt(arm);
        step->wall_travel = greater(step->wall_travel, speed * step->dt);
        step->walls_move = true;
        workspace_reindex_wall(world, index, step->dt);
    }
    workspace_index_walls(world);
}

static void advance_walls(const Step *step) {
    World *world = step->world;
    for (uint32_t index = 0; index < world->walls.limit; index++) {
        Wall *wall = world_wall(world, index);
        WallDef *def = &wall->def;
        wall->changed = false;
        if (slot_in_use(&wall->slot) && wall_is_moving(wall)) {
            def->position = vec2_saturate(vec2_add_scaled(def->position, def->velocity, step->dt),
                                          PHYSICS_MAX_COORDINATE);
            def->angle += def->spin * step->dt;
            if (fabs(def->angle) > PHYSICS_MAX_NUMBER)
                def->angle = remainder(def->angle, MATHS_TAU);
            wall->rotation = maths_direction(def->angle);
            workspace_reindex_wall(world, index, 0);
        }
        if (!step->last) continue;
        wall->previous_position = wall->stepped_position;
        wall->previous_angle = wall->stepped_angle;
        wall->stepped_position = def->position;
        wall->stepped_angle = def->angle;
    }
    workspace_index_walls(world);
}

// What was put or grew outside the bounds starts inside them.
static void confine_changed(World *world) {
    if (world->bounds == NO_INDEX || !(world->flags_in_use & BODY_CHANGED)) return;
    for (uint32_t index = 0; index < world->details.limit; index++) {
        Body *body = &world->bodies[index];
        if ((body->flags & (BODY_CHANGED | BODY_FIXED)) != BODY_CHANGED) continue;
        Vec2 inside = faces_confine(world, index, body->position);
        body_set_position(world, body_at_index(world, index),
                          vec2_saturate(inside, PHYSICS_MAX_COORDINATE));
    }
}

// Leaves the bodies sound after a phase has failed, with the velocities that they had reached.
static void abandon(const Step *step) {
    World *world = step->world;
    for (uint32_t index = 0; index < world->details.limit; index++) {
        Body *body = &world->bodies[index];
        if (body->flags & BODY_TRACKED)
            body->velocity = vec2_sub(body->velocity, step->tracks[index].drift);
        body->velocity = vec2_saturate(body->velocity, PHYSICS_MAX_SPEED);
        body->position = vec2_saturate(body->position, PHYSICS_MAX_COORDINATE);
        body->flags &= ~BODY_PASSING_FLAGS;
        if (body->flags & BODY_ALIVE) world_disturb(world, index);
    }
}

static bool take_part(Step *step) {
    World *world = step->world;
    Workspace *workspace = step->workspace;
    scratch_reset(step->scratch);
    for (int i = 0; i < WORKSPACE_MAX_TASKS; i++)
        if (workspace->task_scratch[i].chunk) scratch_reset(&workspace->task_scratch[i]);
    step_make_tracks(step);
    prepare_walls(step);
    sleep_wake_disturbed(step);
    confine_changed(world);
    forces_apply(step);
    step_time_phase(step, PHASE_ATTRACT);
    grid_build(step);
    step_time_phase(step, PHASE_GRID);
    bool solved = contacts_solve(step);
    step_time_phase(step, PHASE_SOLVE);
    if (!solved || !sweep_run(step)) {
        abandon(step);
        return false;
    }
    step_time_phase(step, PHASE_SWEEP);
    bool drowsy = advance_bodies(step);
    advance_walls(step);
    separate_overlaps(step);
    if (drowsy) sleep_settle(step);
    step_time_phase(step, PHASE_FINISH);
    return true;
}

bool physics_step(World *world, double dt, Failure *failure) {
    assert(dt >= 0 && dt <= PHYSICS_MAX_STEP);
    if (dt < SHORTEST_STEP) return true;
    Workspace *workspace = workspace_for_change(world);
    workspace_forget_bodies(workspace);
    workspace->contact_events.count = 0;
    workspace->stats.steps++;
    workspace->stats.contacts = workspace->stats.bounces = 0;
    workspace_index_walls(world);
    drag_steer(world, dt);

    int parts = (int)lesser(ceil(dt / LONGEST_PART), MAX_PARTS);
    Step step = {world, workspace};
    for (int part = 0; part < parts; part++) {
        step = (Step){world,
                      workspace,
                      &workspace->scratch,
                      failure,
                      dt * part / parts,
                      dt / parts,
                      part == parts - 1,
                      vec2_length(world->settings.gravity),
                      clock_now(),
                      parts / dt};
        if (!take_part(&step)) return false;
    }
    bool updated =
        touch_update(world, workspace->contact_events.items, workspace->contact_events.count);
    step_time_phase(&step, PHASE_FINISH);
    return updated || step_refuse_memory(&step);
}
