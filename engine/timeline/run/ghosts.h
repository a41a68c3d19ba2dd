// Tracing the paths that chosen bodies will take, in a side simulation.
#pragma once

#include "timeline/run/state.h"

void ghosts_free(Ghosts *ghosts);
// As timeline_set_ghosts.
void ghosts_choose(Ghosts *ghosts, const uint64_t *bodies, size_t count, int ticks);
// Starts tracing from the present.
void ghosts_begin(Timeline *timeline);
// True while there is more to do.
bool ghosts_trace(Timeline *timeline, double deadline);
// Adds where a body or a watched vec is after this tick. One that is yet to appear starts its path
// later. False if the path has ended.
bool ghosts_extend_path(GhostPath *path, const Sim *sim, uint64_t id, uint64_t tick);
