// The kernels of speculation.h, and its search. Only kernels*.c include this.
//
// Each stage is a loop over the whole run, so that few branches depend on what is found.
#pragma once

#include "physics/broadphase/kernels_grid.h"
#include "physics/sweep/kernels_bounces.h"
#include "physics/sweep/kernels_time_of_impact.h"

enum { ROWS = 3, MOST_IN_A_ROW = 31 };
_Static_assert(SPECULATIVE_BOUNCES % KERNEL_BATCH == 0 && SPECULATIVE_BOUNCES < 64,
               "fits the masks");

static void cover_both_sides(SpeculativeBatch *batch) {
    for (size_t first = 0; first < batch->count; first += LANE_WIDTH) {
        Lane left = lane_load(batch->sides[BOTH][LEFT] + first),
             top = lane_load(batch->sides[BOTH][TOP] + first);
        LaneQuad path = {(left + lane_load(batch->sides[BOTH][RIGHT] + first)) / 2,
                         (top + lane_load(batch->sides[BOTH][BOTTOM] + first)) / 2};
        Lane radius = lane_of(0);
        for (int side = 0; side < 2; side++) {
            Lane x = lane_load(batch->x[side] + first) - path.a,
                 y = lane_load(batch->y[side] + first) - path.b;
            Lane dx = lane_load(batch->dx[side] + first), dy = lane_load(batch->dy[side] + first);
            radius = lane_max(radius, lane_sqrt(x * x + y * y) + lane_sqrt(dx * dx + dy * dy) / 2 +
                                          lane_load(batch->radius[side] + first));
        }
        lane_store(batch->x[BOTH] + first, path.a);
        lane_store(batch->y[BOTH] + first, path.b);
        lane_store(batch->radius[BOTH] + first, with_room_for_rounding(path, radius));
    }
}

// Only the plain group is searched for.
static void spoil_other_groups(const Grid *grid, SpeculativeBatch *batch) {
    for (uint32_t i = 0; i < batch->count; i++)
        if (grid->levels[batch->levels[0][i]].group != GROUP_PLAIN ||
            grid->levels[batch->levels[1][i]].group != GROUP_PLAIN)
            batch->spoiled |= 1ULL << i;
}

// Which of a lane of bounces overlap a box.
LANE_INLINE LaneMask overlapping(const SpeculativeBatch *batch, uint32_t first, Sides box) {
    return (lane_load(batch->sides[BOTH][LEFT] + first) <= box[RIGHT]) &
           (lane_load(batch->sides[BOTH][TOP] + first) <= box[BOTTOM]) &
           (lane_load(batch->sides[BOTH][RIGHT] + first) >= box[LEFT]) &
           (lane_load(batch->sides[BOTH][BOTTOM] + first) >= box[TOP]);
}

// Of two that overlap, the later is spoiled, or both if that is not clear.
static void spoil_each_other(SpeculativeBatch *batch) {
    for (uint32_t first = 0, count = batch->count; first < count; first += LANE_WIDTH) {
        LaneCount spoilers = {0};
        Lane from = lane_load(batch->from + first);
        for (size_t i = 0; i < count; i++) {
            Sides box = {batch->sides[BOTH][LEFT][i], batch->sides[BOTH][TOP][i],
                         batch->sides[BOTH][RIGHT][i], batch->sides[BOTH][BOTTOM][i]};
            spoilers -= (LaneCount)(overlapping(batch, first, box) & (from >= batch->from[i]));
        }
        batch->spoiled |= (uint64_t)lane_bits(spoilers != 1) << first;
    }
}

static void spoil(const Finder *finder, SpeculativeBatch *batch, uint32_t body, float from) {
    Quad binned = finder->grid->binned[body];
    Sides box = path_sides(finder->grid, finder->grid->slots[body], finder->scale, from);
    box = (Sides){(float)lesser(box[LEFT], binned[0]), (float)lesser(box[TOP], binned[1]),
                  (float)greater(box[RIGHT], binned[0]), (float)greater(box[BOTTOM], binned[1])};
    for (uint32_t first = 0; first < batch->count; first += LANE_WIDTH)
        batch->spoiled |= (uint64_t)lane_bits(overlapping(batch, first, box)) << first;
}

// The slots that one side of each bounce has to test: a first, and a bit for each from there.
typedef struct Runs {
    uint32_t firsts[ROWS][SPECULATIVE_BOUNCES], wanted[ROWS][SPECULATIVE_BOUNCES];
} Runs;

