// Likeness and sameness of values, across a reload.
#include "script/reload/compare.h"

#include "script/program/baseline.h"
#include "script/reload/code.h"
#include "script/reload/olds.h"
#include "script/vm/serial.h"

#include <math.h>

// Objects that are values, nested deeper than this in one another, are taken to be alike.
enum { OPAQUE_DEPTH_LIMIT = 4 };
// Tables nested deeper than this are taken to have live state.
enum { STATE_DEPTH_LIMIT = 32 };

// Unlike ==, it tells 1 from 1.0, and takes NaN for NaN.
static bool is_identical(lua_State *lua, int a, int b) {
    if (lua_rawequal(lua, a, b)) return lua_isinteger(lua, a) == lua_isinteger(lua, b);
    return lua_type(lua, a) == LUA_TNUMBER && lua_type(lua, b) == LUA_TNUMBER &&
           isnan(lua_tonumber(lua, a)) && isnan(lua_tonumber(lua, b));
}

static int hash_dump(lua_State *lua, const void *data, size_t size, void *hasher) {
    (void)lua;
    hash_bytes(hasher, data, size);
    return 0;
}

static uint64_t hash_bytecode(lua_State *lua, int function) {
    Hasher hasher = {0};
    lua_pushvalue(lua, function);
    lua_dump(lua, hash_dump, &hasher, true);
    lua_pop(lua, 1);
    return hasher.value;
}

// Whether two functions are one in the source, though it may have been edited.
static bool is_same_function(Reload *reload, int staged, int old) {
    lua_State *lua = reload->lua;
    if (lua_iscfunction(lua, staged) || lua_iscfunction(lua, old))
        return lua_tocfunction(lua, staged) == lua_tocfunction(lua, old);

    lua_Debug new_function, old_function;
    chunk_inspect(lua, staged, &new_function);
    chunk_inspect(lua, old, &old_function);

    // The engine's functions, and those from `load`, have no tag.
    ChunkTag new_tag, old_tag;
    if (!chunk_read_tag(&new_function, &new_tag) || !chunk_read_tag(&old_function, &old_tag))
        return hash_bytecode(lua, staged) == hash_bytecode(lua, old);
    if (new_tag.identity.lineage == old_tag.identity.lineage) return true;
    const SourceFunction *code = reload_find_code(reload, old_tag.identity.lineage);
    if (code) return code->identity.lineage == new_tag.identity.lineage;

    // A function that was edited as it moved to another file is known only by its name.
    bool has_same_name = new_tag.name[0] && strcmp(new_tag.name, old_tag.name) == 0;
    bool is_in_other_file = strcmp(new_function.source, old_function.source) != 0;
    return has_same_name && is_in_other_file;
}

static bool resembles(Reload *reload, int staged, int old, int depth);

static double likeness(Reload *reload, int copy, int baseline, int depth) {
    lua_State *lua = reload->lua;
    size_t old_count = raw_count_entries(lua, baseline);
    size_t count = 0;
    size_t alike = 0;

    // Stack: key, staged value, old value
    int key = lua_gettop(lua) + 1;
    for (lua_pushnil(lua); direct_next(lua, copy); direct_pop(lua, 2)) {
        direct_push(lua, key);
        direct_get(lua, baseline);
        count++;

        // A staged key that is an object cannot be looked up yet, so it is given the benefit.
        if (direct_is_object(lua, key) || resembles(reload, key + 1, key + 2, depth)) alike++;
    }

    if (count < old_count) count = old_count;
    return count ? (double)alike / (double)count : 1;
}

