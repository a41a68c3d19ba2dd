// The physics: bodies, walls, joints and queries. Include this header for all of it.
//
//     Workspace *workspace = physics_workspace_create(jobs);
//     World *world = physics_create(heap, workspace);
//     BodyDef def = body_defaults();
//     BodyId ball = body_create(world, &def);
//     if (!physics_step(world, 1.0 / 60, &failure)) ...
//     for (Touch touch; physics_next_touch(world, &touch);) ...
//
// A World lives wholly in its Heap, so a snapshot of the heap is a snapshot of the physics. A
// Workspace holds scratch memory and caches outside it. It never influences a result, and notices
// by itself when the heap has been restored or another World has used it.
//
// Numbers must be finite and within the limits of types.h, and handles alive; breaking that is a
// bug in the caller. A function that returns false or a null handle was refused memory by the
// heap, or met a limit on counts, and has changed nothing.
#pragma once

#include "base/failure.h"
#include "base/hash.h"
#include "base/heap.h"
#include "base/os/jobs.h"
#include "physics/body.h"
#include "physics/character.h"
#include "physics/joint.h"
#include "physics/navigation.h"
#include "physics/query.h"
#include "physics/wall.h"

// `jobs` may be NULL, for no threads. It must outlive the workspace, and that its worlds.
Workspace *physics_workspace_create(Jobs *jobs);
void physics_workspace_destroy(Workspace *workspace);
// Turns the CPU's wide instructions off or on. Results are the same; this is for tests.
void physics_workspace_use_wide_lanes(Workspace *workspace, bool use);
// Turns speculative batches of bounces off or on, for tests and benchmarks. Results are the same,
// except where there are enough bodies to sweep in bands; see sweep/speculative_batch.h.
void physics_workspace_use_speculation(Workspace *workspace, bool use);
// The same for the windows of time in which the sweep takes a fast crowd; see sweep/windows.h.
void physics_workspace_use_windows(Workspace *workspace, bool use);

// A world is freed with its heap.
World *physics_create(Heap *heap, Workspace *workspace);
// A world that will do what this one would, to the bit, with the same handles. It shares nothing
// with it, so give it another heap and another workspace. Touches in the queue are not copied.
// NULL if the heap refuses, and what was taken by then is freed only with the heap.
World *physics_copy(const World *world, Heap *heap, Workspace *workspace);
// Drops bodies that can have no effect on `kept`, not even on a bit, such as dust that is not
// solid. Their memory is freed only with the heap, so it is for a copy.
void physics_drop_bystanders(World *copy, BodyId kept);
// Has a body's touches queued from now on. Unlike setting BODY_REPORTS, it wakes nothing.
void physics_follow_touches(World *world, BodyId body);

typedef struct WorldSettings {
    Vec2 gravity;
    double gravitational_constant;
    double softening; // attraction is G m d / (d^2 + softening^2)^(3/2)
    double tick;      // the length of a step when time is not slowed, or 0 if it never is
    int substeps;     // 1 to PHYSICS_MAX_SUBSTEPS
    bool sleep;
} WorldSettings;

WorldSettings physics_default_settings(void);
WorldSettings physics_settings(const World *world);
// A change wakes every body.
void physics_set_settings(World *world, const WorldSettings *settings);

// While this is on, a new position or angle of a wall or a fixed body is no jump. It holds at once,
// but the next step moves the thing there from where it was, so that it strikes and carries bodies.
// Turn it off before that step, and take no snapshot until after it.
void physics_set_gliding(World *world, bool gliding);

// Advances by `dt` seconds, 0 to PHYSICS_MAX_STEP. At 0 nothing moves and no touch changes.
// After a failure (no memory, or a crowd too dense to solve) the world is sound, but may have
// taken only a part of the step.
bool physics_step(World *world, double dt, Failure *failure);

// The beginning or end of a touch, where at least one side reports touches. Each bounce is one.
typedef struct Touch {
    bool begins;   // hit, or else leave
    Collider a, b; // `a` is a body, and the older one if both are
    Vec2 point;    // these five are for a hit alone
    Vec2 normal;   // towards `a`
    double speed;
    double impulse;
    double time; // from the start of the step
} Touch;

// Takes the next touch from the queue that steps and removals fill, in time order. The world may
// be changed between calls. A hit is skipped, with its leave, if either side has been removed. A
// leave may name a removed side, and is then meant for the survivor.
//
// The queue is not part of a snapshot: empty it before taking one. A restore drops what is left.
bool physics_next_touch(World *world, Touch *touch);

// Adds the logical state: settings, bodies, walls and joints.
void physics_hash(const World *world, Hasher *hasher);
// A weaker hash, of the bodies' positions and velocities alone, that is cheap enough for every
// step.
uint64_t physics_check(const World *world);

typedef enum PhysicsPhase {
    PHASE_ATTRACT,
    PHASE_GRID,
    PHASE_CONTACTS,
    PHASE_SOLVE,
    PHASE_SWEEP,
    PHASE_FINISH,
    PHASE_COUNT,
} PhysicsPhase;

typedef struct PhysicsStats {
    uint32_t awake, contacts, bounces; // in the last step
    uint64_t work;                     // of its sweep, in tests of one path against another
    uint32_t slides;                   // its moves out of overlaps that were tested against walls
    uint64_t steps;                    // since the workspace was made, as are the times
    double seconds[PHASE_COUNT];
    size_t scratch_bytes;
} PhysicsStats;

// PhysicsStats.seconds stay zero until this is called.
void physics_workspace_time_phases(Workspace *workspace);
PhysicsStats physics_stats(const Workspace *workspace);
const char *physics_phase_name(PhysicsPhase phase);
