// draw: lights.
#include "base/math/maths.h"
#include "sim/api/bindings.h"
#include "sim/bind/check.h"
#include "sim/bind/color.h"
#include "sim/bind/vec.h"
#include "sim/frame/picture.h"

#define DEFAULT_SOFTNESS 16.0
// As for particles that are given only an angle.
#define AIMED_SPREAD 0.6

static int light_ambient(lua_State *lua) {
    Color color = color_check(lua, 1, "the color");
    DrawList *list = picture_frame(lua);
    list->ambient = color;
    list->is_lit = true;
    return 0;
}

static int light_add(lua_State *lua) {
    static const char *const OPTIONS[] = {"angle", "spread", "shadows", "softness", NULL};
    int index = 1;
    DrawLight light = {.pos = vec_check_position(lua, &index, "the position")};
    light.radius = check_size(lua, index, "the radius");
    light.color = color_check_optional(lua, index + 1, COLOR_WHITE);

    int options = index + 2;
    check_options(lua, options, OPTIONS);
    light.shadows = check_option_boolean(lua, options, "shadows", true);
    light.softness = check_option_range(lua, options, "softness", 0, 1e4, DEFAULT_SOFTNESS);

    bool is_aimed = check_option(lua, options, "angle");
    light.angle = is_aimed ? fmod(check_number(lua, -1, "angle"), MATHS_TAU) : 0;
    light.spread =
        check_option_range(lua, options, "spread", 0, 7, is_aimed ? AIMED_SPREAD : MATHS_TAU);
    // A beam that has been narrowed to nothing gives no light.
    if (light.spread == 0) light.radius = 0;

    DrawList *list = picture_frame(lua);
    if (list->lights.count == DRAW_MAX_LIGHTS)
        script_raise(lua, "a frame is limited to %d lights", DRAW_MAX_LIGHTS);
    return picture_added(lua, draw_light(list, &light));
}

void bind_draw_light(lua_State *lua) {
    static const luaL_Reg FUNCTIONS[] = {{"ambient", light_ambient}, {"light", light_add}, {0}};
    luaL_setfuncs(lua, FUNCTIONS, 0);
}
