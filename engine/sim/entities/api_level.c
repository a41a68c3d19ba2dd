#include "sim/entities/api_level.h"

#include "script/table.h"
#include "sim/bind/check.h"
#include "sim/entities/bodies.h"
#include "sim/entities/body_spawn.h"
#include "sim/entities/joints.h"
#include "sim/entities/walls.h"

void api_level_note_kind(lua_State *lua, int kind) {
    const Sim *sim = sim_of(lua);
    if (sim->top_level_depth == 0 || sim->game->settings.api == API_LATEST) return;

    char file[SCRIPT_PATH_SIZE];
    int line = 0;
    if (!script_where(lua, file, &line)) return;

    slot_push(lua, SLOT_EARLY_KINDS);
    int list = lua_gettop(lua);
    lua_pushvalue(lua, kind);
    table_append(lua, list);
    lua_pushfstring(lua, "%s:%d", file, line);
    table_append(lua, list);
    lua_pop(lua, 1);
}

static int try_kind(lua_State *lua) {
    body_check_fields(lua, 0, 1);
    return 0;
}

void api_level_check_kinds(lua_State *lua) {
    slot_push(lua, SLOT_EARLY_KINDS);
    int list = lua_gettop(lua);

    for (lua_Integer i = 1; lua_rawgeti(lua, list, i) != LUA_TNIL; i += 2) {
        const char *problem = check_attempt(lua, try_kind, 1);
        if (!problem) continue;

        lua_rawgeti(lua, list, i + 1);
        script_raise(lua, "the kind at %s does not suit api = %d: %s", lua_tostring(lua, -1),
                     game_of(lua)->settings.api, problem);
    }
    lua_settop(lua, list - 1);
}

// The list is emptied in place, since a new table would take a serial number from the scene.
void api_level_forget_kinds(lua_State *lua) {
    slot_push(lua, SLOT_EARLY_KINDS);
    for (lua_Integer i = (lua_Integer)lua_rawlen(lua, -1); i > 0; i--) {
        lua_pushnil(lua);
        lua_rawseti(lua, -2, i);
    }
    lua_pop(lua, 1);
}

static void follow_slot(lua_State *lua, RegistrySlot slot, uint32_t index_limit, int old_api) {
    int entity = lua_gettop(lua) + 1;
    for (uint32_t i = 0; i < index_limit; i++) {
        slot_get_at(lua, slot, i);
        if (lua_isuserdata(lua, entity)) entity_follow_scene_api(lua, entity, old_api);
        lua_pop(lua, 1);
    }
}

void api_level_follow(lua_State *lua, int old_api) {
    const Game *game = game_of(lua);
    if (game->settings.api == old_api) return;

    follow_slot(lua, SLOT_BODIES, body_index_limit(game->world), old_api);
    follow_slot(lua, SLOT_WALLS, wall_index_limit(game->world), old_api);
    follow_slot(lua, SLOT_JOINTS, joint_index_limit(game->world), old_api);
}

int api_level_needed(lua_State *lua, int owner, const char *name) {
    static const ObjectType *const TYPES[] = {&BODY_TYPE, &WALL_TYPE, &JOINT_TYPE};
    owner = lua_absindex(lua, owner);
    bool is_unknown = lua_isnil(lua, owner);
    int needed = 0;

    lua_pushstring(lua, name);
    for (size_t i = 0; i < COUNT_OF(TYPES); i++) {
        if (!is_unknown && object_type(lua, owner) != TYPES[i]) continue;

        int api = is_unknown ? game_of(lua)->settings.api : entity_api(lua, owner);
        int since = entity_member_since(lua, TYPES[i], -1);
        if (since > api) needed = since;
    }
    lua_pop(lua, 1);
    return needed;
}
