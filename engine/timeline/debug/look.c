// Going to a moment, to copy out what can be seen there.
#include "timeline/debug/retrace.h"

const char *activity_name(Activity activity) {
    static const char *const NAMES[ACTIVITY_COUNT] = {
        [ACTIVITY_TICK] = "tick",       [ACTIVITY_DRAG] = "drag",
        [ACTIVITY_TWEEN] = "tween",     [ACTIVITY_LIFETIME] = "lifetime",
        [ACTIVITY_PHYSICS] = "physics", [ACTIVITY_CAMERA] = "camera",
        [ACTIVITY_DRAW] = "draw",       [ACTIVITY_START] = "start",
        [ACTIVITY_RELOAD] = "reload",   [ACTIVITY_CONSOLE] = "console",
        [ACTIVITY_INPUT] = "input",     [ACTIVITY_BREAK] = "break",
    };
    return NAMES[activity];
}

bool timeline_error_moment(const Timeline *timeline, bool of_eval, Moment *moment) {
    const Faults *faults = &timeline->faults;
    *moment = (Moment){.tick = timeline->playhead.position.tick, .stop = MOMENT_END};
    if (!timeline->playhead.has_game) return !of_eval && moment->tick == 0;

    if (of_eval) {
        moment->retry = RETRY_EVAL;
        return faults->eval.count > 0;
    }
    if (faults->is_set[FAULT_LOAD]) {
        moment->retry = RETRY_LOAD;
        return faults->load.count > 0;
    }
    if (faults->is_set[FAULT_TICK]) {
        moment->tick = retrace_last_tick(timeline);
        return timeline->journal.has_failed;
    }
    moment->retry = RETRY_REDRAW;
    return faults->is_set[FAULT_DRAW];
}

typedef struct Visit {
    Sim *sim;
    int64_t stop;
    const Look *look;
    StopView *view;
    Failure *failure;
    bool has_arrived, has_returned, succeeded;
} Visit;

static bool look_on_arrival(void *context, const Stop *stop, int64_t number) {
    Visit *visit = context;
    if (number != visit->stop) return true;

    visit->has_arrived = true;
    visit->view->activity = stop->activity;

    // Before the start there is no Lua state to look at.
    bool has_state = stop->has_variables || number > 0;
    visit->succeeded =
        has_state ? sim_look(visit->sim, visit->look, &visit->view->encoded, visit->failure)
                  : failure_set(visit->failure, "the game has not started there");
    visit->has_returned = true;
    return false;
}

bool timeline_look(Timeline *timeline, Moment moment, const Look *look, StopView *view,
                   Failure *failure) {
    bool is_in_history =
        moment.tick >= retrace_first_tick(timeline) && moment.tick <= retrace_last_tick(timeline);
    bool can_retry = moment.retry != RETRY_NONE && timeline->playhead.has_game;
    if (timeline->options.history != HISTORY_FULL || !(moment.retry ? can_retry : is_in_history))
        return failure_set(failure, "that moment is no longer in the game's history");

    Sim *sim = timeline->sim;
    Retrace retrace = {.timeline = timeline, .retry = moment.retry, .with_draft = true};
    retrace_enter(timeline);
    retrace_rewind(&retrace, moment.tick);
    while (retrace.next_tick < moment.tick && retrace_tick(&retrace, NULL, NULL, false))
        retrace.next_tick++;

    Visit visit = {.sim = sim, .stop = moment.stop, .look = look, .view = view, .failure = failure};
    sim_swap_frames(sim);
    sim_set_drawing(sim, look->keeps_frame);
    if (retrace.next_tick == moment.tick)
        retrace_tick(&retrace, look_on_arrival, &visit, moment.stop != MOMENT_END);
    sim_swap_frames(sim);

    if (!visit.has_arrived)
        failure_set(failure, "the game does not reach that moment when it is simulated again");
    else if (!visit.has_returned)
        failure_set(failure, "%s", sim_error(sim)->message);
    retrace_leave(timeline);

    if (look->keeps_frame) {
        timeline->playhead.shows_partial_frame = visit.succeeded;
        timeline->playhead.partial_frame_tick = timeline->playhead.position.tick;
    }
    return visit.succeeded;
}

void timeline_end_look(Timeline *timeline) {
    timeline->playhead.shows_partial_frame = false;
}
