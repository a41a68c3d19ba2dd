// Greedy colouring of the contact graph, with a mask of used colours for each body.
#include "physics/solver/colouring.h"

#include <string.h>

// Nearly every pair gets one of the usual colours. A mask holds the first MASK_COLOURS.
enum { USUAL_COLOURS = 8, MASK_COLOURS = 32 };

// A pair's colour, and how many had that before it.
typedef struct ColourRank {
    uint32_t colour, rank;
} ColourRank;

typedef struct Colouring {
    ColourRank *ranks;  // by pair
    uint32_t *sizes;    // by colour
    uint32_t *overflow; // by solver body: how many colours past the masks it has used up
} Colouring;

// Past the colours that a mask holds, a body's pairs take ever later ones.
static uint32_t overflow_colour(Solver *solver, Colouring *colouring, uint32_t a, uint32_t b) {
    uint32_t fixed = solver->dynamic_count;
    if (!colouring->overflow)
        colouring->overflow = SCRATCH_ZEROED(solver->step->scratch, uint32_t, fixed + 1);

    uint32_t *overflow = colouring->overflow;
    uint32_t used = overflow[a] > overflow[b] ? overflow[a] : overflow[b];
    overflow[a] = overflow[b] = used + 1;
    overflow[fixed] = 0;

    uint32_t colour = MASK_COLOURS + used;
    if (colour == solver->graph.colour_count) colouring->sizes[solver->graph.colour_count++] = 0;
    return colour;
}

// Gives each pair the first colour that neither of its bodies has. What is fixed never has one.
static void colour_pairs(Solver *solver, Colouring *colouring) {
    const PairContact *pairs = solver->pairs.items;
    size_t count = solver->pairs.count;
    const uint32_t *solver_index = solver->solver_index;
    uint32_t *masks = SCRATCH_ZEROED(solver->step->scratch, uint32_t, solver->dynamic_count + 1);
    uint32_t *fixed_mask = &masks[solver->dynamic_count];
    ColourRank *ranks = colouring->ranks;
    uint32_t *sizes = colouring->sizes;
    memset(sizes, 0, MASK_COLOURS * sizeof *sizes);
    solver->graph.colour_count = MASK_COLOURS;

    // Counting in memory would hold up the loads of the next masks. So the usual colours are
    // counted in a register, a byte each, over runs too short for a byte to overflow.
    for (size_t first = 0; first < count; first += UINT8_MAX) {
        size_t end = count - first < UINT8_MAX ? count : first + UINT8_MAX;
        uint64_t counts = 0;
        for (size_t i = first; i < end; i++) {
            uint32_t a = solver_index[pairs[i].a];
            uint32_t b = solver_index[pairs[i].b];
            uint32_t mask_a = masks[a];
            uint32_t mask_b = masks[b];
            uint32_t unused = ~(mask_a | mask_b);
            uint32_t lowest_bit = unused & -unused;
            masks[a] = mask_a | lowest_bit;
            masks[b] = mask_b | lowest_bit;
            *fixed_mask = 0;

            if (__builtin_expect((unused & ((1U << USUAL_COLOURS) - 1)) != 0, 1)) {
                uint32_t colour = (uint32_t)__builtin_ctz(unused);
                uint32_t rank = sizes[colour] + (uint8_t)(counts >> 8 * colour);
                ranks[i] = (ColourRank){colour, rank};
                counts += 1ULL << 8 * colour;
            } else {
                uint32_t colour = unused ? (uint32_t)__builtin_ctz(unused)
                                         : overflow_colour(solver, colouring, a, b);
                ranks[i] = (ColourRank){colour, sizes[colour]++};
            }
        }

        for (int colour = 0; colour < USUAL_COLOURS; colour++)
            sizes[colour] += (uint8_t)(counts >> 8 * colour);
    }

    while (sizes[solver->graph.colour_count - 1] == 0) solver->graph.colour_count--;
}

