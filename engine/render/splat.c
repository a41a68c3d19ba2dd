#include "render/splat.h"

#include "render/splat_band.h"
#include "render/textures.h"

#include <stdlib.h>

// As measured on llvmpipe: how many pixels of a layer cost what one shape saves.
enum { PIXELS_PER_DOT = 160, PIXELS_PER_SPRITE = 500, FEWEST_SHAPES = 500 };
enum { MOST_THREADS = 8 };

void splat_free(Splat *splat) {
    glDeleteTextures(1, &splat->texture);
    free(splat->pixels.items);
    for (int i = 0; i < SPLAT_BANDS; i++) free(splat->chosen[i].items);
    if (splat->jobs) jobs_destroy(splat->jobs);
}

static Letterbox touched_area(const SplatShapes *shapes, int width, int height) {
    Span all = {width, height, 0, 0};
    for (size_t i = 0;
         i < shapes->count && (all.right - all.left < width || all.bottom - all.top < height);
         i++) {
        Span span = splat_span(shapes, i, (Span){0, 0, width, height});
        if (span.left < all.left) all.left = span.left;
        if (span.top < all.top) all.top = span.top;
        if (span.right > all.right) all.right = span.right;
        if (span.bottom > all.bottom) all.bottom = span.bottom;
    }
    return (Letterbox){all.left, all.top, all.right - all.left, all.bottom - all.top};
}

typedef struct Work {
    Splat *splat;
    const SplatShapes *shapes;
    Span span;
    size_t pitch;
    int band_shift; // a band is 1 << this many rows high
} Work;

static void choose_bands(const Work *work) {
    Splat *splat = work->splat;
    for (int i = 0; i < SPLAT_BANDS; i++) splat->chosen[i].count = 0;
    for (uint32_t i = 0; i < work->shapes->count; i++) {
        Span span = splat_span(work->shapes, i, work->span);
        if (span.bottom <= span.top) continue;
        int last = (span.bottom - 1 - work->span.top) >> work->band_shift;
        for (int band = (span.top - work->span.top) >> work->band_shift; band <= last; band++)
            *ARRAY_PUSH(splat->chosen[band]) = i;
    }
}

static void draw_band(void *context, uint32_t index) {
    const Work *work = context;
    Splat *splat = work->splat;
    int row = (int)index << work->band_shift, height = 1 << work->band_shift;
    SplatBand band = {work->shapes,
                      splat->chosen[index].items,
                      splat->chosen[index].count,
                      work->span,
                      splat->pixels.items + (size_t)row * work->pitch,
                      work->pitch};
    band.span.top += row;
    if (band.span.top + height < band.span.bottom) band.span.bottom = band.span.top + height;
#ifdef ORRERY_HAVE_AVX2
    if (__builtin_cpu_supports("avx2")) {
        splat_band_avx2(&band);
        return;
    }
#endif
    splat_band(&band);
}

static void upload(Splat *splat, size_t pitch) {
    Letterbox area = splat->area;
    if (area.width > splat->width || area.height > splat->height) {
        glDeleteTextures(1, &splat->texture);
        if (area.width > splat->width) splat->width = area.width;
        if (area.height > splat->height) splat->height = area.height;
        splat->texture = texture_create(splat->width, splat->height, NULL);
    }
    glBindTexture(GL_TEXTURE_2D, splat->texture);
    glPixelStorei(GL_UNPACK_ROW_LENGTH, (GLint)pitch);
    glTexSubImage2D(GL_TEXTURE_2D, 0, 0, 0, area.width, area.height, GL_RGBA, GL_UNSIGNED_BYTE,
                    splat->pixels.items);
    glPixelStorei(GL_UNPACK_ROW_LENGTH, 0);
}

bool splat_draw(Splat *splat, const SplatShapes *shapes, int width, int height) {
    if (shapes->count < FEWEST_SHAPES) return false;
    Letterbox area = touched_area(shapes, width, height);
    size_t most_pixels = shapes->count * (shapes->dots ? PIXELS_PER_DOT : PIXELS_PER_SPRITE);
    if (area.width <= 0 || area.height <= 0 ||
        (size_t)area.width * (size_t)area.height > most_pixels)
        return false;

    splat->area = area;
    Work work = {splat,
                 shapes,
                 {area.x, area.y, area.x + area.width, area.y + area.height},
                 (size_t)area.width + SPLAT_PADDING,
                 6};
    while ((area.height - 1) >> work.band_shift >= SPLAT_BANDS) work.band_shift++;
    ARRAY_RESERVE(splat->pixels, work.pitch * (size_t)area.height);
    if (!splat->jobs) splat->jobs = jobs_create((int)fmin(jobs_core_count(), MOST_THREADS));
    choose_bands(&work);
    jobs_run(splat->jobs, (uint32_t)((area.height - 1) >> work.band_shift) + 1, draw_band, &work);
    upload(splat, work.pitch);
    return true;
}
