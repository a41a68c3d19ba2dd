// What an event does to the two things that meet, in every case but the plain bounce of bounce.h.
#pragma once

#include "physics/sweep/sweeper.h"

// Two things at the moment of an event. `b` may be a wall.
typedef struct Impact {
    uint32_t a, b;
    double time;
    Path path_a, path_b;  // for a wall, that of the point touched
    Vec2 normal;          // towards `a`
    Vec2 velocity;        // of `a` against `b`, without drift
    double parting_speed; // the least at which their paths are to part
    double bounce;        // 0 unless the rebound would live
} Impact;

// `pressure` is the acceleration with which the pair is known to be pressed together.
Impact impact_of_pair(const Sweeper *sweeper, uint32_t a, uint32_t b, double time, double pressure);
Impact impact_of_wall(const Sweeper *sweeper, uint32_t index, uint32_t wall, uint32_t piece,
                      double time);

// Carries out a press, a sensing or an impact, and sets `turned` for each side whose path changed.
void impact_resolve(Sweeper *sweeper, const SweepEvent *event, bool turned[2]);
