#include "sim/bind/object.h"

#include "sim/bind/check.h"
#include "sim/inspect/typos.h"

#include <string.h>

// In a metatable: the members by name (a field's number or a method), and the type.
enum { MEMBERS = 1, TYPE = 2 };
enum { METATABLE_ROOM = 64 };

static const ObjectType *type_of(lua_State *lua, int index) {
    return *(const ObjectType **)lua_touserdata(lua, index);
}

static int index_object(lua_State *lua) {
    lua_pushvalue(lua, 2);
    if (lua_rawget(lua, lua_upvalueindex(1)) == LUA_TNUMBER) {
        type_of(lua, 1)->get(lua, 1, (int)lua_tointeger(lua, 3));
    } else if (!object_push_field(lua, 1, 2)) {
        lua_settop(lua, 3);
    }
    return 1;
}

static void set_field(lua_State *lua, int index, int field, int value) {
    const ObjectType *type = type_of(lua, index);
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
        object_set_own(lua, 1);
    }
    return 0;
}

static int refuse_assignment(lua_State *lua) {
    script_raise(lua, "a %s cannot be changed; make a new one", type_of(lua, 1)->name);
}

static int pairs_of_object(lua_State *lua) {
    lua_getglobal(lua, "pairs");
    object_push_all(lua, 1);
    lua_call(lua, 1, 3);
    return 3;
}

static int describe_object(lua_State *lua) {
    // The text is copied out first, since pushing it may raise.
    char copy[160];
    Buffer text = {0};
    type_of(lua, 1)->describe(lua_touserdata(lua, 1), &text);
    size_t size = text.size < sizeof copy ? text.size : sizeof copy;
    memcpy(copy, buffer_text(&text), size);
    buffer_free(&text);
    lua_pushlstring(lua, copy, size);
    return 1;
}

void object_register(lua_State *lua, const ObjectType *type, const luaL_Reg *metamethods,
                     const luaL_Reg *methods) {
    static const luaL_Reg WITH_FIELDS[] = {{"__index", index_object},
                                           {"__newindex", assign_to_object},
                                           {"__pairs", pairs_of_object},
                                           {"__tostring", describe_object},
                                           {0}};
    static const luaL_Reg IMMUTABLE[] = {
        {"__newindex", refuse_assignment}, {"__tostring", describe_object}, {0}};
    // Lua looks here on every access. Of keys that collide, the first to come is found at once.
    lua_createtable(lua, TYPE, METATABLE_ROOM);
    int metatable = lua_gettop(lua);
    for (size_t i = 0; i < 2; i++) {
        lua_pushboolean(lua, true);
        lua_setfield(lua, metatable, WITH_FIELDS[i].name);
    }
    lua_newtable(lua);
    if (methods) luaL_setfuncs(lua, methods, 0);
    for (int i = 0; type->fields && type->fields[i].name; i++) {
        lua_pushinteger(lua, i);
        lua_setfield(lua, -2, type->fields[i].name);
    }
    lua_pushvalue(lua, -1);
    lua_setfield(lua, metatable, "__index");
    lua_pushvalue(lua, metatable);
    field_publish(lua, type->fields, metatable + 1);
    lua_pop(lua, 1);
    lua_rawseti(lua, metatable, MEMBERS);
    lua_pushlightuserdata(lua, (void *)type);
    lua_rawseti(lua, metatable, TYPE);

    const luaL_Reg *lists[] = {type->fields ? WITH_FIELDS : IMMUTABLE, metamethods};
    for (size_t i = 0; i < COUNT_OF(lists) && lists[i]; i++) {
        lua_rawgeti(lua, metatable, MEMBERS);
        luaL_setfuncs(lua, lists[i], 1);
    }
    lua_pushstring(lua, type->name);
    lua_setfield(lua, metatable, "__name");
    lua_pushboolean(lua, false);
    lua_setfield(lua, metatable, "__metatable");
    lua_rawsetp(lua, LUA_REGISTRYINDEX, type);
}

void object_push_methods(lua_State *lua, const ObjectType *type) {
    object_push_metatable(lua, type);
    lua_rawgeti(lua, -1, MEMBERS);
    lua_remove(lua, -2);
}

void *object_new(lua_State *lua, const ObjectType *type) {
    void *object = memset(lua_newuserdatauv(lua, type->size, type->user_values), 0, type->size);
    *(const ObjectType **)object = type;
    object_push_metatable(lua, type);
    lua_setmetatable(lua, -2);
    return object;
}

const ObjectType *object_type(lua_State *lua, int index) {
    if (lua_type(lua, index) != LUA_TUSERDATA || !lua_getmetatable(lua, index)) return NULL;
    const ObjectType *type =
        lua_rawgeti(lua, -1, TYPE) == LUA_TLIGHTUSERDATA ? lua_touserdata(lua, -1) : NULL;
    lua_pop(lua, 2);
    return type;
}

void *object_check(lua_State *lua, int index, const ObjectType *type, const char *what) {
    void *object = object_test(lua, index, type);
    if (object) return object;
    index = lua_absindex(lua, index);
    if (lua_isnone(lua, index)) lua_settop(lua, index);
    check_fail_value(lua, index, what, lua_pushfstring(lua, "a %s", type->name));
}

void *object_self(lua_State *lua, const ObjectType *type) {
    void *object = object_test(lua, 1, type);
    if (!object)
        script_raise(lua, "this is a method of a %s: call it with ':', not '.'", type->name);
    return object;
}

int object_get_own(lua_State *lua, int index, const char *name) {
    index = lua_absindex(lua, index);
    lua_pushstring(lua, name);
    int key = lua_gettop(lua);
    if (!object_push_field(lua, index, key)) lua_pushnil(lua);
    lua_replace(lua, key);
    lua_settop(lua, key);
    return lua_type(lua, key);
}

void object_set_own(lua_State *lua, int index) {
    int key = lua_gettop(lua) - 1;
    if (index < 0) index += key + 2;
    int key_type = lua_type(lua, key);
    if (key_type == LUA_TNIL || (key_type == LUA_TNUMBER && !lua_rawequal(lua, key, key)))
        script_raise(lua, "a field's name cannot be nil or NaN");
    if (lua_getiuservalue(lua, index, OBJECT_OWN) != LUA_TTABLE) {
        lua_newtable(lua);
        lua_pushvalue(lua, -1);
        lua_setiuservalue(lua, index, OBJECT_OWN);
    }
    lua_pushvalue(lua, key);
    lua_pushvalue(lua, key + 1);
    lua_rawset(lua, -3);
    lua_settop(lua, key - 1);
}

void object_push_all(lua_State *lua, int index) {
    index = lua_absindex(lua, index);
    const ObjectType *type = type_of(lua, index);
    lua_newtable(lua);
    int all = lua_gettop(lua);
    for (int source = OBJECT_KIND; source >= OBJECT_OWN; source--) {
        if (lua_getiuservalue(lua, index, source) != LUA_TTABLE) continue;
        if (source == OBJECT_KIND) kind_push_fields(lua, -1);
        for (lua_pushnil(lua); lua_next(lua, -2); lua_pop(lua, 1)) {
            if (source == OBJECT_KIND && lua_isfunction(lua, -1)) continue;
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

void object_assign_all(lua_State *lua, int index, int from) {
    index = lua_absindex(lua, index);
    from = lua_absindex(lua, from);
    const ObjectType *type = type_of(lua, index);
    object_push_methods(lua, type);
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
        object_set_own(lua, index);
    }
    lua_pop(lua, 1);
}
