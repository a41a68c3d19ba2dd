// The order in which a list's commands are shown: by plane, then by z, then as added.
#pragma once

#include "draw/draw.h"

typedef struct DrawRank {
    double z;
    DrawPlane plane;
    uint32_t command;
} DrawRank;

typedef ARRAY(DrawRank) DrawOrder;

// Replaces the contents of `order`.
void draw_order(const DrawList *list, DrawOrder *order);
