// tweak: a number with a slider, a colour with a picker, a vec with a handle, or a switch.
#include "sim/api/bindings.h"
#include "sim/bind/check.h"
#include "sim/bind/color.h"
#include "sim/bind/vec.h"

#include <float.h>

// The tools need nothing but the source for these.
static int tweak_without_range(lua_State *lua) {
    if (lua_type(lua, 1) == LUA_TSTRING || object_test(lua, 1, &COLOR_TYPE))
        color_check(lua, 1, "the value");
    else if (!lua_isboolean(lua, 1) && !object_test(lua, 1, &VEC_TYPE))
        check_fail_value(lua, 1, "the value", "a number, a colour, a vec or a boolean");
    return 1;
}

static int tweak(lua_State *lua) {
    if (lua_gettop(lua) == 1 && lua_type(lua, 1) != LUA_TNUMBER) return tweak_without_range(lua);

    Sim *sim = sim_of(lua);
    double value = check_range(lua, 1, "the value", -DBL_MAX, DBL_MAX);
    double low = check_range(lua, 2, "the slider's least", -DBL_MAX, DBL_MAX);
    double high = check_range(lua, 3, "the slider's greatest", -DBL_MAX, DBL_MAX);
    if (low >= high)
        script_raise(lua, "the slider's least, %g, must be below its greatest, %g", low, high);

    if (sim->tweaks.is_wanted || sim->top_level_depth > 0) {
        TweakCall call = {.value = value, .low = low, .high = high};
        call.is_whole = lua_isinteger(lua, 1) && lua_isinteger(lua, 2) && lua_isinteger(lua, 3);
        if (script_where(lua, call.file, &call.line)) tweak_remember(&sim->tweaks, &call);
    }

    lua_settop(lua, 1);
    return 1;
}

void bind_tweak(lua_State *lua) {
    lua_pushcfunction(lua, tweak);
}
