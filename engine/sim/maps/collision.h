// Turns a map's tiles and objects into the parts of its two compound walls, the solid and the
// one-way. Whatever meets walls therefore meets tiles.
//
// Within a chunk, solid cells are merged into boxes and one-way cells into lines along their tops.
// A part that would come out the same as one that is there is left alone, so what rests on it
// sleeps on.
#pragma once

#include "sim/maps/live_map.h"

// Gives `map`, which has no parts yet, all that it needs, and takes away those of `old`. Either may
// be NULL.
void collision_rebuild(lua_State *lua, LiveMap *map, LiveMap *old);
// Follows a change of one cell, which held `before`.
void collision_follow_cell(lua_State *lua, LiveMap *map, uint32_t layer, int column, int row,
                           uint32_t before);
