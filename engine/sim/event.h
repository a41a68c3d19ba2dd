// Everything that reaches a game from outside. With the seed and the files, a list of these is the
// whole run.
#pragma once

#include "base/keys.h"
#include "base/math/vec2.h"

#include <stdbool.h>
#include <stdint.h>

typedef enum EventType {
    // Input, which the next tick sees. Applying it cannot fail.
    EVENT_KEY,   // key and down; pad too, for a pad's button
    EVENT_MOUSE, // point, on the logical screen
    EVENT_WHEEL, // value, in notches away from the user
    EVENT_TEXT,  // text
    EVENT_AXIS,  // pad, axis and value, before any dead zone
    EVENT_PAD,   // pad, and down for plugged in
    EVENT_TOUCH, // finger and point, on the logical screen or beyond it; not down once lifted
    EVENT_TOUCH_SCREEN, // point: its size in points, or zero while the player uses none
    // Changes, which run the scene's code at once.
    EVENT_RELOAD,  // revision of the files
    EVENT_EVAL,    // text: a line of Lua
    EVENT_RESTART, // revision, and text: the scene file to start, or NULL for the one that is
                   // running
    EVENT_TYPE_COUNT
} EventType;

typedef struct Event {
    EventType type;
    Key key;
    Axis axis;
    int pad; // from 0
    bool down;
    uint16_t finger; // the same from when it lands until it is lifted
    uint32_t revision;
    double value;
    Vec2 point;
    const char *text; // borrowed for the call
} Event;

static inline bool event_is_input(const Event *event) {
    return event->type < EVENT_RELOAD;
}
