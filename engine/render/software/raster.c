// Reads back the part of the picture that the shapes touch, draws them in horizontal bands, a band
// to a thread, and blits the result. It declines where leaving them to GL would be quicker.
#include "render/software/raster.h"

#include "render/software/raster_band.h"

#include <stdlib.h>

// Costs as measured on llvmpipe, in the time that one pixel takes to be copied out and back: what
// is saved on each shape and on each pixel that it covers, and the wait for the driver.
enum { DOT_SAVING = 1500, QUAD_SAVING = 5000, PIXEL_SAVING = 4, WAIT_COST = 80000 };
// With less to save than this, waking other threads costs more than they give.
enum { LEAST_SHARED = 3000000, MOST_THREADS = 8 };
enum { LEAST_BAND_SHIFT = 6 };

static void stage_free(RasterStage *stage) {
    glDeleteTextures(1, &stage->texture);
    glDeleteFramebuffers(1, &stage->framebuffer);
}

void raster_free(Raster *raster) {
    for (size_t i = 0; i < COUNT_OF(raster->stages); i++) stage_free(&raster->stages[i]);
    free(raster->pixels.items);
    multiply_free(&raster->multiplier);
    for (int i = 0; i < RASTER_BANDS; i++) free(raster->chosen[i].items);
    if (raster->jobs) jobs_destroy(raster->jobs);
}

static double span_area(Span span) {
    return fmax(span.right - span.left, 0) * fmax(span.bottom - span.top, 0);
}

typedef struct Survey {
    Span span; // holds every shape
    double saving;
} Survey;

static Survey survey(const RasterShapes *shapes, Span within) {
    Span all = {
        .left = within.right,
        .top = within.bottom,
        .right = within.left,
        .bottom = within.top,
    };

    // So many shapes pay for copying all of the view, and need not be looked at.
    double saving = (double)shapes->count * (shapes->dots ? DOT_SAVING : QUAD_SAVING);
    double plenty = fmax(LEAST_SHARED, WAIT_COST + span_area(within));
    if (saving > 2 * plenty) return (Survey){.span = within, .saving = saving};

    for (size_t i = 0; i < shapes->count; i++) {
        Span span = raster_span(shapes, i, within);
        if (span.left < all.left) all.left = span.left;
        if (span.top < all.top) all.top = span.top;
        if (span.right > all.right) all.right = span.right;
        if (span.bottom > all.bottom) all.bottom = span.bottom;
        if (!shapes->texels.pixels) saving += PIXEL_SAVING * span_area(span);
    }
    return (Survey){.span = all, .saving = saving};
}

typedef struct RasterJob {
    Raster *raster;
    const RasterShapes *shapes;
    Span span;
    int pitch;
    bool to_window;
    int band_shift; // a band is 1 << this many rows high
} RasterJob;

// Lists for each band the shapes that touch it.
static void choose_bands(const RasterJob *job) {
    Raster *raster = job->raster;
    for (int i = 0; i < RASTER_BANDS; i++) raster->chosen[i].count = 0;

    for (uint32_t i = 0; i < job->shapes->count; i++) {
        Span span = raster_span(job->shapes, i, job->span);
        if (span.bottom <= span.top) continue;
        int last = (span.bottom - 1 - job->span.top) >> job->band_shift;
        for (int band = (span.top - job->span.top) >> job->band_shift; band <= last; band++)
            *ARRAY_PUSH(raster->chosen[band]) = i;
    }
}

// What GL gives runs from the bottom. A fresh picture can be made in the order it is wanted in.
static bool is_top_down(const RasterJob *job) {
    return job->to_window && job->shapes->background;
}

static void draw_band(void *context, uint32_t index) {
    const RasterJob *job = context;
    Raster *raster = job->raster;
    int row = (int)index << job->band_shift;
    int height = 1 << job->band_shift;
    int first = is_top_down(job) ? row : job->span.bottom - job->span.top - 1 - row;

    RasterBand band = {
        .shapes = job->shapes,
        .chosen = raster->chosen[index].items,
        .count = raster->chosen[index].count,
        .span = job->span,
        .pixels = raster->pixels.items + (ptrdiff_t)first * job->pitch,
        .pitch = is_top_down(job) ? job->pitch : -job->pitch,
        .blue_first = job->to_window,
    };
    band.span.top += row;
    if (band.span.top + height < band.span.bottom) band.span.bottom = band.span.top + height;
#ifdef ORRERY_HAVE_AVX2
    if (__builtin_cpu_supports("avx2")) {
        raster_band_avx2(&band);
        return;
    }
#endif
    raster_band(&band);
}

// Mesa makes a blit a plain copy only if neither the layout nor the order of rows changes. It keeps
// a window in BGRA with the top row first.
static GLenum format_of(const RasterJob *job) {
    return job->to_window ? GL_WINDOW_FORMAT : GL_RGBA;
}

