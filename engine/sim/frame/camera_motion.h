// What moves the camera, other than the scene's own assignments.
#pragma once

#include "sim/game/game.h"

// The body that it follows, which may have been removed; or NULL.
const BodyObject *camera_followed(lua_State *lua);
// The wheel and the right button, before the scene's code.
void camera_take_controls(Game *game);
// Following, and the decay of the shake, after it.
void camera_move(lua_State *lua, double dt);
// The camera with its shake.
Camera camera_shown(const Game *game);
// Moves the view into `camera.bounds`.
void camera_keep_in_bounds(Game *game);
