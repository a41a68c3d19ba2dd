// The readers of each editor's files, and of the parts of Tiled's.
#pragma once

#include "maps/formats/reader.h"

// `level` is a name or an iid, or empty for the first.
void ldtk_read(MapReader *reader, const json_t *project, const char *level);
void tiled_read(MapReader *reader, const json_t *map);

// tiled_cells.c. Fills `cells` from the data of `holder`, which is `layer` or a chunk of it.
void tiled_decode_cells(MapReader *reader, const json_t *layer, const json_t *holder,
                        uint32_t *cells, size_t count);
// The same for a chunk, into memory that is valid until the next.
const uint32_t *tiled_read_chunk(MapReader *reader, const json_t *layer, const json_t *chunk,
                                 size_t count);

// tiled_tilesets.c. Reads all of a map's.
void tiled_read_tilesets(MapReader *reader, const json_t *map);
// The map's id for a tile that a template, the file in hand, knows as `gid`. Flags are kept.
uint32_t tiled_adopt_tile(MapReader *reader, const json_t *template, uint32_t gid);
// Fails unless a tileset has it.
const MapTile *tiled_find_tile(MapReader *reader, uint32_t gid);
// Where a tile is drawn to fill a box whose top left is the origin.
DrawRect tiled_fit_tile(const MapTile *tile, Vec2 box);
// The image that a tileset, a tile or a layer names, or NULL.
const Image *tiled_read_image(MapReader *reader, const json_t *owner);

// tiled_objects.c. Adds the objects of the last layer, and their stamps.
void tiled_read_objects(MapReader *reader, const json_t *layer);
// The outline of an object that is no tile, in the space of what holds it, divided by `unit`.
MapOutline tiled_read_outline(MapReader *reader, const json_t *object, Vec2 unit);

// tiled_properties.c. Returns an owner's properties on top of `inherited`, as an object that the
// store keeps. Either may be NULL.
json_t *tiled_read_properties(MapReader *reader, const json_t *owner, json_t *inherited);
