// The encodings and compressions of Tiled's layers.
#include "assets/compression.h"
#include "base/bytes.h"
#include "maps/formats/base64.h"
#include "maps/formats/formats.h"

#include <stdlib.h>

static const char SPACE[] = " \t\r\n";

_Noreturn static void refuse_count(MapReader *reader, size_t found, size_t count) {
    reader_fail(reader, "its data has %zu cells, and its size needs %zu", found, count);
}

static void decode_list(MapReader *reader, const json_t *list, uint32_t *cells, size_t count) {
    if (json_array_size(list) != count) refuse_count(reader, json_array_size(list), count);
    for (size_t i = 0; i < count; i++) {
        double gid = reader_to_number(reader, json_array_get(list, i), "gid");
        if (gid < 0 || gid > UINT32_MAX || gid != floor(gid))
            reader_fail(reader, "cell %zu of its data is not a tile's number", i + 1);
        cells[i] = (uint32_t)gid;
    }
}

static void decode_csv(MapReader *reader, const char *text, uint32_t *cells, size_t count) {
    size_t found = 0;
    for (text += strspn(text, SPACE); *text; found++) {
        char *end;
        unsigned long long gid = strtoull(text, &end, 10);
        const char *next = end + strspn(end, SPACE);
        if (end == text || gid > UINT32_MAX || (*next && *next != ','))
            reader_fail(reader, "cell %zu of its data is not a tile's number", found + 1);

        if (found < count) cells[found] = (uint32_t)gid;
        text = *next ? next + 1 + strspn(next + 1, SPACE) : next;
    }
    if (found != count) refuse_count(reader, found, count);
}

static Compression find_compression(MapReader *reader, const char *name) {
    static const char *const NAMES[] = {
        [COMPRESSION_ZLIB] = "zlib", [COMPRESSION_GZIP] = "gzip", [COMPRESSION_ZSTD] = "zstd"};
    for (size_t i = 0; i < COUNT_OF(NAMES); i++)
        if (strcmp(name, NAMES[i]) == 0 && compression_is_available((Compression)i))
            return (Compression)i;
    reader_fail(
        reader,
        "the compression '%.40s' is not supported here; choose zlib as the map's Tile Layer Format",
        name);
}

static void decode_base64(MapReader *reader, const char *text, const char *compression,
                          uint32_t *cells, size_t count) {
    Buffer *bytes = &reader->bytes;
    size_t size = count * sizeof *cells;
    if (!base64_decode(text, bytes)) reader_fail(reader, "its data is not base64");

    if (!compression[0]) {
        if (bytes->size != size) refuse_count(reader, bytes->size / sizeof *cells, count);
        memcpy(cells, bytes->data, size);
    } else if (!compression_expand(find_compression(reader, compression), bytes->data, bytes->size,
                                   cells, size)) {
        reader_fail(reader, "its %s data is damaged, or is not of %zu cells", compression, count);
    }
    for (size_t i = 0; i < count; i++) cells[i] = (uint32_t)bytes_load(&cells[i], sizeof *cells);
}

void tiled_decode_cells(MapReader *reader, const json_t *layer, const json_t *holder,
                        uint32_t *cells, size_t count) {
    const json_t *data = json_object_get(holder, "data");
    if (json_is_array(data)) {
        decode_list(reader, data, cells, count);
        return;
    }

    const char *text = reader_text(reader, holder, "data", "");
    const char *encoding = reader_text(reader, layer, "encoding", "csv");
    if (strcmp(encoding, "csv") == 0)
        decode_csv(reader, text, cells, count);
    else if (strcmp(encoding, "base64") == 0)
        decode_base64(reader, text, reader_text(reader, layer, "compression", ""), cells, count);
    else
        reader_fail(reader, "the encoding '%.40s' is not supported", encoding);
}

const uint32_t *tiled_read_chunk(MapReader *reader, const json_t *layer, const json_t *chunk,
                                 size_t count) {
    reader->chunk_cell_count += count;
    if (reader->chunk_cell_count > MAP_MAX_CELLS)
        reader_fail(reader, "a map is limited to %d cells, in all its layers", MAP_MAX_CELLS);

    ARRAY_RESERVE(reader->chunk, count);
    tiled_decode_cells(reader, layer, chunk, reader->chunk.items, count);
    return reader->chunk.items;
}
