// Circles, rings, arcs and rectangles. Each is a rounded box: its triangles need only cover it,
// since shaders/shape.frag finds the edge from a signed distance field.
#include "render/paint/painter.h"

#include "base/math/maths.h"

// A circle smaller than this fades instead of shrinking, or it would flicker between pixels.
#define SMALLEST_RADIUS 0.7
// An outline with a larger hole than this is worth more triangles to leave the hole out.
#define LARGE_HOLE 24.0

// `local` is measured from the box's centre, along its axes.
static Vertex box_vertex(const RoundedBox *box, Vec2 local, Color color) {
    Vec2 at = vec2_add_scaled(box->center, box->x_axis, local.x);
    at = vec2_add_scaled(at, box->y_axis, local.y);

    Vec2 half = box->half;
    double depth = box->depth != 0 ? box->depth : 2 * fmin(half.x, half.y);
    double u = 0.5 + local.x / (2 * half.x);
    double v = 0.5 + local.y / (2 * half.y);

    return (Vertex){
        .x = (float)at.x,
        .y = (float)at.y,
        .color = color,
        .shape = {(float)half.x, (float)half.y, (float)box->corner, (float)depth},
        .local = {(float)local.x, (float)local.y},
        .uv = {(float)u, (float)v},
    };
}

// Pulls in the sides of a vast box to just outside the view, where the change cannot be seen.
static void crop_box(const Painter *painter, RoundedBox *box) {
    // Keep what lies within `reach` of the view's centre, both measured in the box's own axes.
    Vec2 to_view = vec2_sub(painter_view_center(painter), box->center);
    Vec2 middle = in_axes(to_view, box->x_axis, box->y_axis);
    double skew = fabs(vec2_cross(box->x_axis, box->y_axis));
    double reach = vec2_length(painter->size) / skew + box->corner + fabs(box->depth);

    Vec2 low = {fmax(-box->half.x, middle.x - reach), fmax(-box->half.y, middle.y - reach)};
    Vec2 high = {fmin(box->half.x, middle.x + reach), fmin(box->half.y, middle.y + reach)};

    box->center = vec2_add_scaled(box->center, box->x_axis, (low.x + high.x) / 2);
    box->center = vec2_add_scaled(box->center, box->y_axis, (low.y + high.y) / 2);
    box->half = vec2_scale(vec2_sub(high, low), 0.5);
}

// Colours a quad with a vertical gradient, by where its corners lie in the uncropped box.
static void apply_gradient(const RoundedBox *box, Vertex *quad) {
    for (Vertex *vertex = quad; vertex < quad + 4; vertex++) {
        Vec2 offset = vec2_sub((Vec2){vertex->x, vertex->y}, box->center);
        double down = in_axes(offset, box->x_axis, box->y_axis).y;
        vertex->color = color_mix(vertex->color, *box->bottom, 0.5 + down / (2 * box->half.y));
    }
}

// The corners are numbered in a triangle strip's order.
static Vertex corner_vertex(const RoundedBox *box, int corner, Vec2 half, Color color) {
    static const Vec2 SIGNS[] = {{-1, -1}, {1, -1}, {-1, 1}, {1, 1}};
    Vec2 local = {SIGNS[corner].x * half.x, SIGNS[corner].y * half.y};
    return box_vertex(box, local, color);
}

void paint_box(Painter *painter, RoundedBox box, Color color) {
    const RoundedBox uncropped = box;
    if (!painter_sees(painter, box.center, box.half.x + box.half.y + 1)) return;
    if (fmax(box.half.x, box.half.y) > FLOAT_REACH) crop_box(painter, &box);
    if (!(box.half.x > 0 && box.half.y > 0)) return;

    // Half a pixel more on each side leaves room to smooth the edge.
    Vec2 outer = {box.half.x + 0.5, box.half.y + 0.5};

    // An outline leaves a rectangle bare. A rounded corner cuts 1 - 1 / sqrt(2) of its radius, or
    // just under 0.3, further in.
    double border = box.depth + box.corner * 0.3 + 1;
    Vec2 hole = {box.half.x - border, box.half.y - border};
    bool has_large_hole = box.depth > 0 && fmin(hole.x, hole.y) > LARGE_HOLE;

    batch_use(painter->batch, PROGRAM_SHAPE, 0);
    if (has_large_hole) {
        static const int CLOCKWISE[] = {0, 1, 3, 2, 0};
        Vertex *vertex = batch_strip(painter->batch, COUNT_OF(CLOCKWISE));
        for (size_t i = 0; i < COUNT_OF(CLOCKWISE); i++) {
            *vertex++ = corner_vertex(&box, CLOCKWISE[i], outer, color);
            *vertex++ = corner_vertex(&box, CLOCKWISE[i], hole, color);
        }
    } else {
        Vertex *quad = batch_strip(painter->batch, 2);
        for (int i = 0; i < 4; i++) quad[i] = corner_vertex(&box, i, outer, color);
        if (box.bottom) apply_gradient(&uncropped, quad);
    }
}

