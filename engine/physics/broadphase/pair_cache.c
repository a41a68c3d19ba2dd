// The pair cache is a Verlet list. Each body has a reference position, and every two bodies whose
// references are close are on the list. A body that strays from its reference by more than the skin
// gets a new one, and searches for the pairs that this brings close. Pairs that have parted stay on
// the list until it is pruned.
#include "physics/broadphase/pair_cache.h"

#include "physics/broadphase/grid.h"
#include "physics/broadphase/pairs.h"

#include <stdlib.h>

// In radii: how far a body may stray, and how near two references must be to count as close.
#define SKIN 0.05
#define CLOSE (1 + NEIGHBOUR_MARGIN * 0.53 + SKIN)

// Fewer bodies are as quick to search afresh.
enum { FEWEST_BODIES = 512 };
// The list is begun when at most one body in so many strays, and given up when more do.
enum { BEGIN_ONE_IN = 16, GIVE_UP_ONE_IN = 8 };
enum { SAMPLES = 64 };
enum { WORK_EACH = 200 }; // the limit on Finder.work, for each body
enum { FEW_PAIRS = 256 }; // for which qsort is quicker than a radix sort

typedef struct CacheUpdate {
    Step *step;
    PairCache *cache;
    size_t most_pairs;
    uint32_t *strays, stray_count;
    bool any_gone; // a body has stopped being solid, or has changed its group
    Finder finder;
    Pairs fresh; // to be added, perhaps with repeats
} CacheUpdate;

static inline bool are_close(const ReferencePosition *a, const ReferencePosition *b) {
    double reach = CLOSE * (a->radius + b->radius);
    return (a->radius > 0) & (b->radius > 0) &
           (vec2_length2(vec2_sub(a->position, b->position)) < reach * reach);
}

// At least how far a body goes in the step, as seen by one that falls freely.
static inline double travel_of(const Step *step, uint32_t index, const Body *body) {
    double travel = vec2_taxicab(body->velocity) * step->dt;
    if (!(body->flags & (BODY_FIXED | BODY_ASLEEP | BODY_TRACKED))) return travel;

    Vec2 pull = vec2_sub(step_acceleration(step, index), step->world->settings.gravity);
    return travel + vec2_taxicab(pull) * step->dt * step->dt / 2;
}

static inline int group_of(const Step *step, uint32_t index, uint32_t flags) {
    if (!(flags & (BODY_SENSOR | BODY_IGNORES | BODY_CROWDED))) return GROUP_PLAIN;
    return grid_group_of(step->grid, index);
}

static ReferencePosition reference_now(const Step *step, uint32_t index) {
    const Body *body = &step->world->bodies[index];
    bool fast = travel_of(step, index, body) > SKIN * body->radius;
    return (ReferencePosition){
        .position = body->position,
        .radius = fast ? -1 : (float)body->radius,
        .group = group_of(step, index, body->flags),
    };
}

// Judged by a sample, to spare a restless crowd the cost of its references.
static bool seems_calm(const Step *step) {
    uint32_t limit = step->world->details.limit;
    uint32_t fast = 0;
    for (uint32_t i = 0; i < SAMPLES; i++) {
        // Fibonacci hashing spreads the sample evenly over the indices.
        uint32_t index = (uint32_t)((uint64_t)(i * 2654435769U) * limit >> 32);
        if (step->world->bodies[index].flags & BODY_SOLID)
            fast += reference_now(step, index).radius < 0;
    }
    return fast <= SAMPLES / BEGIN_ONE_IN;
}

// Gives each new body index an empty reference. False if the heap refuses.
static bool grow_references(World *world, PairCache *cache) {
    uint32_t limit = world->details.limit;
    if (cache->reference_count == limit) return true;

    ReferencePosition *references = pool_fit_array(
        world->heap, cache->references, &cache->reference_capacity, limit, sizeof *references);
    if (!references) return false;

    uint32_t added = limit - cache->reference_count;
    memset(references + cache->reference_count, 0, added * sizeof *references);
    cache->references = references;
    cache->reference_count = limit;
    return true;
}

