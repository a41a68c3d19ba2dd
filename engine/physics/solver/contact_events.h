// Reports the solver's contacts as contact events, from which world/touch.c makes hits and leaves.
#pragma once

#include "physics/solver/solver_state.h"

// Call before the substeps. Every body's velocity, or NULL if no body reports its touches.
const Vec2 *contact_events_save_velocities(const Step *step);
// Call after them, with those velocities.
void contact_events_report(const Solver *solver, const Vec2 *velocities);
