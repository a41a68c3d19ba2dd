// What casts shadows, and where any are needed.
#include "draw/draw.h"

// A light or a caster that is shown between two ticks may be this share of the screen from where
// it is now.
#define MOTION_MARGIN 0.1

static Matrix pen_to_world(const DrawList *list, const DrawPen *pen) {
    Matrix matrix = pen->transform;
    if (pen->body) {
        const DrawBody *body = &list->frames.items[pen->body - 1].body;
        Matrix frame = matrix_place(body->pos, body->angle, 1);
        matrix = matrix_multiply(&frame, &matrix);
    }
    if (!draw_plane_is_screen(pen->plane)) return matrix;

    Matrix view = matrix_place(list->camera.pos, list->camera.angle, 1 / list->camera.zoom);
    view.origin = matrix_point(&view, (Vec2){-list->width / 2.0, -list->height / 2.0});
    return matrix_multiply(&view, &matrix);
}

bool draw_shadow_bounds(const DrawList *list, Vec2 *low, Vec2 *high) {
    double screen_size = vec2_length((Vec2){list->width, list->height}) / list->camera.zoom;
    *low = (Vec2){INFINITY, INFINITY};
    *high = (Vec2){-INFINITY, -INFINITY};

    for (size_t i = 0; i < list->lights.count; i++) {
        const DrawCommand *light = &list->commands.items[list->lights.items[i]];
        if (!light->detail) continue;

        Matrix matrix = pen_to_world(list, &list->pens.items[light->pen]);
        Vec2 at = matrix_point(&matrix, light->pos);
        double scale = sqrt(fabs(vec2_cross(matrix.x_axis, matrix.y_axis)));
        double reach = light->radius * scale + MOTION_MARGIN * screen_size;
        bool is_seen = vec2_distance(at, list->camera.pos) < reach + screen_size / 2;
        if (!is_seen) continue;

        *low = (Vec2){fmin(low->x, at.x - reach), fmin(low->y, at.y - reach)};
        *high = (Vec2){fmax(high->x, at.x + reach), fmax(high->y, at.y + reach)};
    }
    return low->x <= high->x;
}

bool draw_caster(DrawList *list, const DrawBody *body, const DrawOutline *outline, DrawJoin join) {
    if (list->casters.count == DRAW_MAX_CASTERS) return false;

    *ARRAY_PUSH(list->casters) = (DrawCaster){
        .pos = body->pos,
        .previous = body->previous,
        .angle = body->angle,
        .previous_angle = body->previous_angle,
        .outline = {.first = (uint32_t)list->points.count,
                    .count = (uint32_t)outline->count,
                    .radius = outline->radius},
        .join = join,
    };
    for (size_t i = 0; i < outline->count; i++) *ARRAY_PUSH(list->points) = outline->points[i];
    return true;
}
