// Gamepads, each keeping its player's number for as long as it stays plugged in.
#pragma once

#include "platform/input_queue.h"

typedef struct PadSlot {
    int device; // one more than the system's number for the player's pad, or 0
    bool has_trigger[2];
} PadSlot;

// Zero has no pads yet.
typedef struct Gamepads {
    PadSlot slots[PAD_COUNT];
    unsigned present; // a bit for each of the system's devices, as of the last poll
} Gamepads;

// Needs an open window.
void gamepads_poll(Gamepads *gamepads, InputQueue *queue);