LANE_INLINE LaneCount bit_unless_past(LaneCount place) {
    return 1U << lane_min_count(place, MOST_IN_A_ROW);
}

// Leaves out the two bodies themselves. Returns which runs are short enough.
LANE_INLINE LaneMask set_runs(const SpeculativeBatch *batch, Runs *runs, uint32_t row,
                              uint32_t first, LaneCount slot, LaneCount count) {
    LaneCount own = bit_unless_past(lane_load_counts(batch->slots[0] + first) - slot) |
                    bit_unless_past(lane_load_counts(batch->slots[1] + first) - slot);
    lane_store_counts(runs->firsts[row] + first, slot);
    lane_store_counts(runs->wanted[row] + first, (bit_unless_past(count) - 1) & ~own);
    return (LaneMask)count <= MOST_IN_A_ROW;
}

// Returns the bits of the searches that are too large for that, wrap around or leave the finder's
// slots. They get empty runs.
static uint64_t find_runs(const Finder *finder, uint32_t number, const SpeculativeBatch *batch,
                          int side, Runs *runs) {
    uint64_t misfits = 0;
    const GridLevel level = finder->grid->levels[number];
    const uint32_t *starts = finder->grid->starts + level.first_cell;
    float reach = finder->reach[number];
    for (uint32_t first = 0; first < batch->count; first += LANE_WIDTH) {
        LaneCount edges[4];
#pragma GCC unroll 4
        for (int edge = LEFT; edge <= BOTTOM; edge++)
            edges[edge] = coordinates_of(&level, lane_load(batch->sides[side][edge] + first) +
                                                     (edge < RIGHT ? -reach : reach));
        LaneCount cell = cells_of(&level, edges[LEFT], edges[TOP]);
        LaneCount columns = edges[RIGHT] - edges[LEFT] + 1, rows = edges[BOTTOM] - edges[TOP] + 1;
        LaneMask fits = ((LaneMask)rows <= ROWS) & ((LaneMask)columns <= ROWS) &
                        ((LaneMask)(cell + columns) <= (int32_t)(level.mask - 2 * level.width));
        uint32_t cells[LANE_WIDTH];
        lane_store_counts(cells, cell & (LaneCount)fits);
        LaneMask one = columns == 1, two = columns == 2;
#pragma GCC unroll 3
        for (uint32_t row = 0; row < ROWS; row++) {
            Starts in_row = starts_from(starts + row * level.width, cells);
            LaneCount slot = in_row.of[0],
                      end = (LaneCount)lane_select(
                          one, (Lane)in_row.of[1],
                          lane_select(two, (Lane)in_row.of[2], (Lane)in_row.of[3]));
            if (number == 0 && finder->end_slot) {
                LaneMask inside = ((LaneMask)slot >= (int32_t)finder->first_slot) &
                                  ((LaneMask)end + KERNEL_BATCH <= (int32_t)finder->end_slot);
                slot = ((slot - finder->first_slot) & (LaneCount)inside) + finder->first_slot;
                fits &= inside;
                end = slot + ((end - slot) & (LaneCount)inside);
            }
            LaneCount count = (end - slot) & (LaneCount)((LaneMask)rows > (int32_t)row);
            fits &= set_runs(batch, runs, row, first, slot, count);
        }
        misfits |= (uint64_t)lane_bits(~fits) << first;
#pragma GCC unroll 3
        for (uint32_t row = 0; row < ROWS; row++)
            lane_store_counts(runs->wanted[row] + first,
                              lane_load_counts(runs->wanted[row] + first) & (LaneCount)fits);
    }
    return misfits;
}

LANE_INLINE Seeker seeker_of(const SpeculativeBatch *batch, int side, size_t i, Lane scale) {
    return (Seeker){lane_of(batch->x[side][i]),      lane_of(batch->y[side][i]),
                    lane_of(batch->dx[side][i]),     lane_of(batch->dy[side][i]),
                    lane_of(batch->radius[side][i]), scale,
                    lane_of(batch->from[i]) - 0.5F};
}

