#include "sim/bind/field.h"

#include "sim/bind/check.h"
#include "sim/bind/color.h"
#include "sim/bind/vec.h"

#include <assert.h>
#include <string.h>

static const char *const AREA_NAMES[] = {"x", "y", "width", "height"};

static void push_area(lua_State *lua, const Area *area) {
    if (area->width == 0) {
        lua_pushnil(lua);
        return;
    }

    const double numbers[] = {area->x, area->y, area->width, area->height};
    lua_createtable(lua, 0, 4);
    for (int i = 0; i < 4; i++) {
        lua_pushnumber(lua, numbers[i]);
        lua_setfield(lua, -2, AREA_NAMES[i]);
    }
}

// The four numbers are given by name or by position, as in world.box.
static Area check_area(lua_State *lua, int index, const char *what) {
    if (!lua_toboolean(lua, index)) return (Area){0};
    index = lua_absindex(lua, index);
    int first = lua_gettop(lua) + 1;

    const ObjectType *type = object_type(lua, index);
    if (type && strcmp(type->name, "map") == 0) {
        lua_getfield(lua, index, "pos");
        Vec2 corner = vec_check(lua, -1, "the map's pos");
        lua_pop(lua, 1);
        lua_pushnumber(lua, corner.x);
        lua_pushnumber(lua, corner.y);
        lua_getfield(lua, index, "width");
        lua_getfield(lua, index, "height");
    } else {
        if (!lua_istable(lua, index))
            check_fail_value(lua, index, what, "{ x, y, width, height }, a map or nil");
        for (int i = 0; i < 4; i++)
            if (!check_option(lua, index, AREA_NAMES[i])) lua_rawgeti(lua, index, i + 1);
    }

    Area area;
    area.x = check_number(lua, first, "x");
    area.y = check_number(lua, first + 1, "y");
    area.width = check_range(lua, first + 2, "width", 1e-3, CHECK_LIMIT);
    area.height = check_range(lua, first + 3, "height", 1e-3, CHECK_LIMIT);
    lua_settop(lua, first - 1);
    return area;
}

void field_push(lua_State *lua, const Field *field, const void *record) {
    const void *place = (const char *)record + field->offset;
    switch (field->type) {
    case FIELD_NUMBER: lua_pushnumber(lua, *(const double *)place); break;
    case FIELD_INTEGER: lua_pushinteger(lua, *(const int *)place); break;
    case FIELD_BOOLEAN: lua_pushboolean(lua, *(const bool *)place); break;
    case FIELD_FLAG: lua_pushboolean(lua, (*(const unsigned *)place & field->flag) != 0); break;
    case FIELD_VEC: vec_push(lua, *(const Vec2 *)place); break;
    case FIELD_COLOR: color_push(lua, *(const Color *)place); break;
    case FIELD_TEXT: lua_pushstring(lua, place); break;
    case FIELD_AREA: push_area(lua, place); break;
    case FIELD_CUSTOM: assert(!"a custom field is its owner's to push");
    }
}

static void store_text(lua_State *lua, const Field *field, char *place, int index) {
    const char *text = check_string(lua, index, field->name);

    size_t length = strlen(text);
    if (length < (size_t)field->low || length > (size_t)field->high)
        script_raise(lua, "%s must be from %g to %g bytes long", field->name, field->low,
                     field->high);

    // The rest is zeroed, so that equal texts are equal bytes.
    strncpy(place, text, field_size(field));
}

void field_store(lua_State *lua, const Field *field, void *record, int index) {
    void *place = (char *)record + field->offset;
    switch (field->type) {
    case FIELD_NUMBER:
        *(double *)place = check_range(lua, index, field->name, field->low, field->high);
        break;
    case FIELD_INTEGER:
        *(int *)place = (int)check_integer(lua, index, field->name, (lua_Integer)field->low,
                                           (lua_Integer)field->high);
        break;
    case FIELD_BOOLEAN: *(bool *)place = check_boolean(lua, index, field->name); break;
    case FIELD_FLAG:
        if (check_boolean(lua, index, field->name))
            *(unsigned *)place |= field->flag;
        else
            *(unsigned *)place &= ~field->flag;
        break;
    case FIELD_VEC: *(Vec2 *)place = vec_check_within(lua, index, field->name, field->high); break;
    case FIELD_COLOR: *(Color *)place = color_check(lua, index, field->name); break;
    case FIELD_TEXT: store_text(lua, field, place, index); break;
    case FIELD_AREA: *(Area *)place = check_area(lua, index, field->name); break;
    case FIELD_CUSTOM: assert(!"a custom field is its owner's to store");
    }
}

size_t field_size(const Field *field) {
    switch (field->type) {
    case FIELD_NUMBER: return sizeof(double);
    case FIELD_INTEGER: return sizeof(int);
    case FIELD_BOOLEAN: return sizeof(bool);
    case FIELD_FLAG: return sizeof(unsigned);
    case FIELD_VEC: return sizeof(Vec2);
    case FIELD_COLOR: return sizeof(Color);
    case FIELD_TEXT: return (size_t)field->high + 1;
    case FIELD_AREA: return sizeof(Area);
    case FIELD_CUSTOM: break;
    }
    return 0;
}

void field_publish(lua_State *lua, const Field *fields, int names) {
    lua_pushvalue(lua, names);
    lua_setfield(lua, -2, "__names");
    lua_pushlightuserdata(lua, (void *)fields);
    lua_setfield(lua, -2, "__fields");
}

const Field *field_find(lua_State *lua, int index, int key) {
    int top = lua_gettop(lua);
    const Field *found = NULL;

    bool has_fields = luaL_getmetafield(lua, index, "__fields") == LUA_TLIGHTUSERDATA &&
                      luaL_getmetafield(lua, index, "__names") == LUA_TTABLE;
    if (has_fields) {
        // The stack: the array of Fields, and the table from a name to its place in that.
        const Field *fields = lua_touserdata(lua, top + 1);
        lua_pushvalue(lua, key);
        lua_Integer place = lua_rawget(lua, top + 2) == LUA_TNUMBER ? lua_tointeger(lua, -1) : -1;
        if (place >= 0) found = &fields[place];
    }

    lua_settop(lua, top);
    return found;
}
