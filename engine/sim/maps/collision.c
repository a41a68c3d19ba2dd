#include "sim/maps/collision.h"

#include "sim/maps/cells.h"

#include <stdlib.h>
#include <string.h>

// The three buffers are the sim's, since running out of memory jumps over any clean-up.
typedef struct Builder {
    lua_State *lua;
    LiveMap *map;
    Buffer *spare;  // of WallPart: those that were there, by key. A reused one loses its wall
    Buffer *made;   // of WallPart: those of the chunk in hand
    Buffer *points; // of the outline in hand
} Builder;

static Builder builder_begin(lua_State *lua, LiveMap *map) {
    Buffer *buffers = sim_of(lua)->map_buffers;
    Builder builder = {
        .lua = lua, .map = map, .spare = &buffers[0], .made = &buffers[1], .points = &buffers[2]};
    buffer_clear(builder.spare);
    buffer_clear(builder.made);
    return builder;
}

static WallPart *parts_in(const Buffer *buffer, size_t *count) {
    *count = buffer->size / sizeof(WallPart);
    return (WallPart *)(void *)buffer->data;
}

static void offer_parts(Builder *builder, WallParts *parts) {
    if (parts->count == 0) return;
    buffer_append(builder->spare, parts->items, parts->count * sizeof(WallPart));
    heap_free(sim_of(builder->lua)->heap, parts->items, parts->count * sizeof(WallPart));
    *parts = (WallParts){0};
}

static void offer_chunk(Chunk *chunk, void *builder) {
    offer_parts(builder, &chunk->parts);
}

static int compare_keys(const void *first, const void *second) {
    const WallPart *a = first;
    const WallPart *b = second;
    return (a->key > b->key) - (a->key < b->key);
}

// A total order, so that no result depends on the C library's sort.
static int compare_parts(const void *first, const void *second) {
    const WallPart *a = first;
    const WallPart *b = second;
    return a->key != b->key ? compare_keys(a, b) : (int)a->wall.index - (int)b->wall.index;
}

static void sort_spare(Builder *builder) {
    size_t count;
    WallPart *spare = parts_in(builder->spare, &count);
    if (count > 1) qsort(spare, count, sizeof *spare, compare_parts);
}

// The first spare part with the key, unless that has been taken.
static WallId take_spare(Builder *builder, uint64_t key) {
    size_t count;
    WallPart *spare = parts_in(builder->spare, &count);
    size_t at = count > 0 ? array_lower_bound(&spare->key, sizeof *spare, count, key) : 0;
    if (at == count || spare[at].key != key) return (WallId){0};

    WallId wall = spare[at].wall;
    spare[at].wall = (WallId){0};
    return wall;
}

static void remove_spare(Builder *builder) {
    size_t count;
    const WallPart *spare = parts_in(builder->spare, &count);
    for (size_t i = 0; i < count; i++) wall_remove(world_of(builder->lua), spare[i].wall);
}

static void add_part(Builder *builder, bool one_way, WallShape shape, const Vec2 *points,
                     size_t count) {
    Hasher hasher = {2 * (uint64_t)shape + one_way};
    hash_bytes(&hasher, points, count * sizeof *points);
    WallPart part = {.key = hasher.value, .wall = take_spare(builder, hasher.value)};

    if (!part.wall.generation) {
        World *world = world_of(builder->lua);
        if (wall_count(world) >= PHYSICS_MAX_WALLS)
            script_stop(builder->lua,
                        "the map's tiles make more than the %d walls that a world is limited to",
                        PHYSICS_MAX_WALLS);

        WallId compound = one_way ? builder->map->one_way : builder->map->solid;
        part.wall = wall_create_part(world, compound, shape, points, count);
        if (!part.wall.generation) script_stop_for_memory(builder->lua);
    }
    buffer_append(builder->made, &part, sizeof part);
}

