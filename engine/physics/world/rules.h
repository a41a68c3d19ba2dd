// Which colliders meet, and the tolerances and mixing rules for when they do.
#pragma once

#include "physics/world/world.h"

// Lengths are shares of the smaller radius of a pair, so that no scale is special. For a shape they
// are shares of its thickness.
#define TOUCH_GAP 0.002      // nearer than this is touching
#define PARTING_GAP 0.02     // a touch lasts until the gap is this wide
#define NEIGHBOUR_MARGIN 0.2 // how far around itself a resting body looks for contacts
#define DEEP_IN_A_WALL 0.25  // no resting contact sinks this far
#define ONE_WAY_DEPTH 0.3    // a body deeper than this in a one-way wall is passing through
#define FURTHEST_GAP 2       // a pair that closes a wider gap within a step needs the sweep
#define GRAZE_DEPTH 0.04     // two sharp corners that overlap by less slide past each other

// An overlap opens at no more than this many radii a second.
#define PUSH_RATE 12.0
// Whatever rests on something presses on its neighbours with at least this share of gravity.
#define RESTING_PRESSURE 0.1

// For how many seconds every body of an island must have been still, before it falls asleep.
#define SLEEP_DELAY 0.5F

// Rounding errors are slower than this, in pixels a second.
#define NOISE_SPEED 1e-3

// Whether either of two bodies ignores the other, or a joint between them turns collision off.
bool rules_exempt_pair(const World *world, uint32_t a, uint32_t b);

// Whether two bodies touch at all, be it only as sensors.
static inline bool rules_bodies_meet(const World *world, uint32_t a, uint32_t b, uint32_t flags_a,
                                     uint32_t flags_b) {
    uint32_t both = flags_a & flags_b;
    uint32_t either = flags_a | flags_b;
    if (!(both & BODY_SOLID)) return false;
    if ((both & BODY_FIXED) && !(either & BODY_SENSOR)) return false;

    bool may_be_exempt = (either & BODY_IGNORES) || (both & BODY_JOINTED);
    return !may_be_exempt || !rules_exempt_pair(world, a, b);
}

static inline bool rules_ignores_layer(const World *world, uint32_t index, uint32_t layer) {
    return (world->bodies[index].flags & BODY_IGNORES) &&
           (world_detail(world, index)->extra->ignored_layers >> layer & 1);
}

// Whether a body and a wall touch at all, be it only as sensors.
static inline bool rules_meets_wall(const World *world, uint32_t index, const Wall *wall) {
    uint32_t flags = world->bodies[index].flags;
    if (!(flags & BODY_SOLID) || rules_ignores_layer(world, index, (uint32_t)wall->def.layer))
        return false;
    return !(flags & BODY_FIXED) || (flags & BODY_SENSOR) || wall->def.sensor;
}

// Whether a wall is in a body's way, leaving aside that the body may be fixed.
static inline bool rules_wall_blocks(const World *world, uint32_t index, const Wall *wall) {
    return (world->bodies[index].flags & (BODY_SOLID | BODY_SENSOR)) == BODY_SOLID &&
           !wall->def.sensor && !rules_ignores_layer(world, index, (uint32_t)wall->def.layer);
}

// Whether a step moves it as a character. Otherwise it is moved like any other body.
static inline bool rules_is_character(uint32_t flags) {
    const uint32_t wanted = BODY_SLIDES | BODY_SOLID;
    return (flags & (wanted | BODY_FIXED | BODY_SENSOR | BODY_DRAGGED)) == wanted;
}

// A body being dragged does not bounce off what may not give way. Nor does a character, and what it
// leans on does not bounce off it.
static inline double rules_bounce(double a, double b, uint32_t flags_of_either) {
    bool held = (flags_of_either & (BODY_DRAGGED | BODY_SLIDES)) &&
                (flags_of_either & (BODY_FIXED | BODY_JOINTED));
    return held || (flags_of_either & BODY_LEANS) ? 0 : greater(a, b);
}

// Whether the solver pulls a body by the point held, so that it swings under its weight.
static inline bool rules_hangs_from_drag(uint32_t flags) {
    const uint32_t wanted = BODY_DRAGGED | BODY_RIGID;
    return (flags & (wanted | BODY_FIXED | BODY_SENSOR | BODY_PUSHES)) == wanted;
}

// Two bodies of a jam do not bounce off each other, and nor does a jammed one that is held.
static inline bool rules_jammed(uint32_t flags_a, uint32_t flags_b) {
    uint32_t either = flags_a | flags_b;
    return (flags_a & flags_b & BODY_JAMMED) ||
           ((either & BODY_JAMMED) && (either & (BODY_FIXED | BODY_JOINTED)));
}

// The geometric mean.
static inline double rules_friction(double a, double b) {
    return a == b ? a : sqrt(a * b);
}

// Whether a rebound at this speed outlasts a step or two against the acceleration that presses the
// pair together. One that does not becomes a resting contact; without pressure, any speed does.
static inline bool rules_rebound_lives(double speed, double pressure, double dt) {
    return speed > positive_part(pressure) * dt + NOISE_SPEED;
}

// The same for a body that is `depth` into what it meets, and must rebound clear of it too. Each
// of its impacts comes a little deeper than the last, which would pay for slight bounces for ever.
static inline bool rules_rebound_clears(double speed, double pressure, double dt, double depth) {
    return rules_rebound_lives(speed, pressure, dt) && speed * speed > 2 * pressure * depth;
}
