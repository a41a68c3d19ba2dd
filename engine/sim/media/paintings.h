// The history of canvases, in the heap and beside it.
//
// A canvas is a chain of PaintNodes in the heap, so it rewinds with the game. A frame must outlast
// a restore, so it refers instead to copies of them beside the heap, which are found by key, made
// when first shown, and dropped once no frame needs them.
#pragma once

#include "assets/image.h"
#include "draw/painting.h"

// The header of one block. `nested` and `packed` follow it.
typedef struct PaintNode {
    Painting painting; // its `parent` is not used
    const struct PaintNode *parent;
    size_t total_size; // of its chain
    int depth;         // of the canvases within canvases that its chain shows
    // The canvases that it shows, in the order of paintings_each_image. In the packed list each is
    // PAINTINGS_NESTED.
    uint32_t nested_count;
    const struct PaintNode *nested[];
} PaintNode;

extern const Image PAINTINGS_NESTED;

typedef struct Paintings Paintings;

Paintings *paintings_create(void);
void paintings_destroy(Paintings *paintings);

// The copy of a node, as an image.
const Image *paintings_image(Paintings *paintings, const PaintNode *node);
// Drops the copies that none of these lists shows, if enough may have gathered.
void paintings_collect(Paintings *paintings, DrawList *lists, size_t count);

// Visits each place where a list refers to an image.
typedef void ImageVisitor(void *context, const Image **image);
void paintings_each_image(DrawList *list, ImageVisitor *visit, void *context);

// The key of what a list paints over `parent`. It is the same in every process.
uint64_t paintings_key(uint64_t parent, const DrawList *list);
