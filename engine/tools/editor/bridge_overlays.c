// What the physics knows, drawn over the scene.
#include "base/math/maths.h"
#include "sim/inspect.h"
#include "tools/editor/view.h"

enum { OVERLAY_BODY_LIMIT = 2000, CONTACT_LIMIT = 64, OVERLAY_PART_LIMIT = 10000 };

#define ARROW_SECONDS 0.2 // a velocity's arrow is as long as the body would move in this time
#define DIAL_RADIUS 22.0  // of a hinge's limits, in the layout's units

static Vec2 center_of_mass(const View *view, BodyId body) {
    return view_point_on(view, body, body_center_of_mass(view->world, body));
}

static Color faint(Color color) {
    color.a /= 4;
    return color;
}

static void draw_velocity(const View *view, BodyId body, const BodyPose *pose) {
    Vec2 reach = matrix_direction(&view->matrix, body_velocity(view->world, body));
    reach = vec2_scale(reach, ARROW_SECONDS);
    if (vec2_length(reach) < 2 * view->unit) return;

    Vec2 from = pose->has_shape ? center_of_mass(view, body) : pose->position;
    draw_arrow(view->list, from, vec2_add(from, reach), view->line, view->color);
}

static void draw_contacts(const View *view, BodyId body, const BodyPose *pose) {
    (void)pose;
    size_t count = 0;
    const Contact *contacts = query_contacts(view->world, body, &count);
    for (size_t i = 0; i < count && i < CONTACT_LIMIT; i++) {
        Vec2 point = view_point(view, contacts[i].point);
        Vec2 normal = vec2_normalized(matrix_direction(&view->matrix, contacts[i].normal));
        Vec2 tip = vec2_add_scaled(point, normal, 9 * view->unit);
        draw_line(view->list, point, tip, view->line, view->color);
        draw_circle(view->list, point, 2.5 * view->unit, view->color);
    }
}

static void draw_edge(const View *view, BodyId body, const BodyPose *pose) {
    if (pose->has_shape) {
        PlacedShape placed = view_placed_shape(view, body);
        view_draw_shape(view, &placed, view->line, view->color);
    } else {
        draw_ring(view->list, pose->position, pose->radius, view->line, view->color);
    }
}

static void draw_marked(const View *view, BodyId body, const BodyPose *pose) {
    if (pose->has_shape) {
        PlacedShape placed = view_placed_shape(view, body);
        view_draw_shape(view, &placed, 0, faint(view->color));
    } else {
        draw_circle(view->list, pose->position, pose->radius, faint(view->color));
    }
    draw_edge(view, body, pose);
}

// The centre of mass gets its usual sign, a ring with two quarters filled, which turns with the
// body.
static void draw_outline(const View *view, BodyId body, const BodyPose *pose) {
    draw_edge(view, body, pose);
    double radius = fmin(4.5 * view->unit, pose->radius / 2);
    if (radius < 2 * view->unit) return;

    Vec2 center = center_of_mass(view, body);
    Vec2 axis = matrix_direction(&view->matrix, maths_direction(pose->angle));
    double angle = maths_atan2(axis.y, axis.x);
    draw_circle(view->list, center, radius + view->unit, COLOR_BACKGROUND);
    draw_ring(view->list, center, radius, view->unit, view->color);
    for (int half = 0; half < 2; half++) {
        double from = angle + half * MATHS_TAU / 2;
        draw_arc(view->list, center, radius / 2, from, from + MATHS_TAU / 4, radius, view->color);
    }
}

static bool is_any(const World *world, BodyId body) {
    (void)world;
    (void)body;
    return true;
}

static bool is_moving(const World *world, BodyId body) {
    return vec2_length2(body_velocity(world, body)) > 0;
}

static bool is_sensor(const World *world, BodyId body) {
    return body_flag(world, body, BODY_SENSOR);
}

static bool is_solid(const World *world, BodyId body) {
    return body_flag(world, body, BODY_SOLID) && !is_sensor(world, body);
}

// Draws for those on the screen that `is_wanted`, and returns whether that was all of them.
static bool each_body(const View *view, bool (*is_wanted)(const World *, BodyId),
                      void (*draw)(const View *, BodyId, const BodyPose *)) {
    int drawn = 0;
    for (uint32_t i = 0, count = body_index_limit(view->world); i < count; i++) {
        BodyId body = body_at_index(view->world, i);
        if (!body.generation || !is_wanted(view->world, body)) continue;

        BodyPose pose = view_pose(view, body);
        if (!view_shows(view, &pose)) continue;

        if (drawn == OVERLAY_BODY_LIMIT) return false;
        draw(view, body, &pose);
        drawn++;
    }
    return true;
}

