// The kernels that solve the contacts of rigid bodies. Only kernels_table.h includes this.
//
// A gather gives four neighbouring floats of each lane's item as the members a, b, c and d of a
// LaneQuad. For a SolverBody those are vx, vy, rim and pushed.
#pragma once

#include "base/simd/lane.h"
#include "physics/solver/rigid/manifold_constraint.h"

// A point rebounds if it is within so many substeps of parting from the surface.
#define REBOUND_SUBSTEPS 4

// Always a constant where it is tested, so each stage compiles to its own loop.
typedef enum ManifoldStage {
    MANIFOLD_PREPARE,
    MANIFOLD_SOLVE,
    MANIFOLD_RELAX,
    MANIFOLD_RELAX_ROLLING,
    MANIFOLD_FINISH,
    MANIFOLD_STOP,
    MANIFOLD_BOUNCE,
} ManifoldStage;

// One lane's width of a batch.
typedef struct ManifoldLanes {
    ManifoldBatch *batch;
    size_t lane;
    BatchSlots slots;
    const ConstraintSystem *system;
    LaneQuad a, b;   // the velocities
    Lane lacking[2]; // the speed of parting that each point is short of
} ManifoldLanes;

#define MANIFOLD(lanes, field) lane_load((lanes)->batch->field + (lanes)->lane)
#define MANIFOLD_SET(lanes, field, value) lane_store((lanes)->batch->field + (lanes)->lane, value)
// The four floats of the records from a field on.
#define MANIFOLD_RECORD(lanes, field)                                                              \
    ((float *)&((ManifoldContact *)(lanes)->system->records)->field)
#define MANIFOLD_GATHER(lanes, field)                                                              \
    lane_gather(MANIFOLD_RECORD(lanes, field), (lanes)->slots.record)

// How fast the two part at a point, given their velocities; or how far, given their poses.
LANE_INLINE Lane parting_at(const ManifoldLanes *lanes, LaneQuad a, LaneQuad b, int point) {
    Lane linear = (a.a - b.a) * MANIFOLD(lanes, nx) + (a.b - b.b) * MANIFOLD(lanes, ny);
    return linear + (a.c * MANIFOLD(lanes, arm_a[point]) - b.c * MANIFOLD(lanes, arm_b[point]));
}

// Applies an impulse to `a`, and its opposite to `b`, with the moments that it has about each.
LANE_INLINE void push_apart(ManifoldLanes *lanes, Lane x, Lane y, Lane moment_a, Lane moment_b) {
    lanes->a.a += x * MANIFOLD(lanes, share_a);
    lanes->a.b += y * MANIFOLD(lanes, share_a);
    lanes->a.c += moment_a * MANIFOLD(lanes, turn_a);

    lanes->b.a -= x * MANIFOLD(lanes, share_b);
    lanes->b.b -= y * MANIFOLD(lanes, share_b);
    lanes->b.c -= moment_b * MANIFOLD(lanes, turn_b);
}

LANE_INLINE void apply_normals(ManifoldLanes *lanes, Lane first, Lane second) {
    Lane sum = first + second;
    Lane moment_a = first * MANIFOLD(lanes, arm_a[0]) + second * MANIFOLD(lanes, arm_a[1]);
    Lane moment_b = first * MANIFOLD(lanes, arm_b[0]) + second * MANIFOLD(lanes, arm_b[1]);
    push_apart(lanes, sum * MANIFOLD(lanes, nx), sum * MANIFOLD(lanes, ny), moment_a, moment_b);
}

LANE_INLINE void apply_tangent(ManifoldLanes *lanes, Lane impulse) {
    push_apart(lanes, -impulse * MANIFOLD(lanes, ny), impulse * MANIFOLD(lanes, nx),
               impulse * MANIFOLD(lanes, lever_a), impulse * MANIFOLD(lanes, lever_b));
}

