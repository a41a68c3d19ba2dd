#include "sim/entities/walls.h"

#include "sim/bind/check.h"
#include "sim/entities/layers.h"
#include "sim/entities/made.h"
#include "sim/entities/touches.h"

#include <string.h>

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
    {"shadows", FIELD_BOOLEAN, offsetof(Part, shadows), .since = 2},
    {0},
};

WallObject *walls_read(lua_State *lua, int index) {
    WallObject *wall = lua_touserdata(lua, index);
    if (wall->part.alive) wall->def = wall_read(world_of(lua), wall->id);
    return wall;
}

static bool is_box(const WallObject *wall) {
    return wall->size.x > 0;
}

static void get_field(lua_State *lua, int index, int field) {
    const WallObject *wall = walls_read(lua, index);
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
    bool found = entity_get_own(lua, index, name) == LUA_TFUNCTION;
    lua_pop(lua, 1);
    return found;
}

// A map's walls stay where its tiles are, and the map draws them.
static void check_map_allows(lua_State *lua, int field) {
    const char *name = WALL_FIELDS[field].name;
    bool is_surface = strcmp(name, "bounce") == 0 || strcmp(name, "friction") == 0 ||
                      strcmp(name, "shadows") == 0;
    if (!is_surface && field != WALL_LAYER && field != WALL_HIT && field != WALL_LEAVE)
        script_raise(lua, "the %s of a map's wall is read-only", name);
}

static void set_field(lua_State *lua, int index, int field, int value) {
    WallObject *wall = walls_read(lua, index);
    if (wall->is_of_map) check_map_allows(lua, field);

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

const ObjectType WALL_TYPE = {
    .name = "wall",
    .size = sizeof(WallObject),
    .user_values = 1,
    .describe = part_describe,
    .hash = part_hash,
    .fields = WALL_FIELDS,
    .get = get_field,
    .set = set_field,
    .push_all = entity_push_all,
    .own_api = offsetof(Part, own_api),
};

WallId walls_find(const World *world, uint64_t serial) {
    for (uint32_t i = 0, count = wall_index_limit(world); i < count; i++) {
        WallId wall = wall_at_index(world, i);
        if (wall.generation && wall_serial(world, wall) == serial) return wall;
    }
    return (WallId){0};
}

void walls_remove(lua_State *lua, int index) {
    WallObject *wall = walls_read(lua, index);
    bool is_hidden = made_hides(game_of(lua), wall->part.serial) && !wall->is_of_map;
    if (!wall->part.alive || is_hidden) return;

    touches_keep_departed(lua, index, (Collider){.wall = wall->id});
    part_leave(lua, index, SLOT_WALLS, wall->id.index);
    wall_remove(world_of(lua), wall->id);
}
