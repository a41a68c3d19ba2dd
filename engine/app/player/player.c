// One frame in a window: reload, input, ticks, overlay, picture, sound, and background work.
#include "app/player/player.h"

#include "app/cli/report.h"
#include "base/os/clock.h"
#include "base/os/terminal.h"
#include "timeline/recording.h"

#include <inttypes.h>
#include <stdlib.h>
#include <string.h>

// The share of a frame that ghosts and captures may have.
#define WORK_SHARE 0.3
// Ticks that are overdue are dropped after this many seconds, so that a scene too heavy for real
// time slows down and the window still answers.
#define TICKS_LONGEST 0.05

static Timeline *timeline_of(const Player *player) {
    return player->session->timeline;
}

static const SimConfig *config_of(const Player *player) {
    return sim_config(timeline_sim(timeline_of(player)));
}

static int open_session(Player *player, const Options *options, const char *scene,
                        Session **opened) {
    Session *session = memory_zeroed(sizeof *session);
    TimelineListener observer = backlog_listener(&player->backlog);
    int status = session_open(session, options, scene, &observer);
    if (status == STATUS_FINE)
        *opened = session;
    else
        free(session);
    return status;
}

// Built in, or exported.
static bool is_gallery(const Location *location) {
    return location->source.embedded && strcmp(location->name, EXAMPLES_NAME) == 0 &&
           strcmp(location->main, GALLERY_FILE) == 0;
}

// Connects the controls, the renderer and the overlay to the session's timeline.
static void attach(Player *player) {
    Session *session = player->session;
    Timeline *timeline = session->timeline;
    if (!session->options.seed.is_given && session->options.command == COMMAND_PLAY)
        terminal_report("seed: %" PRId64 "\n", sim_options(timeline_sim(timeline))->seed);

    const TimelineListener *listener = &player->overlay.listener;
    controls_connect(&player->controls, timeline);
    session->capture.renderer = player->renderer;
    player->overlay.attach(listener->context, timeline, is_gallery(&session->location));

    // The scene may have failed before the overlay was there to hear of it.
    const ScriptError *error = timeline_error(timeline);
    if (error && listener->error) listener->error(listener->context, error);
}

static void detach(Player *player) {
    player->overlay.attach(player->overlay.listener.context, NULL, false);
    audio_reset(player->audio);
}

static int finish_session(Player *player) {
    detach(player);
    int status = session_finish(player->session);
    session_close(player->session);
    free(player->session);
    return status;
}

// Closes the session if there is no window for it.
static int open_window(Player *player) {
    Failure failure;
    const SimConfig *config = config_of(player);
    player->window = window_open(config->title, config->width, config->height, &failure);
    if (player->window) return STATUS_FINE;

    report(STATUS_FAILED, "%s", failure.message);
    session_close(player->session);
    free(player->session);
    return STATUS_FAILED;
}

int player_open(Player *player, const Options *options, const char *scene, OverlayMaker *overlay) {
    *player = (Player){0};
    int status = open_session(player, options, scene, &player->session);
    if (status == STATUS_FINE) status = open_window(player);
    if (status == STATUS_FINE) {
        player->renderer = render_create();
        player->overlay = overlay(player->window, player->renderer);
        attach(player);
        if (options->fullscreen) window_set_fullscreen(player->window, true);
    }

    backlog_deliver(&player->backlog, player->overlay.listener);
    return status;
}

int player_close(Player *player) {
    int status = finish_session(player);
    player->overlay.destroy(player->overlay.listener.context);
    draw_free(&player->touch_controls);
    audio_close(player->audio);
    render_destroy(player->renderer);
    window_close(player->window);
    return status;
}

// What the command line said of the first scene's outputs does not go for another. If the new one
// cannot be opened, the old one plays on.
static void open_dropped(Player *player, const char *path) {
    const Options *before = &player->session->options;
    Options options = {.command = recording_is_at(path) ? COMMAND_REPLAY : COMMAND_PLAY,
                       .mute = before->mute,
                       .threads = before->threads,
                       .memory = before->memory,
                       .time_limit = before->time_limit,
                       .supervisor = before->supervisor};

    // The new scene may read what the old one has just saved.
    timeline_finish_saving(timeline_of(player));
    Session *opened;
    if (open_session(player, &options, path, &opened) != STATUS_FINE) return;

    finish_session(player);
    player->session = opened;
    attach(player);
}

static void serve_request(Player *player, const ToolsOutput *output) {
    if (output->request == TOOLS_OPEN) {
        open_dropped(player, output->path);
    } else if (output->request == TOOLS_NEW_RUN) {
        detach(player);
        session_new_run(player->session);
        attach(player);
    } else if (output->request == TOOLS_GALLERY) {
        uint32_t revision = files_revision(player->session->files);
        Event restart = {.type = EVENT_RESTART, .text = GALLERY_FILE, .revision = revision};
        timeline_apply(timeline_of(player), &restart);
    }
}

static void follow_graphics(Player *player, const WindowEvent *event) {
    if (event->type == WINDOW_GRAPHICS_LOST) {
        player->has_lost_graphics = true;
    } else if (event->type == WINDOW_GRAPHICS_RESTORED) {
        player->has_lost_graphics = false;
        render_reset(player->renderer);
    }
}

