#include "timeline/run/state.h"

Timeline *state_create(const TimelineOptions *options, Failure *failure) {
    SimOptions sim_wanted = options->sim;
    sim_wanted.keeps_stamps = options->history == HISTORY_FULL;
    Sim *sim = sim_create(&sim_wanted, failure);
    if (!sim) return NULL;
    sim_set_drawing(sim, options->drawing);

    Timeline *timeline = memory_zeroed(sizeof *timeline);
    timeline->sim = sim;
    sim_lend_snapshot(sim, &timeline->snapshots.keyframes.newest);
    timeline->options = *options;
    timeline->options.sim = *sim_options(sim);
    if (options->budget == 0) timeline->options.budget = TIMELINE_DEFAULT_BUDGET;
    return timeline;
}

const ScriptError *state_error(const Timeline *timeline) {
    for (int fault = 0; fault < FAULT_COUNT; fault++) {
        if (timeline->faults.is_set[fault]) return &timeline->faults.errors[fault];
    }
    return NULL;
}
