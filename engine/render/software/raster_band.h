// One strip of the picture: small enough to stay in the cache, and the work of one thread.
#pragma once

#include "render/software/raster.h"

// Rows are this much longer than the picture, so a shape's last group of pixels may run past its
// edge.
enum { RASTER_PADDING = 8 };

// Whole pixels; `right` and `bottom` lie just outside.
typedef struct Span {
    int left, top, right, bottom;
} Span;

typedef struct RasterBand {
    const RasterShapes *shapes;
    const uint32_t *chosen; // indices of the shapes that touch the band, in order
    size_t count;
    Span span;        // of the viewport
    uint32_t *pixels; // the span's first
    ptrdiff_t pitch;
    bool blue_first; // BGRA, rather than RGBA
} RasterBand;

void raster_band(const RasterBand *band);
void raster_band_avx2(const RasterBand *band);

static inline float lesser(float a, float b) {
    return a < b ? a : b;
}

static inline float greater(float a, float b) {
    return a > b ? a : b;
}

static inline int span_edge(float at, int low, int high) {
    return (int)lesser(greater(at, (float)low), (float)high);
}

// The pixels of `within` whose centres a shape can reach.
static inline Span raster_span(const RasterShapes *shapes, size_t index, Span within) {
    float left, top, right, bottom;
    if (shapes->dots) {
        const Dot *dot = &shapes->dots[index];
        left = dot->x - dot->radius;
        right = dot->x + dot->radius + 1;
        top = dot->y - dot->radius;
        bottom = dot->y + dot->radius + 1;
    } else {
        const Vertex *quad = &shapes->quads[4 * index];
        left = lesser(lesser(quad[0].x, quad[1].x), lesser(quad[2].x, quad[3].x)) + 0.49F;
        top = lesser(lesser(quad[0].y, quad[1].y), lesser(quad[2].y, quad[3].y)) + 0.49F;
        right = greater(greater(quad[0].x, quad[1].x), greater(quad[2].x, quad[3].x)) + 0.51F;
        bottom = greater(greater(quad[0].y, quad[1].y), greater(quad[2].y, quad[3].y)) + 0.51F;
    }
    return (Span){
        .left = span_edge(left, within.left, within.right),
        .top = span_edge(top, within.top, within.bottom),
        .right = span_edge(right, within.left, within.right),
        .bottom = span_edge(bottom, within.top, within.bottom),
    };
}
