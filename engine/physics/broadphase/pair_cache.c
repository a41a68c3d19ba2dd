// Keeps the pairs of bodies that are near each other from step to step, so that a pile which is
// nearly at rest need not be searched again.
//
// Each body has an reference, and every two whose references are close are on the list. A body that
// strays from its reference gets a new one, and looks for whom that brings close. Pairs that have
// parted stay on the list until it is pruned.
#include "physics/broadphase/neighbours.h"

#include "physics/broadphase/kernels.h"

#include <stdlib.h>

// In radii: how far a body may stray, and how near two references must be to count as close.
#define SKIN 0.05
#define CLOSE (1 + NEIGHBOUR_MARGIN * 0.53 + SKIN)

// Fewer bodies are as quick to search afresh.
enum { FEWEST_BODIES = 512 };
// The list is begun when fewer than one in so many stray, and given up when more do.
enum { BEGINS = 16, GIVES_UP = 8 };
enum { SAMPLES = 64, TESTS_EACH = 200, FEW_PAIRS = 256 };

typedef struct Update {
    Step *step;
    PairCache *known;
    uint32_t *strays, stray_count;
    bool any_gone;
    Finder finder;
    Pairs fresh;
} Update;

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
    if (!(flags & (BODY_SENSOR | BODY_HAS_EXTRA | BODY_CROWDED))) return GROUP_PLAIN;
    return grid_group_of(step->grid, index);
}

static ReferencePosition reference_now(const Step *step, uint32_t index) {
    const Body *body = &step->world->bodies[index];
    bool fast = travel_of(step, index, body) > SKIN * body->radius;
    return (ReferencePosition){body->position, fast ? -1 : (float)body->radius,
                               group_of(step, index, body->flags)};
}

// Judged by a sample, to spare a restless crowd the cost of its references.
static bool seems_calm(const Step *step) {
    uint32_t limit = step->world->details.limit, fast = 0;
    for (uint32_t i = 0; i < SAMPLES; i++) {
        uint32_t index = (uint32_t)((uint64_t)(i * 2654435769U) * limit >> 32);
        fast += (step->world->bodies[index].flags & BODY_SOLID) &&
                reference_now(step, index).radius < 0;
    }
    return fast <= SAMPLES / BEGINS;
}

static bool make_references(World *world, PairCache *known) {
    uint32_t limit = world->details.limit;
    if (known->reference_count == limit) return true;
    ReferencePosition *references = pool_fit_array(
        world->heap, known->references, &known->reference_capacity, limit, sizeof *references);
    if (!references) return false;
    memset(references + known->reference_count, 0,
           (limit - known->reference_count) * sizeof *references);
    known->references = references;
    known->reference_count = limit;
    return true;
}

static void list_strays(Update *update) {
    const Step *step = update->step;
    const Body *bodies = step->world->bodies;
    ReferencePosition *references = update->known->references;
    uint32_t limit = update->known->reference_count, count = 0;
    uint32_t *strays = update->strays = SCRATCH_ARRAY(step->scratch, uint32_t, limit);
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
        double way = vec2_taxicab(vec2_sub(body->position, reference->position)) +
                     travel_of(step, index, body);
        if (way > SKIN * body->radius || reference->radius != (float)body->radius)
            strays[count++] = index;
    }
    update->stray_count = count;
}

static void prune(PairCache *known) {
    uint32_t kept = 0;
    for (uint32_t i = 0; i < known->count; i++) {
        Pair pair = known->pairs[kept] = known->pairs[i];
        kept += are_close(&known->references[pair.a], &known->references[pair.b]);
    }
    known->count = known->pruned_count = kept;
}

// Notes the pairs that a body's present reference needs and `old` did not. False past the limits.
static bool look_around(Update *update, uint32_t index, const ReferencePosition *old, size_t most) {
    const ReferencePosition *references = update->known->references, *own = &references[index];
    Finder *finder = &update->finder;
    grid_search(finder, index, index, 0);
    for (size_t i = 0; i < finder->pairs.count; i++) {
        const ReferencePosition *other = &references[finder->pairs.items[i].b];
        if ((own->radius < 0 || are_close(own, other)) && !are_close(old, other))
            *SCRATCH_PUSH(update->step->scratch, update->fresh) =
                pair_in_order(finder->pairs.items[i]);
    }
    return update->known->count + update->fresh.count / 2 <= most &&
           finder->work <= (uint64_t)TESTS_EACH * finder->grid->count;
}

