// Builds the grid: measures each body's path, chooses the levels, and sorts the bodies by cell.
//
// Most bodies are "usual": they fall freely, are in the plain group and are of about one size.
// Kernels take those a lane at a time, and leave the outliers to the scalar code here.
#include "physics/broadphase/counting_sort.h"
#include "physics/broadphase/kernels.h"
#include "physics/broadphase/levels.h"

enum {
    SAMPLES = 32,
    BODIES_PER_TASK = 24 * 1024,
    PADDING = 3 * KERNEL_BATCH, // slots and cells after the last, which kernels may read
};

typedef struct GridBuilder {
    Step *step;
    Grid *grid;
    Binning binning;
    double dt;   // of the step, or of the window
    Vec2 extent; // within which most of the bodies lie
    uint32_t tasks;
    uint32_t *outliers;       // each task's list begins at the index of its first body
    uint32_t *outlier_counts; // by task
    uint32_t class_count;     // that may have bodies
    ClassTally *tallies;      // `class_count` for each task
    uint32_t *level_of;       // by class
    uint32_t cell_count;
} GridBuilder;

typedef struct TaskRange {
    uint32_t first, end;
} TaskRange;

static uint32_t task_start(const GridBuilder *builder, uint32_t task, uint32_t total) {
    uint32_t start = (uint32_t)((uint64_t)total * task / builder->tasks);
    return task == builder->tasks ? total : start - start % KERNEL_BATCH;
}

static TaskRange bodies_of_task(const GridBuilder *builder, uint32_t task) {
    uint32_t limit = builder->step->world->details.limit;
    return (TaskRange){task_start(builder, task, limit), task_start(builder, task + 1, limit)};
}

static void insert_sorted(double *values, int count, double value) {
    for (; count > 0 && values[count - 1] > value; count--) values[count] = values[count - 1];
    values[count] = value;
}

// A solid body among the `stride` from `start`, or NULL. The first try is at a hashed place, so
// that a pattern in the order of creation does not bias the sample.
static const Body *sample_body(const World *world, uint32_t start, uint32_t stride) {
    uint32_t limit = world->details.limit;
    uint32_t hashed = start + start / stride * 2654435761U % stride;
    if (hashed < limit && (world->bodies[hashed].flags & BODY_SOLID)) return &world->bodies[hashed];

    for (uint32_t index = start; index < limit && index < start + stride; index++)
        if (world->bodies[index].flags & BODY_SOLID) return &world->bodies[index];
    return NULL;
}

// Judges from a sample where the bodies are and how far they reach. False if there are none.
static bool survey(GridBuilder *builder) {
    const World *world = builder->step->world;
    uint32_t stride = world->details.limit / SAMPLES + 1;
    double xs[SAMPLES], ys[SAMPLES], reaches[SAMPLES];
    int count = 0;
    for (uint32_t start = 0; start < world->details.limit; start += stride) {
        const Body *body = sample_body(world, start, stride);
        if (!body) continue;

        double speed = greater(fabs(body->velocity.x), fabs(body->velocity.y));
        Vec2 position = vec2_add_scaled(body->position, body->velocity, builder->grid->start);
        insert_sorted(xs, count, position.x);
        insert_sorted(ys, count, position.y);
        insert_sorted(reaches, count, body->radius + speed * builder->dt / 2);
        count++;
    }
    if (count == 0) return false;

    // Medians and quantiles, which a few far or large bodies do not move.
    int low = count / 12;
    int high = count - 1 - low;
    builder->grid->origin = (Vec2){xs[count / 2], ys[count / 2]};
    builder->extent = (Vec2){1.3 * (xs[high] - xs[low]), 1.3 * (ys[high] - ys[low])};
    builder->binning.usual_reach = (float)(2 * reaches[count * 3 / 4]);
    return true;
}

static void allocate(GridBuilder *builder) {
    const Step *step = builder->step;
    Scratch *scratch = step->scratch;
    Grid *grid = builder->grid;
    uint32_t limit = step->world->details.limit;

    if (jobs_thread_count(step->workspace->jobs) > 1) builder->tasks += limit / BODIES_PER_TASK;
    bool has_groups = step->world->flags_in_use & (BODY_CROWDED | BODY_IGNORES | BODY_SENSOR);
    builder->class_count = has_groups ? CLASS_COUNT : SIZE_CLASSES;
    builder->tallies = SCRATCH_ZEROED(scratch, ClassTally, builder->class_count * builder->tasks);
    builder->level_of = SCRATCH_ARRAY(scratch, uint32_t, builder->class_count);
    builder->outlier_counts = SCRATCH_ARRAY(scratch, uint32_t, builder->tasks);

    grid->binned = SCRATCH_ARRAY(scratch, Quad, limit);
    grid->slots = SCRATCH_ARRAY(scratch, uint32_t, limit);
    grid->level_numbers = SCRATCH_ZEROED(scratch, uint16_t, limit);

    size_t slots = limit + PADDING;
    float **floats[] = {&grid->x, &grid->y, &grid->dx, &grid->dy, &grid->radius};
    for (size_t i = 0; i < COUNT_OF(floats); i++) *floats[i] = SCRATCH_ARRAY(scratch, float, slots);
    grid->body = SCRATCH_ARRAY(scratch, uint32_t, slots);
    grid->cell = SCRATCH_ARRAY(scratch, uint32_t, slots);

    // Until the slots are filled, three of their arrays are borrowed.
    Path falling = {.acceleration = step->world->settings.gravity};
    builder->outliers = grid->body;
    builder->binning = (Binning){
        .bodies = step->world->bodies,
        .chords = grid->binned,
        .x = grid->x,
        .y = grid->y,
        .radius = SCRATCH_ARRAY(scratch, float, limit),
        .cells = SCRATCH_ARRAY(scratch, uint32_t, limit),
        .dt = builder->dt,
        .origin = grid->origin,
        .fall = path_displacement(&falling, builder->dt),
        .sag = path_sag(&falling, builder->dt),
        .usual_reach = builder->binning.usual_reach,
    };
}

