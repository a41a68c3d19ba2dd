#include "draw/order.h"

#include <stdlib.h>

static int compare_ranks(const void *left, const void *right) {
    const DrawRank *a = left;
    const DrawRank *b = right;
    if (a->layer != b->layer) return a->layer < b->layer ? -1 : 1;
    if (a->plane != b->plane) return a->plane < b->plane ? -1 : 1;
    if (a->z != b->z) return a->z < b->z ? -1 : 1;
    return (a->command > b->command) - (a->command < b->command);
}

void draw_order(const DrawList *list, DrawOrder *order) {
    ARRAY_RESERVE(*order, list->commands.count);
    order->count = list->commands.count;

    // Most lists are drawn in order, and need no sort.
    bool sorted = true;
    for (uint32_t i = 0; i < order->count; i++) {
        const DrawPen *pen = &list->pens.items[list->commands.items[i].pen];
        order->items[i] = (DrawRank){.z = pen->z,
                                     .layer = (uint16_t)pen->layer,
                                     .plane = (uint16_t)pen->plane,
                                     .command = i};
        sorted = sorted && (i == 0 || compare_ranks(&order->items[i - 1], &order->items[i]) < 0);
    }

    if (!sorted) qsort(order->items, order->count, sizeof *order->items, compare_ranks);
}
