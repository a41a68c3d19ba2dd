// Maps that are rows of text. A scene may make any number of them, so their data is in the heap.
#include "base/utf8.h"
#include "sim/bind/check.h"
#include "sim/bind/color.h"
#include "sim/entities/kind.h"
#include "sim/entities/walls.h"
#include "sim/maps/plan.h"
#include "sim/media/sprite.h"

#include <stdlib.h>
#include <string.h>

#define DEFAULT_TILE_SIZE 32.0
// A one-way tile is drawn as a plank, this much of its cell thick.
#define PLANK_THICKNESS 0.25
enum { LEGEND_LIMIT = 256 };

typedef struct LegendEntry {
    uint32_t character;
    char name[UTF8_MAX_BYTES + 1];
    uint8_t role;
    Color color;
    bool has_sprite;
} LegendEntry;

typedef struct Legend {
    LegendEntry entries[LEGEND_LIMIT]; // in order of character
    uint32_t count;
    int kinds, sprites; // the stack indices of two tables by character
} Legend;

// The start of the userdata. The tiles, objects, cells and names follow.
typedef struct TextData {
    MapData map;
    MapLayer layer;
} TextData;

uint32_t plan_check_character(lua_State *lua, int index, const char *what) {
    size_t size = 0;
    const char *text = lua_type(lua, index) == LUA_TSTRING ? lua_tolstring(lua, index, &size) : "";
    const char *end = text + size;
    uint32_t character = size > 0 && !utf8_find_invalid(text, size) ? utf8_decode(&text, end) : 0;
    if (character < ' ' || text != end) check_fail_value(lua, index, what, "one character");
    return character == ' ' ? 0 : character;
}

static uint8_t check_role(lua_State *lua, int index) {
    static const char *const ROLES[] = {"solid", "one_way", NULL};
    if (lua_type(lua, index) != LUA_TSTRING)
        check_fail_value(lua, index, "an entry of the legend",
                         "\"solid\", \"one_way\", a kind or a table");
    return check_choice(lua, index, "sort of tile", ROLES) == 0 ? ROLE_SOLID : ROLE_ONE_WAY;
}

// The entry is { "solid"?, color = , sprite = }, at `table`.
static void read_look(lua_State *lua, int table, Legend *legend, LegendEntry *entry) {
    for (lua_pushnil(lua); lua_next(lua, table); lua_pop(lua, 1)) {
        static const char *const KEYS[] = {"color", "sprite", NULL};
        if (!lua_isinteger(lua, -2) || lua_tointeger(lua, -2) != 1)
            check_choice(lua, -2, "option", KEYS);
    }

    if (lua_rawgeti(lua, table, 1) != LUA_TNIL) entry->role = check_role(lua, -1);
    if (entry->role) entry->color = WALL_COLOR;
    if (check_option(lua, table, "sprite")) {
        sprite_push(lua, -1, "sprite");
        lua_rawseti(lua, legend->sprites, entry->character);
        entry->has_sprite = true;
        entry->color = COLOR_WHITE;
    }
    if (check_option(lua, table, "color")) entry->color = color_check(lua, -1, "color");
}

// The character and its meaning are on top of the stack.
static void read_entry(lua_State *lua, Legend *legend) {
    int value = lua_gettop(lua);
    LegendEntry entry = {.character = plan_check_character(lua, value - 1, "a key of the legend")};
    if (entry.character == 0)
        script_raise(lua, "a space is an empty cell, so the legend cannot have it");
    if (legend->count == LEGEND_LIMIT)
        script_raise(lua, "a legend is limited to %d characters", LEGEND_LIMIT);
    utf8_encode(entry.character, entry.name);

    if (kind_test(lua, value)) {
        entry.role = ROLE_SPAWNED;
        lua_pushvalue(lua, value);
        lua_setfield(lua, legend->kinds, entry.name);
    } else if (lua_istable(lua, value)) {
        read_look(lua, value, legend, &entry);
    } else {
        entry.role = check_role(lua, value);
        entry.color = WALL_COLOR;
    }
    legend->entries[legend->count++] = entry;
    lua_settop(lua, value);
}

static int compare_entries(const void *a, const void *b) {
    return (int)((const LegendEntry *)a)->character - (int)((const LegendEntry *)b)->character;
}

