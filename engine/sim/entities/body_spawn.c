#include "sim/entities/body_spawn.h"

#include "script/table.h"
#include "sim/bind/check.h"
#include "sim/entities/body_fields.h"
#include "sim/game/run.h"
#include "sim/value.h"

// The engine fields that a spawn was given, on the stack in the order of BodyField.
typedef struct Given {
    int members; // stack index of the body's members by name; the values follow it
    uint64_t fields;
    bool has_others;
    int plain_tables;
} Given;

static int given_value(const Given *given, int field) {
    return given->members + 1 + field;
}

static Given given_begin(lua_State *lua) {
    luaL_checkstack(lua, FIELD_COUNT + LUA_MINSTACK, NULL);
    object_push_members(lua, &BODY_TYPE);
    Given given = {.members = lua_gettop(lua)};
    lua_settop(lua, given.members + FIELD_COUNT);
    return given;
}

// The engine field named by the key at `key`, or -1.
static int field_named(lua_State *lua, const Given *given, int key) {
    lua_pushvalue(lua, key);
    int field = lua_rawget(lua, given->members) == LUA_TNUMBER ? (int)lua_tointeger(lua, -1) : -1;
    lua_pop(lua, 1);
    return field;
}

// Returns the engine fields that the table has.
static uint64_t gather(lua_State *lua, Given *given, int table) {
    uint64_t found = 0;
    given->has_others = false;
    for (lua_pushnil(lua); lua_next(lua, table); lua_pop(lua, 1)) {
        int field = field_named(lua, given, -2);
        if (field >= 0) {
            lua_copy(lua, -1, given_value(given, field));
            found |= BIT(field);
        } else {
            given->has_others = true;
            given->plain_tables += table_is_plain(lua, -1);
        }
    }
    // A spawn's own pos overrides its kind's x and y, and a kind's those of its bases.
    if (found & BIT(FIELD_POS)) given->fields &= ~(BIT(FIELD_X) | BIT(FIELD_Y));
    if (found & BIT(FIELD_VEL)) given->fields &= ~(BIT(FIELD_VX) | BIT(FIELD_VY));
    given->fields |= found;
    return found;
}

static void gather_kind(lua_State *lua, Given *given, int kind) {
    for (int i = 1, count = kind_push_bases(lua, kind); i <= count; i++, lua_pop(lua, 1)) {
        lua_rawgeti(lua, -1, i);
        gather(lua, given, lua_gettop(lua));
    }
    lua_pop(lua, 1);
    gather(lua, given, kind);
}

static BodyRecord parse_given(lua_State *lua, const Given *given) {
    BodyRecord record = body_default_record();
    for (int field = 0; field < FIELD_COUNT; field++)
        if (given->fields & BIT(field))
            body_parse_field(lua, field, given_value(given, field), &record);
    return record;
}

// Replaces the plain table on top with a deep copy. `copies` maps those made so far.
static void copy_deeply(lua_State *lua, int copies, int depth) {
    int original = lua_gettop(lua);
    luaL_checkstack(lua, LUA_MINSTACK, NULL);
    if (depth == VALUE_DEPTH_LIMIT)
        script_raise(lua, "a kind's default nests more than %d tables deep", VALUE_DEPTH_LIMIT);
    lua_pushvalue(lua, original);
    if (lua_rawget(lua, copies) == LUA_TNIL) {
        lua_newtable(lua);
        lua_replace(lua, original + 1);
        lua_pushvalue(lua, original);
        lua_pushvalue(lua, original + 1);
        lua_rawset(lua, copies);
        for (lua_Integer i = 1, count = script_push_keys(lua, original); i <= count; i++) {
            lua_rawgeti(lua, original + 2, i);
            lua_pushvalue(lua, -1);
            lua_rawget(lua, original);
            if (table_is_plain(lua, -1)) copy_deeply(lua, copies, depth + 1);
            lua_rawset(lua, original + 1);
        }
    }
    lua_copy(lua, original + 1, original);
    lua_settop(lua, original);
}

void body_push_default_copy(lua_State *lua, int index) {
    lua_pushvalue(lua, index);
    if (!table_is_plain(lua, -1)) return;
    lua_newtable(lua);
    lua_insert(lua, -2);
    copy_deeply(lua, lua_gettop(lua) - 1, 0);
    lua_remove(lua, -2);
}

static void copy_table_defaults(lua_State *lua, const Given *given, int index, int kind) {
    bool is_derived = kind_push_bases(lua, kind) > 0;
    lua_pop(lua, 1);
    is_derived ? kind_push_fields(lua, kind) : lua_pushvalue(lua, kind);
    lua_newtable(lua);
    int copies = lua_gettop(lua), fields = copies - 1;
    for (lua_Integer i = 1, count = script_push_keys(lua, fields); i <= count; i++) {
        lua_rawgeti(lua, copies + 1, i);
        lua_pushvalue(lua, -1);
        lua_rawget(lua, fields);
        if (table_is_plain(lua, -1) && field_named(lua, given, -2) < 0) {
            copy_deeply(lua, copies, 0);
            entity_set_own(lua, index);
        }
        lua_settop(lua, copies + 1);
    }
    lua_settop(lua, fields - 1);
}

static void copy_own_fields(lua_State *lua, const Given *given, int index, int fields) {
    for (lua_pushnil(lua); lua_next(lua, fields); lua_pop(lua, 1)) {
        if (field_named(lua, given, -2) >= 0) continue;
        lua_pushvalue(lua, -2);
        lua_pushvalue(lua, -2);
        entity_set_own(lua, index);
    }
}

void body_spawn(lua_State *lua, int fields, int kind) {
    game_require_play(lua, "spawn a body");
    Given given = given_begin(lua);
    if (kind) gather_kind(lua, &given, kind);
    bool has_table_defaults = given.plain_tables > 0;
    uint64_t own_fields = fields ? gather(lua, &given, fields) : 0;
    BodyRecord record = parse_given(lua, &given);
    for (int field = FIELD_UPDATE; kind && field <= FIELD_LEAVE; field++)
        body_check_callback(lua, kind, field, given_value(&given, field));

    BodyObject *body = object_new(lua, &BODY_TYPE);
    int index = lua_gettop(lua);
    if (kind) {
        lua_pushvalue(lua, kind);
        lua_setiuservalue(lua, index, ENTITY_KIND);
    }
    if (has_table_defaults) copy_table_defaults(lua, &given, index, kind);
    if (fields && given.has_others) copy_own_fields(lua, &given, index, fields);
    bodies_add(lua, index, kind, &record.def);
    body->own_fields = own_fields;
    body->color = color_palette(body->serial);
    body->visible = true;
    for (int field = 0; field < FIELD_COUNT; field++) {
        if ((given.fields & BIT(field)) && !is_physical(field))
            body_apply_field(lua, index, field, given_value(&given, field), &record);
        if ((own_fields & BIT(field)) && is_kept_as_given(field))
            body_keep_as_given(lua, index, field, given_value(&given, field));
    }
    lua_replace(lua, given.members);
    lua_settop(lua, given.members);
    bodies_call(lua, -1, "init", 0);
}

void body_check_defaults(lua_State *lua, int kind) {
    Given given = given_begin(lua);
    gather_kind(lua, &given, kind);
    parse_given(lua, &given);
    lua_settop(lua, given.members - 1);
}
