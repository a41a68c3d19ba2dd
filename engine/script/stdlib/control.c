// pcall and coroutines. They must pass on a lack of memory rather than catch it, tell the watchdog
// which thread is running, and note a failing coroutine's frames before they are lost.
#include "script/stdlib/sandbox.h"
#include "script/vm/state.h"

static void pass_on_limits(lua_State *lua, int status) {
    if (status == LUA_ERRMEM && script_of(lua)->refused_size) script_stop_for_memory(lua);
}

// The stack is `below` values, true, and then the results or the error.
static int finish_call(lua_State *lua, int status, lua_KContext below) {
    pass_on_limits(lua, status);
    if (status != LUA_OK && status != LUA_YIELD) {
        lua_pushboolean(lua, false);
        lua_replace(lua, (int)below + 1);
    }
    return lua_gettop(lua) - (int)below;
}

// The stack is a message handler if `handler` is 1, then the function and its arguments.
static int call_protected(lua_State *lua, int handler) {
    lua_pushboolean(lua, true);
    lua_insert(lua, handler + 1);
    int arguments = lua_gettop(lua) - handler - 2;
    int status = lua_pcallk(lua, arguments, LUA_MULTRET, handler, handler, finish_call);
    return finish_call(lua, status, handler);
}

static int base_pcall(lua_State *lua) {
    luaL_checkany(lua, 1);
    return call_protected(lua, 0);
}

static int base_xpcall(lua_State *lua) {
    luaL_checktype(lua, 2, LUA_TFUNCTION);

    // Swap the function and the handler.
    lua_pushvalue(lua, 1);
    lua_copy(lua, 2, 1);
    lua_replace(lua, 2);
    return call_protected(lua, 1);
}

void sandbox_patch_protection(lua_State *lua) {
    luaL_setfuncs(lua, (const luaL_Reg[]){{"pcall", base_pcall}, {"xpcall", base_xpcall}, {0}}, 0);
}

static void enter(lua_State *lua, lua_State *coroutine, Resumer *resumer) {
    Script *script = script_of(lua);
    *resumer = (Resumer){.thread = lua, .outer = script->resumers};
    script->resumers = resumer;
    script->watchdog.thread = coroutine;
    if (script->trace.tracer) trace_attach(coroutine);
}

static void leave(lua_State *lua, const Resumer *resumer) {
    Script *script = script_of(lua);
    script->watchdog.thread = lua;
    script->resumers = resumer->outer;
    script_poll(lua);
}

static bool has_failed(lua_State *coroutine) {
    return lua_status(coroutine) != LUA_OK && lua_status(coroutine) != LUA_YIELD;
}

static bool is_active(lua_State *coroutine) {
    lua_Debug frame;
    return lua_status(coroutine) == LUA_OK && lua_getstack(coroutine, 0, &frame);
}

static const char *obstacle_to_resuming(lua_State *coroutine, int arguments) {
    if (is_active(coroutine)) return "cannot resume non-suspended coroutine";
    if (has_failed(coroutine) || (lua_status(coroutine) == LUA_OK && lua_gettop(coroutine) == 0))
        return "cannot resume dead coroutine";
    return lua_checkstack(coroutine, arguments) ? NULL : "too many arguments to resume";
}

// Replaces the arguments on top by the results and returns their number, or pushes an error and
// returns -1.
static int resume(lua_State *lua, lua_State *coroutine, int arguments) {
    lua_xmove(lua, coroutine, arguments);
    Resumer resumer;
    int results;
    enter(lua, coroutine, &resumer);
    int status = lua_resume(coroutine, lua, arguments, &results);
    pass_on_limits(coroutine, status);
    leave(lua, &resumer);

    if (status != LUA_OK && status != LUA_YIELD) {
        lua_xmove(coroutine, lua, 1);
        report_coroutine(lua, coroutine);
        return -1;
    }

    if (!lua_checkstack(lua, results + 1)) {
        lua_pop(coroutine, results);
        lua_pushliteral(lua, "too many results to resume");
        return -1;
    }
    lua_xmove(coroutine, lua, results);
    return results;
}

// Lua 5.4.4 counts no C calls across a close, so __close handlers that close coroutines
// could overflow the C stack.
static void check_nesting(lua_State *lua) {
    enum { NESTING_LIMIT = 4 };
    int depth = 0;
    for (const Resumer *each = script_of(lua)->resumers; each; each = each->outer)
        depth += each->is_closing;
    if (depth > NESTING_LIMIT) script_stop(lua, "stack overflow: coroutines close one another");
}

// Runs the coroutine's pending __close handlers. Pushes its error, if it has one.
static bool close_coroutine(lua_State *lua, lua_State *coroutine) {
    check_nesting(lua);
    Resumer resumer;
    enter(lua, coroutine, &resumer);
    resumer.is_closing = true;
    int status = lua_resetthread(coroutine);
    leave(lua, &resumer);
    pass_on_limits(lua, status);
    if (status != LUA_OK) lua_xmove(coroutine, lua, 1);
    return status == LUA_OK;
}

static lua_State *check_coroutine(lua_State *lua) {
    luaL_argexpected(lua, lua_isthread(lua, 1), 1, "coroutine");
    return lua_tothread(lua, 1);
}

static int coroutine_resume(lua_State *lua) {
    lua_State *coroutine = check_coroutine(lua);
    int arguments = lua_gettop(lua) - 1;
    const char *obstacle = obstacle_to_resuming(coroutine, arguments);
    if (obstacle) lua_pushstring(lua, obstacle);
    int results = obstacle ? -1 : resume(lua, coroutine, arguments);

    // Put the status below the results, or below the error.
    int returned = results < 0 ? 2 : results + 1;
    lua_pushboolean(lua, results >= 0);
    lua_insert(lua, -returned);
    return returned;
}

static int call_wrapped(lua_State *lua) {
    lua_State *coroutine = lua_tothread(lua, lua_upvalueindex(1));
    const char *obstacle = obstacle_to_resuming(coroutine, lua_gettop(lua));
    if (obstacle) script_raise(lua, "%s", obstacle);

    int results = resume(lua, coroutine, lua_gettop(lua));
    if (results >= 0) return results;
    if (has_failed(coroutine)) close_coroutine(lua, coroutine);
    return lua_error(lua);
}

static int coroutine_wrap(lua_State *lua) {
    luaL_checktype(lua, 1, LUA_TFUNCTION);
    lua_State *coroutine = lua_newthread(lua);
    lua_pushvalue(lua, 1);
    lua_xmove(lua, coroutine, 1);
    lua_pushcclosure(lua, call_wrapped, 1);
    return 1;
}

static int coroutine_close(lua_State *lua) {
    lua_State *coroutine = check_coroutine(lua);
    if (is_active(coroutine))
        script_raise(lua, "cannot close a %s coroutine", coroutine == lua ? "running" : "normal");

    bool closed = close_coroutine(lua, coroutine);
    lua_pushboolean(lua, closed);
    if (closed) return 1;
    lua_insert(lua, -2);
    return 2;
}

void sandbox_patch_coroutine(lua_State *lua) {
    static const luaL_Reg replacements[] = {
        {"resume", coroutine_resume}, {"wrap", coroutine_wrap}, {"close", coroutine_close}, {0}};
    luaL_setfuncs(lua, replacements, 0);
}
