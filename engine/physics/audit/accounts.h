// What an audit knows of each body as the step begins, and which of them form islands.
#pragma once

#include "physics/step/step.h"

// The substeps keep a spring's energy only on average, so this share of it is in doubt.
#define SPRING_DOUBT 0.2

// What is known of a body, and of an island if it holds for any member.
enum {
    ANCHORED = 1 << 0,  // it bears on something that cannot give way
    POWERED = 1 << 1,   // something may do work on it that is not measured
    STRUCK = 1 << 2,    // it had an impact in the sweep
    UNTRACED = 1 << 3,  // that may have been with a body of another island
    IN_SOLVER = 1 << 4, // it took part in the solver

    // Of an island alone.
    RESTLESS = 1 << 5,
    TRAPPED = 1 << 6, // it is to be held in place
    JOSTLED = 1 << 7, // see is_jostled
};

// A body as the step began.
typedef struct Account {
    Path path;
    double angle;
    double kinetic, allowance;
    double work; // of springs, over the step
    uint32_t marks;
    Suspect suspect; // all zero if it is none
} Account;

typedef struct Ledger Ledger;

struct Audit {
    Account *accounts; // by body index
    uint32_t *parents; // a union-find
    Ledger *ledgers;   // by root, once the step is over
    bool is_sample, may_have_surged;
};

static inline bool is_audited(const Body *body) {
    return (body->flags & (BODY_ALIVE | BODY_FIXED)) == BODY_ALIVE;
}

static inline double kinetic_energy(const World *world, uint32_t index, Vec2 velocity,
                                    double spin) {
    double turning = rigid_gyration(world, index) * spin * spin;
    return world_detail(world, index)->mass * (vec2_length2(velocity) + turning) / 2;
}

// The body whose account has a joint's spring, or NO_INDEX if neither end can move.
uint32_t accounts_holder_of(const World *world, const JointDef *def);
// Counts a share of what each spring holds now as work done on its holder.
void accounts_enter_springs(const World *world, Audit *audit, double share);