// The depth that fades a circle from its centre to its rim.
static double soft_depth(double radius) {
    return -1 / (radius + 0.5);
}

static RoundedBox round_box(Vec2 center, double radius, double depth) {
    return (RoundedBox){
        .center = center,
        .x_axis = {1, 0},
        .y_axis = {0, 1},
        .half = {radius, radius},
        .corner = radius,
        .depth = depth,
    };
}

// The part of a ring between two angles, in pixels.
typedef struct RingSector {
    Vec2 center;
    double inner, outer;
    double from, to;
} RingSector;

// A coarse strip round the sector, inside which the shader finds the true edge.
static void paint_near_sector(Painter *painter, RingSector sector, Color color) {
    double sweep = sector.to - sector.from;

    // A chord over an angle a lies r a^2 / 8 from its arc, which this keeps to 1.5 pixels.
    double step_angle = fmin(sqrt(12 / sector.outer), 0.8);
    int steps = (int)ceil(sweep / step_angle);

    // Dividing by the cosine puts the middle of each chord outside the circle.
    double outer = (sector.outer + 0.5) / cos(sweep / steps / 2);
    double inner = fmax(sector.inner - 0.5, 0);
    double depth = sector.inner > 0 ? sector.outer - sector.inner : 0;
    RoundedBox box = round_box(sector.center, sector.outer, depth);

    batch_use(painter->batch, PROGRAM_SHAPE, 0);
    Vertex *vertex = batch_strip(painter->batch, (size_t)steps + 1);
    for (int i = 0; i <= steps; i++) {
        double angle = sector.from + sweep * i / steps;
        Vec2 direction = {cos(angle), sin(angle)};
        *vertex++ = box_vertex(&box, vec2_scale(direction, outer), color);
        *vertex++ = box_vertex(&box, vec2_scale(direction, inner), color);
    }
}

// For a ring too large for a float to find its edge: straight pieces, each within a twentieth of a
// pixel of it.
static void paint_far_sector(Painter *painter, RingSector sector, Color color) {
    double sweep = sector.to - sector.from;
    double half = (sector.outer - sector.inner) / 2;
    if (!(sweep > 0 && half > 0)) return;

    // A chord over an angle a lies r a^2 / 8 from its arc.
    int steps = (int)fmin(ceil(sweep / sqrt(0.4 / sector.outer)), 1024);

    batch_use(painter->batch, PROGRAM_SHAPE, 0);
    Vertex *vertex = batch_strip(painter->batch, (size_t)steps + 1);
    for (int i = 0; i <= steps; i++) {
        double angle = sector.from + sweep * i / steps;
        Vec2 direction = {cos(angle), sin(angle)};
        RoundedBox piece = {
            .center = vec2_add_scaled(sector.center, direction, sector.inner + half),
            .x_axis = vec2_perpendicular(direction),
            .y_axis = direction,
            .half = {half + 1, half},
        };
        *vertex++ = box_vertex(&piece, (Vec2){0, half + 0.5}, color);
        *vertex++ = box_vertex(&piece, (Vec2){0, -half - 0.5}, color);
    }
}

