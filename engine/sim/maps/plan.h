// Reads the arguments of world.map into a MapPlan. Nothing in the game changes meanwhile.
#pragma once

#include "sim/maps/live_map.h"

// Pushes a plan with no roles yet, and the options that every map has from the table or nil at
// `options`.
MapPlan *plan_push(lua_State *lua, const MapData *data, int options);
// The same with the data and options of another.
MapPlan *plan_push_copy(lua_State *lua, const MapPlan *wanted);

// file_map.c. Pushes the plan of the file whose path is at `path`.
void plan_push_file(lua_State *lua, int path, int options);
// Moves each file on to its version in the game's revision, if that is sound.
void plan_update_files(lua_State *lua);
// If the file of the plan at `index` has moved on, pushes a plan of its new version.
bool plan_push_successor(lua_State *lua, int index);
// The path of the file of the plan at `index`. It is one pointer for each file and level, and NULL
// for a text map.
const char *plan_path(lua_State *lua, int index);

// text_map.c. Pushes the plan of the rows and options in the table at `options`.
const MapPlan *plan_push_text(lua_State *lua, int options);
// The id of the tile that the character at `index` stands for. A space is 0.
uint32_t plan_check_character(lua_State *lua, int index, const char *what);
