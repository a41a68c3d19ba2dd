// A viewport in a framebuffer, as GL counts: from the bottom left. Framebuffer 0 is the window.
#pragma once

#include "base/letterbox.h"
#include "render/gl/gl.h"

// A box that holds all that has been drawn, in pixels from the top left.
typedef struct Touched {
    float left, top, right, bottom;
} Touched;

#define TOUCHED_NOTHING ((Touched){INFINITY, INFINITY, -INFINITY, -INFINITY})

static inline void touched_add(Touched *touched, float x, float y, float reach) {
    if (x - reach < touched->left) touched->left = x - reach;
    if (y - reach < touched->top) touched->top = y - reach;
    if (x + reach > touched->right) touched->right = x + reach;
    if (y + reach > touched->bottom) touched->bottom = y + reach;
}

typedef struct Surface {
    GLuint framebuffer;
    Letterbox box;
    Touched *touched; // kept up to date for a transparent surface; NULL for an opaque one
} Surface;
