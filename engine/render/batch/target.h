// A texture that can be drawn to. Zero is one that has not been made yet.
#pragma once

#include "render/batch/batch.h"

typedef struct Target {
    GLuint framebuffer, texture, stencil;
    int width, height;
} Target;

void target_free(Target *target);
// Remakes the target if its size differs, and returns the whole of it as a surface. That may bind
// its framebuffer, so call batch_end first.
Surface target_prepare(Target *target, int width, int height);
// The same with no stencil, which halves its memory, for one that is given no polygons.
Surface target_prepare_plain(Target *target, int width, int height);
int target_largest_side(void);
// False if the driver had no memory for it. Binds its framebuffer.
bool target_is_usable(const Target *target);
