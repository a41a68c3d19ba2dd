// The numeric half of cholesky.h. cholesky_order.c finds the pattern.
#include "physics/truss/cholesky.h"

#include <string.h>

void cholesky_clear(Cholesky *matrix, const double *masses) {
    for (uint32_t node = 0; node < matrix->size; node++)
        matrix->diagonal[node] = (Block){.xx = masses[node], .yy = masses[node]};
    matrix->diagonal[matrix->size] = (Block){0};

    // One more entry takes the edges to the ground.
    memset(matrix->entries, 0, (matrix->starts[matrix->size] + 1) * sizeof(Block));
}

static inline void add_block(Block *sum, Block term, double sign) {
    sum->xx += sign * term.xx;
    sum->xy += sign * term.xy;
    sum->yx += sign * term.yx;
    sum->yy += sign * term.yy;
}

void cholesky_add_spring(Cholesky *matrix, uint32_t edge, Vec2 normal, double along,
                         double across) {
    double xx = normal.x * normal.x;
    double yy = normal.y * normal.y;
    double shear = (along - across) * normal.x * normal.y;
    Block stiffness = {along * xx + across * yy, shear, shear, along * yy + across * xx};

    add_block(&matrix->diagonal[matrix->edges[edge].a], stiffness, 1);
    add_block(&matrix->diagonal[matrix->edges[edge].b], stiffness, 1);
    add_block(&matrix->entries[matrix->edge_entries[edge]], stiffness, -1);
}

// a times the transpose of b.
static inline Block outer_product(Block a, Block b) {
    return (Block){a.xx * b.xx + a.xy * b.xy, a.xx * b.yx + a.xy * b.yy, a.yx * b.xx + a.yy * b.xy,
                   a.yx * b.yx + a.yy * b.yy};
}

// The lower triangular root of a block, with the reciprocals of its diagonal. The block's inverse
// would be cheaper, but loses the mass beside a stiffness 1e8 times as great.
static inline Block factor_pivot(Block block, double mass) {
    double first = 1 / sqrt(greater(block.xx, mass));
    double below = block.yx * first;
    double second = 1 / sqrt(greater(block.yy - below * below, mass));
    return (Block){.xx = first, .yx = below, .yy = second};
}

static inline Vec2 divide_by_pivot(Block pivot, Vec2 vector) {
    double x = vector.x * pivot.xx;
    return (Vec2){x, (vector.y - pivot.yx * x) * pivot.yy};
}

void cholesky_factor(Cholesky *matrix, const double *masses) {
    Block *entries = matrix->entries;
    const uint32_t *target = matrix->targets;
    for (uint32_t column = 0; column < matrix->size; column++) {
        uint32_t node = matrix->order[column];
        Block pivot = matrix->diagonal[node] = factor_pivot(matrix->diagonal[node], masses[node]);

        // Scale each entry, and subtract its products with those above it from later columns.
        uint32_t first = matrix->starts[column];
        for (uint32_t i = first, end = matrix->starts[column + 1]; i < end; i++) {
            Vec2 top = divide_by_pivot(pivot, (Vec2){entries[i].xx, entries[i].xy});
            Vec2 bottom = divide_by_pivot(pivot, (Vec2){entries[i].yx, entries[i].yy});
            Block entry = entries[i] = (Block){top.x, top.y, bottom.x, bottom.y};

            add_block(&matrix->diagonal[matrix->entry_nodes[i]], outer_product(entry, entry), -1);
            for (uint32_t j = first; j < i; j++)
                add_block(&entries[*target++], outer_product(entry, entries[j]), -1);
        }
    }
}

void cholesky_solve(const Cholesky *matrix, Vec2 *vector) {
    // Forward substitution.
    for (uint32_t column = 0; column < matrix->size; column++) {
        uint32_t node = matrix->order[column];
        Vec2 value = vector[node] = divide_by_pivot(matrix->diagonal[node], vector[node]);
        for (uint32_t i = matrix->starts[column]; i < matrix->starts[column + 1]; i++) {
            const Block *entry = &matrix->entries[i];
            vector[matrix->entry_nodes[i]].x -= entry->xx * value.x + entry->xy * value.y;
            vector[matrix->entry_nodes[i]].y -= entry->yx * value.x + entry->yy * value.y;
        }
    }

    // Back substitution, with the transpose.
    for (uint32_t column = matrix->size; column-- > 0;) {
        uint32_t node = matrix->order[column];
        Vec2 value = vector[node];
        for (uint32_t i = matrix->starts[column]; i < matrix->starts[column + 1]; i++) {
            const Block *entry = &matrix->entries[i];
            Vec2 known = vector[matrix->entry_nodes[i]];
            value.x -= entry->xx * known.x + entry->yx * known.y;
            value.y -= entry->xy * known.x + entry->yy * known.y;
        }

        const Block *pivot = &matrix->diagonal[node];
        double y = value.y * pivot->yy;
        vector[node] = (Vec2){(value.x - pivot->yx * y) * pivot->xx, y};
    }
}
