// The boundary of a union of convex polygons, such as the boxes and slopes of a map's solid tiles.
// All is in pixels.
#pragma once

#include "base/buffer.h"
#include "base/math/vec2.h"

typedef struct UnionPiece {
    Vec2 low, high;
    uint32_t first, count; // of its points, which wind from +x towards +y
} UnionPiece;

// The part of an edge, from 0 to 1, that has another piece just outside it.
typedef struct UnionCover {
    uint32_t edge; // the index of its first point
    double from, to;
} UnionCover;

typedef struct UnionEdge {
    Vec2 from, to;
} UnionEdge;

// Zero is empty.
typedef struct Union {
    ARRAY(UnionPiece) pieces;
    ARRAY(Vec2) points;
    ARRAY(UnionCover) covers;
    ARRAY(UnionEdge) boundary; // wound as the pieces are
} Union;

void union_free(Union *whole);
void union_clear(Union *whole);
void union_add(Union *whole, const Vec2 *points, uint32_t count);
// Fills in `boundary`.
void union_trace(Union *whole);
bool union_holds(const Union *whole, Vec2 point);
