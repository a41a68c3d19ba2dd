// A frame: the letterbox, the scene through its effects, and the overlay.
#include "render/render.h"

#include "base/os/clock.h"
#include "render/batch/effects.h"
#include "render/paint/canvases.h"

#include <stdlib.h>

// Seconds that a frame in a window may spend on bringing canvases up to date.
#define CANVAS_PATIENCE 0.03

struct Renderer {
    Problems problems;
    Textures textures;
    Shaders shaders;
    Batch batch;
    Painter painter;
    Canvases canvases;
    Effects effects;
    Target stages[2][2]; // by whether they are enlarged; passes go back and forth within a pair
    Target picture;
};

static void initialise(Renderer *renderer) {
    memset(renderer, 0, sizeof *renderer);
    renderer->textures.software = gl_is_software();
    renderer->textures.problems = &renderer->problems;
    renderer->shaders.problems = &renderer->problems;
    renderer->shaders.textures = &renderer->textures;
    renderer->batch.shaders = &renderer->shaders;
    renderer->painter.batch = &renderer->batch;
    renderer->canvases.painter = &renderer->painter;
}

static void release(Renderer *renderer) {
    target_free(&renderer->picture);
    for (int i = 0; i < 4; i++) target_free(&renderer->stages[i / 2][i % 2]);
    effects_free(&renderer->effects);
    canvases_free(&renderer->canvases);
    painter_free(&renderer->painter);
    batch_free(&renderer->batch);
    shaders_free(&renderer->shaders);
    textures_free(&renderer->textures);
    problems_free(&renderer->problems);
}

Renderer *render_create(void) {
    Renderer *renderer = memory_zeroed(sizeof *renderer);
    initialise(renderer);
    return renderer;
}

void render_destroy(Renderer *renderer) {
    if (renderer) release(renderer);
    free(renderer);
}

void render_reset(Renderer *renderer) {
    release(renderer);
    initialise(renderer);
}

// A scene's way to the output, through the passes that it needs. The last writes to the output
// itself, so a scene with none is drawn there directly.
typedef struct Route {
    Renderer *renderer;
    Surface output;
    int passes_left;
    bool enlarged;
    Target *stage; // where the picture is now
} Route;

// Finishes the present surface, and returns the next to draw on.
static Surface route_next(Route *route) {
    batch_end(&route->renderer->batch);
    if (route->passes_left == 0) return route->output;
    route->passes_left--;

    const DrawList *list = route->renderer->painter.motion.list;
    Target *pair = route->renderer->stages[route->enlarged];
    route->stage = route->stage == &pair[0] ? &pair[1] : &pair[0];
    if (route->enlarged)
        return target_prepare(route->stage, route->output.box.width, route->output.box.height);
    return target_prepare(route->stage, list->width, list->height);
}

static void route_pass(Route *route, uint32_t shader) {
    const Target *from = route->stage;
    effects_apply(&route->renderer->effects, &route->renderer->batch, shader, from,
                  route_next(route));
}

static void route_effects(Route *route, const DrawList *list, bool over_hud) {
    for (int i = 0; i < list->effect_count; i++)
        if (list->effects[i].over_hud == over_hud) route_pass(route, list->effects[i].shader);
}

static void draw_scene(Renderer *renderer, const RenderFrame *frame, Surface output) {
    const DrawList *list = frame->scene;
    Painter *painter = &renderer->painter;
    painter_begin(painter, list, frame->previous, frame->alpha);

    double time = list->time;
    const DrawList *previous = painter->motion.previous;
    if (previous) time -= (time - previous->time) * (1 - frame->alpha);

    // Pixel art is drawn at its own size, and one more pass enlarges it.
    bool small = list->pixel_art && output.box.width > list->width;
    Route route = {
        .renderer = renderer,
        .output = output,
        .passes_left = list->effect_count + small,
        .enlarged = !small,
    };
    batch_begin(&renderer->batch, route_next(&route), list, time);
    batch_clear(&renderer->batch, list->background);

    painter_paint(painter, DRAW_PLANE_SKY, DRAW_PLANE_FRONT);
    if (list->is_lit) painter_light(painter);
    route_effects(&route, list, false);
    painter_paint(painter, DRAW_PLANE_HUD, DRAW_PLANE_HUD);

    route.enlarged = true;
    if (small) route_pass(&route, 0);
    route_effects(&route, list, true);
}

