// draw: pictures of their own. A layer lasts for a frame, and a canvas until it is cleared.
#include "sim/api/bindings.h"
#include "sim/bind/check.h"
#include "sim/frame/picture.h"
#include "sim/media/canvas.h"

#include <string.h>

static uint32_t check_layer_shader(lua_State *lua, int options) {
    int top = lua_gettop(lua);
    if (check_option(lua, options, "uniforms"))
        check_table(lua, -1, "uniforms");
    else
        lua_pushnil(lua);

    bool has_shader = check_option(lua, options, "shader") && lua_toboolean(lua, -1);
    uint32_t shader = has_shader ? picture_add_shader(lua, top + 2, top + 1) : 0;
    lua_settop(lua, top);
    return shader;
}

static int layer_draw(lua_State *lua) {
    static const char *const OPTIONS[] = {"opacity", "blend", "shader", "uniforms", NULL};
    if (lua_isfunction(lua, 1) && lua_isnone(lua, 2)) {
        lua_pushnil(lua);
        lua_insert(lua, 1);
    }
    lua_settop(lua, 2);
    check_options(lua, 1, OPTIONS);
    check_function(lua, 2, "what to draw");

    // A fade that overshoots a little is no mistake.
    double opacity = check_option_range(lua, 1, "opacity", -CHECK_LIMIT, CHECK_LIMIT, 1);
    opacity = maths_clamp(opacity, 0, 1);

    DrawList *list = picture_list(lua);
    DrawPen outer = list->pen;
    int depth = list->depth;
    DrawBlend blend = check_option(lua, 1, "blend") ? picture_check_blend(lua, -1) : outer.blend;
    if (list->layer_count == DRAW_MAX_LAYERS || list->layer_depth == DRAW_MAX_LAYER_DEPTH)
        script_raise(lua, "a frame is limited to %d layers, %d deep in one another",
                     DRAW_MAX_LAYERS, DRAW_MAX_LAYER_DEPTH);
    picture_added(lua, draw_layer_begin(list, opacity, blend, check_layer_shader(lua, 1)));

    lua_settop(lua, 2);
    bool succeeded = script_try(lua);
    draw_layer_end(list, &outer);
    list->depth = depth;
    return succeeded ? 0 : lua_error(lua);
}

static int check_side(lua_State *lua, int index, const char *what) {
    return (int)ceil(check_range(lua, index, what, 1, CANVAS_MAX_SIDE));
}

static int canvas_make(lua_State *lua) {
    int width = check_side(lua, 1, "the width");
    canvas_push(lua, width, check_side(lua, 2, "the height"));
    return 1;
}

static int method_paint(lua_State *lua) {
    object_self(lua, &CANVAS_TYPE);
    lua_settop(lua, 2);
    check_function(lua, 2, "what to draw");
    canvas_paint(lua, 1);
    return 1;
}

static int method_clear(lua_State *lua) {
    object_self(lua, &CANVAS_TYPE);
    lua_settop(lua, 1);
    canvas_clear(lua, 1);
    return 1;
}

static int canvas_index(lua_State *lua) {
    const Painting *painting = &((const Canvas *)lua_touserdata(lua, 1))->node->painting;
    const char *name = lua_type(lua, 2) == LUA_TSTRING ? lua_tostring(lua, 2) : "";

    if (strcmp(name, "width") == 0)
        lua_pushinteger(lua, painting->width);
    else if (strcmp(name, "height") == 0)
        lua_pushinteger(lua, painting->height);
    else
        lua_getfield(lua, lua_upvalueindex(1), name);
    return 1;
}

void bind_draw_layer(lua_State *lua) {
    static const luaL_Reg METAMETHODS[] = {{"__index", canvas_index}, {0}};
    static const luaL_Reg METHODS[] = {{"paint", method_paint}, {"clear", method_clear}, {0}};
    object_register(lua, &CANVAS_TYPE, METAMETHODS, METHODS);

    static const luaL_Reg FUNCTIONS[] = {{"layer", layer_draw}, {"canvas", canvas_make}, {0}};
    luaL_setfuncs(lua, FUNCTIONS, 0);
}
