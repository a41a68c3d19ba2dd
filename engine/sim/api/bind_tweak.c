// tweak: a number with a slider.
#include "sim/api/bindings.h"
#include "sim/bind/check.h"

#include <float.h>
#include <string.h>

enum { CALL_LIMIT = 1024 };

const TweakCall *tweak_find(const TweakCalls *tweaks, const char *file, int line, double value) {
    const TweakCall *newest = NULL;
    for (size_t i = tweaks->calls.count; i-- > 0;) {
        const TweakCall *call = &tweaks->calls.items[i];
        if (call->line != line || strcmp(call->file, file) != 0) continue;
        if (call->value == value) return call;
        if (!newest) newest = call;
    }
    return newest;
}

static void remember(TweakCalls *tweaks, const TweakCall *call) {
    const TweakCall *known = tweak_find(tweaks, call->file, call->line, call->value);
    if (known && known->value == call->value && known->low == call->low &&
        known->high == call->high && known->is_whole == call->is_whole)
        return;
    if (tweaks->calls.count == CALL_LIMIT) {
        tweaks->calls.count /= 2;
        memcpy(tweaks->calls.items, tweaks->calls.items + CALL_LIMIT / 2,
               CALL_LIMIT / 2 * sizeof *call);
    }
    *ARRAY_PUSH(tweaks->calls) = *call;
}

static int tweak(lua_State *lua) {
    Sim *sim = sim_of(lua);
    double value = check_range(lua, 1, "the value", -DBL_MAX, DBL_MAX);
    double low = check_range(lua, 2, "the slider's least", -DBL_MAX, DBL_MAX);
    double high = check_range(lua, 3, "the slider's greatest", -DBL_MAX, DBL_MAX);
    if (low >= high)
        script_raise(lua, "the slider's least, %g, must be below its greatest, %g", low, high);
    if (sim->tweaks.is_wanted || sim->top_level_depth > 0) {
        TweakCall call = {.value = value, .low = low, .high = high};
        call.is_whole = lua_isinteger(lua, 1) && lua_isinteger(lua, 2) && lua_isinteger(lua, 3);
        if (script_where(lua, call.file, &call.line)) remember(&sim->tweaks, &call);
    }
    lua_settop(lua, 1);
    return 1;
}

void bind_tweak(lua_State *lua) {
    lua_pushcfunction(lua, tweak);
}
