#include "timeline/recording/writer.h"

#include "base/os/disk.h"
#include "timeline/recording.h"
#include "timeline/recording/framing.h"

#include <errno.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>

struct RecordingWriter {
    const SimOptions *options;
    char *path;
    FILE *file;
    Buffer out; // not yet in the file
    size_t size_written;

    // How much has been encoded.
    size_t file_versions;
    bool has_start, has_failure;
    Position position;
};

static void put_preamble(Buffer *out, const SimOptions *options) {
    buffer_append(out, RECORD_MAGIC, RECORD_MAGIC_SIZE);
    record_put_integer(out, RECORD_FORMAT_VERSION, 4);

    size_t start = record_begin(out, RECORD_RUN);
    record_put_text(out, ORRERY_VERSION);
    record_put_text(out, options->name);
    record_put_text(out, options->main);
    record_put_integer(out, (uint64_t)options->seed, 8);
    record_put_integer(out, options->memory_limit, 8);
    record_put_number(out, options->time_limit);
    record_put_integer(out, (uint64_t)options->argument_count, 4);
    for (int i = 0; i < options->argument_count; i++) record_put_text(out, options->arguments[i]);
    record_end(out, start);
}

// A record of one integer, or with a size of 0, of nothing.
static void put_integer_record(Buffer *out, RecordType type, uint64_t value, size_t size) {
    size_t start = record_begin(out, type);
    record_put_integer(out, value, size);
    record_end(out, start);
}

static void put_file(Buffer *out, const FileVersion *version) {
    size_t start = record_begin(out, RECORD_FILE);
    record_put_text(out, version->path);
    record_put_integer(out, version->revision, 4);
    if (version->blob) {
        record_put_integer(out, FILE_PRESENT, 1);
        record_put_bytes(out, version->blob->data, version->blob->size);
    } else {
        record_put_integer(out, version->is_missing ? FILE_MISSING : FILE_UNREADABLE, 1);
        record_put_text(out, version->problem);
    }
    record_end(out, start);
}

static void put_event(Buffer *out, const Event *event) {
    static const RecordType types[EVENT_TYPE_COUNT] = {
        [EVENT_KEY] = RECORD_KEY,
        [EVENT_MOUSE] = RECORD_MOUSE,
        [EVENT_WHEEL] = RECORD_WHEEL,
        [EVENT_TEXT] = RECORD_TEXT,
        [EVENT_AXIS] = RECORD_AXIS,
        [EVENT_PAD] = RECORD_PAD,
        [EVENT_RELOAD] = RECORD_RELOAD,
        [EVENT_EVAL] = RECORD_EVAL,
        [EVENT_RESTART] = RECORD_RESTART,
        [EVENT_TOUCH] = RECORD_TOUCH,
        [EVENT_TOUCH_SCREEN] = RECORD_TOUCH_SCREEN,
    };

    size_t start = record_begin(out, types[event->type]);
    switch (event->type) {
    case EVENT_KEY:
        record_put_integer(out, key_name(event->key) ? event->key : KEY_NONE, 2);
        // fall through
    case EVENT_PAD:
        record_put_integer(out, (uint64_t)event->pad, 1);
        record_put_integer(out, event->down, 1);
        break;
    case EVENT_TOUCH:
        record_put_integer(out, event->finger, 2);
        record_put_integer(out, event->down, 1);
        // fall through
    case EVENT_TOUCH_SCREEN:
    case EVENT_MOUSE:
        record_put_number(out, event->point.x);
        record_put_number(out, event->point.y);
        break;
    case EVENT_AXIS:
        record_put_integer(out, (uint64_t)event->pad, 1);
        record_put_integer(out, axis_name(event->axis) ? event->axis : AXIS_COUNT, 1);
        // fall through
    case EVENT_WHEEL: record_put_number(out, event->value); break;
    case EVENT_RELOAD: record_put_integer(out, event->revision, 4); break;
    case EVENT_RESTART:
        record_put_integer(out, event->revision, 4);
        // fall through
    default: record_put_text(out, event->text); break;
    }
    record_end(out, start);
}

static void put_ticks(RecordingWriter *writer, const Journal *journal, uint64_t last) {
    if (writer->position.tick == last) return;
    size_t start = record_begin(&writer->out, RECORD_TICKS);
    while (writer->position.tick < last)
        record_put_integer(&writer->out, journal_check(journal, ++writer->position.tick), 4);
    record_end(&writer->out, start);
}

