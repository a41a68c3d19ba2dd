// The kernels that solve contacts. Only kernels_table.h includes this.
#pragma once

#include "base/simd/lane.h"
#include "physics/solver/kernels.h"

typedef enum Pass { PASS_LOAD, PASS_PUSH, PASS_RELAX, PASS_CONCLUDE } Pass;

// Starts loading a batch that will soon be needed, if there is one.
LANE_INLINE void fetch_batch(const ContactBatch *batches, size_t number, size_t count, Pass pass) {
    const ContactBatch *batch = &batches[number + 8 < count ? number + 8 : number];
    __builtin_prefetch(batch->nx);
    __builtin_prefetch(batch->share_a);
    __builtin_prefetch(batch->normal);
    if (pass <= PASS_PUSH) __builtin_prefetch(batch->push_speed);
    if (pass == PASS_PUSH) return;
    __builtin_prefetch(batch->tangent);
    __builtin_prefetch(batch->first_gap);
}

// The share of a tangential impulse that goes to a rim. A disc's takes twice what its centre does.
LANE_INLINE Lane turn_of(const float *shares) {
    return lane_load(shares) + lane_abs(lane_load(shares));
}

LANE_INLINE void fetch_pairs(const ContactSystem *system, BatchSlots slots, size_t number,
                             size_t count) {
    const uint32_t *pair = slots.pair + (number + 4 < count ? number + 4 : number) * KERNEL_BATCH;
#pragma GCC unroll 8
    for (int lane = 0; lane < KERNEL_BATCH; lane++)
        __builtin_prefetch(&system->pairs->nx + pair[lane]);
}

// Adds an impulse to two lanes of velocities, and sets how often they were pushed.
LANE_INLINE void apply_lanes(BatchSlots slots, const ContactBatch *batch, size_t lane, float *nodes,
                             LaneQuad a, LaneQuad b, Lane normal, Lane tangent) {
    Lane nx = lane_load(batch->nx + lane), ny = lane_load(batch->ny + lane);
    Lane x = normal * nx - tangent * ny, y = normal * ny + tangent * nx;
    Lane share_a = lane_abs(lane_load(batch->share_a + lane)),
         share_b = lane_abs(lane_load(batch->share_b + lane));
    a = (LaneQuad){a.a + x * share_a, a.b + y * share_a,
                   a.c - tangent * turn_of(batch->share_a + lane), a.d};
    b = (LaneQuad){b.a - x * share_b, b.b - y * share_b,
                   b.c - tangent * turn_of(batch->share_b + lane), b.d};
    lane_scatter(nodes, slots.a, a);
    lane_scatter(nodes, slots.b, b);
}

// Until the last pass, no node counts as pushed.
LANE_INLINE LaneQuad gather_velocities(const float *nodes, const uint32_t *offsets) {
    LaneQuad quad = lane_gather(nodes, offsets);
    return (LaneQuad){quad.a, quad.b, quad.c};
}

_Static_assert(sizeof(Material) == sizeof(SolverBody) &&
                   2 * sizeof(Displacement) == sizeof(SolverBody),
               "seats serve for all three");

LANE_INLINE LaneQuad gather_motions(const Displacement *motions, const uint32_t *nodes) {
    return lane_gather_two(motions, nodes, sizeof(Displacement) / NODE_FLOATS);
}

