// Tiled's maps and their layers. The formats are in Tiled's manual, under "Reference".
#include "maps/formats/formats.h"

// An infinite map's size is a whole number of these, as Tiled's own pictures of it are.
enum { BLOCK_SIDE = 16 };
enum { FURTHEST_CELL = 1 << 20 };

// A rectangle of cells.
typedef struct Area {
    int left, top, right, bottom;
} Area;

typedef struct TiledMap {
    const json_t *root;
    bool is_infinite;
    Area area; // of every tile layer
    uint32_t tile_count;
} TiledMap;

static size_t area_cells(Area area) {
    return (size_t)(area.right - area.left) * (size_t)(area.bottom - area.top);
}

static Area read_area(MapReader *reader, const json_t *owner, bool has_place) {
    Area area = {0};
    if (has_place) {
        area.left = (int)reader_integer(reader, owner, "x", 0, -FURTHEST_CELL, FURTHEST_CELL);
        area.top = (int)reader_integer(reader, owner, "y", 0, -FURTHEST_CELL, FURTHEST_CELL);
    }
    area.right = area.left + (int)reader_integer(reader, owner, "width", 0, 1, MAP_MAX_SIDE);
    area.bottom = area.top + (int)reader_integer(reader, owner, "height", 0, 1, MAP_MAX_SIDE);
    return area;
}

static int block_start(int cell) {
    return cell - (cell % BLOCK_SIDE + BLOCK_SIDE) % BLOCK_SIDE;
}

static void include_cell(Area *area, int column, int row) {
    int left = block_start(column);
    int top = block_start(row);
    if (area->left == area->right) *area = (Area){left, top, left, top};
    if (left < area->left) area->left = left;
    if (top < area->top) area->top = top;
    if (left + BLOCK_SIDE > area->right) area->right = left + BLOCK_SIDE;
    if (top + BLOCK_SIDE > area->bottom) area->bottom = top + BLOCK_SIDE;
}

// Goes through the cells of a layer's chunks that are not empty. It copies them to `cells`, which
// covers the area; or if that is NULL, grows the area to hold them.
static void visit_chunks(MapReader *reader, const json_t *layer, Area *area, uint32_t *cells) {
    const json_t *chunks = reader_list(reader, layer, "chunks");
    for (size_t i = 0; i < json_array_size(chunks); i++) {
        const json_t *chunk = json_array_get(chunks, i);
        Area own = read_area(reader, chunk, true);
        reader_enter(reader, "layer '%s', chunk at %d, %d", reader_text(reader, layer, "name", ""),
                     own.left, own.top);
        const uint32_t *next = tiled_read_chunk(reader, layer, chunk, area_cells(own));

        for (int row = own.top; row < own.bottom; row++) {
            for (int column = own.left; column < own.right; column++, next++) {
                if (*next && cells)
                    cells[(row - area->top) * (area->right - area->left) + column - area->left] =
                        *next;
                if (*next && !cells) include_cell(area, column, row);
            }
        }
    }
}

static void measure_layers(MapReader *reader, const json_t *group, Area *area) {
    const json_t *layers = reader_list(reader, group, "layers");
    for (size_t i = 0; i < json_array_size(layers); i++) {
        visit_chunks(reader, json_array_get(layers, i), area, NULL);
        measure_layers(reader, json_array_get(layers, i), area);
    }
}

static Area measure_infinite(MapReader *reader, const json_t *root) {
    Area area = {0};
    measure_layers(reader, root, &area);
    reader->place[0] = '\0';
    reader->chunk_cell_count = 0;

    if (area.left == area.right) include_cell(&area, 0, 0);
    if (area.right - area.left > MAP_MAX_SIDE || area.bottom - area.top > MAP_MAX_SIDE)
        reader_fail(reader, "its tiles span %d by %d cells, and a map is limited to %d each way",
                    area.right - area.left, area.bottom - area.top, MAP_MAX_SIDE);
    return area;
}

static void read_tile_layer(MapReader *reader, const TiledMap *map, const json_t *source,
                            MapLayer *layer) {
    Area area = map->is_infinite ? map->area : read_area(reader, source, false);
    size_t count = area_cells(area);
    uint32_t *cells = reader_cells(reader, count);
    if (map->is_infinite)
        visit_chunks(reader, source, &area, cells);
    else
        tiled_decode_cells(reader, source, source, cells, count);

    layer->cells = cells;
    layer->columns = area.right - area.left;
    layer->rows = area.bottom - area.top;
    layer->first_column = area.left;
    layer->first_row = area.top;
    layer->cell_size = reader->map->cell_size;
    layer->tile_count = map->tile_count;
    const char *order = reader_text(reader, map->root, "renderorder", "");
    layer->leftwards = strstr(order, "left");
    layer->upwards = strstr(order, "up");

    for (size_t i = 0; i < count; i++) {
        if ((cells[i] & MAP_TILE_ID) == 0) cells[i] = 0;
        if (cells[i] == 0 || map_find_tile(reader->tiles.items, map->tile_count, cells[i]))
            continue;
        reader_enter(reader, "layer '%s', column %zu, row %zu", layer->name,
                     i % (size_t)layer->columns + 1, i / (size_t)layer->columns + 1);
        reader_fail(reader, "it has tile %u, which is in none of the tilesets",
                    cells[i] & MAP_TILE_ID);
    }
}

