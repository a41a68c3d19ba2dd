#include "script/record.h"

#include "script/chunk.h"
#include "script/loader.h"
#include "script/sandbox.h"
#include "script/serial.h"

typedef struct Recorder {
    lua_State *lua;
    uint64_t first_serial;
    int record, waiting; // stack indices
    lua_Integer waiting_count;
} Recorder;

static void consider(Recorder *recorder, int index) {
    lua_State *lua = recorder->lua;
    if (!lua_istable(lua, index) && !chunk_is_scenes_function(lua, index)) return;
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

static void push_copy(Recorder *recorder, int object) {
    lua_State *lua = recorder->lua;
    if (lua_isfunction(lua, object)) {
        lua_newtable(lua);
        for (int i = 1; lua_getupvalue(lua, object, i); i++) lua_rawseti(lua, -2, i);
        return;
    }
    sandbox_push_copy(lua, object);
    if (!lua_getmetatable(lua, object)) return;
    consider(recorder, -1);
    sandbox_set_metatable(lua, -2);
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

void record_extend(lua_State *lua, uint64_t first_serial) {
    uint64_t mark = script_serial_mark(lua);
    luaL_checkstack(lua, LUA_MINSTACK, NULL);
    slot_push(lua, SLOT_RECORD);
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
        push_copy(&recorder, object);
        *serial_at(lua, -1) = serial_of(lua, object) & ~SERIAL_STAGED;
        consider_entries(&recorder, object + 1);
        lua_rawset(lua, recorder.record);
    }
    lua_pop(lua, 2);
    script_serial_rewind(lua, mark);
}

void record_afresh(lua_State *lua, uint64_t first_serial) {
    uint64_t mark = script_serial_mark(lua);
    lua_newtable(lua);
    slot_set(lua, SLOT_RECORD);
    script_serial_rewind(lua, mark);
    record_extend(lua, first_serial);
}
