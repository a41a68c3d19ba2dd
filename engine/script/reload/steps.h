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

// 3. pair.c decides which old object each node stands for, and which old variable each upvalue of a
// staged closure is. Both are one to one, and partners have the same type.
void reload_pair(Reload *reload);
// Pairs a staged closure's variable with the one of that name in the closure at `old`.
void reload_pair_variable(Reload *reload, uint32_t node, int upvalue, int old);
// moves.c, once each file's top-level locals are paired, and before the globals are.
void reload_find_moves(Reload *reload);
// renames.c pushes a list in which each staged kind that is an old one under a new name is followed
// by that one, and returns the number of such pairs. It looks only at kinds without a partner.
lua_Integer reload_find_renames(Reload *reload);

// 4. merge.c gives live tables and variables every value that differs from its baseline. They may
// then hold staged objects. A rehearsal skips this.
void reload_merge(Reload *reload);

// 5. swap.c replaces, wherever they are held, staged objects by their partners and old closures by
// today's, and adopts the other staged objects. The game then holds nothing that is marked as
// staged, and SLOT_BASELINE describes today's top level.
void reload_swap(Reload *reload);

// 6. restart.c notes the edits that only a restart will show. It changes nothing in the game.
void reload_note_restarts(Reload *reload);
