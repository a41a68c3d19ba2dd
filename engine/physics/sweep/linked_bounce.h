// The bounce of a body that rods or tight ropes hold. They take their part of the impulse at the
// same instant, so the body answers as the whole that it belongs to, and loses no more energy than
// its `bounce` says.
#pragma once

#include "physics/sweep/impact.h"

typedef struct LinkedBounce {
    double impulse;      // along the normal
    Vec2 kick_a, kick_b; // the changes of velocity of the two that meet
} LinkedBounce;

// A taut linkage does not let one body move far by itself. This is the share of an impulse that
// such a body keeps for the next step's solver, which moves them all, and not for its own path.
double linkage_hold(const Sweeper *sweeper, uint32_t index);

// Works out a bounce, and lists in Sweeper.kicks the other bodies whose velocities it changes.
// False if the joints make no difference worth having, or hold too many bodies.
bool linked_bounce_work_out(Sweeper *sweeper, const Impact *impact, LinkedBounce *bounce);
