// Finds the linkages, and lays each out as a Truss.
#include "physics/solver/distance/linkage.h"

#include "physics/solver/wall_contacts.h"

// The whole mass of a linkage, hung from its longest path, is a spring of the root of this many
// radians a substep.
#define STIFFNESS 16.0

// A solve takes the least iterations at truss_most_work, and more as the work is less.
enum { LEAST_ITERATIONS = 3, MOST_ITERATIONS = 12 };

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

    size_t most_work = truss_most_work(finder->link_count);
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

    bar->type = link->type == JOINT_ROPE ? BAR_ROPE : BAR_ROD;
    if (distance_is_pin(link)) bar->type = BAR_PIN;
    bar->size = distance_size(link);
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

    // What was too much work is not analysed again until it gains or loses a link.
    uint32_t link_count = solver->linkage_finder->link_count;
    if (first->joint->refused_links == link_count) return;
    Linkage linkage;
    if (!lay_out(solver, &linkage)) {
        first->joint->refused_links = link_count;
        return;
    }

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
