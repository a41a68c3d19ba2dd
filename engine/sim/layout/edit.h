// Under api = 2, an edit to scene.layout changes only what differs. docs/architecture.md has the
// design, under "Layout edits".
#pragma once

#include "sim/layout/survey.h"

// What is carried from the old layout's run to the new one's, outside the heap. It starts as zero.
typedef struct LayoutEdit {
    Buffer old, new; // a Survey of each
    ScriptFacts facts;
    Settings before_old, after_old;
    uint64_t old_maps;      // a hash of what the old layout asks of its maps
    unsigned still_removed; // things that were edited, but that play has removed
    bool has_changes;
} LayoutEdit;

// Before the code is merged: notes what the old layout makes of the present game, and goes back to
// `present`. False if it fails, or the game has no record of what its layout made.
bool layout_edit_begin(Sim *sim, LayoutEdit *edit, const Checkpoint *present);
// After it: applies what the new layout does differently. False, with sim->error, if that fails.
bool layout_edit_apply(Sim *sim, LayoutEdit *edit);
void layout_edit_free(LayoutEdit *edit);
