// Matches the things that one run of a layout made with those of an earlier run.
#pragma once

#include "base/math/vec2.h"
#include "sim/entities/made.h"

// What a thing is told apart by.
typedef struct Signature {
    uint64_t group;  // its sort, kind and key. Only things of one group match
    uint64_t spot;   // where it is; for a joint, what it joins
    uint64_t traits; // its other fields
    Vec2 place;
    uint32_t partner; // 1 + the index of its match, or 0

    // These play no part in matching.
    uint32_t kept; // 1 + the index, in the game's survey, of the thing that it stands for; or 0
    uint64_t id;
    Provenance provenance;
    bool restarts; // it is a timer that replaces that thing
} Signature;

typedef struct Signatures {
    Signature *items;
    size_t count;
} Signatures;

static inline bool signatures_agree(const Signature *a, const Signature *b) {
    return a->spot == b->spot && a->traits == b->traits;
}

// Sets each `partner` in both lists, which are in order of creation. It takes time n log n.
void signatures_match(Signatures earlier, Signatures later);
