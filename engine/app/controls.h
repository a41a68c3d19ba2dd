// What a window's events mean to a game.
#pragma once

#include "base/letterbox.h"
#include "platform/event.h"
#include "timeline/timeline.h"

// Sends the game the input that `event` stands for, if any.
void controls_send(Timeline *timeline, WindowSize window, const WindowEvent *event);
