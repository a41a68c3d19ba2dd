// Move and slide: takes a walker along its motion, up slopes and steps, and along walls.
#pragma once

#include "physics/character/walker.h"

typedef struct Walk {
    Vec2 motion;      // what is left of it
    bool is_grounded; // it keeps to the ground

    // A rehearsal reports nothing, and carries on into the first loose body that stops it.
    bool is_rehearsal;
    Obstacle pushed; // that body

    Obstacle ground; // where it ends
} Walk;

// Moves the walker, and takes from its velocity what its obstacles stop.
void walk_run(Walker *walker, Walk *walk);
// Moves it along the obstacles of those sorts, and leaves its velocity alone.
void walk_shove(Walker *walker, Vec2 motion, unsigned sorts);
// Moves it out of the walls and fixed bodies.
void walk_out_of_walls(Walker *walker);
// Moves it out of the other bodies, as far as their masses call for and the walls allow.
void walk_out_of_bodies(Walker *walker);
// Notes a touch, which is a hit unless it is open already.
void walk_report(const Walker *walker, const Obstacle *obstacle);
