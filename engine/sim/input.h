// The state of the keyboard, mouse and pads, as built up from events. Plain data; zero is at rest.
#pragma once

#include "sim/event.h"

enum { INPUT_TEXT_LIMIT = 256, INPUT_DEVICES = 1 + PAD_COUNT };

// Presses and releases are counted, and one of each is seen a tick, so that no tap is lost
// however many fall inside one frame.
typedef struct Button {
    bool held;
    uint8_t presses, releases;
} Button;

typedef struct InputState {
    Button buttons[INPUT_DEVICES][KEY_LIMIT]; // device 0 is the keyboard and mouse; then the pads
    double axes[PAD_COUNT][AXIS_COUNT];
    bool connected[PAD_COUNT];
    Vec2 mouse, mouse_delta;
    bool has_mouse; // its first position is no move
    double wheel;
    char text[INPUT_TEXT_LIMIT];
} InputState;

// Ignores an event that is not input, or whose numbers are out of range.
void input_apply(InputState *input, const Event *event);
// Forgets what the tick that has just run has seen.
void input_end_tick(InputState *input);

// Calls `emit` with the events that bring what is held in `from` to what is held in `to`.
void input_catch_up(const InputState *from, const InputState *to,
                    void (*emit)(void *context, const Event *event), void *context);
