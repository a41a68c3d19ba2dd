// Defines one build of the table in kernels.h. Only kernels.c and kernels_avx2.c include this.
#pragma once

#include "physics/solver/kernels_contacts.h"
#include "physics/solver/kernels_drive.h"
#include "physics/solver/kernels_narrow_phase.h"

extern const SolverKernels solver_kernels_portable, solver_kernels_avx2;

const SolverKernels LANE_BUILD(solver_kernels) = {
    .narrow_phase = narrow_phase,
    .prepare = prepare,
    .solve = solve,
    .relax = relax,
    .relax_and_finish = relax_and_finish,
    .drive = drive,
};
