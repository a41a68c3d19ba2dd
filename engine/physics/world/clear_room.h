// Room that no wall reaches into during a step. What stays within it need not search for walls.
#pragma once

#include "physics/world/world.h"

enum { CLEAR_ROOM_SIDES = 8 };

// Either of its two parts is clear by itself. Zero is no room.
typedef struct ClearRoom {
    Box box; // may be inside out, and then contains nothing

    // A convex polygon with a side for each piece of wall, if those are few. A box is quicker to
    // test, but fits badly between long walls that slant.
    HalfPlane sides[CLEAR_ROOM_SIDES];
    uint32_t side_count;
} ClearRoom;

// Holds as much of `wanted` as is quickly found, for the next `lookahead` seconds. In that time no
// point of a wall goes further than `wall_travel`.
void clear_room_find(ClearRoom *room, const World *world, Box wanted, double lookahead,
                     double wall_travel);

static inline bool clear_room_contains(const ClearRoom *room, Box box) {
    if (box_contains(room->box, box)) return true;

    bool is_inside = room->side_count > 0;
    for (const HalfPlane *side = room->sides; side < room->sides + room->side_count; side++) {
        double least = lesser(side->normal.x * box.low.x, side->normal.x * box.high.x) +
                       lesser(side->normal.y * box.low.y, side->normal.y * box.high.y);
        is_inside &= least > side->offset;
    }
    return is_inside;
}
