// The first stages of filling a speculative batch: which events are plain bounces, and what new
// paths they give. Only kernels_speculation.h includes this.
#pragma once

#include "physics/broadphase/grid_lanes.h"
#include "physics/sweep/kernels.h"

// Tracks are named by offsets in floats, which is what lane_gather takes.
LANE_INLINE uint32_t track_offset(const Track *tracks, const Track *track) {
    return (uint32_t)((const float *)track - (const float *)&tracks[-1]);
}

LANE_INLINE const Track *track_at_offset(const Track *tracks, uint32_t offset) {
    return (const Track *)((const float *)&tracks[-1] + offset);
}

// Parts the events into those that may be plain bounces and the others, and drops stale bounces.
static void select_bounces(const Step *step, const SweepEvent *events, const uint32_t *numbers,
                           uint32_t count, uint64_t barred, SpeculativeBatch *batch) {
    const Body *bodies = step->world->bodies;
    const BodyDetail *details = world_detail(step->world, 0);
    const Track *tracks = step->tracks;
    size_t bounce = 0;

    for (size_t i = 0; i < count; i++) {
        const SweepEvent *event = &events[numbers[i]];
        size_t a = event->a;
        size_t b = event->b;
        if ((barred >> i & 1) || !event_is_pair_impact(event) ||
            bounce_is_ruled_out(&bodies[a], &bodies[b], &details[a], &details[b])) {
            batch->others[batch->other_count++] = numbers[i];
            continue;
        }

        const Track *track_a = track_of(tracks, a, bodies[a].flags);
        const Track *track_b = track_of(tracks, b, bodies[b].flags);
        uint32_t impacts_a = event->impacts_a;
        uint32_t impacts_b = event->impacts_b;
        uint32_t changes = (track_a->impacts ^ impacts_a) | (track_b->impacts ^ impacts_b);

        // The bounce is written regardless, and counts only if neither body has been turned since.
        batch->times[bounce] = event->time;
        batch->numbers[bounce] = numbers[i];
        batch->bodies[0][bounce] = (uint32_t)a;
        batch->bodies[1][bounce] = (uint32_t)b;
        batch->impacts[0][bounce] = impacts_a;
        batch->impacts[1][bounce] = impacts_b;
        batch->track_offsets[0][bounce] = track_offset(tracks, track_a);
        batch->track_offsets[1][bounce] = track_offset(tracks, track_b);
        bounce += changes == 0;
    }
    batch->count = (uint32_t)bounce;

    // The last bounce is repeated to fill its lane, so that gathers read real bodies.
    for (; bounce % LANE_WIDTH; bounce++) {
        for (int side = 0; side < 2; side++) {
            batch->bodies[side][bounce] = batch->bodies[side][bounce - 1];
            batch->track_offsets[side][bounce] = batch->track_offsets[side][bounce - 1];
        }
    }
}

LANE_INLINE void gather_bouncers(const Step *step, const SpeculativeBatch *batch, int side,
                                 size_t first, Bouncers *bouncers) {
    FOR_WIDE(lane) {
        size_t index = batch->bodies[side][first + lane];
        uint32_t offset = batch->track_offsets[side][first + lane];
        bouncers->bodies[lane] = &step->world->bodies[index];
        bouncers->details[lane] = world_detail(step->world, 0) + index;
        bouncers->tracks[lane] = track_at_offset(step->tracks, offset);
    }
}

// One side of a Wide of bounces: the new chords, and what is added to Track.sums.
typedef struct WideTurn {
    WideChord chord;
    WidePair shift;
    Wide strain, loss;
} WideTurn;

// Works out a Wide of bounces, and writes their rebounds but for the sums. Returns their times as
// shares of the step.
LANE_INLINE Wide work_out_wide(const Step *step, SpeculativeBatch *batch, size_t first,
                               WideTurn turns[2]) {
    Bouncers sides[2];
    gather_bouncers(step, batch, 0, first, &sides[0]);
    gather_bouncers(step, batch, 1, first, &sides[1]);
    Wide time = wide_load(batch->times + first);

    Rebounds rebounds[2];
    uint32_t plain = bounce_work_out(&sides[0], &sides[1], time, rebounds);
    batch->spoiled |= (uint64_t)(plain ^ ((1U << WIDE_WIDTH) - 1)) << first;

    // The parts of grid_chord and path_sag that the two sides share, since they fall alike.
    Wide dt = wide_of(step->dt);
    Wide left = dt - time;
    Wide from = time * step->inverse_dt;
    WidePair fall = WIDE_GATHER(sides[0].tracks, acceleration);
    WidePair bend = wide_scale(fall, dt * dt / 2);
    WidePair origin = {wide_of(step->grid->origin.x), wide_of(step->grid->origin.y)};
    WidePair bent_origin = wide_add(origin, wide_scale(bend, from));
    WidePair bent_motion = wide_scale(bend, 1 + from);
    Wide sag = (wide_abs(fall.x) + wide_abs(fall.y)) * left * left / 8;

#pragma GCC unroll 2
    for (int side = 0; side < 2; side++) {
        const Rebounds *after = &rebounds[side];
        Rebound *each[WIDE_WIDTH];
        FOR_WIDE(lane) each[lane] = &batch->rebounds[side][first + lane];
        WIDE_SCATTER(each, position, after->position);
        WIDE_SCATTER(each, velocity, after->velocity);
        WIDE_SCATTER(each, acceleration, fall);

        WidePair motion = wide_add(wide_scale(after->velocity, dt), bent_motion);
        WidePair start = wide_sub(after->position, bent_origin);
        WidePair middle = wide_add(start, wide_scale(motion, wide_of(0.5)));
        Wide radius = WIDE_GATHER(sides[side].bodies, radius).x + sag;

        WideTurn *turn = &turns[side];
        turn->chord = (WideChord){
            .x = middle.x, .y = middle.y, .dx = motion.x, .dy = motion.y, .radius = radius};
        turn->shift = after->shift;
        turn->strain = after->strain;
        turn->loss = after->loss;
    }
    return from;
}

