// LDtk's projects and level files. The format is at https://ldtk.io/json.
//
// LDtk saves the tiles that its rules have chosen, so the rules themselves are never run. Entities
// are markers for the game, and are not drawn.
#include "base/suggest.h"
#include "maps/formats/formats.h"
#include "maps/library.h"

enum { LARGEST_LEVEL = 1 << 24 }; // in pixels

typedef struct Ldtk {
    MapReader *reader;
    const char *project_file;
    const json_t *definitions;
    const json_t *layers; // the level's, from the front to the back
} Ldtk;

// The entry of a list whose `key` is the same as `uid`, or NULL.
static const json_t *find_by(const json_t *list, const char *key, const json_t *uid) {
    for (size_t i = 0; json_is_integer(uid) && i < json_array_size(list); i++)
        if (json_equal(json_object_get(json_array_get(list, i), key), uid))
            return json_array_get(list, i);
    return NULL;
}

static const json_t *find_definition(const Ldtk *ldtk, const char *sort, const json_t *owner,
                                     const char *key) {
    return find_by(json_object_get(ldtk->definitions, sort), "uid", json_object_get(owner, key));
}

static double read_item(MapReader *reader, const json_t *owner, const char *name, size_t index) {
    double number =
        reader_to_number(reader, json_array_get(json_object_get(owner, name), index), name);
    if (fabs(number) > MAP_REACH)
        reader_fail(reader, "'%s' is %g, and may be at most %g", name, number, MAP_REACH);
    return number;
}

static Vec2 read_pair(MapReader *reader, const json_t *owner, const char *name) {
    double x = read_item(reader, owner, name, 0);
    return (Vec2){x, read_item(reader, owner, name, 1)};
}

// Paths are from the project's folder, even in a level's own file. NULL if there is none, as for
// the editor's own icons.
static const Image *read_image(const Ldtk *ldtk, const json_t *owner, const char *name) {
    MapReader *reader = ldtk->reader;
    const char *path = reader_text(reader, owner, name, NULL);
    const char *file = reader->file;
    reader->file = ldtk->project_file;
    const Image *image = path ? reader_image(reader, path, (ImageOptions){0}) : NULL;
    reader->file = file;
    return image;
}

// Returns a value that the store keeps. A point is the centre of a cell of `layer`.
static json_t *read_field(const Ldtk *ldtk, const char *type, json_t *value,
                          const MapLayer *layer) {
    MapReader *reader = ldtk->reader;
    if (json_is_array(value)) {
        json_t *list = reader_keep_value(reader, json_array());
        for (size_t i = 0; i < json_array_size(value); i++)
            json_array_append(list, read_field(ldtk, type, json_array_get(value, i), layer));
        return list;
    }

    if (layer && json_object_get(value, "cx")) {
        Vec2 cell = vec2_add(reader_vec(reader, value, "cx", "cy", 0), (Vec2){0.5, 0.5});
        Vec2 point = vec2_add_scaled(layer->offset, cell, layer->cell_size.x);
        return reader_keep_value(reader, json_pack("{s:[ff]}", MAP_POINT_KEY, point.x, point.y));
    }
    if (json_is_string(value) && strstr(type, "FilePath")) {
        const char *file = reader->file;
        reader->file = ldtk->project_file;
        const char *path = reader_resolve(reader, json_string_value(value));
        reader->file = file;
        return reader_keep_value(reader, json_string_nocheck(path));
    }

    json_t *reference = json_object_get(value, "entityIid");
    return reader_keep_value(reader, json_incref(reference ? reference : value));
}

static json_t *read_fields(const Ldtk *ldtk, const json_t *owner, const MapLayer *layer) {
    MapReader *reader = ldtk->reader;
    const json_t *list = reader_list(reader, owner, "fieldInstances");
    json_t *properties =
        json_array_size(list) > 0 ? reader_keep_value(reader, json_object()) : NULL;
    for (size_t i = 0; i < json_array_size(list); i++) {
        const json_t *field = json_array_get(list, i);
        json_t *value = read_field(ldtk, reader_text(reader, field, "__type", ""),
                                   json_object_get(field, "__value"), layer);
        if (value)
            json_object_set(properties, reader_text(reader, field, "__identifier", ""), value);
    }
    return properties;
}

