// The last stages of filling a speculative batch: searches the grid for what the new paths may
// meet, and finds when they do. Only kernels_speculation.h includes this.
#pragma once

#include "physics/broadphase/grid_scan.h"
#include "physics/sweep/kernels_time_of_impact.h"

enum { MOST_IN_A_ROW = 31 }; // slots, so that a row's bits fit in a word

// The slots that one side of each bounce has to test. Each row of cells is a first slot, and a bit
// for each slot from there.
typedef struct BatchRows {
    uint32_t firsts[SCAN_ROWS][SPECULATIVE_BOUNCES];
    uint32_t wanted[SCAN_ROWS][SPECULATIVE_BOUNCES];
} BatchRows;

// A place outside the row, on either side of it, gives the top bit, which no slot uses.
LANE_INLINE LaneCount bit_in_row(LaneCount place) {
    return 1U << lane_min_count(place, MOST_IN_A_ROW);
}

// Leaves out the two bodies themselves. Returns which rows are short enough.
LANE_INLINE LaneMask set_row(const SpeculativeBatch *batch, BatchRows *rows, uint32_t row,
                             uint32_t first, LaneCount slot, LaneCount count) {
    LaneCount own = bit_in_row(lane_load_counts(batch->slots[0] + first) - slot) |
                    bit_in_row(lane_load_counts(batch->slots[1] + first) - slot);
    lane_store_counts(rows->firsts[row] + first, slot);
    lane_store_counts(rows->wanted[row] + first, (bit_in_row(count) - 1) & ~own);
    return (LaneMask)count <= MOST_IN_A_ROW;
}

// A lane of CellRects.
typedef struct LaneRect {
    LaneCount cell, columns, rows;
} LaneRect;

// As rect_around, for one side's boxes.
LANE_INLINE LaneRect rects_around(const GridLevel *level, const SpeculativeBatch *batch, int side,
                                  uint32_t first, float reach) {
    LaneCount edges[4];
#pragma GCC unroll 4
    for (int edge = LEFT; edge <= BOTTOM; edge++) {
        Lane position = lane_load(batch->box[side][edge] + first);
        edges[edge] = coordinates_of(level, position + (edge < RIGHT ? -reach : reach));
    }

    return (LaneRect){
        .cell = cells_of(level, edges[LEFT], edges[TOP]),
        .columns = edges[RIGHT] - edges[LEFT] + 1,
        .rows = edges[BOTTOM] - edges[TOP] + 1,
    };
}

// The slot after one, two or three cells.
LANE_INLINE LaneCount end_of_columns(CellStarts starts, LaneCount columns) {
    LaneCount end = lane_select_counts(columns == 2, starts.of[2], starts.of[3]);
    return lane_select_counts(columns == 1, starts.of[1], end);
}

// Returns the bits of the searches that cover more than three cells each way, wrap around, have too
// many slots in a row, or leave the finder's slots. Those get empty rows.
static uint64_t find_rows(const Finder *finder, uint32_t number, const SpeculativeBatch *batch,
                          int side, BatchRows *rows) {
    const GridLevel level = finder->grid->levels[number];
    const uint32_t *starts = finder->grid->starts + level.first_cell;
    int32_t last_unwrapped = (int32_t)(level.mask - 2 * level.width);
    float reach = finder->reach[number];
    uint64_t misfits = 0;

    for (uint32_t first = 0; first < batch->count; first += LANE_WIDTH) {
        LaneRect rect = rects_around(&level, batch, side, first, reach);
        LaneMask fits = ((LaneMask)rect.rows <= SCAN_ROWS) & ((LaneMask)rect.columns <= SCAN_ROWS) &
                        ((LaneMask)(rect.cell + rect.columns) <= last_unwrapped);

        // A lane that does not fit reads from cell 0, which always exists.
        uint32_t cells[LANE_WIDTH];
        lane_store_counts(cells, lane_keep_counts(fits, rect.cell));

#pragma GCC unroll 3
        for (uint32_t row = 0; row < SCAN_ROWS; row++) {
            CellStarts in_row = cell_starts_from(starts + row * level.width, cells);
            LaneCount slot = in_row.of[0];
            LaneCount end = end_of_columns(in_row, rect.columns);

            // Even an empty row is read, so one in another thread's slots moves into the finder's.
            if (number == 0 && finder->end_slot) {
                LaneMask inside = ((LaneMask)slot >= (int32_t)finder->first_slot) &
                                  ((LaneMask)end + KERNEL_BATCH <= (int32_t)finder->end_slot);
                slot = lane_keep_counts(inside, slot - finder->first_slot) + finder->first_slot;
                end = slot + lane_keep_counts(inside, end - slot);
                fits &= inside;
            }

            LaneCount count = lane_keep_counts((LaneMask)rect.rows > (int32_t)row, end - slot);
            fits &= set_row(batch, rows, row, first, slot, count);
        }

        misfits |= (uint64_t)lane_bits(~fits) << first;
#pragma GCC unroll 3
        for (uint32_t row = 0; row < SCAN_ROWS; row++) {
            uint32_t *wanted = rows->wanted[row] + first;
            lane_store_counts(wanted, lane_keep_counts(fits, lane_load_counts(wanted)));
        }
    }
    return misfits;
}

