// draw: images and sprites.
#include "sim/api/bindings.h"
#include "sim/bind/check.h"
#include "sim/bind/color.h"
#include "sim/bind/vec.h"
#include "sim/frame/picture.h"
#include "sim/media/sprite.h"

// One number of a source rectangle, given by name or by position.
static double check_rect_number(lua_State *lua, int table, const char *name, int position) {
    if (!check_option(lua, table, name)) lua_rawgeti(lua, table, position);
    double number = check_size(lua, -1, "each of a frame's x, y, width and height");
    lua_pop(lua, 1);
    return number;
}

static DrawRect check_source_rect(lua_State *lua, int table, const Sprite *sprite,
                                  const Image *image) {
    DrawRect rect;
    rect.x = check_rect_number(lua, table, "x", 1);
    rect.y = check_rect_number(lua, table, "y", 2);
    rect.width = check_rect_number(lua, table, "width", 3);
    rect.height = check_rect_number(lua, table, "height", 4);

    if (rect.x + rect.width > image->width || rect.y + rect.height > image->height)
        script_raise(lua, "the frame reaches outside %s, which is %dx%d pixels",
                     image->blob ? image->blob->path : sprite->path, image->width, image->height);
    return rect;
}

static int image_draw(lua_State *lua) {
    static const char *const OPTIONS[] = {"frame", "color", "angle", "scale",
                                          "flip",  "pivot", "time",  NULL};

    Sim *sim = sim_of(lua);
    Sprite sprite = sprite_check(lua, 1, "the image");
    int options = 2;
    Vec2 pos = vec_check_position(lua, &options, "the position");

    double angle = 0;
    double time = sim->game->time.now;
    Color tint = COLOR_WHITE;
    int source_rect = 0; // its stack index, if `frame` is a table

    if (check_options(lua, options, OPTIONS)) {
        sprite_take_pose(lua, options, &sprite);
        angle = check_option_range(lua, options, "angle", -CHECK_LIMIT, CHECK_LIMIT, angle);
        time = check_option_range(lua, options, "time", -CHECK_LIMIT, CHECK_LIMIT, time);
        if (check_option(lua, options, "color")) tint = color_check(lua, -1, "color");
        if (check_option(lua, options, "frame")) {
            if (lua_istable(lua, -1))
                source_rect = lua_gettop(lua);
            else
                sprite_take_frame(lua, -1, &sprite);
        }
    }

    DrawSprite shown = sprite_show(sim, &sprite, time);
    if (source_rect) shown.frame = check_source_rect(lua, source_rect, &sprite, shown.image);
    return picture_added(lua, draw_image(picture_list(lua), &shown, pos, angle, tint));
}

void bind_draw_image(lua_State *lua) {
    lua_pushcfunction(lua, image_draw);
    lua_setfield(lua, -2, "image");
}
