// Shapes and text for the overlay. Lua works in the layout's units, and the list in pixels, on
// which rectangles and text are placed exactly.
#include "tools/editor/bridge.h"

#include <string.h>

#define FARTHEST 1e6

static double check_length(lua_State *lua, int index) {
    double length = luaL_checknumber(lua, index) * tools_of(lua)->scale;
    luaL_argcheck(lua, !isnan(length), index, "not a number");
    return fmin(fmax(length, -FARTHEST), FARTHEST);
}

Vec2 bridge_check_point(lua_State *lua, int index) {
    return (Vec2){check_length(lua, index), check_length(lua, index + 1)};
}

Color bridge_check_color(lua_State *lua, int index) {
    uint32_t bits = (uint32_t)luaL_checkinteger(lua, index);
    return (Color){(uint8_t)(bits >> 24), (uint8_t)(bits >> 16), (uint8_t)(bits >> 8),
                   (uint8_t)bits};
}

static double optional_size(lua_State *lua, int index) {
    return lua_isnoneornil(lua, index) ? 0 : fmax(0, check_length(lua, index));
}

// The first four arguments, with each edge on a whole pixel.
static DrawRect check_rect(lua_State *lua) {
    Vec2 least = bridge_check_point(lua, 1);
    Vec2 size = bridge_check_point(lua, 3);
    double x = round(least.x);
    double y = round(least.y);
    return (DrawRect){
        .x = x,
        .y = y,
        .width = fmax(0, round(least.x + size.x) - x),
        .height = fmax(0, round(least.y + size.y) - y),
    };
}

static DrawList *list_of(lua_State *lua) {
    return &tools_of(lua)->overlay;
}

static int rect(lua_State *lua) {
    DrawRect area = check_rect(lua);
    if (area.width > 0 && area.height > 0)
        draw_rect(list_of(lua), area, optional_size(lua, 6), ceil(optional_size(lua, 7) - 0.5),
                  bridge_check_color(lua, 5));
    return 0;
}

static int circle(lua_State *lua) {
    Vec2 center = bridge_check_point(lua, 1);
    double radius = optional_size(lua, 3);
    double width = optional_size(lua, 5);

    if (width > 0)
        draw_ring(list_of(lua), center, radius, width, bridge_check_color(lua, 4));
    else
        draw_circle(list_of(lua), center, radius, bridge_check_color(lua, 4));
    return 0;
}

// shape({ x1, y1, x2, y2, ... }, color, width): a polyline, or without a width, a polygon.
static int shape(lua_State *lua) {
    Buffer *scratch = &tools_of(lua)->scratch;
    luaL_checktype(lua, 1, LUA_TTABLE);
    Color color = bridge_check_color(lua, 2);
    double width = optional_size(lua, 3);
    size_t count = lua_rawlen(lua, 1) / 2;
    if (count < (width > 0 ? 2 : 3)) return 0;

    // The stack holds the three arguments, then one point's x and y.
    buffer_resize(scratch, count * sizeof(Vec2));
    Vec2 *points = (Vec2 *)(void *)scratch->data;
    lua_settop(lua, 3);
    for (size_t i = 0; i < count; i++) {
        lua_rawgeti(lua, 1, 2 * (lua_Integer)i + 1);
        lua_rawgeti(lua, 1, 2 * (lua_Integer)i + 2);
        points[i] = bridge_check_point(lua, 4);
        lua_pop(lua, 2);
    }

    if (width > 0)
        draw_polyline(list_of(lua), points, count, false, width, color);
    else
        draw_polygon(list_of(lua), points, count, color);
    return 0;
}

// A font is { size, is_mono }.
static TextStyle check_font(lua_State *lua, int index) {
    const Tools *tools = tools_of(lua);
    luaL_checktype(lua, index, LUA_TTABLE);
    lua_getfield(lua, index, "size");
    lua_getfield(lua, index, "is_mono");
    TextStyle style = {
        .font = lua_toboolean(lua, -1) ? tools->mono : tools->sans,
        .size = check_length(lua, -2),
    };
    lua_pop(lua, 2);
    return style;
}

static int measure(lua_State *lua) {
    size_t size = 0;
    const char *string = luaL_checklstring(lua, 1, &size);
    TextStyle style = check_font(lua, 2);
    lua_pushnumber(lua, text_measure(&style, string, size).x / tools_of(lua)->scale);
    return 1;
}

static int text(lua_State *lua) {
    size_t size = 0;
    const char *string = luaL_checklstring(lua, 1, &size);
    TextStyle style = check_font(lua, 2);
    Vec2 pos = bridge_check_point(lua, 3);

    DrawText look = {
        .font = style.font,
        .size = style.size,
        .anchor = {luaL_optnumber(lua, 6, 0), 0.5},
    };
    if (size > 0) draw_text(list_of(lua), string, size, pos, &look, bridge_check_color(lua, 5));
    return 0;
}

static int wrap(lua_State *lua) {
    size_t size = 0;
    const char *rest = luaL_checklstring(lua, 1, &size);
    const char *end = rest + size;
    TextStyle style = check_font(lua, 2);
    style.width = fmax(optional_size(lua, 3), style.size);

    lua_newtable(lua);
    while (rest) {
        TextLine line = text_next_line(&style, &rest, end);
        lua_pushlstring(lua, line.start, (size_t)(line.end - line.start));
        table_append(lua, -2);
    }
    return 1;
}

static int clip(lua_State *lua) {
    DrawList *list = list_of(lua);
    list->pen.clipped = false;
    if (!lua_isnoneornil(lua, 1)) draw_clip(list, check_rect(lua));
    return 0;
}

void bridge_open_draw(lua_State *lua) {
    static const luaL_Reg FUNCTIONS[] = {
        {"rect", rect},       {"circle", circle}, {"shape", shape}, {"text", text},
        {"measure", measure}, {"wrap", wrap},     {"clip", clip},   {0}};
    luaL_setfuncs(lua, FUNCTIONS, 0);
}
