#include "sim/reload/kind_tables.h"

#include "script/inspect.h"
#include "script/table.h"
#include "sim/entities/body_fields.h"
#include "sim/entities/body_spawn.h"

enum { FOLLOWED_DEPTH = 4 };

// A list is replaced whole, since its entries have no identity to merge by.
static bool has_fields_only(lua_State *lua, int index) {
    if (!table_is_plain(lua, index)) return false;

    bool is_list = lua_rawgeti(lua, index, 1) != LUA_TNIL;
    lua_pop(lua, 1);
    return !is_list;
}

static bool are_alike(lua_State *lua, int a, int b) {
    Hasher first = {0};
    Hasher second = {0};
    script_fingerprint(lua, a, FOLLOWED_DEPTH, &first);
    script_fingerprint(lua, b, FOLLOWED_DEPTH, &second);
    return first.value == second.value;
}

// Pushes a copy of the defaults that a spawn copies.
static void push_defaults(lua_State *lua, int kind) {
    int scene_api = game_of(lua)->settings.api;
    int own_api = body_api_of_values(lua, 0, kind);

    lua_newtable(lua);
    int defaults = lua_gettop(lua);
    int members = defaults + 1;
    int fields = defaults + 2;
    int key = defaults + 3;
    int value = defaults + 4;
    object_push_members(lua, &BODY_TYPE);
    kind_push_fields(lua, kind);

    for (lua_pushnil(lua); lua_next(lua, fields); lua_settop(lua, key)) {
        if (!table_is_plain(lua, value)) continue;

        lua_pushvalue(lua, key);
        if (lua_rawget(lua, members) == LUA_TNUMBER) {
            int since = BODY_FIELDS[lua_tointeger(lua, -1)].since;
            if (since <= scene_api || since <= own_api) continue;
        }
        lua_pushvalue(lua, key);
        body_push_default_copy(lua, value);
        lua_rawset(lua, defaults);
    }
    lua_settop(lua, defaults);
}

void kind_tables_remember(lua_State *lua) {
    uint64_t mark = script_serial_mark(lua);
    lua_newtable(lua);
    int record = lua_gettop(lua);
    int kinds = record + 1;
    int kind = record + 2;

    slot_push(lua, SLOT_KINDS);
    for (lua_pushnil(lua); lua_next(lua, kinds); lua_settop(lua, kind)) {
        lua_pushvalue(lua, kind);
        push_defaults(lua, kind);
        lua_rawset(lua, record);
    }
    lua_pop(lua, 1);
    script_serial_rewind(lua, mark);
}

// The stack indices of a three-way merge: a body's value, and its default before and after.
typedef struct MergeSides {
    int own, before, after;
} MergeSides;

static void merge_tables(lua_State *lua, MergeSides tables, int depth);

static int push_entry(lua_State *lua, int table, int key) {
    lua_pushvalue(lua, key);
    lua_rawget(lua, table);
    return lua_gettop(lua);
}

// Merges the entry whose key is on top. It leaves more on the stack.
static void merge_entry(lua_State *lua, MergeSides tables, int depth, bool only_if_added) {
    int key = lua_gettop(lua);
    MergeSides values;
    values.own = push_entry(lua, tables.own, key);
    values.before = push_entry(lua, tables.before, key);
    values.after = push_entry(lua, tables.after, key);
    if (only_if_added && !lua_isnil(lua, values.before)) return;
    if (are_alike(lua, values.before, values.after)) return;

    bool can_descend = depth < FOLLOWED_DEPTH && table_is_plain(lua, values.own);
    if (can_descend && has_fields_only(lua, values.before) && has_fields_only(lua, values.after)) {
        merge_tables(lua, values, depth + 1);
    } else if (are_alike(lua, values.own, values.before)) {
        lua_pushvalue(lua, key);
        body_push_default_copy(lua, values.after);
        lua_rawset(lua, tables.own);
    }
}

// The keys of the old default first, and then those that only the new one has.
static void merge_tables(lua_State *lua, MergeSides tables, int depth) {
    luaL_checkstack(lua, LUA_MINSTACK, NULL);
    const int sources[] = {tables.before, tables.after};
    int keys = lua_gettop(lua) + 1;

    for (size_t source = 0; source < COUNT_OF(sources); source++) {
        lua_Integer count = script_push_keys(lua, sources[source]);
        for (lua_Integer i = 1; i <= count; i++) {
            lua_rawgeti(lua, keys, i);
            merge_entry(lua, tables, depth, sources[source] == tables.after);
            lua_settop(lua, keys);
        }
        lua_pop(lua, 1);
    }
}

// Pushes the new defaults of each kind whose record differs, and returns whether any does.
static bool push_edited(lua_State *lua, int record) {
    uint64_t mark = script_serial_mark(lua);
    lua_newtable(lua);
    int edited = lua_gettop(lua);
    int kind = edited + 1;
    int before = edited + 2;

    bool any = false;
    for (lua_pushnil(lua); lua_next(lua, record); lua_settop(lua, kind)) {
        lua_pushvalue(lua, kind);
        push_defaults(lua, kind);
        if (are_alike(lua, before, lua_gettop(lua))) continue;
        lua_rawset(lua, edited);
        any = true;
    }

    script_serial_rewind(lua, mark);
    return any;
}

// It leaves more on the stack.
static void follow_body(lua_State *lua, int record, int edited, BodyId id) {
    bodies_push(lua, id);
    int body = lua_gettop(lua);
    int kind = body + 1;
    lua_getiuservalue(lua, body, ENTITY_KIND);

    MergeSides tables = {.after = push_entry(lua, edited, kind)};
    if (lua_isnil(lua, tables.after)) return;
    tables.before = push_entry(lua, record, kind);

    if (lua_getiuservalue(lua, body, ENTITY_OWN) == LUA_TNIL) {
        lua_newtable(lua);
        lua_pushvalue(lua, -1);
        lua_setiuservalue(lua, body, ENTITY_OWN);
    }
    tables.own = lua_gettop(lua);
    merge_tables(lua, tables, 0);
}

void kind_tables_follow(lua_State *lua) {
    const Bodies *bodies = &game_of(lua)->bodies;
    int record = lua_gettop(lua);
    int edited = record + 1;

    bool any_edited = push_edited(lua, record);
    for (uint32_t i = 0; any_edited && i < bodies->count; i++) {
        const BodyObject *body = bodies->ordered[i];
        if (body_is_alive(body)) follow_body(lua, record, edited, body->id);
        lua_settop(lua, edited);
    }
    lua_settop(lua, record - 1);
}
