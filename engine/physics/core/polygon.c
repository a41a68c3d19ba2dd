// A polygon is cut into triangles by ear clipping, and then every cut that is not needed for
// convexity is mended (Hertel and Mehlhorn, "Fast triangulation of simple polygons", 1983). That
// gives at most four times the fewest pieces.
#include "physics/core/polygon.h"

#include <stdlib.h>

// A corner that turns by fewer radians than this is straight.
#define STRAIGHT 1e-9
#define SAME_POINT 1e-6 // px

// Twice the area of a triangle; positive if it winds from +x towards +y.
static double turn(Vec2 a, Vec2 b, Vec2 c) {
    return vec2_cross(vec2_sub(b, a), vec2_sub(c, b));
}

static double least_turn(Vec2 a, Vec2 b, Vec2 c) {
    return STRAIGHT * vec2_distance(a, b) * vec2_distance(b, c);
}

static bool is_convex_corner(Vec2 a, Vec2 b, Vec2 c) {
    return turn(a, b, c) > least_turn(a, b, c);
}

// Whether `b` adds nothing to an outline. A side that doubles back encloses nothing either.
static bool is_redundant(Vec2 a, Vec2 b, Vec2 c) {
    return vec2_distance(a, b) < SAME_POINT || fabs(turn(a, b, c)) <= least_turn(a, b, c);
}

static size_t drop_redundant_points(Vec2 *points, size_t count) {
    // Dropping one point can make a neighbour redundant, so go on until a whole lap drops none.
    size_t kept_in_a_row = 0;
    for (size_t i = 0; count >= 3 && kept_in_a_row < count; i %= count) {
        if (is_redundant(points[(i + count - 1) % count], points[i], points[(i + 1) % count])) {
            count--;
            memmove(points + i, points + i + 1, (count - i) * sizeof *points);
            kept_in_a_row = 0;
        } else {
            kept_in_a_row++;
            i++;
        }
    }
    return count;
}

// Whether the segments ab and cd have a point in common.
static bool segments_meet(Vec2 a, Vec2 b, Vec2 c, Vec2 d) {
    Box first = box_union((Box){a, a}, (Box){b, b});
    Box second = box_union((Box){c, c}, (Box){d, d});
    return box_overlaps(first, second) && turn(a, b, c) * turn(a, b, d) <= 0 &&
           turn(c, d, a) * turn(c, d, b) <= 0;
}

static bool check_simple(const Vec2 *points, size_t count, Failure *failure) {
    for (size_t i = 0; i < count; i++) {
        Vec2 a = points[i];
        Vec2 b = points[(i + 1) % count];
        for (size_t j = i + 2; j < count - (i == 0); j++) {
            Vec2 c = points[j];
            Vec2 d = points[(j + 1) % count];
            if (!segments_meet(a, b, c, d)) continue;
            return failure_set(failure,
                               "the polygon crosses itself: the side from (%g, %g) to (%g, %g) "
                               "meets the side from (%g, %g) to (%g, %g)",
                               a.x, a.y, b.x, b.y, c.x, c.y, d.x, d.y);
        }
    }
    return true;
}

bool polygon_tidy(Vec2 *points, size_t *count, Failure *failure) {
    size_t kept = drop_redundant_points(points, *count);
    if (kept < 3) return failure_set(failure, "the polygon has no area: its points are in a line");
    if (!check_simple(points, kept, failure)) return false;

    double twice_area = 0;
    for (size_t i = 2; i < kept; i++) twice_area += turn(points[0], points[i - 1], points[i]);
    for (size_t i = 0; twice_area < 0 && i < kept / 2; i++) {
        Vec2 point = points[i];
        points[i] = points[kept - 1 - i];
        points[kept - 1 - i] = point;
    }

    *count = kept;
    return true;
}

// One side of one piece. A cut is two of these, and the polygon's own side n is number n.
typedef struct HalfEdge {
    uint16_t from; // a point
    uint16_t next, previous;
    bool is_done;  // mended, or listed in a piece
    double length; // of the cut that would clip the ear at `from`, squared; NEVER if that is no ear
} HalfEdge;

typedef struct Mesh {
    const Vec2 *points;
    HalfEdge *edges;
    uint16_t side_count, edge_count; // the cuts follow the sides, two by two
} Mesh;

static Vec2 start_of(const Mesh *mesh, uint16_t edge) {
    return mesh->points[mesh->edges[edge].from];
}

static void link_edges(Mesh *mesh, uint16_t first, uint16_t second) {
    mesh->edges[first].next = second;
    mesh->edges[second].previous = first;
}

