// A load is an impulse over the step's length, so slow motion would make a blow's greater. There it
// is a running mean instead, over the length that a step has at full speed.
#include "physics/integrate/joint_loads.h"

const double *joint_loads_save(const Step *step) {
    const World *world = step->world;
    if (step->dt == step->unslowed_dt || world->joints.count == 0) return NULL;

    double *loads = SCRATCH_ARRAY(step->scratch, double, world->joints.limit);
    for (uint32_t index = 0; index < world->joints.limit; index++)
        loads[index] = world_joint(world, index)->load;
    return loads;
}

static void break_joints(World *world) {
    for (uint32_t index = 0; world->has_strengths && index < world->joints.limit; index++) {
        const Joint *joint = world_joint(world, index);
        if (!slot_in_use(&joint->slot) || joint->load <= joint->def.strength) continue;

        JointId broken = joint_at_index(world, index);
        *ARRAY_PUSH(world->workspace->broken_joints) =
            (BrokenJoint){.id = broken, .load = joint->load};
        joint_remove(world, broken);
    }
}

void joint_loads_settle(const Step *step, const double *saved) {
    World *world = step->world;
    for (uint32_t index = 0; saved && index < world->joints.limit; index++) {
        Joint *joint = world_joint(world, index);
        if (slot_in_use(&joint->slot))
            joint->load =
                saved[index] + (joint->load - saved[index]) * step->dt / step->unslowed_dt;
    }
    break_joints(world);
}
