// Simulating what a journal holds, and checking a replay against it. Output is left in the sim.
#pragma once

#include "timeline/run/state.h"

// Applies the changes that follow the position's tick.
void playback_changes(Timeline *timeline, const Journal *journal, Position *position);
// Applies the input, runs a tick, and applies the changes after it. False if the tick failed.
bool playback_tick(Timeline *timeline, const Journal *journal, Position *position);
// Reports that a replay first differs from its recording within these ticks, and stops checking.
void playback_diverge(Timeline *timeline, uint64_t first, uint64_t last);

// Sets the present aside, so that the sim can be used for something else until
// side_simulation_leave.
void side_simulation_enter(Timeline *timeline);
void side_simulation_leave(Timeline *timeline);
void side_simulation_free(SideSimulation *side);
