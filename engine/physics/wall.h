// Walls: chains of segments, solid boxes and the world's bounds. Nothing pushes a wall; it moves
// by the velocity and spin that it is given, and carries what rests on it.
#pragma once

#include "physics/types.h"

typedef enum WallShape {
    WALL_CHAIN,
    WALL_LOOP,   // a closed chain, hollow
    WALL_BOX,    // solid
    WALL_BOUNDS, // a box that no solid, moving body gets out of; its pose and motion are ignored
    WALL_CONVEX, // a solid, strictly convex polygon, wound from +x towards +y
} WallShape;

enum { WALL_MAX_CORNERS = 32 }; // of a convex one

// Whether its points are the corners of one solid piece.
static inline bool wall_shape_is_filled(WallShape shape) {
    return shape == WALL_BOX || shape == WALL_CONVEX;
}

// What can be changed after creation.
typedef struct WallDef {
    Vec2 position; // the pivot
    double angle;
    Vec2 velocity;
    double spin;
    double radius; // half the thickness of a chain; rounds and grows a box
    double bounce, friction;
    int layer;
    bool one_way; // stops only what comes from above, in the wall's own frame
    bool sensor;
    bool reports; // its touches are queued
} WallDef;

WallDef wall_defaults(void);
// `points` are in world coordinates, as they lie at angle 0; the wall turns about def->position.
// A chain or loop has one point or more. A box or the bounds has two: its least and its greatest
// corner. There is one set of bounds: creating another removes the last.
WallId wall_create(World *world, const WallDef *def, WallShape shape, const Vec2 *points,
                   size_t count);
// Queues a leave for each reported touch. Ignores a dead handle.
void wall_remove(World *world, WallId wall);
bool wall_alive(const World *world, WallId wall);
uint64_t wall_serial(const World *world, WallId wall);
WallDef wall_read(const World *world, WallId wall);
// A new position or angle is a jump: it carries and strikes nothing on the way.
void wall_write(World *world, WallId wall, const WallDef *def);
// Null when there are none.
WallId wall_bounds(const World *world);
// Puts other bounds in force, or with null none. Put the last back, or remove them, before a step.
void wall_use_bounds(World *world, WallId bounds);
// Gives a wall the points of another of its sort, and a new pivot. It is a jump, as in wall_write.
bool wall_reshape(World *world, WallId wall, WallId model, Vec2 position);

// A compound wall, such as a map's tiles, stands still and is made of parts that come and go. Each
// part is a wall with the compound's definition, but touches and queries name only the compound, so
// passing from one part to the next is neither a hit nor a leave. The compound's own geometry is a
// single point, which blocks nothing. Remove its parts before it.
WallId wall_create_compound(World *world, const WallDef *def);
WallId wall_create_part(World *world, WallId compound, WallShape shape, const Vec2 *points,
                        size_t count);
// Cuts a polygon, in either winding, into the outlines of convex walls. False, with none visited,
// if it has no inside, crosses or touches itself, or has more than SHAPE_MAX_POINTS points.
typedef void CornersVisitor(void *context, const Vec2 *corners, size_t count);
bool wall_cut_polygon(const Vec2 *points, size_t count, CornersVisitor *visit, void *context);
// The compound that a wall is a part of, or else the wall itself.
WallId wall_whole(const World *world, WallId wall);

// A point lies at position + vec2_rotate(point, maths_direction(angle)).
typedef struct WallGeometry {
    WallShape shape;
    const Vec2 *points; // a box or the bounds has four; valid until the wall is removed
    size_t count;
    Vec2 position, previous_position;
    double angle, previous_angle;
    double radius;
} WallGeometry;

WallGeometry wall_geometry(const World *world, WallId wall);

uint32_t wall_count(const World *world);
uint32_t wall_index_limit(const World *world);
// Null for an index that is free.
WallId wall_at_index(const World *world, uint32_t index);
// The first index from this one on that is not a part's. It passes quickly over any number of them.
uint32_t wall_skip_parts(const World *world, uint32_t index);
// The same, but it stops at a part that has changed since the last step. Parts stand still, so a
// step need not look at the rest.
uint32_t wall_skip_settled(const World *world, uint32_t index);
