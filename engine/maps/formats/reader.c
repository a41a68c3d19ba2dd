#include "maps/formats/reader.h"

#include "assets/text.h"
#include "maps/formats/tmx.h"

#include <stdio.h>
#include <stdlib.h>

enum { POINT_LIMIT = 1 << 22, STAMP_LIMIT = 1 << 20, PROPERTY_LIMIT = 1 << 21 };

void map_store_free(MapStore *store) {
    for (size_t i = 0; i < store->blocks.count; i++) free(store->blocks.items[i]);
    free((void *)store->blocks.items);
    free(store->sources.items);
    json_decref(store->values);
}

void reader_free(MapReader *reader) {
    free(reader->layers.items);
    free(reader->tiles.items);
    free(reader->objects.items);
    free(reader->stamps.items);
    free(reader->tilesets.items);
    free(reader->chunk.items);
    json_decref(reader->documents);
    buffer_free(&reader->bytes);
}

static void *keep_copy(MapReader *reader, const void *items, size_t count, size_t size) {
    return count > 0 ? memcpy(reader_allocate(reader, count, size), items, count * size) : NULL;
}

void reader_finish(MapReader *reader) {
    MapData *map = reader->map;
    map->layers = keep_copy(reader, reader->layers.items, reader->layers.count, sizeof(MapLayer));
    map->tiles = keep_copy(reader, reader->tiles.items, reader->tiles.count, sizeof(MapTile));
    map->objects =
        keep_copy(reader, reader->objects.items, reader->objects.count, sizeof(MapObject));
    map->layer_count = (uint32_t)reader->layers.count;
    map->tile_count = (uint32_t)reader->tiles.count;
    map->object_count = (uint32_t)reader->objects.count;
}

void reader_fail(MapReader *reader, const char *format, ...) {
    char problem[sizeof reader->failure->message];
    va_list arguments;
    va_start(arguments, format);
    vsnprintf(problem, sizeof problem, format, arguments);
    va_end(arguments);

    if (reader->file)
        failure_set(reader->failure, "%s%s%s: %s", reader->file, reader->place[0] ? ", " : "",
                    reader->place, problem);
    else
        failure_set(reader->failure, "%s", problem);
    longjmp(reader->on_failure, 1);
}

void reader_enter(MapReader *reader, const char *format, ...) {
    va_list arguments;
    va_start(arguments, format);
    vsnprintf(reader->place, sizeof reader->place, format, arguments);
    va_end(arguments);
}

void *reader_allocate(MapReader *reader, size_t count, size_t size) {
    return *ARRAY_PUSH(reader->store->blocks) = memory_zeroed(count * size + 1);
}

const char *reader_keep_text(MapReader *reader, const char *text) {
    return text[0] ? keep_copy(reader, text, strlen(text) + 1, 1) : "";
}

json_t *reader_keep_value(MapReader *reader, json_t *value) {
    if (!reader->store->values) reader->store->values = json_array();
    json_array_append_new(reader->store->values, value);
    return value;
}

uint32_t *reader_cells(MapReader *reader, size_t count) {
    reader->cell_count += count;
    if (reader->cell_count > MAP_MAX_CELLS)
        reader_fail(reader, "a map is limited to %d cells, in all its layers", MAP_MAX_CELLS);
    return reader_allocate(reader, count, sizeof(uint32_t));
}

Vec2 *reader_points(MapReader *reader, size_t count) {
    enum { OUTLINE_LIMIT = 100000 };
    reader->point_count += count;
    if (count > OUTLINE_LIMIT || reader->point_count > POINT_LIMIT)
        reader_fail(reader, "a shape is limited to %d points, and a map to %d", OUTLINE_LIMIT,
                    POINT_LIMIT);
    return reader_allocate(reader, count, sizeof(Vec2));
}

// Inheriting copies them, so a small file could otherwise have any number.
void reader_count_properties(MapReader *reader, size_t count) {
    reader->property_count += count;
    if (reader->property_count > PROPERTY_LIMIT)
        reader_fail(reader, "a map is limited to %d inherited properties", PROPERTY_LIMIT);
}

const char *reader_resolve(MapReader *reader, const char *relative) {
    if (strlen(relative) > FILES_PATH_LIMIT)
        reader_fail(reader, "a path is limited to %d bytes", FILES_PATH_LIMIT);

    // An absolute path is left for files_read to refuse.
    const char *slash = strrchr(reader->file, '/');
    size_t folder = slash && relative[0] != '/' ? (size_t)(slash + 1 - reader->file) : 0;
    char *path = reader_allocate(reader, folder + strlen(relative) + 1, 1);
    memcpy(path, reader->file, folder);
    memcpy(path + folder, relative, strlen(relative) + 1);
    return path;
}

