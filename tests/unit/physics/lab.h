// A world to experiment in, and the measurements that the physics tests share.
#pragma once

#include "base/math/maths.h"
#include "base/math/rng.h"
#include "physics/physics.h"
#include "unit.h"

#define TICK (1.0 / 60)

typedef struct Lab {
    Heap *heap;
    Jobs *jobs;
    Workspace *workspace;
    World *world;
    Rng rng;
    int hits, leaves; // taken by lab_run
} Lab;

Lab lab_open(uint64_t seed, double gravity);
Lab lab_open_with_threads(uint64_t seed, double gravity, int threads);
void lab_close(Lab *lab);
double lab_random(Lab *lab, double low, double high);
// Evenly over the logarithm.
double lab_magnitude(Lab *lab, double low, double high);
void lab_set_sleep(Lab *lab, bool sleep);

// A step that must succeed, and leaves its touches in the queue.
void lab_step(Lab *lab);
// Steps, and counts the touches.
void lab_run(Lab *lab, int steps);

BodyDef ball_at(double x, double y, double radius);
// With bounce 1 and no friction.
BodyDef elastic_ball_at(double x, double y, double radius);
BodyId lab_add(Lab *lab, BodyDef def);
// Somewhere in the square from 0 to `side` where it overlaps nothing, at up to `speed` each way.
BodyId lab_scatter(Lab *lab, BodyDef def, double side, double speed);
WallId lab_segment(Lab *lab, Vec2 from, Vec2 to);
WallId lab_box(Lab *lab, double x, double y, double width, double height);
WallId lab_bounds(Lab *lab, double width, double height);
JointId lab_join(Lab *lab, JointType type, JointEnd a, JointEnd b);

double lab_get(const Lab *lab, BodyId body, BodyNumber field);
double lab_speed(const Lab *lab, BodyId body);
double lab_top_speed(const Lab *lab);
// Kinetic, of motion and spin, and potential in the world's gravity.
double lab_energy(const Lab *lab);
Vec2 lab_momentum(const Lab *lab);
uint64_t lab_hash(const Lab *lab);

// Of the pairs that overlap, as shares of the smaller radius.
typedef struct Overlaps {
    double mean, most;
} Overlaps;
Overlaps lab_overlaps(const Lab *lab);

void assert_all_finite(const Lab *lab);
// Every body lies wholly in the box from the origin.
void assert_all_within(const Lab *lab, double width, double height);

#define assert_below(actual, limit) assert_near(actual, 0, limit)
#define FOR_EACH_SEED(seed, count) for (uint64_t seed = 1; (seed) <= (count); (seed)++)
#define FOR_EACH_BODY(body, lab)                                                                   \
    for (BodyId body = lab_next(lab, 0); (body).generation;                                        \
         (body) = lab_next(lab, (body).index + 1))
// The first body at or after an index, or null.
BodyId lab_next(const Lab *lab, uint32_t index);
