// Builds the BVH's trees by splitting at the median, and searches them. A tree is balanced by
// count, so its shape follows from its size, and a node is only a box: node n has children 2n+1 and
// 2n+2.
#include "physics/core/bvh.h"

#include <stdlib.h>

enum { LEAVES_PER_NODE = 6, MAX_LOOSE = 12, QUEUE_SIZE = 128, CACHE_LINE = 64 };

// A node of a tree, with the leaves under it.
typedef struct Subtree {
    uint32_t node, first, count;
} Subtree;

void bvh_free(Bvh *bvh) {
    free(bvh->leaves.items);
    free(bvh->nodes.items);
    free(bvh->marks.items);
    free(bvh->stamps.items);
    *bvh = (Bvh){0};
}

void bvh_clear(Bvh *bvh) {
    bvh->leaves.count = bvh->nodes.count = 0;
    bvh->tree_count = 0;
    bvh->has_stale = false;
    bvh->revision++;
}

void bvh_add(Bvh *bvh, BvhLeaf leaf) {
    while (bvh->stamps.count <= leaf.owner) *ARRAY_PUSH(bvh->stamps) = 0;
    leaf.stamp = bvh->stamps.items[leaf.owner];
    *ARRAY_PUSH(bvh->leaves) = leaf;
    bvh->revision++;
}

void bvh_drop(Bvh *bvh, uint32_t owner) {
    if (owner < bvh->stamps.count) bvh->stamps.items[owner]++;
    bvh->has_stale = true;
    bvh->revision++;
}

static size_t tree_start(const Bvh *bvh, int tree) {
    return tree > 0 ? bvh->trees[tree - 1].end : 0;
}

size_t bvh_loose_count(const Bvh *bvh) {
    return bvh->leaves.count - tree_start(bvh, bvh->tree_count);
}

static bool is_current(const Bvh *bvh, const BvhLeaf *leaf) {
    return !bvh->has_stale || leaf->stamp == bvh->stamps.items[leaf->owner];
}

// Twice the middle of its box, along an axis.
static double leaf_key(const BvhLeaf *leaf, bool along_x) {
    return along_x ? leaf->box.low.x + leaf->box.high.x : leaf->box.low.y + leaf->box.high.y;
}

// Moves the leaves whose keys are below `bound` to the front, and returns their number. A branch on
// the keys would be mispredicted half the time, so every leaf is swapped to the end of the front
// part, which then grows only if the leaf belongs there.
static size_t partition(BvhLeaf *leaves, size_t count, bool along_x, double bound) {
    size_t below = 0;
    for (size_t i = 0; i < count; i++) {
        bool is_below = leaf_key(&leaves[i], along_x) < bound;
        BvhLeaf leaf = leaves[i];
        leaves[i] = leaves[below];
        leaves[below] = leaf;
        below += is_below;
    }
    return below;
}

// The median of three keys, chosen by a linear congruential generator so that no orderly layout
// makes the selection quadratic.
static double choose_pivot(const BvhLeaf *leaves, size_t count, bool along_x, uint32_t *random) {
    double keys[3];
    for (size_t i = 0; i < COUNT_OF(keys); i++) {
        *random = *random * 1664525 + 1013904223;
        keys[i] = leaf_key(&leaves[(uint64_t)*random * count >> 32], along_x);
    }
    return greater(lesser(keys[0], keys[1]), lesser(greater(keys[0], keys[1]), keys[2]));
}

// Quickselect: afterwards no key in the first half is above any in the second.
static void split_at_median(BvhLeaf *leaves, size_t count, bool along_x) {
    size_t low = 0;
    size_t high = count;
    size_t middle = count / 2;
    uint32_t random = (uint32_t)count;
    while (low < middle && middle < high) {
        double pivot = choose_pivot(leaves + low, high - low, along_x, &random);
        size_t split = low + partition(leaves + low, high - low, along_x, pivot);
        if (split == low) {
            // The pivot is the least key. Those that equal it may go to either side.
            split += partition(leaves + low, high - low, along_x, nextafter(pivot, NEVER));
            if (split == low || split > middle) return;
        }

        if (split <= middle)
            low = split;
        else
            high = split;
    }
}

static inline BvhMarks marks_of(const BvhLeaf *leaf) {
    return (BvhMarks){.layers = (uint64_t)1 << leaf->layer, .tags = (uint64_t)1 << leaf->tag};
}

