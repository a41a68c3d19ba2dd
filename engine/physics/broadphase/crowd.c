// A thousand bodies at one point make half a million contacts, which no solver should be given.
// They are laid out around that point instead, like the seeds of a sunflower (Vogel's spiral).
#include "physics/broadphase/crowd.h"

#include <stdlib.h>

#define GOLDEN_ANGLE 2.399963229728653
// The nth seed lies this many radii times sqrt(n) from the middle, which just keeps them apart.
#define SEED_SPACING 1.3

typedef struct CrowdMember {
    int64_t square[3]; // that holds its centre: the exponent of its side, its column and its row
    uint32_t index;
} CrowdMember;

static int compare_squares(const CrowdMember *a, const CrowdMember *b) {
    for (int i = 0; i < 3; i++)
        if (a->square[i] != b->square[i]) return a->square[i] < b->square[i] ? -1 : 1;
    return 0;
}

static int compare_members(const void *first, const void *second) {
    const CrowdMember *a = first;
    const CrowdMember *b = second;
    int order = compare_squares(a, b);
    return order ? order : (a->index > b->index) - (a->index < b->index);
}

// Bodies that pass through their own layer overlap by design.
static bool may_crowd(const World *world, uint32_t index) {
    uint32_t flags = world->bodies[index].flags;
    return (flags & (BODY_SOLID | BODY_SENSOR | BODY_FIXED | BODY_CROWDED)) == BODY_SOLID &&
           !rules_ignores_layer(world, index, world_detail(world, index)->layer);
}

// The side of a body's square is the next power of two above its radius.
static CrowdMember member_of(const Body *body, uint32_t index) {
    int exponent = 0;
    (void)frexp(body->radius, &exponent);
    int64_t column = (int64_t)floor(ldexp(body->position.x, -exponent));
    int64_t row = (int64_t)floor(ldexp(body->position.y, -exponent));
    return (CrowdMember){.square = {exponent, column, row}, .index = index};
}

// Each gets a drift that takes it to its seed within the step, and is not kept.
static void spread(Step *step, const CrowdMember *crowd, uint32_t count) {
    World *world = step->world;
    double area = 0; // of those before, over pi
    for (uint32_t i = 0; i < count; i++) {
        uint32_t index = crowd[i].index;
        Body *body = &world->bodies[index];
        double own_area = body->radius * body->radius;
        double distance = SEED_SPACING * sqrt(area + own_area / 2);
        Vec2 direction = maths_direction(GOLDEN_ANGLE * (i + crowd[0].index));
        Vec2 drift = vec2_scale(direction, distance / step->dt);
        area += own_area;

        world_wake(world, index);
        world_flag_body(world, index, BODY_CROWDED | BODY_NEAR);
        step_track(step, index)->drift = drift;
        body->velocity = vec2_add(body->velocity, drift);
    }
}

bool crowd_spread(Step *step, uint32_t least) {
    const World *world = step->world;
    size_t mark = step->scratch->used;

    CrowdMember *members = SCRATCH_ARRAY(step->scratch, CrowdMember, world->details.count);
    uint32_t count = 0;
    for (uint32_t index = 0; index < world->details.limit; index++)
        if (may_crowd(world, index)) members[count++] = member_of(&world->bodies[index], index);
    qsort(members, count, sizeof *members, compare_members);

    bool found = false;
    uint32_t end = 0;
    for (uint32_t first = 0; first < count; first = end) {
        while (end < count && compare_squares(&members[first], &members[end]) == 0) end++;
        if (end - first < least) continue;

        spread(step, members + first, end - first);
        found = true;
    }

    scratch_rewind(step->scratch, mark);
    return found;
}
