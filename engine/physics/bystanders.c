// Lightens a copy of a world, in which only one body's future is wanted.
#include "physics/integrate/attraction.h"

// A fixed body wakes others when it is removed, and one that has just been changed may still have
// contacts.
static bool is_bystander(uint32_t flags) {
    const uint32_t involved = BODY_SOLID | BODY_ATTRACTS | BODY_JOINTED | BODY_DRAGGED |
                              BODY_SLIDES | BODY_FIXED | BODY_ASLEEP | BODY_PENDING_FLAGS;
    return (flags & (BODY_ALIVE | involved)) == BODY_ALIVE;
}

void physics_drop_bystanders(World *copy, BodyId kept) {
    // In a tree, each body's pull depends on which others it is grouped with.
    uint32_t source_count = 0;
    for (uint32_t index = 0; index < copy->details.limit; index++)
        source_count += (copy->bodies[index].flags & BODY_ATTRACTS) != 0;
    if (!attraction_is_exact(source_count, copy->details.count)) return;

    // Unlike body_remove, this disturbs nothing.
    for (uint32_t index = 0; index < copy->details.limit; index++) {
        if (index == kept.index || !is_bystander(copy->bodies[index].flags)) continue;
        copy->bodies[index] = (Body){0};
        pool_release(&copy->details, index, sizeof(BodyDetail));
    }
    workspace_forget_bodies(workspace_for_change(copy));
}
