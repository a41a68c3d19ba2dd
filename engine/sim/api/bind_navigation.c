// world.path and world.flow.
#include "sim/api/bindings.h"
#include "sim/bind/check.h"
#include "sim/bind/vec.h"
#include "sim/maps/maps.h"

#define LEAST_DEFAULT_CELL 12.0

// A flow is only its question. The field itself is in the navigator's cache.
typedef struct FlowObject {
    const ObjectType *type;
    NavigationDef def;
    Vec2 goal;
} FlowObject;

static void describe(const void *object, Buffer *text) {
    const FlowObject *flow = object;
    buffer_printf(text, "flow to (%g, %g)", flow->goal.x, flow->goal.y);
}

static void hash(const void *object, Hasher *hasher) {
    const FlowObject *flow = object;
    hash_bytes(hasher, &flow->def, sizeof flow->def);
    hash_bytes(hasher, &flow->goal, sizeof flow->goal);
}

static const ObjectType FLOW_TYPE = {
    .name = "flow",
    .size = sizeof(FlowObject),
    .describe = describe,
    .hash = hash,
};

static NavigationDef check_def(lua_State *lua, int options) {
    static const char *const OPTIONS[] = {"radius", "cell_size", NULL};
    check_options(lua, options, OPTIONS);

    NavigationDef def = {.radius = check_option_range(lua, options, "radius", 0, 1e6, 0)};
    def.cell = fmax(def.radius / 2, LEAST_DEFAULT_CELL);
    maps_find_grid(lua, &def.origin, &def.cell);
    def.cell = check_option_range(lua, options, "cell_size", 0.01, 1e6, def.cell);
    return def;
}

static int world_path(lua_State *lua) {
    int index = 1;
    Vec2 from = vec_check_position(lua, &index, "the start");
    Vec2 to = vec_check_position(lua, &index, "the end");
    NavigationDef def = check_def(lua, index);

    size_t count = 0;
    const Vec2 *points =
        navigation_path(sim_of(lua)->navigator, world_of(lua), &def, from, to, &count);
    if (!points) {
        lua_pushnil(lua);
        return 1;
    }

    lua_createtable(lua, (int)count, 0);
    for (size_t i = 0; i < count; i++) {
        vec_push(lua, points[i]);
        lua_rawseti(lua, -2, (lua_Integer)i + 1);
    }
    return 1;
}

static int world_flow(lua_State *lua) {
    int index = 1;
    Vec2 goal = vec_check_position(lua, &index, "the goal");
    NavigationDef def = check_def(lua, index);

    FlowObject *flow = object_new(lua, &FLOW_TYPE);
    flow->def = def;
    flow->goal = goal;
    return 1;
}

static bool sample_self(lua_State *lua, Vec2 *direction, double *distance) {
    const FlowObject *flow = object_self(lua, &FLOW_TYPE);
    int index = 2;
    Vec2 from = vec_check_position(lua, &index, "the position");
    return navigation_flow(sim_of(lua)->navigator, world_of(lua), &flow->def, flow->goal, from,
                           direction, distance);
}

static int method_direction(lua_State *lua) {
    Vec2 direction;
    vec_push(lua, sample_self(lua, &direction, NULL) ? direction : (Vec2){0, 0});
    return 1;
}

static int method_distance(lua_State *lua) {
    Vec2 direction;
    double distance = 0;
    if (sample_self(lua, &direction, &distance))
        lua_pushnumber(lua, distance);
    else
        lua_pushnil(lua);
    return 1;
}

void bind_navigation(lua_State *lua) {
    static const luaL_Reg METHODS[] = {
        {"direction", method_direction}, {"distance", method_distance}, {0}};
    static const luaL_Reg FUNCTIONS[] = {{"path", world_path}, {"flow", world_flow}, {0}};
    object_register(lua, &FLOW_TYPE, NULL, METHODS);
    luaL_setfuncs(lua, FUNCTIONS, 0);
}