static bool resembles(Reload *reload, int staged, int old, int depth) {
    lua_State *lua = reload->lua;
    if (direct_type(lua, staged) == LUA_TTABLE && direct_serial(lua, staged) & SERIAL_STAGED)
        return direct_type(lua, old) == LUA_TTABLE;

    uint32_t node = reload_node_of(reload, staged);
    if (!node) return is_identical(lua, staged, old);

    int type = reload_node(reload, node)->type;
    if (type != direct_type(lua, old)) return false;
    if (type == LUA_TFUNCTION && !is_same_function(reload, staged, old)) return false;
    if (reload_node(reload, node)->is_code) return true;
    if (depth == OPAQUE_DEPTH_LIMIT) return true;

    // Stack: copy, baseline, and a userdata's two metatables
    luaL_checkstack(lua, LUA_MINSTACK, NULL);
    direct_geti(lua, reload->copies, node);
    int copy = lua_gettop(lua);
    bool has_baseline =
        direct_geti(lua, reload->baselines, reload_find_old(reload, old)) != LUA_TNIL;
    bool is_alike = has_baseline && likeness(reload, copy, copy + 1, depth + 1) == 1;
    if (is_alike && type == LUA_TUSERDATA && lua_getmetatable(lua, staged))
        is_alike = lua_getmetatable(lua, old) && lua_rawequal(lua, -1, -2);

    lua_settop(lua, copy - 1);
    return is_alike;
}

bool reload_resembles(Reload *reload, int staged, int old) {
    return resembles(reload, staged, old, 0);
}

double reload_likeness(Reload *reload, int copy, int baseline) {
    return direct_are_twins(reload->lua, copy, baseline) ? 1 : likeness(reload, copy, baseline, 0);
}

bool reload_is_same(Reload *reload, int staged, int old) {
    lua_State *lua = reload->lua;
    uint32_t node = reload_node_of(reload, staged);
    if (!node) return is_identical(lua, staged, old);
    uint32_t partner = reload_node(reload, node)->partner;
    if (partner && reload_place_of(reload, old) == partner) return true;

    staged = lua_absindex(lua, staged);
    old = lua_absindex(lua, old);

    // Equal vecs or colours are the same, whether or not they were paired.
    bool is_plain_value = lua_isuserdata(lua, staged) && reload_node(reload, node)->is_flat;
    return is_plain_value && resembles(reload, staged, old, 0);
}

bool reload_is_unchanged(Reload *reload, int live, int before) {
    lua_State *lua = reload->lua;
    if (is_identical(lua, live, before)) return true;
    if (lua_type(lua, live) != LUA_TUSERDATA || lua_type(lua, before) != LUA_TUSERDATA)
        return false;

    baseline_push_copy(lua, live);
    baseline_push_copy(lua, before);
    bool are_equal = direct_are_twins(lua, -2, -1);
    lua_pop(lua, 2);
    return are_equal;
}

static bool has_live_state(Reload *reload, int live, int before, int depth);

static bool entries_have_live_state(Reload *reload, int table, uint32_t place, int depth) {
    lua_State *lua = reload->lua;
    luaL_checkstack(lua, LUA_MINSTACK, NULL);
    script_poll(lua);

    // Stack: baseline, key, live value, baseline value
    lua_rawgeti(lua, reload->baselines, place);
    int baseline = lua_gettop(lua);
    int key = baseline + 1;
    bool has_state = raw_count_entries(lua, table) != raw_count_entries(lua, baseline);
    for (lua_pushnil(lua); !has_state && lua_next(lua, table); lua_settop(lua, key)) {
        raw_get(lua, baseline, key);
        has_state = has_live_state(reload, key + 1, key + 2, depth + 1);
    }

    lua_settop(lua, baseline - 1);
    return has_state;
}

static bool has_live_state(Reload *reload, int live, int before, int depth) {
    if (!reload_is_unchanged(reload, live, before)) return true;
    uint32_t place = lua_istable(reload->lua, live) ? reload_place_of(reload, live) : 0;
    OldObject *old = reload_old(reload, place);
    if (!place || old->node || old->is_held) return false;
    if (depth == STATE_DEPTH_LIMIT) return true;

    // Each table is gone through once, and has no marks meanwhile, which ends a cycle.
    if (old->marks == MARKS_UNKNOWN) {
        old->marks = MARKS_NONE;
        if (entries_have_live_state(reload, live, place, depth)) old->marks = MARKS_SOME;
    }
    return old->marks == MARKS_SOME;
}

bool reload_has_live_state(Reload *reload, int live, int before) {
    return has_live_state(reload, live, before, 0);
}