static void read_entity(const Ldtk *ldtk, const json_t *source, const MapLayer *layer) {
    MapReader *reader = ldtk->reader;
    MapObject *object = reader_add_object(reader);
    object->id = (int64_t)reader->objects.count;
    object->class = reader_keep_text(reader, reader_text(reader, source, "__identifier", ""));
    reader_enter(reader, "layer '%s', entity '%s'", layer->name, object->class);
    if (json_object_get(source, "iid"))
        object->iid = reader_keep_text(reader, reader_text(reader, source, "iid", ""));

    Vec2 size = object->size = reader_vec(reader, source, "width", "height", 0);
    Vec2 pivot = read_pair(reader, source, "__pivot");
    Vec2 corner =
        vec2_sub(read_pair(reader, source, "px"), (Vec2){pivot.x * size.x, pivot.y * size.y});
    object->center = vec2_add_scaled(corner, size, 0.5);
    object->outline = reader_rectangle(
        reader, &(Matrix){.x_axis = {size.x, 0}, .y_axis = {0, size.y}, .origin = corner});
    object->properties = read_fields(ldtk, source, layer);
    object->name = reader_keep_text(
        reader, json_is_string(json_object_get(object->properties, "name"))
                    ? json_string_value(json_object_get(object->properties, "name"))
                    : "");
}

static uint32_t *add_grid(MapReader *reader, const json_t *source, MapLayer *layer) {
    layer->columns = (int)reader_integer(reader, source, "__cWid", 0, 1, MAP_MAX_SIDE);
    layer->rows = (int)reader_integer(reader, source, "__cHei", 0, 1, MAP_MAX_SIDE);
    layer->first_tile = (uint32_t)reader->tiles.count;
    layer->source = (uint32_t)reader->layers.count - 1;

    uint32_t *cells = reader_cells(reader, (size_t)layer->columns * (size_t)layer->rows);
    layer->cells = cells;
    return cells;
}

static void add_value(const Ldtk *ldtk, const json_t *definition, const json_t *value,
                      const MapLayer *layer) {
    MapReader *reader = ldtk->reader;
    MapTile *tile = reader_add_tile(
        reader, (uint32_t)reader_integer(reader, value, "value", 0, 1, MAP_TILE_ID));
    const json_t *group = find_by(json_object_get(definition, "intGridValuesGroups"), "uid",
                                  json_object_get(value, "groupUid"));
    tile->name = reader_keep_text(reader, reader_text(reader, value, "identifier", ""));
    tile->group = reader_keep_text(reader, reader_text(reader, group, "identifier", ""));
    tile->size = layer->cell_size;
    tile->color = reader_color(reader, value, "color", COLOR_WHITE);

    // Among tiles that rules have placed, the value's own tile fits in better than its colour.
    const json_t *icon = json_object_get(value, "tile");
    if (layer->stamps_show_cells)
        tile->image =
            read_image(ldtk, find_definition(ldtk, "tilesets", icon, "tilesetUid"), "relPath");
    if (!tile->image) return;

    Vec2 corner = reader_vec(reader, icon, "x", "y", 0);
    Vec2 size = reader_vec(reader, icon, "w", "h", 0);
    tile->frame = (DrawRect){corner.x, corner.y, size.x, size.y};
    tile->color = COLOR_WHITE;
}

static void read_int_grid(const Ldtk *ldtk, const json_t *source, const json_t *definition,
                          MapLayer *layer) {
    MapReader *reader = ldtk->reader;
    uint32_t *cells = add_grid(reader, source, layer);
    const json_t *values = reader_list(reader, definition, "intGridValues");
    for (size_t i = 0; i < json_array_size(values); i++)
        add_value(ldtk, definition, json_array_get(values, i), layer);
    layer->tile_count = (uint32_t)json_array_size(values);
    reader_sort_tiles(reader, layer->first_tile);

    const json_t *list = reader_list(reader, source, "intGridCsv");
    size_t count = (size_t)layer->columns * (size_t)layer->rows;
    if (json_array_size(list) != count)
        reader_fail(reader, "'intGridCsv' has %zu cells, and the layer's size needs %zu",
                    json_array_size(list), count);
    for (size_t i = 0; i < count; i++) {
        json_int_t value = json_integer_value(json_array_get(list, i));
        if (!json_is_integer(json_array_get(list, i)) || value < 0 || value > MAP_TILE_ID)
            reader_fail(reader, "cell %zu of 'intGridCsv' is not a value", i + 1);
        cells[i] = (uint32_t)value;
    }
}

