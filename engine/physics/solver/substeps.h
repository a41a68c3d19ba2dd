// The loop over substeps. Each kind of constraint has a file with these stages:
//
//     prepare      once: builds its constraints, and applies the last step's impulses
//     warm_start   before each later substep: see below
//     solve        before the bodies move: stops approach, and adds a bias that removes error
//     relax        after they move: measures again, and takes back the speed that the bias gave
//     finish       once: leaves its impulses for the next step, and marks the bodies that it moved
//     bounce       a few times, if a manifold rebounds: solves the speeds alone, first for the stop
//                  and then for the rebound
//
// The loop warm starts every constraint at once, by repeating each body's last change of velocity.
// That is right while a constraint's direction stands still. One that turns must correct it in its
// own warm_start: take back what it applied, and apply its impulses in the new direction.
//
// To add a kind, give it fields in Solver, call its stages from the functions of the same
// names in substeps.c, and count its fixed bodies in most_fixed_bodies.
#pragma once

#include "physics/solver/solver_state.h"

// Given the contacts and the dynamic bodies, solves them and changes the bodies' paths.
void substeps_run(Solver *solver);
