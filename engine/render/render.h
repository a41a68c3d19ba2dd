// Turns draw lists into pixels, with OpenGL 3.3 core or GLES 3.0.
//
// Every call needs the GL context that was current at render_create (platform/window.h or
// platform/headless.h). A window must have a stencil buffer. All that a renderer holds can be
// rebuilt, and is found by content, so one renderer serves any number of games.
#pragma once

#include "assets/image.h"
#include "base/letterbox.h"
#include "draw/draw.h"

typedef struct Renderer Renderer;

// Cheap: programs and textures are made when first needed.
Renderer *render_create(void);
void render_destroy(Renderer *renderer);
// Drops all that it holds, for a context that was lost and has been restored.
void render_reset(Renderer *renderer);

typedef struct RenderFrame {
    int width, height;        // of the framebuffer, in pixels; an empty one is skipped
    const DrawList *scene;    // letterboxed; may be NULL
    const DrawList *previous; // the tick before, or NULL
    double alpha;             // from 0, the previous tick, to 1, this one
    const DrawList *overlay;  // stretched over the whole framebuffer, with no background; or NULL
    const DrawList *controls; // the same, under the overlay
    Inset inset;              // for the scene
} RenderFrame;

// Draws to the window's framebuffer. After a long seek, a canvas may take some frames to catch up.
void render_frame(Renderer *renderer, const RenderFrame *frame);
// Draws offscreen and reads the pixels back, opaque. `picture` is zero or an earlier picture,
// whose memory is reused. False if the size is more than the driver allows.
bool render_frame_picture(Renderer *renderer, const RenderFrame *frame, Bitmap *picture,
                          Failure *failure);
// The same for one list as it stands, at its logical size.
bool render_picture(Renderer *renderer, const DrawList *list, Bitmap *picture, Failure *failure);
// Draws offscreen and waits until it is done, for measuring.
bool render_offscreen(Renderer *renderer, const RenderFrame *frame, Failure *failure);

// Takes the oldest problem not yet taken, such as "glow.glsl:3: syntax error". Each is reported
// once, and drawing goes on with the last shader of that path that compiled, or with none.
bool render_take_problem(Renderer *renderer, Failure *problem);
// On software GL, crowds of small circles and sprites are drawn by a faster route of the engine's
// own. This overrides that choice before the first frame, for comparing the two.
void render_set_software(Renderer *renderer, bool software);
// The draw calls of the last frame.
int render_draw_calls(const Renderer *renderer);
// How many calls of a canvas's `paint` the last frame had to draw.
int render_canvas_paints(const Renderer *renderer);
