#include "physics/faces.h"
#include "physics/kernels.h"
#include "physics/step.h"

#include <stdlib.h>
#include <string.h>

enum {
    SAMPLES = 32,
    SIZE_CLASSES = 16,      // each reaches four times as far as the one before
    SMALLER_CLASSES = 5,    // than the usual one
    FEW = 3 * KERNEL_BATCH, // bodies, for which one cell is quickest
    BODIES_PER_TASK = 24 * 1024,
    BODIES_AT_ONCE = 256, // that stay in the cache between two loops
};

// Of the bodies of one group and size class.
typedef struct Tally {
    uint32_t count;
    float reach;
} Tally;

typedef struct Builder {
    Step *step;
    Grid *grid;
    Vec2 extent;       // of the most of the bodies
    float usual_reach; // the most that counts as usual
    uint32_t tasks;
    Tally *tallies;                     // GRID_MAX_LEVELS for each task
    uint32_t level_of[GRID_MAX_LEVELS]; // by tally
    uint32_t cell_count;
} Builder;

static inline float greater_float(float a, float b) {
    return a > b ? a : b;
}

// `middle` counts from the grid's origin.
static inline GridItem item_for(Duo middle, Duo motion, double radius) {
    GridItem item = {(float)middle[0], (float)middle[1], (float)motion[0], (float)motion[1],
                     (float)radius};
    item.radius += GRID_ROUNDING * ((fabsf(item.x) + fabsf(item.y)) +
                                    (fabsf(item.dx) + fabsf(item.dy)) + item.radius);
    return item;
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
    builder->usual_reach = (float)(2 * reaches[count * 3 / 4]);
    return true;
}

