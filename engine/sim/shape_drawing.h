// The physics' shapes in a draw list, for the game's picture and for the tools.
#pragma once

#include "draw/draw.h"
#include "physics/shape.h"

// As draw_store_shape. Its points count from its centre of mass, about which a body turns between
// two ticks.
uint32_t shape_store(DrawList *list, const Shape *shape);
// As draw_shape.
bool shape_draw(DrawList *list, const PlacedShape *placed, double outline, Color color);