static void keep_made(Builder *builder, WallParts *parts) {
    size_t size = builder->made->size;
    if (size == 0) return;

    parts->items = heap_alloc(sim_of(builder->lua)->heap, size);
    if (!parts->items) script_stop_for_memory(builder->lua);
    memcpy(parts->items, builder->made->data, size);
    parts->count = (uint32_t)(size / sizeof(WallPart));
    buffer_clear(builder->made);
}

static void add_box(Builder *builder, bool one_way, Vec2 low, Vec2 high) {
    if (one_way)
        add_part(builder, true, WALL_CHAIN, (Vec2[]){low, {high.x, low.y}}, 2);
    else
        add_part(builder, false, WALL_BOX, (Vec2[]){low, high}, 2);
}

// Of a one-way polygon, only the edges that face up stop anything.
static void add_upper_edges(Builder *builder, const Vec2 *points, size_t count) {
    double area = 0;
    for (size_t i = 1; i + 1 < count; i++)
        area += vec2_cross(vec2_sub(points[i], points[0]), vec2_sub(points[i + 1], points[0]));

    // With y down, a positive area is clockwise, and then the upper edges run to the right.
    for (size_t i = 0; i < count; i++) {
        Vec2 edge[] = {points[i], points[(i + 1) % count]};
        if ((edge[1].x - edge[0].x) * area > 0) add_part(builder, true, WALL_CHAIN, edge, 2);
    }
}

static void add_convex(void *builder, const Vec2 *corners, size_t count) {
    add_part(builder, false, WALL_CONVEX, corners, count);
}

// `place` takes its points to the world.
static void add_outline(Builder *builder, bool one_way, const MapOutline *outline,
                        const Matrix *place) {
    if (outline->shape == MAP_POINT || outline->count < 2) return;
    buffer_resize(builder->points, outline->count * sizeof(Vec2));
    Vec2 *points = (Vec2 *)(void *)builder->points->data;
    for (uint32_t i = 0; i < outline->count; i++)
        points[i] = game_clamp_point(matrix_point(place, outline->points[i]));

    bool is_upright = points[0].x == points[1].x || points[0].y == points[1].y;
    if (outline->shape == MAP_RECTANGLE && is_upright) {
        add_box(builder, one_way, vec2_min(points[0], points[2]), vec2_max(points[0], points[2]));
    } else if (outline->shape == MAP_POLYLINE) {
        add_part(builder, one_way, WALL_CHAIN, points, outline->count);
    } else if (one_way) {
        add_upper_edges(builder, points, outline->count);
    } else if (!wall_cut_polygon(points, outline->count, add_convex, builder)) {
        add_part(builder, false, WALL_LOOP, points, outline->count);
    }
}

static void add_tile_outlines(Builder *builder, bool one_way, const MapTile *tile, uint32_t layer,
                              Matrix place) {
    place.origin = vec2_add(place.origin, live_map_layer_origin(builder->map, layer));
    for (uint32_t i = 0; i < tile->outline_count; i++)
        add_outline(builder, one_way, &tile->outlines[i], &place);
}

// A tile's or an object's own name says more than its layer's.
static unsigned colliding_role(unsigned of_layer, unsigned own) {
    unsigned roles = own & ROLE_COLLIDES ? own : of_layer;
    return roles & ROLE_ONE_WAY ? ROLE_ONE_WAY : roles & ROLE_SOLID;
}

static unsigned cell_role(const MapPlan *plan, uint32_t layer, const MapTile *tile) {
    return colliding_role(plan->roles[layer],
                          tile ? plan->roles[plan_tile_place(plan->data, tile)] : 0);
}

// Whether a tile's only outline is its whole cell, so that it can be merged like one with none.
static bool fills_cell(const MapTile *tile, const MapLayer *grid) {
    const MapOutline *outline = tile->outlines;
    return tile->outline_count == 1 && outline->shape == MAP_RECTANGLE &&
           vec2_is_zero(outline->points[0]) && vec2_equal(outline->points[2], (Vec2){1, 1}) &&
           vec2_is_zero(tile->offset) && vec2_equal(tile->size, grid->cell_size);
}

