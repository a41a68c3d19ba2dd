// Changes made between ticks: the game's side of a hot reload, and console lines. Both need
// sim->before_change taken, and leave the rolling back to the caller.
#pragma once

#include "sim/sim.h"

bool reload_run(Sim *sim, uint32_t revision);
bool eval_run(Sim *sim, const char *code);