// Leaves it bound for reading.
static void stage_prepare(RasterStage *stage, int width, int height, GLenum format) {
    if (width > stage->width || height > stage->height) {
        stage_free(stage);
        if (width > stage->width) stage->width = width;
        if (height > stage->height) stage->height = height;

        glGenTextures(1, &stage->texture);
        glBindTexture(GL_TEXTURE_2D, stage->texture);
        glTexImage2D(GL_TEXTURE_2D, 0, GL_RGBA, stage->width, stage->height, 0, format,
                     GL_UNSIGNED_BYTE, NULL);

        glGenFramebuffers(1, &stage->framebuffer);
        glBindFramebuffer(GL_READ_FRAMEBUFFER, stage->framebuffer);
        glFramebufferTexture2D(GL_READ_FRAMEBUFFER, GL_COLOR_ATTACHMENT0, GL_TEXTURE_2D,
                               stage->texture, 0);
    }

    glBindTexture(GL_TEXTURE_2D, stage->texture);
    glBindFramebuffer(GL_READ_FRAMEBUFFER, stage->framebuffer);
}

static void read_back(const RasterJob *job, Letterbox area) {
    glPixelStorei(GL_PACK_ROW_LENGTH, job->pitch);
    glReadPixels(area.x, area.y, area.width, area.height, format_of(job), GL_UNSIGNED_BYTE,
                 job->raster->pixels.items);
    glPixelStorei(GL_PACK_ROW_LENGTH, 0);
}

static void write_back(const RasterJob *job, Surface surface, Letterbox area) {
    uint32_t *pixels = job->raster->pixels.items;
    bool flip = job->to_window;
    if (flip && !is_top_down(job))
        bitmap_flip(
            &(Bitmap){.width = job->pitch, .height = area.height, .pixels = (uint8_t *)pixels});

    stage_prepare(&job->raster->stages[flip], surface.box.width, surface.box.height,
                  format_of(job));
    glPixelStorei(GL_UNPACK_ROW_LENGTH, job->pitch);
    glTexSubImage2D(GL_TEXTURE_2D, 0, 0, 0, area.width, area.height, format_of(job),
                    GL_UNSIGNED_BYTE, pixels);
    glPixelStorei(GL_UNPACK_ROW_LENGTH, 0);

    glBlitFramebuffer(0, flip ? area.height : 0, area.width, flip ? 0 : area.height, area.x, area.y,
                      area.x + area.width, area.y + area.height, GL_COLOR_BUFFER_BIT, GL_NEAREST);
    glBindFramebuffer(GL_READ_FRAMEBUFFER, surface.framebuffer);
}

bool raster_draw(Raster *raster, const RasterShapes *shapes, Surface surface, Letterbox clip) {
    Span within = {
        .left = clip.x,
        .top = clip.y,
        .right = clip.x + clip.width,
        .bottom = clip.y + clip.height,
    };
    Survey found = survey(shapes, within);
    Span span = found.span;
    if (span_area(span) == 0 && !shapes->background) return true;
    if (!shapes->beyond_gl && found.saving < WAIT_COST + span_area(span)) return false;

    // A background covers the whole surface. `area` is the span as GL counts, from the bottom.
    if (shapes->background) span = (Span){.right = surface.box.width, .bottom = surface.box.height};
    Letterbox area = {
        .x = surface.box.x + span.left,
        .y = surface.box.y + surface.box.height - span.bottom,
        .width = span.right - span.left,
        .height = span.bottom - span.top,
    };

    // Bands are made taller until few enough cover the span.
    RasterJob job = {
        .raster = raster,
        .shapes = shapes,
        .span = span,
        .pitch = area.width + RASTER_PADDING,
        .to_window = surface.framebuffer == 0,
        .band_shift = LEAST_BAND_SHIFT,
    };
    while ((area.height - 1) >> job.band_shift >= RASTER_BANDS) job.band_shift++;

    bool shared = found.saving >= LEAST_SHARED;
    if (shared && !raster->jobs)
        raster->jobs = jobs_create((int)fmin(jobs_core_count(), MOST_THREADS));
    choose_bands(&job);

    ARRAY_RESERVE(raster->pixels, (size_t)job.pitch * (size_t)area.height);
    if (!shapes->background) read_back(&job, area);
    uint32_t bands = (uint32_t)((area.height - 1) >> job.band_shift) + 1;
    jobs_run(shared ? raster->jobs : NULL, bands, draw_band, &job);
    write_back(&job, surface, area);
    return true;
}

void raster_multiply(Raster *raster, Surface surface, Surface map) {
    MultiplySizes sizes = {
        .width = surface.box.width,
        .height = surface.box.height,
        .pitch = surface.box.width + RASTER_PADDING,
        .map_width = map.box.width,
        .map_height = map.box.height,
    };
    RasterJob job = {
        .raster = raster,
        .shapes = &(RasterShapes){0},
        .pitch = sizes.pitch,
        .to_window = surface.framebuffer == 0,
    };

    ARRAY_RESERVE(raster->multiplier.map, (size_t)sizes.map_width * (size_t)sizes.map_height);
    glBindFramebuffer(GL_READ_FRAMEBUFFER, map.framebuffer);
    glReadPixels(0, 0, sizes.map_width, sizes.map_height, format_of(&job), GL_UNSIGNED_BYTE,
                 raster->multiplier.map.items);
    glBindFramebuffer(GL_READ_FRAMEBUFFER, surface.framebuffer);

    ARRAY_RESERVE(raster->pixels, (size_t)sizes.pitch * (size_t)sizes.height);
    read_back(&job, surface.box);
    multiply_pixels(&raster->multiplier, raster->pixels.items, sizes);
    write_back(&job, surface, surface.box);
}
