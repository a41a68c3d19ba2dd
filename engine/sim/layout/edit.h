// Under api = 2, an edit to scene.layout changes only what differs. docs/architecture.md has the
// design, under "Layout edits".
#pragma once

#include "sim/layout/survey.h"
#include "sim/layout/unchanged.h"

// What is carried from the old layout's run to the new one's, outside the heap. All but `inputs`
// starts as zero.
typedef struct LayoutEdit {
    const LayoutInputs *inputs;
    Buffer old, new; // a Survey of each
    ScriptFacts facts;
    Settings before_old, after_old;
    uint64_t old_maps;      // a hash of what the old layout asks of its maps
    unsigned still_removed; // things that were edited, but that play has removed
    bool has_changes;
} LayoutEdit;

// For a game with a survey, which sim->before_change holds with its old code, and sim->before_trial
// with its new. The first notes what the old layout makes, and returns false if it fails.
bool layout_edit_begin(Sim *sim, LayoutEdit *edit);
// The second applies what the new one does differently. False, with sim->error, if that fails.
bool layout_edit_apply(Sim *sim, LayoutEdit *edit);
void layout_edit_free(LayoutEdit *edit);