// Lists the bodies that need a new reference: those that may leave their skin within the step, or
// have changed in size or group.
static void list_strays(CacheUpdate *update) {
    const Step *step = update->step;
    const Body *bodies = step->world->bodies;
    ReferencePosition *references = update->cache->references;
    uint32_t limit = update->cache->reference_count;
    uint32_t *strays = SCRATCH_ARRAY(step->scratch, uint32_t, limit);
    uint32_t count = 0;

    for (uint32_t index = 0; index < limit; index++) {
        const Body *body = &bodies[index];
        ReferencePosition *reference = &references[index];
        if (!(body->flags & BODY_SOLID)) {
            update->any_gone |= reference->radius != 0;
            reference->radius = 0;
            continue;
        }
        if (reference->group != group_of(step, index, body->flags)) {
            update->any_gone = true;
            reference->radius = -1;
        }

        double moved = vec2_taxicab(vec2_sub(body->position, reference->position));
        double furthest = moved + travel_of(step, index, body);
        if (furthest > SKIN * body->radius || reference->radius != (float)body->radius)
            strays[count++] = index;
    }

    update->strays = strays;
    update->stray_count = count;
}

static void prune(PairCache *cache) {
    uint32_t kept = 0;
    for (uint32_t i = 0; i < cache->count; i++) {
        // Each pair is written regardless, and counts only if it is close.
        Pair pair = cache->pairs[i];
        cache->pairs[kept] = pair;
        kept += are_close(&cache->references[pair.a], &cache->references[pair.b]);
    }
    cache->count = kept;
    cache->pruned_count = kept;
}

// Notes the pairs that a body's present reference needs and `old` did not. False past the limits.
static bool find_fresh_pairs(CacheUpdate *update, uint32_t index, const ReferencePosition *old) {
    const ReferencePosition *references = update->cache->references;
    const ReferencePosition *own = &references[index];
    Finder *finder = &update->finder;
    grid_search(finder, index, index, 0);

    for (size_t i = 0; i < finder->pairs.count; i++) {
        Pair pair = finder->pairs.items[i];
        const ReferencePosition *other = &references[pair.b];
        bool needed = own->radius < 0 || are_close(own, other);
        if (needed && !are_close(old, other))
            *SCRATCH_PUSH(update->step->scratch, update->fresh) = pair_in_order(pair);
    }

    // A fresh pair may have been found from both of its bodies.
    return update->cache->count + update->fresh.count / 2 <= update->most_pairs &&
           finder->work <= (uint64_t)WORK_EACH * finder->grid->count;
}

static int compare_pairs(const void *a, const void *b) {
    uint64_t first = pair_order(*(const Pair *)a);
    uint64_t second = pair_order(*(const Pair *)b);
    return (first > second) - (first < second);
}

// Where a pair is or would be on the list.
static size_t place_of(const PairCache *cache, Pair pair) {
    size_t low = 0;
    size_t high = cache->count;
    while (low < high) {
        size_t middle = low + (high - low) / 2;
        if (pair_order(cache->pairs[middle]) < pair_order(pair))
            low = middle + 1;
        else
            high = middle;
    }
    return low;
}

// Drops the sorted pairs that repeat or are listed already, and writes where the rest belong.
static void drop_known_pairs(const PairCache *cache, Pairs *fresh, size_t *places) {
    size_t kept = 0;
    for (size_t i = 0; i < fresh->count; i++) {
        Pair pair = fresh->items[i];
        if (kept > 0 && pair_order(fresh->items[kept - 1]) == pair_order(pair)) continue;

        size_t place = place_of(cache, pair);
        if (place < cache->count && pair_order(cache->pairs[place]) == pair_order(pair)) continue;

        places[kept] = place;
        fresh->items[kept++] = pair;
    }
    fresh->count = kept;
}

