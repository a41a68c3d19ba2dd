// What the energy audit remembers from step to step; see audit/audit.h.
#pragma once

#include "physics/types.h"

// A body of an island that has lately gained energy from nowhere.
typedef struct Suspect {
    uint32_t body;
    float watched, quiet; // the seconds since the first gain, and since the last
    float debt;           // its share of the gains that its island has had no speed to pay back
    float balance;        // negative while its island loses far more than it gains
    float trapped;        // the seconds for which it has trembled near `place`
    Vec2 place;
} Suspect;

typedef struct Suspects {
    Suspect *items;
    uint32_t count, capacity;
} Suspects;
