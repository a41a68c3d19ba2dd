// Each frame holds only the pixels that changed, with a palette of its own.
#include "tools/capture/gif.h"

#include "base/os/disk.h"
#include "tools/capture/palette.h"

#include <errno.h>
#include <gif_lib.h>
#include <limits.h>
#include <math.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>

// Delays are in hundredths of a second.
enum { LEAST_DELAY = 100 / GIF_MAX_FRAME_RATE, LONGEST_DELAY = 65535, LONGEST_SIDE = 65535 };

typedef struct Region {
    int left, top, right, bottom; // the last two are beyond it
} Region;

struct Gif {
    Buffer path, temporary;
    FILE *file;
    GifFileType *encoder;
    int error; // the errno of the first failure
    int width, height;
    Buffer previous, stretched, row;
    Palette *palette;
    double time, written_time; // in hundredths of a second: of all frames, and of those written
};

static int write_bytes(GifFileType *encoder, const GifByteType *data, int size) {
    Gif *gif = encoder->UserData;
    if (fwrite(data, 1, (size_t)size, gif->file) != (size_t)size && !gif->error) gif->error = errno;
    return size;
}

static bool report(const Gif *gif, Failure *failure) {
    return !gif->error ||
           failure_set(failure, "cannot write %s: %s", gif->path.data, strerror(gif->error));
}

Gif *gif_open(const char *path, Failure *failure) {
    DiskKind kind = disk_status(path).kind;
    if (kind != DISK_MISSING && kind != DISK_FILE) {
        failure_set(failure, "%s is not a regular file", path);
        return NULL;
    }

    Gif *gif = memory_zeroed(sizeof *gif);
    buffer_append_text(&gif->path, path);
    disk_temporary_name(path, &gif->temporary);
    gif->file = disk_create_new(gif->temporary.data);
    if (gif->file) gif->encoder = EGifOpen(gif, write_bytes, NULL);
    if (!gif->encoder) {
        gif->error = errno;
        report(gif, failure);
        gif_abandon(gif);
        return NULL;
    }

    gif->palette = palette_create();
    return gif;
}

static void begin(Gif *gif, int width, int height) {
    static const uint8_t LOOP_FOREVER[] = {1, 0, 0};
    gif->width = width;
    gif->height = height;

    // A transparent picture, from which every opaque pixel differs.
    size_t size = (size_t)width * (size_t)height * 4;
    memset(buffer_extend(&gif->previous, size), 0, size);
    buffer_resize(&gif->row, (size_t)width);

    EGifSetGifVersion(gif->encoder, true);
    EGifPutScreenDesc(gif->encoder, width, height, 8, 0, NULL);

    // The extension that makes viewers repeat the animation.
    EGifPutExtensionLeader(gif->encoder, APPLICATION_EXT_FUNC_CODE);
    EGifPutExtensionBlock(gif->encoder, 11, "NETSCAPE2.0");
    EGifPutExtensionBlock(gif->encoder, sizeof LOOP_FOREVER, LOOP_FOREVER);
    EGifPutExtensionTrailer(gif->encoder);
}

// The pixels at the size of the first frame, by nearest neighbour.
static const uint8_t *stretch(Gif *gif, const Bitmap *picture) {
    if (picture->width == gif->width && picture->height == gif->height) return picture->pixels;

    buffer_resize(&gif->stretched, gif->previous.size);
    char *out = gif->stretched.data;
    for (int64_t y = 0; y < gif->height; y++) {
        int64_t source_y = y * picture->height / gif->height;
        const uint8_t *row = picture->pixels + source_y * picture->width * 4;
        for (int64_t x = 0; x < gif->width; x++) {
            int64_t source_x = x * picture->width / gif->width;
            memcpy(out, row + source_x * 4, 4);
            out += 4;
        }
    }
    return (const uint8_t *)gif->stretched.data;
}

// Gives the palette the pixels that changed, and returns a region, never empty, that holds them.
static Region find_changes(Gif *gif, const uint8_t *pixels) {
    Region region = {.left = INT_MAX, .top = INT_MAX, .right = 0, .bottom = 0};
    size_t pitch = (size_t)gif->width * 4;
    palette_clear(gif->palette);

    for (int y = 0; y < gif->height; y++) {
        const uint8_t *row = pixels + (size_t)y * pitch;
        const char *old = gif->previous.data + (size_t)y * pitch;
        if (memcmp(row, old, pitch) == 0) continue;

        if (y < region.top) region.top = y;
        region.bottom = y + 1;
        for (int x = 0; x < gif->width; x++) {
            if (memcmp(row + 4 * x, old + 4 * x, 4) == 0) continue;
            palette_add(gif->palette, row + 4 * x);
            if (x < region.left) region.left = x;
            if (x >= region.right) region.right = x + 1;
        }
    }
    return region.bottom > 0 ? region : (Region){.left = 0, .top = 0, .right = 1, .bottom = 1};
}

