#include "sim/entities/body_index.h"

#include "sim/bind/check.h"
#include "sim/bind/vec.h"
#include "sim/entities/body_fields.h"

#include <assert.h>

// The metamethods' arguments and upvalues.
enum { BODY = 1, KEY, VALUE };
#define MEMBERS lua_upvalueindex(1)
#define VEC_METATABLE lua_upvalueindex(2)

// What a key may name besides a BodyField. Gated names, fields and methods alike, are left to
// entity.c, so that the gate costs the others nothing.
enum { OTHER_NAME = -1, GATED_NAME = FIELD_COUNT };

// Lua keeps one copy of each short string, so a name is known by its address. This is the name's
// slot, or the empty one where it would go: Fibonacci hashing, with linear probing.
static inline size_t slot_of(const FieldNames *names, const void *name) {
    size_t slot = ((uint32_t)(uintptr_t)name * 0x9E3779B1U >> 16) % FIELD_NAME_SLOTS;
    while (names->addresses[slot] && names->addresses[slot] != name)
        slot = (slot + 1) % FIELD_NAME_SLOTS;
    return slot;
}

static inline int field_of_key(lua_State *lua, const Game *game) {
    const FieldNames *names = &game->bodies.field_names;
    size_t slot = slot_of(names, lua_topointer(lua, KEY));
    return names->addresses[slot] ? names->fields[slot] : OTHER_NAME;
}

static int index_body(lua_State *lua) {
    const Game *game = game_of(lua);
    int field = field_of_key(lua, game);
    if (field == OTHER_NAME) {
        if (entity_push_field(lua, BODY, KEY)) return 1;
        lua_pushvalue(lua, KEY);
        lua_rawget(lua, MEMBERS);
        return 1;
    }

    const BodyObject *body = lua_touserdata(lua, BODY);
    bool alive = body_is_alive(body);
    if (alive && is_number(field))
        lua_pushnumber(lua, body_number(game->world, body->id, number_of(field)));
    else if (alive && field == FIELD_POS)
        vec_push_with(lua, body_position(game->world, body->id), VEC_METATABLE);
    else if (alive && field == FIELD_VEL)
        vec_push_with(lua, body_velocity(game->world, body->id), VEC_METATABLE);
    else if (field == GATED_NAME)
        return entity_index(lua);
    else
        body_get_field(lua, BODY, field);
    return 1;
}

// False unless it is a plain case of a number or a vec that suits.
static bool assign_quickly(lua_State *lua, World *world, const BodyObject *body, int field) {
    if (field == FIELD_RADIUS && body->has_shape) return false;

    BodyId id = body->id;
    const Field *limits = &BODY_FIELDS[field];
    if (is_number(field)) {
        double number = lua_type(lua, VALUE) == LUA_TNUMBER ? lua_tonumber(lua, VALUE) : NAN;
        bool suits = number >= limits->low && number <= limits->high;
        if (field >= FIRST_DEFAULT && number != body_number(world, id, number_of(field)))
            stamps_mark_body(sim_of(lua), id, aspect_of(field));
        return suits && body_set_number(world, id, number_of(field), number);
    }
    if (field != FIELD_POS && field != FIELD_VEL) return false;

    const VecObject *vec = object_test(lua, VALUE, &VEC_TYPE);
    if (!vec || fabs(vec->value.x) > limits->high || fabs(vec->value.y) > limits->high)
        return false;

    if (field == FIELD_POS)
        body_set_position(world, id, vec->value);
    else
        body_set_velocity(world, id, vec->value);
    return true;
}

static int assign_to_body(lua_State *lua) {
    const Game *game = game_of(lua);
    int field = field_of_key(lua, game);
    if (field == OTHER_NAME) {
        entity_set_own(lua, BODY);
        return 0;
    }

    BodyObject *body = lua_touserdata(lua, BODY);
    if (body_is_alive(body) && assign_quickly(lua, game->world, body, field))
        body->own_fields |= BIT(field);
    else if (field == GATED_NAME || BODY_FIELDS[field].api_of_value)
        entity_assign(lua);
    else
        body_set_field(lua, BODY, field, VALUE);
    return 0;
}

// The name is the string at `index`, which the table of members keeps alive.
static void add_name(lua_State *lua, int index, int field) {
    FieldNames *names = &game_of(lua)->bodies.field_names;
    const void *address = lua_topointer(lua, index);
    size_t slot = slot_of(names, address);
    names->addresses[slot] = address;
    names->fields[slot] = (uint8_t)field;
}

static void add_names(lua_State *lua) {
    int count = 0;
    for (int field = 0; field < FIELD_COUNT; field++) {
        if (BODY_FIELDS[field].since) continue;
        lua_pushstring(lua, BODY_FIELDS[field].name);
        add_name(lua, -1, field);
        lua_pop(lua, 1);
        count++;
    }

    entity_push_gated_names(lua, &BODY_TYPE);
    for (lua_pushnil(lua); lua_next(lua, -2); lua_pop(lua, 1)) {
        add_name(lua, -2, GATED_NAME);
        count++;
    }
    lua_pop(lua, 1);

    // A search must soon meet an empty slot.
    assert(2 * count <= FIELD_NAME_SLOTS);
    (void)count;
}

void body_open_fields(lua_State *lua) {
    static const luaL_Reg METAMETHODS[] = {
        {"__index", index_body},
        {"__newindex", assign_to_body},
        {0},
    };
    add_names(lua);

    object_push_metatable(lua, &BODY_TYPE);
    object_push_members(lua, &BODY_TYPE);
    object_push_metatable(lua, &VEC_TYPE);
    luaL_setfuncs(lua, METAMETHODS, 2);
    lua_pop(lua, 1);
}