// A layer's tileset, and where its tiles lie in their cells.
typedef struct Sheet {
    const json_t *definition;
    const Image *image;
    double side;
    Vec2 offset;
} Sheet;

static Sheet read_sheet(const Ldtk *ldtk, const json_t *source, const json_t *definition,
                        const MapLayer *layer) {
    MapReader *reader = ldtk->reader;
    Sheet sheet = {.definition = find_definition(ldtk, "tilesets", source, "__tilesetDefUid")};
    sheet.image = read_image(ldtk, sheet.definition, "relPath");
    if (!sheet.image) {
        if (json_array_size(reader_list(reader, source, "gridTiles")) > 0 ||
            json_array_size(reader_list(reader, source, "autoLayerTiles")) > 0)
            reader_fail(reader,
                        "its tileset '%s' has no image file; LDtk's own icons are not supported",
                        reader_text(reader, sheet.definition, "identifier", ""));
        return sheet;
    }

    sheet.side =
        (double)reader_integer(reader, sheet.definition, "tileGridSize", 0, 1, MAP_MAX_CELL_SIZE);
    sheet.offset = vec2_scale(reader_vec(reader, definition, "tilePivotX", "tilePivotY", 0),
                              layer->cell_size.x - sheet.side);
    return sheet;
}

// A tile's id here is one more than LDtk's, which leaves 0 for an empty cell.
static void add_sheet_tiles(MapReader *reader, const Sheet *sheet, MapLayer *layer) {
    int64_t columns = reader_integer(reader, sheet->definition, "__cWid", 0, 0, IMAGE_MAX_SIDE);
    int64_t rows = reader_integer(reader, sheet->definition, "__cHei", 0, 0, IMAGE_MAX_SIDE);
    double padding = reader_number(reader, sheet->definition, "padding", 0);
    double pitch = sheet->side + reader_number(reader, sheet->definition, "spacing", 0);

    layer->has_own_sheet = true;
    for (int64_t row = 0; row < rows; row++) {
        for (int64_t column = 0; column < columns; column++) {
            MapTile *tile = reader_add_tile(reader, ++layer->tile_count);
            tile->image = sheet->image;
            tile->frame = (DrawRect){padding + (double)column * pitch,
                                     padding + (double)row * pitch, sheet->side, sheet->side};
            tile->size = (Vec2){sheet->side, sheet->side};
            tile->offset =
                (Vec2){sheet->offset.x, sheet->offset.y + sheet->side - layer->cell_size.y};
        }
    }
    reader->map->overhang = fmax(reader->map->overhang, sheet->side - layer->cell_size.x);
}

static uint32_t cell_under(MapReader *reader, const json_t *tile, const MapLayer *layer) {
    Vec2 corner = read_pair(reader, tile, "px");
    double column = floor(corner.x / layer->cell_size.x);
    double row = floor(corner.y / layer->cell_size.y);
    if (column < 0 || row < 0 || column >= layer->columns || row >= layer->rows) return MAP_NONE;
    return (uint32_t)(row * layer->columns + column);
}

// A rule may put a tile anywhere. Only "d", which is the editor's own data, says for which cell.
static uint32_t cell_of_rule(const json_t *tile) {
    const json_t *cell = json_array_get(json_object_get(tile, "d"), 1);
    bool is_valid = json_is_integer(cell) && (uint64_t)json_integer_value(cell) < MAP_MAX_CELLS;
    return is_valid ? (uint32_t)json_integer_value(cell) : MAP_NONE;
}

// `cells` gets the top tile of each, unless it is NULL.
static void read_tiles(MapReader *reader, const json_t *list, const Sheet *sheet,
                       const MapLayer *layer, uint32_t *cells) {
    for (size_t i = 0; i < json_array_size(list); i++) {
        const json_t *tile = json_array_get(list, i);
        Vec2 from = read_pair(reader, tile, "src");
        Vec2 to = vec2_add(read_pair(reader, tile, "px"), sheet->offset);
        int64_t flips = reader_integer(reader, tile, "f", 0, 0, 3);

        MapStamp *stamp = reader_add_stamp(reader, sheet->image,
                                           (DrawRect){from.x, from.y, sheet->side, sheet->side},
                                           (DrawRect){to.x, to.y, sheet->side, sheet->side});
        stamp->place =
            map_flip(stamp->place, (flips & 1 ? MAP_FLIP_X : 0) | (flips & 2 ? MAP_FLIP_Y : 0));
        stamp->alpha = color_rgb(1, 1, 1, reader_number(reader, tile, "a", 1)).a;

        stamp->cell = cells ? cell_under(reader, tile, layer) : cell_of_rule(tile);
        if (cells && stamp->cell != MAP_NONE)
            cells[stamp->cell] =
                1 + (uint32_t)reader_integer(reader, tile, "t", 0, 0, MAP_TILE_ID - 1);
    }
}