// Solves both points together for what they lack, and returns the change in their summed impulse.
// Solving them in turn would set a box that lands flat turning.
//
// The linear complementarity problem has four cases, by which impulses are zero. The answer without
// limits, followed by one Gauss-Seidel sweep with them, is exact in all four and takes no branch.
LANE_INLINE Lane solve_block(ManifoldLanes *lanes) {
    const Lane *lacking = lanes->lacking;
    Lane old[2] = {MANIFOLD(lanes, normal[0]), MANIFOLD(lanes, normal[1])};
    Lane coupling = MANIFOLD(lanes, coupling);
    Lane second_mass = MANIFOLD(lanes, mass[1]);

    Lane guess = MANIFOLD(lanes, block_mass) * (lacking[0] - coupling * second_mass * lacking[1]);
    Lane first = lane_max(guess, -old[0]);
    Lane second = lane_max((lacking[1] - coupling * first) * second_mass, -old[1]);
    first = lane_max((lacking[0] - coupling * second) * MANIFOLD(lanes, mass[0]), -old[0]);

    MANIFOLD_SET(lanes, normal[0], old[0] + first);
    MANIFOLD_SET(lanes, normal[1], old[1] + second);
    apply_normals(lanes, first, second);
    return first + second;
}

LANE_INLINE void prepare_masses(ManifoldLanes *lanes) {
    LaneQuad masses = MANIFOLD_GATHER(lanes, inverse_mass_a);
    Lane share_a = masses.a / (masses.a + masses.b);
    Lane share_b = masses.b / (masses.a + masses.b);
    Lane turn_a = share_a * masses.c;
    Lane turn_b = share_b * masses.d;
    MANIFOLD_SET(lanes, share_a, share_a);
    MANIFOLD_SET(lanes, share_b, share_b);
    MANIFOLD_SET(lanes, turn_a, turn_a);
    MANIFOLD_SET(lanes, turn_b, turn_b);

    // The spring's frequency is that of the mass that its point feels; a stiffer one would make a
    // stack shake. On the diagonal, it also keeps two points that nearly coincide from being
    // singular.
    LaneQuad arms = MANIFOLD_GATHER(lanes, arms_a);
    Lane first = 1 + turn_a * arms.a * arms.a + turn_b * arms.c * arms.c;
    Lane second = 1 + turn_a * arms.b * arms.b + turn_b * arms.d * arms.d;
    Lane coupling = 1 + turn_a * arms.a * arms.b + turn_b * arms.c * arms.d;
    Lane softness = lanes->system->softness * lane_max(first, second);
    MANIFOLD_SET(lanes, softness, softness);
    first += softness;
    second += softness;
    coupling = lane_select(MANIFOLD(lanes, gap[1]) < NO_POINT, coupling, lane_of(0));
    MANIFOLD_SET(lanes, arm_a[0], arms.a);
    MANIFOLD_SET(lanes, arm_a[1], arms.b);
    MANIFOLD_SET(lanes, arm_b[0], arms.c);
    MANIFOLD_SET(lanes, arm_b[1], arms.d);
    MANIFOLD_SET(lanes, mass[0], 1 / first);
    MANIFOLD_SET(lanes, mass[1], 1 / second);
    MANIFOLD_SET(lanes, coupling, coupling);
    MANIFOLD_SET(lanes, block_mass, second / (first * second - coupling * coupling));

    LaneQuad levers = MANIFOLD_GATHER(lanes, lever_a);
    Lane across = 1 + turn_a * levers.a * levers.a + turn_b * levers.b * levers.b;
    MANIFOLD_SET(lanes, lever_a, levers.a);
    MANIFOLD_SET(lanes, lever_b, levers.b);
    MANIFOLD_SET(lanes, friction, levers.c);
    MANIFOLD_SET(lanes, push_speed, levers.d);
    MANIFOLD_SET(lanes, tangent_mass, 1 / across);
}

