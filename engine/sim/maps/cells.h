// The cells of a live map. A layer is its index, and columns and rows count from 0 within it.
#pragma once

#include "sim/maps/live_map.h"

static inline int cells_chunks_along(int cells) {
    return (cells + CHUNK_SIDE - 1) / CHUNK_SIDE;
}
static inline bool cells_contain(const MapLayer *layer, int64_t column, int64_t row) {
    return column >= 0 && column < layer->columns && row >= 0 && row < layer->rows;
}
static inline uint32_t cells_saved(const MapLayer *layer, int column, int row) {
    return layer->cells[(size_t)row * (size_t)layer->columns + (size_t)column];
}

// The chunk that holds a cell, or NULL if it has never been needed.
static inline Chunk *cells_find_chunk(const LiveMap *map, uint32_t layer, int column, int row) {
    if (!map->chunks || !map->chunks[layer]) return NULL;
    int across = cells_chunks_along(map->plan->data->layers[layer].columns);
    return map->chunks[layer][row / CHUNK_SIDE * across + column / CHUNK_SIDE];
}

static inline uint32_t cells_get(const LiveMap *map, uint32_t layer, int column, int row) {
    const Chunk *chunk = cells_find_chunk(map, layer, column, row);
    if (chunk && chunk->cells)
        return chunk->cells[row % CHUNK_SIDE * CHUNK_SIDE + column % CHUNK_SIDE];
    return cells_saved(&map->plan->data->layers[layer], column, row);
}

// These stop the scene if the heap is full.
Chunk *cells_make_chunk(lua_State *lua, LiveMap *map, uint32_t layer, int column, int row);
// It leaves the walls as they are.
void cells_store(lua_State *lua, LiveMap *map, uint32_t layer, int column, int row, uint32_t cell);
// Sets what the game had set in `old`, wherever the two levels agree about the cell.
void cells_carry_over(lua_State *lua, LiveMap *map, const LiveMap *old);

typedef void ChunkVisit(Chunk *chunk, void *context);
void cells_each_chunk(const LiveMap *map, ChunkVisit *visit, void *context);
// Frees every chunk. Their walls must have been taken out of them.
void cells_free(Heap *heap, LiveMap *map);
