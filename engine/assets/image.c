// Decodes and encodes through stb, after the checks that it does not make itself.
#include "assets/image.h"

#include "assets/aseprite/read.h"
#include "assets/jpeg.h"
#include "base/bytes.h"
#include "base/os/disk.h"

#include <limits.h>
#include <stb_image.h>
#include <stb_image_write.h>
#include <stdlib.h>
#include <string.h>

void bitmap_flip(Bitmap *bitmap) {
    size_t pitch = (size_t)bitmap->width * 4;
    uint8_t *spare = memory_resize(NULL, pitch);
    uint8_t *top = bitmap->pixels;
    uint8_t *bottom = top + pitch * (size_t)(bitmap->height - 1);
    for (; top < bottom; top += pitch, bottom -= pitch) {
        memcpy(spare, top, pitch);
        memcpy(top, bottom, pitch);
        memcpy(bottom, spare, pitch);
    }
    free(spare);
}

static void turn_upright(Bitmap *bitmap, Orientation orientation) {
    if (!orientation.mirrored_x && !orientation.mirrored_y && !orientation.transposed) return;

    size_t width = (size_t)bitmap->width;
    size_t height = (size_t)bitmap->height;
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
    if (orientation.transposed)
        *bitmap = (Bitmap){.width = bitmap->height, .height = bitmap->width, .pixels = turned};
}

// The decoder sets aside as much memory as a chunk claims to hold, before it looks whether it does.
static bool png_chunks_fit(const Blob *blob) {
    enum { SIGNATURE = 8, FRAME = 12 }; // a chunk's length, type and checksum
    for (uint64_t at = SIGNATURE; at + 8 <= blob->size;) {
        if (memcmp(blob->data + at + 4, "IEND", 4) == 0) return true;
        at += FRAME + bytes_load_big_endian(blob->data + at, 4);
    }
    return false;
}

static bool check_size(const Blob *blob, uint32_t width, uint32_t height, Failure *failure) {
    if (width <= IMAGE_MAX_SIDE && height <= IMAGE_MAX_SIDE) return true;
    return failure_set(failure, "%s is %ux%u pixels; an image can be at most %dx%d", blob->path,
                       width, height, IMAGE_MAX_SIDE, IMAGE_MAX_SIDE);
}

// The decoder calls a vast PNG corrupt, so its size is read here. The first chunk, IHDR, opens with
// the width and the height.
static bool check_png_size(const Blob *blob, Failure *failure) {
    if (blob->size < 24 || memcmp(blob->data + 12, "IHDR", 4) != 0) return true;

    uint32_t width = (uint32_t)bytes_load_big_endian(blob->data + 16, 4);
    uint32_t height = (uint32_t)bytes_load_big_endian(blob->data + 20, 4);
    return check_size(blob, width, height, failure);
}

static bool refuse_damaged(const Blob *blob, bool is_png, Failure *failure) {
    return failure_set(failure, "%s is a damaged or incomplete %s", blob->path,
                       is_png ? "PNG" : "JPEG");
}

static bool decode_still(const Blob *blob, Bitmap *bitmap, Failure *failure) {
    bool is_png = blob_starts_with(blob, "\x89PNG\r\n\x1a\n");
    bool is_jpeg = blob_starts_with(blob, "\xff\xd8\xff");
    if (blob->size == 0) return failure_set(failure, "%s is empty", blob->path);
    if ((!is_png && !is_jpeg) || blob->size > INT_MAX)
        return failure_set(failure, "%s is not a PNG or JPEG image", blob->path);

    if (is_png && !check_png_size(blob, failure)) return false;
    bool is_intact = is_png ? png_chunks_fit(blob) : jpeg_is_intact(blob);
    if (!is_intact) return refuse_damaged(blob, is_png, failure);

    const stbi_uc *bytes = (const stbi_uc *)blob->data;
    int size = (int)blob->size;
    int width, height, channels;
    if (!stbi_info_from_memory(bytes, size, &width, &height, &channels))
        return refuse_damaged(blob, is_png, failure);
    if (!check_size(blob, (uint32_t)width, (uint32_t)height, failure)) return false;

    uint8_t *pixels = stbi_load_from_memory(bytes, size, &width, &height, &channels, 4);
    if (!pixels) return refuse_damaged(blob, is_png, failure);

    *bitmap = (Bitmap){.width = width, .height = height, .pixels = pixels};
    if (is_jpeg) turn_upright(bitmap, jpeg_orientation(blob));
    return true;
}

bool image_decode_with(const Blob *blob, ImageOptions options, Bitmap *bitmap, Animation *animation,
                       Failure *failure) {
    *animation = (Animation){0};
    bool is_aseprite = aseprite_test(blob) && !blob_starts_with(blob, "\xff\xd8\xff");
    if (is_aseprite ? !aseprite_decode(blob, options.layers, bitmap, animation, failure)
                    : !decode_still(blob, bitmap, failure))
        return false;

    size_t size = options.has_color_key ? (size_t)bitmap->width * (size_t)bitmap->height * 4 : 0;
    for (uint8_t *pixel = bitmap->pixels; pixel < bitmap->pixels + size; pixel += 4)
        if (memcmp(pixel, options.color_key, sizeof options.color_key) == 0) pixel[3] = 0;
    return true;
}

bool image_pixels(const Image *image, Bitmap *bitmap, Failure *failure) {
    Animation animation;
    bool done = image_decode_with(image->blob, image->options, bitmap, &animation, failure);
    animation_free(&animation);
    return done;
}

bool image_decode(const Blob *blob, Bitmap *bitmap, Failure *failure) {
    return image_pixels(&(Image){.blob = blob}, bitmap, failure);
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
    if (png.size == 0) return failure_set(failure, "cannot write %s: out of memory", path);

    bool written = disk_write_atomically(path, png.data, png.size, failure);
    buffer_free(&png);
    return written;
}
