#include "physics/physics.h"
#include "workload.h"

#include <stdio.h>
#include <stdlib.h>

typedef struct Bench {
    Workspace *workspace;
    World *world;
    PhysicsStats mark;
} Bench;

static void *create(const Workload *workload, Options options) {
    Bench *bench = memory_zeroed(sizeof *bench);
    bench->workspace = physics_workspace_create(jobs_create(options.threads));
    physics_workspace_time_phases(bench->workspace);
    physics_workspace_use_wide_lanes(bench->workspace, !options.portable);
    physics_workspace_use_speculation(bench->workspace, !options.strict_order);
    bench->world = physics_create(heap_create((size_t)1 << 30), bench->workspace);
    WorldSettings settings = physics_default_settings();
    settings.gravity.y = workload->gravity;
    settings.sleep = false;
    if (options.substeps) settings.substeps = options.substeps;
    physics_set_settings(bench->world, &settings);
    WallDef wall = wall_defaults();
    wall_create(bench->world, &wall, WALL_BOUNDS,
                (Vec2[]){{0, 0}, {workload->width, workload->height}}, 2);
    for (const Disc *disc = workload->discs; disc < workload->discs + workload->count; disc++) {
        BodyDef def = body_defaults();
        def.position = (Vec2){disc->x, disc->y};
        def.velocity = (Vec2){disc->vx, disc->vy};
        def.radius = disc->radius;
        def.bounce = workload->bounce;
        def.friction = workload->friction;
        body_create(bench->world, &def);
    }
    return bench;
}

static void step(void *context) {
    Failure failure;
    if (physics_step(((Bench *)context)->world, STEP_SECONDS, &failure)) return;
    fprintf(stderr, "%s\n", failure.message);
    exit(1);
}

static void read_discs(void *context, Disc *discs, int count) {
    const World *world = ((Bench *)context)->world;
    for (int i = 0; i < count; i++) {
        BodyDef def = body_read(world, body_at_index(world, (uint32_t)i));
        discs[i] = (Disc){def.position.x, def.position.y, def.velocity.x,
                          def.velocity.y, def.spin,       def.radius};
    }
}

// The phases are those since the last call.
static uint64_t inspect(void *context, bool print_phases) {
    Bench *bench = context;
    PhysicsStats stats = physics_stats(bench->workspace);
    for (int phase = 0; print_phases && phase < PHASE_COUNT; phase++)
        printf("  %s %.3f", physics_phase_name((PhysicsPhase)phase),
               1000 * (stats.seconds[phase] - bench->mark.seconds[phase]) /
                   (double)(stats.steps - bench->mark.steps));
    if (print_phases) printf("  (%u contacts, %u bounces)\n", stats.contacts, stats.bounces);
    bench->mark = stats;
    Hasher hasher = {0};
    physics_hash(bench->world, &hasher);
    return hasher.value;
}

const Engine engine_orrery = {create, step, read_discs, inspect};