// Pushes the legend's two tables.
static void read_legend(lua_State *lua, int options, Legend *legend) {
    lua_newtable(lua);
    lua_newtable(lua);
    legend->count = 0;
    legend->sprites = lua_gettop(lua);
    legend->kinds = legend->sprites - 1;
    if (!check_option(lua, options, "legend")) return;

    int table = lua_gettop(lua);
    check_table(lua, table, "legend");
    lua_Integer count = script_push_keys(lua, table);
    for (lua_Integer i = 1; i <= count; i++, lua_settop(lua, table + 1)) {
        lua_rawgeti(lua, table + 1, i);
        lua_pushvalue(lua, -1);
        lua_rawget(lua, table);
        read_entry(lua, legend);
    }
    lua_settop(lua, legend->sprites);
    qsort(legend->entries, legend->count, sizeof(LegendEntry), compare_entries);
}

static const LegendEntry *spawning_entry(const Legend *legend, uint32_t character) {
    LegendEntry key = {.character = character};
    const LegendEntry *entry =
        bsearch(&key, legend->entries, legend->count, sizeof key, compare_entries);
    return entry && entry->role == ROLE_SPAWNED ? entry : NULL;
}

typedef struct Rows {
    int options; // the stack index of the list
    int columns, count;
    uint32_t spawns;
} Rows;

// The list keeps the text alive.
static const char *row_text(lua_State *lua, const Rows *rows, int row, const char **end) {
    size_t size = 0;
    if (lua_rawgeti(lua, rows->options, row + 1) != LUA_TSTRING)
        check_fail_value(lua, -1, "a row of the map", "a string");
    const char *text = lua_tolstring(lua, -1, &size);
    lua_pop(lua, 1);
    *end = text + size;
    return text;
}

static Rows measure_rows(lua_State *lua, int options, const Legend *legend) {
    lua_Unsigned count = lua_rawlen(lua, options);
    if (count < 1 || count > MAP_MAX_SIDE)
        script_raise(
            lua, "a map needs a file or from 1 to %d rows, as in world.map { \"#  #\", \"####\" }",
            MAP_MAX_SIDE);

    Rows rows = {.options = options, .columns = 1, .count = (int)count};
    for (int row = 0; row < rows.count; row++) {
        const char *end;
        const char *text = row_text(lua, &rows, row, &end);
        for (int columns = 1; text < end; columns++) {
            uint32_t character = utf8_decode(&text, end);
            if (character < ' ' || character == UTF8_REPLACEMENT)
                script_raise(lua,
                             "row %d of the map has a tab, a line break or a byte that is not "
                             "UTF-8 in column %d",
                             row + 1, columns);
            if (columns > MAP_MAX_SIDE || columns * rows.count > MAP_MAX_CELLS)
                script_raise(lua, "a map is limited to %d cells each way, and %d in all",
                             MAP_MAX_SIDE, MAP_MAX_CELLS);

            if (columns > rows.columns) rows.columns = columns;
            rows.spawns += spawning_entry(legend, character) != NULL;
        }
    }
    if (rows.spawns > MAP_MAX_OBJECTS)
        script_raise(lua, "a map is limited to %d objects", MAP_MAX_OBJECTS);
    return rows;
}

static MapTile tile_of(const LegendEntry *entry, double side) {
    MapTile tile = {.id = entry->character, .color = entry->color, .size = {side, side}};
    if (entry->role == ROLE_ONE_WAY && !entry->has_sprite) {
        tile.size.y = side * PLANK_THICKNESS;
        tile.offset.y = tile.size.y - side;
    }
    return tile;
}

static void fill_cells(lua_State *lua, const Rows *rows, const Legend *legend, TextData *data,
                       MapObject *objects, uint32_t *cells) {
    Vec2 size = data->map.cell_size;
    for (int row = 0; row < rows->count; row++) {
        const char *end;
        const char *text = row_text(lua, rows, row, &end);
        for (int column = 0; text < end; column++) {
            uint32_t character = utf8_decode(&text, end);
            cells[row * rows->columns + column] = character == ' ' ? 0 : character;

            const LegendEntry *entry = spawning_entry(legend, character);
            if (!entry) continue;
            uint32_t index = data->map.object_count++;
            objects[index] = (MapObject){
                .id = index + 1,
                .name = "",
                .class = data->map.tiles[entry - legend->entries].name,
                .center = {(column + 0.5) * size.x, (row + 0.5) * size.y},
                .size = size,
                .outline = {.shape = MAP_RECTANGLE},
            };
        }
    }
}

