// Finds the linkages, and carries their state between the solver and a Truss.
#include "physics/solver/linkage.h"

#include "physics/solver/wall_contacts.h"
#include "physics/truss/truss.h"

// The whole mass of a linkage, hung from its longest path, is a spring of the root of this many
// radians a substep.
#define STIFFNESS 16.0
// The share of a bar's error that a substep removes, beyond the second share of its size. Removing
// the last of it would lift a straight bridge, and so throw its load.
#define RECOVERY 0.8
#define SLOP 5e-4
// A joint shorter than this share of its bodies' radii has no direction to speak of.
#define PIN_LENGTH 0.001
// The share of its last impulse that a wall gives without yielding. Below 1, the impulse stays
// finite when a body is pulled against a wall for good.
#define WALL_MEMORY 0.9

// A factorisation may take this much work (see Cholesky), and this much more for each bar.
enum { WORK_OF_ANY = 40000, WORK_OF_A_BAR = 64 };
// A solve takes as many iterations as fit in the work of a chain's, within these limits.
enum { LEAST_ITERATIONS = 3, MOST_ITERATIONS = 12 };

struct Linkage {
    Truss truss; // its bars are the links, and then the contacts
    int iterations;
    uint32_t link_count;
    DistanceConstraint **links;
    WallContact **contacts;
    uint32_t *solver_indices; // by node
    Vec2 *applied;            // by node: what the links have added to its velocity in a substep
    Vec2 *last_velocities;    // by node
    double stored;            // the elastic energy as the substep began
    double *tensions;         // by bar
};

// What finds linkages. It is made for the first, and lasts for the step.
struct LinkageFinder {
    DistanceConstraint **by_joint; // NULL for a joint that is no rod or rope of the solver's
    uint32_t *nodes;               // by solver body: its node in its linkage, or NO_INDEX
    uint32_t *first_contacts;      // by solver body, and then the end of the last
    uint32_t *queue;               // of solver bodies
    DistanceConstraint **links;
    uint32_t node_count, link_count, contact_count; // of the linkage being found
    uint32_t depth;                                 // the most links from where its search began
};

static LinkageFinder *make_finder(const Solver *solver) {
    Scratch *scratch = solver->step->scratch;
    const World *world = solver->step->world;
    uint32_t count = solver->dynamic_count;
    LinkageFinder *finder = SCRATCH_ARRAY(scratch, LinkageFinder, 1);
    *finder = (LinkageFinder){
        .by_joint = SCRATCH_ZEROED(scratch, DistanceConstraint *, world->joints.limit),
        .nodes = SCRATCH_ARRAY(scratch, uint32_t, count),
        .first_contacts = SCRATCH_ZEROED(scratch, uint32_t, count + 1),
        .queue = SCRATCH_ARRAY(scratch, uint32_t, count),
        .links = SCRATCH_ARRAY(scratch, DistanceConstraint *, solver->distance_count),
    };

    for (uint32_t i = solver->spring_count; i < solver->distance_count; i++)
        finder->by_joint[solver->distances[i].joint - world_joint(world, 0)] =
            &solver->distances[i];

    for (size_t i = 0; i < solver->walls.count; i++)
        finder->first_contacts[solver->walls.items[i].solver_index + 1]++;
    for (uint32_t i = 0; i < count; i++) {
        finder->nodes[i] = NO_INDEX;
        finder->first_contacts[i + 1] += finder->first_contacts[i];
    }
    return finder;
}

static void reach_body(const Solver *solver, const SolverBody *body) {
    LinkageFinder *finder = solver->linkage_finder;
    size_t index = (size_t)(body - solver->bodies);
    if (index >= solver->dynamic_count || finder->nodes[index] != NO_INDEX) return;

    finder->nodes[index] = finder->node_count;
    finder->queue[finder->node_count++] = (uint32_t)index;
    finder->contact_count += finder->first_contacts[index + 1] - finder->first_contacts[index];
}

static void reach_link(const Solver *solver, DistanceConstraint *link) {
    if (!link || link->is_gathered) return;
    link->is_gathered = true;
    link->joint->needs_linkage = true;

    LinkageFinder *finder = solver->linkage_finder;
    finder->links[finder->link_count++] = link;
    reach_body(solver, link->a);
    reach_body(solver, link->b);
}

