// A map's objects, as tables for the scene and as the bodies that they spawn. `map` is the stack
// index of a live map, and is not counted from the top.
#pragma once

#include "sim/maps/live_map.h"

// Pushes the list that Map:objects returns. A NULL class is any.
void map_objects_push(lua_State *lua, const LiveMap *map, const char *class);
// Pushes the first object whose id or name is the integer or string at `key`, or nil.
void map_objects_push_one(lua_State *lua, const LiveMap *map, int key);
// Spawns a body for each object that has a kind.
void map_objects_spawn(lua_State *lua, int map);
// Follows a new version of the file: matched by id, a body is given only what has been edited.
void map_objects_follow(lua_State *lua, int map, const LiveMap *old);
// Removes those bodies.
void map_objects_remove(lua_State *lua, int map);
