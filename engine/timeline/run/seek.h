// Getting to any tick of history, by restoring the nearest snapshot and simulating on from there.
#pragma once

#include "timeline/run/state.h"

// Puts the sim at the last snapshot at or before a tick, or else at the start.
bool seek_restore(Timeline *timeline, uint64_t tick, Position *position);
// Moves the game to a tick, dropping the draft. If a tick fails on the way, the game stops there.
void seek_to(Timeline *timeline, uint64_t tick, bool wants_frame);
// The same, but it may stop short when the clock reaches the deadline.
void seek_until(Timeline *timeline, uint64_t tick, bool wants_frame, double deadline);
// Stops on the sim's error, and goes back to the last good tick.
void seek_recover(Timeline *timeline, TimelineMode mode_after_fix);

// Keeps a snapshot of the sim, which is at that position of history, for coming back to.
void seek_add_waypoint(Timeline *timeline, Position position);
// Fills in waypoints behind the present. True while there is more to do.
bool seek_prepare(Timeline *timeline, double deadline);
