#include "assets/image.h"

#include "assets/jpeg.h"
#include "base/os/disk.h"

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

static void turn_upright(Bitmap *bitmap, Orientation orientation) {
    if (!orientation.mirrored_x && !orientation.mirrored_y && !orientation.transposed) return;
    size_t width = (size_t)bitmap->width, height = (size_t)bitmap->height;
    uint8_t *turned = memory_resize(NULL, width * height * 4);
    for (size_t row = 0; row < height; row++) {
        size_t y = orientation.mirrored_y ? height - 1 - row : row;
        for (size_t column = 0; column < width; column++) {
            size_t x = orientation.mirrored_x ? width - 1 - column : column;
            size_t place = orientation.transposed ? x * height + y : y * width + x;
            memcpy(turned + place * 4, bitmap->pixels + (row * width + column) * 4, 4);
        }
    }
    free(bitmap->pixels);
    bitmap->pixels = turned;
    if (orientation.transposed) *bitmap = (Bitmap){bitmap->height, bitmap->width, turned};
}

static uint32_t big_endian(const char *data) {
    const uint8_t *bytes = (const uint8_t *)data;
    return (uint32_t)bytes[0] << 24 | (uint32_t)bytes[1] << 16 | (uint32_t)bytes[2] << 8 | bytes[3];
}

// The decoder sets aside as much memory as a chunk claims to hold, before it looks whether it does.
static bool png_chunks_fit(const Blob *blob) {
    enum { SIGNATURE = 8, FRAME = 12 }; // a chunk's length, type and checksum
    for (uint64_t at = SIGNATURE; at + 8 <= blob->size;) {
        if (memcmp(blob->data + at + 4, "IEND", 4) == 0) return true;
        at += FRAME + (uint64_t)big_endian(blob->data + at);
    }
    return false;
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
    bool readable = (png ? png_chunks_fit(blob) : jpeg_is_intact(blob)) &&
                    stbi_info_from_memory(bytes, size, &width, &height, &channels);
    if (readable && !check_size(blob, (uint32_t)width, (uint32_t)height, failure)) return false;

    uint8_t *pixels =
        readable ? stbi_load_from_memory(bytes, size, &width, &height, &channels, 4) : NULL;
    if (!pixels)
        return failure_set(failure, "%s is a damaged or incomplete %s", blob->path,
                           png ? "PNG" : "JPEG");
    *bitmap = (Bitmap){width, height, pixels};
    if (jpeg) turn_upright(bitmap, jpeg_orientation(blob));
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