static const MapData *push_data(lua_State *lua, const Rows *rows, const Legend *legend,
                                double side) {
    size_t cell_count = (size_t)rows->columns * (size_t)rows->count;
    size_t size = sizeof(TextData) +
                  legend->count * (sizeof(MapTile) + sizeof legend->entries->name) +
                  rows->spawns * sizeof(MapObject) + cell_count * sizeof(uint32_t);
    TextData *data = memset(lua_newuserdatauv(lua, size, 0), 0, size);
    MapTile *tiles = (MapTile *)(data + 1);
    MapObject *objects = (MapObject *)(tiles + legend->count);
    uint32_t *cells = (uint32_t *)(objects + rows->spawns);
    char *names = (char *)(cells + cell_count);

    for (uint32_t i = 0; i < legend->count; i++, names += sizeof legend->entries->name) {
        tiles[i] = tile_of(&legend->entries[i], side);
        tiles[i].name = memcpy(names, legend->entries[i].name, sizeof legend->entries->name);
    }

    data->layer = (MapLayer){
        .name = "tiles",
        .parent = MAP_NONE,
        .visible = true,
        .tint = COLOR_WHITE,
        .parallax = {1, 1},
        .scale = 1,
        .cells = cells,
        .columns = rows->columns,
        .rows = rows->count,
        .cell_size = {side, side},
        .tile_count = legend->count,
    };
    data->map = (MapData){
        .size = {rows->columns * side, rows->count * side},
        .cell_size = {side, side},
        .layers = &data->layer,
        .tiles = tiles,
        .objects = objects,
        .layer_count = 1,
        .tile_count = legend->count,
    };
    fill_cells(lua, rows, legend, data, objects, cells);
    return &data->map;
}

static uint64_t text_key(const MapData *data) {
    const MapLayer *layer = data->layers;
    Hasher hasher = {0};
    hash_bytes(&hasher, &data->size, sizeof data->size);
    hash_integer(&hasher, (uint64_t)layer->columns);
    hash_bytes(&hasher, layer->cells,
               (size_t)layer->columns * (size_t)layer->rows * sizeof(uint32_t));
    for (uint32_t i = 0; i < data->tile_count; i++) {
        hash_integer(&hasher, data->tiles[i].id);
        hash_bytes(&hasher, &data->tiles[i].color, sizeof(Color));
    }
    return hasher.value | 1;
}

static void check_option_names(lua_State *lua, int options) {
    static const char *const OPTIONS[] = {"tile", "legend", "pos", "z", "pixel_art", NULL};
    for (lua_pushnil(lua); lua_next(lua, options); lua_pop(lua, 1))
        if (!lua_isinteger(lua, -2)) check_choice(lua, -2, "option", OPTIONS);
}

const MapPlan *plan_push_text(lua_State *lua, int options) {
    check_option_names(lua, options);
    double side = check_option_range(lua, options, "tile", 1, MAP_MAX_CELL_SIZE, DEFAULT_TILE_SIZE);
    Legend legend;
    read_legend(lua, options, &legend);
    Rows rows = measure_rows(lua, options, &legend);

    // Stack: kinds, sprites, data, plan
    const MapData *data = push_data(lua, &rows, &legend, side);
    MapPlan *plan = plan_push(lua, data, options);
    plan->text_key = text_key(data);
    for (uint32_t i = 0; i < legend.count; i++)
        plan->roles[plan_tile_place(data, &data->tiles[i])] = legend.entries[i].role;
    for (uint32_t i = 0; i < data->object_count; i++)
        plan->roles[plan_object_place(data, i)] = ROLE_SPAWNED;

    lua_insert(lua, legend.kinds);
    lua_setiuservalue(lua, legend.kinds, PLAN_DATA);
    lua_setiuservalue(lua, legend.kinds, PLAN_SPRITES);
    lua_setiuservalue(lua, legend.kinds, PLAN_KINDS);
    return plan;
}
