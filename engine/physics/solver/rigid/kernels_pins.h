// The kernels of pins; see joint_constraint.h. Only kernels_table.h includes this.
//
// The lock is a 2 by 2 block, and the drive is solved with it by eliminating that block (a Schur
// complement). So a limit or a motor feels the inertia about the pin, and holds a small weight on a
// long arm as well as it holds a wheel.
#pragma once

#include "physics/solver/rigid/kernels_joint_parts.h"

// The inverse of the matrix K that turns an impulse at the pin into a velocity there. With s for a
// body's `turn` and r for its arm, K is the identity plus s perp(r) perp(r)^T for each body.
typedef struct PinMass {
    Lane xx, xy, yy;
    Lane inverse_determinant; // 0 if the pin locks nothing
} PinMass;

LANE_INLINE PinMass pin_mass(const JointLanes *lanes) {
    LaneVec a = JOINT_VEC(lanes, arm_a);
    LaneVec b = JOINT_VEC(lanes, arm_b);
    LaneVec weighted_a = lanevec_scale(a, JOINT(lanes, turn_a));
    LaneVec weighted_b = lanevec_scale(b, JOINT(lanes, turn_b));
    Lane xx = weighted_a.x * a.x + weighted_b.x * b.x;
    Lane xy = weighted_a.x * a.y + weighted_b.x * b.y;
    Lane yy = weighted_a.y * a.y + weighted_b.y * b.y;

    // Written as a sum of positive terms, the determinant loses nothing to rounding.
    Lane determinant = 1 + xx + yy + lanevec_cross(weighted_a, weighted_b) * lanevec_cross(a, b);
    Lane inverse = JOINT(lanes, locks_point) / determinant;
    return (PinMass){.xx = (1 + xx) * inverse,
                     .xy = xy * inverse,
                     .yy = (1 + yy) * inverse,
                     .inverse_determinant = inverse};
}

LANE_INLINE LaneVec pin_impulse_for(const PinMass *mass, LaneVec velocity) {
    return (LaneVec){mass->xx * velocity.x + mass->xy * velocity.y,
                     mass->xy * velocity.x + mass->yy * velocity.y};
}

// The spin that an impulse at the pin gives, and the velocity there that a torque gives.
LANE_INLINE LaneVec pin_coupling(const JointLanes *lanes) {
    return lanevec_perpendicular(
        lanevec_add(lanevec_scale(JOINT_VEC(lanes, arm_a), JOINT(lanes, turn_a)),
                    lanevec_scale(JOINT_VEC(lanes, arm_b), JOINT(lanes, turn_b))));
}

// Returns the change in the drive's torque, and adds to `change` what the lock needs to bear it.
LANE_INLINE Lane drive_pin(const JointLanes *lanes, const PinMass *mass, LaneVec *change,
                           JointStage stage) {
    LaneVec arm_a = JOINT_VEC(lanes, arm_a);
    LaneVec arm_b = JOINT_VEC(lanes, arm_b);
    Lane turn_a = JOINT(lanes, turn_a);
    Lane turn_b = JOINT(lanes, turn_b);
    LaneVec coupling = pin_coupling(lanes);

    // The Schur complement is the determinant of the 3 by 3 matrix over that of the block.
    LaneVec between = lanevec_sub(arm_a, arm_b);
    Lane unlocked = turn_a + turn_b;
    Lane locked =
        (unlocked + turn_a * turn_b * lanevec_dot(between, between)) * mass->inverse_determinant;

    Freedom freedom = {
        .position = JOINT(lanes, angle),
        .speed = spin_of_b(lanes) - spin_of_a(lanes) + lanevec_dot(coupling, *change),
        .response = lane_select(JOINT(lanes, locks_point) > 0, locked, unlocked),
        .pull_speed = lane_of(ANGLE_PULL_SPEED),
    };
    if (stage == JOINT_SOLVE) {
        LaneVec borne = pin_impulse_for(mass, lanevec_scale(coupling, JOINT(lanes, impulse[2])));
        LaneVec own = lanevec_add(lanevec_add(JOINT_VEC(lanes, impulse), *change), borne);
        freedom.give = lanevec_dot(coupling, own) * lanes->system->softness;
    }
    Lane torque = solve_drive(lanes, &freedom, stage);
    *change = lanevec_sub(*change, pin_impulse_for(mass, lanevec_scale(coupling, torque)));
    return torque;
}

