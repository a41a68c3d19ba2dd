// A shape as the painter needs it: the boundary of the union of its parts, and triangles that fill
// that once. So a translucent shape is even, and no seam shows where its parts meet.
#pragma once

#include "draw/draw.h"

// A point of the boundary, which is closed loops that have the inside on their left.
typedef struct MeshPoint {
    Vec2 at;
    uint32_t previous, next; // in its loop. A loop's points are stored in order
    double room;             // how far it can move inwards before it meets the other side
} MeshPoint;

typedef struct Mesh {
    uint64_t key;
    ARRAY(MeshPoint) points;
    ARRAY(uint32_t) indices; // three for each triangle
    double thickness;        // twice the area over the perimeter
    uint64_t last_used;      // a frame
} Mesh;

// Meshes are kept from frame to frame. Zero is ready.
typedef struct Meshes {
    ARRAY(Mesh) slots; // a hash table, in which a key of 0 marks an empty slot
    size_t count;
    uint64_t frame;
} Meshes;

void meshes_free(Meshes *meshes);
void meshes_begin_frame(Meshes *meshes);
// With curves that are smooth at `scale` pixels to a unit. Valid until the next call.
const Mesh *meshes_get(Meshes *meshes, const DrawList *list, const DrawShape *shape, double scale);

// The two steps that make one.
void mesh_trace_boundary(Mesh *mesh, const DrawList *list, const DrawShape *shape, double scale);
void mesh_triangulate(Mesh *mesh);
