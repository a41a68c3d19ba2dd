#include "sim/shape_drawing.h"

#include "base/math/maths.h"

uint32_t shape_store(DrawList *list, const Shape *shape) {
    DrawOutline parts[SHAPE_MAX_POINTS];
    size_t count = shape_part_count(shape);
    for (size_t i = 0; i < count; i++) {
        Outline part = shape_part(shape, i);
        parts[i] = (DrawOutline){.points = part.points, .count = part.count, .radius = part.radius};
    }
    return count > 0 ? draw_store_shape(list, parts, count, shape_center(shape)) : 0;
}

bool shape_draw(DrawList *list, const PlacedShape *placed, double outline, Color color) {
    if (shape_is_disc(placed->shape)) {
        double radius = shape_radius(placed->shape);
        return outline > 0 ? draw_ring(list, placed->position, radius, outline, color)
                           : draw_circle(list, placed->position, radius, color);
    }

    uint32_t shape = shape_store(list, placed->shape);
    Vec2 offset = vec2_rotate(shape_center(placed->shape), maths_direction(placed->angle));
    return shape && draw_shape(list, shape, vec2_add(placed->position, offset), placed->angle,
                               outline, color);
}
