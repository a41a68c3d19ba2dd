// The children of two matched functions are matched in passes, from the strongest evidence to the
// weakest. Each pass groups those still unmatched by a key, and looks at each group.
#include "script/source/lineage.h"

#include "base/hash.h"

#include <stdlib.h>

typedef enum MatchPass {
    BY_NAME,
    BY_CONTEXT_AND_CODE,
    BY_CODE,
    BY_PLACE_AND_CODE, // one of several identical functions was edited, and this is another
    BY_CONTEXT_AND_WORDS,
    BY_CONTEXT,
    BY_CALLEE,
    PASS_COUNT,
} MatchPass;

// The two versions of the file.
enum { BEFORE, AFTER, SIDE_COUNT };

// How similar an edited function must be to count as its old self on that evidence alone.
#define CONVINCING_SIMILARITY 0.5

typedef struct Candidate {
    uint64_t key;
    int side;
    int index;
    int place; // among its siblings
} Candidate;

typedef struct Matching {
    OutlineFunction *functions[SIDE_COUNT];
    ARRAY(Candidate) candidates;
    int sibling_counts[SIDE_COUNT];
} Matching;

static OutlineFunction *function_of(const Matching *matching, const Candidate *candidate) {
    return &matching->functions[candidate->side][candidate->index];
}

// The fraction of their names and literals that two functions have in common: the Jaccard index.
static double similarity(const OutlineFunction *a, const OutlineFunction *b) {
    int both = 0;
    int either = 0;
    for (int i = 0; i < OUTLINE_SIGNATURE_WORDS; i++) {
        both += __builtin_popcountll(a->signature[i] & b->signature[i]);
        either += __builtin_popcountll(a->signature[i] | b->signature[i]);
    }
    return either ? (double)both / either : 1;
}

static uint64_t key_for(MatchPass pass, const OutlineFunction *function, int place) {
    const uint64_t parts[PASS_COUNT][2] = {
        [BY_NAME] = {function->callee},
        [BY_CONTEXT_AND_CODE] = {function->context, function->code},
        [BY_CODE] = {function->code},
        [BY_PLACE_AND_CODE] = {function->context + (uint64_t)place, function->code},
        [BY_CONTEXT_AND_WORDS] = {function->context, function->words},
        [BY_CONTEXT] = {function->context},
        [BY_CALLEE] = {function->callee},
    };
    return hash_of(parts[pass], sizeof parts[pass]);
}

static int compare_candidates(const void *first, const void *second) {
    const Candidate *a = first;
    const Candidate *b = second;
    if (a->key != b->key) return a->key < b->key ? -1 : 1;
    if (a->side != b->side) return a->side - b->side;
    return a->index - b->index;
}

// Whether either looks more like some other unmatched function than like its partner.
static bool has_rival(const Matching *matching, const Candidate *old, const Candidate *new) {
    double likeness = similarity(function_of(matching, old), function_of(matching, new));
    for (size_t i = 0; i < matching->candidates.count; i++) {
        const Candidate *other = &matching->candidates.items[i];
        if (other == old || other == new) continue;

        const OutlineFunction *opposite = function_of(matching, other->side == AFTER ? old : new);
        if (similarity(function_of(matching, other), opposite) > likeness) return true;
    }
    return false;
}

static bool context_is_shared(const Matching *matching, const Candidate *candidate) {
    const OutlineFunction *functions = matching->functions[candidate->side];
    const OutlineFunction *function = &functions[candidate->index];
    for (int i = functions[function->parent].first_child; i; i = functions[i].next_sibling)
        if (i != candidate->index && functions[i].context == function->context) return true;
    return false;
}

