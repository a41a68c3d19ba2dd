// The things that a layout makes, seen alike. A "draft" is one that a layout has made while running
// again; it either stays, or lends its edits to the thing that it stands for. Indices are absolute.
#pragma once

#include "script/rerun.h"
#include "sim/layout/match.h"

// In the order in which they are matched: a thing is told apart by those of earlier sorts.
typedef enum Sort { SORT_BODY, SORT_WALL, SORT_JOINT, SORT_TIMER, SORT_COUNT } Sort;

Sort thing_sort(lua_State *lua, int index);
bool thing_is_alive(lua_State *lua, int index);
// Its `id`; 0 for a timer.
uint64_t thing_id(lua_State *lua, int index);
void thing_set_origin(lua_State *lua, int index, Origin origin);
void thing_remove(lua_State *lua, int index);

// Pushes a table of all that was chosen for a live body, wall or joint, but not by its kind.
int thing_push_fields(ScriptRerun *rerun, int index);
// Pushes the same (for a timer, what it does), and returns the signature.
Signature thing_sign(ScriptRerun *rerun, int index, Provenance provenance);

// Gives a live thing the values in the table at `fields`, for each key in the set at `edited`.
void thing_apply(const ScriptRerun *rerun, int index, int draft, int fields, int edited);
// Ties a draft that stays to the bodies that are kept, in place of their drafts.
void thing_settle(const ScriptRerun *rerun, int draft);
