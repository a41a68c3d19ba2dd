// Merges a step's impulses into the world's sorted lists of warm starts.
#include "physics/solver/warm_start.h"

#include "physics/solver/wall_contacts.h"

#include <string.h>

const WarmStart *warm_starts_find(const World *world, uint32_t a, uint32_t b) {
    uint32_t count = world->pair_warm_starts.count;
    if (count == 0) return NULL;

    // A binary search whose only branch is on the count: the last item that is not above `wanted`
    // stays within `count` of `found`.
    uint64_t wanted = pair_order(pair_in_order((Pair){a, b}));
    const WarmStart *found = world->pair_warm_starts.items;
    for (; count > 1; count -= count / 2)
        found += warm_start_order(&found[count / 2]) <= wanted ? count / 2 : 0;

    return warm_start_order(found) == wanted && warm_start_was_pushed(found) ? found : NULL;
}

static bool is_asleep(const World *world, const WarmStart *warm_start) {
    if (world->bodies[warm_start->body].flags & BODY_ASLEEP) return true;
    if (collider_is_wall(warm_start->other)) return false;
    return world->bodies[warm_start->other].flags & BODY_ASLEEP;
}

// Drops all but the warm starts of sleeping bodies. Returns where `most` more may be written, or
// NULL without memory.
static WarmStart *make_room(World *world, WarmStarts *list, size_t most) {
    size_t kept = 0;
    if (world->flags_in_use & BODY_ASLEEP) {
        for (uint32_t i = 0; i < list->count; i++)
            if (is_asleep(world, &list->items[i])) list->items[kept++] = list->items[i];
    }
    list->count = (uint32_t)kept;

    WarmStart *items =
        pool_fit_array(world->heap, list->items, &list->capacity, kept + most, sizeof *items);
    if (!items) return NULL;
    list->items = items;
    return items + kept;
}

// Takes in `count` sorted warm starts that were written after the list's end.
static void merge(Scratch *scratch, WarmStarts *list, size_t count) {
    size_t kept = list->count;
    list->count += (uint32_t)count;
    if (kept == 0 || count == 0) return;

    WarmStart *items = list->items;
    WarmStart *fresh = SCRATCH_ARRAY(scratch, WarmStart, count);
    memcpy(fresh, items + kept, count * sizeof *items);

    // From the back, so that no kept item is overwritten before it has moved.
    while (count > 0) {
        WarmStart *last = &items[kept + count - 1];
        if (kept > 0 && warm_start_order(&items[kept - 1]) > warm_start_order(&fresh[count - 1]))
            *last = items[--kept];
        else
            *last = fresh[--count];
    }
}

static bool store_pairs(const Solver *solver, WarmStarts *list) {
    size_t count = solver->pairs.count;
    if (count == 0 && !list->items) return true;
    WarmStart *fresh = make_room(solver->step->world, list, count);
    if (!fresh) return false;

    // Each memcpy moves two fields at once.
    const PairContact *pairs = solver->pairs.items;
    for (size_t i = 0; i < count; i++) {
        memcpy(&fresh[i].body, &pairs[i].a, 2 * sizeof(uint32_t));
        memcpy(&fresh[i].normal, &pairs[i].normal, 2 * sizeof(float));
    }

    merge(solver->step->scratch, list, count);
    return true;
}

static bool store_walls(const Solver *solver, WarmStarts *list) {
    if (solver->walls.count == 0 && !list->items) return true;
    WarmStart *fresh = make_room(solver->step->world, list, solver->walls.count);
    if (!fresh) return false;

    // Every contact is written, but only one that pushed is counted; the next overwrites any other.
    size_t count = 0;
    for (size_t i = 0; i < solver->walls.count; i++) {
        const WallContact *contact = &solver->walls.items[i];
        fresh[count] = wall_contact_warm_start(contact);
        count += contact->total > 0;
    }

    merge(solver->step->scratch, list, count);
    return true;
}

bool warm_starts_store(const Solver *solver) {
    World *world = solver->step->world;
    return store_pairs(solver, &world->pair_warm_starts) &&
           store_walls(solver, &world->wall_warm_starts);
}