// The index that the layer will have, or MAP_NONE. A background image may have come before them.
static uint32_t find_source(const Ldtk *ldtk, const json_t *definition, size_t own_place) {
    const json_t *uid = json_object_get(definition, "autoSourceLayerDefUid");
    for (size_t i = 0; json_is_integer(uid) && i < json_array_size(ldtk->layers); i++)
        if (json_equal(json_object_get(json_array_get(ldtk->layers, i), "layerDefUid"), uid))
            return (uint32_t)(ldtk->reader->layers.count - 1 + own_place - i);
    return MAP_NONE;
}

// LDtk's factor is how far a layer moves with the camera, and may shrink it to match.
static void read_parallax(MapReader *reader, const json_t *definition, MapLayer *layer) {
    Vec2 factor = reader_vec(reader, definition, "parallaxFactorX", "parallaxFactorY", 0);
    layer->parallax = vec2_sub((Vec2){1, 1}, factor);
    if (reader_flag(reader, definition, "parallaxScaling", true))
        layer->scale = fmax(0.01, 1 - factor.x);
    else
        layer->parallax_origin = vec2_scale(reader->map->size, 0.5);
}

static void read_layer(const Ldtk *ldtk, size_t place) {
    MapReader *reader = ldtk->reader;
    const json_t *source = json_array_get(ldtk->layers, place);
    const json_t *definition = find_definition(ldtk, "layers", source, "layerDefUid");
    MapLayer *layer = reader_add_layer(reader, reader_text(reader, source, "__identifier", ""));
    double side = (double)reader_integer(reader, source, "__gridSize", 0, 1, MAP_MAX_CELL_SIZE);
    layer->cell_size = (Vec2){side, side};
    layer->visible = reader_flag(reader, source, "visible", true);
    layer->tint = color_rgb(1, 1, 1, reader_number(reader, source, "__opacity", 1));
    layer->offset = reader_vec(reader, source, "__pxTotalOffsetX", "__pxTotalOffsetY", 0);
    layer->source = find_source(ldtk, definition, place);
    read_parallax(reader, definition, layer);

    Sheet sheet = read_sheet(ldtk, source, definition, layer);
    layer->stamps_show_cells = sheet.image != NULL;
    const char *type = reader_text(reader, source, "__type", "");
    if (strcmp(type, "IntGrid") == 0) {
        read_int_grid(ldtk, source, definition, layer);
    } else if (strcmp(type, "Tiles") == 0) {
        uint32_t *cells = add_grid(reader, source, layer);
        if (sheet.image) add_sheet_tiles(reader, &sheet, layer);
        if (sheet.image)
            read_tiles(reader, reader_list(reader, source, "gridTiles"), &sheet, layer, cells);
    } else if (strcmp(type, "Entities") == 0) {
        const json_t *entities = reader_list(reader, source, "entityInstances");
        for (size_t i = 0; i < json_array_size(entities); i++)
            read_entity(ldtk, json_array_get(entities, i), layer);
    } else if (strcmp(type, "AutoLayer") != 0) {
        reader_fail(reader, "the sort of layer '%.40s' is not supported", type);
    }

    if (sheet.image)
        read_tiles(reader, reader_list(reader, source, "autoLayerTiles"), &sheet, layer, NULL);
    if (layer->cells) reader->map->cell_size = layer->cell_size;
    reader_end_stamps(reader);
}

// Copies of it, in line with one that lies at the pivot, and cut off at the level's edges.
static void repeat_background(MapReader *reader, const json_t *level, const Image *image) {
    Vec2 room = reader->map->size;
    Vec2 size = {image->frame_width, image->frame_height};
    Vec2 pivot = reader_vec(reader, level, "bgPivotX", "bgPivotY", 0.5);
    Vec2 start = {fmod(round((room.x - size.x) * pivot.x), size.x),
                  fmod(round((room.y - size.y) * pivot.y), size.y)};

    for (int row = start.y > 0 ? -1 : 0; start.y + row * size.y < room.y; row++) {
        for (int column = start.x > 0 ? -1 : 0; start.x + column * size.x < room.x; column++) {
            Vec2 corner = {start.x + column * size.x, start.y + row * size.y};
            DrawRect place = {.x = fmax(corner.x, 0), .y = fmax(corner.y, 0)};
            place.width = fmin(corner.x + size.x, room.x) - place.x;
            place.height = fmin(corner.y + size.y, room.y) - place.y;
            reader_add_stamp(
                reader, image,
                (DrawRect){place.x - corner.x, place.y - corner.y, place.width, place.height},
                place);
        }
    }
}

