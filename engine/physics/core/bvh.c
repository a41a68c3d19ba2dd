#include "physics/core/bvh.h"

#include <stdlib.h>

enum { LEAVES_PER_NODE = 6, MAX_LOOSE = 12, QUEUE_SIZE = 128, CACHE_LINE = 64 };

// A node of a tree, with the leaves under it.
typedef struct Branch {
    uint32_t node, first, count;
} Branch;

void bvh_free(Bvh *bvh) {
    free(bvh->leaves.items);
    free(bvh->nodes.items);
    free(bvh->stamps.items);
    *bvh = (Bvh){0};
}

void bvh_clear(Bvh *bvh) {
    bvh->leaves.count = bvh->nodes.count = 0;
    bvh->tree_count = 0;
    bvh->has_stale = false;
}

void bvh_add(Bvh *bvh, uint32_t owner, uint32_t part, Box box) {
    while (bvh->stamps.count <= owner) *ARRAY_PUSH(bvh->stamps) = 0;
    *ARRAY_PUSH(bvh->leaves) = (Leaf){box, owner, part, bvh->stamps.items[owner]};
}

void bvh_drop(Bvh *bvh, uint32_t owner) {
    if (owner < bvh->stamps.count) bvh->stamps.items[owner]++;
    bvh->has_stale = true;
}

static size_t tree_start(const Bvh *bvh, int tree) {
    return tree > 0 ? bvh->trees[tree - 1].end : 0;
}

size_t bvh_loose_count(const Bvh *bvh) {
    return bvh->leaves.count - tree_start(bvh, bvh->tree_count);
}

static bool is_current(const Bvh *bvh, const Leaf *leaf) {
    return !bvh->has_stale || leaf->stamp == bvh->stamps.items[leaf->owner];
}

static double leaf_key(const Leaf *leaf, bool along_x) {
    return along_x ? leaf->box.low.x + leaf->box.high.x : leaf->box.low.y + leaf->box.high.y;
}

// Moves the leaves whose keys are below `bound` to the front, and returns their number. It has no
// branch on the keys, which a processor would guess wrong half the time.
static size_t partition(Leaf *leaves, size_t count, bool along_x, double bound) {
    size_t below = 0;
    for (size_t i = 0; i < count; i++) {
        bool is_below = leaf_key(&leaves[i], along_x) < bound;
        Leaf leaf = leaves[i];
        leaves[i] = leaves[below];
        leaves[below] = leaf;
        below += is_below;
    }
    return below;
}

// Quickselect. Pivots are scattered so that no orderly layout makes it quadratic.
static void split_at_median(Leaf *leaves, size_t count, bool along_x) {
    size_t low = 0, high = count, middle = count / 2;
    for (uint32_t random = (uint32_t)count; low < middle && middle < high;) {
        double keys[3];
        for (size_t i = 0; i < COUNT_OF(keys); i++) {
            random = random * 1664525 + 1013904223;
            keys[i] = leaf_key(&leaves[low + ((uint64_t)random * (high - low) >> 32)], along_x);
        }
        double pivot =
            greater(lesser(keys[0], keys[1]), lesser(greater(keys[0], keys[1]), keys[2]));
        size_t split = low + partition(leaves + low, high - low, along_x, pivot);
        if (split == low) {
            // The pivot is the least key. Those that equal it may go to either side.
            split += partition(leaves + low, high - low, along_x, nextafter(pivot, NEVER));
            if (split == low || split > middle) return;
        }
        *(split <= middle ? &low : &high) = split;
    }
}

static void build_node(Box *nodes, size_t node, Leaf *leaves, size_t count) {
    if (count <= LEAVES_PER_NODE) {
        Box box = leaves[0].box;
        for (size_t i = 1; i < count; i++) box = box_union(box, leaves[i].box);
        nodes[node] = box;
        return;
    }
    Box corners = box_around(leaves[0].box.low, 0);
    for (size_t i = 1; i < count; i++)
        corners = box_union(corners, (Box){leaves[i].box.low, leaves[i].box.low});
    Vec2 spread = vec2_sub(corners.high, corners.low);
    split_at_median(leaves, count, spread.x > spread.y);
    build_node(nodes, 2 * node + 1, leaves, count / 2);
    build_node(nodes, 2 * node + 2, leaves + count / 2, count - count / 2);
    nodes[node] = box_union(nodes[2 * node + 1], nodes[2 * node + 2]);
}

void bvh_settle(Bvh *bvh) {
    if (bvh_loose_count(bvh) <= MAX_LOOSE) return;
    // Each tree stays over twice the size of the next.
    size_t start = tree_start(bvh, bvh->tree_count);
    while (bvh->tree_count > 0) {
        size_t previous = tree_start(bvh, bvh->tree_count - 1);
        if (start - previous > 2 * (bvh->leaves.count - start)) break;
        bvh->nodes.count = bvh->trees[--bvh->tree_count].root;
        start = previous;
    }
    Leaf *leaves = bvh->leaves.items;
    size_t end = start;
    for (size_t i = start; i < bvh->leaves.count; i++)
        if (is_current(bvh, &leaves[i])) leaves[end++] = leaves[i];
    bvh->leaves.count = end;
    if (end == start) return;

    size_t root = bvh->nodes.count, node_count = 1;
    for (size_t size = end - start; size > LEAVES_PER_NODE; size -= size / 2)
        node_count = 2 * node_count + 1;
    ARRAY_RESERVE(bvh->nodes, root + node_count);
    bvh->nodes.count += node_count;
    build_node(bvh->nodes.items + root, 0, leaves + start, end - start);
    bvh->trees[bvh->tree_count++] = (Tree){end, root};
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
        double most = greater(out.x, out.y);
        return vec2_length((Vec2){positive_part(out.x), positive_part(out.y)}) -
               positive_part(-most);
    }
    double enter = 0, leave = 1;
    clip_to_slab(low.x, high.x, probe->motion.x, &enter, &leave);
    clip_to_slab(low.y, high.y, probe->motion.y, &enter, &leave);
    return enter <= leave ? enter : NEVER;
}

