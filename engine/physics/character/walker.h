// A character while it is being moved through a world that stands still, and what it finds there:
// shape casts, overlaps and its ground.
//
// It rests at a distance of zero from what it touches, and nothing stops it until it would sink
// deeper than `slop`. So it passes over seams, and fits a gap of exactly its size.
#pragma once

#include "physics/step/step.h"

typedef struct Walker {
    Step *step;
    uint32_t index;
    Solid solid; // at rest at the origin
    Box box;     // that holds `solid`
    Vec2 position, velocity;

    Vec2 up;           // of length 1, or zero without gravity
    double least_lean; // the cosine of max_slope
    double step_height, slop;
    bool is_dropping;
    ARRAY(uint32_t) neighbours; // the bodies that it may run into
} Walker;

// Where a walker meets a wall or a body.
typedef struct Obstacle {
    uint32_t collider; // NO_INDEX for none
    uint32_t piece;
    double fraction; // of a cast's motion, at which they touch
    double depth;    // of an overlap
    Vec2 point;
    Vec2 normal;   // towards the walker
    Vec2 velocity; // of the obstacle, at the point
    bool is_ground;
} Obstacle;

// Sets of these choose what a search may find.
enum {
    OBSTACLES_STILL = 1 << 0,  // walls and fixed bodies at rest
    OBSTACLES_MOVING = 1 << 1, // the same in motion
    OBSTACLES_LOOSE = 1 << 2,
    OBSTACLES_CHARACTERS = 1 << 3,
    OBSTACLES_FIRM = OBSTACLES_STILL | OBSTACLES_MOVING,
    OBSTACLES_ALL = OBSTACLES_FIRM | OBSTACLES_LOOSE | OBSTACLES_CHARACTERS,
};

// Which one of those a collider is.
unsigned obstacle_sort(const World *world, uint32_t collider);

static inline bool obstacle_exists(const Obstacle *obstacle) {
    return obstacle->collider != NO_INDEX;
}

// It will go no further than `travel` from where its body is. Its list is in the step's scratch.
Walker walker_begin(Step *step, uint32_t index, Vec2 up, double travel);

// The first obstacle on a straight move. Without one, the fraction is 1.
Obstacle walker_cast(const Walker *walker, Vec2 motion, unsigned sorts);
// The same for a move so short that it finds only what is touched.
Obstacle walker_feel(const Walker *walker, Vec2 direction);
// The deepest overlap. It leaves out the characters that have yet to move in this step.
Obstacle walker_find_overlap(const Walker *walker, unsigned sorts);
// Of the moving walls and fixed bodies that will run into it during the step, the one that pushes
// it furthest, which is by `depth`. Call it before they have moved.
Obstacle walker_find_striker(const Walker *walker, uint32_t ignored);
// Whether a one-way wall would hold it up, were it not dropping.
bool walker_is_on_one_way(const Walker *walker);
