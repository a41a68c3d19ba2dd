// world.map, and the fields and methods of a map.
#include "base/utf8.h"
#include "script/table.h"
#include "sim/api/bindings.h"
#include "sim/bind/check.h"
#include "sim/bind/json.h"
#include "sim/bind/vec.h"
#include "sim/game/run.h"
#include "sim/maps/cells.h"
#include "sim/maps/maps.h"
#include "sim/maps/objects.h"
#include "sim/maps/plan.h"

#include <string.h>

static int world_map(lua_State *lua) {
    game_require_play(lua, "build a map");
    lua_settop(lua, 2);
    if (lua_istable(lua, 1))
        plan_push_text(lua, 1);
    else if (lua_type(lua, 1) == LUA_TSTRING)
        plan_push_file(lua, 1, 2);
    else
        check_fail_value(lua, 1, "the map", "a file's name, or a table of rows");
    maps_make(lua);
    return 1;
}

// The first layer of cells with the name that is at `index`.
static uint32_t check_layer(lua_State *lua, const LiveMap *map, int index) {
    const MapData *data = map->plan->data;
    const char *name = check_string(lua, index, "the layer");
    for (uint32_t i = 0; i < data->layer_count; i++)
        if (data->layers[i].cells && strcmp(data->layers[i].name, name) == 0) return i;

    Suggestion suggestion = suggest_begin(name);
    for (uint32_t i = 0; i < data->layer_count; i++)
        if (data->layers[i].cells) suggest_offer(&suggestion, data->layers[i].name);
    check_fail_unknown(lua, "tile layer", &suggestion);
}

// A cell of a layer, from 0 within it. It may lie outside.
typedef struct CellPlace {
    uint32_t layer;
    int64_t column, row;
    bool is_inside;
} CellPlace;

// Reads a layer, a column and a row from 2, 3 and 4.
static CellPlace check_cell(lua_State *lua, const LiveMap *map) {
    CellPlace place = {.layer = check_layer(lua, map, 2)};
    const MapLayer *grid = &map->plan->data->layers[place.layer];
    place.column = check_integer(lua, 3, "the column", INT32_MIN, INT32_MAX) - 1;
    place.row = check_integer(lua, 4, "the row", INT32_MIN, INT32_MAX) - 1;

    // The scene counts from the map's corner, which a save of an infinite map leaves where it was.
    place.column += llround(map->corner.x / grid->cell_size.x) - grid->first_column;
    place.row += llround(map->corner.y / grid->cell_size.y) - grid->first_row;
    place.is_inside = cells_contain(grid, place.column, place.row);
    return place;
}

static int method_get(lua_State *lua) {
    const LiveMap *map = object_self(lua, &MAP_TYPE);
    CellPlace place = check_cell(lua, map);
    uint32_t cell =
        place.is_inside ? cells_get(map, place.layer, (int)place.column, (int)place.row) : 0;

    char text[UTF8_MAX_BYTES];
    if ((cell & MAP_TILE_ID) == 0)
        lua_pushnil(lua);
    else if (map->plan->text_key)
        lua_pushlstring(lua, text, utf8_encode(cell, text));
    else
        lua_pushinteger(lua, cell & MAP_TILE_ID);
    return 1;
}

static uint32_t check_tile(lua_State *lua, const LiveMap *map, const MapLayer *grid, int index) {
    if (lua_isnoneornil(lua, index)) return 0;
    if (map->plan->text_key) return plan_check_character(lua, index, "the tile");

    uint32_t id = (uint32_t)check_integer(lua, index, "the tile", 0, MAP_TILE_ID);
    if (id != 0 && !map_layer_tile(map->plan->data, grid, id))
        script_raise(lua, "the layer '%s' has no tile %u to choose from", grid->name, id);
    return id;
}

static int method_set(lua_State *lua) {
    LiveMap *map = object_self(lua, &MAP_TYPE);
    CellPlace place = check_cell(lua, map);
    const MapLayer *grid = &map->plan->data->layers[place.layer];
    uint32_t tile = check_tile(lua, map, grid, 5);

    // Digging at the edge clears cells that are not there, which does no harm.
    if (tile != 0 && !place.is_inside)
        script_raise(lua, "column %lld, row %lld is outside the map, which is %d by %d cells",
                     (long long)lua_tointeger(lua, 3), (long long)lua_tointeger(lua, 4),
                     grid->columns, grid->rows);
    if (map->alive && place.is_inside)
        maps_set_cell(lua, map, place.layer, (int)place.column, (int)place.row, tile);
    return 0;
}

// The top left corner of cell 1, 1 and the size of a cell, in a layer or else in the map at large.
static DrawRect check_grid(lua_State *lua, const LiveMap *map, int index) {
    Vec2 corner = map->plan->pos;
    Vec2 size = map->plan->data->cell_size;
    if (!lua_isnoneornil(lua, index)) {
        const MapLayer *grid = &map->plan->data->layers[check_layer(lua, map, index)];
        corner = vec2_add(corner, grid->offset);
        size = grid->cell_size;
    }
    return (DrawRect){.x = corner.x, .y = corner.y, .width = size.x, .height = size.y};
}

static int method_cell(lua_State *lua) {
    const LiveMap *map = object_self(lua, &MAP_TYPE);
    int index = 2;
    Vec2 point = vec_check_position(lua, &index, "the position");
    DrawRect first = check_grid(lua, map, index);
    lua_pushinteger(lua, (lua_Integer)floor((point.x - first.x) / first.width) + 1);
    lua_pushinteger(lua, (lua_Integer)floor((point.y - first.y) / first.height) + 1);
    return 2;
}

