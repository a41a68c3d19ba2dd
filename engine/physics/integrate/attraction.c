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
// Keeps a body's pull on itself from being 0 / 0.
#define LEAST_SQUARE 1e-18

typedef struct Point {
    double at[2];
    double mass; // 0 for a body that does not attract
    uint32_t index;
} Point;

// Its children follow it, and `next` follows them.
typedef struct Cell {
    Vec2 centre; // of mass
    double mass;
    double clearance; // the square of the distance from which it pulls as one mass
    uint32_t first, count, next;
} Cell;

typedef struct Group {
    Box box;
    uint32_t first, count;
} Group;

typedef struct Attraction {
    Step *step;
    Point *points;
    uint32_t point_count;
    double total_mass;
    ARRAY(Cell) cells;
    ARRAY(Group) groups;
    uint32_t tasks;
    Vec2 *pulls;
} Attraction;

static Vec2 point_position(const Point *point) {
    return (Vec2){point->at[0], point->at[1]};
}

static void sum_directly(const Attraction *attraction, uint32_t source_count) {
    const WorldSettings *settings = &attraction->step->world->settings;
    const Point *points = attraction->points, *end = points + attraction->point_count;
    Point *sources = SCRATCH_ARRAY(attraction->step->scratch, Point, source_count), *last = sources;
    for (const Point *point = points; point < end; point++)
        if (point->mass > 0) *last++ = *point;
    double softening = settings->softening * settings->softening + LEAST_SQUARE;
    for (const Point *point = points; point < end; point++) {
        Vec2 sum = {0, 0};
        for (const Point *source = sources; source < last; source++) {
            Vec2 offset = vec2_sub(point_position(source), point_position(point));
            double square = vec2_length2(offset) + softening;
            sum = vec2_add_scaled(sum, offset, source->mass / (square * sqrt(square)));
        }
        attraction->pulls[point->index] = vec2_scale(sum, settings->gravitational_constant);
    }
}

static Box box_of_points(const Point *points, uint32_t count) {
    Box box = box_around(point_position(points), 0);
    for (const Point *point = points + 1; point < points + count; point++)
        box = box_union(box, (Box){point_position(point), point_position(point)});
    return box;
}

// Moves those below `middle` to the front, without a branch on which they are.
static uint32_t partition(Point *points, uint32_t count, int axis, double middle) {
    uint32_t below = 0;
    for (uint32_t i = 0; i < count; i++) {
        Point point = points[i];
        points[i] = points[below];
        points[below] = point;
        below += point.at[axis] < middle;
    }
    return below;
}

static void build_cell(Attraction *attraction, uint32_t first, uint32_t count, int depth,
                       bool grouped) {
    Scratch *scratch = attraction->step->scratch;
    Point *points = attraction->points + first;
    Box box = box_of_points(points, count);
    if (!grouped && count <= GROUP_SIZE)
        *SCRATCH_PUSH(scratch, attraction->groups) = (Group){box, first, count};
    size_t place = attraction->cells.count;
    *SCRATCH_PUSH(scratch, attraction->cells) = (Cell){0};

    double mass = 0;
    Vec2 moment = {0, 0}, size = vec2_sub(box.high, box.low);
    if (count <= LEAF_SIZE) {
        for (const Point *point = points; point < points + count; point++) {
            mass += point->mass;
            moment = vec2_add_scaled(moment, vec2_sub(point_position(point), box.low), point->mass);
        }
    } else {
        Vec2 middle = vec2_lerp(box.low, box.high, 0.5);
        int axis = size.y > size.x;
        uint32_t below =
            depth < MAX_DEPTH ? partition(points, count, axis, axis ? middle.y : middle.x) : 0;
        if (below == 0 || below == count) below = count / 2;
        for (int side = 0; side < 2; side++) {
            size_t child = attraction->cells.count;
            build_cell(attraction, side ? first + below : first, side ? count - below : below,
                       depth + 1, count <= GROUP_SIZE);
            const Cell *cell = &attraction->cells.items[child];
            mass += cell->mass;
            moment = vec2_add_scaled(moment, vec2_sub(cell->centre, box.low), cell->mass);
        }
    }
    Vec2 centre = vec2_scale(moment, mass > 0 ? 1 / mass : 0);
    Vec2 corner = {greater(centre.x, size.x - centre.x), greater(centre.y, size.y - centre.y)};
    double angle = attraction->point_count > MANY ? OPENING_ANGLE_OF_MANY : OPENING_ANGLE;
    // Points that coincide pull as one from anywhere, which keeps a heap of them from being slow.
    double clearance = vec2_is_zero(size) || mass == 0 ? 0 : vec2_length2(corner) / (angle * angle);
    attraction->cells.items[place] =
        (Cell){vec2_add(box.low, centre),        mass, clearance, first, count,
               (uint32_t)attraction->cells.count};
}