// A breadth-first search.
static void search_from(const Solver *solver, DistanceConstraint *first) {
    const World *world = solver->step->world;
    LinkageFinder *finder = solver->linkage_finder;
    finder->node_count = finder->link_count = finder->contact_count = finder->depth = 0;
    reach_link(solver, first);

    for (uint32_t node = 0, level_end = 0; node < finder->node_count; node++) {
        if (node == level_end) {
            level_end = finder->node_count;
            finder->depth++;
        }
        uint32_t edge = world_detail(world, solver->dynamic[finder->queue[node]])->first_joint;
        for (; edge != NO_INDEX; edge = world_next_edge(world, edge))
            reach_link(solver, finder->by_joint[edge_joint(edge)]);
    }
}

static uint32_t node_of(const Solver *solver, const SolverBody *body) {
    size_t index = (size_t)(body - solver->bodies);
    const LinkageFinder *finder = solver->linkage_finder;
    return index < solver->dynamic_count ? finder->nodes[index] : finder->node_count;
}

static Vec2 velocity_of(const SolverBody *body) {
    return (Vec2){body->vx, body->vy};
}

// Lays out what the search found. False if its matrix is too much work.
static bool lay_out(const Solver *solver, Linkage *linkage) {
    const LinkageFinder *finder = solver->linkage_finder;
    Scratch *scratch = solver->step->scratch;
    uint32_t nodes = finder->node_count;
    uint32_t bars = finder->link_count + finder->contact_count;
    *linkage = (Linkage){
        .truss = truss_make(scratch, nodes, bars, solver->h),
        .link_count = finder->link_count,
        .links = SCRATCH_ARRAY(scratch, DistanceConstraint *, finder->link_count),
        .contacts = SCRATCH_ARRAY(scratch, WallContact *, bars),
        .solver_indices = SCRATCH_ARRAY(scratch, uint32_t, nodes),
        .applied = SCRATCH_ZEROED(scratch, Vec2, nodes + 1),
        .last_velocities = SCRATCH_ARRAY(scratch, Vec2, nodes),
        .tensions = SCRATCH_ARRAY(scratch, double, bars),
    };

    Truss *truss = &linkage->truss;
    uint32_t bar = 0;
    for (; bar < finder->link_count; bar++) {
        const DistanceConstraint *link = linkage->links[bar] = finder->links[bar];
        truss->ends[bar] = (GraphEdge){node_of(solver, link->a), node_of(solver, link->b)};
    }
    for (uint32_t node = 0; node < nodes; node++) {
        uint32_t index = linkage->solver_indices[node] = finder->queue[node];
        uint32_t end = finder->first_contacts[index + 1];
        for (uint32_t i = finder->first_contacts[index]; i < end; i++, bar++) {
            linkage->contacts[bar] = &solver->walls.items[i];
            truss->ends[bar] = (GraphEdge){node, nodes};
        }
    }

    size_t most_work = WORK_OF_ANY + WORK_OF_A_BAR * (size_t)finder->link_count;
    if (!cholesky_analyse(&truss->matrix, scratch, nodes, truss->ends, bars, most_work))
        return false;

    double iterations = (double)most_work * LEAST_ITERATIONS / (double)truss->matrix.work;
    linkage->iterations = (int)lesser(iterations, MOST_ITERATIONS);
    return true;
}

// Takes a link from the chain solver, with the impulse that it has applied so far.
static void adopt_link(Linkage *linkage, uint32_t index) {
    DistanceConstraint *link = linkage->links[index];
    GraphEdge ends = linkage->truss.ends[index];
    Bar *bar = &linkage->truss.bars[index];
    double reach = link->pull_speed / ROD_PULL_RATE;

    bar->type = link->type == JOINT_ROPE ? BAR_ROPE : BAR_ROD;
    if (link->length < PIN_LENGTH * reach) bar->type = BAR_PIN;
    bar->size = bar->type == BAR_PIN ? reach : link->length;
    bar->normal = (Vec2){link->nx, link->ny};
    linkage->tensions[index] = -link->impulse * bar->mass;

    Vec2 applied = {link->applied.x, link->applied.y};
    linkage->applied[ends.a] = vec2_add_scaled(linkage->applied[ends.a], applied, link->share_a);
    linkage->applied[ends.b] = vec2_add_scaled(linkage->applied[ends.b], applied, -link->share_b);
    link->in_linkage = true;
}

