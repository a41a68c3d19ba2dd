#include "physics/core/solid.h"

Box solid_box(const Solid *solid) {
    Box box = box_around(solid->motion.path.position, 0);
    for (uint32_t i = 0; i < solid_piece_count(solid); i++) {
        ConvexStorage storage;
        MovingConvex piece = solid_piece(solid, i);
        Convex placed = moving_convex_placed(&piece, &storage);
        box = box_union(box, convex_box(&placed));
    }
    return box;
}

static Vec2 to_local(const RigidMotion *frame, Vec2 point) {
    return vec2_unrotate(vec2_sub(point, frame->path.position), frame->rotation);
}

// False only if a point is further than `range` from a convex.
static bool may_be_within(const Convex *convex, Vec2 point, double range) {
    for (uint32_t edge = 0; convex->count > 1 && edge < convex->count; edge++) {
        double height = vec2_dot(convex->normals[edge], vec2_sub(point, convex->points[edge]));
        if (height > range + convex->radius) return false;
    }
    return true;
}

// A circle that holds a piece, in its solid's frame.
static Vec2 piece_middle(const Solid *solid, uint32_t piece, double *reach) {
    *reach = solid->reach;
    if (!solid->shape) return (Vec2){0, 0};

    const ShapeRing *ring = shape_piece_ring(solid->shape, piece);
    *reach = ring->reach;
    return ring->middle;
}

void solid_visit_near(const Solid *a, const MovingConvex *b, uint32_t piece_b, double range,
                      PieceVisitor *visit, void *context) {
    for (uint32_t piece = 0; piece < solid_piece_count(a); piece++) {
        double reach = 0;
        Vec2 middle = transform_point(motion_transform(&a->motion), piece_middle(a, piece, &reach));
        if (!may_be_within(&b->local, to_local(&b->motion, middle), range + reach)) continue;

        PiecePair pair = {
            .a = solid_piece(a, piece), .b = *b, .piece_a = piece, .piece_b = piece_b};
        visit(context, &pair);
    }
}

// Whether a group begins at a piece, and all of it is further than `range` from a point.
static inline bool begins_far_group(const Solid *solid, uint32_t piece, Vec2 point, double range) {
    if (!solid->shape) return false;
    const ShapeRing *ring = shape_piece_ring(solid->shape, piece);
    double reach = ring->group_reach + range;
    return ring->group_reach > 0 && vec2_length2(vec2_sub(ring->middle, point)) > reach * reach;
}

// The pieces of `own` that may be within `range` of the circle that holds `other`.
static uint32_t list_near_pieces(const Solid *own, const Solid *other, double range,
                                 uint16_t *pieces) {
    Vec2 center = to_local(&own->motion, other->motion.path.position);
    uint32_t count = 0;
    for (uint32_t piece = 0; piece < solid_piece_count(own); piece++) {
        if (begins_far_group(own, piece, center, range + other->reach)) {
            piece += GROUP_PIECES - 1;
            continue;
        }

        double reach = 0;
        Vec2 offset = vec2_sub(piece_middle(own, piece, &reach), center);
        reach += range + other->reach;
        if (vec2_length2(offset) > reach * reach) continue;

        Convex convex = solid_piece(own, piece).local;
        if (may_be_within(&convex, center, range + other->reach)) pieces[count++] = (uint16_t)piece;
    }
    return count;
}

void solids_visit_near(const Solid *a, const Solid *b, double range, PieceVisitor *visit,
                       void *context) {
    uint16_t of_a[SHAPE_MAX_POINTS];
    uint16_t of_b[SHAPE_MAX_POINTS];
    uint32_t count_a = list_near_pieces(a, b, range, of_a);
    uint32_t count_b = count_a > 0 ? list_near_pieces(b, a, range, of_b) : 0;

    for (uint32_t j = 0; j < count_b; j++) {
        double reach_b = 0;
        Vec2 middle_b = piece_middle(b, of_b[j], &reach_b);
        middle_b = to_local(&a->motion, transform_point(motion_transform(&b->motion), middle_b));

        for (uint32_t i = 0; i < count_a; i++) {
            double reach = 0;
            Vec2 offset = vec2_sub(piece_middle(a, of_a[i], &reach), middle_b);
            reach += reach_b + range;
            if (vec2_length2(offset) > reach * reach) continue;

            PiecePair pair = {.a = solid_piece(a, of_a[i]),
                              .b = solid_piece(b, of_b[j]),
                              .piece_a = of_a[i],
                              .piece_b = of_b[j]};
            visit(context, &pair);
        }
    }
}

bool pieces_collide(const PiecePair *pair, double range, double bias, Manifold *manifold) {
    ConvexStorage storage[2];
    Convex a = moving_convex_placed(&pair->a, &storage[0]);
    Convex b = moving_convex_placed(&pair->b, &storage[1]);
    return convex_collide(&a, &b, range, bias, manifold);
}

typedef struct Nearest {
    double range; // narrows with each find
    Manifold *manifold;
} Nearest;

static void keep_nearest(void *context, const PiecePair *pair) {
    Nearest *nearest = context;
    if (pieces_collide(pair, nearest->range, 0, nearest->manifold))
        nearest->range = nearest->manifold->distance;
}

// The search for pairs takes no negative range, at which its circles could miss a deep overlap.
bool solid_nearest(const Solid *a, const MovingConvex *b, double range, Manifold *manifold) {
    Nearest nearest = {.range = range, .manifold = manifold};
    solid_visit_near(a, b, 0, greater(range, 0), keep_nearest, &nearest);
    return nearest.range < range;
}

bool solids_nearest(const Solid *a, const Solid *b, double range, Manifold *manifold) {
    Nearest nearest = {.range = range, .manifold = manifold};
    solids_visit_near(a, b, greater(range, 0), keep_nearest, &nearest);
    return nearest.range < range;
}
