// The world as the window shows it: picking bodies and walls, and drawing over them.
#include "base/math/maths.h"
#include "draw/motion.h"
#include "sim/clamp.h"
#include "sim/inspect.h"
#include "tools/editor/bridge.h"

#include <string.h>

enum { OVERLAY_BODY_LIMIT = 2000, CONTACT_LIMIT = 64, OVERLAY_PART_LIMIT = 10000 };

#define ARROW_SECONDS 0.2 // a velocity's arrow is as long as the body would move in this time
#define PICKING_REACH 8.0 // in the layout's units

// How the world lies in the window on this frame, and what to draw over it with.
typedef struct View {
    DrawList *list;
    const World *world;
    Matrix matrix; // from the world to the window's pixels
    Letterbox box; // the scene's part of the window
    double zoom;   // pixels to a unit of the world
    double unit;   // pixels to a unit of the layout
    double line;   // an overlay's line width, in pixels
    double alpha;  // how far the frame is from the previous tick to this one
    Color color;
} View;

// False when there is nothing to see.
static bool view_begin(lua_State *lua, View *view) {
    Tools *tools = tools_of(lua);
    const DrawList *frame = timeline_frame(tools->timeline);
    if (!frame || !bridge_has_game(lua)) return false;

    Letterbox box = letterbox_fit_inside(tools->overlay.width, tools->overlay.height,
                                         tools->output.inset, frame->width, frame->height);
    if (box.width == 0) return false;

    // Follow the renderer's interpolation, or overlays would run ahead of the bodies.
    const DrawList *previous = timeline_previous_frame(tools->timeline);
    double alpha = previous ? tools->timings.alpha : 1;
    Vec2 screen = {frame->width, frame->height};
    Matrix camera = camera_matrix(motion_camera(frame, previous, alpha), screen);
    Matrix place = matrix_place((Vec2){box.x, box.y}, 0, (double)box.width / frame->width);

    *view = (View){
        .list = &tools->overlay,
        .world = sim_world(bridge_sim(lua)),
        .matrix = matrix_multiply(&place, &camera),
        .box = box,
        .unit = tools->scale,
        .line = 1.5 * tools->scale,
        .alpha = alpha,
    };
    view->zoom = vec2_length(view->matrix.x_axis);
    return true;
}

static Vec2 view_point(const View *view, Vec2 point) {
    return matrix_point(&view->matrix, point);
}

// Its position and radius are in pixels.
static BodyPose view_pose(const View *view, BodyId body) {
    BodyPose pose;
    body_read_poses(view->world, body.index, 1, &pose);
    pose.position = view_point(view, vec2_lerp(pose.previous_position, pose.position, view->alpha));
    pose.radius *= (float)view->zoom;
    return pose;
}

static bool view_shows(const View *view, const BodyPose *pose) {
    Vec2 half = {view->box.width / 2.0, view->box.height / 2.0};
    Vec2 offset = vec2_sub(pose->position, vec2_add((Vec2){view->box.x, view->box.y}, half));
    return fabs(offset.x) < half.x + pose->radius && fabs(offset.y) < half.y + pose->radius;
}

// The place in the world of the pointer that is given as the first two arguments.
static Vec2 check_pointer(lua_State *lua, const View *view) {
    Vec2 offset = vec2_sub(bridge_check_point(lua, 1), view->matrix.origin);

    // The matrix only turns and scales, so its inverse is its transpose over the zoom squared.
    Vec2 point = {vec2_dot(offset, view->matrix.x_axis), vec2_dot(offset, view->matrix.y_axis)};
    return game_clamp_point(vec2_scale(point, 1 / (view->zoom * view->zoom)));
}

static double picking_reach(const View *view) {
    return fmin(PICKING_REACH * view->unit / view->zoom, PHYSICS_MAX_RADIUS);
}

