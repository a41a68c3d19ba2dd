// Hides the seams between fixed bodies, as world/wall_manifolds.h does those between walls.
//
// A floor is the plane of a fixed shape's side that a body touched in the last step. While the body
// stays in front of it, what lies behind it is out of reach. So the next tile's corner, which a
// round or sloping foot seems about to strike, makes no contact.
#pragma once

#include "physics/core/solid.h"
#include "physics/step/step.h"

// Call it before the solver, whose contacts replace the last step's.
void floors_find(Step *step);

// Whether a floor hides this manifold between a piece of each of two bodies.
bool floors_hide(const Step *step, Pair bodies, const PiecePair *pair, const Manifold *manifold,
                 double thickness);
