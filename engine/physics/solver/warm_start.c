#include "physics/solver/warm_start.h"

#include <string.h>

const WarmStart *warm_starts_find(const World *world, uint32_t a, uint32_t b) {
    const WarmStart *load = world->pair_warm_starts.items;
    uint64_t wanted = pair_order(pair_in_order((Pair){a, b}));
    uint32_t count = world->pair_warm_starts.count;
    if (count == 0) return NULL;
    for (; count > 1; count -= count / 2)
        load += warm_start_order(&load[count / 2]) <= wanted ? count / 2 : 0;
    return warm_start_order(load) == wanted && warm_start_was_pushed(load) ? load : NULL;
}

static bool is_asleep(const World *world, const WarmStart *load) {
    return (world->bodies[load->body].flags & BODY_ASLEEP) ||
           (!collider_is_wall(load->other) && (world->bodies[load->other].flags & BODY_ASLEEP));
}

// Drops all but the loads of sleepers, and returns where `most` more may be written, or NULL.
static WarmStart *make_room(World *world, WarmStarts *loads, size_t most) {
    size_t kept = 0;
    for (uint32_t i = 0; (world->flags_in_use & BODY_ASLEEP) && i < loads->count; i++)
        if (is_asleep(world, &loads->items[i])) loads->items[kept++] = loads->items[i];
    loads->count = (uint32_t)kept;
    WarmStart *items =
        pool_fit_array(world->heap, loads->items, &loads->capacity, kept + most, sizeof *items);
    if (!items) return NULL;
    loads->items = items;
    return items + kept;
}

// Takes in `count` loads that were written after the rest.
static void merge(Scratch *scratch, WarmStarts *loads, size_t count) {
    size_t kept = loads->count;
    loads->count += (uint32_t)count;
    if (kept == 0 || count == 0) return;
    WarmStart *items = loads->items, *fresh = SCRATCH_ARRAY(scratch, WarmStart, count);
    memcpy(fresh, items + kept, count * sizeof *items);
    while (count > 0) {
        WarmStart *last = &items[kept + count - 1];
        bool old =
            kept > 0 && warm_start_order(&items[kept - 1]) > warm_start_order(&fresh[count - 1]);
        *last = old ? items[--kept] : fresh[--count];
    }
}

static bool store_pairs(const Solver *solver, WarmStarts *loads) {
    if (solver->pairs.count == 0 && !loads->items) return true;
    WarmStart *fresh = make_room(solver->step->world, loads, solver->pairs.count);
    if (!fresh) return false;
    const PairContact *pairs = solver->pairs.items;
    size_t count = solver->pairs.count;
    for (size_t i = 0; i < count; i++) {
        memcpy(&fresh[i].body, &pairs[i].a, 2 * sizeof(uint32_t));
        memcpy(&fresh[i].normal, &pairs[i].normal, 2 * sizeof(float));
    }
    merge(solver->step->scratch, loads, count);
    return true;
}

static bool store_walls(const Solver *solver, WarmStarts *loads) {
    if (solver->walls.count == 0 && !loads->items) return true;
    WarmStart *fresh = make_room(solver->step->world, loads, solver->walls.count);
    if (!fresh) return false;
    size_t count = 0;
    for (size_t i = 0; i < solver->walls.count; i++) {
        const WallContact *wall = &solver->walls.items[i];
        fresh[count] =
            (WarmStart){wall->body, walls_warm_start_key(wall), wall->normal, wall->tangent};
        count += wall->total > 0;
    }
    merge(solver->step->scratch, loads, count);
    return true;
}

bool warm_starts_store(const Solver *solver) {
    World *world = solver->step->world;
    return store_pairs(solver, &world->pair_warm_starts) &&
           store_walls(solver, &world->wall_warm_starts);
}
