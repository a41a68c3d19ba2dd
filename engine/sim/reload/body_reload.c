#include "sim/reload/body_reload.h"

#include "script/inspect.h"
#include "sim/entities/body_fields.h"

#include <string.h>

typedef struct Defaults {
    uint64_t fingerprints[FIELD_UPDATE];
    uint64_t edited;
} Defaults;

static uint64_t fingerprint_default(lua_State *lua, int kind, int field) {
    Hasher hasher = {0};
    if (!kind_get(lua, kind, BODY_FIELDS[field].name)) return 0;
    script_fingerprint(lua, -1, 2, &hasher);
    lua_pop(lua, 1);
    return hasher.value;
}

void body_remember_defaults(lua_State *lua) {
    lua_newtable(lua);
    slot_push(lua, SLOT_KINDS);
    for (lua_pushnil(lua); lua_next(lua, -2); lua_pop(lua, 1)) {
        lua_pushvalue(lua, -2);
        Defaults *defaults =
            memset(lua_newuserdatauv(lua, sizeof *defaults, 0), 0, sizeof *defaults);
        for (int field = FIRST_DEFAULT; field < FIELD_UPDATE; field++)
            defaults->fingerprints[field] = fingerprint_default(lua, -2, field);
        lua_rawset(lua, -6);
    }
    lua_pop(lua, 1);
}

// The body is on top of the stack, over its kind.
static void follow_kind(lua_State *lua, uint64_t fields) {
    int index = lua_gettop(lua);
    for (int field = FIRST_DEFAULT; field < FIELD_UPDATE; field++) {
        if (!(fields & BIT(field))) continue;
        BodyRecord record = body_default_record();
        if (kind_get(lua, index - 1, BODY_FIELDS[field].name))
            body_parse_field(lua, field, index + 1, &record);
        lua_settop(lua, index + 1);
        body_apply_field(lua, index, field, index + 1, &record);
        lua_settop(lua, index);
    }
}

void body_follow_defaults(lua_State *lua) {
    const Bodies *bodies = &game_of(lua)->bodies;
    int remembered = lua_gettop(lua);
    bool any_edited = false;
    for (lua_pushnil(lua); lua_next(lua, remembered); lua_pop(lua, 1)) {
        Defaults *defaults = lua_touserdata(lua, -1);
        for (int field = FIRST_DEFAULT; field < FIELD_UPDATE; field++)
            if (defaults->fingerprints[field] != fingerprint_default(lua, -2, field))
                defaults->edited |= BIT(field);
        any_edited |= defaults->edited != 0;
    }
    for (uint32_t i = 0; any_edited && i < bodies->count; i++) {
        const BodyObject *body = bodies->ordered[i];
        if (!body_is_alive(body)) continue;
        bodies_push(lua, body->id);
        lua_getiuservalue(lua, -1, ENTITY_KIND);
        lua_insert(lua, -2);
        lua_pushvalue(lua, -2);
        const Defaults *defaults =
            lua_rawget(lua, remembered) == LUA_TNIL ? NULL : lua_touserdata(lua, -1);
        lua_pop(lua, 1);
        if (defaults) follow_kind(lua, defaults->edited & ~body->own_fields);
        lua_settop(lua, remembered);
    }
    lua_pop(lua, 1);
}
