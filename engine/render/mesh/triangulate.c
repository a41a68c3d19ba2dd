// Triangles for a boundary with holes. Each hole is joined to the loop round it by a bridge, ears
// are clipped from the rings that result, and edges are flipped until the triangulation is
// Delaunay. That leaves no slivers, which would fold over when the painter insets the boundary.
#include "render/mesh/mesh.h"

#include <stdlib.h>

#define NO_EDGE UINT32_MAX

// A corner of what is left to fill. Edge e of the mesh runs from its index e to the next of the
// same triangle.
typedef struct Node {
    uint32_t point;
    uint32_t previous, next;
    uint32_t twin; // the edge that lies along the way to `next`, once a triangle is there
    bool is_open;  // in a ring that is yet to be clipped, rather than in a hole
} Node;

// A hole, by its rightmost node.
typedef struct Hole {
    double x;
    uint32_t node;
} Hole;

typedef struct Clipper {
    Mesh *mesh;
    ARRAY(Node) nodes;
    ARRAY(uint32_t) twins; // by edge
} Clipper;

static Vec2 place(const Clipper *clipper, uint32_t node) {
    return clipper->mesh->points.items[clipper->nodes.items[node].point].at;
}

// Positive when c is to the left of the way from a to b.
static double turn(Vec2 a, Vec2 b, Vec2 c) {
    return vec2_cross(vec2_sub(b, a), vec2_sub(c, a));
}

// Whether the way from a node to a point starts into the inside.
static bool faces(const Clipper *clipper, uint32_t node, Vec2 point) {
    Vec2 before = place(clipper, clipper->nodes.items[node].previous);
    Vec2 at = place(clipper, node);
    Vec2 after = place(clipper, clipper->nodes.items[node].next);
    bool left_of_in = turn(before, at, point) > 0;
    bool left_of_out = turn(at, after, point) > 0;
    return turn(before, at, after) > 0 ? left_of_in && left_of_out : left_of_in || left_of_out;
}

static bool is_blocked(const Clipper *clipper, Vec2 from, Vec2 to) {
    for (uint32_t i = 0; i < clipper->nodes.count; i++) {
        Vec2 a = place(clipper, i);
        Vec2 b = place(clipper, clipper->nodes.items[i].next);
        if (turn(from, to, a) * turn(from, to, b) < 0 && turn(a, b, from) * turn(a, b, to) < 0)
            return true;
    }
    return false;
}

// The nearest open node to the right that a hole's node can see, or NO_EDGE.
static uint32_t find_bridge(const Clipper *clipper, uint32_t hole) {
    Vec2 from = place(clipper, hole);
    for (double tried = -1;;) {
        uint32_t best = NO_EDGE;
        double least = INFINITY;
        for (uint32_t i = 0; i < clipper->nodes.count; i++) {
            Vec2 to = place(clipper, i);
            double distance = vec2_length2(vec2_sub(to, from));
            if (!clipper->nodes.items[i].is_open || to.x <= from.x) continue;
            if (distance <= tried || distance >= least || !faces(clipper, i, from)) continue;
            best = i;
            least = distance;
        }
        if (best == NO_EDGE || !is_blocked(clipper, from, place(clipper, best))) return best;
        tried = least;
    }
}

static void link_nodes(Clipper *clipper, uint32_t from, uint32_t to) {
    clipper->nodes.items[from].next = to;
    clipper->nodes.items[to].previous = from;
}

static void open_ring(Clipper *clipper, uint32_t node) {
    for (; !clipper->nodes.items[node].is_open; node = clipper->nodes.items[node].next)
        clipper->nodes.items[node].is_open = true;
}

// The ring then goes over the bridge, round the hole, and back through copies of the two ends.
static void bridge_hole(Clipper *clipper, uint32_t hole) {
    uint32_t outer = find_bridge(clipper, hole);
    if (outer == NO_EDGE) return;
    open_ring(clipper, hole);

    uint32_t copies = (uint32_t)clipper->nodes.count;
    Node hole_copy = clipper->nodes.items[hole];
    Node outer_copy = clipper->nodes.items[outer];
    *ARRAY_PUSH(clipper->nodes) = hole_copy;
    *ARRAY_PUSH(clipper->nodes) = outer_copy;
    link_nodes(clipper, outer, hole);
    link_nodes(clipper, hole_copy.previous, copies);
    link_nodes(clipper, copies, copies + 1);
    link_nodes(clipper, copies + 1, outer_copy.next);
}

static int compare_holes(const void *left, const void *right) {
    const Hole *a = left;
    const Hole *b = right;
    return (a->x < b->x) - (a->x > b->x);
}

// Holes wind backwards. Going from right to left, each can see something that is already open.
static void open_loops(Clipper *clipper) {
    const Mesh *mesh = clipper->mesh;
    ARRAY(Hole) holes = {0};
    for (uint32_t first = 0, end = 0; first < mesh->points.count; first = end) {
        end = mesh->points.items[first].previous + 1;
        Hole hole = {.x = -INFINITY};
        double area = 0;
        for (uint32_t i = first; i < end; i++) {
            Vec2 at = place(clipper, i);
            area += turn(place(clipper, first), at, place(clipper, mesh->points.items[i].next));
            if (at.x > hole.x) hole = (Hole){.x = at.x, .node = i};
        }

        if (area > 0)
            open_ring(clipper, first);
        else
            *ARRAY_PUSH(holes) = hole;
    }

    if (holes.count > 0) qsort(holes.items, holes.count, sizeof(Hole), compare_holes);
    for (size_t i = 0; i < holes.count; i++) bridge_hole(clipper, holes.items[i].node);
    free(holes.items);
}

