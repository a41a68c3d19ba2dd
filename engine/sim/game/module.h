// A global such as `world`: a table of functions whose metatable serves the game's settings and
// read-only values as fields, and catches a misspelt one.
#pragma once

#include "sim/bind/field.h"

#include <lauxlib.h>

typedef struct Reading {
    const char *name; // NULL ends a list
    void (*push)(lua_State *lua);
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