static uint32_t group_of(const World *world, uint32_t index) {
    uint32_t flags = world->bodies[index].flags;
    if (flags & BODY_CROWDED) return GROUP_CROWD;

    if (flags & BODY_IGNORES) {
        uint32_t layer = world_detail(world, index)->layer;
        if (GROUP_FIRST_LAYER + layer < GROUP_COUNT && rules_ignores_layer(world, index, layer))
            return GROUP_FIRST_LAYER + layer;
    }

    bool quiet = (flags & (BODY_SENSOR | BODY_REPORTS)) == BODY_SENSOR;
    return quiet ? GROUP_QUIET_SENSORS : GROUP_PLAIN;
}

// Writes a body's chord and radius. Until find_cells, Grid.level_numbers holds its class.
static void measure_outlier(const GridBuilder *builder, uint32_t index, ClassTally *tallies) {
    const Step *step = builder->step;
    const Binning *binning = &builder->binning;
    const Body *body = &binning->bodies[index];
    if (!(body->flags & BODY_SOLID)) {
        builder->grid->level_numbers[index] = GRID_ABSENT;
        binning->chords[index] = (Quad){0};
        binning->radius[index] = 0;
        return;
    }

    Path path = step_path(step, index);
    if (builder->grid->start > 0) path = path_after(&path, builder->grid->start);
    Quad chord = grid_chord(duo_of(binning->origin), duo_of(path.position), duo_of(path.velocity),
                            duo_of(path.acceleration), builder->dt, 0);
    float radius = grid_padded_radius(chord, body->radius + path_sag(&path, builder->dt));
    binning->chords[index] = chord;
    binning->radius[index] = radius;

    float travel = greater_float(fabsf(chord[2]), fabsf(chord[3]));
    float reach = radius * GRID_NEIGHBOUR_SCALE + travel * 0.5F;
    uint32_t class_number = group_of(step->world, index) * SIZE_CLASSES;
    if (class_number > 0 || reach >= binning->usual_reach ||
        reach < binning->usual_reach / USUAL_SPREAD)
        class_number += size_class_of(reach / binning->usual_reach);
    assert(class_number < builder->class_count);
    builder->grid->level_numbers[index] = (uint16_t)class_number;
    tally_add(&tallies[class_number], (ClassTally){.count = 1, .reach = reach});
}

static void measure_bodies(void *context, uint32_t task) {
    const GridBuilder *builder = context;
    TaskRange range = bodies_of_task(builder, task);
    ClassTally *tallies = builder->tallies + task * builder->class_count;
    uint32_t *outliers = builder->outliers + range.first;

    // The kernel knows only paths from the start of the step.
    uint32_t count = 0;
    if (builder->grid->start > 0)
        for (uint32_t index = range.first; index < range.end; index++) outliers[count++] = index;
    else
        count = builder->grid->kernels->measure(&builder->binning, range.first, range.end,
                                                &tallies[0].reach, outliers);
    builder->outlier_counts[task] = count;
    tallies[0].count = range.end - range.first - count;

    for (uint32_t i = 0; i < count; i++) measure_outlier(builder, outliers[i], tallies);
}

static void make_levels(GridBuilder *builder) {
    ClassTally *tallies = builder->tallies;
    for (uint32_t task = 1; task < builder->tasks; task++)
        for (uint32_t i = 0; i < builder->class_count; i++)
            tally_add(&tallies[i], tallies[task * builder->class_count + i]);

    builder->cell_count = levels_make(builder->grid, builder->step->scratch, builder->extent,
                                      tallies, builder->class_count, builder->level_of);
}

