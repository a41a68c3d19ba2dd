// Within each group, things are matched in passes, from the surest evidence to the weakest:
//   1. a row whose start or spacing was edited, in order
//   2. the same in every way, from both ends of the order first
//   3. the same spot
//   4. traits that no other has, such as a name
//   5. between the same matched neighbours, in order, leaving out those that fit worst
#include "sim/layout/match.h"

#include "base/hash.h"

#include <stdlib.h>

enum { EARLIER, LATER };
enum { SHORTEST_ROW = 3 };
// Aligning a gap may take this many steps for each thing in it. A longer one is paired in order.
enum { ALIGNMENT_STEPS = 64 };

#define ROW_TOLERANCE 1e-6
#define OTHER_TRAITS_COST 1e6 // as a distance

typedef struct Entry {
    uint64_t key;
    uint32_t side, index;
} Entry;

// Some entries of each side, in order of creation.
typedef struct Run {
    const Entry *entries[2];
    size_t counts[2];
} Run;

typedef struct Matcher {
    Signatures sides[2];
    ARRAY(Entry) keyed;
    ARRAY(double) costs;
} Matcher;

typedef void RunVisitor(Matcher *matcher, const Run *run);
typedef uint64_t KeyOf(const Signature *signature);

static Signature *at(const Matcher *matcher, const Run *run, int side, size_t i) {
    return &matcher->sides[side].items[run->entries[side][i].index];
}

static void pair(const Matcher *matcher, const Run *run, size_t earlier, size_t later) {
    at(matcher, run, EARLIER, earlier)->partner = run->entries[LATER][later].index + 1;
    at(matcher, run, LATER, later)->partner = run->entries[EARLIER][earlier].index + 1;
}

static int compare_entries(const void *first, const void *second) {
    const Entry *a = first;
    const Entry *b = second;
    if (a->key != b->key) return a->key < b->key ? -1 : 1;
    if (a->side != b->side) return a->side < b->side ? -1 : 1;
    return (a->index > b->index) - (a->index < b->index);
}

// Sorts the entries, and visits those of each key that both sides have.
static void each_run(Matcher *matcher, Entry *entries, size_t count, RunVisitor *visit) {
    if (count < 2) return;
    qsort(entries, count, sizeof *entries, compare_entries);
    for (size_t first = 0, end = 0; first < count; first = end) {
        Run run = {0};
        for (; end < count && entries[end].key == entries[first].key; end++)
            run.counts[entries[end].side]++;
        run.entries[EARLIER] = entries + first;
        run.entries[LATER] = entries + first + run.counts[EARLIER];
        if (run.counts[EARLIER] && run.counts[LATER]) visit(matcher, &run);
    }
}

static void pair_in_order(Matcher *matcher, const Run *run) {
    for (size_t i = 0; i < run->counts[EARLIER] && i < run->counts[LATER]; i++)
        pair(matcher, run, i, i);
}

static void pair_if_unique(Matcher *matcher, const Run *run) {
    if (run->counts[EARLIER] == 1 && run->counts[LATER] == 1 &&
        !at(matcher, run, EARLIER, 0)->partner && !at(matcher, run, LATER, 0)->partner)
        pair(matcher, run, 0, 0);
}

static void match_by(Matcher *matcher, const Run *group, KeyOf *key_of, RunVisitor *visit) {
    matcher->keyed.count = 0;
    for (int side = EARLIER; side <= LATER; side++) {
        for (size_t i = 0; i < group->counts[side]; i++) {
            const Signature *signature = at(matcher, group, side, i);
            if (signature->partner && visit != pair_if_unique) continue;
            Entry entry = group->entries[side][i];
            entry.key = key_of(signature);
            *ARRAY_PUSH(matcher->keyed) = entry;
        }
    }
    each_run(matcher, matcher->keyed.items, matcher->keyed.count, visit);
}

static uint64_t spot_of(const Signature *signature) {
    return signature->spot;
}

static uint64_t traits_of(const Signature *signature) {
    return signature->traits;
}

static uint64_t whole_of(const Signature *signature) {
    return hash_pair(signature->spot, signature->traits);
}

// Whether, taken in order, all that have moved along an axis have gone from x to a x + b, a > 0.
static bool is_stretched(const Matcher *matcher, const Run *group, bool along_y) {
    bool has_first = false;
    double first_from = 0, first_to = 0, scale = 0;
    for (size_t i = 0; i < group->counts[EARLIER]; i++) {
        Vec2 earlier = at(matcher, group, EARLIER, i)->place;
        Vec2 later = at(matcher, group, LATER, i)->place;
        if (vec2_distance(earlier, later) == 0) continue;

        double from = along_y ? earlier.y : earlier.x;
        double to = along_y ? later.y : later.x;
        if (!has_first) {
            first_from = from;
            first_to = to;
            has_first = true;
        } else if (scale == 0 && fabs(from - first_from) > ROW_TOLERANCE) {
            scale = (to - first_to) / (from - first_from);
            if (scale <= 0) return false;
        }
        if (fabs(first_to + scale * (from - first_from) - to) > ROW_TOLERANCE) return false;
    }
    return true;
}

