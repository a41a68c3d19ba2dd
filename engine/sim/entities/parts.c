#include "sim/entities/parts.h"

#include "sim/entities/made.h"
#include "sim/game/notes.h"

#include <stdlib.h>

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
    Part *part = lua_touserdata(lua, index);
    part->alive = false;
    stamps_mark_removal(sim_of(lua), part->serial);
    lua_pushboolean(lua, false);
    slot_set_at(lua, slot, physics_index);
}

typedef struct AgedPart {
    uint64_t serial;
    lua_Integer key; // in its slot
} AgedPart;

static int compare_ages(const void *first, const void *second) {
    uint64_t a = ((const AgedPart *)first)->serial;
    uint64_t b = ((const AgedPart *)second)->serial;
    return (a > b) - (a < b);
}

void part_push_list(lua_State *lua, RegistrySlot slot) {
    Buffer *found = &sim_of(lua)->scratch;
    buffer_clear(found);
    slot_push(lua, slot);
    int entries = lua_gettop(lua);
    for (lua_pushnil(lua); lua_next(lua, entries); lua_pop(lua, 1)) {
        const Part *part = lua_touserdata(lua, -1);
        if (!part) continue;

        AgedPart aged = {.serial = part->serial, .key = lua_tointeger(lua, -2)};
        buffer_append(found, &aged, sizeof aged);
    }

    AgedPart *parts = (AgedPart *)(void *)found->data;
    size_t count = found->size / sizeof *parts;
    if (count > 1) qsort(parts, count, sizeof *parts, compare_ages);
    lua_createtable(lua, (int)count, 0);
    for (size_t i = 0; i < count; i++) {
        lua_rawgeti(lua, entries, parts[i].key);
        lua_rawseti(lua, -2, (lua_Integer)i + 1);
    }
    lua_remove(lua, entries);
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
