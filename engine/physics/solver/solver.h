// The solver takes what rests: contacts that do not bounce, and joints. It is Catto's soft step
// ("Solver2D", 2024), as in Box2D 3. It works in single precision on changes within the step, so it
// is as exact far from the origin as near it.
//
//     narrow_phase.c      chooses the contacts between bodies
//     substeps.c          the solver bodies and the loop over substeps, and what each kind of
//                         constraint provides
//     pair_contacts.c, wall_contacts.c
//                         the contacts of discs
//     distance/           springs, rods and ropes between centres
//     rigid/              the contacts and the joints of bodies that turn
//     contact_events.c    reports touches
//     warm_start.c        keeps the impulses for the next step
#pragma once

#include "physics/step/step.h"

// Solves the step's resting contacts and joints, and changes the bodies' paths to match. False if
// it has set the step's failure.
bool solver_step(Step *step);
