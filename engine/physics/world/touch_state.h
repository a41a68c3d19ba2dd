// The touches that have had their hit and not yet their leave. touch.c keeps them.
#pragma once

#include <stdint.h>

// Each touch is listed from both sides, so that those of one collider lie together.
typedef struct OpenTouch {
    uint32_t collider;
    uint32_t other : 31;
    uint32_t ended : 1; // by a removal since the last step
} OpenTouch;

// Sorted by `collider`, then by `other`.
typedef struct OpenTouches {
    OpenTouch *items;
    uint32_t count, capacity;
} OpenTouches;
