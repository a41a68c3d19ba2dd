#include "script/vm/replace.h"

#include "script/script.h"

void replace_upvalues(const Replacer *replacer, int function) {
    lua_State *lua = replacer->lua;
    for (int i = 1; lua_getupvalue(lua, function, i); i++) {
        if (replacer->resolve(replacer->context, true))
            lua_setupvalue(lua, function, i);
        else
            lua_pop(lua, 1);
    }
}

void replace_user_values(const Replacer *replacer, int userdata) {
    lua_State *lua = replacer->lua;
    for (int i = 1; lua_getiuservalue(lua, userdata, i) != LUA_TNONE; i++) {
        if (replacer->resolve(replacer->context, false))
            lua_setiuservalue(lua, userdata, i);
        else
            lua_pop(lua, 1);
    }
    lua_pop(lua, 1);
}

static void replace_in_frame(const Replacer *replacer, lua_State *thread, lua_Debug *frame) {
    lua_State *lua = replacer->lua;
    lua_getinfo(thread, "Sf", frame);
    lua_xmove(thread, lua, 1);
    int function = lua_gettop(lua);
    if (replacer->enter_frame) replacer->enter_frame(replacer->context, thread, frame);
    replace_upvalues(replacer, function);

    // Extra arguments are numbered -1, -2, ..., and locals 1, 2, ... Each is resolved on our stack.
    for (int step = -1; step <= 1; step += 2) {
        for (int i = step; lua_getlocal(thread, frame, i); i += step, lua_settop(lua, function)) {
            lua_xmove(thread, lua, 1);
            if (!replacer->resolve(replacer->context, false)) continue;
            lua_xmove(lua, thread, 1);
            lua_setlocal(thread, frame, i);
        }
    }
    lua_pop(lua, 1);
}

void replace_in_coroutine(const Replacer *replacer, lua_State *thread) {
    lua_State *lua = replacer->lua;
    if (thread == lua || !lua_checkstack(thread, 1)) return;

    lua_Debug frame;
    int level = 0;
    for (; lua_getstack(thread, level, &frame); level++) {
        script_poll(lua);
        replace_in_frame(replacer, thread, &frame);
    }
    if (level > 0 || lua_gettop(thread) == 0) return;

    // It has not started, so its function is the first value on its stack.
    lua_pushvalue(thread, 1);
    lua_xmove(thread, lua, 1);
    replacer->resolve(replacer->context, false);
    lua_xmove(lua, thread, 1);
    lua_replace(thread, 1);
}
