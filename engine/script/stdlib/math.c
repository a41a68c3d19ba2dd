// `math` on the engine's random numbers and portable functions.
#include "base/math/maths.h"
#include "script/stdlib/sandbox.h"
#include "script/vm/state.h"

#define UNARY(name)                                                                                \
    static int math_##name(lua_State *lua) {                                                       \
        lua_pushnumber(lua, maths_##name(luaL_checknumber(lua, 1)));                               \
        return 1;                                                                                  \
    }
UNARY(sin)
UNARY(cos)
UNARY(tan)
UNARY(asin)
UNARY(acos)
UNARY(exp)
UNARY(log10)

static int math_atan(lua_State *lua) {
    double y = luaL_checknumber(lua, 1);
    lua_pushnumber(lua, maths_atan2(y, luaL_optnumber(lua, 2, 1)));
    return 1;
}

static int math_pow(lua_State *lua) {
    double x = luaL_checknumber(lua, 1);
    lua_pushnumber(lua, maths_pow(x, luaL_checknumber(lua, 2)));
    return 1;
}

static int math_sqrt(lua_State *lua) {
    double x = luaL_checknumber(lua, 1);
    lua_pushnumber(lua, maths_portable_nan(sqrt(x), x, x));
    return 1;
}

static int math_fmod(lua_State *lua) {
    if (lua_isinteger(lua, 1) && lua_isinteger(lua, 2)) return sandbox_call_original(lua);
    double x = luaL_checknumber(lua, 1);
    double y = luaL_checknumber(lua, 2);
    lua_pushnumber(lua, maths_portable_nan(fmod(x, y), x, y));
    return 1;
}

static double logarithm(double x, double base) {
    if (base == 2) return maths_log2(x);
    return base == 10 ? maths_log10(x) : maths_log(x) / maths_log(base);
}

static int math_log(lua_State *lua) {
    double x = luaL_checknumber(lua, 1);
    lua_pushnumber(lua,
                   lua_isnoneornil(lua, 2) ? maths_log(x) : logarithm(x, luaL_checknumber(lua, 2)));
    return 1;
}

static int math_random(lua_State *lua) {
    Rng *rng = vm_of(lua)->rng;
    int count = lua_gettop(lua);
    if (count == 0) {
        lua_pushnumber(lua, rng_unit(rng));
        return 1;
    }

    if (count > 2) return luaL_error(lua, "wrong number of arguments");
    lua_Integer low = count == 2 ? luaL_checkinteger(lua, 1) : 1;
    lua_Integer high = luaL_checkinteger(lua, count);
    bool wants_all_bits = count == 1 && high == 0;
    luaL_argcheck(lua, wants_all_bits || low <= high, count, "interval is empty");
    lua_pushinteger(lua, wants_all_bits ? (lua_Integer)rng_next(rng) : rng_integer(rng, low, high));
    return 1;
}

static int math_randomseed(lua_State *lua) {
    Rng *rng = vm_of(lua)->rng;
    Hasher bits = {0};
    int is_integer = false;
    lua_Integer seed = lua_tointegerx(lua, 1, &is_integer);
    lua_Integer extra = luaL_optinteger(lua, 2, 0);

    // With no argument the seed comes from the generator itself, so that a replay repeats it.
    if (lua_isnone(lua, 1)) {
        seed = (lua_Integer)rng_next(rng);
    } else if (!is_integer) {
        hash_number(&bits, luaL_checknumber(lua, 1));
        seed = (lua_Integer)bits.value;
    }

    *rng = rng_seeded((uint64_t)seed + (uint64_t)extra * UINT64_C(0x9E3779B97F4A7C15));
    lua_pushinteger(lua, seed);
    lua_pushinteger(lua, extra);
    return 2;
}

void sandbox_patch_math(lua_State *lua) {
    // Of 5.2's functions, only those that libraries still use are kept.
    static const char *const removed[] = {"cosh", "sinh", "tanh", "frexp", "ldexp"};
    static const luaL_Reg replacements[] = {{"sin", math_sin},
                                            {"cos", math_cos},
                                            {"tan", math_tan},
                                            {"asin", math_asin},
                                            {"acos", math_acos},
                                            {"atan", math_atan},
                                            {"exp", math_exp},
                                            {"sqrt", math_sqrt},
                                            {"log", math_log},
                                            {"atan2", math_atan},
                                            {"pow", math_pow},
                                            {"log10", math_log10},
                                            {"random", math_random},
                                            {"randomseed", math_randomseed},
                                            {0}};

    luaL_setfuncs(lua, replacements, 0);
    sandbox_wrap(lua, "fmod", math_fmod);
    sandbox_add_numbers(lua);
    for (size_t i = 0; i < COUNT_OF(removed); i++) {
        lua_pushnil(lua);
        lua_setfield(lua, -2, removed[i]);
    }
}
