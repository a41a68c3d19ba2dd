// The order in which a list's commands are shown: by plane, then by z, then as added. What is in
// each layer follows all the rest, in the order of the layers' numbers.
#pragma once

#include "draw/draw.h"

typedef struct DrawRank {
    double z;
    uint16_t layer;
    uint16_t plane; // a DrawPlane
    uint32_t command;
} DrawRank;

typedef ARRAY(DrawRank) DrawOrder;

// Replaces the contents of `order`.
void draw_order(const DrawList *list, DrawOrder *order);
