// The geometry of walls. A wall is made of convex pieces: a chain of capsules, a box or a polygon
// of itself, and the bounds of four half-planes. Times count from the wall's present pose.
#pragma once

#include "physics/core/convex_motion.h"
#include "physics/world/world.h"

// The point of a piece that is nearest to some centre.
typedef struct Face {
    Vec2 point;
    Vec2 normal;     // out of the wall
    double distance; // from the surface to the centre; negative inside
    uint32_t wall, piece;
    bool corner; // the point is on an end or a corner
    bool open;   // it is on the side of a one-way wall that lets things through
} Face;

uint32_t piece_count(const Wall *wall);
// Holds the piece throughout the next `lookahead` seconds.
Box piece_box(const Wall *wall, uint32_t piece, double lookahead);
Face piece_face(const World *world, uint32_t wall, uint32_t piece, Vec2 center, double time);
// Towards the side on which a one-way wall stops things.
Vec2 piece_up(const Wall *wall, uint32_t piece);
// The velocity of the wall's material at a point.
Vec2 piece_velocity(const Wall *wall, Vec2 point, double time);

// Room for the arrays of a wall's piece.
typedef struct PieceStorage {
    Vec2 points[4], normals[WALL_MAX_CORNERS], onward[2];
} PieceStorage;

// A piece as it lies and moves at `time`. A half-plane is a box too large to get round.
MovingConvex piece_convex(const Wall *wall, uint32_t piece, double time, PieceStorage *storage);

// A question for piece_time_to_reach.
typedef struct Approach {
    uint32_t wall, piece;
    Path path;         // at `start`
    double start, end; // times
    double distance;
    bool frozen; // take the wall as standing still
} Approach;

// The time of impact: how long after `start` the path first comes within `distance` of the piece,
// or NEVER if not by `end`. Where it grazes a turning wall, the answer may be early.
double piece_time_to_reach(const World *world, const Approach *approach);
