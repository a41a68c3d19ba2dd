// Greedy colouring of a constraint graph, with a mask of used colours for each body.
#include "physics/solver/colouring.h"

#include <string.h>

// Nearly every pair gets one of the usual colours. A mask holds the first MASK_COLOURS.
enum { USUAL_COLOURS = 8, MASK_COLOURS = 32 };

// A pair's colour, and how many had that before it.
typedef struct ColourRank {
    uint32_t colour, rank;
} ColourRank;

typedef struct Colouring {
    ConstraintGraph *graph;
    const char *records; // each begins with a Pair
    size_t count, record_size;
    bool has_body_indices; // or else solver indices
    ColourRank *ranks;     // by pair
    uint32_t *sizes;       // by colour
    uint32_t *overflow;    // by solver body: how many colours past the masks it has used up
} Colouring;

// Each caller passes a constant Colouring, and so gets loops of its own.
#define SPECIALISED static inline __attribute__((always_inline))

SPECIALISED Pair ends_of(const Colouring *colouring, size_t i) {
    Pair ends;
    memcpy(&ends, colouring->records + i * colouring->record_size, sizeof ends);
    return ends;
}

// The solver index of an end, or Solver.dynamic_count for anything fixed.
SPECIALISED uint32_t dynamic_index(const Colouring *colouring, const uint32_t *solver_index,
                                   uint32_t fixed, uint32_t end) {
    if (colouring->has_body_indices) return solver_index[end];
    return end < fixed ? end : fixed;
}

// Past the colours that a mask holds, a body's pairs take ever later ones.
SPECIALISED uint32_t overflow_colour(Solver *solver, Colouring *colouring, uint32_t a, uint32_t b) {
    uint32_t fixed = solver->dynamic_count;
    if (!colouring->overflow)
        colouring->overflow = SCRATCH_ZEROED(solver->step->scratch, uint32_t, fixed + 1);

    uint32_t *overflow = colouring->overflow;
    uint32_t used = overflow[a] > overflow[b] ? overflow[a] : overflow[b];
    overflow[a] = overflow[b] = used + 1;
    overflow[fixed] = 0;

    uint32_t colour = MASK_COLOURS + used;
    if (colour == colouring->graph->colour_count)
        colouring->sizes[colouring->graph->colour_count++] = 0;
    return colour;
}

