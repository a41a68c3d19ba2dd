// Lines, arrows and trails.
#include "render/paint/painter.h"

// Points closer than this, in pixels, give no direction to go by.
#define SAME_POINT 0.01
// How far a trail may stray from its points, in pixels, to save triangles.
#define TRAIL_TOLERANCE 0.3

// A joint is cut along its bisector only up to this slope, which is a turn of about 166 degrees.
#define STEEPEST_CUT 8

double painter_width(const Painter *painter, double width) {
    return width > 0 ? width * painter->scale : painter->screen.x_axis.x;
}

void painter_trace(Painter *painter, const Vec2 *points, size_t count) {
    ARRAY_RESERVE(painter->path, count);
    painter->path.count = count;
    for (size_t i = 0; i < count; i++)
        painter->path.items[i] = matrix_point(&painter->matrix, points[i]);
}

bool path_tidy(Painter *painter, bool closed, double reach, PathBounds *bounds) {
    Vec2 *points = painter->path.items;
    Vec2 low = points[0];
    Vec2 high = points[0];
    size_t kept = 1;

    for (size_t i = 1; i < painter->path.count; i++) {
        Vec2 point = points[i];
        double gap2 = vec2_length2(vec2_sub(point, points[kept - 1]));
        if (!(gap2 > SAME_POINT * SAME_POINT)) continue; // NaN is dropped too

        points[kept++] = point;
        low = vec2_min(low, point);
        high = vec2_max(high, point);
    }

    if (closed && kept > 1 && vec2_distance(points[0], points[kept - 1]) <= SAME_POINT) kept--;
    painter->path.count = kept;

    *bounds = (PathBounds){low, high};
    return high.x + reach > 0 && high.y + reach > 0 && low.x - reach < painter->size.x &&
           low.y - reach < painter->size.y;
}

// Where two segments meet, each is cut along the bisector, so a translucent stroke is even. This is
// the slope of that cut; NAN where the turn is too sharp for one, and round ends overlap instead.
static double joint_slope(Vec2 before, Vec2 joint, Vec2 after, double reach) {
    Vec2 in = vec2_sub(joint, before);
    Vec2 out = vec2_sub(after, joint);
    double in_length = vec2_length(in);
    double out_length = vec2_length(out);

    // tan(turn / 2) = sin(turn) / (1 + cos(turn))
    double slope = vec2_cross(in, out) / (in_length * out_length + vec2_dot(in, out));

    // The cut may not pass the middle of either segment, where it could cross the next cut.
    bool fits = fabs(slope) * reach < fmin(in_length, out_length) / 2;
    return fabs(slope) < STEEPEST_CUT && fits ? slope : NAN;
}

// Paints a capsule of radius `half`. Each end is cut at its slope, or is round if that is NAN.
static void paint_segment(Painter *painter, const Vec2 ends[2], const double slopes[2], double half,
                          Color color) {
    Vec2 along = vec2_normalized(vec2_sub(ends[1], ends[0]));
    Vec2 across = vec2_perpendicular(along);

    double length = vec2_distance(ends[0], ends[1]);
    double reach = half + 0.5;
    double overhang = STEEPEST_CUT * reach; // the furthest that a cut sticks out past an end

    // Only the part near the view is drawn, which keeps a very long line precise. `nearest`,
    // `start` and `end` are distances along the segment.
    double nearest = vec2_dot(vec2_sub(painter_view_center(painter), ends[0]), along);
    double sight = vec2_length(painter->size) + overhang;
    double start = fmax(0, nearest - sight);
    double end = fmin(length, nearest + sight);
    double middle = (end - start) / 2;
    Vec2 center = vec2_add_scaled(ends[0], along, start + middle);
    if (!(middle > 0) || !painter_sees(painter, center, middle + overhang)) return;

    batch_use(painter->batch, PROGRAM_SHAPE, 0);
    Vertex *vertex = batch_strip(painter->batch, 2);
    for (int i = 0; i < 4; i++) {
        // A round end needs room for its cap. A cut end follows the bisector.
        bool is_far_end = i >= 2;
        double slope = slopes[is_far_end];
        double y = i % 2 ? reach : -reach;
        double beyond = isnan(slope) ? reach : -slope * y;
        double x = is_far_end ? middle + beyond : -(middle + beyond);

        Vec2 at = vec2_add_scaled(vec2_add_scaled(center, along, x), across, y);
        vertex[i] = (Vertex){
            .x = (float)at.x,
            .y = (float)at.y,
            .color = color,
            .shape = {(float)(middle + half), (float)half, (float)half, (float)(2 * half)},
            .local = {(float)x, (float)y},
            .uv = {(float)((start + middle + x) / length), (float)(0.5 + y / (2 * half))},
        };
    }
}

void paint_stroke(Painter *painter, bool closed, double width, Color color) {
    double half = width / 2;
    double reach = half + 0.5;
    if (!path_tidy(painter, closed, reach, &(PathBounds){0})) return;

    const Vec2 *points = painter->path.items;
    size_t count = painter->path.count;
    if (count == 1) paint_disc(painter, points[0], half, color, false, false);

    closed = closed && count > 2;
    size_t segments = closed ? count : count - 1;

    // Each segment starts with the cut that the one before it ended with.
    double slopes[2] = {NAN, NAN};
    if (closed) slopes[0] = joint_slope(points[count - 1], points[0], points[1], reach);

    for (size_t i = 0; i < segments; i++) {
        Vec2 ends[2] = {points[i], points[(i + 1) % count]};
        Vec2 following = points[(i + 2) % count];
        bool has_next = closed || i + 2 < count;
        slopes[1] = has_next ? joint_slope(ends[0], ends[1], following, reach) : NAN;

        paint_segment(painter, ends, slopes, half, color);
        slopes[0] = slopes[1];
    }
}

