// Delivers the physics' touches to `hit` and `leave`.
#pragma once

#include "sim/game/game.h"

// Calls back for every queued touch, those that the callbacks cause included. Every way into the
// sim ends with this, since the queue is not part of a snapshot.
void touches_deliver(lua_State *lua);
// Keeps the object at `index`, which is being removed, until the touches that name it are gone.
void touches_keep_departed(lua_State *lua, int index, Collider collider);

// Pushes the body or wall.
void touches_push_collider(lua_State *lua, Collider collider);
// Pushes { point, normal, [name] = number }, with room for one more.
void touches_push_contact(lua_State *lua, Vec2 point, Vec2 normal, const char *name, double number);
