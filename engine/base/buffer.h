// A growable run of bytes outside the heap, and growth for typed arrays. Zero is an empty buffer.
//
// Running out of process memory is fatal here, so callers bound what a scene can make them store.
#pragma once

#include <stdarg.h>
#include <stdbool.h>
#include <stddef.h>
#include <stdint.h>

#define COUNT_OF(array) (sizeof(array) / sizeof((array)[0]))
#define PRINTF_LIKE(format_index, first) __attribute__((format(printf, format_index, first)))

typedef struct Buffer {
    char *data; // followed by a NUL once anything has been stored
    size_t size;
    size_t capacity;
} Buffer;

void buffer_free(Buffer *buffer);
// Sets the size. Bytes gained are uninitialised.
void buffer_resize(Buffer *buffer, size_t size);
void buffer_clear(Buffer *buffer);
// Adds `size` uninitialised bytes and returns them.
void *buffer_extend(Buffer *buffer, size_t size);
void buffer_append(Buffer *buffer, const void *data, size_t size);
void buffer_append_text(Buffer *buffer, const char *text);
void buffer_printf(Buffer *buffer, const char *format, ...) PRINTF_LIKE(2, 3);
void buffer_vprintf(Buffer *buffer, const char *format, va_list arguments) PRINTF_LIKE(2, 0);
// The contents as a C string; never NULL.
const char *buffer_text(const Buffer *buffer);

// malloc and its kin, ending the process with a message rather than returning NULL.
#define NEVER_NULL __attribute__((returns_nonnull))
NEVER_NULL void *memory_zeroed(size_t size);
NEVER_NULL void *memory_resize(void *block, size_t size);
NEVER_NULL char *memory_copy_text(const char *text);

// ARRAY(Point) points = {0};  *ARRAY_PUSH(points) = point;  free(points.items);
#define ARRAY(Type)                                                                                \
    struct {                                                                                       \
        Type *items;                                                                               \
        size_t count, capacity;                                                                    \
    }
#define ARRAY_RESERVE(array, wanted)                                                               \
    ((wanted) > (array).capacity || !(array).items                                                 \
         ? (void)((array).items = array_grow((array).items, &(array).capacity, (wanted),           \
                                             sizeof *(array).items))                               \
         : (void)0)
#define ARRAY_PUSH(array) (ARRAY_RESERVE(array, (array).count + 1), &(array).items[(array).count++])

NEVER_NULL void *array_grow(void *items, size_t *capacity, size_t wanted, size_t item_size);

// For an array that is sorted by a uint64_t member: how many of its items have less than `key`.
#define ARRAY_LOWER_BOUND(array, member, key)                                                      \
    ((array).count > 0                                                                             \
         ? array_lower_bound(&(array).items->member, sizeof *(array).items, (array).count, key)    \
         : 0)

static inline size_t array_lower_bound(const uint64_t *keys, size_t stride, size_t count,
                                       uint64_t key) {
    size_t low = 0;
    for (size_t high = count; low < high;) {
        size_t middle = low + (high - low) / 2;
        if (keys[middle * (stride / sizeof *keys)] < key)
            low = middle + 1;
        else
            high = middle;
    }
    return low;
}
