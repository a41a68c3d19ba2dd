#include "physics/broadphase/kernels.h"
#include "physics/step/step.h"
#include "physics/world/faces.h"

#include <stdlib.h>
#include <string.h>

enum {
    SAMPLES = 32,
    SIZE_CLASSES = 16,      // each reaches four times as far as the one before
    SMALLER_CLASSES = 5,    // than the usual one
    FEW = 3 * KERNEL_BATCH, // bodies, for which one cell is quickest
    BODIES_PER_TASK = 24 * 1024,
    PADDING = 3 * KERNEL_BATCH, // slots and cells after the last, which kernels may read
};

// Cells are this much wider than they need be, so that most turned paths still span only three.
#define CELL_SLACK 1.08F

// Of the bodies of one group and size class.
typedef struct Tally {
    uint32_t count;
    float reach;
} Tally;

typedef struct Builder {
    Step *step;
    Grid *grid;
    Binning binning;
    Vec2 extent; // of the most of the bodies
    uint32_t tasks;
    uint32_t *oddities, *odd_counts;    // what the kernel left; each task's begin at its first body
    Tally *tallies;                     // GRID_MAX_LEVELS for each task
    uint32_t level_of[GRID_MAX_LEVELS]; // by tally
    uint32_t cell_count;
} Builder;

static inline float greater_float(float a, float b) {
    return a > b ? a : b;
}

static inline float with_room_for_rounding(Quad chord, double radius) {
    return (float)radius + GRID_ROUNDING * ((fabsf(chord[0]) + fabsf(chord[1])) +
                                            (fabsf(chord[2]) + fabsf(chord[3])) + (float)radius);
}

static void insert_sorted(double *values, int count, double value) {
    for (; count > 0 && values[count - 1] > value; count--) values[count] = values[count - 1];
    values[count] = value;
}

// Judges from a sample where the bodies are and how far they reach. False if there are none.
static bool survey(Builder *builder) {
    const World *world = builder->step->world;
    double xs[SAMPLES], ys[SAMPLES], reaches[SAMPLES];
    int count = 0;
    uint32_t limit = world->details.limit, stride = limit / SAMPLES + 1;
    for (uint32_t start = 0; start < limit; start += stride) {
        uint32_t index = start + start / stride * 2654435761U % stride;
        if (index >= limit || !(world->bodies[index].flags & BODY_SOLID)) index = start;
        while (index < limit && index < start + stride &&
               !(world->bodies[index].flags & BODY_SOLID))
            index++;
        if (index == limit || index == start + stride) continue;
        const Body *body = &world->bodies[index];
        double speed = greater(fabs(body->velocity.x), fabs(body->velocity.y));
        insert_sorted(xs, count, body->position.x);
        insert_sorted(ys, count, body->position.y);
        insert_sorted(reaches, count++, body->radius + speed * builder->step->dt / 2);
    }
    if (count == 0) return false;
    int low = count / 12, high = count - 1 - low;
    builder->grid->origin = (Vec2){xs[count / 2], ys[count / 2]};
    builder->extent = (Vec2){1.3 * (xs[high] - xs[low]), 1.3 * (ys[high] - ys[low])};
    builder->binning.usual_reach = (float)(2 * reaches[count * 3 / 4]);
    return true;
}

static uint32_t task_start(const Builder *builder, uint32_t task, uint32_t total) {
    uint32_t start = (uint32_t)((uint64_t)total * task / builder->tasks);
    return task == builder->tasks ? total : start - start % KERNEL_BATCH;
}

static uint32_t group_of(const World *world, uint32_t index) {
    uint32_t flags = world->bodies[index].flags, layer = flags >> BODY_LAYER_SHIFT;
    if (flags & BODY_CROWDED) return GROUP_CROWD;
    if (GROUP_FIRST_LAYER + layer < GROUP_COUNT && rules_ignores_layer(world, index, layer))
        return GROUP_FIRST_LAYER + layer;
    bool quiet = (flags & (BODY_SENSOR | BODY_REPORTS)) == BODY_SENSOR;
    return quiet ? GROUP_QUIET_SENSORS : GROUP_PLAIN;
}

