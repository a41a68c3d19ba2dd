// Collects what a reload tells the user, which script_notes hands out.
#pragma once

#include "script/reload/reload.h"

// Keeps the earliest few of each kind by file and line, once each. `file` may be NULL.
void reload_note(Reload *reload, ScriptNoteKind kind, const char *file, int line,
                 const char *format, ...) PRINTF_LIKE(5, 6);
// Notes that a node's key at `key` (0 for its items) was edited, from one value to another.
void reload_note_change(Reload *reload, uint32_t node, int key, int before, int after);
// Notes that a variable with state in it is no longer in the source.
void reload_note_loss(Reload *reload, const char *variable);
// Says how many changes and losses were left out.
void reload_note_overflow(Reload *reload);