LANE_INLINE void prepare_manifolds(ManifoldLanes *lanes) {
    LaneQuad plane = MANIFOLD_GATHER(lanes, nx);
    MANIFOLD_SET(lanes, nx, plane.a);
    MANIFOLD_SET(lanes, ny, plane.b);
    MANIFOLD_SET(lanes, gap[0], plane.c);
    MANIFOLD_SET(lanes, gap[1], plane.d);
    MANIFOLD_SET(lanes, first_gap[0], plane.c);
    MANIFOLD_SET(lanes, first_gap[1], plane.d);
    prepare_masses(lanes);

    LaneQuad warm_start = MANIFOLD_GATHER(lanes, impulses);
    float h = lanes->system->h;
    MANIFOLD_SET(lanes, normal[0], warm_start.a * h);
    MANIFOLD_SET(lanes, normal[1], warm_start.b * h);
    MANIFOLD_SET(lanes, tangent, warm_start.c * h);
    MANIFOLD_SET(lanes, total, lane_of(0));
    MANIFOLD_SET(lanes, roll, lane_of(0));
    apply_normals(lanes, warm_start.a * h, warm_start.b * h);
    apply_tangent(lanes, warm_start.c * h);

    // Over-relaxation is for passing a load on. On a first touch its overshoot would be a bounce.
    // A point that is about to touch may have a warm start already, but it still has a gap.
    LaneMask is_loaded =
        ((warm_start.a > 0) & (plane.c <= 0)) | ((warm_start.b > 0) & (plane.d <= 0));
    MANIFOLD_SET(lanes, over_relaxation,
                 lane_select(is_loaded, lane_of(lanes->system->over_relaxation), lane_of(1)));
}

// A point that is apart may close its gap within the substep and no more, which makes the contact
// speculative. One that overlaps is a damped spring.
LANE_INLINE void aim_springs(ManifoldLanes *lanes) {
    const ConstraintSystem *system = lanes->system;
    for (int point = 0; point < 2; point++) {
        Lane gap = MANIFOLD(lanes, gap[point]);
        Lane spring =
            gap * -system->bias_rate - MANIFOLD(lanes, normal[point]) * MANIFOLD(lanes, softness);
        spring = lane_min(spring, MANIFOLD(lanes, push_speed));
        Lane target = lane_select(gap > 0, gap * -system->inverse_h, spring);
        lanes->lacking[point] = (target - parting_at(lanes, lanes->a, lanes->b, point)) *
                                MANIFOLD(lanes, over_relaxation);
    }
}

// Coulomb's friction, bounded by the normal impulses of both points together.
LANE_INLINE void solve_friction(ManifoldLanes *lanes, Lane normal) {
    LaneQuad a = lanes->a;
    LaneQuad b = lanes->b;
    Lane slip = ((a.b - b.b) * MANIFOLD(lanes, nx) - (a.a - b.a) * MANIFOLD(lanes, ny)) +
                (a.c * MANIFOLD(lanes, lever_a) - b.c * MANIFOLD(lanes, lever_b));

    Lane old = MANIFOLD(lanes, tangent);
    Lane limit = MANIFOLD(lanes, friction) * normal;
    Lane tangent = lane_clamp(old - slip * MANIFOLD(lanes, tangent_mass), -limit, limit);
    MANIFOLD_SET(lanes, tangent, tangent);
    apply_tangent(lanes, tangent - old);
}

// A torque against the relative spin, bounded as friction is. Few scenes have it, so its numbers
// stay in the records.
LANE_INLINE void solve_rolling(ManifoldLanes *lanes, Lane normal) {
    LaneQuad rolls = MANIFOLD_GATHER(lanes, roll_a);
    Lane response =
        MANIFOLD(lanes, turn_a) * rolls.a * rolls.a + MANIFOLD(lanes, turn_b) * rolls.b * rolls.b;
    Lane speed = lanes->a.c * rolls.a - lanes->b.c * rolls.b;

    Lane old = MANIFOLD(lanes, roll);
    Lane limit = rolls.c * normal;
    Lane roll = lane_clamp(old - speed * lane_inverse_or_zero(response), -limit, limit);
    MANIFOLD_SET(lanes, roll, roll);
    lanes->a.c += (roll - old) * rolls.a * MANIFOLD(lanes, turn_a);
    lanes->b.c -= (roll - old) * rolls.b * MANIFOLD(lanes, turn_b);
}

// The gaps follow the poses to first order: the normal and the arms stand still for the step.
LANE_INLINE void aim_rigidly(ManifoldLanes *lanes) {
    const ConstraintSystem *system = lanes->system;
    LaneQuad pose_a = lane_gather(&system->poses->dx, lanes->slots.a);
    LaneQuad pose_b = lane_gather(&system->poses->dx, lanes->slots.b);

    for (int point = 0; point < 2; point++) {
        Lane gap = MANIFOLD(lanes, first_gap[point]) + parting_at(lanes, pose_a, pose_b, point);
        MANIFOLD_SET(lanes, gap[point], gap);
        Lane target = lane_max(gap, lane_of(0)) * -system->inverse_h;
        lanes->lacking[point] = (target - parting_at(lanes, lanes->a, lanes->b, point)) *
                                MANIFOLD(lanes, over_relaxation);
    }
}

