#include "physics/kernels.h"
#include "physics/step.h"

#include <stdlib.h>
#include <string.h>

enum {
    SAMPLES = 32,
    SIZE_CLASSES = 16, // each reaches four times as far as the one before
    USUAL_CLASS = 5,
    FEW = 24, // bodies, for which one cell is quickest
    BODIES_PER_TASK = 8192,
};

// Of a float's size; covers the rounding of a path and of the kernels' test.
#define ROUNDING 0x1p-21F

// Of the bodies of one group and size class.
typedef struct Tally {
    uint32_t count;
    float reach;
} Tally;

typedef struct Builder {
    Step *step;
    Grid *grid;
    Vec2 extent;         // of the most of the bodies
    float inverse_reach; // of the largest that counts as usual
    uint32_t tasks;
    Tally *tallies;                     // GRID_MAX_LEVELS for each task
    uint32_t level_of[GRID_MAX_LEVELS]; // by tally
    uint32_t cell_count;
} Builder;

static inline GridItem item_for(const Grid *grid, Vec2 middle, Vec2 motion, double radius) {
    GridItem item = {(float)(middle.x - grid->origin.x), (float)(middle.y - grid->origin.y),
                     (float)motion.x, (float)motion.y, (float)radius};
    item.radius +=
        ROUNDING * (fabsf(item.x) + fabsf(item.y) + fabsf(item.dx) + fabsf(item.dy) + item.radius);
    return item;
}

static inline float greater_float(float a, float b) {
    return a > b ? a : b;
}

static inline GridItem item_of_body(const Step *step, uint32_t index) {
    Path path = step_path(step, index);
    Vec2 motion = path_displacement(&path, step->dt);
    return item_for(&step->grid, vec2_add_scaled(path.position, motion, 0.5), motion,
                    step->world->bodies[index].radius + path_sag(&path, step->dt));
}

static inline float item_reach(const GridItem *item) {
    return item->radius * (float)(1 + NEIGHBOUR_MARGIN / 2) +
           greater_float(fabsf(item->dx), fabsf(item->dy)) / 2;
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
    builder->inverse_reach = (float)(0.5 / reaches[count * 3 / 4]);
    return true;
}

static inline uint32_t group_of(const World *world, uint32_t index) {
    uint32_t flags = world->bodies[index].flags, layer = flags >> BODY_LAYER_SHIFT;
    if (!(flags & (BODY_CROWDED | BODY_SENSOR | BODY_HAS_EXTRA))) return GROUP_PLAIN;
    if (flags & BODY_CROWDED) return GROUP_CROWD;
    if (GROUP_FIRST_LAYER + layer < GROUP_COUNT && rules_ignores_layer(world, index, layer))
        return GROUP_FIRST_LAYER + layer;
    bool quiet = (flags & (BODY_SENSOR | BODY_REPORTS)) == BODY_SENSOR;
    return quiet ? GROUP_QUIET_SENSORS : GROUP_PLAIN;
}

// USUAL_CLASS for a share from a quarter to one.
static inline uint32_t size_class(float share) {
    uint32_t bits;
    memcpy(&bits, &share, sizeof bits);
    int size = (int)((bits >> 23) + 1) / 2 - 63 + USUAL_CLASS;
    return size < 0 ? 0 : (size >= SIZE_CLASSES ? SIZE_CLASSES - 1 : (uint32_t)size);
}

static uint32_t task_start(const Builder *builder, uint32_t task, uint32_t total) {
    return (uint32_t)((uint64_t)total * task / builder->tasks);
}

static void measure_bodies(void *context, uint32_t task) {
    const Builder *builder = context;
    const Step *step = builder->step;
    const World *world = step->world;
    Tally *tallies = builder->tallies + task * GRID_MAX_LEVELS;
    uint32_t end = task_start(builder, task + 1, world->details.limit);
    for (uint32_t index = task_start(builder, task, world->details.limit); index < end; index++) {
        GridItem *item = &builder->grid->items[index];
        if (!(world->bodies[index].flags & BODY_SOLID)) {
            item->level = GRID_ABSENT;
            continue;
        }
        GridItem made = item_of_body(step, index);
        float reach = item_reach(&made);
        made.level =
            group_of(world, index) * SIZE_CLASSES + size_class(reach * builder->inverse_reach);
        *item = made;
        Tally *tally = &tallies[made.level];
        tally->count++;
        if (reach > tally->reach) tally->reach = reach;
    }
}

static void shape_level(const Builder *builder, GridLevel *level) {
    level->width = 1;
    if (level->count <= FEW) return;
    level->inverse_side = 0.5 / level->reach;
    double columns = builder->extent.x * level->inverse_side + 4;
    double rows = builder->extent.y * level->inverse_side + 4;
    uint32_t cells = 64;
    while (cells < columns * rows && cells < 2 * level->count) cells *= 2;
    // Five more than a multiple of eight, so that columns and diagonals spread over all the cells.
    double width = lesser(columns * sqrt(cells / (columns * rows)), cells / 8.0);
    level->width = ((uint32_t)width & ~7U) + 5;
    level->mask = cells - 1;
    level->offset = cells / 2;
}

