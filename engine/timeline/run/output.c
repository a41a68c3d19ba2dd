#include "timeline/run/output.h"

#include "base/os/disk.h"

#include <errno.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>

// A game that saves on every tick reaches the disk this often, in seconds.
#define SAVING_REST 0.1

void output_warn(Timeline *timeline, const char *format, ...) {
    const TimelineListener *listener = &timeline->options.listener;
    if (!listener->note) return;

    Buffer text = {0};
    va_list arguments;
    va_start(arguments, format);
    buffer_vprintf(&text, format, arguments);
    va_end(arguments);

    listener->note(listener->context, NOTE_WARNING, buffer_text(&text));
    buffer_free(&text);
}

// Only the disk can say: what the game believes it has saved goes back with a rewind.
static bool is_on_disk(const char *path, const Buffer *contents) {
    Buffer found = {0};
    Failure failure;
    bool is_same = disk_read(path, contents->size, &found, &failure) &&
                   found.size == contents->size &&
                   memcmp(found.data, contents->data, found.size) == 0;
    buffer_free(&found);
    return is_same;
}

static bool write_save(const char *path, const Buffer *contents, Failure *failure) {
    if (contents->size == 0) {
        return disk_remove_file(path) || errno == ENOENT ||
               failure_set(failure, "cannot delete %s: %s", path, strerror(errno));
    }
    if (is_on_disk(path, contents)) return true;
    char *folder = memory_copy_text(path);
    *strrchr(folder, '/') = '\0';
    bool has_folder = disk_make_folders(folder, failure);
    free(folder);
    return has_folder && disk_write_atomically(path, contents->data, contents->size, failure);
}

// A run that is killed while it saves leaves a temporary file.
static void tidy_beside(const char *path) {
    char *folder = memory_copy_text(path);
    *strrchr(folder, '/') = '\0';
    disk_remove_abandoned(folder, ".save");
    free(folder);
}

static void deliver_saves(Timeline *timeline, const SimOutput *output) {
    const char *folder = sim_options(timeline->sim)->save_folder;
    if (!folder) return;

    Saving *saving = &timeline->saving;
    for (size_t i = 0; i < output->saves.count; i++) {
        const SaveRequest *save = &output->saves.items[i];
        Buffer path = {0};
        Buffer contents = {0}; // the writer takes this over
        buffer_printf(&path, "%s/%s", folder, save->path);
        buffer_append(&contents, buffer_text(&save->contents), save->contents.size);

        if (!saving->writer) {
            tidy_beside(path.data);
            saving->writer = writer_create(write_save, SAVING_REST);
        }
        writer_post(saving->writer, path.data, &contents);
        buffer_free(&path);
    }
}

// Of several failures in a row, only the first is reported.
static void report_saves(Timeline *timeline) {
    Saving *saving = &timeline->saving;
    if (!saving->writer) return;

    WriteResult result;
    while (writer_take_result(saving->writer, &result)) {
        if (!result.is_written && !saving->is_broken)
            output_warn(timeline, "the game's data was not saved: %s", result.failure.message);
        saving->is_broken = !result.is_written;
    }
}

void output_finish_saving(Timeline *timeline) {
    if (timeline->saving.writer) writer_finish(timeline->saving.writer);
    report_saves(timeline);
}

static void deliver_text(const TimelineListener *listener, const SimOutput *output) {
    if (listener->print && output->printed.size > 0)
        listener->print(listener->context, output->printed.data, output->printed.size);

    if (!listener->note) return;
    for (size_t i = 0; i < output->notes.count; i++)
        listener->note(listener->context, output->notes.items[i].kind, output->notes.items[i].text);
}

void output_deliver(Timeline *timeline, unsigned delivery) {
    const TimelineListener *listener = &timeline->options.listener;
    const SimOutput *output = sim_output(timeline->sim);

    if (delivery & DELIVER_TEXT) deliver_text(listener, output);
    if (delivery & DELIVER_SAVES) deliver_saves(timeline, output);
    if (delivery & DELIVER_TEXT) report_saves(timeline);
    if ((delivery & DELIVER_QUIT) && listener->quit && output->quit)
        listener->quit(listener->context, output->quit_status);

    sim_clear_output(timeline->sim);
}

void output_fault(Timeline *timeline, Fault fault) {
    ScriptError *error = &timeline->faults.errors[fault];
    *error = *sim_error(timeline->sim);
    timeline->faults.is_set[fault] = true;

    if (timeline->options.history == HISTORY_FULL && timeline->playhead.has_started)
        marks_add(&timeline->marks, timeline->playhead.position.tick, MARK_ERROR);

    const TimelineListener *listener = &timeline->options.listener;
    if (listener->error) listener->error(listener->context, error);
}

void output_record(Timeline *timeline) {
    RecordingStream *stream = &timeline->stream;
    if (!stream->writer) return;
    if (recording_writer_update(stream->writer, &timeline->journal, &stream->failure)) return;

    recording_writer_destroy(stream->writer);
    stream->writer = NULL;
    output_warn(timeline, "recording has stopped: %s", stream->failure.message);
}
