// Walls into the draw list.
#include "sim/entities/walls.h"
#include "sim/frame/picture.h"

#define THIN_LINE 2.0

DrawBody picture_wall_frame(const WallGeometry *geometry) {
    DrawBody frame = {.pos = geometry->position, .previous = geometry->previous_position};

    // Whole turns come off both angles alike, so that they stay precise as floats.
    double turns = floor(geometry->angle / MATHS_TAU) * MATHS_TAU;
    frame.angle = (float)(geometry->angle - turns);
    frame.previous_angle = (float)(geometry->previous_angle - turns);
    return frame;
}

static void draw_wall(DrawList *list, const World *world, const WallObject *wall) {
    WallGeometry geometry = wall_geometry(world, wall->id);
    DrawBody frame = picture_wall_frame(&geometry);
    if (!draw_body_frame(list, wall->part.serial, &frame)) return;

    Color color = wall->part.color;
    if (wall->def.sensor) color.a /= 3;
    if (geometry.shape == WALL_BOX) {
        const Vec2 *corners = geometry.points;
        Vec2 least = {fmin(corners[0].x, corners[2].x) - geometry.radius,
                      fmin(corners[0].y, corners[2].y) - geometry.radius};
        DrawRect rect = {least.x, least.y, fabs(corners[2].x - corners[0].x) + 2 * geometry.radius,
                         fabs(corners[2].y - corners[0].y) + 2 * geometry.radius};
        draw_rect(list, rect, geometry.radius, 0, color);
    } else {
        draw_polyline(list, geometry.points, geometry.count, geometry.shape != WALL_CHAIN,
                      fmax(2 * geometry.radius, THIN_LINE), color);
    }
}

void picture_draw_walls(lua_State *lua) {
    const World *world = world_of(lua);
    uint32_t limit = wall_index_limit(world);
    for (uint32_t i = wall_skip_parts(world, 0); i < limit; i = wall_skip_parts(world, i + 1)) {
        const Part *part = picture_begin_part(lua, SLOT_WALLS, i);
        if (part) draw_wall(sim_of(lua)->list, world, (const WallObject *)part);
    }
}
