// The recording that the player of an exported game sends back to its author.
#pragma once

#include "timeline/timeline.h"

// Saves the run so far under a name with the date and time. `outcome` is set to a sentence for the
// player, which says where it went or why it did not.
void playtest_save(Timeline *timeline, Buffer *outcome);

// The part of that which differs between a desktop and the web.
bool playtest_deliver(const char *name, const Buffer *contents, Buffer *outcome, Failure *failure);
