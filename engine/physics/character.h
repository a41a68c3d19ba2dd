// Characters: bodies with BODY_SLIDES. A step moves one by its velocity, along whatever is in its
// way. Its velocity counts from that of its ground. Up is against gravity; with none, it has no
// ground, and every surface is a wall.
#pragma once

#include "physics/query.h"

// As the last step left it.
typedef struct CharacterStatus {
    Contact ground;  // its `other` is null in the air, and may have been removed since
    double air_time; // seconds since it had a ground, or since it became a character
    int wall_side;   // -1 for a wall on its left, 1 for one on its right, or else 0
} CharacterStatus;

// All zero for a body that is no character.
CharacterStatus character_status(const World *world, BodyId body);
// Makes a character fall through the one-way walls that it stands on.
void character_drop(World *world, BodyId body);

// Any body keeps these, but only a character uses them.
bool character_set_max_slope(World *world, BodyId body, double radians);
bool character_set_step_height(World *world, BodyId body, double height);
