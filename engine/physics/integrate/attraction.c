// Sums the bodies' pulls on each other. The Barnes-Hut tree is a k-d tree, split at the middle of
// each cell. A group of nearby bodies walks it once, and a kernel then sums what the walk listed.
#include "physics/integrate/attraction.h"

#include "physics/integrate/kernels.h"

enum {
    FEW_SOURCES = 16,      // are summed exactly, however many bodies they pull
    FEW_PULLS = 50 * 1000, // and so are this many pairs
    LEAF_SIZE = 8,
    GROUP_SIZE = 64, // bodies that share one walk of the tree
    MAX_DEPTH = 64,  // below which cells are halved by count, so that the depth is bounded
    GROUPS_PER_TASK = 16,
    MANY = 12 * 1000,
};

// A cell pulls as one mass from beyond its radius divided by the opening angle. Among very many
// bodies, more of the pull comes from such cells, so the angle is smaller.
#define OPENING_ANGLE 0.32
#define OPENING_ANGLE_OF_MANY 0.22
// The tree's errors may move the centre of mass this many pixels before they are corrected. Until
// then a scene plays to the bit as it did in release 1.0.
#define MOST_DRIFT 1.0
// Keeps a body's pull on itself from being 0 / 0.
#define LEAST_SQUARE 1e-18

typedef struct MassPoint {
    double at[2];
    double mass; // 0 for a body that does not attract
    uint32_t index;
} MassPoint;

// Cells are stored depth first: a cell's children follow it, and `next` is the place after them.
typedef struct MassCell {
    Vec2 center; // of mass
    double mass;
    double clearance;      // the square of the distance from which it pulls as one mass
    uint32_t first, count; // of its points
    uint32_t next;
} MassCell;

typedef struct PulledGroup {
    Box box;
    uint32_t first, count;
} PulledGroup;

typedef struct Attraction {
    Step *step;
    MassPoint *points;
    uint32_t point_count;
    double total_mass;
    bool has_fixed_source; // so momentum is not meant to be kept
    ARRAY(MassCell) cells;
    ARRAY(PulledGroup) groups;
    uint32_t tasks;
    Vec2 *pulls;
} Attraction;

static Vec2 point_position(const MassPoint *point) {
    return (Vec2){point->at[0], point->at[1]};
}

static void sum_directly(const Attraction *attraction, uint32_t source_count) {
    const WorldSettings *settings = &attraction->step->world->settings;
    const MassPoint *points = attraction->points;
    const MassPoint *end = points + attraction->point_count;

    MassPoint *sources = SCRATCH_ARRAY(attraction->step->scratch, MassPoint, source_count);
    MassPoint *last = sources;
    for (const MassPoint *point = points; point < end; point++)
        if (point->mass > 0) *last++ = *point;

    double softening = settings->softening * settings->softening + LEAST_SQUARE;
    for (const MassPoint *point = points; point < end; point++) {
        Vec2 sum = {0, 0};
        for (const MassPoint *source = sources; source < last; source++) {
            Vec2 offset = vec2_sub(point_position(source), point_position(point));
            double square = vec2_length2(offset) + softening;
            sum = vec2_add_scaled(sum, offset, source->mass / (square * sqrt(square)));
        }
        attraction->pulls[point->index] = vec2_scale(sum, settings->gravitational_constant);
    }
}

static Box box_of_points(const MassPoint *points, uint32_t count) {
    Box box = box_around(point_position(points), 0);
    for (const MassPoint *point = points + 1; point < points + count; point++)
        box = box_union(box, (Box){point_position(point), point_position(point)});
    return box;
}

// Moves those below `middle` to the front, and returns their number. To take no branch, every point
// is swapped to the end of the front part, which then grows only if the point belongs there.
static uint32_t partition(MassPoint *points, uint32_t count, int axis, double middle) {
    uint32_t below = 0;
    for (uint32_t i = 0; i < count; i++) {
        MassPoint point = points[i];
        points[i] = points[below];
        points[below] = point;
        below += point.at[axis] < middle;
    }
    return below;
}

// Halves the longer side of the points' box, and returns how many come first.
static uint32_t split_points(MassPoint *points, uint32_t count, Box box, int depth) {
    if (depth >= MAX_DEPTH) return count / 2;

    Vec2 size = vec2_sub(box.high, box.low);
    Vec2 middle = vec2_lerp(box.low, box.high, 0.5);
    int axis = size.y > size.x;
    uint32_t below = partition(points, count, axis, axis ? middle.y : middle.x);
    return below == 0 || below == count ? count / 2 : below;
}

// MassCell.clearance, for a box of `size` whose centre of mass is `center` from its low corner.
static double clearance_of(const Attraction *attraction, Vec2 size, Vec2 center, double mass) {
    // Points that coincide pull as one from anywhere, which keeps a heap of them from being slow.
    if (vec2_is_zero(size) || mass == 0) return 0;

    Vec2 corner = {greater(center.x, size.x - center.x), greater(center.y, size.y - center.y)};
    double angle = attraction->point_count > MANY ? OPENING_ANGLE_OF_MANY : OPENING_ANGLE;
    return vec2_length2(corner) / (angle * angle);
}

