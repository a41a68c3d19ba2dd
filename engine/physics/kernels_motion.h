// The kernels of the solver and of attraction. Only kernels*.c include this.
#pragma once

#include "base/lane.h"
#include "physics/kernels.h"

// Adds an impulse to two lanes of velocities, and sets how often they were pushed.
LANE_INLINE void apply_lanes(const ContactBatch *batch, int lane, float *nodes, LaneQuad a,
                             LaneQuad b, Lane normal, Lane tangent) {
    Lane nx = lane_load(batch->nx + lane), ny = lane_load(batch->ny + lane);
    Lane x = normal * nx - tangent * ny, y = normal * ny + tangent * nx;
    Lane share_a = lane_load(batch->share_a + lane), share_b = lane_load(batch->share_b + lane);
    a = (LaneQuad){a.a + x * share_a, a.b + y * share_a,
                   a.c - tangent * lane_load(batch->turn_a + lane), a.d};
    b = (LaneQuad){b.a - x * share_b, b.b - y * share_b,
                   b.c - tangent * lane_load(batch->turn_b + lane), b.d};
    lane_scatter(nodes, batch->a + lane, a);
    lane_scatter(nodes, batch->b + lane, b);
}

// Until the last pass, no node counts as pushed.
LANE_INLINE LaneQuad gather_velocities(const float *nodes, const uint32_t *offsets) {
    LaneQuad quad = lane_gather(nodes, offsets);
    return (LaneQuad){quad.a, quad.b, quad.c};
}

LANE_INLINE LaneQuad gather_materials(const Material *materials, const uint32_t *nodes) {
    uint32_t offsets[LANE_WIDTH];
    for (int i = 0; i < LANE_WIDTH; i++) offsets[i] = nodes[i] / (sizeof(Node) / sizeof(Material));
    return lane_gather(&materials->inverse_mass, offsets);
}

static void load(ContactBatch *batches, uint32_t count, const ContactSystem *shared) {
    const ContactSystem system = *shared;
    float *nodes = &system.nodes->vx;
    for (ContactBatch *batch = batches; batch < batches + count; batch++) {
        for (int lane = 0; lane < KERNEL_BATCH; lane += LANE_WIDTH) {
            LaneQuad a = gather_materials(system.materials, batch->a + lane);
            LaneQuad b = gather_materials(system.materials, batch->b + lane);
            Lane share_a = a.a / (a.a + b.a), share_b = b.a / (a.a + b.a);
            lane_store(batch->share_a + lane, share_a);
            lane_store(batch->share_b + lane, share_b);
            lane_store(batch->friction + lane, a.b * b.b);
            lane_store(batch->push_speed + lane, lane_min(a.c, b.c));
            lane_store(batch->turn_a + lane, share_a * a.d);
            lane_store(batch->turn_b + lane, share_b * b.d);

            LaneQuad shape = lane_gather(&system.pairs->nx, batch->pair + lane);
            Lane normal = shape.d * system.h;
            Lane tangent = lane_gather(&system.pairs->gap, batch->pair + lane).c * system.h;
            lane_store(batch->nx + lane, shape.a);
            lane_store(batch->ny + lane, shape.b);
            lane_store(batch->first_gap + lane, shape.c);
            lane_store(batch->gap + lane, shape.c);
            lane_store(batch->normal + lane, normal);
            lane_store(batch->tangent + lane, tangent);
            lane_store(batch->total + lane, lane_of(0));
            apply_lanes(batch, lane, nodes, gather_velocities(nodes, batch->a + lane),
                        gather_velocities(nodes, batch->b + lane), normal, tangent);
        }
    }
}

// Brings the speed of parting towards `target`, and that of sliding towards zero.
LANE_INLINE void solve_lanes(ContactBatch *batch, int lane, float *nodes, Lane target, Lane scale,
                             bool last) {
    LaneQuad a =
        last ? lane_gather(nodes, batch->a + lane) : gather_velocities(nodes, batch->a + lane);
    LaneQuad b =
        last ? lane_gather(nodes, batch->b + lane) : gather_velocities(nodes, batch->b + lane);
    Lane nx = lane_load(batch->nx + lane), ny = lane_load(batch->ny + lane);
    Lane vx = a.a - b.a, vy = a.b - b.b;

    Lane old_normal = lane_load(batch->normal + lane);
    Lane normal = lane_max(old_normal + scale * (target - (vx * nx + vy * ny)), lane_of(0));
    lane_store(batch->normal + lane, normal);

    // A disc's normal passes through its centre, so the two directions do not affect each other.
    Lane turn_a = lane_load(batch->turn_a + lane), turn_b = lane_load(batch->turn_b + lane);
    Lane slip = (vy * nx - vx * ny) - (a.c + b.c);
    Lane old_tangent = lane_load(batch->tangent + lane);
    Lane limit = lane_load(batch->friction + lane) * normal;
    Lane tangent = old_tangent - slip * (1 / (1 + turn_a + turn_b));
    tangent = lane_max(lane_min(tangent, limit), -limit);
    lane_store(batch->tangent + lane, tangent);

    if (last) {
        LaneMask pushed = (lane_load(batch->total + lane) + normal != 0) |
                          (lane_load(batch->first_gap + lane) < 0);
        a.d += lane_select(pushed, lane_of(1), lane_of(0));
        b.d += lane_select(pushed, lane_of(1), lane_of(0));
    }
    apply_lanes(batch, lane, nodes, a, b, normal - old_normal, tangent - old_tangent);
}

