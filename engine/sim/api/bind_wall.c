// world.wall, world.box, world.bounds and world.walls.
#include "sim/api/bindings.h"
#include "sim/bind/check.h"
#include "sim/bind/shape.h"
#include "sim/bind/vec.h"
#include "sim/entities/parts.h"
#include "sim/entities/walls.h"
#include "sim/game/run.h"

static int method_remove(lua_State *lua) {
    const WallObject *wall = object_self(lua, &WALL_TYPE);
    if (wall->is_of_map && wall->part.alive)
        script_raise(lua, "this wall is a map's tiles: clear one with map:set, or call map:remove");
    walls_remove(lua, 1);
    return 0;
}

// Pushes a wall that is not yet in the world, with the named fields of the table at 1.
static WallObject *draft_wall(lua_State *lua, Vec2 pivot, Vec2 size, bool has_fields) {
    game_require_play(lua, "build a wall");
    WallObject *wall = part_new(lua, &WALL_TYPE, WALL_COLOR);
    wall->def = wall_defaults();
    wall->def.position = pivot;
    wall->size = size;
    if (has_fields) entity_assign_all(lua, -1, 1);
    return wall;
}

static WallObject *draft_box(lua_State *lua, const Vec2 corners[2], bool has_fields) {
    WallObject *wall = draft_wall(lua, vec2_lerp(corners[0], corners[1], 0.5),
                                  vec2_sub(corners[1], corners[0]), has_fields);
    wall->to_corner = vec2_sub(corners[0], wall->def.position);
    return wall;
}

static int build_wall(lua_State *lua, WallShape shape, const Vec2 *points, size_t count) {
    World *world = world_of(lua);
    WallObject *wall = lua_touserdata(lua, -1);
    if (wall_count(world) >= PHYSICS_MAX_WALLS)
        script_stop(lua, "a world is limited to %d walls", PHYSICS_MAX_WALLS);

    wall->id = wall_create(world, &wall->def, shape, points, count);
    if (!wall->id.generation) script_stop_for_memory(lua);
    part_enter(lua, -1, SLOT_WALLS, wall->id.index, wall_serial(world, wall->id));
    return 1;
}

// A wall that is given a Shape in place of its points, as a body would be.
static void refuse_shape(lua_State *lua) {
    if (lua_rawlen(lua, 1) > 0 || !check_option(lua, 1, "shape")) return;
    if (shape_test(lua, -1))
        script_raise(lua,
                     "a wall has no shape; use world.circle { shape = ... }, with fixed = true "
                     "for scenery");
    lua_pop(lua, 1);
}

static int world_wall(lua_State *lua) {
    check_table(lua, 1, "the wall's points and fields");
    refuse_shape(lua);
    size_t count = 0;
    const Vec2 *points = vec_check_points(lua, 1, &sim_of(lua)->scratch, &count);
    if (count < 2 || count > PHYSICS_MAX_WALL_POINTS)
        script_raise(
            lua, "a wall needs from 2 to %d points, as in world.wall { vec(0, 0), vec(100, 0) }",
            PHYSICS_MAX_WALL_POINTS);

    bool closed = check_option_boolean(lua, 1, "closed", false);
    draft_wall(lua, points[0], (Vec2){0, 0}, true);
    return build_wall(lua, closed ? WALL_LOOP : WALL_CHAIN, points, count);
}

// Reads x, y, width and height from four places on the stack.
static void check_corners(lua_State *lua, int first, Vec2 corners[2]) {
    corners[0].x = check_number(lua, first, "x");
    corners[0].y = check_number(lua, first + 1, "y");
    corners[1].x = corners[0].x + check_range(lua, first + 2, "width", PHYSICS_MIN_RADIUS,
                                              PHYSICS_MAX_COORDINATE - corners[0].x);
    corners[1].y = corners[0].y + check_range(lua, first + 3, "height", PHYSICS_MIN_RADIUS,
                                              PHYSICS_MAX_COORDINATE - corners[0].y);
}

static int world_box(lua_State *lua) {
    static const char *const NAMES[] = {"x", "y", "width", "height"};
    check_table(lua, 1, "the box's fields");
    refuse_shape(lua);
    lua_settop(lua, 1);

    // Each may be given by name or by position.
    for (int i = 0; i < 4; i++)
        if (!check_option(lua, 1, NAMES[i])) lua_rawgeti(lua, 1, i + 1);

    Vec2 corners[2];
    check_corners(lua, 2, corners);
    draft_box(lua, corners, true);
    return build_wall(lua, WALL_BOX, corners, 2);
}

static int world_bounds(lua_State *lua) {
    Vec2 corners[2] = {{0, 0}, game_screen(game_of(lua))};
    if (!lua_isnone(lua, 1)) check_corners(lua, 1, corners);
    draft_box(lua, corners, false)->part.visible = false;

    // A world has one set of bounds, so new ones replace the old.
    WallId old = wall_bounds(world_of(lua));
    if (old.generation) {
        slot_get_at(lua, SLOT_WALLS, old.index);
        walls_remove(lua, -1);
        lua_pop(lua, 1);
    }
    return build_wall(lua, WALL_BOUNDS, corners, 2);
}

static int world_walls(lua_State *lua) {
    part_push_list(lua, SLOT_WALLS);
    return 1;
}

void bind_wall(lua_State *lua) {
    static const Method METHODS[] = {
        {"remove", method_remove},
        {"is", collider_method_is},
        {"to_world", collider_method_to_world, .since = 2},
        {"to_local", collider_method_to_local, .since = 2},
        {0},
    };
    static const luaL_Reg FUNCTIONS[] = {
        {"wall", world_wall},
        {"box", world_box},
        {"bounds", world_bounds},
        {"walls", world_walls},
        {0},
    };
    entity_register(lua, &WALL_TYPE, METHODS);
    luaL_setfuncs(lua, FUNCTIONS, 0);
}
