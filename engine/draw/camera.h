// Affine maps of the plane, and the camera that maps the world to the logical screen.
#pragma once

#include "base/math/vec2.h"

#include <stdbool.h>

// Maps p to origin + x_axis * p.x + y_axis * p.y.
typedef struct Matrix {
    Vec2 x_axis, y_axis, origin;
} Matrix;

#define MATRIX_IDENTITY ((Matrix){.x_axis = {1, 0}, .y_axis = {0, 1}, .origin = {0, 0}})

static inline Vec2 matrix_direction(const Matrix *matrix, Vec2 v) {
    return vec2_add_scaled(vec2_scale(matrix->x_axis, v.x), matrix->y_axis, v.y);
}
static inline Vec2 matrix_point(const Matrix *matrix, Vec2 p) {
    return vec2_add(matrix_direction(matrix, p), matrix->origin);
}
static inline bool matrix_equal(const Matrix *a, const Matrix *b) {
    return a->origin.x == b->origin.x && a->origin.y == b->origin.y && a->x_axis.x == b->x_axis.x &&
           a->x_axis.y == b->x_axis.y && a->y_axis.x == b->y_axis.x && a->y_axis.y == b->y_axis.y;
}
// Applies `inner`, then `outer`.
Matrix matrix_multiply(const Matrix *outer, const Matrix *inner);
// Scales, then turns, then moves.
Matrix matrix_place(Vec2 origin, double angle, double scale);

typedef struct Camera {
    Vec2 pos;    // the world point at the centre of the screen
    double zoom; // above zero
    double angle;
} Camera;

// `screen` is the logical size.
Matrix camera_matrix(Camera camera, Vec2 screen);
Vec2 camera_to_screen(Camera camera, Vec2 screen, Vec2 world_point);
Vec2 camera_to_world(Camera camera, Vec2 screen, Vec2 screen_point);