// Of the bodies at or near the pointer, the one whose centre is nearest, so that a wide sensor
// hides nothing.
static int body_at(lua_State *lua) {
    View view;
    if (!view_begin(lua, &view)) return 0;

    Vec2 point = check_pointer(lua, &view);
    size_t count = 0;
    const BodyId *bodies = query_within(view.world, point, picking_reach(&view), NULL, &count);

    double least = INFINITY;
    uint64_t best = 0;
    for (size_t i = 0; i < count; i++) {
        double score = vec2_distance(point, body_position(view.world, bodies[i]));
        if (score >= least) continue;
        least = score;
        best = body_serial(view.world, bodies[i]);
    }

    if (best == 0) return 0;
    lua_pushinteger(lua, (lua_Integer)best);
    return 1;
}

static int wall_at(lua_State *lua) {
    View view;
    if (!view_begin(lua, &view)) return 0;
    WallId wall = query_wall_at(view.world, check_pointer(lua, &view), picking_reach(&view));
    if (!wall.generation) return 0;

    lua_pushinteger(lua, (lua_Integer)wall_serial(view.world, wall));
    return 1;
}

static int scene_box(lua_State *lua) {
    View view;
    if (!view_begin(lua, &view)) return 0;

    lua_createtable(lua, 0, 4);
    table_set_number(lua, "x", view.box.x / view.unit);
    table_set_number(lua, "y", view.box.y / view.unit);
    table_set_number(lua, "w", view.box.width / view.unit);
    table_set_number(lua, "h", view.box.height / view.unit);
    return 1;
}

static int place_scene(lua_State *lua) {
    Tools *tools = tools_of(lua);
    Vec2 least = bridge_check_point(lua, 1);
    Vec2 most = vec2_add(least, bridge_check_point(lua, 3));

    tools->inset = (Inset){
        .left = (int)round(least.x),
        .top = (int)round(least.y),
        .right = tools->overlay.width - (int)round(most.x),
        .bottom = tools->overlay.height - (int)round(most.y),
    };
    return 0;
}

static int body_place(lua_State *lua) {
    View view;
    if (!view_begin(lua, &view)) return 0;
    BodyId body = sim_find_body(bridge_sim(lua), (uint64_t)luaL_checkinteger(lua, 1));
    if (!body.generation) return 0;

    BodyPose pose = view_pose(&view, body);
    lua_pushnumber(lua, pose.position.x / view.unit);
    lua_pushnumber(lua, pose.position.y / view.unit);
    lua_pushnumber(lua, pose.radius / view.unit);
    return 3;
}

// draw_path(points, color, width, stride): a line through packed world points, with a dot on every
// `stride`th.
static int draw_path(lua_State *lua) {
    size_t size = 0;
    const char *packed = luaL_checklstring(lua, 1, &size);
    Color color = bridge_check_color(lua, 2);
    size_t count = size / sizeof(Vec2);
    size_t stride = (size_t)luaL_checkinteger(lua, 4);

    View view;
    if (count < 2 || stride < 1 || !view_begin(lua, &view)) return 0;
    double width = luaL_checknumber(lua, 3) * view.unit;

    // The copy can be written to, and is aligned as a Lua string need not be.
    Buffer *scratch = &tools_of(lua)->scratch;
    buffer_clear(scratch);
    buffer_append(scratch, packed, size);
    Vec2 *points = (Vec2 *)(void *)scratch->data;
    for (size_t i = 0; i < count; i++) points[i] = view_point(&view, points[i]);

    draw_polyline(view.list, points, count, false, width, color);
    for (size_t i = stride; i < count; i += stride)
        draw_circle(view.list, points[i], width * 1.5, color);
    return 0;
}

