// Reads and sets what a character has beyond a body.
#include "physics/world/world.h"

CharacterStatus character_status(const World *world, BodyId body) {
    assert(body_alive(world, body));
    return world_extra(world, body.index)->character;
}

void character_drop(World *world, BodyId body) {
    if (!body_flag(world, body, BODY_SLIDES)) return;

    BodyExtra *extra = world_detail(world, body.index)->extra;
    if (extra->character.ground.other.wall.generation) extra->is_dropping = true;
}

bool character_set_max_slope(World *world, BodyId body, double radians) {
    if (world_extra(world, body.index)->max_slope == radians) return true;

    BodyExtra *extra = world_make_extra(world, body.index);
    if (extra) extra->max_slope = radians;
    return extra != NULL;
}

bool character_set_step_height(World *world, BodyId body, double height) {
    if (world_extra(world, body.index)->step_height == height) return true;

    BodyExtra *extra = world_make_extra(world, body.index);
    if (extra) extra->step_height = height;
    return extra != NULL;
}
