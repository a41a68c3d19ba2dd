// What is left of `os`: a clock and a calendar that follow the game's time, in UTC.
#include "script/stdlib/calendar.h"
#include "script/stdlib/sandbox.h"
#include "script/table.h"
#include "script/vm/state.h"

#include <string.h>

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

// Sets the fields of the table on top.
static void set_date_fields(lua_State *lua, const Date *date) {
    table_set_integer(lua, "year", date->year);
    table_set_integer(lua, "month", date->month);
    table_set_integer(lua, "day", date->day);
    table_set_integer(lua, "hour", date->hour);
    table_set_integer(lua, "min", date->minute);
    table_set_integer(lua, "sec", date->second);
    table_set_integer(lua, "yday", date->year_day + 1);
    table_set_integer(lua, "wday", date->weekday + 1);
    table_set_flag(lua, "isdst", false);
}

static int os_time(lua_State *lua) {
    if (lua_isnoneornil(lua, 1)) {
        push_now(lua);
        return 1;
    }

    luaL_checktype(lua, 1, LUA_TTABLE);
    Date date = {0};
    date.year = date_field(lua, "year", -1);
    date.month = date_field(lua, "month", -1);
    date.day = date_field(lua, "day", -1);
    date.hour = date_field(lua, "hour", 12);
    date.minute = date_field(lua, "min", 0);
    date.second = date_field(lua, "sec", 0);
    int64_t time = calendar_time(&date);

    // As in Lua, the table's fields are brought into range.
    lua_settop(lua, 1);
    date = calendar_date(time);
    set_date_fields(lua, &date);
    lua_pushinteger(lua, time);
    return 1;
}

// The letter of the conversion at `at`, after any modifier, which means nothing in the C locale.
static const char *skip_modifier(const char *at) {
    const char *modified = *at == 'E' ? "cCxXyY" : *at == 'O' ? "deHImMSuUVwWy" : "";
    return *at && at[1] && strchr(modified, at[1]) ? at + 1 : at;
}

static void push_formatted(lua_State *lua, const Date *date, const char *format, const char *end) {
    Buffer *part = &script_of(lua)->text;
    luaL_Buffer result;
    luaL_buffinit(lua, &result);
    for (const char *at = format; at < end; at++) {
        script_poll(lua);
        if (*at != '%') {
            sandbox_append(&result, at, 1);
            continue;
        }

        at = skip_modifier(at + 1);
        buffer_clear(part);
        if (!calendar_format(date, *at, part))
            luaL_argerror(lua, 1, lua_pushfstring(lua, "invalid conversion specifier '%%%s'", at));
        sandbox_append(&result, part->data, part->size);
    }
    luaL_pushresult(&result);
}

static int os_date(lua_State *lua) {
    size_t size;
    const char *format = luaL_optlstring(lua, 1, "%c", &size);
    lua_settop(lua, 2);
    if (lua_isnil(lua, 2)) push_now(lua);
    Date date = calendar_date(luaL_checkinteger(lua, lua_gettop(lua)));
    if (date.year < INT32_MIN || date.year > INT32_MAX)
        return luaL_error(lua, "date result cannot be represented in this installation");

    // A leading ! asks for UTC, which it always is.
    const char *start = format + (*format == '!');
    if (strcmp(start, "*t") != 0) {
        push_formatted(lua, &date, start, format + size);
        return 1;
    }
    lua_createtable(lua, 0, 9);
    set_date_fields(lua, &date);
    return 1;
}

static int os_difftime(lua_State *lua) {
    double later = (double)luaL_checkinteger(lua, 1);
    lua_pushnumber(lua, later - (double)luaL_checkinteger(lua, 2));
    return 1;
}

// The environment is empty.
static int os_getenv(lua_State *lua) {
    luaL_checkstring(lua, 1);
    lua_pushnil(lua);
    return 1;
}

int sandbox_open_os(lua_State *lua) {
    static const luaL_Reg functions[] = {{"clock", os_clock},       {"date", os_date},
                                         {"difftime", os_difftime}, {"getenv", os_getenv},
                                         {"time", os_time},         {0}};
    luaL_newlib(lua, functions);
    return 1;
}
