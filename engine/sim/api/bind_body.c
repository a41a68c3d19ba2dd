// A body's methods. On a removed body they check their arguments and do nothing.
#include "sim/api/bindings.h"
#include "sim/bind/check.h"
#include "sim/bind/vec.h"
#include "sim/entities/bodies.h"
#include "sim/entities/body_index.h"
#include "sim/entities/touches.h"

// An impulse that would take the heaviest body to the highest speed.
#define IMPULSE_LIMIT (PHYSICS_MAX_MASS * PHYSICS_MAX_SPEED)
#define TORQUE_LIMIT (IMPULSE_LIMIT * PHYSICS_MAX_RADIUS)

static int give_self(lua_State *lua) {
    lua_settop(lua, 1);
    return 1;
}

static int method_remove(lua_State *lua) {
    object_self(lua, &BODY_TYPE);
    bodies_remove(lua, 1);
    return 0;
}

// Reads the point at which a push acts, if there is one. 1.0 ignored whatever came there.
static bool check_point(lua_State *lua, Vec2 *point) {
    int index = 3;
    if (lua_isnoneornil(lua, index) || entity_api(lua, 1) < 2) return false;
    *point = vec_check_position(lua, &index, "the point");
    return true;
}

static int method_impulse(lua_State *lua) {
    const BodyObject *body = object_self(lua, &BODY_TYPE);
    Vec2 impulse = vec_check_within(lua, 2, "the impulse", IMPULSE_LIMIT);
    Vec2 point;
    bool has_point = check_point(lua, &point);
    if (!body_is_alive(body)) return give_self(lua);

    if (has_point)
        body_apply_impulse_at(world_of(lua), body->id, impulse, point);
    else
        body_apply_impulse(world_of(lua), body->id, impulse);
    return give_self(lua);
}

static int method_force(lua_State *lua) {
    const BodyObject *body = object_self(lua, &BODY_TYPE);
    Vec2 force = vec_check_within(lua, 2, "the force", IMPULSE_LIMIT);
    Vec2 point;
    bool has_point = check_point(lua, &point);
    if (!body_is_alive(body)) return give_self(lua);

    World *world = world_of(lua);
    bool is_applied = has_point ? body_apply_force_at(world, body->id, force, point)
                                : body_apply_force(world, body->id, force);
    if (!is_applied) script_stop_for_memory(lua);
    return give_self(lua);
}

static int method_torque(lua_State *lua) {
    const BodyObject *body = object_self(lua, &BODY_TYPE);
    double torque = check_range(lua, 2, "the torque", SIGNED(TORQUE_LIMIT));
    if (body_is_alive(body) && !body_apply_torque(world_of(lua), body->id, torque))
        script_stop_for_memory(lua);
    return give_self(lua);
}

static int method_teleport(lua_State *lua) {
    const BodyObject *body = object_self(lua, &BODY_TYPE);
    int index = 2;
    Vec2 pos = vec_check_position(lua, &index, "the position");
    if (!body_is_alive(body)) return give_self(lua);

    body_teleport(world_of(lua), body->id, pos);
    if (body->extras) body->extras->trail.count = 0;
    return give_self(lua);
}

static int method_contacts(lua_State *lua) {
    const BodyObject *body = object_self(lua, &BODY_TYPE);
    size_t count = 0;
    const Contact *contacts =
        body_is_alive(body) ? query_contacts(world_of(lua), body->id, &count) : NULL;

    lua_createtable(lua, (int)count, 0);
    for (size_t i = 0; i < count; i++) {
        touches_push_contact(lua, contacts[i].point, contacts[i].normal, "depth",
                             contacts[i].depth);
        touches_push_collider(lua, contacts[i].other);
        lua_setfield(lua, -2, "other");
        lua_rawseti(lua, -2, (lua_Integer)i + 1);
    }
    return 1;
}

static int method_drop(lua_State *lua) {
    const BodyObject *body = object_self(lua, &BODY_TYPE);
    if (body_is_alive(body)) character_drop(world_of(lua), body->id);
    return give_self(lua);
}

static int method_orbit(lua_State *lua) {
    static const char *const OPTIONS[] = {"clockwise", "eccentricity", NULL};

    const BodyObject *body = object_self(lua, &BODY_TYPE);
    const BodyObject *center = object_check(lua, 2, &BODY_TYPE, "what it orbits");
    check_options(lua, 3, OPTIONS);
    bool clockwise = check_option_boolean(lua, 3, "clockwise", false);
    double eccentricity = check_option_range(lua, 3, "eccentricity", 0, 100, 0);
    if (!body_is_alive(body)) return give_self(lua);
    if (!body_is_alive(center)) script_raise(lua, "cannot orbit a body that has been removed");

    Game *game = game_of(lua);
    game_apply_settings(game);
    if (!body_flag(game->world, center->id, BODY_ATTRACTS))
        script_raise(lua, "cannot orbit a body that does not pull: give it attracts = true");

    Vec2 velocity;
    if (!body_orbit_velocity(game->world, body->id, center->id, clockwise, eccentricity, &velocity))
        script_raise(lua, "there is no orbit: the two are at one point, or the pull is negative");
    body_set_velocity(game->world, body->id, velocity);
    return give_self(lua);
}

void bind_body(lua_State *lua) {
    static const Method METHODS[] = {
        {"remove", method_remove},
        {"impulse", method_impulse},
        {"force", method_force},
        {"torque", method_torque, .since = 2},
        {"teleport", method_teleport},
        {"contacts", method_contacts},
        {"drop", method_drop, .since = 2},
        {"orbit", method_orbit},
        {"is", collider_method_is},
        {"to_world", collider_method_to_world, .since = 2},
        {"to_local", collider_method_to_local, .since = 2},
        {0},
    };
    entity_register(lua, &BODY_TYPE, METHODS);
    body_open_fields(lua);
    object_register(lua, &BODY_EXTRAS_TYPE, NULL, NULL);
}
