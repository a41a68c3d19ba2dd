// draw: a scene's own GLSL, and the bloom.
#include "sim/api/bindings.h"
#include "sim/bind/check.h"
#include "sim/frame/picture.h"

static uint32_t check_shader(lua_State *lua) {
    lua_settop(lua, 2);
    if (!lua_isnil(lua, 2)) check_table(lua, 2, "the uniforms");
    return picture_add_shader(lua, 1, 2);
}

static int shader_use(lua_State *lua) {
    DrawList *list = picture_list(lua);
    list->pen.shader = lua_toboolean(lua, 1) ? check_shader(lua) : 0;
    return 0;
}

static int add_effect(lua_State *lua, DrawList *list, uint32_t shader) {
    if (!draw_effect(list, shader, list->pen.plane == DRAW_PLANE_HUD))
        script_raise(lua, "a frame is limited to %d effects", DRAW_MAX_EFFECTS);
    return 0;
}

static int shader_effect(lua_State *lua) {
    DrawList *list = picture_frame(lua);
    return add_effect(lua, list, check_shader(lua));
}

static int shader_bloom(lua_State *lua) {
    static const char *const OPTIONS[] = {"strength", "threshold", NULL};
    check_options(lua, 1, OPTIONS);
    float strength = (float)check_option_range(lua, 1, "strength", 0, 100, 1);
    float threshold = (float)check_option_range(lua, 1, "threshold", 0, 1, 0.4);
    DrawList *list = picture_frame(lua);
    uint32_t shader = draw_shader(list, "bloom", NULL);
    picture_added(lua, shader && draw_uniform(list, "strength", &strength, 1) &&
                           draw_uniform(list, "threshold", &threshold, 1));
    return add_effect(lua, list, shader);
}

void bind_draw_shader(lua_State *lua) {
    static const luaL_Reg FUNCTIONS[] = {
        {"shader", shader_use},
        {"effect", shader_effect},
        {"bloom", shader_bloom},
        {0},
    };
    luaL_setfuncs(lua, FUNCTIONS, 0);
}