static void draw_sensor_walls(const View *view, Buffer *scratch) {
    for (uint32_t i = 0; i < wall_index_limit(view->world) && i < OVERLAY_PART_LIMIT; i++) {
        WallId wall = wall_at_index(view->world, i);
        if (!wall.generation) continue;
        WallDef def = wall_read(view->world, wall);
        if (def.sensor)
            view_draw_wall(view, wall, fmax(view->line, 2 * def.radius * view->zoom), scratch);
    }
}

static void draw_joint_limits(const View *view, JointId joint, const JointDef *def, Vec2 at) {
    double width = view->line;
    if (def->type != JOINT_HINGE) {
        Vec2 axis = matrix_direction(&view->matrix, def->axis);
        Vec2 stop = vec2_scale(vec2_perpendicular(vec2_normalized(axis)), 5 * view->unit);
        Vec2 ends[] = {vec2_add_scaled(at, axis, def->low), vec2_add_scaled(at, axis, def->high)};
        draw_line(view->list, ends[0], ends[1], width, view->color);
        for (int i = 0; i < 2; i++)
            draw_line(view->list, vec2_sub(ends[i], stop), vec2_add(ends[i], stop), width,
                      view->color);
        return;
    }

    // A dial, whose needle points at the body that swings. If that is `a`, it turns the other way.
    bool b_swings = def->b.body.generation;
    Vec2 arm = vec2_sub(center_of_mass(view, b_swings ? def->b.body : def->a.body), at);
    double angle = joint_angle(view->world, joint);
    double needle = vec2_length(arm) > view->unit ? maths_atan2(arm.y, arm.x) : angle;
    double sense = b_swings ? 1 : -1;
    double from = needle + sense * (def->low - angle);
    double to = needle + sense * (def->high - angle);

    double radius = DIAL_RADIUS * view->unit;
    draw_arc(view->list, at, radius / 2, from, to, radius, faint(view->color));
    draw_arc(view->list, at, radius, from, to, width, view->color);
    draw_line(view->list, at, vec2_add_scaled(at, maths_direction(needle), radius), width,
              view->color);
}

static void draw_joint(const View *view, JointId joint) {
    JointDef def = joint_read(view->world, joint);
    const JointEnd *ends[] = {&def.a, &def.b};
    Vec2 points[2];
    for (int end = 0; end < 2; end++) {
        BodyId body = ends[end]->body;
        points[end] = view_point_on(view, body, ends[end]->point);
        draw_circle(view->list, points[end], 3 * view->unit, view->color);

        // A hairline says which body an anchor is on.
        if (body.generation && ends[end]->anchored)
            draw_line(view->list, points[end], center_of_mass(view, body), 0.6 * view->unit,
                      view->color);
    }

    draw_line(view->list, points[0], points[1], view->line, view->color);
    if (def.has_limits) draw_joint_limits(view, joint, &def, points[0]);
}

static void draw_joints(const View *view) {
    for (uint32_t i = 0; i < joint_index_limit(view->world) && i < OVERLAY_PART_LIMIT; i++) {
        JointId joint = joint_at_index(view->world, i);
        if (joint.generation) draw_joint(view, joint);
    }
}

// Returns nothing, or how many bodies it drew if it had to leave some out.
static int draw_overlay(lua_State *lua) {
    enum { OUTLINES, VELOCITIES, CONTACTS, SENSORS, JOINTS, SLEEP };
    static const char *const NAMES[] = {"outlines", "velocities", "contacts", "sensors",
                                        "joints",   "sleep",      NULL};
    int overlay = luaL_checkoption(lua, 1, NULL, NAMES);

    View view;
    if (!view_begin(lua, &view)) return 0;
    view.color = bridge_check_color(lua, 2);

    bool is_whole = true;
    switch (overlay) {
    case OUTLINES: is_whole = each_body(&view, is_any, draw_outline); break;
    case VELOCITIES: is_whole = each_body(&view, is_moving, draw_velocity); break;
    case CONTACTS: is_whole = each_body(&view, is_solid, draw_contacts); break;
    case SENSORS:
        is_whole = each_body(&view, is_sensor, draw_marked);
        draw_sensor_walls(&view, &tools_of(lua)->scratch);
        break;
    case JOINTS: draw_joints(&view); break;
    default: is_whole = each_body(&view, body_asleep, draw_marked);
    }

    if (is_whole) return 0;
    lua_pushinteger(lua, OVERLAY_BODY_LIMIT);
    return 1;
}

void bridge_open_overlays(lua_State *lua) {
    static const luaL_Reg FUNCTIONS[] = {{"draw_overlay", draw_overlay}, {0}};
    luaL_setfuncs(lua, FUNCTIONS, 0);
}
