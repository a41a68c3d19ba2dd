// Copies a world into another heap. Each struct is copied whole, so only a new pointer needs a line
// here. tests/unit/physics/copy_test.c fails if a block is left out, or if a struct has grown.
#include "physics/world/rigid.h"
#include "physics/world/workspace.h"

#include <string.h>

typedef struct Copier {
    Heap *heap;
    bool has_failed;
} Copier;

// An array keeps its capacity, so that it is freed with the size that it was given.
static void *copy_items(Copier *copier, const void *items, size_t count, size_t capacity,
                        size_t item_size) {
    if (!items) return NULL;
    void *copy = heap_alloc(copier->heap, capacity * item_size);
    if (copy) return memcpy(copy, items, count * item_size);
    copier->has_failed = true;
    return NULL;
}

// Points `pointer` at a copy of what it points at.
#define OWN(copier, pointer, count, capacity)                                                      \
    ((pointer) = copy_items(copier, pointer, count, capacity, sizeof *(pointer)))
#define OWN_LIST(copier, list) OWN(copier, (list).items, (list).count, (list).capacity)

static void own_pool(Copier *copier, Pool *pool, size_t item_size) {
    pool->items = copy_items(copier, pool->items, pool->limit, pool->capacity, item_size);
}

static void own_arrays(Copier *copier, World *world) {
    own_pool(copier, &world->details, sizeof(BodyDetail));
    own_pool(copier, &world->walls, sizeof(Wall));
    own_pool(copier, &world->joints, sizeof(Joint));
    OWN(copier, world->bodies, world->details.limit, world->body_capacity);
    OWN(copier, world->part_bits, world->part_words, world->part_words);

    OWN_LIST(copier, world->pair_warm_starts);
    OWN_LIST(copier, world->wall_warm_starts);
    OWN_LIST(copier, world->pair_manifolds);
    OWN_LIST(copier, world->wall_manifolds);
    OWN_LIST(copier, world->touches);
    OWN_LIST(copier, world->suspects);

    PairCache *cache = &world->pair_cache;
    OWN(copier, cache->references, cache->reference_count, cache->reference_capacity);
    OWN(copier, cache->pairs, cache->count, cache->capacity);
}

static void own_body(Copier *copier, BodyDetail *detail) {
    if (!slot_in_use(&detail->slot)) return;
    BodyExtra *extra = OWN(copier, detail->extra, 1, 1);
    if (!extra) return;

    OWN(copier, extra->ignored, extra->ignored_count, extra->ignored_count);
    if (extra->shape) extra->shape = copy_items(copier, extra->shape, 1, 1, extra->shape->size);
}

static void own_wall(Copier *copier, Wall *wall) {
    if (slot_in_use(&wall->slot)) OWN(copier, wall->points, wall->point_count, wall->point_count);
}

// The one thing outside the heap that the next step depends on.
static void copy_glides(const World *world, World *copy) {
    const Workspace *from = workspace_of(world);
    Workspace *to = workspace_of(copy);
    for (size_t i = 0; i < from->glides.count; i++) *ARRAY_PUSH(to->glides) = from->glides.items[i];
    to->glides_closed = from->glides_closed;
    physics_set_gliding(copy, false);
}

World *physics_copy(const World *world, Heap *heap, Workspace *workspace) {
    assert(heap != world->heap && workspace != world->workspace);
    Copier copier = {.heap = heap};
    World *copy = copy_items(&copier, world, 1, 1, sizeof *world);
    if (!copy) return NULL;
    copy->heap = heap;
    copy->workspace = workspace;
    copy->revision = ++workspace->last_revision;

    own_arrays(&copier, copy);
    if (copier.has_failed) return NULL;
    for (uint32_t i = 0; i < copy->details.limit; i++) own_body(&copier, world_detail(copy, i));
    for (uint32_t i = 0; i < copy->walls.limit; i++) own_wall(&copier, world_wall(copy, i));
    if (copier.has_failed) return NULL;

    copy_glides(world, copy);
    return copy;
}
