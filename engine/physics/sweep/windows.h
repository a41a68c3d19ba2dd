// Takes the sweep of a fast crowd in windows of time, each with a grid of its own.
//
// The grid's cells are as wide as the paths are long, so with one grid for the step, the cost of an
// impact grows with the square of the speed. Windows keep the paths short. They change only when a
// pair is looked at: its time of impact comes from the two paths alone, and so keeps its bits.
#pragma once

#include "physics/sweep/sweeper.h"

// How many windows suit a step, to judge by its grid. 1 is none.
uint32_t windows_count(const Step *step);

// Takes all the events of the step. The queue must hold the first ones with walls, and no others.
// `passive` tells by index which bodies cannot meet each other until one is struck. False if too
// many paths cross.
bool windows_run(Sweeper *sweeper, uint32_t count, const bool *passive);
