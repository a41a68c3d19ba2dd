// Predicts when a body's path meets another's or a wall. Each function adds the events that fall
// within the step to the sweeper's queue.
#pragma once

#include "physics/sweep/sweeper.h"

void predict_pair(Sweeper *sweeper, uint32_t a, uint32_t b);
void predict_pairs(Sweeper *sweeper, const Pair *pairs, size_t count);
// For the pairs that the finder holds, before the queue is opened.
void predict_first_pairs(Sweeper *sweeper);

// Adds the body's first impact with any wall, and its entry into each wall that senses it.
void predict_walls(Sweeper *sweeper, uint32_t index);
