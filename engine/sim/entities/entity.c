#include "sim/entities/entity.h"

#include "script/table.h"
#include "sim/bind/check.h"
#include "sim/entities/typo_warnings.h"
#include "sim/game/game.h"
#include "sim/game/notes.h"

#define MEMBERS lua_upvalueindex(1)

// NULL for a type whose entities have no level of their own.
static uint8_t *own_api_of(lua_State *lua, int index) {
    size_t offset = object_type_of(lua, index)->own_api;
    return offset ? (uint8_t *)lua_touserdata(lua, index) + offset : NULL;
}

static int level_under(lua_State *lua, int index, int scene_api) {
    const uint8_t *own_api = own_api_of(lua, index);
    return own_api && *own_api > scene_api ? *own_api : scene_api;
}

int entity_api(lua_State *lua, int index) {
    return level_under(lua, index, game_of(lua)->settings.api);
}

static bool has_field(lua_State *lua, int index, int field) {
    int since = object_type_of(lua, index)->fields[field].since;
    return since == 0 || since <= entity_api(lua, index);
}

void entity_push_gated_names(lua_State *lua, const ObjectType *type) {
    object_push_metatable(lua, type);
    lua_getfield(lua, -1, "__since");
    lua_remove(lua, -2);
}

int entity_member_since(lua_State *lua, const ObjectType *type, int key) {
    if (!type->fields) return 0;

    key = lua_absindex(lua, key);
    entity_push_gated_names(lua, type);
    lua_pushvalue(lua, key);
    lua_rawget(lua, -2);
    int since = (int)lua_tointeger(lua, -1);
    lua_pop(lua, 2);
    return since;
}

// Pushes the entity's own field, never its kind's, and returns whether it is there.
static bool push_own(lua_State *lua, int index, const char *name) {
    int result = lua_gettop(lua) + 1;
    lua_getiuservalue(lua, index, ENTITY_OWN);
    if (!check_option(lua, result, name)) lua_pushnil(lua);
    lua_remove(lua, result);
    return !lua_isnil(lua, result);
}

// Removes the entity's own field, and pushes the value that it had.
static bool take_own(lua_State *lua, int index, const char *name) {
    if (!push_own(lua, index, name)) return false;

    lua_pushstring(lua, name);
    lua_pushnil(lua);
    entity_set_own(lua, index);
    return true;
}

static void set_field(lua_State *lua, int index, int field, int value) {
    const ObjectType *type = object_type_of(lua, index);
    const Field *row = &type->fields[field];
    if (row->read_only) script_raise(lua, "a %s's %s is read-only", type->name, row->name);

    type->set(lua, index, field, value);
    // 1.0 had no way to set it, so the entity keeps the field even if the scene's level falls.
    if (row->since) entity_raise_api(lua, index, row->since);
}

// The arguments are the entity, the field's number and the value.
static int try_set_field(lua_State *lua) {
    set_field(lua, 1, (int)lua_tointeger(lua, 2), 3);
    return 0;
}

// Gives the engine the entity's own value for a field that it has just gained. False if it has
// none that suits.
static bool hand_over_own(lua_State *lua, int index, int field) {
    const ObjectType *type = object_type_of(lua, index);
    const Field *row = &type->fields[field];
    if (!take_own(lua, index, row->name)) return false;

    int value = lua_gettop(lua);
    lua_pushvalue(lua, index);
    lua_pushinteger(lua, field);
    lua_pushvalue(lua, value);
    const char *problem = check_attempt(lua, try_set_field, 3);
    if (!problem) return true;

    if (typo_warnings_is_first(lua, type->name, row->name))
        game_warn(lua, "api = %d hides a live %s's own '%s': %s", row->since, type->name, row->name,
                  problem);
    lua_pushstring(lua, row->name);
    lua_pushvalue(lua, value);
    entity_set_own(lua, index);
    return false;
}

