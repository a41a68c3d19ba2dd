// Making a tick's draw list: the scene's own drawing, and the default looks of what is in the
// world.
#pragma once

#include "sim/entities/parts.h"

// Starts a list. From here until picture_finish, the scene may draw.
void picture_begin(Sim *sim);
// Adds everything. Without `with_scene`, none of the scene's code is run.
void picture_draw(lua_State *lua, bool with_scene);
// Makes the list the last frame, if frames are wanted.
void picture_finish(Sim *sim);

// Adds each body's position to its trail; once a tick in which time passes.
void picture_extend_trails(lua_State *lua);

// For the bindings: the list to add to, with the caller's line as its site. Raises outside a tick.
DrawList *picture_list(lua_State *lua);
// The same, for what belongs to a whole frame. It raises while a canvas is being painted.
DrawList *picture_frame(lua_State *lua);
// Whether picture_list would succeed.
bool picture_is_open(const Sim *sim);
// Stops the scene if the list was full. Returns 0, a binding's count of results.
int picture_added(lua_State *lua, bool added);

DrawPlane picture_check_plane(lua_State *lua, int index);
DrawBlend picture_check_blend(lua_State *lua, int index);

// Adds the shader whose path is at `path` to the list, and returns its value for a pen or an
// effect. Its uniforms are the fields of the table or body at `values`, which may be nil.
uint32_t picture_add_shader(lua_State *lua, int path, int values);

// The rest is shared by the picture_*.c files.

// `looks` is false while nobody will see the frame.
void picture_draw_bodies(lua_State *lua, bool with_scene, bool looks);
void picture_draw_maps(lua_State *lua);
// What is near a light and casts shadows.
void picture_draw_casters(lua_State *lua);
// A wall's place, and a body's about its centre of mass, for interpolating.
DrawBody picture_wall_frame(const WallGeometry *geometry);
DrawBody picture_body_frame(const World *world, BodyId body);
void picture_draw_walls(lua_State *lua);
// What joints show under the bodies. Returns whether any has pins, to show over them.
bool picture_draw_links(lua_State *lua);
void picture_draw_pins(lua_State *lua);
// Readies the pen for a wall or a joint, by its index in the physics. NULL if none is to be seen.
const Part *picture_begin_part(lua_State *lua, RegistrySlot slot, uint32_t index);