static int method_center(lua_State *lua) {
    const LiveMap *map = object_self(lua, &MAP_TYPE);
    double column = check_number(lua, 2, "the column");
    double row = check_number(lua, 3, "the row");
    DrawRect first = check_grid(lua, map, 4);
    vec_push(lua,
             (Vec2){first.x + (column - 0.5) * first.width, first.y + (row - 0.5) * first.height});
    return 1;
}

static int method_objects(lua_State *lua) {
    const LiveMap *map = object_self(lua, &MAP_TYPE);
    map_objects_push(lua, map, lua_isnoneornil(lua, 2) ? NULL : check_string(lua, 2, "the class"));
    return 1;
}

static int method_object(lua_State *lua) {
    const LiveMap *map = object_self(lua, &MAP_TYPE);
    if (lua_type(lua, 2) != LUA_TSTRING && !lua_isinteger(lua, 2))
        check_fail_value(lua, 2, "the object", "an id or a name");
    map_objects_push_one(lua, map, 2);
    return 1;
}

static int method_tile(lua_State *lua) {
    const LiveMap *map = object_self(lua, &MAP_TYPE);
    CellPlace place = check_cell(lua, map);
    const MapLayer *grid = &map->plan->data->layers[place.layer];
    uint32_t cell =
        place.is_inside ? cells_get(map, place.layer, (int)place.column, (int)place.row) : 0;
    const MapTile *tile = map_layer_tile(map->plan->data, grid, cell);
    if (!tile) {
        lua_pushnil(lua);
        return 1;
    }

    lua_newtable(lua);
    table_set_text(lua, "class", tile->name ? tile->name : "");
    json_push_properties(lua, tile->properties, live_map_origin(map));
    lua_setfield(lua, -2, "properties");
    return 1;
}

static int method_layers(lua_State *lua) {
    const LiveMap *map = object_self(lua, &MAP_TYPE);
    const MapData *data = map->plan->data;
    lua_createtable(lua, (int)data->layer_count, 0);
    for (uint32_t i = 0; i < data->layer_count; i++) {
        lua_newtable(lua);
        table_set_text(lua, "name", data->layers[i].name);
        table_set_flag(lua, "has_cells", data->layers[i].cells != NULL);
        json_push_properties(lua, data->layers[i].properties, live_map_origin(map));
        lua_setfield(lua, -2, "properties");
        lua_rawseti(lua, -2, (lua_Integer)i + 1);
    }
    return 1;
}

static int method_remove(lua_State *lua) {
    object_self(lua, &MAP_TYPE);
    maps_remove(lua, 1);
    return 0;
}

static void push_properties(lua_State *lua) {
    if (lua_getiuservalue(lua, 1, MAP_PROPERTIES) == LUA_TTABLE) return;
    const LiveMap *map = lua_touserdata(lua, 1);
    json_push_properties(lua, map->plan->data->properties, live_map_origin(map));
    lua_pushvalue(lua, -1);
    lua_setiuservalue(lua, 1, MAP_PROPERTIES);
}

static int map_index(lua_State *lua) {
    const LiveMap *map = lua_touserdata(lua, 1);
    const MapData *data = map->plan->data;
    const char *name = lua_type(lua, 2) == LUA_TSTRING ? lua_tostring(lua, 2) : "";
    lua_pushvalue(lua, 2);
    if (lua_rawget(lua, lua_upvalueindex(1)) != LUA_TNIL) return 1;

    if (strcmp(name, "width") == 0)
        lua_pushnumber(lua, data->size.x);
    else if (strcmp(name, "height") == 0)
        lua_pushnumber(lua, data->size.y);
    else if (strcmp(name, "columns") == 0)
        lua_pushinteger(lua, (lua_Integer)ceil(data->size.x / data->cell_size.x - 1e-9));
    else if (strcmp(name, "rows") == 0)
        lua_pushinteger(lua, (lua_Integer)ceil(data->size.y / data->cell_size.y - 1e-9));
    else if (strcmp(name, "pos") == 0)
        vec_push(lua, vec2_add(live_map_origin(map), data->corner));
    else if (strcmp(name, "cell_size") == 0)
        vec_push(lua, data->cell_size);
    else if (strcmp(name, "properties") == 0)
        push_properties(lua);
    else if (strcmp(name, "solid") == 0)
        lua_getiuservalue(lua, 1, MAP_SOLID);
    else if (strcmp(name, "one_way") == 0)
        lua_getiuservalue(lua, 1, MAP_ONE_WAY);
    else if (strcmp(name, "alive") == 0)
        lua_pushboolean(lua, map->alive);
    return 1;
}

static int map_assign(lua_State *lua) {
    script_raise(lua, "a map's fields are read-only; map:set changes its cells");
}

void bind_map(lua_State *lua) {
    static const luaL_Reg METAMETHODS[] = {{"__index", map_index}, {"__newindex", map_assign}, {0}};
    static const luaL_Reg METHODS[] = {
        {"get", method_get},         {"set", method_set},
        {"cell", method_cell},       {"center", method_center},
        {"objects", method_objects}, {"object", method_object},
        {"tile", method_tile},       {"layers", method_layers},
        {"remove", method_remove},   {0},
    };
    static const luaL_Reg FUNCTIONS[] = {{"map", world_map}, {0}};
    object_register(lua, &MAP_TYPE, METAMETHODS, METHODS);
    luaL_setfuncs(lua, FUNCTIONS, 0);
}