static void paint_sector(Painter *painter, RingSector sector, Color color) {
    // The view is taken as a circle of radius `reach`, at `distance` from the ring's centre.
    Vec2 view = vec2_sub(painter_view_center(painter), sector.center);
    double distance = vec2_length(view);
    double reach = vec2_length(painter->size) / 2 + 2;
    bool meets_view = distance - reach < sector.outer && distance + reach > sector.inner;
    if (!(meets_view && sector.to > sector.from)) return;

    sector.outer = fmin(sector.outer, distance + reach);
    if (sector.outer < FLOAT_REACH || distance < 2 * reach) {
        paint_near_sector(painter, sector, color);
        return;
    }

    // Only the angles that point at the view are drawn, on whichever turn of the sector they fall.
    sector.inner = fmax(sector.inner, distance - reach);
    double spread = asin(reach / distance);
    double middle = (sector.from + sector.to) / 2;
    double bearing = middle + remainder(atan2(view.y, view.x) - middle, MATHS_TAU);
    for (int turn = -1; turn <= 1; turn++) {
        RingSector seen = sector;
        seen.from = fmax(sector.from, bearing + turn * MATHS_TAU - spread);
        seen.to = fmin(sector.to, bearing + turn * MATHS_TAU + spread);
        paint_far_sector(painter, seen, color);
    }
}

void paint_disc(Painter *painter, Vec2 center, double radius, Color color, bool soft, bool dot) {
    if (!painter_sees(painter, center, radius + 1)) return;

    if (radius < SMALLEST_RADIUS) {
        color = color_faded(color, radius / SMALLEST_RADIUS);
        radius = SMALLEST_RADIUS;
    }

    // The software raster takes dots that are too large for a point sprite.
    Batch *batch = painter->batch;
    bool fits_sprite = radius <= batch->largest_dot;
    bool as_dot = fits_sprite ? dot : radius < FLOAT_REACH && batch_can_raster(batch);

    if (as_dot) {
        Dot point = {
            .x = (float)center.x,
            .y = (float)center.y,
            .radius = (float)radius,
            .soft = soft,
            .color = color,
        };
        batch_dot(batch, point);
    } else if (radius < FLOAT_REACH || soft) {
        RoundedBox box = round_box(center, radius, soft ? soft_depth(radius) : 0);

        // A user's shader can tell which way up a disc is, so its uv turns with the pen.
        if (batch->style.shader) {
            box.x_axis = vec2_normalized(painter->matrix.x_axis);
            box.y_axis = vec2_normalized(painter->matrix.y_axis);
        }
        paint_box(painter, box, color);
    } else {
        RingSector whole = {.center = center, .outer = radius, .to = MATHS_TAU};
        paint_sector(painter, whole, color);
    }
}

// Makes an arc the painter's path, for pie slices and for a transform that stretches circles into
// ellipses.
static void trace_arc(Painter *painter, const DrawCommand *command, double from, double to) {
    // As in paint_far_sector, each chord stays within a twentieth of a pixel of the arc.
    double widest_radius = command->radius * longest_axis(&painter->matrix);
    int steps = (int)fmin(4 + (to - from) * sqrt(widest_radius / 0.4), 2048);

    painter->path.count = 0;
    for (int i = 0; i <= steps; i++) {
        double angle = from + (to - from) * i / steps;
        Vec2 direction = {cos(angle), sin(angle)};
        Vec2 point = vec2_add_scaled(command->pos, direction, command->radius);
        *ARRAY_PUSH(painter->path) = matrix_point(&painter->matrix, point);
    }
}

void paint_circle(Painter *painter, const DrawCommand *command, bool dot) {
    const Matrix *matrix = &painter->matrix;
    Vec2 center = matrix_point(matrix, command->pos);
    bool soft = command->kind == DRAW_SOFT_CIRCLE;

    if (painter->round) {
        paint_disc(painter, center, command->radius * painter->scale, command->color, soft, dot);
    } else if (soft) {
        // It has no edge to keep sharp, so the axes can stretch it. The longer is of unit length.
        double longest = longest_axis(matrix);
        double radius = command->radius * longest;
        RoundedBox box = round_box(center, radius, soft_depth(radius));
        box.x_axis = vec2_scale(matrix->x_axis, 1 / longest);
        box.y_axis = vec2_scale(matrix->y_axis, 1 / longest);
        paint_box(painter, box, command->color);
    } else {
        trace_arc(painter, command, 0, MATHS_TAU);
        paint_fill(painter, command->color);
    }
}

