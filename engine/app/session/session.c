// Opens a run, passes on what it says, ticks it, and writes its results.
#include "app/session/session.h"

#include "app/cli/report.h"
#include "base/os/clock.h"
#include "base/os/process.h"
#include "base/os/terminal.h"
#include "script/script.h"
#include "timeline/recording.h"

#include <inttypes.h>
#include <stdio.h>
#include <stdlib.h>

// A save is usually whole within this time, and waiting for it spares a frame.
#define SETTLING_WAIT 0.02
#define SETTLING_POLL 0.002
#define IDLE_POLL 0.004

// Short enough to read off the screen and type again.
enum { RANDOM_SEED_LIMIT = 999999 };

static void on_print(void *context, const char *text, size_t size) {
    const Session *session = context;
    const Supervisor *supervisor = session->options.supervisor;
    if (supervisor) {
        supervisor->listener.print(supervisor->listener.context, text, size);
    } else {
        (void)fwrite(text, 1, size, stdout);
        (void)fflush(stdout);
    }

    if (session->observer.print) session->observer.print(session->observer.context, text, size);
}

static void on_note(void *context, NoteKind kind, const char *text) {
    const Session *session = context;
    const Supervisor *supervisor = session->options.supervisor;
    if (supervisor)
        supervisor->listener.note(supervisor->listener.context, kind, text);
    else
        terminal_report("%s\n", text);

    if (session->observer.note) session->observer.note(session->observer.context, kind, text);
}

static void on_error(void *context, const ScriptError *error) {
    const Session *session = context;
    const Supervisor *supervisor = session->options.supervisor;
    if (supervisor) {
        supervisor->listener.error(supervisor->listener.context, error);
    } else {
        Buffer text = {0};
        script_error_format(error, &text);
        terminal_report("%s", buffer_text(&text));
        buffer_free(&text);
    }

    if (session->observer.error) session->observer.error(session->observer.context, error);
}

static void on_quit(void *context, int status) {
    Session *session = context;
    const Supervisor *supervisor = session->options.supervisor;

    // A replay that somebody is looking at stays open at its end, to be scrubbed.
    bool is_watched = !session->options.headless || supervisor;
    if (session->options.command == COMMAND_REPLAY && is_watched) return;
    if (supervisor) {
        supervisor->listener.quit(supervisor->listener.context, status);
        return;
    }

    session->has_quit = true;
    session->quit_status = status;
}

void session_note(Session *session, NoteKind kind, const char *format, ...) {
    Buffer text = {0};
    va_list arguments;
    va_start(arguments, format);
    buffer_vprintf(&text, format, arguments);
    va_end(arguments);

    on_note(session, kind, buffer_text(&text));
    buffer_free(&text);
}

// Whether somebody may be editing the scene, so that an error is worth waiting at.
static bool is_attended(const Options *options) {
    return !options->is_exported &&
           (!options->headless || options->realtime || options->supervisor);
}

static TimelineOptions timeline_options(Session *session) {
    const Options *options = &session->options;
    History unattended = options->headless ? HISTORY_NONE : HISTORY_JOURNAL;
    return (TimelineOptions){
        .sim = {.memory_limit = (size_t)options->memory.value << 20,
                .time_limit = options->time_limit,
                .threads = (int)options->threads.value},
        .listener = {.context = session,
                     .print = on_print,
                     .note = on_note,
                     .error = on_error,
                     .quit = on_quit},
        .history = is_attended(options) ? HISTORY_FULL : unattended,
        .drawing = !options->headless || options->screenshot || options->gif,
    };
}

static int64_t choose_seed(const Options *options) {
    if (options->seed.is_given) return options->seed.value;
    return options->headless ? 1 : 1 + (int64_t)(process_random_bits() % RANDOM_SEED_LIMIT);
}

static bool start_scene(Session *session, Failure *failure) {
    const Options *options = &session->options;
    session->files = files_create(session->location.source);

    TimelineOptions timeline = timeline_options(session);
    timeline.sim.files = session->files;
    timeline.sim.main = session->location.main;
    timeline.sim.name = session->location.name;
    timeline.sim.seed = choose_seed(options);
    timeline.sim.argument_count = options->argument_count;
    timeline.sim.arguments = options->arguments;

    Buffer save_folder = {0};
    if (process_data_folder("orrery", &save_folder)) timeline.sim.save_folder = save_folder.data;
    session->timeline = timeline_create(&timeline, failure);
    buffer_free(&save_folder);
    if (!session->timeline) return false;

    if (is_attended(options) && files_folder(session->files))
        session->watch = watch_create(session->files);
    return !options->record || recording_stream(session->timeline, options->record, failure);
}

static bool start_replay(Session *session, const char *path, Failure *failure) {
    TimelineOptions timeline = timeline_options(session);
    session->timeline = recording_open(path, &timeline, failure);
    return session->timeline != NULL;
}

static int open_run(Session *session, const char *scene, Failure *failure) {
    const Options *options = &session->options;
    bool is_replay = options->command == COMMAND_REPLAY;

    if (options->is_exported && !is_replay &&
        !location_of_bundle(&session->location, scene, failure))
        return STATUS_FAILED;
    if (!is_replay && scene && recording_is_at(scene)) {
        failure_set(failure, "%s is a recording; `orrery replay %s` plays it", scene, scene);
        return STATUS_USAGE;
    }
    if (!options->is_exported && !is_replay && !location_find(&session->location, scene, failure))
        return STATUS_USAGE;

    if (!capture_open(&session->capture, options->screenshot, options->gif, failure))
        return STATUS_FAILED;
    bool is_open =
        is_replay ? start_replay(session, scene, failure) : start_scene(session, failure);
    return is_open ? STATUS_FINE : STATUS_FAILED;
}

