// The life of maps: making and removing them, and carrying them through edits.
//
// A map that scene.layout asks for again is the same map, changed only where its level differs. The
// bodies that it spawns there are the layout's, like any others.
#pragma once

#include "sim/maps/live_map.h"

extern const ObjectType MAP_TYPE;

// Replaces the plan on top of the stack with a map that follows it.
void maps_make(lua_State *lua);
// With its walls and bodies. Does nothing to one that is already removed.
void maps_remove(lua_State *lua, int index);
// Sets a cell, and brings the walls up to date.
void maps_set_cell(lua_State *lua, LiveMap *map, uint32_t layer, int column, int row,
                   uint32_t cell);
// Gives the grid of the oldest live map, if there is one: a corner, and the shorter side of a cell.
void maps_find_grid(lua_State *lua, Vec2 *corner, double *side);

// For a reload, once the game's revision is the new one: each map follows its files.
void maps_update(lua_State *lua);

// Call these round scene.layout. The second removes the maps that it has not asked for again.
// Unless it `is_edit`, the layout starts afresh, and gets a new map for one that play has removed.
void maps_begin_layout(lua_State *lua, bool is_edit);
void maps_end_layout(lua_State *lua);
// A hash of what the layout asked of its maps. A file's contents do not count: a map follows them
// itself.
uint64_t maps_fingerprint(lua_State *lua);
