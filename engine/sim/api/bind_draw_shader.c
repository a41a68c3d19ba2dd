// draw: a scene's own GLSL, and the bloom. Nothing is compiled here; the renderer reports on that.
#include "sim/api/bindings.h"
#include "sim/bind/bind_color.h"
#include "sim/bind/bind_vec.h"
#include "sim/bind/check.h"
#include "sim/frame/picture.h"
#include "sim/media/bind_assets.h"
#include "sim/media/sprite.h"

#include <string.h>

typedef struct Numbers {
    const GlslUniform *uniform;
    float items[DRAW_MAX_UNIFORM_VALUES];
    size_t count;
} Numbers;

static bool is_shader(Sim *sim, const Blob *blob, Failure *failure) {
    return media_glsl(sim->media, blob, failure) != NULL;
}

static Glsl *check_glsl(lua_State *lua, int index) {
    Failure failure;
    if (lua_type(lua, index) != LUA_TSTRING)
        check_fail_value(lua, index, "the shader", "the path of a GLSL file");
    return media_glsl(sim_of(lua)->media, asset_check(lua, index, is_shader), &failure);
}

void picture_check_shader(lua_State *lua, int value) {
    if (lua_toboolean(lua, value)) check_glsl(lua, value);
}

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
        picture_added(lua, draw_uniform_image(sim->canvas, uniform->name,
                                              sprite_show(sim, &sprite, 0).image));
        return;
    }
    Numbers numbers;
    numbers.uniform = uniform;
    numbers.count = 0;
    flatten(lua, &numbers, 2);
    picture_added(lua, draw_uniform(sim->canvas, uniform->name, numbers.items, numbers.count));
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
    DrawList *list = sim_of(lua)->canvas;
    Glsl *glsl = check_glsl(lua, path);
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

static uint32_t check_shader(lua_State *lua) {
    lua_settop(lua, 2);
    if (!lua_isnil(lua, 2)) check_table(lua, 2, "the uniforms");
    return picture_add_shader(lua, 1, 2);
}

static int shader_use(lua_State *lua) {
    DrawList *list = picture_canvas(lua);
    list->pen.shader = lua_toboolean(lua, 1) ? check_shader(lua) : 0;
    return 0;
}

static int add_effect(lua_State *lua, DrawList *list, uint32_t shader) {
    if (!draw_effect(list, shader, list->pen.plane == DRAW_PLANE_HUD))
        script_raise(lua, "a frame is limited to %d effects", DRAW_MAX_EFFECTS);
    return 0;
}

static int shader_effect(lua_State *lua) {
    DrawList *list = picture_canvas(lua);
    return add_effect(lua, list, check_shader(lua));
}

static int shader_bloom(lua_State *lua) {
    static const char *const OPTIONS[] = {"strength", "threshold", NULL};
    check_options(lua, 1, OPTIONS);
    float strength = (float)check_option_range(lua, 1, "strength", 0, 100, 1);
    float threshold = (float)check_option_range(lua, 1, "threshold", 0, 1, 0.4);
    DrawList *list = picture_canvas(lua);
    uint32_t shader = draw_shader(list, "bloom", NULL);
    picture_added(lua, shader && draw_uniform(list, "strength", &strength, 1) &&
                           draw_uniform(list, "threshold", &threshold, 1));
    return add_effect(lua, list, shader);
}

void bind_draw_shader(lua_State *lua) {
    static const luaL_Reg FUNCTIONS[] = {
        {"shader", shader_use}, {"effect", shader_effect}, {"bloom", shader_bloom}, {0}};
    luaL_setfuncs(lua, FUNCTIONS, 0);
}