// Whatever is written can be read back.
static bool check_limits(const RecordingWriter *writer, const Journal *journal, Failure *failure) {
    if (writer->options->argument_count > RECORDING_ARGUMENT_LIMIT)
        return failure_set(failure, "a recording is limited to %d arguments",
                           RECORDING_ARGUMENT_LIMIT);
    if (journal_end(journal).entry > RECORDING_EVENT_LIMIT)
        return failure_set(failure, "a recording is limited to %d events", RECORDING_EVENT_LIMIT);

    size_t room = RECORDING_SIZE_LIMIT - RECORD_HEAD_SIZE - RECORD_CHECKSUM_SIZE;
    if (writer->size_written + writer->out.size > room)
        return failure_set(failure, "a recording is limited to %zu MB", RECORDING_SIZE_LIMIT >> 20);
    return true;
}

static bool encode_pending(RecordingWriter *writer, const Journal *journal, Failure *failure) {
    Buffer *out = &writer->out;
    const Files *files = writer->options->files;
    while (writer->file_versions < files_version_count(files)) {
        put_file(out, files_version_at(files, writer->file_versions++));
        if (!check_limits(writer, journal, failure)) return false;
    }

    if (!writer->has_start) put_integer_record(out, RECORD_START, journal->start_revision, 4);
    writer->has_start = true;

    uint64_t end = journal_end(journal).entry;
    for (; writer->position.entry < end; writer->position.entry++) {
        const JournalEntry *entry = journal_entry(journal, writer->position.entry);
        put_ticks(writer, journal, entry->tick);
        if (entry->is_hash)
            put_integer_record(out, RECORD_HASH, entry->hash, 8);
        else
            put_event(out, &entry->event);
    }

    put_ticks(writer, journal, journal->last_tick);
    if (journal->has_failed && !writer->has_failure) put_integer_record(out, RECORD_FAILURE, 0, 0);
    writer->has_failure = journal->has_failed;
    return check_limits(writer, journal, failure);
}

bool recording_writer_encode(const SimOptions *options, const Journal *journal, Buffer *contents,
                             Failure *failure) {
    RecordingWriter writer = {.options = options, .out = *contents};
    buffer_clear(&writer.out);
    put_preamble(&writer.out, options);
    bool fits = encode_pending(&writer, journal, failure);
    put_integer_record(&writer.out, RECORD_END, 0, 0);
    *contents = writer.out;
    return fits;
}

static bool fail_to_write(const char *path, Failure *failure) {
    return failure_set(failure, "cannot write %s: %s", path, strerror(errno));
}

RecordingWriter *recording_writer_create(const char *path, const SimOptions *options,
                                         Failure *failure) {
    FILE *file = disk_create(path);
    if (!file) {
        fail_to_write(path, failure);
        return NULL;
    }

    RecordingWriter *writer = memory_zeroed(sizeof *writer);
    *writer = (RecordingWriter){.options = options, .path = memory_copy_text(path), .file = file};
    put_preamble(&writer->out, options);
    return writer;
}

void recording_writer_destroy(RecordingWriter *writer) {
    (void)fclose(writer->file);
    buffer_free(&writer->out);
    free(writer->path);
    free(writer);
}

// Once the system has the bytes, they outlive the process.
static bool flush(RecordingWriter *writer, Failure *failure) {
    size_t size = writer->out.size;
    if (size == 0) return true;
    if (fwrite(writer->out.data, 1, size, writer->file) != size || fflush(writer->file) != 0)
        return fail_to_write(writer->path, failure);

    writer->size_written += size;
    buffer_clear(&writer->out);
    return true;
}

bool recording_writer_update(RecordingWriter *writer, const Journal *journal, Failure *failure) {
    return encode_pending(writer, journal, failure) && flush(writer, failure);
}

bool recording_writer_finish(RecordingWriter *writer, const Journal *journal, Failure *failure) {
    if (!encode_pending(writer, journal, failure)) return false;
    put_integer_record(&writer->out, RECORD_END, 0, 0);
    return flush(writer, failure);
}

void recording_writer_cut(RecordingWriter *writer, const Journal *journal) {
    put_integer_record(&writer->out, RECORD_CUT, journal->last_tick, 8);
    writer->position = journal_end(journal);
    writer->has_failure = false;
}

void recording_writer_restart(RecordingWriter *writer) {
    writer->position = (Position){0};
    writer->has_start = writer->has_failure = false;
}
