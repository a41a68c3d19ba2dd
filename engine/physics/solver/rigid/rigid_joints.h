// The joints that turn bodies, and the pull on a body that is dragged by a point.
// joint_constraint.h tells how they become pins and rails, and substeps.h describes the stages.
#pragma once

#include "physics/solver/solver_state.h"

void rigid_joints_prepare(Solver *solver);
void rigid_joints_solve(Solver *solver);
void rigid_joints_relax(Solver *solver);
void rigid_joints_finish(Solver *solver);
void rigid_joints_bounce(Solver *solver);
// Sets Joint.load from the impulses so far, as `finish` does.
void rigid_joints_measure_loads(Solver *solver);
