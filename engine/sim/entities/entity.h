// Entities: the objects that have both the engine's fields and the scene's own. A name is looked
// up among the engine's fields, the entity's own, its kind's, and last the engine's methods.
//
// A scene may use any name that the engine does not, so each name added after 1.0 is gated: its
// row, a Field or a Method, says `.since = 2`. An entity has the name only if its API level is
// that high. Until then the name is the scene's own, and the engine's is nowhere to be seen.
//
// An entity's level is the higher of scene.config's `api` and its own. Its own level rises when it
// becomes something that 1.0 could not have made, and never falls. No level enters the hash.
#pragma once

#include "sim/bind/object.h"
#include "sim/entities/kind.h"

// An entity's first user values: a table of the scene's own fields, made when first needed, and
// its kind. Either may be nil.
enum { ENTITY_OWN = 1, ENTITY_KIND = 2 };

typedef struct Method {
    const char *name; // NULL ends a list
    lua_CFunction function;
    int since; // as a Field's
} Method;

// Makes the type's metatable, once for each state.
void entity_register(lua_State *lua, const ObjectType *type, const Method *methods);
// Its __index and __newindex, for a quicker pair to fall back on. Upvalue 1 must be the members.
int entity_index(lua_State *lua);
int entity_assign(lua_State *lua);

// Below, `index` is the stack index of an entity, and is not counted from the top.

int entity_api(lua_State *lua, int index);
// When its level rises, what the scene had put under a name that becomes the engine's is handed to
// the engine, or hidden with a warning if it does not suit. The first of these raises its own level
// to `api`, if it is lower; the second follows a change of the scene's.
void entity_raise_api(lua_State *lua, int index, int api);
void entity_follow_scene_api(lua_State *lua, int index, int old_api);

// Pushes a table of the type's gated names, each with its level.
void entity_push_gated_names(lua_State *lua, const ObjectType *type);
// The level from which the type has a member by the key at `key`; 0 unless that is gated.
int entity_member_since(lua_State *lua, const ObjectType *type, int key);

// If the entity or else its kind has the key at `key`, leaves the value on top of the stack and
// returns true. Either way it leaves more below.
static inline bool entity_push_field(lua_State *lua, int index, int key) {
    if (lua_getiuservalue(lua, index, ENTITY_OWN) == LUA_TTABLE) {
        lua_pushvalue(lua, key);
        if (lua_rawget(lua, -2) != LUA_TNIL) return true;
    }

    if (lua_getiuservalue(lua, index, ENTITY_KIND) != LUA_TTABLE) return false;
    lua_pushvalue(lua, key);
    return lua_rawget(lua, -2) != LUA_TNIL || kind_push_inherited(lua, -2, key);
}

// These take any `index`.

// Pushes the entity's own field, or else its kind's, and returns its Lua type.
int entity_get_own(lua_State *lua, int index, const char *name);
// Pops a key and a value into the entity's own fields.
void entity_set_own(lua_State *lua, int index);
// Pushes a new table with all of an entity's fields: the engine's, its own and its kind's.
void entity_push_all(lua_State *lua, int index);
// Assigns each named entry of the table at `from`, as `entity[key] = value` would. The engine's
// fields go first, in the order of the type's list.
void entity_assign_all(lua_State *lua, int index, int from);
