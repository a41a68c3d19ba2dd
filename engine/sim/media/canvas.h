// Canvases: pictures that last. One is the list of all that has been drawn on it since it was
// cleared, so it is part of the game, and has no pixels until it is rendered.
#pragma once

#include "sim/bind/object.h"
#include "sim/game/game.h"
#include "sim/media/paintings.h"

enum { CANVAS_MAX_SIDE = 4096, CANVAS_MAX_SIZE = 64 << 20, CANVAS_MAX_DEPTH = 8 };

typedef struct Canvas {
    const ObjectType *type;
    const PaintNode *node; // held by a user value
    uint64_t painted_on;   // 1 + the tick of the run, or 0 if not since it was cleared
} Canvas;

extern const ObjectType CANVAS_TYPE;

// Below, `index` is a canvas's, and is not counted from the top.

void canvas_push(lua_State *lua, int width, int height);
void canvas_clear(lua_State *lua, int index);
// Calls the function on top of the stack, which it pops, and adds what that draws. After an error
// nothing is added.
void canvas_paint(lua_State *lua, int index);

// Call before a canvas is drawn, since it may be drawn on another.
void canvas_hold(lua_State *lua, int index);
// As it is now.
static inline const Image *canvas_image(Sim *sim, const Canvas *canvas) {
    return paintings_image(sim->paintings, canvas->node);
}

// Pushes a table with weak keys, for the sprites that show a canvas.
void canvas_push_sprites(lua_State *lua);
