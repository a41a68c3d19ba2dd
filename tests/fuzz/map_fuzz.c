// A libFuzzer target for Tiled's and LDtk's files; run.sh in this folder builds and runs it.
//
// An input is up to three files, with NULs between: the map, "a" and "b". The image "sheet.png" is
// there too. The XML and JSON parsers are the system's.
#include "maps/library.h"

#include <assert.h>
#include <math.h>
#include <stdlib.h>

int LLVMFuzzerTestOneInput(const uint8_t *data, size_t size);

// What drawing and collision rely on.
static void check_layer(const MapData *map, const MapLayer *layer) {
    assert(layer->first_tile + layer->tile_count <= map->tile_count);
    assert(layer->source == MAP_NONE || layer->source < map->layer_count);
    assert(!layer->cells || (layer->columns > 0 && layer->rows > 0 && layer->cell_size.x >= 1));
    assert(!(layer->repeats_x || layer->repeats_y) || layer->stamp_count == 1);
    assert(layer->scale > 0 && isfinite(layer->offset.x + layer->parallax.x));

    for (const MapStamp *stamp = layer->stamps; stamp && stamp < layer->stamps + layer->stamp_count;
         stamp++) {
        assert(stamp->tile ? map_find_tile(map->tiles, map->tile_count, stamp->tile) != NULL
                           : stamp->image != NULL);
        assert(isfinite(stamp->place.origin.x + stamp->place.x_axis.x));
    }
}

static void check_map(const MapData *map) {
    for (uint32_t i = 0; i < map->layer_count; i++) check_layer(map, &map->layers[i]);
    for (uint32_t i = 0; i < map->object_count; i++)
        assert(map->objects[i].layer < map->layer_count && isfinite(map->objects[i].center.x));
    for (uint32_t i = 0; i < map->tile_count; i++)
        for (uint32_t frame = 0; frame < map->tiles[i].frame_count; frame++)
            assert(map_find_tile(map->tiles, map->tile_count, map->tiles[i].frames[frame].tile));
}

int LLVMFuzzerTestOneInput(const uint8_t *data, size_t size) {
    enum { SIDE = 20 };
    uint8_t pixels[SIDE * SIDE * 4] = {0};
    Buffer png = {0};
    image_encode_png(&(Bitmap){.width = SIDE, .height = SIDE, .pixels = pixels}, &png);

    char *text = memory_zeroed(size + 3);
    memcpy(text, data, size);
    EmbeddedFile embedded[] = {{"map"}, {"a"}, {"b"}, {"sheet.png", png.data, png.size}, {0}};
    const char *next = text;
    for (int i = 0; i < 3; i++, next += strlen(next) + 1) {
        embedded[i].data = next;
        embedded[i].size = strlen(next);
    }

    Files *files = files_create((FileSource){.embedded = embedded});
    Media *media = media_create();
    MapLibrary *library = map_library_create(files, media);
    const MapVersion *version = map_library_open(library, "map", "", 0);
    assert(version->data || version->failure.message[0]);
    if (version->data) check_map(version->data);
    map_make_portable(&(Blob){.path = "map", .data = text, .size = strlen(text)}, &png);

    map_library_destroy(library);
    media_destroy(media);
    files_destroy(files);
    buffer_free(&png);
    free(text);
    return 0;
}
