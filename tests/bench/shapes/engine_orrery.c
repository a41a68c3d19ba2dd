#include "physics/physics.h"
#include "stage.h"

#include <stdio.h>
#include <stdlib.h>

typedef struct Bench {
    Heap *heap;
    Workspace *workspace;
    World *world;
    BodyId bodies[MAX_PIECES];
} Bench;

static void *create(double gravity, bool sleeps, int substeps) {
    Bench *bench = memory_zeroed(sizeof *bench);
    bench->heap = heap_create((size_t)1 << 30);
    bench->workspace = physics_workspace_create(NULL);
    physics_workspace_time_phases(bench->workspace);
    bench->world = physics_create(bench->heap, bench->workspace);
    WorldSettings settings = physics_default_settings();
    settings.gravity.y = gravity;
    settings.sleep = sleeps;
    if (substeps) settings.substeps = substeps;
    physics_set_settings(bench->world, &settings);
    return bench;
}

static void add_piece(void *context, int number, const Piece *piece) {
    Bench *bench = context;
    Buffer block = {0};
    piece_make_shape(piece, &block);
    BodyDef def = body_defaults();
    def.shape = (const Shape *)block.data;
    def.position = piece->position;
    def.angle = piece->angle;
    def.bounce = piece->bounce;
    def.friction = piece->friction;
    def.layer = piece->group;
    def.ignored_layers = piece->group > 0 ? 1ULL << piece->group : 0;
    if (isinf(piece->density))
        def.flags |= BODY_FIXED;
    else
        def.mass = piece->density * shape_area(def.shape);

    body_remove(bench->world, bench->bodies[number]);
    bench->bodies[number] = body_create(bench->world, &def);
    buffer_free(&block);
}

static void add_hinge(void *context, const Hinge *hinge) {
    Bench *bench = context;
    JointDef def = joint_defaults(JOINT_HINGE);
    def.a.point = hinge->point;
    if (hinge->a >= 0) def.a = (JointEnd){bench->bodies[hinge->a], hinge->point, true};
    def.b = (JointEnd){bench->bodies[hinge->b], hinge->point, true};
    def.has_limits = hinge->low < hinge->high;
    def.low = hinge->low;
    def.high = hinge->high;
    def.hertz = hinge->hertz;
    def.damping = 0.5;
    def.has_motor = hinge->motor_most > 0;
    def.motor_speed = hinge->motor_speed;
    def.motor_most = hinge->motor_most;
    joint_create(bench->world, &def);
}

static void add_block(void *context, Vec2 center, Vec2 size, double friction) {
    WallDef def = wall_defaults();
    def.friction = friction;
    Vec2 corners[] = {vec2_add_scaled(center, size, -0.5), vec2_add_scaled(center, size, 0.5)};
    wall_create(((Bench *)context)->world, &def, WALL_BOX, corners, 2);
}

static void add_room(void *context, double side, double spin) {
    WallDef def = wall_defaults();
    def.spin = spin;
    double half = side / 2;
    Vec2 corners[] = {{-half, -half}, {half, -half}, {half, half}, {-half, half}};
    wall_create(((Bench *)context)->world, &def, WALL_LOOP, corners, 4);
}

static void step(void *context) {
    Failure failure;
    if (physics_step(((Bench *)context)->world, STEP_SECONDS, &failure)) return;
    fprintf(stderr, "%s\n", failure.message);
    exit(1);
}

static Pose pose(void *context, int number) {
    const Bench *bench = context;
    BodyId body = bench->bodies[number];
    return (Pose){body_position(bench->world, body), body_number(bench->world, body, BODY_ANGLE)};
}

static void print_phases(void *context) {
    PhysicsStats stats = physics_stats(((Bench *)context)->workspace);
    for (int phase = 0; phase < PHASE_COUNT; phase++)
        printf("  %s %.3f", physics_phase_name((PhysicsPhase)phase),
               1000 * stats.seconds[phase] / (double)stats.steps);
    printf("  (%u awake, %u contacts)\n", stats.awake, stats.contacts);
}

static void destroy(void *context) {
    Bench *bench = context;
    physics_workspace_destroy(bench->workspace);
    heap_destroy(bench->heap);
    free(bench);
}

const Engine engine_orrery = {create, add_piece, add_hinge,    add_block, add_room,
                              step,   pose,      print_phases, destroy};
