// Solves a chain's tridiagonal system, with an active set for the ropes that go slack.
#include "physics/solver/distance/joint_chain.h"

// The share of a rod's error that a substep removes.
#define ROD_RECOVERY 0.6F
// Added to the diagonal of a chain's system, which is singular for a straight one with fixed ends.
#define REGULARISATION 1e-4
// A rope within this share of its length is solved as if it might go tight.
#define NEARLY_TIGHT 0.001

// How often a chain is solved to find which of its ropes are slack.
enum { SLACK_ROUNDS = 3 };

static inline float alignment(const DistanceConstraint *a, const DistanceConstraint *b) {
    return a->nx * b->nx + a->ny * b->ny;
}

// Thomas's algorithm. `change` goes in as the parting that each link lacks, and comes out as the
// impulse that gives it. A slack link is left out.
//
// A unit of impulse parts its own link by 1, which is the diagonal. It moves the body that it has
// in common with a neighbour by its share, which closes that neighbour by share * alignment.
static void solve_rows(DistanceConstraint *first, DistanceConstraint *end) {
    for (DistanceConstraint *link = first; link < end; link++) {
        link->upper = 0;
        if (link->slack) {
            link->change = 0;
            continue;
        }

        // Eliminate the entry below the diagonal.
        double diagonal = 1 + REGULARISATION;
        if (link > first) {
            const DistanceConstraint *previous = link - 1;
            double lower = -previous->share_b * alignment(link, previous);
            diagonal -= lower * previous->upper;
            link->change -= lower * previous->change;
        }

        // Scale the row to a diagonal of 1.
        double inverse = 1 / greater(diagonal, REGULARISATION);
        const DistanceConstraint *next = link + 1;
        if (next < end) link->upper = -next->share_a * alignment(link, next) * inverse;
        link->change *= inverse;
    }

    // Substitute back.
    for (DistanceConstraint *link = end - 1; link > first; link--)
        link[-1].change -= link[-1].upper * link->change;
}

// Applies the changes as far as no rope has to push, and takes those that would as slack. True if
// that was all the way.
static bool apply_changes(DistanceConstraint *first, DistanceConstraint *end) {
    double fraction = 1;
    for (const DistanceConstraint *link = first; link < end; link++)
        if (link->type == JOINT_ROPE && link->impulse + link->change > 0)
            fraction = lesser(fraction, -link->impulse / link->change);

    for (DistanceConstraint *link = first; link < end; link++) {
        float impulse = (float)(link->impulse + fraction * link->change);
        bool has_let_go = link->change > 0 && impulse >= 1e-6F * link->impulse;
        link->slack |= link->type == JOINT_ROPE && has_let_go;
        distance_set_impulse(link, impulse);
    }
    return fraction == 1;
}

static bool is_clearly_slack(const DistanceConstraint *link) {
    return link->type == JOINT_ROPE && link->impulse == 0 &&
           link->target >= distance_parting_speed(link) &&
           link->stretch < -NEARLY_TIGHT * link->length;
}

void joint_chain_solve_velocities(DistanceConstraint *first, DistanceConstraint *end) {
    for (DistanceConstraint *link = first; link < end; link++) link->slack = is_clearly_slack(link);

    for (int round = 0; round < SLACK_ROUNDS && end > first + 1; round++) {
        for (DistanceConstraint *link = first; link < end; link++)
            link->change = link->target - distance_parting_speed(link);
        solve_rows(first, end);
        if (apply_changes(first, end)) return;
    }

    // For a lone link, or if it is still not clear which ropes are slack, take one at a time.
    for (DistanceConstraint *link = first; link < end; link++)
        distance_set_impulse(link, link->impulse + (link->target - distance_parting_speed(link)));
}

// By what factor the changes exceed the most that a body between two links may move, or 1. Near a
// singular pose a small error asks for a great move, which would make a greater error.
static double overshoot(const DistanceConstraint *first, const DistanceConstraint *end, float h) {
    double most = 1;
    for (const DistanceConstraint *link = first + 1; link < end; link++) {
        const DistanceConstraint *previous = link - 1;
        Vec2 by_this = {link->change * link->nx * link->share_a,
                        link->change * link->ny * link->share_a};
        Vec2 by_previous = {previous->change * previous->nx * previous->share_b,
                            previous->change * previous->ny * previous->share_b};
        double move = vec2_taxicab(vec2_sub(by_this, by_previous));
        most = greater(most, move / (link->pull_speed * h));
    }
    return most;
}

void joint_chain_solve_positions(DistanceConstraint *first, DistanceConstraint *end, float h) {
    for (DistanceConstraint *link = first; link < end; link++) {
        float most = link->pull_speed * h;
        link->slack = link->type == JOINT_ROPE && link->stretch <= 0 && link->impulse == 0;
        link->change = maths_clamp(-link->stretch * ROD_RECOVERY, -most, most);
    }
    solve_rows(first, end);

    double excess = overshoot(first, end, h);
    for (DistanceConstraint *link = first; link < end; link++) {
        float move = (float)(link->change / excess);
        float x = move * link->nx;
        float y = move * link->ny;
        link->displacement_a->dx += x * link->share_a;
        link->displacement_a->dy += y * link->share_a;
        link->displacement_b->dx -= x * link->share_b;
        link->displacement_b->dy -= y * link->share_b;
        link->acted |= !link->slack;
    }
}