// Adds the cell of `count` points from `first`, and all below it. The first cell on the way down
// that is small enough becomes a group.
static void build_cell(Attraction *attraction, uint32_t first, uint32_t count, int depth,
                       bool grouped) {
    Scratch *scratch = attraction->step->scratch;
    MassPoint *points = attraction->points + first;
    Box box = box_of_points(points, count);
    if (!grouped && count <= GROUP_SIZE)
        *SCRATCH_PUSH(scratch, attraction->groups) =
            (PulledGroup){.box = box, .first = first, .count = count};
    size_t place = attraction->cells.count;
    *SCRATCH_PUSH(scratch, attraction->cells) = (MassCell){0};

    // The moment is about the box's low corner, which keeps its precision far from the origin.
    double mass = 0;
    Vec2 moment = {0, 0};
    if (count <= LEAF_SIZE) {
        for (const MassPoint *point = points; point < points + count; point++) {
            mass += point->mass;
            moment = vec2_add_scaled(moment, vec2_sub(point_position(point), box.low), point->mass);
        }
    } else {
        uint32_t below = split_points(points, count, box, depth);
        uint32_t firsts[2] = {first, first + below};
        uint32_t counts[2] = {below, count - below};
        for (int side = 0; side < 2; side++) {
            size_t child = attraction->cells.count;
            build_cell(attraction, firsts[side], counts[side], depth + 1, count <= GROUP_SIZE);

            const MassCell *cell = &attraction->cells.items[child];
            mass += cell->mass;
            moment = vec2_add_scaled(moment, vec2_sub(cell->center, box.low), cell->mass);
        }
    }

    Vec2 center = vec2_scale(moment, mass > 0 ? 1 / mass : 0);
    attraction->cells.items[place] = (MassCell){
        .center = vec2_add(box.low, center),
        .mass = mass,
        .clearance = clearance_of(attraction, vec2_sub(box.high, box.low), center, mass),
        .first = first,
        .count = count,
        .next = (uint32_t)attraction->cells.count,
    };
}

typedef ARRAY(PointMass) Sources;

static inline PointMass source_at(Vec2 offset, double mass) {
    return (PointMass){.x = (float)offset.x, .y = (float)offset.y, .mass = (float)mass};
}

// Lists what pulls a group: far cells whole, and the points of near ones. Each is written, but
// counted only if it has mass.
//
// Positions count from `origin`, and masses are shares of the total, so that floats hold them.
static void gather_sources(const Attraction *attraction, const PulledGroup *group, Vec2 origin,
                           Scratch *scratch, Sources *sources) {
    Vec2 half = vec2_sub(group->box.high, origin);
    double unit = 1 / attraction->total_mass;

    size_t count = 0;
    for (uint32_t place = 0; place < attraction->cells.count;) {
        const MassCell *cell = &attraction->cells.items[place++];
        Vec2 offset = vec2_sub(cell->center, origin);
        Vec2 outside = {positive_part(fabs(offset.x) - half.x),
                        positive_part(fabs(offset.y) - half.y)};

        SCRATCH_RESERVE(scratch, *sources, count + LEAF_SIZE);
        if (vec2_length2(outside) >= cell->clearance) {
            sources->items[count] = source_at(offset, cell->mass * unit);
            count += cell->mass > 0;
            place = cell->next;
        } else if (cell->count <= LEAF_SIZE) {
            const MassPoint *points = attraction->points + cell->first;
            for (const MassPoint *point = points; point < points + cell->count; point++) {
                sources->items[count] =
                    source_at(vec2_sub(point_position(point), origin), point->mass * unit);
                count += point->mass > 0;
            }
        }
    }
    sources->count = count;
}

static void pull_group(const Attraction *attraction, const PulledGroup *group, Scratch *scratch,
                       Sources *sources) {
    Vec2 origin = vec2_lerp(group->box.low, group->box.high, 0.5);
    gather_sources(attraction, group, origin, scratch, sources);

    const MassPoint *points = attraction->points + group->first;
    float x[GROUP_SIZE] = {0};
    float y[GROUP_SIZE] = {0};
    for (uint32_t i = 0; i < group->count; i++) {
        x[i] = (float)(points[i].at[0] - origin.x);
        y[i] = (float)(points[i].at[1] - origin.y);
    }

    const WorldSettings *settings = &attraction->step->world->settings;
    const IntegrateKernels *kernels = integrate_kernels(attraction->step->workspace->wide_lanes);
    float softening = (float)(settings->softening * settings->softening + LEAST_SQUARE);
    float ax[GROUP_SIZE], ay[GROUP_SIZE];
    Pulled pulled = {.x = x, .y = y, .ax = ax, .ay = ay, .count = group->count};
    kernels->attract(&pulled, sources->items, sources->count, softening);

    double strength = settings->gravitational_constant * attraction->total_mass;
    for (uint32_t i = 0; i < group->count; i++)
        attraction->pulls[points[i].index] = (Vec2){ax[i] * strength, ay[i] * strength};
}