// Call it when the entity's level may have changed from `old_api`.
static void follow_api(lua_State *lua, int index, int old_api) {
    const ObjectType *type = object_type_of(lua, index);
    int api = entity_api(lua, index);
    if (api == old_api) return;

    int top = lua_gettop(lua);
    for (int field = 0; type->fields[field].name; field++) {
        int since = type->fields[field].since;
        bool is_gained = old_api < since && since <= api;
        bool is_lost = api < since && since <= old_api;

        bool is_own = is_gained && hand_over_own(lua, index, field);
        if ((is_gained || is_lost) && !is_own && type->follow_kind)
            type->follow_kind(lua, index, field);
        lua_settop(lua, top);
    }
}

void entity_raise_api(lua_State *lua, int index, int api) {
    uint8_t *own_api = own_api_of(lua, index);
    if (!own_api || api <= *own_api) return;

    int old_api = entity_api(lua, index);
    *own_api = (uint8_t)api;
    follow_api(lua, index, old_api);
}

void entity_follow_scene_api(lua_State *lua, int index, int old_api) {
    follow_api(lua, index, level_under(lua, index, old_api));
}

// A value that 1.0 did not have, such as a Shape, raises the level of the entity that gets it.
static void raise_api_for_value(lua_State *lua, int index, int field, int value) {
    const Field *row = &object_type_of(lua, index)->fields[field];
    int api = row->api_of_value ? row->api_of_value(lua, value) : 0;
    if (api <= 1) return;

    // What the scene had under that name is being replaced, so it is not to be handed over.
    if (!has_field(lua, index, field)) {
        take_own(lua, index, row->name);
        lua_pop(lua, 1);
    }
    entity_raise_api(lua, index, api);
}

int entity_index(lua_State *lua) {
    enum { ENTITY = 1, KEY, MEMBER };
    const ObjectType *type = object_type_of(lua, ENTITY);
    lua_pushvalue(lua, KEY);
    int member = lua_rawget(lua, MEMBERS);

    if (member == LUA_TNUMBER) {
        int field = (int)lua_tointeger(lua, MEMBER);
        if (has_field(lua, ENTITY, field)) {
            type->get(lua, ENTITY, field);
            return 1;
        }
    }
    if (entity_push_field(lua, ENTITY, KEY)) return 1;

    lua_settop(lua, MEMBER);
    bool is_method =
        member == LUA_TFUNCTION && entity_member_since(lua, type, KEY) <= entity_api(lua, ENTITY);
    if (!is_method) lua_pushnil(lua);
    return 1;
}

int entity_assign(lua_State *lua) {
    enum { ENTITY = 1, KEY, VALUE, MEMBER };
    lua_pushvalue(lua, KEY);
    if (lua_rawget(lua, MEMBERS) == LUA_TNUMBER) {
        int field = (int)lua_tointeger(lua, MEMBER);
        raise_api_for_value(lua, ENTITY, field, VALUE);
        if (has_field(lua, ENTITY, field)) {
            set_field(lua, ENTITY, field, VALUE);
            return 0;
        }
    }

    lua_settop(lua, VALUE);
    typo_warnings_check_part(lua, ENTITY, KEY);
    entity_set_own(lua, ENTITY);
    return 0;
}

static int entity_pairs(lua_State *lua) {
    lua_getglobal(lua, "pairs");
    entity_push_all(lua, 1);
    lua_call(lua, 1, 3);
    return 3;
}

void entity_register(lua_State *lua, const ObjectType *type, const Method *methods) {
    static const luaL_Reg METAMETHODS[] = {
        {"__index", entity_index},
        {"__newindex", entity_assign},
        {"__pairs", entity_pairs},
        {0},
    };
    object_register(lua, type, METAMETHODS, NULL);

    object_push_members(lua, type);
    for (const Method *method = methods; method->name; method++) {
        lua_pushcfunction(lua, method->function);
        lua_setfield(lua, -2, method->name);
    }

    object_push_metatable(lua, type);
    lua_newtable(lua);
    for (const Method *method = methods; method->name; method++)
        if (method->since) table_set_integer(lua, method->name, method->since);
    for (const Field *field = type->fields; field->name; field++)
        if (field->since) table_set_integer(lua, field->name, field->since);
    lua_setfield(lua, -2, "__since");
    lua_pop(lua, 2);
}

