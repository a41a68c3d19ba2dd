// Box2D 3.2 on one thread. Its default is its recommended four substeps.
#include "stage.h"

#include <box2d/box2d.h>
#include <stdlib.h>

#define WALL_THICKNESS 100.0

typedef struct Bench {
    b2WorldId world;
    b2BodyId ground, bodies[MAX_PIECES];
    int substeps;
} Bench;

static float in_metres(double pixels) {
    return (float)(pixels / METRE);
}

static b2Vec2 point_of(Vec2 point) {
    return (b2Vec2){in_metres(point.x), in_metres(point.y)};
}

static void *create(double gravity, bool sleeps, int substeps) {
    Bench *bench = memory_zeroed(sizeof *bench);
    b2WorldDef world = b2DefaultWorldDef();
    world.gravity = point_of((Vec2){0, gravity});
    world.enableSleep = sleeps;
    bench->world = b2CreateWorld(&world);
    b2BodyDef ground = b2DefaultBodyDef();
    bench->ground = b2CreateBody(bench->world, &ground);
    bench->substeps = substeps ? substeps : 4;
    return bench;
}

static void add_box(b2BodyId body, const b2ShapeDef *shape, Vec2 center, Vec2 size) {
    b2Polygon box = b2MakeOffsetBox(in_metres(size.x / 2), in_metres(size.y / 2), point_of(center),
                                    b2Rot_identity);
    b2CreatePolygonShape(body, shape, &box);
}

// Four sides of a length, whose middles are `distance` from the centre.
static void add_sides(b2BodyId body, const b2ShapeDef *shape, double distance, double length,
                      double thickness) {
    for (int side = -1; side <= 1; side += 2) {
        add_box(body, shape, (Vec2){side * distance, 0}, (Vec2){thickness, length});
        add_box(body, shape, (Vec2){0, side * distance}, (Vec2){length, thickness});
    }
}

static void add_piece(void *context, int number, const Piece *piece) {
    Bench *bench = context;
    if (B2_IS_NON_NULL(bench->bodies[number])) b2DestroyBody(bench->bodies[number]);
    b2BodyDef def = b2DefaultBodyDef();
    def.type = isinf(piece->density) ? b2_staticBody : b2_dynamicBody;
    def.position = point_of(piece->position);
    def.rotation = b2MakeRot((float)piece->angle);
    b2BodyId body = bench->bodies[number] = b2CreateBody(bench->world, &def);

    b2ShapeDef shape = b2DefaultShapeDef();
    shape.density = isinf(piece->density) ? 1 : (float)piece->density;
    shape.material.friction = (float)piece->friction;
    shape.material.restitution = (float)piece->bounce;
    shape.filter.groupIndex = -piece->group;
    float half = in_metres(piece->length / 2);
    float radius = in_metres(piece->radius);
    switch (piece->form) {
    case FORM_DISC: b2CreateCircleShape(body, &shape, &(b2Circle){.radius = radius}); break;
    case FORM_BOX: add_box(body, &shape, (Vec2){0, 0}, (Vec2){piece->length, piece->length}); break;
    case FORM_CAPSULE:
        b2CreateCapsuleShape(body, &shape, &(b2Capsule){{-half, 0}, {half, 0}, radius});
        break;
    case FORM_FRAME:
        add_sides(body, &shape, piece->length / 2, piece->length, 2 * piece->radius);
        break;
    }
}

static void add_hinge(void *context, const Hinge *hinge) {
    Bench *bench = context;
    b2RevoluteJointDef def = b2DefaultRevoluteJointDef();
    def.base.bodyIdA = hinge->a < 0 ? bench->ground : bench->bodies[hinge->a];
    def.base.bodyIdB = bench->bodies[hinge->b];
    def.base.localFrameA.p = b2Body_GetLocalPoint(def.base.bodyIdA, point_of(hinge->point));
    def.base.localFrameB.p = b2Body_GetLocalPoint(def.base.bodyIdB, point_of(hinge->point));
    def.enableLimit = hinge->low < hinge->high;
    def.lowerAngle = (float)hinge->low;
    def.upperAngle = (float)hinge->high;
    def.enableSpring = hinge->hertz > 0;
    def.hertz = (float)hinge->hertz;
    def.dampingRatio = 0.5F;
    def.enableMotor = hinge->motor_most > 0;
    def.motorSpeed = (float)hinge->motor_speed;
    def.maxMotorTorque = (float)(hinge->motor_most / (METRE * METRE * METRE * METRE));
    b2CreateRevoluteJoint(bench->world, &def);
}

static void add_block(void *context, Vec2 center, Vec2 size, double friction) {
    b2ShapeDef shape = b2DefaultShapeDef();
    shape.material.friction = (float)friction;
    add_box(((Bench *)context)->ground, &shape, center, size);
}

static void add_room(void *context, double side, double spin) {
    b2BodyDef def = b2DefaultBodyDef();
    def.type = spin != 0 ? b2_kinematicBody : b2_staticBody;
    def.angularVelocity = (float)spin;
    b2ShapeDef shape = b2DefaultShapeDef();
    shape.material.friction = 0.4F;
    add_sides(b2CreateBody(((Bench *)context)->world, &def), &shape, (side + WALL_THICKNESS) / 2,
              side + 2 * WALL_THICKNESS, WALL_THICKNESS);
}

static void step(void *context) {
    const Bench *bench = context;
    b2World_Step(bench->world, (float)STEP_SECONDS, bench->substeps);
}

static Pose pose(void *context, int number) {
    b2BodyId body = ((Bench *)context)->bodies[number];
    b2Vec2 position = b2Body_GetPosition(body);
    b2Rot rotation = b2Body_GetRotation(body);
    return (Pose){{position.x * METRE, position.y * METRE}, atan2f(rotation.s, rotation.c)};
}

static void destroy(void *context) {
    b2DestroyWorld(((Bench *)context)->world);
    free(context);
}

const Engine engine_box2d = {create, add_piece, add_hinge, add_block, add_room,
                             step,   pose,      NULL,      destroy};
