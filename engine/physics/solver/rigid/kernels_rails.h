// The kernels of rails; see joint_constraint.h. Only kernels_table.h includes this.
//
// A rail has three rows: the angle, the line and the travel. They are solved together by Gaussian
// elimination in that order, and a row that is not locked gets a pivot whose inverse is zero.
#pragma once

#include "physics/solver/rigid/kernels_joint_parts.h"

// Anchors nearer than this give no direction, and the axis stays as it was.
#define SHORTEST_RAIL 1e-6F
// In radians a substep, for anchors at the centres.
#define FASTEST_SWING 0.2F

// The impulses, or the speeds, of the three rows.
typedef struct RailRows {
    Lane line, angle, travel;
} RailRows;

// The moments that a unit impulse across the axis, and one along it, have about each centre. Both
// act at the anchor of `b`, so that they are in line and keep angular momentum.
typedef struct RailArms {
    Lane line_a, line_b, travel_a, travel_b;
} RailArms;

LANE_INLINE RailArms rail_arms(const JointLanes *lanes) {
    LaneVec axis = JOINT_VEC(lanes, axis);
    LaneVec from_a = lanevec_add(JOINT_VEC(lanes, arm_a), JOINT_VEC(lanes, offset));
    LaneVec from_b = JOINT_VEC(lanes, arm_b);
    return (RailArms){.line_a = lanevec_dot(from_a, axis),
                      .line_b = lanevec_dot(from_b, axis),
                      .travel_a = lanevec_cross(from_a, axis),
                      .travel_b = lanevec_cross(from_b, axis)};
}

LANE_INLINE void measure_rail(const JointLanes *lanes) {
    LaneVec first_axis = JOINT_VEC(lanes, first_axis);
    LaneVec carried = lanevec_add(first_axis, lanevec_rotate(first_axis, measure_anchors(lanes)));

    LaneVec offset = JOINT_VEC(lanes, offset);
    Lane length = lane_sqrt(lanevec_dot(offset, offset));
    LaneMask follows = (JOINT(lanes, follows_anchors) > 0) & (length > SHORTEST_RAIL);
    Lane inverse = lane_inverse_or_zero(length);
    JOINT_SET(lanes, axis[0], lane_select(follows, offset.x * inverse, carried.x));
    JOINT_SET(lanes, axis[1], lane_select(follows, offset.y * inverse, carried.y));
}

// Makes the impulses of this substep what `impulse` says, along the rows as they lie now.
LANE_INLINE void apply_rail(JointLanes *lanes, const RailArms *arms) {
    RailRows rows = {.line = JOINT(lanes, impulse[0]),
                     .angle = JOINT(lanes, impulse[1]),
                     .travel = JOINT(lanes, impulse[2])};
    LaneVec linear = lanevec_rotate((LaneVec){rows.travel, rows.line}, JOINT_VEC(lanes, axis));
    Lane on_a = rows.angle + rows.line * arms->line_a + rows.travel * arms->travel_a;
    Lane on_b = rows.angle + rows.line * arms->line_b + rows.travel * arms->travel_b;

    apply_linear(lanes, lanevec_sub(linear, JOINT_VEC(lanes, applied)));
    JOINT_SET_VEC(lanes, applied, linear);
    apply_torques(lanes, on_a - JOINT(lanes, applied_a), on_b - JOINT(lanes, applied_b));
}

// Applies a change of the impulses, and leaves what was applied before as it was. Returns the
// linear part of the change.
LANE_INLINE LaneVec change_rail(JointLanes *lanes, const RailArms *arms, RailRows change) {
    LaneVec linear = lanevec_rotate((LaneVec){change.travel, change.line}, JOINT_VEC(lanes, axis));
    apply_linear(lanes, linear);
    JOINT_SET_VEC(lanes, applied, lanevec_add(JOINT_VEC(lanes, applied), linear));
    apply_torques(lanes, change.angle + change.line * arms->line_a + change.travel * arms->travel_a,
                  change.angle + change.line * arms->line_b + change.travel * arms->travel_b);
    return linear;
}

LANE_INLINE RailRows rail_speeds(const JointLanes *lanes, const RailArms *arms) {
    LaneVec axis = JOINT_VEC(lanes, axis);
    LaneVec velocity = {lanes->b.a - lanes->a.a, lanes->b.b - lanes->a.b};
    Lane spin_a = spin_of_a(lanes);
    Lane spin_b = spin_of_b(lanes);
    return (RailRows){
        .line = lanevec_cross(axis, velocity) + spin_b * arms->line_b - spin_a * arms->line_a,
        .angle = spin_b - spin_a,
        .travel = lanevec_dot(axis, velocity) + spin_b * arms->travel_b - spin_a * arms->travel_a,
    };
}

// A short rod between long arms can swing so fast that a correction for its curving would add
// energy. The correction fades out as it nears that.
LANE_INLINE Lane curvature_share(const JointLanes *lanes, Lane swing) {
    LaneVec a = JOINT_VEC(lanes, arm_a);
    LaneVec b = JOINT_VEC(lanes, arm_b);
    Lane most_response =
        1 + JOINT(lanes, turn_a) * lanevec_dot(a, a) + JOINT(lanes, turn_b) * lanevec_dot(b, b);
    Lane turn = swing * JOINT(lanes, follows_anchors) * (lanes->system->h / FASTEST_SWING);
    return CURVATURE_SHARE * lane_max(1 - turn * turn * most_response, lane_of(0));
}

