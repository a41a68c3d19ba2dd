// Springs, rods and ropes: the joints that hold the distance between two centres. substeps.h
// describes the stages.
#pragma once

#include "physics/solver/solver_state.h"

void distance_joints_prepare(Solver *solver);
void distance_joints_warm_start(Solver *solver);
void distance_joints_solve(Solver *solver);
void distance_joints_relax(Solver *solver);
void distance_joints_bounce(Solver *solver);
void distance_joints_finish(Solver *solver);