static bool has_area(const DrawList *list) {
    return list && list->width > 0 && list->height > 0;
}

static void draw_overlay(Renderer *renderer, const DrawList *list, Surface whole) {
    batch_begin(&renderer->batch, whole, list, list->time);
    painter_begin(&renderer->painter, list, NULL, 1);
    painter_paint(&renderer->painter, DRAW_PLANE_SKY, DRAW_PLANE_HUD);
}

static void draw_frame(Renderer *renderer, const RenderFrame *frame, GLuint framebuffer) {
    Batch *batch = &renderer->batch;
    Surface whole = {.framebuffer = framebuffer, .box = {0, 0, frame->width, frame->height}};
    Surface scene = {.framebuffer = framebuffer};
    if (has_area(frame->scene))
        scene.box = letterbox_fit_inside(frame->width, frame->height, frame->inset,
                                         frame->scene->width, frame->scene->height);
    scene.box.y = frame->height - scene.box.y - scene.box.height; // GL counts from the bottom

    batch->draw_calls = renderer->canvases.replayed = 0;
    double deadline = framebuffer == 0 ? clock_now() + CANVAS_PATIENCE : INFINITY;
    if (frame->scene) canvases_prepare(&renderer->canvases, frame->scene, deadline);

    // The bars of the letterbox.
    if (scene.box.width < frame->width || scene.box.height < frame->height) {
        batch_begin(batch, whole, NULL, 0);
        batch_clear(batch, (Color){0});
    }

    if (has_area(frame->scene)) draw_scene(renderer, frame, scene);
    if (has_area(frame->controls)) draw_overlay(renderer, frame->controls, whole);
    if (has_area(frame->overlay)) draw_overlay(renderer, frame->overlay, whole);

    batch_end(batch);
    canvases_end_frame(&renderer->canvases);
    textures_end_frame(&renderer->textures);
}

void render_frame(Renderer *renderer, const RenderFrame *frame) {
    if (frame->width > 0 && frame->height > 0) draw_frame(renderer, frame, 0);
}

bool render_offscreen(Renderer *renderer, const RenderFrame *frame, Failure *failure) {
    int largest = target_largest_side();
    if (frame->width < 1 || frame->height < 1 || frame->width > largest || frame->height > largest)
        return failure_set(failure,
                           "cannot draw a picture of %dx%d pixels: each side must be from 1 to %d",
                           frame->width, frame->height, largest);

    Surface surface = target_prepare(&renderer->picture, frame->width, frame->height);
    if (!target_is_usable(&renderer->picture)) {
        target_free(&renderer->picture);
        return failure_set(failure, "the graphics driver has no room for a picture of %dx%d pixels",
                           frame->width, frame->height);
    }

    draw_frame(renderer, frame, surface.framebuffer);
    glFinish();
    return true;
}

bool render_frame_picture(Renderer *renderer, const RenderFrame *frame, Bitmap *picture,
                          Failure *failure) {
    if (!render_offscreen(renderer, frame, failure)) return false;

    size_t size = (size_t)frame->width * (size_t)frame->height * 4;
    *picture = (Bitmap){
        .width = frame->width,
        .height = frame->height,
        .pixels = memory_resize(picture->pixels, size),
    };
    glBindFramebuffer(GL_FRAMEBUFFER, renderer->picture.framebuffer);
    glReadPixels(0, 0, frame->width, frame->height, GL_RGBA, GL_UNSIGNED_BYTE, picture->pixels);

    for (size_t i = 3; i < size; i += 4) picture->pixels[i] = 255;
    bitmap_flip(picture); // GL's rows run from the bottom
    return true;
}

bool render_picture(Renderer *renderer, const DrawList *list, Bitmap *picture, Failure *failure) {
    RenderFrame frame = {.width = list->width, .height = list->height, .scene = list, .alpha = 1};
    return render_frame_picture(renderer, &frame, picture, failure);
}

bool render_take_problem(Renderer *renderer, Failure *problem) {
    return problems_take(&renderer->problems, problem);
}

void render_set_software(Renderer *renderer, bool software) {
    renderer->textures.software = software;
}

int render_draw_calls(const Renderer *renderer) {
    return renderer->batch.draw_calls;
}

int render_canvas_paints(const Renderer *renderer) {
    return renderer->canvases.replayed;
}