json_t *reader_parse(const Blob *blob, Failure *failure) {
    bool is_xml = blob->data[strspn(blob->data, "\xEF\xBB\xBF \t\r\n")] == '<';
    return is_xml ? tmx_parse(blob, failure) : text_parse_json(blob, failure);
}

const Blob *reader_read(MapReader *reader, const char *path) {
    Failure failure;
    const Blob *blob = files_read(reader->files, path, reader->revision, &failure);
    *ARRAY_PUSH(reader->store->sources) = (MapSource){.path = path, .blob = blob};
    if (!blob) reader_fail(reader, "%s", failure.message);
    return blob;
}

json_t *reader_open(MapReader *reader, const char *path) {
    json_t *root = json_object_get(reader->documents, path);
    if (root) return root;

    root = reader_parse(reader_read(reader, path), reader->failure);
    if (!root) longjmp(reader->on_failure, 1);
    if (!reader->documents) reader->documents = json_object();
    json_object_set_new_nocheck(reader->documents, path, root);
    return root;
}

const Image *reader_image(MapReader *reader, const char *relative, ImageOptions options) {
    Failure failure;
    const Blob *blob = reader_read(reader, reader_resolve(reader, relative));
    const Image *image = media_image_with(reader->media, blob, options, &failure);
    if (!image) reader_fail(reader, "%s", failure.message);
    return image;
}

static const json_t *member(const json_t *object, const char *name) {
    const json_t *value = json_object_get(object, name);
    return json_is_null(value) ? NULL : value;
}

double reader_to_number(MapReader *reader, const json_t *value, const char *name) {
    if (json_is_number(value)) return json_number_value(value);

    const char *text = json_string_value(value);
    char *end = NULL;
    double number = text ? strtod(text, &end) : 0;
    if (!text) reader_fail(reader, "'%s' must be a number", name);
    if (end == text || *end || !isfinite(number))
        reader_fail(reader, "'%s' must be a number, not \"%.40s\"", name, text);
    return number;
}

double reader_number(MapReader *reader, const json_t *object, const char *name, double fallback) {
    const json_t *value = member(object, name);
    double number = value ? reader_to_number(reader, value, name) : fallback;
    if (fabs(number) > MAP_REACH)
        reader_fail(reader, "'%s' is %g, and may be at most %g", name, number, MAP_REACH);
    return number;
}

int64_t reader_integer(MapReader *reader, const json_t *object, const char *name, int64_t fallback,
                       int64_t low, int64_t high) {
    const json_t *value = member(object, name);
    if (!value && fallback < low) reader_fail(reader, "'%s' is missing", name);

    double number = value ? reader_to_number(reader, value, name) : (double)fallback;
    if (number != floor(number) || number < (double)low || number > (double)high)
        reader_fail(reader, "'%s' must be a whole number from %lld to %lld, not %.12g", name,
                    (long long)low, (long long)high, number);
    return (int64_t)number;
}

bool reader_flag(MapReader *reader, const json_t *object, const char *name, bool fallback) {
    const json_t *value = member(object, name);
    const char *text = json_string_value(value);
    if (!value) return fallback;
    if (json_is_true(value) || (text && strcmp(text, "true") == 0)) return true;
    if (json_is_false(value) || (text && strcmp(text, "false") == 0)) return false;
    return reader_integer(reader, object, name, 0, 0, 1);
}

const char *reader_text(MapReader *reader, const json_t *object, const char *name,
                        const char *fallback) {
    const json_t *value = member(object, name);
    if (value && !json_is_string(value)) reader_fail(reader, "'%s' must be text", name);
    return value ? json_string_value(value) : fallback;
}

Color reader_color(MapReader *reader, const json_t *object, const char *name, Color fallback) {
    const char *text = reader_text(reader, object, name, "");
    if (!text[0]) return fallback;

    const char *digits = text + (text[0] == '#');
    size_t count = strspn(digits, "0123456789abcdefABCDEF");
    if (digits[count] || (count != 6 && count != 8))
        reader_fail(reader, "'%s' must be a colour, not \"%.40s\"", name, text);
    unsigned long argb = strtoul(digits, NULL, 16);
    return (Color){(uint8_t)(argb >> 16), (uint8_t)(argb >> 8), (uint8_t)argb,
                   count == 8 ? (uint8_t)(argb >> 24) : 255};
}

