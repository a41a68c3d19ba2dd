// What a debugger sees of a traced run: its frames, their variables, and expressions among them.
#include "script/inspect/console.h"
#include "script/internals.h"
#include "script/program/loader.h"
#include "script/vm/frame.h"
#include "script/vm/serial.h"

#include <ldebug.h>
#include <string.h>

int script_line_shift(lua_State *lua) {
    // Only a coroutine's frame lasts through a reload.
    FrameCursor cursor = script_of(lua)->trace.frame;
    if (!cursor.call || cursor.thread == G(lua)->mainthread) return 0;

    lua_Debug frame = {.i_ci = cursor.call};
    lua_getinfo(cursor.thread, "S", &frame);
    int shift = 0;
    loader_is_outdated(lua, &frame, &shift);
    return shift;
}

void script_push_frames(lua_State *lua) {
    luaL_checkstack(lua, LUA_MINSTACK, NULL);
    lua_newtable(lua);
    FrameCursor cursor = script_of(lua)->trace.frame;
    for (int i = 0; cursor.call && i < SCRIPT_DEPTH_LIMIT; i++, trace_next_frame(&cursor)) {
        lua_Debug frame = {.i_ci = cursor.call};
        lua_getinfo(cursor.thread, "Sl", &frame);
        char name[sizeof((ScriptFrame){0}.function)];
        frame_name_function(&frame, name, sizeof name);

        // A coroutine's frame may be older than its file.
        int shift = 0;
        bool is_outdated = loader_is_outdated(lua, &frame, &shift);

        lua_newtable(lua);
        table_set_text(lua, "file", frame.source + 1);
        table_set_integer(lua, "line", frame.currentline + shift);
        table_set_text(lua, "name", name);
        table_set_flag(lua, "is_outdated", is_outdated);
        table_append(lua, -2);
    }
}

// Pops a value into a new variable of the scope, which it leaves on top.
static void add_variable(lua_State *lua, int scope, const char *name, bool is_outer) {
    lua_newtable(lua);
    lua_insert(lua, -2);
    lua_setfield(lua, -2, "value");
    table_set_text(lua, "name", name);
    table_set_flag(lua, "is_outer", is_outer);

    // A local hides an earlier one of its name, in the list too.
    lua_Integer place = (lua_Integer)lua_rawlen(lua, scope) + 1;
    if (lua_getfield(lua, scope, name) == LUA_TTABLE) {
        lua_getfield(lua, -1, "place");
        place = lua_tointeger(lua, -1);
        lua_pop(lua, 1);
    }
    lua_pop(lua, 1);
    table_set_integer(lua, "place", place);

    lua_pushvalue(lua, -1);
    lua_rawseti(lua, scope, place);
    lua_pushvalue(lua, -1);
    lua_setfield(lua, scope, name);
}

static bool is_top_level_local(lua_State *lua, int function, int upvalue, const char *file) {
    int holder = lua_gettop(lua) + 1;
    bool has_locals = loader_push_file_field(lua, SLOT_LIVE_PROGRAM, file, "locals") != LUA_TNIL;
    const char *name = raw_upvalue_name(lua, function, upvalue);
    int number = has_locals ? chunk_find_upvalue(lua, holder, name) : 0;

    bool is_same =
        number && lua_upvalueid(lua, holder, number) == lua_upvalueid(lua, function, upvalue);
    lua_settop(lua, holder - 1);
    return is_same;
}

void script_push_scope(lua_State *lua, int frame) {
    luaL_checkstack(lua, LUA_MINSTACK, NULL);
    int scope = raw_push_table(lua);
    FrameCursor cursor = script_of(lua)->trace.frame;
    for (int i = 1; i < frame && cursor.call; i++) trace_next_frame(&cursor);
    if (frame < 1 || !cursor.call || !lua_checkstack(cursor.thread, 1)) return;

    // Lua's own variables have names such as "(for state)".
    lua_Debug call = {.i_ci = cursor.call};
    for (int i = 1;; i++, lua_settop(lua, scope)) {
        const char *name = lua_getlocal(cursor.thread, &call, i);
        if (!name) break;
        lua_xmove(cursor.thread, lua, 1);
        if (name[0] != '(') add_variable(lua, scope, name, false);
    }

    lua_getinfo(cursor.thread, "Sf", &call);
    lua_xmove(cursor.thread, lua, 1);
    int function = scope + 1;
    for (int i = 1;; i++, lua_settop(lua, function)) {
        const char *name = lua_getupvalue(lua, function, i);
        if (!name) break;
        if (strcmp(name, "_ENV") == 0 || raw_has_field(lua, scope, name)) continue;

        add_variable(lua, scope, name, true);
        if (is_top_level_local(lua, function, i, call.source + 1))
            table_set_text(lua, "file", call.source + 1);
    }
    lua_settop(lua, scope);
}