static void set_masses(const Solver *solver, Linkage *linkage) {
    const World *world = solver->step->world;
    Truss *truss = &linkage->truss;
    double total = 0;
    for (uint32_t node = 0; node < truss->node_count; node++) {
        uint32_t index = solver->dynamic[linkage->solver_indices[node]];
        total += truss->masses[node] = 1 / step_inverse_mass(world, index);
        linkage->last_velocities[node] = world->bodies[index].velocity;
    }

    truss_set_stiffness(truss, STIFFNESS * total * solver->linkage_finder->depth);
}

static void add_linkage(Solver *solver, DistanceConstraint *first) {
    if (!solver->linkage_finder) solver->linkage_finder = make_finder(solver);
    search_from(solver, first);
    Linkage linkage;
    if (!lay_out(solver, &linkage)) return;

    set_masses(solver, &linkage);
    for (uint32_t i = 0; i < linkage.link_count; i++) adopt_link(&linkage, i);
    for (uint32_t i = linkage.link_count; i < linkage.truss.bar_count; i++) {
        linkage.truss.bars[i].type = BAR_STOP;
        linkage.truss.bars[i].size = solver->step->world->bodies[linkage.contacts[i]->body].radius;
    }
    *SCRATCH_PUSH(solver->step->scratch, solver->linkages) = linkage;
}

void linkages_gather(Solver *solver) {
    for (uint32_t i = solver->spring_count; i < solver->distance_count; i++) {
        DistanceConstraint *link = &solver->distances[i];
        if (!link->is_gathered && link->joint->needs_linkage) add_linkage(solver, link);
    }
}

// A link's stretch, in two parts. The elastic part holds its tension. The rest is an error, left by
// a contact or by the scene, and is removed by moving the bodies, so that it gives them no speed.
typedef struct Stretch {
    double distance, elastic, error;
} Stretch;

// Also sets the bar's offset, and its tension as a guess.
static Stretch measure_link(const Linkage *linkage, uint32_t index) {
    const DistanceConstraint *link = linkage->links[index];
    Bar *bar = &linkage->truss.bars[index];
    bar->offset = distance_offset(link);
    bar->tension = linkage->tensions[index];

    double distance = vec2_length(bar->offset);
    double stretch = distance - link->length;
    double elastic = bar->type == BAR_PIN ? 0 : bar->tension * linkage->truss.h / bar->stiffness;
    elastic = maths_clamp(elastic, lesser(stretch, 0), greater(stretch, 0));
    return (Stretch){.distance = distance, .elastic = elastic, .error = stretch - elastic};
}

// Sets a link's bar to keep its error as it is. Returns its elastic energy.
static double hold_link(const Linkage *linkage, uint32_t index) {
    const DistanceConstraint *link = linkage->links[index];
    const Truss *truss = &linkage->truss;
    Bar *bar = &truss->bars[index];
    Stretch stretch = measure_link(linkage, index);

    bar->length =
        link->length + (bar->type == BAR_ROPE ? greater(stretch.error, 0) : stretch.error);
    if (bar->type == BAR_PIN) {
        bar->offset = (Vec2){0, 0};
        bar->length = 0;
    }

    bar->ground_velocity = (Vec2){0, 0};
    if (truss->ends[index].a == truss->node_count) bar->ground_velocity = velocity_of(link->a);
    if (truss->ends[index].b == truss->node_count)
        bar->ground_velocity = vec2_scale(velocity_of(link->b), -1);

    double speed = stretch.elastic / truss->h;
    return bar->stiffness * speed * speed / 2;
}

// Sets a contact's bar to let the gap close, and takes its impulse out of the free velocity. The
// wall's own stages open an overlap, and add friction.
static void hold_contact(const Linkage *linkage, uint32_t index) {
    const WallContact *contact = linkage->contacts[index];
    const Truss *truss = &linkage->truss;
    Bar *bar = &truss->bars[index];
    bar->normal = (Vec2){-contact->nx, -contact->ny};
    bar->ground_velocity = vec2_scale(bar->normal, contact->wall_normal);
    bar->tension = contact->normal * bar->mass;
    bar->length = greater(contact->gap, 0) - WALL_MEMORY * bar->tension * truss->h / bar->stiffness;

    Vec2 *free = &truss->free[truss->ends[index].a];
    *free = vec2_add_scaled(*free, bar->normal, contact->normal);
}

