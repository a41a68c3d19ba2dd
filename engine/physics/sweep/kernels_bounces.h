// The first stages of speculation.h: which events are plain bounces, and what new paths they give.
// Only kernels*.c include this.
#pragma once

#include "physics/broadphase/kernels_binning.h"
#include "physics/sweep/kernels.h"

// The last bounce is repeated to fill its lane.
static void sift(const Step *step, const SweepEvent *events, const uint32_t *numbers,
                 uint32_t count, uint64_t barred, SpeculativeBatch *batch) {
    const Body *bodies = step->world->bodies;
    const BodyDetail *details = world_detail(step->world, 0);
    const Track *tracks = step->tracks;
    size_t place = 0;
    for (size_t i = 0; i < count; i++) {
        const SweepEvent *event = &events[numbers[i]];
        size_t a = event->a, b = event->b;
        if ((barred >> i & 1) || !event_is_pair_impact(event) ||
            bounce_is_ruled_out(&bodies[a], &bodies[b], &details[a], &details[b])) {
            batch->others[batch->other_count++] = numbers[i];
            continue;
        }
        const Track *track_a = track_of(tracks, a, bodies[a].flags),
                    *track_b = track_of(tracks, b, bodies[b].flags);
        uint32_t impacts_a = event->impacts_a, impacts_b = event->impacts_b;
        uint32_t stale = (track_a->impacts ^ impacts_a) | (track_b->impacts ^ impacts_b);
        batch->times[place] = event->time;
        batch->numbers[place] = numbers[i];
        batch->bodies[0][place] = (uint32_t)a;
        batch->bodies[1][place] = (uint32_t)b;
        batch->impacts[0][place] = impacts_a;
        batch->impacts[1][place] = impacts_b;
        batch->tracks[0][place] = (uint32_t)((const float *)track_a - (const float *)&tracks[-1]);
        batch->tracks[1][place] = (uint32_t)((const float *)track_b - (const float *)&tracks[-1]);
        place += stale == 0;
    }
    batch->count = (uint32_t)place;
    for (; place % LANE_WIDTH; place++) {
        for (int side = 0; side < 2; side++) {
            batch->bodies[side][place] = batch->bodies[side][place - 1];
            batch->tracks[side][place] = batch->tracks[side][place - 1];
        }
    }
}

// A Wide of new paths as in grid_chord, and what is added to their tracks.
typedef struct Turns {
    WidePath path;
    WidePair shift;
    Wide strain, loss;
} Turns;

LANE_INLINE void work_out(const Step *step, SpeculativeBatch *batch, size_t first, Turns turns[2],
                          Wide *from) {
    Bouncers sides[2];
#pragma GCC unroll 2
    for (int side = 0; side < 2; side++) {
        FOR_WIDE(lane) {
            size_t index = batch->bodies[side][first + lane];
            sides[side].bodies[lane] = &step->world->bodies[index];
            sides[side].details[lane] = world_detail(step->world, 0) + index;
            sides[side].tracks[lane] = (const Track *)((const float *)&step->tracks[-1] +
                                                       batch->tracks[side][first + lane]);
        }
    }
    Wide time;
    memcpy(&time, batch->times + first, sizeof time);
    Rebounds rebounds[2];
    uint32_t plain = bounce_work_out(&sides[0], &sides[1], time, rebounds);
    batch->spoiled |= (uint64_t)(plain ^ ((1U << WIDE_WIDTH) - 1)) << first;

    Wide dt = wide_of(step->dt), left = dt - time;
    *from = time * step->inverse_dt;
    WidePair fall = WIDE_GATHER(sides[0].tracks, acceleration),
             bend = wide_scale(fall, dt * dt / 2);
    WidePair origin =
        wide_add((WidePair){wide_of(step->grid->origin.x), wide_of(step->grid->origin.y)},
                 wide_scale(bend, *from));
    Wide sag = (wide_abs(fall.x) + wide_abs(fall.y)) * left * left / 8;
    bend = wide_scale(bend, 1 + *from);
#pragma GCC unroll 2
    for (int side = 0; side < 2; side++) {
        const Rebounds *all = &rebounds[side];
        Rebound *each[WIDE_WIDTH];
        FOR_WIDE(lane) each[lane] = &batch->rebounds[side][first + lane];
        WIDE_SCATTER(each, position, all->position);
        WIDE_SCATTER(each, velocity, all->velocity);
        WidePair motion = wide_add(wide_scale(all->velocity, dt), bend);
        WidePair middle =
            wide_add(wide_sub(all->position, origin), wide_scale(motion, wide_of(0.5)));
        turns[side].path = (WidePath){middle.x, middle.y, motion.x, motion.y,
                                      WIDE_GATHER(sides[side].bodies, radius).x + sag};
        turns[side].shift = all->shift;
        turns[side].strain = all->strain;
        turns[side].loss = all->loss;
        WIDE_SCATTER(each, acceleration, fall);
    }
}