// False if the heap refuses.
static bool merge_fresh_pairs(CacheUpdate *update) {
    Step *step = update->step;
    PairCache *cache = update->cache;
    Pairs *fresh = &update->fresh;
    if (fresh->count == 0) return true;

    if (fresh->count > FEW_PAIRS)
        pairs_sort(step, fresh);
    else
        qsort(fresh->items, fresh->count, sizeof *fresh->items, compare_pairs);
    size_t *places = SCRATCH_ARRAY(step->scratch, size_t, fresh->count);
    drop_known_pairs(cache, fresh, places);

    Pair *pairs = pool_fit_array(step->world->heap, cache->pairs, &cache->capacity,
                                 cache->count + fresh->count + KERNEL_BATCH, sizeof *pairs);
    if (!pairs) return false;

    // From the back, so that each old pair moves once: by the number of fresh ones before it.
    size_t end = cache->count;
    for (size_t left = fresh->count; left > 0; left--) {
        size_t place = places[left - 1];
        memmove(pairs + place + left, pairs + place, (end - place) * sizeof *pairs);
        pairs[place + left - 1] = fresh->items[left - 1];
        end = place;
    }

    cache->pairs = pairs;
    cache->count += (uint32_t)fresh->count;
    return true;
}

// Makes the list from nothing, once every reference is up to date.
static bool build_list(CacheUpdate *update) {
    const ReferencePosition none = {0};
    PairCache *cache = update->cache;
    cache->count = 0;
    for (uint32_t index = 0; index < cache->reference_count; index++) {
        if (cache->references[index].radius == 0) continue;
        if (!find_fresh_pairs(update, index, &none)) return false;
    }

    bool merged = merge_fresh_pairs(update);
    cache->pruned_count = cache->count;
    return merged;
}

// Gives the strays new references, and adds the pairs that those need.
static bool extend_list(CacheUpdate *update) {
    PairCache *cache = update->cache;
    bool has_grown = cache->count > cache->pruned_count + cache->pruned_count / 32 + 16;
    if (update->any_gone || has_grown) prune(cache);

    for (uint32_t i = 0; i < update->stray_count; i++) {
        uint32_t index = update->strays[i];
        ReferencePosition old = cache->references[index];
        cache->references[index] = reference_now(update->step, index);
        if (!find_fresh_pairs(update, index, &old)) return false;
    }
    return merge_fresh_pairs(update);
}

// The grid holds paths and not references, so its searches must reach further by a skin.
static Finder skin_finder(const Step *step) {
    float scale = (float)(CLOSE + SKIN * 1.01);
    Finder finder = grid_finder(step->grid, step->scratch, scale);
    for (uint32_t level = 0; level < step->grid->level_count; level++)
        finder.reach[level] *= scale / GRID_NEIGHBOUR_SCALE * 1.001F;
    return finder;
}

bool pair_cache_update(Step *step, size_t most) {
    PairCache *cache = &step->world->pair_cache;
    uint32_t body_count = step->grid->count;
    if (body_count < FEWEST_BODIES || !(cache->valid || seems_calm(step))) return false;
    if (!grow_references(step->world, cache)) return false;

    size_t mark = step->scratch->used;
    CacheUpdate update = {
        .step = step,
        .cache = cache,
        .most_pairs = most,
        .finder = skin_finder(step),
    };
    list_strays(&update);

    if (cache->valid && update.stray_count <= body_count / GIVE_UP_ONE_IN) {
        cache->valid = extend_list(&update);
    } else {
        for (uint32_t i = 0; i < update.stray_count; i++)
            cache->references[update.strays[i]] = reference_now(step, update.strays[i]);
        cache->valid = update.stray_count <= body_count / BEGIN_ONE_IN && build_list(&update);
    }

    scratch_rewind(step->scratch, mark);
    return cache->valid;
}