static void pull_task(void *context, uint32_t task) {
    const Attraction *attraction = context;
    Scratch *scratch = &attraction->step->workspace->task_scratch[task];
    size_t first = attraction->groups.count * task / attraction->tasks;
    size_t end = attraction->groups.count * (task + 1) / attraction->tasks;

    Sources sources = {0};
    for (size_t i = first; i < end; i++)
        pull_group(attraction, &attraction->groups.items[i], scratch, &sources);
}

static void sum_by_tree(Attraction *attraction) {
    SCRATCH_RESERVE(attraction->step->scratch, attraction->cells, attraction->point_count / 2);
    build_cell(attraction, 0, attraction->point_count, 0, false);

    // Groups differ in cost, so each thread gets several tasks.
    Jobs *jobs = attraction->step->workspace->jobs;
    double wanted = (double)attraction->groups.count / GROUPS_PER_TASK + 1;
    double most = lesser(4.0 * jobs_thread_count(jobs), WORKSPACE_MAX_TASKS);
    attraction->tasks = (uint32_t)lesser(wanted, most);
    jobs_run(jobs, attraction->tasks, pull_task, attraction);
}

// Means over the attracting bodies, by mass.
typedef struct NetPull {
    Vec2 center, pull;
    double torque, inertia; // about the centre
} NetPull;

static NetPull net_pull(const Attraction *attraction) {
    const MassPoint *end = attraction->points + attraction->point_count;
    double unit = 1 / attraction->total_mass;
    NetPull net = {0};
    for (const MassPoint *point = attraction->points; point < end; point++) {
        net.center = vec2_add_scaled(net.center, point_position(point), point->mass * unit);
        net.pull = vec2_add_scaled(net.pull, attraction->pulls[point->index], point->mass * unit);
    }

    for (const MassPoint *point = attraction->points; point < end; point++) {
        Vec2 arm = vec2_sub(point_position(point), net.center);
        net.torque += vec2_cross(arm, attraction->pulls[point->index]) * point->mass * unit;
        net.inertia += vec2_length2(arm) * point->mass * unit;
    }
    return net;
}

// In a tree, two bodies do not pull each other equally, so the pulls have a net force and torque
// that should be zero. The least change that removes them is a rigid acceleration of the whole.
static void conserve_momentum(const Attraction *attraction) {
    PullError *error = &attraction->step->world->pull_error;
    double dt = attraction->step->dt;
    NetPull net = net_pull(attraction);

    if (!error->is_corrected) {
        error->velocity = vec2_add_scaled(error->velocity, net.pull, dt);
        error->displacement = vec2_add_scaled(error->displacement, error->velocity, dt);
        if (vec2_length(error->displacement) <= MOST_DRIFT) return;

        // The first correction also takes back the speed gained so far, this step's included.
        error->is_corrected = true;
        net.pull = vec2_scale(error->velocity, 1 / dt);
    }

    double turn = net.inertia > LEAST_SQUARE ? net.torque / net.inertia : 0;
    const MassPoint *end = attraction->points + attraction->point_count;
    for (const MassPoint *point = attraction->points; point < end; point++) {
        Vec2 *pull = &attraction->pulls[point->index];
        Vec2 arm = vec2_sub(point_position(point), net.center);
        *pull = vec2_sub(*pull, net.pull);
        if (point->mass > 0) *pull = vec2_add_scaled(*pull, vec2_perpendicular(arm), -turn);
    }
}

// Lists every body where it will be halfway through the step. Returns how many attract.
static uint32_t list_points(Attraction *attraction) {
    const World *world = attraction->step->world;
    double half_step = attraction->step->dt / 2;
    uint32_t source_count = 0;
    for (uint32_t index = 0; index < world->details.limit; index++) {
        const Body *body = &world->bodies[index];
        if (!(body->flags & BODY_ALIVE)) continue;

        Vec2 middle = vec2_add_scaled(body->position, body->velocity, half_step);
        double mass = body->flags & BODY_ATTRACTS ? world_detail(world, index)->mass : 0;
        attraction->points[attraction->point_count++] =
            (MassPoint){.at = {middle.x, middle.y}, .mass = mass, .index = index};
        attraction->total_mass += mass;
        attraction->has_fixed_source |= mass > 0 && (body->flags & BODY_FIXED);
        source_count += mass > 0;
    }
    return source_count;
}

bool attraction_is_exact(uint32_t source_count, uint32_t body_count) {
    return source_count <= FEW_SOURCES || (uint64_t)source_count * body_count <= FEW_PULLS;
}

const Vec2 *attraction_compute(Step *step) {
    Attraction attraction = {
        .step = step,
        .points = SCRATCH_ARRAY(step->scratch, MassPoint, step->world->details.count),
        .pulls = SCRATCH_ARRAY(step->scratch, Vec2, step->world->details.limit),
    };
    uint32_t source_count = list_points(&attraction);
    if (source_count == 0) return NULL;

    if (attraction_is_exact(source_count, attraction.point_count)) {
        sum_directly(&attraction, source_count);
    } else {
        sum_by_tree(&attraction);
        if (!attraction.has_fixed_source) conserve_momentum(&attraction);
    }
    return attraction.pulls;
}
