// kind: a table of defaults and methods that spawns a body when it is called.
#include "script/inspect.h"
#include "sim/bindings.h"
#include "sim/bodies.h"
#include "sim/check.h"
#include "sim/parts.h"

#include <stdio.h>

// Its address is the registry key of the kinds' metatable.
static const char KIND_METATABLE = 0;

bool kind_test(lua_State *lua, int index) {
    if (!lua_istable(lua, index) || !lua_getmetatable(lua, index)) return false;
    lua_rawgetp(lua, LUA_REGISTRYINDEX, &KIND_METATABLE);
    bool is_kind = lua_rawequal(lua, -1, -2);
    lua_pop(lua, 2);
    return is_kind;
}

// A kind has each kind that it was made from as a key. So they are merged along with its defaults,
// and a reload treats them as it does any field.
bool kind_is(lua_State *lua, int index, int base) {
    if (lua_rawequal(lua, index, base)) return true;
    if (!lua_istable(lua, index)) return false;
    index = lua_absindex(lua, index);
    lua_pushvalue(lua, base);
    bool found = lua_rawget(lua, index) == LUA_TBOOLEAN;
    lua_pop(lua, 1);
    return found;
}

int kind_method_is(lua_State *lua) {
    bool is_wall = object_test(lua, 1, &WALL_TYPE);
    if (!is_wall) object_self(lua, &BODY_TYPE);
    if (!kind_test(lua, 2)) check_fail_value(lua, 2, "the argument", "a kind");
    lua_getiuservalue(lua, 1, OBJECT_KIND);
    lua_pushboolean(lua, kind_is(lua, -1, 2));
    return 1;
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

static int kind_spawn(lua_State *lua) {
    bool has_fields = !lua_isnoneornil(lua, 2);
    if (has_fields) check_table(lua, 2, "the body's fields");
    body_spawn(lua, has_fields ? 2 : 0, 1);
    return 1;
}

// The defaults are copied, so one table, or another kind, can be the start of several.
static int kind_declare(lua_State *lua) {
    if (lua_isnoneornil(lua, 1)) lua_settop(lua, 0);
    int sources = lua_gettop(lua);
    lua_newtable(lua);
    int kind = sources + 1;
    for (int source = 1; source <= sources; source++) {
        check_table(lua, source, "the defaults");
        for (lua_pushnil(lua); lua_next(lua, source);) {
            lua_pushvalue(lua, -2);
            lua_insert(lua, -2);
            lua_rawset(lua, kind);
        }
        if (!kind_test(lua, source)) continue;
        lua_pushvalue(lua, source);
        lua_pushboolean(lua, true);
        lua_rawset(lua, kind);
        game_of(lua)->bodies.has_derived_kinds = true;
    }
    body_check_defaults(lua, kind);
    lua_rawgetp(lua, LUA_REGISTRYINDEX, &KIND_METATABLE);
    lua_setmetatable(lua, kind);
    game_of(lua)->bodies.has_unnamed_kinds = true;
    return 1;
}

void bind_kind(lua_State *lua) {
    lua_newtable(lua);
    lua_pushcfunction(lua, kind_spawn);
    lua_setfield(lua, -2, "__call");
    lua_pushliteral(lua, "kind");
    lua_setfield(lua, -2, "__name");
    lua_pushboolean(lua, false);
    lua_setfield(lua, -2, "__metatable");
    lua_rawsetp(lua, LUA_REGISTRYINDEX, &KIND_METATABLE);
    lua_pushcfunction(lua, kind_declare);
}