LANE_INLINE void relax_friction(ManifoldLanes *lanes, bool rolls) {
    Lane normal = MANIFOLD(lanes, normal[0]) + MANIFOLD(lanes, normal[1]);
    MANIFOLD_SET(lanes, total, MANIFOLD(lanes, total) + normal);
    if (rolls) solve_rolling(lanes, normal);
    solve_friction(lanes, normal);
}

// Also counts the pushes on each body. An impulse beyond all reason is not kept.
LANE_INLINE void finish_manifolds(ManifoldLanes *lanes) {
    Lane total = MANIFOLD(lanes, total);
    LaneMask is_sound = total < (float)PHYSICS_MAX_SPEED;
    Lane scale = lane_of(lanes->system->inverse_h);
    Lane zero = lane_of(0);
    LaneQuad results = {
        .a = lane_select(is_sound, MANIFOLD(lanes, normal[0]) * scale, zero),
        .b = lane_select(is_sound, MANIFOLD(lanes, normal[1]) * scale, zero),
        .c = lane_select(is_sound, MANIFOLD(lanes, tangent) * scale, zero),
        .d = lane_select(is_sound, total, lane_of(PHYSICS_MAX_SPEED)),
    };
    lane_scatter(MANIFOLD_RECORD(lanes, impulses), lanes->slots.record, results);

    LaneMask pushed =
        (results.d > 0) | (MANIFOLD(lanes, first_gap[0]) < 0) | (MANIFOLD(lanes, first_gap[1]) < 0);
    lanes->a.d += lane_select(pushed, lane_of(1), zero);
    lanes->b.d += lane_select(pushed, lane_of(1), zero);
}

// Newton's law, which sets the speed of parting, can add energy where several things meet at once.
// So Poisson's bounds it: a rebound's impulse is at most `bounce` times that which stopped it.
// Takes back what `total` has over that, and returns the change.
LANE_INLINE Lane bound_rebound(ManifoldLanes *lanes, Lane total, LaneMask rebounds) {
    Lane most = (1 + MANIFOLD_GATHER(lanes, rolling).d) * MANIFOLD(lanes, total);
    Lane normals[2] = {MANIFOLD(lanes, normal[0]), MANIFOLD(lanes, normal[1])};
    Lane sum = normals[0] + normals[1];
    Lane excess = lane_select(rebounds, lane_clamp(total - most, lane_of(0), sum), lane_of(0));

    Lane share = excess * lane_inverse_or_zero(sum);
    MANIFOLD_SET(lanes, normal[0], normals[0] * (1 - share));
    MANIFOLD_SET(lanes, normal[1], normals[1] * (1 - share));
    apply_normals(lanes, normals[0] * -share, normals[1] * -share);
    return -excess;
}

LANE_INLINE void bounce_manifolds(ManifoldLanes *lanes, bool only_stops) {
    const ConstraintSystem *system = lanes->system;
    LaneQuad rebounds = MANIFOLD_GATHER(lanes, rebounds);
    LaneMask has_met = MANIFOLD(lanes, total) > 0;

    for (int point = 0; point < 2; point++) {
        Lane gap = MANIFOLD(lanes, gap[point]);
        Lane rebound = point == 0 ? rebounds.a : rebounds.b;
        LaneMask bounces = has_met & (gap < rebound * (REBOUND_SUBSTEPS * system->h));
        Lane target = lane_select(bounces, only_stops ? lane_of(0) : rebound,
                                  lane_max(gap, lane_of(0)) * -system->inverse_h);
        lanes->lacking[point] = target - parting_at(lanes, lanes->a, lanes->b, point);
    }

    LaneQuad results = MANIFOLD_GATHER(lanes, impulses);
    results.d += solve_block(lanes);
    if (only_stops)
        MANIFOLD_SET(lanes, total, results.d);
    else
        results.d += bound_rebound(lanes, results.d, rebounds.a + rebounds.b > 0);
    lane_scatter(MANIFOLD_RECORD(lanes, impulses), lanes->slots.record, results);
}

