// The pixels of canvases. Each is made from the nearest earlier state that is still to hand: for a
// canvas that grows, the frame before; after a seek, a snapshot; at worst, a blank.
#pragma once

#include "draw/painting.h"
#include "render/paint/painter.h"

typedef struct Sheet Sheet;

typedef struct Snapshot {
    Target target;
    uint64_t key, lineage;
    uint32_t length;
    uint64_t taken; // counts up
    uint64_t last_used;
} Snapshot;

// Zero, with `painter` set, is ready.
typedef struct Canvases {
    Painter *painter;
    ARRAY(Sheet *) sheets;
    ARRAY(Snapshot) snapshots;
    ARRAY(const Painting *) path; // a stack of what is still to be painted
    uint64_t snapshots_taken;
    int replayed; // how many lists have been painted, for measuring
} Canvases;

void canvases_free(Canvases *canvases);
// Lends textures_get every canvas that a list shows. One that is still not up to date at
// `deadline`, by clock_now, is shown as far as it has got, and goes on in the next frame. This
// uses the painter and its batch.
void canvases_prepare(Canvases *canvases, const DrawList *list, double deadline);
// Takes them back, and frees what has long been unused. Call it before textures_end_frame.
void canvases_end_frame(Canvases *canvases);