// 0 for a share from a quarter to one; the smaller classes are numbered last.
static inline uint32_t size_class(float share) {
    uint32_t bits;
    memcpy(&bits, &share, sizeof bits);
    int size = (int)((bits >> 23) + 1) / 2 - 63;
    if (size < -SMALLER_CLASSES) size = -SMALLER_CLASSES;
    if (size >= SIZE_CLASSES - SMALLER_CLASSES) size = SIZE_CLASSES - SMALLER_CLASSES - 1;
    return (uint32_t)(size + SIZE_CLASSES) % SIZE_CLASSES;
}

// Writes a body's path, for now with its tally as its level.
static void trace_oddity(const Builder *builder, uint32_t index, Tally *tallies) {
    const Step *step = builder->step;
    const Binning *binning = &builder->binning;
    const Body *body = &binning->bodies[index];
    if (!(body->flags & BODY_SOLID)) {
        builder->grid->level_numbers[index] = GRID_ABSENT;
        binning->chords[index] = (Quad){0};
        binning->radius[index] = 0;
        return;
    }
    Path path = {.acceleration = step_acceleration(step, index)};
    Quad chord = binning->chords[index] =
        grid_chord(duo_of(binning->origin), duo_load(&body->position), duo_load(&body->velocity),
                   duo_of(path.acceleration), step->dt, 0);
    float radius = binning->radius[index] =
        with_room_for_rounding(chord, body->radius + path_sag(&path, step->dt));
    float reach = radius * (float)(1 + NEIGHBOUR_MARGIN / 2) +
                  greater_float(fabsf(chord[2]), fabsf(chord[3])) * 0.5F;
    uint32_t level = group_of(step->world, index) * SIZE_CLASSES;
    if (level > 0 || reach >= binning->usual_reach || reach < binning->usual_reach / 6)
        level += size_class(reach / binning->usual_reach);
    builder->grid->level_numbers[index] = (uint16_t)level;
    tallies[level].count++;
    tallies[level].reach = greater_float(tallies[level].reach, reach);
}

static void measure_bodies(void *context, uint32_t task) {
    const Builder *builder = context;
    uint32_t limit = builder->step->world->details.limit;
    uint32_t first = task_start(builder, task, limit), end = task_start(builder, task + 1, limit);
    Tally *tallies = builder->tallies + task * GRID_MAX_LEVELS;
    uint32_t *oddities = builder->oddities + first;
    uint32_t odd = builder->odd_counts[task] =
        builder->grid->kernels->trace(&builder->binning, first, end, &tallies->reach, oddities);
    tallies->count = end - first - odd;
    for (uint32_t i = 0; i < odd; i++) trace_oddity(builder, oddities[i], tallies);
}

static void shape_level(const Builder *builder, GridLevel *level) {
    level->width = 1;
    if (level->count <= FEW) return;
    level->inverse_side = 0.5F / (CELL_SLACK * level->reach);
    double columns = builder->extent.x * level->inverse_side + 4;
    double rows = builder->extent.y * level->inverse_side + 4;
    uint32_t cells = 256;
    while (cells < columns * rows && cells < 2 * level->count) cells *= 2;
    // Five more than a multiple of eight, so that columns and diagonals spread over all the cells.
    double width = lesser(columns * sqrt(cells / (columns * rows)), cells / 8.0);
    level->width = ((uint32_t)width & ~7U) + 5;
    level->mask = cells - 1;
    level->offset = cells / 2;
}

