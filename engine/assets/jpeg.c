// Walks a JPEG file's segments (ITU T.81, annex B), and reads its Exif orientation.
#include "assets/jpeg.h"

#include "base/buffer.h"
#include "base/bytes.h"

enum {
    MARKER_FIRST_FRAME = 0xC0,
    MARKER_PROGRESSIVE = 0xC2,
    MARKER_HUFFMAN = 0xC4,
    MARKER_FIRST_RESTART = 0xD0,
    MARKER_END = 0xD9,
    MARKER_SCAN = 0xDA,
    MARKER_EXIF = 0xE1
};

typedef struct Bytes {
    const uint8_t *data;
    size_t size;
    bool little_endian;
} Bytes;

// Zero if it does not lie within the bytes.
static uint32_t number_at(Bytes bytes, uint64_t at, size_t width) {
    if (at + width > bytes.size) return 0;
    if (bytes.little_endian) return (uint32_t)bytes_load(bytes.data + at, width);
    return (uint32_t)bytes_load_big_endian(bytes.data + at, width);
}

typedef struct Segment {
    uint8_t marker;
    Bytes contents;
} Segment;

// Moves `*at` past the next marker and its contents. Inside a scan, 0xFF is always escaped, so it
// reads as a marker of 0 with none.
static bool next_segment(const Blob *blob, size_t *at, Segment *segment) {
    Bytes file = {.data = (const uint8_t *)blob->data, .size = blob->size};
    while (*at + 1 < file.size && (file.data[*at] != 0xFF || file.data[*at + 1] == 0xFF)) ++*at;
    if (*at + 1 >= file.size) return false;

    uint8_t marker = file.data[*at + 1];
    *at += 2;
    *segment = (Segment){.marker = marker};
    bool stands_alone =
        marker < MARKER_FIRST_FRAME || (marker >= MARKER_FIRST_RESTART && marker <= MARKER_END);
    if (stands_alone) return true;

    size_t length = number_at(file, *at, 2); // which counts itself
    if (length < 2 || length > file.size - *at) return false;
    segment->contents = (Bytes){.data = file.data + *at + 2, .size = length - 2};
    *at += length;
    return true;
}

typedef struct Tables {
    bool defined[2][16]; // for DC and for AC coefficients, by number
} Tables;

// Each table is its kind and number, how many codes it has of each length, and their values.
static bool read_tables(Bytes bytes, Tables *tables) {
    enum { LENGTHS = 16, MOST_CODES = 256 };
    size_t at = 0;
    while (at < bytes.size) {
        uint32_t kind = bytes.data[at] >> 4;
        uint32_t number = bytes.data[at] & 15;
        uint32_t codes = 0;
        for (size_t length = 1; length <= LENGTHS; length++)
            codes += number_at(bytes, at + length, 1);
        if (kind > 1 || codes > MOST_CODES) return false;

        tables->defined[kind][number] = true;
        at += 1 + LENGTHS + codes;
    }
    return at == bytes.size;
}

// A scan names two tables for each of its components. A progressive one uses the second if it
// starts past the DC coefficient, or else the first unless it only refines an earlier scan.
static bool has_its_tables(Bytes scan, bool is_progressive, const Tables *tables) {
    size_t end = 1 + 2 * (size_t)number_at(scan, 0, 1);
    bool starts_past_dc = number_at(scan, end, 1) > 0;
    bool refines = number_at(scan, end + 2, 1) >> 4 != 0;
    bool uses_dc = !is_progressive || (!starts_past_dc && !refines);
    bool uses_ac = !is_progressive || starts_past_dc;

    for (size_t at = 2; at < end; at += 2) {
        uint32_t numbers = number_at(scan, at, 1);
        if (uses_dc && !tables->defined[0][numbers >> 4]) return false;
        if (uses_ac && !tables->defined[1][numbers & 15]) return false;
    }
    return true;
}

bool jpeg_is_intact(const Blob *blob) {
    bool has_scan = false;
    bool is_progressive = false;
    Tables tables = {0};
    Segment segment;
    for (size_t at = 2; next_segment(blob, &at, &segment);) {
        if (segment.marker == MARKER_END) return has_scan;
        if (segment.marker == MARKER_HUFFMAN && !read_tables(segment.contents, &tables))
            return false;
        if (segment.marker == MARKER_SCAN &&
            !has_its_tables(segment.contents, is_progressive, &tables))
            return false;

        is_progressive |= segment.marker == MARKER_PROGRESSIVE;
        has_scan |= segment.marker == MARKER_SCAN;
    }
    return false;
}

// Exif data is a TIFF file: a byte order, the number 42, and the place of a directory, which is a
// count and then entries of a tag, a type, a count and a value.
static Orientation read_orientation(Bytes tiff) {
    enum { TAG = 0x0112, TYPE_SHORT = 3, ENTRY_SIZE = 12 };
    static const Orientation BY_VALUE[] = {
        [2] = {.mirrored_x = true},
        [3] = {.mirrored_x = true, .mirrored_y = true},
        [4] = {.mirrored_y = true},
        [5] = {.transposed = true},
        [6] = {.mirrored_y = true, .transposed = true},
        [7] = {.mirrored_x = true, .mirrored_y = true, .transposed = true},
        [8] = {.mirrored_x = true, .transposed = true}};

    tiff.little_endian = number_at(tiff, 0, 1) == 'I';
    uint64_t directory = number_at(tiff, 4, 4);
    uint64_t count = number_at(tiff, 2, 2) == 42 ? number_at(tiff, directory, 2) : 0;

    for (uint64_t i = 0; i < count; i++) {
        uint64_t entry = directory + 2 + i * ENTRY_SIZE;
        if (number_at(tiff, entry, 2) != TAG || number_at(tiff, entry + 2, 2) != TYPE_SHORT)
            continue;
        uint32_t value = number_at(tiff, entry + 8, 2);
        if (value < COUNT_OF(BY_VALUE)) return BY_VALUE[value];
    }
    return (Orientation){0};
}

Orientation jpeg_orientation(const Blob *blob) {
    static const char MARK[] = "Exif\0";
    Segment segment;
    for (size_t at = 2; next_segment(blob, &at, &segment) && segment.marker != MARKER_SCAN;) {
        Bytes contents = segment.contents;
        if (segment.marker != MARKER_EXIF || contents.size < sizeof MARK) continue;
        if (memcmp(contents.data, MARK, sizeof MARK) != 0) continue;

        Bytes tiff = {.data = contents.data + sizeof MARK, .size = contents.size - sizeof MARK};
        return read_orientation(tiff);
    }
    return (Orientation){0};
}
