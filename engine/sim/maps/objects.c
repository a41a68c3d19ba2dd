#include "sim/maps/objects.h"

#include "script/table.h"
#include "sim/bind/vec.h"
#include "sim/entities/bodies.h"
#include "sim/entities/body_spawn.h"

static Vec2 object_pos(const LiveMap *map, const MapObject *object) {
    return game_clamp_point(vec2_add(live_map_layer_origin(map, object->layer), object->centre));
}

void map_objects_push(lua_State *lua, int map, uint32_t object) {
    const LiveMap *live = lua_touserdata(lua, map);
    const MapObject *data = &live->plan->data->objects[object];
    lua_createtable(lua, 0, 10);
    table_set_integer(lua, "id", data->id);
    table_set_text(lua, "name", data->name);
    table_set_text(lua, "class", data->class);
    table_set_text(lua, "layer", live->plan->data->layers[data->layer].name);
    vec_set_field(lua, "pos", object_pos(live, data));
    vec_set_field(lua, "size", data->size);
    table_set_number(lua, "angle", data->angle);
    lua_newtable(lua);
    lua_setfield(lua, -2, "properties");
}

void map_objects_spawn(lua_State *lua, int map) {
    const LiveMap *live = lua_touserdata(lua, map);
    const MapPlan *plan = live->plan;
    int top = lua_gettop(lua);
    lua_newtable(lua);
    lua_pushvalue(lua, -1);
    lua_setiuservalue(lua, map, MAP_BODIES);
    lua_getiuservalue(lua, map, MAP_PLAN);
    lua_getiuservalue(lua, -1, PLAN_KINDS);

    for (uint32_t i = 0; i < plan->data->object_count; i++, lua_settop(lua, top + 3)) {
        const MapObject *object = &plan->data->objects[i];
        if (lua_getfield(lua, top + 3, object->class) == LUA_TNIL) continue;
        lua_newtable(lua);
        vec_set_field(lua, "pos", object_pos(live, object));
        body_spawn(lua, top + 5, top + 4);
        lua_rawseti(lua, top + 1, (lua_Integer)i + 1);
    }
    lua_settop(lua, top);
}

void map_objects_remove(lua_State *lua, int map) {
    const LiveMap *live = lua_touserdata(lua, map);
    lua_getiuservalue(lua, map, MAP_BODIES);
    for (uint32_t i = 0; i < live->plan->data->object_count; i++, lua_pop(lua, 1))
        if (lua_rawgeti(lua, -1, (lua_Integer)i + 1) != LUA_TNIL) bodies_remove(lua, -1);
    lua_pop(lua, 1);
}
