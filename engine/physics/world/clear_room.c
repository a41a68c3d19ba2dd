#include "physics/world/clear_room.h"

#include "physics/world/piece.h"

enum { FEW_PIECES = 64 };

// In pixels: covers the rounding of a side, anywhere in the world.
#define SIDE_MARGIN 1e-5

static double shared_area(Box a, Box b) {
    return positive_part(lesser(a.high.x, b.high.x) - greater(a.low.x, b.low.x)) *
           positive_part(lesser(a.high.y, b.high.y) - greater(a.low.y, b.low.y));
}

// What is left of the room on the best side of an obstacle.
static Box cut_room(Box room, Box obstacle, Box wanted) {
    if (!box_overlaps(room, obstacle)) return room;

    Box sides[4] = {room, room, room, room};
    sides[0].high.x = obstacle.low.x;
    sides[1].high.y = obstacle.low.y;
    sides[2].low.x = obstacle.high.x;
    sides[3].low.y = obstacle.high.y;

    int best = 0;
    for (int side = 1; side < 4; side++)
        if (shared_area(sides[side], wanted) > shared_area(sides[best], wanted)) best = side;
    return sides[best];
}

static Box find_box(const World *world, Box wanted, double lookahead) {
    // Kept near what is wanted, so that single precision can hold it.
    Box room = box_grown(wanted, 4 * vec2_taxicab(vec2_sub(wanted.high, wanted.low)));

    uint32_t pieces = 0;
    for (uint32_t index = 0; index < world->walls.limit; index++) {
        const Wall *wall = world_wall(world, index);
        if (!slot_in_use(&wall->slot)) continue;

        pieces += piece_count(wall);
        if (pieces > FEW_PIECES) return (Box){0};
        for (uint32_t piece = 0; piece < piece_count(wall); piece++)
            room = cut_room(room, piece_box(wall, piece, lookahead), wanted);
    }
    return room;
}

// A convex piece lies behind its tangent at the point that is nearest to `middle`. Returns the
// number of sides, or 0 if there would be too many.
static uint32_t find_sides(const World *world, Vec2 middle, double wall_travel, HalfPlane *sides) {
    uint32_t count = 0;
    for (uint32_t index = 0; index < world->walls.limit; index++) {
        const Wall *wall = world_wall(world, index);
        if (!slot_in_use(&wall->slot)) continue;
        if (count + piece_count(wall) > CLEAR_ROOM_SIDES) return 0;

        double margin = SIDE_MARGIN + (wall_is_moving(wall) ? wall_travel : 0);
        for (uint32_t piece = 0; piece < piece_count(wall); piece++) {
            Face face = piece_face(world, index, piece, middle, 0);
            sides[count++] = (HalfPlane){face.normal, vec2_dot(face.normal, face.point) + margin};
        }
    }
    return count;
}

void clear_room_find(ClearRoom *room, const World *world, Box wanted, double lookahead,
                     double wall_travel) {
    room->box = find_box(world, wanted, lookahead);

    // Nothing fits the bounds better than a box.
    bool has_other_walls = world->walls.count > (world->bounds != NO_INDEX);
    Vec2 middle = vec2_lerp(wanted.low, wanted.high, 0.5);
    room->side_count = has_other_walls ? find_sides(world, middle, wall_travel, room->sides) : 0;
}
