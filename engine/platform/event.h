// What happens to a window, as plain data.
#pragma once

#include "base/keys.h"
#include "base/math/vec2.h"

#include <stdbool.h>
#include <stdint.h>

typedef enum WindowEventType {
    WINDOW_KEY_DOWN, // keys, mouse buttons and pad buttons
    WINDOW_KEY_UP,   // follows every WINDOW_KEY_DOWN, also when focus or the pad is lost
    WINDOW_TEXT,
    WINDOW_MOUSE,
    WINDOW_WHEEL,
    WINDOW_MOUSE_OUT, // the pointer has gone out of the window
    WINDOW_AXIS,
    WINDOW_PAD_ADDED,
    WINDOW_PAD_REMOVED,  // after its buttons are released and its axes are zero
    WINDOW_FINGER_DOWN,  // when it lands, and each time it moves
    WINDOW_FINGER_UP,    // also when the system takes the gesture over
    WINDOW_TOUCH_SCREEN, // the device is mainly used by touch
    WINDOW_FOCUS_LOST,
    WINDOW_DROP,
    WINDOW_CLOSE,
    WINDOW_WARNING,
    WINDOW_GRAPHICS_LOST,    // a browser has taken the GL context away
    WINDOW_GRAPHICS_RESTORED // there is a new one, with nothing of the old in it
} WindowEventType;

enum { MODIFIER_SHIFT = 1, MODIFIER_CONTROL = 2, MODIFIER_ALT = 4, MODIFIER_SUPER = 8 };

typedef struct WindowEvent {
    WindowEventType type;
    Key key;
    Key shortcut; // what the key is with Ctrl: letters follow the layout. May be KEY_NONE
    bool repeat;  // the key was already down
    unsigned modifiers;
    uint32_t code_point;
    // WINDOW_MOUSE, mouse buttons and fingers: the pointer, in window points. WINDOW_WHEEL:
    // notches, with y positive away from the user.
    Vec2 pos;
    int pad; // from 0 to PAD_COUNT - 1
    uint16_t finger;
    Axis axis;
    double value;     // as the pad reports it, with no dead zone
    const char *path; // WINDOW_DROP, and a warning's words; valid until the next window_poll
} WindowEvent;
