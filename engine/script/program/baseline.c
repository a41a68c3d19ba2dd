// Copies the objects that a top level has made, in a depth-first walk from the program's roots.
#include "script/program/baseline.h"

#include "script/program/chunk.h"
#include "script/program/loader.h"
#include "script/vm/frame.h"
#include "script/vm/serial.h"

typedef struct BaselineWalk {
    lua_State *lua;
    uint64_t first_serial;
    int waiting; // the stack index of a list of objects to copy
    lua_Integer waiting_count;
} BaselineWalk;

// Adds the value at `index` to those waiting, if it is an object that is new enough.
static void consider(BaselineWalk *walk, int index) {
    lua_State *lua = walk->lua;
    if (serial_of(lua, index) < walk->first_serial) return;
    lua_pushvalue(lua, index);
    lua_rawseti(lua, walk->waiting, ++walk->waiting_count);
}

static void consider_entries(BaselineWalk *walk, int table) {
    for (lua_pushnil(walk->lua); lua_next(walk->lua, table); lua_pop(walk->lua, 1)) {
        consider(walk, -2);
        consider(walk, -1);
    }
}

// This and the next two fill the table on top.
static void copy_upvalues(lua_State *lua, int function) {
    bool by_name = chunk_is_scenes_function(lua, function);
    for (int i = 1;; i++) {
        const char *name = lua_getupvalue(lua, function, i);
        if (!name) break;
        if (by_name)
            lua_setfield(lua, -2, name);
        else
            lua_rawseti(lua, -2, i);
    }
}

static void copy_userdata(lua_State *lua, int userdata) {
    const ScriptHost *host = &script_of(lua)->host;
    int copy = lua_gettop(lua);
    Hasher hasher = {0};
    int values = host->hash ? host->hash(lua, userdata, &hasher) : 0;

    for (int i = values; i > 0; i--) lua_rawseti(lua, copy, i);
    lua_pushinteger(lua, (lua_Integer)hasher.value);
    lua_rawseti(lua, copy, 0);
}

static void copy_coroutine(lua_State *lua, lua_State *thread) {
    if (thread == lua || !lua_checkstack(thread, 1)) return;

    // Its function is that of its outermost frame; or, before it starts, the first on its stack.
    lua_Debug frame;
    int levels = frame_count_levels(thread);
    if (levels > 0 && lua_getstack(thread, levels - 1, &frame))
        lua_getinfo(thread, "f", &frame);
    else if (lua_gettop(thread) > 0)
        lua_pushvalue(thread, 1);
    else
        return;

    lua_xmove(thread, lua, 1);
    lua_rawseti(lua, -2, 1);
}

void baseline_push_copy(lua_State *lua, int object) {
    object = lua_absindex(lua, object);
    luaL_checkstack(lua, LUA_MINSTACK, NULL);

    int type = lua_type(lua, object);
    if (type == LUA_TTABLE) {
        raw_push_copy(lua, object);
        if (lua_getmetatable(lua, object)) raw_set_metatable(lua, -2);
    } else {
        lua_newtable(lua);
        if (type == LUA_TFUNCTION) copy_upvalues(lua, object);
        if (type == LUA_TUSERDATA) copy_userdata(lua, object);
        if (type == LUA_TTHREAD) copy_coroutine(lua, lua_tothread(lua, object));
    }

    *serial_at(lua, -1) = serial_of(lua, object) & ~SERIAL_STAGED;
}

static void consider_roots(BaselineWalk *walk) {
    lua_State *lua = walk->lua;
    for (size_t i = 0; i < LOADER_ROOT_COUNT; i++) {
        loader_push_field(lua, SLOT_PROGRAM, LOADER_ROOTS[i]);
        consider(walk, -1);
        consider_entries(walk, lua_gettop(lua));
        lua_pop(lua, 1);
    }

    for (lua_Integer position = 0; loader_next_file(lua, SLOT_PROGRAM, &position);
         lua_pop(lua, 3)) {
        lua_getfield(lua, -1, "locals");
        consider(walk, -1);
    }
}

// Adds to the baseline the objects from `first_serial` on that it lacks.
static void add_objects(lua_State *lua, uint64_t first_serial) {
    uint64_t mark = script_serial_mark(lua);
    luaL_checkstack(lua, LUA_MINSTACK, NULL);

    // Stack: baseline, waiting, object, copy
    slot_push(lua, SLOT_BASELINE);
    int baseline = lua_gettop(lua);
    int object = baseline + 2;
    int copy = baseline + 3;
    BaselineWalk walk = {.lua = lua, .first_serial = first_serial, .waiting = raw_push_table(lua)};
    consider_roots(&walk);

    for (; walk.waiting_count > 0; lua_settop(lua, walk.waiting)) {
        script_poll(lua);
        lua_rawgeti(lua, walk.waiting, walk.waiting_count--);
        if (raw_get(lua, baseline, object) != LUA_TNIL) continue;
        lua_pop(lua, 1);

        baseline_push_copy(lua, object);
        consider_entries(&walk, copy);
        if (lua_getmetatable(lua, copy)) consider(&walk, -1);
        lua_settop(lua, copy);
        lua_rawset(lua, baseline);
    }

    lua_pop(lua, 2);
    script_serial_rewind(lua, mark);
}

void baseline_afresh(lua_State *lua, uint64_t first_serial) {
    uint64_t mark = script_serial_mark(lua);
    lua_newtable(lua);
    slot_set(lua, SLOT_BASELINE);
    script_serial_rewind(lua, mark);
    add_objects(lua, first_serial);
}

void baseline_push_globals(lua_State *lua) {
    uint64_t mark = script_serial_mark(lua);
    script_push_globals(lua);
    raw_push_copy(lua, -1);
    lua_remove(lua, -2);
    script_serial_rewind(lua, mark);
}

void baseline_extend(lua_State *lua, uint64_t first_serial, int globals_before) {
    add_objects(lua, first_serial);

    // Stack: globals, baseline, the globals' copy, key, value
    int globals = lua_gettop(lua) + 1;
    int copy = globals + 2;
    int key = globals + 3;
    script_push_globals(lua);
    slot_push(lua, SLOT_BASELINE);
    raw_get(lua, -1, globals);

    for (lua_pushnil(lua); lua_next(lua, globals); lua_settop(lua, key)) {
        bool is_new = raw_get(lua, globals_before, key) == LUA_TNIL;
        if (is_new) raw_set(lua, copy, key, key + 1);
    }
    lua_settop(lua, globals - 1);
}

bool script_is_defined(lua_State *lua, int index) {
    index = lua_absindex(lua, index);
    slot_push(lua, SLOT_BASELINE);
    lua_pushvalue(lua, index);
    bool is_defined = lua_rawget(lua, -2) != LUA_TNIL;
    lua_pop(lua, 2);
    return is_defined;
}
