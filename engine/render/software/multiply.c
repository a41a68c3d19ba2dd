#include "render/software/multiply.h"

#include <math.h>
#include <stdlib.h>
#include <string.h>

// Four pixels, worked on as their even bytes and their odd bytes, as in raster_kernel.h.
typedef uint16_t Channels __attribute__((vector_size(16)));
enum { LANES = sizeof(Channels) / sizeof(uint32_t) };

void multiply_free(Multiplier *multiplier) {
    free(multiplier->map.items);
    free(multiplier->rows.items);
    free(multiplier->columns.items);
}

// The two texels, of `texels`, on either side of the centre of one pixel of `pixels`.
static MultiplyTap tap_at(int pixel, int pixels, int texels) {
    double at = fmin(fmax((pixel + 0.5) * texels / pixels - 0.5, 0), texels - 1);
    int first = (int)at;
    return (MultiplyTap){
        .first = first,
        .second = first + (first < texels - 1),
        .share = (uint32_t)lround((at - first) * 256),
    };
}

static uint32_t mix_pair(uint32_t from, uint32_t to, uint32_t share) {
    const uint32_t mask = 0x00FF00FF;
    return ((from & mask) * (256 - share) + (to & mask) * share + 0x00800080) >> 8 & mask;
}

static void stretch_row(const Multiplier *multiplier, const uint32_t *from, uint32_t *to) {
    for (size_t x = 0; x < multiplier->columns.count; x++) {
        MultiplyTap tap = multiplier->columns.items[x];
        uint32_t left = from[tap.first];
        uint32_t right = from[tap.second];
        to[x] = mix_pair(left, right, tap.share) | mix_pair(left >> 8, right >> 8, tap.share) << 8;
    }
}

static Channels load(const uint32_t *pixels) {
    Channels channels;
    memcpy(&channels, pixels, sizeof channels);
    return channels;
}

// The product is divided by 255, rounded, as (p + p / 256) / 256.
static Channels shade(Channels color, Channels from, Channels to, uint16_t share) {
    Channels light = (from * (uint16_t)(256 - share) + to * share + 128) >> 8;
    Channels product = color * light + 128;
    return (product + (product >> 8)) >> 8;
}

static void multiply_row(uint32_t *pixels, int width, uint32_t *const rows[2], uint16_t share) {
    for (int x = 0; x < width; x += LANES) {
        Channels color = load(pixels + x);
        Channels from = load(rows[0] + x);
        Channels to = load(rows[1] + x);
        color = shade(color & 255, from & 255, to & 255, share) |
                shade(color >> 8, from >> 8, to >> 8, share) << 8;
        memcpy(pixels + x, &color, sizeof color);
    }
}

void multiply_pixels(Multiplier *multiplier, uint32_t *pixels, MultiplySizes sizes) {
    multiplier->columns.count = 0;
    for (int x = 0; x < sizes.width; x++)
        *ARRAY_PUSH(multiplier->columns) = tap_at(x, sizes.width, sizes.map_width);
    ARRAY_RESERVE(multiplier->rows, 2 * (size_t)sizes.pitch);

    // Each row of the map is stretched once, into the buffer that its number's last bit names.
    int stretched[2] = {-1, -1};
    for (int y = 0; y < sizes.height; y++) {
        MultiplyTap tap = tap_at(y, sizes.height, sizes.map_height);
        uint32_t *rows[2];
        for (int i = 0; i < 2; i++) {
            int row = i == 0 ? tap.first : tap.second;
            const uint32_t *texels = multiplier->map.items + (ptrdiff_t)row * sizes.map_width;
            rows[i] = multiplier->rows.items + (ptrdiff_t)(row % 2) * sizes.pitch;
            if (stretched[row % 2] != row) stretch_row(multiplier, texels, rows[i]);
            stretched[row % 2] = row;
        }
        multiply_row(pixels + (ptrdiff_t)y * sizes.pitch, sizes.width, rows, (uint16_t)tap.share);
    }
}
