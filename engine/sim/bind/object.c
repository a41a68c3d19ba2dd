#include "sim/bind/object.h"

#include "script/table.h"
#include "sim/bind/check.h"

#include <string.h>

// In a metatable: the members by name (a field's number or a method), and the type.
enum { MEMBERS = 1, TYPE = 2 };
// There is room for one more item, script/direct.h's DIRECT_METHODS.
enum { ITEM_ROOM = 3, METATABLE_ROOM = 64 };

static int refuse_assignment(lua_State *lua) {
    script_raise(lua, "a %s cannot be changed; make a new one", object_type_of(lua, 1)->name);
}

static int describe_object(lua_State *lua) {
    // Pushing may raise an error, which would leak the buffer, so the text is copied out first.
    char copy[160];
    Buffer text = {0};
    object_type_of(lua, 1)->describe(lua_touserdata(lua, 1), &text);
    size_t size = text.size < sizeof copy ? text.size : sizeof copy;
    memcpy(copy, buffer_text(&text), size);
    buffer_free(&text);

    lua_pushlstring(lua, copy, size);
    return 1;
}

static void set_metamethods(lua_State *lua, int metatable, const luaL_Reg *metamethods) {
    lua_rawgeti(lua, metatable, MEMBERS);
    luaL_setfuncs(lua, metamethods, 1);
}

// Pushes a table of the methods, and of the fields' numbers, by name.
static void push_members(lua_State *lua, const ObjectType *type, const luaL_Reg *methods) {
    lua_newtable(lua);
    if (methods) luaL_setfuncs(lua, methods, 0);
    for (int i = 0; type->fields && type->fields[i].name; i++)
        table_set_integer(lua, type->fields[i].name, i);
}

void object_register(lua_State *lua, const ObjectType *type, const luaL_Reg *metamethods,
                     const luaL_Reg *methods) {
    static const luaL_Reg DEFAULTS[] = {
        {"__newindex", refuse_assignment}, {"__tostring", describe_object}, {0}};

    // Lua looks these two up on every access. Of keys that collide, the first to come is found at
    // once, so they take their places before any other.
    lua_createtable(lua, ITEM_ROOM, METATABLE_ROOM);
    int metatable = lua_gettop(lua);
    table_set_flag(lua, "__index", true);
    table_set_flag(lua, "__newindex", true);

    // The members are the default __index, and the names that field_find looks in.
    push_members(lua, type, methods);
    int members = lua_gettop(lua);
    lua_pushvalue(lua, members);
    lua_setfield(lua, metatable, "__index");
    lua_pushvalue(lua, metatable);
    field_publish(lua, type->fields, members);
    lua_pop(lua, 1);

    lua_rawseti(lua, metatable, MEMBERS);
    lua_pushlightuserdata(lua, (void *)type);
    lua_rawseti(lua, metatable, TYPE);

    set_metamethods(lua, metatable, DEFAULTS);
    if (metamethods) set_metamethods(lua, metatable, metamethods);
    table_set_text(lua, "__name", type->name);
    table_set_flag(lua, "__metatable", false);
    lua_rawsetp(lua, LUA_REGISTRYINDEX, type);
}

void object_push_members(lua_State *lua, const ObjectType *type) {
    object_push_metatable(lua, type);
    lua_rawgeti(lua, -1, MEMBERS);
    lua_remove(lua, -2);
}

void *object_new(lua_State *lua, const ObjectType *type) {
    return object_new_extended(lua, type, 0);
}

void *object_new_extended(lua_State *lua, const ObjectType *type, size_t extra) {
    size_t size = type->size + extra;
    void *object = lua_newuserdatauv(lua, size, type->user_values);
    memset(object, 0, size);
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

    // Fill in a missing argument, or the text that is pushed next would be taken for it.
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
