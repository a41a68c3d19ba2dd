// Walls and joints into the draw list.
#include "sim/entities/joints.h"
#include "sim/entities/parts.h"
#include "sim/entities/walls.h"
#include "sim/frame/picture.h"

#define THIN_LINE 2.0
#define COIL_WIDTH 5.0
enum { COIL_POINTS = 16 };

static void draw_wall(DrawList *list, const World *world, const WallObject *wall) {
    WallGeometry geometry = wall_geometry(world, wall->id);
    DrawBody frame = {.pos = geometry.position, .previous = geometry.previous_position};

    // Whole turns come off both angles alike, so that they stay precise as floats.
    double turns = floor(geometry.angle / MATHS_TAU) * MATHS_TAU;
    frame.angle = (float)(geometry.angle - turns);
    frame.previous_angle = (float)(geometry.previous_angle - turns);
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

static void draw_joint(DrawList *list, const World *world, const JointObject *joint) {
    JointDef def = joint_read(world, joint->id);
    list->site = (uint32_t)joint->part.serial | UINT32_C(1) << 31;
    if (def.type != JOINT_SPRING) {
        draw_line(list, def.a.point, def.b.point, THIN_LINE, joint->part.color);
        return;
    }

    // A zigzag, with a straight lead at each end.
    Vec2 side = vec2_perpendicular(vec2_normalized(vec2_sub(def.b.point, def.a.point)));
    Vec2 points[COIL_POINTS];
    for (int i = 0; i < COIL_POINTS; i++) {
        bool is_lead = i < 2 || i >= COIL_POINTS - 2;
        double offset = is_lead ? 0 : COIL_WIDTH * (i % 2 * 2 - 1);
        points[i] = vec2_add_scaled(vec2_lerp(def.a.point, def.b.point, i / (COIL_POINTS - 1.0)),
                                    side, offset);
    }
    draw_polyline(list, points, COIL_POINTS, false, THIN_LINE, joint->part.color);
}

void picture_draw_parts(lua_State *lua) {
    const World *world = world_of(lua);
    DrawList *list = sim_of(lua)->canvas;
    const uint32_t limits[] = {wall_index_limit(world), joint_index_limit(world)};

    for (RegistrySlot slot = SLOT_WALLS; slot <= SLOT_JOINTS; slot++) {
        for (uint32_t i = 0; i < limits[slot - SLOT_WALLS]; i++) {
            slot_get_at(lua, slot, i);
            const Part *part = lua_touserdata(lua, -1);
            lua_pop(lua, 1);
            if (!part || !part->visible) continue;

            draw_plane(list, DRAW_PLANE_BODIES);
            list->site = 0;
            list->pen.z = part->z;
            if (slot == SLOT_WALLS)
                draw_wall(list, world, (const WallObject *)part);
            else
                draw_joint(list, world, (const JointObject *)part);
        }
    }
}
