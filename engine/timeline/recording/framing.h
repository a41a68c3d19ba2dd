// The framing of a recording: a preamble, then checksummed records of little-endian fields.
// docs/formats.md describes each record. The numbers here are in files, and never change.
#pragma once

#include "base/failure.h"

#define RECORD_MAGIC "\x89ORRERY\n"
enum {
    RECORD_MAGIC_SIZE = 8,
    RECORD_FORMAT_VERSION = 2, // 1 is the same, without the two records of touch
    RECORD_PREAMBLE_SIZE = RECORD_MAGIC_SIZE + 4,
    RECORD_HEAD_SIZE = 8,
    RECORD_CHECKSUM_SIZE = 4,
};

typedef enum RecordType {
    RECORD_RUN = 1,
    RECORD_FILE = 2,
    RECORD_START = 3,
    RECORD_TICKS = 4,
    RECORD_HASH = 5,
    RECORD_CUT = 6,
    RECORD_FAILURE = 7,
    RECORD_END = 8,
    RECORD_KEY = 16,
    RECORD_MOUSE = 17,
    RECORD_WHEEL = 18,
    RECORD_TEXT = 19,
    RECORD_AXIS = 20,
    RECORD_PAD = 21,
    RECORD_TOUCH = 22,
    RECORD_TOUCH_SCREEN = 23,
    RECORD_RELOAD = 32,
    RECORD_EVAL = 33,
    RECORD_RESTART = 34,
    RECORD_OPTIONAL = 0x8000, // a reader may skip a type from here up that it does not know
} RecordType;

typedef enum RecordedFile { FILE_PRESENT, FILE_MISSING, FILE_UNREADABLE } RecordedFile;

// Returns where the record starts, for record_end. The fields go between the two.
size_t record_begin(Buffer *out, RecordType type);
void record_put_integer(Buffer *out, uint64_t value, size_t size);
void record_put_number(Buffer *out, double value);
void record_put_bytes(Buffer *out, const char *data, size_t size);
void record_put_text(Buffer *out, const char *text);
void record_end(Buffer *out, size_t start);

// Reading past the end gives zeros, and sets `is_bad`.
typedef struct Fields {
    const char *next, *end;
    bool is_bad;
} Fields;

uint64_t record_get_integer(Fields *fields, size_t size);
double record_get_number(Fields *fields);
// Points into the record.
const char *record_get_bytes(Fields *fields, size_t *size);
// Copies into `text`, and returns that. A NUL inside is bad.
const char *record_get_text(Fields *fields, Buffer *text);

typedef enum RecordStatus { RECORD_WHOLE, RECORD_CUT_SHORT, RECORD_DAMAGED } RecordStatus;

// Takes the next record off `file`, if it is whole.
RecordStatus record_take(Fields *file, unsigned *type, Fields *fields);
