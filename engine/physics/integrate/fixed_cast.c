#include "physics/integrate/fixed_cast.h"

#include "physics/query.h"
#include "physics/world/rigid.h"
#include "physics/world/rules.h"

typedef struct Traveller {
    const World *world;
    uint32_t index;
} Traveller;

static bool is_fixed_in_its_way(void *context, Collider other) {
    const Traveller *traveller = context;
    if (!other.body.generation) return false;
    uint32_t own = traveller->world->bodies[traveller->index].flags;
    uint32_t flags = traveller->world->bodies[other.body.index].flags;
    return (flags & BODY_FIXED) && !((own | flags) & BODY_SENSOR) &&
           rules_bodies_meet(traveller->world, traveller->index, other.body.index, own, flags);
}

Vec2 fixed_cast_limit(const World *world, uint32_t index, Vec2 move) {
    double thickness = rigid_thickness(world, index);
    double length = vec2_length(move);
    if (!(world->flags_in_use & BODY_FIXED) || length < thickness / 2) return move;

    Vec2 from = world->bodies[index].position;
    QueryFilter filter = {.accept = is_fixed_in_its_way, .context = &(Traveller){world, index}};
    CastHit hit;
    if (!query_cast(world, from, vec2_add(from, move), 0, &filter, &hit)) return move;
    return vec2_scale(move, positive_part(hit.distance - thickness / 2) / length);
}
