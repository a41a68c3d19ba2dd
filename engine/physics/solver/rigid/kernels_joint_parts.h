// What the kernels of pins and of rails share. Only kernels_table.h includes this.
#pragma once

#include "base/math/maths.h"
#include "base/simd/lane.h"
#include "physics/solver/rigid/joint_constraint.h"

// The fastest that an error of angle is removed, in radians a second.
#define ANGLE_PULL_SPEED 60.0F

// Of anchor_curvature. All of it keeps the energy of one joint, but joints that share a body are
// solved in turn and not together, and then gain some. By measurement, that stops at about 0.7.
#define CURVATURE_SHARE 0.65F

// Always a constant where it is tested, so each stage compiles to its own loop.
typedef enum JointStage { JOINT_PREPARE, JOINT_SOLVE, JOINT_RELAX, JOINT_BOUNCE } JointStage;

// A lane of Vec2s.
typedef struct LaneVec {
    Lane x, y;
} LaneVec;

LANE_INLINE LaneVec lanevec_add(LaneVec a, LaneVec b) {
    return (LaneVec){a.x + b.x, a.y + b.y};
}
LANE_INLINE LaneVec lanevec_sub(LaneVec a, LaneVec b) {
    return (LaneVec){a.x - b.x, a.y - b.y};
}
LANE_INLINE LaneVec lanevec_scale(LaneVec v, Lane factor) {
    return (LaneVec){v.x * factor, v.y * factor};
}
LANE_INLINE LaneVec lanevec_perpendicular(LaneVec v) {
    return (LaneVec){-v.y, v.x};
}
LANE_INLINE Lane lanevec_dot(LaneVec a, LaneVec b) {
    return a.x * b.x + a.y * b.y;
}
LANE_INLINE Lane lanevec_cross(LaneVec a, LaneVec b) {
    return a.x * b.y - a.y * b.x;
}
LANE_INLINE LaneVec lanevec_rotate(LaneVec v, LaneVec rotation) {
    return (LaneVec){v.x * rotation.x - v.y * rotation.y, v.x * rotation.y + v.y * rotation.x};
}

// The cosine less one, and the sine: rotating a vector by this gives how far the angle moves it,
// without the rounding of a difference. Taylor's series serve for half of an angle within one turn.
LANE_INLINE LaneVec turn_by(Lane angle) {
    // Adding 1.5 times 2^23 leaves a float no bits for a fraction, which rounds it to an integer.
    const float rounder = 0x1.8p23F;
    Lane turns = (angle * (float)(1 / MATHS_TAU) + rounder) - rounder;
    Lane half = lane_clamp(angle * 0.5F - turns * (float)MATHS_PI, lane_of(-2), lane_of(2));

    Lane square = half * half;
    Lane sine = half * (1 + square * (-1.0F / 6 + square * (1.0F / 120 - square * (1.0F / 5040))));
    Lane cosine = 1 + square * (-0.5F + square * (1.0F / 24 - square * (1.0F / 720)));
    return (LaneVec){-2 * sine * sine, 2 * sine * cosine};
}

// One lane's width of a batch, with the velocities of its bodies.
typedef struct JointLanes {
    JointBatch *batch;
    size_t lane;
    BatchSlots slots;
    const ConstraintSystem *system;
    LaneQuad a, b;
} JointLanes;

#define JOINT(lanes, field) lane_load((lanes)->batch->field + (lanes)->lane)
#define JOINT_SET(lanes, field, value) lane_store((lanes)->batch->field + (lanes)->lane, value)
#define JOINT_ADD(lanes, field, value) JOINT_SET(lanes, field, JOINT(lanes, field) + (value))
// NOLINTNEXTLINE(bugprone-macro-parentheses): `field` names a member
#define JOINT_VEC(lanes, field) ((LaneVec){JOINT(lanes, field[0]), JOINT(lanes, field[1])})
#define JOINT_SET_VEC(lanes, field, vec) store_vec((lanes)->batch->field, (lanes)->lane, vec)

LANE_INLINE void store_vec(float to[2][KERNEL_BATCH], size_t lane, LaneVec vec) {
    lane_store(to[0] + lane, vec.x);
    lane_store(to[1] + lane, vec.y);
}

LANE_INLINE Lane spin_of_a(const JointLanes *lanes) {
    return lanes->a.c * JOINT(lanes, inverse_radius_a);
}

LANE_INLINE Lane spin_of_b(const JointLanes *lanes) {
    return lanes->b.c * JOINT(lanes, inverse_radius_b);
}

