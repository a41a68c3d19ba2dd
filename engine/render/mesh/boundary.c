// The boundary of a union of parts. Each part becomes a polygon; edges are cut where they cross
// those of other parts; and the pieces that lie in no other part are joined into loops.
//
// Parts that merely touch, or share a side, would be special cases. So each is first grown by a
// different amount, far too little to see, after which edges only ever cross.
#include "render/mesh/mesh.h"

#include "base/math/maths.h"

#include <stdlib.h>

#define CURVE_TOLERANCE 0.08 // in pixels
// As shares of the shape's reach: the least that a part grows, and the detail that is then dropped.
#define GROWTH 1e-7
#define LEAST_DETAIL 1e-5
// What all of a shape's curves may add, and the fewest points for a whole circle.
enum { CURVE_POINTS = 4096, CIRCLE_POINTS = 8 };
// Parts that cross very often would stall a frame. Beyond these, each is left as a loop of its own.
enum { MOST_EDGES = 10000, MOST_TESTS = 10000000 };

typedef struct Polygon {
    size_t first, count;
    Vec2 low, high;
} Polygon;

typedef struct Edge {
    Vec2 from, to;
    bool is_taken;
} Edge;

typedef struct Tracer {
    ARRAY(Vec2) points; // of the polygons, and later of one loop
    ARRAY(Polygon) polygons;
    ARRAY(double) cuts; // along one edge, from 0 to 1
    ARRAY(Edge) edges;  // of the boundary
    size_t tests;       // of a piece of an edge against a polygon, so far
} Tracer;

static Vec2 outward_normal(Vec2 from, Vec2 to) {
    return vec2_normalized(vec2_perpendicular(vec2_sub(from, to)));
}

// Adds the points round one corner of a part. `step` is the most angle between two.
static void add_corner(Tracer *tracer, const Vec2 corner[3], double radius, double growth,
                       double step) {
    Vec2 in = outward_normal(corner[0], corner[1]);
    Vec2 out = outward_normal(corner[1], corner[2]);
    if (radius == 0) {
        Vec2 miter = vec2_scale(vec2_add(in, out), 1 / fmax(1 + vec2_dot(in, out), 1e-3));
        *ARRAY_PUSH(tracer->points) = vec2_add_scaled(corner[1], miter, growth);
        return;
    }

    bool is_circle = vec2_length2(in) == 0;
    double start = atan2(in.y, in.x);
    double sweep = is_circle ? MATHS_TAU : atan2(fabs(vec2_cross(in, out)), vec2_dot(in, out));
    int steps = (int)fmax(ceil(sweep / step), 1);
    for (int i = is_circle; i <= steps; i++) {
        double angle = start + sweep * i / steps;
        *ARRAY_PUSH(tracer->points) =
            vec2_add_scaled(corner[1], (Vec2){cos(angle), sin(angle)}, radius + growth);
    }
}

static void add_polygon(Tracer *tracer, const Vec2 *points, const DrawPart *part, double growth,
                        double step) {
    Polygon polygon = {.first = tracer->points.count, .low = points[0], .high = points[0]};
    size_t count = part->count;
    for (size_t i = 0; i < count; i++) {
        Vec2 corner[3] = {points[(i + count - 1) % count], points[i], points[(i + 1) % count]};
        add_corner(tracer, corner, part->radius, growth, step);
    }

    polygon.count = tracer->points.count - polygon.first;
    for (size_t i = polygon.first; i < tracer->points.count; i++) {
        Vec2 point = tracer->points.items[i];
        polygon.low = vec2_min(polygon.low, point);
        polygon.high = vec2_max(polygon.high, point);
    }
    *ARRAY_PUSH(tracer->polygons) = polygon;
}

static bool is_near(const Polygon *polygon, Vec2 a, Vec2 b) {
    return (a.x >= polygon->low.x || b.x >= polygon->low.x) &&
           (a.y >= polygon->low.y || b.y >= polygon->low.y) &&
           (a.x <= polygon->high.x || b.x <= polygon->high.x) &&
           (a.y <= polygon->high.y || b.y <= polygon->high.y);
}

