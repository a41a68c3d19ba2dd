// Circles, rings, arcs and rectangles.
#include "render/paint/painter.h"

#include "base/math/maths.h"

// Up to this many pixels, a float holds a distance finely enough to smooth an edge.
#define FLOAT_REACH 8192.0
// A circle smaller than this fades instead of shrinking, or it would flicker between pixels.
#define SMALLEST_RADIUS 0.7
// An outline with a larger hole than this is worth more triangles to leave the hole out.
#define LARGE_HOLE 24.0

static Vertex box_vertex(const RoundedBox *box, Vec2 local, Color color) {
    Vec2 at =
        vec2_add_scaled(vec2_add_scaled(box->center, box->x_axis, local.x), box->y_axis, local.y);
    double depth = box->depth != 0 ? box->depth : 2 * fmin(box->half.x, box->half.y);
    return (Vertex){
        .x = (float)at.x,
        .y = (float)at.y,
        .color = color,
        .shape = {(float)box->half.x, (float)box->half.y, (float)box->corner, (float)depth},
        .local = {(float)local.x, (float)local.y},
        .uv = {(float)(0.5 + local.x / (2 * box->half.x)),
               (float)(0.5 + local.y / (2 * box->half.y))},
    };
}

// Pulls in the sides of a vast box to just outside the view, where the change cannot be seen.
static void crop_box(const Painter *painter, RoundedBox *box) {
    Vec2 view = vec2_sub(vec2_scale(painter->size, 0.5), box->center);
    double skew = vec2_cross(box->x_axis, box->y_axis);
    double reach = vec2_length(painter->size) / fabs(skew) + box->corner + fabs(box->depth);

    // The view's centre in the box's own axes, by Cramer's rule.
    Vec2 middle = {vec2_cross(view, box->y_axis) / skew, vec2_cross(box->x_axis, view) / skew};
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
        double down = vec2_cross(box->x_axis, offset) / vec2_cross(box->x_axis, box->y_axis);
        vertex->color = color_mix(vertex->color, *box->bottom, 0.5 + down / (2 * box->half.y));
    }
}