void script_eval_in_frame(lua_State *lua, int frame, const char *code) {
    script_push_scope(lua, frame);
    console_push_line(lua, code, strlen(code), lua_gettop(lua));
    lua_remove(lua, -2);
    lua_call(lua, 0, 1);
}

// What a name means changes when a file is loaded, so there is a cache for each number of files.
static void push_expression_cache(lua_State *lua, uint32_t revision) {
    loader_push_field(lua, SLOT_LIVE_PROGRAM, "order");
    const char *name = lua_pushfstring(lua, "expressions %I %I", (lua_Integer)revision,
                                       (lua_Integer)lua_rawlen(lua, -1));
    luaL_getsubtable(lua, LUA_REGISTRYINDEX, name);
    lua_replace(lua, -3);
    lua_pop(lua, 1);
}

void script_push_expression(lua_State *lua, const char *expression, uint32_t revision) {
    push_expression_cache(lua, revision);
    int cache = lua_gettop(lua);
    if (lua_getfield(lua, cache, expression) == LUA_TNIL) {
        const char *code = lua_pushfstring(lua, "(%s\n)", expression);
        console_push_line(lua, code, strlen(code), 0);
        lua_pushvalue(lua, -1);
        lua_setfield(lua, cache, expression);
    }

    lua_replace(lua, cache);
    lua_settop(lua, cache);
}

uint64_t script_table_serial(lua_State *lua, int index) {
    return serial_of(lua, index);
}

static bool is_baseline_copy(lua_State *lua, int index) {
    int top = lua_gettop(lua);
    bool found = false;
    slot_push(lua, SLOT_BASELINE);
    if (lua_istable(lua, -1) && raw_field(lua, -1, "copies") == LUA_TTABLE)
        for (lua_Integer i = 1; !found && lua_rawgeti(lua, top + 2, i) != LUA_TNIL; i++) {
            found = lua_rawequal(lua, -1, index);
            lua_pop(lua, 1);
        }

    lua_settop(lua, top);
    return found;
}

// Pushes false if there is none. Several tables may have one serial: the baseline's copies,
// garbage, and those whose serials the engine only borrowed, which are older than the scene's.
static void find_table(lua_State *lua, uint64_t serial) {
    lua_gc(lua, LUA_GCCOLLECT);
    for (GCObject *object = G(lua)->allgc; object; object = object->next) {
        if (object->tt != LUA_VTABLE) continue;
        TValue table;
        sethvalue(lua, &table, gco2t(object));
        if (*serial_of_value(&table) != serial) continue;

        value_push(lua, &table);
        if (!is_baseline_copy(lua, lua_gettop(lua))) return;
        lua_pop(lua, 1);
    }
    lua_pushboolean(lua, false);
}

void script_push_table(lua_State *lua, uint64_t serial) {
    // The search goes through every object, so what it finds is kept.
    luaL_getsubtable(lua, LUA_REGISTRYINDEX, "tables by serial");
    int known = lua_gettop(lua);
    bool is_made = serial < script_of(lua)->trace.serial_mark;
    if (lua_rawgeti(lua, known, (lua_Integer)serial) == LUA_TNIL && is_made) {
        find_table(lua, serial);
        lua_pushvalue(lua, -1);
        lua_rawseti(lua, known, (lua_Integer)serial);
    }

    if (!lua_toboolean(lua, -1)) lua_pushnil(lua);
    lua_replace(lua, known);
    lua_settop(lua, known);
}

// The set is on top. A vararg function's first instruction has no line event.
static void add_code_lines(lua_State *lua, const Proto *function) {
    for (int i = function->is_vararg; i < function->sizecode; i++) {
        lua_pushboolean(lua, true);
        lua_rawseti(lua, -2, luaG_getfuncline(function, i));
    }
    for (int i = 0; i < function->sizep; i++) add_code_lines(lua, function->p[i]);
}

void script_push_code_lines(lua_State *lua, int function) {
    const Proto *proto = clLvalue(value_at(lua, function))->p;
    lua_newtable(lua);
    add_code_lines(lua, proto);
}
