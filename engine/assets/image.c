#include "assets/image.h"

#include "base/disk.h"

#include <limits.h>
#include <stb_image.h>
#include <stb_image_write.h>
#include <stdlib.h>
#include <string.h>

void bitmap_flip(Bitmap *bitmap) {
    size_t pitch = (size_t)bitmap->width * 4;
    uint8_t *spare = memory_resize(NULL, pitch);
    uint8_t *top = bitmap->pixels, *bottom = top + pitch * (size_t)(bitmap->height - 1);
    for (; top < bottom; top += pitch, bottom -= pitch) {
        memcpy(spare, top, pitch);
        memcpy(top, bottom, pitch);
        memcpy(bottom, spare, pitch);
    }
    free(spare);
}

// The decoder fills in what is missing from a JPEG, which would let a half-written file through.
// Inside a scan, 0xFF is always escaped, so the last scan must be followed by the end marker.
static bool jpeg_is_whole(const Blob *blob) {
    const uint8_t *bytes = (const uint8_t *)blob->data;
    bool scanning = false;
    for (size_t at = 2; at + 1 < blob->size; at++) {
        if (bytes[at] != 0xFF) continue;
        uint8_t marker = bytes[at + 1];
        if (marker == 0xD9) return scanning;
        scanning |= marker == 0xDA;
        bool has_length = marker >= 0xC0 && marker != 0xFF && (marker < 0xD0 || marker > 0xD8);
        if (has_length && at + 3 < blob->size)
            at += 1 + (size_t)(bytes[at + 2] << 8 | bytes[at + 3]);
    }
    return false;
}

static uint32_t big_endian(const char *data) {
    const uint8_t *bytes = (const uint8_t *)data;
    return (uint32_t)bytes[0] << 24 | (uint32_t)bytes[1] << 16 | (uint32_t)bytes[2] << 8 | bytes[3];
}

static bool check_size(const Blob *blob, uint32_t width, uint32_t height, Failure *failure) {
    if (width <= IMAGE_MAX_SIDE && height <= IMAGE_MAX_SIDE) return true;
    return failure_set(failure, "%s is %ux%u pixels; an image can be at most %dx%d", blob->path,
                       width, height, IMAGE_MAX_SIDE, IMAGE_MAX_SIDE);
}

bool image_decode(const Blob *blob, Bitmap *bitmap, Failure *failure) {
    bool png = blob_starts_with(blob, "\x89PNG\r\n\x1a\n"),
         jpeg = blob_starts_with(blob, "\xff\xd8\xff");
    if (blob->size == 0) return failure_set(failure, "%s is empty", blob->path);
    if ((!png && !jpeg) || blob->size > INT_MAX)
        return failure_set(failure, "%s is not a PNG or JPEG image", blob->path);

    const stbi_uc *bytes = (const stbi_uc *)blob->data;
    int size = (int)blob->size, width = 0, height = 0, channels = 0;
    // The decoder calls a vast PNG corrupt, so its header is read here.
    if (png && size >= 24 && memcmp(bytes + 12, "IHDR", 4) == 0 &&
        !check_size(blob, big_endian(blob->data + 16), big_endian(blob->data + 20), failure))
        return false;
    bool readable = stbi_info_from_memory(bytes, size, &width, &height, &channels);
    if (readable && !check_size(blob, (uint32_t)width, (uint32_t)height, failure)) return false;

    uint8_t *pixels = NULL;
    if (readable && (png || jpeg_is_whole(blob)))
        pixels = stbi_load_from_memory(bytes, size, &width, &height, &channels, 4);
    if (!pixels)
        return failure_set(failure, "%s is a damaged or incomplete %s", blob->path,
                           png ? "PNG" : "JPEG");
    *bitmap = (Bitmap){width, height, pixels};
    return true;
}

static void append_bytes(void *buffer, void *data, int size) {
    buffer_append(buffer, data, (size_t)size);
}

void image_encode_png(const Bitmap *bitmap, Buffer *png) {
    buffer_clear(png);
    stbi_write_png_to_func(append_bytes, png, bitmap->width, bitmap->height, 4, bitmap->pixels, 0);
}

bool image_write_png(const Bitmap *bitmap, const char *path, Failure *failure) {
    Buffer png = {0};
    image_encode_png(bitmap, &png);
    bool written = png.size ? disk_write_atomically(path, png.data, png.size, failure)
                            : failure_set(failure, "cannot write %s: out of memory", path);
    buffer_free(&png);
    return written;
}
