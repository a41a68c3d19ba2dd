#include "physics/forest.h"

#include <stdlib.h>

enum { LEAVES_PER_NODE = 6, MAX_LOOSE = 12 };

void forest_free(Forest *forest) {
    free(forest->leaves.items);
    free(forest->nodes.items);
    free(forest->stamps.items);
    *forest = (Forest){0};
}

void forest_clear(Forest *forest) {
    forest->leaves.count = forest->nodes.count = 0;
    forest->tree_count = 0;
}

void forest_add(Forest *forest, uint32_t owner, uint32_t part, Box box) {
    while (forest->stamps.count <= owner) *ARRAY_PUSH(forest->stamps) = 0;
    *ARRAY_PUSH(forest->leaves) = (Leaf){box, owner, part, forest->stamps.items[owner]};
}

void forest_drop(Forest *forest, uint32_t owner) {
    if (owner < forest->stamps.count) forest->stamps.items[owner]++;
}

static size_t tree_start(const Forest *forest, int tree) {
    return tree > 0 ? forest->trees[tree - 1].end : 0;
}

size_t forest_loose_count(const Forest *forest) {
    return forest->leaves.count - tree_start(forest, forest->tree_count);
}

static bool is_current(const Forest *forest, const Leaf *leaf) {
    return leaf->stamp == forest->stamps.items[leaf->owner];
}

static double leaf_key(const Leaf *leaf, bool along_x) {
    return along_x ? leaf->box.low.x + leaf->box.high.x : leaf->box.low.y + leaf->box.high.y;
}

// Quickselect. Pivots are scattered so that no orderly layout makes it quadratic.
static void split_at_median(Leaf *leaves, ptrdiff_t count, bool along_x) {
    ptrdiff_t low = 0, high = count - 1, middle = count / 2;
    for (uint32_t random = (uint32_t)count; low < high;) {
        random = random * 1664525 + 1013904223;
        ptrdiff_t pick = low + (ptrdiff_t)(((uint64_t)random * (uint64_t)(high - low + 1)) >> 32);
        double pivot = leaf_key(&leaves[pick], along_x);
        ptrdiff_t left = low, right = high;
        while (left <= right) {
            while (leaf_key(&leaves[left], along_x) < pivot) left++;
            while (leaf_key(&leaves[right], along_x) > pivot) right--;
            if (left > right) break;
            Leaf swapped = leaves[left];
            leaves[left++] = leaves[right];
            leaves[right--] = swapped;
        }
        if (right < middle) low = left;
        if (middle < left) high = right;
    }
}

static void build_node(Box *nodes, size_t node, Leaf *leaves, size_t count) {
    Box box = leaves[0].box, corners = box_around(box.low, 0);
    for (size_t i = 1; i < count; i++) {
        box = box_union(box, leaves[i].box);
        corners = box_union(corners, box_around(leaves[i].box.low, 0));
    }
    nodes[node] = box;
    if (count <= LEAVES_PER_NODE) return;
    Vec2 spread = vec2_sub(corners.high, corners.low);
    split_at_median(leaves, (ptrdiff_t)count, spread.x > spread.y);
    build_node(nodes, 2 * node + 1, leaves, count / 2);
    build_node(nodes, 2 * node + 2, leaves + count / 2, count - count / 2);
}

void forest_settle(Forest *forest) {
    if (forest_loose_count(forest) <= MAX_LOOSE) return;
    // Each tree stays over twice the size of the next.
    size_t start = tree_start(forest, forest->tree_count);
    while (forest->tree_count > 0) {
        size_t previous = tree_start(forest, forest->tree_count - 1);
        if (start - previous > 2 * (forest->leaves.count - start)) break;
        forest->nodes.count = forest->trees[--forest->tree_count].root;
        start = previous;
    }
    Leaf *leaves = forest->leaves.items;
    size_t end = start;
    for (size_t i = start; i < forest->leaves.count; i++)
        if (is_current(forest, &leaves[i])) leaves[end++] = leaves[i];
    forest->leaves.count = end;
    if (end == start) return;

    size_t root = forest->nodes.count, node_count = 1;
    for (size_t size = end - start; size > LEAVES_PER_NODE; size -= size / 2)
        node_count = 2 * node_count + 1;
    ARRAY_RESERVE(forest->nodes, root + node_count);
    forest->nodes.count += node_count;
    build_node(forest->nodes.items + root, 0, leaves + start, end - start);
    forest->trees[forest->tree_count++] = (Tree){end, root};
}

// Narrows the times from *enter to *leave to those at which `motion * time` is from low to high.
static void clip_to_slab(double low, double high, double motion, double *enter, double *leave) {
    if (motion != 0) {
        *enter = greater(*enter, lesser(low / motion, high / motion));
        *leave = lesser(*leave, greater(low / motion, high / motion));
    } else if (low > 0 || high < 0) {
        *leave = -NEVER;
    }
}

// The least `limit` at which the probe could find something inside the box.
static inline double probe_distance(const Probe *probe, Box box) {
    if (probe->shape == PROBE_BOX) return box_overlaps(probe->box, box) ? 0 : NEVER;
    Vec2 low = vec2_sub(box.low, probe->box.high), high = vec2_sub(box.high, probe->box.low);
    if (probe->shape == PROBE_POINT) {
        Vec2 out = {greater(low.x, -high.x), greater(low.y, -high.y)};
        return out.x > 0 && out.y > 0 ? vec2_length(out) : greater(out.x, out.y);
    }
    double enter = 0, leave = 1;
    clip_to_slab(low.x, high.x, probe->motion.x, &enter, &leave);
    clip_to_slab(low.y, high.y, probe->motion.y, &enter, &leave);
    return enter <= leave ? enter : NEVER;
}

void probe_offer(Probe *probe, Box box, uint32_t owner, uint32_t part) {
    if (probe_distance(probe, box) <= probe->limit) probe->visit(probe, owner, part);
}

static void search_leaves(const Forest *forest, size_t first, size_t count, Probe *probe) {
    for (size_t i = first; i < first + count; i++) {
        const Leaf *leaf = &forest->leaves.items[i];
        if (probe_distance(probe, leaf->box) <= probe->limit && is_current(forest, leaf))
            probe->visit(probe, leaf->owner, leaf->part);
    }
}

static void search_node(const Forest *forest, const Box *nodes, size_t node, size_t first,
                        size_t count, Probe *probe) {
    if (count <= LEAVES_PER_NODE) {
        search_leaves(forest, first, count, probe);
        return;
    }
    size_t child = 2 * node + 1;
    size_t firsts[2] = {first, first + count / 2}, counts[2] = {count / 2, count - count / 2};
    double distances[2] = {probe_distance(probe, nodes[child]),
                           probe_distance(probe, nodes[child + 1])};
    size_t nearer = distances[1] < distances[0];
    for (size_t turn = 0; turn < 2; turn++) {
        size_t side = nearer ^ turn;
        if (distances[side] <= probe->limit)
            search_node(forest, nodes, child + side, firsts[side], counts[side], probe);
    }
}

void forest_search(const Forest *forest, Probe *probe) {
    for (int tree = 0; tree < forest->tree_count; tree++) {
        const Box *nodes = forest->nodes.items + forest->trees[tree].root;
        size_t first = tree_start(forest, tree);
        if (probe_distance(probe, nodes[0]) <= probe->limit)
            search_node(forest, nodes, 0, first, forest->trees[tree].end - first, probe);
    }
    search_leaves(forest, tree_start(forest, forest->tree_count), forest_loose_count(forest),
                  probe);
}
