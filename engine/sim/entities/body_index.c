#include "sim/entities/body_index.h"

#include "sim/bind/check.h"
#include "sim/bind/vec.h"
#include "sim/entities/body_fields.h"

// The metamethods' upvalues.
#define MEMBERS lua_upvalueindex(1)
#define VEC_METATABLE lua_upvalueindex(2)

_Static_assert(2 * FIELD_COUNT <= FIELD_NAME_SLOTS, "a search must soon meet an empty slot");

// Lua keeps one copy of each short string, so a name is known by its address. This is the name's
// slot, or the empty one where it would go.
static inline size_t slot_of(const FieldNames *names, const void *name) {
    size_t slot = ((uint32_t)(uintptr_t)name * 0x9E3779B1U >> 16) % FIELD_NAME_SLOTS;
    while (names->addresses[slot] && names->addresses[slot] != name)
        slot = (slot + 1) % FIELD_NAME_SLOTS;
    return slot;
}

// The engine field that the key names, or -1.
static inline int field_of_key(lua_State *lua, const Game *game) {
    const FieldNames *names = &game->bodies.field_names;
    size_t slot = slot_of(names, lua_topointer(lua, 2));
    return names->addresses[slot] ? names->fields[slot] : -1;
}

static int index_body(lua_State *lua) {
    const Game *game = game_of(lua);
    int field = field_of_key(lua, game);
    if (field < 0) {
        if (entity_push_field(lua, 1, 2)) return 1;
        lua_pushvalue(lua, 2);
        lua_rawget(lua, MEMBERS);
        return 1;
    }
    const BodyObject *body = lua_touserdata(lua, 1);
    bool alive = body_is_alive(body);
    if (alive && is_number(field))
        lua_pushnumber(lua, body_number(game->world, body->id, (BodyNumber)(field - FIELD_X)));
    else if (alive && field == FIELD_POS)
        vec_push_with(lua, body_position(game->world, body->id), VEC_METATABLE);
    else if (alive && field == FIELD_VEL)
        vec_push_with(lua, body_velocity(game->world, body->id), VEC_METATABLE);
    else
        body_get_field(lua, 1, field);
    return 1;
}

// False if it is not a plain case of a number or a vec that suits.
static bool assign_quickly(lua_State *lua, World *world, BodyId id, int field) {
    const Field *limits = &BODY_FIELDS[field];
    if (is_number(field)) {
        double number = lua_type(lua, 3) == LUA_TNUMBER ? lua_tonumber(lua, 3) : NAN;
        return number >= limits->low && number <= limits->high &&
               body_set_number(world, id, (BodyNumber)(field - FIELD_X), number);
    }
    const VecObject *vec = field <= FIELD_VEL ? object_test(lua, 3, &VEC_TYPE) : NULL;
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
    if (field < 0) {
        entity_set_own(lua, 1);
        return 0;
    }
    BodyObject *body = lua_touserdata(lua, 1);
    if (body_is_alive(body) && assign_quickly(lua, game->world, body->id, field))
        body->own_fields |= BIT(field);
    else
        body_set_field(lua, 1, field, 3);
    return 0;
}

void body_open_fields(lua_State *lua) {
    static const luaL_Reg METAMETHODS[] = {
        {"__index", index_body}, {"__newindex", assign_to_body}, {0}};
    // The table of members keeps these strings alive.
    FieldNames *names = &game_of(lua)->bodies.field_names;
    for (int field = 0; field < FIELD_COUNT; field++) {
        lua_pushstring(lua, BODY_FIELDS[field].name);
        size_t slot = slot_of(names, lua_topointer(lua, -1));
        names->addresses[slot] = lua_topointer(lua, -1);
        names->fields[slot] = (uint8_t)field;
        lua_pop(lua, 1);
    }
    object_push_members(lua, &BODY_TYPE);
    object_push_metatable(lua, &VEC_TYPE);
    luaL_setfuncs(lua, METAMETHODS, 2);
}
