// Runs of bodies and particles, and their glows.
#include "render/paint/painter.h"

// Even a speck lights this many pixels of radius, so that a far sun stays a star.
#define SMALLEST_GLOW 1.0
// So many shapes may be worth a draw call of their own, and so many circles in a row between them.
enum { CROWD = 32, DOTS_IN_A_CROWD = 512 };

static Vec2 position_now(const Painter *painter, const DrawBody *body) {
    return motion_position(&painter->motion, body);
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

// None of them is shaped.
static void paint_run(Painter *painter, const DrawBody *body, const DrawBody *end, bool dots) {
    const DrawList *list = painter->motion.list;
    bool plain = painter->round && !painter->batch->style.shader;

    for (; body < end; body++) {
        if (body->look == DRAW_LOOK_NONE) continue;

        if (body->detail) {
            const DrawSprite *sprite = &list->sprites.items[body->detail - 1];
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

static const DrawShape *shape_of(const Painter *painter, const DrawBody *body) {
    return &painter->motion.list->shapes.items[body->detail - 1];
}

static Matrix place_in_pixels(const Painter *painter, const DrawBody *body) {
    Matrix frame = frame_now(painter, body, 1);
    return matrix_multiply(&painter->matrix, &frame);
}

// A plain disc goes as a box too, so that it does not split a batch of boxes.
static void paint_among_shapes(Painter *painter, const DrawBody *body) {
    if (body->look == DRAW_LOOK_NONE) return;

    if (body->is_shaped) {
        Matrix place = place_in_pixels(painter, body);
        paint_solid(painter, shape_of(painter, body), &place, body->color);
        return;
    }

    double radius = body->radius * painter->scale;
    if (body->detail || body->look != DRAW_LOOK_DISC || !painter->round ||
        painter->batch->style.shader || radius > FLOAT_REACH) {
        paint_run(painter, body, body + 1, false);
        return;
    }

    RoundedBox box = {
        .center = matrix_point(&painter->matrix, position_now(painter, body)),
        .x_axis = {1, 0},
        .y_axis = {0, 1},
        .half = {radius, radius},
        .corner = radius,
    };
    if (painter_sees(painter, box.center, radius + 1)) paint_solid_box(painter, box, body->color);
}

void paint_bodies(Painter *painter, const DrawCommand *command, bool dots) {
    const DrawBody *body = painter->motion.list->bodies.items + command->first;
    const DrawBody *end = body + command->count;
    if (command->shaped_count == 0) {
        paint_run(painter, body, end, dots);
        return;
    }

    // The software raster takes a batch of boxes only if there is nothing else in it.
    bool is_crowd = command->shaped_count >= CROWD;
    bool stands_alone = is_crowd && batch_can_raster(painter->batch);
    if (stands_alone) batch_flush(painter->batch);

    while (body < end) {
        const DrawBody *next_shaped = body;
        while (next_shaped < end && !next_shaped->is_shaped) next_shaped++;
        if (next_shaped - body >= (is_crowd ? DOTS_IN_A_CROWD : CROWD)) {
            paint_run(painter, body, next_shaped, dots);
            body = next_shaped;
        }
        for (; body <= next_shaped && body < end; body++) paint_among_shapes(painter, body);
    }

    if (stands_alone) batch_flush(painter->batch);
}

// What gives the light, in pixels: the points within `radius` of a rectangle.
typedef struct GlowSource {
    Vec2 center, axis, half;
    double radius;
    double haze; // see shaders/glow.frag
} GlowSource;

static GlowSource glow_source(const Painter *painter, const DrawBody *body) {
    GlowSource source = {
        .center = matrix_point(&painter->matrix, position_now(painter, body)),
        .axis = {1, 0},
        .radius = body->radius * painter->scale,
    };
    if (!body->is_shaped) return source;

    // Light with no rim suits any outline, and does not fill a hollow one.
    const DrawShape *shape = shape_of(painter, body);
    if (!shape->is_box) {
        source.radius = 0.8 * shape->reach * painter->scale;
        source.haze = 1.15;
        return source;
    }

    Matrix place = place_in_pixels(painter, body);
    RoundedBox box = painter_box_of(painter, shape, &place);
    source.radius = fmax(box.corner, 0.7 * fmin(box.half.x, box.half.y));
    source.axis = box.x_axis;
    source.half = (Vec2){box.half.x - source.radius, box.half.y - source.radius};
    return source;
}

static void paint_glow(Painter *painter, const DrawBody *body) {
    GlowSource source = glow_source(painter, body);
    Vec2 center = source.center;
    double radius = fmax(source.radius, SMALLEST_GLOW);

    // The light reaches this many radii. Its area grows with its strength.
    double strength = fmin(body->glow, 16);
    double radii = 1.5 + 4 * sqrt(strength);
    double reach = radius * (radii - source.haze) + vec2_length(source.half);
    if (!painter_sees(painter, center, reach)) return;

    // The quad is cut to the view, since a glow can be vast.
    double x[2] = {fmax(center.x - reach, 0), fmin(center.x + reach, painter->size.x)};
    double y[2] = {fmax(center.y - reach, 0), fmin(center.y + reach, painter->size.y)};

    batch_use(painter->batch, PROGRAM_GLOW, 0);
    Vertex *vertex = batch_strip(painter->batch, 2);
    for (int i = 0; i < 4; i++) {
        Vec2 at = {x[i % 2], y[i / 2]};
        Vec2 local = vec2_scale(vec2_unrotate(vec2_sub(at, center), source.axis), 1 / radius);
        vertex[i] = (Vertex){
            .x = (float)at.x,
            .y = (float)at.y,
            .color = body->color,
            .shape = {(float)radii, (float)strength, (float)(source.half.x / radius),
                      (float)(source.half.y / radius)},
            .local = {(float)local.x, (float)local.y},
            .uv = {(float)source.haze},
        };
    }
}

void paint_glows(Painter *painter, const DrawCommand *command) {
    const DrawBody *bodies = painter->motion.list->bodies.items + command->first;
    for (uint32_t i = 0; i < command->count; i++)
        if (bodies[i].glow > 0) paint_glow(painter, &bodies[i]);
}