static void read_background(const Ldtk *ldtk, const json_t *level) {
    MapReader *reader = ldtk->reader;
    reader->map->background = reader_color(reader, level, "__bgColor", (Color){0});
    const Image *image = read_image(ldtk, level, "bgRelPath");
    if (!image) return;

    reader_add_layer(reader, "background");
    if (strcmp(reader_text(reader, level, "bgPos", ""), "Repeat") == 0) {
        repeat_background(reader, level, image);
    } else {
        const json_t *placing = json_object_get(level, "__bgPos");
        Vec2 corner = read_pair(reader, placing, "topLeftPx");
        Vec2 scale = read_pair(reader, placing, "scale");
        Vec2 from = read_pair(reader, placing, "cropRect");
        DrawRect crop = {
            .x = from.x, .y = from.y, .width = read_item(reader, placing, "cropRect", 2)};
        crop.height = read_item(reader, placing, "cropRect", 3);
        reader_add_stamp(
            reader, image, crop,
            (DrawRect){corner.x, corner.y, crop.width * scale.x, crop.height * scale.y});
    }
    reader_end_stamps(reader);
}

// Among the levels of a project or of one of its worlds.
static const json_t *find_level_in(MapReader *reader, const json_t *owner, Suggestion *suggestion) {
    const json_t *levels = reader_list(reader, owner, "levels");
    for (size_t i = 0; i < json_array_size(levels); i++) {
        const json_t *level = json_array_get(levels, i);
        const char *name = reader_text(reader, level, "identifier", "");
        const char *wanted = suggestion->word;
        if (!wanted[0] || strcmp(name, wanted) == 0 ||
            strcmp(reader_text(reader, level, "iid", ""), wanted) == 0)
            return level;
        suggest_offer(suggestion, name);
    }
    return NULL;
}

static const json_t *find_level(MapReader *reader, const json_t *project, const char *name) {
    Suggestion suggestion = suggest_begin(name);
    const json_t *level = find_level_in(reader, project, &suggestion);
    const json_t *worlds = reader_list(reader, project, "worlds");
    for (size_t i = 0; !level && i < json_array_size(worlds); i++)
        level = find_level_in(reader, json_array_get(worlds, i), &suggestion);

    if (level) return level;
    if (!name[0]) reader_fail(reader, "it has no levels");
    if (suggestion.best)
        reader_fail(reader, "there is no level '%s'; did you mean '%s'?", name, suggestion.best);
    reader_fail(reader, "there is no level '%s'", name);
}

void ldtk_read(MapReader *reader, const json_t *project, const char *level) {
    Ldtk ldtk = {.reader = reader,
                 .project_file = reader->file,
                 .definitions = json_object_get(project, "defs")};
    double side =
        (double)reader_integer(reader, project, "defaultGridSize", 16, 1, MAP_MAX_CELL_SIZE);
    const json_t *source = find_level(reader, project, level);
    reader_enter(reader, "level '%s'", reader_text(reader, source, "identifier", ""));

    const char *external = reader_text(reader, source, "externalRelPath", NULL);
    if (external && !reader_list(reader, source, "layerInstances")) {
        const char *path = reader_resolve(reader, external);
        source = reader_open(reader, path);
        reader->file = path;
    }

    MapData *map = reader->map;
    map->cell_size = (Vec2){side, side};
    map->size.x = (double)reader_integer(reader, source, "pxWid", 0, 1, LARGEST_LEVEL);
    map->size.y = (double)reader_integer(reader, source, "pxHei", 0, 1, LARGEST_LEVEL);
    map->properties = read_fields(&ldtk, source, NULL);
    read_background(&ldtk, source);

    ldtk.layers = reader_list(reader, source, "layerInstances");
    for (size_t place = json_array_size(ldtk.layers); place-- > 0;) read_layer(&ldtk, place);
}