void paint_box(Painter *painter, RoundedBox box, Color color) {
    const RoundedBox whole = box;
    if (!painter_sees(painter, box.center, box.half.x + box.half.y + 1)) return;
    if (fmax(box.half.x, box.half.y) > FLOAT_REACH) crop_box(painter, &box);
    if (!(box.half.x > 0 && box.half.y > 0)) return;

    // Half a pixel more on each side leaves room to smooth the edge.
    static const Vec2 corners[] = {{-1, -1}, {1, -1}, {-1, 1}, {1, 1}};
    Vec2 outer = {box.half.x + 0.5, box.half.y + 0.5};
    double border = box.depth + box.corner * 0.3 + 1;
    Vec2 inner = {box.half.x - border, box.half.y - border};

    batch_use(painter->batch, PROGRAM_SHAPE, 0);
    if (box.depth > 0 && fmin(inner.x, inner.y) > LARGE_HOLE) {
        static const int round_trip[] = {0, 1, 3, 2, 0};
        Vertex *vertex = batch_strip(painter->batch, 5);
        for (int i = 0; i < 5; i++) {
            Vec2 corner = corners[round_trip[i]];
            *vertex++ = box_vertex(&box, (Vec2){corner.x * outer.x, corner.y * outer.y}, color);
            *vertex++ = box_vertex(&box, (Vec2){corner.x * inner.x, corner.y * inner.y}, color);
        }
    } else {
        Vertex *vertex = batch_strip(painter->batch, 2);
        for (int i = 0; i < 4; i++)
            vertex[i] =
                box_vertex(&box, (Vec2){corners[i].x * outer.x, corners[i].y * outer.y}, color);
        if (box.bottom) apply_gradient(&whole, vertex);
    }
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
typedef struct Band {
    Vec2 center;
    double inner, outer;
    double from, to;
} Band;

// A coarse strip round the band, inside which the shader finds the true edge.
static void paint_near_band(Painter *painter, Band band, Color color) {
    double sweep = band.to - band.from;
    int steps = (int)ceil(sweep / fmin(sqrt(12 / band.outer), 0.8));

    // Dividing by the cosine puts the middle of each chord outside the circle.
    double outer = (band.outer + 0.5) / cos(sweep / steps / 2);
    double inner = fmax(band.inner - 0.5, 0);
    RoundedBox box =
        round_box(band.center, band.outer, band.inner > 0 ? band.outer - band.inner : 0);

    batch_use(painter->batch, PROGRAM_SHAPE, 0);
    Vertex *vertex = batch_strip(painter->batch, (size_t)steps + 1);
    for (int i = 0; i <= steps; i++) {
        double angle = band.from + sweep * i / steps;
        Vec2 direction = {cos(angle), sin(angle)};
        *vertex++ = box_vertex(&box, vec2_scale(direction, outer), color);
        *vertex++ = box_vertex(&box, vec2_scale(direction, inner), color);
    }
}

// Straight pieces, each within a twentieth of a pixel of the true edge.
static void paint_far_band(Painter *painter, Band band, Color color) {
    double sweep = band.to - band.from;
    double half = (band.outer - band.inner) / 2;
    if (!(sweep > 0 && half > 0)) return;

    // A chord over an angle a lies r a^2 / 8 from its arc.
    int steps = (int)fmin(ceil(sweep / sqrt(0.4 / band.outer)), 1024);

    batch_use(painter->batch, PROGRAM_SHAPE, 0);
    Vertex *vertex = batch_strip(painter->batch, (size_t)steps + 1);
    for (int i = 0; i <= steps; i++) {
        double angle = band.from + sweep * i / steps;
        Vec2 direction = {cos(angle), sin(angle)};
        RoundedBox piece = {
            .center = vec2_add_scaled(band.center, direction, band.inner + half),
            .x_axis = vec2_perpendicular(direction),
            .y_axis = direction,
            .half = {half + 1, half},
        };
        *vertex++ = box_vertex(&piece, (Vec2){0, half + 0.5}, color);
        *vertex++ = box_vertex(&piece, (Vec2){0, -half - 0.5}, color);
    }
}

static void paint_band(Painter *painter, Band band, Color color) {
    Vec2 view = vec2_sub(vec2_scale(painter->size, 0.5), band.center);
    double distance = vec2_length(view);
    double reach = vec2_length(painter->size) / 2 + 2;
    if (!(distance - reach < band.outer && distance + reach > band.inner && band.to > band.from))
        return;

    band.outer = fmin(band.outer, distance + reach);
    if (band.outer < FLOAT_REACH || distance < 2 * reach) {
        paint_near_band(painter, band, color);
        return;
    }

    // Only the angles that point at the view are drawn, on whichever turn of the band they fall.
    band.inner = fmax(band.inner, distance - reach);
    double spread = asin(reach / distance);
    double middle = (band.from + band.to) / 2;
    double bearing = middle + remainder(atan2(view.y, view.x) - middle, MATHS_TAU);
    for (int turn = -1; turn <= 1; turn++) {
        Band seen = band;
        seen.from = fmax(band.from, bearing + turn * MATHS_TAU - spread);
        seen.to = fmin(band.to, bearing + turn * MATHS_TAU + spread);
        paint_far_band(painter, seen, color);
    }
}

void paint_disc(Painter *painter, Vec2 center, double radius, Color color, bool soft, bool dot) {
    if (!painter_sees(painter, center, radius + 1)) return;

    if (radius < SMALLEST_RADIUS) {
        color = color_faded(color, radius / SMALLEST_RADIUS);
        radius = SMALLEST_RADIUS;
    }

    Batch *batch = painter->batch;
    // The software raster takes dots that are too large for a point sprite.
    bool as_dot =
        radius <= batch->largest_dot ? dot : radius < FLOAT_REACH && batch_can_raster(batch);
    if (as_dot) {
        batch_dot(batch, (Dot){
                             .x = (float)center.x,
                             .y = (float)center.y,
                             .radius = (float)radius,
                             .soft = soft,
                             .color = color,
                         });
    } else if (radius < FLOAT_REACH || soft) {
        RoundedBox box = round_box(center, radius, soft ? -1 / (radius + 0.5) : 0);
        if (batch->style.shader) {
            box.x_axis = vec2_normalized(painter->matrix.x_axis);
            box.y_axis = vec2_normalized(painter->matrix.y_axis);
        }
        paint_box(painter, box, color);
    } else {
        paint_band(
            painter,
            (Band){.center = center, .inner = 0, .outer = radius, .from = 0, .to = MATHS_TAU},
            color);
    }
}

// For a transform that stretches circles into ellipses.
static void trace_arc(Painter *painter, const DrawCommand *command, double from, double to) {
    double longest = fmax(vec2_length(painter->matrix.x_axis), vec2_length(painter->matrix.y_axis));
    int steps = (int)fmin(4 + (to - from) * sqrt(command->radius * longest / 0.4), 2048);

    painter->path.count = 0;
    for (int i = 0; i <= steps; i++) {
        double angle = from + (to - from) * i / steps;
        Vec2 point = vec2_add_scaled(command->pos, (Vec2){cos(angle), sin(angle)}, command->radius);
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
        double longest = fmax(vec2_length(matrix->x_axis), vec2_length(matrix->y_axis));
        RoundedBox box =
            round_box(center, command->radius * longest, -1 / (command->radius * longest + 0.5));
        box.x_axis = vec2_scale(matrix->x_axis, 1 / longest);
        box.y_axis = vec2_scale(matrix->y_axis, 1 / longest);
        paint_box(painter, box, command->color);
    } else {
        trace_arc(painter, command, 0, MATHS_TAU);
        paint_fill(painter, command->color);
    }
}

// Half a disc, beyond one end of a band. `side` is 1 at the end with the larger angle, else -1.
static void paint_cap(Painter *painter, const Band *band, double angle, double side, Color color) {
    Vec2 direction = {cos(angle), sin(angle)};
    double half = (band->outer - band->inner) / 2;
    double reach = half + 0.5;
    RoundedBox box = {
        .center = vec2_add_scaled(band->center, direction, band->inner + half),
        .x_axis = vec2_scale(vec2_perpendicular(direction), side),
        .y_axis = direction,
        .half = {half, half},
        .corner = half,
    };
    if (!painter_sees(painter, box.center, reach)) return;

    batch_use(painter->batch, PROGRAM_SHAPE, 0);
    Vertex *vertex = batch_strip(painter->batch, 2);
    for (int i = 0; i < 4; i++)
        vertex[i] = box_vertex(&box, (Vec2){i < 2 ? 0 : reach, i % 2 ? reach : -reach}, color);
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
    start = atan2(matrix->x_axis.y, matrix->x_axis.x) + (mirrored ? -start - sweep : start);
    Band band = {
        .center = matrix_point(matrix, command->pos),
        .inner = radius - width / 2,
        .outer = radius + width / 2,
        .from = start,
        .to = start + sweep,
    };

    if (whole && band.inner < LARGE_HOLE && band.outer < FLOAT_REACH) {
        paint_box(painter, round_box(band.center, band.outer, band.inner > 0 ? width : 0),
                  command->color);
        return;
    }

    paint_band(painter, band, command->color);
    if (whole) return;
    paint_cap(painter, &band, band.from, -1, command->color);
    paint_cap(painter, &band, band.to, 1, command->color);
}

void paint_rect(Painter *painter, const DrawCommand *command) {
    const Matrix *matrix = &painter->matrix;
    Vec2 half = {fabs(command->extent.x) / 2 * vec2_length(matrix->x_axis),
                 fabs(command->extent.y) / 2 * vec2_length(matrix->y_axis)};
    RoundedBox box = {
        .center = matrix_point(matrix, vec2_add_scaled(command->pos, command->extent, 0.5)),
        .x_axis = vec2_normalized(matrix->x_axis),
        .y_axis = vec2_normalized(matrix->y_axis),
        .half = half,
        .corner = fmin(command->radius * painter->scale, fmin(half.x, half.y)),
        .depth = fmin(command->width * painter->scale, 2 * fmin(half.x, half.y)),
        .bottom = command->kind == DRAW_GRADIENT ? &command->bottom : NULL,
    };

    // Upright edges go to whole pixels: they stay sharp, and tiles that touch show no seam.
    bool upright = matrix->x_axis.y == 0 && matrix->y_axis.x == 0;
    if (upright && fmin(half.x, half.y) >= 0.5) {
        Vec2 low = {floor(box.center.x - half.x + 0.5001), floor(box.center.y - half.y + 0.5001)};
        Vec2 high = {floor(box.center.x + half.x + 0.5001), floor(box.center.y + half.y + 0.5001)};
        box.center = vec2_lerp(low, high, 0.5);
        box.half = vec2_scale(vec2_sub(high, low), 0.5);
        box.corner = fmin(box.corner, fmin(box.half.x, box.half.y));
    }

    paint_box(painter, box, command->color);
}