static void load(const BatchSlots *all, ContactBatch *batches, uint32_t count,
                 const ContactSystem *shared) {
    const ContactSystem system = *shared;
    float *nodes = &system.nodes->vx;
    BatchSlots slots = *all;
    for (ContactBatch *batch = batches; batch < batches + count; batch++) {
        fetch_batch(batches, (size_t)(batch - batches), count, PASS_LOAD);
        fetch_pairs(&system, *all, (size_t)(batch - batches), count);
        for (int lane = 0; lane < KERNEL_BATCH;
             lane += LANE_WIDTH, slots = slots_after(slots, LANE_WIDTH)) {
            LaneQuad a = lane_gather(&system.materials->inverse_mass, slots.a);
            LaneQuad b = lane_gather(&system.materials->inverse_mass, slots.b);
            Lane share_a = a.a / (a.a + b.a), share_b = b.a / (a.a + b.a);
            lane_store(batch->share_a + lane, share_a * a.d);
            lane_store(batch->share_b + lane, share_b * b.d);
            lane_store(batch->friction + lane, a.b * b.b);
            lane_store(batch->push_speed + lane, lane_min(a.c, b.c));

            LaneQuad shape = lane_gather(&system.pairs->nx, slots.pair);
            Lane normal = shape.d * system.h;
            Lane tangent =
                lane_gather_two(&system.pairs->tangent, slots.pair, sizeof(float)).a * system.h;
            lane_store(batch->nx + lane, shape.a);
            lane_store(batch->ny + lane, shape.b);
            lane_store(batch->first_gap + lane, shape.c);
            lane_store(batch->gap + lane, shape.c);
            lane_store(batch->normal + lane, normal);
            lane_store(batch->tangent + lane, tangent);
            lane_store(batch->total + lane, lane_of(0));
            apply_lanes(slots, batch, lane, nodes, gather_velocities(nodes, slots.a),
                        gather_velocities(nodes, slots.b), normal, tangent);
        }
    }
}

// What a lane of contacts needs of its nodes.
typedef struct Ends {
    LaneQuad a, b;
    Lane gap;
} Ends;

LANE_INLINE Ends gather_ends(BatchSlots slots, const ContactBatch *batch, size_t lane,
                             const ContactSystem *system, Pass pass) {
    const SolverBody *nodes = system->nodes;
    if (pass == PASS_PUSH)
        return (Ends){lane_gather_two(nodes, slots.a, sizeof(float)),
                      lane_gather_two(nodes, slots.b, sizeof(float)), lane_load(batch->gap + lane)};
    LaneQuad a = gather_motions(system->motions, slots.a),
             b = gather_motions(system->motions, slots.b);
    Lane gap = lane_load(batch->first_gap + lane) + ((a.a - b.a) * lane_load(batch->nx + lane) +
                                                     (a.b - b.b) * lane_load(batch->ny + lane));
    if (pass == PASS_CONCLUDE)
        return (Ends){lane_gather(&nodes->vx, slots.a), lane_gather(&nodes->vx, slots.b), gap};
    return (Ends){gather_velocities(&nodes->vx, slots.a), gather_velocities(&nodes->vx, slots.b),
                  gap};
}

// The impulse that brings the speed of parting towards what the gap calls for.
LANE_INLINE Lane normal_impulse(const ContactBatch *batch, size_t lane, const ContactSystem *system,
                                Lane gap, Lane speed, Pass pass) {
    Lane old = lane_load(batch->normal + lane), zero = lane_of(0);
    if (pass != PASS_PUSH)
        return lane_max(old + (lane_max(gap, zero) * -system->inverse_h - speed), zero);
    Lane spring = gap * -system->rate - old * system->leak;
    LaneMask apart = gap > 0;
    Lane target = lane_select(apart, gap * -system->inverse_h,
                              lane_min(spring, lane_load(batch->push_speed + lane)));
    Lane scale = lane_select(apart, lane_of(1), lane_of(1 / (1 + system->leak)));
    return lane_max(old + scale * (target - speed), zero);
}

// Counts the pushes, and writes the loads to the pairs. An impulse beyond all reason is not kept.
LANE_INLINE void conclude_lanes(BatchSlots slots, const ContactBatch *batch, size_t lane,
                                const ContactSystem *system, Ends *ends, Lane normal,
                                Lane tangent) {
    Lane total = lane_load(batch->total + lane) + normal, gap = lane_load(batch->first_gap + lane);
    LaneMask borne = (total != 0) | (gap < 0);
    Lane none = lane_of(0), pushed = lane_select(borne, lane_of(1), none);
    ends->a.d += pushed;
    ends->b.d += pushed;
    LaneMask sound = total < (float)PHYSICS_MAX_SPEED;
    lane_scatter(
        &system->pairs->gap, slots.pair,
        (LaneQuad){gap,
                   lane_select(borne,
                               lane_select(sound, lane_abs(normal) * system->inverse_h, none),
                               -none),
                   lane_select(sound, tangent * system->inverse_h, none),
                   lane_select(sound, total, lane_of(PHYSICS_MAX_SPEED))});
}

