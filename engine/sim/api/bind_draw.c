// draw: shapes.
#include "sim/api/bindings.h"
#include "sim/bind/check.h"
#include "sim/bind/color.h"
#include "sim/bind/shape.h"
#include "sim/bind/vec.h"
#include "sim/frame/picture.h"
#include "sim/shape_drawing.h"

#define DEFAULT_WIDTH 2.0

static double optional_width(lua_State *lua, int index) {
    return check_optional(lua, index, "the width", 0, CHECK_LIMIT, DEFAULT_WIDTH);
}

static Color optional_color(lua_State *lua, int index) {
    return color_check_optional(lua, index, COLOR_WHITE);
}

static int disc(lua_State *lua, bool (*draw)(DrawList *, Vec2, double, Color)) {
    int index = 1;
    Vec2 center = vec_check_position(lua, &index, "the position");
    double radius = check_size(lua, index, "the radius");
    Color color = optional_color(lua, index + 1);
    return picture_added(lua, draw(picture_list(lua), center, radius, color));
}

static int shape_circle(lua_State *lua) {
    return disc(lua, draw_circle);
}

static int shape_glow(lua_State *lua) {
    return disc(lua, draw_soft_circle);
}

static int shape_ellipse(lua_State *lua) {
    int index = 1;
    Vec2 center = vec_check_position(lua, &index, "the position");
    Vec2 size = vec_check_position(lua, &index, "the size");
    if (size.x < 0 || size.y < 0) script_raise(lua, "an ellipse's size cannot be negative");
    Color color = optional_color(lua, index);
    return picture_added(lua, draw_ellipse(picture_list(lua), center, size, color));
}

static int shape_ring(lua_State *lua) {
    int index = 1;
    Vec2 center = vec_check_position(lua, &index, "the position");
    double radius = check_size(lua, index, "the radius");
    Color color = optional_color(lua, index + 1);
    double width = optional_width(lua, index + 2);
    return picture_added(lua, draw_ring(picture_list(lua), center, radius, width, color));
}

static int shape_arc(lua_State *lua) {
    int index = 1;
    Vec2 center = vec_check_position(lua, &index, "the position");
    double radius = check_size(lua, index, "the radius");
    double from = check_number(lua, index + 1, "the first angle");
    double to = check_number(lua, index + 2, "the second angle");
    Color color = optional_color(lua, index + 3);
    double width = optional_width(lua, index + 4);
    return picture_added(lua, draw_arc(picture_list(lua), center, radius, from, to, width, color));
}

static int stroke(lua_State *lua, bool (*draw)(DrawList *, Vec2, Vec2, double, Color)) {
    int index = 1;
    Vec2 from = vec_check_position(lua, &index, "the start");
    Vec2 to = vec_check_position(lua, &index, "the end");
    Color color = optional_color(lua, index);
    double width = optional_width(lua, index + 1);
    return picture_added(lua, draw(picture_list(lua), from, to, width, color));
}

static int shape_line(lua_State *lua) {
    return stroke(lua, draw_line);
}

static int shape_arrow(lua_State *lua) {
    return stroke(lua, draw_arrow);
}

// A corner, a width and a height at *index, which moves past them.
static DrawRect check_rect(lua_State *lua, int *index) {
    Vec2 corner = vec_check_position(lua, index, "the corner");
    double width = check_number(lua, (*index)++, "the width");
    double height = check_number(lua, (*index)++, "the height");
    return (DrawRect){corner.x + fmin(width, 0), corner.y + fmin(height, 0), fabs(width),
                      fabs(height)};
}

static int shape_rect(lua_State *lua) {
    static const char *const OPTIONS[] = {"radius", "outline", NULL};
    int index = 1;
    DrawRect rect = check_rect(lua, &index);
    Color color = optional_color(lua, index);
    check_options(lua, index + 1, OPTIONS);
    double radius = check_option_range(lua, index + 1, "radius", 0, CHECK_LIMIT, 0);
    double outline = check_option_range(lua, index + 1, "outline", 0, CHECK_LIMIT, 0);
    return picture_added(lua, draw_rect(picture_list(lua), rect, radius, outline, color));
}

static int shape_gradient(lua_State *lua) {
    int index = 1;
    DrawRect rect = check_rect(lua, &index);
    Color top = color_check(lua, index, "the top color");
    Color bottom = color_check(lua, index + 1, "the bottom color");
    return picture_added(lua, draw_gradient(picture_list(lua), rect, top, bottom));
}

static int shape_polygon(lua_State *lua) {
    static const char *const OPTIONS[] = {"outline", NULL};
    size_t count = 0;
    const Vec2 *points = vec_check_points(lua, 1, &sim_of(lua)->scratch, &count);
    Color color = optional_color(lua, 2);
    check_options(lua, 3, OPTIONS);
    double outline = check_option_range(lua, 3, "outline", 0, CHECK_LIMIT, 0);
    DrawList *list = picture_list(lua);
    return picture_added(lua, outline > 0 ? draw_polyline(list, points, count, true, outline, color)
                                          : draw_polygon(list, points, count, color));
}

static int shape_value(lua_State *lua) {
    static const char *const OPTIONS[] = {"pos", "angle", "outline", NULL};
    PlacedShape placed = {.shape = shape_check(lua, 1, "the shape")};
    Color color = optional_color(lua, 2);
    lua_settop(lua, 3);
    check_options(lua, 3, OPTIONS);
    placed.angle = check_option_range(lua, 3, "angle", -CHECK_LIMIT, CHECK_LIMIT, 0);
    double outline = check_option_range(lua, 3, "outline", 0, CHECK_LIMIT, 0);
    if (check_option(lua, 3, "pos")) placed.position = vec_check(lua, -1, "pos");
    return picture_added(lua, shape_draw(picture_list(lua), &placed, outline, color));
}

static int shape_path(lua_State *lua) {
    size_t count = 0;
    const Vec2 *points = vec_check_points(lua, 1, &sim_of(lua)->scratch, &count);
    Color color = optional_color(lua, 2);
    double width = optional_width(lua, 3);
    return picture_added(lua, draw_polyline(picture_list(lua), points, count, false, width, color));
}

void bind_draw(lua_State *lua) {
    static const luaL_Reg FUNCTIONS[] = {
        {"circle", shape_circle},
        {"glow", shape_glow},
        {"gradient", shape_gradient},
        {"ring", shape_ring},
        {"arc", shape_arc},
        {"line", shape_line},
        {"arrow", shape_arrow},
        {"rect", shape_rect},
        {"polygon", shape_polygon},
        {"shape", shape_value},
        {"path", shape_path},
        {"ellipse", shape_ellipse},
        {0},
    };
    luaL_newlib(lua, FUNCTIONS);
    bind_draw_pen(lua);
    bind_draw_text(lua);
    bind_draw_image(lua);
    bind_draw_shader(lua);
    bind_draw_mesh(lua);
    bind_draw_light(lua);
    bind_draw_layer(lua);
}
