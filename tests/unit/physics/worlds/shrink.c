// Delta debugging (Zeller and Hildebrandt): drops runs of parts, from long runs down to single
// parts, and keeps each drop after which the plan still fails.
#include "trial.h"

#include <stdlib.h>

enum { MAX_TRIALS = 600, MAX_PARTS = PLAN_BODIES + PLAN_WALLS + PLAN_JOINTS };

typedef struct Shrink {
    Plan *plan;
    Verdict verdict;
    int trials;
} Shrink;

static bool still_fails(Shrink *shrink) {
    if (shrink->trials++ >= MAX_TRIALS) return false;

    Verdict verdict = trial_run(shrink->plan, shrink->verdict.broken);
    if (verdict.broken != shrink->verdict.broken) return false;
    shrink->verdict = verdict;
    shrink->plan->ticks = verdict.tick + 1;
    return true;
}

// Lists the `dropped` of each part that is left. The container stays, since plans count on it.
static int list_parts(Plan *plan, bool *parts[MAX_PARTS]) {
    int count = 0;
    for (int i = plan->enclosed; i < plan->wall_count; i++)
        if (!plan->walls[i].dropped) parts[count++] = &plan->walls[i].dropped;
    for (int i = 0; i < plan->body_count; i++)
        if (!plan->bodies[i].dropped) parts[count++] = &plan->bodies[i].dropped;
    for (int i = 0; i < plan->joint_count; i++)
        if (!plan->joints[i].dropped) parts[count++] = &plan->joints[i].dropped;
    return count;
}

// True if any run of this length could go.
static bool drop_runs(Shrink *shrink, int length) {
    bool *parts[MAX_PARTS];
    int count = list_parts(shrink->plan, parts);

    bool any = false;
    for (int first = 0; first < count; first += length) {
        int end = first + length < count ? first + length : count;
        for (int i = first; i < end; i++) *parts[i] = true;
        if (still_fails(shrink)) {
            any = true;
            continue;
        }
        for (int i = first; i < end; i++) *parts[i] = false;
    }
    return any;
}

static void try_idle(Shrink *shrink, Drive *drive) {
    if (drive_is_idle(drive)) return;

    Drive kept = *drive;
    *drive = (Drive){0};
    if (!still_fails(shrink)) *drive = kept;
}

Verdict plan_shrink(Plan *plan, Verdict verdict) {
    Shrink shrink = {.plan = plan, .verdict = verdict};
    plan->ticks = verdict.tick + 1;

    for (int length = plan->body_count / 2 + 1; length > 1; length /= 2) drop_runs(&shrink, length);
    while (drop_runs(&shrink, 1)) continue;

    for (int i = 0; i < plan->wall_count; i++)
        if (!plan->walls[i].dropped) try_idle(&shrink, &plan->walls[i].drive);
    return shrink.verdict;
}