// Gives each colour a whole number of batches.
static void allocate_batches(ContactGraph *graph, Scratch *scratch, const uint32_t *sizes) {
    uint32_t *starts = SCRATCH_ARRAY(scratch, uint32_t, graph->colour_count + 1);
    starts[0] = 0;
    for (uint32_t colour = 0; colour < graph->colour_count; colour++)
        starts[colour + 1] = starts[colour] + (sizes[colour] + KERNEL_BATCH - 1) / KERNEL_BATCH;
    graph->colour_starts = starts;

    size_t batch_count = starts[graph->colour_count];
    graph->slots.a = SCRATCH_ARRAY(scratch, uint32_t, batch_count * KERNEL_BATCH);
    graph->slots.b = SCRATCH_ARRAY(scratch, uint32_t, batch_count * KERNEL_BATCH);
    graph->slots.pair = SCRATCH_ARRAY(scratch, uint32_t, batch_count * KERNEL_BATCH);
    graph->batches = SCRATCH_ARRAY(scratch, ContactBatch, batch_count);
}

static uint32_t add_stand_in(Solver *solver, uint32_t index) {
    const World *world = solver->step->world;
    const Body *body = &world->bodies[index];
    uint32_t added = solver_add_fixed_body(solver, body->velocity, body->spin * body->radius);
    solver->materials[added] = solver_material(body, world_detail(world, index));
    return added;
}

static inline void fill_slot(BatchSlots slots, size_t slot, uint32_t a, uint32_t b, size_t pair) {
    slots.a[slot] = a * BODY_FLOATS;
    slots.b[slot] = b * BODY_FLOATS;
    slots.pair[slot] = (uint32_t)pair * PAIR_FLOATS;
}

static void fill_slots(Solver *solver, const ColourRank *ranks) {
    const PairContact *pairs = solver->pairs.items;
    const uint32_t *solver_index = solver->solver_index;
    const uint32_t *starts = solver->graph.colour_starts;
    const BatchSlots slots = solver->graph.slots;
    uint32_t fixed = solver->dynamic_count;

    for (size_t i = 0, count = solver->pairs.count; i < count; i++) {
        uint32_t a = solver_index[pairs[i].a];
        uint32_t b = solver_index[pairs[i].b];
        if (__builtin_expect(a == fixed, 0)) a = add_stand_in(solver, pairs[i].a);
        if (__builtin_expect(b == fixed, 0)) b = add_stand_in(solver, pairs[i].b);

        size_t slot = (size_t)starts[ranks[i].colour] * KERNEL_BATCH + ranks[i].rank;
        fill_slot(slots, slot, a, b, i);
    }
}

// The slots left over at the end of each colour get a contact with no normal, between a spare body
// and itself.
static void fill_unused_slots(Solver *solver, const uint32_t *sizes) {
    uint32_t spare_body = solver_add_fixed_body(solver, (Vec2){0, 0}, 0);
    solver->materials[spare_body] = (SolverMaterial){.inverse_mass = 1};
    size_t spare_pair = solver->pairs.count;
    solver->pairs.items[spare_pair] = (PairContact){0};

    const ContactGraph *graph = &solver->graph;
    for (uint32_t colour = 0; colour < graph->colour_count; colour++) {
        uint32_t slot = graph->colour_starts[colour] * KERNEL_BATCH + sizes[colour];
        for (; slot % KERNEL_BATCH != 0; slot++)
            fill_slot(graph->slots, slot, spare_body, spare_body, spare_pair);
    }
}

void colouring_build_graph(Solver *solver) {
    size_t count = solver->pairs.count;
    if (count == 0) return;

    Scratch *scratch = solver->step->scratch;
    Colouring colouring = {
        .ranks = SCRATCH_ARRAY(scratch, ColourRank, count),
        .sizes = SCRATCH_ARRAY(scratch, uint32_t, count + MASK_COLOURS),
    };
    colour_pairs(solver, &colouring);

    allocate_batches(&solver->graph, scratch, colouring.sizes);
    fill_slots(solver, colouring.ranks);
    fill_unused_slots(solver, colouring.sizes);
}
