// Chipmunk 7 with its spatial hash.
#include "base/buffer.h"
#include "workload.h"

#define NDEBUG
#include <chipmunk/chipmunk.h>

// About two bodies wide. There are ten cells for each body.
#define HASH_CELL 16.0
#define WALL_RADIUS 50.0

typedef struct Bench {
    cpSpace *space;
    cpBody **bodies;
} Bench;

static void add_shape(cpSpace *space, cpShape *shape, const Workload *workload) {
    cpShapeSetElasticity(shape, workload->bounce);
    // Chipmunk multiplies the frictions of a pair.
    cpShapeSetFriction(shape, sqrt(workload->friction));
    cpSpaceAddShape(space, shape);
}

static void *create(const Workload *workload, Options options) {
    (void)options;
    Bench *bench = memory_zeroed(sizeof *bench);
    cpSpace *space = bench->space = cpSpaceNew();
    bench->bodies = memory_zeroed(sizeof(cpBody *) * (size_t)workload->count);
    cpSpaceSetGravity(space, cpv(0, workload->gravity));
    cpSpaceUseSpatialHash(space, HASH_CELL, 10 * workload->count);
    double low = -WALL_RADIUS, right = workload->width - low, bottom = workload->height - low;
    cpVect corners[] = {{low, low}, {right, low}, {right, bottom}, {low, bottom}, {low, low}};
    for (int i = 0; i < 4; i++)
        add_shape(
            space,
            cpSegmentShapeNew(cpSpaceGetStaticBody(space), corners[i], corners[i + 1], WALL_RADIUS),
            workload);
    for (int i = 0; i < workload->count; i++) {
        const Disc *disc = &workload->discs[i];
        double mass = cpAreaForCircle(0, disc->radius);
        cpBody *body = cpBodyNew(mass, cpMomentForCircle(mass, 0, disc->radius, cpvzero));
        cpBodySetPosition(body, cpv(disc->x, disc->y));
        cpBodySetVelocity(body, cpv(disc->vx, disc->vy));
        bench->bodies[i] = cpSpaceAddBody(space, body);
        add_shape(space, cpCircleShapeNew(body, disc->radius, cpvzero), workload);
    }
    return bench;
}

static void step(void *context) {
    cpSpaceStep(((Bench *)context)->space, STEP_SECONDS);
}

static void read_discs(void *context, Disc *discs, int count) {
    for (int i = 0; i < count; i++) {
        const cpBody *body = ((Bench *)context)->bodies[i];
        cpVect position = cpBodyGetPosition(body), velocity = cpBodyGetVelocity(body);
        discs[i] = (Disc){
            position.x,     position.y, velocity.x, velocity.y, cpBodyGetAngularVelocity(body),
            discs[i].radius};
    }
}

const Engine engine_chipmunk = {create, step, read_discs};
