// Asking "what if": one span of time, simulated again and again with one thing changed each time.
//
//     Study *study = study_create(timeline, first, last, ids, count);
//     study_try(study, &(Variation){.file = "main.lua", .text = edited, .size = size});
//     while (study_run(study, spare_seconds)) ... show a frame
//     const GhostPath *path = study_path(study, 0);
//
// A trial runs the latest code with the recorded input, as ghosts do, and leaves no trace in the
// game, its history or its files. A timeline has one study at a time; destroy that first.
#pragma once

#include "timeline/timeline.h"

typedef struct Study Study;

// A key or button that goes down within the span.
typedef struct Press {
    Key key;
    uint64_t tick; // the first that sees it
    // How far it can be moved before it leaves the span, or meets another press of that key.
    int most_early, most_late;
} Press;

// Zero changes nothing.
typedef struct Variation {
    // Other text for a file. If only a start would show the edit, the trial runs from the start.
    const char *file, *text;
    size_t size;
    // Moves one of study_presses by so many ticks, and its release with it.
    size_t press;
    int shift;
} Variation;

// Follows the bodies or watched vecs with those ids, from tick `first` of history or the present,
// to `last` or a restart. NULL without a game, or if that tick cannot be reached.
Study *study_create(Timeline *timeline, uint64_t first, uint64_t last, const uint64_t *ids,
                    size_t count);
void study_destroy(Study *study);
const Press *study_presses(const Study *study, size_t *count);

// Begins a trial, in place of the last.
void study_try(Study *study, const Variation *variation);
// Goes on with it for about `seconds`. True while there is more to do.
bool study_run(Study *study, double seconds);

typedef struct TrialResult {
    bool has_failed;    // on an error, in loading or in a tick
    uint64_t last_tick; // that it reached
    uint64_t tallies;   // a hash of the whole numbers that scene.watch had then
} TrialResult;

TrialResult study_result(const Study *study);
// Of the id at that index, so far.
const GhostPath *study_path(const Study *study, size_t index);
