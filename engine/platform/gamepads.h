// Gamepads, each keeping its player's number for as long as it stays plugged in.
#pragma once

#include "platform/input_queue.h"

// Zero has no pads yet.
typedef struct Gamepads {
    int devices[PAD_COUNT]; // one more than the system's number for each player's pad, or 0
    unsigned present;       // a bit for each of the system's devices, as of the last poll
} Gamepads;

// Needs an open window.
void gamepads_poll(Gamepads *gamepads, InputQueue *queue);
