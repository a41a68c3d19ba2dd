// draw: text, and its size.
#include "sim/api/bindings.h"
#include "sim/bind/check.h"
#include "sim/bind/color.h"
#include "sim/bind/vec.h"
#include "sim/frame/picture.h"
#include "sim/media/asset.h"

#define DEFAULT_SIZE 20.0

static bool is_font(Sim *sim, const Blob *blob, Failure *failure) {
    return media_font(sim->media, blob, failure) != NULL;
}

static DrawFont pen_font(const Sim *sim) {
    const DrawList *list = sim->list;
    if (picture_is_open(sim) && list->pen.font) return list->fonts.items[list->pen.font - 1];

    DrawText style = {
        .font = media_default_font(sim->media),
        .size = DEFAULT_SIZE,
        .line_height = 1,
    };
    return (DrawFont){.style = style, .color = COLOR_WHITE};
}

static Color check_color(lua_State *lua, int options) {
    if (!check_option(lua, options, "color")) return pen_font(sim_of(lua)).color;
    return color_check(lua, -1, "color");
}

static DrawText check_style(lua_State *lua, int options) {
    static const char *const OPTIONS[] = {"size", "color", "align",       "valign",
                                          "font", "width", "line_height", NULL};
    static const char *const ACROSS[] = {"left", "center", "right", NULL};
    static const char *const DOWN[] = {"top", "middle", "bottom", NULL};

    Media *media = sim_of(lua)->media;
    lua_settop(lua, options);
    check_options(lua, options, OPTIONS);

    DrawText style = pen_font(sim_of(lua)).style;
    style.size = check_option_range(lua, options, "size", 0, 1e4, style.size);
    style.width = check_option_range(lua, options, "width", 0, CHECK_LIMIT, style.width);
    style.line_height =
        check_option_range(lua, options, "line_height", 0.01, 100, style.line_height);

    // The three choices on each axis stand for anchors of 0, 0.5 and 1.
    if (check_option(lua, options, "align"))
        style.anchor.x = check_choice(lua, -1, "align", ACROSS) / 2.0;
    if (check_option(lua, options, "valign"))
        style.anchor.y = check_choice(lua, -1, "valign", DOWN) / 2.0;

    if (check_option(lua, options, "font"))
        style.font = media_font(media, asset_check(lua, -1, is_font), &(Failure){0});
    return style;
}

static int text_draw(lua_State *lua) {
    int options = 2;
    Vec2 pos = vec_check_position(lua, &options, "the position");
    DrawText style = check_style(lua, options);
    Color color = check_color(lua, options);

    size_t size = 0;
    const char *text = luaL_tolstring(lua, 1, &size);
    return picture_added(lua, draw_text(picture_list(lua), text, size, pos, &style, color));
}

static int text_size(lua_State *lua) {
    DrawText given = check_style(lua, 2);
    size_t size = 0;
    const char *text = luaL_tolstring(lua, 1, &size);
    if (size > DRAW_MAX_TEXT) script_raise(lua, "a text is limited to %d MB", DRAW_MAX_TEXT >> 20);

    TextStyle style = {
        .font = given.font,
        .size = given.size,
        .width = given.width,
        .line_height = given.line_height,
    };
    Vec2 extent = text_measure(&style, text, size);
    lua_pushnumber(lua, extent.x);
    lua_pushnumber(lua, extent.y);
    return 2;
}

static int text_font(lua_State *lua) {
    if (lua_isnoneornil(lua, 1)) {
        picture_list(lua)->pen.font = 0;
        return 0;
    }

    DrawFont font = {.style = check_style(lua, 1)};
    font.color = check_color(lua, 1);
    return picture_added(lua, draw_font(picture_list(lua), &font));
}

void bind_draw_text(lua_State *lua) {
    static const luaL_Reg FUNCTIONS[] = {
        {"text", text_draw}, {"measure", text_size}, {"font", text_font}, {0}};
    luaL_setfuncs(lua, FUNCTIONS, 0);
}
