// The functions that every game would otherwise add to `math`.
#include "script/stdlib/sandbox.h"

#include <lauxlib.h>
#include <math.h>

static void check_numbers(lua_State *lua, int count) {
    for (int i = 1; i <= count; i++) luaL_checktype(lua, i, LUA_TNUMBER);
}

// Like math.min and math.max, it returns one of its arguments, so integers stay integers.
static int math_clamp(lua_State *lua) {
    check_numbers(lua, 3);
    luaL_argcheck(lua, lua_compare(lua, 2, 3, LUA_OPLE), 3,
                  "max is below min; the order is value, min, max");

    int above = lua_compare(lua, 3, 1, LUA_OPLT) ? 3 : 1;
    lua_pushvalue(lua, lua_compare(lua, 1, 2, LUA_OPLT) ? 2 : above);
    return 1;
}

static int math_lerp(lua_State *lua) {
    check_numbers(lua, 3);
    double from = lua_tonumber(lua, 1);
    double to = lua_tonumber(lua, 2);
    double t = lua_tonumber(lua, 3);

    // Rounding could make the sum miss `to`.
    lua_pushnumber(lua, t == 1 ? to : from + (to - from) * t);
    return 1;
}

static int math_sign(lua_State *lua) {
    check_numbers(lua, 1);
    double value = lua_tonumber(lua, 1);
    lua_pushinteger(lua, (value > 0) - (value < 0));
    return 1;
}

static int math_round(lua_State *lua) {
    check_numbers(lua, 1);
    luaL_argcheck(lua, lua_isnoneornil(lua, 2), 2, "it rounds only to whole numbers");
    lua_settop(lua, 1);
    if (lua_isinteger(lua, 1)) return 1;

    // What does not fit in an integer is whole already, or NaN, and is returned as it is.
    double rounded = round(lua_tonumber(lua, 1));
    lua_Integer integer;
    if (lua_numbertointeger(rounded, &integer)) lua_pushinteger(lua, integer);
    return 1;
}

void sandbox_add_numbers(lua_State *lua) {
    static const luaL_Reg functions[] = {{"clamp", math_clamp},
                                         {"lerp", math_lerp},
                                         {"sign", math_sign},
                                         {"round", math_round},
                                         {0}};
    luaL_setfuncs(lua, functions, 0);
}
