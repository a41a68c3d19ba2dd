// Deals the pairs into batches that can be solved at once.
#include "physics/solver/solver.h"

enum { USUAL_COLOURS = 8, MASK_COLOURS = 32 };

// A pair's colour, and how many had that before it.
typedef struct ColourRank {
    uint32_t colour, rank;
} ColourRank;

typedef struct Colouring {
    ColourRank *ranks; // by pair
    uint32_t *sizes;   // by colour
    uint32_t *extras;  // by node: how many colours past the masks it has used up
} Colouring;

// Past the colours that a mask holds, a node's pairs take ever later ones.
static uint32_t extra_colour(Solver *solver, Colouring *colouring, uint32_t a, uint32_t b) {
    if (!colouring->extras)
        colouring->extras =
            SCRATCH_ZEROED(solver->step->scratch, uint32_t, solver->member_count + 1);
    uint32_t *extras = colouring->extras;
    uint32_t colour = MASK_COLOURS + (extras[a] > extras[b] ? extras[a] : extras[b]);
    extras[a] = extras[b] = colour - MASK_COLOURS + 1;
    extras[solver->member_count] = 0;
    if (colour == solver->colour_count) colouring->sizes[solver->colour_count++] = 0;
    return colour;
}

// Gives each pair the first colour that neither of its members has.
static void colour_pairs(Solver *solver, Colouring *colouring) {
    const PairContact *pairs = solver->pairs.items;
    const uint32_t *node_of = solver->node_of;
    uint32_t *masks = SCRATCH_ZEROED(solver->step->scratch, uint32_t, solver->member_count + 1);
    uint32_t *fixed = &masks[solver->member_count];
    uint32_t *sizes = memset(colouring->sizes, 0, MASK_COLOURS * sizeof *sizes);
    ColourRank *ranks = colouring->ranks;
    solver->colour_count = MASK_COLOURS;
    for (size_t first = 0, count = solver->pairs.count; first < count; first += UINT8_MAX) {
        // A byte for each of the usual colours. Counting in memory would hold up the next masks.
        uint64_t counts = 0;
        for (size_t i = first, end = count - first < UINT8_MAX ? count : first + UINT8_MAX; i < end;
             i++) {
            uint32_t a = node_of[pairs[i].a], b = node_of[pairs[i].b];
            uint32_t mask_a = masks[a], mask_b = masks[b], unused = ~(mask_a | mask_b);
            masks[a] = mask_a | (unused & -unused);
            masks[b] = mask_b | (unused & -unused);
            *fixed = 0;
            if (__builtin_expect((unused & ((1U << USUAL_COLOURS) - 1)) != 0, 1)) {
                uint32_t colour = (uint32_t)__builtin_ctz(unused);
                ranks[i] = (ColourRank){colour, sizes[colour] + (uint8_t)(counts >> 8 * colour)};
                counts += 1ULL << 8 * colour;
            } else {
                uint32_t colour = unused ? (uint32_t)__builtin_ctz(unused)
                                         : extra_colour(solver, colouring, a, b);
                ranks[i] = (ColourRank){colour, sizes[colour]++};
            }
        }
        for (int colour = 0; colour < USUAL_COLOURS; colour++)
            sizes[colour] += (uint8_t)(counts >> 8 * colour);
    }
    while (sizes[solver->colour_count - 1] == 0) solver->colour_count--;
}

static uint32_t fixed_node(Solver *solver, uint32_t index) {
    const Body *body = &solver->step->world->bodies[index];
    uint32_t node = solver_fixed_node(solver, body->velocity, body->spin * body->radius);
    solver->materials[node] = solver_material(body, world_detail(solver->step->world, index));
    return node;
}

static inline void take_slot(BatchSlots slots, size_t slot, uint32_t a, uint32_t b, size_t pair) {
    slots.a[slot] = a * NODE_FLOATS;
    slots.b[slot] = b * NODE_FLOATS;
    slots.pair[slot] = (uint32_t)pair * PAIR_FLOATS;
}

// The slots left over at the end of a colour are inert.
static void slot_pairs(Solver *solver, const Colouring *colouring) {
    const ColourRank *ranks = colouring->ranks;
    const uint32_t *starts = solver->colour_starts;
    const PairContact *pairs = solver->pairs.items;
    const uint32_t *node_of = solver->node_of, fixed = solver->member_count;
    const BatchSlots slots = solver->slots;
    size_t count = solver->pairs.count;
    for (size_t i = 0; i < count; i++) {
        uint32_t a = node_of[pairs[i].a], b = node_of[pairs[i].b];
        if (__builtin_expect(a == fixed, 0)) a = fixed_node(solver, pairs[i].a);
        if (__builtin_expect(b == fixed, 0)) b = fixed_node(solver, pairs[i].b);
        take_slot(slots, (size_t)starts[ranks[i].colour] * KERNEL_BATCH + ranks[i].rank, a, b, i);
    }
    uint32_t idle = solver_fixed_node(solver, (Vec2){0, 0}, 0);
    solver->materials[idle] = (Material){1};
    solver->pairs.items[count] = (PairContact){0};
    for (uint32_t colour = 0; colour < solver->colour_count; colour++)
        for (uint32_t slot = starts[colour] * KERNEL_BATCH + colouring->sizes[colour];
             slot % KERNEL_BATCH; slot++)
            take_slot(slots, slot, idle, idle, count);
}

void colouring_assign_slots(Solver *solver) {
    Scratch *scratch = solver->step->scratch;
    size_t count = solver->pairs.count;
    if (count == 0) return;
    Colouring colouring = {SCRATCH_ARRAY(scratch, ColourRank, count),
                           SCRATCH_ARRAY(scratch, uint32_t, count + MASK_COLOURS)};
    colour_pairs(solver, &colouring);
    uint32_t colours = solver->colour_count, *sizes = colouring.sizes;
    uint32_t *starts = solver->colour_starts = SCRATCH_ARRAY(scratch, uint32_t, colours + 1);
    starts[0] = 0;
    for (uint32_t colour = 0; colour < colours; colour++)
        starts[colour + 1] = starts[colour] + (sizes[colour] + KERNEL_BATCH - 1) / KERNEL_BATCH;

    size_t slots = (size_t)starts[colours] * KERNEL_BATCH;
    solver->slots.a = SCRATCH_ARRAY(scratch, uint32_t, slots);
    solver->slots.b = SCRATCH_ARRAY(scratch, uint32_t, slots);
    solver->slots.pair = SCRATCH_ARRAY(scratch, uint32_t, slots);
    solver->batches = SCRATCH_ARRAY(scratch, ContactBatch, starts[colours]);
    slot_pairs(solver, &colouring);
}
