// Plays a plan, and holds each tick to the invariants.
#pragma once

#include "../lab.h"
#include "plan.h"

enum { TRIAL_MAX_TICKS = 4096 };

// The world at one moment. Its arrays follow the plan's, and what does not exist has a null handle.
typedef struct Moment {
    BodyDef bodies[PLAN_BODIES];
    WallDef walls[PLAN_WALLS];
} Moment;

typedef struct EnergyCount {
    int ticks_left; // until it starts afresh
    double rise;    // less what the contacts had stored
    double scale;   // the most that the world has held
} EnergyCount;

typedef struct Trial {
    const Plan *plan;
    Lab lab;
    BodyId bodies[PLAN_BODIES];
    WallId walls[PLAN_WALLS];
    JointId joints[PLAN_JOINTS];

    int tick;
    double dt;
    Moment before, after; // the step of this tick, without what the script did

    // What the invariants keep from tick to tick.
    EnergyCount energy;
    double mean_square_speeds[PLAN_BODIES], last_energy_loss;
    int ticks_stretched[PLAN_JOINTS];
    uint64_t work[TRIAL_MAX_TICKS];

    char message[200];
} Trial;

typedef struct Invariant {
    const char *name;
    // Called after each step. If it is broken, it returns trial_fail.
    bool (*holds)(Trial *trial);
} Invariant;

// invariants.c. The list ends with a null name.
extern const Invariant INVARIANTS[];

// Sets the message, and returns false.
bool trial_fail(Trial *trial, const char *format, ...) __attribute__((format(printf, 2, 3)));

typedef struct Verdict {
    const Invariant *broken; // or NULL
    int tick;
    char message[200];
} Verdict;

// Stops at the first invariant that breaks. `only` may name the one to check.
Verdict trial_run(const Plan *plan, const Invariant *only);

// shrink.c: takes out of a failing plan all that it can while the same invariant breaks.
Verdict plan_shrink(Plan *plan, Verdict verdict);

#define FOR_EACH_LIVE(i, handles, count)                                                           \
    for (int(i) = 0; (i) < (count); (i)++)                                                         \
        if ((handles)[i].generation)
#define FOR_EACH_TRIAL_BODY(i, trial) FOR_EACH_LIVE(i, (trial)->bodies, (trial)->plan->body_count)
#define FOR_EACH_TRIAL_WALL(i, trial) FOR_EACH_LIVE(i, (trial)->walls, (trial)->plan->wall_count)
