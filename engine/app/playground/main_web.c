// The playground's engine: a run with the author's tools. Its files are a folder in memory, so it
// reloads and saves them as a desktop does.
#include "app/commands/commands.h"
#include "app/playground/calls.h"
#include "app/playground/status.h"
#include "base/hash.h"
#include "base/os/disk.h"
#include "timeline/recording.h"

#include <emscripten.h>
#include <inttypes.h>
#include <stdio.h>
#include <stdlib.h>

// As for an exported game, so that what runs here runs there.
enum { MEMORY_MB = 256 };
// In seconds. In some browsers the editor stands still for as long as a runaway script runs.
enum { TIME_LIMIT = 2 };
// Of a frame on the way to a shared moment.
#define LANDING_SECONDS 0.1

static Player player;
static char *host_keys;
static struct {
    bool is_under_way;
    uint64_t tick;
} landing;

static Timeline *timeline(void) {
    return player.session->timeline;
}

static Options options_for(Command command) {
    return (Options){.command = command,
                     .memory = {.is_given = true, .value = MEMORY_MB},
                     .time_limit = TIME_LIMIT};
}

static Overlay overlay_for_page(Window *window, Renderer *renderer) {
    Overlay overlay = overlay_for_authors(window, renderer);
    tools_set_host(overlay.listener.context, host_keys);
    return overlay;
}

static bool open_player(Command command, const char *path, const char *keys) {
    Options options = options_for(command);
    host_keys = memory_copy_text(keys);
    return player_open(&player, &options, path, overlay_for_page) == STATUS_FINE;
}

EMSCRIPTEN_KEEPALIVE bool playground_start(const char *scene, const char *keys) {
    return open_player(COMMAND_PLAY, scene, keys);
}

EMSCRIPTEN_KEEPALIVE bool playground_continue(const char *recording, double tick,
                                              const char *folder, const char *keys) {
    if (!open_player(COMMAND_REPLAY, recording, keys)) return false;

    session_adopt_replay(player.session, folder);
    uint64_t last_tick = timeline_status(timeline()).last_tick;
    landing.tick = tick >= 0 && tick < (double)last_tick ? (uint64_t)tick : last_tick;
    landing.is_under_way = true;
    return true;
}

// Shows what the sender saw there: the error that stopped the run, and an edit that is not yet in
// history, since it was made in the past or does not load.
static void finish_landing(void) {
    if (landing.tick == timeline_status(timeline()).last_tick) {
        timeline_set_mode(timeline(), TIMELINE_PLAYING);
        timeline_tick(timeline());
    }

    uint32_t newest = files_revision(sim_options(timeline_sim(timeline()))->files);
    if (newest != timeline_status(timeline()).latest_revision)
        timeline_apply(timeline(), &(Event){.type = EVENT_RELOAD, .revision = newest});
}

static void go_on_landing(void) {
    timeline_scrub(timeline(), landing.tick, LANDING_SECONDS);
    TimelineStatus status = timeline_status(timeline());
    if (status.mode == TIMELINE_PAUSED && status.tick != landing.tick) return;

    landing.is_under_way = false;
    if (status.mode == TIMELINE_PAUSED) finish_landing();
}

EMSCRIPTEN_KEEPALIVE const char *playground_frame(void) {
    if (landing.is_under_way) go_on_landing();
    player_frame(&player);

    // There is no window to close, and the run can still be rewound.
    if (player.session->has_quit) {
        player.session->has_quit = false;
        timeline_set_mode(timeline(), TIMELINE_PAUSED);
        session_note(player.session, NOTE_WARNING, "the game has quit, so it is paused");
    }
    return status_describe(&player, landing.is_under_way);
}

EMSCRIPTEN_KEEPALIVE void playground_reload(void) {
    session_reload_now(player.session);
}

EMSCRIPTEN_KEEPALIVE void playground_command(const char *name, bool is_down) {
    landing.is_under_way = false;
    tools_command(player.overlay.listener.context, name, is_down);
}

EMSCRIPTEN_KEEPALIVE const char *playground_record(const char *path) {
    static Failure failure;
    return recording_save(timeline(), path, &failure) ? NULL : failure.message;
}

// Valid until the next call.
static const char *hexadecimal(uint64_t number) {
    static char text[17];
    (void)snprintf(text, sizeof text, "%016" PRIx64, number);
    return text;
}

EMSCRIPTEN_KEEPALIVE const char *playground_hash(void) {
    bool has_game = timeline_status(timeline()).has_game;
    return has_game ? hexadecimal(sim_hash(timeline_sim(timeline()))) : "";
}

EMSCRIPTEN_KEEPALIVE const char *playground_hash_file(const char *path) {
    Buffer contents = {0};
    disk_read(path, FILES_SIZE_LIMIT, &contents, &(Failure){0});
    uint64_t hash = hash_of(buffer_text(&contents), contents.size);
    buffer_free(&contents);
    return hexadecimal(hash);
}

EMSCRIPTEN_KEEPALIVE const char *playground_clipboard(void) {
    return window_clipboard(player.window);
}

EMSCRIPTEN_KEEPALIVE void playground_set_clipboard(const char *text) {
    window_set_clipboard(player.window, text);
}

EMSCRIPTEN_KEEPALIVE bool playground_export(const char *scene, const char *runtime,
                                            const char *output) {
    Options options = options_for(COMMAND_EXPORT);
    options.for_web = true;
    options.output = output;
    *ARRAY_PUSH(options.paths) = scene;
    setenv("ORRERY_WEB_RUNTIME", runtime, true);

    int status = command_export(&options);
    options_free(&options);
    return status == STATUS_FINE;
}