Vec2 path_miter(Vec2 before, Vec2 point, Vec2 after) {
    Vec2 in = vec2_normalized(vec2_sub(point, before));
    Vec2 out = vec2_normalized(vec2_sub(after, point));

    // in + out is 2 cos(turn / 2) long, and the offset must be 1 / cos(turn / 2), so divide by
    // 2 cos^2(turn / 2) = 1 + cos(turn). The floor limits a sharp corner's spike to 4 pixels.
    double divisor = fmax(1 + vec2_dot(in, out), 0.125);
    return vec2_scale(vec2_perpendicular(vec2_add(in, out)), 1 / divisor);
}

void paint_arrow(Painter *painter, const DrawCommand *command) {
    painter_trace(painter, (Vec2[]){command->pos, command->extent}, 2);
    Vec2 tail = painter->path.items[0];
    Vec2 tip = painter->path.items[1];
    double width = painter_width(painter, command->width);
    double length = vec2_distance(tail, tip);
    if (!(length > SAME_POINT)) return;

    double hairline = painter_width(painter, 0);
    double head = fmin(3 * width + 5 * hairline, length * 0.6);
    Vec2 along = vec2_normalized(vec2_sub(tip, tail));
    Vec2 across = vec2_perpendicular(along);
    Vec2 neck = vec2_add_scaled(tip, along, -head);

    // A square cut at the neck keeps a translucent shaft from showing through the head.
    paint_segment(painter, (Vec2[]){tail, neck}, (double[]){NAN, 0}, width / 2, command->color);

    // The head: the tip is still the path's second point.
    painter->path.items[0] = vec2_add_scaled(neck, across, head * 0.45);
    *ARRAY_PUSH(painter->path) = vec2_add_scaled(neck, across, head * -0.45);
    paint_fill(painter, command->color);
}

// Whether a point lies too far to the side of a chord, or beyond its end.
static bool strays(Vec2 point, Vec2 from, Vec2 to) {
    Vec2 chord = vec2_sub(to, from);

    // The cross product is the distance to the side, times the chord's length.
    double aside = vec2_cross(chord, vec2_sub(point, from));
    bool is_aside = aside * aside > TRAIL_TOLERANCE * TRAIL_TOLERANCE * vec2_length2(chord);
    return is_aside || vec2_dot(chord, vec2_sub(to, point)) < 0;
}

// The next point after `from` that the ribbon needs; it skips at most `stride`.
static size_t next_bend(const Painter *painter, size_t from, size_t stride) {
    const Vec2 *points = painter->path.items;
    size_t to = from + 1;

    // Lengthen the chord while the point that it would drop, and its middle one, lie close to it.
    for (; to + 1 < painter->path.count && to - from < stride; to++) {
        Vec2 start = points[from];
        Vec2 end = points[to + 1];
        Vec2 middle = points[(from + to + 1) / 2];
        if (strays(points[to], start, end) || strays(middle, start, end)) break;
    }
    return to;
}

// Writes the ribbon's two vertices at a point. It narrows and fades from its head, where `life` is
// 1, to its tail.
static void trail_edges(Vertex pair[2], Vec2 point, Vec2 across, double life, double widest,
                        Color color) {
    double half = widest * (0.15 + 0.85 * life);
    double reach = half + 0.5;
    Color faded = color_faded(color, 0.62 * life * sqrt(life));

    for (int side = 0; side < 2; side++) {
        double offset = side ? reach : -reach;
        Vec2 at = vec2_add_scaled(point, across, offset);
        pair[side] = (Vertex){
            .x = (float)at.x,
            .y = (float)at.y,
            .color = faded,
            .shape = {(float)(half + 1), (float)half, 0, (float)(-1 / reach)},
            .local = {0, (float)offset},
            .uv = {(float)life, (float)side},
        };
    }
}

void paint_trail(Painter *painter, const Pose *pose) {
    const DrawCommand *command = &pose->command;
    painter_trace(painter, pose->points, command->count);
    *ARRAY_PUSH(painter->path) = matrix_point(&painter->matrix, command->pos);

    double widest = fmax(command->radius * painter->scale * 0.85, 1);
    if (!path_tidy(painter, false, widest + 1, &(PathBounds){0}) || painter->path.count < 2) return;

    // Count the bends first, since the strip is allocated whole.
    const Vec2 *points = painter->path.items;
    size_t last = painter->path.count - 1;
    size_t stride = last / 5 + 1;
    size_t pairs = 1;
    for (size_t i = 0; i < last; i = next_bend(painter, i, stride)) pairs++;

    batch_use(painter->batch, PROGRAM_SHAPE, 0);
    Vertex *vertex = batch_strip(painter->batch, pairs);
    size_t before = 0;
    size_t i = 0;
    for (size_t pair = 0; pair < pairs; pair++) {
        size_t after = i < last ? next_bend(painter, i, stride) : i;
        Vec2 across = path_miter(points[before], points[i], points[after]);
        if (vec2_length2(across) > 2) across = vec2_normalized(across);

        // The points age smoothly between ticks, but the head is always new.
        double life = i == last ? 1 : ((double)i + 1 - painter->motion.alpha) / (double)last;
        trail_edges(&vertex[2 * pair], points[i], across, life, widest, command->color);

        before = i;
        i = after;
    }
}
