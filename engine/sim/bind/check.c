#include "sim/bind/check.h"

#include "sim/bind/object.h"

#include <math.h>
#include <stdio.h>
#include <string.h>

static void describe(lua_State *lua, int index, char *text, size_t size) {
    const ObjectType *type = object_type(lua, index);
    if (lua_type(lua, index) == LUA_TNUMBER) {
        double number = lua_tonumber(lua, index);
        if (isnan(number))
            snprintf(text, size, "NaN");
        else if (isinf(number))
            snprintf(text, size, "%sinfinity", number < 0 ? "-" : "");
        else
            snprintf(text, size, "%.14g", number);
    } else if (lua_type(lua, index) == LUA_TSTRING) {
        snprintf(text, size, "\"%.40s\"", lua_tostring(lua, index));
    } else if (lua_isboolean(lua, index)) {
        snprintf(text, size, "%s", lua_toboolean(lua, index) ? "true" : "false");
    } else if (lua_isnoneornil(lua, index)) {
        snprintf(text, size, "nil");
    } else {
        snprintf(text, size, "a %s", type ? type->name : luaL_typename(lua, index));
    }
}

// Whether a module was passed as `self`, as in input:down("a"). A real method's `self` is never a
// table, since the engine's objects are userdata.
static bool is_module_as_self(lua_State *lua, int index) {
    lua_Debug call;
    return index == 1 && lua_istable(lua, 1) && lua_getstack(lua, 0, &call) &&
           lua_getinfo(lua, "n", &call) && strcmp(call.namewhat, "method") == 0;
}

void check_fail_value(lua_State *lua, int index, const char *what, const char *expected) {
    char found[64];
    describe(lua, index, found, sizeof found);
    script_raise(lua, "%s must be %s, not %s%s", what, expected, found,
                 is_module_as_self(lua, index) ? "; call it with '.', not ':'" : "");
}

void check_fail_unknown(lua_State *lua, const char *what, const Suggestion *suggestion) {
    if (!suggestion->best) script_raise(lua, "there is no %s '%.60s'", what, suggestion->word);
    script_raise(lua, "there is no %s '%.60s'; did you mean '%s'?", what, suggestion->word,
                 suggestion->best);
}

double check_range(lua_State *lua, int index, const char *what, double low, double high) {
    if (lua_type(lua, index) != LUA_TNUMBER) check_fail_value(lua, index, what, "a number");
    double number = lua_tonumber(lua, index);
    if (number >= low && number <= high) return number;

    char expected[64] = "a finite number";
    if (isfinite(number)) snprintf(expected, sizeof expected, "from %g to %g", low, high);
    check_fail_value(lua, index, what, expected);
}

double check_number(lua_State *lua, int index, const char *what) {
    return check_range(lua, index, what, -CHECK_LIMIT, CHECK_LIMIT);
}

double check_size(lua_State *lua, int index, const char *what) {
    return check_range(lua, index, what, 0, CHECK_LIMIT);
}

double check_optional(lua_State *lua, int index, const char *what, double low, double high,
                      double fallback) {
    return lua_isnoneornil(lua, index) ? fallback : check_range(lua, index, what, low, high);
}

lua_Integer check_integer(lua_State *lua, int index, const char *what, lua_Integer low,
                          lua_Integer high) {
    int is_whole = 0;
    lua_Integer number =
        lua_type(lua, index) == LUA_TNUMBER ? lua_tointegerx(lua, index, &is_whole) : 0;
    if (!is_whole) check_fail_value(lua, index, what, "a whole number");
    if (number >= low && number <= high) return number;

    char expected[64];
    snprintf(expected, sizeof expected, "from %lld to %lld", (long long)low, (long long)high);
    check_fail_value(lua, index, what, expected);
}

bool check_boolean(lua_State *lua, int index, const char *what) {
    if (!lua_isboolean(lua, index) && !lua_isnoneornil(lua, index))
        check_fail_value(lua, index, what, "true or false");
    return lua_toboolean(lua, index);
}

