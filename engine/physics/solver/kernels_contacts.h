// The kernels that solve contacts between bodies. Only kernels_table.h includes this.
//
// A gather gives four neighbouring floats of each lane's item as the members a, b, c and d of a
// LaneQuad. For a SolverBody those are vx, vy, rim and pushed.
#pragma once

#include "base/simd/lane.h"
#include "physics/solver/kernels.h"

// Always a constant where it is tested, so each stage compiles to its own loop.
typedef enum ContactStage { STAGE_PREPARE, STAGE_SOLVE, STAGE_RELAX, STAGE_FINISH } ContactStage;

// How many batches ahead memory is asked for.
enum { BATCHES_AHEAD = 8, PAIRS_AHEAD = 4 };

_Static_assert(sizeof(SolverMaterial) == sizeof(SolverBody) &&
                   2 * sizeof(Displacement) == sizeof(SolverBody),
               "one offset in BatchSlots serves for all three");

LANE_INLINE PairContact *pairs_of(const ConstraintSystem *system) {
    return system->records;
}

// Asks for the cache lines that a stage reads of a later batch, if there is one.
LANE_INLINE void prefetch_batch(const ContactBatch *batches, size_t number, size_t count,
                                ContactStage stage) {
    size_t later = number + BATCHES_AHEAD < count ? number + BATCHES_AHEAD : number;
    const ContactBatch *batch = &batches[later];

    __builtin_prefetch(batch->nx);
    __builtin_prefetch(batch->share_a);
    __builtin_prefetch(batch->normal);
    if (stage <= STAGE_SOLVE) __builtin_prefetch(batch->push_speed);
    if (stage == STAGE_SOLVE) return;
    __builtin_prefetch(batch->tangent);
    __builtin_prefetch(batch->first_gap);
}

LANE_INLINE void prefetch_pairs(const ConstraintSystem *system, BatchSlots slots, size_t number,
                                size_t count) {
    size_t later = number + PAIRS_AHEAD < count ? number + PAIRS_AHEAD : number;
    const uint32_t *offsets = slots.record + later * KERNEL_BATCH;
#pragma GCC unroll 8
    for (int lane = 0; lane < KERNEL_BATCH; lane++)
        __builtin_prefetch(&pairs_of(system)->nx + offsets[lane]);
}

// The share of a tangential impulse that goes to a rim. A disc has I = m r^2 / 2, so its rim takes
// twice what its centre does. The share of a side that cannot turn is negated, which gives 0.
LANE_INLINE Lane rim_share(const float *shares) {
    return lane_load(shares) + lane_abs(lane_load(shares));
}

// Adds an impulse to the velocities `a` and `b`, and stores them in the solver bodies.
LANE_INLINE void apply_impulse(BatchSlots slots, const ContactBatch *batch, size_t lane,
                               float *bodies, LaneQuad a, LaneQuad b, Lane normal, Lane tangent) {
    Lane nx = lane_load(batch->nx + lane);
    Lane ny = lane_load(batch->ny + lane);
    Lane x = normal * nx - tangent * ny;
    Lane y = normal * ny + tangent * nx;

    Lane share_a = lane_abs(lane_load(batch->share_a + lane));
    Lane share_b = lane_abs(lane_load(batch->share_b + lane));
    a.a += x * share_a;
    a.b += y * share_a;
    a.c -= tangent * rim_share(batch->share_a + lane);
    b.a -= x * share_b;
    b.b -= y * share_b;
    b.c -= tangent * rim_share(batch->share_b + lane);

    lane_scatter(bodies, slots.a, a);
    lane_scatter(bodies, slots.b, b);
}

// Leaves `pushed` at zero, as it is until the last stage, which saves its shuffles.
LANE_INLINE LaneQuad gather_velocities(const float *bodies, const uint32_t *offsets) {
    LaneQuad body = lane_gather(bodies, offsets);
    return (LaneQuad){.a = body.a, .b = body.b, .c = body.c};
}

LANE_INLINE LaneQuad gather_displacements(const Displacement *all, const uint32_t *offsets) {
    return lane_gather_two(all, offsets, sizeof(Displacement) / BODY_FLOATS);
}

LANE_INLINE void mix_materials(BatchSlots slots, ContactBatch *batch, size_t lane,
                               const ConstraintSystem *system) {
    // inverse_mass, grip, push_speed, turns
    LaneQuad a = lane_gather(&system->materials->inverse_mass, slots.a);
    LaneQuad b = lane_gather(&system->materials->inverse_mass, slots.b);

    Lane inverse_mass = a.a + b.a;
    lane_store(batch->share_a + lane, a.a / inverse_mass * a.d);
    lane_store(batch->share_b + lane, b.a / inverse_mass * b.d);
    lane_store(batch->friction + lane, a.b * b.b);
    lane_store(batch->push_speed + lane, lane_min(a.c, b.c));
}

