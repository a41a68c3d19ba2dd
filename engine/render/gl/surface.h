// A viewport in a framebuffer, as GL counts: from the bottom left. Framebuffer 0 is the window.
#pragma once

#include "base/letterbox.h"
#include "render/gl/gl.h"

typedef struct Surface {
    GLuint framebuffer;
    Letterbox box;
} Surface;