LANE_INLINE void apply_at_pin(JointLanes *lanes, LaneVec impulse, Lane torque) {
    apply_linear(lanes, impulse);
    apply_torques(lanes, lanevec_cross(JOINT_VEC(lanes, arm_a), impulse) + torque,
                  lanevec_cross(JOINT_VEC(lanes, arm_b), impulse) + torque);
}

// The last substep's impulse has been repeated with the arms as they were. Turn it with them.
LANE_INLINE void warm_start_pin(JointLanes *lanes) {
    LaneVec impulse = JOINT_VEC(lanes, impulse);
    Lane torque = JOINT(lanes, impulse[2]);
    Lane on_a = lanevec_cross(JOINT_VEC(lanes, arm_a), impulse) + torque;
    Lane on_b = lanevec_cross(JOINT_VEC(lanes, arm_b), impulse) + torque;
    apply_torques(lanes, on_a - JOINT(lanes, applied_a), on_b - JOINT(lanes, applied_b));
}

// The change that the lock needs by itself. As a soft constraint it removes a part of its error,
// and gives way by a part of its impulse, leaving out what only bears the drive.
LANE_INLINE LaneVec solve_pin_lock(const JointLanes *lanes, const PinMass *mass, JointStage stage) {
    const ConstraintSystem *system = lanes->system;
    LaneVec excess = anchor_velocity(lanes);
    if (stage != JOINT_SOLVE) return lanevec_scale(pin_impulse_for(mass, excess), lane_of(-1));

    LaneVec error = JOINT_VEC(lanes, offset);
    LaneVec bias = {bias_of(lanes, error.x, JOINT(lanes, pull_speed)),
                    bias_of(lanes, error.y, JOINT(lanes, pull_speed))};
    LaneVec curve =
        lanevec_scale(anchor_curvature(lanes), lane_of(CURVATURE_SHARE * system->h / 2));
    excess = lanevec_add(excess, lanevec_add(bias, curve));
    if (lanes->batch->has_drive) {
        Lane torque = JOINT(lanes, impulse[2]) * system->softness;
        excess = lanevec_add(excess, lanevec_scale(pin_coupling(lanes), torque));
    }

    LaneVec stiff = pin_impulse_for(mass, excess);
    LaneVec give = lanevec_scale(JOINT_VEC(lanes, impulse), lane_of(system->softness));
    return lanevec_scale(lanevec_add(stiff, give), lane_of(-1 / (1 + system->softness)));
}

LANE_INLINE void run_pins(JointLanes *lanes, JointStage stage) {
    if (stage == JOINT_PREPARE || stage == JOINT_RELAX) measure_anchors(lanes);
    if (stage == JOINT_PREPARE) {
        apply_at_pin(lanes, JOINT_VEC(lanes, impulse), JOINT(lanes, impulse[2]));
        return;
    }
    if (stage == JOINT_SOLVE) warm_start_pin(lanes);

    PinMass mass = pin_mass(lanes);
    LaneVec change = solve_pin_lock(lanes, &mass, stage);
    Lane torque = lanes->batch->has_drive ? drive_pin(lanes, &mass, &change, stage) : lane_of(0);
    apply_at_pin(lanes, change, torque);

    LaneVec impulse = lanevec_add(JOINT_VEC(lanes, impulse), change);
    JOINT_SET_VEC(lanes, impulse, impulse);
    if (stage != JOINT_SOLVE) add_to_total(lanes, stage == JOINT_RELAX ? impulse : change);
}

JOINT_KERNEL(pins_prepare, run_pins, JOINT_PREPARE)
JOINT_KERNEL(pins_solve, run_pins, JOINT_SOLVE)
JOINT_KERNEL(pins_relax, run_pins, JOINT_RELAX)
JOINT_KERNEL(pins_bounce, run_pins, JOINT_BOUNCE)
