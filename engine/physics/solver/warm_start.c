// Merges a step's impulses into the world's sorted lists of warm starts.
#include "physics/solver/warm_start.h"

#include "physics/broadphase/counting_sort.h"
#include "physics/solver/wall_contacts.h"

#include <string.h>

const uint32_t *warm_starts_index(const World *world, Scratch *scratch) {
    const WarmStarts *list = &world->pair_warm_starts;
    uint32_t size = world->details.limit + 1;
    uint32_t *starts = SCRATCH_ZEROED(scratch, uint32_t, size);
    for (uint32_t i = 0; i < list->count; i++) starts[list->items[i].body]++;
    counts_to_starts(starts, size);
    return starts;
}

const WarmStart *warm_starts_find(const World *world, const uint32_t *index, Pair pair) {
    uint32_t first = index ? index[pair.a] : 0;
    uint32_t count = (index ? index[pair.a + 1] : world->pair_warm_starts.count) - first;
    if (count == 0) return NULL;

    // A binary search whose only branch is on the count: the last item that is not above `wanted`
    // stays within `count` of `found`.
    uint64_t wanted = pair_order(pair);
    const WarmStart *found = world->pair_warm_starts.items + first;
    for (; count > 1; count -= count / 2)
        found += warm_start_order(&found[count / 2]) <= wanted ? count / 2 : 0;

    return warm_start_order(found) == wanted && warm_start_was_pushed(found) ? found : NULL;
}

// A list of either sort of warm start. Both begin with the two colliders.
typedef struct WarmStartList {
    void **items;
    uint32_t *count, *capacity;
    size_t item_size;
} WarmStartList;

#define WARM_START_LIST(list)                                                                      \
    (WarmStartList) {                                                                              \
        (void **)&(list)->items, &(list)->count, &(list)->capacity, sizeof *(list)->items          \
    }

static inline char *item_at(void *items, size_t place, size_t item_size) {
    return (char *)items + place * item_size;
}

static inline Pair colliders_of(const void *item) {
    Pair pair;
    memcpy(&pair, item, sizeof pair);
    return pair;
}

static bool is_asleep(const World *world, Pair colliders) {
    if (world->bodies[colliders.a].flags & BODY_ASLEEP) return true;
    return !collider_is_wall(colliders.b) && (world->bodies[colliders.b].flags & BODY_ASLEEP);
}

// Drops all but the warm starts of sleeping bodies. Returns where `most` more may be written, or
// NULL without memory.
static inline void *make_room(World *world, WarmStartList list, size_t most) {
    size_t kept = 0;
    for (uint32_t i = 0; (world->flags_in_use & BODY_ASLEEP) && i < *list.count; i++) {
        const char *item = item_at(*list.items, i, list.item_size);
        if (is_asleep(world, colliders_of(item)))
            memmove(item_at(*list.items, kept++, list.item_size), item, list.item_size);
    }
    *list.count = (uint32_t)kept;

    void *items =
        pool_fit_array(world->heap, *list.items, list.capacity, kept + most, list.item_size);
    if (!items) return NULL;
    *list.items = items;
    return item_at(items, kept, list.item_size);
}

// Takes in `count` sorted warm starts that were written after the list's end.
static inline void merge(Scratch *scratch, WarmStartList list, size_t count) {
    size_t kept = *list.count;
    size_t size = list.item_size;
    *list.count += (uint32_t)count;
    if (kept == 0 || count == 0) return;

    void *items = *list.items;
    void *fresh =
        memcpy(scratch_take(scratch, count * size), item_at(items, kept, size), count * size);

    // From the back, so that no kept item is overwritten before it has moved.
    while (count > 0) {
        char *last = item_at(items, kept + count - 1, size);
        uint64_t order = pair_order(colliders_of(item_at(fresh, count - 1, size)));
        if (kept > 0 && pair_order(colliders_of(item_at(items, kept - 1, size))) > order)
            memcpy(last, item_at(items, --kept, size), size);
        else
            memcpy(last, item_at(fresh, --count, size), size);
    }
}

static bool store_pairs(const Solver *solver, WarmStarts *list) {
    size_t count = solver->pairs.count;
    if (count == 0 && !list->items) return true;
    WarmStart *fresh = make_room(solver->step->world, WARM_START_LIST(list), count);
    if (!fresh) return false;

    // Each memcpy moves two fields at once.
    const PairContact *pairs = solver->pairs.items;
    for (size_t i = 0; i < count; i++) {
        memcpy(&fresh[i].body, &pairs[i].a, 2 * sizeof(uint32_t));
        memcpy(&fresh[i].normal, &pairs[i].normal, 2 * sizeof(float));
    }

    merge(solver->step->scratch, WARM_START_LIST(list), count);
    return true;
}

static bool store_walls(const Solver *solver, WarmStarts *list) {
    if (solver->walls.count == 0 && !list->items) return true;
    WarmStart *fresh = make_room(solver->step->world, WARM_START_LIST(list), solver->walls.count);
    if (!fresh) return false;

    // Every contact is written, but only one that pushed is counted; the next overwrites any other.
    size_t count = 0;
    for (size_t i = 0; i < solver->walls.count; i++) {
        const WallContact *contact = &solver->walls.items[i];
        fresh[count] = wall_contact_warm_start(contact);
        count += contact->total > 0;
    }

    merge(solver->step->scratch, WARM_START_LIST(list), count);
    return true;
}

static bool store_manifolds(const Step *step, const ManifoldSet *set, ManifoldWarmStarts *list) {
    static const ManifoldMemo NO_MEMO;
    size_t count = set->contacts.count;
    if (count == 0 && !list->items) return true;
    ManifoldWarmStart *fresh = make_room(step->world, WARM_START_LIST(list), count);
    if (!fresh) return false;

    for (size_t i = 0; i < count; i++) {
        const ManifoldContact *contact = &set->contacts.items[i];
        fresh[i] = (ManifoldWarmStart){
            .body = contact->body,
            .other = contact->other,
            .pieces = contact->pieces,
            .impulses = {contact->impulses[0], contact->impulses[1]},
            .tangent = contact->tangent,
            .nx = contact->nx,
            .ny = contact->ny,
            .memo = *(i < set->memos.count ? &set->memos.items[i] : &NO_MEMO),
        };
    }

    merge(step->scratch, WARM_START_LIST(list), count);
    return true;
}

bool warm_starts_store(const Solver *solver) {
    World *world = solver->step->world;
    return store_pairs(solver, &world->pair_warm_starts) &&
           store_walls(solver, &world->wall_warm_starts) &&
           store_manifolds(solver->step, &solver->pair_manifolds, &world->pair_manifolds) &&
           store_manifolds(solver->step, &solver->wall_manifolds, &world->wall_manifolds);
}
