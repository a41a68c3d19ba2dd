// The kernel that gives solved bodies their paths. Only kernels_table.h includes this.
#pragma once

#include "base/simd/lane.h"
#include "physics/solver/kernels.h"

// A Wide of bodies. A lane with nothing to do points at a spare body and track.
typedef struct DriveLanes {
    Body *bodies[WIDE_WIDTH];
    Track *tracks[WIDE_WIDTH];
    const Track *old_tracks[WIDE_WIDTH];
    const SolverBody *solved[WIDE_WIDTH];
    const Displacement *moved[WIDE_WIDTH];
} DriveLanes;

// As saturate. NaN fails the comparison, so its mask clears every bit, which gives 0.
LANE_INLINE Wide saturated(Wide value, double limit) {
    Wide within = wide_max(wide_min(value, wide_of(limit)), wide_of(-limit));
    return (Wide)((WideMask)within & (WideMask)(wide_abs(value) >= 0));
}

// What the solver has added to a speed that it was given in single precision.
LANE_INLINE Wide gain_of(Narrow solved, Wide first) {
    return wide_widen(solved - __builtin_convertvector(first, Narrow));
}

// No longer than `limit` is.
LANE_INLINE WidePair capped(WidePair vector, WidePair limit) {
    Wide most2 = wide_dot(limit, limit);
    Wide length2 = wide_dot(vector, vector);
    Wide scale = wide_select((WideMask)(length2 > most2), wide_sqrt(most2 / length2), wide_of(1));
    return wide_scale(vector, scale);
}

// Fits a parabola to the solver's displacement. Returns how far its end is from the old path's.
LANE_INLINE Wide drive_lanes(const Step *step, const DriveLanes *all) {
    Wide dt = wide_of(step->dt);
    Wide inverse_dt = wide_of(step->inverse_dt);
    WidePair first = WIDE_GATHER(all->bodies, velocity);
    WidePair radius_spin = WIDE_GATHER(all->bodies, radius);
    WidePair fall = WIDE_GATHER(all->old_tracks, acceleration);

    // What the solver found, in double precision.
    double furthest = PHYSICS_MAX_SPEED * step->dt;
    WidePair change = {saturated(gain_of(NARROW_OF(all->solved, vx), first.x), PHYSICS_MAX_SPEED),
                       saturated(gain_of(NARROW_OF(all->solved, vy), first.y), PHYSICS_MAX_SPEED)};
    WidePair motion = {saturated(wide_widen(NARROW_OF(all->moved, dx)), furthest),
                       saturated(wide_widen(NARROW_OF(all->moved, dy)), furthest)};

    // Any change of velocity beyond what free fall could make comes at the start: spread over the
    // step, it would go on after a bounce and add to it. Then motion = v dt + a dt^2 / 2 gives v,
    // and the drift is what the path's last velocity has over the solver's.
    WidePair acceleration = capped(wide_scale(change, inverse_dt), fall);
    WidePair velocity = wide_add(wide_scale(motion, inverse_dt), wide_scale(acceleration, -dt / 2));
    WidePair last_velocity = wide_add(velocity, wide_scale(acceleration, dt));
    WidePair drift = wide_sub(last_velocity, wide_add(first, change));

    Wide rim_gain = gain_of(NARROW_OF(all->solved, rim), radius_spin.y * radius_spin.x);
    radius_spin.y = saturated(radius_spin.y + rim_gain / radius_spin.x, PHYSICS_MAX_SPIN);

    WIDE_SCATTER(all->bodies, velocity, velocity);
    WIDE_SCATTER(all->bodies, radius, radius_spin);
    WIDE_SCATTER(all->tracks, acceleration, acceleration);
    WIDE_SCATTER(all->tracks, drift, drift);
    FOR_WIDE(lane) {
        all->tracks[lane]->time = 0;
        all->tracks[lane]->impacts = 0;
        all->tracks[lane]->sums = (Quad){0};
        all->bodies[lane]->flags |= BODY_TRACKED | BODY_DRIVEN;
    }

    WidePair old_motion = wide_scale(wide_add(first, wide_scale(fall, dt / 2)), dt);
    WidePair deviation = wide_sub(motion, old_motion);
    return wide_abs(deviation.x) + wide_abs(deviation.y);
}

static uint64_t drive(const Step *step, const uint32_t *indices, const SolverBody *solved,
                      const Displacement *displacements, uint32_t count, double *deviations) {
    Body *bodies = step->world->bodies;
    Track *tracks = step->tracks;
    Body spare_body = {.radius = 1};
    Track spare_track;

    uint64_t astray = 0;
    for (size_t first = 0; first < count; first += WIDE_WIDTH) {
        DriveLanes all;
        FOR_WIDE(lane) {
            bool exists = first + lane < count;
            size_t i = exists ? first + lane : first;
            size_t index = indices[i];
            bool driven = exists && (solved[i].pushed > 0 || (bodies[index].flags & BODY_DRIVEN));

            all.bodies[lane] = driven ? &bodies[index] : &spare_body;
            all.tracks[lane] = driven ? &tracks[index] : &spare_track;
            all.old_tracks[lane] = track_of(tracks, index, bodies[index].flags);
            all.solved[lane] = &solved[i];
            all.moved[lane] = &displacements[i];
        }

        Wide deviation = drive_lanes(step, &all);
        memcpy(deviations + first, &deviation, sizeof deviation);
        Wide allowed = NEIGHBOUR_MARGIN / 2 * WIDE_GATHER(all.bodies, radius).x;
        astray |= (uint64_t)wide_bits((WideMask)(deviation > allowed)) << first;
    }
    return astray & UINT64_MAX >> (DRIVE_BODIES - count);
}
