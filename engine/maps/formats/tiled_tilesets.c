// Tiled's tilesets: sheets and collections of images, within a map or in files of their own.
#include "maps/formats/formats.h"

enum { TILESET_LIMIT = 1000, FRAME_LIMIT = 1000 };

const Image *tiled_read_image(MapReader *reader, const json_t *owner) {
    const char *path = reader_text(reader, owner, "image", "");
    if (json_object_get(owner, "embeddedimage") || strncmp(path, "data:", 5) == 0)
        reader_fail(reader, "an embedded image is not supported; save it as a file");
    if (!path[0]) return NULL;

    Color clear = reader_color(reader, owner, "transparentcolor", (Color){0});
    return reader_image(
        reader, path,
        (ImageOptions){.has_color_key = clear.a > 0, .color_key = {clear.r, clear.g, clear.b}});
}

const MapTile *tiled_find_tile(MapReader *reader, uint32_t gid) {
    const MapTile *tile = map_find_tile(reader->tiles.items, (uint32_t)reader->tiles.count, gid);
    if (!tile)
        reader_fail(reader, "it uses tile %u, which is in none of the tilesets", gid & MAP_TILE_ID);
    return tile;
}

// `range.end` is as far as the ids may go.
static void add_sheet(MapReader *reader, const json_t *tileset, const Image *image,
                      MapTileset range) {
    int64_t width = reader_integer(reader, tileset, "tilewidth", 0, 1, MAP_MAX_CELL_SIZE);
    int64_t height = reader_integer(reader, tileset, "tileheight", 0, 1, MAP_MAX_CELL_SIZE);
    int64_t margin = reader_integer(reader, tileset, "margin", 0, 0, IMAGE_MAX_SIDE);
    int64_t spacing = reader_integer(reader, tileset, "spacing", 0, 0, IMAGE_MAX_SIDE);

    // Ids count along the rows of the image as Tiled last saw it, which may have been resized
    // since.
    int64_t saved_width = reader_integer(reader, tileset, "imagewidth", 0, 0, IMAGE_MAX_SIDE);
    if (saved_width == 0) saved_width = image->frame_width;

    uint32_t id = range.first;
    for (int64_t y = margin; y + height <= image->frame_height; y += height + spacing) {
        for (int64_t x = margin; x + width <= saved_width && id < range.end;
             x += width + spacing, id++) {
            if (x + width > image->frame_width) continue;

            MapTile *tile = reader_add_tile(reader, id);
            tile->image = image;
            tile->frame = (DrawRect){(double)x, (double)y, (double)width, (double)height};
        }
    }
}

static uint32_t read_id(MapReader *reader, const json_t *object, const char *name,
                        MapTileset range) {
    return range.first + (uint32_t)reader_integer(reader, object, name, -1, 0, MAP_TILE_ID);
}

static void add_collection(MapReader *reader, const json_t *list, MapTileset range) {
    size_t first = reader->tiles.count;
    for (size_t i = 0; i < json_array_size(list); i++) {
        const json_t *entry = json_array_get(list, i);
        uint32_t id = read_id(reader, entry, "id", range);
        const Image *image = tiled_read_image(reader, entry);
        if (!image || id >= range.end) continue;

        MapTile *tile = reader_add_tile(reader, id);
        tile->image = image;
        tile->frame.x = (double)reader_integer(reader, entry, "x", 0, 0, IMAGE_MAX_SIDE);
        tile->frame.y = (double)reader_integer(reader, entry, "y", 0, 0, IMAGE_MAX_SIDE);
        tile->frame.width =
            (double)reader_integer(reader, entry, "width", image->frame_width, 1, IMAGE_MAX_SIDE);
        tile->frame.height =
            (double)reader_integer(reader, entry, "height", image->frame_height, 1, IMAGE_MAX_SIDE);
    }
    reader_sort_tiles(reader, first);
}

