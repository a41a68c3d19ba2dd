// What the readers of every format share: the map being built, its memory, and checked access to
// the JSON that it is read from. XML has been turned into JSON by then.
//
// Any of these may fail, which jumps to `on_failure`. The reader and its store own all the memory,
// so nothing leaks.
#pragma once

#include "assets/files.h"
#include "assets/media.h"
#include "maps/map.h"

#include <jansson.h>
#include <setjmp.h>

// The largest size of a coordinate in a file.
#define MAP_REACH 1e8

typedef struct MapSource {
    const char *path;
    const Blob *blob; // NULL if it could not be read
} MapSource;

// What a MapData points to, and the files that it came from.
typedef struct MapStore {
    ARRAY(void *) blocks;
    json_t *values; // a list, or NULL
    ARRAY(MapSource) sources;
} MapStore;

void map_store_free(MapStore *store);

// A Tiled tileset. Its tiles have the ids from `first` up to `end`.
typedef struct MapTileset {
    const Blob *blob; // NULL if it is within the map
    uint32_t first, end;
} MapTileset;

typedef struct MapReader {
    Files *files;
    Media *media;
    uint32_t revision;
    MapData *map;
    MapStore *store;
    Failure *failure;
    jmp_buf on_failure;

    const char *file; // being read, which paths and failures are relative to
    char place[160];  // within it, such as "layer 'Ground'"; or empty

    ARRAY(MapLayer) layers;
    ARRAY(MapTile) tiles;
    ARRAY(MapObject) objects;
    ARRAY(MapStamp) stamps; // of the layer in hand
    ARRAY(MapTileset) tilesets;
    ARRAY(uint32_t) chunk;
    json_t *documents; // by path
    size_t cell_count, chunk_cell_count, point_count, property_count;
    Buffer bytes;
} MapReader;

// Moves the layers, tiles and objects into the map.
void reader_finish(MapReader *reader);
void reader_free(MapReader *reader);

_Noreturn void reader_fail(MapReader *reader, const char *format, ...) PRINTF_LIKE(2, 3);
void reader_enter(MapReader *reader, const char *format, ...) PRINTF_LIKE(2, 3);

// Memory that lasts as long as the map. It starts zeroed.
void *reader_allocate(MapReader *reader, size_t count, size_t size);
const char *reader_keep_text(MapReader *reader, const char *text);
// Takes over the reference.
json_t *reader_keep_value(MapReader *reader, json_t *value);
// These count against the limits.
uint32_t *reader_cells(MapReader *reader, size_t count);
Vec2 *reader_points(MapReader *reader, size_t count);
void reader_count_properties(MapReader *reader, size_t count);

// A path that the file in hand gives, as one from the scene's folder.
const char *reader_resolve(MapReader *reader, const char *relative);
// JSON or XML, which the caller releases; or NULL.
json_t *reader_parse(const Blob *blob, Failure *failure);
const Blob *reader_read(MapReader *reader, const char *path);
json_t *reader_open(MapReader *reader, const char *path);
const Image *reader_image(MapReader *reader, const char *relative, ImageOptions options);

// A member of an object, or `fallback` if that is absent or null. Text that spells a number will
// do for one, since XML has nothing else.
double reader_number(MapReader *reader, const json_t *object, const char *name, double fallback);
int64_t reader_integer(MapReader *reader, const json_t *object, const char *name, int64_t fallback,
                       int64_t low, int64_t high);
bool reader_flag(MapReader *reader, const json_t *object, const char *name, bool fallback);
const char *reader_text(MapReader *reader, const json_t *object, const char *name,
                        const char *fallback);
// "#rrggbb" or "#aarrggbb", with or without the "#".
Color reader_color(MapReader *reader, const json_t *object, const char *name, Color fallback);
// NULL counts as an empty list.
json_t *reader_list(MapReader *reader, const json_t *object, const char *name);
Vec2 reader_vec(MapReader *reader, const json_t *object, const char *x, const char *y,
                double fallback);
// Of a value that is called `name` in a failure.
double reader_to_number(MapReader *reader, const json_t *value, const char *name);

// Each returns a new one with the defaults, valid until the next is added.
MapLayer *reader_add_layer(MapReader *reader, const char *name);
MapTile *reader_add_tile(MapReader *reader, uint32_t id);
MapObject *reader_add_object(MapReader *reader);
MapStamp *reader_add_stamp(MapReader *reader, const Image *image, DrawRect frame, DrawRect place);
// Puts the tiles from `first` on in order of id.
void reader_sort_tiles(MapReader *reader, size_t first);
// Gives the last layer the stamps that have been added since the one before.
void reader_end_stamps(MapReader *reader);
// A rectangle whose unit square is mapped by `place`.
MapOutline reader_rectangle(MapReader *reader, const Matrix *place);