// Half a disc, beyond one end of a sector. `side` is 1 at the end with the larger angle, else -1.
static void paint_cap(Painter *painter, const RingSector *sector, double angle, double side,
                      Color color) {
    Vec2 direction = {cos(angle), sin(angle)};
    double half = (sector->outer - sector->inner) / 2;
    double reach = half + 0.5;
    RoundedBox box = {
        .center = vec2_add_scaled(sector->center, direction, sector->inner + half),
        .x_axis = vec2_scale(vec2_perpendicular(direction), side),
        .y_axis = direction,
        .half = {half, half},
        .corner = half,
    };
    if (!painter_sees(painter, box.center, reach)) return;

    batch_use(painter->batch, PROGRAM_SHAPE, 0);
    Vertex *quad = batch_strip(painter->batch, 2);
    quad[0] = box_vertex(&box, (Vec2){0, -reach}, color);
    quad[1] = box_vertex(&box, (Vec2){0, reach}, color);
    quad[2] = box_vertex(&box, (Vec2){reach, -reach}, color);
    quad[3] = box_vertex(&box, (Vec2){reach, reach}, color);
}

void paint_arc(Painter *painter, const DrawCommand *command, double from, double to) {
    double sweep = fmin(fabs(to - from), MATHS_TAU);
    double start = fmod(fmin(from, to), MATHS_TAU);
    double width = painter_width(painter, command->width);
    double radius = command->radius * painter->scale;
    bool whole = sweep == MATHS_TAU;
    if (sweep == 0) return;

    // An arc as wide as its circle is a slice of pie, with straight sides for ends.
    if (!whole && width >= 2 * radius) {
        DrawCommand rim = {.pos = command->pos, .radius = (radius + width / 2) / painter->scale};
        trace_arc(painter, &rim, start, start + sweep);
        *ARRAY_PUSH(painter->path) = matrix_point(&painter->matrix, command->pos);
        paint_fill(painter, command->color);
        return;
    }

    if (!painter->round) {
        trace_arc(painter, command, start, start + sweep);
        paint_stroke(painter, whole, width, command->color);
        return;
    }

    // From here on the angles are the screen's.
    const Matrix *matrix = &painter->matrix;
    bool mirrored = vec2_cross(matrix->x_axis, matrix->y_axis) < 0;
    double rotation = atan2(matrix->x_axis.y, matrix->x_axis.x);
    start = rotation + (mirrored ? -start - sweep : start);
    RingSector sector = {
        .center = matrix_point(matrix, command->pos),
        .inner = radius - width / 2,
        .outer = radius + width / 2,
        .from = start,
        .to = start + sweep,
    };

    // A ring with a small hole is cheapest as one quad.
    if (whole && sector.inner < LARGE_HOLE && sector.outer < FLOAT_REACH) {
        double depth = sector.inner > 0 ? width : 0;
        paint_box(painter, round_box(sector.center, sector.outer, depth), command->color);
        return;
    }

    paint_sector(painter, sector, command->color);
    if (whole) return;
    paint_cap(painter, &sector, sector.from, -1, command->color);
    paint_cap(painter, &sector, sector.to, 1, command->color);
}

void paint_rect(Painter *painter, const DrawCommand *command) {
    const Matrix *matrix = &painter->matrix;
    Vec2 half = {fabs(command->extent.x) / 2 * vec2_length(matrix->x_axis),
                 fabs(command->extent.y) / 2 * vec2_length(matrix->y_axis)};
    double shorter_half = fmin(half.x, half.y);
    Vec2 middle = vec2_add_scaled(command->pos, command->extent, 0.5);

    RoundedBox box = {
        .center = matrix_point(matrix, middle),
        .x_axis = vec2_normalized(matrix->x_axis),
        .y_axis = vec2_normalized(matrix->y_axis),
        .half = half,
        .corner = fmin(command->radius * painter->scale, shorter_half),
        .depth = fmin(command->width * painter->scale, 2 * shorter_half),
        .bottom = command->kind == DRAW_GRADIENT ? &command->bottom : NULL,
    };

    // Upright edges go to whole pixels: they stay sharp, and tiles that touch show no seam.
    bool upright = matrix->x_axis.y == 0 && matrix->y_axis.x == 0;
    if (upright && shorter_half >= 0.5) {
        Vec2 low = whole_pixel(vec2_sub(box.center, half));
        Vec2 high = whole_pixel(vec2_add(box.center, half));
        box.center = vec2_lerp(low, high, 0.5);
        box.half = vec2_scale(vec2_sub(high, low), 0.5);
        box.corner = fmin(box.corner, fmin(box.half.x, box.half.y));
    }

    paint_box(painter, box, command->color);
}
