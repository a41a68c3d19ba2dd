// Buffers and arrays grow by half, so appending takes constant time on average.
#include "base/buffer.h"

#include <stdio.h>
#include <stdlib.h>
#include <string.h>

static void *require_memory(void *block) {
    if (block) return block;
    fputs("orrery: the system is out of memory\n", stderr);
    abort();
}

// A size of zero is raised to one, since malloc may answer it with NULL.
void *memory_zeroed(size_t size) {
    return require_memory(calloc(1, size ? size : 1));
}

void *memory_resize(void *block, size_t size) {
    return require_memory(realloc(block, size ? size : 1));
}

char *memory_copy_text(const char *text) {
    return require_memory(strdup(text));
}

void *array_grow(void *items, size_t *capacity, size_t wanted, size_t item_size) {
    size_t grown = *capacity + *capacity / 2 + 8;
    *capacity = grown > wanted ? grown : wanted;
    if (*capacity > SIZE_MAX / item_size) require_memory(NULL);
    return memory_resize(items, *capacity * item_size);
}

void buffer_free(Buffer *buffer) {
    free(buffer->data);
    *buffer = (Buffer){0};
}

void buffer_resize(Buffer *buffer, size_t size) {
    if (!buffer->data || size >= buffer->capacity)
        buffer->data = array_grow(buffer->data, &buffer->capacity, size + 1, 1);
    buffer->size = size;
    buffer->data[size] = '\0';
}

void buffer_clear(Buffer *buffer) {
    if (buffer->data) buffer_resize(buffer, 0);
}

void *buffer_extend(Buffer *buffer, size_t size) {
    size_t start = buffer->size;
    buffer_resize(buffer, start + size);
    return buffer->data + start;
}

void buffer_append(Buffer *buffer, const void *data, size_t size) {
    if (size > 0) memcpy(buffer_extend(buffer, size), data, size);
}

void buffer_append_text(Buffer *buffer, const char *text) {
    buffer_append(buffer, text, strlen(text));
}

void buffer_vprintf(Buffer *buffer, const char *format, va_list arguments) {
    va_list measured;
    va_copy(measured, arguments);
    int length = vsnprintf(NULL, 0, format, measured);
    va_end(measured);

    if (length > 0)
        vsnprintf(buffer_extend(buffer, (size_t)length), (size_t)length + 1, format, arguments);
}

void buffer_printf(Buffer *buffer, const char *format, ...) {
    va_list arguments;
    va_start(arguments, format);
    buffer_vprintf(buffer, format, arguments);
    va_end(arguments);
}

const char *buffer_text(const Buffer *buffer) {
    return buffer->data ? buffer->data : "";
}