int entity_get_own(lua_State *lua, int index, const char *name) {
    index = lua_absindex(lua, index);
    lua_pushstring(lua, name);
    int key = lua_gettop(lua);

    if (!entity_push_field(lua, index, key)) lua_pushnil(lua);
    lua_replace(lua, key);
    lua_settop(lua, key);
    return lua_type(lua, key);
}

void entity_set_own(lua_State *lua, int index) {
    int value = lua_gettop(lua);
    int key = value - 1;
    if (index < 0) index += value + 1;

    // Only NaN differs from itself.
    int key_type = lua_type(lua, key);
    if (key_type == LUA_TNIL || (key_type == LUA_TNUMBER && !lua_rawequal(lua, key, key)))
        script_raise(lua, "a field's name cannot be nil or NaN");

    if (lua_getiuservalue(lua, index, ENTITY_OWN) != LUA_TTABLE) {
        lua_newtable(lua);
        lua_pushvalue(lua, -1);
        lua_setiuservalue(lua, index, ENTITY_OWN);
    }
    lua_pushvalue(lua, key);
    lua_pushvalue(lua, value);
    lua_rawset(lua, -3);
    lua_settop(lua, key - 1);
}

// Copies the entries of the table on top of the stack into the one at `target`.
static void copy_entries(lua_State *lua, int target, bool with_functions) {
    for (lua_pushnil(lua); lua_next(lua, -2); lua_pop(lua, 1)) {
        if (!with_functions && lua_isfunction(lua, -1)) continue;
        lua_pushvalue(lua, -2);
        lua_pushvalue(lua, -2);
        lua_rawset(lua, target);
    }
}

void entity_push_all(lua_State *lua, int index) {
    index = lua_absindex(lua, index);
    const ObjectType *type = object_type_of(lua, index);
    lua_newtable(lua);
    int all = lua_gettop(lua);

    // The weakest first, so that the others overwrite it. A kind's functions are methods.
    if (lua_getiuservalue(lua, index, ENTITY_KIND) == LUA_TTABLE) {
        kind_push_fields(lua, -1);
        copy_entries(lua, all, false);
    }
    if (lua_getiuservalue(lua, index, ENTITY_OWN) == LUA_TTABLE) copy_entries(lua, all, true);
    lua_settop(lua, all);

    for (int field = 0; type->fields[field].name; field++) {
        if (!has_field(lua, index, field)) continue;
        type->get(lua, index, field);
        lua_setfield(lua, all, type->fields[field].name);
        lua_settop(lua, all);
    }
}

static void assign_engine_fields(lua_State *lua, int index, int from) {
    const Field *fields = object_type_of(lua, index)->fields;
    int value = lua_gettop(lua) + 1;

    // Any one value may raise the level, and so decide whose the other names are.
    for (int field = 0; fields[field].name; field++) {
        if (fields[field].api_of_value && check_option(lua, from, fields[field].name))
            raise_api_for_value(lua, index, field, value);
        lua_settop(lua, value - 1);
    }

    for (int field = 0; fields[field].name; field++) {
        if (has_field(lua, index, field) && check_option(lua, from, fields[field].name))
            set_field(lua, index, field, value);
        lua_settop(lua, value - 1);
    }
}

static void assign_own_fields(lua_State *lua, int index, int from) {
    object_push_members(lua, object_type_of(lua, index));
    int members = lua_gettop(lua);
    int key = members + 1;
    int value = members + 2;

    for (lua_pushnil(lua); lua_next(lua, from); lua_settop(lua, key)) {
        // A wall's points are in the same table.
        if (lua_type(lua, key) == LUA_TNUMBER) continue;

        lua_pushvalue(lua, key);
        bool names_field = lua_rawget(lua, members) == LUA_TNUMBER;
        if (names_field && has_field(lua, index, (int)lua_tointeger(lua, -1))) continue;

        typo_warnings_check_part(lua, index, key);
        lua_pushvalue(lua, key);
        lua_pushvalue(lua, value);
        entity_set_own(lua, index);
    }
    lua_pop(lua, 1);
}

void entity_assign_all(lua_State *lua, int index, int from) {
    index = lua_absindex(lua, index);
    from = lua_absindex(lua, from);
    assign_engine_fields(lua, index, from);
    assign_own_fields(lua, index, from);
}
