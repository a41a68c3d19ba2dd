// Making new history: live, or resuming from the past with the recorded input.
#pragma once

#include "timeline/run/state.h"

// Makes the present the end of history. The draft joins the journal, the input that lay ahead
// becomes future input, and the rest of what lay ahead is dropped.
void advance_branch(Timeline *timeline);
void advance_drop_future_input(Timeline *timeline);
// Applies a change, and puts it in the journal or the draft. Output is left in the sim.
bool advance_change(Timeline *timeline, const Event *event);
// False if the tick failed, which stops the game.
bool advance_tick(Timeline *timeline);
// Adds a hash to the journal, if the game is at its end.
void advance_add_hash(Timeline *timeline);