static void read_image_layer(MapReader *reader, const json_t *source, MapLayer *layer) {
    const Image *image = tiled_read_image(reader, source);
    if (!image) return;

    DrawRect whole = {0, 0, image->frame_width, image->frame_height};
    reader_add_stamp(reader, image, whole, whole);
    layer->offset = vec2_add(layer->offset, reader_vec(reader, source, "x", "y", 0));
    layer->repeats_x = reader_flag(reader, source, "repeatx", false);
    layer->repeats_y = reader_flag(reader, source, "repeaty", false);
}

static DrawBlend read_blend(MapReader *reader, const json_t *source) {
    const char *mode = reader_text(reader, source, "mode", "normal");
    if (strcmp(mode, "normal") == 0) return DRAW_BLEND_ALPHA;
    if (strcmp(mode, "add") == 0) return DRAW_BLEND_ADD;
    if (strcmp(mode, "multiply") == 0) return DRAW_BLEND_MULTIPLY;
    reader_fail(reader, "the blend mode '%.40s' is not supported; normal, add and multiply are",
                mode);
}

// What every sort of layer has, on top of what its group gives it.
static void read_common(MapReader *reader, const TiledMap *map, const json_t *source,
                        MapLayer *layer) {
    MapLayer group = layer->parent == MAP_NONE ? *layer : reader->layers.items[layer->parent];
    Color tint = reader_color(reader, source, "tintcolor", COLOR_WHITE);
    tint = color_multiply(tint, color_rgb(1, 1, 1, reader_number(reader, source, "opacity", 1)));
    Vec2 parallax = reader_vec(reader, source, "parallaxx", "parallaxy", 1);

    layer->visible = group.visible && reader_flag(reader, source, "visible", true);
    layer->tint = color_multiply(group.tint, tint);
    layer->blend = read_blend(reader, source);
    layer->offset = vec2_add(group.offset, reader_vec(reader, source, "offsetx", "offsety", 0));
    layer->parallax = (Vec2){group.parallax.x * parallax.x, group.parallax.y * parallax.y};
    layer->parallax_origin = reader_vec(reader, map->root, "parallaxoriginx", "parallaxoriginy", 0);
    layer->properties = tiled_read_properties(reader, source, NULL);
    if (fabs(layer->parallax.x) + fabs(layer->parallax.y) > MAP_REACH)
        reader_fail(reader, "its parallax factor is too large");
}

static void read_layers(MapReader *reader, const TiledMap *map, const json_t *group,
                        uint32_t parent) {
    const json_t *list = reader_list(reader, group, "layers");
    for (size_t i = 0; i < json_array_size(list); i++) {
        const json_t *source = json_array_get(list, i);
        MapLayer *layer = reader_add_layer(reader, reader_text(reader, source, "name", ""));
        layer->parent = parent;
        read_common(reader, map, source, layer);

        const char *type = reader_text(reader, source, "type", "");
        if (strcmp(type, "tilelayer") == 0)
            read_tile_layer(reader, map, source, layer);
        else if (strcmp(type, "objectgroup") == 0)
            tiled_read_objects(reader, source);
        else if (strcmp(type, "imagelayer") == 0)
            read_image_layer(reader, source, layer);
        else if (strcmp(type, "group") == 0)
            read_layers(reader, map, source, (uint32_t)reader->layers.count - 1);
        else
            reader_fail(reader, "the sort of layer '%.40s' is not supported", type);
        reader_end_stamps(reader);
    }
}

void tiled_read(MapReader *reader, const json_t *map) {
    const char *orientation = reader_text(reader, map, "orientation", "");
    if (strcmp(orientation, "orthogonal") != 0)
        reader_fail(reader, "%.40s maps are not supported; orthogonal ones are", orientation);

    MapData *data = reader->map;
    data->cell_size.x = (double)reader_integer(reader, map, "tilewidth", 0, 1, MAP_MAX_CELL_SIZE);
    data->cell_size.y = (double)reader_integer(reader, map, "tileheight", 0, 1, MAP_MAX_CELL_SIZE);
    data->background = reader_color(reader, map, "backgroundcolor", (Color){0});
    data->properties = tiled_read_properties(reader, map, NULL);

    TiledMap tiled = {.root = map, .is_infinite = reader_flag(reader, map, "infinite", false)};
    Area area = tiled.area =
        tiled.is_infinite ? measure_infinite(reader, map) : read_area(reader, map, false);
    data->corner = (Vec2){area.left * data->cell_size.x, area.top * data->cell_size.y};
    data->size = (Vec2){(area.right - area.left) * data->cell_size.x,
                        (area.bottom - area.top) * data->cell_size.y};

    tiled_read_tilesets(reader, map);
    tiled.tile_count = (uint32_t)reader->tiles.count;
    read_layers(reader, &tiled, map, MAP_NONE);
}