typedef ARRAY(PointMass) Sources;

// Positions count from `origin`, and masses are shares of the total, so that floats hold them.
static void gather_sources(const Attraction *attraction, const Group *group, Vec2 origin,
                           Scratch *scratch, Sources *sources) {
    Vec2 half = vec2_sub(group->box.high, origin);
    double unit = 1 / attraction->total_mass;
    size_t count = 0;
    for (uint32_t place = 0; place < attraction->cells.count;) {
        const Cell *cell = &attraction->cells.items[place++];
        Vec2 offset = vec2_sub(cell->centre, origin);
        Vec2 outside = {positive_part(fabs(offset.x) - half.x),
                        positive_part(fabs(offset.y) - half.y)};
        SCRATCH_RESERVE(scratch, *sources, count + LEAF_SIZE);
        if (vec2_length2(outside) >= cell->clearance) {
            sources->items[count] =
                (PointMass){(float)offset.x, (float)offset.y, (float)(cell->mass * unit)};
            count += cell->mass > 0;
            place = cell->next;
        } else if (cell->count <= LEAF_SIZE) {
            const Point *points = attraction->points + cell->first;
            for (const Point *point = points; point < points + cell->count; point++) {
                sources->items[count] =
                    (PointMass){(float)(point->at[0] - origin.x), (float)(point->at[1] - origin.y),
                                (float)(point->mass * unit)};
                count += point->mass > 0;
            }
        }
    }
    sources->count = count;
}

static void pull_groups(void *context, uint32_t task) {
    const Attraction *attraction = context;
    Workspace *workspace = attraction->step->workspace;
    const WorldSettings *settings = &attraction->step->world->settings;
    float softening = (float)(settings->softening * settings->softening + LEAST_SQUARE);
    double strength = settings->gravitational_constant * attraction->total_mass;
    Sources sources = {0};
    size_t count = attraction->groups.count;
    const Group *end = attraction->groups.items + count * (task + 1) / attraction->tasks;
    for (const Group *group = attraction->groups.items + count * task / attraction->tasks;
         group < end; group++) {
        Vec2 origin = vec2_lerp(group->box.low, group->box.high, 0.5);
        gather_sources(attraction, group, origin, &workspace->task_scratch[task], &sources);
        const Point *points = attraction->points + group->first;
        float x[GROUP_SIZE] = {0}, y[GROUP_SIZE] = {0}, ax[GROUP_SIZE], ay[GROUP_SIZE];
        for (uint32_t i = 0; i < group->count; i++) {
            x[i] = (float)(points[i].at[0] - origin.x);
            y[i] = (float)(points[i].at[1] - origin.y);
        }
        integrate_kernels(workspace->wide_lanes)
            ->attract(&(Pulled){x, y, ax, ay, group->count}, sources.items, sources.count,
                      softening);
        for (uint32_t i = 0; i < group->count; i++)
            attraction->pulls[points[i].index] = (Vec2){ax[i] * strength, ay[i] * strength};
    }
}

const Vec2 *attraction_compute(Step *step) {
    const World *world = step->world;
    Attraction attraction = {step, SCRATCH_ARRAY(step->scratch, Point, world->details.count),
                             .pulls = SCRATCH_ARRAY(step->scratch, Vec2, world->details.limit)};
    uint32_t source_count = 0;
    for (uint32_t index = 0; index < world->details.limit; index++) {
        const Body *body = &world->bodies[index];
        if (!(body->flags & BODY_ALIVE)) continue;
        Vec2 middle = vec2_add_scaled(body->position, body->velocity, step->dt / 2);
        double mass = body->flags & BODY_ATTRACTS ? world_detail(world, index)->mass : 0;
        attraction.points[attraction.point_count++] = (Point){{middle.x, middle.y}, mass, index};
        attraction.total_mass += mass;
        source_count += mass > 0;
    }
    if (source_count == 0) return NULL;
    if (source_count <= FEW_SOURCES ||
        (uint64_t)source_count * attraction.point_count <= FEW_PULLS) {
        sum_directly(&attraction, source_count);
        return attraction.pulls;
    }
    SCRATCH_RESERVE(step->scratch, attraction.cells, attraction.point_count / 2);
    build_cell(&attraction, 0, attraction.point_count, 0, false);
    attraction.tasks = (uint32_t)lesser((double)attraction.groups.count / GROUPS_PER_TASK + 1,
                                        4.0 * jobs_thread_count(step->workspace->jobs));
    if (attraction.tasks > WORKSPACE_MAX_TASKS) attraction.tasks = WORKSPACE_MAX_TASKS;
    jobs_run(step->workspace->jobs, attraction.tasks, pull_groups, &attraction);
    return attraction.pulls;
}
