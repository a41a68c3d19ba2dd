// How a joint is stored.
//
// A joint edge names one end of a joint: twice the joint's index, plus 0 for `a` or 1 for `b`. The
// edges at a body form a doubly linked list, from BodyDetail.first_joint to NO_INDEX.
#pragma once

#include "physics/core/pool.h"
#include "physics/joint.h"

// How many of a body's joints are looked at for a guess, so that a hub of many stays cheap.
enum { JOINTS_TRIED = 8 };

typedef struct Joint {
    PoolSlot slot;
    JointDef def;
    uint32_t refused_links; // the size of a linkage that began here and was too much work, or 0
    bool needs_linkage;     // a rod or rope that has been too much for the chain solver
    uint32_t next[2], previous[2]; // edges, for each end
    double load;
    uint64_t written_at; // one more than World.steps when it was last changed, or 0

    // The relative accelerations that it gave in the last step. A joint between two centres has
    // one; any other has those of JointBatch.impulse, and a wheel that of its motor last.
    float warm_starts[4];

    Vec2 anchors[2]; // in each body's frame; for the world, def has the point
    Vec2 axis;       // in the frame of `a`
    double rest_angle;

    // Of its spring in the last step, as a force or a torque, unless it is between two centres.
    double stiffness;
} Joint;

static inline uint32_t edge_of(uint32_t joint, uint32_t side) {
    return 2 * joint + side;
}

static inline uint32_t edge_joint(uint32_t edge) {
    return edge / 2;
}

static inline uint32_t edge_side(uint32_t edge) {
    return edge % 2;
}

// The other end of the same joint.
static inline uint32_t edge_opposite(uint32_t edge) {
    return edge ^ 1;
}

static inline const JointEnd *joint_end(const Joint *joint, uint32_t side) {
    return side ? &joint->def.b : &joint->def.a;
}

// Whether it can give the body at one end a torque, whatever that body's shape.
static inline bool joint_turns_end(const Joint *joint, uint32_t side) {
    return !joint_holds_a_distance(joint->def.type) || joint_end(joint, side)->anchored;
}