static void make_levels(Builder *builder) {
    Grid *grid = builder->grid;
    Tally *tallies = builder->tallies;
    uint32_t order[GRID_MAX_LEVELS], count = 0;
    for (uint32_t i = 0; i < GRID_MAX_LEVELS; i++) {
        for (uint32_t task = 1; task < builder->tasks; task++) {
            const Tally *part = &tallies[task * GRID_MAX_LEVELS + i];
            tallies[i].count += part->count;
            tallies[i].reach = greater_float(tallies[i].reach, part->reach);
        }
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
}

// A counting sort. Each item's slot first holds its rank within its cell.
static void sort_by_cell(const Builder *builder) {
    Grid *grid = builder->grid;
    GridItem *items = grid->items, *end = items + builder->step->world->details.limit;
    uint32_t *starts = grid->starts;
    for (GridItem *item = items; item < end; item++) {
        if (item->level == GRID_ABSENT) continue;
        item->level = builder->level_of[item->level];
        const GridLevel *level = &grid->levels[item->level];
        item->cell = level->first_cell + grid_cell(level, grid_coordinate(level, item->x),
                                                   grid_coordinate(level, item->y));
        item->slot = starts[item->cell]++;
    }
    for (uint32_t cell = 0, total = 0; cell <= builder->cell_count; cell++) {
        uint32_t count = starts[cell];
        starts[cell] = total;
        total += count;
    }
    for (GridItem *item = items; item < end; item++) {
        if (item->level == GRID_ABSENT) continue;
        item->slot += starts[item->cell];
        grid->body[item->slot] = (uint32_t)(item - items);
    }
    for (int i = 0; i < 2 * KERNEL_BATCH; i++) grid->body[grid->count + i] = grid->body[0];
}

static void fill_slots(void *context, uint32_t task) {
    const Builder *builder = context;
    uint32_t batches = builder->grid->count / KERNEL_BATCH + 2;
    builder->grid->kernels->fill(builder->grid, task_start(builder, task, batches) * KERNEL_BATCH,
                                 task_start(builder, task + 1, batches) * KERNEL_BATCH);
}

void grid_build(Step *step) {
    Scratch *scratch = step->scratch;
    Grid *grid = &step->grid;
    *grid = (Grid){step->workspace->kernels};
    uint32_t limit = step->world->details.limit;
    Builder builder = {step, grid, .tasks = 1};
    if (!(step->world->flags_in_use & BODY_SOLID) || !survey(&builder)) return;
    if (jobs_thread_count(step->workspace->jobs) > 1) builder.tasks += limit / BODIES_PER_TASK;
    builder.tallies = SCRATCH_ZEROED(scratch, Tally, GRID_MAX_LEVELS * builder.tasks);
    grid->items = SCRATCH_ARRAY(scratch, GridItem, limit);
    jobs_run(step->workspace->jobs, builder.tasks, measure_bodies, &builder);
    make_levels(&builder);

    size_t slots = grid->count + 2 * KERNEL_BATCH;
    grid->starts = SCRATCH_ZEROED(scratch, uint32_t, builder.cell_count + 1);
    grid->body = SCRATCH_ARRAY(scratch, uint32_t, slots);
    grid->cell = SCRATCH_ARRAY(scratch, uint32_t, slots);
    float **lanes[] = {&grid->x, &grid->y, &grid->dx, &grid->dy, &grid->radius};
    for (size_t i = 0; i < COUNT_OF(lanes); i++) *lanes[i] = SCRATCH_ARRAY(scratch, float, slots);
    sort_by_cell(&builder);
    jobs_run(step->workspace->jobs, builder.tasks, fill_slots, &builder);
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
    const GridItem *home = &grid->items[body];
    // The chord of what is left of the path, drawn out to the whole step.
    Path rest = path_after(path, from * dt);
    double left = dt - from * dt;
    Vec2 motion = vec2_scale(vec2_add_scaled(rest.velocity, rest.acceleration, left / 2), dt);
    GridItem item = item_for(grid, vec2_add_scaled(rest.position, motion, 0.5 - from), motion,
                             radius + path_sag(path, left));
    grid->x[home->slot] = item.x;
    grid->y[home->slot] = item.y;
    grid->dx[home->slot] = item.dx;
    grid->dy[home->slot] = item.dy;
    grid->radius[home->slot] = item.radius;
    float centre = (float)from / 2, half = 0.5F - centre;
    float reach_x = fabsf(item.x + item.dx * centre - home->x) + fabsf(item.dx) * half;
    float reach_y = fabsf(item.y + item.dy * centre - home->y) + fabsf(item.dy) * half;
    finder->reach[home->level] =
        greater_float(finder->reach[home->level], item.radius + greater_float(reach_x, reach_y));
}
