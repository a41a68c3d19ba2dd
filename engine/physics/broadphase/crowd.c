// A thousand bodies at one point make half a million contacts, which no solver should be given.
// They are laid out around that point instead, like the seeds of a sunflower.
#include "physics/broadphase/neighbours.h"

#include <stdlib.h>

#define GOLDEN_ANGLE 2.399963229728653
// The nth seed lies this many radii times sqrt(n) from the middle, which just keeps them apart.
#define SEED_SPACING 1.3

typedef struct Placed {
    int64_t square[3]; // its size, column and row
    uint32_t index;
} Placed;

static int compare_squares(const Placed *a, const Placed *b) {
    for (int i = 0; i < 3; i++)
        if (a->square[i] != b->square[i]) return a->square[i] < b->square[i] ? -1 : 1;
    return 0;
}

static int compare_placed(const void *first, const void *second) {
    const Placed *a = first, *b = second;
    int order = compare_squares(a, b);
    return order ? order : (a->index > b->index) - (a->index < b->index);
}

// Bodies that pass through their own layer overlap by design.
static bool may_crowd(const World *world, uint32_t index) {
    uint32_t flags = world->bodies[index].flags;
    return (flags & (BODY_SOLID | BODY_SENSOR | BODY_FIXED | BODY_CROWDED)) == BODY_SOLID &&
           !rules_ignores_layer(world, index, flags >> BODY_LAYER_SHIFT);
}

static void spread(Step *step, const Placed *crowd, uint32_t count) {
    World *world = step->world;
    double area = 0;
    for (uint32_t i = 0; i < count; i++) {
        uint32_t index = crowd[i].index;
        Body *body = &world->bodies[index];
        double own = body->radius * body->radius;
        Vec2 direction = maths_direction(GOLDEN_ANGLE * (i + crowd->index));
        Vec2 drift = vec2_scale(direction, SEED_SPACING * sqrt(area + own / 2) / step->dt);
        area += own;
        world_wake(world, index);
        world_flag_body(world, index, BODY_CROWDED | BODY_NEAR);
        step_track(step, index)->drift = drift;
        body->velocity = vec2_add(body->velocity, drift);
    }
}

bool crowd_spread(Step *step, uint32_t least) {
    const World *world = step->world;
    size_t mark = step->scratch->used;
    Placed *placed = SCRATCH_ARRAY(step->scratch, Placed, world->details.count);
    uint32_t count = 0;
    for (uint32_t index = 0; index < world->details.limit; index++) {
        if (!may_crowd(world, index)) continue;
        const Body *body = &world->bodies[index];
        int size = 0;
        (void)frexp(body->radius, &size);
        placed[count++] = (Placed){{size, (int64_t)floor(ldexp(body->position.x, -size)),
                                    (int64_t)floor(ldexp(body->position.y, -size))},
                                   index};
    }
    qsort(placed, count, sizeof *placed, compare_placed);
    bool found = false;
    for (uint32_t first = 0, end = 0; first < count; first = end) {
        while (end < count && compare_squares(&placed[first], &placed[end]) == 0) end++;
        if (end - first < least) continue;
        spread(step, placed + first, end - first);
        found = true;
    }
    scratch_rewind(step->scratch, mark);
    return found;
}
