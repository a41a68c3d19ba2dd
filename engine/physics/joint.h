// Joints between the centres of two bodies, or a centre and a fixed point.
#pragma once

#include "physics/types.h"

typedef enum JointType { JOINT_SPRING, JOINT_ROD, JOINT_ROPE } JointType;

typedef struct JointEnd {
    BodyId body; // null for a fixed point
    Vec2 point;  // when read back, where the end is now
} JointEnd;

typedef struct JointDef {
    JointType type;
    JointEnd a, b;  // not the same body
    double length;  // negative for the distance now
    double hertz;   // a spring's frequency
    double damping; // a spring's damping ratio: 1 is critical
    bool collide;   // whether the two ends touch each other
} JointDef;

JointDef joint_defaults(JointType type);
JointId joint_create(World *world, const JointDef *def);
// Ignores a dead handle.
void joint_remove(World *world, JointId joint);
bool joint_alive(const World *world, JointId joint);
uint64_t joint_serial(const World *world, JointId joint);
JointDef joint_read(const World *world, JointId joint);
// Anything may change, the ends included.
void joint_write(World *world, JointId joint, const JointDef *def);

// One of a body's joints, or null. Removing a body removes its joints, so a caller with records
// of its own removes them first, until this gives null.
JointId joint_of_body(const World *world, BodyId body);

uint32_t joint_count(const World *world);
uint32_t joint_index_limit(const World *world);
// Null for an index that is free.
JointId joint_at_index(const World *world, uint32_t index);