static int compare_pairs(const void *a, const void *b) {
    uint64_t first = pair_order(*(const Pair *)a), second = pair_order(*(const Pair *)b);
    return (first > second) - (first < second);
}

// Where a pair is or would be among the first `count`.
static size_t place_of(const Pair *pairs, size_t count, Pair pair) {
    size_t low = 0;
    while (low < count) {
        size_t middle = low + (count - low) / 2;
        if (pair_order(pairs[middle]) < pair_order(pair))
            low = middle + 1;
        else
            count = middle;
    }
    return low;
}

static bool take_in(Step *step, PairCache *known, Pairs *fresh) {
    if (fresh->count == 0) return true;
    if (fresh->count > FEW_PAIRS)
        neighbours_sort(step, fresh);
    else
        qsort(fresh->items, fresh->count, sizeof *fresh->items, compare_pairs);
    size_t count = 0, *places = SCRATCH_ARRAY(step->scratch, size_t, fresh->count);
    for (size_t i = 0; i < fresh->count; i++) {
        Pair pair = fresh->items[i];
        size_t place = places[count] = place_of(known->pairs, known->count, pair);
        if ((place == known->count || pair_order(known->pairs[place]) != pair_order(pair)) &&
            (count == 0 || pair_order(fresh->items[count - 1]) != pair_order(pair)))
            fresh->items[count++] = pair;
    }
    Pair *pairs = pool_fit_array(step->world->heap, known->pairs, &known->capacity,
                                 known->count + count + KERNEL_BATCH, sizeof *pairs);
    if (!pairs) return false;
    size_t end = known->count;
    known->pairs = pairs;
    known->count += (uint32_t)count;
    for (; count > 0; end = places[--count]) {
        size_t place = places[count - 1];
        memmove(pairs + place + count, pairs + place, (end - place) * sizeof *pairs);
        pairs[place + count - 1] = fresh->items[count - 1];
    }
    return true;
}

static bool begin(Update *update, size_t most) {
    PairCache *known = update->known;
    known->count = 0;
    for (uint32_t index = 0; index < known->reference_count; index++)
        if (known->references[index].radius != 0 &&
            !look_around(update, index, &(ReferencePosition){0}, most))
            return false;
    bool taken = take_in(update->step, known, &update->fresh);
    known->pruned_count = known->count;
    return taken;
}

static bool carry_on(Update *update, size_t most) {
    PairCache *known = update->known;
    if (update->any_gone || known->count > known->pruned_count + known->pruned_count / 32 + 16)
        prune(known);
    for (uint32_t i = 0; i < update->stray_count; i++) {
        uint32_t index = update->strays[i];
        ReferencePosition old = known->references[index];
        known->references[index] = reference_now(update->step, index);
        if (!look_around(update, index, &old, most)) return false;
    }
    return take_in(update->step, known, &update->fresh);
}

bool pair_cache_update(Step *step, size_t most) {
    PairCache *known = &step->world->pair_cache;
    const Grid *grid = step->grid;
    if (grid->count < FEWEST_BODIES || !(known->valid || seems_calm(step)) ||
        !make_references(step->world, known))
        return false;
    size_t mark = step->scratch->used;
    // The other of a pair may itself be a skin from its reference, and so may this one at first.
    float scale = (float)(CLOSE + SKIN * 1.01);
    Update update = {step, known, .finder = grid_finder(grid, step->scratch, scale)};
    for (uint32_t level = 0; level < grid->level_count; level++)
        update.finder.reach[level] *= scale / (float)(1 + NEIGHBOUR_MARGIN / 2) * 1.001F;
    list_strays(&update);
    if (known->valid && update.stray_count <= grid->count / GIVES_UP) {
        known->valid = carry_on(&update, most);
    } else {
        for (uint32_t i = 0; i < update.stray_count; i++)
            known->references[update.strays[i]] = reference_now(step, update.strays[i]);
        known->valid = update.stray_count <= grid->count / BEGINS && begin(&update, most);
    }
    scratch_rewind(step->scratch, mark);
    return known->valid;
}
