// Starting a scene and running its ticks. After a failure, sim->error says why.
#pragma once

#include "sim/game/game.h"

bool start_scene(Sim *sim, uint32_t revision);
// Starts `file` afresh, or with NULL the running scene, keeping the run's ticks, input and saves.
bool start_again(Sim *sim, uint32_t revision, const char *file);
// Does what scene.restart or scene.switch has asked for, if anything.
bool start_next_scene(Sim *sim);

bool tick_run(Sim *sim);

// The callbacks through which the Lua layer reaches the game.
ScriptHost host_for(Sim *sim);
