// A map in play: the level as it was saved, what the scene asked of it, the cells that the game has
// set since, and the walls that all these make.
#pragma once

#include "maps/map.h"
#include "sim/bind/object.h"
#include "sim/game/game.h"

// What the scene's options make of a layer, a tile or an object.
enum { ROLE_SOLID = 1, ROLE_ONE_WAY = 2, ROLE_FRONT = 4, ROLE_HIDDEN = 8, ROLE_SPAWNED = 16 };
enum { ROLE_COLLIDES = ROLE_SOLID | ROLE_ONE_WAY };

// A level and what is asked of it: a userdata that never changes.
typedef struct MapPlan {
    const MapData *data; // a file's lasts for the run, and a text map's is PLAN_DATA
    uint64_t text_key;   // equal for text maps that are alike; 0 for a file
    Vec2 pos;
    double z;
    bool pixel_art, background;
    uint8_t roles[]; // of the layers, then the tiles, then the objects
} MapPlan;

enum {
    PLAN_DATA = 1, // a text map's MapData, or a file's MapFile
    PLAN_NAMES,    // name -> roles, for a file
    PLAN_KINDS,    // class -> the kind that it spawns
    PLAN_SPRITES,  // a text map's, by the id of the tile
    PLAN_VALUES = PLAN_SPRITES
};

static inline size_t plan_role_count(const MapData *data) {
    return (size_t)data->layer_count + data->tile_count + data->object_count;
}
static inline size_t plan_tile_place(const MapData *data, const MapTile *tile) {
    return data->layer_count + (size_t)(tile - data->tiles);
}
static inline size_t plan_object_place(const MapData *data, uint32_t object) {
    return (size_t)data->layer_count + data->tile_count + object;
}

// A part of one of the map's two compound walls, and a hash of its geometry.
typedef struct WallPart {
    uint64_t key;
    WallId wall;
} WallPart;

typedef struct WallParts {
    WallPart *items;
    uint32_t count;
} WallParts;

// Layers are kept in squares of cells, so that setting one costs the same in a map of any size.
enum { CHUNK_SIDE = 32 };
typedef enum CellCollision { CELL_SOLID, CELL_ONE_WAY, CELL_SHAPED, CELL_OPEN } CellCollision;

typedef struct Chunk {
    uint32_t *cells;                       // all of them, once one has been set; else NULL
    uint32_t masks[CELL_OPEN][CHUNK_SIDE]; // for each row, a bit for each cell that collides so
    WallParts parts;
} Chunk;

typedef struct LiveMap {
    const ObjectType *type;
    const MapPlan *plan; // NULL until it is first built
    Vec2 corner;         // the point of the data that lies at `pos`: its top left when first made
    WallId solid, one_way;
    uint64_t serial;
    Chunk ***chunks; // by layer, then row by row; NULL at any level while there is nothing
    WallParts object_parts;
    uint64_t set_sum;     // of a hash of each cell that differs from the level's
    uint64_t layout_sets; // a hash of what scene.layout has set, or 0
    bool alive, from_layout;
    bool is_unclaimed; // scene.layout is running again, and has not yet asked for it
} LiveMap;

enum {
    MAP_PLAN = 1,
    MAP_SOLID, // its two walls
    MAP_ONE_WAY,
    MAP_BODIES, // by 1 + the index of the object that each was spawned for
    MAP_PROPERTIES,
    MAP_VALUES = MAP_PROPERTIES
};

// Where the data's origin lies in the world.
static inline Vec2 live_map_origin(const LiveMap *map) {
    return vec2_sub(map->plan->pos, map->corner);
}
static inline Vec2 live_map_layer_origin(const LiveMap *map, uint32_t layer) {
    return vec2_add(live_map_origin(map), map->plan->data->layers[layer].offset);
}
