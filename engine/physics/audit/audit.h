// The energy audit. An island that nothing drives cannot gain energy, but one that is squeezed can
// seem to: the solver does not converge on it, and opening an overlap does work. The audit measures
// that gain and takes it back out of the velocities, as a passivity controller does (Hannaford and
// Ryu, "Time-domain passivity control of haptic interfaces", 2002).
//
// It acts on a surge, which is a large gain in one step, and on an island that has gone on gaining
// for seconds. Most steps are not audited, and an audit that finds neither changes nothing.
#pragma once

#include "physics/step/step.h"

// An audit costs a tenth of a pile's step, so a large world is sampled less often. A surge would be
// lost in its energy, and is not looked for.
static inline bool audit_world_is_large(const World *world) {
    return world->details.count > 512;
}

// Bodies surge if their kinetic energy rises, beyond the work done on them, by more than their
// allowances. Each has a share of the energy that it had, that of a fall of so many radii, and that
// of so many pixels a second.
#define SURGE_SHARE 0.005
#define SURGE_FALL 0.02
#define SURGE_SPEED 4.0

// From before the solver changes its path.
static inline double audit_allowance(const Step *step, uint32_t index, double kinetic) {
    double pull = greater(step->gravity, vec2_length(step_acceleration(step, index)));
    double fall = SURGE_FALL * step->world->bodies[index].radius * pull;
    return SURGE_SHARE * kinetic +
           world_detail(step->world, index)->mass * (fall + SURGE_SPEED * SURGE_SPEED / 2);
}

// Starts an audit if one is due. Call it in every step: after any solving, but before that changes
// a path.
void audit_open(Step *step, bool may_have_surged);
// Call it between the sweep and the moving of the bodies.
void audit_note_impacts(const Step *step);
// Call it in every step, once everything has moved. True if it has made some body ready to sleep.
bool audit_close(Step *step);
