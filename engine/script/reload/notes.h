// Collects what a reload tells the user, which script_notes hands out.
#pragma once

#include "script/reload/reload.h"

// Keeps the earliest few of each kind by file and line, once each. `file` may be NULL.
void reload_note(Reload *reload, ScriptNoteKind kind, const char *file, int line,
                 const char *format, ...) PRINTF_LIKE(5, 6);

// A value of a paired node that the merge is about to overwrite. The numbers are stack indices.
typedef struct Overwrite {
    uint32_t node;
    int key;           // 0 for all its items, and nil for its metatable
    int before, after; // in the baseline, and as staged
    int live;          // what the game has there
    bool is_edit;      // and not only reset along with an edited list
    bool loses_state;  // something that play did is lost with it
} Overwrite;

// Records one in Reload.changes, if it is worth a note.
void reload_record_change(Reload *reload, const Overwrite *overwrite);
// Notes those, once the swap has found which tables the game still holds.
void reload_note_changes(Reload *reload);
// These note that live state is lost, and that a variable without any is gone.
void reload_note_loss(Reload *reload, const char *format, ...) PRINTF_LIKE(2, 3);
void reload_note_removal(Reload *reload, const char *text);
// Says how many edits and losses were left out.
void reload_note_overflow(Reload *reload);