// Each level costs every search something, so the size classes of a group that have only a few
// bodies between them share one. `hosts` tells where each tally has gone.
static void gather_the_few(Tally *tallies, uint32_t *hosts) {
    for (uint32_t i = 0, host = GRID_ABSENT; i < GRID_MAX_LEVELS; i++) {
        hosts[i] = i;
        if (i % SIZE_CLASSES == 0) host = GRID_ABSENT;
        if (tallies[i].count == 0 || tallies[i].count > FEW) continue;
        if (host == GRID_ABSENT || tallies[host].count + tallies[i].count > FEW) {
            host = i;
            continue;
        }
        tallies[host].count += tallies[i].count;
        tallies[host].reach = greater_float(tallies[host].reach, tallies[i].reach);
        tallies[i].count = 0;
        hosts[i] = host;
    }
}

// For the same reason, a few plain bodies join a small level below them that is nearly their size.
static void adopt_the_few(Tally *tallies, uint32_t *hosts) {
    for (uint32_t i = 2; i < SIZE_CLASSES - SMALLER_CLASSES; i++) {
        Tally *host = &tallies[i - 1];
        if (tallies[i].count == 0 || tallies[i].count > FEW || host->count <= FEW ||
            host->count > 4 * FEW || tallies[i].reach > 2 * host->reach)
            continue;
        host->count += tallies[i].count;
        host->reach = greater_float(host->reach, tallies[i].reach);
        tallies[i].count = 0;
        for (uint32_t guest = i; guest < SIZE_CLASSES; guest++)
            if (hosts[guest] == i) hosts[guest] = i - 1;
    }
}

static void make_levels(Builder *builder) {
    Grid *grid = builder->grid;
    Tally *tallies = builder->tallies;
    uint32_t order[GRID_MAX_LEVELS], hosts[GRID_MAX_LEVELS], count = 0;
    for (uint32_t i = 0; i < GRID_MAX_LEVELS; i++) {
        for (uint32_t task = 1; task < builder->tasks; task++) {
            const Tally *part = &tallies[task * GRID_MAX_LEVELS + i];
            tallies[i].count += part->count;
            tallies[i].reach = greater_float(tallies[i].reach, part->reach);
        }
    }
    gather_the_few(tallies, hosts);
    adopt_the_few(tallies, hosts);
    for (uint32_t i = 0; i < GRID_MAX_LEVELS; i++) {
        if (tallies[i].count == 0) continue;
        uint32_t place = count++;
        for (; place > 0 && tallies[order[place - 1]].count < tallies[i].count; place--)
            order[place] = order[place - 1];
        order[place] = i;
    }
    grid->levels = SCRATCH_ARRAY(builder->step->scratch, GridLevel, count);
    grid->level_count = count;
    for (uint32_t i = 0; i < count; i++) {
        const Tally *tally = &tallies[order[i]];
        grid->levels[i] = (GridLevel){grid->count, tally->count, builder->cell_count,
                                      .reach = tally->reach, .group = (int)order[i] / SIZE_CLASSES};
        shape_level(builder, &grid->levels[i]);
        builder->level_of[order[i]] = i;
        builder->cell_count += grid->levels[i].mask + 1;
        grid->count += tally->count;
    }
    for (uint32_t i = 0; i < GRID_MAX_LEVELS; i++)
        builder->level_of[i] = builder->level_of[hosts[i]];
}

// What is absent goes to a cell after the last.
static void find_cells(void *context, uint32_t task) {
    const Builder *builder = context;
    const Grid *grid = builder->grid;
    uint32_t limit = builder->step->world->details.limit, *cells = builder->binning.cells;
    uint32_t first = task_start(builder, task, limit), end = task_start(builder, task + 1, limit);
    bool usual_come_first = builder->level_of[0] == 0;
    if (usual_come_first) grid->kernels->locate(&builder->binning, grid->levels, first, end);
    uint32_t count = usual_come_first ? builder->odd_counts[task] : end - first;
    for (uint32_t i = first; i < first + count; i++) {
        uint32_t index = usual_come_first ? builder->oddities[i] : i;
        cells[index] = builder->cell_count;
        if (grid->level_numbers[index] == GRID_ABSENT) continue;
        uint32_t number = builder->level_of[grid->level_numbers[index]];
        const GridLevel *level = &grid->levels[number];
        grid->level_numbers[index] = (uint16_t)number;
        cells[index] =
            level->first_cell + grid_cell(level, grid_coordinate(level, grid->binned[index][0]),
                                          grid_coordinate(level, grid->binned[index][1]));
    }
}

