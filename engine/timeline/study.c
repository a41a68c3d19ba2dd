// A trial is a side simulation of a journal that is made for it: the player's input, with one press
// moved, and every restart pointed at the trial's files.
#include "timeline/study.h"

#include "base/os/clock.h"
#include "sim/inspect.h"
#include "timeline/run/ghosts.h"
#include "timeline/run/output.h"
#include "timeline/run/playback.h"
#include "timeline/run/seek.h"

#include <assert.h>
#include <stdlib.h>

// Where a press and its release lie in Study.play. Without a release, that is the count.
typedef struct PressEntries {
    size_t down, up;
} PressEntries;

struct Study {
    Timeline *timeline;
    uint64_t first, last;
    Buffer origin;     // a snapshot of the first tick
    Entries play;      // what the player did, from the start of history to the last tick
    size_t first_play; // the first of those after the origin
    bool has_start;    // history still reaches back to tick 0
    ARRAY(Press) presses;
    ARRAY(PressEntries) press_entries;
    size_t count;
    uint64_t ids[GHOST_LIMIT];

    // The trial.
    bool is_running, is_edit;
    uint32_t revision;
    SideSimulation side;
    GhostPath paths[GHOST_LIMIT];
    TrialResult result;
};

static Files *files_of(const Study *study) {
    return sim_options(study->timeline->sim)->files;
}

// Returns the position of the origin through `position`.
static bool save_origin(Study *study, Position *position) {
    Timeline *timeline = study->timeline;
    *position = timeline->playhead.position;
    if (position->tick == study->first) {
        sim_save(timeline->sim, &study->origin);
        return true;
    }

    side_simulation_enter(timeline);
    bool is_reached = seek_restore(timeline, study->first, position);
    if (is_reached) playback_changes(timeline, &timeline->journal, position);
    while (is_reached && position->tick < study->first) {
        is_reached = playback_tick(timeline, &timeline->journal, position);
        output_deliver(timeline, DELIVER_NOTHING);
    }
    if (is_reached) sim_save(timeline->sim, &study->origin);
    side_simulation_leave(timeline);
    return is_reached && position->tick == study->first;
}

// The span ends at a restart, which gives ids to other bodies.
static void add_play(Study *study, const JournalEntry *entry, bool is_ahead) {
    if (!entry_is_play(entry)) return;
    if (is_ahead && !entry_is_input(entry) && entry->tick < study->last) study->last = entry->tick;
    if (is_ahead && entry->tick >= study->last) return;

    entries_add(&study->play, *entry);
    if (!is_ahead) study->first_play = study->play.count;
}

static void gather_play(Study *study, Position origin) {
    const Journal *journal = &study->timeline->journal;
    for (uint64_t i = journal->first.entry; i < journal_end(journal).entry; i++)
        add_play(study, journal_entry(journal, i), i >= origin.entry);

    const Entries *reversed = &study->timeline->future_input.reversed;
    for (size_t i = reversed->count; i > 0; i--) add_play(study, &reversed->items[i - 1], true);
}

// The nearest entry for the same key in that direction, 1 or -1, or else the count.
static size_t next_of_key(const Entries *play, size_t from, int direction) {
    const Event *event = &play->items[from].event;
    for (size_t i = from + (size_t)direction; i < play->count; i += (size_t)direction) {
        const Event *other = &play->items[i].event;
        if (other->type == EVENT_KEY && other->key == event->key && other->pad == event->pad)
            return i;
    }
    return play->count;
}

static void add_press(Study *study, size_t down) {
    const Entries *play = &study->play;
    uint64_t tick = play->items[down].tick;
    size_t before = next_of_key(play, down, -1);
    size_t up = next_of_key(play, down, 1);
    size_t after = up < play->count ? next_of_key(play, up, 1) : up;

    uint64_t earliest = study->first;
    if (before < play->count && play->items[before].tick > earliest)
        earliest = play->items[before].tick;
    uint64_t most_late = study->last - 1 - tick;
    if (after < play->count) most_late = play->items[after].tick - play->items[up].tick;

    *ARRAY_PUSH(study->press_entries) = (PressEntries){.down = down, .up = up};
    *ARRAY_PUSH(study->presses) = (Press){.key = play->items[down].event.key,
                                          .tick = tick + 1,
                                          .most_early = (int)(tick - earliest),
                                          .most_late = (int)most_late};
}

Study *study_create(Timeline *timeline, uint64_t first, uint64_t last, const uint64_t *ids,
                    size_t count) {
    if (!timeline->playhead.has_game || timeline->options.history != HISTORY_FULL) return NULL;
    if (first > timeline->journal.last_tick || last < first) return NULL;

    Study *study = memory_zeroed(sizeof *study);
    study->timeline = timeline;
    study->first = first;
    study->last = last - first < GHOST_TICK_LIMIT ? last : first + GHOST_TICK_LIMIT;
    study->has_start = timeline->journal.first.tick == 0;
    study->count = count < GHOST_LIMIT ? count : GHOST_LIMIT;
    for (size_t i = 0; i < study->count; i++) study->ids[i] = ids[i];

    Position origin;
    if (!save_origin(study, &origin)) {
        study_destroy(study);
        return NULL;
    }

    gather_play(study, origin);
    for (size_t i = study->first_play; i < study->play.count; i++) {
        const JournalEntry *entry = &study->play.items[i];
        if (entry->event.type == EVENT_KEY && entry->event.down) add_press(study, i);
    }
    return study;
}

