// Filled polygons.
#include "render/paint/painter.h"

// The furthest inside its edge that a vertex can be said to lie, in pixels.
enum { DEEPEST = 4096 };

// `coverage` runs from 1, or more, inside the polygon to 0 at the outside of its fringe. To
// shape.frag the vertex is a point near the straight edge of a box, at the distance that gives it.
static Vertex fill_vertex(Vec2 at, double coverage, const PathBounds *bounds, Color color) {
    Vec2 size = vec2_sub(bounds->high, bounds->low);
    Vec2 offset = vec2_sub(at, bounds->low);
    return (Vertex){
        .x = (float)at.x,
        .y = (float)at.y,
        .color = color,
        .shape = {2 * DEEPEST, DEEPEST, 0, 2 * DEEPEST},
        .local = {0, (float)(DEEPEST + 0.5 - coverage)},
        .uv = {(float)(offset.x / size.x), (float)(offset.y / size.y)},
    };
}

// Point `index` of the path, moved `outward` pixels to the left.
static Vec2 offset_point(const Painter *painter, size_t index, double outward) {
    const Vec2 *points = painter->path.items;
    size_t count = painter->path.count;
    Vec2 point = points[index % count];
    Vec2 before = points[(index + count - 1) % count];
    Vec2 after = points[(index + 1) % count];
    return vec2_add_scaled(point, path_miter(before, point, after), outward);
}

// Whether a fan about `hub` covers the polygon exactly once, as it does for anything convex and
// for most stars and rocks. `area` gets twice the signed area.
static bool is_star_shaped(const Painter *painter, Vec2 hub, double *area) {
    const Vec2 *points = painter->path.items;
    size_t count = painter->path.count;
    size_t clockwise = 0;
    size_t crossings = 0;

    *area = 0;
    for (size_t i = 0; i < count; i++) {
        Vec2 a = vec2_sub(points[i], hub);
        Vec2 b = vec2_sub(points[(i + 1) % count], hub);
        *area += vec2_cross(a, b);
        clockwise += vec2_cross(a, b) > 0;
        crossings += (a.y < 0) != (b.y < 0);
    }

    // Every edge turns the same way about the hub, and together they go round it once.
    return (clockwise == 0 || clockwise == count) && crossings == 2;
}

// The last pass of stencil-then-cover: a quad over the bounds, of which the stencil keeps what the
// outline wound round.
static void cover_bounds(Painter *painter, const PathBounds *bounds, Color color) {
    const double margin = 4; // more than any point was moved
    double left = fmax(bounds->low.x - margin, 0);
    double top = fmax(bounds->low.y - margin, 0);
    double right = fmin(bounds->high.x + margin, painter->size.x);
    double bottom = fmin(bounds->high.y + margin, painter->size.y);
    const Vec2 corners[4] = {{left, top}, {right, top}, {left, bottom}, {right, bottom}};

    batch_stencil(painter->batch, STENCIL_INSIDE);
    Vertex *quad = batch_strip(painter->batch, 2);
    for (int i = 0; i < 4; i++) quad[i] = fill_vertex(corners[i], 1, bounds, color);
    batch_stencil(painter->batch, STENCIL_OFF);
}

static Vec2 mean_point(const Painter *painter) {
    Vec2 mean = {0, 0};
    for (size_t i = 0; i < painter->path.count; i++)
        mean = vec2_add_scaled(mean, painter->path.items[i], 1 / (double)painter->path.count);
    return mean;
}

// A star-shaped polygon is one triangle fan. Any other is filled by stencil-then-cover.
void paint_fill(Painter *painter, Color color) {
    PathBounds bounds;
    if (!path_tidy(painter, true, 1, &bounds) || painter->path.count < 3) return;

    Batch *batch = painter->batch;
    size_t count = painter->path.count;
    Vec2 hub = mean_point(painter);

    double area;
    bool simple = is_star_shaped(painter, hub, &area);
    double inward = area > 0 ? 0.5 : -0.5;

    // The inside: a fan about the hub. If it overlaps itself, it only counts windings.
    batch_use(batch, PROGRAM_SHAPE, 0);
    if (!simple) batch_stencil(batch, STENCIL_WIND);
    Vertex *vertex = batch_fan(batch, count + 2);
    *vertex++ = fill_vertex(hub, 1, &bounds, color);
    for (size_t i = 0; i <= count; i++)
        *vertex++ = fill_vertex(offset_point(painter, i, inward), 1, &bounds, color);

    // The fringe: a strip one pixel wide that smooths the edge.
    if (!simple) batch_stencil(batch, STENCIL_OUTSIDE);
    vertex = batch_strip(batch, count + 1);
    for (size_t i = 0; i <= count; i++) {
        *vertex++ = fill_vertex(offset_point(painter, i, inward), 1, &bounds, color);
        *vertex++ = fill_vertex(offset_point(painter, i, -inward), 0, &bounds, color);
    }

    if (!simple) cover_bounds(painter, &bounds, color);
}

