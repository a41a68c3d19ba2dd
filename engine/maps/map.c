#include "maps/map.h"

#include <stdlib.h>

// Rounding must not hold a frame back by a tick.
#define FRAME_SLACK 1e-7

static int compare_with_tile(const void *id, const void *tile) {
    uint32_t a = *(const uint32_t *)id;
    uint32_t b = ((const MapTile *)tile)->id;
    return (a > b) - (a < b);
}

const MapTile *map_find_tile(const MapTile *tiles, uint32_t count, uint32_t cell) {
    // Most tilesets count from 1 without a gap.
    uint32_t id = cell & MAP_TILE_ID;
    if (id - 1 < count && tiles[id - 1].id == id) return &tiles[id - 1];
    return count > 0 ? bsearch(&id, tiles, count, sizeof *tiles, compare_with_tile) : NULL;
}

uint32_t map_animate(const MapTile *tile, double seconds) {
    double length = tile->frames[tile->frame_count - 1].until;
    double time = length > 0 ? fmod(seconds + FRAME_SLACK, length) : -1;

    uint32_t frame = 0;
    while (frame + 1 < tile->frame_count && tile->frames[frame].until <= time) frame++;
    return tile->frames[frame].tile;
}

Matrix map_flip(Matrix place, uint32_t flags) {
    if (flags & MAP_FLIP_X) {
        place.origin = vec2_add(place.origin, place.x_axis);
        place.x_axis = vec2_scale(place.x_axis, -1);
    }
    if (flags & MAP_FLIP_Y) {
        place.origin = vec2_add(place.origin, place.y_axis);
        place.y_axis = vec2_scale(place.y_axis, -1);
    }
    if (flags & MAP_FLIP_DIAGONAL)
        place = (Matrix){.x_axis = place.y_axis, .y_axis = place.x_axis, .origin = place.origin};
    return place;
}

Matrix map_place_tile(const MapLayer *layer, const MapTile *tile, uint32_t flags, int column,
                      int row) {
    Vec2 size = flags & MAP_FLIP_DIAGONAL ? (Vec2){tile->size.y, tile->size.x} : tile->size;
    double left = (layer->first_column + column) * layer->cell_size.x + tile->offset.x;
    double bottom = (layer->first_row + row + 1) * layer->cell_size.y + tile->offset.y;
    Matrix upright = {
        .x_axis = {size.x, 0}, .y_axis = {0, size.y}, .origin = {left, bottom - size.y}};
    return flags & ~MAP_TILE_ID ? map_flip(upright, flags) : upright;
}

MapBounds map_bounds_of(const Matrix *place) {
    Vec2 center = matrix_point(place, (Vec2){0.5, 0.5});
    Vec2 half = {(fabs(place->x_axis.x) + fabs(place->y_axis.x)) / 2,
                 (fabs(place->x_axis.y) + fabs(place->y_axis.y)) / 2};
    return (MapBounds){.low = vec2_sub(center, half), .high = vec2_add(center, half)};
}