const char *check_string(lua_State *lua, int index, const char *what) {
    if (lua_type(lua, index) != LUA_TSTRING) check_fail_value(lua, index, what, "a string");
    size_t size = 0;
    const char *text = lua_tolstring(lua, index, &size);
    if (strlen(text) != size) script_raise(lua, "%s must not hold a zero byte", what);
    return text;
}

void check_table(lua_State *lua, int index, const char *what) {
    if (!lua_istable(lua, index)) check_fail_value(lua, index, what, "a table");
}

void check_function(lua_State *lua, int index, const char *what) {
    if (!lua_isfunction(lua, index)) check_fail_value(lua, index, what, "a function");
}

static int find_name(const char *name, const char *const *names) {
    for (int i = 0; names[i]; i++)
        if (strcmp(names[i], name) == 0) return i;
    return -1;
}

// Raises an error that suggests the nearest of `names`, or lists them all if none is near.
static _Noreturn void fail_among(lua_State *lua, const char *what, const char *name,
                                 const char *const *names) {
    Suggestion suggestion = suggest_begin(name);
    char all[400] = "";
    for (int i = 0; names[i]; i++) {
        suggest_offer(&suggestion, names[i]);
        size_t used = strlen(all);
        snprintf(all + used, sizeof all - used, "%s%s", i > 0 ? ", " : "", names[i]);
    }

    if (suggestion.best) check_fail_unknown(lua, what, &suggestion);
    script_raise(lua, "there is no %s '%.60s'; choose from %s", what, name, all);
}

int check_choice(lua_State *lua, int index, const char *what, const char *const *choices) {
    const char *name = check_string(lua, index, what);
    int found = find_name(name, choices);
    if (found < 0) fail_among(lua, what, name, choices);
    return found;
}

const char *check_attempt(lua_State *lua, lua_CFunction function, int arguments) {
    lua_pushcfunction(lua, function);
    lua_insert(lua, -1 - arguments);
    int status = lua_pcall(lua, arguments, 0, 0);
    if (status == LUA_OK) return NULL;
    if (status == LUA_ERRMEM) script_stop_for_memory(lua);

    // Take the current "file:line: " off the message, since the caller will give the place itself.
    const char *message = lua_isstring(lua, -1) ? lua_tostring(lua, -1) : "an error";
    char file[SCRIPT_PATH_SIZE];
    int line = 0;
    if (!script_where(lua, file, &line)) return message;

    char place[SCRIPT_PATH_SIZE + 16];
    size_t length = (size_t)snprintf(place, sizeof place, "%s:%d: ", file, line);
    return strncmp(message, place, length) == 0 ? message + length : message;
}

bool check_options(lua_State *lua, int index, const char *const *names) {
    if (lua_isnoneornil(lua, index)) return false;
    check_table(lua, index, "the options");
    index = lua_absindex(lua, index);

    // Of several unknown keys the least is named, whatever order the table gives them in.
    const char *unknown = NULL;
    bool unnamed = false;
    for (lua_pushnil(lua); lua_next(lua, index); lua_pop(lua, 1)) {
        const char *key = lua_type(lua, -2) == LUA_TSTRING ? lua_tostring(lua, -2) : NULL;
        if (!key)
            unnamed = true;
        else if (find_name(key, names) < 0 && (!unknown || strcmp(key, unknown) < 0))
            unknown = key;
    }

    if (unknown) fail_among(lua, "option", unknown, names);
    if (unnamed) script_raise(lua, "options need names, as in { %s = ... }", names[0]);
    return true;
}

bool check_option(lua_State *lua, int index, const char *name) {
    if (!lua_istable(lua, index)) return false;
    index = lua_absindex(lua, index);
    lua_pushstring(lua, name);
    if (lua_rawget(lua, index) != LUA_TNIL) return true;
    lua_pop(lua, 1);
    return false;
}

double check_option_range(lua_State *lua, int index, const char *name, double low, double high,
                          double fallback) {
    if (!check_option(lua, index, name)) return fallback;
    double number = check_range(lua, -1, name, low, high);
    lua_pop(lua, 1);
    return number;
}

bool check_option_boolean(lua_State *lua, int index, const char *name, bool fallback) {
    if (!check_option(lua, index, name)) return fallback;
    bool value = check_boolean(lua, -1, name);
    lua_pop(lua, 1);
    return value;
}
