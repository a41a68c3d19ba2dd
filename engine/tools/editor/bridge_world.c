// Picking bodies and walls in the window, and drawing their outlines and ghosts.
#include "sim/clamp.h"
#include "sim/inspect.h"
#include "tools/editor/view.h"

#include <string.h>

#define PICKING_REACH 8.0 // in the layout's units
#define RING_GAP 4.0      // between a disc and its outline, likewise
#define GHOST_WIDTH 1.3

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

static bool is_not_a_sensor(void *context, Collider collider) {
    return !body_flag(context, collider.body, BODY_SENSOR);
}

// Of the bodies at or near the pointer, the one whose centre is nearest, so that a wide sensor
// hides nothing. A shape's centre may be far from all of it, so among shapes, what is under the
// pointer comes first.
static int body_at(lua_State *lua) {
    View view;
    if (!view_begin(lua, &view)) return 0;

    Vec2 point = check_pointer(lua, &view);
    size_t count = 0;
    const BodyId *bodies = query_within(view.world, point, picking_reach(&view), NULL, &count);

    double least = INFINITY;
    uint64_t best = 0;
    bool any_has_shape = false;
    for (size_t i = 0; i < count; i++) {
        any_has_shape |= body_shape(view.world, bodies[i]) != NULL;
        double score = vec2_distance(point, body_position(view.world, bodies[i]));
        if (score >= least) continue;
        least = score;
        best = body_serial(view.world, bodies[i]);
    }

    QueryFilter filter = {.accept = is_not_a_sensor, .context = (void *)view.world};
    BodyId under = any_has_shape ? query_at(view.world, point, &filter) : (BodyId){0};
    if (under.generation) best = body_serial(view.world, under);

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

static int push_point(lua_State *lua, Vec2 point) {
    lua_pushnumber(lua, point.x);
    lua_pushnumber(lua, point.y);
    return 2;
}

static int to_world(lua_State *lua) {
    View view;
    return view_begin(lua, &view) ? push_point(lua, check_pointer(lua, &view)) : 0;
}

static int to_window(lua_State *lua) {
    View view;
    if (!view_begin(lua, &view)) return 0;
    Vec2 point = view_point(&view, (Vec2){luaL_checknumber(lua, 1), luaL_checknumber(lua, 2)});
    return push_point(lua, vec2_scale(point, 1 / view.unit));
}

static void push_point_table(lua_State *lua, Vec2 point) {
    lua_createtable(lua, 0, 2);
    table_set_number(lua, "x", point.x);
    table_set_number(lua, "y", point.y);
}

// Sets `points` and `drift` in the table on top, for a wall that the layout put at `place`.
static void describe_wall(lua_State *lua, const World *world, WallId wall, Vec2 place) {
    WallGeometry shape = wall_geometry(world, wall);
    bool is_box = shape.shape == WALL_BOX || shape.shape == WALL_BOUNDS;
    Vec2 pivot = is_box ? vec2_sub(place, shape.points[0]) : place;
    table_set_flag(lua, "has_handles", !is_box && shape.angle == 0);
    push_point_table(lua, vec2_sub(shape.position, pivot));
    lua_setfield(lua, -2, "drift");

    lua_newtable(lua);
    for (size_t i = 0; i < (is_box ? 1 : shape.count); i++) {
        push_point_table(lua, vec2_add(pivot, shape.points[i]));
        table_append(lua, -2);
    }
    lua_setfield(lua, -2, "points");
}

static void describe_body(lua_State *lua, const World *world, BodyId body, Vec2 place) {
    push_point_table(lua, vec2_sub(body_position(world, body), place));
    lua_setfield(lua, -2, "drift");

    lua_newtable(lua);
    push_point_table(lua, place);
    table_append(lua, -2);
    lua_setfield(lua, -2, "points");
}

static int placement(lua_State *lua) {
    if (!bridge_has_game(lua)) return 0;
    const Sim *sim = bridge_sim(lua);
    uint64_t id = (uint64_t)luaL_checkinteger(lua, 1);
    BodyId body = sim_find_body(sim, id);
    WallId wall = body.generation ? (WallId){0} : sim_find_wall(sim, id);

    SimPlacement found;
    if (!(body.generation || wall.generation) || !sim_find_placement(sim, id, &found)) {
        lua_pushnil(lua);
        lua_pushboolean(lua, !sim_knows_placements(sim));
        return 2;
    }

    lua_newtable(lua);
    table_set_flag(lua, "is_body", body.generation != 0);
    if (body.generation)
        describe_body(lua, sim_world(sim), body, found.place);
    else
        describe_wall(lua, sim_world(sim), wall, found.place);

    lua_newtable(lua);
    for (int i = 0; i < SIM_CALLER_LIMIT && found.callers[i].file; i++) {
        lua_createtable(lua, 0, 2);
        table_set_text(lua, "file", found.callers[i].file);
        table_set_integer(lua, "line", found.callers[i].line);
        table_append(lua, -2);
    }
    lua_setfield(lua, -2, "callers");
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

// The body whose id is the first argument, or null.
static BodyId check_body(lua_State *lua) {
    return sim_find_body(bridge_sim(lua), (uint64_t)luaL_checkinteger(lua, 1));
}

static int outline_body(lua_State *lua) {
    View view;
    if (!view_begin(lua, &view)) return 0;
    BodyId body = check_body(lua);
    Color color = bridge_check_color(lua, 2);
    double width = luaL_checknumber(lua, 3) * view.unit;
    if (!body.generation) return 0;

    BodyPose pose = view_pose(&view, body);
    if (pose.has_shape) {
        PlacedShape placed = view_placed_shape(&view, body);
        view_draw_shape(&view, &placed, width, color);
    } else {
        draw_ring(view.list, pose.position, pose.radius + RING_GAP * view.unit, width, color);
    }
    return 0;
}

static bool is_listed(const BodyId *bodies, size_t count, BodyId body) {
    for (size_t i = 0; i < count; i++)
        if (bodies[i].index == body.index) return true;
    return false;
}

// A breadth-first search over the joints that hold a body by a point, so the nearest come first.
static int assembly(lua_State *lua) {
    lua_Integer limit = luaL_checkinteger(lua, 2);
    luaL_argcheck(lua, limit < GHOST_LIMIT, 2, "too many");
    BodyId bodies[GHOST_LIMIT] = {bridge_has_game(lua) ? check_body(lua) : (BodyId){0}};
    size_t count = 1;
    lua_newtable(lua);
    if (!bodies[0].generation) return 1;

    const World *world = sim_world(bridge_sim(lua));
    for (size_t next = 0; next < count; next++) {
        for (uint32_t i = 0; i < joint_index_limit(world) && (lua_Integer)count <= limit; i++) {
            JointId joint = joint_at_index(world, i);
            if (!joint.generation) continue;
            JointDef def = joint_read(world, joint);
            if (!def.a.body.generation || !def.b.body.generation) continue;
            if (!def.a.anchored && !def.b.anchored) continue;

            bool is_a = def.a.body.index == bodies[next].index;
            BodyId other = is_a ? def.b.body : def.a.body;
            if (!is_a && def.b.body.index != bodies[next].index) continue;
            if (is_listed(bodies, count, other)) continue;

            bodies[count++] = other;
            lua_pushinteger(lua, (lua_Integer)body_serial(world, other));
            table_append(lua, -2);
        }
    }
    return 1;
}

static int has_shape(lua_State *lua) {
    BodyId body = bridge_has_game(lua) ? check_body(lua) : (BodyId){0};
    lua_pushboolean(lua, body.generation && body_shape(sim_world(bridge_sim(lua)), body));
    return 1;
}

static int body_radius(lua_State *lua) {
    BodyId body = bridge_has_game(lua) ? check_body(lua) : (BodyId){0};
    if (!body.generation) return 0;
    lua_pushnumber(lua, body_number(sim_world(bridge_sim(lua)), body, BODY_RADIUS));
    return 1;
}

// draw_ghost(id, position_x, position_y, angle, color): the body's outline, somewhere else.
static int draw_ghost(lua_State *lua) {
    View view;
    if (!view_begin(lua, &view)) return 0;
    BodyId body = check_body(lua);
    Vec2 position = {luaL_checknumber(lua, 2), luaL_checknumber(lua, 3)};
    double angle = luaL_checknumber(lua, 4);
    Color color = bridge_check_color(lua, 5);
    if (!body.generation) return 0;

    PlacedShape placed = {body_shape(view.world, body), position, angle};
    double radius = body_number(view.world, body, BODY_RADIUS) * view.zoom;
    if (placed.shape)
        view_draw_shape(&view, &placed, GHOST_WIDTH * view.unit, color);
    else
        draw_ring(view.list, view_point(&view, position), radius, GHOST_WIDTH * view.unit, color);
    return 0;
}

// Whether the stretch that ends at point `i` is a teleport: far longer than those on both sides.
static bool is_teleport(const Vec2 *points, size_t count, size_t i, double least) {
    double before = i > 1 ? vec2_distance(points[i - 2], points[i - 1]) : 0;
    double after = i + 1 < count ? vec2_distance(points[i], points[i + 1]) : 0;
    return vec2_distance(points[i - 1], points[i]) > least + 4 * fmax(before, after);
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

    for (size_t first = 0, end = 1; end <= count; end++) {
        if (end < count && !is_teleport(points, count, end, 20 * view.unit)) continue;
        if (end - first > 1)
            draw_polyline(view.list, points + first, end - first, false, width, color);
        first = end;
    }
    for (size_t i = stride; i < count; i += stride)
        draw_circle(view.list, points[i], width * 1.5, color);
    return 0;
}

static int outline_wall(lua_State *lua) {
    View view;
    if (!view_begin(lua, &view)) return 0;
    WallId wall = sim_find_wall(bridge_sim(lua), (uint64_t)luaL_checkinteger(lua, 1));
    view.color = bridge_check_color(lua, 2);
    double width = luaL_checknumber(lua, 3) * view.unit;
    if (wall.generation) view_draw_wall(&view, wall, width, &tools_of(lua)->scratch);
    return 0;
}

void bridge_open_world(lua_State *lua) {
    static const luaL_Reg FUNCTIONS[] = {
        {"to_world", to_world},         {"to_window", to_window},       {"placement", placement},
        {"body_at", body_at},           {"outline_body", outline_body}, {"wall_at", wall_at},
        {"outline_wall", outline_wall}, {"place_scene", place_scene},   {"scene_box", scene_box},
        {"draw_path", draw_path},       {"draw_ghost", draw_ghost},     {"assembly", assembly},
        {"has_shape", has_shape},       {"body_radius", body_radius},   {0}};
    luaL_setfuncs(lua, FUNCTIONS, 0);
}
