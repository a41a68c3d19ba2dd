#include "sim/inspect/reads.h"

#include "sim/bind/vec.h"
#include "sim/entities/body_fields.h"
#include "sim/entities/joints.h"
#include "sim/entities/walls.h"
#include "sim/game/module.h"

// As kind_get. A kind's bases change only in a reload.
static void note_kind(lua_State *lua, int kind, int key) {
    if (reads_note_entry(lua, kind, key)) return;

    int count = kind_push_bases(lua, kind);
    for (int i = count; i > 0; i--, lua_pop(lua, 1)) {
        lua_rawgeti(lua, -1, i);
        if (reads_note_entry(lua, -1, key)) return;
    }
}

// As entity_push_field. An entity without a table of its own has never had one.
static void note_own_field(lua_State *lua, int entity, int key) {
    bool has_own = lua_getiuservalue(lua, entity, ENTITY_OWN) == LUA_TTABLE;
    if (has_own && reads_note_entry(lua, -1, key)) return;
    if (lua_getiuservalue(lua, entity, ENTITY_KIND) == LUA_TTABLE)
        note_kind(lua, lua_gettop(lua), key);
}

static void note_aspect(lua_State *lua, const BodyObject *body, BodyAspect aspect) {
    if (body_is_alive(body)) {
        stamps_note_body(lua, body->id, aspect);
    } else {
        stamps_note_removal(lua, body->serial);
        stamps_note_removed(lua, aspect);
    }
}

static void note_body_field(lua_State *lua, int index, int key, int field) {
    const BodyObject *body = lua_touserdata(lua, index);
    if (field == FIELD_LIFETIME) {
        reads_note_unknown(lua);
    } else if (is_kept_as_given(field)) {
        note_own_field(lua, index, key);
    } else if (field == FIELD_ALIVE) {
        if (!body_is_alive(body)) stamps_note_removal(lua, body->serial);
    } else if (field != FIELD_ID && field != FIELD_KIND) {
        note_aspect(lua, body, aspect_of(field));
        if (BODY_FIELDS[field].type == FIELD_VEC) note_aspect(lua, body, aspect_of(field) + 1);
    }
}

static void note_part_alive(lua_State *lua, int index) {
    const Part *part = lua_touserdata(lua, index);
    if (!part->alive) stamps_note_removal(lua, part->serial);
}

// A gated name may pass from the scene to the engine at any time, and is not followed.
static void note_entity_member(lua_State *lua, const ObjectType *type, int entity, int key) {
    object_push_members(lua, type);
    lua_pushvalue(lua, key);
    bool is_engines = lua_rawget(lua, -2) == LUA_TNUMBER;
    int field = (int)lua_tointeger(lua, -1);
    bool is_gated = entity_member_since(lua, type, key) > 0;

    if (!is_gated && !is_engines)
        note_own_field(lua, entity, key);
    else if (!is_gated && type == &BODY_TYPE)
        note_body_field(lua, entity, key, field);
    else if (!is_gated && field == PART_ALIVE)
        note_part_alive(lua, entity);
    else
        reads_note_unknown(lua);
}

static void note_member(lua_State *lua, int owner, int key) {
    const ObjectType *type = object_type(lua, owner);
    if (type == &BODY_TYPE || type == &WALL_TYPE || type == &JOINT_TYPE)
        note_entity_member(lua, type, owner, key);
    else if (kind_test(lua, owner))
        note_kind(lua, owner, key);
    else if (!module_note_member(lua, owner, key))
        reads_note_unknown(lua);
}

// By itself an entity shows whether it has been removed. Within a table, a body shows its colour.
static void note_object(lua_State *lua, int index) {
    const ObjectType *type = object_type(lua, index);
    if (type == &BODY_TYPE)
        note_aspect(lua, lua_touserdata(lua, index), ASPECT_COLOR);
    else if (type == &WALL_TYPE || type == &JOINT_TYPE)
        note_part_alive(lua, index);
    else if (!type || !type->is_immutable)
        reads_note_unknown(lua);
}

static bool is_value_method(lua_State *lua, int function) {
    object_push_members(lua, &VEC_TYPE);
    for (lua_pushnil(lua); lua_next(lua, -2); lua_pop(lua, 1))
        if (lua_rawequal(lua, -1, function)) return true;
    return false;
}

const ReadsHost READS_HOST = {
    .note_member = note_member, .note_object = note_object, .is_value_method = is_value_method};
