// The web runtime's entry. packaging/page.js fetches the game and makes the options from the URL.
#include "app/cli/report.h"
#include "app/player/player.h"
#include "app/session/playtest.h"
#include "base/os/disk.h"

#include <emscripten.h>
#include <stdlib.h>

// WebAssembly must set the whole cap aside at the start, which phones refuse for a larger one.
enum { DEFAULT_MEMORY_MB = 256 };
// In seconds. Lua is slower here, and so are the machines.
enum { DEFAULT_TIME_LIMIT = 6 };

// In page_web.js.
void page_started(Player *player);
void page_ended(bool has_started);

void page_on_save_recording(Player *player);

EMSCRIPTEN_KEEPALIVE void page_on_save_recording(Player *player) {
    Failure failure;
    Buffer place = {0};
    if (!playtest_save(player->session->timeline, &place, &failure))
        report(STATUS_FAILED, "%s", failure.message);
    buffer_free(&place);
}

// A run that is over stays open, so that its recording can still be saved.
static void frame(void *argument) {
    Player *player = argument;
    if (player_frame(player)) return;

    emscripten_cancel_main_loop();
    audio_reset(player->audio);
    session_finish(player->session);
    page_ended(true);
}

static bool run_headless(const Options *options) {
    Session session;
    if (session_open(&session, options, BUNDLE_FILE_NAME, NULL) != STATUS_FINE) return false;

    while (!session_is_over(&session)) session_tick(&session);

    bool is_fine = session_finish(&session) == STATUS_FINE;
    session_close(&session);
    return is_fine;
}

static void run_in_canvas(const Options *options) {
    // It outlives main, since the browser calls `frame` after that has returned.
    Player *player = memory_zeroed(sizeof *player);
    if (player_open(player, options, BUNDLE_FILE_NAME, overlay_for_players) != STATUS_FINE) {
        free(player);
        page_ended(false);
        return;
    }

    page_started(player);
    emscripten_set_main_loop_arg(frame, player, 0, false);
}

int main(int argc, char **argv) {
    Options options = {
        .is_exported = true,
        .memory = {.is_given = true, .value = DEFAULT_MEMORY_MB},
        .time_limit = DEFAULT_TIME_LIMIT,
    };
    Failure failure;
    if (!options_parse(&options, argc, (const char *const *)argv, &failure)) {
        report(STATUS_USAGE, "%s", failure.message);
        page_ended(false);
    } else if (options.headless) {
        page_ended(run_headless(&options));
    } else {
        run_in_canvas(&options);
    }

    // The file is in memory, and the session has its own copy.
    disk_remove_file(BUNDLE_FILE_NAME);
    return 0;
}
