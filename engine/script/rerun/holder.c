#include "script/rerun/holder.h"

#include "script/inspect.h"
#include "script/program/chunk.h"
#include "script/program/loader.h"
#include "script/vm/serial.h"

#include <string.h>

bool holder_test(const ScriptRerun *rerun, int index) {
    lua_State *lua = rerun->lua;
    if (lua_isfunction(lua, index)) return chunk_is_scenes_function(lua, index);
    if (!lua_istable(lua, index)) return false;
    if (!lua_getmetatable(lua, index)) return true;

    int metatable = lua_gettop(lua);
    bool is_engines = serial_of(lua, metatable) < vm_of(lua)->first_scene_serial;
    bool is_opaque = raw_has_field(lua, metatable, "__mode") ||
                     (is_engines && raw_has_field(lua, metatable, "__name"));
    lua_pop(lua, 1);
    return !is_opaque;
}

bool holder_is_new(const ScriptRerun *rerun, int index) {
    return is_object(rerun->lua, index) && serial_of(rerun->lua, index) >= rerun->mark;
}

// The name of a closure's variable; empty if it is not one of its entries, and NULL past the last.
static const char *entry_name(const ScriptRerun *rerun, int closure, int number) {
    lua_State *lua = rerun->lua;
    const char *name = raw_upvalue_name(lua, closure, number);
    if (!name) return NULL;

    bool is_shared = lua_rawgetp(lua, rerun->shared, lua_upvalueid(lua, closure, number)) &&
                     !lua_rawequal(lua, -1, closure);
    lua_pop(lua, 1);
    return is_shared || strcmp(name, "_ENV") == 0 ? "" : name;
}

// 0 if there is none.
static int find_variable(const ScriptRerun *rerun, int closure, const char *wanted) {
    for (int number = 1;; number++) {
        const char *name = entry_name(rerun, closure, number);
        if (!name) return 0;
        if (strcmp(name, wanted) == 0) return number;
    }
}

int holder_push_entries(const ScriptRerun *rerun, int holder) {
    lua_State *lua = rerun->lua;
    if (lua_istable(lua, holder)) {
        lua_pushvalue(lua, holder);
        return lua_gettop(lua);
    }

    int entries = raw_push_table(lua);
    for (int number = 1;; number++) {
        const char *name = entry_name(rerun, holder, number);
        if (!name) return entries;
        if (!name[0]) continue;
        lua_getupvalue(lua, holder, number);
        lua_setfield(lua, entries, name);
    }
}

void holder_set(const ScriptRerun *rerun, int holder, int key, int value) {
    lua_State *lua = rerun->lua;
    if (lua_istable(lua, holder)) {
        raw_set(lua, holder, key, value);
        return;
    }

    int number = find_variable(rerun, holder, lua_tostring(lua, key));
    if (number == 0) return;
    lua_pushvalue(lua, value);
    lua_setupvalue(lua, holder, number);
}

uint64_t holder_lineage(lua_State *lua, int index) {
    if (!lua_isfunction(lua, index)) return 0;
    lua_Debug function;
    ChunkTag tag;
    chunk_inspect(lua, index, &function);
    return chunk_read_tag(&function, &tag) ? tag.identity.lineage : 0;
}

bool holder_has_variables_of(const ScriptRerun *rerun, int live, int made) {
    for (int number = 1;; number++) {
        const char *name = entry_name(rerun, made, number);
        if (!name) return true;
        if (name[0] && !find_variable(rerun, live, name)) return false;
    }
}

uint64_t holder_thing_label(const ScriptRerun *rerun, int index) {
    lua_State *lua = rerun->lua;
    if (!is_object(lua, index)) return 0;
    raw_get(lua, rerun->things, index);
    uint64_t label = (uint64_t)lua_tointeger(lua, -1);
    lua_pop(lua, 1);
    return label;
}