// A solve that is cut short may not have the momentum that it should.
static void restore_momentum(Truss *truss) {
    for (uint32_t i = 0; i < truss->bar_count; i++) {
        GraphEdge ends = truss->ends[i];
        bool is_grounded = ends.a == truss->node_count || ends.b == truss->node_count;
        if (is_grounded && truss->bars[i].is_active) return;
    }

    Vec2 lack = {0, 0};
    double mass = 0;
    for (uint32_t node = 0; node < truss->node_count; node++) {
        Vec2 change = vec2_sub(truss->free[node], truss->velocities[node]);
        lack = vec2_add_scaled(lack, change, truss->masses[node]);
        mass += truss->masses[node];
    }
    for (uint32_t node = 0; node < truss->node_count; node++)
        truss->velocities[node] = vec2_add_scaled(truss->velocities[node], lack, 1 / mass);
}

// Gives the bodies their velocities.
static void solve(const Solver *solver, Linkage *linkage) {
    Truss *truss = &linkage->truss;
    if (!truss_solve(truss, linkage->iterations)) restore_momentum(truss);
    truss_limit_energy(truss, linkage->stored);

    for (uint32_t node = 0; node < truss->node_count; node++) {
        SolverBody *body = &solver->bodies[linkage->solver_indices[node]];
        body->vx = (float)truss->velocities[node].x;
        body->vy = (float)truss->velocities[node].y;
        linkage->applied[node] = vec2_sub(velocity_of(body), truss->free[node]);
        linkage->last_velocities[node] = truss->velocities[node];
    }
}

// Also gives the links and contacts their impulses.
static void solve_and_store(const Solver *solver, Linkage *linkage) {
    const Truss *truss = &linkage->truss;
    solve(solver, linkage);

    for (uint32_t i = 0; i < linkage->link_count; i++) {
        const Bar *bar = &truss->bars[i];
        linkage->tensions[i] = bar->tension;
        linkage->links[i]->impulse = (float)(-bar->tension / bar->mass);
        linkage->links[i]->acted |= bar->tension != 0;
    }

    for (uint32_t i = linkage->link_count; i < truss->bar_count; i++) {
        const Bar *bar = &truss->bars[i];
        WallContact *contact = linkage->contacts[i];
        float normal = (float)(bar->tension / bar->mass);
        contact->applied.x += (normal - contact->normal) * contact->nx;
        contact->applied.y += (normal - contact->normal) * contact->ny;
        contact->normal = normal;

        Vec2 *applied = &linkage->applied[truss->ends[i].a];
        *applied = vec2_add_scaled(*applied, bar->normal, normal);
    }
}

// A direct solve needs no warm start, so it begins by taking back what the links last applied.
static void solve_velocities(const Solver *solver, Linkage *linkage) {
    Truss *truss = &linkage->truss;
    for (uint32_t node = 0; node < truss->node_count; node++) {
        Vec2 velocity = velocity_of(&solver->bodies[linkage->solver_indices[node]]);
        truss->free[node] = vec2_sub(velocity, linkage->applied[node]);
        truss->velocities[node] = linkage->last_velocities[node];
    }

    linkage->stored = 0;
    for (uint32_t i = 0; i < linkage->link_count; i++) linkage->stored += hold_link(linkage, i);
    for (uint32_t i = linkage->link_count; i < truss->bar_count; i++) hold_contact(linkage, i);
    solve_and_store(solver, linkage);
}

void linkages_solve(Solver *solver) {
    for (size_t i = 0; i < solver->linkages.count; i++)
        solve_velocities(solver, &solver->linkages.items[i]);
}

// Adds to the free velocities what has changed since the last solve. False if nothing has.
static bool take_changes(const Solver *solver, Linkage *linkage) {
    Truss *truss = &linkage->truss;
    bool has_changed = false;
    for (uint32_t node = 0; node < truss->node_count; node++) {
        const SolverBody *body = &solver->bodies[linkage->solver_indices[node]];
        Vec2 last = linkage->last_velocities[node];
        Vec2 change = {body->vx - (float)last.x, body->vy - (float)last.y};
        truss->free[node] = vec2_add(truss->free[node], change);
        has_changed |= !vec2_is_zero(change);
    }
    return has_changed;
}

void linkages_solve_again(Solver *solver) {
    for (size_t i = 0; i < solver->linkages.count; i++) {
        Linkage *linkage = &solver->linkages.items[i];
        if (take_changes(solver, linkage)) solve_and_store(solver, linkage);
    }
}