LANE_INLINE void prepare_lanes(BatchSlots slots, ContactBatch *batch, size_t lane,
                               const ConstraintSystem *system) {
    mix_materials(slots, batch, lane, system);

    // nx, ny, gap, normal; then tangent
    LaneQuad pair = lane_gather(&pairs_of(system)->nx, slots.record);
    LaneQuad rest = lane_gather_two(&pairs_of(system)->tangent, slots.record, sizeof(float));
    Lane normal = pair.d * system->h;
    Lane tangent = rest.a * system->h;
    lane_store(batch->nx + lane, pair.a);
    lane_store(batch->ny + lane, pair.b);
    lane_store(batch->first_gap + lane, pair.c);
    lane_store(batch->gap + lane, pair.c);
    lane_store(batch->normal + lane, normal);
    lane_store(batch->tangent + lane, tangent);
    lane_store(batch->total + lane, lane_of(0));

    // The warm start.
    float *bodies = &system->bodies->vx;
    LaneQuad a = gather_velocities(bodies, slots.a);
    LaneQuad b = gather_velocities(bodies, slots.b);
    apply_impulse(slots, batch, lane, bodies, a, b, normal, tangent);
}

static void prepare(const BatchSlots *all, void *untyped, uint32_t count,
                    const ConstraintSystem *shared) {
    ContactBatch *batches = untyped;
    // Copies, which the compiler knows that no store can change.
    const ConstraintSystem system = *shared;
    BatchSlots slots = *all;

    for (size_t number = 0; number < count; number++) {
        prefetch_batch(batches, number, count, STAGE_PREPARE);
        prefetch_pairs(&system, *all, number, count);
        for (size_t lane = 0; lane < KERNEL_BATCH; lane += LANE_WIDTH) {
            prepare_lanes(slots, &batches[number], lane, &system);
            slots = slots_after(slots, LANE_WIDTH);
        }
    }
}

// What a lane of contacts needs of its solver bodies.
typedef struct ContactSides {
    LaneQuad a, b;
    Lane gap;
} ContactSides;

LANE_INLINE ContactSides gather_sides(BatchSlots slots, const ContactBatch *batch, size_t lane,
                                      const ConstraintSystem *system, ContactStage stage) {
    // Nothing has moved since the gap was last stored, and without friction no rim is needed.
    const float *bodies = &system->bodies->vx;
    if (stage == STAGE_SOLVE) {
        return (ContactSides){.a = lane_gather_two(bodies, slots.a, sizeof(float)),
                              .b = lane_gather_two(bodies, slots.b, sizeof(float)),
                              .gap = lane_load(batch->gap + lane)};
    }

    LaneQuad moved_a = gather_displacements(system->displacements, slots.a);
    LaneQuad moved_b = gather_displacements(system->displacements, slots.b);
    Lane parted = (moved_a.a - moved_b.a) * lane_load(batch->nx + lane) +
                  (moved_a.b - moved_b.b) * lane_load(batch->ny + lane);
    Lane gap = lane_load(batch->first_gap + lane) + parted;

    if (stage == STAGE_FINISH) {
        return (ContactSides){
            .a = lane_gather(bodies, slots.a), .b = lane_gather(bodies, slots.b), .gap = gap};
    }
    return (ContactSides){.a = gather_velocities(bodies, slots.a),
                          .b = gather_velocities(bodies, slots.b),
                          .gap = gap};
}

// Solves with a bias, and without friction. A gap is a speculative contact, which may just close
// within the substep; an overlap is a soft constraint.
LANE_INLINE void solve_lanes(BatchSlots slots, ContactBatch *batch, size_t lane,
                             const ConstraintSystem *system, ContactSides sides) {
    Lane nx = lane_load(batch->nx + lane);
    Lane ny = lane_load(batch->ny + lane);
    Lane speed = (sides.a.a - sides.b.a) * nx + (sides.a.b - sides.b.b) * ny;
    Lane old_normal = lane_load(batch->normal + lane);

    LaneMask apart = sides.gap > 0;
    Lane bias = sides.gap * -system->bias_rate - old_normal * system->softness;
    bias = lane_min(bias, lane_load(batch->push_speed + lane));
    Lane target = lane_select(apart, sides.gap * -system->inverse_h, bias);
    Lane mass_scale = lane_select(apart, lane_of(1), lane_of(1 / (1 + system->softness)));
    Lane normal = lane_max(old_normal + mass_scale * (target - speed), lane_of(0));
    lane_store(batch->normal + lane, normal);

    Lane x = (normal - old_normal) * nx;
    Lane y = (normal - old_normal) * ny;
    Lane share_a = lane_abs(lane_load(batch->share_a + lane));
    Lane share_b = lane_abs(lane_load(batch->share_b + lane));
    LaneQuad a = {.a = sides.a.a + x * share_a, .b = sides.a.b + y * share_a};
    LaneQuad b = {.a = sides.b.a - x * share_b, .b = sides.b.b - y * share_b};
    lane_scatter_two(&system->bodies->vx, slots.a, a);
    lane_scatter_two(&system->bodies->vx, slots.b, b);
}

