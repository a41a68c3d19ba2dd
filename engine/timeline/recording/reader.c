#include "timeline/recording/reader.h"

#include "timeline/recording.h"
#include "timeline/recording/framing.h"

#include <stdlib.h>
#include <string.h>

// A file cannot ask for more than these. The command line can.
#define MEMORY_LIMIT_MOST ((uint64_t)(sizeof(size_t) > 4 ? 16384 : 1024) << 20)
#define TIME_LIMIT_MOST 600.0

typedef struct RecordingReader {
    RecordedRun *run;
    Fields fields; // of the record being read
    Buffer path, text;
    bool has_run, has_start, has_end;
    Failure *failure;
} RecordingReader;

static bool refuse(RecordingReader *reader, const char *reason) {
    return failure_set(reader->failure, "%s", reason);
}

static bool read_run(RecordingReader *reader) {
    RecordedRun *run = reader->run;
    Fields *fields = &reader->fields;
    SimOptions *options = &run->options;

    record_get_text(fields, &run->engine_version);
    options->name = record_get_text(fields, &run->name);
    options->main = record_get_text(fields, &run->main);
    options->seed = (int64_t)record_get_integer(fields, 8);

    uint64_t memory = record_get_integer(fields, 8);
    options->memory_limit = (size_t)(memory < MEMORY_LIMIT_MOST ? memory : MEMORY_LIMIT_MOST);
    double seconds = record_get_number(fields);
    options->time_limit = seconds > 0 ? fmin(seconds, TIME_LIMIT_MOST) : 0;

    uint64_t count = record_get_integer(fields, 4);
    if (count > RECORDING_ARGUMENT_LIMIT) return refuse(reader, "there are too many arguments");
    while (run->arguments.count < count && !fields->is_bad)
        *ARRAY_PUSH(run->arguments) = memory_copy_text(record_get_text(fields, &reader->text));
    options->argument_count = (int)run->arguments.count;
    options->arguments = (const char *const *)run->arguments.items;

    reader->has_run = true;
    return true;
}

static bool read_file(RecordingReader *reader) {
    Fields *fields = &reader->fields;
    Blob blob = {0};
    FileVersion version = {.path = record_get_text(fields, &reader->path)};
    version.revision = (uint32_t)record_get_integer(fields, 4);

    uint64_t state = record_get_integer(fields, 1);
    if (state == FILE_PRESENT) {
        blob.data = record_get_bytes(fields, &blob.size);
        version.blob = &blob;
    } else {
        version.problem = record_get_text(fields, &reader->text);
        version.is_missing = state == FILE_MISSING;
    }

    if (fields->is_bad || state > FILE_UNREADABLE) return refuse(reader, "a file is malformed");
    if (reader->path.size > FILES_PATH_LIMIT || blob.size > FILES_SIZE_LIMIT)
        return refuse(reader, "a file or its name is over the size limit");
    return files_add_version(reader->run->options.files, &version, reader->failure);
}

// False for a type that is not an event's.
static bool read_event(RecordingReader *reader, unsigned type, Event *event) {
    Fields *fields = &reader->fields;
    switch (type) {
    case RECORD_KEY:
    case RECORD_PAD:
        event->type = type == RECORD_KEY ? EVENT_KEY : EVENT_PAD;
        if (type == RECORD_KEY) event->key = (Key)record_get_integer(fields, 2);
        event->pad = (int)record_get_integer(fields, 1);
        event->down = record_get_integer(fields, 1) != 0;
        return true;
    case RECORD_TOUCH:
        event->type = EVENT_TOUCH;
        event->finger = (uint16_t)record_get_integer(fields, 2);
        event->down = record_get_integer(fields, 1) != 0;
        event->point.x = record_get_number(fields);
        event->point.y = record_get_number(fields);
        return true;
    case RECORD_MOUSE:
    case RECORD_TOUCH_SCREEN:
        event->type = type == RECORD_MOUSE ? EVENT_MOUSE : EVENT_TOUCH_SCREEN;
        event->point.x = record_get_number(fields);
        event->point.y = record_get_number(fields);
        return true;
    case RECORD_AXIS:
    case RECORD_WHEEL:
        event->type = type == RECORD_AXIS ? EVENT_AXIS : EVENT_WHEEL;
        if (type == RECORD_AXIS) event->pad = (int)record_get_integer(fields, 1);
        if (type == RECORD_AXIS) event->axis = (Axis)record_get_integer(fields, 1);
        event->value = record_get_number(fields);
        return true;
    case RECORD_TEXT:
    case RECORD_EVAL:
        event->type = type == RECORD_TEXT ? EVENT_TEXT : EVENT_EVAL;
        event->text = record_get_text(fields, &reader->text);
        return true;
    case RECORD_RELOAD:
    case RECORD_RESTART:
        event->type = type == RECORD_RELOAD ? EVENT_RELOAD : EVENT_RESTART;
        event->revision = (uint32_t)record_get_integer(fields, 4);
        if (type == RECORD_RESTART && *record_get_text(fields, &reader->text))
            event->text = reader->text.data;
        return true;
    default: return false;
    }
}

