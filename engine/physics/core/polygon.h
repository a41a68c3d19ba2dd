// Simple polygons: tidying and checking one that a scene gave, and cutting it into convex pieces.
#pragma once

#include "base/failure.h"
#include "physics/core/convex.h"

// Drops the points that repeat or lie on a straight side, and winds the rest from +x towards +y.
// Fails if they enclose nothing, or the outline crosses or touches itself. Takes O(n^2).
bool polygon_tidy(Vec2 *points, size_t *count, Failure *failure);

typedef struct PolygonPiece {
    uint16_t corners[CONVEX_MAX_POINTS]; // among the polygon's points
    uint32_t count;
    uint32_t inner_edges; // as in Convex
} PolygonPiece;

typedef ARRAY(PolygonPiece) PolygonPieces;

// Adds strictly convex pieces that tile a tidy polygon. False if it is so thin somewhere that
// rounding hides its inside. Takes O(n^2).
bool polygon_decompose(const Vec2 *points, size_t count, PolygonPieces *pieces);
