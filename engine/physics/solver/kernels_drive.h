// The kernel that gives solved bodies their paths. Only kernels_table.h includes this.
#pragma once

#include "base/simd/lane.h"
#include "physics/solver/kernels.h"

// As saturate.
LANE_INLINE Wide saturated(Wide value, double limit) {
    Wide within = wide_max(wide_min(value, wide_of(limit)), wide_of(-limit));
    return (Wide)((WideMask)within & (WideMask)(wide_abs(value) >= 0));
}

// What the solver has added to a speed that it was given in single precision.
LANE_INLINE Wide gain_of(Narrow solved, Wide first) {
    return wide_widen(solved - __builtin_convertvector(first, Narrow));
}

// Any change of velocity beyond what free fall could make comes at the start: spread over the
// step, it would go on after a bounce and add to it. Returns the errors.
LANE_INLINE Wide drive_lanes(const Step *step, Body *const *bodies, const Track *const *old,
                             Track *const *tracks, const SolverBody *const *nodes,
                             const Displacement *const *motions) {
    Wide dt = wide_of(step->dt), inverse_dt = wide_of(step->inverse_dt);
    WidePair first = WIDE_GATHER(bodies, velocity), size = WIDE_GATHER(bodies, radius);
    WidePair fall = WIDE_GATHER(old, acceleration);
    WidePair change = {saturated(gain_of(NARROW_OF(nodes, vx), first.x), PHYSICS_MAX_SPEED),
                       saturated(gain_of(NARROW_OF(nodes, vy), first.y), PHYSICS_MAX_SPEED)};
    WidePair motion = {saturated(wide_widen(NARROW_OF(motions, dx)), PHYSICS_MAX_SPEED * step->dt),
                       saturated(wide_widen(NARROW_OF(motions, dy)), PHYSICS_MAX_SPEED * step->dt)};
    WidePair acceleration = wide_scale(change, inverse_dt);
    Wide most = wide_dot(fall, fall), square = wide_dot(acceleration, acceleration);
    acceleration = wide_scale(
        acceleration, wide_select((WideMask)(square > most), wide_sqrt(most / square), wide_of(1)));
    WidePair velocity = wide_add(wide_scale(motion, inverse_dt), wide_scale(acceleration, -dt / 2));
    WidePair drift =
        wide_sub(wide_add(velocity, wide_scale(acceleration, dt)), wide_add(first, change));
    size.y = saturated(size.y + gain_of(NARROW_OF(nodes, rim), size.y * size.x) / size.x,
                       PHYSICS_MAX_SPIN);
    WIDE_SCATTER(bodies, velocity, velocity);
    WIDE_SCATTER(bodies, radius, size);
    WIDE_SCATTER(tracks, acceleration, acceleration);
    WIDE_SCATTER(tracks, drift, drift);
    FOR_WIDE(lane) {
        tracks[lane]->time = 0;
        tracks[lane]->impacts = 0;
        tracks[lane]->sums = (Quad){0};
        bodies[lane]->flags |= BODY_TRACKED | BODY_DRIVEN;
    }
    WidePair error = wide_sub(motion, wide_scale(wide_add(first, wide_scale(fall, dt / 2)), dt));
    return wide_abs(error.x) + wide_abs(error.y);
}

static uint64_t drive(const Step *step, const uint32_t *members, const SolverBody *nodes,
                      const Displacement *motions, uint32_t count, double *errors) {
    Body *all = step->world->bodies, spare = {.radius = 1};
    Track *all_tracks = step->tracks, spare_track;
    uint64_t astray = 0;
    for (size_t first = 0; first < count; first += WIDE_WIDTH) {
        Body *bodies[WIDE_WIDTH];
        Track *tracks[WIDE_WIDTH];
        const Track *old[WIDE_WIDTH];
        const SolverBody *solved[WIDE_WIDTH];
        const Displacement *moved[WIDE_WIDTH];
        FOR_WIDE(lane) {
            size_t node = first + lane < count ? first + lane : first, index = members[node];
            bool driven = first + lane < count &&
                          (nodes[node].pushed > 0 || (all[index].flags & BODY_DRIVEN));
            bodies[lane] = driven ? &all[index] : &spare;
            tracks[lane] = driven ? &all_tracks[index] : &spare_track;
            old[lane] = track_of(all_tracks, index, all[index].flags);
            solved[lane] = &nodes[node];
            moved[lane] = &motions[node];
        }
        Wide error = drive_lanes(step, bodies, old, tracks, solved, moved);
        memcpy(errors + first, &error, sizeof error);
        astray |= (uint64_t)wide_bits(
                      (WideMask)(error > NEIGHBOUR_MARGIN / 2 * WIDE_GATHER(bodies, radius).x))
                  << first;
    }
    return astray & UINT64_MAX >> (64 - count);
}
