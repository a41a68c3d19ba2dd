#include "draw/camera.h"

#include "base/math/maths.h"

Matrix matrix_multiply(const Matrix *outer, const Matrix *inner) {
    return (Matrix){
        .x_axis = matrix_direction(outer, inner->x_axis),
        .y_axis = matrix_direction(outer, inner->y_axis),
        .origin = matrix_point(outer, inner->origin),
    };
}

Matrix matrix_place(Vec2 origin, double angle, double scale) {
    Vec2 x_axis = angle == 0 ? (Vec2){scale, 0} : vec2_scale(maths_direction(angle), scale);
    return (Matrix){.x_axis = x_axis, .y_axis = vec2_perpendicular(x_axis), .origin = origin};
}

Matrix camera_matrix(Camera camera, Vec2 screen) {
    Matrix matrix = matrix_place(vec2_scale(screen, 0.5), -camera.angle, camera.zoom);
    matrix.origin = matrix_point(&matrix, vec2_scale(camera.pos, -1));
    return matrix;
}

Vec2 camera_to_screen(Camera camera, Vec2 screen, Vec2 world_point) {
    Matrix matrix = camera_matrix(camera, screen);
    return matrix_point(&matrix, world_point);
}

Vec2 camera_to_world(Camera camera, Vec2 screen, Vec2 screen_point) {
    Matrix inverse = matrix_place(camera.pos, camera.angle, 1 / camera.zoom);
    return matrix_point(&inverse, vec2_add_scaled(screen_point, screen, -0.5));
}