void study_destroy(Study *study) {
    if (!study) return;
    for (size_t i = 0; i < study->count; i++) {
        free(study->paths[i].points.items);
        free(study->paths[i].angles.items);
    }
    side_simulation_free(&study->side);
    buffer_free(&study->origin);
    entries_free(&study->play);
    free(study->presses.items);
    free(study->press_entries.items);
    free(study);
}

const Press *study_presses(const Study *study, size_t *count) {
    *count = study->presses.count;
    return study->presses.items;
}

// Gives an entry another tick, and moves it past the entries in between. It stays on its side of
// those that have that tick.
static void move_entry(Entries *entries, size_t index, int shift) {
    JournalEntry *items = entries->items;
    assert(items && index < entries->count);
    JournalEntry moved = items[index];
    moved.tick += (uint64_t)shift;

    for (; shift < 0 && index > 0 && items[index - 1].tick > moved.tick; index--)
        items[index] = items[index - 1];
    for (; shift > 0 && index + 1 < entries->count && items[index + 1].tick < moved.tick; index++)
        items[index] = items[index + 1];
    items[index] = moved;
}

// Whichever leads goes first, so that the two keep their order and the other's index holds.
static void move_press(Study *study, size_t index, int shift) {
    const Press *press = &study->presses.items[index];
    assert(index < study->presses.count && shift >= -press->most_early);
    assert(shift <= press->most_late);

    Entries *entries = &study->side.journal.entries;
    PressEntries at = study->press_entries.items[index];
    if (shift < 0) move_entry(entries, at.down, shift);
    if (at.up < entries->count) move_entry(entries, at.up, shift);
    if (shift > 0) move_entry(entries, at.down, shift);
}

void study_try(Study *study, const Variation *variation) {
    files_try(files_of(study), variation->file, variation->text, variation->size);
    study->is_edit = variation->file != NULL;
    study->revision = study->is_edit ? FILES_TRIAL_REVISION : study->timeline->latest.revision;

    SideSimulation *side = &study->side;
    side_simulation_free(side);
    *side = (SideSimulation){.position = {.tick = study->first, .entry = study->first_play}};
    side->journal.last_tick = study->last;
    for (size_t i = 0; i < study->play.count; i++) {
        JournalEntry entry = study->play.items[i];
        entry.event.revision = study->revision;
        entries_add(&side->journal.entries, entry);
    }
    if (variation->shift != 0) move_press(study, variation->press, variation->shift);

    for (size_t i = 0; i < study->count; i++) study->paths[i].points.count = 0;
    study->result = (TrialResult){0};
    study->is_running = true;
}

// Gives the sim the trial's first state, with its code.
static bool begin_trial(Study *study) {
    Sim *sim = study->timeline->sim;
    sim_restore(sim, study->origin.data, study->origin.size);
    if (sim_revision(sim) == study->revision) return true;

    Event reload = {.type = EVENT_RELOAD, .revision = study->revision};
    if (!sim_apply(sim, &reload)) return false;
    if (!study->is_edit || !study->has_start || !sim_edit_needs_start(sim)) return true;

    study->side.position = (Position){0};
    if (!sim_start(sim, study->revision)) return false;
    playback_changes(study->timeline, &study->side.journal, &study->side.position);
    return true;
}

static uint64_t hash_tallies(const Watches *watches) {
    // A sum, so that the order in which they were first watched does not count.
    uint64_t sum = 0;
    for (size_t i = 0; watches && i < watches->count; i++) {
        const Watched *watched = &watches->items[i];
        if (watched->type != WATCHED_INTEGER) continue;
        Hasher hasher = {watched->id};
        hash_bytes(&hasher, &watched->value.x, sizeof watched->value.x);
        sum += hasher.value;
    }
    return sum;
}

static void observe(Study *study) {
    const Sim *sim = study->timeline->sim;
    uint64_t tick = study->side.position.tick;
    if (tick < study->first) return;

    for (size_t i = 0; i < study->count; i++)
        ghosts_extend_path(&study->paths[i], sim, study->ids[i], tick);
    study->result.last_tick = tick;
    if (tick == study->last) study->result.tallies = hash_tallies(sim_watches(sim));
}

// False on an error.
static bool run_slice(Study *study, double deadline) {
    Timeline *timeline = study->timeline;
    SideSimulation *side = &study->side;
    if (side->snapshot.size > 0) {
        sim_restore(timeline->sim, side->snapshot.data, side->snapshot.size);
    } else {
        if (!begin_trial(study)) return false;
        observe(study);
    }

    while (side->position.tick < study->last) {
        if (!playback_tick(timeline, &side->journal, &side->position)) return false;
        output_deliver(timeline, DELIVER_NOTHING);
        observe(study);
        if (clock_now() >= deadline) break;
    }

    if (side->position.tick < study->last) sim_save(timeline->sim, &side->snapshot);
    return true;
}

bool study_run(Study *study, double seconds) {
    if (!study->is_running) return false;

    study->result.has_failed = true;
    if (study->timeline->playhead.has_game) {
        side_simulation_enter(study->timeline);
        study->result.has_failed = !run_slice(study, clock_now() + seconds);
        side_simulation_leave(study->timeline);
    }

    study->is_running = !study->result.has_failed && study->side.position.tick < study->last;
    return study->is_running;
}

TrialResult study_result(const Study *study) {
    return study->result;
}

const GhostPath *study_path(const Study *study, size_t index) {
    assert(index < study->count);
    return &study->paths[index];
}