static void announce_start(const Options *options) {
    if (options->supervisor) options->supervisor->starting(options->supervisor->listener.context);
}

static void pass_on_file_warnings(Session *session) {
    for (Failure warning; session->files && files_take_warning(session->files, &warning);)
        session_note(session, NOTE_WARNING, "%s", warning.message);
}

int session_open(Session *session, const Options *options, const char *scene,
                 const TimelineListener *observer) {
    *session = (Session){.options = *options, .stats = {.start = clock_now()}};
    if (observer) session->observer = *observer;

    announce_start(options);
    Failure failure;
    int status = open_run(session, scene, &failure);
    pass_on_file_warnings(session);
    if (status != STATUS_FINE) {
        session_note(session, NOTE_WARNING, PROGRAM_PREFIX "%s", failure.message);
        process_alert(failure.message);
        session_close(session);
    }
    return status;
}

static void close_run(Session *session) {
    watch_destroy(session->watch);
    timeline_destroy(session->timeline);
    files_destroy(session->files);
}

void session_new_run(Session *session) {
    announce_start(&session->options);
    close_run(session);
    Failure failure;
    if (!start_scene(session, &failure)) report(STATUS_FAILED, "%s", failure.message);
    if (!session->timeline) exit(STATUS_FAILED);
}

void session_close(Session *session) {
    capture_close(&session->capture);
    close_run(session);
    location_free(&session->location);
    *session = (Session){0};
}

static void follow_watch(Session *session, WatchResult result, const Failure *failure) {
    if (result == WATCH_FAILED) session_note(session, NOTE_WARNING, "%s", failure->message);
    if (result != WATCH_CHANGED) return;

    const Files *files = sim_options(timeline_sim(session->timeline))->files;
    Event reload = {.type = EVENT_RELOAD, .revision = files_revision(files)};
    timeline_apply(session->timeline, &reload);
}

void session_reload(Session *session) {
    if (!session->watch) return;

    Failure failure;
    double start = clock_now();
    WatchResult result = watch_poll(session->watch, start, &failure);
    while (result == WATCH_SETTLING && clock_now() - start < SETTLING_WAIT) {
        clock_sleep(SETTLING_POLL);
        result = watch_poll(session->watch, clock_now(), &failure);
    }
    follow_watch(session, result, &failure);
}

void session_reload_now(Session *session) {
    if (!session->watch) return;

    Failure failure;
    WatchResult result = watch_flush(session->watch, clock_now(), &failure);
    follow_watch(session, result, &failure);
}

void session_adopt_replay(Session *session, const char *folder) {
    recording_adopt(session->timeline, folder);
    session->watch = watch_create(sim_options(timeline_sim(session->timeline))->files);
}

void session_sleep(Session *session, double seconds) {
    double end = clock_now() + seconds;
    while (session->watch && end - clock_now() > IDLE_POLL) {
        clock_sleep(IDLE_POLL);
        session_reload(session);
    }
    clock_sleep(end - clock_now());
}

static bool run_tick(Session *session) {
    double start = clock_now();
    if (!timeline_tick(session->timeline)) return false;

    double seconds = clock_now() - start;
    stats_add_tick(&session->stats, sim_stats(timeline_sim(session->timeline)), seconds);

    pass_on_file_warnings(session);

    const Whole *ticks = &session->options.ticks;
    capture_tick(&session->capture, session->timeline, ticks->is_given ? ticks->value : 0);
    return true;
}

bool session_tick(Session *session) {
    const Supervisor *supervisor = session->options.supervisor;
    if (!supervisor) return run_tick(session);

    bool was_stopped = timeline_status(session->timeline).mode == TIMELINE_STOPPED;
    bool has_run = run_tick(session);
    bool has_failed = !was_stopped && timeline_status(session->timeline).mode == TIMELINE_STOPPED;
    if (has_run || has_failed) supervisor->ticked(supervisor->listener.context);
    return has_run;
}

bool session_is_over(const Session *session) {
    const Options *options = &session->options;
    TimelineStatus status = timeline_status(session->timeline);
    if (session->has_quit) return true;

    // An error ends the run only if nobody can mend it.
    if (status.mode == TIMELINE_STOPPED) return options->headless && !session->watch;
    if (options->ticks.is_given && status.tick >= (uint64_t)options->ticks.value) return true;

    bool has_played_out =
        status.is_replay && status.mode == TIMELINE_PAUSED && status.tick == status.last_tick;
    return has_played_out && (options->headless || options->ticks.is_given);
}

int session_finish(Session *session) {
    const Options *options = &session->options;
    Timeline *timeline = session->timeline;

    Failure failure;
    bool is_written = capture_finish(&session->capture, timeline, &failure);
    if (!is_written) report(STATUS_FAILED, "%s", failure.message);
    if (options->record && !recording_finish(timeline, &failure)) {
        report(STATUS_FAILED, "%s", failure.message);
        is_written = false;
    }

    TimelineStatus status = timeline_status(timeline);
    if (options->stats) stats_print(&session->stats, timeline);
    if (options->hash && status.has_game)
        printf("hash: %016" PRIx64 "\n", sim_hash(timeline_sim(timeline)));

    if (!is_written || status.mode == TIMELINE_STOPPED || status.has_diverged) return STATUS_FAILED;
    return session->quit_status;
}
