// How the walls around a rigid body block it: faces.h for bodies that turn. The walls must be
// indexed (workspace.h). A Solid is given as it lies and moves at `time` into the step.
#pragma once

#include "physics/world/piece.h"
#include "physics/world/rigid.h"
#include "physics/world/rules.h"

enum { MAX_WALL_MANIFOLDS = 64 };

// An edge of a wall, or of the second of two bodies, gives the normal unless one of the other is
// better by this share of the thickness.
#define REFERENCE_BIAS 0.001
// The cosine between two normals that count as one face.
#define SAME_FACE 0.9

typedef struct WallManifold {
    Manifold manifold; // `a` is the body
    uint32_t wall, piece, own_piece;
} WallManifold;

// The manifolds of the walls that block a body within `range`, nearest first. Those of a piece that
// lies flush with a nearer one, or behind it, are left out, so that seams cannot be felt.
size_t wall_manifolds_near(const World *world, uint32_t body, const Solid *solid, double time,
                           double range, WallManifold found[MAX_WALL_MANIFOLDS]);

// Where a body is nearest to one wall, if that is within `range`. With `blocking`, what a one-way
// wall lets through is left out.
bool wall_nearest(const World *world, const Solid *solid, uint32_t wall, double range,
                  bool blocking, Manifold *manifold);

// Whether a one-way wall lets through the piece of `solid` that makes this manifold with it.
bool wall_lets_through(const Wall *wall, const Solid *solid, const PiecePair *pair,
                       const Manifold *manifold);

// Whether two sharp corners face each other, with next to no edge between them.
static inline bool manifold_is_of_corners(const Manifold *manifold, const Convex *a,
                                          const Convex *b, double thickness) {
    return manifold->shared_length < GRAZE_DEPTH * thickness && a->radius + b->radius == 0 &&
           manifold->distance > -GRAZE_DEPTH * thickness;
}

// Whether they do no more than graze. Such a contact is left out: it would stop a box at each seam
// of the boxes that it slides over.
static inline bool manifold_grazes(const Manifold *manifold, const Convex *a, const Convex *b,
                                   double thickness) {
    return manifold_is_of_corners(manifold, a, b, thickness) &&
           manifold->distance < GRAZE_DEPTH * thickness;
}
