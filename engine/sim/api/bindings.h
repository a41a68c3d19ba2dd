// The modules of the Lua API, a file each. api.c lists them, and scripts/api describes them.
#pragma once

#include "sim/game/game.h"

// Pushes the table of a scene's globals.
void api_push(lua_State *lua);

// Each of these pushes the value of one global.
void bind_scene(lua_State *lua);
void bind_geom(lua_State *lua);
void bind_random(lua_State *lua);
void bind_kind(lua_State *lua);
void bind_world(lua_State *lua);
void bind_input(lua_State *lua);
void bind_draw(lua_State *lua);
void bind_particles(lua_State *lua);
void bind_camera(lua_State *lua);
void bind_audio(lua_State *lua);
void bind_storage(lua_State *lua);
void bind_assets(lua_State *lua);
void bind_tweak(lua_State *lua);

// The parts of `world`. All but the first add their functions to the table on top of the stack.
void bind_body(lua_State *lua);
void bind_wall(lua_State *lua);
void bind_map(lua_State *lua);
void bind_joint(lua_State *lua);
void bind_query(lua_State *lua);
void bind_predict(lua_State *lua);
void bind_navigation(lua_State *lua);

// Adds the shapes' constructors to `geom`, on top of the stack.
void bind_shape(lua_State *lua);

// These add parts of `draw` to the table on top of the stack.
void bind_draw_pen(lua_State *lua);
void bind_draw_text(lua_State *lua);
void bind_draw_image(lua_State *lua);
void bind_draw_shader(lua_State *lua);
void bind_draw_mesh(lua_State *lua);
void bind_draw_light(lua_State *lua);
void bind_draw_layer(lua_State *lua);

// The methods of both bodies and walls.
int collider_method_is(lua_State *lua);
int collider_method_to_world(lua_State *lua);
int collider_method_to_local(lua_State *lua);

// input.touches itself.
int bind_touch_list(lua_State *lua);
// Reads the `touch` option of scene.config, which is at an absolute index.
struct Settings;
void bind_touch_check_controls(lua_State *lua, int index, struct Settings *settings);
