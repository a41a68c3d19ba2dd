// Defines one build of the table in kernels.h. Only kernels.c and kernels_avx2.c include this.
#pragma once

#include "physics/solver/kernels_contacts.h"
#include "physics/solver/kernels_drive.h"
#include "physics/solver/kernels_narrow_phase.h"
#include "physics/solver/rigid/kernels_manifolds.h"
#include "physics/solver/rigid/kernels_pins.h"
#include "physics/solver/rigid/kernels_rails.h"

extern const SolverKernels solver_kernels_portable, solver_kernels_avx2;

const SolverKernels LANE_BUILD(solver_kernels) = {
    .narrow_phase = narrow_phase,
    .prepare = prepare,
    .solve = solve,
    .relax = relax,
    .relax_and_finish = relax_and_finish,
    .manifolds = {.prepare = manifolds_prepare,
                  .solve = manifolds_solve,
                  .relax = manifolds_relax,
                  .relax_rolling = manifolds_relax_rolling,
                  .finish = manifolds_finish,
                  .stop = manifolds_stop,
                  .bounce = manifolds_bounce},
    .pins = {.prepare = pins_prepare,
             .solve = pins_solve,
             .relax = pins_relax,
             .bounce = pins_bounce},
    .rails = {.prepare = rails_prepare,
              .solve = rails_solve,
              .relax = rails_relax,
              .bounce = rails_bounce},
    .drive = drive,
};
