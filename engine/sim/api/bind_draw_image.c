// draw: images and sprites.
#include "sim/api/bindings.h"
#include "sim/bind/check.h"
#include "sim/bind/color.h"
#include "sim/bind/vec.h"
#include "sim/frame/picture.h"
#include "sim/media/sprite.h"

static DrawRect check_part(lua_State *lua, int index, const Image *image) {
    static const char *const NAMES[] = {"x", "y", "width", "height"};
    double parts[COUNT_OF(NAMES)];
    for (size_t i = 0; i < COUNT_OF(NAMES); i++, lua_pop(lua, 1)) {
        if (!check_option(lua, index, NAMES[i])) lua_rawgeti(lua, index, (lua_Integer)i + 1);
        parts[i] = check_size(lua, -1, "each of a frame's x, y, width and height");
    }

    if (parts[0] + parts[2] > image->width || parts[1] + parts[3] > image->height)
        script_raise(lua, "the frame reaches outside %s, which is %dx%d pixels", image->blob->path,
                     image->width, image->height);
    return (DrawRect){parts[0], parts[1], parts[2], parts[3]};
}

static int image_draw(lua_State *lua) {
    static const char *const OPTIONS[] = {"frame", "color", "angle", "scale",
                                          "flip",  "pivot", "time",  NULL};

    Sim *sim = sim_of(lua);
    Sprite sprite = sprite_check(lua, 1, "the image");
    int options = 2;
    int part = 0;
    Vec2 pos = vec_check_position(lua, &options, "the position");

    double angle = 0;
    double time = sim->game->time.now;
    Color tint = COLOR_WHITE;
    if (check_options(lua, options, OPTIONS)) {
        sprite_take_pose(lua, options, &sprite);
        angle = check_option_range(lua, options, "angle", -CHECK_LIMIT, CHECK_LIMIT, angle);
        time = check_option_range(lua, options, "time", -CHECK_LIMIT, CHECK_LIMIT, time);
        if (check_option(lua, options, "color")) tint = color_check(lua, -1, "color");
        if (check_option(lua, options, "frame")) {
            if (lua_istable(lua, -1))
                part = lua_gettop(lua);
            else
                sprite_take_frame(lua, -1, &sprite);
        }
    }

    DrawSprite shown = sprite_show(sim, &sprite, time);
    if (part) shown.frame = check_part(lua, part, shown.image);
    return picture_added(lua, draw_image(picture_canvas(lua), &shown, pos, angle, tint));
}

void bind_draw_image(lua_State *lua) {
    lua_pushcfunction(lua, image_draw);
    lua_setfield(lua, -2, "image");
}
