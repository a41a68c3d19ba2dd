// Turns a list's commands into vertices. Geometry is worked out in double precision and in the
// surface's pixels, and cut down to what can be seen, before anything is rounded to a float.
#pragma once

#include "draw/motion.h"
#include "draw/order.h"
#include "render/batch/target.h"
#include "render/gl/atlas.h"
#include "render/mesh/mesh.h"
#include "render/paint/seams.h"
#include "render/paint/shadows.h"

typedef struct Layer {
    Target target;
    Touched touched;
    Seams seams; // the painter's from outside it, while it is drawn
} Layer;

typedef struct Lighting {
    Target map;
    Shadows shadows;
    GLuint rays; // a texture
} Lighting;

typedef struct Painter {
    Batch *batch;
    Atlas atlas;
    Meshes meshes;
    Motion motion;
    DrawOrder order;
    Seams seams;
    ARRAY(Vec2) path; // the points being stroked or filled, in pixels
    Vec2 size;        // of the surface
    Matrix screen, world;
    Layer layers[DRAW_MAX_LAYER_DEPTH];
    int layer_depth;
    Lighting lighting;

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
// Multiplies the batch's surface by the list's ambient colour plus its lights.
void painter_light(Painter *painter);

// The rest is shared by the files of this folder.

// Maps the list to the batch's surface.
void painter_view(Painter *painter);
// Of one layer, or of what is in none. The last shapes are left in the batch.
void paint_planes(Painter *painter, uint32_t layer, DrawPlane first, DrawPlane last);
void paint_layer(Painter *painter, const DrawCommand *command);
// Stretches a target over the surface, in the batch's style.
void paint_target(Painter *painter, const Target *target, double opacity);
void lighting_free(Lighting *lighting);

// Up to this many pixels, a float holds a distance finely enough to smooth an edge.
#define FLOAT_REACH 8192.0

// False for NaN too.
static inline bool painter_sees(const Painter *painter, Vec2 center, double reach) {
    return center.x + reach > 0 && center.x - reach < painter->size.x && center.y + reach > 0 &&
           center.y - reach < painter->size.y;
}

static inline Vec2 painter_view_center(const Painter *painter) {
    return vec2_scale(painter->size, 0.5);
}

static inline Color color_faded(Color color, double share) {
    color.a = (uint8_t)(color.a * share + 0.5);
    return color;
}

// The nearest whole pixel. The bias sends halves the same way, whatever rounding error they carry.
static inline Vec2 whole_pixel(Vec2 at) {
    return (Vec2){floor(at.x + 0.5001), floor(at.y + 0.5001)};
}

// Solves offset = x * x_axis + y * y_axis for (x, y), by Cramer's rule. The axes are not parallel.
static inline Vec2 in_axes(Vec2 offset, Vec2 x_axis, Vec2 y_axis) {
    double determinant = vec2_cross(x_axis, y_axis);
    double x = vec2_cross(offset, y_axis) / determinant;
    double y = vec2_cross(x_axis, offset) / determinant;
    return (Vec2){x, y};
}

// The most that the matrix stretches either axis.
static inline double longest_axis(const Matrix *matrix) {
    return fmax(vec2_length(matrix->x_axis), vec2_length(matrix->y_axis));
}

// A rounded box, in pixels. The axes are of unit length, or for a soft one no longer.
typedef struct RoundedBox {
    Vec2 center, x_axis, y_axis, half;
    double corner; // its radius
    // How far in from the edge it is painted: an outline's width, or 0 to fill it. For a soft edge,
    // minus the reciprocal of the distance that it fades over. See shaders/shape.frag.
    double depth;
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
typedef struct PathBounds {
    Vec2 low, high;
} PathBounds;

// Drops repeated points. False if the path, widened by `reach`, is out of sight.
bool path_tidy(Painter *painter, bool closed, double reach, PathBounds *bounds);
// The offset from a point of a path that lies one pixel to the left of both of its edges.
Vec2 path_miter(Vec2 before, Vec2 point, Vec2 after);
void paint_stroke(Painter *painter, bool closed, double width, Color color);
void paint_fill(Painter *painter, Color color);
// As paint_fill, for the polygon of that number in `seams`.
void paint_polygon(Painter *painter, size_t polygon, Color color);
void paint_arrow(Painter *painter, const DrawCommand *command);
void paint_trail(Painter *painter, const Pose *pose);

// A filled box that the software raster can take. Its `depth` is the width of its rim.
void paint_solid_box(Painter *painter, RoundedBox box, Color color);
// For these, `place` maps the shape to pixels, and scales it as the painter's matrix does.
RoundedBox painter_box_of(const Painter *painter, const DrawShape *shape, const Matrix *place);
void paint_solid(Painter *painter, const DrawShape *shape, const Matrix *place, Color color);
void paint_solid_outline(Painter *painter, const DrawShape *shape, const Matrix *place,
                         double width, Color color);

// Readies the batch for an image that is drawn at `magnification` times its area. False if it has
// no texture.
bool painter_use_image(Painter *painter, const Image *image, bool sharp, double magnification);
// `place` maps the sprite's own pixels, about its pivot, to the command's space.
void paint_sprite(Painter *painter, const DrawSprite *sprite, const Matrix *place, Color tint);
void paint_tiles(Painter *painter, const DrawCommand *command);
void paint_triangles(Painter *painter, const Pose *pose);
void paint_text(Painter *painter, const DrawCommand *command);

void paint_bodies(Painter *painter, const DrawCommand *command, bool dots);
void paint_glows(Painter *painter, const DrawCommand *command);
