// Turns a list's commands into vertices. Geometry is worked out in double precision and in the
// surface's pixels, and cut down to what can be seen, before anything is rounded to a float.
#pragma once

#include "draw/motion.h"
#include "draw/order.h"
#include "render/batch/batch.h"
#include "render/gl/atlas.h"

typedef struct Painter {
    Batch *batch;
    Atlas atlas;
    Motion motion;
    DrawOrder order;
    ARRAY(Vec2) path; // the points being stroked or filled, in pixels
    Vec2 size;        // of the surface
    Matrix screen, world;

    // For the command being painted:
    const DrawPen *pen; // with `transform`, what the rest was worked out from; or NULL
    Matrix transform;
    Matrix matrix; // to pixels
    double scale;  // of lengths, on average
    bool round;    // whether circles stay circles
} Painter;

// Zero, with `batch` set, is ready.
void painter_free(Painter *painter);
void painter_begin(Painter *painter, const DrawList *list, const DrawList *previous, double alpha);
// Paints the planes from `first` to `last` on the batch's surface.
void painter_paint(Painter *painter, DrawPlane first, DrawPlane last);

// The rest is shared by the files of this folder.

// False for NaN too.
static inline bool painter_sees(const Painter *painter, Vec2 center, double reach) {
    return center.x + reach > 0 && center.x - reach < painter->size.x && center.y + reach > 0 &&
           center.y - reach < painter->size.y;
}

static inline Color color_faded(Color color, double share) {
    color.a = (uint8_t)(color.a * share + 0.5);
    return color;
}

// A rounded box, in pixels. The axes are of unit length, or for a soft one no longer.
typedef struct RoundedBox {
    Vec2 center, x_axis, y_axis, half;
    double corner;
    double depth;        // see shaders/shape.frag; 0 fills it
    const Color *bottom; // what the colour turns to along y_axis, or NULL
} RoundedBox;

void paint_box(Painter *painter, RoundedBox box, Color color);
// `dot` allows a point sprite, which is faster but starts another draw call.
void paint_disc(Painter *painter, Vec2 center, double radius, Color color, bool soft, bool dot);
void paint_circle(Painter *painter, const DrawCommand *command, bool dot);
void paint_arc(Painter *painter, const DrawCommand *command, double from, double to);
void paint_rect(Painter *painter, const DrawCommand *command);

// A command's line width in pixels.
double painter_width(const Painter *painter, double width);
// Fills `path` with points mapped to pixels.
void painter_trace(Painter *painter, const Vec2 *points, size_t count);
void paint_stroke(Painter *painter, bool closed, double width, Color color);
void paint_fill(Painter *painter, Color color);
void paint_arrow(Painter *painter, const DrawCommand *command);
void paint_trail(Painter *painter, const Pose *pose);

// `place` maps the sprite's own pixels, about its pivot, to the command's space.
void paint_sprite(Painter *painter, const DrawSprite *sprite, const Matrix *place, Color tint);
void paint_text(Painter *painter, const DrawCommand *command);

void paint_bodies(Painter *painter, const DrawCommand *command, bool dots);
void paint_glows(Painter *painter, const DrawCommand *command);
