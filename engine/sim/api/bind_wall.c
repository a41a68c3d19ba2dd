// world.wall, world.box and world.bounds.
#include "sim/api/bindings.h"
#include "sim/bind/bind_vec.h"
#include "sim/bind/check.h"
#include "sim/bodies.h"
#include "sim/entities/touches.h"
#include "sim/parts.h"

#define WALL_COLOR ((Color){122, 134, 168, 255})
#define AT(member) offsetof(WallObject, def.member)

enum {
    WALL_LAYER = PART_FIELD_COUNT,
    WALL_HIT,
    WALL_LEAVE,
    WALL_IS_WALL,
    WALL_WIDTH,
    WALL_HEIGHT,
    WALL_POS,
    WALL_X,
    WALL_Y
};

static const Field WALL_FIELDS[] = {
    PART_FIELDS,
    [WALL_LAYER] = {"layer"},
    [WALL_HIT] = {"hit"},
    [WALL_LEAVE] = {"leave"},
    [WALL_IS_WALL] = {"is_wall", .read_only = true},
    [WALL_WIDTH] = {"width"},
    [WALL_HEIGHT] = {"height"},
    [WALL_POS] = {"pos", FIELD_VEC, AT(position), 0, PHYSICS_MAX_COORDINATE},
    [WALL_X] = {"x"},
    [WALL_Y] = {"y"},
    {"angle", FIELD_NUMBER, AT(angle), SIGNED(PHYSICS_MAX_NUMBER)},
    {"vel", FIELD_VEC, AT(velocity), 0, PHYSICS_MAX_SPEED},
    {"vx", FIELD_NUMBER, AT(velocity.x), SIGNED(PHYSICS_MAX_SPEED)},
    {"vy", FIELD_NUMBER, AT(velocity.y), SIGNED(PHYSICS_MAX_SPEED)},
    {"spin", FIELD_NUMBER, AT(spin), SIGNED(PHYSICS_MAX_SPIN)},
    {"radius", FIELD_NUMBER, AT(radius), 0, PHYSICS_MAX_RADIUS},
    {"bounce", FIELD_NUMBER, AT(bounce), 0, PHYSICS_MAX_BOUNCE},
    {"friction", FIELD_NUMBER, AT(friction), 0, PHYSICS_MAX_NUMBER},
    {"one_way", FIELD_BOOLEAN, AT(one_way)},
    {"sensor", FIELD_BOOLEAN, AT(sensor)},
    {0},
};

static WallObject *fresh_wall(lua_State *lua, int index) {
    WallObject *wall = lua_touserdata(lua, index);
    if (wall->part.alive) wall->def = wall_read(world_of(lua), wall->id);
    return wall;
}

static bool is_box(const WallObject *wall) {
    return wall->size.x > 0;
}

static void get_field(lua_State *lua, int index, int field) {
    const WallObject *wall = fresh_wall(lua, index);
    Vec2 corner = vec2_add(wall->def.position, wall->to_corner);
    if (field == WALL_IS_WALL)
        lua_pushboolean(lua, true);
    else if (field == WALL_X || field == WALL_Y)
        lua_pushnumber(lua, field == WALL_X ? corner.x : corner.y);
    else if ((field == WALL_WIDTH || field == WALL_HEIGHT) && is_box(wall))
        lua_pushnumber(lua, field == WALL_WIDTH ? wall->size.x : wall->size.y);
    else
        part_get(lua, index, field);
}

static double check_pivot(lua_State *lua, int value, const char *name, double to_corner) {
    return check_range(lua, value, name, to_corner - PHYSICS_MAX_COORDINATE,
                       to_corner + PHYSICS_MAX_COORDINATE) -
           to_corner;
}

static bool has_callback(lua_State *lua, int index, const char *name) {
    bool found = object_get_own(lua, index, name) == LUA_TFUNCTION;
    lua_pop(lua, 1);
    return found;
}

static void set_field(lua_State *lua, int index, int field, int value) {
    WallObject *wall = fresh_wall(lua, index);
    bool is_size = field == WALL_WIDTH || field == WALL_HEIGHT;
    if (is_box(wall) && (is_size || field == WALL_X || field == WALL_Y)) {
        // world.box has read these itself.
        if (wall->part.serial == 0) return;
        if (is_size)
            script_raise(lua, "a box's %s is read-only; remove it and make another",
                         WALL_FIELDS[field].name);
    }
    if (field == WALL_LAYER) wall->def.layer = layer_check(lua, value, "layer");
    if (field == WALL_X)
        wall->def.position.x = check_pivot(lua, value, "x", wall->to_corner.x);
    else if (field == WALL_Y)
        wall->def.position.y = check_pivot(lua, value, "y", wall->to_corner.y);
    else
        part_set(lua, index, field, value);
    if (field == WALL_HIT || field == WALL_LEAVE)
        wall->def.reports = has_callback(lua, index, "hit") || has_callback(lua, index, "leave");
    if (wall->part.alive && field >= PART_FIELD_COUNT)
        wall_write(world_of(lua), wall->id, &wall->def);
}

const ObjectType WALL_TYPE = {"wall",    sizeof(WallObject), 1,         part_describe,
                              part_hash, WALL_FIELDS,        get_field, set_field};

WallId walls_find(const World *world, uint64_t serial) {
    for (uint32_t i = 0, count = wall_index_limit(world); i < count; i++) {
        WallId wall = wall_at_index(world, i);
        if (wall.generation && wall_serial(world, wall) == serial) return wall;
    }
    return (WallId){0};
}

void walls_remove(lua_State *lua, int index) {
    WallObject *wall = fresh_wall(lua, index);
    if (!wall->part.alive) return;
    touches_keep_departed(lua, index, (Collider){.wall = wall->id});
    part_leave(lua, index, SLOT_WALLS, wall->id.index);
    wall_remove(world_of(lua), wall->id);
}

static int method_remove(lua_State *lua) {
    object_self(lua, &WALL_TYPE);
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
    if (has_fields) object_assign_all(lua, -1, 1);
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

static int world_wall(lua_State *lua) {
    check_table(lua, 1, "the wall's points and fields");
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
    lua_settop(lua, 1);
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
    WallId old = wall_bounds(world_of(lua));
    if (old.generation) {
        slot_get_at(lua, SLOT_WALLS, old.index);
        walls_remove(lua, -1);
        lua_pop(lua, 1);
    }
    return build_wall(lua, WALL_BOUNDS, corners, 2);
}

void bind_wall(lua_State *lua) {
    static const luaL_Reg METHODS[] = {{"remove", method_remove}, {"is", kind_method_is}, {0}};
    static const luaL_Reg FUNCTIONS[] = {
        {"wall", world_wall}, {"box", world_box}, {"bounds", world_bounds}, {0}};
    object_register(lua, &WALL_TYPE, NULL, METHODS);
    luaL_setfuncs(lua, FUNCTIONS, 0);
}