static inline BvhMarks marks_union(BvhMarks a, BvhMarks b) {
    return (BvhMarks){.layers = a.layers | b.layers, .tags = a.tags | b.tags};
}

// The nodes of one tree.
typedef struct Nodes {
    Box *boxes;
    BvhMarks *marks;
} Nodes;

static Nodes nodes_from(const Bvh *bvh, size_t root) {
    return (Nodes){.boxes = bvh->nodes.items + root, .marks = bvh->marks.items + root};
}

static void build_node(Nodes nodes, size_t node, BvhLeaf *leaves, size_t count) {
    if (count <= LEAVES_PER_NODE) {
        Box box = leaves[0].box;
        BvhMarks marks = marks_of(leaves);
        for (size_t i = 1; i < count; i++) {
            box = box_union(box, leaves[i].box);
            marks = marks_union(marks, marks_of(&leaves[i]));
        }
        nodes.boxes[node] = box;
        nodes.marks[node] = marks;
        return;
    }

    // Split along the axis on which the leaves are spread furthest.
    Box corners = box_around(leaves[0].box.low, 0);
    for (size_t i = 1; i < count; i++)
        corners = box_union(corners, (Box){leaves[i].box.low, leaves[i].box.low});
    Vec2 spread = vec2_sub(corners.high, corners.low);
    split_at_median(leaves, count, spread.x > spread.y);

    build_node(nodes, 2 * node + 1, leaves, count / 2);
    build_node(nodes, 2 * node + 2, leaves + count / 2, count - count / 2);
    nodes.boxes[node] = box_union(nodes.boxes[2 * node + 1], nodes.boxes[2 * node + 2]);
    nodes.marks[node] = marks_union(nodes.marks[2 * node + 1], nodes.marks[2 * node + 2]);
}

// Takes apart the last trees until the one before is over twice the size of all the loose leaves.
// Returns where those now start.
static size_t loosen_small_trees(Bvh *bvh) {
    size_t start = tree_start(bvh, bvh->tree_count);
    while (bvh->tree_count > 0) {
        size_t previous = tree_start(bvh, bvh->tree_count - 1);
        if (start - previous > 2 * (bvh->leaves.count - start)) break;

        bvh->tree_count--;
        bvh->nodes.count = bvh->trees[bvh->tree_count].root;
        start = previous;
    }
    return start;
}

static void drop_stale_leaves(Bvh *bvh, size_t start) {
    BvhLeaf *leaves = bvh->leaves.items;
    size_t end = start;
    for (size_t i = start; i < bvh->leaves.count; i++)
        if (is_current(bvh, &leaves[i])) leaves[end++] = leaves[i];
    bvh->leaves.count = end;
}

void bvh_settle(Bvh *bvh) {
    if (bvh->settled_revision == bvh->revision) return;
    bvh->settled_revision = ++bvh->revision;

    // A wall that moves is dropped and added in every step, and its old leaves must not pile up.
    drop_stale_leaves(bvh, tree_start(bvh, bvh->tree_count));
    if (bvh_loose_count(bvh) <= MAX_LOOSE) return;

    size_t start = loosen_small_trees(bvh);
    drop_stale_leaves(bvh, start);
    size_t count = bvh->leaves.count - start;
    if (count == 0) return;

    // Room for a full tree as deep as the larger halves go.
    size_t node_count = 1;
    for (size_t size = count; size > LEAVES_PER_NODE; size -= size / 2)
        node_count = 2 * node_count + 1;
    size_t root = bvh->nodes.count;
    ARRAY_RESERVE(bvh->nodes, root + node_count);
    ARRAY_RESERVE(bvh->marks, root + node_count);
    bvh->nodes.count += node_count;

    build_node(nodes_from(bvh, root), 0, bvh->leaves.items + start, count);
    bvh->trees[bvh->tree_count++] = (BvhTree){.end = bvh->leaves.count, .root = root};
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

    // The Minkowski difference of the boxes, against which the probe is a point at the origin.
    Vec2 low = vec2_sub(box.low, probe->box.high);
    Vec2 high = vec2_sub(box.high, probe->box.low);
    if (probe->shape == PROBE_POINT) {
        Vec2 gap = {greater(low.x, -high.x), greater(low.y, -high.y)};
        double outside = vec2_length((Vec2){positive_part(gap.x), positive_part(gap.y)});
        double inside = positive_part(-greater(gap.x, gap.y));
        return outside - inside;
    }

    double enter = 0;
    double leave = 1;
    clip_to_slab(low.x, high.x, probe->motion.x, &enter, &leave);
    clip_to_slab(low.y, high.y, probe->motion.y, &enter, &leave);
    return enter <= leave ? enter : NEVER;
}

