// Collision filtering: the pairs of bodies that pass through each other.
#include "physics/world/rules.h"

static bool ignores(const World *world, uint32_t index, uint32_t other) {
    const BodyExtra *extra = world_detail(world, index)->extra;
    if (!extra) return false;
    if (extra->ignored_layers >> world_detail(world, other)->layer & 1) return true;

    for (uint32_t i = 0; i < extra->ignored_count; i++)
        if (extra->ignored[i].index == other && body_alive(world, extra->ignored[i])) return true;
    return false;
}

// Such a joint is in both bodies' lists. Walking them by turns costs only as much as the shorter.
static bool joined_without_collision(const World *world, uint32_t a, uint32_t b) {
    uint32_t bodies[2] = {a, b};
    uint32_t edges[2] = {world_detail(world, a)->first_joint, world_detail(world, b)->first_joint};
    for (int turn = 0; edges[turn] != NO_INDEX; turn ^= 1) {
        uint32_t edge = edges[turn];
        const Joint *joint = world_joint(world, edge_joint(edge));
        BodyId far = joint_end(joint, edge_side(edge_opposite(edge)))->body;
        if (far.generation && far.index == bodies[turn ^ 1] && !joint->def.collide) return true;

        edges[turn] = world_next_edge(world, edge);
    }
    return false;
}

bool rules_exempt_pair(const World *world, uint32_t a, uint32_t b) {
    return ignores(world, a, b) || ignores(world, b, a) || joined_without_collision(world, a, b);
}