// A counting sort, which place_bodies completes. Each body's slot first holds its rank in its cell.
static void sort_by_cell(const Builder *builder) {
    const uint32_t *cells = builder->binning.cells;
    uint32_t *starts = builder->grid->starts, *ranks = builder->grid->slots;
#pragma GCC unroll 4
    for (uint32_t index = 0, limit = builder->step->world->details.limit; index < limit; index++)
        ranks[index] = starts[cells[index]]++;
#pragma GCC unroll 4
    for (uint32_t cell = 0, total = 0, end = builder->cell_count + 1; cell < end; cell++) {
        uint32_t count = starts[cell];
        starts[cell] = total;
        total += count;
    }
}

static void place_bodies(void *context, uint32_t task) {
    const Builder *builder = context;
    const Grid grid = *builder->grid;
    const uint32_t *cells = builder->binning.cells;
    uint32_t limit = builder->step->world->details.limit,
             end = task_start(builder, task + 1, limit);
#pragma GCC unroll 4
    for (uint32_t index = task_start(builder, task, limit); index < end; index++)
        grid.body[grid.slots[index] += grid.starts[cells[index]]] = index;
}

static void fill_slots(void *context, uint32_t task) {
    const Builder *builder = context;
    uint32_t slots = (builder->grid->count + PADDING) / KERNEL_BATCH * KERNEL_BATCH;
    builder->grid->kernels->fill(builder->grid, &builder->binning, task_start(builder, task, slots),
                                 task_start(builder, task + 1, slots));
}

static void find_clear_room(const Builder *builder) {
    Step *step = builder->step;
    Grid *grid = builder->grid;
    Vec2 spread = vec2_scale(builder->extent, 0.5);
    Box most = {vec2_sub(grid->origin, spread), vec2_add(grid->origin, spread)};
    step->clear =
        faces_clear_room(step->world, box_grown(most, builder->binning.usual_reach), step->dt);
    Vec2 half = vec2_scale(vec2_sub(step->clear.high, step->clear.low), 0.5);
    Vec2 centre = vec2_sub(vec2_add(step->clear.low, half), grid->origin);
    double rounding = GRID_ROUNDING * (vec2_taxicab(half) + vec2_taxicab(centre));
    grid->clear.x = (float)centre.x;
    grid->clear.y = (float)centre.y;
    grid->clear.half_width = (float)(half.x - rounding);
    grid->clear.half_height = (float)(half.y - rounding);
}

// The grid's arrays by slot serve until they are filled.
static void prepare(Builder *builder) {
    const Step *step = builder->step;
    Scratch *scratch = step->scratch;
    Grid *grid = builder->grid;
    uint32_t limit = step->world->details.limit;
    if (jobs_thread_count(step->workspace->jobs) > 1) builder->tasks += limit / BODIES_PER_TASK;
    builder->tallies = SCRATCH_ZEROED(scratch, Tally, GRID_MAX_LEVELS * builder->tasks);
    builder->odd_counts = SCRATCH_ARRAY(scratch, uint32_t, builder->tasks);
    grid->binned = SCRATCH_ARRAY(scratch, Quad, limit);
    grid->slots = SCRATCH_ARRAY(scratch, uint32_t, limit);
    grid->level_numbers = SCRATCH_ZEROED(scratch, uint16_t, limit);
    size_t slots = limit + PADDING;
    float **lanes[] = {&grid->x, &grid->y, &grid->dx, &grid->dy, &grid->radius};
    for (size_t i = 0; i < COUNT_OF(lanes); i++) *lanes[i] = SCRATCH_ARRAY(scratch, float, slots);
    builder->oddities = grid->body = SCRATCH_ARRAY(scratch, uint32_t, slots);
    grid->cell = SCRATCH_ARRAY(scratch, uint32_t, slots);
    Path falling = {.acceleration = step->world->settings.gravity};
    builder->binning = (Binning){step->world->bodies,
                                 grid->binned,
                                 grid->x,
                                 grid->y,
                                 SCRATCH_ARRAY(scratch, float, limit),
                                 SCRATCH_ARRAY(scratch, uint32_t, limit),
                                 step->dt,
                                 grid->origin,
                                 path_displacement(&falling, step->dt),
                                 path_sag(&falling, step->dt),
                                 builder->binning.usual_reach};
}

