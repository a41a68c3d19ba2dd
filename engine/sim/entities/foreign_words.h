// What to say to someone who uses another engine's word.
#pragma once

#include "sim/bind/object.h"

// Advice on a field of that name on a body, wall or joint; NULL if there is none.
const char *foreign_field_advice(const ObjectType *type, const char *name);
// Advice on a function of that name that the value at `owner` lacks; NULL if there is none.
const char *foreign_function_advice(lua_State *lua, int owner, const char *name);
