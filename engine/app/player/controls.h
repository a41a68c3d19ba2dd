// What a window's events mean to a game.
#pragma once

#include "base/letterbox.h"
#include "platform/event.h"
#include "timeline/timeline.h"

// Zero has sent nothing, and has no game yet.
typedef struct Controls {
    Timeline *timeline;
    InputState sent;
    bool uses_touch; // from a touch until a key or a button is pressed
} Controls;

// Moves on to another game, and tells it of the pads, the mouse and whatever is held.
void controls_connect(Controls *controls, Timeline *timeline);
// Sends the game the input that `event` stands for, if any.
void controls_send(Controls *controls, WindowSize window, const WindowEvent *event);
// Tells the game the size of its touch screen, or that it has none, whenever that changes.
void controls_follow_screen(Controls *controls, WindowSize window);
