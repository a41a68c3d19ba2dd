// Copies the objects that a top level has made, in a breadth-first walk from the program's roots.
#include "script/program/baseline.h"

#include "script/program/chunk.h"
#include "script/program/loader.h"
#include "script/vm/frame.h"
#include "script/vm/serial.h"

typedef struct BaselineWalk {
    lua_State *lua;
    uint64_t first_serial;
    PointerMap *seen;
    int objects; // the stack index of the baseline's list, which is also the walk's queue
    lua_Integer count;
} BaselineWalk;

// Adds the value at `index` to the objects, if it is one that is new enough and not yet there.
static void consider(BaselineWalk *walk, int index) {
    lua_State *lua = walk->lua;
    if (serial_of(lua, index) < walk->first_serial) return;
    size_t *is_seen = pointer_map_at(walk->seen, lua_topointer(lua, index));
    if (*is_seen) return;

    *is_seen = true;
    lua_pushvalue(lua, index);
    lua_rawseti(lua, walk->objects, ++walk->count);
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

static void push_part(lua_State *lua, const char *name) {
    slot_push(lua, SLOT_BASELINE);
    lua_getfield(lua, -1, name);
    lua_remove(lua, -2);
}

// A loader in package.preload may have required another module, whose objects are there already.
static void skip_known_objects(BaselineWalk *walk) {
    lua_State *lua = walk->lua;
    pointer_map_clear(walk->seen);
    for (lua_Integer place = 1; place <= walk->count; place++, lua_pop(lua, 1)) {
        lua_rawgeti(lua, walk->objects, place);
        if (serial_of(lua, -1) >= walk->first_serial)
            *pointer_map_at(walk->seen, lua_topointer(lua, -1)) = true;
    }
}

// Adds to the baseline the objects from `first_serial` on that it lacks.
static void add_objects(lua_State *lua, uint64_t first_serial) {
    uint64_t mark = script_serial_mark(lua);
    luaL_checkstack(lua, LUA_MINSTACK, NULL);

    // Stack: objects, copies, kinds, object, copy
    int objects = lua_gettop(lua) + 1;
    int copies = objects + 1;
    int kinds = objects + 2;
    int object = objects + 3;
    int copy = objects + 4;
    push_part(lua, "objects");
    push_part(lua, "copies");
    push_part(lua, "kinds");

    lua_Integer copied = (lua_Integer)lua_rawlen(lua, objects);
    BaselineWalk walk = {
        .lua = lua,
        .first_serial = first_serial,
        .seen = &script_of(lua)->seen,
        .objects = objects,
        .count = copied,
    };
    skip_known_objects(&walk);
    consider_roots(&walk);

    for (; copied < walk.count; lua_settop(lua, kinds)) {
        script_poll(lua);
        lua_rawgeti(lua, objects, ++copied);
        if (is_hosts_kind(lua, object)) raw_set(lua, kinds, object, object);

        baseline_push_copy(lua, object);
        consider_entries(&walk, copy);
        if (lua_getmetatable(lua, copy)) consider(&walk, -1);
        lua_settop(lua, copy);
        lua_rawseti(lua, copies, copied);
    }

    pointer_map_clear(walk.seen);
    lua_settop(lua, objects - 1);
    script_serial_rewind(lua, mark);
}

void baseline_set(lua_State *lua) {
    lua_newtable(lua);
    lua_insert(lua, -4); // baseline, objects, copies, kinds
    lua_setfield(lua, -4, "kinds");
    lua_setfield(lua, -3, "copies");
    lua_setfield(lua, -2, "objects");
    slot_set(lua, SLOT_BASELINE);
}

void baseline_afresh(lua_State *lua, uint64_t first_serial) {
    uint64_t mark = script_serial_mark(lua);
    for (int part = 0; part < 3; part++) lua_newtable(lua);
    baseline_set(lua);
    script_serial_rewind(lua, mark);
    add_objects(lua, first_serial);
}

void baseline_note_run(lua_State *lua, int file, uint64_t first_serial) {
    lua_pushvalue(lua, -1);
    lua_setfield(lua, file, "result");

    lua_pushvalue(lua, file);
    table_set_integer(lua, "first_birth", (uint32_t)first_serial);
    table_set_integer(lua, "end_birth", (uint32_t)script_serial_mark(lua));
    lua_pop(lua, 1);
}

void baseline_push_globals(lua_State *lua) {
    uint64_t mark = script_serial_mark(lua);
    script_push_globals(lua);
    raw_push_copy(lua, -1);
    lua_remove(lua, -2);
    script_serial_rewind(lua, mark);
}

// The globals are a root, and so are early in the list.
static void push_copy_of_globals(lua_State *lua, int globals) {
    push_part(lua, "objects");
    lua_Integer place = 1;
    for (; lua_rawgeti(lua, -1, place) != LUA_TNIL && !lua_rawequal(lua, -1, globals); place++)
        lua_pop(lua, 1);
    lua_pop(lua, 2);

    push_part(lua, "copies");
    lua_rawgeti(lua, -1, place);
    lua_remove(lua, -2);
}

void baseline_extend(lua_State *lua, uint64_t first_serial, int globals_before) {
    add_objects(lua, first_serial);

    // Stack: globals, their copy, key, value
    int globals = lua_gettop(lua) + 1;
    int copy = globals + 1;
    int key = globals + 2;
    int value = globals + 3;
    script_push_globals(lua);
    push_copy_of_globals(lua, globals);

    for (lua_pushnil(lua); lua_next(lua, globals); lua_settop(lua, key)) {
        // A module that is required afresh makes its global tables again.
        bool is_new = raw_get(lua, globals_before, key) == LUA_TNIL;
        bool is_remade =
            serial_of(lua, value) >= first_serial && raw_get(lua, copy, key) != LUA_TNIL;
        if (is_new || is_remade) raw_set(lua, copy, key, value);
    }
    lua_settop(lua, globals - 1);
}

bool script_defines_kind(lua_State *lua, int kind) {
    kind = lua_absindex(lua, kind);
    push_part(lua, "kinds");
    bool is_defined = raw_get(lua, -1, kind) != LUA_TNIL;
    lua_pop(lua, 2);
    return is_defined;
}
