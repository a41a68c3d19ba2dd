// Reads the arguments of world.map into a MapPlan. Nothing in the game changes meanwhile.
#pragma once

#include "sim/maps/live_map.h"

// Pushes a plan with no roles yet, and the options that every map has from the table or nil at
// `options`.
MapPlan *plan_push(lua_State *lua, const MapData *data, int options);

// text_map.c. Pushes the plan of the rows and options in the table at `options`.
const MapPlan *plan_push_text(lua_State *lua, int options);
// The id of the tile that the character at `index` stands for. A space is 0.
uint32_t plan_check_character(lua_State *lua, int index, const char *what);
