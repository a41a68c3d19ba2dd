// A texture that can be drawn to. Zero is one that has not been made yet.
#pragma once

#include "render/batch.h"

typedef struct Target {
    GLuint framebuffer, texture, stencil;
    int width, height;
} Target;

void target_free(Target *target);
// Remakes the target if its size differs, and returns the whole of it as a surface.
Surface target_prepare(Target *target, int width, int height);
