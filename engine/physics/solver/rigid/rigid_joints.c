#include "physics/solver/rigid/rigid_joints.h"

#include "physics/solver/colouring.h"

// A lock is a spring of this many radians a substep, with this damping ratio. Past 1.4 radians, a
// long chain would shake; see PAIR_TUNING in manifold_contacts.c.
#define LOCK_STIFFNESS 1.1F
#define LOCK_DAMPING 4.0F
// An error of position is removed at no more than this many times a joint's size a second.
#define PULL_RATE 60
// As a share of the thickness; see motor_most_by_default.
#define STALL_GAP 0.02
// The most radians that a spring goes through in a substep, at rest and in any pose. Several may
// share a body.
#define SPRING_LIMIT 0.35
#define POSED_SPRING_LIMIT 0.7

// A dragged point is pulled at up to this many pixels a second squared, and its body's spin decays
// at this rate a second.
#define DRAG_PULL 60000.0
#define DRAG_SPIN_DAMPING 8.0

typedef enum JointRole {
    ROLE_WHOLE,       // all of a joint but a wheel's motor
    ROLE_WHEEL_MOTOR, // the rest of a wheel
    ROLE_DRAG_X,
    ROLE_DRAG_Y,
    ROLE_DRAG_SPIN,
} JointRole;

struct JointRecord {
    uint32_t solver_a, solver_b;
    uint32_t joint; // NO_INDEX for a drag
    JointRole role;
};

// One end of a constraint. What is fixed has no inverse mass.
typedef struct AnchorFrame {
    Vec2 point, arm;
    double angle, radius;
    double inverse_mass, turning;
} AnchorFrame;

// What goes into a lane of a JointBatch, in the joint's own units.
typedef struct JointSetup {
    AnchorFrame a, b;
    Vec2 axis;
    double angle;
    bool is_pin, locks_point, locks_angle, follows_anchors;
    double low, high;
    double motor_speed, motor_most;
    bool motor_beats_spring;
    double rest, hertz, damping_ratio;
    double decay; // of the speed, at a rate a second
    float warm_starts[3];
} JointSetup;

static const JointSetup UNDRIVEN = {.low = -JOINT_UNBOUNDED, .high = JOINT_UNBOUNDED};

static bool is_dynamic(const Solver *solver, BodyId body) {
    return body.generation && solver->solver_index[body.index] < solver->dynamic_count;
}

static uint32_t solver_body_at(Solver *solver, BodyId body) {
    if (body.generation) return solver_body_of(solver, body.index);
    return solver_add_fixed_body(solver, (Vec2){0, 0}, 0);
}

static void add_record(Solver *solver, JointSet *set, BodyId a, BodyId b, uint32_t joint,
                       JointRole role) {
    JointRecord record = {.solver_a = solver_body_at(solver, a), .joint = joint, .role = role};
    record.solver_b = solver_body_at(solver, b);
    *SCRATCH_PUSH(solver->step->scratch, set->records) = record;
}

static void list_records(Solver *solver) {
    const World *world = solver->step->world;
    for (uint32_t index = 0; index < world->joints.limit; index++) {
        const Joint *joint = world_joint(world, index);
        BodyId a = joint->def.a.body;
        BodyId b = joint->def.b.body;
        if (!slot_in_use(&joint->slot) || !(is_dynamic(solver, a) || is_dynamic(solver, b)) ||
            rigid_joins_centers(world, joint))
            continue;

        JointType type = joint->def.type;
        bool is_pin = type == JOINT_HINGE || type == JOINT_WELD;
        add_record(solver, is_pin ? &solver->pins : &solver->rails, a, b, index, ROLE_WHOLE);
        if (type == JOINT_WHEEL && joint->def.has_motor)
            add_record(solver, &solver->pins, a, b, index, ROLE_WHEEL_MOTOR);
    }

    BodyId held = world->drag.body;
    if (!body_alive(world, held) || !is_dynamic(solver, held)) return;
    if (!rules_hangs_from_drag(world->bodies[held.index].flags)) return;
    add_record(solver, &solver->rails, (BodyId){0}, held, NO_INDEX, ROLE_DRAG_X);
    add_record(solver, &solver->rails, (BodyId){0}, held, NO_INDEX, ROLE_DRAG_Y);
    add_record(solver, &solver->pins, (BodyId){0}, held, NO_INDEX, ROLE_DRAG_SPIN);
}

