#include "sim/entities/drag.h"

#include "sim/entities/bodies.h"

static bool is_draggable(void *lua, Collider collider) {
    if (!collider.body.generation) return false;
    bodies_push(lua, collider.body);
    bool draggable = ((const BodyObject *)lua_touserdata(lua, -1))->draggable;
    lua_pop(lua, 1);
    return draggable;
}

void drag_update(lua_State *lua) {
    Game *game = game_of(lua);
    Button button = game->input.buttons[0][KEY_MOUSE1];
    Vec2 mouse = game_mouse_in_world(game);

    BodyId held = body_dragged(game->world);
    if (held.generation && (!button.held || !is_draggable(lua, (Collider){.body = held}))) {
        body_release_drag(game->world);
        return;
    }

    bool is_picked = !held.generation && button.held && button.presses > 0;
    if (is_picked)
        held = query_at(game->world, mouse, &(QueryFilter){.accept = is_draggable, .context = lua});
    if (!held.generation) return;

    if (is_picked) game->grip = vec2_sub(body_position(game->world, held), mouse);
    body_drag(game->world, held, game_clamp_point(vec2_add(mouse, game->grip)));
    if (is_picked) body_hold(game->world, mouse);
}
