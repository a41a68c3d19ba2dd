#include "sim/layout/build.h"

#include "script/inspect.h"
#include "script/table.h"
#include "sim/entities/bodies.h"
#include "sim/entities/body_fields.h"
#include "sim/entities/joints.h"
#include "sim/entities/parts.h"
#include "sim/entities/walls.h"
#include "sim/frame/camera_motion.h"
#include "sim/game/run.h"
#include "sim/layout/survey.h"
#include "sim/maps/maps.h"

#include <string.h>

typedef void Visit(lua_State *lua, void *context);

static void each_part_made(lua_State *lua, RegistrySlot slot, uint32_t limit, Visit *visit,
                           void *context) {
    int top = lua_gettop(lua);
    for (uint32_t i = 0; i < limit; i++) {
        slot_get_at(lua, slot, i);
        const Part *part = lua_touserdata(lua, -1);
        if (part && part->from_layout) visit(lua, context);
        lua_settop(lua, top);
    }
}

// Calls `visit` for each joint, wall and body that the layout made, with it on top of the stack.
static void each_made(lua_State *lua, Visit *visit, void *context) {
    const Game *game = game_of(lua);
    each_part_made(lua, SLOT_JOINTS, joint_index_limit(game->world), visit, context);
    each_part_made(lua, SLOT_WALLS, wall_index_limit(game->world), visit, context);

    int top = lua_gettop(lua);
    for (uint32_t i = 0; i < game->bodies.count; i++) {
        const BodyObject *body = game->bodies.ordered[i];
        if (!body->from_layout || !body_is_alive(body)) continue;
        bodies_push(lua, body->id);
        visit(lua, context);
        lua_settop(lua, top);
    }
}

static void remove_one(lua_State *lua, void *context) {
    (void)context;
    thing_remove(lua, lua_gettop(lua));
}

void layout_call(lua_State *lua, bool is_again) {
    Game *game = game_of(lua);
    LayoutState *layout = &game->layout;
    layout->is_noting = is_again || game->settings.api >= 2;
    if (layout->is_noting)
        slot_push(lua, SLOT_MADE);
    else
        lua_pushnil(lua);
    lua_pushboolean(lua, is_again);
    game_call_library(lua, "timer.lua", "begin_layout", 2);

    game->rng = layout->rng;
    layout->is_running = true;
    maps_begin_layout(lua, is_again);
    game_call_scene(lua, "layout", 0);
    maps_end_layout(lua);
    layout->is_running = layout->is_noting = false;
    layout->key = 0;
    game_call_library(lua, "timer.lua", "end_layout", 0);
}

void layout_build(lua_State *lua) {
    Game *game = game_of(lua);
    int top = lua_gettop(lua);
    each_made(lua, remove_one, NULL);
    game->layout.survey = NULL;

    ScriptRerun rerun = {0};
    bool is_surveyed = game->settings.api >= 2;
    if (is_surveyed) script_rerun_begin(lua, &rerun);
    layout_call(lua, false);

    if (is_surveyed) {
        uint64_t mark = script_serial_mark(lua);
        survey_record(&rerun);
        slot_reset(lua, SLOT_MADE);
        script_serial_rewind(lua, mark);
    }
    lua_settop(lua, top);
}

// Hashes where a body is, and the fields that its kind does not decide.
static void body_fingerprint(lua_State *lua, int index, Hasher *hasher) {
    int top = lua_gettop(lua);
    index = lua_absindex(lua, index);
    const BodyObject *body = lua_touserdata(lua, index);
    uint64_t state_fields = BIT(FIRST_DEFAULT) - 1; // all those before FIRST_DEFAULT
    uint64_t fields = body->own_fields | state_fields;

    for (int field = 0; field < FIELD_UPDATE; field++) {
        if (!(fields & BIT(field))) continue;
        body_get_field(lua, index, field);
        script_fingerprint(lua, -1, 2, hasher);
        lua_settop(lua, top);
    }

    // A reload keeps each kind's table, so its address tells kinds apart between two trials.
    lua_getiuservalue(lua, index, ENTITY_KIND);
    hash_integer(hasher, (uintptr_t)lua_topointer(lua, -1));
    lua_getiuservalue(lua, index, ENTITY_OWN);
    script_fingerprint(lua, -1, 3, hasher);
    lua_settop(lua, top);
}

