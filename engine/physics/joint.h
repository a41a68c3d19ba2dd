// Joints between two bodies, or a body and the world.
//
// Points and axes are given in the world, as things lie when the joint is made. Angles, travel and
// motors are of `b` relative to `a`, and count from then.
#pragma once

#include "physics/types.h"

typedef enum JointType {
    JOINT_SPRING, // these three hold a distance
    JOINT_ROD,
    JOINT_ROPE,
    JOINT_HINGE,  // turns about a point
    JOINT_SLIDER, // travels along an axis that is fixed to `a`, and does not turn
    JOINT_WHEEL,  // travels likewise, and turns. Its motor turns it, and the rest is of its travel
    JOINT_WELD,
} JointType;

static inline bool joint_holds_a_distance(JointType type) {
    return type <= JOINT_ROPE;
}

// The two ends of a joint that holds no distance are anchored, or are the world, at one point.
typedef struct JointEnd {
    BodyId body;   // null for the world
    Vec2 point;    // when read back, where the end is now
    bool anchored; // the end is at `point` on the body, and not at the body's position
} JointEnd;

typedef struct JointDef {
    JointType type;
    JointEnd a, b;  // not the same body
    double length;  // negative for the distance now
    double hertz;   // the frequency of its spring. For all but JOINT_SPRING, 0 is none
    double damping; // the spring's damping ratio: 1 is critical
    bool collide;   // whether the two ends touch each other

    Vec2 axis; // a unit vector; when read back, as it lies now
    bool has_limits, has_motor;
    double low, high;   // of the angle or the travel; low <= high
    double motor_speed; // in radians or pixels a second
    double motor_most;  // the torque or force at which the motor stalls; may be infinite
    double strength;    // the load above which it breaks; may be infinite
} JointDef;

JointDef joint_defaults(JointType type);
JointId joint_create(World *world, const JointDef *def);
// Ignores a dead handle.
void joint_remove(World *world, JointId joint);
bool joint_alive(const World *world, JointId joint);
uint64_t joint_serial(const World *world, JointId joint);
JointDef joint_read(const World *world, JointId joint);
// The type and the axis stay as they are, and so do the ends of a joint that holds no distance. Of
// one that does, an anchored end stays unless its body changes, and is then no longer anchored.
void joint_write(World *world, JointId joint, const JointDef *def);

// How the bodies lay when a joint was made, which is what it holds them to.
typedef struct JointFrames {
    Vec2 anchors[2]; // each in its body's frame
    Vec2 axis;       // in the frame of `a`
    double rest_angle;
} JointFrames;

JointFrames joint_frames(const World *world, JointId joint);
// Gives a joint other ends, and frames that need not be how their bodies lie now.
bool joint_reattach(World *world, JointId joint, JointEnd a, JointEnd b, const JointFrames *frames);

double joint_angle(const World *world, JointId joint);
// Along the axis, for a slider or a wheel.
double joint_travel(const World *world, JointId joint);
// The force that it bore, averaged over the last step in which it was awake.
double joint_load(const World *world, JointId joint);

typedef struct BrokenJoint {
    JointId id;
    double load; // that broke it
} BrokenJoint;

// Takes the next joint that the last step has broken and removed. Its handle is dead, so take them
// all before making any other joint. Like the queue of touches, this is not part of a snapshot.
bool joint_next_broken(World *world, BrokenJoint *broken);

// One of a body's joints, or null. Removing a body removes its joints, so a caller with records
// of its own removes them first, until this gives null.
JointId joint_of_body(const World *world, BodyId body);

uint32_t joint_count(const World *world);
uint32_t joint_index_limit(const World *world);
// Null for an index that is free.
JointId joint_at_index(const World *world, uint32_t index);