// For two functions that alone have their key.
static bool is_convincing(const Matching *matching, MatchPass pass, const Candidate *old,
                          const Candidate *new) {
    bool same_count = matching->sibling_counts[BEFORE] == matching->sibling_counts[AFTER];
    if (pass == BY_PLACE_AND_CODE) return same_count;
    if (pass < BY_CONTEXT_AND_WORDS) return true;

    // The function has been edited, so it must look like its old self, or be the only choice.
    if (has_rival(matching, old, new)) return false;
    double likeness = similarity(function_of(matching, old), function_of(matching, new));
    if (likeness >= CONVINCING_SIMILARITY) return true;
    if (pass == BY_CALLEE) return false;

    // It has been rewritten. It may still have kept its place, or be alone in its context.
    if (same_count && old->place == new->place) return true;
    return !context_is_shared(matching, old) && !context_is_shared(matching, new);
}

static void join(const Matching *matching, const Candidate *old, const Candidate *new) {
    function_of(matching, old)->match = new->index;
    function_of(matching, new)->match = old->index;
}

static void match_groups(Matching *matching, MatchPass pass) {
    Candidate *candidates = matching->candidates.items;
    size_t count = matching->candidates.count;
    if (count < 2) return;
    qsort(candidates, count, sizeof *candidates, compare_candidates);

    // A group is a run with one key: its old functions, and then its new ones.
    for (size_t start = 0, end = 0; start < count; start = end) {
        size_t sizes[SIDE_COUNT] = {0};
        for (; end < count && candidates[end].key == candidates[start].key; end++)
            sizes[candidates[end].side]++;
        if (sizes[BEFORE] != sizes[AFTER]) continue;

        size_t pairs = sizes[BEFORE];
        const Candidate *old = &candidates[start];
        const Candidate *new = old + pairs;

        // Functions that are the same in every way can be paired in order. Others must be alone.
        bool are_identical = pass == BY_CONTEXT_AND_CODE;
        if (!are_identical && (pairs > 1 || !is_convincing(matching, pass, old, new))) continue;
        for (size_t i = 0; i < pairs; i++) join(matching, old + i, new + i);
    }
}

static void add_candidate(Matching *matching, MatchPass pass, int side, int index, int place) {
    const OutlineFunction *function = &matching->functions[side][index];
    if (function->match >= 0 || (pass == BY_NAME && !function->name[0])) return;

    *ARRAY_PUSH(matching->candidates) = (Candidate){
        .key = key_for(pass, function, place),
        .side = side,
        .index = index,
        .place = place,
    };
}

static void match_children(Matching *matching, int new_parent) {
    int old_parent = matching->functions[AFTER][new_parent].match;
    const int parents[SIDE_COUNT] = {old_parent, new_parent};

    for (MatchPass pass = 0; pass < PASS_COUNT; pass++) {
        matching->candidates.count = 0;
        for (int side = 0; side < SIDE_COUNT; side++) {
            const OutlineFunction *functions = matching->functions[side];
            int place = 0;
            for (int i = functions[parents[side]].first_child; i; i = functions[i].next_sibling)
                add_candidate(matching, pass, side, i, place++);
            matching->sibling_counts[side] = place;
        }
        match_groups(matching, pass);
    }
}

// Parents come before their children, so one sweep reaches every depth.
static void match_descendants(Matching *matching, size_t count) {
    for (size_t i = 0; i < count; i++)
        if (matching->functions[AFTER][i].match >= 0) match_children(matching, (int)i);
}

void lineage_match(SourceOutline *before, SourceOutline *after) {
    Matching matching = {.functions = {before->functions.items, after->functions.items}};
    const size_t counts[SIDE_COUNT] = {before->functions.count, after->functions.count};
    match_descendants(&matching, counts[AFTER]);

    // What is left may have moved, untouched, into or out of another function.
    matching.candidates.count = 0;
    for (int side = 0; side < SIDE_COUNT; side++)
        for (size_t i = 0; i < counts[side]; i++)
            add_candidate(&matching, BY_CODE, side, (int)i, 0);
    match_groups(&matching, BY_CODE);
    match_descendants(&matching, counts[AFTER]);
    free(matching.candidates.items);
}