// Sets Step.clear, and the grid's copy of its box, which is smaller by its rounding.
static void find_clear_room(const GridBuilder *builder) {
    Step *step = builder->step;
    Grid *grid = builder->grid;
    Vec2 spread = vec2_scale(builder->extent, 0.5);
    Box most = {vec2_sub(grid->origin, spread), vec2_add(grid->origin, spread)};
    Box wanted = box_grown(most, builder->binning.usual_reach);
    clear_room_find(&step->clear, step->world, wanted, step->dt, step->wall_travel);

    Box box = step->clear.box;
    Vec2 half = vec2_scale(vec2_sub(box.high, box.low), 0.5);
    Vec2 center = vec2_sub(vec2_add(box.low, half), grid->origin);
    double rounding = GRID_ROUNDING * (vec2_taxicab(half) + vec2_taxicab(center));
    grid->clear.x = (float)center.x;
    grid->clear.y = (float)center.y;
    grid->clear.half_width = (float)(half.x - rounding);
    grid->clear.half_height = (float)(half.y - rounding);
}

// Also replaces the body's class with its level. What is absent goes to a cell after the last.
static inline void find_cell(const GridBuilder *builder, uint32_t index) {
    const Grid *grid = builder->grid;
    if (grid->level_numbers[index] == GRID_ABSENT) {
        builder->binning.cells[index] = builder->cell_count;
        return;
    }

    uint32_t number = builder->level_of[grid->level_numbers[index]];
    grid->level_numbers[index] = (uint16_t)number;

    const GridLevel *level = &grid->levels[number];
    uint32_t column = grid_coordinate(level, grid->binned[index][0]);
    uint32_t row = grid_coordinate(level, grid->binned[index][1]);
    builder->binning.cells[index] = level->first_cell + grid_cell(level, column, row);
}

static void find_cells(void *context, uint32_t task) {
    const GridBuilder *builder = context;
    const Grid *grid = builder->grid;
    TaskRange range = bodies_of_task(builder, task);

    // The kernel serves only if the usual bodies have the first level.
    if (builder->level_of[0] != 0) {
        for (uint32_t index = range.first; index < range.end; index++) find_cell(builder, index);
        return;
    }

    grid->kernels->locate(&builder->binning, grid->levels, range.first, range.end);
    const uint32_t *outliers = builder->outliers + range.first;
    for (uint32_t i = 0; i < builder->outlier_counts[task]; i++) find_cell(builder, outliers[i]);
}

// A counting sort, which assign_slots completes. Until then Grid.slots holds ranks within cells.
static void rank_by_cell(const GridBuilder *builder) {
    const uint32_t *cells = builder->binning.cells;
    uint32_t *starts = builder->grid->starts;
    uint32_t *ranks = builder->grid->slots;
    uint32_t limit = builder->step->world->details.limit;
#pragma GCC unroll 4
    for (uint32_t index = 0; index < limit; index++) ranks[index] = starts[cells[index]]++;

    counts_to_starts(starts, builder->cell_count + 1);
}

static void assign_slots(void *context, uint32_t task) {
    const GridBuilder *builder = context;
    const Grid grid = *builder->grid;
    const uint32_t *cells = builder->binning.cells;
    TaskRange range = bodies_of_task(builder, task);
#pragma GCC unroll 4
    for (uint32_t index = range.first; index < range.end; index++) {
        uint32_t slot = grid.starts[cells[index]] + grid.slots[index];
        grid.slots[index] = slot;
        grid.body[slot] = index;
    }
}

static void fill_slots(void *context, uint32_t task) {
    const GridBuilder *builder = context;
    uint32_t slots = (builder->grid->count + PADDING) / KERNEL_BATCH * KERNEL_BATCH;
    uint32_t first = task_start(builder, task, slots);
    uint32_t end = task_start(builder, task + 1, slots);
    builder->grid->kernels->fill(builder->grid, &builder->binning, first, end);
}

void grid_build_window(Step *step, double start, double span) {
    Jobs *jobs = step->workspace->jobs;
    Grid *grid = step->grid;
    *grid = (Grid){.kernels = broadphase_kernels(step->workspace->wide_lanes),
                   .start = start,
                   .span = span,
                   .first_share = (float)(start * step->inverse_dt),
                   .windows = span > 0 ? (float)(step->dt / span) : 1};
    GridBuilder builder = {
        .step = step, .grid = grid, .dt = span > 0 ? span : step->dt, .tasks = 1};
    if (!(step->world->flags_in_use & BODY_SOLID) || !survey(&builder)) return;

    allocate(&builder);
    jobs_run(jobs, builder.tasks, measure_bodies, &builder);
    make_levels(&builder);
    if (span == 0) find_clear_room(&builder);

    grid->starts = SCRATCH_ZEROED(step->scratch, uint32_t, builder.cell_count + PADDING);
    jobs_run(jobs, builder.tasks, find_cells, &builder);
    rank_by_cell(&builder);
    jobs_run(jobs, builder.tasks, assign_slots, &builder);

    // The padding holds copies of a real body, in a cell that is next to no other.
    for (uint32_t i = 0; i < PADDING; i++) grid->body[grid->count + i] = grid->body[0];
    jobs_run(jobs, builder.tasks, fill_slots, &builder);
    for (uint32_t i = 0; i < PADDING; i++) grid->cell[grid->count + i] = INT32_MAX / 2;
}

void grid_build(Step *step) {
    grid_build_window(step, 0, 0);
}
