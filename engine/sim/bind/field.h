// Describes a member of a C struct as a Lua field, so that one table of these gives its name, its
// checks, and its reading and writing.
#pragma once

#include <lua.h>
#include <stdbool.h>
#include <stddef.h>

typedef enum FieldType {
    FIELD_CUSTOM,  // its owner reads and writes it
    FIELD_NUMBER,  // double, from low to high
    FIELD_INTEGER, // int, from low to high
    FIELD_BOOLEAN, // bool
    FIELD_FLAG,    // the bit `flag` of an unsigned
    FIELD_VEC,     // Vec2, each part from -high to high
    FIELD_COLOR,   // Color
    FIELD_TEXT,    // char[high + 1]
    FIELD_AREA,    // Area, from a list or a map, or nil for none
} FieldType;

// A rectangle of the world. One with no width stands for none.
typedef struct Area {
    double x, y, width, height;
} Area;

typedef struct Field {
    const char *name; // NULL ends a list
    FieldType type;
    size_t offset;
    double low, high;
    unsigned flag;
    bool read_only;

    // The API level that added it, or 0 if 1.0 had it. See entities/entity.h and game/module.h.
    int since;
    // Or NULL. The level that an entity gains by being given the value at that stack index, such
    // as 2 for a Shape; 1 for a value that a 1.0 scene could have given. It must not raise.
    int (*api_of_value)(lua_State *lua, int value);
} Field;

// For `low` and `high`.
#define SIGNED(limit) -(limit), (limit)

void field_push(lua_State *lua, const Field *field, const void *record);
// Raises, and leaves the record alone, if the value at `index` does not suit.
void field_store(lua_State *lua, const Field *field, void *record, int index);
// The bytes at its offset; 0 for a custom field.
size_t field_size(const Field *field);

// Notes in the metatable on top of the stack that its values have these fields. The keys of the
// table at `names`, each field's with its index, are what an error suggests for a misspelt name.
void field_publish(lua_State *lua, const Field *fields, int names);
// The published field of the value at `index` that the key at `key` names, or NULL.
const Field *field_find(lua_State *lua, int index, int key);