LANE_INLINE Seeker seeker_of(const SpeculativeBatch *batch, int side, size_t bounce, Lane scale) {
    return (Seeker){
        .chord.x = lane_of(batch->x[side][bounce]),
        .chord.y = lane_of(batch->y[side][bounce]),
        .chord.dx = lane_of(batch->dx[side][bounce]),
        .chord.dy = lane_of(batch->dy[side][bounce]),
        .radius = lane_of(batch->radius[side][bounce]),
        .scale = scale,
        .from = lane_of(batch->from[bounce]) - 0.5F,
    };
}

// Those of the wanted slots from `slot` that the seeker may meet.
LANE_INLINE uint32_t test_row(const Grid *grid, const Seeker *seeker, uint32_t slot,
                              uint32_t wanted) {
    uint32_t met = lane_bits(seeker_may_meet_later(grid, seeker, slot));
    for (uint32_t done = LANE_WIDTH; RARELY((uint64_t)wanted >> done); done += LANE_WIDTH)
        met |= lane_bits(seeker_may_meet_later(grid, seeker, slot + done)) << done;
    return met & wanted;
}

// Leaves in `wanted` the slots that may be met. The two sides of a bounce read much the same
// memory, so they are tested together.
LANE_INLINE void test_rows(const Finder *finder, const SpeculativeBatch *batch, int first_side,
                           int side_count, BatchRows *rows, uint32_t row_count) {
    const Grid grid = *finder->grid;
    Lane scale = lane_of(finder->scale);
    size_t count = batch->count;

    for (size_t bounce = 0; bounce < count; bounce++) {
#pragma GCC unroll 2
        for (int i = 0; i < side_count; i++) {
            Seeker seeker = seeker_of(batch, first_side + i, bounce, scale);
#pragma GCC unroll 3
            for (uint32_t row = 0; row < row_count; row++) {
                uint32_t *wanted = &rows[i].wanted[row][bounce];
                *wanted = test_row(&grid, &seeker, rows[i].firsts[row][bounce], *wanted);
            }
        }
    }
}

// What BOTH finds is a candidate for each side. A bounce for which there is no room is spoiled.
LANE_INLINE void add_candidate(const Step *step, SpeculativeBatch *batch, int side, uint32_t bounce,
                               uint32_t body) {
    __builtin_prefetch(&step->world->bodies[body]);
    if (batch->candidate_count + 2 > SPECULATIVE_CANDIDATES) {
        batch_spoil(batch, bounce);
        return;
    }

    FollowUpCandidate candidate = {.body = body, .bounce = (uint16_t)bounce, .side = 1};
    if (side == BOTH) batch->candidates[batch->candidate_count++] = candidate;
    candidate.side = side == 1;
    batch->candidates[batch->candidate_count++] = candidate;
}

static void list_candidates(const Step *step, SpeculativeBatch *batch, int side,
                            const BatchRows *rows, uint32_t row_count) {
    const uint32_t *body_in_slot = step->grid->body;
    for (uint32_t row = 0; row < row_count; row++) {
        const uint32_t *wanted = rows->wanted[row];
        uint64_t bounces = 0;
        for (uint32_t first = 0; first < batch->count; first += LANE_WIDTH)
            bounces |= (uint64_t)lane_bits(lane_load_counts(wanted + first) != 0) << first;

        for (bounces &= batch_unspoiled(batch); bounces; bounces &= bounces - 1) {
            uint32_t bounce = lowest_bit(bounces);
            for (uint32_t bits = wanted[bounce]; bits; bits &= bits - 1) {
                uint32_t slot = rows->firsts[row][bounce] + lowest_bit(bits);
                add_candidate(step, batch, side, bounce, body_in_slot[slot]);
            }
        }
    }
}

