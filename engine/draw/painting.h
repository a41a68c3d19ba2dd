// What a canvas holds: a packed draw list, on top of what it held before. A painting never changes,
// so its key names its pixels, and a renderer keeps textures by that.
#pragma once

#include "draw/draw.h"

typedef struct Painting {
    uint64_t key;
    uint64_t lineage; // the key of the first list since the canvas was blank
    const struct Painting *parent;
    uint32_t length; // how many lists it is made of: 0 for a blank one, which has no parent
    int width, height;
    void *packed; // aligned for a double
    size_t size;
} Painting;

// Appends a list that has no bodies, lights or effects. The result holds no pointers into itself.
void painting_pack(const DrawList *list, Buffer *packed);
// Points a list, which is zero or an earlier view, at a painting's own arrays. A view is for
// reading, and must not be added to or freed.
void painting_view(const Painting *painting, DrawList *view);
