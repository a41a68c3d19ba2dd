// Stand-ins for calls of Lua's API that work on its stack directly, for bindings that do so little
// that the calls would be most of their cost. This brings in Lua's private names, so include it
// only in a .c file.
#pragma once

#include "script/internals.h"

#include <math.h>

// The item of a userdata's metatable in which `object:method()` looks first, if it is a table.
enum { DIRECT_METHODS = 3 };

// A positive index may be past the top.
static inline const TValue *direct_value(lua_State *lua, int index) {
    bool is_absent = index > 0 && lua->ci->func + index >= lua->top;
    return is_absent ? &G(lua)->nilvalue : value_at(lua, index);
}

// NULL unless the value is a full userdata.
static inline void *direct_userdata(lua_State *lua, int index) {
    const TValue *value = direct_value(lua, index);
    return ttisfulluserdata(value) ? getudatamem(uvalue(value)) : NULL;
}

// NaN unless the value is a number.
static inline double direct_number(lua_State *lua, int index) {
    const TValue *value = direct_value(lua, index);
    return ttisnumber(value) ? nvalue(value) : NAN;
}

// Pushes a userdata whose metatable is the table at `model`, or that of the userdata there. The
// metatable must have no __gc.
static inline void *direct_new_userdata(lua_State *lua, size_t size, int model) {
    luaC_checkGC(lua);
    Udata *object = luaS_newudata(lua, size, 0);
    const TValue *value = value_at(lua, model);
    object->metatable = ttistable(value) ? hvalue(value) : uvalue(value)->metatable;

    setuvalue(lua, s2v(lua->top), object);
    lua->top++;
    return getudatamem(object);
}