// The ordinary search, for a bounce that find_rows could not serve.
static void search_singly(const Step *step, Finder *finder, uint32_t number,
                          SpeculativeBatch *batch, int side, uint32_t bounce) {
    Seeker seeker = seeker_of(batch, side, bounce, lane_of(finder->scale));
    QuadBox box = {batch->box[side][LEFT][bounce], batch->box[side][TOP][bounce],
                   batch->box[side][RIGHT][bounce], batch->box[side][BOTTOM][bounce]};
    Pair self = {batch->bodies[0][bounce], batch->bodies[1][bounce]};

    finder->pairs.count = 0;
    if (!scan_level(finder, &seeker, box, self, number)) batch_spoil(batch, bounce);
    for (size_t i = 0; i < finder->pairs.count; i++)
        add_candidate(step, batch, side, bounce, finder->pairs.items[i].b);
}

// Searches one level for one or two sides of every bounce.
LANE_INLINE void search_level(const Step *step, Finder *finder, uint32_t number,
                              SpeculativeBatch *batch, int first_side, int side_count) {
    const GridLevel *level = &finder->grid->levels[number];
    BatchRows rows[2];
    uint32_t row_count = level->mask == 0 ? 1 : SCAN_ROWS;

    if (row_count == 1) {
        // A level of one cell is one short row.
        for (int i = 0; i < side_count; i++)
            for (uint32_t first = 0; first < batch->count; first += LANE_WIDTH)
                set_row(batch, &rows[i], 0, first, lane_count_of(level->first),
                        lane_count_of(level->count));
        test_rows(finder, batch, first_side, side_count, rows, 1);
    } else {
        for (int i = 0; i < side_count; i++) {
            uint64_t misfits = find_rows(finder, number, batch, first_side + i, &rows[i]);
            for (misfits &= batch_unspoiled(batch); misfits; misfits &= misfits - 1)
                search_singly(step, finder, number, batch, first_side + i, lowest_bit(misfits));
        }
        test_rows(finder, batch, first_side, side_count, rows, SCAN_ROWS);
    }

    for (int i = 0; i < side_count; i++)
        list_candidates(step, batch, first_side + i, &rows[i], row_count);
    finder->work += (uint64_t)batch->count * (uint64_t)side_count * SCAN_ROWS * KERNEL_BATCH;
}

// Makes BOTH a disc in the middle of its box. Its displacement stays zero from the batch's making.
static void cover_both_sides(SpeculativeBatch *batch) {
    for (size_t first = 0; first < batch->count; first += LANE_WIDTH) {
        Lane left = lane_load(batch->box[BOTH][LEFT] + first);
        Lane top = lane_load(batch->box[BOTH][TOP] + first);
        Lane right = lane_load(batch->box[BOTH][RIGHT] + first);
        Lane bottom = lane_load(batch->box[BOTH][BOTTOM] + first);
        LaneChord cover = {.x = (left + right) / 2, .y = (top + bottom) / 2};

        Lane radius = lane_of(0);
        for (int side = 0; side < 2; side++) {
            Lane x = lane_load(batch->x[side] + first) - cover.x;
            Lane y = lane_load(batch->y[side] + first) - cover.y;
            Lane dx = lane_load(batch->dx[side] + first);
            Lane dy = lane_load(batch->dy[side] + first);
            Lane furthest = lane_sqrt(x * x + y * y) + lane_sqrt(dx * dx + dy * dy) / 2;
            radius = lane_max(radius, furthest + lane_load(batch->radius[side] + first));
        }

        lane_store(batch->x[BOTH] + first, cover.x);
        lane_store(batch->y[BOTH] + first, cover.y);
        lane_store(batch->radius[BOTH] + first, chord_padded_radius(cover, radius));
    }
}

