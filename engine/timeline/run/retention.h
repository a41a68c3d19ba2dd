// How much of history is kept: taking keyframes, and forgetting what does not fit the budget.
#pragma once

#include "timeline/run/state.h"

// The earliest tick that a seek can reach.
uint64_t retention_first_tick(const Timeline *timeline);
size_t retention_memory(const Timeline *timeline);
size_t retention_keyframe_room(const Timeline *timeline);
// Takes a keyframe if one is due, and keeps history within its budget. Call it before a tick.
void retention_update(Timeline *timeline);
