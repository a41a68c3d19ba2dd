// One step of the physics: its phases, in order. docs/physics.md explains each.
#include "physics/step/step.h"

#include "base/os/clock.h"
#include "physics/audit/audit.h"
#include "physics/broadphase/grid.h"
#include "physics/character/characters.h"
#include "physics/integrate/advance.h"
#include "physics/integrate/carry.h"
#include "physics/integrate/close_joints.h"
#include "physics/integrate/eject.h"
#include "physics/integrate/forces.h"
#include "physics/integrate/island.h"
#include "physics/integrate/joint_loads.h"
#include "physics/integrate/separate.h"
#include "physics/integrate/walls.h"
#include "physics/query/drag.h"
#include "physics/solver/solver.h"
#include "physics/sweep/sweep.h"

// A longer step is taken in parts, so that slow ticks and fast-forward leave contacts as stiff.
#define LONGEST_PART (1.0 / 45)
#define SHORTEST_STEP 1e-9
enum { MAX_PARTS = 16 };

static int count_parts(double dt) {
    return (int)lesser(ceil(dt / LONGEST_PART), MAX_PARTS);
}

static void reset_scratch(Workspace *workspace) {
    scratch_reset(&workspace->scratch);
    for (int i = 0; i < WORKSPACE_MAX_TASKS; i++)
        if (workspace->task_scratch[i].chunk) scratch_reset(&workspace->task_scratch[i]);
}

// Leaves the bodies sound after a phase has failed, with the velocities that they had reached.
static void abandon(const Step *step) {
    World *world = step->world;
    for (uint32_t index = 0; index < world->details.limit; index++) {
        Body *body = &world->bodies[index];
        if (body->flags & BODY_TRACKED)
            body->velocity = vec2_sub(body->velocity, step->tracks[index].drift);
        if (body->flags & BODY_RIGID) step_drop_spin_drift(step, index);
        body->velocity = vec2_saturate(body->velocity, PHYSICS_MAX_SPEED);
        body->position = vec2_saturate(body->position, PHYSICS_MAX_COORDINATE);

        body->flags &= ~BODY_PASSING_FLAGS;
        if (body->flags & BODY_ALIVE) world_disturb(world, index);
    }
}

static bool run_phases(Step *step) {
    reset_scratch(step->workspace);
    step_make_tracks(step);

    // Take in what has changed since the last step, and give each body its path.
    walls_begin_step(step);
    if (!walls_check_depth(step)) return false;
    eject_from_corners(step->world, PARTING_GAP);
    islands_wake_disturbed(step);
    if (step->walls_changed) eject_from_corners(step->world, DEEP_IN_A_WALL);
    walls_confine_changed_bodies(step->world);
    close_changed_joints(step);
    const double *loads = joint_loads_save(step);
    forces_apply(step);
    step_time_phase(step, PHASE_ATTRACT);
    Characters characters = characters_rehearse(step);
    step_time_phase(step, PHASE_FINISH);

    // The broad phase.
    grid_build(step);
    step_time_phase(step, PHASE_GRID);

    // The narrow phase and the solver take what rests, and the sweep then takes what bounces.
    bool solved = solver_step(step);
    step_time_phase(step, PHASE_SOLVE);
    if (!solved || !sweep_run(step)) {
        abandon(step);
        characters_abandon(step, &characters);
        return false;
    }
    step_time_phase(step, PHASE_SWEEP);
    audit_note_impacts(step);

    // Move everything to the end of its path.
    carry_halted_bodies(step);
    bool some_may_sleep = advance_bodies(step);
    walls_advance(step);
    separate_overlaps(step);
    characters_move(step, &characters);
    close_joints(step);
    some_may_sleep |= audit_close(step);
    if (some_may_sleep) islands_sleep(step);
    joint_loads_settle(step, loads);
    step->world->steps++;
    step_time_phase(step, PHASE_FINISH);
    return true;
}

bool physics_step(World *world, double dt, Failure *failure) {
    assert(dt >= 0 && dt <= PHYSICS_MAX_STEP);
    if (dt < SHORTEST_STEP) {
        workspace_clear_glides(workspace_of(world));
        forces_pause(world);
        return true;
    }

    Workspace *workspace = workspace_for_change(world);
    workspace_forget_bodies(workspace);
    workspace->contact_events.count = 0;
    workspace->broken_joints.count = workspace->broken_taken = 0;
    workspace->stats.steps++;
    workspace->stats.work = 0;
    workspace->stats.contacts = workspace->stats.bounces = workspace->stats.slides = 0;

    glides_begin_step(world, dt);
    workspace_index_walls(world);
    drag_steer(world, dt);

    int parts = count_parts(dt);
    double unslowed = greater(dt, world->settings.tick);
    Grid grid = {0};
    Step step = {.world = world, .workspace = workspace};
    bool stepped = true;
    for (int part = 0; stepped && part < parts; part++) {
        step = (Step){
            .world = world,
            .workspace = workspace,
            .scratch = &workspace->scratch,
            .failure = failure,
            .start = dt * part / parts,
            .dt = dt / parts,
            .inverse_dt = parts / dt,
            .unslowed_dt = greater(unslowed / count_parts(unslowed), dt / parts),
            .last = part == parts - 1,
            .gravity = vec2_length(world->settings.gravity),
            .clock = workspace->times_phases ? clock_now() : 0,
            .grid = &grid,
        };
        stepped = run_phases(&step);
    }
    glides_end_step(world, dt, parts);
    if (!stepped) return false;

    bool updated =
        touch_update(world, workspace->contact_events.items, workspace->contact_events.count);
    step_time_phase(&step, PHASE_FINISH);
    return updated || step_refuse_memory(&step);
}