static void take_events(Player *player) {
    Window *window = player->window;
    window_poll(window);
    for (WindowEvent event; window_next_event(window, &event);) {
        follow_graphics(player, &event);
        if (event.type == WINDOW_CLOSE) {
            player->is_closing = true;
        } else if (event.type == WINDOW_WARNING) {
            session_note(player->session, NOTE_WARNING, "%s", event.path);
        } else if (event.key == KEY_F11) {
            if (event.type == WINDOW_KEY_DOWN && !event.repeat)
                window_set_fullscreen(window, !window_is_fullscreen(window));
        } else if (!player->overlay.event(player->overlay.listener.context, &event)) {
            WindowSize size = window_size(window);
            size.inset = player->inset;
            controls_send(&player->controls, size, &event);
        }
    }
    controls_follow_screen(&player->controls, window_size(window));
}

static double speed_of(const Player *player) {
    TimelineMode mode = timeline_status(timeline_of(player)).mode;
    if (mode == TIMELINE_PAUSED || mode == TIMELINE_STOPPED || player->has_lost_graphics) return 0;
    return player->overlay.speed ? player->overlay.speed(player->overlay.listener.context) : 1;
}

static PacerRates rates_of(const Player *player) {
    return (PacerRates){
        .ticks = config_of(player)->tick_rate,
        .refresh = window_refresh_rate(player->window),
        .speed = speed_of(player),
    };
}

static void run_ticks(Player *player) {
    double start = clock_now();
    int due = pacer_advance(&player->pacer, player->frame_start, rates_of(player));
    for (; due > 0 && !session_is_over(player->session); due--) {
        if (!session_tick(player->session)) break;
        if (player->overlay.ticked) player->overlay.ticked(player->overlay.listener.context);
        if (clock_now() - start > TICKS_LONGEST) break;
    }

    player->timings.ticks = clock_now() - start;
    player->timings.alpha = speed_of(player) > 0 ? pacer_alpha(&player->pacer) : 1;
}

// The window follows changes in what the scene asks for, so that F11 is not undone.
static void follow_config(Player *player, const ToolsOutput *output) {
    const SimConfig *config = config_of(player);
    if (strcmp(config->title, player->shown.title) != 0)
        window_set_title(player->window, config->title);
    if (config->fullscreen != player->shown.fullscreen)
        window_set_fullscreen(player->window, config->fullscreen);
    player->shown = *config;

    // A game that hides the cursor gets it back while it stands still.
    Cursor cursor = config->cursor || speed_of(player) == 0 ? CURSOR_ARROW : CURSOR_HIDDEN;
    if (output->has_pointer) cursor = output->cursor;
    if (cursor != player->cursor) window_set_cursor(player->window, cursor);
    player->cursor = cursor;
}

// A recording from a phone, played on a desktop, shows none. Nor does a game that has made room for
// the tools, since fingers are then working those.
static const DrawList *touch_controls(Player *player) {
    Timeline *timeline = timeline_of(player);
    bool is_shown = player->controls.uses_touch && player->inset.top == 0 &&
                    timeline_status(timeline).has_game &&
                    sim_draw_touch_controls(timeline_sim(timeline), &player->touch_controls);
    return is_shown ? &player->touch_controls : NULL;
}

static void show_frame(Player *player, const DrawList *overlay) {
    double start = clock_now();
    WindowSize size = window_size(player->window);
    RenderFrame frame = {.width = size.pixel_width,
                         .height = size.pixel_height,
                         .scene = timeline_frame(timeline_of(player)),
                         .alpha = player->timings.alpha,
                         .overlay = overlay,
                         .inset = player->inset};
    frame.previous = timeline_previous_frame(timeline_of(player));
    frame.controls = touch_controls(player);
    render_frame(player->renderer, &frame);
    player->timings.render = clock_now() - start;

    window_swap(player->window);
    stats_add_frame(&player->session->stats, player->timings.render);

    for (Failure problem; render_take_problem(player->renderer, &problem);)
        session_note(player->session, NOTE_WARNING, "%s", problem.message);
}

// The device is slow to open, so that waits until the first frame is on the screen.
static void play_sound(Player *player) {
    if (player->session->options.mute) return;

    if (!player->has_tried_audio) player->audio = audio_open(&player->audio_failure);
    player->has_tried_audio = true;

    Voice voices[VOICE_LIMIT];
    size_t count = 0;
    if (timeline_status(timeline_of(player)).has_game)
        count = sim_voices(timeline_sim(timeline_of(player)), voices);
    audio_update(player->audio, voices, count, speed_of(player));

    // The lack of a device is told once, when the game first makes a sound.
    if (!player->audio && count > 0 && player->audio_failure.message[0]) {
        session_note(player->session, NOTE_WARNING, "%s", player->audio_failure.message);
        player->audio_failure.message[0] = '\0';
    }
}

bool player_frame(Player *player) {
    void *self = player->overlay.listener.context;
    double now = clock_now();
    player->timings.frame = player->frame_start > 0 ? now - player->frame_start : 0;
    player->frame_start = now;

    session_reload(player->session);
    take_events(player);
    run_ticks(player);

    ToolsOutput output = player->overlay.frame(self, &player->timings);
    player->inset = output.inset;
    follow_config(player, &output);
    if (!player->has_lost_graphics) show_frame(player, output.overlay);
    play_sound(player);

    if (player->overlay.work)
        player->overlay.work(self, WORK_SHARE / window_refresh_rate(player->window));
    serve_request(player, &output);
    return !player->is_closing && !session_is_over(player->session);
}

double player_rest(const Player *player) {
    return pacer_rest(&player->pacer, clock_now(), rates_of(player));
}
