#include "sim/entities/touches.h"

#include "sim/bind/vec.h"
#include "sim/entities/bodies.h"

static bool is_alive(const World *world, Collider collider) {
    return collider.body.generation ? body_alive(world, collider.body)
                                    : wall_alive(world, collider.wall);
}

static lua_Integer departed_key(Collider collider) {
    // A handle's generation and index, with bit 31 set for a wall.
    uint64_t body = (uint64_t)collider.body.generation << 32 | collider.body.index;
    uint64_t wall =
        (uint64_t)collider.wall.generation << 32 | UINT32_C(1) << 31 | collider.wall.index;
    return (lua_Integer)(collider.body.generation ? body : wall);
}

void touches_keep_departed(lua_State *lua, int index, Collider collider) {
    index = lua_absindex(lua, index);
    slot_push(lua, SLOT_REMOVED);
    lua_pushvalue(lua, index);
    lua_rawseti(lua, -2, departed_key(collider));
    lua_pop(lua, 1);
    game_of(lua)->bodies.has_departed = true;
}

void touches_push_collider(lua_State *lua, Collider collider) {
    if (!is_alive(world_of(lua), collider)) {
        slot_push(lua, SLOT_REMOVED);
        lua_rawgeti(lua, -1, departed_key(collider));
        lua_remove(lua, -2);
    } else if (collider.body.generation) {
        slot_get_at(lua, SLOT_BODIES, collider.body.index);
    } else {
        slot_get_at(lua, SLOT_WALLS, collider.wall.index);
    }
}

void touches_push_contact(lua_State *lua, Vec2 point, Vec2 normal, const char *name,
                          double number) {
    lua_createtable(lua, 0, 4);
    vec_set_field(lua, "point", point);
    vec_set_field(lua, "normal", normal);
    lua_pushnumber(lua, number);
    lua_setfield(lua, -2, name);
}

// `self` and `other` are the stack indices of the two sides.
static void deliver_to(lua_State *lua, const Touch *touch, Collider side, int self, int other) {
    if (!is_alive(world_of(lua), side)) return;
    if (entity_get_own(lua, self, touch->begins ? "hit" : "leave") != LUA_TFUNCTION) return;

    lua_pushvalue(lua, self);
    lua_pushvalue(lua, other);

    // The physics gives the normal for the first side, which is lower on the stack.
    if (touch->begins) {
        Vec2 normal = self < other ? touch->normal : vec2_sub((Vec2){0, 0}, touch->normal);
        touches_push_contact(lua, touch->point, normal, "speed", touch->speed);
        lua_pushnumber(lua, touch->impulse);
        lua_setfield(lua, -2, "impulse");
    }
    lua_call(lua, touch->begins ? 3 : 2, 0);
}

void touches_deliver(lua_State *lua) {
    Game *game = game_of(lua);
    int top = lua_gettop(lua);
    for (Touch touch; physics_next_touch(game->world, &touch); lua_settop(lua, top)) {
        touches_push_collider(lua, touch.a);
        touches_push_collider(lua, touch.b);
        deliver_to(lua, &touch, touch.a, top + 1, top + 2);
        deliver_to(lua, &touch, touch.b, top + 2, top + 1);
    }

    if (!game->bodies.has_departed) return;
    bodies_compact(lua);
    slot_reset(lua, SLOT_REMOVED);
    game->bodies.has_departed = false;
}
