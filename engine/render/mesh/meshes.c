// The cache of meshes.
#include "render/mesh/mesh.h"

#include <stdlib.h>

enum { LEAST_SLOTS = 64, KEPT_FRAMES = 4 };

static void mesh_free(Mesh *mesh) {
    free(mesh->points.items);
    free(mesh->indices.items);
}

void meshes_free(Meshes *meshes) {
    for (size_t i = 0; i < meshes->slots.count; i++) mesh_free(&meshes->slots.items[i]);
    free(meshes->slots.items);
}

void meshes_begin_frame(Meshes *meshes) {
    meshes->frame++;
}

static Mesh *slot_of(Meshes *meshes, uint64_t key) {
    size_t mask = meshes->slots.count - 1;
    size_t slot = (size_t)(key >> 32) & mask;
    while (meshes->slots.items[slot].key && meshes->slots.items[slot].key != key)
        slot = (slot + 1) & mask;
    return &meshes->slots.items[slot];
}

static bool is_recent(const Meshes *meshes, const Mesh *mesh) {
    return mesh->key && mesh->last_used + KEPT_FRAMES >= meshes->frame;
}

// Moves to a table that is a quarter full at most, and drops the meshes that are no longer drawn.
static void rehash(Meshes *meshes) {
    Meshes fresh = {.frame = meshes->frame};
    for (size_t i = 0; i < meshes->slots.count; i++)
        fresh.count += is_recent(meshes, &meshes->slots.items[i]);

    size_t size = LEAST_SLOTS;
    while (size < 4 * fresh.count) size *= 2;
    for (size_t i = 0; i < size; i++) *ARRAY_PUSH(fresh.slots) = (Mesh){0};

    for (size_t i = 0; i < meshes->slots.count; i++) {
        Mesh *mesh = &meshes->slots.items[i];
        if (is_recent(meshes, mesh))
            *slot_of(&fresh, mesh->key) = *mesh;
        else
            mesh_free(mesh);
    }
    free(meshes->slots.items);
    *meshes = fresh;
}

static double thickness_of(const Mesh *mesh) {
    double twice_area = 0;
    double perimeter = 0;
    for (size_t i = 0; i < mesh->points.count; i++) {
        Vec2 from = mesh->points.items[i].at;
        Vec2 to = mesh->points.items[mesh->points.items[i].next].at;
        twice_area += vec2_cross(from, to);
        perimeter += vec2_distance(from, to);
    }
    return perimeter > 0 ? twice_area / perimeter : 0;
}

// Half the way to the boundary, along the bisector of the point's corner.
static double room_of(const Mesh *mesh, uint32_t index) {
    const MeshPoint *points = mesh->points.items;
    Vec2 at = points[index].at;
    Vec2 in = vec2_normalized(vec2_sub(at, points[points[index].previous].at));
    Vec2 out = vec2_normalized(vec2_sub(points[points[index].next].at, at));
    Vec2 inward = vec2_normalized(vec2_perpendicular(vec2_add(in, out)));

    double nearest = INFINITY;
    for (uint32_t i = 0; i < mesh->points.count; i++) {
        Vec2 a = vec2_sub(points[i].at, at);
        Vec2 b = vec2_sub(points[points[i].next].at, at);
        double a_side = vec2_cross(inward, a);
        double b_side = vec2_cross(inward, b);
        if (a_side > 0 || b_side <= 0 || i == index || points[i].next == index) continue;

        double distance = vec2_dot(vec2_lerp(a, b, a_side / (a_side - b_side)), inward);
        if (distance >= 0) nearest = fmin(nearest, distance);
    }
    return nearest / 2;
}

const Mesh *meshes_get(Meshes *meshes, const DrawList *list, const DrawShape *shape, double scale) {
    if (2 * meshes->count >= meshes->slots.count) rehash(meshes);

    // One mesh serves every scale up to the next power of two.
    int level = 0;
    (void)frexp(scale, &level);
    uint64_t key = (shape->key + (uint64_t)level * 0x9E3779B97F4A7C15U) | 1;

    Mesh *mesh = slot_of(meshes, key);
    if (!mesh->key) {
        mesh->key = key;
        meshes->count++;
        mesh_trace_boundary(mesh, list, shape, ldexp(1, level));
        mesh_triangulate(mesh);
        for (uint32_t i = 0; i < mesh->points.count; i++)
            mesh->points.items[i].room = room_of(mesh, i);
        mesh->thickness = thickness_of(mesh);
    }
    mesh->last_used = meshes->frame;
    return mesh;
}
