#include "tools/adapter/json.h"

#include "base/buffer.h"
#include "base/utf8.h"

#include <jansson.h>
#include <lauxlib.h>
#include <stdlib.h>

#define ARRAY_TYPE "json.array"

enum { DEPTH_LIMIT = 32 };

// A scene's strings may hold any bytes, and JSON only Unicode.
static json_t *string_of(lua_State *lua, int index) {
    size_t size = 0;
    const char *text = lua_tolstring(lua, index, &size);
    Buffer valid = {0};
    for (const char *end = text + size; text < end;) {
        char bytes[UTF8_MAX_BYTES];
        buffer_append(&valid, bytes, utf8_encode(utf8_decode(&text, end), bytes));
    }

    json_t *string = json_stringn(buffer_text(&valid), valid.size);
    buffer_free(&valid);
    return string;
}

static bool is_array(lua_State *lua) {
    if (!lua_getmetatable(lua, -1)) return lua_rawlen(lua, -1) > 0;
    lua_pop(lua, 1);
    return true;
}

// Of the value on top. It does not raise.
static json_t *json_of(lua_State *lua, int depth) {
    if (lua_isinteger(lua, -1)) return json_integer(lua_tointeger(lua, -1));
    if (lua_type(lua, -1) == LUA_TSTRING) return string_of(lua, -1);
    if (lua_isboolean(lua, -1)) return json_boolean(lua_toboolean(lua, -1));
    if (!lua_istable(lua, -1) || depth == DEPTH_LIMIT) return json_null();

    if (is_array(lua)) {
        json_t *array = json_array();
        for (lua_Integer i = 1; lua_rawgeti(lua, -1, i) != LUA_TNIL; i++, lua_pop(lua, 1))
            json_array_append_new(array, json_of(lua, depth + 1));
        lua_pop(lua, 1);
        return array;
    }

    json_t *object = json_object();
    for (lua_pushnil(lua); lua_next(lua, -2); lua_pop(lua, 1))
        if (lua_type(lua, -2) == LUA_TSTRING)
            json_object_set_new(object, lua_tostring(lua, -2), json_of(lua, depth + 1));
    return object;
}

static int encode(lua_State *lua) {
    lua_settop(lua, 1);
    luaL_checkstack(lua, 3 * DEPTH_LIMIT, NULL);
    json_t *value = json_of(lua, 0);
    char *text = json_dumps(value, JSON_COMPACT | JSON_SORT_KEYS);
    json_decref(value);

    lua_pushstring(lua, text);
    free(text);
    return 1;
}

static void push_value(lua_State *lua, json_t *value, int depth) {
    if (json_is_string(value)) {
        lua_pushlstring(lua, json_string_value(value), json_string_length(value));
    } else if (json_is_integer(value)) {
        lua_pushinteger(lua, json_integer_value(value));
    } else if (json_is_real(value)) {
        lua_pushnumber(lua, json_real_value(value));
    } else if (json_is_boolean(value)) {
        lua_pushboolean(lua, json_is_true(value));
    } else if (json_is_null(value) || depth == DEPTH_LIMIT) {
        lua_pushnil(lua);
    } else if (json_is_array(value)) {
        lua_newtable(lua);
        luaL_setmetatable(lua, ARRAY_TYPE);
        for (size_t i = 0; i < json_array_size(value); i++) {
            json_t *item = json_array_get(value, i);
            push_value(lua, json_is_null(item) ? json_false() : item, depth + 1);
            lua_rawseti(lua, -2, (lua_Integer)i + 1);
        }
    } else {
        lua_newtable(lua);
        for (void *at = json_object_iter(value); at; at = json_object_iter_next(value, at)) {
            push_value(lua, json_object_iter_value(at), depth + 1);
            lua_setfield(lua, -2, json_object_iter_key(at));
        }
    }
}

static int decode(lua_State *lua) {
    size_t size = 0;
    const char *text = luaL_checklstring(lua, 1, &size);
    luaL_checkstack(lua, 3 * DEPTH_LIMIT, NULL);

    json_error_t error;
    json_t *value = json_loadb(text, size, 0, &error);
    if (!value) {
        lua_pushnil(lua);
        lua_pushstring(lua, error.text);
        return 2;
    }

    push_value(lua, value, 0);
    json_decref(value);
    return 1;
}

static int new_array(lua_State *lua) {
    lua_newtable(lua);
    luaL_setmetatable(lua, ARRAY_TYPE);
    return 1;
}

void json_open(lua_State *lua) {
    static const luaL_Reg FUNCTIONS[] = {
        {"encode", encode}, {"decode", decode}, {"array", new_array}, {0}};
    luaL_newmetatable(lua, ARRAY_TYPE);
    lua_pop(lua, 1);
    luaL_setfuncs(lua, FUNCTIONS, 0);
}
