// The web runtime's entry. packaging/page.js fetches the game and makes the options from the URL.
#include "app/cli/report.h"
#include "app/player/player.h"
#include "app/session/page.h"
#include "base/os/disk.h"

#include <emscripten.h>
#include <stdlib.h>

// WebAssembly must set the whole cap aside at the start, which phones refuse for a larger one.
enum { DEFAULT_MEMORY_MB = 256 };
// In seconds. Lua is slower here, and so are the machines.
enum { DEFAULT_TIME_LIMIT = 6 };

// The page fetches this in place of the game when its URL says `replay`.
#define RECORDING_FILE_NAME "replay.orrery"

static const char *file_to_play(const Options *options) {
    return options->command == COMMAND_REPLAY ? RECORDING_FILE_NAME : BUNDLE_FILE_NAME;
}

static void tell_page(const Player *player) {
    const Sim *sim = timeline_sim(player->session->timeline);
    const SimConfig *config = sim_config(sim);
    page_follow_game((double)config->width / config->height, config->page_buttons,
                     sim_reads_tab(sim));
}

// A run that is over stays open, so that its recording can still be saved.
static void frame(void *argument) {
    Player *player = argument;
    tell_page(player);
    if (player_frame(player)) return;

    emscripten_cancel_main_loop();
    audio_reset(player->audio);
    session_finish(player->session);
    page_ended(true);
}

static bool run_headless(const Options *options) {
    Session session;
    if (session_open(&session, options, file_to_play(options), NULL) != STATUS_FINE) return false;

    while (!session_is_over(&session)) session_tick(&session);

    bool is_fine = session_finish(&session) == STATUS_FINE;
    session_close(&session);
    return is_fine;
}

static void run_in_canvas(const Options *options) {
    // It outlives main, since the browser calls `frame` after that has returned.
    Player *player = memory_zeroed(sizeof *player);
    if (player_open(player, options, file_to_play(options), overlay_for_players) != STATUS_FINE) {
        free(player);
        page_ended(false);
        return;
    }

    emscripten_set_main_loop_arg(frame, player, 0, false);
}

int main(int argc, char **argv) {
    Options options = {
        .is_exported = true,
        .memory = {.is_given = true, .value = DEFAULT_MEMORY_MB},
        .time_limit = DEFAULT_TIME_LIMIT,
    };
    Failure failure;
    bool has_options = options_parse(&options, argc, (const char *const *)argv, &failure);
    if (disk_status(RECORDING_FILE_NAME).kind == DISK_FILE) options.command = COMMAND_REPLAY;

    if (!has_options) {
        report(STATUS_USAGE, "%s", failure.message);
        page_ended(false);
    } else if (options.headless) {
        page_ended(run_headless(&options));
    } else {
        run_in_canvas(&options);
    }

    // The file is in memory, and the session has its own copy.
    disk_remove_file(file_to_play(&options));
    return 0;
}
