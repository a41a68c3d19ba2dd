// Walls and joints as a scene sees them. A level has few of them, so each object simply carries a
// copy of its definition, which stays readable after it is removed.
#pragma once

#include "sim/entities/entity.h"
#include "sim/game/game.h"
#include "sim/game/notes.h"

// What the two have in common, at the start of each.
typedef struct Part {
    const ObjectType *type;
    uint64_t serial;
    Origin origin;
    Color color;
    double z;
    uint8_t own_api; // see entity.h
    bool visible;
    bool shadows; // of a wall
    bool alive;
    bool from_layout;
} Part;

// These begin both types' lists of fields.
enum { PART_ID, PART_ALIVE, PART_COLOR, PART_VISIBLE, PART_Z, PART_FIELD_COUNT };
#define PART_FIELDS                                                                                \
    {"id", .read_only = true}, {"alive", FIELD_BOOLEAN, offsetof(Part, alive), .read_only = true}, \
        {"color", FIELD_COLOR, offsetof(Part, color)},                                             \
        {"visible", FIELD_BOOLEAN, offsetof(Part, visible)}, {                                     \
        "z", FIELD_NUMBER, offsetof(Part, z), -PHYSICS_MAX_NUMBER, PHYSICS_MAX_NUMBER              \
    }

// Pushes a new part that is not yet in the world.
void *part_new(lua_State *lua, const ObjectType *type, Color color);
// Enters the part at `index`, just made in the physics, in its slot.
void part_enter(lua_State *lua, int index, RegistrySlot slot, uint32_t physics_index,
                uint64_t serial);
// Takes it out again.
void part_leave(lua_State *lua, int index, RegistrySlot slot, uint32_t physics_index);
// Pushes a list of the parts in a slot, oldest first.
void part_push_list(lua_State *lua, RegistrySlot slot);
// A custom field is kept as given, among the part's own.
void part_get(lua_State *lua, int index, int field);
void part_set(lua_State *lua, int index, int field, int value);
void part_describe(const void *object, Buffer *text);
void part_hash(const void *object, Hasher *hasher);