static CellCollision cell_collision(const MapPlan *plan, uint32_t layer, uint32_t cell) {
    if (cell == 0) return CELL_OPEN;

    const MapLayer *grid = &plan->data->layers[layer];
    const MapTile *tile = map_layer_tile(plan->data, grid, cell);
    unsigned role = cell_role(plan, layer, tile);
    if (!role) return CELL_OPEN;
    if (tile && tile->outline_count > 0 && !fills_cell(tile, grid)) return CELL_SHAPED;
    return role == ROLE_ONE_WAY ? CELL_ONE_WAY : CELL_SOLID;
}

// A chunk, by its layer and its first cell.
typedef struct ChunkPlace {
    uint32_t layer;
    int left, top;
} ChunkPlace;

// The top left corner of a cell of the chunk. Neighbours get the very same numbers for their edge.
static Vec2 cell_corner(const LiveMap *map, ChunkPlace place, int x, int y) {
    const MapLayer *grid = &map->plan->data->layers[place.layer];
    Vec2 within = {(grid->first_column + place.left + x) * grid->cell_size.x,
                   (grid->first_row + place.top + y) * grid->cell_size.y};
    return game_clamp_point(vec2_add(live_map_layer_origin(map, place.layer), within));
}

// Greedy meshing: takes each run of a row, and for boxes every row below that has all of that run.
static void add_merged(Builder *builder, ChunkPlace place, const uint32_t *mask, bool one_way) {
    uint32_t rows[CHUNK_SIDE];
    memcpy(rows, mask, sizeof rows);

    for (int top = 0; top < CHUNK_SIDE; top++) {
        while (rows[top]) {
            int left = __builtin_ctz(rows[top]);
            int width = __builtin_ctzll(~((uint64_t)rows[top] >> left));
            uint32_t run = (uint32_t)(((UINT64_C(1) << width) - 1) << left);

            int bottom = top;
            do rows[bottom++] &= ~run;
            while (!one_way && bottom < CHUNK_SIDE && (rows[bottom] & run) == run);

            add_box(builder, one_way, cell_corner(builder->map, place, left, top),
                    cell_corner(builder->map, place, left + width, bottom));
        }
    }
}

static void add_shaped(Builder *builder, ChunkPlace place, const uint32_t *mask) {
    const MapPlan *plan = builder->map->plan;
    const MapLayer *grid = &plan->data->layers[place.layer];
    for (int y = 0; y < CHUNK_SIDE; y++) {
        for (uint32_t left = mask[y]; left; left &= left - 1) {
            int column = place.left + __builtin_ctz(left);
            int row = place.top + y;
            uint32_t cell = cells_get(builder->map, place.layer, column, row);
            const MapTile *tile = map_layer_tile(plan->data, grid, cell);
            bool one_way = cell_role(plan, place.layer, tile) == ROLE_ONE_WAY;
            add_tile_outlines(builder, one_way, tile, place.layer,
                              map_place_tile(grid, tile, cell, column, row));
        }
    }
}

static void build_chunk(Builder *builder, ChunkPlace place, Chunk *chunk) {
    add_merged(builder, place, chunk->masks[CELL_SOLID], false);
    add_merged(builder, place, chunk->masks[CELL_ONE_WAY], true);
    add_shaped(builder, place, chunk->masks[CELL_SHAPED]);
    keep_made(builder, &chunk->parts);
}

// Fills in a chunk's masks. NULL if nothing in it collides.
static Chunk *survey_chunk(Builder *builder, ChunkPlace place) {
    LiveMap *map = builder->map;
    const MapLayer *grid = &map->plan->data->layers[place.layer];
    Chunk *chunk = NULL;
    for (int y = 0; y < CHUNK_SIDE && place.top + y < grid->rows; y++) {
        for (int x = 0; x < CHUNK_SIDE && place.left + x < grid->columns; x++) {
            uint32_t cell = cells_get(map, place.layer, place.left + x, place.top + y);
            CellCollision collision = cell_collision(map->plan, place.layer, cell);
            if (collision == CELL_OPEN) continue;

            if (!chunk)
                chunk = cells_make_chunk(builder->lua, map, place.layer, place.left, place.top);
            chunk->masks[collision][y] |= UINT32_C(1) << x;
        }
    }
    return chunk;
}

