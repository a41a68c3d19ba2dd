// kind: a table of defaults and methods that spawns a body when it is called.
#include "script/table.h"
#include "sim/api/bindings.h"
#include "sim/bind/check.h"
#include "sim/entities/api_level.h"
#include "sim/entities/bodies.h"
#include "sim/entities/body_spawn.h"

static int kind_spawn(lua_State *lua) {
    bool has_fields = !lua_isnoneornil(lua, 2);
    if (has_fields) check_table(lua, 2, "the body's fields");
    body_spawn(lua, has_fields ? 2 : 0, 1);
    return 1;
}

static int kind_index(lua_State *lua) {
    return kind_push_inherited(lua, 1, 2);
}

static int kind_pairs(lua_State *lua) {
    lua_getglobal(lua, "pairs");
    kind_push_fields(lua, 1);
    lua_call(lua, 1, 3);
    return 3;
}

// A plain table is copied, so it can be the start of several kinds. A kind's fields are inherited,
// and so only clear away what earlier tables gave.
static void add_source(lua_State *lua, int kind, int source) {
    bool is_base = kind_test(lua, source);
    if (is_base)
        kind_push_fields(lua, source);
    else
        lua_pushvalue(lua, source);

    int fields = lua_gettop(lua);
    for (lua_pushnil(lua); lua_next(lua, fields); lua_pop(lua, 1)) {
        lua_pushvalue(lua, -2);
        if (is_base)
            lua_pushnil(lua);
        else
            lua_pushvalue(lua, -2);
        lua_rawset(lua, kind);
    }
    lua_pop(lua, 1);

    if (is_base) kind_add_base(lua, kind, source);
}

static int kind_declare(lua_State *lua) {
    if (lua_isnoneornil(lua, 1)) lua_settop(lua, 0);
    int sources = lua_gettop(lua);
    lua_newtable(lua);
    int kind = sources + 1;
    // Every kind has an entry, so that a reload replaces the bases of one that no longer has any.
    slot_push(lua, SLOT_KIND_BASES);
    lua_pushvalue(lua, kind);
    lua_pushboolean(lua, false);
    lua_rawset(lua, -3);
    lua_pop(lua, 1);
    for (int source = 1; source <= sources; source++) {
        check_table(lua, source, "the defaults");
        add_source(lua, kind, source);
    }
    body_check_fields(lua, 0, kind);
    api_level_note_kind(lua, kind);
    lua_rawgetp(lua, LUA_REGISTRYINDEX, &KIND_METATABLE);
    lua_setmetatable(lua, kind);
    game_of(lua)->bodies.has_unnamed_kinds = true;
    return 1;
}

void bind_kind(lua_State *lua) {
    static const luaL_Reg METAMETHODS[] = {
        {"__call", kind_spawn},
        {"__index", kind_index},
        {"__pairs", kind_pairs},
        {0},
    };
    slot_push(lua, SLOT_KIND_BASES);
    lua_newtable(lua);
    table_set_text(lua, "__mode", "k");
    lua_setmetatable(lua, -2);
    lua_pop(lua, 1);

    luaL_newlib(lua, METAMETHODS);
    lua_pushliteral(lua, "kind");
    lua_setfield(lua, -2, "__name");
    lua_pushboolean(lua, false);
    lua_setfield(lua, -2, "__metatable");
    lua_rawsetp(lua, LUA_REGISTRYINDEX, &KIND_METATABLE);
    lua_pushcfunction(lua, kind_declare);
}
