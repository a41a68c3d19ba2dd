// The recording that the player of an exported game sends back to its author.
#pragma once

#include "timeline/timeline.h"

// Saves the run so far under a name with the date and time, and appends to `place` where it is.
bool playtest_save(Timeline *timeline, Buffer *place, Failure *failure);

// The part of that which differs between a desktop and the web.
bool playtest_deliver(const char *name, const Buffer *contents, Buffer *place, Failure *failure);