LANE_INLINE void solve_lanes(BatchSlots slots, ContactBatch *batch, size_t lane,
                             const ContactSystem *system, Ends ends, Pass pass) {
    Lane nx = lane_load(batch->nx + lane), ny = lane_load(batch->ny + lane);
    Lane vx = ends.a.a - ends.b.a, vy = ends.a.b - ends.b.b;
    Lane old_normal = lane_load(batch->normal + lane),
         old_tangent = lane_load(batch->tangent + lane);
    Lane normal = normal_impulse(batch, lane, system, ends.gap, vx * nx + vy * ny, pass);
    if (pass == PASS_PUSH) {
        lane_store(batch->normal + lane, normal);
        Lane x = (normal - old_normal) * nx, y = (normal - old_normal) * ny;
        Lane share_a = lane_abs(lane_load(batch->share_a + lane)),
             share_b = lane_abs(lane_load(batch->share_b + lane));
        lane_scatter_two(&system->nodes->vx, slots.a,
                         (LaneQuad){ends.a.a + x * share_a, ends.a.b + y * share_a});
        lane_scatter_two(&system->nodes->vx, slots.b,
                         (LaneQuad){ends.b.a - x * share_b, ends.b.b - y * share_b});
        return;
    }

    // A disc's normal passes through its centre, so the two directions do not affect each other.
    Lane turn_a = turn_of(batch->share_a + lane), turn_b = turn_of(batch->share_b + lane);
    Lane slip = (vy * nx - vx * ny) - (ends.a.c + ends.b.c);
    Lane limit = lane_load(batch->friction + lane) * normal;
    Lane tangent = old_tangent - slip * (1 / (1 + turn_a + turn_b));
    tangent = lane_max(lane_min(tangent, limit), -limit);

    if (pass == PASS_CONCLUDE) {
        conclude_lanes(slots, batch, lane, system, &ends, normal, tangent);
    } else {
        lane_store(batch->normal + lane, normal);
        lane_store(batch->tangent + lane, tangent);
    }
    if (pass == PASS_RELAX) {
        lane_store(batch->gap + lane, ends.gap);
        lane_store(batch->total + lane, lane_load(batch->total + lane) + normal);
    }
    apply_lanes(slots, batch, lane, &system->nodes->vx, ends.a, ends.b, normal - old_normal,
                tangent - old_tangent);
}

// The batches share no node, so each lane's nodes are fetched while the one before is solved.
LANE_INLINE void solve(BatchSlots slots, ContactBatch *batches, uint32_t count,
                       const ContactSystem *shared, Pass pass) {
    const ContactSystem system = *shared;
    const size_t parts = KERNEL_BATCH / LANE_WIDTH, last = count * parts - 1;
    if (count == 0) return;
    Ends ends = gather_ends(slots, batches, 0, &system, pass);
    for (size_t part = 0; part <= last; part++) {
        fetch_batch(batches, part / parts, count, pass);
        if (pass == PASS_CONCLUDE) fetch_pairs(&system, slots, part / parts, count);
        size_t next = part + (part < last);
        Ends coming = gather_ends(slots_after(slots, next * LANE_WIDTH), &batches[next / parts],
                                  next % parts * LANE_WIDTH, &system, pass);
        solve_lanes(slots_after(slots, part * LANE_WIDTH), &batches[part / parts],
                    part % parts * LANE_WIDTH, &system, ends, pass);
        ends = coming;
    }
}

static void push(const BatchSlots *slots, ContactBatch *batches, uint32_t count,
                 const ContactSystem *system) {
    solve(*slots, batches, count, system, PASS_PUSH);
}

static void relax(const BatchSlots *slots, ContactBatch *batches, uint32_t count,
                  const ContactSystem *system) {
    solve(*slots, batches, count, system, PASS_RELAX);
}

static void conclude(const BatchSlots *slots, ContactBatch *batches, uint32_t count,
                     const ContactSystem *system) {
    solve(*slots, batches, count, system, PASS_CONCLUDE);
}
