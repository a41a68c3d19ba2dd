// A body's recent positions, a tick apart, in a ring in the heap. Zero is an empty trail.
#pragma once

#include "base/heap.h"
#include "base/math/vec2.h"

typedef struct Trail {
    Vec2 *points;
    uint32_t capacity, count;
    uint32_t next; // where the next point goes
} Trail;

void trail_free(Heap *heap, Trail *trail);
// Adds a point and keeps the newest `length`. False if the heap is full.
bool trail_add(Heap *heap, Trail *trail, Vec2 point, uint32_t length);
// Writes the newest `count` points, oldest first.
void trail_read(const Trail *trail, uint32_t count, Vec2 *points);