LANE_INLINE void measure_turns(const Step *step, const Finder *finder, SpeculativeBatch *batch,
                               size_t first, int side, const Turns *low, const Turns *high) {
    static const uint32_t SIXTEENS[] = {0, 16, 32, 48, 64, 80, 96, 112};
    _Static_assert(sizeof(Rebound) == 16 * sizeof(float), "SIXTEENS steps through rebounds");
    LaneQuad sums = lane_gather((const float *)&step->tracks[-1].sums, batch->tracks[side] + first);
    batch->spoiled |= (uint64_t)lane_bits((sums.c >= WORN_STRAIN) | (sums.d >= WORN_LOSS)) << first;
    lane_scatter((float *)&batch->rebounds[side][first].sums, SIXTEENS,
                 (LaneQuad){sums.a + lane_narrow(low->shift.x, high->shift.x),
                            sums.b + lane_narrow(low->shift.y, high->shift.y),
                            sums.c + lane_narrow(low->strain, high->strain),
                            sums.d + lane_narrow(low->loss, high->loss)});
    LaneQuad path = narrow_path(&low->path, &high->path);
    Lane radius = with_room_for_rounding(path, lane_narrow(low->path.radius, high->path.radius));
    lane_store(batch->x[side] + first, path.a);
    lane_store(batch->y[side] + first, path.b);
    lane_store(batch->dx[side] + first, path.c);
    lane_store(batch->dy[side] + first, path.d);
    lane_store(batch->radius[side] + first, radius);

    uint32_t offsets[LANE_WIDTH];
    const uint32_t *bodies = batch->bodies[side] + first, *slots = step->grid->slots;
    const uint16_t *levels = step->grid->level_numbers;
    lane_store_counts(offsets, lane_load_counts(bodies) * 4);
    LaneQuad binned = lane_gather((const float *)step->grid->binned, offsets);
#pragma GCC unroll 8
    for (size_t i = 0; i < LANE_WIDTH; i++) {
        size_t index = bodies[i];
        batch->slots[side][first + i] = slots[index];
        batch->levels[side][first + i] = levels[index];
    }

    Lane centre = lane_load(batch->from + first) * 0.5F;
    Lane x = path.a + path.c * centre, y = path.b + path.d * centre;
    Lane width = lane_abs(path.c) * (0.5F - centre) + radius * finder->scale;
    Lane height = lane_abs(path.d) * (0.5F - centre) + radius * finder->scale;
    lane_store(batch->reach[side] + first,
               lane_max(lane_abs(x - binned.a) + width, lane_abs(y - binned.b) + height));
    lane_store(batch->sides[side][LEFT] + first, lane_min(x - width, binned.a));
    lane_store(batch->sides[side][TOP] + first, lane_min(y - height, binned.b));
    lane_store(batch->sides[side][RIGHT] + first, lane_max(x + width, binned.a));
    lane_store(batch->sides[side][BOTTOM] + first, lane_max(y + height, binned.b));
    batch->outside[side] |= (uint64_t)outside_bits(finder->grid, path, radius) << first;
}

static void measure_bounces(const Step *step, const Finder *finder, SpeculativeBatch *batch) {
    for (size_t first = 0; first < batch->count; first += LANE_WIDTH) {
        Turns halves[2][2];
        Wide from[2];
        for (size_t half = 0; half < 2; half++)
            work_out(step, batch, first + half * WIDE_WIDTH, halves[half], &from[half]);
        lane_store(batch->from + first, lane_narrow(from[0], from[1]));
        for (int side = 0; side < 2; side++)
            measure_turns(step, finder, batch, first, side, &halves[0][side], &halves[1][side]);
#pragma GCC unroll 4
        for (int edge = LEFT; edge <= BOTTOM; edge++) {
            Lane a = lane_load(batch->sides[0][edge] + first),
                 b = lane_load(batch->sides[1][edge] + first);
            lane_store(batch->sides[BOTH][edge] + first,
                       edge < RIGHT ? lane_min(a, b) : lane_max(a, b));
        }
    }
}
