// The direct solver for a chain of rods and ropes. One impulse after another would take many passes
// to carry a pull along a chain. But each link affects only its two neighbours, so the chain's
// system is tridiagonal, and is solved at once in linear time.
#pragma once

#include "physics/solver/distance/distance_constraint.h"

// Both take the links from `first` up to `end`, each of which continues the one before.

// Applies the impulses that bring each link's speed of parting to its `target`.
void joint_chain_solve_velocities(DistanceConstraint *first, DistanceConstraint *end);
// Removes a share of each link's stretch, by moving the bodies. As speed, it would feed a chain's
// zigzag.
void joint_chain_solve_positions(DistanceConstraint *first, DistanceConstraint *end, float h);