void grid_build(Step *step) {
    Jobs *jobs = step->workspace->jobs;
    Grid *grid = step->grid;
    *grid = (Grid){.kernels = broadphase_kernels(step->workspace->wide_lanes)};
    Builder builder = {step, grid, .tasks = 1};
    if (!(step->world->flags_in_use & BODY_SOLID) || !survey(&builder)) return;
    prepare(&builder);
    jobs_run(jobs, builder.tasks, measure_bodies, &builder);
    make_levels(&builder);
    find_clear_room(&builder);
    grid->starts = SCRATCH_ZEROED(step->scratch, uint32_t, builder.cell_count + PADDING);
    jobs_run(jobs, builder.tasks, find_cells, &builder);
    sort_by_cell(&builder);
    jobs_run(jobs, builder.tasks, place_bodies, &builder);
    for (uint32_t i = 0; i < PADDING; i++) grid->body[grid->count + i] = grid->body[0];
    jobs_run(jobs, builder.tasks, fill_slots, &builder);
    for (uint32_t i = 0; i < PADDING; i++) grid->cell[grid->count + i] = INT32_MAX / 2;
}

Finder grid_finder(const Grid *grid, Scratch *scratch, float scale) {
    Finder finder = {grid, scratch, scale, SCRATCH_ARRAY(scratch, float, grid->level_count)};
    for (uint32_t i = 0; i < grid->level_count; i++) finder.reach[i] = grid->levels[i].reach;
    return finder;
}

uint32_t grid_join(Finder *finder, uint32_t first, uint32_t end) {
    return finder->grid->kernels->join(finder, first, end);
}

bool grid_search(Finder *finder, uint32_t body, uint32_t skip, float from) {
    return finder->grid->kernels->search(finder, body, skip, from);
}

void grid_update(Finder *finder, uint32_t body, const Path *path, double radius, double dt,
                 double from) {
    const Grid *grid = finder->grid;
    uint32_t slot = grid->slots[body];
    Quad chord = grid_chord(duo_of(grid->origin), duo_of(path->position), duo_of(path->velocity),
                            duo_of(path->acceleration), dt, from);
    grid->x[slot] = chord[0];
    grid->y[slot] = chord[1];
    grid->dx[slot] = chord[2];
    grid->dy[slot] = chord[3];
    grid->radius[slot] = with_room_for_rounding(chord, radius + path_sag(path, dt - from * dt));
    float centre = (float)from / 2, half = 0.5F - centre,
          *reach = &finder->reach[grid->level_numbers[body]];
    float reach_x =
        fabsf(chord[0] + chord[2] * centre - grid->binned[body][0]) + fabsf(chord[2]) * half;
    float reach_y =
        fabsf(chord[1] + chord[3] * centre - grid->binned[body][1]) + fabsf(chord[3]) * half;
    *reach =
        greater_float(*reach, grid->radius[slot] * finder->scale + greater_float(reach_x, reach_y));
}

void grid_take_reach(Grid *grid, const Finder *finder) {
    for (uint32_t i = 0; i < grid->level_count; i++) {
        grid->outgrown |= finder->reach[i] > grid->levels[i].reach;
        grid->levels[i].reach = greater_float(grid->levels[i].reach, finder->reach[i]);
    }
}