// Loads the velocities. Solving and relaxing then find what the points lack, and any other stage
// does all its work.
LANE_INLINE void begin_stage(ManifoldLanes *lanes, ManifoldStage stage) {
    lanes->a = lane_gather(&lanes->system->bodies->vx, lanes->slots.a);
    lanes->b = lane_gather(&lanes->system->bodies->vx, lanes->slots.b);
    switch (stage) {
    case MANIFOLD_PREPARE: prepare_manifolds(lanes); break;
    case MANIFOLD_SOLVE: aim_springs(lanes); break;
    case MANIFOLD_FINISH: finish_manifolds(lanes); break;
    case MANIFOLD_STOP: bounce_manifolds(lanes, true); break;
    case MANIFOLD_BOUNCE: bounce_manifolds(lanes, false); break;
    default: aim_rigidly(lanes); break;
    }
}

#define FOR_GROUP(i, size) _Pragma("GCC unroll 2") for (size_t i = 0; (i) < (size); (i)++)

// A stage is one chain of dependent instructions, too long for a CPU to look past. So two lanes'
// widths, which share no dynamic body, take each of its parts in turn.
LANE_INLINE void run_group(ManifoldLanes *group, size_t size, ManifoldStage stage) {
    bool relaxes = stage == MANIFOLD_RELAX || stage == MANIFOLD_RELAX_ROLLING;
    FOR_GROUP(i, size) begin_stage(&group[i], stage);
    if (relaxes || stage == MANIFOLD_SOLVE) FOR_GROUP(i, size) solve_block(&group[i]);
    if (relaxes) FOR_GROUP(i, size) relax_friction(&group[i], stage == MANIFOLD_RELAX_ROLLING);

    FOR_GROUP(i, size) {
        lane_scatter(&group->system->bodies->vx, group[i].slots.a, group[i].a);
        lane_scatter(&group->system->bodies->vx, group[i].slots.b, group[i].b);
    }
}

LANE_INLINE ManifoldLanes lanes_at(BatchSlots slots, ManifoldBatch *batches, size_t slot,
                                   const ConstraintSystem *system) {
    return (ManifoldLanes){.batch = &batches[slot / KERNEL_BATCH],
                           .lane = slot % KERNEL_BATCH,
                           .slots = slots_after(slots, slot),
                           .system = system};
}

LANE_INLINE void run_manifold_stage(const BatchSlots *slots, ManifoldBatch *batches, uint32_t count,
                                    const ConstraintSystem *shared, ManifoldStage stage) {
    // A local copy cannot be changed by a store to a batch, so it stays in registers.
    const ConstraintSystem system = *shared;
    const BatchSlots first_slots = *slots;
    size_t end = (size_t)count * KERNEL_BATCH;
    size_t slot = 0;

    for (; slot + LANE_WIDTH < end; slot += 2 * LANE_WIDTH) {
        ManifoldLanes group[2] = {lanes_at(first_slots, batches, slot, &system),
                                  lanes_at(first_slots, batches, slot + LANE_WIDTH, &system)};
        run_group(group, 2, stage);
    }
    if (slot < end) {
        ManifoldLanes last = lanes_at(first_slots, batches, slot, &system);
        run_group(&last, 1, stage);
    }
}

#define MANIFOLD_KERNEL(name, stage)                                                               \
    static void name(const BatchSlots *slots, void *batches, uint32_t count,                       \
                     const ConstraintSystem *system) {                                             \
        run_manifold_stage(slots, batches, count, system, stage);                                  \
    }

MANIFOLD_KERNEL(manifolds_prepare, MANIFOLD_PREPARE)
MANIFOLD_KERNEL(manifolds_solve, MANIFOLD_SOLVE)
MANIFOLD_KERNEL(manifolds_relax, MANIFOLD_RELAX)
MANIFOLD_KERNEL(manifolds_relax_rolling, MANIFOLD_RELAX_ROLLING)
MANIFOLD_KERNEL(manifolds_finish, MANIFOLD_FINISH)
MANIFOLD_KERNEL(manifolds_stop, MANIFOLD_STOP)
MANIFOLD_KERNEL(manifolds_bounce, MANIFOLD_BOUNCE)
