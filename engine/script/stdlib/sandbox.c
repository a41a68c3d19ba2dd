// Puts the library together, and patches its base functions.
#include "script/stdlib/sandbox.h"

#include "script/program/loader.h"
#include "script/program/require.h"
#include "script/vm/iterate.h"
#include "script/vm/serial.h"
#include "script/vm/state.h"

#include <lualib.h>
#include <string.h>

void sandbox_wrap(lua_State *lua, const char *name, lua_CFunction wrapper) {
    lua_getfield(lua, -1, name);
    lua_pushcclosure(lua, wrapper, 1);
    lua_setfield(lua, -2, name);
}

int sandbox_call_original(lua_State *lua) {
    return lua_tocfunction(lua, lua_upvalueindex(1))(lua);
}

void sandbox_push_identity(lua_State *lua, int index) {
    uint64_t number = serial_shown(lua, index);
    if (lua_type(lua, index) == LUA_TSTRING)
        number = hash_of(lua_tostring(lua, index), lua_rawlen(lua, index));

    char text[24];
    snprintf(text, sizeof text, "0x%08llx", (unsigned long long)number);
    lua_pushstring(lua, number || lua_isfunction(lua, index) ? text : "(null)");
}

const char *sandbox_push_text(lua_State *lua, int index, size_t *size) {
    index = lua_absindex(lua, index);
    int top = lua_gettop(lua);
    if (lua_type(lua, index) < LUA_TTABLE ||
        luaL_getmetafield(lua, index, "__tostring") != LUA_TNIL) {
        lua_settop(lua, top);
        return luaL_tolstring(lua, index, size);
    }

    if (luaL_getmetafield(lua, index, "__name") != LUA_TSTRING) {
        lua_settop(lua, top);
        lua_pushstring(lua, luaL_typename(lua, index));
    }
    lua_pushliteral(lua, ": ");
    sandbox_push_identity(lua, index);
    lua_concat(lua, 3);
    return lua_tolstring(lua, -1, size);
}

static int base_tostring(lua_State *lua) {
    luaL_checkany(lua, 1);
    sandbox_push_text(lua, 1, NULL);
    return 1;
}

void sandbox_print(lua_State *lua, bool is_warning) {
    // Staging the code that is already live would print its lines a second time.
    const ScriptHost *host = &script_of(lua)->host;
    if (host->print && !vm_of(lua)->replaying_sources)
        host->print(lua, lua_tostring(lua, -1), lua_rawlen(lua, -1), is_warning);
    lua_pop(lua, 1);
}

static int print_line(lua_State *lua, const char *separator, bool warning) {
    int count = lua_gettop(lua);
    luaL_Buffer line;
    luaL_buffinit(lua, &line);
    for (int i = 1; i <= count; i++) {
        if (i > 1) luaL_addstring(&line, separator);
        sandbox_push_text(lua, i, NULL);
        luaL_addvalue(&line);
    }
    luaL_pushresult(&line);
    sandbox_print(lua, warning);
    return 0;
}

static int base_print(lua_State *lua) {
    return print_line(lua, "\t", false);
}

static int base_warn(lua_State *lua) {
    bool is_control_message = *luaL_checkstring(lua, 1) == '@' && lua_gettop(lua) == 1;
    return is_control_message ? 0 : print_line(lua, "", true);
}

// A hidden metatable supplies names that 1.0 lacked, without adding them to the table, where a
// released scene would find them with `pairs`. Its __metatable is a light userdata, which no scene
// can make. This pops its __index, and pushes it.
static void make_hidden_metatable(lua_State *lua) {
    lua_newtable(lua);
    lua_insert(lua, -2);
    lua_setfield(lua, -2, "__index");
    lua_pushlightuserdata(lua, NULL);
    lua_setfield(lua, -2, "__metatable");
}

static int base_getmetatable(lua_State *lua) {
    luaL_checkany(lua, 1);
    if (!lua_getmetatable(lua, 1) || luaL_getmetafield(lua, 1, "__metatable") == LUA_TLIGHTUSERDATA)
        lua_pushnil(lua);
    return 1;
}

static int base_setmetatable(lua_State *lua) {
    luaL_checktype(lua, 1, LUA_TTABLE);
    luaL_argexpected(lua, lua_isnil(lua, 2) || lua_istable(lua, 2), 2, "nil or table");
    int protection = luaL_getmetafield(lua, 1, "__metatable");
    if (protection != LUA_TNIL && protection != LUA_TLIGHTUSERDATA)
        return luaL_error(lua, "cannot change a protected metatable");

    lua_settop(lua, 2);
    raw_set_metatable(lua, 1);
    return 1;
}