// Completes a lane of rebounds, and spoils the bounces whose body is worn.
LANE_INLINE void store_sums(const Step *step, SpeculativeBatch *batch, int side, size_t first,
                            const WideTurn *low, const WideTurn *high) {
    static const uint32_t REBOUND_OFFSETS[] = {0, 16, 32, 48, 64, 80, 96, 112};
    _Static_assert(sizeof(Rebound) == 16 * sizeof(float), "the offsets step through rebounds");

    // The four sums are the shift in x and in y, the strain and the loss.
    const float *first_sums = (const float *)&step->tracks[-1].sums;
    LaneQuad sums = lane_gather(first_sums, batch->track_offsets[side] + first);
    LaneMask worn = (sums.c >= WORN_STRAIN) | (sums.d >= WORN_LOSS);
    batch->spoiled |= (uint64_t)lane_bits(worn) << first;

    sums.a += lane_narrow(low->shift.x, high->shift.x);
    sums.b += lane_narrow(low->shift.y, high->shift.y);
    sums.c += lane_narrow(low->strain, high->strain);
    sums.d += lane_narrow(low->loss, high->loss);
    lane_scatter((float *)&batch->rebounds[side][first].sums, REBOUND_OFFSETS, sums);
}

// Copies the slots and levels of a lane of bodies, and returns the chords they were binned by.
LANE_INLINE LaneChord look_up_in_grid(const Grid *grid, SpeculativeBatch *batch, int side,
                                      size_t first) {
    const uint32_t *bodies = batch->bodies[side] + first;
    const uint32_t *slots = grid->slots;
    const uint16_t *levels = grid->level_numbers;

    uint32_t offsets[LANE_WIDTH];
    lane_store_counts(offsets, lane_load_counts(bodies) * 4);
    LaneChord binned = chord_as_binned(grid, offsets);

#pragma GCC unroll 8
    for (size_t lane = 0; lane < LANE_WIDTH; lane++) {
        size_t index = bodies[lane];
        batch->slots[side][first + lane] = slots[index];
        batch->levels[side][first + lane] = levels[index];
    }
    return binned;
}

// Stores what grid_update would for a lane of new paths, and their boxes.
LANE_INLINE void store_paths(const Finder *finder, SpeculativeBatch *batch, int side, size_t first,
                             const WideChord *low, const WideChord *high) {
    LaneChord chord = chord_narrow(low, high);
    Lane radius = chord_padded_radius(chord, lane_narrow(low->radius, high->radius));
    lane_store(batch->x[side] + first, chord.x);
    lane_store(batch->y[side] + first, chord.y);
    lane_store(batch->dx[side] + first, chord.dx);
    lane_store(batch->dy[side] + first, chord.dy);
    lane_store(batch->radius[side] + first, radius);
    LaneChord binned = look_up_in_grid(finder->grid, batch, side, first);

    // The middle and the half size of what is left of each path.
    Lane center = lane_load(batch->from + first) * 0.5F;
    Lane x = chord.x + chord.dx * center;
    Lane y = chord.y + chord.dy * center;
    Lane half_width = lane_abs(chord.dx) * (0.5F - center) + radius * finder->scale;
    Lane half_height = lane_abs(chord.dy) * (0.5F - center) + radius * finder->scale;

    Lane reach_x = lane_abs(x - binned.x) + half_width;
    Lane reach_y = lane_abs(y - binned.y) + half_height;
    lane_store(batch->reach[side] + first, lane_max(reach_x, reach_y));

    lane_store(batch->box[side][LEFT] + first, lane_min(x - half_width, binned.x));
    lane_store(batch->box[side][TOP] + first, lane_min(y - half_height, binned.y));
    lane_store(batch->box[side][RIGHT] + first, lane_max(x + half_width, binned.x));
    lane_store(batch->box[side][BOTTOM] + first, lane_max(y + half_height, binned.y));
    batch->outside[side] |= (uint64_t)chord_outside_bits(finder->grid, chord, radius) << first;
}

LANE_INLINE void unite_boxes(SpeculativeBatch *batch, size_t first) {
#pragma GCC unroll 4
    for (int edge = LEFT; edge <= BOTTOM; edge++) {
        Lane a = lane_load(batch->box[0][edge] + first);
        Lane b = lane_load(batch->box[1][edge] + first);
        lane_store(batch->box[BOTH][edge] + first, edge < RIGHT ? lane_min(a, b) : lane_max(a, b));
    }
}

// A lane of floats holds two Wides of doubles, so each lane is worked out in a low and a high half.
static void work_out_bounces(const Step *step, const Finder *finder, SpeculativeBatch *batch) {
    for (size_t first = 0; first < batch->count; first += LANE_WIDTH) {
        WideTurn halves[2][2];
        Wide from[2];
        for (size_t half = 0; half < 2; half++)
            from[half] = work_out_wide(step, batch, first + half * WIDE_WIDTH, halves[half]);
        lane_store(batch->from + first, lane_narrow(from[0], from[1]));

        for (int side = 0; side < 2; side++) {
            const WideTurn *low = &halves[0][side];
            const WideTurn *high = &halves[1][side];
            store_sums(step, batch, side, first, low, high);
            store_paths(finder, batch, side, first, &low->chord, &high->chord);
        }
        unite_boxes(batch, first);
    }
}