static bool read_entry(RecordingReader *reader, unsigned type) {
    Journal *journal = &reader->run->journal;
    JournalEntry entry = {.tick = journal->last_tick, .is_hash = type == RECORD_HASH};
    if (entry.is_hash)
        entry.hash = record_get_integer(&reader->fields, 8);
    else if (!read_event(reader, type, &entry.event))
        return refuse(reader, "a record is of an unknown type");

    if (!entry_is_input(&entry) && journal_ends_with_input(journal))
        return refuse(reader, "input is not followed by its tick");
    if (journal->entries.count == RECORDING_EVENT_LIMIT)
        return refuse(reader, "there are too many events");

    entries_add(&journal->entries, entry);
    return true;
}

static bool read_history(RecordingReader *reader, unsigned type) {
    Journal *journal = &reader->run->journal;
    Fields *fields = &reader->fields;
    if (type == RECORD_END) {
        reader->has_end = true;
    } else if (type == RECORD_CUT) {
        uint64_t tick = record_get_integer(fields, 8);
        if (tick > journal->last_tick) return refuse(reader, "a rewind goes into the future");
        journal_cut(journal, tick);
    } else if (journal->has_failed) {
        return refuse(reader, "the run goes on after an error");
    } else if (type == RECORD_FAILURE) {
        journal->has_failed = true;
    } else if (type == RECORD_TICKS) {
        while (fields->next < fields->end && !fields->is_bad)
            journal_add_tick(journal, (uint32_t)record_get_integer(fields, 4));
    } else {
        return read_entry(reader, type);
    }
    return true;
}

static bool read_record(RecordingReader *reader, unsigned type) {
    if (reader->has_end) return refuse(reader, "there is more after the end");
    if (reader->has_run == (type == RECORD_RUN))
        return refuse(reader, "the run is not described once, at the start");

    if (type == RECORD_RUN) return read_run(reader);
    if (type == RECORD_FILE) return read_file(reader);
    if (type >= RECORD_OPTIONAL) return true;
    if (type != RECORD_START) {
        if (!reader->has_start) return refuse(reader, "something happens before the start");
        return read_history(reader, type);
    }

    // A later start, as a rerun writes, replaces all the history before it.
    journal_free(&reader->run->journal);
    reader->run->journal.start_revision = (uint32_t)record_get_integer(&reader->fields, 4);
    reader->has_start = true;
    return true;
}

static bool read_records(RecordingReader *reader, const char *start, Fields file) {
    while (file.next < file.end) {
        size_t offset = (size_t)(file.next - start);
        unsigned type;
        RecordStatus status = record_take(&file, &type, &reader->fields);
        if (status == RECORD_CUT_SHORT && !reader->has_end) return true;

        bool is_good = status == RECORD_WHOLE ? read_record(reader, type)
                                              : refuse(reader, "a checksum does not match");
        if (is_good && reader->fields.is_bad) is_good = refuse(reader, "a record is malformed");
        if (is_good) continue;

        Failure reason = *reader->failure;
        return failure_set(reader->failure, "is damaged at byte %zu: %s", offset, reason.message);
    }
    return true;
}

static bool read_preamble(Fields *file, Failure *failure) {
    size_t size = (size_t)(file->end - file->next);
    if (size > RECORDING_SIZE_LIMIT)
        return failure_set(failure, "is over the limit of %zu MB", RECORDING_SIZE_LIMIT >> 20);

    size_t magic_size = size < RECORD_MAGIC_SIZE ? size : RECORD_MAGIC_SIZE;
    if (memcmp(file->next, RECORD_MAGIC, magic_size) != 0)
        return failure_set(failure, "is not an Orrery recording");
    file->next += magic_size;

    unsigned version = (unsigned)record_get_integer(file, 4);
    if (file->is_bad) return failure_set(failure, "is cut short before the game starts");
    if (version < 1 || version > RECORD_FORMAT_VERSION)
        return failure_set(failure,
                           "is in recording format %u, and this version of Orrery reads 1 to %d",
                           version, RECORD_FORMAT_VERSION);
    return true;
}

bool recording_reader_read(const void *data, size_t size, RecordedRun *run, Failure *failure) {
    if (size == 0) return failure_set(failure, "is empty");
    Fields file = {.next = data, .end = (const char *)data + size};
    if (!read_preamble(&file, failure)) return false;

    run->options.files = files_create((FileSource){0});
    RecordingReader reader = {.run = run, .failure = failure};
    bool is_good = read_records(&reader, data, file);
    buffer_free(&reader.path);
    buffer_free(&reader.text);
    if (!is_good) return false;
    if (!reader.has_start) return failure_set(failure, "is cut short before the game starts");

    run->is_cut_short = !reader.has_end;

    // Input at the very end, whose tick never ran, is dropped.
    if (!run->journal.has_failed) journal_cut(&run->journal, run->journal.last_tick);
    return true;
}

void recording_reader_free(RecordedRun *run) {
    files_destroy(run->options.files);
    buffer_free(&run->engine_version);
    buffer_free(&run->name);
    buffer_free(&run->main);
    for (size_t i = 0; i < run->arguments.count; i++) free(run->arguments.items[i]);
    free((void *)run->arguments.items);
    journal_free(&run->journal);
    *run = (RecordedRun){0};
}
