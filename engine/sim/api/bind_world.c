// world: its settings, plain circles, and dragging. Walls, joints and queries have their own files.
#include "base/math/maths.h"
#include "sim/api/bindings.h"
#include "sim/bind/check.h"
#include "sim/bodies.h"
#include "sim/game/module.h"

void world_apply_settings(Game *game) {
    physics_set_settings(game->world, &game->settings.world);
}

static bool is_draggable(void *lua, Collider collider) {
    if (!collider.body.generation) return false;
    bodies_push(lua, collider.body);
    bool draggable = ((const BodyObject *)lua_touserdata(lua, -1))->draggable;
    lua_pop(lua, 1);
    return draggable;
}

void world_drag(lua_State *lua) {
    Game *game = game_of(lua);
    Button button = game->input.buttons[0][KEY_MOUSE1];
    Vec2 mouse = input_mouse_in_world(game);
    BodyId held = body_dragged(game->world);
    if (held.generation && (!button.held || !is_draggable(lua, (Collider){.body = held}))) {
        body_release_drag(game->world);
        return;
    }
    if (!held.generation && button.held && button.presses > 0) {
        held = query_at(game->world, mouse, &(QueryFilter){is_draggable, lua});
        if (held.generation) game->grip = vec2_sub(body_position(game->world, held), mouse);
    }
    if (held.generation)
        body_drag(game->world, held, game_clamp_point(vec2_add(mouse, game->grip)));
}

static int world_circle(lua_State *lua) {
    bool has_fields = !lua_isnoneornil(lua, 1);
    if (has_fields) check_table(lua, 1, "the body's fields");
    body_spawn(lua, has_fields ? 1 : 0, 0);
    return 1;
}

static void push_dragged(lua_State *lua) {
    bodies_push(lua, body_dragged(world_of(lua)));
}

void bind_world(lua_State *lua) {
    static const luaL_Reg FUNCTIONS[] = {{"circle", world_circle}, {0}};
    static const Reading READINGS[] = {{"dragged", push_dragged}, {0}};
    static const Module MODULE = {"world", FUNCTIONS, WORLD_FIELDS, READINGS};
    bind_body(lua);
    module_push(lua, &MODULE);
    bind_wall(lua);
    bind_joint(lua);
    bind_query(lua);
}