// Returns the index that stands for an unchanged pixel.
static uint8_t put_frame_header(Gif *gif, Region region, int delay) {
    uint8_t colors[PALETTE_LIMIT][3] = {{0}};
    int unchanged = palette_choose(gif->palette, PALETTE_LIMIT - 1, colors);
    GifColorType table[PALETTE_LIMIT];
    for (int i = 0; i < PALETTE_LIMIT; i++)
        table[i] = (GifColorType){colors[i][0], colors[i][1], colors[i][2]};

    // The index after the last colour is transparent, and lets the previous frame show through.
    int bits = GifBitSize(unchanged + 1);
    ColorMapObject map = {.ColorCount = 1 << bits, .BitsPerPixel = bits, .Colors = table};

    GraphicsControlBlock control = {
        .DisposalMode = DISPOSE_DO_NOT,
        .DelayTime = delay,
        .TransparentColor = unchanged,
    };
    GifByteType extension[4];
    int size = (int)EGifGCBToExtension(&control, extension);
    EGifPutExtension(gif->encoder, GRAPHICS_EXT_FUNC_CODE, size, extension);

    if (EGifPutImageDesc(gif->encoder, region.left, region.top, region.right - region.left,
                         region.bottom - region.top, false, &map) != GIF_OK)
        gif->error = ENOMEM;
    return (uint8_t)unchanged;
}

static void put_frame(Gif *gif, const uint8_t *pixels, int delay) {
    Region region = find_changes(gif, pixels);
    uint8_t unchanged = put_frame_header(gif, region, delay);

    uint8_t *row = (uint8_t *)gif->row.data;
    int width = region.right - region.left;
    for (int y = region.top; y < region.bottom && !gif->error; y++) {
        size_t first = ((size_t)y * (size_t)gif->width + (size_t)region.left) * 4;
        const uint8_t *pixel = pixels + first;
        char *old = gif->previous.data + first;
        for (int x = 0; x < width; x++) {
            bool is_same = memcmp(pixel + 4 * x, old + 4 * x, 4) == 0;
            row[x] = is_same ? unchanged : palette_index(gif->palette, pixel + 4 * x);
        }

        memcpy(old, pixel, (size_t)width * 4);
        EGifPutLine(gif->encoder, row, width);
    }
}

bool gif_add(Gif *gif, const Bitmap *picture, double seconds, Failure *failure) {
    if (!gif->error && (picture->width > LONGEST_SIDE || picture->height > LONGEST_SIDE))
        gif->error = EFBIG;
    if (gif->error) return report(gif, failure);

    bool is_first = gif->width == 0;
    if (is_first) begin(gif, picture->width, picture->height);

    // Rounding is carried from frame to frame, and one that would be too brief is left out.
    gif->time += seconds * 100;
    double delay = round(gif->time - gif->written_time);
    if (delay < LEAST_DELAY && !is_first) return true;
    delay = fmin(fmax(delay, LEAST_DELAY), LONGEST_DELAY);
    gif->written_time += delay;

    put_frame(gif, stretch(gif, picture), (int)delay);
    return report(gif, failure);
}

// Frees it. With `keep`, and if nothing has failed, the temporary file takes the real one's place.
static bool close_gif(Gif *gif, bool keep, Failure *failure) {
    if (gif->encoder) EGifCloseFile(gif->encoder, NULL);
    if (gif->file) {
        if (fclose(gif->file) != 0 && !gif->error) gif->error = errno;
        if (keep && !gif->error && !disk_replace(gif->temporary.data, gif->path.data))
            gif->error = errno;
        if (!keep || gif->error) disk_remove_file(gif->temporary.data);
    }
    bool is_kept = keep && report(gif, failure);

    Buffer *buffers[] = {&gif->path, &gif->temporary, &gif->previous, &gif->stretched, &gif->row};
    for (size_t i = 0; i < COUNT_OF(buffers); i++) buffer_free(buffers[i]);
    palette_destroy(gif->palette);
    free(gif);
    return is_kept;
}

bool gif_finish(Gif *gif, Failure *failure) {
    if (gif->width > 0 || gif->error) return close_gif(gif, true, failure);
    failure_set(failure, "there are no frames to put in %s", gif->path.data);
    return close_gif(gif, false, failure);
}

void gif_abandon(Gif *gif) {
    if (gif) close_gif(gif, false, NULL);
}