// `anchor` is in the body's own frame.
static inline AnchorFrame frame_on_body(const Solver *solver, BodyId id, Vec2 anchor) {
    const World *world = solver->step->world;
    const Body *body = &world->bodies[id.index];
    const BodyDetail *detail = world_detail(world, id.index);
    const BodyExtra *extra = world_extra(world, id.index);
    if (extra->shape) anchor = vec2_sub(anchor, extra->center);

    Vec2 arm = vec2_rotate(anchor, extra->rotation);
    return (AnchorFrame){.point = vec2_add(body->position, arm),
                         .arm = arm,
                         .angle = detail->angle,
                         .radius = body->radius,
                         .inverse_mass = is_dynamic(solver, id) ? 1 / detail->mass : 0,
                         .turning = rigid_turning(world, id.index)};
}

static inline AnchorFrame frame_of_end(const Solver *solver, const Joint *joint, uint32_t side) {
    const JointEnd *end = joint_end(joint, side);
    if (!end->body.generation) return (AnchorFrame){.point = end->point, .radius = 1};
    return frame_on_body(solver, end->body, end->anchored ? joint->anchors[side] : (Vec2){0, 0});
}

// A scene may set a body's angle to one that differs by whole turns. That is no error to remove.
static double nearest_branch(double angle, double low, double high) {
    if (high - low >= MATHS_TAU || (angle > low - 1 && angle < high + 1)) return angle;
    double middle = (low + high) / 2;
    return middle + remainder(angle - middle, MATHS_TAU);
}

static void set_up_distance(const JointDef *def, JointSetup *setup) {
    Vec2 offset = vec2_sub(setup->b.point, setup->a.point);
    setup->axis = direction_or_any(offset, vec2_length(offset), 0);
    setup->follows_anchors = true;
    setup->rest = def->length;
    if (def->type != JOINT_SPRING) {
        setup->high = def->length;
        setup->hertz = 0;
    }
    if (def->type == JOINT_ROD) setup->low = def->length;
}

// A motor with no limit of its own must still stall at a wall, or it would drive its body through.
// It gets the force that would open the joint by a small share of the thinner body's thickness.
static double motor_most_by_default(const Solver *solver, const JointDef *def,
                                    const JointSetup *setup) {
    const BodyId bodies[2] = {def->a.body, def->b.body};
    const AnchorFrame *ends[2] = {&setup->a, &setup->b};
    double thickness = NEVER;
    double lever = 0;
    for (int side = 0; side < 2; side++) {
        if (ends[side]->inverse_mass == 0) continue;
        thickness = lesser(thickness, rigid_thickness(solver->step->world, bodies[side].index));
        lever = greater(lever, ends[side]->radius + vec2_length(ends[side]->arm));
    }

    double rate = LOCK_STIFFNESS / solver->spring_h;
    double force =
        STALL_GAP * thickness * rate * rate / (setup->a.inverse_mass + setup->b.inverse_mass);
    return def->type == JOINT_SLIDER ? force : force * lever;
}

static void set_up_motor(const Solver *solver, const JointDef *def, JointSetup *setup) {
    if (!def->has_motor) return;
    setup->motor_speed = def->motor_speed;
    setup->motor_most =
        isfinite(def->motor_most) ? def->motor_most : motor_most_by_default(solver, def, setup);
    setup->motor_beats_spring = !isfinite(def->motor_most);
}