void probe_offer(Probe *probe, Box box, uint32_t owner, uint32_t part) {
    if (probe_distance(probe, box) <= probe->limit) probe->visit(probe, owner, part);
}

static void search_leaves(const Bvh *bvh, size_t first, size_t count, Probe *probe) {
    for (size_t i = first; i < first + count; i++) {
        const Leaf *leaf = &bvh->leaves.items[i];
        if (probe_distance(probe, leaf->box) <= probe->limit && is_current(bvh, leaf))
            probe->visit(probe, leaf->owner, leaf->part);
    }
}

static inline Branch child_of(Branch branch, bool is_second) {
    uint32_t half = branch.count / 2;
    return (Branch){2 * branch.node + 1 + is_second, branch.first + is_second * half,
                    half + (is_second & branch.count)};
}

// A crowd's index is too large for the nearest caches, so a search asks ahead for what lies under
// a branch's children. Out of line, GCC would take the call for one without effect, and drop it.
__attribute__((always_inline)) static inline void prefetch_below(const Bvh *bvh, const Box *nodes,
                                                                 Branch branch) {
    bool has_twigs = branch.count <= 2 * LEAVES_PER_NODE;
    const char *start = has_twigs ? (const char *)&bvh->leaves.items[branch.first]
                                  : (const char *)&nodes[4 * branch.node + 3];
    size_t size = has_twigs ? branch.count * sizeof(Leaf) : 4 * sizeof(Box);
    for (size_t at = 0; at < size; at += CACHE_LINE) __builtin_prefetch(start + at);
    __builtin_prefetch(start + size - 1);
}

static void search_nearest_first(const Bvh *bvh, const Box *nodes, Branch branch, Probe *probe) {
    if (branch.count <= LEAVES_PER_NODE) {
        search_leaves(bvh, branch.first, branch.count, probe);
        return;
    }
    prefetch_below(bvh, nodes, branch);
    const Box *children = &nodes[2 * branch.node + 1];
    double distances[2] = {probe_distance(probe, children[0]), probe_distance(probe, children[1])};
    bool nearer = distances[1] < distances[0];
    if (distances[nearer] <= probe->limit)
        search_nearest_first(bvh, nodes, child_of(branch, nearer), probe);
    if (distances[!nearer] <= probe->limit)
        search_nearest_first(bvh, nodes, child_of(branch, !nearer), probe);
}

// As box_overlaps, without branches.
static inline bool boxes_meet(const Box *a, const Box *b) {
    return (a->low.x <= b->high.x) & (b->low.x <= a->high.x) & (a->low.y <= b->high.y) &
           (b->low.y <= a->high.y);
}

static void search_twig(const Bvh *bvh, Branch twig, Probe *probe) {
    const Leaf *leaves = &bvh->leaves.items[twig.first];
    unsigned met = 0;
    for (unsigned i = 0; i < twig.count; i++)
        met |= (unsigned)boxes_meet(&probe->box, &leaves[i].box) << i;
    for (; met && probe->limit >= 0; met &= met - 1) {
        const Leaf *leaf = &leaves[__builtin_ctz(met)];
        if (is_current(bvh, leaf)) probe->visit(probe, leaf->owner, leaf->part);
    }
}

// Breadth first, so that the waits for memory overlap. Past the queue's room it goes deep.
static void search_box(const Bvh *bvh, const Box *nodes, Branch root, Probe *probe) {
    Branch queue[QUEUE_SIZE];
    queue[0] = root;
    for (size_t next = 0, end = 1; next < end && probe->limit >= 0; next++) {
        Branch branch = queue[next];
        if (branch.count <= LEAVES_PER_NODE) {
            search_twig(bvh, branch, probe);
        } else if (end + 2 > QUEUE_SIZE) {
            search_box(bvh, nodes, branch, probe);
        } else {
            prefetch_below(bvh, nodes, branch);
            for (int side = 0; side < 2; side++) {
                queue[end] = child_of(branch, side);
                end += boxes_meet(&probe->box, &nodes[queue[end].node]);
            }
        }
    }
}

void bvh_search(const Bvh *bvh, Probe *probe) {
    for (int tree = 0; tree < bvh->tree_count; tree++) {
        const Box *nodes = bvh->nodes.items + bvh->trees[tree].root;
        size_t first = tree_start(bvh, tree);
        Branch root = {0, (uint32_t)first, (uint32_t)(bvh->trees[tree].end - first)};
        if (probe_distance(probe, nodes[0]) > probe->limit) continue;
        (probe->shape == PROBE_BOX ? search_box : search_nearest_first)(bvh, nodes, root, probe);
    }
    search_leaves(bvh, tree_start(bvh, bvh->tree_count), bvh_loose_count(bvh), probe);
}