// Counts the pushes on each body, and writes the warm starts and totals to the pairs.
LANE_INLINE void finish_lanes(BatchSlots slots, const ContactBatch *batch, size_t lane,
                              const ConstraintSystem *system, ContactSides *sides, Lane normal,
                              Lane tangent) {
    Lane zero = lane_of(0);
    Lane total = lane_load(batch->total + lane) + normal;
    Lane gap = lane_load(batch->first_gap + lane);

    LaneMask pushed = (total != 0) | (gap < 0);
    Lane count = lane_select(pushed, lane_of(1), zero);
    sides->a.d += count;
    sides->b.d += count;

    // An impulse beyond the speed limit, or NaN, is not kept. Minus zero marks a pair that was not
    // pushed; see warm_start_was_pushed.
    LaneMask sound = total < (float)PHYSICS_MAX_SPEED;
    Lane kept_normal = lane_select(sound, lane_abs(normal) * system->inverse_h, zero);
    LaneQuad result = {
        .a = gap,
        .b = lane_select(pushed, kept_normal, -zero),
        .c = lane_select(sound, tangent * system->inverse_h, zero),
        .d = lane_select(sound, total, lane_of(PHYSICS_MAX_SPEED)),
    };
    lane_scatter(&pairs_of(system)->gap, slots.record, result);
}

// Solves rigidly and without a bias, and with Coulomb friction.
LANE_INLINE void relax_lanes(BatchSlots slots, ContactBatch *batch, size_t lane,
                             const ConstraintSystem *system, ContactSides sides,
                             ContactStage stage) {
    Lane zero = lane_of(0);
    Lane nx = lane_load(batch->nx + lane);
    Lane ny = lane_load(batch->ny + lane);
    Lane vx = sides.a.a - sides.b.a;
    Lane vy = sides.a.b - sides.b.b;

    Lane old_normal = lane_load(batch->normal + lane);
    Lane target = lane_max(sides.gap, zero) * -system->inverse_h;
    Lane normal = lane_max(old_normal + (target - (vx * nx + vy * ny)), zero);

    // A disc's normal passes through its centre, so the two directions do not affect each other.
    Lane old_tangent = lane_load(batch->tangent + lane);
    Lane slip = (vy * nx - vx * ny) - (sides.a.c + sides.b.c);
    Lane response = 1 + rim_share(batch->share_a + lane) + rim_share(batch->share_b + lane);
    Lane limit = lane_load(batch->friction + lane) * normal;
    Lane tangent = old_tangent - slip * (1 / response);
    tangent = lane_max(lane_min(tangent, limit), -limit);

    if (stage == STAGE_FINISH) {
        finish_lanes(slots, batch, lane, system, &sides, normal, tangent);
    } else {
        lane_store(batch->normal + lane, normal);
        lane_store(batch->tangent + lane, tangent);
        lane_store(batch->gap + lane, sides.gap);
        lane_store(batch->total + lane, lane_load(batch->total + lane) + normal);
    }

    apply_impulse(slots, batch, lane, &system->bodies->vx, sides.a, sides.b, normal - old_normal,
                  tangent - old_tangent);
}

// A batch is taken in parts of LANE_WIDTH. No two share a solver body, so each part's bodies are
// gathered while the part before is solved.
LANE_INLINE void run_stage(BatchSlots slots, ContactBatch *batches, uint32_t count,
                           const ConstraintSystem *shared, ContactStage stage) {
    if (count == 0) return;
    const ConstraintSystem system = *shared;
    const size_t parts = KERNEL_BATCH / LANE_WIDTH;
    const size_t last = count * parts - 1;

    ContactSides sides = gather_sides(slots, batches, 0, &system, stage);
    for (size_t part = 0; part <= last; part++) {
        prefetch_batch(batches, part / parts, count, stage);
        if (stage == STAGE_FINISH) prefetch_pairs(&system, slots, part / parts, count);

        size_t next = part + (part < last);
        BatchSlots next_slots = slots_after(slots, next * LANE_WIDTH);
        ContactSides next_sides = gather_sides(next_slots, &batches[next / parts],
                                               next % parts * LANE_WIDTH, &system, stage);

        BatchSlots own_slots = slots_after(slots, part * LANE_WIDTH);
        ContactBatch *batch = &batches[part / parts];
        size_t lane = part % parts * LANE_WIDTH;
        if (stage == STAGE_SOLVE)
            solve_lanes(own_slots, batch, lane, &system, sides);
        else
            relax_lanes(own_slots, batch, lane, &system, sides, stage);
        sides = next_sides;
    }
}

static void solve(const BatchSlots *slots, void *batches, uint32_t count,
                  const ConstraintSystem *system) {
    run_stage(*slots, batches, count, system, STAGE_SOLVE);
}

static void relax(const BatchSlots *slots, void *batches, uint32_t count,
                  const ConstraintSystem *system) {
    run_stage(*slots, batches, count, system, STAGE_RELAX);
}

static void relax_and_finish(const BatchSlots *slots, void *batches, uint32_t count,
                             const ConstraintSystem *system) {
    run_stage(*slots, batches, count, system, STAGE_FINISH);
}
