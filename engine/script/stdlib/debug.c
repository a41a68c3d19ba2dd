// The part of `debug` that libraries use. It gives no hold on the engine's functions, on frames or
// on the hook, which is the watchdog's.
#include "script/internals.h"
#include "script/stdlib/sandbox.h"
#include "script/vm/raw.h"
#include "script/vm/state.h"
#include "script/vm/tag.h"

#include <lualib.h>

static int debug_traceback(lua_State *lua) {
    lua_State *thread = lua_isthread(lua, 1) ? lua_tothread(lua, 1) : lua;
    int message = lua_isthread(lua, 1) ? 2 : 1;
    lua_Integer level = luaL_optinteger(lua, message + 1, thread == lua);
    lua_settop(lua, message);
    if (!lua_isnil(lua, message) && !lua_isstring(lua, message)) return 1;

    // Stack: message, newline, traceback
    lua_pushliteral(lua, "\n");
    report_push_traceback(lua, thread, level > 0 && level < INT16_MAX ? (int)level : 0);
    if (!lua_isnil(lua, message)) lua_concat(lua, 3);
    return 1;
}

static int debug_getinfo(lua_State *lua) {
    sandbox_call_original(lua);
    if (!lua_istable(lua, -1)) return 1;
    int info = lua_gettop(lua);

    lua_getfield(lua, info, "func");
    if (!chunk_is_scenes_function(lua, info + 1)) {
        lua_pushnil(lua);
        lua_setfield(lua, info, "func");
    }

    // A tag is shown as Lua shows a file.
    lua_Debug function = {0};
    ChunkTag tag;
    lua_getfield(lua, info, "source");
    function.source = lua_tolstring(lua, -1, &function.srclen);
    if (function.source && chunk_read_tag(&function, &tag)) {
        lua_pushfstring(lua, "@%s", function.source + 1);
        lua_setfield(lua, info, "source");
    }
    lua_settop(lua, info);
    return 1;
}

// For getupvalue and setupvalue. The engine's functions seem to have none.
static int access_upvalue(lua_State *lua) {
    luaL_checktype(lua, 1, LUA_TFUNCTION);
    return chunk_is_scenes_function(lua, 1) ? sandbox_call_original(lua) : 0;
}

// See script/reads.h.
static void stamp_upvalues(lua_State *lua, int index) {
    const TValue *function = value_at(lua, index);
    for (int i = 0; ttisLclosure(function) && i < clLvalue(function)->nupvalues; i++)
        clLvalue(function)->upvals[i]->stamp = G(lua)->epoch;
}

static int debug_setupvalue(lua_State *lua) {
    luaL_checktype(lua, 1, LUA_TFUNCTION);
    stamp_upvalues(lua, 1);
    return access_upvalue(lua);
}

static int debug_upvaluejoin(lua_State *lua) {
    for (int index = 1; index <= 3; index += 2)
        luaL_argexpected(lua, chunk_is_scenes_function(lua, index), index, "function of the scene");
    stamp_upvalues(lua, 3);
    return sandbox_call_original(lua);
}

static int debug_gethook(lua_State *lua) {
    lua_pushnil(lua);
    return 1;
}

static int debug_sethook(lua_State *lua) {
    if (!lua_isnoneornil(lua, lua_isthread(lua, 1) ? 2 : 1))
        script_raise(lua, "scenes cannot set a hook: the time limit uses it");
    return 0;
}

// A library may take the methods of strings away while it runs code that it does not trust. A
// reload needs some metatable there.
static int debug_setmetatable(lua_State *lua) {
    luaL_argexpected(lua, lua_type(lua, 1) == LUA_TSTRING, 1, "string");
    luaL_argexpected(lua, lua_isnil(lua, 2) || lua_istable(lua, 2), 2, "nil or table");
    lua_settop(lua, 2);
    if (lua_isnil(lua, 2)) lua_newtable(lua);
    raw_set_metatable(lua, 1);
    lua_settop(lua, 1);
    return 1;
}

int sandbox_open_debug(lua_State *lua) {
    static const luaL_Reg wrappers[] = {{"getinfo", debug_getinfo},
                                        {"getupvalue", access_upvalue},
                                        {"setupvalue", debug_setupvalue},
                                        {"upvaluejoin", debug_upvaluejoin}};
    static const luaL_Reg functions[] = {{"traceback", debug_traceback},
                                         {"gethook", debug_gethook},
                                         {"sethook", debug_sethook},
                                         {"setmetatable", debug_setmetatable},
                                         {0}};

    // Stack: Lua's library, ours
    luaopen_debug(lua);
    luaL_newlib(lua, functions);
    for (size_t i = 0; i < COUNT_OF(wrappers); i++) {
        lua_getfield(lua, -2, wrappers[i].name);
        lua_setfield(lua, -2, wrappers[i].name);
        sandbox_wrap(lua, wrappers[i].name, wrappers[i].func);
    }
    return 1;
}