static int base_load(lua_State *lua) {
    // Bytecode is refused, since it could break the sandbox.
    if (!strchr(luaL_optstring(lua, 3, "t"), 't')) {
        lua_pushnil(lua);
        lua_pushliteral(lua, "the mode allows no text, and scenes cannot load a binary chunk");
        return 2;
    }

    // Stack: chunk, name, mode, environment
    bool has_environment = lua_gettop(lua) >= 4;
    lua_settop(lua, 4);
    lua_pushliteral(lua, "t");
    lua_replace(lua, 3);
    loader_push_field(lua, SLOT_PROGRAM, "globals");
    bool uses_globals = !has_environment || lua_rawequal(lua, 4, 5);
    lua_remove(lua, has_environment ? 5 : 4);

    int results = sandbox_call_original(lua);
    if (results == 1 && uses_globals) require_adopt_chunk(lua);
    return results;
}

// The collector's mode and pace are the engine's business.
static int base_collectgarbage(lua_State *lua) {
    static const char *const options[] = {"collect",     "step",         "count",    "isrunning",
                                          "stop",        "restart",      "setpause", "setstepmul",
                                          "incremental", "generational", NULL};
    enum { HONOURED_OPTIONS = 6 };
    if (luaL_checkoption(lua, 1, "collect", options) < HONOURED_OPTIONS)
        return sandbox_call_original(lua);
    lua_pushinteger(lua, 0);
    return 1;
}

// `error` for the engine's library, whose own lines mean nothing to a user.
static int library_error(lua_State *lua) {
    if (lua_type(lua, 1) == LUA_TSTRING && luaL_optinteger(lua, 2, 1) > 0)
        script_raise(lua, "%s", lua_tostring(lua, 1));
    lua_settop(lua, 1);
    return lua_error(lua);
}

static void patch_base(lua_State *lua) {
    static const luaL_Reg replacements[] = {{"print", base_print},
                                            {"warn", base_warn},
                                            {"tostring", base_tostring},
                                            {"setmetatable", base_setmetatable},
                                            {"require", require_module},
                                            {"getmetatable", base_getmetatable},
                                            {0}};
    static const char *const removed[] = {"dofile", "loadfile", "_G"};
    luaL_setfuncs(lua, replacements, 0);
    sandbox_wrap(lua, "load", base_load);
    sandbox_wrap(lua, "collectgarbage", base_collectgarbage);
    for (size_t i = 0; i < COUNT_OF(removed); i++) {
        lua_pushnil(lua);
        lua_setfield(lua, -2, removed[i]);
    }
    iterate_open(lua);
    sandbox_patch_protection(lua);
}

static void open_hidden(lua_State *lua) {
    sandbox_open_io(lua);
    lua_pushcfunction(lua, require_index_package);
    make_hidden_metatable(lua);
    slot_set(lua, SLOT_PACKAGE_METATABLE);
}

void sandbox_open(lua_State *lua) {
    static const struct {
        const char *name;
        lua_CFunction open;
        void (*patch)(lua_State *lua);
    } libraries[] = {
        {"coroutine", luaopen_coroutine, sandbox_patch_coroutine},
        {"debug", sandbox_open_debug, NULL},
        {"math", luaopen_math, sandbox_patch_math},
        {"os", sandbox_open_os, NULL},
        {"string", luaopen_string, sandbox_patch_string},
        {"table", luaopen_table, sandbox_patch_table},
        {"utf8", luaopen_utf8, NULL},
    };

    luaL_requiref(lua, LUA_GNAME, luaopen_base, false);
    patch_base(lua);
    int globals = lua_gettop(lua);
    for (size_t i = 0; i < COUNT_OF(libraries); i++) {
        luaL_requiref(lua, libraries[i].name, libraries[i].open, true);
        if (libraries[i].patch) libraries[i].patch(lua);
        lua_pop(lua, 1);
    }

    open_hidden(lua);

    // Scenes get a copy from before `error` is replaced for the engine's library.
    lua_newtable(lua);
    raw_copy_globals(lua, globals, -1);
    slot_set(lua, SLOT_LIBRARY);

    lua_pushcfunction(lua, library_error);
    lua_setfield(lua, globals, "error");
    lua_setglobal(lua, LUA_GNAME);
}