static inline void set_up_joint(const Solver *solver, const JointRecord *record,
                                JointSetup *setup) {
    const World *world = solver->step->world;
    const Joint *joint = world_joint(world, record->joint);
    const JointDef *def = &joint->def;
    setup->a = frame_of_end(solver, joint, 0);
    setup->b = frame_of_end(solver, joint, 1);
    if (record->role == ROLE_WHEEL_MOTOR) {
        set_up_motor(solver, def, setup);
        setup->warm_starts[2] = joint->warm_starts[3];
        return;
    }

    memcpy(setup->warm_starts, joint->warm_starts, sizeof setup->warm_starts);
    setup->hertz = def->hertz;
    setup->damping_ratio = def->damping;
    if (joint_holds_a_distance(def->type)) {
        set_up_distance(def, setup);
        return;
    }

    setup->locks_point = true;
    setup->angle = setup->b.angle - setup->a.angle - joint->rest_angle;
    if (def->has_limits || def->type == JOINT_WELD) {
        setup->low = def->has_limits ? def->low : 0;
        setup->high = def->has_limits ? def->high : 0;
    }
    if (def->type != JOINT_WHEEL) set_up_motor(solver, def, setup);
    if (def->type == JOINT_HINGE || def->type == JOINT_WELD) {
        setup->angle = nearest_branch(setup->angle, setup->low, setup->high);
        return;
    }

    BodyId a = def->a.body;
    setup->axis = a.generation ? vec2_rotate(joint->axis, world_extra(world, a.index)->rotation)
                               : joint->axis;
    setup->locks_angle = def->type == JOINT_SLIDER;
    setup->angle = setup->locks_angle ? nearest_branch(setup->angle, 0, 0) : 0;
}

// The point goes to its target within the step, but no faster than it could stop there.
static void set_up_drag(const Solver *solver, JointRole role, JointSetup *setup) {
    const Drag *drag = &solver->step->world->drag;
    setup->b = frame_on_body(solver, drag->body, drag->grip);
    setup->a = (AnchorFrame){.point = setup->b.point, .radius = 1};
    if (role == ROLE_DRAG_SPIN) {
        setup->decay = DRAG_SPIN_DAMPING;
        return;
    }

    Vec2 way = vec2_sub(vec2_add(drag->target, drag->grip_offset), setup->b.point);
    double distance = vec2_length(way);
    double speed = lesser(distance * solver->step->inverse_dt, sqrt(DRAG_PULL * distance));
    setup->axis = role == ROLE_DRAG_X ? (Vec2){1, 0} : (Vec2){0, 1};
    setup->motor_speed = speed * vec2_dot(vec2_normalized(way), setup->axis);
    setup->motor_most = DRAG_PULL / setup->b.inverse_mass;
}

static inline void store_vec(float to[2][KERNEL_BATCH], size_t lane, Vec2 vec) {
    to[0][lane] = (float)vec.x;
    to[1][lane] = (float)vec.y;
}

// The speed that a unit of the drive's impulse gives: at rest, and at most in any pose.
typedef struct Response {
    double rest, most;
} Response;

// As drive_pin has it. `turn_a` and `turn_b` are as in JointBatch.
static Response response_of_pin(const JointSetup *setup, double turn_a, double turn_b) {
    double unlocked = turn_a + turn_b;
    if (!setup->locks_point) return (Response){.rest = unlocked, .most = unlocked};

    Vec2 a = setup->a.arm;
    Vec2 b = vec2_unrotate(setup->b.arm, maths_direction(setup->angle));
    double both = turn_a * turn_b;
    double in_line = 1 + turn_a * vec2_length2(a) + turn_b * vec2_length2(b);
    double area = vec2_cross(a, b);
    double span = vec2_length(a) + vec2_length(b);
    return (Response){
        .rest = (unlocked + both * vec2_length2(vec2_sub(a, b))) / (in_line + both * area * area),
        .most = (unlocked + both * span * span) / in_line,
    };
}