static Vec2 read_anchor(MapReader *reader, const json_t *tileset) {
    const char *alignment = reader_text(reader, tileset, "objectalignment", "unspecified");
    if (strcmp(alignment, "unspecified") == 0) return (Vec2){0, 1};

    Vec2 anchor = {0.5, 0.5};
    if (strstr(alignment, "left")) anchor.x = 0;
    if (strstr(alignment, "right")) anchor.x = 1;
    if (strstr(alignment, "top")) anchor.y = 0;
    if (strstr(alignment, "bottom")) anchor.y = 1;
    return anchor;
}

// Gives the tiles from `first` on their sizes and places.
static void pose_tiles(MapReader *reader, const json_t *tileset, size_t first) {
    Vec2 cell = reader->map->cell_size;
    Vec2 offset = reader_vec(reader, json_object_get(tileset, "tileoffset"), "x", "y", 0);
    Vec2 anchor = read_anchor(reader, tileset);
    bool fills_cell = strcmp(reader_text(reader, tileset, "tilerendersize", ""), "grid") == 0;
    bool keeps_aspect =
        strcmp(reader_text(reader, tileset, "fillmode", ""), "preserve-aspect-fit") == 0;

    for (size_t i = first; i < reader->tiles.count; i++) {
        MapTile *tile = &reader->tiles.items[i];
        tile->anchor = anchor;
        tile->keeps_aspect = keeps_aspect;
        tile->size = (Vec2){tile->frame.width, tile->frame.height};
        tile->offset = tile->shift = offset;

        if (fills_cell) {
            DrawRect fitted = tiled_fit_tile(tile, cell);
            tile->size = (Vec2){fitted.width, fitted.height};
            tile->offset = (Vec2){fitted.x, fitted.y + fitted.height - cell.y};
        }
        double beyond = fmax(tile->size.x, tile->size.y) - fmin(cell.x, cell.y);
        reader->map->overhang =
            fmax(reader->map->overhang,
                 fmax(beyond, 0) + fmax(fabs(tile->offset.x), fabs(tile->offset.y)));
    }
}

DrawRect tiled_fit_tile(const MapTile *tile, Vec2 box) {
    Vec2 scale = {box.x / tile->frame.width, box.y / tile->frame.height};
    if (tile->keeps_aspect) scale.x = scale.y = fmin(scale.x, scale.y);

    Vec2 size = {tile->frame.width * scale.x, tile->frame.height * scale.y};
    return (DrawRect){.x = (box.x - size.x) / 2 + tile->shift.x * scale.x,
                      .y = (box.y - size.y) / 2 + tile->shift.y * scale.y,
                      .width = size.x,
                      .height = size.y};
}

static void read_animation(MapReader *reader, const json_t *list, MapTile *tile, MapTileset range) {
    size_t count = json_array_size(list);
    if (count == 0) return;
    if (count > FRAME_LIMIT)
        reader_fail(reader, "an animation is limited to %d frames", FRAME_LIMIT);

    MapFrame *frames = reader_allocate(reader, count, sizeof *frames);
    int64_t milliseconds = 0;
    for (size_t i = 0; i < count; i++) {
        const json_t *frame = json_array_get(list, i);
        milliseconds += reader_integer(reader, frame, "duration", 0, 0, INT32_MAX);
        frames[i].tile = tiled_find_tile(reader, read_id(reader, frame, "tileid", range))->id;
        frames[i].until = (double)milliseconds / 1000;
    }
    tile->frames = frames;
    tile->frame_count = (uint32_t)count;
}

static void read_collision(MapReader *reader, const json_t *objects, MapTile *tile) {
    if (json_array_size(objects) == 0) return;

    MapOutline *outlines = reader_allocate(reader, json_array_size(objects), sizeof *outlines);
    tile->outlines = outlines;
    tile->outline_count = 0;
    for (size_t i = 0; i < json_array_size(objects); i++) {
        MapOutline outline = tiled_read_outline(reader, json_array_get(objects, i),
                                                (Vec2){tile->frame.width, tile->frame.height});
        if (outline.shape != MAP_POINT) outlines[tile->outline_count++] = outline;
    }
}