// By the parity of the edges that a ray to the right crosses.
static bool polygon_holds(const Tracer *tracer, const Polygon *polygon, Vec2 point) {
    if (!is_near(polygon, point, point)) return false;

    const Vec2 *points = tracer->points.items + polygon->first;
    bool is_inside = false;
    for (size_t i = 0, before = polygon->count - 1; i < polygon->count; before = i++) {
        Vec2 a = vec2_sub(points[before], point);
        Vec2 b = vec2_sub(points[i], point);
        if ((a.y > 0) != (b.y > 0) && (vec2_cross(a, b) > 0) == (b.y > a.y)) is_inside = !is_inside;
    }
    return is_inside;
}

static void add_cuts(Tracer *tracer, const Polygon *polygon, Vec2 from, Vec2 to) {
    const Vec2 *points = tracer->points.items + polygon->first;
    Vec2 along = vec2_sub(to, from);
    for (size_t i = 0, before = polygon->count - 1; i < polygon->count; before = i++) {
        Vec2 a = vec2_sub(points[before], from);
        Vec2 b = vec2_sub(points[i], from);
        double a_side = vec2_cross(along, a);
        double b_side = vec2_cross(along, b);
        if ((a_side > 0) == (b_side > 0)) continue;

        Vec2 crossing = vec2_lerp(a, b, a_side / (a_side - b_side));
        double share = vec2_dot(crossing, along) / vec2_length2(along);
        if (share > 0 && share < 1) *ARRAY_PUSH(tracer->cuts) = share;
    }
}

static int compare_cuts(const void *left, const void *right) {
    double a = *(const double *)left;
    double b = *(const double *)right;
    return (a > b) - (a < b);
}

// Adds what the other polygons leave of one edge.
static void add_edge(Tracer *tracer, const Polygon *own, Vec2 from, Vec2 to) {
    const Polygon *end = tracer->polygons.items + tracer->polygons.count;
    tracer->cuts.count = 0;
    *ARRAY_PUSH(tracer->cuts) = 0;
    *ARRAY_PUSH(tracer->cuts) = 1;
    for (const Polygon *other = tracer->polygons.items; other < end; other++)
        if (other != own && is_near(other, from, to)) add_cuts(tracer, other, from, to);
    qsort(tracer->cuts.items, tracer->cuts.count, sizeof(double), compare_cuts);

    // What covers one piece mostly covers the next, so each search starts where the last ended.
    size_t cover = 0;
    for (size_t i = 1; i < tracer->cuts.count; i++) {
        Edge edge = {.from = vec2_lerp(from, to, tracer->cuts.items[i - 1]),
                     .to = vec2_lerp(from, to, tracer->cuts.items[i])};
        Vec2 middle = vec2_lerp(edge.from, edge.to, 0.5);
        size_t tried = 0;
        for (; tried < tracer->polygons.count; tried++) {
            const Polygon *other = &tracer->polygons.items[cover];
            if (other != own && polygon_holds(tracer, other, middle)) break;
            if (++cover == tracer->polygons.count) cover = 0;
        }
        tracer->tests += tried;
        if (tried == tracer->polygons.count) *ARRAY_PUSH(tracer->edges) = edge;
    }
}

// The edge that starts nearest to where `edge` ends: a free one, or the loop's `first`.
static Edge *next_edge(const Tracer *tracer, Edge *edge, Edge *first, double slack) {
    Edge *end = tracer->edges.items + tracer->edges.count;
    if (edge + 1 < end && !edge[1].is_taken && vec2_distance(edge[1].from, edge->to) < slack)
        return edge + 1;

    Edge *best = first;
    double least = vec2_length2(vec2_sub(first->from, edge->to));
    for (Edge *other = first + 1; other < end && least > slack * slack; other++) {
        double distance = vec2_length2(vec2_sub(other->from, edge->to));
        if (other->is_taken || distance >= least) continue;
        best = other;
        least = distance;
    }
    return best;
}

// Whether a point lies within `detail` of the line between its neighbours.
static bool is_needless(Vec2 before, Vec2 point, Vec2 after, double detail) {
    Vec2 chord = vec2_sub(after, before);
    return fabs(vec2_cross(chord, vec2_sub(point, before))) <= detail * vec2_length(chord);
}