void script_rerun_begin(lua_State *lua, ScriptRerun *rerun) {
    uint64_t mark = script_serial_mark(lua);
    luaL_checkstack(lua, 4 * LUA_MINSTACK, NULL);
    rerun->lua = lua;
    rerun->mark = mark;
    rerun->queued = 0;

    int *tables[] = {&rerun->things, &rerun->aliases, &rerun->names, &rerun->before,
                     &rerun->shared, &rerun->digests, &rerun->queue};
    for (size_t i = 0; i < COUNT_OF(tables); i++) *tables[i] = raw_push_table(lua);
    script_serial_rewind(lua, mark);

    for (lua_Integer position = 0; loader_next_file(lua, SLOT_LIVE_PROGRAM, &position);
         lua_pop(lua, 3)) {
        lua_getfield(lua, -1, "locals");
        int locals = lua_gettop(lua);
        for (int number = 1; raw_upvalue_name(lua, locals, number); number++) {
            lua_pushvalue(lua, locals);
            lua_rawsetp(lua, rerun->shared, lua_upvalueid(lua, locals, number));
        }
    }
}

void script_rerun_identify(ScriptRerun *rerun, int made, int kept) {
    lua_State *lua = rerun->lua;
    lua_pushinteger(lua, kept ? (lua_Integer)serial_of(lua, kept) : 0);
    int label = lua_gettop(lua);
    raw_set(lua, rerun->things, made, label);
    if (kept && !lua_rawequal(lua, made, kept)) {
        raw_set(lua, rerun->things, kept, label);
        raw_set(lua, rerun->aliases, made, kept);
    }
    lua_pop(lua, 1);
}

void script_rerun_push_alias(const ScriptRerun *rerun, int index) {
    lua_State *lua = rerun->lua;
    index = lua_absindex(lua, index);
    if (raw_get(lua, rerun->aliases, index) == LUA_TNIL) lua_copy(lua, index, -1);
}

// Each is digested once for each depth, however many things share it.
static uint64_t digest_entries(ScriptRerun *rerun, int holder, int depth) {
    lua_State *lua = rerun->lua;
    luaL_checkstack(lua, LUA_MINSTACK, NULL);
    int known = lua_gettop(lua) + 1;
    if (lua_rawgeti(lua, rerun->digests, depth) == LUA_TNIL) {
        lua_newtable(lua);
        lua_copy(lua, -1, known);
        lua_rawseti(lua, rerun->digests, depth);
    }

    bool is_known = raw_get(lua, known, holder) != LUA_TNIL;
    uint64_t sum = (uint64_t)lua_tointeger(lua, -1);
    if (!is_known) {
        int entries = holder_push_entries(rerun, holder);
        for (lua_pushnil(lua); lua_next(lua, entries); lua_pop(lua, 1))
            sum += hash_pair(script_rerun_digest(rerun, entries + 1, 0),
                             script_rerun_digest(rerun, entries + 2, depth - 1));
        lua_pushinteger(lua, (lua_Integer)sum);
        raw_set(lua, known, holder, lua_gettop(lua));
        script_poll(lua);
    }
    lua_settop(lua, known - 1);
    return sum;
}

uint64_t script_rerun_digest(ScriptRerun *rerun, int index, int depth) {
    lua_State *lua = rerun->lua;
    int type = lua_type(lua, index);
    Hasher hasher = {(uint64_t)type};
    index = lua_absindex(lua, index);

    bool is_thing = false;
    if (is_object(lua, index)) {
        is_thing = raw_get(lua, rerun->things, index) != LUA_TNIL;
        lua_pop(lua, 1);
    }

    if (is_thing) {
        hash_integer(&hasher, holder_thing_label(rerun, index));
    } else if (!is_object(lua, index) || type == LUA_TUSERDATA) {
        script_fingerprint(lua, index, 0, &hasher);
    } else if (!holder_is_new(rerun, index)) {
        hash_integer(&hasher, serial_of(lua, index));
    } else {
        hash_integer(&hasher, holder_lineage(lua, index));
        if (depth > 0 && holder_test(rerun, index))
            hash_integer(&hasher, digest_entries(rerun, index, depth));
    }
    return hasher.value;
}