// As solve_rail has it. An arm that swings freely has no pose of rest, and counts for nothing.
static Response response_of_rail(const JointSetup *setup, double turn_a, double turn_b) {
    double most_of_b = turn_b * vec2_length2(setup->b.arm);
    if (setup->follows_anchors)
        return (Response){.rest = 1, .most = 1 + turn_a * vec2_length2(setup->a.arm) + most_of_b};

    // With the angle locked, the two turn as one.
    Vec2 arm = setup->a.arm;
    double turn = turn_a;
    if (setup->locks_angle) {
        arm = vec2_sub(arm, setup->b.arm);
        turn = turn_a > 0 ? turn_a * turn_b / (turn_a + turn_b) : 0;
        most_of_b = 0;
    }

    double along = vec2_dot(arm, setup->axis);
    double across = vec2_cross(arm, setup->axis);
    return (Response){.rest = 1 + turn * across * across / (1 + turn * along * along),
                      .most = 1 + turn * across * across + most_of_b};
}

// A spring of frequency w and damping ratio z gains -(w^2 h x + 2 z w h v) of speed in a substep,
// at rest. Its stiffness is the same in every pose: one that followed the response could be
// stretched where it is soft and let go where it is stiff, which makes energy.
static void fill_spring(JointBatch *batch, size_t lane, const JointSetup *setup, double h) {
    Response response = (setup->is_pin ? response_of_pin : response_of_rail)(
        setup, batch->turn_a[lane], batch->turn_b[lane]);
    if (!(response.rest > 0)) return;

    double limit = lesser(SPRING_LIMIT, POSED_SPRING_LIMIT * sqrt(response.rest / response.most));
    double radians = lesser(MATHS_TAU * setup->hertz * h, limit);
    double damping = 2 * setup->damping_ratio * radians + setup->decay * h;
    batch->rest[lane] = (float)setup->rest;
    batch->stiffness[lane] = (float)(radians * radians / h / response.rest);
    batch->damping[lane] = (float)(damping / response.rest);
}

static inline void fill_drive(JointBatch *batch, size_t lane, const JointSetup *setup, double h) {
    double most = setup->motor_most * h * (setup->a.inverse_mass + setup->b.inverse_mass);
    batch->low[lane] = (float)setup->low;
    batch->high[lane] = (float)setup->high;
    batch->motor_speed[lane] = (float)setup->motor_speed;
    batch->motor_most[lane] = (float)lesser(most, JOINT_UNBOUNDED);
    batch->motor_beats_spring[lane] = setup->motor_beats_spring;

    bool has_spring = setup->hertz > 0 || setup->decay > 0;
    if (has_spring) fill_spring(batch, lane, setup, h);

    bool has_drive = has_spring || most > 0 || setup->high < JOINT_UNBOUNDED;
    batch->impulse[2][lane] = has_drive ? setup->warm_starts[2] * (float)h : 0;
    batch->has_drive |= has_drive;
}

static inline void fill_lane(JointBatch *batch, size_t lane, const JointSetup *setup, float h) {
    const AnchorFrame *a = &setup->a;
    const AnchorFrame *b = &setup->b;
    double mass = 1 / (a->inverse_mass + b->inverse_mass);
    batch->share_a[lane] = (float)(a->inverse_mass * mass);
    batch->share_b[lane] = (float)(b->inverse_mass * mass);
    batch->turn_a[lane] = (float)(a->inverse_mass * mass * a->turning);
    batch->turn_b[lane] = (float)(b->inverse_mass * mass * b->turning);
    batch->radius_a[lane] = (float)a->radius;
    batch->radius_b[lane] = (float)b->radius;
    batch->inverse_radius_a[lane] = 1 / (float)a->radius;
    batch->inverse_radius_b[lane] = 1 / (float)b->radius;

    double size = a->radius + b->radius + vec2_taxicab(a->arm) + vec2_taxicab(b->arm) + setup->rest;
    batch->pull_speed[lane] = (float)(PULL_RATE * size);
    batch->locks_point[lane] = setup->locks_point;
    batch->locks_angle[lane] = setup->locks_angle;
    batch->follows_anchors[lane] = setup->follows_anchors;

    store_vec(batch->first_arm_a, lane, a->arm);
    store_vec(batch->first_arm_b, lane, b->arm);
    store_vec(batch->first_offset, lane, vec2_sub(b->point, a->point));
    store_vec(batch->first_axis, lane, setup->axis);
    batch->first_angle[lane] = (float)setup->angle;
    batch->impulse[0][lane] = setup->warm_starts[0] * h;
    batch->impulse[1][lane] = setup->warm_starts[1] * h;
    fill_drive(batch, lane, setup, h);
}

