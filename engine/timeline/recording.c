// Saving a timeline as a recording, and opening one as a replay. recording/ knows the format.
#include "timeline/recording.h"

#include "base/os/disk.h"
#include "timeline/recording/framing.h"
#include "timeline/recording/reader.h"
#include "timeline/run/advance.h"
#include "timeline/run/output.h"
#include "timeline/run/playback.h"

#include <inttypes.h>
#include <string.h>

static bool has_whole_run(const Timeline *timeline, Failure *failure) {
    Position first = timeline->journal.first;
    return (first.tick == 0 && first.entry == 0) ||
           failure_set(failure, "the start of this run is no longer in its history; "
                                "use --record to keep a run of any length");
}

// `orrery --record game.lua`, with the recording's name forgotten, must not destroy the game.
static bool may_replace(const char *path, Failure *failure) {
    DiskStatus status = disk_status(path);
    bool has_contents = status.kind == DISK_FILE && status.size > 0;
    return !has_contents || recording_is_at(path) ||
           failure_set(failure, "%s is not a recording, so it will not be replaced by one", path);
}

bool recording_stream(Timeline *timeline, const char *path, Failure *failure) {
    if (timeline->stream.writer) return failure_set(failure, "this run is already being recorded");
    if (!has_whole_run(timeline, failure) || !may_replace(path, failure)) return false;

    RecordingWriter *writer = recording_writer_create(path, sim_options(timeline->sim), failure);
    if (!writer) return false;
    if (!recording_writer_update(writer, &timeline->journal, failure)) {
        recording_writer_destroy(writer);
        return false;
    }

    timeline->stream.writer = writer;
    timeline->stream.failure.message[0] = '\0';
    return true;
}

bool recording_finish(Timeline *timeline, Failure *failure) {
    if (!timeline->stream.writer) {
        *failure = timeline->stream.failure;
        return failure->message[0] == '\0';
    }

    advance_add_hash(timeline);
    bool is_whole = recording_writer_finish(timeline->stream.writer, &timeline->journal, failure);
    recording_writer_destroy(timeline->stream.writer);
    timeline->stream.writer = NULL;
    return is_whole;
}

bool recording_save_to_memory(Timeline *timeline, Buffer *contents, Failure *failure) {
    if (!has_whole_run(timeline, failure)) return false;
    advance_add_hash(timeline);
    output_record(timeline);
    return recording_writer_encode(sim_options(timeline->sim), &timeline->journal, contents,
                                   failure);
}

bool recording_save(Timeline *timeline, const char *path, Failure *failure) {
    Buffer contents = {0};
    bool is_saved = may_replace(path, failure) &&
                    recording_save_to_memory(timeline, &contents, failure) &&
                    disk_write_atomically(path, contents.data, contents.size, failure);
    buffer_free(&contents);
    return is_saved;
}

static void warn_of_doubts(Timeline *timeline, const RecordedRun *run) {
    const char *version = buffer_text(&run->engine_version);
    if (strcmp(version, ORRERY_VERSION) != 0)
        output_warn(timeline,
                    "this was recorded with Orrery %.40s, so in version %s it may play differently",
                    version, ORRERY_VERSION);
    if (run->is_cut_short)
        output_warn(timeline,
                    "the recording is cut short, as when its process is killed; "
                    "it plays up to tick %" PRIu64,
                    timeline->journal.last_tick);
}

// Finds the marks, and the last revision that loaded.
static void survey_journal(Timeline *timeline) {
    const Journal *journal = &timeline->journal;
    timeline->latest.revision = journal->start_revision;
    for (size_t i = 0; i < journal->entries.count; i++) {
        const JournalEntry *entry = &journal->entries.items[i];
        if (entry->is_hash) continue;
        marks_add_event(&timeline->marks, entry->tick, &entry->event);
        if (entry->event.type == EVENT_RELOAD || entry->event.type == EVENT_RESTART)
            timeline->latest.revision = entry->event.revision;
    }
    if (journal->has_failed) marks_add(&timeline->marks, journal->last_tick, MARK_ERROR);
}

static void begin_replay(Timeline *timeline) {
    Playhead *playhead = &timeline->playhead;
    survey_journal(timeline);
    timeline->replay.check.is_on = true;
    timeline->latest.is_due = true;
    playhead->is_frame_stale = true;

    playhead->has_game = sim_start(timeline->sim, timeline->journal.start_revision);
    playhead->has_started = playhead->has_game;
    if (playhead->has_game) {
        timeline->transport.mode = TIMELINE_PLAYING;
        playback_changes(timeline, &timeline->journal, &playhead->position);
        output_deliver(timeline, DELIVER_TEXT | DELIVER_QUIT);
        return;
    }

    // If the recording has ticks, its game did start.
    timeline->transport.mode = TIMELINE_STOPPED;
    output_deliver(timeline, DELIVER_TEXT);
    if (timeline->journal.last_tick > 0) playback_diverge(timeline, 0, 0);
    output_fault(timeline, FAULT_LOAD);
}

static Timeline *open_run(RecordedRun *run, const TimelineOptions *wanted, Failure *failure) {
    TimelineOptions options = *wanted;
    options.sim = run->options;
    options.sim.threads = wanted->sim.threads;
    if (wanted->sim.memory_limit > 0) options.sim.memory_limit = wanted->sim.memory_limit;
    if (wanted->sim.time_limit > 0) options.sim.time_limit = wanted->sim.time_limit;
    if (options.history == HISTORY_NONE) options.history = HISTORY_JOURNAL;

    Timeline *timeline = state_create(&options, failure);
    if (!timeline) return NULL;

    // The timeline takes over the run's files and journal.
    timeline->replay.files = run->options.files;
    timeline->journal = run->journal;
    run->options.files = NULL;
    run->journal = (Journal){0};

    warn_of_doubts(timeline, run);
    begin_replay(timeline);
    return timeline;
}

static Timeline *open_named(const char *name, const void *data, size_t size,
                            const TimelineOptions *options, Failure *failure) {
    RecordedRun run = {0};
    Failure reason;
    Timeline *timeline = NULL;
    if (recording_reader_read(data, size, &run, &reason))
        timeline = open_run(&run, options, failure);
    else
        failure_set(failure, "%s %s", name, reason.message);
    recording_reader_free(&run);
    return timeline;
}

Timeline *recording_open_memory(const void *data, size_t size, const TimelineOptions *options,
                                Failure *failure) {
    return open_named("the file", data, size, options, failure);
}

Timeline *recording_open(const char *path, const TimelineOptions *options, Failure *failure) {
    Buffer contents = {0};
    Timeline *timeline = NULL;
    if (disk_read(path, RECORDING_SIZE_LIMIT, &contents, failure))
        timeline = open_named(path, contents.data, contents.size, options, failure);
    buffer_free(&contents);
    return timeline;
}

void recording_adopt(Timeline *timeline, const char *folder) {
    files_set_folder(timeline->replay.files, folder);
    timeline->replay.is_adopted = true;
}

bool recording_is_at(const char *path) {
    char start[sizeof RECORD_MAGIC] = "";
    disk_read_start(path, start, sizeof start - 1);
    return strcmp(start, RECORD_MAGIC) == 0;
}
