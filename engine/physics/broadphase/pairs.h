// Lists of pairs of bodies, in a step's scratch memory.
#pragma once

#include "physics/step/step.h"

typedef ARRAY(Pair) Pairs;

// Sorts by `a`, then `b`, in time linear in the pairs and the world's bodies.
void pairs_sort(Step *step, Pairs *pairs);
