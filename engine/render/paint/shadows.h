// Shadow maps for point lights: a ring of rays for each, cast on the CPU. All is in pixels.
//
// A ray ends where it leaves the first caster that it meets, so a caster is lit and its shadow
// begins behind it. The penumbra lies wholly outside that hard shadow, so no light leaks through a
// wall. Tiles that touch are one caster.
//
// Let the nearness of a distance d be n(d) = s / (d + 3 s), for a source of size s. Seen from the
// light, the penumbra of an edge at b is n(b) - n(r) radians wide at r: about s (1 / b - 1 / r), as
// for a real source, but never over 1/3. So a point that is an angle a from a ray which ends at b
// is less than a share v of the way across it if n(r) < n(b) - a / v. For four such shares, each
// ray keeps the greatest right-hand side over all the rays, and shaders/light.frag interpolates.
#pragma once

#include "draw/draw.h"
#include "render/paint/union.h"

enum { SHADOW_LEAST_RAYS = 32, SHADOW_MOST_RAYS = 8192, SHADOW_LEVELS = 4 };

// A caster as a polygon that winds from +x towards +y. It may be a bare segment.
typedef struct Occluder {
    Vec2 center;
    double reach;
    uint32_t first, count; // in `points`
    bool continues;        // as DRAW_CONTINUES
} Occluder;

typedef struct ShadowRay {
    float levels[SHADOW_LEVELS]; // of nearness, from the penumbra's outside to its inside
} ShadowRay;

typedef struct RayDirection {
    float x, y; // of unit length
    float step; // the angle to the next
} RayDirection;

// Zero is ready.
typedef struct Shadows {
    ARRAY(Occluder) occluders;
    ARRAY(Vec2) points;
    Union tiles;
    ARRAY(ShadowRay) rays;
    RayDirection *directions; // of SHADOW_MOST_RAYS
    float *lengths;           // of the last light's rays
    float *starts;            // no edge that is nearer stops them
} Shadows;

typedef struct ShadowLight {
    Vec2 center;
    double reach;
    double softness;    // above zero
    uint32_t ray_count; // a power of two, from SHADOW_LEAST_RAYS to SHADOW_MOST_RAYS
    bool is_shaded;
} ShadowLight;

void shadows_free(Shadows *shadows);
// Takes a list's casters as they stand between two ticks, and maps them to pixels by `view`.
void shadows_begin(Shadows *shadows, const DrawList *list, double alpha, const Matrix *view);
// Adds a light's rays to `rays`, and sets `lengths`.
void shadows_cast(Shadows *shadows, const ShadowLight *light);
// Valid after shadows_begin. `ray` may equal `ray_count`, which is the first again.
Vec2 shadows_direction(const Shadows *shadows, uint32_t ray, uint32_t ray_count);
