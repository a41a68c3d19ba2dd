// A bounding volume hierarchy (BVH) of boxes that may be added and dropped between searches, at an
// amortised cost of O(log^2 n) each. It keeps a few balanced trees of very different sizes, and
// merges the small ones as they fill (Bentley and Saxe's logarithmic method). Zero is an empty Bvh.
//
// The order of visits depends on the BVH's history, so no result may depend on it.
#pragma once

#include "base/buffer.h"
#include "physics/core/geometry.h"

enum { BVH_MAX_TREES = 32 };

typedef struct BvhLeaf {
    Box box;
    uint32_t owner, part;
    uint32_t stamp;     // stale unless it equals the owner's
    uint8_t layer, tag; // below 64
} BvhLeaf;

// Sets of the layers and of the tags of leaves, with a bit for each.
typedef struct BvhMarks {
    uint64_t layers, tags;
} BvhMarks;

typedef struct BvhTree {
    size_t end;  // of its leaves, which follow those of the tree before
    size_t root; // its nodes are a binary heap that starts here
} BvhTree;

typedef struct Bvh {
    ARRAY(BvhLeaf) leaves; // those after the last tree's are loose
    ARRAY(Box) nodes;
    ARRAY(BvhMarks) marks;  // by node: those of the leaves under it
    ARRAY(uint32_t) stamps; // by owner: how often it has been dropped
    BvhTree trees[BVH_MAX_TREES];
    int tree_count;
    bool has_stale;    // something has been dropped since it was cleared
    uint64_t revision; // rises with each change
    uint64_t settled_revision;
} Bvh;

typedef enum ProbeShape {
    PROBE_BOX,   // finds what overlaps `box`
    PROBE_SWEEP, // finds what `box` meets while it moves by up to `limit` times `motion`
    PROBE_POINT, // finds what is within `limit` of `box.low`; inside a box the distance is negative
} ProbeShape;

// `visit` may lower `limit` to narrow the search; -NEVER ends it.
typedef struct Probe {
    ProbeShape shape;
    Box box;
    Vec2 motion;
    double limit;
    BvhMarks skipped; // a BVH does not visit a leaf that has either
    void (*visit)(struct Probe *probe, uint32_t owner, uint32_t part);
    void *context;
    const BvhLeaf *leaf; // that a BVH is visiting
} Probe;

void bvh_free(Bvh *bvh);
void bvh_clear(Bvh *bvh);
// It sets the stamp.
void bvh_add(Bvh *bvh, BvhLeaf leaf);
// Drops every part that an owner has now.
void bvh_drop(Bvh *bvh, uint32_t owner);
// Builds what was added into the trees. Searches are right without it, but slow.
void bvh_settle(Bvh *bvh);
size_t bvh_loose_count(const Bvh *bvh);
// Only reads the BVH, so threads may search at once.
void bvh_search(const Bvh *bvh, Probe *probe);
// The leaves that meet a box, which spare the trees when there are many searches within it. It
// covers nothing once the BVH has changed, and nor does zero.
enum { BVH_SHORTLIST_SIZE = 16 };
typedef struct BvhShortlist {
    Box box;
    uint64_t revision;
    uint32_t count; // over BVH_SHORTLIST_SIZE if there were too many to list
    uint32_t leaves[BVH_SHORTLIST_SIZE];
} BvhShortlist;

// Unless the shortlist covers the box, makes it anew, `margin` larger. Returns whether it shows
// that no leaf meets the box.
bool bvh_shortlist_cover(const Bvh *bvh, BvhShortlist *shortlist, Box box, double margin);
// As bvh_search, and quicker if the shortlist covers the probe.
void bvh_search_near(const Bvh *bvh, const BvhShortlist *shortlist, Probe *probe);

// Visits one box, if the probe finds it.
void probe_offer(Probe *probe, const Box *box, uint32_t owner, uint32_t part);
