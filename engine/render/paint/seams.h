// The edges that filled polygons share.
//
// Two smoothed edges that each half cover a pixel leave a quarter of the background showing, as a
// seam. So before a run of commands is painted its polygons' edges are listed, and an edge that
// another polygon has too is painted exactly instead.
#pragma once

#include "base/buffer.h"
#include "base/math/vec2.h"

#include <stdint.h>

typedef struct SeamEdge {
    uint64_t key;   // 0 for an empty slot
    size_t polygon; // the first that has it
} SeamEdge;

// A hash table. Zero is empty.
typedef ARRAY(SeamEdge) Seams;

typedef enum Seam { SEAM_NONE, SEAM_WITH_EARLIER, SEAM_WITH_LATER } Seam;

// Empties it, and makes room for that many edges.
void seams_begin(Seams *seams, size_t edges);
// Rounds points, in pixels, so that those which differ only by rounding error become equal.
void seams_snap(Vec2 *points, size_t count);
// Twice the signed area.
double seams_area(const Vec2 *points, size_t count);
// Takes snapped points. Polygons are numbered in the order that they are painted.
void seams_add(Seams *seams, const Vec2 *points, size_t count, size_t polygon);
// Who lies on the other side of an edge, which runs the way that gives its polygon a positive area.
Seam seams_find(const Seams *seams, Vec2 from, Vec2 to, size_t polygon);
