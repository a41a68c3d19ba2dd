// The loops that fill a band, written once for any number of lanes. The file that includes this
// defines LANES, and gets fill_band.
#pragma once

#include "render/software/raster_band.h"

#include <string.h>

#ifndef LANES
#define LANES 4
#endif

// LANES pixels at once. Two 8-bit values need 16 bits to multiply in, so a pixel's four bytes are
// worked on as two Channels: the even bytes, `& 255`, and the odd bytes, `>> 8`.
typedef float Floats __attribute__((vector_size(4 * LANES)));
typedef int32_t Pixels __attribute__((vector_size(4 * LANES)));
typedef uint16_t Channels __attribute__((vector_size(4 * LANES)));

#define ALWAYS_INLINE static inline __attribute__((always_inline))

ALWAYS_INLINE Floats lane_centers(void) {
    static const float centers[] = {0.5F, 1.5F, 2.5F, 3.5F, 4.5F, 5.5F, 6.5F, 7.5F};
    Floats lanes;
    memcpy(&lanes, centers, sizeof lanes);
    return lanes;
}

ALWAYS_INLINE uint32_t *pixel_at(const RasterBand *band, int x, int y) {
    return band->pixels + (y - band->span.top) * band->pitch + (x - band->span.left);
}

ALWAYS_INLINE Floats clamp_lanes(Floats value, float low, float high) {
    for (int i = 0; i < LANES; i++) value[i] = lesser(greater(value[i], low), high);
    return value;
}

// Rounds each pixel's weight, from 0 to 256, and copies it to both of its 16-bit halves.
ALWAYS_INLINE Channels weight(Floats share) {
    Pixels whole = __builtin_convertvector(share + 0.5F, Pixels);
    return (Channels)(whole | whole << 16);
}

// In 8.8 fixed point, rounded.
ALWAYS_INLINE Channels mix(Channels from, Channels to, Channels share) {
    return (from * (256 - share) + to * share + 128) >> 8;
}

// Saturating. A sum over 255 has bit 8 set, and 0 minus that bit is a mask of all ones.
ALWAYS_INLINE Channels add(Channels a, Channels b) {
    Channels sum = a + b;
    return (sum | (0 - (sum >> 8))) & 255;
}

ALWAYS_INLINE Channels color_lanes(Color color) {
    int32_t packed;
    memcpy(&packed, &color, sizeof packed);
    return (Channels)((Pixels){0} + packed);
}

ALWAYS_INLINE Channels opaque_lanes(const RasterBand *band, Color color) {
    return color_lanes(band->blue_first ? (Color){color.b, color.g, color.r, 255}
                                        : (Color){color.r, color.g, color.b, 255});
}

static inline void clear_band(const RasterBand *band, Color color) {
    Channels lanes = opaque_lanes(band, color);
    for (int y = band->span.top; y < band->span.bottom; y++) {
        uint32_t *at = pixel_at(band, band->span.left, y);
        uint32_t *end = pixel_at(band, band->span.right, y);
        for (; at < end; at += LANES) memcpy(at, &lanes, sizeof lanes);
    }
}

// How much of a pixel a dot covers, from 0 to 1. It falls off over the one pixel before `reach`,
// or for a soft dot by smoothstep over the whole radius.
ALWAYS_INLINE Floats dot_coverage(Floats distance, float reach, float inverse_reach, bool soft) {
    if (!soft) return clamp_lanes(reach - distance, 0, 1);

    Floats share = clamp_lanes((reach - distance) * inverse_reach, 0, 1);
    return share * share * (3 - 2 * share);
}

// Works down columns LANES pixels wide, so that the distance across is found once for each.
ALWAYS_INLINE void draw_dot(const RasterBand *band, const Dot *dot, Span span, bool additive,
                            bool soft) {
    Channels color = opaque_lanes(band, dot->color);
    Channels even = color & 255;
    Channels odd = color >> 8;
    Channels none = {0};

    float reach = dot->radius + 0.5F;
    float inverse_reach = soft ? 1 / reach : 1;
    float opacity = (float)dot->color.a * (256.0F / 255);
    float top = (float)span.top + 0.5F - dot->y;
    ptrdiff_t pitch = band->pitch;

    for (int x = span.left; x < span.right; x += LANES) {
        Floats across = lane_centers() + ((float)x - dot->x);
        Floats down = (Floats){0} + top;
        uint32_t *at = pixel_at(band, x, span.top);
        for (int y = span.top; y < span.bottom; y++, at += pitch, down += 1) {
            Floats distance = across * across + down * down;
            for (int i = 0; i < LANES; i++) distance[i] = sqrtf(distance[i]);

            Channels alpha = weight(dot_coverage(distance, reach, inverse_reach, soft) * opacity);

            Channels under;
            memcpy(&under, at, sizeof under);
            if (additive)
                under = add(under & 255, mix(none, even, alpha)) |
                        add(under >> 8, mix(none, odd, alpha)) << 8;
            else
                under = mix(under & 255, even, alpha) | mix(under >> 8, odd, alpha) << 8;
            memcpy(at, &under, sizeof under);
        }
    }
}

