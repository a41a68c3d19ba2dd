// Storing shapes in a list, once for all the bodies that have the same one.
#include "draw/draw.h"

#include "base/hash.h"

static uint64_t key_of(const DrawOutline *parts, size_t count, Vec2 origin) {
    Hasher hasher = {0};
    hash_bytes(&hasher, &origin, sizeof origin);
    for (size_t i = 0; i < count; i++) {
        hash_bytes(&hasher, parts[i].points, parts[i].count * sizeof(Vec2));
        hash_number(&hasher, parts[i].radius);
    }
    return hasher.value;
}

// Finds whether a lone part is a circle, a capsule or a rectangle, at any angle.
static void find_box(DrawShape *shape, const Vec2 *points, size_t count, double radius) {
    Vec2 along = vec2_sub(points[count > 1], points[0]);
    Vec2 across = {0, 0};
    if (count == 4) {
        across = vec2_sub(points[3], points[0]);
        double slack = 1e-9 * vec2_length(along);
        if (vec2_distance(points[2], vec2_add(points[1], across)) > slack) return;
        if (fabs(vec2_dot(along, across)) > slack * vec2_length(across)) return;
    } else if (count > 2) {
        return;
    }

    shape->is_box = true;
    shape->box_axis = count > 1 ? vec2_normalized(along) : (Vec2){1, 0};
    shape->box_half = (Vec2){vec2_length(along) / 2 + radius, vec2_length(across) / 2 + radius};
}

static void add_part(DrawList *list, DrawShape *shape, const DrawOutline *part, Vec2 origin) {
    *ARRAY_PUSH(list->parts) = (DrawPart){
        .first = (uint32_t)list->points.count,
        .count = (uint32_t)part->count,
        .radius = part->radius,
    };

    for (size_t i = 0; i < part->count; i++) {
        Vec2 point = vec2_sub(part->points[i], origin);
        *ARRAY_PUSH(list->points) = point;
        shape->low.x = fmin(shape->low.x, point.x - part->radius);
        shape->low.y = fmin(shape->low.y, point.y - part->radius);
        shape->high.x = fmax(shape->high.x, point.x + part->radius);
        shape->high.y = fmax(shape->high.y, point.y + part->radius);
        shape->reach = fmax(shape->reach, vec2_length(point) + part->radius);
    }
}

uint32_t draw_store_shape(DrawList *list, const DrawOutline *parts, size_t count, Vec2 origin) {
    DrawQuota *used = &list->used[list->optional];
    uint64_t key = key_of(parts, count, origin);
    uint32_t *recent = &used->recent_shapes[key % DRAW_RECENT_SHAPES];
    if (*recent && list->shapes.items[*recent - 1].key == key) return *recent;

    size_t points = 0;
    for (size_t i = 0; i < count; i++) points += parts[i].count;
    if (points > DRAW_MAX_POINTS - used->points) return 0;
    used->points += points;

    DrawShape *shape = ARRAY_PUSH(list->shapes);
    *shape = (DrawShape){
        .key = key,
        .first = (uint32_t)list->parts.count,
        .count = (uint32_t)count,
        .low = {INFINITY, INFINITY},
        .high = {-INFINITY, -INFINITY},
    };
    for (size_t i = 0; i < count; i++) add_part(list, shape, &parts[i], origin);
    if (count == 1) find_box(shape, parts->points, parts->count, parts->radius);

    *recent = (uint32_t)list->shapes.count;
    return *recent;
}
