// random: numbers, choices and points, from the one generator that math.random uses too.
#include "base/math/maths.h"
#include "base/math/noise.h"
#include "sim/api/bindings.h"
#include "sim/bind/check.h"
#include "sim/bind/vec.h"
#include "sim/game/game.h"

#include <float.h>

static Rng *rng_of(lua_State *lua) {
    return &game_of(lua)->rng;
}

static int random_range(lua_State *lua) {
    double from = check_range(lua, 1, "the start", -DBL_MAX / 2, DBL_MAX / 2);
    double to = check_range(lua, 2, "the end", -DBL_MAX / 2, DBL_MAX / 2);
    lua_pushnumber(lua, rng_range(rng_of(lua), from, to));
    return 1;
}

static int random_int(lua_State *lua) {
    lua_Integer low = check_integer(lua, 1, "the least", LUA_MININTEGER, LUA_MAXINTEGER);
    lua_Integer high = check_integer(lua, 2, "the greatest", LUA_MININTEGER, LUA_MAXINTEGER);
    if (low > high)
        script_raise(lua, "the least, %lld, is above the greatest, %lld", (long long)low,
                     (long long)high);
    lua_pushinteger(lua, rng_integer(rng_of(lua), low, high));
    return 1;
}

static int random_chance(lua_State *lua) {
    double probability = check_number(lua, 1, "the probability");
    lua_pushboolean(lua, rng_unit(rng_of(lua)) < probability);
    return 1;
}

static int random_pick(lua_State *lua) {
    check_table(lua, 1, "the list");
    lua_Integer count = luaL_len(lua, 1);
    if (count > 0)
        lua_geti(lua, 1, rng_integer(rng_of(lua), 1, count));
    else
        lua_pushnil(lua);
    return 1;
}

static int random_shuffle(lua_State *lua) {
    check_table(lua, 1, "the list");
    lua_settop(lua, 1);
    for (lua_Integer last = luaL_len(lua, 1); last > 1; last--) {
        lua_Integer chosen = rng_integer(rng_of(lua), 1, last);
        lua_geti(lua, 1, last);
        lua_geti(lua, 1, chosen);
        lua_seti(lua, 1, last);
        lua_seti(lua, 1, chosen);
        script_poll(lua);
    }
    return 1;
}

static Vec2 any_direction(lua_State *lua) {
    return maths_direction(rng_range(rng_of(lua), 0, MATHS_TAU));
}

static int random_direction(lua_State *lua) {
    vec_push(lua, any_direction(lua));
    return 1;
}

static int random_in_rect(lua_State *lua) {
    int index = 1;
    Vec2 point = vec_check_position(lua, &index, "the corner");
    double width = check_size(lua, index, "the width");
    double height = check_size(lua, index + 1, "the height");
    point.x += rng_range(rng_of(lua), 0, width);
    point.y += rng_range(rng_of(lua), 0, height);
    vec_push(lua, point);
    return 1;
}

// Area grows with the square of the radius, so it is the square that is drawn evenly.
static int push_in_donut(lua_State *lua, Vec2 center, double inner, double outer) {
    double radius = sqrt(rng_range(rng_of(lua), inner * inner, outer * outer));
    vec_push(lua, vec2_add_scaled(center, any_direction(lua), radius));
    return 1;
}

static int random_in_circle(lua_State *lua) {
    int index = 1;
    Vec2 center = vec_check_position(lua, &index, "the center");
    return push_in_donut(lua, center, 0, check_size(lua, index, "the radius"));
}

static int random_in_donut(lua_State *lua) {
    int index = 1;
    Vec2 center = vec_check_position(lua, &index, "the center");
    double inner = check_size(lua, index, "min_radius");
    double outer = check_size(lua, index + 1, "max_radius");
    if (inner > outer) script_raise(lua, "min_radius, %g, is above max_radius, %g", inner, outer);
    return push_in_donut(lua, center, inner, outer);
}

static int random_noise(lua_State *lua) {
    int index = 1;
    Vec2 point;
    if (object_test(lua, index, &VEC_TYPE)) {
        point = vec_check(lua, index++, "the position");
    } else {
        point.x = check_number(lua, index++, "x");
        point.y = check_optional(lua, index++, "y", SIGNED(CHECK_LIMIT), 0);
    }
    double z = check_optional(lua, index, "z", SIGNED(CHECK_LIMIT), 0);

    lua_pushnumber(lua, noise_at((uint64_t)game_of(lua)->seed, point.x, point.y, z));
    return 1;
}

void bind_random(lua_State *lua) {
    static const luaL_Reg FUNCTIONS[] = {
        {"range", random_range},
        {"int", random_int},
        {"chance", random_chance},
        {"pick", random_pick},
        {"shuffle", random_shuffle},
        {"direction", random_direction},
        {"in_rect", random_in_rect},
        {"in_circle", random_in_circle},
        {"in_donut", random_in_donut},
        {"noise", random_noise},
        {0},
    };
    luaL_newlib(lua, FUNCTIONS);
}
