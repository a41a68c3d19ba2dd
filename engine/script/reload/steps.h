// The steps of a reload, in order, each with what holds once it has run. reload.c calls them.
// Unless it says otherwise, each leaves the Lua stack as it found it.
#pragma once

#include "script/reload/reload.h"

// 1. stage.c runs the files again. SLOT_PROGRAM is then the staged program, SLOT_LIVE_PROGRAM is
// still the old one, and every object that staging made has SERIAL_STAGED in its serial. `stuck` is
// the index of a set of paths, of the modules that cannot be staged; the rehearsal fills it.
void reload_stage(Reload *reload, int stuck);
// Whether any module was first required during play, which calls for a rehearsal.
bool reload_has_lazy_modules(lua_State *lua);

// 2. survey.c makes a node for every staged object that the staged program reaches.
void reload_survey(Reload *reload);

// 3. modules.c finds which file made what and which files are swapped, and moved_code.c which
// functions are now in another file. See modules.h and code.h.

// 4. pair.c decides which old object each node stands for, and which old variable each upvalue of a
// staged closure is. Both are one to one, and partners have the same type.
void reload_pair(Reload *reload);
// Pairs a staged closure's variable with the one of that name in the closure at `old`.
void reload_pair_variable(Reload *reload, uint32_t node, int upvalue, int old);
// moves.c, once each file's top-level locals are paired, and before the globals are.
void reload_find_moves(Reload *reload);
// Whether a file of the program in a slot has the name anywhere but after a dot.
bool reload_source_uses(lua_State *lua, VmSlot slot, const char *path, const char *name);
// renames.c pushes a list in which each staged kind that is an old one under a new name is followed
// by that one, and returns the number of such pairs. It looks only at kinds without a partner.
lua_Integer reload_find_renames(Reload *reload);

// 5. merge.c gives live tables and variables every value that differs from its baseline. They may
// then hold staged objects. A rehearsal skips this.
void reload_merge(Reload *reload);

// 6. swap.c replaces, wherever they are held, staged objects by their partners and old closures by
// the latest, and adopts the other staged objects. The game then holds nothing that is marked as
// staged.
void reload_swap(Reload *reload);

// 7. The notes are written, which changes nothing in the game. Besides those of notes.h, losses.c
// names the variables that are gone, and restart.c the edits that only a restart will show.
void reload_note_lost_variables(Reload *reload);
void reload_note_restarts(Reload *reload);

// 8. swap.c makes SLOT_BASELINE describe the latest top level, out of Reload.objects and copies.
void reload_make_baseline(Reload *reload);
