#include "sim/maps/cells.h"

#include <string.h>

enum { CHUNK_CELLS = CHUNK_SIDE * CHUNK_SIDE };

static void *allocate(lua_State *lua, size_t size) {
    void *block = heap_alloc_zeroed(sim_of(lua)->heap, size);
    if (!block) script_stop_for_memory(lua);
    return block;
}

static size_t chunk_count(const MapLayer *layer) {
    return (size_t)cells_chunks_along(layer->columns) * (size_t)cells_chunks_along(layer->rows);
}

Chunk *cells_make_chunk(lua_State *lua, LiveMap *map, uint32_t layer, int column, int row) {
    const MapData *data = map->plan->data;
    const MapLayer *grid = &data->layers[layer];
    if (!map->chunks) map->chunks = (Chunk ***)allocate(lua, data->layer_count * sizeof(Chunk **));
    if (!map->chunks[layer])
        map->chunks[layer] = (Chunk **)allocate(lua, chunk_count(grid) * sizeof(Chunk *));

    int across = cells_chunks_along(grid->columns);
    Chunk **chunk = &map->chunks[layer][row / CHUNK_SIDE * across + column / CHUNK_SIDE];
    if (!*chunk) *chunk = allocate(lua, sizeof **chunk);
    return *chunk;
}

// The saved cells of the chunk whose first is at `left` and `top`.
static uint32_t *copy_saved(lua_State *lua, const MapLayer *grid, int left, int top) {
    uint32_t *cells = allocate(lua, CHUNK_CELLS * sizeof *cells);
    for (int i = 0; i < CHUNK_CELLS; i++) {
        int column = left + i % CHUNK_SIDE;
        int row = top + i / CHUNK_SIDE;
        if (cells_contain(grid, column, row)) cells[i] = cells_saved(grid, column, row);
    }
    return cells;
}

static uint64_t hash_cell(uint32_t layer, int column, int row, uint32_t cell) {
    const uint32_t numbers[] = {layer, (uint32_t)column, (uint32_t)row, cell};
    return hash_of(numbers, sizeof numbers);
}

void cells_store(lua_State *lua, LiveMap *map, uint32_t layer, int column, int row, uint32_t cell) {
    Chunk *chunk = cells_make_chunk(lua, map, layer, column, row);
    int x = column % CHUNK_SIDE;
    int y = row % CHUNK_SIDE;
    if (!chunk->cells)
        chunk->cells = copy_saved(lua, &map->plan->data->layers[layer], column - x, row - y);

    uint32_t *stored = &chunk->cells[y * CHUNK_SIDE + x];
    map->set_sum += hash_cell(layer, column, row, cell) - hash_cell(layer, column, row, *stored);
    *stored = cell;
}

// The grid of `data` that continues one of `old`: of those with its name, the one as far along.
static uint32_t find_successor(const MapData *data, const MapData *old, uint32_t layer) {
    const char *name = old->layers[layer].name;
    uint32_t earlier = 0;
    for (uint32_t i = 0; i < layer; i++)
        earlier += old->layers[i].cells && strcmp(old->layers[i].name, name) == 0;

    for (uint32_t i = 0; i < data->layer_count; i++)
        if (data->layers[i].cells && strcmp(data->layers[i].name, name) == 0 && earlier-- == 0)
            return i;
    return MAP_NONE;
}

static void carry_layer(lua_State *lua, LiveMap *map, uint32_t layer, const MapLayer *old,
                        Chunk *const *chunks) {
    const MapLayer *grid = &map->plan->data->layers[layer];
    size_t across = (size_t)cells_chunks_along(old->columns);
    for (size_t index = 0; index < chunk_count(old); index++) {
        const uint32_t *cells = chunks[index] ? chunks[index]->cells : NULL;
        for (int i = 0; cells && i < CHUNK_CELLS; i++) {
            int old_column = (int)(index % across) * CHUNK_SIDE + i % CHUNK_SIDE;
            int old_row = (int)(index / across) * CHUNK_SIDE + i / CHUNK_SIDE;
            int column = old_column + old->first_column - grid->first_column;
            int row = old_row + old->first_row - grid->first_row;
            if (!cells_contain(old, old_column, old_row) || !cells_contain(grid, column, row))
                continue;

            uint32_t saved = cells_saved(old, old_column, old_row);
            if (cells[i] != saved && cells_saved(grid, column, row) == saved)
                cells_store(lua, map, layer, column, row, cells[i]);
        }
    }
}

void cells_carry_over(lua_State *lua, LiveMap *map, const LiveMap *old) {
    const MapData *data = old->plan->data;
    for (uint32_t layer = 0; old->chunks && layer < data->layer_count; layer++) {
        uint32_t successor =
            old->chunks[layer] ? find_successor(map->plan->data, data, layer) : MAP_NONE;
        if (successor != MAP_NONE)
            carry_layer(lua, map, successor, &data->layers[layer], old->chunks[layer]);
    }
}

void cells_each_chunk(const LiveMap *map, ChunkVisit *visit, void *context) {
    for (uint32_t layer = 0; map->chunks && layer < map->plan->data->layer_count; layer++) {
        Chunk **chunks = map->chunks[layer];
        for (size_t i = 0; chunks && i < chunk_count(&map->plan->data->layers[layer]); i++)
            if (chunks[i]) visit(chunks[i], context);
    }
}

static void free_chunk(Chunk *chunk, void *heap) {
    heap_free(heap, chunk->cells, CHUNK_CELLS * sizeof *chunk->cells);
    heap_free(heap, chunk, sizeof *chunk);
}

void cells_free(Heap *heap, LiveMap *map) {
    if (!map->chunks) return;
    cells_each_chunk(map, free_chunk, heap);

    const MapData *data = map->plan->data;
    for (uint32_t layer = 0; layer < data->layer_count; layer++)
        heap_free(heap, (void *)map->chunks[layer],
                  chunk_count(&data->layers[layer]) * sizeof(Chunk *));
    heap_free(heap, (void *)map->chunks, data->layer_count * sizeof(Chunk **));
    map->chunks = NULL;
    map->set_sum = 0;
}
