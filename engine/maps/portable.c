// Rewrites a Tiled map as JSON, with zlib where it had Zstandard.
#include "assets/compression.h"
#include "base/bytes.h"
#include "maps/formats/base64.h"
#include "maps/formats/formats.h"
#include "maps/library.h"

#include <stdlib.h>

// `holder` is a layer or a chunk.
static void recode_cells(MapReader *reader, json_t *layer, json_t *holder) {
    size_t count = (size_t)reader_integer(reader, holder, "width", 0, 0, MAP_MAX_SIDE) *
                   (size_t)reader_integer(reader, holder, "height", 0, 0, MAP_MAX_SIDE);
    uint32_t *cells = reader_cells(reader, count);
    tiled_decode_cells(reader, layer, holder, cells, count);

    Buffer packed = {0};
    Buffer text = {0};
    for (size_t i = 0; i < count; i++) bytes_store(&cells[i], cells[i], sizeof *cells);
    compression_pack_zlib(cells, count * sizeof *cells, &packed);
    base64_encode(packed.data, packed.size, &text);
    json_object_set_new(holder, "data", json_string(buffer_text(&text)));
    buffer_free(&packed);
    buffer_free(&text);
}

static bool recode_layers(MapReader *reader, json_t *group) {
    bool has_changed = false;
    size_t i, j;
    json_t *layer, *chunk;
    json_array_foreach(json_object_get(group, "layers"), i, layer) {
        has_changed |= recode_layers(reader, layer);
        if (strcmp(reader_text(reader, layer, "compression", ""), "zstd") != 0) continue;

        json_t *chunks = json_object_get(layer, "chunks");
        json_array_foreach(chunks, j, chunk) recode_cells(reader, layer, chunk);
        if (!chunks && json_object_get(layer, "data")) recode_cells(reader, layer, layer);
        json_object_set_new(layer, "compression", json_string("zlib"));
        has_changed = true;
    }
    return has_changed;
}

static bool try_recoding(MapReader *reader, json_t *root) {
    if (setjmp(reader->on_failure)) return false;
    return recode_layers(reader, root);
}

bool map_make_portable(const Blob *blob, Buffer *portable) {
    if (!strstr(blob->data, "zstd")) return false;

    Failure failure;
    MapStore store = {0};
    MapReader reader = {.store = &store, .failure = &failure, .file = blob->path};
    json_t *root = reader_parse(blob, &failure);
    char *text = json_object_get(root, "orientation") && try_recoding(&reader, root)
                     ? json_dumps(root, JSON_COMPACT)
                     : NULL;
    if (text) {
        buffer_clear(portable);
        buffer_append_text(portable, text);
    }

    bool is_rewritten = text != NULL;
    free(text);
    json_decref(root);
    reader_free(&reader);
    map_store_free(&store);
    return is_rewritten;
}