static void find_candidates(const Step *step, Finder *finder, SpeculativeBatch *batch) {
    const Grid *grid = finder->grid;
    if (grid_groups_meet(GROUP_PLAIN, grid->levels[0].group))
        search_level(step, finder, 0, batch, 0, 2);

    // Past the first level, bodies are far between, so one search serves both sides.
    if (grid->level_count > 1) cover_both_sides(batch);
    for (uint32_t number = 1; number < grid->level_count; number++)
        if (grid_groups_meet(GROUP_PLAIN, grid->levels[number].group))
            search_level(step, finder, number, batch, BOTH, 1);
}

// When a Wide of candidates are met, if each falls as the body that meets it does.
LANE_INLINE Wide times_of_candidates(const Body *bodies, const SpeculativeBatch *batch,
                                     size_t first) {
    const Rebound *rebounds[WIDE_WIDTH];
    const Body *own[WIDE_WIDTH], *others[WIDE_WIDTH];
    Wide start = {0};
    FOR_WIDE(lane) {
        FollowUpCandidate candidate = batch->candidates[first + lane];
        rebounds[lane] = &batch->rebounds[candidate.side][candidate.bounce];
        own[lane] = &bodies[batch->bodies[candidate.side][candidate.bounce]];
        others[lane] = &bodies[candidate.body];
        start[lane] = batch->times[candidate.bounce];
    }

    WidePair velocity = wide_sub(WIDE_GATHER(rebounds, velocity), WIDE_GATHER(others, velocity));
    WidePair position = wide_sub(WIDE_GATHER(rebounds, position), WIDE_GATHER(others, position));
    position = wide_add(position, wide_scale(velocity, start));
    Wide reach = WIDE_GATHER(own, radius).x + WIDE_GATHER(others, radius).x;
    return start + wide_time_to_reach(position, velocity, reach);
}

// The lower index comes first. Which that is cannot be guessed, so each half is XORed with the
// difference between the two, masked to zero unless they are to swap.
LANE_INLINE SweepEvent ordered_impact(double time, Pair bodies, Pair impacts, uint32_t note) {
    uint32_t swap = -(uint32_t)(bodies.b < bodies.a);
    uint32_t body_change = (bodies.a ^ bodies.b) & swap;
    uint32_t impacts_change = (impacts.a ^ impacts.b) & swap;
    return (SweepEvent){
        .time = time,
        .a = bodies.a ^ body_change,
        .b = bodies.b ^ body_change,
        .impacts_a = impacts.a ^ impacts_change,
        .impacts_b = impacts.b ^ impacts_change,
        .kind = EVENT_IMPACT,
        .note = note,
    };
}

// As predict_pair, for free bodies that fall alike. Any other candidate spoils its bounce, and so
// does one that is met before the horizon, since that would change the order within the bucket.
static void predict_follow_ups(const Step *step, double horizon, SpeculativeBatch *batch) {
    const Body *bodies = step->world->bodies;
    size_t count = batch->candidate_count;

    double times[SPECULATIVE_CANDIDATES];
    for (size_t i = count; i % WIDE_WIDTH; i++) batch->candidates[i] = batch->candidates[0];
    for (size_t first = 0; first < count; first += WIDE_WIDTH)
        wide_store(times + first, times_of_candidates(bodies, batch, first));

    size_t kept = 0;
    for (size_t i = 0; i < count; i++) {
        uint32_t other = batch->candidates[i].body;
        uint32_t bounce = batch->candidates[i].bounce;
        uint32_t side = batch->candidates[i].side;
        uint32_t own = batch->bodies[side][bounce];
        const Track *track = track_of(step->tracks, other, bodies[other].flags);

        bool are_free = !((bodies[other].flags | bodies[own].flags) & BODY_UNFREE_FLAGS);
        if (!are_free || times[i] <= horizon || track->time > batch->times[bounce] ||
            !vec2_equal(track->acceleration, batch->rebounds[side][bounce].acceleration))
            batch_spoil(batch, bounce);

        // The event is written regardless, and counts only if it falls within the step.
        Pair impacts = {batch->impacts[side][bounce] + 1, track->impacts};
        batch->follow_ups[kept] = ordered_impact(times[i], (Pair){own, other}, impacts, bounce);
        kept += times[i] < step->dt;
    }
    batch->follow_up_count = (uint32_t)kept;
}
