// color: an immutable colour. It needs no game, so any Lua state can have it.
#pragma once

#include "draw/color.h"
#include "sim/bind/object.h"

typedef struct ColorObject {
    const ObjectType *type;
    Color value;
} ColorObject;

extern const ObjectType COLOR_TYPE;

// Pushes the module.
void color_push_module(lua_State *lua);

void color_push(lua_State *lua, Color value);
// A colour object, a CSS name or a hex string.
Color color_check(lua_State *lua, int index, const char *what);
// `fallback` stands for nil or nothing.
Color color_check_optional(lua_State *lua, int index, Color fallback);