// Sets a link's bar to remove a share of its error. True if the error is worth a solve.
static bool correct_link(const Linkage *linkage, uint32_t index) {
    DistanceConstraint *link = linkage->links[index];
    Bar *bar = &linkage->truss.bars[index];
    Stretch stretch = measure_link(linkage, index);
    bar->ground_velocity = (Vec2){0, 0};
    if (bar->type == BAR_ROPE && stretch.error < 0) {
        bar->length = link->length;
        return false;
    }

    double excess = stretch.error - saturate(stretch.error, SLOP * bar->size);
    double correction = saturate(RECOVERY * excess, link->pull_speed * linkage->truss.h);
    bar->length = stretch.distance - correction;
    if (bar->type == BAR_PIN) {
        bar->offset = vec2_scale(bar->offset, correction / greater(stretch.distance, 1e-12));
        bar->length = 0;
    }
    return fabs(excess) > SLOP * bar->size;
}

// Moves the bodies as little as will correct the links: a solve from rest, for one substep.
static void correct_positions(const Solver *solver, Linkage *linkage) {
    Truss *truss = &linkage->truss;
    bool is_needed = false;
    for (uint32_t i = 0; i < linkage->link_count; i++) is_needed |= correct_link(linkage, i);
    if (!is_needed) return;

    // A contact's gap is from before the bodies moved.
    for (uint32_t i = linkage->link_count; i < truss->bar_count; i++) {
        const WallContact *contact = linkage->contacts[i];
        Bar *bar = &truss->bars[i];
        double approach =
            vec2_dot(velocity_of(&solver->bodies[contact->solver_index]), bar->normal);
        bar->length = positive_part(contact->gap - (approach + contact->wall_normal) * truss->h);
        bar->ground_velocity = (Vec2){0, 0};
    }

    for (uint32_t node = 0; node < truss->node_count; node++)
        truss->free[node] = truss->velocities[node] = (Vec2){0, 0};
    truss_solve(truss, linkage->iterations);

    for (uint32_t node = 0; node < truss->node_count; node++) {
        Displacement *displacement = &solver->displacements[linkage->solver_indices[node]];
        displacement->dx += (float)(truss->velocities[node].x * truss->h);
        displacement->dy += (float)(truss->velocities[node].y * truss->h);
    }
    for (uint32_t i = 0; i < linkage->link_count; i++) linkage->links[i]->acted = true;
}

void linkages_relax(Solver *solver) {
    for (size_t i = 0; i < solver->linkages.count; i++)
        correct_positions(solver, &solver->linkages.items[i]);
}

// Like one on a stiff spring, a body that tension would pull back within a step does not bounce.
static void jam_taut_bodies(const Solver *solver, const Linkage *linkage) {
    const Truss *truss = &linkage->truss;
    double substeps2 = (double)solver->substeps * solver->substeps;
    for (uint32_t i = 0; i < linkage->link_count; i++) {
        double across = fabs(linkage->tensions[i]) * truss->h / truss->bars[i].size;
        uint32_t ends[] = {truss->ends[i].a, truss->ends[i].b};
        for (int side = 0; side < 2; side++) {
            uint32_t node = ends[side];
            if (node == truss->node_count || across * substeps2 < truss->masses[node]) continue;
            solver->step->world->bodies[solver->dynamic[linkage->solver_indices[node]]].flags |=
                BODY_JAMMED;
        }
    }
}

void linkages_finish(Solver *solver) {
    for (size_t i = 0; i < solver->linkages.count; i++)
        jam_taut_bodies(solver, &solver->linkages.items[i]);
}

// Passes on what a rebound has added since the last solve. The bodies have made their last move, so
// it is the bars' lengths as they are now that hold.
static void pass_on_rebounds(const Solver *solver, Linkage *linkage) {
    Truss *truss = &linkage->truss;
    for (uint32_t node = 0; node < truss->node_count; node++)
        truss->free[node] = truss->velocities[node] = linkage->last_velocities[node];
    if (!take_changes(solver, linkage)) return;

    for (uint32_t i = 0; i < linkage->link_count; i++) {
        linkage->tensions[i] = 0;
        hold_link(linkage, i);
    }
    for (uint32_t i = linkage->link_count; i < truss->bar_count; i++) {
        truss->bars[i].tension = 0;
        truss->bars[i].length = NEVER;
    }

    linkage->stored = 0;
    solve(solver, linkage);
}

void linkages_bounce(Solver *solver) {
    for (size_t i = 0; i < solver->linkages.count; i++)
        pass_on_rebounds(solver, &solver->linkages.items[i]);
}