static void read_details(MapReader *reader, const json_t *entry, MapTileset range) {
    uint32_t id = read_id(reader, entry, "id", range);
    const MapTile *found =
        id < range.end ? map_find_tile(reader->tiles.items, (uint32_t)reader->tiles.count, id)
                       : NULL;
    if (!found) return;

    MapTile *tile = &reader->tiles.items[found - reader->tiles.items];
    reader_enter(reader, "tile %u", id - range.first);
    tile->name = reader_keep_text(
        reader, reader_text(reader, entry, "type", reader_text(reader, entry, "class", "")));
    tile->properties = tiled_read_properties(reader, entry, NULL);
    read_animation(reader, reader_list(reader, entry, "animation"), tile, range);
    read_collision(reader, reader_list(reader, json_object_get(entry, "objectgroup"), "objects"),
                   tile);
}

// `entry` is a tileset, or names the file of one.
static void add_tileset(MapReader *reader, const json_t *entry, MapTileset range) {
    const char *file = reader->file;
    const char *source = reader_text(reader, entry, "source", NULL);
    if (reader->tilesets.count == TILESET_LIMIT)
        reader_fail(reader, "a map is limited to %d tilesets", TILESET_LIMIT);
    if (source) {
        range.blob = reader_read(reader, reader_resolve(reader, source));
        entry = reader_open(reader, range.blob->path);
        reader->file = range.blob->path;
    }
    reader_enter(reader, "tileset '%s'", reader_text(reader, entry, "name", ""));

    size_t first = reader->tiles.count;
    const Image *image = tiled_read_image(reader, entry);
    const json_t *list = reader_list(reader, entry, "tiles");
    if (image)
        add_sheet(reader, entry, image, range);
    else
        add_collection(reader, list, range);
    pose_tiles(reader, entry, first);
    for (size_t i = 0; i < json_array_size(list); i++)
        read_details(reader, json_array_get(list, i), range);

    range.end = reader->tiles.count > first ? reader->tiles.items[reader->tiles.count - 1].id + 1
                                            : range.first + 1;
    *ARRAY_PUSH(reader->tilesets) = range;
    reader->file = file;
    reader->place[0] = '\0';
}

void tiled_read_tilesets(MapReader *reader, const json_t *map) {
    const json_t *list = reader_list(reader, map, "tilesets");
    for (size_t i = 0; i < json_array_size(list); i++) {
        // A sheet that has grown since the map was saved must not take the next one's ids.
        MapTileset range = {.first = (uint32_t)reader_integer(reader, json_array_get(list, i),
                                                              "firstgid", 0, 1, MAP_TILE_ID)};
        range.end = (uint32_t)reader_integer(reader, json_array_get(list, i + 1), "firstgid",
                                             MAP_TILE_ID, range.first, MAP_TILE_ID);
        add_tileset(reader, json_array_get(list, i), range);
    }
}

uint32_t tiled_adopt_tile(MapReader *reader, const json_t *template, uint32_t gid) {
    const json_t *entry = json_object_get(template, "tileset");
    const Blob *blob =
        reader_read(reader, reader_resolve(reader, reader_text(reader, entry, "source", "")));
    uint32_t own_first = (uint32_t)reader_integer(reader, entry, "firstgid", 1, 1, MAP_TILE_ID);

    size_t index = 0;
    while (index < reader->tilesets.count && reader->tilesets.items[index].blob != blob) index++;
    if (index == reader->tilesets.count)
        add_tileset(reader, entry,
                    (MapTileset){.first = index ? reader->tilesets.items[index - 1].end : 1,
                                 .end = MAP_TILE_ID});

    MapTileset range = reader->tilesets.items[index];
    uint32_t within = (gid & MAP_TILE_ID) - own_first;
    if (within >= range.end - range.first)
        reader_fail(reader, "it uses tile %u, which is not in %s", gid & MAP_TILE_ID, blob->path);
    return (range.first + within) | (gid & ~MAP_TILE_ID);
}