// The record in a slot, or NULL if the slot is unused.
static const JointRecord *record_in(const JointSet *set, size_t slot) {
    size_t place = set->graph.slots.record[slot] / (sizeof(JointRecord) / sizeof(float));
    return place < set->records.count ? &set->records.items[place] : NULL;
}

// The colours visit joints and bodies out of order. So a record's joint and bodies are asked for
// well ahead, and each BodyExtra once the pointer to it has come.
PREFETCH_INLINE void prefetch_after(const Solver *solver, const JointSet *set, size_t slot) {
    enum { FAR_AHEAD = 8, NEAR_AHEAD = 4, CACHE_LINE = 64 };
    if (slot + FAR_AHEAD >= (size_t)graph_batch_count(&set->graph) * KERNEL_BATCH) return;
    const World *world = solver->step->world;

    const JointRecord *later = record_in(set, slot + FAR_AHEAD);
    for (size_t at = 0; later && later->joint != NO_INDEX && at < sizeof(Joint); at += CACHE_LINE)
        __builtin_prefetch((const char *)world_joint(world, later->joint) + at);

    const BatchSlots *slots = &set->graph.slots;
    for (int side = 0; side < 2; side++) {
        const uint32_t *offsets = (side ? slots->b : slots->a) + slot;
        uint32_t distant = offsets[FAR_AHEAD] / BODY_FLOATS;
        uint32_t coming = offsets[NEAR_AHEAD] / BODY_FLOATS;
        if (distant < solver->dynamic_count) world_prefetch_body(world, solver->dynamic[distant]);
        if (coming < solver->dynamic_count) rigid_prefetch(world, solver->dynamic[coming]);
    }
}

// An unused lane is all zero, and so does nothing.
static void prepare_set(Solver *solver, JointSet *set, const JointKernels *kernels) {
    if (set->records.count == 0) return;
    colouring_sort_records(solver, &set->graph, set->records.items, set->records.count,
                           sizeof(JointRecord), sizeof(JointBatch));
    set->graph.system = solver_system(solver, NULL, LOCK_STIFFNESS, LOCK_DAMPING);

    JointBatch *batches = (JointBatch *)set->graph.batches;
    for (size_t slot = 0; slot < (size_t)graph_batch_count(&set->graph) * KERNEL_BATCH; slot++) {
        JointBatch *batch = &batches[slot / KERNEL_BATCH];
        prefetch_after(solver, set, slot);
        if (slot % KERNEL_BATCH == 0) *batch = (JointBatch){0};
        const JointRecord *record = record_in(set, slot);
        if (!record) continue;

        JointSetup setup = UNDRIVEN;
        setup.is_pin = set == &solver->pins;
        if (record->joint == NO_INDEX)
            set_up_drag(solver, record->role, &setup);
        else
            set_up_joint(solver, record, &setup);
        fill_lane(batch, slot % KERNEL_BATCH, &setup, solver->h);
    }
    solver_run(solver, &set->graph, kernels->prepare);
}

void rigid_joints_prepare(Solver *solver) {
    if (!solver->poses) return;
    list_records(solver);
    prepare_set(solver, &solver->pins, &solver_kernels_of(solver)->pins);
    prepare_set(solver, &solver->rails, &solver_kernels_of(solver)->rails);
}

void rigid_joints_solve(Solver *solver) {
    solver_run(solver, &solver->rails.graph, solver_kernels_of(solver)->rails.solve);
    solver_run(solver, &solver->pins.graph, solver_kernels_of(solver)->pins.solve);
}

