#include "sim/bind/color.h"

#include "sim/bind/check.h"

#include <string.h>

static void describe(const void *object, Buffer *text) {
    Color color = ((const ColorObject *)object)->value;
    buffer_printf(text, "#%02x%02x%02x", color.r, color.g, color.b);
    if (color.a != UINT8_MAX) buffer_printf(text, "%02x", color.a);
}

static void hash(const void *object, Hasher *hasher) {
    hash_bytes(hasher, &((const ColorObject *)object)->value, sizeof(Color));
}

const ObjectType COLOR_TYPE = {
    .name = "color",
    .size = sizeof(ColorObject),
    .is_immutable = true,
    .describe = describe,
    .hash = hash,
};

void color_push(lua_State *lua, Color value) {
    ((ColorObject *)object_new(lua, &COLOR_TYPE))->value = value;
}

Color color_check(lua_State *lua, int index, const char *what) {
    const ColorObject *object = object_test(lua, index, &COLOR_TYPE);
    if (object) return object->value;
    if (lua_type(lua, index) != LUA_TSTRING)
        check_fail_value(lua, index, what, "a name, \"#rrggbb\" or color.rgb(r, g, b)");

    Color color;
    Failure failure;
    if (!color_parse(check_string(lua, index, what), &color, &failure))
        script_raise(lua, "%s", failure.message);
    return color;
}

Color color_check_optional(lua_State *lua, int index, Color fallback) {
    return lua_isnoneornil(lua, index) ? fallback : color_check(lua, index, "the color");
}

static int return_color(lua_State *lua, Color color) {
    color_push(lua, color);
    return 1;
}

// A value a little over 1 comes from ordinary arithmetic, and is clamped later. One far over it was
// surely meant on a scale of 0 to 255, so it is refused.
static double check_component(lua_State *lua, int index, const char *what) {
    double value = check_number(lua, index, what);
    if (value > 16) check_fail_value(lua, index, what, "from 0 to 1");
    return value;
}

static double optional_alpha(lua_State *lua) {
    return lua_isnoneornil(lua, 4) ? 1 : check_component(lua, 4, "alpha");
}

static int make_rgb(lua_State *lua) {
    double red = check_component(lua, 1, "red");
    double green = check_component(lua, 2, "green");
    double blue = check_component(lua, 3, "blue");
    return return_color(lua, color_rgb(red, green, blue, optional_alpha(lua)));
}

static int make_hsv(lua_State *lua) {
    double hue = check_number(lua, 1, "the hue");
    double saturation = check_component(lua, 2, "the saturation");
    double value = check_component(lua, 3, "the value");
    return return_color(lua, color_hsv(hue, saturation, value, optional_alpha(lua)));
}

static int make_mix(lua_State *lua) {
    Color from = color_check(lua, 1, "the first color");
    Color to = color_check(lua, 2, "the second color");
    double fraction = check_number(lua, 3, "the share");
    return return_color(lua, color_mix(from, to, fraction));
}

static int make_faded(lua_State *lua) {
    Color color = color_check(lua, 1, "the color");
    double alpha = check_number(lua, 2, "the opacity") * color.a / UINT8_MAX;
    color.a = color_rgb(0, 0, 0, alpha).a; // clamped and rounded as any component is
    return return_color(lua, color);
}

static int make_from_palette(lua_State *lua) {
    lua_Integer index = check_integer(lua, 1, "the index", LUA_MININTEGER, LUA_MAXINTEGER);

    // C's remainder is negative for a negative index, and one more turn makes it positive.
    lua_Integer wrapped = index % COLOR_PALETTE_SIZE + COLOR_PALETTE_SIZE;
    return return_color(lua, color_palette((uint64_t)wrapped));
}

static int color_index(lua_State *lua) {
    if (lua_type(lua, 2) != LUA_TSTRING || lua_rawlen(lua, 2) != 1) return 0;

    Color color = ((const ColorObject *)lua_touserdata(lua, 1))->value;
    double component;
    switch (*lua_tostring(lua, 2)) {
    case 'r': component = color.r; break;
    case 'g': component = color.g; break;
    case 'b': component = color.b; break;
    case 'a': component = color.a; break;
    default: return 0;
    }

    lua_pushnumber(lua, component / UINT8_MAX);
    return 1;
}

static int color_equal(lua_State *lua) {
    const ColorObject *a = object_test(lua, 1, &COLOR_TYPE);
    const ColorObject *b = object_test(lua, 2, &COLOR_TYPE);
    lua_pushboolean(lua, a && b && memcmp(&a->value, &b->value, sizeof(Color)) == 0);
    return 1;
}

void color_push_module(lua_State *lua) {
    static const luaL_Reg METAMETHODS[] = {{"__index", color_index}, {"__eq", color_equal}, {0}};
    static const luaL_Reg FUNCTIONS[] = {
        {"rgb", make_rgb},
        {"hsv", make_hsv},
        {"mix", make_mix},
        {"fade", make_faded},
        {"palette", make_from_palette},
        {0},
    };
    object_register(lua, &COLOR_TYPE, METAMETHODS, NULL);
    luaL_newlib(lua, FUNCTIONS);
}
