// draw: the pen, which is what applies to the things drawn next.
#include "sim/api/bindings.h"
#include "sim/bind/check.h"
#include "sim/bind/vec.h"
#include "sim/frame/picture.h"

static int pen_push(lua_State *lua) {
    int index = 1;
    Vec2 offset = {0, 0};
    if (lua_isnoneornil(lua, index))
        index++;
    else
        offset = vec_check_position(lua, &index, "the position");
    double angle = check_optional(lua, index, "the angle", -CHECK_LIMIT, CHECK_LIMIT, 0);
    Vec2 scale = lua_isnoneornil(lua, index + 1) ? (Vec2){1, 1} : vec_check_scale(lua, index + 1);

    DrawList *list = picture_list(lua);
    if (!draw_push(list))
        script_raise(lua, "more than %d deep; does each draw.push have its draw.pop?",
                     DRAW_MAX_DEPTH);
    draw_translate(list, offset);
    draw_rotate(list, angle);
    draw_scale(list, scale);
    return 0;
}

static int pen_pop(lua_State *lua) {
    if (!draw_pop(picture_list(lua))) script_raise(lua, "there was no draw.push to go back to");
    return 0;
}

static int pen_translate(lua_State *lua) {
    int index = 1;
    Vec2 offset = vec_check_position(lua, &index, "the offset");
    draw_translate(picture_list(lua), offset);
    return 0;
}

static int pen_rotate(lua_State *lua) {
    double angle = check_number(lua, 1, "the angle");
    draw_rotate(picture_list(lua), angle);
    return 0;
}

static int pen_scale(lua_State *lua) {
    int index = 1;
    Vec2 factor = lua_isnoneornil(lua, 2) ? vec_check_scale(lua, 1)
                                          : vec_check_position(lua, &index, "the scale");
    draw_scale(picture_list(lua), factor);
    return 0;
}

static int pen_origin(lua_State *lua) {
    DrawPen *pen = &picture_list(lua)->pen;
    pen->transform = MATRIX_IDENTITY;
    pen->body = 0;
    return 0;
}

static int pen_z(lua_State *lua) {
    double z = check_optional(lua, 1, "z", -CHECK_LIMIT, CHECK_LIMIT, 0);
    picture_list(lua)->pen.z = z;
    return 0;
}

static int pen_plane(lua_State *lua) {
    DrawPlane plane = picture_check_plane(lua, 1);
    DrawPen *pen = &picture_list(lua)->pen;
    // A place in the world means nothing on the screen.
    if (draw_plane_is_screen(plane) != draw_plane_is_screen(pen->plane)) pen_origin(lua);
    pen->plane = plane;
    return 0;
}

static int pen_blend(lua_State *lua) {
    DrawBlend blend = lua_isnoneornil(lua, 1) ? DRAW_BLEND_ALPHA : picture_check_blend(lua, 1);
    picture_list(lua)->pen.blend = blend;
    return 0;
}

static int pen_clip(lua_State *lua) {
    if (lua_isnoneornil(lua, 1)) {
        picture_list(lua)->pen.clipped = false;
        return 0;
    }
    int index = 1;
    Vec2 corner = vec_check_position(lua, &index, "the corner");
    double width = check_size(lua, index, "the width");
    double height = check_size(lua, index + 1, "the height");
    draw_clip(picture_list(lua), (DrawRect){corner.x, corner.y, width, height});
    return 0;
}

void bind_draw_pen(lua_State *lua) {
    static const luaL_Reg FUNCTIONS[] = {
        {"push", pen_push},
        {"pop", pen_pop},
        {"translate", pen_translate},
        {"rotate", pen_rotate},
        {"scale", pen_scale},
        {"origin", pen_origin},
        {"z", pen_z},
        {"plane", pen_plane},
        {"blend", pen_blend},
        {"clip", pen_clip},
        {0},
    };
    luaL_setfuncs(lua, FUNCTIONS, 0);
}
