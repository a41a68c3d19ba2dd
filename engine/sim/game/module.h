// A global such as `world`: a table of functions whose metatable serves the game's settings and
// read-only values as fields, and catches a misspelt one.
//
// A function added after 1.0 needs no mark: a scene's own simply replaces it. A setting or reading
// says `.since = 2`, and then gives way to a scene's function of its name. In `scene`, where any
// value may be the scene's own, it exists only from that level.
#pragma once

#include "sim/bind/field.h"

#include <lauxlib.h>

typedef struct Reading {
    const char *name; // NULL ends a list
    void (*push)(lua_State *lua);
    int since; // as a Field's
    // Or NULL. Notes the stamps of all that `push` reads: see stamps.h.
    void (*note)(lua_State *lua);
} Reading;

typedef struct Module {
    const char *name;
    const luaL_Reg *functions;
    const Field *settings;
    const Reading *readings; // read-only fields
    // The functions that a scene may define in it. Without any, it takes no other values either.
    const char *const *callbacks;
} Module;

// Pushes a module's table, whose metatable serves its settings and readings.
void module_push(lua_State *lua, const Module *module);
// If the value at `index` is a module, pushes a table whose keys name its settings and readings.
bool module_push_names(lua_State *lua, int index);
// If it is a module, notes the stamps of what its metatable would answer for the key at `key`.
bool module_note_member(lua_State *lua, int index, int key);
