// Particles, kept in the heap as puffs: the particles of one burst, or of one tick of a stream.
//
// A puff never changes. Each particle's place follows from the puff's seed and age by a formula,
// so particles cost nothing until they are drawn, and next to nothing in a snapshot.
#pragma once

#include "sim/media/sprite.h"

enum { PARTICLE_LIMIT = 500000, PUFF_LIMIT = 50000, PARTICLE_COLOR_LIMIT = 8 };

typedef struct Range {
    float low, high;
} Range;

typedef struct ParticleStyle {
    Range radius, speed, lifetime, spin;
    float angle, spread;
    float damping;
    float grow;
    float scatter; // they start in a disc of this radius,
    Vec2 area;     // and in a rectangle of this size
    Vec2 velocity, gravity;
    double z;
    Color colors[PARTICLE_COLOR_LIMIT];
    uint8_t color_count;
    bool is_palette; // each keeps one of the colours, rather than passing through them all
    bool fade;
    DrawLook look;
    DrawBlend blend;
    DrawPlane plane;
} ParticleStyle;

typedef struct Puff {
    ParticleStyle style;
    uint32_t count;
    Vec2 origin;
    // A stream's particles are born evenly over `window` seconds, while their source moves by
    // `path`.
    double window;
    Vec2 path;
    // These are set by particles_add.
    const Sprite *sprite; // or NULL; held by the puff's user value
    uint64_t seed;
    double born;
} Puff;

// `sprite` is the stack index of a sprite or a path, or 0. Past the limits it only warns, once.
void particles_add(lua_State *lua, const Puff *puff, int sprite);
void particles_clear(lua_State *lua);
uint32_t particles_alive(lua_State *lua);
// Forgets the puffs that are over.
void particles_end_tick(lua_State *lua);
void particles_draw(lua_State *lua);
