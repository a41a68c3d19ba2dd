// A game-like world as plain data, so that it can be generated, played, shrunk and printed.
//
// To add an ingredient, write a function in ingredients.c that appends to the plan, and list it
// there. To add an invariant, do the same in invariants.c. A new field is used by trial.c and
// printed by print.c.
#pragma once

#include "base/math/rng.h"
#include "physics/physics.h"

#include <stdio.h>

enum { PLAN_BODIES = 400, PLAN_WALLS = 32, PLAN_JOINTS = 400, PLAN_POINTS = 24, PLAN_CORNERS = 8 };

enum { SETTLING_SECONDS = 8 };

// What a script sets at each tick until Plan.busy_ticks, and then takes away. Each of the three is
// its amplitude times cos(rate * time).
typedef struct Drive {
    Vec2 velocity, rate;
    double spin, spin_rate;
} Drive;

typedef struct PlannedWall {
    bool dropped; // by shrinking
    WallDef def;
    WallShape shape;
    Vec2 points[PLAN_POINTS];
    int point_count;
    Drive drive;
    bool divides; // a segment so long that nothing gets round its ends
} PlannedWall;

typedef enum Form { FORM_DISC, FORM_BOX, FORM_CAPSULE, FORM_POLYGON } Form;

// Its centre of mass is at its origin.
typedef struct PlannedShape {
    Form form;
    Vec2 size; // a box's sides, or a capsule's length and radius
    Vec2 points[PLAN_CORNERS];
    int point_count;
} PlannedShape;

typedef struct PlannedBody {
    bool dropped;
    BodyDef def; // for a shape, the radius is that of a circle that holds it
    PlannedShape shape;
    int born;          // the tick at which it is made
    bool is_misplaced; // it may then overlap anything
    double growth;     // of its radius, in pixels a second, until Plan.busy_ticks
    Drive drive;       // for one that is fixed or pushes
} PlannedBody;

typedef struct PlannedJoint {
    bool dropped;
    JointDef def; // but for the bodies at its ends
    int a, b;     // in Plan.bodies, or -1 for the end's point
} PlannedJoint;

typedef struct Plan {
    uint64_t seed;
    Rng rng;
    WorldSettings settings;
    int tick_rate;
    int busy_ticks, ticks; // it is driven for the first, and then left alone
    bool settles;          // every body is damped, and there is time to come to rest

    // What the ingredients go by. Everything starts within `size` of the origin.
    double size, radius, speed;
    double radius_spread, density_spread; // the greatest ratios
    double most_bounce;
    bool enclosed;

    PlannedWall walls[PLAN_WALLS];
    PlannedBody bodies[PLAN_BODIES];
    PlannedJoint joints[PLAN_JOINTS];
    int wall_count, body_count, joint_count;
} Plan;

// ingredients.c
void plan_generate(Plan *plan, uint64_t seed);

// print.c: writes a scene that `orrery` plays.
void plan_print(const Plan *plan, FILE *file);

static inline bool drive_is_idle(const Drive *drive) {
    return drive->velocity.x == 0 && drive->velocity.y == 0 && drive->spin == 0;
}