void rigid_joints_relax(Solver *solver) {
    solver_run(solver, &solver->rails.graph, solver_kernels_of(solver)->rails.relax);
    solver_run(solver, &solver->pins.graph, solver_kernels_of(solver)->pins.relax);
}

void rigid_joints_bounce(Solver *solver) {
    solver_run(solver, &solver->rails.graph, solver_kernels_of(solver)->rails.bounce);
    solver_run(solver, &solver->pins.graph, solver_kernels_of(solver)->pins.bounce);
}

static double inverse_mass_of(const Solver *solver, uint32_t solver_index) {
    if (solver_index >= solver->dynamic_count) return 0;
    return 1 / world_detail(solver->step->world, solver->dynamic[solver_index])->mass;
}

static double inverse_mass_of_both(const Solver *solver, const JointRecord *record) {
    return inverse_mass_of(solver, record->solver_a) + inverse_mass_of(solver, record->solver_b);
}

static void measure_load(const Solver *solver, const JointRecord *record, const JointBatch *batch,
                         size_t lane) {
    if (record->role != ROLE_WHOLE) return;
    double total = vec2_length((Vec2){batch->total[0][lane], batch->total[1][lane]});
    double inverse_mass = inverse_mass_of_both(solver, record);
    world_joint(solver->step->world, record->joint)->load =
        saturate(total, PHYSICS_MAX_SPEED) / inverse_mass * solver->step->inverse_dt;
}

// An impulse beyond all reason is not kept.
static float warm_start_of(float impulse, float inverse_h) {
    return fabsf(impulse) < PHYSICS_MAX_SPEED ? impulse * inverse_h : 0;
}

static void finish_record(const Solver *solver, const JointRecord *record, const JointBatch *batch,
                          size_t lane) {
    // However slowly a motor turns, what it drives does not fall asleep.
    World *world = solver->step->world;
    uint32_t ends[2] = {record->solver_a, record->solver_b};
    for (int side = 0; side < 2; side++) {
        if (ends[side] >= solver->dynamic_count) continue;
        Body *body = &world->bodies[solver->dynamic[ends[side]]];
        body->flags |= BODY_DRIVEN;
        if (batch->motor_speed[lane] != 0) body->still_time = 0;
    }
    if (record->joint == NO_INDEX) return;

    float *warm_starts = world_joint(world, record->joint)->warm_starts;
    float inverse_h = 1 / solver->h;
    if (record->role == ROLE_WHEEL_MOTOR) {
        warm_starts[3] = warm_start_of(batch->impulse[2][lane], inverse_h);
        return;
    }
    for (int row = 0; row < 3; row++)
        warm_starts[row] = warm_start_of(batch->impulse[row][lane], inverse_h);
    measure_load(solver, record, batch, lane);
    if (batch->stiffness[lane] > 0)
        world_joint(world, record->joint)->stiffness =
            batch->stiffness[lane] * inverse_h / inverse_mass_of_both(solver, record);
}

typedef void RecordVisitor(const Solver *solver, const JointRecord *record, const JointBatch *batch,
                           size_t lane);

static inline void visit_records(const Solver *solver, const JointSet *set, RecordVisitor *visit) {
    const JointBatch *batches = (const JointBatch *)set->graph.batches;
    for (size_t slot = 0; slot < (size_t)graph_batch_count(&set->graph) * KERNEL_BATCH; slot++) {
        const JointRecord *record = record_in(set, slot);
        if (record) visit(solver, record, &batches[slot / KERNEL_BATCH], slot % KERNEL_BATCH);
    }
}

void rigid_joints_finish(Solver *solver) {
    visit_records(solver, &solver->pins, finish_record);
    visit_records(solver, &solver->rails, finish_record);
}

void rigid_joints_measure_loads(Solver *solver) {
    visit_records(solver, &solver->pins, measure_load);
    visit_records(solver, &solver->rails, measure_load);
}