void probe_offer(Probe *probe, const Box *box, uint32_t owner, uint32_t part) {
    if (probe_distance(probe, *box) <= probe->limit) probe->visit(probe, owner, part);
}

// Whether something with these marks may be worth a visit. Most probes need not read them.
static inline bool is_wanted(const Probe *probe, const BvhMarks *marks) {
    const BvhMarks *skipped = &probe->skipped;
    if (!(skipped->layers | skipped->tags)) return true;
    return (marks->layers & ~skipped->layers) && (marks->tags & ~skipped->tags);
}

static inline bool is_leaf_wanted(const Probe *probe, const BvhLeaf *leaf) {
    return !((probe->skipped.layers >> leaf->layer | probe->skipped.tags >> leaf->tag) & 1);
}

static inline void visit_leaf(Probe *probe, const BvhLeaf *leaf) {
    probe->leaf = leaf;
    probe->visit(probe, leaf->owner, leaf->part);
}

static void search_leaves(const Bvh *bvh, size_t first, size_t count, Probe *probe) {
    for (size_t i = first; i < first + count; i++) {
        const BvhLeaf *leaf = &bvh->leaves.items[i];
        if (is_leaf_wanted(probe, leaf) && probe_distance(probe, leaf->box) <= probe->limit &&
            is_current(bvh, leaf))
            visit_leaf(probe, leaf);
    }
}

// `is_second` serves as 0 or 1. The second child has the odd leaf, if there is one.
static inline Subtree child_of(Subtree subtree, bool is_second) {
    uint32_t half = subtree.count / 2;
    return (Subtree){
        .node = 2 * subtree.node + 1 + is_second,
        .first = subtree.first + is_second * half,
        .count = half + (is_second & subtree.count),
    };
}

// A crowd's index is too large for the nearest caches, so a search asks ahead for what lies under
// a subtree's children.
PREFETCH_INLINE void prefetch_below(const Bvh *bvh, const Box *nodes, Subtree subtree) {
    bool children_hold_leaves = subtree.count <= 2 * LEAVES_PER_NODE;
    const char *start = children_hold_leaves ? (const char *)&bvh->leaves.items[subtree.first]
                                             : (const char *)&nodes[4 * subtree.node + 3];
    size_t size = children_hold_leaves ? subtree.count * sizeof(BvhLeaf) : 4 * sizeof(Box);

    for (size_t at = 0; at < size; at += CACHE_LINE) __builtin_prefetch(start + at);
    __builtin_prefetch(start + size - 1);
}

static void search_nearest_first(const Bvh *bvh, Nodes nodes, Subtree subtree, Probe *probe) {
    if (!is_wanted(probe, &nodes.marks[subtree.node])) return;
    if (subtree.count <= LEAVES_PER_NODE) {
        search_leaves(bvh, subtree.first, subtree.count, probe);
        return;
    }

    prefetch_below(bvh, nodes.boxes, subtree);
    const Box *children = &nodes.boxes[2 * subtree.node + 1];
    double distances[2] = {probe_distance(probe, children[0]), probe_distance(probe, children[1])};
    bool nearer = distances[1] < distances[0];

    // Searching the nearer child may lower the limit enough to skip the other.
    if (distances[nearer] <= probe->limit)
        search_nearest_first(bvh, nodes, child_of(subtree, nearer), probe);
    if (distances[!nearer] <= probe->limit)
        search_nearest_first(bvh, nodes, child_of(subtree, !nearer), probe);
}

// As box_overlaps, without branches.
static inline bool boxes_meet(const Box *a, const Box *b) {
    return (a->low.x <= b->high.x) & (b->low.x <= a->high.x) & (a->low.y <= b->high.y) &
           (b->low.y <= a->high.y);
}