// Leaves in `wanted` the slots that are met, for `count` sides from `first`. The two sides of a
// bounce read much the same memory.
LANE_INLINE void test_runs(const Finder *finder, const SpeculativeBatch *batch, int first,
                           int count, Runs *runs, uint32_t rows) {
    const Grid grid = *finder->grid;
    Lane scale = lane_of(finder->scale);
    for (size_t i = 0, bounces = batch->count; i < bounces; i++) {
#pragma GCC unroll 2
        for (int side = 0; side < count; side++) {
            Seeker seeker = seeker_of(batch, first + side, i, scale);
#pragma GCC unroll 3
            for (uint32_t row = 0; row < rows; row++) {
                uint32_t slot = runs[side].firsts[row][i], wanted = runs[side].wanted[row][i];
                uint32_t met = lane_bits(may_meet_later(&grid, &seeker, slot));
                for (uint32_t done = LANE_WIDTH; __builtin_expect((uint64_t)wanted >> done != 0, 0);
                     done += LANE_WIDTH)
                    met |= lane_bits(may_meet_later(&grid, &seeker, slot + done)) << done;
                runs[side].wanted[row][i] = met & wanted;
            }
        }
    }
}

LANE_INLINE void add_find(const Step *step, SpeculativeBatch *batch, int side, int bounce,
                          uint32_t body) {
    __builtin_prefetch(&step->world->bodies[body]);
    if (batch->find_count + 2 > SPECULATIVE_FINDS) {
        batch->spoiled |= 1ULL << bounce;
        return;
    }
    if (side == BOTH) batch->finds[batch->find_count++] = (Find){body, (uint16_t)bounce, 1};
    batch->finds[batch->find_count++] = (Find){body, (uint16_t)bounce, side == 1};
}

static void list_finds(const Step *step, SpeculativeBatch *batch, int side, const Runs *runs,
                       uint32_t rows) {
    for (uint32_t row = 0; row < rows; row++) {
        uint64_t bounces = 0;
        for (uint32_t first = 0; first < batch->count; first += LANE_WIDTH)
            bounces |= (uint64_t)lane_bits(lane_load_counts(runs->wanted[row] + first) != 0)
                       << first;
        bounces &= batch_all(batch) & ~batch->spoiled;
        for (; bounces; bounces &= bounces - 1) {
            int i = __builtin_ctzll(bounces);
            for (uint32_t bits = runs->wanted[row][i]; bits; bits &= bits - 1)
                add_find(step, batch, side, i,
                         step->grid->body[runs->firsts[row][i] + (uint32_t)__builtin_ctz(bits)]);
        }
    }
}

static void search_singly(const Step *step, Finder *finder, uint32_t number,
                          SpeculativeBatch *batch, int side, int i) {
    Seeker seeker = seeker_of(batch, side, (size_t)i, lane_of(finder->scale));
    Sides sides = {batch->sides[side][LEFT][i], batch->sides[side][TOP][i],
                   batch->sides[side][RIGHT][i], batch->sides[side][BOTTOM][i]};
    finder->pairs.count = 0;
    if (!search_level(finder, &seeker, sides, (Pair){batch->bodies[0][i], batch->bodies[1][i]},
                      number))
        batch->spoiled |= 1ULL << i;
    for (size_t n = 0; n < finder->pairs.count; n++)
        add_find(step, batch, side, i, finder->pairs.items[n].b);
}