// Adds what the curving of the paths does over a substep; see anchor_curvature. Seen from an axis
// that turns at w, an offset d with velocity v has the further acceleration -2 w perp(v) - w^2 d.
LANE_INLINE void add_rail_curvature(const JointLanes *lanes, RailRows *speeds) {
    LaneVec axis = JOINT_VEC(lanes, axis);
    LaneVec offset = JOINT_VEC(lanes, offset);
    LaneVec velocity = anchor_velocity(lanes);
    Lane swing = lanevec_cross(axis, velocity) * lane_inverse_or_zero(lanevec_dot(axis, offset));
    Lane rate = lane_select(JOINT(lanes, follows_anchors) > 0, swing, spin_of_a(lanes));
    rate = tame_spin(lanes, rate);

    LaneVec apparent = lanevec_add(lanevec_scale(lanevec_perpendicular(velocity), 2 * rate),
                                   lanevec_scale(offset, rate * rate));
    LaneVec curve = lanevec_scale(lanevec_sub(anchor_curvature(lanes), apparent),
                                  lanes->system->h / 2 * curvature_share(lanes, swing));
    speeds->line += lanevec_cross(axis, curve);
    speeds->travel += lanevec_dot(axis, curve);
}

// Finds the changes to the three impulses, and adds them to `impulse`.
LANE_INLINE RailRows solve_rail(const JointLanes *lanes, const RailArms *arms, JointStage stage) {
    LaneVec axis = JOINT_VEC(lanes, axis);
    LaneVec offset = JOINT_VEC(lanes, offset);
    RailRows speeds = rail_speeds(lanes, arms);
    if (stage == JOINT_SOLVE) {
        add_rail_curvature(lanes, &speeds);
        speeds.line += bias_of(lanes, lanevec_cross(axis, offset), JOINT(lanes, pull_speed));
        speeds.angle += bias_of(lanes, JOINT(lanes, angle), lane_of(ANGLE_PULL_SPEED));
    }

    // Eliminate the angle. With it locked, the two bodies turn as one.
    Lane turn_a = JOINT(lanes, turn_a);
    Lane turn_b = JOINT(lanes, turn_b);
    Lane angle_mass = JOINT(lanes, locks_angle) * lane_inverse_or_zero(turn_a + turn_b);
    Lane angle_line = turn_a * arms->line_a + turn_b * arms->line_b;
    Lane angle_travel = turn_a * arms->travel_a + turn_b * arms->travel_b;
    Lane line = turn_a * arms->line_a * arms->line_a + turn_b * arms->line_b * arms->line_b -
                angle_line * angle_line * angle_mass;
    Lane line_travel = turn_a * arms->line_a * arms->travel_a +
                       turn_b * arms->line_b * arms->travel_b -
                       angle_line * angle_travel * angle_mass;
    Lane travel = turn_a * arms->travel_a * arms->travel_a +
                  turn_b * arms->travel_b * arms->travel_b -
                  angle_travel * angle_travel * angle_mass;

    // Eliminate the line, and find what the locks need by themselves.
    Lane line_mass = JOINT(lanes, locks_point) / (1 + lane_max(line, lane_of(0)));
    RailRows change = {.line = (angle_line * angle_mass * speeds.angle - speeds.line) * line_mass};
    change.angle = -(speeds.angle + angle_line * change.line) * angle_mass;

    // What the locks bear for each unit of the drive's impulse. They give way only to the rest.
    Lane line_share = -line_travel * line_mass;
    Lane angle_share = -(angle_travel + angle_line * line_share) * angle_mass;
    Lane line_coupling = line_travel + angle_line * angle_travel * angle_mass;
    Lane give = lane_of(0);
    if (stage == JOINT_SOLVE) {
        float softness = lanes->system->softness;
        Lane own_line = JOINT(lanes, impulse[0]) - line_share * JOINT(lanes, impulse[2]);
        Lane own_angle = JOINT(lanes, impulse[1]) - angle_share * JOINT(lanes, impulse[2]);
        change.line = (change.line - own_line * softness) / (1 + softness);
        change.angle = (change.angle - own_angle * softness) / (1 + softness);
        give =
            (line_coupling * (own_line + change.line) + angle_travel * (own_angle + change.angle)) *
            softness;
    }

    Freedom freedom = {
        .position = lanevec_dot(axis, offset),
        .speed = speeds.travel + angle_travel * change.angle + line_coupling * change.line,
        .response = 1 + lane_max(travel - line_travel * line_travel * line_mass, lane_of(0)),
        .pull_speed = JOINT(lanes, pull_speed),
        .give = give,
    };
    change.travel = solve_drive(lanes, &freedom, stage);

    change.line += line_share * change.travel;
    change.angle += angle_share * change.travel;
    JOINT_ADD(lanes, impulse[0], change.line);
    JOINT_ADD(lanes, impulse[1], change.angle);
    return change;
}

LANE_INLINE void run_rails(JointLanes *lanes, JointStage stage) {
    if (stage == JOINT_PREPARE || stage == JOINT_RELAX) measure_rail(lanes);

    // This is the warm start. The last substep's impulses have been repeated as they lay then.
    RailArms arms = rail_arms(lanes);
    if (stage == JOINT_PREPARE || stage == JOINT_SOLVE) apply_rail(lanes, &arms);
    if (stage == JOINT_PREPARE) return;

    LaneVec change = change_rail(lanes, &arms, solve_rail(lanes, &arms, stage));
    if (stage == JOINT_RELAX) add_to_total(lanes, JOINT_VEC(lanes, applied));
    if (stage == JOINT_BOUNCE) add_to_total(lanes, change);
}

JOINT_KERNEL(rails_prepare, run_rails, JOINT_PREPARE)
JOINT_KERNEL(rails_solve, run_rails, JOINT_SOLVE)
JOINT_KERNEL(rails_relax, run_rails, JOINT_RELAX)
JOINT_KERNEL(rails_bounce, run_rails, JOINT_BOUNCE)