static bool may_collide(const MapPlan *plan, uint32_t layer) {
    const MapLayer *grid = &plan->data->layers[layer];
    unsigned roles = plan->roles[layer];
    for (uint32_t i = 0; i < grid->tile_count; i++)
        roles |= plan->roles[plan->data->layer_count + grid->first_tile + i];
    return roles & ROLE_COLLIDES;
}

static void build_layer(Builder *builder, uint32_t layer) {
    const MapLayer *grid = &builder->map->plan->data->layers[layer];
    if (!grid->cells || !may_collide(builder->map->plan, layer)) return;

    for (int top = 0; top < grid->rows; top += CHUNK_SIDE) {
        for (int left = 0; left < grid->columns; left += CHUNK_SIDE) {
            ChunkPlace place = {.layer = layer, .left = left, .top = top};
            Chunk *chunk = survey_chunk(builder, place);
            if (chunk) build_chunk(builder, place, chunk);
        }
    }
}

static void build_object(Builder *builder, uint32_t index) {
    const MapPlan *plan = builder->map->plan;
    const MapObject *object = &plan->data->objects[index];
    unsigned own = plan->roles[plan_object_place(plan->data, index)];
    unsigned role = colliding_role(plan->roles[object->layer], own);
    if (!role || (own & ROLE_SPAWNED) || object->text) return;

    const MapTile *tile = object->stamp ? map_find_tile(plan->data->tiles, plan->data->tile_count,
                                                        object->stamp->tile)
                                        : NULL;
    Matrix to_world = matrix_place(live_map_layer_origin(builder->map, object->layer), 0, 1);
    if (tile && tile->outline_count > 0)
        add_tile_outlines(builder, role == ROLE_ONE_WAY, tile, object->layer, object->stamp->place);
    else
        add_outline(builder, role == ROLE_ONE_WAY, &object->outline, &to_world);
}

void collision_rebuild(lua_State *lua, LiveMap *map, LiveMap *old) {
    Builder builder = builder_begin(lua, map);
    if (old) {
        cells_each_chunk(old, offer_chunk, &builder);
        offer_parts(&builder, &old->object_parts);
        sort_spare(&builder);
    }

    if (map) {
        const MapData *data = map->plan->data;
        for (uint32_t layer = 0; layer < data->layer_count; layer++) build_layer(&builder, layer);
        for (uint32_t object = 0; object < data->object_count; object++)
            build_object(&builder, object);
        keep_made(&builder, &map->object_parts);
    }
    remove_spare(&builder);
}

void collision_follow_cell(lua_State *lua, LiveMap *map, uint32_t layer, int column, int row,
                           uint32_t before) {
    CellCollision was = cell_collision(map->plan, layer, before);
    CellCollision is = cell_collision(map->plan, layer, cells_get(map, layer, column, row));
    if (was == is && is != CELL_SHAPED) return;

    Chunk *chunk = cells_make_chunk(lua, map, layer, column, row);
    int x = column % CHUNK_SIDE;
    int y = row % CHUNK_SIDE;
    if (was != CELL_OPEN) chunk->masks[was][y] &= ~(UINT32_C(1) << x);
    if (is != CELL_OPEN) chunk->masks[is][y] |= UINT32_C(1) << x;

    Builder builder = builder_begin(lua, map);
    offer_parts(&builder, &chunk->parts);
    sort_spare(&builder);
    build_chunk(&builder, (ChunkPlace){.layer = layer, .left = column - x, .top = row - y}, chunk);
    remove_spare(&builder);
}
