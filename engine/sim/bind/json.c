#include "sim/bind/json.h"

#include "maps/library.h"
#include "script/script.h"
#include "sim/bind/vec.h"

#include <jansson.h>

static void push_list(lua_State *lua, const json_t *list, const Vec2 *origin) {
    lua_createtable(lua, (int)json_array_size(list), 0);
    for (size_t i = 0; i < json_array_size(list); i++) {
        json_push(lua, json_array_get(list, i), origin);
        lua_rawseti(lua, -2, (lua_Integer)i + 1);
    }
}

static void push_object(lua_State *lua, json_t *object, const Vec2 *origin) {
    const json_t *point = origin ? json_object_get(object, MAP_POINT_KEY) : NULL;
    if (point) {
        Vec2 offset = {json_number_value(json_array_get(point, 0)),
                       json_number_value(json_array_get(point, 1))};
        vec_push(lua, vec2_add(*origin, offset));
        return;
    }

    lua_createtable(lua, 0, (int)json_object_size(object));
    for (void *entry = json_object_iter(object); entry;
         entry = json_object_iter_next(object, entry)) {
        lua_pushstring(lua, json_object_iter_key(entry));
        json_push(lua, json_object_iter_value(entry), origin);
        lua_rawset(lua, -3);
    }
}

void json_push(lua_State *lua, const json_t *value, const Vec2 *origin) {
    luaL_checkstack(lua, 4, "JSON nests too deeply");
    switch (json_typeof(value)) {
    case JSON_OBJECT: push_object(lua, (json_t *)value, origin); break;
    case JSON_ARRAY: push_list(lua, value, origin); break;
    case JSON_STRING:
        lua_pushlstring(lua, json_string_value(value), json_string_length(value));
        break;
    case JSON_INTEGER: lua_pushinteger(lua, json_integer_value(value)); break;
    case JSON_REAL: lua_pushnumber(lua, json_real_value(value)); break;
    case JSON_NULL: lua_pushnil(lua); break;
    default: lua_pushboolean(lua, json_is_true(value));
    }
}

void json_push_properties(lua_State *lua, const json_t *properties, Vec2 origin) {
    script_poll(lua);
    if (properties)
        json_push(lua, properties, &origin);
    else
        lua_newtable(lua);
}
