// A shader and its uniforms into the draw list.
#include "sim/bind/check.h"
#include "sim/bind/color.h"
#include "sim/bind/vec.h"
#include "sim/frame/picture.h"
#include "sim/game/notes.h"
#include "sim/media/shader.h"
#include "sim/media/sprite.h"

#include <string.h>

typedef struct Numbers {
    const GlslUniform *uniform;
    float items[DRAW_MAX_UNIFORM_VALUES];
    size_t count;
} Numbers;

static void add_number(lua_State *lua, Numbers *numbers, double number) {
    if (numbers->count == DRAW_MAX_UNIFORM_VALUES)
        script_raise(lua, "%s has more than the %d numbers that a uniform can take",
                     numbers->uniform->name, DRAW_MAX_UNIFORM_VALUES);
    numbers->items[numbers->count++] = (float)number;
}

// Adds the value on top of the stack. Lists may nest `depth` deep.
static void flatten(lua_State *lua, Numbers *numbers, int depth) {
    const char *name = numbers->uniform->name;
    int type = lua_type(lua, -1);

    if (type == LUA_TNUMBER) {
        add_number(lua, numbers, check_range(lua, -1, name, -1e30, 1e30));
    } else if (type == LUA_TBOOLEAN) {
        add_number(lua, numbers, lua_toboolean(lua, -1));
    } else if (object_test(lua, -1, &VEC_TYPE)) {
        Vec2 vec = vec_check_within(lua, -1, name, 1e30);
        add_number(lua, numbers, vec.x);
        add_number(lua, numbers, vec.y);
    } else if (type == LUA_TSTRING || object_test(lua, -1, &COLOR_TYPE)) {
        Color color = color_check(lua, -1, name);
        const uint8_t parts[] = {color.r, color.g, color.b, color.a};
        for (int i = 0; i < (numbers->uniform->is_vec3 ? 3 : 4); i++)
            add_number(lua, numbers, parts[i] / 255.0);
    } else if (type == LUA_TTABLE && depth > 0) {
        for (lua_Integer i = 1; lua_rawgeti(lua, -1, i) != LUA_TNIL; i++, lua_pop(lua, 1))
            flatten(lua, numbers, depth - 1);
        lua_pop(lua, 1);
    } else {
        check_fail_value(lua, -1, name,
                         "a number, boolean, vec or color for its uniform, or a list of those");
    }
}

// Adds the value on top of the stack.
static void add_uniform(lua_State *lua, const GlslUniform *uniform) {
    Sim *sim = sim_of(lua);
    if (uniform->is_sampler) {
        Sprite sprite = sprite_check(lua, -1, uniform->name);
        picture_added(
            lua, draw_uniform_image(sim->list, uniform->name, sprite_show(sim, &sprite, 0).image));
        return;
    }

    Numbers numbers;
    numbers.uniform = uniform;
    numbers.count = 0;
    flatten(lua, &numbers, 2);
    picture_added(lua, draw_uniform(sim->list, uniform->name, numbers.items, numbers.count));
}

// Not an error, because the shader and the script are saved one after the other.
static void warn_of_strays(lua_State *lua, Glsl *glsl, int values) {
    for (lua_pushnil(lua); lua_next(lua, values); lua_pop(lua, 1)) {
        if (lua_type(lua, -2) != LUA_TSTRING)
            script_raise(lua, "uniforms need names, as in { heat = 1 }");
        if (glsl->warned) continue;

        Suggestion suggestion = suggest_begin(lua_tostring(lua, -2));
        size_t i = 0;
        while (i < glsl->uniforms.count &&
               strcmp(glsl->uniforms.items[i].name, suggestion.word) != 0)
            i++;
        if (i < glsl->uniforms.count) continue;

        while (i-- > 0) suggest_offer(&suggestion, glsl->uniforms.items[i].name);
        glsl->warned = true;
        if (suggestion.best)
            game_warn(lua, "%s has no uniform '%.60s'; did you mean '%s'?", glsl->blob->path,
                      suggestion.word, suggestion.best);
        else
            game_warn(lua, "%s has no uniform '%.60s'", glsl->blob->path, suggestion.word);
    }
}

uint32_t picture_add_shader(lua_State *lua, int path, int values) {
    DrawList *list = sim_of(lua)->list;
    Glsl *glsl = shader_check(lua, path);
    bool is_table = lua_istable(lua, values);
    if (is_table) warn_of_strays(lua, glsl, values);

    picture_added(lua, draw_shader(list, glsl->blob->path, glsl->blob->data));
    int top = lua_gettop(lua);
    for (size_t i = 0; i < glsl->uniforms.count && !lua_isnil(lua, values);
         i++, lua_settop(lua, top)) {
        const GlslUniform *uniform = &glsl->uniforms.items[i];
        // No code of the scene's runs here, since it could add a shader in the middle of this one.
        if (is_table ? check_option(lua, values, uniform->name)
                     : lua_getfield(lua, values, uniform->name) != LUA_TNIL)
            add_uniform(lua, uniform);
    }
    return draw_shader_end(list);
}
