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

// A new userdata, or one that it has returned before and that is now dead. So a state can use it
// for only one type, with one size and one metatable, which has no __gc.
Udata *nursery_take(lua_State *lua, size_t size);

// Pushes such a userdata, whose metatable is the table at `model`, or that of the userdata there.
static inline void *direct_new_userdata(lua_State *lua, size_t size, int model) {
    Udata *object = nursery_take(lua, size);
    const TValue *value = value_at(lua, model);
    object->metatable = ttistable(value) ? hvalue(value) : uvalue(value)->metatable;

    setuvalue(lua, s2v(lua->top), object);
    lua->top++;
    return getudatamem(object);
}

// As lua_replace(lua, -2), which would count as storing the value and so keep it from being reused.
static inline void direct_replace_previous(lua_State *lua) {
    lua->top--;
    setobjs2s(lua, lua->top - 1, lua->top);
}
