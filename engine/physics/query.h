// Questions about where things are. They see every change made so far, and change nothing.
//
// A list that is returned belongs to the workspace, and is valid until the next query or step.
#pragma once

#include "physics/types.h"

enum { QUERY_TAGS = 64 };

// Decides what a query may find; a NULL filter accepts all. `accept` may read the world, but must
// return normally, without changing or querying it. Sensors and bodies that are not solid are
// offered like any other.
typedef struct QueryFilter {
    bool (*accept)(void *context, Collider collider);
    void *context;
    // A bit for each layer and each tag whose bodies `accept` would refuse. These are optional, and
    // let a search pass a crowd of such bodies without looking at each.
    uint64_t refused_layers, refused_tags;
} QueryFilter;

// The body that holds the point: of several, the newest.
BodyId query_at(const World *world, Vec2 point, const QueryFilter *filter);
// The bodies that overlap a circle, oldest first. Touching is not overlapping.
const BodyId *query_within(const World *world, Vec2 center, double radius,
                           const QueryFilter *filter, size_t *count);
// The body whose edge is nearest, or that the point is deepest in: of equals, the oldest.
BodyId query_nearest(const World *world, Vec2 point, const QueryFilter *filter);
// Of the walls that overlap a circle, the one whose surface is nearest to its centre.
WallId query_wall_at(const World *world, Vec2 center, double radius);
// Visits each piece of a wall that may reach into a box, in no defined order. A piece of a chain or
// a loop is the segment from that point to the next, and a box is one piece. A compound's parts are
// given as themselves. `visit` is bound by the same rules as a filter.
typedef void WallPieceVisitor(void *context, WallId wall, uint32_t piece);
void query_wall_pieces(const World *world, Vec2 low, Vec2 high, WallPieceVisitor *visit,
                       void *context);
// Whether a circle overlaps any body or wall, or reaches outside the bounds.
bool query_overlaps(const World *world, Vec2 center, double radius, const QueryFilter *filter);

typedef struct CastHit {
    Collider other;
    Vec2 point;      // on the surface of `other`
    Vec2 normal;     // out of `other`
    double distance; // that the ray, or the circle's centre, has travelled
} CastHit;

// The first body or wall met by a circle moving from `from` to `to`; radius 0 casts a ray. It
// skips what it starts inside, and one-way walls from their open side.
bool query_cast(const World *world, Vec2 from, Vec2 to, double radius, const QueryFilter *filter,
                CastHit *hit);

typedef struct Contact {
    Collider other;
    Vec2 point;
    Vec2 normal;  // towards the body asked about
    double depth; // 0 or more
} Contact;

// What a body touches now, asleep or not, oldest first. A wall appears once for each face that is
// touched. Sensors are left out, but a sensor's own list is what it overlaps.
const Contact *query_contacts(const World *world, BodyId body, size_t *count);

// Between these two, queries find only what was made after the first, which returns the last serial
// that it hides.
uint64_t query_hide_all(World *world);
// Lets queries find one compound wall again, with all its parts.
void query_show_compound(World *world, WallId compound);
void query_show_all(World *world);
