#include "physics/loads.h"

#include <string.h>

static uint64_t order_of(const Load *load) {
    return load_order(load->body, load->other);
}

const Load *loads_find(const World *world, uint32_t a, uint32_t b) {
    const Load *load = world->pair_loads.items;
    uint64_t wanted = a < b ? load_order(a, b) : load_order(b, a);
    uint32_t count = world->pair_loads.count;
    if (count == 0) return NULL;
    for (; count > 1; count -= count / 2)
        load += order_of(&load[count / 2]) <= wanted ? count / 2 : 0;
    return order_of(load) == wanted ? load : NULL;
}

static bool is_asleep(const World *world, const Load *load) {
    return (world->bodies[load->body].flags & BODY_ASLEEP) ||
           (!party_is_wall(load->other) && (world->bodies[load->other].flags & BODY_ASLEEP));
}

static bool store(World *world, Loads *loads, const Load *fresh, size_t count) {
    size_t kept = 0;
    for (uint32_t i = 0; (world->flags_in_use & BODY_ASLEEP) && i < loads->count; i++)
        if (is_asleep(world, &loads->items[i])) loads->items[kept++] = loads->items[i];
    loads->count = (uint32_t)kept;
    if (kept + count == 0 && !loads->items) return true;
    Load *items =
        pool_fit_array(world->heap, loads->items, &loads->capacity, kept + count, sizeof *items);
    if (!items) return false;
    loads->items = items;
    loads->count = (uint32_t)(kept + count);
    while (kept > 0 && count > 0) {
        Load *last = &items[kept + count - 1];
        *last = order_of(&items[kept - 1]) > order_of(&fresh[count - 1]) ? items[--kept]
                                                                         : fresh[--count];
    }
    if (count > 0) memcpy(items, fresh, count * sizeof *items);
    return true;
}

bool loads_store(const Solver *solver) {
    World *world = solver->step->world;
    Load *fresh =
        SCRATCH_ARRAY(solver->step->scratch, Load, solver->pairs.count + solver->walls.count);
    size_t count = 0;
    for (size_t i = 0; i < solver->pairs.count; i++) {
        const PairContact *pair = &solver->pairs.items[i];
        fresh[count] = (Load){pair->a, pair->b, pair->normal, pair->tangent};
        count += pair_was_pushed(pair);
    }
    if (!store(world, &world->pair_loads, fresh, count)) return false;
    count = 0;
    for (size_t i = 0; i < solver->walls.count; i++) {
        const WallContact *wall = &solver->walls.items[i];
        fresh[count] = (Load){wall->body, walls_load_party(wall), wall->normal, wall->tangent};
        count += wall->total > 0;
    }
    return store(world, &world->wall_loads, fresh, count);
}