static void fingerprint_one(lua_State *lua, void *hasher) {
    if (object_test(lua, -1, &BODY_TYPE)) {
        body_fingerprint(lua, -1, hasher);
        return;
    }

    const WallObject *wall = object_test(lua, -1, &WALL_TYPE);
    if (wall) {
        WallGeometry geometry = wall_geometry(world_of(lua), wall->id);
        hash_integer(hasher, geometry.shape);
        hash_bytes(hasher, geometry.points, geometry.count * sizeof(Vec2));
    } else {
        hash_integer(hasher, ((const JointObject *)lua_touserdata(lua, -1))->def.type);
    }

    entity_push_all(lua, -1);
    script_fingerprint(lua, -1, 3, hasher);
}

static void list_own_fields(lua_State *lua, void *context) {
    int list = *(int *)context;
    if (lua_getiuservalue(lua, -1, ENTITY_OWN) == LUA_TTABLE) table_append(lua, list);
}

// Hashes the place and the new value of each byte that differs.
static void hash_difference(Hasher *hasher, const void *before, const void *after, size_t size) {
    const unsigned char *old = before;
    const unsigned char *new = after;
    for (size_t i = 0; i < size; i++)
        if (old[i] != new[i]) hash_integer(hasher, i << 8 | new[i]);
}

// A body that the layout made, known by its kind and by how many of that kind come before it.
typedef struct Role {
    const void *kind;
    uint32_t rank;
} Role;

static const void *kind_of(lua_State *lua, const BodyObject *body) {
    bodies_push(lua, body->id);
    lua_getiuservalue(lua, -1, ENTITY_KIND);
    const void *kind = lua_topointer(lua, -1);
    lua_pop(lua, 2);
    return kind;
}

static bool is_of_role(lua_State *lua, const BodyObject *body, Role role) {
    return body->from_layout && body_is_alive(body) && kind_of(lua, body) == role.kind;
}

static Role role_of(lua_State *lua, const BodyObject *body) {
    Role role = {.kind = kind_of(lua, body)};
    for (BodyObject *const *other = game_of(lua)->bodies.ordered; *other != body; other++)
        role.rank += is_of_role(lua, *other, role);
    return role;
}

static void follow_role(lua_State *lua, Role role) {
    const Game *game = game_of(lua);
    for (uint32_t i = 0; i < game->bodies.count; i++) {
        const BodyObject *body = game->bodies.ordered[i];
        if (!is_of_role(lua, body, role) || role.rank-- > 0) continue;
        bodies_push(lua, body->id);
        slot_set(lua, SLOT_SCENE, "followed");
        return;
    }
}

// If the camera's body is among those that are replaced, it goes on to follow the replacement.
static void build_under_camera(lua_State *lua) {
    const BodyObject *followed = camera_followed(lua);
    bool is_replaced = followed && followed->from_layout && body_is_alive(followed);
    Role role = is_replaced ? role_of(lua, followed) : (Role){0};
    layout_build(lua);

    followed = camera_followed(lua);
    if (is_replaced && followed && !body_is_alive(followed)) follow_role(lua, role);
}

uint64_t layout_rebuild(lua_State *lua) {
    Game *game = game_of(lua);
    Settings settings;
    memcpy(&settings, &game->settings, sizeof settings);
    Rng rng = game->rng;

    // script_sum starts from these, besides the scene's variables.
    lua_newtable(lua);
    int roots = lua_gettop(lua);
    slot_get(lua, SLOT_LIBRARY, "timer.lua");
    lua_rawseti(lua, roots, 1);
    uint64_t mark = script_serial_mark(lua);
    uint64_t before = script_sum(lua, roots, mark);

    build_under_camera(lua);
    game->rng = rng;

    // The fingerprint covers what it made, and how it changed the scene's variables and settings.
    Hasher hasher = {0};
    each_made(lua, fingerprint_one, &hasher);
    hash_integer(&hasher, maps_fingerprint(lua));
    each_made(lua, list_own_fields, &roots);
    hash_integer(&hasher, script_sum(lua, roots, mark) - before);
    hash_difference(&hasher, &settings, &game->settings, sizeof settings);
    lua_pop(lua, 1);
    return hasher.value;
}
