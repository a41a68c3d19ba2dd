// Box2D 3 on one thread, at its recommended four substeps.
#include "base/buffer.h"
#include "workload.h"

#include <box2d/box2d.h>

#define PIXELS 10.0F // in a metre
#define WALL_HALF 50.0F
enum { SUBSTEPS = 4 };

typedef struct Bench {
    b2WorldId world;
    b2BodyId *bodies;
} Bench;

static b2Vec2 in_metres(double x, double y) {
    return (b2Vec2){(float)x / PIXELS, (float)y / PIXELS};
}

static void add_wall(b2WorldId world, const b2ShapeDef *shape, b2Vec2 center, b2Vec2 half) {
    b2BodyDef def = b2DefaultBodyDef();
    def.position = center;
    b2Polygon box = b2MakeBox(half.x, half.y);
    b2CreatePolygonShape(b2CreateBody(world, &def), shape, &box);
}

static void *create(const Workload *workload, Options options) {
    (void)options;
    Bench *bench = memory_zeroed(sizeof *bench);
    bench->bodies = memory_zeroed(sizeof(b2BodyId) * (size_t)workload->count);
    b2WorldDef world = b2DefaultWorldDef();
    world.gravity = in_metres(0, workload->gravity);
    world.enableSleep = false;
    bench->world = b2CreateWorld(&world);
    b2ShapeDef shape = b2DefaultShapeDef();
    shape.material.friction = (float)workload->friction;
    shape.material.restitution = (float)workload->bounce;
    double x = workload->width / 2, y = workload->height / 2;
    for (int side = -1; side <= 1; side += 2) {
        add_wall(bench->world, &shape, in_metres(x + side * (x + WALL_HALF), y),
                 in_metres(WALL_HALF, y + 2 * WALL_HALF));
        add_wall(bench->world, &shape, in_metres(x, y + side * (y + WALL_HALF)),
                 in_metres(x + 2 * WALL_HALF, WALL_HALF));
    }
    for (int i = 0; i < workload->count; i++) {
        const Disc *disc = &workload->discs[i];
        b2BodyDef def = b2DefaultBodyDef();
        def.type = b2_dynamicBody;
        def.position = in_metres(disc->x, disc->y);
        def.linearVelocity = in_metres(disc->vx, disc->vy);
        bench->bodies[i] = b2CreateBody(bench->world, &def);
        b2CreateCircleShape(bench->bodies[i], &shape,
                            &(b2Circle){.radius = (float)disc->radius / PIXELS});
    }
    return bench;
}

static void step(void *context) {
    b2World_Step(((Bench *)context)->world, (float)STEP_SECONDS, SUBSTEPS);
}

static void read_discs(void *context, Disc *discs, int count) {
    for (int i = 0; i < count; i++) {
        b2BodyId body = ((Bench *)context)->bodies[i];
        b2Vec2 position = b2Body_GetPosition(body), velocity = b2Body_GetLinearVelocity(body);
        discs[i] = (Disc){position.x * PIXELS,
                          position.y * PIXELS,
                          velocity.x * PIXELS,
                          velocity.y * PIXELS,
                          b2Body_GetAngularVelocity(body),
                          discs[i].radius};
    }
}

const Engine engine_box2d = {create, step, read_discs};
