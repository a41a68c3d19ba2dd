// A radix sort of pairs, with one digit for each body.
#include "physics/broadphase/pairs.h"

#include "physics/broadphase/counting_sort.h"

void pairs_sort(Step *step, Pairs *pairs) {
    size_t mark = step->scratch->used;
    size_t count = pairs->count;
    uint32_t limit = step->world->details.limit;
    uint32_t *starts = SCRATCH_ARRAY(step->scratch, uint32_t, limit);
    uint32_t *ranks = SCRATCH_ARRAY(step->scratch, uint32_t, count);
    Pair *from = pairs->items;
    Pair *to = SCRATCH_ARRAY(step->scratch, Pair, count);

    // Each round sorts by `b` and swaps the halves. So the second sorts by `a`, and leaves the
    // pairs the right way round and in their own array.
    for (int round = 0; round < 2; round++) {
        memset(starts, 0, limit * sizeof *starts);
#pragma GCC unroll 4
        for (size_t i = 0; i < count; i++) ranks[i] = starts[from[i].b]++;
        counts_to_starts(starts, limit);
#pragma GCC unroll 4
        for (size_t i = 0; i < count; i++)
            to[starts[from[i].b] + ranks[i]] = (Pair){from[i].b, from[i].a};

        Pair *sorted = to;
        to = from;
        from = sorted;
    }

    scratch_rewind(step->scratch, mark);
}