// Turns `b` by one torque, and `a` against another.
LANE_INLINE void apply_torques(JointLanes *lanes, Lane on_a, Lane on_b) {
    lanes->a.c -= on_a * JOINT(lanes, turn_a) * JOINT(lanes, radius_a);
    lanes->b.c += on_b * JOINT(lanes, turn_b) * JOINT(lanes, radius_b);
    JOINT_ADD(lanes, applied_a, on_a);
    JOINT_ADD(lanes, applied_b, on_b);
}

// Pushes `b` by an impulse, and `a` against it.
LANE_INLINE void apply_linear(JointLanes *lanes, LaneVec impulse) {
    lanes->a.a -= impulse.x * JOINT(lanes, share_a);
    lanes->a.b -= impulse.y * JOINT(lanes, share_a);
    lanes->b.a += impulse.x * JOINT(lanes, share_b);
    lanes->b.b += impulse.y * JOINT(lanes, share_b);
}

LANE_INLINE void add_to_total(const JointLanes *lanes, LaneVec impulse) {
    JOINT_SET_VEC(lanes, total, lanevec_add(JOINT_VEC(lanes, total), impulse));
}

// Of the anchor of `b` against that of `a`.
LANE_INLINE LaneVec anchor_velocity(const JointLanes *lanes) {
    LaneVec linear = {lanes->b.a - lanes->a.a, lanes->b.b - lanes->a.b};
    LaneVec turning = lanevec_sub(lanevec_scale(JOINT_VEC(lanes, arm_b), spin_of_b(lanes)),
                                  lanevec_scale(JOINT_VEC(lanes, arm_a), spin_of_a(lanes)));
    return lanevec_add(linear, lanevec_perpendicular(turning));
}

// A spin for the terms of second order, which hold only while a substep turns a body a little.
LANE_INLINE Lane tame_spin(const JointLanes *lanes, Lane spin) {
    Lane most = lane_of(0.5F * lanes->system->inverse_h);
    return lane_clamp(spin, -most, most);
}

// The relative acceleration of the anchors that comes of going round their centres. A substep moves
// each on an arc, and not along its velocity; a joint that took no account of that would open, and
// closing it again would run a pendulum down.
LANE_INLINE LaneVec anchor_curvature(const JointLanes *lanes) {
    Lane spin_a = tame_spin(lanes, spin_of_a(lanes));
    Lane spin_b = tame_spin(lanes, spin_of_b(lanes));
    return lanevec_sub(lanevec_scale(JOINT_VEC(lanes, arm_a), spin_a * spin_a),
                       lanevec_scale(JOINT_VEC(lanes, arm_b), spin_b * spin_b));
}

// Finds the arms, the offset and the angle from the poses. Returns how `a` has turned, by turn_by.
LANE_INLINE LaneVec measure_anchors(const JointLanes *lanes) {
    LaneQuad pose_a = lane_gather(&lanes->system->poses->dx, lanes->slots.a);
    LaneQuad pose_b = lane_gather(&lanes->system->poses->dx, lanes->slots.b);
    Lane angle_a = pose_a.c * JOINT(lanes, inverse_radius_a);
    Lane angle_b = pose_b.c * JOINT(lanes, inverse_radius_b);
    JOINT_SET(lanes, angle, JOINT(lanes, first_angle) + (angle_b - angle_a));

    LaneVec turn_a = turn_by(angle_a);
    LaneVec swing_a = lanevec_rotate(JOINT_VEC(lanes, first_arm_a), turn_a);
    LaneVec swing_b = lanevec_rotate(JOINT_VEC(lanes, first_arm_b), turn_by(angle_b));
    JOINT_SET_VEC(lanes, arm_a, lanevec_add(JOINT_VEC(lanes, first_arm_a), swing_a));
    JOINT_SET_VEC(lanes, arm_b, lanevec_add(JOINT_VEC(lanes, first_arm_b), swing_b));

    LaneVec shift = {pose_b.a - pose_a.a, pose_b.b - pose_a.b};
    shift = lanevec_add(shift, lanevec_sub(swing_b, swing_a));
    JOINT_SET_VEC(lanes, offset, lanevec_add(JOINT_VEC(lanes, first_offset), shift));
    return turn_a;
}

// The speed at which a soft constraint removes an error.
LANE_INLINE Lane bias_of(const JointLanes *lanes, Lane error, Lane pull_speed) {
    return lane_clamp(error * lanes->system->bias_rate, -pull_speed, pull_speed);
}

