// Newton's method for a truss, with an active set for what only pulls.
#include "physics/truss/truss.h"

// A solve ends when every bar is within this share of its size of where its tension puts it, and no
// rope pushes its ends further than the second share.
#define TOLERANCE 2e-4
#define PUSH_TOLERANCE 1e-6
// An iteration turns no bar by more radians than this.
#define LARGEST_TURN 0.4
// When one rope goes tight, those within this share of their length are tried as tight too.
#define NEARLY_TIGHT 0.002
// The most stiffness for each unit of mass that double precision can factor.
#define MOST_STIFFNESS 1e12

Truss truss_make(Scratch *scratch, uint32_t node_count, uint32_t bar_count, double h) {
    return (Truss){
        .node_count = node_count,
        .bar_count = bar_count,
        .h = h,
        .masses = SCRATCH_ZEROED(scratch, double, node_count),
        .free = SCRATCH_ZEROED(scratch, Vec2, node_count),
        .velocities = SCRATCH_ZEROED(scratch, Vec2, node_count + 1),
        .steps = SCRATCH_ZEROED(scratch, Vec2, node_count + 1),
        .bars = SCRATCH_ZEROED(scratch, Bar, bar_count),
        .ends = SCRATCH_ZEROED(scratch, GraphEdge, bar_count),
    };
}

void truss_set_stiffness(Truss *truss, double stiffness) {
    for (uint32_t i = 0; i < truss->bar_count; i++) {
        GraphEdge ends = truss->ends[i];
        double inverse_mass = 0;
        if (ends.a < truss->node_count) inverse_mass += 1 / truss->masses[ends.a];
        if (ends.b < truss->node_count) inverse_mass += 1 / truss->masses[ends.b];
        truss->bars[i].mass = 1 / inverse_mass;
        truss->bars[i].stiffness = lesser(stiffness, MOST_STIFFNESS / inverse_mass);
    }
}

static inline Vec2 difference(const Vec2 *by_node, GraphEdge ends) {
    return vec2_sub(by_node[ends.a], by_node[ends.b]);
}

static inline bool only_pulls(const Bar *bar) {
    return bar->type == BAR_ROPE || bar->type == BAR_STOP;
}

static inline bool swings(const Bar *bar) {
    return bar->type == BAR_ROD || bar->type == BAR_ROPE;
}

// Finds where the velocities take a bar. If its ends meet, its direction stays as it was.
static inline void measure(const Truss *truss, uint32_t index) {
    Bar *bar = &truss->bars[index];
    Vec2 velocity = difference(truss->velocities, truss->ends[index]);
    velocity = vec2_add(velocity, bar->ground_velocity);
    Vec2 offset = vec2_add_scaled(bar->offset, velocity, truss->h);
    if (bar->type == BAR_STOP) {
        bar->distance = vec2_dot(offset, bar->normal);
        return;
    }

    bar->distance = vec2_length(offset);
    if (bar->distance > 1e-12) bar->normal = vec2_scale(offset, 1 / bar->distance);
    bar->swing = vec2_cross(bar->normal, velocity);
}

// The tension that its stretch gives it.
static inline double elastic_tension(const Bar *bar, double inverse_h) {
    return bar->stiffness * (bar->distance - bar->length) * inverse_h;
}

// Compression makes the true stiffness negative. Its magnitude keeps the matrix definite.
static inline double geometric_stiffness(const Bar *bar, double h) {
    if (!swings(bar)) return bar->type == BAR_PIN ? bar->stiffness : 0;
    return fabs(bar->tension) * h / greater(bar->distance, bar->size / 2);
}

// Implicit Euler pulls along a bar as it will be, which damps its swing. This impulse across the
// bar turns the pull back to the bar as it is, which keeps energy. A taut bar is left to be damped,
// since a substep cannot follow its zigzag.
static inline double turning_impulse(const Bar *bar, double across) {
    if (!swings(bar)) return 0;
    if (bar->tension < 0) return -across * bar->swing;
    return across < TRUSS_TAUT * bar->mass ? across * bar->swing : 0;
}

// Leaves Newton's step in `steps`.
static void find_step(Truss *truss) {
    Vec2 *steps = truss->steps;
    cholesky_clear(&truss->matrix, truss->masses);
    for (uint32_t node = 0; node < truss->node_count; node++) {
        Vec2 lack = vec2_sub(truss->free[node], truss->velocities[node]);
        steps[node] = vec2_scale(lack, truss->masses[node]);
    }

    double inverse_h = 1 / truss->h;
    for (uint32_t i = 0; i < truss->bar_count; i++) {
        const Bar *bar = &truss->bars[i];
        if (!bar->is_active) continue;
        double across = geometric_stiffness(bar, truss->h);
        cholesky_add_spring(&truss->matrix, i, bar->normal, bar->stiffness, across);

        Vec2 impulse = vec2_scale(vec2_perpendicular(bar->normal), turning_impulse(bar, across));
        impulse = vec2_add_scaled(impulse, bar->normal, -elastic_tension(bar, inverse_h));
        GraphEdge ends = truss->ends[i];
        steps[ends.a] = vec2_add(steps[ends.a], impulse);
        steps[ends.b] = vec2_sub(steps[ends.b], impulse);
    }

    cholesky_factor(&truss->matrix, truss->masses);
    cholesky_solve(&truss->matrix, steps);
    steps[truss->node_count] = (Vec2){0, 0};
}

