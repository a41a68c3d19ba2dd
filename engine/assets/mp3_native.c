// Walks the frames of MPEG audio, layer III (ISO/IEC 11172-3 and 13818-3).
#include "assets/mp3.h"

#include "base/bytes.h"

#include <string.h>

enum { HEADER_SIZE = 4, ID3_HEADER_SIZE = 10, ID3_HAS_FOOTER = 0x10 };
enum { HIGHEST_BIT_RATE = 14, XING_HAS_FRAME_COUNT = 1 };

// A frame's header, as a big-endian word.
#define SYNC_AND_LAYER 0xFFE60000U
#define LAYER_III 0xFFE20000U
#define NO_CHECKSUM 0x00010000U
#define BIT_RATE 0x0000F000U
#define PADDING 0x00000200U
#define SAME_STREAM 0xFFFE0C00U // sync, version, layer and sample rate

static bool is_mpeg_1(uint32_t header) {
    return (header >> 19 & 3) == 3;
}

// Zero for what is no header.
static size_t frame_size(uint32_t header) {
    static const unsigned KILOBITS[2][16] = {
        {0, 8, 16, 24, 32, 40, 48, 56, 64, 80, 96, 112, 128, 144, 160},
        {0, 32, 40, 48, 56, 64, 80, 96, 112, 128, 160, 192, 224, 256, 320},
    };
    static const unsigned RATES[4][4] = {
        {11025, 12000, 8000}, {0}, {22050, 24000, 16000}, {44100, 48000, 32000}};

    unsigned kilobits = KILOBITS[is_mpeg_1(header)][header >> 12 & 15];
    unsigned rate = RATES[header >> 19 & 3][header >> 10 & 3];
    if ((header & SYNC_AND_LAYER) != LAYER_III || !kilobits || !rate) return 0;

    unsigned samples = is_mpeg_1(header) ? 1152 : 576;
    return samples / 8 * kilobits * 1000 / rate + ((header & PADDING) != 0);
}

// A Xing tag follows the header and the side information.
static size_t tag_offset(uint32_t header) {
    bool is_mono = (header >> 6 & 3) == 3;
    if (is_mpeg_1(header)) return HEADER_SIZE + (is_mono ? 17 : 32);
    return HEADER_SIZE + (is_mono ? 9 : 17);
}

static uint32_t header_at(const Blob *blob, size_t at) {
    if (at + HEADER_SIZE > blob->size) return 0;
    return (uint32_t)bytes_load_big_endian(blob->data + at, HEADER_SIZE);
}

static bool has_text(const Blob *blob, size_t at, const char *text) {
    return at + strlen(text) <= blob->size && memcmp(blob->data + at, text, strlen(text)) == 0;
}

// The first whole frame from `at` on, past ID3v2 tags and junk, or else the file's size. A header
// that is found by searching counts only if another follows its frame.
static size_t next_frame(const Blob *blob, size_t at) {
    for (bool is_searching = false; at < blob->size;) {
        uint32_t header = header_at(blob, at);
        size_t size = frame_size(header);
        bool is_followed = !((header ^ header_at(blob, at + size)) & SAME_STREAM);
        if (size > 0 && size <= blob->size - at && (!is_searching || is_followed)) return at;

        if (!is_searching && has_text(blob, at, "ID3") && at + ID3_HEADER_SIZE <= blob->size) {
            // A tag's size is in four bytes of seven bits.
            const unsigned char *tag = (const unsigned char *)blob->data + at;
            for (int i = 6; i < ID3_HEADER_SIZE; i++) size = size << 7 | (tag[i] & 0x7F);
            at += ID3_HEADER_SIZE + size + (tag[5] & ID3_HAS_FOOTER ? ID3_HEADER_SIZE : 0);
        } else {
            is_searching = true;
            at++;
        }
    }
    return blob->size;
}

static void store_word(char *bytes, uint32_t word) {
    for (int i = 0; i < 4; i++) bytes[i] = (char)(word >> (24 - 8 * i));
}

size_t mp3_make_xing(const Blob *blob, Buffer *xing) {
    bool is_mp3 = blob_starts_with(blob, "ID3") || frame_size(header_at(blob, 0)) > 0;
    size_t start = is_mp3 ? next_frame(blob, 0) : blob->size;
    uint32_t first = header_at(blob, start);
    size_t tag = tag_offset(first);
    if (has_text(blob, start + tag, "Xing") || has_text(blob, start + tag, "Info")) return 0;

    uint32_t count = 0;
    bool varies = false;
    for (size_t at = start; at < blob->size; count++) {
        uint32_t header = header_at(blob, at);
        varies |= ((header ^ first) & BIT_RATE) != 0;
        at = next_frame(blob, at + frame_size(header));
    }
    if (!varies) return 0;

    // At the highest bit rate, any frame has room for the tag.
    uint32_t header = (first & ~(BIT_RATE | PADDING)) | NO_CHECKSUM | HIGHEST_BIT_RATE << 12;
    buffer_resize(xing, frame_size(header));
    memset(xing->data, 0, xing->size);
    store_word(xing->data, header);
    memcpy(xing->data + tag, "Xing", sizeof "Xing");
    store_word(xing->data + tag + 4, XING_HAS_FRAME_COUNT);
    store_word(xing->data + tag + 8, count);
    return start;
}
