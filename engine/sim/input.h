// The state of the keyboard, mouse, pads and fingers, as built up from events. Plain data; zero is
// at rest.
#pragma once

#include "sim/event.h"

enum { INPUT_TEXT_LIMIT = 256, INPUT_DEVICES = 1 + PAD_COUNT };

// Presses and releases are counted, and one of each is seen a tick, so that no tap is lost
// however many fall inside one frame.
typedef struct Button {
    bool held;
    uint8_t presses, releases;
} Button;

// Fingers that have been lifted during a tick count too, so it is more than two hands have.
enum { FINGER_LIMIT = 20, TOUCH_BUTTON_LIMIT = 6, TOUCH_SCREEN_LARGEST = 8192 };

// What a finger works: one of the on-screen controls, or else the mouse, or nothing.
typedef enum TouchRole {
    TOUCH_STICK,
    TOUCH_AIM,
    TOUCH_STICK_COUNT,
    TOUCH_PAUSE = TOUCH_STICK_COUNT,
    TOUCH_FIRST_BUTTON,
    TOUCH_CONTROL_LIMIT = TOUCH_FIRST_BUTTON + TOUCH_BUTTON_LIMIT,
    TOUCH_MOUSE = TOUCH_CONTROL_LIMIT,
    TOUCH_FREE
} TouchRole;

typedef struct Finger {
    uint16_t id;
    bool pressed, released; // since the last tick
    TouchRole role;
    Vec2 pos, start;
} Finger;

typedef struct InputState {
    Button buttons[INPUT_DEVICES][KEY_LIMIT]; // device 0 is the keyboard and mouse; then the pads
    double axes[PAD_COUNT][AXIS_COUNT];
    bool connected[PAD_COUNT];
    Vec2 mouse, mouse_delta;
    bool has_mouse; // its first position is no move
    double wheel;
    char text[INPUT_TEXT_LIMIT];
    Vec2 screen;                  // the touch screen's size in whole points, or zero
    Finger fingers[FINGER_LIMIT]; // in the order that they landed
    int finger_count;
    // Each tick works these out from the fingers, as it does their roles.
    Button touch_buttons[TOUCH_CONTROL_LIMIT];
    Vec2 touch_sticks[TOUCH_STICK_COUNT];
} InputState;

void button_set(Button *button, bool down);
// Ignores an event that is not input, or whose numbers are out of range.
void input_apply(InputState *input, const Event *event);
// Forgets what the tick that has just run has seen.
void input_end_tick(InputState *input);

// Calls `emit` with the events that bring what is held in `from` to what is held in `to`.
void input_catch_up(const InputState *from, const InputState *to,
                    void (*emit)(void *context, const Event *event), void *context);
