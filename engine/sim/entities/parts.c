#include "sim/entities/parts.h"

#include "sim/entities/made.h"
#include "sim/game/notes.h"

void *part_new(lua_State *lua, const ObjectType *type, Color color) {
    Part *part = object_new(lua, type);
    part->color = color;
    part->visible = part->shadows = true;
    return part;
}

void part_enter(lua_State *lua, int index, RegistrySlot slot, uint32_t physics_index,
                uint64_t serial) {
    Part *part = lua_touserdata(lua, index);
    part->serial = serial;
    part->origin = game_origin(lua);
    part->alive = true;
    part->from_layout = game_of(lua)->layout.is_running;
    made_note(lua, index);

    lua_pushvalue(lua, index);
    slot_set_at(lua, slot, physics_index);
}

void part_leave(lua_State *lua, int index, RegistrySlot slot, uint32_t physics_index) {
    ((Part *)lua_touserdata(lua, index))->alive = false;
    lua_pushboolean(lua, false);
    slot_set_at(lua, slot, physics_index);
}

// A colour is kept as given too, so that it reads back the same.
static bool is_kept_as_given(const Field *field) {
    return field->type == FIELD_CUSTOM || field->type == FIELD_COLOR;
}

void part_get(lua_State *lua, int index, int field) {
    const Part *part = lua_touserdata(lua, index);
    const Field *description = &part->type->fields[field];

    if (field == PART_ID) {
        lua_pushinteger(lua, made_shown_id(lua, part->serial));
    } else if (!is_kept_as_given(description) ||
               (entity_get_own(lua, index, description->name) == LUA_TNIL && field == PART_COLOR)) {
        field_push(lua, description, part);
    }
}

void part_set(lua_State *lua, int index, int field, int value) {
    Part *part = lua_touserdata(lua, index);
    const Field *description = &part->type->fields[field];
    if (description->type != FIELD_CUSTOM) field_store(lua, description, part, value);
    if (!is_kept_as_given(description)) return;

    lua_pushstring(lua, description->name);
    lua_pushvalue(lua, value);
    entity_set_own(lua, index);
}

void part_describe(const void *object, Buffer *text) {
    const Part *part = object;
    buffer_printf(text, "%s%s #%llu", part->alive ? "" : "removed ", part->type->name,
                  (unsigned long long)part->serial);
}

void part_hash(const void *object, Hasher *hasher) {
    hash_integer(hasher, ((const Part *)object)->serial);
}