static void push(ContactBatch *batches, uint32_t count, const ContactSystem *shared) {
    const ContactSystem system = *shared;
    Lane soft_scale = lane_of(1 / (1 + system.leak));
    for (ContactBatch *batch = batches; batch < batches + count; batch++) {
        for (int lane = 0; lane < KERNEL_BATCH; lane += LANE_WIDTH) {
            Lane gap = lane_load(batch->gap + lane);
            Lane spring = gap * -system.rate - lane_load(batch->normal + lane) * system.leak;
            LaneMask apart = gap > 0;
            Lane target = lane_select(apart, gap * -system.inverse_h,
                                      lane_min(spring, lane_load(batch->push_speed + lane)));
            solve_lanes(batch, lane, &system.nodes->vx, target,
                        lane_select(apart, lane_of(1), soft_scale), false);
        }
    }
}

// Returns the new totals.
LANE_INLINE Lane relax_lanes(ContactBatch *batch, int lane, const ContactSystem *system,
                             bool last) {
    LaneQuad a = lane_gather(&system->nodes->dx, batch->a + lane);
    LaneQuad b = lane_gather(&system->nodes->dx, batch->b + lane);
    Lane gap = lane_load(batch->first_gap + lane) + ((a.a - b.a) * lane_load(batch->nx + lane) +
                                                     (a.b - b.b) * lane_load(batch->ny + lane));
    if (!last) lane_store(batch->gap + lane, gap);
    Lane target = lane_max(gap, lane_of(0)) * -system->inverse_h;
    solve_lanes(batch, lane, &system->nodes->vx, target, lane_of(1), last);
    return lane_load(batch->total + lane) + lane_load(batch->normal + lane);
}

static void relax(ContactBatch *batches, uint32_t count, const ContactSystem *shared) {
    const ContactSystem system = *shared;
    for (ContactBatch *batch = batches; batch < batches + count; batch++)
        for (int lane = 0; lane < KERNEL_BATCH; lane += LANE_WIDTH)
            lane_store(batch->total + lane, relax_lanes(batch, lane, &system, false));
}

// An impulse beyond all reason is not kept.
static void conclude(ContactBatch *batches, uint32_t count, const ContactSystem *shared) {
    const ContactSystem system = *shared;
    for (ContactBatch *batch = batches; batch < batches + count; batch++) {
        for (int lane = 0; lane < KERNEL_BATCH; lane += LANE_WIDTH) {
            Lane total = relax_lanes(batch, lane, &system, true), none = lane_of(0);
            LaneMask sound = total < (float)PHYSICS_MAX_SPEED;
            lane_scatter(
                &system.pairs->gap, batch->pair + lane,
                (LaneQuad){
                    lane_load(batch->first_gap + lane),
                    lane_select(sound, lane_load(batch->normal + lane) * system.inverse_h, none),
                    lane_select(sound, lane_load(batch->tangent + lane) * system.inverse_h, none),
                    lane_select(sound, total, lane_of(PHYSICS_MAX_SPEED))});
        }
    }
}

static void attract(const Pulled *pulled, const PointMass *sources, size_t count, float softening) {
    for (uint32_t first = 0; first < pulled->count; first += LANE_WIDTH) {
        Lane x = lane_load(pulled->x + first), y = lane_load(pulled->y + first);
        Lane ax = lane_of(0), ay = lane_of(0);
        for (const PointMass *source = sources; source < sources + count; source++) {
            Lane dx = source->x - x, dy = source->y - y;
            Lane square = dx * dx + dy * dy + softening;
            Lane strength = source->mass / (square * lane_sqrt(square));
            ax += dx * strength;
            ay += dy * strength;
        }
        lane_store(pulled->ax + first, ax);
        lane_store(pulled->ay + first, ay);
    }
}
