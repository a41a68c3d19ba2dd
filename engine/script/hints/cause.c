// The traps that newcomers to Lua fall into, whose own messages point somewhere else.
#include "script/hints/hints.h"
#include "script/program/chunk.h"
#include "script/program/loader.h"

#include <string.h>
#include <strings.h>

enum { NAME_SIZE = 64 };

// Appends a cause to the message, and returns true.
PRINTF_LIKE(2, 3) static bool explain(ScriptError *error, const char *format, ...) {
    char cause[2 * SCRIPT_PATH_SIZE];
    va_list arguments;
    va_start(arguments, format);
    vsnprintf(cause, sizeof cause, format, arguments);
    va_end(arguments);

    size_t used = strlen(error->message);
    snprintf(error->message + used, sizeof error->message - used, "; %s", cause);
    return true;
}

// The name in quotes that follows `start` in the message, with at least one character between.
static bool read_name(const ScriptError *error, const char *start, char name[NAME_SIZE]) {
    const char *found = strstr(error->message, start);
    return found && sscanf(found + strlen(start), "%*[^']'%63[^']", name) == 1;
}

// A global that is nil may be meant as a top-level local that is out of scope.
static bool explain_hidden_local(lua_State *lua, ScriptError *error) {
    char name[NAME_SIZE];
    if (!read_name(error, "a nil value (globa", name)) return false;

    // The failing file's own local is the likeliest.
    int top = lua_gettop(lua);
    const char *owner = NULL;
    for (lua_Integer position = 0; loader_next_file(lua, SLOT_PROGRAM, &position);
         lua_settop(lua, top)) {
        const char *path = lua_tostring(lua, -2);
        if (raw_field(lua, -1, "locals") != LUA_TFUNCTION) continue;
        if (!chunk_find_upvalue(lua, lua_gettop(lua), name)) continue;
        if (!owner || strcmp(path, error->file) == 0) owner = path;
    }

    if (!owner) return false;
    if (strcmp(owner, error->file) == 0)
        return explain(error, "the local %s is declared further down: move it above this", name);
    return explain(error, "%s is a local of %s, which other files cannot see", name, owner);
}

// `require` gives true for a module that returns nothing.
static bool explain_missing_return(lua_State *lua, ScriptError *error) {
    char name[NAME_SIZE];
    if (!read_name(error, "a boolean value (", name)) return false;

    loader_push_field(lua, SLOT_PROGRAM, "loaded");
    for (lua_pushnil(lua); lua_next(lua, -2); lua_pop(lua, 1)) {
        if (lua_type(lua, -2) != LUA_TSTRING || !lua_isboolean(lua, -1)) continue;
        const char *module = lua_tostring(lua, -2);
        const char *last = module + strlen(module);
        while (last > module && last[-1] != '.' && last[-1] != '/') last--;
        if (strcasecmp(last, name) == 0)
            return explain(error, "the module '%s' does not end with a return", module);
    }
    return false;
}

// Called with '.', a method takes its first argument for self.
static bool explain_shifted_self(lua_State *thread, lua_Debug *frame, ScriptError *error) {
    const char *name = lua_getlocal(thread, frame, 1);
    if (!name) return false;
    int type = lua_type(thread, -1);
    lua_pop(thread, 1);

    if (strcmp(name, "self") != 0 || (type != LUA_TNIL && type != LUA_TNUMBER)) return false;
    return explain(error, "self is %s: this is declared with ':', but was called with '.'",
                   type == LUA_TNIL ? "nil" : "a number");
}

bool hints_add_cause(lua_State *lua, lua_State *thread, lua_Debug *frame, ScriptError *error) {
    if (strstr(error->message, "call a table value (for iterator"))
        return explain(error, "write ipairs(list) or pairs(table) after 'in'");
    if (strstr(error->message, "to 'format' (number has no integer"))
        return explain(error, "%%d takes whole numbers: use %%.0f");
    if (strstr(error->message, "module 'ui' not found"))
        return explain(error, "did you mean 'orrery.ui'?");
    if (strncmp(error->message, "attempt to", strlen("attempt to")) != 0) return false;

    int top = lua_gettop(lua);
    bool found = explain_hidden_local(lua, error) || explain_missing_return(lua, error);
    lua_settop(lua, top);
    return found ||
           (!strstr(error->message, "(global") && explain_shifted_self(thread, frame, error));
}