static bool is_ear(const Clipper *clipper, uint32_t tip) {
    const Node *nodes = clipper->nodes.items;
    uint32_t before = nodes[tip].previous;
    uint32_t after = nodes[tip].next;
    Vec2 a = place(clipper, before);
    Vec2 b = place(clipper, tip);
    Vec2 c = place(clipper, after);
    if (turn(a, b, c) <= 0) return false;

    for (uint32_t i = nodes[after].next; i != before; i = nodes[i].next) {
        Vec2 other = place(clipper, i);
        if (turn(c, a, other) < 0 || turn(a, b, other) < 0 || turn(b, c, other) < 0) continue;

        uint32_t point = nodes[i].point;
        if (point != nodes[before].point && point != nodes[tip].point &&
            point != nodes[after].point)
            return false;
    }
    return true;
}

static void pair_edges(Clipper *clipper, uint32_t edge, uint32_t twin) {
    clipper->twins.items[edge] = twin;
    if (twin != NO_EDGE) clipper->twins.items[twin] = edge;
}

static void clip_ear(Clipper *clipper, uint32_t tip) {
    Node *ear = &clipper->nodes.items[tip];
    Node *before = &clipper->nodes.items[ear->previous];
    Node *after = &clipper->nodes.items[ear->next];
    uint32_t edge = (uint32_t)clipper->twins.count;
    const Node *corners[] = {before, ear, after};
    for (int i = 0; i < 3; i++) {
        *ARRAY_PUSH(clipper->mesh->indices) = corners[i]->point;
        *ARRAY_PUSH(clipper->twins) = NO_EDGE;
    }

    pair_edges(clipper, edge, before->twin);
    pair_edges(clipper, edge + 1, ear->twin);
    if (after->next == ear->previous) {
        pair_edges(clipper, edge + 2, after->twin);
        before->is_open = after->is_open = false;
    }
    before->twin = edge + 2;
    ear->is_open = false;
    link_nodes(clipper, ear->previous, ear->next);
}

// If rounding leaves a ring without an ear, any corner is clipped, so that the work always ends.
static void clip_ring(Clipper *clipper, uint32_t node) {
    const Node *nodes = clipper->nodes.items;
    while (nodes[node].is_open) {
        uint32_t start = node;
        while (!is_ear(clipper, node) && nodes[node].next != start) node = nodes[node].next;
        clip_ear(clipper, node);
        node = nodes[nodes[node].next].next;
    }
}

// Whether d is clearly inside the circle through a, b and c, which wind forwards.
static bool is_in_circle(Vec2 a, Vec2 b, Vec2 c, Vec2 d) {
    a = vec2_sub(a, d);
    b = vec2_sub(b, d);
    c = vec2_sub(c, d);
    double size = vec2_length2(a) + vec2_length2(b) + vec2_length2(c);
    double determinant = vec2_length2(a) * vec2_cross(b, c) + vec2_length2(b) * vec2_cross(c, a) +
                         vec2_length2(c) * vec2_cross(a, b);
    return determinant > 1e-9 * size * size;
}

static uint32_t edge_after(uint32_t edge) {
    return edge % 3 == 2 ? edge - 2 : edge + 1;
}

// Turns triangles abc and bad, which share the edge ab, into dbc and cad, if those are better.
static bool flip(Clipper *clipper, uint32_t ab) {
    uint32_t ba = clipper->twins.items[ab];
    if (ba == NO_EDGE) return false;

    uint32_t *indices = clipper->mesh->indices.items;
    const MeshPoint *points = clipper->mesh->points.items;
    uint32_t ca = edge_after(edge_after(ab));
    uint32_t db = edge_after(edge_after(ba));
    Vec2 a = points[indices[ab]].at;
    Vec2 b = points[indices[ba]].at;
    Vec2 c = points[indices[ca]].at;
    Vec2 d = points[indices[db]].at;
    if (!is_in_circle(a, b, c, d) || turn(d, b, c) <= 0 || turn(c, a, d) <= 0) return false;

    indices[ab] = indices[db];
    indices[ba] = indices[ca];
    pair_edges(clipper, ab, clipper->twins.items[db]);
    pair_edges(clipper, ba, clipper->twins.items[ca]);
    pair_edges(clipper, ca, db);
    return true;
}

void mesh_triangulate(Mesh *mesh) {
    Clipper clipper = {.mesh = mesh};
    for (uint32_t i = 0; i < mesh->points.count; i++)
        *ARRAY_PUSH(clipper.nodes) = (Node){
            .point = i,
            .previous = mesh->points.items[i].previous,
            .next = mesh->points.items[i].next,
            .twin = NO_EDGE,
        };

    open_loops(&clipper);
    for (uint32_t i = 0; i < clipper.nodes.count; i++) clip_ring(&clipper, i);

    bool has_flipped = true;
    for (size_t pass = 0; has_flipped && pass < mesh->points.count; pass++) {
        has_flipped = false;
        for (uint32_t edge = 0; edge < clipper.twins.count; edge++)
            has_flipped |= flip(&clipper, edge);
    }

    free(clipper.nodes.items);
    free(clipper.twins.items);
}
