// What is left of `os`: a clock and a calendar that follow the game's time, in UTC.
#include "script/stdlib/sandbox.h"
#include "script/vm/state.h"

#include <string.h>
#include <time.h>

enum { FIELD_LIMIT = 1 << 30 };

static double game_clock(lua_State *lua) {
    const Vm *vm = vm_of(lua);
    // Or `local start = os.clock()` would look like an edit in every reload.
    if (vm->staging) return vm->load_clock;
    return vm->script->host.clock ? vm->script->host.clock(lua) : 0;
}

static void push_now(lua_State *lua) {
    lua_pushinteger(lua, vm_of(lua)->epoch + (lua_Integer)game_clock(lua));
}

static int os_clock(lua_State *lua) {
    lua_pushnumber(lua, game_clock(lua));
    return 1;
}

// A negative `fallback` makes the field required.
static int date_field(lua_State *lua, const char *name, int fallback) {
    if (lua_getfield(lua, 1, name) == LUA_TNIL && fallback >= 0) return fallback;
    int is_integer;
    lua_Integer value = lua_tointegerx(lua, -1, &is_integer);
    if (!is_integer || value < -FIELD_LIMIT || value > FIELD_LIMIT)
        luaL_error(lua, "field '%s' of the date is missing, too large or not an integer", name);
    return (int)value;
}

static int os_time(lua_State *lua) {
    if (lua_isnoneornil(lua, 1)) {
        push_now(lua);
        return 1;
    }

    luaL_checktype(lua, 1, LUA_TTABLE);
    struct tm date = {0};
    date.tm_year = date_field(lua, "year", -1) - 1900;
    date.tm_mon = date_field(lua, "month", -1) - 1;
    date.tm_mday = date_field(lua, "day", -1);
    date.tm_hour = date_field(lua, "hour", 12);
    date.tm_min = date_field(lua, "min", 0);
    date.tm_sec = date_field(lua, "sec", 0);
    lua_pushinteger(lua, (lua_Integer)timegm(&date));
    return 1;
}

static int os_date(lua_State *lua) {
    const char *format = luaL_optstring(lua, 1, "%c");
    lua_settop(lua, 2);

    // A format that starts with ! is in UTC.
    lua_pushfstring(lua, "!%s", format + (*format == '!'));
    lua_replace(lua, 1);
    if (lua_isnil(lua, 2)) {
        push_now(lua);
        lua_replace(lua, 2);
    }
    return sandbox_call_original(lua);
}

void sandbox_patch_os(lua_State *lua) {
    // Remove all but date and difftime.
    for (lua_pushnil(lua); lua_next(lua, -2);) {
        lua_pop(lua, 1);
        const char *name = lua_tostring(lua, -1);
        if (strcmp(name, "date") == 0 || strcmp(name, "difftime") == 0) continue;
        lua_pushnil(lua);
        lua_setfield(lua, -3, name);
    }

    luaL_setfuncs(lua, (const luaL_Reg[]){{"clock", os_clock}, {"time", os_time}, {0}}, 0);
    sandbox_wrap(lua, "date", os_date);
}