// Tests all the leaves of a node into a mask, and then visits those whose bits are set.
static void search_box_leaves(const Bvh *bvh, Subtree subtree, Probe *probe) {
    const BvhLeaf *leaves = &bvh->leaves.items[subtree.first];
    unsigned met = 0;
    for (unsigned i = 0; i < subtree.count; i++)
        met |= (unsigned)boxes_meet(&probe->box, &leaves[i].box) << i;

    for (; met && probe->limit >= 0; met &= met - 1) {
        const BvhLeaf *leaf = &leaves[__builtin_ctz(met)];
        if (is_leaf_wanted(probe, leaf) && is_current(bvh, leaf)) visit_leaf(probe, leaf);
    }
}

// Breadth first, so that the waits for memory overlap. Past the queue's room it goes deep.
static void search_box(const Bvh *bvh, Nodes nodes, Subtree root, Probe *probe) {
    Subtree queue[QUEUE_SIZE];
    queue[0] = root;
    for (size_t next = 0, end = 1; next < end && probe->limit >= 0; next++) {
        Subtree subtree = queue[next];
        if (!is_wanted(probe, &nodes.marks[subtree.node])) continue;

        if (subtree.count <= LEAVES_PER_NODE) {
            search_box_leaves(bvh, subtree, probe);
        } else if (end + 2 > QUEUE_SIZE) {
            search_box(bvh, nodes, subtree, probe);
        } else {
            prefetch_below(bvh, nodes.boxes, subtree);
            // Each child is written, but counted only if the probe meets it.
            for (int side = 0; side < 2; side++) {
                queue[end] = child_of(subtree, side);
                end += boxes_meet(&probe->box, &nodes.boxes[queue[end].node]);
            }
        }
    }
}

void bvh_search(const Bvh *bvh, Probe *probe) {
    for (int tree = 0; tree < bvh->tree_count; tree++) {
        Nodes nodes = nodes_from(bvh, bvh->trees[tree].root);
        if (probe_distance(probe, nodes.boxes[0]) > probe->limit) continue;

        size_t first = tree_start(bvh, tree);
        Subtree root = {.first = (uint32_t)first,
                        .count = (uint32_t)(bvh->trees[tree].end - first)};
        if (probe->shape == PROBE_BOX)
            search_box(bvh, nodes, root, probe);
        else
            search_nearest_first(bvh, nodes, root, probe);
    }

    search_leaves(bvh, tree_start(bvh, bvh->tree_count), bvh_loose_count(bvh), probe);
}

typedef struct Lister {
    const Bvh *bvh;
    BvhShortlist *shortlist;
} Lister;

static void add_to_shortlist(Probe *probe, uint32_t owner, uint32_t part) {
    (void)owner, (void)part;
    const Lister *lister = probe->context;
    uint32_t place = lister->shortlist->count++;
    if (place < BVH_SHORTLIST_SIZE)
        lister->shortlist->leaves[place] = (uint32_t)(probe->leaf - lister->bvh->leaves.items);
    else
        probe->limit = -NEVER;
}

static bool shortlist_spans(const Bvh *bvh, const BvhShortlist *shortlist, Box box) {
    return shortlist->revision == bvh->revision && box_contains(shortlist->box, box);
}

bool bvh_shortlist_cover(const Bvh *bvh, BvhShortlist *shortlist, Box box, double margin) {
    if (!shortlist_spans(bvh, shortlist, box)) {
        *shortlist = (BvhShortlist){.box = box_grown(box, margin), .revision = bvh->revision};
        Lister lister = {.bvh = bvh, .shortlist = shortlist};
        bvh_search(bvh,
                   &(Probe){.box = shortlist->box, .visit = add_to_shortlist, .context = &lister});
    }
    if (shortlist->count > BVH_SHORTLIST_SIZE) return false;

    bool is_met = false;
    for (uint32_t i = 0; i < shortlist->count; i++)
        is_met |= boxes_meet(&box, &bvh->leaves.items[shortlist->leaves[i]].box);
    return !is_met;
}

void bvh_search_near(const Bvh *bvh, const BvhShortlist *shortlist, Probe *probe) {
    if (probe->shape != PROBE_BOX || shortlist->count > BVH_SHORTLIST_SIZE ||
        !shortlist_spans(bvh, shortlist, probe->box)) {
        bvh_search(bvh, probe);
        return;
    }

    for (uint32_t i = 0; i < shortlist->count && probe->limit >= 0; i++) {
        const BvhLeaf *leaf = &bvh->leaves.items[shortlist->leaves[i]];
        if (boxes_meet(&probe->box, &leaf->box) && is_leaf_wanted(probe, leaf))
            visit_leaf(probe, leaf);
    }
}