// Takes the tensions that the whole step gives, and as much of the step as its linear model is good
// for. Returns that share.
static double take_step(Truss *truss) {
    double inverse_h = 1 / truss->h;
    double share = 1;
    for (uint32_t i = 0; i < truss->bar_count; i++) {
        Bar *bar = &truss->bars[i];
        Vec2 step = difference(truss->steps, truss->ends[i]);
        double added = bar->stiffness * vec2_dot(step, bar->normal);
        bar->tension = bar->is_active ? elastic_tension(bar, inverse_h) + added : 0;
        if (!swings(bar)) continue;

        double sideways = fabs(vec2_cross(bar->normal, step)) * truss->h;
        double most = LARGEST_TURN * greater(bar->distance, bar->size);
        if (sideways * share > most) share = most / sideways;
    }

    for (uint32_t node = 0; node < truss->node_count; node++)
        truss->velocities[node] =
            vec2_add_scaled(truss->velocities[node], truss->steps[node], share);
    return share;
}

typedef struct Progress {
    bool is_solved;
    bool has_tightened; // a slack rope was found too long
} Progress;

// Measures the bars after a step, lets go of those that push, and tightens those that are too long.
static Progress review_bars(Truss *truss) {
    Progress progress = {.is_solved = true};
    for (uint32_t i = 0; i < truss->bar_count; i++) {
        Bar *bar = &truss->bars[i];
        measure(truss, i);
        double stretch = bar->distance - bar->length;
        double tolerance = TOLERANCE * bar->size;

        if (!bar->is_active) {
            bar->is_active = stretch > 0;
            if (stretch <= tolerance) continue;
            progress.is_solved = false;
            progress.has_tightened |= bar->type == BAR_ROPE;
        } else if (only_pulls(bar) && bar->tension < 0) {
            if (-bar->tension * truss->h > PUSH_TOLERANCE * bar->size * bar->mass)
                progress.is_solved = false;
            bar->is_active = false;
            bar->tension = 0;
        } else if (swings(bar)) {
            double error = stretch * bar->stiffness - bar->tension * truss->h;
            if (fabs(error) > tolerance * bar->stiffness) progress.is_solved = false;
        }
    }
    return progress;
}

// Without this, a pull would travel along a rope by one link for each iteration.
static void tighten_nearly_tight(Truss *truss) {
    for (Bar *bar = truss->bars; bar < truss->bars + truss->bar_count; bar++)
        if (bar->type == BAR_ROPE && bar->distance > (1 - NEARLY_TIGHT) * bar->length)
            bar->is_active = true;
}

bool truss_solve(Truss *truss, int iterations) {
    for (uint32_t i = 0; i < truss->bar_count; i++) {
        Bar *bar = &truss->bars[i];
        measure(truss, i);
        bar->is_active = !only_pulls(bar) || bar->tension > 0 || bar->distance > bar->length;
    }

    bool has_guessed = false;
    for (int iteration = 0; iteration < iterations; iteration++) {
        find_step(truss);
        double share = take_step(truss);
        Progress progress = review_bars(truss);
        if (progress.is_solved && share == 1) return true;

        if (progress.has_tightened && !has_guessed && 2 * iteration + 2 < iterations) {
            tighten_nearly_tight(truss);
            has_guessed = true;
        }
    }
    return false;
}

// The velocity with which the whole could move and stretch nothing: that of the ground that it
// hangs from, or else that of its centre of mass.
static Vec2 rest_frame(const Truss *truss) {
    for (uint32_t i = 0; i < truss->bar_count; i++) {
        const Bar *bar = &truss->bars[i];
        if (!bar->is_active) continue;
        if (truss->ends[i].a == truss->node_count) return bar->ground_velocity;
        if (truss->ends[i].b == truss->node_count) return vec2_scale(bar->ground_velocity, -1);
    }

    Vec2 momentum = {0, 0};
    double mass = 0;
    for (uint32_t node = 0; node < truss->node_count; node++) {
        momentum = vec2_add_scaled(momentum, truss->free[node], truss->masses[node]);
        mass += truss->masses[node];
    }
    return vec2_scale(momentum, 1 / mass);
}

static double kinetic_energy(const Truss *truss, const Vec2 *velocities, Vec2 frame) {
    double twice = 0;
    for (uint32_t node = 0; node < truss->node_count; node++)
        twice += truss->masses[node] * vec2_length2(vec2_sub(velocities[node], frame));
    return twice / 2;
}

// The most that the bars may have added to the kinetic energy in `frame`.
static double work_allowed(const Truss *truss, Vec2 frame) {
    double work = 0;
    for (uint32_t i = 0; i < truss->bar_count; i++) {
        const Bar *bar = &truss->bars[i];
        double across = geometric_stiffness(bar, truss->h);
        work += positive_part(turning_impulse(bar, across) * bar->swing);

        GraphEdge ends = truss->ends[i];
        int side = (ends.b == truss->node_count) - (ends.a == truss->node_count);
        Vec2 ground_velocity = vec2_add_scaled(bar->ground_velocity, frame, side);
        work += positive_part(bar->tension * vec2_dot(ground_velocity, bar->normal));
    }
    return work;
}

void truss_limit_energy(Truss *truss, double stored) {
    Vec2 frame = rest_frame(truss);
    double energy = kinetic_energy(truss, truss->velocities, frame);
    double most = kinetic_energy(truss, truss->free, frame) + stored;
    if (energy <= most) return;
    most += work_allowed(truss, frame);
    if (energy <= most) return;

    double scale = sqrt(most / energy);
    for (uint32_t node = 0; node < truss->node_count; node++) {
        Vec2 relative = vec2_sub(truss->velocities[node], frame);
        truss->velocities[node] = vec2_add_scaled(frame, relative, scale);
    }
}