// The freedom that a drive works on, with the locks solved.
typedef struct Freedom {
    Lane position;
    Lane speed;
    Lane response; // the change of speed for each unit of impulse; 0 if nothing can move
    Lane pull_speed;
    // The speed that the locks' giving way takes off it. A limit must allow for that, or else the
    // joint is a spring whose matrix is not symmetric, and a chain of them flutters.
    Lane give;
} Freedom;

// The least speed that a limit allows, which is `room` behind.
LANE_INLINE Lane slowest_at_limit(const JointLanes *lanes, const Freedom *freedom, Lane room,
                                  JointStage stage) {
    Lane back = stage == JOINT_SOLVE ? bias_of(lanes, -room, freedom->pull_speed) : lane_of(0);
    return lane_select(room > 0, room * -lanes->system->inverse_h, back);
}

// Finds the drive's impulse afresh, and returns how it has changed. The spring, the motor and the
// limits act on one number, so taking them in that order is exact.
LANE_INLINE Lane solve_drive(const JointLanes *lanes, const Freedom *freedom, JointStage stage) {
    Lane old = JOINT(lanes, impulse[2]);
    Lane mass = lane_inverse_or_zero(freedom->response);
    Lane speed = freedom->speed - old * freedom->response;

    // The spring is explicit in its stretch, so that it keeps its energy.
    if (stage == JOINT_SOLVE) {
        Lane stretch = freedom->position - JOINT(lanes, rest);
        Lane damping = JOINT(lanes, damping);
        Lane pull = -stretch * JOINT(lanes, stiffness) - speed * damping;
        JOINT_SET(lanes, spring, pull / (1 + damping * freedom->response));
    }
    Lane impulse = JOINT(lanes, spring);
    speed += impulse * freedom->response;

    Lane slowest = slowest_at_limit(lanes, freedom, freedom->position - JOINT(lanes, low), stage);
    Lane fastest = -slowest_at_limit(lanes, freedom, JOINT(lanes, high) - freedom->position, stage);

    // Limits that meet are a lock, and leave no room on either side.
    LaneMask is_lock = JOINT(lanes, low) == JOINT(lanes, high);
    Lane back = lane_of(0);
    if (stage == JOINT_SOLVE)
        back = bias_of(lanes, JOINT(lanes, low) - freedom->position, freedom->pull_speed);
    slowest = lane_select(is_lock, back, slowest);
    fastest = lane_select(is_lock, back, fastest);

    Lane wanted = lane_clamp(JOINT(lanes, motor_speed), slowest, fastest);
    Lane most = JOINT(lanes, motor_most);
    Lane undoing = -impulse * JOINT(lanes, motor_beats_spring);
    Lane motor = lane_clamp((wanted - speed) * mass, lane_min(undoing, lane_of(0)) - most,
                            lane_max(undoing, lane_of(0)) + most);
    speed += motor * freedom->response;

    speed += freedom->give;
    Lane limit = (lane_clamp(speed, slowest, fastest) - speed) * mass;
    if (stage == JOINT_SOLVE) limit *= 1 / (1 + lanes->system->softness);
    impulse += motor + limit;
    JOINT_SET(lanes, impulse[2], impulse);
    return impulse - old;
}

// Defines a kernel that calls `function(&lanes, stage)` for each lane's width of the batches.
#define JOINT_KERNEL(name, function, stage)                                                        \
    static void name(const BatchSlots *slots, void *batches, uint32_t count,                       \
                     const ConstraintSystem *shared) {                                             \
        const ConstraintSystem system = *shared;                                                   \
        for (size_t slot = 0; slot < (size_t)count * KERNEL_BATCH; slot += LANE_WIDTH) {           \
            JointLanes lanes = open_joint_lanes(*slots, batches, slot, &system);                   \
            function(&lanes, stage);                                                               \
            lane_scatter(&system.bodies->vx, lanes.slots.a, lanes.a);                              \
            lane_scatter(&system.bodies->vx, lanes.slots.b, lanes.b);                              \
        }                                                                                          \
    }

LANE_INLINE JointLanes open_joint_lanes(BatchSlots slots, JointBatch *batches, size_t slot,
                                        const ConstraintSystem *system) {
    return (JointLanes){.batch = &batches[slot / KERNEL_BATCH],
                        .lane = slot % KERNEL_BATCH,
                        .slots = slots_after(slots, slot),
                        .system = system,
                        .a = lane_gather(&system->bodies->vx, slots.a + slot),
                        .b = lane_gather(&system->bodies->vx, slots.b + slot)};
}
