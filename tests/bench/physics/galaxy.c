// A whole step of attracting bodies, beside a direct sum of their forces in the same kernel.
#include "base/math/maths.h"
#include "base/os/clock.h"
#include "physics/integrate/kernels.h"
#include "physics/physics.h"
#include "workload.h"

#include <stdio.h>
#include <stdlib.h>

#define SOFTENING 2.0
enum { TREE_STEPS = 10, MAX_ROUNDS = 64 };

static double time_tree(Workspace *workspace, const PointMass *stars, int count,
                        const Pulled *exact, double *error) {
    Heap *heap = heap_create((size_t)1 << 30);
    World *world = physics_create(heap, workspace);
    WorldSettings settings = physics_default_settings();
    settings.softening = SOFTENING;
    physics_set_settings(world, &settings);
    for (int i = 0; i < count; i++) {
        BodyDef def = body_defaults();
        def.position = (Vec2){stars[i].x, stars[i].y};
        def.mass = stars[i].mass;
        def.flags = BODY_ATTRACTS;
        body_create(world, &def);
    }
    Failure failure;
    physics_step(world, STEP_SECONDS, &failure);
    double missed = 0, whole = 0;
    for (int i = 0; i < count; i++) {
        Vec2 pull =
            vec2_scale(body_velocity(world, body_at_index(world, (uint32_t)i)), 1 / STEP_SECONDS);
        Vec2 wanted = {exact->ax[i], exact->ay[i]};
        missed += vec2_length2(vec2_sub(pull, wanted));
        whole += vec2_length2(wanted);
    }
    *error = sqrt(missed / whole);
    double start = clock_now();
    for (int i = 0; i < TREE_STEPS; i++) physics_step(world, STEP_SECONDS, &failure);
    double seconds = (clock_now() - start) / TREE_STEPS;
    heap_destroy(heap);
    return seconds;
}

void galaxy_run(int count, int rounds) {
    size_t padded = (size_t)count + KERNEL_BATCH;
    PointMass *stars = memory_zeroed(padded * sizeof *stars);
    float *x = memory_zeroed(4 * padded * sizeof *x), *y = x + padded;
    uint32_t random = 1;
    for (int i = 0; i < count; i++) {
        double distance = 500 * sqrt(workload_random(&random));
        Vec2 place = vec2_scale(maths_direction(MATHS_TAU * workload_random(&random)), distance);
        stars[i] = (PointMass){x[i] = (float)place.x, y[i] = (float)place.y, 1};
    }
    Pulled exact = {x, y, x + 2 * padded, x + 3 * padded, (uint32_t)count};
    Workspace *workspace = physics_workspace_create(NULL);
    double direct[MAX_ROUNDS], tree[MAX_ROUNDS], ratios[MAX_ROUNDS], error = 0;
    for (int round = 0; round < rounds; round++) {
        double start = clock_now();
        integrate_kernels(true)->attract(&exact, stars, (size_t)count, SOFTENING * SOFTENING);
        direct[round] = clock_now() - start;
        tree[round] = time_tree(workspace, stars, count, &exact, &error);
        ratios[round] = direct[round] / tree[round];
    }
    printf("galaxy %d\n  Orrery %.3f ms, direct sum %.3f ms, %.1f times as long; rms error of "
           "force %.2f%%\n",
           count, 1000 * median(tree, rounds), 1000 * median(direct, rounds),
           median(ratios, rounds), 100 * error);
    physics_workspace_destroy(workspace);
    free(stars);
    free(x);
}