ALWAYS_INLINE Floats absolute_lanes(Floats value) {
    return (Floats)((Pixels)value & INT32_MAX);
}

// max(value, 0), in a form that compilers keep in lanes.
ALWAYS_INLINE Floats positive_part(Floats value) {
    return (Floats)((Pixels)value & (value > 0));
}

// How far inside a rounded box a point is. `x` and `y` count outwards from its straight part.
ALWAYS_INLINE Floats depth_in_box(Floats x, Floats y, float radius) {
    Floats beyond_x = positive_part(x);
    Floats beyond_y = positive_part(y);
    Floats beyond = beyond_x * beyond_x + beyond_y * beyond_y;
    for (int i = 0; i < LANES; i++) beyond[i] = sqrtf(beyond[i]);

    Floats greatest = y + positive_part(x - y);
    return radius - beyond + positive_part(-greatest);
}

static inline void draw_box(const RasterBand *band, const Vertex *quad, Span span) {
    Channels color = opaque_lanes(band, quad->color);
    Channels even = color & 255;
    Channels odd = color >> 8;
    Channels none = {0};
    Channels opaque = color_lanes((Color){0, 0, 0, 255});
    bool additive = band->shapes->additive;

    // Its centre, and its axes as unit vectors. The first corner is the least on both.
    float center_x = (quad[1].x + quad[2].x) / 2;
    float center_y = (quad[1].y + quad[2].y) / 2;
    float wide_x = (quad->x - quad[1].x) / (2 * quad->local[0]);
    float wide_y = (quad->y - quad[1].y) / (2 * quad->local[0]);
    float tall_x = (quad->x - quad[2].x) / (2 * quad->local[1]);
    float tall_y = (quad->y - quad[2].y) / (2 * quad->local[1]);

    // A letterbox leaves them not quite square, so offsets are put in them by Cramer's rule.
    float determinant = wide_x * tall_y - wide_y * tall_x;
    float x_across = tall_y / determinant;
    float x_down = -tall_x / determinant;
    float y_across = -wide_y / determinant;
    float y_down = wide_x / determinant;

    float radius = -1 - quad->shape[2];
    float straight_x = quad->shape[0] - radius;
    float straight_y = quad->shape[1] - radius;
    float rim = quad->shape[3];
    float opacity = (float)quad->color.a * (256.0F / 255);

    for (int y = span.top; y < span.bottom; y++) {
        float down = (float)y + 0.5F - center_y;
        uint32_t *at = pixel_at(band, span.left, y);
        for (int x = span.left; x < span.right; x += LANES, at += LANES) {
            Floats across = lane_centers() + ((float)x - center_x);
            Floats along_x = absolute_lanes(across * x_across + down * x_down) - straight_x;
            Floats along_y = absolute_lanes(across * y_across + down * y_down) - straight_y;
            Floats depth = depth_in_box(along_x, along_y, radius) + 0.5F;

            Floats filled = clamp_lanes(depth, 0, 1);
            Floats lit = 0.7F * filled + 0.3F * clamp_lanes(depth - rim, 0, 1);
            Channels cover = additive ? none : weight(filled * opacity);
            Channels light = weight(lit * opacity);

            Channels under;
            memcpy(&under, at, sizeof under);
            under = add(mix(under & 255, none, cover), mix(none, even, light)) |
                    add(mix(under >> 8, none, cover), mix(none, odd, light)) << 8 | opaque;
            memcpy(at, &under, sizeof under);
        }
    }
}

// The bytes of LANES texels: red and blue are even, green and alpha odd.
typedef struct Sample {
    Channels even, odd;
} Sample;

ALWAYS_INLINE Sample fetch(const uint8_t *texels, Pixels index) {
    Pixels words = {0};
#pragma GCC unroll 8
    for (int i = 0; i < LANES; i++) {
        int32_t word;
        memcpy(&word, texels + (size_t)index[i] * 4, sizeof word);
        words[i] = word;
    }
    Channels all = (Channels)words;
    return (Sample){all & 255, all >> 8};
}

ALWAYS_INLINE Sample mix_samples(Sample from, Sample to, Channels share) {
    return (Sample){mix(from.even, to.even, share), mix(from.odd, to.odd, share)};
}

// `u` and `v` count in texels, from the centre of the first.
ALWAYS_INLINE Sample sample(const Bitmap *bitmap, Floats u, Floats v, bool nearest) {
    Pixels column = __builtin_convertvector(nearest ? u + 0.5F : u, Pixels);
    Pixels row = __builtin_convertvector(nearest ? v + 0.5F : v, Pixels);
    Pixels index = row * bitmap->width + column;

    const uint8_t *upper = bitmap->pixels;
    const uint8_t *lower = upper + (size_t)bitmap->width * 4;
    if (nearest) return fetch(upper, index);

    // Bilinear filtering.
    Channels right = weight((u - __builtin_convertvector(column, Floats)) * 256);
    Channels down = weight((v - __builtin_convertvector(row, Floats)) * 256);
    Sample above = mix_samples(fetch(upper, index), fetch(upper + 4, index), right);
    Sample below = mix_samples(fetch(lower, index), fetch(lower + 4, index), right);
    return mix_samples(above, below, down);
}

