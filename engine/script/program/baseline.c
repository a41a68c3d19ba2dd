#include "script/program/baseline.h"

#include "script/program/chunk.h"
#include "script/program/loader.h"
#include "script/vm/frame.h"
#include "script/vm/serial.h"

typedef struct Recorder {
    lua_State *lua;
    uint64_t first_serial;
    int record, waiting; // stack indices
    lua_Integer waiting_count;
} Recorder;

static void consider(Recorder *recorder, int index) {
    lua_State *lua = recorder->lua;
    if (serial_of(lua, index) < recorder->first_serial) return;
    lua_pushvalue(lua, index);
    lua_rawseti(lua, recorder->waiting, ++recorder->waiting_count);
}

static void consider_entries(Recorder *recorder, int table) {
    for (lua_pushnil(recorder->lua); lua_next(recorder->lua, table); lua_pop(recorder->lua, 1)) {
        consider(recorder, -2);
        consider(recorder, -1);
    }
}

static void copy_upvalues(lua_State *lua, int function) {
    bool by_name = chunk_is_scenes_function(lua, function);
    const char *name;
    for (int i = 1; (name = lua_getupvalue(lua, function, i)); i++)
        by_name ? lua_setfield(lua, -2, name) : lua_rawseti(lua, -2, i);
}

static void copy_userdata(lua_State *lua, int userdata) {
    const ScriptHost *host = &script_of(lua)->host;
    int copy = lua_gettop(lua);
    Hasher hasher = {0};
    for (int i = host->hash ? host->hash(lua, userdata, &hasher) : 0; i > 0; i--)
        lua_rawseti(lua, copy, i);
    lua_pushinteger(lua, (lua_Integer)hasher.value);
    lua_rawseti(lua, copy, 0);
}

static void copy_coroutine(lua_State *lua, lua_State *thread) {
    if (thread == lua || !lua_checkstack(thread, 1)) return;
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
    type == LUA_TTABLE ? raw_push_copy(lua, object) : lua_newtable(lua);
    if (type == LUA_TTABLE && lua_getmetatable(lua, object)) raw_set_metatable(lua, -2);
    if (type == LUA_TFUNCTION) copy_upvalues(lua, object);
    if (type == LUA_TUSERDATA) copy_userdata(lua, object);
    if (type == LUA_TTHREAD) copy_coroutine(lua, lua_tothread(lua, object));
    *serial_at(lua, -1) = serial_of(lua, object) & ~SERIAL_STAGED;
}

static void consider_roots(Recorder *recorder) {
    static const char *const tables[] = {"globals", "modules", "loaded"};
    lua_State *lua = recorder->lua;
    for (size_t i = 0; i < COUNT_OF(tables); i++) {
        loader_push_field(lua, SLOT_PROGRAM, tables[i]);
        consider(recorder, -1);
        consider_entries(recorder, lua_gettop(lua));
        lua_pop(lua, 1);
    }
    for (lua_Integer position = 0; loader_next_file(lua, SLOT_PROGRAM, &position);
         lua_pop(lua, 3)) {
        lua_getfield(lua, -1, "locals");
        consider(recorder, -1);
    }
}

static void record_objects(lua_State *lua, uint64_t first_serial) {
    uint64_t mark = script_serial_mark(lua);
    luaL_checkstack(lua, LUA_MINSTACK, NULL);
    slot_push(lua, SLOT_BASELINE);
    lua_newtable(lua);
    int object = lua_gettop(lua) + 1;
    Recorder recorder = {lua, first_serial, .record = object - 2, .waiting = object - 1};
    consider_roots(&recorder);
    for (; recorder.waiting_count > 0; lua_settop(lua, object - 1)) {
        script_poll(lua);
        lua_rawgeti(lua, recorder.waiting, recorder.waiting_count--);
        lua_pushvalue(lua, object);
        if (lua_rawget(lua, recorder.record) != LUA_TNIL) continue;
        lua_pop(lua, 1);
        baseline_push_copy(lua, object);
        consider_entries(&recorder, object + 1);
        if (lua_getmetatable(lua, object + 1)) consider(&recorder, -1);
        lua_settop(lua, object + 1);
        lua_rawset(lua, recorder.record);
    }
    lua_pop(lua, 2);
    script_serial_rewind(lua, mark);
}

void baseline_afresh(lua_State *lua, uint64_t first_serial) {
    uint64_t mark = script_serial_mark(lua);
    lua_newtable(lua);
    slot_set(lua, SLOT_BASELINE);
    script_serial_rewind(lua, mark);
    record_objects(lua, first_serial);
}

void baseline_push_globals(lua_State *lua) {
    uint64_t mark = script_serial_mark(lua);
    script_push_globals(lua);
    raw_push_copy(lua, -1);
    lua_remove(lua, -2);
    script_serial_rewind(lua, mark);
}

void baseline_extend(lua_State *lua, uint64_t first_serial, int globals_before) {
    record_objects(lua, first_serial);
    int globals = lua_gettop(lua) + 1, initial = globals + 2, key = globals + 3;
    script_push_globals(lua);
    slot_push(lua, SLOT_BASELINE);
    lua_pushvalue(lua, globals);
    lua_rawget(lua, -2);
    for (lua_pushnil(lua); lua_next(lua, globals); lua_settop(lua, key)) {
        lua_pushvalue(lua, key);
        if (lua_rawget(lua, globals_before) != LUA_TNIL) continue;
        lua_pushvalue(lua, key);
        lua_pushvalue(lua, key + 1);
        lua_rawset(lua, initial);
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
