// Gamepad mappings in SDL's format, which GLFW reads too: one a line, as "GUID,name,a:b0,b:b1,...".
#pragma once

#include "base/buffer.h"
#include "base/embedded.h"

// SDL's table for this system, or an empty one if its source could not be had.
extern const EmbeddedFile embedded_pad_mappings[];

// Replaces `mapping` with the line for a pad, under the pad's own GUID. One for another version of
// the same model serves if there is none for this version.
bool pad_mappings_find(const char *table, const char *guid, Buffer *mapping);