// Gives each pair the first colour that neither of its bodies has. What is fixed never has one.
SPECIALISED void colour_pairs(Solver *solver, Colouring *colouring) {
    size_t count = colouring->count;
    uint32_t fixed = solver->dynamic_count;
    const uint32_t *solver_index = solver->solver_index;
    uint32_t *masks = SCRATCH_ZEROED(solver->step->scratch, uint32_t, solver->dynamic_count + 1);
    uint32_t *fixed_mask = &masks[solver->dynamic_count];
    ColourRank *ranks = colouring->ranks;
    uint32_t *sizes = colouring->sizes;
    memset(sizes, 0, MASK_COLOURS * sizeof *sizes);
    colouring->graph->colour_count = MASK_COLOURS;

    // Counting in memory would hold up the loads of the next masks. So the usual colours are
    // counted in a register, a byte each, over runs too short for a byte to overflow.
    for (size_t first = 0; first < count; first += UINT8_MAX) {
        size_t end = count - first < UINT8_MAX ? count : first + UINT8_MAX;
        uint64_t counts = 0;
        for (size_t i = first; i < end; i++) {
            Pair ends = ends_of(colouring, i);
            uint32_t a = dynamic_index(colouring, solver_index, fixed, ends.a);
            uint32_t b = dynamic_index(colouring, solver_index, fixed, ends.b);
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

    while (sizes[colouring->graph->colour_count - 1] == 0) colouring->graph->colour_count--;
}

// Gives each colour a whole number of batches.
static void allocate_batches(ConstraintGraph *graph, Scratch *scratch, const uint32_t *sizes) {
    uint32_t *starts = SCRATCH_ARRAY(scratch, uint32_t, graph->colour_count + 1);
    starts[0] = 0;
    for (uint32_t colour = 0; colour < graph->colour_count; colour++)
        starts[colour + 1] = starts[colour] + (sizes[colour] + KERNEL_BATCH - 1) / KERNEL_BATCH;
    graph->colour_starts = starts;

    size_t batch_count = starts[graph->colour_count];
    graph->slots.a = SCRATCH_ARRAY(scratch, uint32_t, batch_count * KERNEL_BATCH);
    graph->slots.b = SCRATCH_ARRAY(scratch, uint32_t, batch_count * KERNEL_BATCH);
    graph->slots.record = SCRATCH_ARRAY(scratch, uint32_t, batch_count * KERNEL_BATCH);
    graph->batches = scratch_take(scratch, batch_count * graph->batch_size);
}

static uint32_t add_stand_in(Solver *solver, uint32_t index) {
    const World *world = solver->step->world;
    const Body *body = &world->bodies[index];
    uint32_t added = solver_add_fixed_body(solver, body->velocity, body->spin * body->radius);
    solver->materials[added] = solver_material(body, world_detail(world, index));
    return added;
}

SPECIALISED void fill_slot(const Colouring *colouring, BatchSlots slots, size_t slot, Pair bodies,
                           size_t record) {
    slots.a[slot] = bodies.a * BODY_FLOATS;
    slots.b[slot] = bodies.b * BODY_FLOATS;
    slots.record[slot] = (uint32_t)(record * (colouring->record_size / sizeof(float)));
}

SPECIALISED void fill_slots(Solver *solver, const Colouring *colouring) {
    const uint32_t *solver_index = solver->solver_index;
    const uint32_t *starts = colouring->graph->colour_starts;
    const BatchSlots slots = colouring->graph->slots;
    uint32_t fixed = solver->dynamic_count;

    for (size_t i = 0; i < colouring->count; i++) {
        Pair ends = ends_of(colouring, i);
        Pair bodies = ends;
        if (colouring->has_body_indices) {
            bodies = (Pair){solver_index[ends.a], solver_index[ends.b]};
            if (__builtin_expect(bodies.a == fixed, 0)) bodies.a = add_stand_in(solver, ends.a);
            if (__builtin_expect(bodies.b == fixed, 0)) bodies.b = add_stand_in(solver, ends.b);
        }

        ColourRank rank = colouring->ranks[i];
        fill_slot(colouring, slots, (size_t)starts[rank.colour] * KERNEL_BATCH + rank.rank, bodies,
                  i);
    }
}

// The slots left over at the end of each colour join a spare body to itself.
SPECIALISED void fill_unused_slots(Solver *solver, const Colouring *colouring) {
    uint32_t spare = solver_add_fixed_body(solver, (Vec2){0, 0}, 0);
    solver->materials[spare] = (SolverMaterial){.inverse_mass = 1};

    const ConstraintGraph *graph = colouring->graph;
    for (uint32_t colour = 0; colour < graph->colour_count; colour++) {
        uint32_t slot = graph->colour_starts[colour] * KERNEL_BATCH + colouring->sizes[colour];
        for (; slot % KERNEL_BATCH != 0; slot++)
            fill_slot(colouring, graph->slots, slot, (Pair){spare, spare}, colouring->count);
    }
}

SPECIALISED void build_graph(Solver *solver, Colouring colouring) {
    Scratch *scratch = solver->step->scratch;
    colouring.ranks = SCRATCH_ARRAY(scratch, ColourRank, colouring.count);
    colouring.sizes = SCRATCH_ARRAY(scratch, uint32_t, colouring.count + MASK_COLOURS);
    colour_pairs(solver, &colouring);

    allocate_batches(colouring.graph, scratch, colouring.sizes);
    fill_slots(solver, &colouring);
    fill_unused_slots(solver, &colouring);
}

void colouring_sort_pairs(Solver *solver) {
    if (solver->pairs.count == 0) return;

    // A contact with no normal does nothing.
    solver->pairs.items[solver->pairs.count] = (PairContact){0};
    solver->graph.batch_size = sizeof(ContactBatch);
    build_graph(solver, (Colouring){.graph = &solver->graph,
                                    .records = (const char *)solver->pairs.items,
                                    .count = solver->pairs.count,
                                    .record_size = sizeof(PairContact),
                                    .has_body_indices = true});
}

void colouring_sort_records(Solver *solver, ConstraintGraph *graph, const void *records,
                            size_t count, size_t record_size, size_t batch_size) {
    graph->batch_size = batch_size;
    build_graph(solver, (Colouring){.graph = graph,
                                    .records = records,
                                    .count = count,
                                    .record_size = record_size});
}
