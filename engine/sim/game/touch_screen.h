// What fingers do: they work the on-screen controls, and the first of the others is the mouse.
//
// The controls lie on the device's screen, in its points, and not in the scene. So they are as
// large as a thumb at any scene size, and lie in the letterbox's bars where those have room.
#pragma once

#include "sim/game/game.h"

// The least size that a finger can hit, in points, as phones' makers advise.
#define TOUCH_FINGER_SIZE 44.0

// In points.
typedef struct TouchPlace {
    Vec2 center;
    double radius; // 0 for a control that the scene lacks
} TouchPlace;

static inline bool touch_has_screen(const Game *game) {
    return game->input.screen.x > 0;
}

// Gives this tick's fingers their roles, and moves the sticks, the buttons and the mouse.
void touch_read(Game *game);
// These need a touch screen.
TouchPlace touch_place(const Game *game, TouchRole control);
Vec2 touch_to_scene(const Game *game, Vec2 point);
// The logical pixels in a point.
double touch_scale(const Game *game);
