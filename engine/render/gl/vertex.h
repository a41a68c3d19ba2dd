// What the painter makes and GL is given. Positions are in the viewport's pixels, from its top
// left; the programs in shaders/ give the other fields their meaning.
#pragma once

#include "draw/color.h"

typedef struct Vertex {
    float x, y;
    Color color;
    float shape[4];
    float local[2];
    float uv[2];
} Vertex;

// A small circle, as one point sprite.
typedef struct Dot {
    float x, y, radius;
    float soft; // 0 or 1
    Color color;
} Dot;