// Some of such a row may land on the old spots of others, which must not count as staying put.
static bool is_edited_row(const Matcher *matcher, const Run *group) {
    if (group->counts[EARLIER] != group->counts[LATER]) return false;

    size_t moved = 0;
    for (size_t i = 0; i < group->counts[EARLIER]; i++) {
        const Signature *earlier = at(matcher, group, EARLIER, i);
        const Signature *later = at(matcher, group, LATER, i);
        if (earlier->traits != later->traits) return false;
        moved += vec2_distance(earlier->place, later->place) > 0;
    }
    return moved >= SHORTEST_ROW && is_stretched(matcher, group, false) &&
           is_stretched(matcher, group, true);
}

static double misfit(const Signature *a, const Signature *b) {
    return vec2_distance(a->place, b->place) + (a->traits == b->traits ? 0 : OTHER_TRAITS_COST);
}

// Pairs every thing of the shorter side, in order, at the least total misfit.
static void align(Matcher *matcher, const Run *gap) {
    int few = gap->counts[EARLIER] < gap->counts[LATER] ? EARLIER : LATER;
    size_t rows = gap->counts[few];
    size_t width = gap->counts[!few] - rows + 1;
    if (width == 1 || (uint64_t)rows * width > ALIGNMENT_STEPS * (uint64_t)(rows + width)) {
        pair_in_order(matcher, gap);
        return;
    }

    // costs[i][s] is the least for things 0 to i, with at most s of the longer side left out.
    ARRAY_RESERVE(matcher->costs, rows * width);
    double *costs = matcher->costs.items;
    for (size_t i = 0; i < rows; i++) {
        for (size_t s = 0; s < width; s++) {
            double cost = misfit(at(matcher, gap, few, i), at(matcher, gap, !few, i + s));
            if (i > 0) cost += costs[(i - 1) * width + s];
            costs[i * width + s] = s > 0 ? fmin(cost, costs[i * width + s - 1]) : cost;
        }
    }

    for (size_t i = rows, s = width - 1; i-- > 0;) {
        while (s > 0 && costs[i * width + s] == costs[i * width + s - 1]) s--;
        pair(matcher, gap, few == EARLIER ? i : i + s, few == EARLIER ? i + s : i);
    }
}

// A gap goes by the matched thing before it or, `backwards`, after it.
static void match_gaps(Matcher *matcher, const Run *group, bool backwards) {
    matcher->keyed.count = 0;
    for (int side = EARLIER; side <= LATER; side++) {
        uint64_t neighbour = 0;
        for (size_t step = 0; step < group->counts[side]; step++) {
            size_t i = backwards ? group->counts[side] - 1 - step : step;
            Entry entry = group->entries[side][i];
            uint32_t partner = at(matcher, group, side, i)->partner;
            if (partner) {
                neighbour = side == EARLIER ? entry.index + 1 : partner;
            } else {
                entry.key = neighbour;
                *ARRAY_PUSH(matcher->keyed) = entry;
            }
        }
    }
    each_run(matcher, matcher->keyed.items, matcher->keyed.count, align);
}

// This keeps twins apart, when an edit has made one thing just like another.
static void match_ends(const Matcher *matcher, const Run *group) {
    size_t earlier = group->counts[EARLIER];
    size_t later = group->counts[LATER];
    size_t first = 0;
    for (; first < earlier && first < later; first++) {
        if (!signatures_agree(at(matcher, group, EARLIER, first), at(matcher, group, LATER, first)))
            break;
        pair(matcher, group, first, first);
    }

    while (earlier-- > first && later-- > first &&
           signatures_agree(at(matcher, group, EARLIER, earlier), at(matcher, group, LATER, later)))
        pair(matcher, group, earlier, later);
}

static void match_group(Matcher *matcher, const Run *group) {
    if (is_edited_row(matcher, group)) {
        pair_in_order(matcher, group);
        return;
    }

    match_ends(matcher, group);
    match_by(matcher, group, whole_of, pair_in_order);
    match_by(matcher, group, spot_of, pair_in_order);
    match_by(matcher, group, traits_of, pair_if_unique);
    match_gaps(matcher, group, false);
    match_gaps(matcher, group, true);
}

void signatures_match(Signatures earlier, Signatures later) {
    Matcher matcher = {.sides = {earlier, later}};
    ARRAY(Entry) all = {0};
    for (uint32_t side = EARLIER; side <= LATER; side++) {
        for (uint32_t i = 0; i < matcher.sides[side].count; i++) {
            Signature *signature = &matcher.sides[side].items[i];
            signature->partner = 0;
            *ARRAY_PUSH(all) = (Entry){.key = signature->group, .side = side, .index = i};
        }
    }

    each_run(&matcher, all.items, all.count, match_group);
    free(all.items);
    free(matcher.keyed.items);
    free(matcher.costs.items);
}
