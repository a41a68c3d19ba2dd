// `orrery` and `orrery replay`: the main loops, headless and in a window.
#include "app/commands/commands.h"
#include "app/player/player.h"
#include "base/os/clock.h"
#include "base/os/process.h"

static void run_in_real_time(Session *session) {
    Pacer pacer = {0};
    while (!session_is_over(session) && !process_is_interrupted()) {
        session_reload(session);
        double rate = sim_config(timeline_sim(session->timeline))->tick_rate;

        // However slow the ticks, files are looked at as often as in a window.
        PacerRates rates = {.ticks = rate, .refresh = 60, .speed = 1};
        int due = pacer_advance(&pacer, clock_now(), rates);
        for (; due > 0 && !session_is_over(session); due--)
            if (!session_tick(session)) break;

        session_sleep(session, pacer_rest(&pacer, clock_now(), rates));
    }
}

static int run_headless(const Options *options, const char *path) {
    Session session;
    int status = session_open(&session, options, path, NULL);
    if (status != STATUS_FINE) return status;

    if (options->realtime) run_in_real_time(&session);
    while (!session_is_over(&session) && !process_is_interrupted()) session_tick(&session);

    status = session_finish(&session);
    session_close(&session);
    return status;
}

static int run_in_window(const Options *options, const char *path) {
    process_leave_console();

    Player player;
    OverlayMaker *overlay = options->is_exported ? overlay_for_players : overlay_for_authors;
    int status = player_open(&player, options, path, overlay);
    if (status != STATUS_FINE) return status;

    process_ignore_locale();
    while (player_frame(&player) && !process_is_interrupted())
        session_sleep(player.session, player_rest(&player));
    return player_close(&player);
}

int command_run(const Options *options, const char *path) {
    process_catch_interrupts();
    return options->headless ? run_headless(options, path) : run_in_window(options, path);
}
