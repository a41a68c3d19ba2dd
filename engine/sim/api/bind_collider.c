// The methods that bodies and walls share.
#include "sim/api/bindings.h"
#include "sim/bind/check.h"
#include "sim/bind/vec.h"
#include "sim/entities/body_fields.h"
#include "sim/entities/walls.h"

// Where an entity's own frame lies in the world.
typedef struct LocalFrame {
    Vec2 origin;
    Vec2 x_axis; // of length 1
} LocalFrame;

// Whether the method was called on a wall rather than a body. Raises if it is neither.
static bool self_is_wall(lua_State *lua) {
    if (object_test(lua, 1, &WALL_TYPE)) return true;
    object_self(lua, &BODY_TYPE);
    return false;
}

// One that has been removed keeps its last frame.
static LocalFrame frame_of_self(lua_State *lua) {
    if (self_is_wall(lua)) {
        const WallDef *def = &walls_read(lua, 1)->def;
        return (LocalFrame){.origin = def->position, .x_axis = maths_direction(def->angle)};
    }

    BodyDef def = body_record(game_of(lua), lua_touserdata(lua, 1)).def;
    return (LocalFrame){.origin = def.position, .x_axis = maths_direction(def.angle)};
}

int collider_method_to_world(lua_State *lua) {
    LocalFrame frame = frame_of_self(lua);
    int index = 2;
    Vec2 point = vec_check_position(lua, &index, "the point");

    vec_push(lua, vec2_add(frame.origin, vec2_rotate(point, frame.x_axis)));
    return 1;
}

int collider_method_to_local(lua_State *lua) {
    LocalFrame frame = frame_of_self(lua);
    int index = 2;
    Vec2 point = vec_check_position(lua, &index, "the point");
    vec_push(lua, vec2_unrotate(vec2_sub(point, frame.origin), frame.x_axis));
    return 1;
}

int collider_method_is(lua_State *lua) {
    self_is_wall(lua);
    if (!kind_test(lua, 2)) check_fail_value(lua, 2, "the argument", "a kind");

    lua_getiuservalue(lua, 1, ENTITY_KIND);
    lua_pushboolean(lua, kind_is(lua, -1, 2));
    return 1;
}
