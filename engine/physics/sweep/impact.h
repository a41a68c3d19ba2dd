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

// One of the two things that meet.
typedef struct ImpactSide {
    Body *body;         // NULL for a wall
    double share;       // of a change in relative velocity; at first, its inverse mass
    double mobility;    // its inverse mass, or 0 once it is halted
    double held;        // the share of an impulse that waits for the solver; see linkage_hold
    double spin_factor; // m r^2 / I: 2 for a disc, or 0 if it cannot turn
    double rim_speed;
    double friction;
    Vec2 velocity, drift, acceleration; // to be added to its path
} ImpactSide;

// These three steps of impact_resolve serve rigid_impact.c too. The first wakes a sleeping body.
// The second changes a body's path, which is given at the time of the impact; it is false if the
// path stays as it is. The third is for two bodies whose paths have both changed.
ImpactSide impact_side(const Sweeper *sweeper, uint32_t collider);
bool impact_turn_side(Sweeper *sweeper, const Impact *impact, const ImpactSide *side,
                      uint32_t index, Path path);
void impact_share_jam(Body *a, Body *b);

// Carries out a press, a sensing or an impact, and sets `turned` for each side whose path changed.
void impact_resolve(Sweeper *sweeper, const SweepEvent *event, bool turned[2]);
