#include "physics/broadphase/neighbours.h"

#include "physics/broadphase/kernels.h"

// Limits, for each body and in all, on the pairs to be solved and on the tests that find them.
enum { PAIRS_EACH = 16, FIRST_PAIRS = 8192, LAST_PAIRS = 300 * 1000 };
enum { TESTS_EACH = 2000, TESTS = 100 * 1000 * 1000, TESTS_FOR_A_FIND = 24 };

typedef struct Search {
    Step *step;
    Finder finder;
    Pairs *pairs;
    size_t most_pairs;
    bool keeps_all; // every body is near, and meets every other
} Search;

static void note_sensed(Step *step, uint32_t a, uint32_t b) {
    const Body *first = &step->world->bodies[a], *second = &step->world->bodies[b];
    Vec2 offset = vec2_sub(first->position, second->position);
    double distance = vec2_length(offset);
    if (distance >= first->radius + second->radius) return;
    Vec2 normal = direction_or_any(offset, distance, a + b);
    double speed = vec2_dot(vec2_sub(second->velocity, first->velocity), normal);
    step_add_contact_event(
        step, (ContactEvent){a, b, 0, 0, vec2_add_scaled(first->position, normal, -first->radius),
                             normal, greater(speed, 0)});
}

// `repeats` says that a pair of two near bodies is found from both.
static void keep_pairs(Search *search, const Pair *found, size_t count, bool repeats) {
    const World *world = search->step->world;
    Pairs *pairs = search->pairs;
    SCRATCH_RESERVE(search->step->scratch, *pairs, pairs->count + count + KERNEL_BATCH);
    if (search->keeps_all) {
        Pair *kept = pairs->items + pairs->count;
        for (size_t i = 0; i < count; i++) kept[i] = pair_in_order(found[i]);
        pairs->count += count;
        return;
    }
    for (size_t i = 0; i < count; i++) {
        Pair pair = found[i];
        uint32_t a = world->bodies[pair.a].flags, b = world->bodies[pair.b].flags;
        if (!((a | b) & BODY_NEAR) || (repeats && (b & BODY_NEAR) && pair.b < pair.a) ||
            !rules_bodies_meet(world, pair.a, pair.b, a, b))
            continue;
        pair = pair_in_order(pair);
        if (!((a | b) & BODY_SENSOR))
            pairs->items[pairs->count++] = pair;
        else if ((a | b) & BODY_REPORTS)
            note_sensed(search->step, pair.a, pair.b);
    }
}

// False past the limits.
static bool keep_found(Search *search, bool repeats) {
    Finder *finder = &search->finder;
    keep_pairs(search, finder->pairs.items, finder->pairs.count, repeats);
    finder->work += TESTS_FOR_A_FIND * finder->pairs.count;
    return search->pairs->count <= search->most_pairs &&
           !step_has_too_many_contact_events(search->step) &&
           finder->work <= TESTS + (uint64_t)TESTS_EACH * finder->grid->count;
}

static bool keep_pair_cache(Search *search) {
    const PairCache *known = &search->step->world->pair_cache;
    if (!pair_cache_update(search->step, search->most_pairs)) return false;
    if (search->keeps_all && known->count > 0) {
        *search->pairs = (Pairs){known->pairs, known->count, known->capacity};
    } else {
        keep_pairs(search, known->pairs, known->count, false);
    }
    return true;
}

static bool find(Step *step, Pairs *pairs, size_t spare_pairs) {
    const World *world = step->world;
    const Grid *grid = step->grid;
    const uint32_t wanted = BODY_NEAR | BODY_SOLID;
    uint32_t near = 0;
    for (uint32_t index = 0; index < world->details.limit; index++)
        near += (world->bodies[index].flags & wanted) == wanted;
    Search search = {step, grid_finder(grid, step->scratch, 1 + NEIGHBOUR_MARGIN / 2), pairs,
                     spare_pairs + PAIRS_EACH * (size_t)grid->count};
    *pairs = (Pairs){0};
    if (near > grid->count / 4) {
        search.keeps_all =
            near == grid->count &&
            !(world->flags_in_use & (BODY_FIXED | BODY_SENSOR | BODY_HAS_EXTRA | BODY_JOINTED));
        if (keep_pair_cache(&search)) return true;
        SCRATCH_RESERVE(step->scratch, *pairs, 4 * (size_t)near);
        for (uint32_t slot = 0; slot < grid->count;) {
            slot = grid_join(&search.finder, slot, grid->count);
            if (!keep_found(&search, false)) return false;
        }
        near = 0;
    }
    for (uint32_t index = 0; near > 0; index++) {
        if ((world->bodies[index].flags & wanted) != wanted) continue;
        near--;
        grid_search(&search.finder, index, index, 0);
        if (!keep_found(&search, true)) return false;
    }
    if (pairs->count > 1) neighbours_sort(step, pairs);
    return true;
}

// Two counting sorts: by `b`, and then by `a`. Ranks are counted in a loop of their own, since a
// store whose address waits for a count holds up the loads after it.
void neighbours_sort(Step *step, Pairs *pairs) {
    size_t mark = step->scratch->used, count = pairs->count;
    uint32_t limit = step->world->details.limit;
    uint32_t *starts = SCRATCH_ARRAY(step->scratch, uint32_t, limit);
    uint32_t *ranks = SCRATCH_ARRAY(step->scratch, uint32_t, count);
    Pair *from = pairs->items, *to = SCRATCH_ARRAY(step->scratch, Pair, count);
    for (int round = 0; round < 2; round++) {
        memset(starts, 0, limit * sizeof *starts);
#pragma GCC unroll 4
        for (size_t i = 0; i < count; i++) ranks[i] = starts[from[i].b]++;
#pragma GCC unroll 4
        for (uint32_t index = 0, total = 0; index < limit; index++) {
            uint32_t size = starts[index];
            starts[index] = total;
            total += size;
        }
#pragma GCC unroll 4
        for (size_t i = 0; i < count; i++)
            to[starts[from[i].b] + ranks[i]] = (Pair){from[i].b, from[i].a};
        Pair *sorted = to;
        to = from;
        from = sorted;
    }
    scratch_rewind(step->scratch, mark);
}

bool neighbours_find(Step *step, Pairs *pairs) {
    static const uint32_t CROWDS[] = {5, 2};
    size_t contact_events = step->workspace->contact_events.count;
    for (size_t attempt = 0; !find(step, pairs, attempt ? LAST_PAIRS : FIRST_PAIRS); attempt++) {
        step->workspace->contact_events.count = contact_events;
        if (attempt == COUNT_OF(CROWDS)) return step_refuse_crowd(step);
        if (crowd_spread(step, CROWDS[attempt])) grid_build(step);
    }
    if (pairs->count > 0)
        memset(pairs->items + pairs->count, 0, KERNEL_BATCH * sizeof *pairs->items);
    return true;
}
