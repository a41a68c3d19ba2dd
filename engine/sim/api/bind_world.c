// world: its settings and plain circles. Walls, joints and queries have their own files.
#include "sim/api/bindings.h"
#include "sim/bind/check.h"
#include "sim/entities/bodies.h"
#include "sim/entities/body_spawn.h"
#include "sim/game/module.h"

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
    static const Module MODULE = {
        .name = "world",
        .functions = FUNCTIONS,
        .settings = WORLD_FIELDS,
        .readings = READINGS,
    };

    bind_body(lua);
    module_push(lua, &MODULE);
    bind_wall(lua);
    bind_map(lua);
    bind_joint(lua);
    bind_query(lua);
    bind_predict(lua);
    bind_navigation(lua);
}