static uint32_t task_start(const Builder *builder, uint32_t task, uint32_t total) {
    return (uint32_t)((uint64_t)total * task / builder->tasks);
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

// Writes each body's path, and for now its group as its level.
static void trace_paths(const Step *step, uint32_t first, uint32_t end) {
    const uint32_t unusual = BODY_FIXED | BODY_ASLEEP | BODY_TRACKED | BODY_SENSOR | BODY_HAS_EXTRA;
    const Body *bodies = step->world->bodies;
    GridItem *items = step->grid.items;
    double dt = step->dt;
    Path falling = {.acceleration = step->world->settings.gravity};
    Duo origin = duo_of(step->grid.origin), fall = duo_of(path_displacement(&falling, dt));
    double fall_sag = path_sag(&falling, dt);
    for (uint32_t index = first; index < end; index++) {
        const Body *body = &bodies[index];
        Duo bend = fall;
        double sag = fall_sag;
        uint32_t group = GROUP_PLAIN;
        if ((body->flags & (unusual | BODY_SOLID)) != BODY_SOLID) {
            Path path = {.acceleration = step_acceleration(step, index)};
            bend = duo_of(path_displacement(&path, dt));
            sag = path_sag(&path, dt);
            group = body->flags & BODY_SOLID ? group_of(step->world, index) : GROUP_COUNT;
        }
        Duo motion = duo_load(&body->velocity) * dt + bend;
        Duo middle = duo_load(&body->position) - origin + motion * 0.5;
        typedef float Floats __attribute__((vector_size(2 * sizeof(float))));
        Floats narrow[2] = {__builtin_convertvector(middle, Floats),
                            __builtin_convertvector(motion, Floats)};
        memcpy(&items[index].x, &narrow[0], sizeof *narrow);
        memcpy(&items[index].dx, &narrow[1], sizeof *narrow);
        items[index].radius = (float)(body->radius + sag);
        items[index].level = group * SIZE_CLASSES;
    }
}

static void measure_bodies(void *context, uint32_t task) {
    const Builder *builder = context;
    const Grid *grid = builder->grid;
    uint32_t limit = builder->step->world->details.limit;
    Tally *tallies = builder->tallies + task * GRID_MAX_LEVELS, *usual = &tallies[0];
    uint32_t end = task_start(builder, task + 1, limit);
    for (uint32_t first = task_start(builder, task, limit); first < end; first += BODIES_AT_ONCE) {
        uint32_t count = end - first < BODIES_AT_ONCE ? end - first : BODIES_AT_ONCE;
        GridItem *items = grid->items + first;
        trace_paths(builder->step, first, first + count);
        Oddity oddities[BODIES_AT_ONCE];
        uint32_t odd =
            grid->kernels->measure(items, count, builder->usual_reach, &usual->reach, oddities);
        usual->count += count - odd;
        for (const Oddity *oddity = oddities; oddity < oddities + odd; oddity++) {
            GridItem *item = &items[oddity->place];
            if (item->level == GRID_ABSENT) continue;
            item->level += size_class(oddity->reach / builder->usual_reach);
            tallies[item->level].count++;
            tallies[item->level].reach = greater_float(tallies[item->level].reach, oddity->reach);
        }
    }
}

static void shape_level(const Builder *builder, GridLevel *level) {
    level->width = 1;
    if (level->count <= FEW) return;
    level->inverse_side = 0.5 / level->reach;
    level->furthest = (float)GRID_BIAS * level->reach;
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

static void find_cells(void *context, uint32_t task) {
    const Builder *builder = context;
    const Grid *grid = builder->grid;
    uint32_t limit = builder->step->world->details.limit, tally = GRID_ABSENT, number = 0;
    GridLevel level = {0};
    GridItem *end = grid->items + task_start(builder, task + 1, limit);
    for (GridItem *item = grid->items + task_start(builder, task, limit); item < end; item++) {
        if (item->level == GRID_ABSENT) continue;
        if (item->level != tally) {
            tally = item->level;
            number = builder->level_of[tally];
            level = grid->levels[number];
        }
        item->level = number;
        item->cell = level.first_cell + grid_cell(&level, grid_coordinate(&level, item->x),
                                                  grid_coordinate(&level, item->y));
    }
}

// A counting sort. Each item's slot first holds its rank within its cell.
static void sort_by_cell(const Builder *builder) {
    const Grid *grid = builder->grid;
    GridItem *items = grid->items;
    uint32_t *starts = grid->starts, limit = builder->step->world->details.limit;
    for (GridItem *item = items; item < items + limit; item++)
        if (item->level != GRID_ABSENT) item->slot = starts[item->cell]++;
    for (uint32_t cell = 0, total = 0, last = builder->cell_count; cell <= last; cell++) {
        uint32_t count = starts[cell];
        starts[cell] = total;
        total += count;
    }
}

static void place_bodies(void *context, uint32_t task) {
    const Builder *builder = context;
    const Grid grid = *builder->grid;
    uint32_t limit = builder->step->world->details.limit,
             end = task_start(builder, task + 1, limit);
    for (uint32_t index = task_start(builder, task, limit); index < end; index++) {
        GridItem *item = &grid.items[index];
        if (item->level != GRID_ABSENT) grid.body[item->slot += grid.starts[item->cell]] = index;
    }
}

static void fill_slots(void *context, uint32_t task) {
    const Builder *builder = context;
    uint32_t batches = builder->grid->count / KERNEL_BATCH + 2;
    builder->grid->kernels->fill(builder->grid, task_start(builder, task, batches) * KERNEL_BATCH,
                                 task_start(builder, task + 1, batches) * KERNEL_BATCH);
}

static void find_clear_room(const Builder *builder) {
    Step *step = builder->step;
    Grid *grid = builder->grid;
    Vec2 spread = vec2_scale(builder->extent, 0.5);
    Box most = {vec2_sub(grid->origin, spread), vec2_add(grid->origin, spread)};
    step->clear = faces_clear_room(step->world, box_grown(most, builder->usual_reach), step->dt);
    Vec2 half = vec2_scale(vec2_sub(step->clear.high, step->clear.low), 0.5);
    Vec2 centre = vec2_sub(vec2_add(step->clear.low, half), grid->origin);
    double rounding = GRID_ROUNDING * (vec2_taxicab(half) + vec2_taxicab(centre));
    grid->clear.x = (float)centre.x;
    grid->clear.y = (float)centre.y;
    grid->clear.half_width = (float)(half.x - rounding);
    grid->clear.half_height = (float)(half.y - rounding);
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
    find_clear_room(&builder);

    size_t slots = grid->count + 2 * KERNEL_BATCH;
    grid->starts = SCRATCH_ZEROED(scratch, uint32_t, builder.cell_count + 1);
    grid->body = SCRATCH_ARRAY(scratch, uint32_t, slots);
    grid->cell = SCRATCH_ARRAY(scratch, uint32_t, slots);
    float **lanes[] = {&grid->x, &grid->y, &grid->dx, &grid->dy, &grid->radius};
    for (size_t i = 0; i < COUNT_OF(lanes); i++) *lanes[i] = SCRATCH_ARRAY(scratch, float, slots);
    jobs_run(step->workspace->jobs, builder.tasks, find_cells, &builder);
    sort_by_cell(&builder);
    jobs_run(step->workspace->jobs, builder.tasks, place_bodies, &builder);
    for (size_t slot = grid->count; slot < slots; slot++) grid->body[slot] = grid->body[0];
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

bool grid_search_both(Finder *finder, Pair pair, float from) {
    return finder->grid->kernels->search_both(finder, pair, from);
}

void grid_update(Finder *finder, uint32_t body, const Path *path, double radius, double dt,
                 double from) {
    const Grid *grid = finder->grid;
    const GridItem *home = &grid->items[body];
    // The chord of what is left of the path, drawn out to the whole step.
    Duo bend = duo_of(path->acceleration) * (dt * dt / 2);
    Duo motion = duo_of(path->velocity) * dt + bend * (1 + from);
    Duo middle = duo_of(path->position) - duo_of(grid->origin) - bend * from + motion * 0.5;
    GridItem item = item_for(middle, motion, radius + path_sag(path, dt - from * dt));
    grid->x[home->slot] = item.x;
    grid->y[home->slot] = item.y;
    grid->dx[home->slot] = item.dx;
    grid->dy[home->slot] = item.dy;
    grid->radius[home->slot] = item.radius;
    float centre = (float)from / 2, half = 0.5F - centre;
    float reach_x = fabsf(item.x + item.dx * centre - home->x) + fabsf(item.dx) * half;
    float reach_y = fabsf(item.y + item.dy * centre - home->y) + fabsf(item.dy) * half;
    finder->reach[home->level] = greater_float(
        finder->reach[home->level], item.radius * finder->scale + greater_float(reach_x, reach_y));
}

void grid_take_reach(Grid *grid, const Finder *finder) {
    for (uint32_t i = 0; i < grid->level_count; i++) {
        grid->outgrown |= finder->reach[i] > grid->levels[i].reach;
        grid->levels[i].reach = greater_float(grid->levels[i].reach, finder->reach[i]);
    }
}
