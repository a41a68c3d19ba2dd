// Most saves cannot change what scene.layout does, and those need not run it. See script/reach.h.
#pragma once

#include "script/reach.h"
#include "sim/game/game.h"

// What the layout depends on. It is outside the heap, and starts as zero.
typedef struct LayoutInputs {
    ScriptReach before, after;
    Settings settings;
    uint32_t revision;
} LayoutInputs;

// Call these before and after the code is merged. Each returns false, with sim->error, if it meets
// a limit. If the second finds the layout unchanged, it moves the survey to the new source's lines.
bool layout_inputs_note(Sim *sim, LayoutInputs *inputs);
bool layout_inputs_compare(Sim *sim, LayoutInputs *inputs, bool *is_unchanged);
void layout_inputs_free(LayoutInputs *inputs);
