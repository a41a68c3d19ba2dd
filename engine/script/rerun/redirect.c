// The last step of script/rerun.h: one walk that points references at the objects that are kept.
#include "script/program/loader.h"
#include "script/rerun.h"
#include "script/vm/order.h"

typedef struct Redirect {
    const ScriptRerun *rerun;
    lua_State *lua;
    PointerMap *seen;
    int queue;
    lua_Integer queued;
} Redirect;

// Replaces the value on top by what it stands for, and returns whether that is another. Either way
// it sees to it that what stays is visited.
static bool resolve(Redirect *walk) {
    lua_State *lua = walk->lua;
    if (!is_object(lua, -1)) return false;
    bool is_replaced = raw_get(lua, walk->rerun->aliases, -1) != LUA_TNIL;
    lua_remove(lua, is_replaced ? -2 : -1);

    size_t *seen = pointer_map_at(walk->seen, lua_topointer(lua, -1));
    if (!*seen) {
        *seen = 1;
        lua_pushvalue(lua, -1);
        lua_rawseti(lua, walk->queue, ++walk->queued);
    }
    return is_replaced;
}

static void visit_table(Redirect *walk, int table) {
    lua_State *lua = walk->lua;
    if (lua_getmetatable(lua, table) && resolve(walk)) raw_set_metatable(lua, table);
    lua_settop(lua, table);

    // A traversal may not add keys, so those that are replaced are moved after it.
    int moved = table + 1;
    int key = table + 2;
    lua_pushnil(lua);
    for (lua_pushnil(lua); lua_next(lua, table); lua_settop(lua, key)) {
        if (resolve(walk)) raw_set(lua, table, key, key + 1);
        lua_pushvalue(lua, key);
        if (!resolve(walk)) continue;

        if (lua_isnil(lua, moved)) {
            lua_newtable(lua);
            lua_replace(lua, moved);
        }
        raw_set(lua, moved, key, key + 2);
    }
    if (lua_isnil(lua, moved)) return;

    for (lua_pushnil(lua); lua_next(lua, moved); lua_settop(lua, key)) {
        raw_get(lua, table, key);
        lua_pushnil(lua);
        raw_set(lua, table, key, key + 3);
        raw_set(lua, table, key + 1, key + 2);
    }
}

static void visit_upvalues(Redirect *walk, int function) {
    lua_State *lua = walk->lua;
    for (int i = 1; lua_getupvalue(lua, function, i); i++, lua_settop(lua, function))
        if (resolve(walk)) lua_setupvalue(lua, function, i);
}

static void visit_user_values(Redirect *walk, int userdata) {
    lua_State *lua = walk->lua;
    for (int i = 1; lua_getiuservalue(lua, userdata, i) != LUA_TNONE; i++) {
        if (resolve(walk)) lua_setiuservalue(lua, userdata, i);
        lua_settop(lua, userdata);
    }
}

static void visit_frame(Redirect *walk, lua_State *thread, lua_Debug *frame) {
    lua_State *lua = walk->lua;
    lua_getinfo(thread, "f", frame);
    lua_xmove(thread, lua, 1);
    int function = lua_gettop(lua);
    visit_upvalues(walk, function);

    // Extra arguments are numbered -1, -2, ..., and locals 1, 2, ...
    for (int step = -1; step <= 1; step += 2) {
        for (int i = step; lua_getlocal(thread, frame, i); i += step, lua_settop(lua, function)) {
            lua_xmove(thread, lua, 1);
            if (!resolve(walk)) continue;
            lua_xmove(lua, thread, 1);
            lua_setlocal(thread, frame, i);
        }
    }
    lua_pop(lua, 1);
}

static void visit_coroutine(Redirect *walk, lua_State *thread) {
    lua_State *lua = walk->lua;
    if (thread == lua || !lua_checkstack(thread, 1)) return;

    lua_Debug frame;
    int level = 0;
    for (; lua_getstack(thread, level, &frame); level++) visit_frame(walk, thread, &frame);
    if (level > 0 || lua_gettop(thread) == 0) return;

    // It has not started, so its function is the first value on its stack.
    lua_pushvalue(thread, 1);
    lua_xmove(thread, lua, 1);
    resolve(walk);
    lua_xmove(lua, thread, 1);
    lua_replace(thread, 1);
}

void script_rerun_redirect(ScriptRerun *rerun, int roots) {
    lua_State *lua = rerun->lua;
    uint64_t mark = script_serial_mark(lua);
    Redirect walk = {.rerun = rerun, .lua = lua, .seen = &script_of(lua)->seen};
    walk.queue = raw_push_table(lua);
    pointer_map_clear(walk.seen);
    order_forget(lua);

    lua_pushvalue(lua, roots);
    resolve(&walk);
    lua_pushvalue(lua, rerun->shared);
    resolve(&walk);
    script_push_globals(lua);
    resolve(&walk);

    int object = walk.queue + 1;
    for (lua_Integer done = 1; done <= walk.queued; done++) {
        script_poll(lua);
        lua_settop(lua, walk.queue);
        switch (lua_rawgeti(lua, walk.queue, done)) {
        case LUA_TTABLE: visit_table(&walk, object); break;
        case LUA_TFUNCTION: visit_upvalues(&walk, object); break;
        case LUA_TUSERDATA: visit_user_values(&walk, object); break;
        default: visit_coroutine(&walk, lua_tothread(lua, object));
        }
    }

    pointer_map_clear(walk.seen);
    lua_settop(lua, walk.queue - 1);
    script_serial_rewind(lua, mark);
}