// `tint` is premultiplied and runs to 256. Pixels outside `inside` are left alone.
ALWAYS_INLINE void blend_over(uint32_t *at, Sample color, Sample tint, Pixels inside, bool additive,
                              bool blue_first) {
    // Tint it. `inside` is all ones or all zeros, so a pixel outside becomes transparent.
    Channels even = ((color.even * tint.even + 128) >> 8) & (Channels)inside;
    Channels odd = ((color.odd * tint.odd + 128) >> 8) & (Channels)inside;

    // Red and blue are the two halves of `even`, so BGRA only needs them swapped.
    if (blue_first) even = (Channels)((Pixels)even >> 16 | ((Pixels)even & 255) << 16);

    // Additive blending is the same sum, with nothing taken from what is under.
    Channels none = {0};
    Pixels opacity = (Pixels)odd >> 16;
    Channels alpha = additive ? none : (Channels)(opacity | opacity << 16);
    alpha += alpha >> 7; // stretches 0..255 to 0..256

    // Premultiplied "over": under * (1 - alpha) + colour.
    Channels under;
    memcpy(&under, at, sizeof under);
    even = add(mix(under & 255, none, alpha), even);
    odd = add(mix(under >> 8, none, alpha), odd);
    under = even | odd << 8;
    memcpy(at, &under, sizeof under);
}

// The colour premultiplied, and stretched from 0..255 to 0..256.
static inline Sample tint_of(Color color) {
    Color opaque = {color.r, color.g, color.b, 255};
    Channels all = color_lanes(color_mix((Color){0}, opaque, color.a / 255.0));
    Channels even = all & 255;
    Channels odd = all >> 8;
    return (Sample){even + (even >> 7), odd + (odd >> 7)};
}

static inline void draw_sprite(const RasterBand *band, const Vertex *quad, Span span) {
    const Bitmap texels = band->shapes->texels;
    const Bitmap *bitmap = &texels;
    bool nearest = band->shapes->nearest;
    bool additive = band->shapes->additive;
    bool blue_first = band->blue_first;

    // The sprite's two edges from its first corner.
    float wide_x = quad[1].x - quad->x;
    float wide_y = quad[1].y - quad->y;
    float tall_x = quad[2].x - quad->x;
    float tall_y = quad[2].y - quad->y;
    float area = wide_x * tall_y - wide_y * tall_x;

    // The texels that may be sampled. The vertex's `shape` has them as fractions of the image.
    float width = (float)bitmap->width;
    float height = (float)bitmap->height;
    float first_u = greater(quad->shape[0] * width - 0.5F, 0);
    float last_u = lesser(quad->shape[2] * width - 0.5F, width - 1);
    float first_v = greater(quad->shape[1] * height - 0.5F, 0);
    float last_v = lesser(quad->shape[3] * height - 0.5F, height - 1);

    Sample tint = tint_of(quad->color);
    if (area == 0 || !(last_u >= 0 && last_v >= 0)) return;

    for (int y = span.top; y < span.bottom; y++) {
        float down = (float)y + 0.5F - quad->y;
        for (int x = span.left; x < span.right; x += LANES) {
            // Where these pixels lie along the sprite's edges, from 0 to 1, by Cramer's rule.
            Floats across = lane_centers() + ((float)x - quad->x);
            Floats s = (across * tall_y - down * tall_x) / area;
            Floats t = (down * wide_x - across * wide_y) / area;
            Pixels inside = (s >= 0) & (s < 1) & (t >= 0) & (t < 1);

            Floats u = (quad->uv[0] + s * (quad[1].uv[0] - quad->uv[0])) * width - 0.5F;
            Floats v = (quad->uv[1] + t * (quad[2].uv[1] - quad->uv[1])) * height - 0.5F;
            Sample color = sample(bitmap, clamp_lanes(u, first_u, last_u),
                                  clamp_lanes(v, first_v, last_v), nearest);
            blend_over(pixel_at(band, x, y), color, tint, inside, additive, blue_first);
        }
    }
}

static inline void fill_band(const RasterBand *band) {
    const RasterShapes *shapes = band->shapes;
    if (shapes->background) clear_band(band, *shapes->background);

    for (size_t i = 0; i < band->count; i++) {
        size_t index = band->chosen[i];
        Span span = raster_span(shapes, index, band->span);
        if (!shapes->dots) {
            if (shapes->texels.pixels)
                draw_sprite(band, &shapes->quads[4 * index], span);
            else
                draw_box(band, &shapes->quads[4 * index], span);
            continue;
        }

        const Dot *dot = &shapes->dots[index];
        if (i + 4 < band->count) __builtin_prefetch(&shapes->dots[band->chosen[i + 4]]);
        // The commonest case gets a copy of the loop with no choices left in it.
        if (shapes->additive || dot->soft > 0) {
            draw_dot(band, dot, span, shapes->additive, dot->soft > 0);
        } else {
            draw_dot(band, dot, span, false, false);
        }
    }
}