// As predict_pairs. A find that needs more than that, or comes before the horizon, spoils its
// bounce.
static void predict_follow_ups(const Step *step, double horizon, SpeculativeBatch *batch) {
    const Body *bodies = step->world->bodies;
    const Find *finds = batch->finds;
    size_t count = batch->find_count, follow_ups = 0;
    double times[SPECULATIVE_FINDS + WIDE_WIDTH];
    for (size_t i = count; i % WIDE_WIDTH; i++) batch->finds[i] = finds[0];
    for (size_t first = 0; first < count; first += WIDE_WIDTH) {
        const Rebound *rebounds[WIDE_WIDTH];
        const Body *own[WIDE_WIDTH], *others[WIDE_WIDTH];
        Wide start = {0};
        FOR_WIDE(lane) {
            Find find = finds[first + lane];
            rebounds[lane] = &batch->rebounds[find.side][find.bounce];
            own[lane] = &bodies[batch->bodies[find.side][find.bounce]];
            others[lane] = &bodies[find.body];
            start[lane] = batch->times[find.bounce];
        }
        WidePair velocity =
            wide_sub(WIDE_GATHER(rebounds, velocity), WIDE_GATHER(others, velocity));
        WidePair position =
            wide_sub(WIDE_GATHER(rebounds, position), WIDE_GATHER(others, position));
        Wide time =
            start + times_to_reach(wide_add(position, wide_scale(velocity, start)), velocity,
                                   WIDE_GATHER(own, radius).x + WIDE_GATHER(others, radius).x);
        memcpy(times + first, &time, sizeof time);
    }
    for (size_t i = 0; i < count; i++) {
        Find find = finds[i];
        uint32_t own = batch->bodies[find.side][find.bounce], flags = bodies[find.body].flags;
        const Track *track = track_of(step->tracks, find.body, flags);
        if (((flags | bodies[own].flags) & BODY_UNFREE_FLAGS) || times[i] <= horizon ||
            track->time > batch->times[find.bounce] ||
            !vec2_equal(track->acceleration, batch->rebounds[find.side][find.bounce].acceleration))
            batch->spoiled |= 1ULL << find.bounce;
        uint32_t impacts = batch->impacts[find.side][find.bounce] + 1;
        uint32_t swap = -(uint32_t)(find.body < own), names = (own ^ find.body) & swap,
                 counts = (impacts ^ track->impacts) & swap;
        batch->follow_ups[follow_ups] = (SweepEvent){times[i],
                                                     own ^ names,
                                                     find.body ^ names,
                                                     impacts ^ counts,
                                                     track->impacts ^ counts,
                                                     EVENT_IMPACT,
                                                     .note = find.bounce};
        follow_ups += times[i] < step->dt;
    }
    batch->follow_up_count = (uint32_t)follow_ups;
}

// Searches a level for `count` sides from `first`.
LANE_INLINE void search_sides(const Step *step, Finder *finder, uint32_t number,
                              SpeculativeBatch *batch, int first, int count) {
    const GridLevel *level = &finder->grid->levels[number];
    Runs runs[2];
    uint32_t rows = level->mask ? ROWS : 1;
    for (int side = 0; side < count; side++) {
        uint64_t misfits =
            rows == ROWS ? find_runs(finder, number, batch, first + side, &runs[side]) : 0;
        for (misfits &= batch_all(batch) & ~batch->spoiled; misfits; misfits &= misfits - 1)
            search_singly(step, finder, number, batch, first + side, __builtin_ctzll(misfits));
        for (uint32_t place = 0; rows == 1 && place < batch->count; place += LANE_WIDTH)
            set_runs(batch, &runs[side], 0, place, (LaneCount){0} + level->first,
                     (LaneCount){0} + level->count);
    }
    if (rows == ROWS)
        test_runs(finder, batch, first, count, runs, ROWS);
    else
        test_runs(finder, batch, first, count, runs, 1);
    for (int side = 0; side < count; side++)
        list_finds(step, batch, first + side, &runs[side], rows);
    finder->work += (uint64_t)batch->count * (uint64_t)count * ROWS * KERNEL_BATCH;
}

// Past the first level, bodies are far between, so one search serves both sides.
static void search_bounces(const Step *step, Finder *finder, SpeculativeBatch *batch) {
    const Grid *grid = finder->grid;
    if (grid_groups_meet(GROUP_PLAIN, grid->levels->group))
        search_sides(step, finder, 0, batch, 0, 2);
    if (grid->level_count > 1) cover_both_sides(batch);
    for (uint32_t number = 1; number < grid->level_count; number++)
        if (grid_groups_meet(GROUP_PLAIN, grid->levels[number].group))
            search_sides(step, finder, number, batch, BOTH, 1);
}

static void speculate(const Step *step, Finder *finder, const EventQueue *queue,
                      const uint32_t *numbers, uint32_t count, uint64_t barred,
                      SpeculativeBatch *batch) {
    batch->spoiled = 0;
    batch->outside[0] = batch->outside[1] = 0;
    batch->other_count = batch->find_count = batch->follow_up_count = 0;
    sift(step, queue->events.items, numbers, count, barred, batch);
    if (batch->count == 0) return;
    measure_bounces(step, finder, batch);
    if (step->world->flags_in_use & BODY_HAS_EXTRA) spoil_other_groups(finder->grid, batch);
    spoil_each_other(batch);
    search_bounces(step, finder, batch);
    predict_follow_ups(step, event_queue_horizon(queue), batch);
}
