#include "sim/entities/entity.h"

#include "sim/bind/check.h"
#include "sim/entities/typo_warnings.h"

static int index_object(lua_State *lua) {
    lua_pushvalue(lua, 2);
    if (lua_rawget(lua, lua_upvalueindex(1)) == LUA_TNUMBER) {
        object_type_of(lua, 1)->get(lua, 1, (int)lua_tointeger(lua, 3));
    } else if (!entity_push_field(lua, 1, 2)) {
        lua_settop(lua, 3);
    }
    return 1;
}

static void set_field(lua_State *lua, int index, int field, int value) {
    const ObjectType *type = object_type_of(lua, index);
    if (type->fields[field].read_only)
        script_raise(lua, "a %s's %s is read-only", type->name, type->fields[field].name);
    type->set(lua, index, field, value);
}

static int assign_to_object(lua_State *lua) {
    lua_pushvalue(lua, 2);
    if (lua_rawget(lua, lua_upvalueindex(1)) == LUA_TNUMBER) {
        set_field(lua, 1, (int)lua_tointeger(lua, 4), 3);
    } else {
        lua_settop(lua, 3);
        typo_warnings_check_part(lua, 1, 2);
        entity_set_own(lua, 1);
    }
    return 0;
}

static int pairs_of_object(lua_State *lua) {
    lua_getglobal(lua, "pairs");
    entity_push_all(lua, 1);
    lua_call(lua, 1, 3);
    return 3;
}

void entity_register(lua_State *lua, const ObjectType *type, const luaL_Reg *methods) {
    static const luaL_Reg METAMETHODS[] = {{"__index", index_object},
                                           {"__newindex", assign_to_object},
                                           {"__pairs", pairs_of_object},
                                           {0}};
    object_register(lua, type, METAMETHODS, methods);
}

int entity_get_own(lua_State *lua, int index, const char *name) {
    index = lua_absindex(lua, index);
    lua_pushstring(lua, name);
    int key = lua_gettop(lua);
    if (!entity_push_field(lua, index, key)) lua_pushnil(lua);
    lua_replace(lua, key);
    lua_settop(lua, key);
    return lua_type(lua, key);
}

void entity_set_own(lua_State *lua, int index) {
    int key = lua_gettop(lua) - 1;
    if (index < 0) index += key + 2;
    int key_type = lua_type(lua, key);
    if (key_type == LUA_TNIL || (key_type == LUA_TNUMBER && !lua_rawequal(lua, key, key)))
        script_raise(lua, "a field's name cannot be nil or NaN");
    if (lua_getiuservalue(lua, index, ENTITY_OWN) != LUA_TTABLE) {
        lua_newtable(lua);
        lua_pushvalue(lua, -1);
        lua_setiuservalue(lua, index, ENTITY_OWN);
    }
    lua_pushvalue(lua, key);
    lua_pushvalue(lua, key + 1);
    lua_rawset(lua, -3);
    lua_settop(lua, key - 1);
}

void entity_push_all(lua_State *lua, int index) {
    index = lua_absindex(lua, index);
    const ObjectType *type = object_type_of(lua, index);
    lua_newtable(lua);
    int all = lua_gettop(lua);
    for (int source = ENTITY_KIND; source >= ENTITY_OWN; source--) {
        if (lua_getiuservalue(lua, index, source) != LUA_TTABLE) continue;
        if (source == ENTITY_KIND) kind_push_fields(lua, -1);
        for (lua_pushnil(lua); lua_next(lua, -2); lua_pop(lua, 1)) {
            if (source == ENTITY_KIND && lua_isfunction(lua, -1)) continue;
            lua_pushvalue(lua, -2);
            lua_pushvalue(lua, -2);
            lua_rawset(lua, all);
        }
    }
    for (int field = 0; type->fields[field].name; field++) {
        lua_settop(lua, all);
        type->get(lua, index, field);
        lua_setfield(lua, all, type->fields[field].name);
    }
    lua_settop(lua, all);
}

void entity_assign_all(lua_State *lua, int index, int from) {
    index = lua_absindex(lua, index);
    from = lua_absindex(lua, from);
    const ObjectType *type = object_type_of(lua, index);
    object_push_members(lua, type);
    int members = lua_gettop(lua);
    for (int field = 0; type->fields[field].name; field++) {
        if (check_option(lua, from, type->fields[field].name))
            set_field(lua, index, field, members + 1);
        lua_settop(lua, members);
    }
    for (lua_pushnil(lua); lua_next(lua, from); lua_settop(lua, members + 1)) {
        if (lua_type(lua, -2) == LUA_TNUMBER) continue;
        lua_pushvalue(lua, -2);
        if (lua_rawget(lua, members) == LUA_TNUMBER) continue;
        typo_warnings_check_part(lua, index, members + 1);
        lua_pushvalue(lua, members + 1);
        lua_pushvalue(lua, members + 2);
        entity_set_own(lua, index);
    }
    lua_pop(lua, 1);
}
