#include "sim/entities/kind.h"

#include "script/inspect.h"
#include "script/table.h"
#include "sim/game/game.h"

#include <stdio.h>

const char KIND_METATABLE = 0;

bool kind_test(lua_State *lua, int index) {
    if (!lua_istable(lua, index) || !lua_getmetatable(lua, index)) return false;

    lua_rawgetp(lua, LUA_REGISTRYINDEX, &KIND_METATABLE);
    bool is_kind = lua_rawequal(lua, -1, -2);
    lua_pop(lua, 2);
    return is_kind;
}

// A kind has each of its bases as a key too, so a reload and the hash treat them as any field.
bool kind_is(lua_State *lua, int index, int base) {
    if (lua_rawequal(lua, index, base)) return true;
    if (!lua_istable(lua, index)) return false;

    index = lua_absindex(lua, index);
    lua_pushvalue(lua, base);
    bool found = lua_rawget(lua, index) == LUA_TBOOLEAN;
    lua_pop(lua, 1);
    return found;
}

int kind_push_bases(lua_State *lua, int kind) {
    kind = lua_absindex(lua, kind);
    slot_push(lua, SLOT_KIND_BASES);
    lua_pushvalue(lua, kind);
    lua_rawget(lua, -2);
    lua_replace(lua, -2);
    return (int)lua_rawlen(lua, -1);
}

// Pushes the kind's list of bases, made if need be.
static void push_own_bases(lua_State *lua, int kind) {
    if (kind_push_bases(lua, kind) > 0) return;

    lua_pop(lua, 1);
    lua_newtable(lua);
    slot_push(lua, SLOT_KIND_BASES);
    lua_pushvalue(lua, kind);
    lua_pushvalue(lua, -3);
    lua_rawset(lua, -3);
    lua_pop(lua, 1);
}

// Pops a kind onto the list at `bases`. One that two others share keeps its first place, so that
// both win over it.
static void append_base(lua_State *lua, int kind, int bases) {
    if (kind_is(lua, kind, lua_gettop(lua))) {
        lua_pop(lua, 1);
        return;
    }

    lua_pushvalue(lua, -1);
    table_append(lua, bases);
    lua_pushboolean(lua, true);
    lua_rawset(lua, kind);
}

void kind_add_base(lua_State *lua, int kind, int base) {
    push_own_bases(lua, kind);
    int bases = lua_gettop(lua);

    int count = kind_push_bases(lua, base);
    for (int i = 1; i <= count; i++) {
        lua_rawgeti(lua, bases + 1, i);
        append_base(lua, kind, bases);
    }
    lua_pushvalue(lua, base);
    append_base(lua, kind, bases);

    lua_settop(lua, bases - 1);
    game_of(lua)->bodies.has_derived_kinds = true;
}

bool kind_push_inherited(lua_State *lua, int kind, int key) {
    if (!game_of(lua)->bodies.has_derived_kinds) return false;

    // The last base is the strongest.
    for (int i = kind_push_bases(lua, kind); i > 0; i--, lua_pop(lua, 2)) {
        lua_rawgeti(lua, -1, i);
        lua_pushvalue(lua, key);
        if (lua_rawget(lua, -2) != LUA_TNIL) return true;
    }
    return false;
}

bool kind_get(lua_State *lua, int kind, const char *name) {
    if (!lua_istable(lua, kind)) return false;

    kind = lua_absindex(lua, kind);
    lua_pushstring(lua, name);
    int key = lua_gettop(lua);
    lua_pushvalue(lua, key);

    bool found = lua_rawget(lua, kind) != LUA_TNIL || kind_push_inherited(lua, kind, key);
    lua_copy(lua, -1, key);
    lua_settop(lua, found ? key : key - 1);
    return found;
}

// Pops a kind, and copies its entries to `fields`, but for the keys that mark the bases of `kind`.
static void copy_fields(lua_State *lua, int kind, int fields) {
    int source = lua_gettop(lua);
    int key = source + 1;
    for (lua_pushnil(lua); lua_next(lua, source); lua_pop(lua, 1)) {
        if (kind_test(lua, key) && kind_is(lua, kind, key)) continue;
        lua_pushvalue(lua, key);
        lua_pushvalue(lua, key + 1);
        lua_rawset(lua, fields);
    }
    lua_pop(lua, 1);
}

void kind_push_fields(lua_State *lua, int kind) {
    kind = lua_absindex(lua, kind);
    luaL_checkstack(lua, LUA_MINSTACK, NULL);
    lua_newtable(lua);
    int fields = lua_gettop(lua);

    // The weakest first, so that the others overwrite it.
    int count = kind_push_bases(lua, kind);
    for (int i = 1; i <= count; i++) {
        lua_rawgeti(lua, fields + 1, i);
        copy_fields(lua, kind, fields);
    }
    lua_pushvalue(lua, kind);
    copy_fields(lua, kind, fields);
    lua_settop(lua, fields);
}

static void note_name(lua_State *lua, const ScriptVariable *variable, void *context) {
    (void)context;
    if (!kind_test(lua, -1)) return;

    int kind = lua_gettop(lua);

    slot_push(lua, SLOT_KIND_NAMES);
    lua_pushvalue(lua, kind);
    if (lua_rawget(lua, kind + 1) == LUA_TNIL) {
        lua_pushvalue(lua, kind);
        lua_pushstring(lua, variable->name);
        lua_rawset(lua, kind + 1);
    }
    lua_settop(lua, kind);
}

// One walk of the scene's variables names all its kinds.
void kind_name(lua_State *lua, int kind, char *name, size_t size) {
    Bodies *bodies = &game_of(lua)->bodies;
    if (bodies->has_unnamed_kinds) {
        uint64_t mark = script_serial_mark(lua);
        slot_reset(lua, SLOT_KIND_NAMES);
        script_each_variable(lua, note_name, NULL);
        script_serial_rewind(lua, mark);
        bodies->has_unnamed_kinds = false;
    }
    slot_push(lua, SLOT_KIND_NAMES);
    lua_pushvalue(lua, kind);
    snprintf(name, size, "%s", lua_rawget(lua, -2) == LUA_TSTRING ? lua_tostring(lua, -1) : "");
    lua_pop(lua, 2);
}