// Adds a loop without the tiny steps that growing left where sides were flush.
static void add_loop(Mesh *mesh, Vec2 *points, size_t count, double detail) {
    size_t first = 0;
    size_t end = 0;
    for (size_t i = 0; i < count; i++) {
        while (end >= 2 && is_needless(points[end - 2], points[end - 1], points[i], detail)) end--;
        points[end++] = points[i];
    }

    // The same where the loop closes.
    while (end - first >= 3) {
        if (is_needless(points[end - 2], points[end - 1], points[first], detail))
            end--;
        else if (is_needless(points[end - 1], points[first], points[first + 1], detail))
            first++;
        else
            break;
    }

    uint32_t base = (uint32_t)mesh->points.count;
    uint32_t kept = (uint32_t)(end - first);
    for (uint32_t i = 0; kept >= 3 && i < kept; i++)
        *ARRAY_PUSH(mesh->points) = (MeshPoint){
            .at = points[first + i],
            .previous = base + (i + kept - 1) % kept,
            .next = base + (i + 1) % kept,
        };
}

static void join_edges(Tracer *tracer, Mesh *mesh, double reach) {
    for (size_t i = 0; i < tracer->edges.count; i++) {
        Edge *first = &tracer->edges.items[i];
        tracer->points.count = 0;
        for (Edge *edge = first; !edge->is_taken;
             edge = next_edge(tracer, edge, first, 1e-13 * reach)) {
            edge->is_taken = true;
            *ARRAY_PUSH(tracer->points) = edge->from;
        }
        add_loop(mesh, tracer->points.items, tracer->points.count, LEAST_DETAIL * reach);
    }
}

// False if it gives up.
static bool find_edges(Tracer *tracer) {
    for (size_t i = 0; i < tracer->polygons.count; i++) {
        const Polygon *polygon = &tracer->polygons.items[i];
        const Vec2 *points = tracer->points.items + polygon->first;
        for (size_t k = 0; k < polygon->count; k++) {
            add_edge(tracer, polygon, points[k], points[(k + 1) % polygon->count]);
            if (tracer->edges.count > MOST_EDGES || tracer->tests > MOST_TESTS) return false;
        }
    }
    return true;
}

// The angle between the points of a smooth curve. A chord over an angle a lies r a^2 / 8 from its
// arc.
static double smooth_step(double radius) {
    return sqrt(8 * CURVE_TOLERANCE / fmax(radius, CURVE_TOLERANCE));
}

void mesh_trace_boundary(Mesh *mesh, const DrawList *list, const DrawShape *shape, double scale) {
    Tracer tracer = {0};
    const DrawPart *parts = list->parts.items + shape->first;

    // If the curves would take too many points, all are made coarser alike.
    double wanted = 0;
    for (uint32_t i = 0; i < shape->count; i++)
        if (parts[i].radius > 0) wanted += MATHS_TAU / smooth_step(parts[i].radius * scale);
    double coarseness = fmax(wanted / CURVE_POINTS, 1);

    for (uint32_t i = 0; i < shape->count; i++) {
        // Multiples of the golden ratio keep the parts' growths well apart.
        double growth = GROWTH * shape->reach * (1 + fmod(i * 0.6180339887, 1));
        double step = coarseness * smooth_step(parts[i].radius * scale);
        add_polygon(&tracer, list->points.items + parts[i].first, &parts[i], growth,
                    fmin(step, MATHS_TAU / CIRCLE_POINTS));
    }

    if (find_edges(&tracer)) {
        join_edges(&tracer, mesh, shape->reach);
    } else {
        for (size_t i = 0; i < tracer.polygons.count; i++)
            add_loop(mesh, tracer.points.items + tracer.polygons.items[i].first,
                     tracer.polygons.items[i].count, LEAST_DETAIL * shape->reach);
    }

    free(tracer.points.items);
    free(tracer.polygons.items);
    free(tracer.cuts.items);
    free(tracer.edges.items);
}
