// Takes neighbours from the pair cache, from a join of the whole grid, or from a search for each
// resting body, whichever is cheapest.
#include "physics/broadphase/neighbours.h"

#include "physics/broadphase/crowd.h"
#include "physics/broadphase/pair_cache.h"

// Limits on the pairs to be solved: for each body, and to spare before and after spreading crowds.
enum { PAIRS_EACH = 16, FIRST_SPARE_PAIRS = 8192, LAST_SPARE_PAIRS = 300 * 1000 };
// Limits on Finder.work, for each body and to spare, and what a find adds to it.
enum { WORK_EACH = 2000, SPARE_WORK = 100 * 1000 * 1000, WORK_OF_A_FIND = 24 };

typedef struct NeighbourSearch {
    Step *step;
    Finder finder;
    Pairs *pairs;
    size_t most_pairs;
    bool keeps_all; // every body is near, and meets every other
} NeighbourSearch;

static inline bool is_near(const Body *body) {
    return (body->flags & (BODY_NEAR | BODY_SOLID)) == (BODY_NEAR | BODY_SOLID);
}

// A sensor makes no contact, but reports what it overlaps.
static bool may_come_near(const Step *step, Pair pair) {
    Solid a = step_solid(step, pair.a);
    Solid b = step_solid(step, pair.b);
    double margin = NEIGHBOUR_MARGIN * lesser(a.thickness, b.thickness);
    Manifold manifold;
    return solids_nearest(&a, &b, margin + solids_travel(&a, &b, step->dt), &manifold);
}

static void report_if_overlapping(Step *step, Pair pair) {
    const Body *a = &step->world->bodies[pair.a];
    const Body *b = &step->world->bodies[pair.b];
    if ((a->flags | b->flags) & BODY_SHAPED) {
        Manifold manifold;
        if (rigid_nearest(step->world, pair.a, pair.b, 0, &manifold))
            step_report_manifold(step, pair.a, pair.b, &manifold, 0);
        return;
    }

    Vec2 offset = vec2_sub(a->position, b->position);
    double distance = vec2_length(offset);
    if (distance >= a->radius + b->radius) return;

    Vec2 normal = direction_or_any(offset, distance, pair.a + pair.b);
    double speed = vec2_dot(vec2_sub(b->velocity, a->velocity), normal);
    ContactEvent event = {
        .body = pair.a,
        .other = pair.b,
        .point = vec2_add_scaled(a->position, normal, -a->radius),
        .normal = normal,
        .speed = greater(speed, 0),
    };
    step_add_contact_event(step, event);
}

// `found_twice` says that a pair of two near bodies is found from each of them.
static void keep_pairs(NeighbourSearch *search, const Pair *found, size_t count, bool found_twice) {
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
        uint32_t flags_a = world->bodies[pair.a].flags;
        uint32_t flags_b = world->bodies[pair.b].flags;
        uint32_t either = flags_a | flags_b;
        if (!(either & BODY_NEAR)) continue;
        if (found_twice && (flags_b & BODY_NEAR) && pair.b < pair.a) continue;
        if ((either & BODY_SHAPED) && step_clears_large_shape(search->step, pair)) continue;
        if (!rules_bodies_meet(world, pair.a, pair.b, flags_a, flags_b)) continue;

        // The circles around planks overlap many that the planks do not, which is no crowd.
        bool are_many = pairs->count > search->most_pairs / 4;
        if (are_many && (either & BODY_SHAPED) && !may_come_near(search->step, pair)) continue;

        if (!(either & BODY_SENSOR))
            pairs->items[pairs->count++] = pair_in_order(pair);
        else if (either & BODY_REPORTS)
            report_if_overlapping(search->step, pair_in_order(pair));
    }
}

// Keeps what the finder holds. This and the functions that call it return false past the limits.
static bool keep_found(NeighbourSearch *search, bool found_twice) {
    Finder *finder = &search->finder;
    keep_pairs(search, finder->pairs.items, finder->pairs.count, found_twice);
    finder->work += WORK_OF_A_FIND * finder->pairs.count;

    return search->pairs->count <= search->most_pairs &&
           !step_has_too_many_contact_events(search->step) &&
           finder->work <= SPARE_WORK + (uint64_t)WORK_EACH * finder->grid->count;
}

static bool join_grid(NeighbourSearch *search, uint32_t near_count) {
    uint32_t end = search->finder.grid->count;
    SCRATCH_RESERVE(search->step->scratch, *search->pairs, 4 * (size_t)near_count);

    for (uint32_t slot = 0; slot < end;) {
        slot = grid_join(&search->finder, slot, end);
        if (!keep_found(search, false)) return false;
    }
    return true;
}

static bool search_from_each(NeighbourSearch *search, uint32_t near_count) {
    const Body *bodies = search->step->world->bodies;
    for (uint32_t index = 0; near_count > 0; index++) {
        if (!is_near(&bodies[index])) continue;

        near_count--;
        grid_search(&search->finder, index, index, 0);
        if (!keep_found(search, true)) return false;
    }
    return true;
}

// The cache is sorted already. If all of it is wanted, it is lent rather than copied.
static void take_from_cache(NeighbourSearch *search) {
    const PairCache *cache = &search->step->world->pair_cache;
    if (search->keeps_all && cache->count > 0) {
        *search->pairs =
            (Pairs){.items = cache->pairs, .count = cache->count, .capacity = cache->capacity};
    } else {
        keep_pairs(search, cache->pairs, cache->count, false);
    }
}

static bool find_within_limits(Step *step, Pairs *pairs, size_t spare_pairs) {
    const World *world = step->world;
    const Grid *grid = step->grid;
    uint32_t near_count = 0;
    for (uint32_t index = 0; index < world->details.limit; index++)
        near_count += is_near(&world->bodies[index]);

    *pairs = (Pairs){0};
    NeighbourSearch search = {
        .step = step,
        .finder = grid_finder(grid, step->scratch, GRID_NEIGHBOUR_SCALE),
        .pairs = pairs,
        .most_pairs = spare_pairs + PAIRS_EACH * (size_t)grid->count,
    };

    if (near_count > grid->count / 4) {
        const uint32_t choosy = BODY_FIXED | BODY_SENSOR | BODY_IGNORES | BODY_JOINTED;
        search.keeps_all = near_count == grid->count && !(world->flags_in_use & choosy);
        if (pair_cache_update(step, search.most_pairs)) {
            take_from_cache(&search);
            return true;
        }
        if (!join_grid(&search, near_count)) return false;
    } else if (!search_from_each(&search, near_count)) {
        return false;
    }

    if (pairs->count > 1) pairs_sort(step, pairs);
    return true;
}

bool neighbours_find(Step *step, Pairs *pairs) {
    // Each failed attempt takes back its contact events, and spreads out smaller crowds.
    static const uint32_t CROWD_SIZES[] = {5, 2};
    size_t event_count = step->workspace->contact_events.count;
    size_t spare_pairs = FIRST_SPARE_PAIRS;
    for (size_t attempt = 0; !find_within_limits(step, pairs, spare_pairs); attempt++) {
        step->workspace->contact_events.count = event_count;
        if (attempt == COUNT_OF(CROWD_SIZES)) return step_refuse_crowd(step);

        if (crowd_spread(step, CROWD_SIZES[attempt])) grid_build(step);
        spare_pairs = LAST_SPARE_PAIRS;
    }

    if (pairs->count > 0)
        memset(pairs->items + pairs->count, 0, KERNEL_BATCH * sizeof *pairs->items);
    return true;
}