// A polygon that shares an edge. It keeps its true corners, so GL gives each pixel along that edge
// to exactly one of the two.
typedef struct Tile {
    Painter *painter;
    size_t polygon;
    Color color;
    PathBounds bounds;
    Vec2 hub;
    bool is_forward; // its area is positive
    bool is_simple;  // star-shaped about the hub
} Tile;

static Seam seam_at(const Tile *tile, size_t edge) {
    const Painter *painter = tile->painter;
    Vec2 point = painter->path.items[edge];
    Vec2 next = painter->path.items[(edge + 1) % painter->path.count];
    if (tile->is_forward) return seams_find(&painter->seams, point, next, tile->polygon);
    return seams_find(&painter->seams, next, point, tile->polygon);
}

// The triangle between the hub and an edge. Towards a free edge it fades to a half.
static void paint_wedge(const Tile *tile, size_t edge) {
    const Painter *painter = tile->painter;
    Vec2 from = painter->path.items[edge];
    Vec2 to = painter->path.items[(edge + 1) % painter->path.count];
    bool fades = tile->is_simple && seam_at(tile, edge) == SEAM_NONE;
    double depth = fabs(vec2_cross(vec2_normalized(vec2_sub(to, from)), vec2_sub(tile->hub, from)));

    Vertex *vertex = batch_fan(painter->batch, 3);
    vertex[0] =
        fill_vertex(tile->hub, fades ? 0.5 + fmin(depth, DEEPEST) : 1, &tile->bounds, tile->color);
    vertex[1] = fill_vertex(from, fades ? 0.5 : 1, &tile->bounds, tile->color);
    vertex[2] = fill_vertex(to, fades ? 0.5 : 1, &tile->bounds, tile->color);
}

// A strip outside an edge, which fades to nothing. Where a neighbour lies, there is one only if it
// can be laid over that neighbour unseen but for its smoothing.
static void paint_fringe(const Tile *tile, size_t edge) {
    const Painter *painter = tile->painter;
    Seam seam = seam_at(tile, edge);
    bool is_opaque = tile->color.a == UINT8_MAX && !painter->batch->style.shader &&
                     painter->batch->style.blend == DRAW_BLEND_ALPHA;
    if (seam == SEAM_WITH_LATER || (seam == SEAM_WITH_EARLIER && !is_opaque)) return;

    // It goes on from the coverage that the inside has at the edge, and falls by 1 in a pixel.
    double coverage = seam == SEAM_NONE && tile->is_simple ? 0.5 : 1;
    Vec2 ends[] = {painter->path.items[edge],
                   painter->path.items[(edge + 1) % painter->path.count]};
    Vec2 left = vec2_perpendicular(vec2_normalized(vec2_sub(ends[1], ends[0])));
    Vec2 outward = vec2_scale(left, tile->is_forward ? -coverage : coverage);

    Vertex *vertex = batch_strip(painter->batch, 2);
    for (int i = 0; i < 2; i++) {
        *vertex++ = fill_vertex(ends[i], coverage, &tile->bounds, tile->color);
        *vertex++ = fill_vertex(vec2_add(ends[i], outward), 0, &tile->bounds, tile->color);
    }
}

static bool has_seam(const Tile *tile) {
    for (size_t edge = 0; edge < tile->painter->path.count; edge++)
        if (seam_at(tile, edge) != SEAM_NONE) return true;
    return false;
}

void paint_polygon(Painter *painter, size_t polygon, Color color) {
    Tile tile = {.painter = painter, .polygon = polygon, .color = color};
    seams_snap(painter->path.items, painter->path.count);
    if (!path_tidy(painter, true, 1, &tile.bounds) || painter->path.count < 3) return;

    size_t count = painter->path.count;
    tile.is_forward = seams_area(painter->path.items, count) > 0;
    if (!has_seam(&tile)) {
        paint_fill(painter, color);
        return;
    }

    tile.hub = mean_point(painter);
    tile.is_simple = is_star_shaped(painter, tile.hub, &(double){0});
    batch_use(painter->batch, PROGRAM_SHAPE, 0);
    if (!tile.is_simple) batch_stencil(painter->batch, STENCIL_WIND);
    for (size_t edge = 0; edge < count; edge++) paint_wedge(&tile, edge);

    if (!tile.is_simple) batch_stencil(painter->batch, STENCIL_OUTSIDE);
    for (size_t edge = 0; edge < count; edge++) paint_fringe(&tile, edge);
    if (!tile.is_simple) cover_bounds(painter, &tile.bounds, color);
}
