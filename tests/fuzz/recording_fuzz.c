// A libFuzzer target for the reader of recordings; run.sh in this folder builds and runs it.
//
// Whatever the reader accepts must be written and read again as the same run.
#include "timeline/recording/framing.h"
#include "timeline/recording/reader.h"
#include "timeline/recording/writer.h"

#include <assert.h>
#include <string.h>

int LLVMFuzzerTestOneInput(const uint8_t *data, size_t size);

static void check_round_trip(const RecordedRun *run) {
    Buffer first = {0};
    Buffer second = {0};
    RecordedRun again = {0};
    Failure failure;
    bool is_good = recording_writer_encode(&run->options, &run->journal, &first, &failure) &&
                   recording_reader_read(first.data, first.size, &again, &failure) &&
                   recording_writer_encode(&again.options, &again.journal, &second, &failure);
    assert(is_good && !again.is_cut_short);
    assert(again.journal.last_tick == run->journal.last_tick);
    assert(again.journal.entries.count == run->journal.entries.count);
    assert(first.size == second.size && memcmp(first.data, second.data, first.size) == 0);
    recording_reader_free(&again);
    buffer_free(&first);
    buffer_free(&second);
}

static void try_reading(const void *data, size_t size) {
    RecordedRun run = {0};
    Failure failure = {0};
    if (recording_reader_read(data, size, &run, &failure))
        check_round_trip(&run);
    else
        assert(failure.message[0] != '\0');
    recording_reader_free(&run);
}

// A mutation never gets a checksum right, so the input is also taken as bare records, each a byte
// of size, a byte of type and the fields, and framed properly.
static void frame(const uint8_t *data, size_t size, Buffer *file) {
    buffer_append(file, RECORD_MAGIC, RECORD_MAGIC_SIZE);
    record_put_integer(file, RECORD_FORMAT_VERSION, 4);
    for (size_t at = 0; at + 2 <= size && data[at] <= size - at - 2; at += 2 + data[at]) {
        uint8_t type = data[at + 1];
        size_t start = record_begin(file, type == UINT8_MAX ? RECORD_OPTIONAL : (RecordType)type);
        buffer_append(file, data + at + 2, data[at]);
        record_end(file, start);
    }
}

int LLVMFuzzerTestOneInput(const uint8_t *data, size_t size) {
    try_reading(data, size);
    Buffer file = {0};
    frame(data, size, &file);
    try_reading(file.data, file.size);
    buffer_free(&file);
    return 0;
}
