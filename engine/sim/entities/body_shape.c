#include "sim/entities/body_shape.h"

#include "sim/bind/shape.h"
#include "sim/entities/body_fields.h"
#include "sim/entities/body_spawn.h"

int body_shape_api(lua_State *lua, int value) {
    return shape_test(lua, value) ? 2 : 1;
}

const Shape *body_shape_check(lua_State *lua, int value) {
    return lua_toboolean(lua, value) ? shape_check(lua, value, "shape") : NULL;
}

const Shape *body_shape_find(lua_State *lua, int index) {
    const BodyObject *body = lua_touserdata(lua, index);
    if (!body->has_shape) return NULL;
    if (body_is_alive(body)) return body_shape(world_of(lua), body->id);

    entity_get_own(lua, index, "shape");
    const Shape *kept = shape_test(lua, -1);
    lua_pop(lua, 1);
    return kept;
}

void body_shape_push(lua_State *lua, int index) {
    const BodyObject *body = lua_touserdata(lua, index);
    if (!body->has_shape) {
        lua_pushnil(lua);
        return;
    }

    // To the physics, geom.circle is no shape but a plain disc.
    const Shape *shape = body_shape_find(lua, index);
    double radius = body_record(game_of(lua), body).def.radius;
    if (shape)
        shape_push_scaled(lua, shape, radius);
    else
        shape_push_circle(lua, radius, &sim_of(lua)->scratch);
}

// Pops the value.
static void keep_as_own(lua_State *lua, int index) {
    lua_pushliteral(lua, "shape");
    lua_insert(lua, -2);
    entity_set_own(lua, index);
}

static void give_to_physics(lua_State *lua, BodyObject *body, const Shape *shape) {
    if (!body_set_shape(world_of(lua), body->id, shape)) script_stop_for_memory(lua);
    body->has_shape = shape != NULL;
    stamps_mark_body(sim_of(lua), body->id, ASPECT_SIZE);
}

void body_shape_assign(lua_State *lua, int index, int value) {
    BodyObject *body = lua_touserdata(lua, index);
    const Shape *shape = body_shape_check(lua, value);

    if (body_is_alive(body)) {
        give_to_physics(lua, body, shape);
    } else {
        lua_pushvalue(lua, value);
        keep_as_own(lua, index);
        body->has_shape = shape != NULL;
        if (shape) body->extras->record.def.radius = shape_radius(shape);
    }

    // A radius that it had been given was that of the old shape.
    if (shape) body->own_fields &= ~BIT(FIELD_RADIUS);
}

bool body_shape_take_default(lua_State *lua, int index) {
    BodyObject *body = lua_touserdata(lua, index);
    if (body->own_fields & BIT(FIELD_SHAPE)) return body->has_shape;
    if (entity_api(lua, index) < BODY_FIELDS[FIELD_SHAPE].since) return false;

    lua_getiuservalue(lua, index, ENTITY_KIND);
    BodyDef def = body_default_outline(lua, lua_gettop(lua));
    lua_pop(lua, 1);
    if (!def.shape && !body->has_shape) return false;

    World *world = world_of(lua);
    if (body->own_fields & BIT(FIELD_RADIUS))
        def.radius = body_number(world, body->id, BODY_RADIUS);
    if (def.shape) def.radius = fmax(def.radius, shape_least_radius(def.shape));

    give_to_physics(lua, body, def.shape);
    if (!body_set_number(world, body->id, BODY_RADIUS, def.radius)) script_stop_for_memory(lua);
    if (def.shape) body->own_api = (uint8_t)BODY_FIELDS[FIELD_SHAPE].since;
    return true;
}

void body_shape_keep(lua_State *lua, int index) {
    const BodyObject *body = lua_touserdata(lua, index);
    if (!body->has_shape) return;

    body_shape_push(lua, index);
    keep_as_own(lua, index);
}
