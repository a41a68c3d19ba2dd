// Runs of bodies and particles, and their glows.
#include "render/paint/painter.h"

// Even a speck lights this many pixels of radius, so that a far sun stays a star.
#define SMALLEST_GLOW 1.0

static Vec2 position_now(const Painter *painter, const DrawBody *body) {
    return vec2_lerp(body->previous, body->pos, painter->motion.alpha);
}

static Matrix frame_now(const Painter *painter, const DrawBody *body, double scale) {
    double angle = motion_angle(body->previous_angle, body->angle, painter->motion.alpha);
    return matrix_place(position_now(painter, body), angle, scale);
}

// Whatever turns with the body, or is stretched by the pen, is drawn in the body's own frame.
static void paint_in_frame(Painter *painter, const DrawBody *body) {
    Matrix outer = painter->matrix;
    Matrix frame = frame_now(painter, body, 1);
    double radius = body->radius;

    painter->matrix = matrix_multiply(&outer, &frame);

    if (body->look == DRAW_LOOK_SQUARE) {
        paint_rect(painter, &(DrawCommand){
                                .kind = DRAW_RECT,
                                .color = body->color,
                                .pos = {-radius, -radius},
                                .extent = {2 * radius, 2 * radius},
                            });
    } else {
        DrawKind kind = body->look == DRAW_LOOK_SOFT ? DRAW_SOFT_CIRCLE : DRAW_CIRCLE;
        paint_circle(painter, &(DrawCommand){.kind = kind, .color = body->color, .radius = radius},
                     false);
    }

    painter->matrix = outer;
}

void paint_bodies(Painter *painter, const DrawCommand *command, bool dots) {
    const DrawList *list = painter->motion.list;
    const DrawBody *body = list->bodies.items + command->first;
    const DrawBody *end = body + command->count;
    bool plain = painter->round && !painter->batch->style.shader;

    for (; body < end; body++) {
        if (body->look == DRAW_LOOK_NONE) continue;

        if (body->sprite) {
            const DrawSprite *sprite = &list->sprites.items[body->sprite - 1];
            double scale = 2 * body->radius / fmax(sprite->frame.width, sprite->frame.height);
            Matrix place = frame_now(painter, body, scale);
            paint_sprite(painter, sprite, &place, body->color);
        } else if (plain && body->look != DRAW_LOOK_SQUARE) {
            Vec2 center = matrix_point(&painter->matrix, position_now(painter, body));
            bool soft = body->look == DRAW_LOOK_SOFT;
            paint_disc(painter, center, body->radius * painter->scale, body->color, soft, dots);
        } else {
            paint_in_frame(painter, body);
        }
    }
}

static void paint_glow(Painter *painter, const DrawBody *body) {
    Vec2 center = matrix_point(&painter->matrix, position_now(painter, body));
    double radius = fmax(body->radius * painter->scale, SMALLEST_GLOW);

    // The light reaches this many radii. Its area grows with its strength.
    double strength = fmin(body->glow, 16);
    double radii = 1.5 + 4 * sqrt(strength);
    double reach = radius * radii;
    if (!painter_sees(painter, center, reach)) return;

    // The quad is cut to the view, since a glow can be vast.
    double x[2] = {fmax(center.x - reach, 0), fmin(center.x + reach, painter->size.x)};
    double y[2] = {fmax(center.y - reach, 0), fmin(center.y + reach, painter->size.y)};

    batch_use(painter->batch, PROGRAM_GLOW, 0);
    Vertex *vertex = batch_strip(painter->batch, 2);
    for (int i = 0; i < 4; i++) {
        Vec2 at = {x[i % 2], y[i / 2]};
        Vec2 local = vec2_scale(vec2_sub(at, center), 1 / radius);
        vertex[i] = (Vertex){
            .x = (float)at.x,
            .y = (float)at.y,
            .color = body->color,
            .shape = {(float)radii, (float)strength},
            .local = {(float)local.x, (float)local.y},
        };
    }
}

void paint_glows(Painter *painter, const DrawCommand *command) {
    const DrawBody *bodies = painter->motion.list->bodies.items + command->first;
    for (uint32_t i = 0; i < command->count; i++)
        if (bodies[i].glow > 0) paint_glow(painter, &bodies[i]);
}
