// `orrery debug`: the main loop under an editor's control, headless or in a window.
#include "app/cli/report.h"
#include "app/commands/commands.h"
#include "app/player/player.h"
#include "base/os/clock.h"
#include "base/os/process.h"
#include "timeline/recording.h"
#include "tools/adapter/adapter.h"

// How long a headless game goes without a look at the editor's requests and the scene's files.
#define POLL_SECONDS 0.01

typedef struct Debuggee {
    Supervisor supervisor;
    bool is_open, is_headless, is_realtime;
    Session session; // if it is headless
    Pacer pacer;
    Player player; // if not
} Debuggee;

static bool launch(void *context, const AdapterLaunch *request) {
    Debuggee *debuggee = context;
    Options options = {.command = recording_is_at(request->program) ? COMMAND_REPLAY : COMMAND_PLAY,
                       .argument_count = request->argument_count,
                       .arguments = request->arguments,
                       .seed = {.is_given = request->has_seed, .value = request->seed},
                       .headless = request->is_headless,
                       .supervisor = &debuggee->supervisor};

    int status =
        request->is_headless
            ? session_open(&debuggee->session, &options, request->program, NULL)
            : player_open(&debuggee->player, &options, request->program, overlay_for_authors);
    process_ignore_locale();

    debuggee->is_open = status == STATUS_FINE;
    debuggee->is_headless = request->is_headless;
    debuggee->is_realtime = request->is_realtime;
    return debuggee->is_open;
}

static Timeline *timeline_of(void *context) {
    const Debuggee *debuggee = context;
    return debuggee->is_headless ? debuggee->session.timeline : debuggee->player.session->timeline;
}

static void on_tick(void *adapter) {
    adapter_ticked(adapter);
}

static void on_start(void *adapter) {
    adapter_forget_game(adapter);
}

// Returns the seconds until there is more to do.
static double advance_headless(Debuggee *debuggee) {
    Session *session = &debuggee->session;
    session_reload(session);

    double start = clock_now();
    double rate = sim_config(timeline_sim(session->timeline))->tick_rate;
    PacerRates rates = {.ticks = rate, .refresh = 1 / POLL_SECONDS, .speed = 1};
    int due = debuggee->is_realtime ? pacer_advance(&debuggee->pacer, start, rates) : INT32_MAX;
    for (; due > 0; due--) {
        if (!session_tick(session))
            return timeline_work(session->timeline, POLL_SECONDS) ? 0 : POLL_SECONDS;
        if (clock_now() - start > POLL_SECONDS) return 0;
    }
    return pacer_rest(&debuggee->pacer, clock_now(), rates);
}

int command_debug(void) {
    Debuggee debuggee = {0};
    AdapterHost host = {.context = &debuggee, .launch = launch, .timeline = timeline_of};
    Adapter *adapter = adapter_create(&host);
    if (!adapter) return report(STATUS_FAILED, "cannot start the debug adapter");

    debuggee.supervisor = (Supervisor){
        .listener = adapter_listener(adapter), .ticked = on_tick, .starting = on_start};
    process_catch_interrupts();

    double rest = 0;
    while (adapter_serve(adapter, rest) && !process_is_interrupted()) {
        if (!debuggee.is_open)
            rest = 10 * POLL_SECONDS;
        else if (debuggee.is_headless)
            rest = advance_headless(&debuggee);
        else if (player_frame(&debuggee.player))
            rest = player_rest(&debuggee.player);
        else
            break;
    }

    // Closing writes the save data, and may have something to say about that.
    if (debuggee.is_open && debuggee.is_headless) session_close(&debuggee.session);
    if (debuggee.is_open && !debuggee.is_headless) player_close(&debuggee.player);
    return adapter_destroy(adapter);
}
