// The latest functions, and how a closure that was made during play becomes one of them.
#pragma once

#include "script/reload/reload.h"

// Fills Reload.codes and Reload.files from the staged program.
void reload_list_code(Reload *reload);
// Fills Reload.moved, once the modules have been compared.
void reload_find_moved_code(Reload *reload);
// NULL if the latest source has no such function. If it has moved, the result has another lineage.
SourceFunction *reload_find_code(const Reload *reload, uint32_t lineage);
// Makes a staged closure's variables those of the live game.
void reload_join_variables(Reload *reload, int closure);
// Pushes the latest version of an old closure, or else returns false and may note why not.
bool reload_push_upgraded(Reload *reload, int closure, bool may_note);
// Notes a coroutine's frame, with "S" filled in, if its function has been edited.
void reload_note_frame(Reload *reload, const lua_Debug *frame);