json_t *reader_list(MapReader *reader, const json_t *object, const char *name) {
    json_t *value = json_object_get(object, name);
    if (value && !json_is_null(value) && !json_is_array(value))
        reader_fail(reader, "'%s' must be a list", name);
    return json_is_array(value) ? value : NULL;
}

Vec2 reader_vec(MapReader *reader, const json_t *object, const char *x, const char *y,
                double fallback) {
    double first = reader_number(reader, object, x, fallback);
    return (Vec2){first, reader_number(reader, object, y, fallback)};
}

MapLayer *reader_add_layer(MapReader *reader, const char *name) {
    reader_enter(reader, "layer '%s'", name);
    if (reader->layers.count == MAP_MAX_LAYERS)
        reader_fail(reader, "a map is limited to %d layers", MAP_MAX_LAYERS);

    MapLayer *layer = ARRAY_PUSH(reader->layers);
    *layer = (MapLayer){.name = reader_keep_text(reader, name),
                        .parent = MAP_NONE,
                        .visible = true,
                        .tint = COLOR_WHITE,
                        .parallax = {1, 1},
                        .scale = 1,
                        .source = MAP_NONE};
    return layer;
}

MapTile *reader_add_tile(MapReader *reader, uint32_t id) {
    if (reader->tiles.count == MAP_MAX_TILES)
        reader_fail(reader, "a map's tilesets are limited to %d tiles", MAP_MAX_TILES);
    MapTile *tile = ARRAY_PUSH(reader->tiles);
    *tile = (MapTile){.id = id, .color = COLOR_WHITE};
    return tile;
}

static int compare_tiles(const void *a, const void *b) {
    return (int)((const MapTile *)a)->id - (int)((const MapTile *)b)->id;
}

void reader_sort_tiles(MapReader *reader, size_t first) {
    size_t count = reader->tiles.count - first;
    if (count > 1) qsort(reader->tiles.items + first, count, sizeof(MapTile), compare_tiles);
}

MapObject *reader_add_object(MapReader *reader) {
    if (reader->objects.count == MAP_MAX_OBJECTS)
        reader_fail(reader, "a map is limited to %d objects", MAP_MAX_OBJECTS);
    MapObject *object = ARRAY_PUSH(reader->objects);
    *object = (MapObject){.name = "", .class = "", .layer = (uint32_t)reader->layers.count - 1};
    return object;
}

MapStamp *reader_add_stamp(MapReader *reader, const Image *image, DrawRect frame, DrawRect place) {
    if (reader->stamps.count == STAMP_LIMIT)
        reader_fail(reader, "a layer is limited to %d pictures", STAMP_LIMIT);
    MapStamp *stamp = ARRAY_PUSH(reader->stamps);
    *stamp = (MapStamp){.image = image,
                        .frame = frame,
                        .alpha = 255,
                        .cell = MAP_NONE,
                        .object = MAP_NONE,
                        .place = {.x_axis = {place.width, 0},
                                  .y_axis = {0, place.height},
                                  .origin = {place.x, place.y}}};
    return stamp;
}

void reader_end_stamps(MapReader *reader) {
    size_t count = reader->stamps.count;
    if (count == 0) return;

    const MapStamp *stamps = keep_copy(reader, reader->stamps.items, count, sizeof *stamps);
    MapBounds *runs = reader_allocate(reader, count / MAP_STAMP_RUN + 1, sizeof *runs);
    for (size_t i = 0; i < count; i++) {
        MapBounds bounds = map_bounds_of(&stamps[i].place);
        MapBounds *run = &runs[i / MAP_STAMP_RUN];
        *run = i % MAP_STAMP_RUN == 0 ? bounds : map_bounds_union(*run, bounds);
        if (stamps[i].object != MAP_NONE)
            reader->objects.items[stamps[i].object].stamp = &stamps[i];
    }

    MapLayer *layer = &reader->layers.items[reader->layers.count - 1];
    layer->stamps = stamps;
    layer->stamp_count = (uint32_t)count;
    layer->run_bounds = runs;
    reader->stamps.count = 0;
}

MapOutline reader_rectangle(MapReader *reader, const Matrix *place) {
    static const Vec2 CORNERS[] = {{0, 0}, {1, 0}, {1, 1}, {0, 1}};
    Vec2 *points = reader_points(reader, COUNT_OF(CORNERS));
    for (size_t i = 0; i < COUNT_OF(CORNERS); i++) points[i] = matrix_point(place, CORNERS[i]);
    return (MapOutline){.shape = MAP_RECTANGLE, .count = COUNT_OF(CORNERS), .points = points};
}
