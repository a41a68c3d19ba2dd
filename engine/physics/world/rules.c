#include "physics/world/rules.h"

static bool ignores(const World *world, uint32_t index, uint32_t other) {
    const BodyExtra *extra = world_detail(world, index)->extra;
    if (!extra) return false;
    if (rules_ignores_layer(world, index, world->bodies[other].flags >> BODY_LAYER_SHIFT))
        return true;
    for (uint32_t i = 0; i < extra->ignored_count; i++)
        if (extra->ignored[i].index == other && body_alive(world, extra->ignored[i])) return true;
    return false;
}

// Such a joint is in both lists. Walking them in step costs only as much as the shorter.
static bool joined_without_collision(const World *world, uint32_t a, uint32_t b) {
    uint32_t bodies[2] = {a, b};
    uint32_t links[2] = {world_detail(world, a)->first_joint, world_detail(world, b)->first_joint};
    for (int side = 0; links[side] != NO_INDEX; side ^= 1) {
        const Joint *joint = world_joint(world, links[side] / 2);
        uint32_t end = links[side] % 2;
        BodyId far = end ? joint->def.a.body : joint->def.b.body;
        if (far.generation && far.index == bodies[side ^ 1] && !joint->def.collide) return true;
        links[side] = joint->next[end];
    }
    return false;
}

bool rules_exempt_pair(const World *world, uint32_t a, uint32_t b) {
    return ignores(world, a, b) || ignores(world, b, a) || joined_without_collision(world, a, b);
}
