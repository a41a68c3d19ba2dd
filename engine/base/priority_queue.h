// A priority queue: a binary heap, in an array that the caller owns and grows. The item that comes
// first is at index 0, and the children of item i are items 2i + 1 and 2i + 2.
//
//     static const QueueOrder BY_TIME = {.item_size = sizeof(Job), .is_before = is_earlier};
//     priority_queue_push(BY_TIME, jobs, count++, &job);
//     priority_queue_pop(BY_TIME, jobs, count--, &job);
//
// The functions are always inlined, so that the size is a constant and the comparison a plain call.
#pragma once

#include <stdbool.h>
#include <string.h>

typedef struct QueueOrder {
    size_t item_size;
    bool (*is_before)(const void *a, const void *b, const void *context);
    const void *context;
} QueueOrder;

// Adds to the `count` items in an array that has room for one more. `item` lies outside the array.
static inline __attribute__((always_inline)) void
priority_queue_push(QueueOrder order, void *items, size_t count, const void *item) {
    char *bytes = items;
    size_t size = order.item_size;

    // A hole at the end rises until its parent is no later than the item.
    size_t hole = count;
    while (hole > 0) {
        size_t parent = (hole - 1) / 2;
        if (!order.is_before(item, bytes + parent * size, order.context)) break;
        memcpy(bytes + hole * size, bytes + parent * size, size);
        hole = parent;
    }

    memcpy(bytes + hole * size, item, size);
}

// Moves the first of `count` items, of which there is at least one, to `first`.
static inline __attribute__((always_inline)) void priority_queue_pop(QueueOrder order, void *items,
                                                                     size_t count, void *first) {
    char *bytes = items;
    size_t size = order.item_size;
    memcpy(first, bytes, size);

    // The hole at the root sinks until the last item can fill it.
    size_t left = count - 1;
    const char *last = bytes + left * size;
    size_t hole = 0;
    for (size_t child = 1; child < left; child = 2 * hole + 1) {
        const char *elder = bytes + child * size;
        if (child + 1 < left && order.is_before(elder + size, elder, order.context)) child++;
        if (!order.is_before(bytes + child * size, last, order.context)) break;
        memcpy(bytes + hole * size, bytes + child * size, size);
        hole = child;
    }

    memmove(bytes + hole * size, last, size);
}
