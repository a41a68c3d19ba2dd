// Gamepad mappings in SDL's format, which GLFW reads too: one a line, as "GUID,name,a:b0,b:b1,...".
#pragma once

#include "base/buffer.h"
#include "base/embedded.h"

// SDL's table for this system, if its source could be had, and our additions.
extern const EmbeddedFile embedded_pad_mappings[];

// A device as GLFW sees it. Its buttons leave out the directions of its hats.
typedef struct Joystick {
    const char *guid;
    int axes, buttons, hats;
} Joystick;

typedef enum PadMatch { PAD_SAME_VERSION, PAD_ANY_VERSION } PadMatch;

// Replaces `mapping` with the table's line for the joystick, rewritten so that GLFW accepts it and
// reads it as SDL would. False if there is none that fits.
bool pad_mappings_find(const char *table, const Joystick *joystick, PadMatch match,
                       Buffer *mapping);