// An ear is a convex corner whose triangle holds no other point of what is left.
static void measure_ear(Mesh *mesh, uint16_t edge) {
    HalfEdge *own = &mesh->edges[edge];
    Vec2 a = start_of(mesh, own->previous);
    Vec2 b = start_of(mesh, edge);
    Vec2 c = start_of(mesh, own->next);
    own->length = NEVER;
    if (!is_convex_corner(a, b, c)) return;

    // A point that is on the cut but for rounding would leave a piece with no width.
    double on_the_cut = -STRAIGHT * vec2_length2(vec2_sub(c, a));
    for (uint16_t other = mesh->edges[own->next].next; other != own->previous;
         other = mesh->edges[other].next) {
        Vec2 point = start_of(mesh, other);
        if (turn(a, b, point) >= 0 && turn(b, c, point) >= 0 && turn(c, a, point) >= on_the_cut)
            return;
    }
    own->length = vec2_length2(vec2_sub(c, a));
}

// Cuts off the ear at the start of `edge`, and returns the cut's side of what is left.
static uint16_t clip_ear(Mesh *mesh, uint16_t edge) {
    uint16_t before = mesh->edges[edge].previous;
    uint16_t after = mesh->edges[edge].next;
    uint16_t inner = mesh->edge_count++;
    uint16_t outer = mesh->edge_count++;
    mesh->edges[inner] = (HalfEdge){.from = mesh->edges[after].from};
    mesh->edges[outer] = (HalfEdge){.from = mesh->edges[before].from};

    link_edges(mesh, mesh->edges[before].previous, outer);
    link_edges(mesh, outer, after);
    link_edges(mesh, edge, inner);
    link_edges(mesh, inner, before);

    measure_ear(mesh, outer);
    measure_ear(mesh, after);
    return outer;
}

// The ear with the shortest cut goes first, which avoids slivers.
static bool triangulate(Mesh *mesh) {
    for (uint16_t edge = 0; edge < mesh->side_count; edge++) measure_ear(mesh, edge);

    uint16_t rest = 0; // an edge of what is left
    for (uint16_t left = mesh->side_count; left > 3; left--) {
        uint16_t best = rest;
        for (uint16_t edge = mesh->edges[rest].next; edge != rest; edge = mesh->edges[edge].next)
            if (mesh->edges[edge].length < mesh->edges[best].length) best = edge;
        if (mesh->edges[best].length == NEVER) return false;
        rest = clip_ear(mesh, best);
    }
    return true;
}

static uint32_t count_corners(const Mesh *mesh, uint16_t first) {
    uint32_t count = 1;
    for (uint16_t edge = mesh->edges[first].next; edge != first; edge = mesh->edges[edge].next)
        count++;
    return count;
}

// Whether the corner at the start of `edge` is still convex without the cut.
static bool stays_convex(const Mesh *mesh, uint16_t edge, uint16_t twin) {
    uint16_t leaving = mesh->edges[twin].next;
    return is_convex_corner(start_of(mesh, mesh->edges[edge].previous), start_of(mesh, edge),
                            start_of(mesh, mesh->edges[leaving].next));
}

// The longest cuts were made last, and are mended first.
static void mend_cuts(Mesh *mesh) {
    for (uint16_t end = mesh->edge_count; end > mesh->side_count; end -= 2) {
        uint16_t edge = end - 2;
        uint16_t twin = end - 1;
        if (!stays_convex(mesh, edge, twin) || !stays_convex(mesh, twin, edge) ||
            count_corners(mesh, edge) + count_corners(mesh, twin) - 2 > CONVEX_MAX_POINTS)
            continue;

        link_edges(mesh, mesh->edges[edge].previous, mesh->edges[twin].next);
        link_edges(mesh, mesh->edges[twin].previous, mesh->edges[edge].next);
        mesh->edges[edge].is_done = mesh->edges[twin].is_done = true;
    }
}

static void list_pieces(Mesh *mesh, PolygonPieces *pieces) {
    for (uint16_t first = 0; first < mesh->edge_count; first++) {
        PolygonPiece piece = {0};
        for (uint16_t edge = first; !mesh->edges[edge].is_done; edge = mesh->edges[edge].next) {
            mesh->edges[edge].is_done = true;
            piece.inner_edges |= (uint32_t)(edge >= mesh->side_count) << piece.count;
            piece.corners[piece.count++] = mesh->edges[edge].from;
        }
        if (piece.count > 0) *ARRAY_PUSH(*pieces) = piece;
    }
}

bool polygon_decompose(const Vec2 *points, size_t count, PolygonPieces *pieces) {
    Mesh mesh = {.points = points,
                 .edges = memory_zeroed(3 * count * sizeof(HalfEdge)),
                 .side_count = (uint16_t)count,
                 .edge_count = (uint16_t)count};
    for (uint16_t side = 0; side < mesh.side_count; side++) {
        mesh.edges[side].from = side;
        link_edges(&mesh, side, (uint16_t)((side + 1) % count));
    }

    bool is_cut = count <= 3 || triangulate(&mesh);
    if (is_cut) {
        mend_cuts(&mesh);
        list_pieces(&mesh, pieces);
    }
    free(mesh.edges);
    return is_cut;
}
