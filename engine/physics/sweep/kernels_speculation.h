// The kernels that fill a speculative batch and spoil its bounces. Only kernels_table.h includes
// this.
//
// Each stage is a loop over the whole batch, so that few branches depend on what is found.
#pragma once

#include "physics/sweep/kernels_bounces.h"
#include "physics/sweep/kernels_follow_ups.h"

// Which of a lane of bounces overlap a box.
LANE_INLINE LaneMask overlapping(const SpeculativeBatch *batch, uint32_t first, QuadBox box) {
    return (lane_load(batch->box[BOTH][LEFT] + first) <= box[RIGHT]) &
           (lane_load(batch->box[BOTH][TOP] + first) <= box[BOTTOM]) &
           (lane_load(batch->box[BOTH][RIGHT] + first) >= box[LEFT]) &
           (lane_load(batch->box[BOTH][BOTTOM] + first) >= box[TOP]);
}

// Of two bounces that overlap, the later is spoiled, or both if their times round alike.
static void spoil_overlapping(SpeculativeBatch *batch) {
    uint32_t count = batch->count;
    for (uint32_t first = 0; first < count; first += LANE_WIDTH) {
        Lane from = lane_load(batch->from + first);

        // A comparison is -1 where it holds, so subtracting counts. Each bounce counts itself.
        LaneCount overlaps = {0};
        for (size_t other = 0; other < count; other++) {
            QuadBox box = {batch->box[BOTH][LEFT][other], batch->box[BOTH][TOP][other],
                           batch->box[BOTH][RIGHT][other], batch->box[BOTH][BOTTOM][other]};
            overlaps -= (LaneCount)(overlapping(batch, first, box) & (from >= batch->from[other]));
        }

        batch->spoiled |= (uint64_t)lane_bits(overlaps != 1) << first;
    }
}

// The search for follow-ups serves only the plain group.
static void spoil_other_groups(const Grid *grid, SpeculativeBatch *batch) {
    for (uint32_t bounce = 0; bounce < batch->count; bounce++) {
        int group_a = grid->levels[batch->levels[0][bounce]].group;
        int group_b = grid->levels[batch->levels[1][bounce]].group;
        if (group_a != GROUP_PLAIN || group_b != GROUP_PLAIN) batch_spoil(batch, bounce);
    }
}

static void spoil_near(const Finder *finder, SpeculativeBatch *batch, uint32_t body, float from) {
    // As in the batch, the box takes in the point at which the body was binned.
    const Grid *grid = finder->grid;
    Quad binned = grid->binned[body];
    QuadBox path = quad_box_of_slot(grid, grid->slots[body], finder->scale, from);
    QuadBox box = {(float)lesser(path[LEFT], binned[0]), (float)lesser(path[TOP], binned[1]),
                   (float)greater(path[RIGHT], binned[0]), (float)greater(path[BOTTOM], binned[1])};

    for (uint32_t first = 0; first < batch->count; first += LANE_WIDTH)
        batch->spoiled |= (uint64_t)lane_bits(overlapping(batch, first, box)) << first;
}

static void speculate(const Step *step, Finder *finder, const EventQueue *queue,
                      const uint32_t *numbers, uint32_t count, uint64_t barred,
                      SpeculativeBatch *batch) {
    batch->spoiled = batch->outside[0] = batch->outside[1] = 0;
    batch->other_count = batch->candidate_count = batch->follow_up_count = 0;

    select_bounces(step, queue->events.items, numbers, count, barred, batch);
    if (batch->count == 0) return;
    work_out_bounces(step, finder, batch);

    if (step->world->flags_in_use & BODY_HAS_EXTRA) spoil_other_groups(finder->grid, batch);
    spoil_overlapping(batch);

    find_candidates(step, finder, batch);
    predict_follow_ups(step, event_queue_horizon(queue), batch);
}