static void draw_velocity(const View *view, BodyId body, const BodyPose *pose) {
    Vec2 reach = matrix_direction(&view->matrix, body_velocity(view->world, body));
    reach = vec2_scale(reach, ARROW_SECONDS);
    if (vec2_length(reach) < 2 * view->unit) return;
    draw_arrow(view->list, pose->position, vec2_add(pose->position, reach), view->line,
               view->color);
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

static void draw_marked(const View *view, BodyId body, const BodyPose *pose) {
    (void)body;
    Color fill = view->color;
    fill.a /= 4;
    draw_circle(view->list, pose->position, pose->radius, fill);
    draw_ring(view->list, pose->position, pose->radius, view->line, view->color);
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

static void draw_wall(const View *view, WallId wall, double width, Buffer *scratch) {
    WallGeometry shape = wall_geometry(view->world, wall);
    Vec2 origin = vec2_lerp(shape.previous_position, shape.position, view->alpha);
    Vec2 turn = maths_direction(shape.angle);

    buffer_resize(scratch, shape.count * sizeof(Vec2));
    Vec2 *points = (Vec2 *)(void *)scratch->data;
    for (size_t i = 0; i < shape.count; i++)
        points[i] = view_point(view, vec2_add(origin, vec2_rotate(shape.points[i], turn)));

    draw_polyline(view->list, points, shape.count, shape.shape != WALL_CHAIN, width, view->color);
}

static void draw_sensor_walls(const View *view, Buffer *scratch) {
    for (uint32_t i = 0; i < wall_index_limit(view->world) && i < OVERLAY_PART_LIMIT; i++) {
        WallId wall = wall_at_index(view->world, i);
        if (!wall.generation) continue;
        WallDef def = wall_read(view->world, wall);
        if (def.sensor)
            draw_wall(view, wall, fmax(view->line, 2 * def.radius * view->zoom), scratch);
    }
}

static int outline_wall(lua_State *lua) {
    View view;
    if (!view_begin(lua, &view)) return 0;
    WallId wall = sim_find_wall(bridge_sim(lua), (uint64_t)luaL_checkinteger(lua, 1));
    view.color = bridge_check_color(lua, 2);
    double width = luaL_checknumber(lua, 3) * view.unit;
    if (wall.generation) draw_wall(&view, wall, width, &tools_of(lua)->scratch);
    return 0;
}

static void draw_joints(const View *view) {
    for (uint32_t i = 0; i < joint_index_limit(view->world) && i < OVERLAY_PART_LIMIT; i++) {
        JointId joint = joint_at_index(view->world, i);
        if (!joint.generation) continue;

        JointDef def = joint_read(view->world, joint);
        const JointEnd *ends[] = {&def.a, &def.b};
        Vec2 points[2];
        for (int end = 0; end < 2; end++) {
            points[end] = ends[end]->body.generation ? view_pose(view, ends[end]->body).position
                                                     : view_point(view, ends[end]->point);
            draw_circle(view->list, points[end], 3 * view->unit, view->color);
        }
        draw_line(view->list, points[0], points[1], view->line, view->color);
    }
}

// Returns nothing, or how many bodies it drew if it had to leave some out.
static int draw_overlay(lua_State *lua) {
    enum { VELOCITIES, CONTACTS, SENSORS, JOINTS, SLEEP };
    static const char *const NAMES[] = {"velocities", "contacts", "sensors",
                                        "joints",     "sleep",    NULL};
    int overlay = luaL_checkoption(lua, 1, NULL, NAMES);

    View view;
    if (!view_begin(lua, &view)) return 0;
    view.color = bridge_check_color(lua, 2);

    bool is_whole = true;
    switch (overlay) {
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

void bridge_open_world(lua_State *lua) {
    static const luaL_Reg FUNCTIONS[] = {
        {"body_at", body_at},           {"body_place", body_place},     {"wall_at", wall_at},
        {"outline_wall", outline_wall}, {"place_scene", place_scene},   {"scene_box", scene_box},
        {"draw_path", draw_path},       {"draw_overlay", draw_overlay}, {0}};
    luaL_setfuncs(lua, FUNCTIONS, 0);
}
