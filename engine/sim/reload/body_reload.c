#include "sim/reload/body_reload.h"

#include "script/inspect.h"
#include "sim/entities/body_fields.h"
#include "sim/entities/body_spawn.h"

enum { FINGERPRINT_DEPTH = 2 };

// Of one kind. Callbacks are looked up in the kind when they are called, so they need no following.
typedef struct Defaults {
    uint64_t fingerprints[FIELD_UPDATE]; // from before the reload; 0 for no default
    uint64_t edited;                     // a bit for each BodyField
} Defaults;

static uint64_t fingerprint_default(lua_State *lua, int kind, int field) {
    if (!kind_get(lua, kind, BODY_FIELDS[field].name)) return 0;

    Hasher hasher = {0};
    script_fingerprint(lua, -1, FINGERPRINT_DEPTH, &hasher);
    lua_pop(lua, 1);
    return hasher.value;
}

void body_remember_defaults(lua_State *lua) {
    lua_newtable(lua);
    int record = lua_gettop(lua);
    int kinds = record + 1;
    int kind = record + 2;

    slot_push(lua, SLOT_KINDS);
    for (lua_pushnil(lua); lua_next(lua, kinds); lua_pop(lua, 1)) {
        lua_pushvalue(lua, kind);
        Defaults *defaults = lua_newuserdatauv(lua, sizeof *defaults, 0);
        *defaults = (Defaults){0};
        for (int field = FIRST_DEFAULT; field < FIELD_UPDATE; field++)
            defaults->fingerprints[field] = fingerprint_default(lua, kind, field);
        lua_rawset(lua, record);
    }
    lua_pop(lua, 1);
}

// Fills in each kind's `edited`, and returns whether there is any.
static bool find_edits(lua_State *lua, int record) {
    bool any_edited = false;
    for (lua_pushnil(lua); lua_next(lua, record); lua_pop(lua, 1)) {
        Defaults *defaults = lua_touserdata(lua, -1);
        for (int field = FIRST_DEFAULT; field < FIELD_UPDATE; field++)
            if (defaults->fingerprints[field] != fingerprint_default(lua, -2, field))
                defaults->edited |= BIT(field);
        any_edited |= defaults->edited != 0;
    }
    return any_edited;
}

static void follow_edits(lua_State *lua, int record, const BodyObject *body) {
    bodies_push(lua, body->id);
    int index = lua_gettop(lua);
    int kind = index + 1;
    lua_getiuservalue(lua, index, ENTITY_KIND);
    lua_pushvalue(lua, kind);
    lua_rawget(lua, record);

    const Defaults *defaults = lua_touserdata(lua, -1);
    uint64_t fields = defaults ? defaults->edited & ~body->own_fields : 0;
    if (fields) entity_raise_api(lua, index, body_api_of_values(lua, 0, kind));

    // Raising the level may have made some of the body's own values the engine's.
    fields &= ~body->own_fields;
    for (int field = FIRST_DEFAULT; field < FIELD_UPDATE; field++)
        if ((fields & BIT(field)) && BODY_FIELDS[field].since <= entity_api(lua, index))
            body_take_default(lua, index, field);
    lua_settop(lua, index - 1);
}

void body_follow_defaults(lua_State *lua) {
    const Bodies *bodies = &game_of(lua)->bodies;
    int record = lua_gettop(lua);
    if (find_edits(lua, record)) {
        for (uint32_t i = 0; i < bodies->count; i++)
            if (body_is_alive(bodies->ordered[i])) follow_edits(lua, record, bodies->ordered[i]);
    }
    lua_pop(lua, 1);
}
