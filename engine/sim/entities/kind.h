// Kinds, and what they inherit. A kind's table holds only what was given to it; the rest is looked
// up, when it is wanted, in the kinds that it was made from.
#pragma once

#include <lua.h>
#include <stdbool.h>
#include <stddef.h>

// Its address is the registry key of the kinds' metatable.
extern const char KIND_METATABLE;

bool kind_test(lua_State *lua, int index);
// Whether the value at `index` is the kind at `base`, or a kind made from it. It cannot raise.
bool kind_is(lua_State *lua, int index, int base);
// Records that the new kind at `kind` is made from the one at `base`, which wins over earlier ones.
void kind_add_base(lua_State *lua, int kind, int base);
// Pushes the list of all that a kind is made from, the weakest first, and returns its length. If
// that is 0, what it pushes may be no list.
int kind_push_bases(lua_State *lua, int kind);

// These two take any value at `kind`, and find nothing in one that is no kind.
// Whether a kind inherits the key at `key`. If so, its value is on top; either way more is below.
bool kind_push_inherited(lua_State *lua, int kind, int key);
// Pushes a kind's own or inherited field and returns true, or pushes nothing.
bool kind_get(lua_State *lua, int kind, const char *name);
// Pushes a new table with all of a kind's fields, its own and inherited.
void kind_push_fields(lua_State *lua, int kind);

// The name of a variable that holds the kind at `kind`, for people; empty if none does.
void kind_name(lua_State *lua, int kind, char *name, size_t size);
