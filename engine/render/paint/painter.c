#include "render/paint/painter.h"

#include "base/math/maths.h"

#include <stdlib.h>

// Fewer circles in a row than this are not worth a draw call of their own.
enum { DOTS_PER_CALL = 32 };

void painter_free(Painter *painter) {
    atlas_free(&painter->atlas);
    meshes_free(&painter->meshes);
    motion_free(&painter->motion);
    lighting_free(&painter->lighting);
    for (int i = 0; i < DRAW_MAX_LAYER_DEPTH; i++) {
        target_free(&painter->layers[i].target);
        free(painter->layers[i].seams.items);
    }
    free(painter->order.items);
    free(painter->path.items);
    free(painter->seams.items);
}

void painter_begin(Painter *painter, const DrawList *list, const DrawList *previous, double alpha) {
    motion_begin(&painter->motion, list, previous, alpha);
    draw_order(list, &painter->order);
    meshes_begin_frame(&painter->meshes);
}

static const DrawCommand *command_at(const Painter *painter, size_t rank) {
    return &painter->motion.list->commands.items[painter->order.items[rank].command];
}

static Letterbox clip_in_pixels(const Painter *painter, const DrawPen *pen) {
    Vec2 size = painter->size;
    if (!pen->clipped) return (Letterbox){.width = (int)size.x, .height = (int)size.y};

    DrawRect clip = pen->clip;
    Vec2 low = matrix_point(&painter->screen, (Vec2){clip.x, clip.y});
    Vec2 high = matrix_point(&painter->screen, (Vec2){clip.x + clip.width, clip.y + clip.height});

    int left = (int)fmin(fmax(round(low.x), 0), size.x);
    int top = (int)fmin(fmax(round(low.y), 0), size.y);
    int right = (int)fmin(fmax(round(high.x), left), size.x);
    int bottom = (int)fmin(fmax(round(high.y), top), size.y);
    return (Letterbox){.x = left, .y = top, .width = right - left, .height = bottom - top};
}

// Poses a command and takes on its pen. False when its transform leaves nothing to see.
static bool begin_command(Painter *painter, size_t rank, Pose *pose) {
    motion_pose(&painter->motion, painter->order.items[rank].command, pose);
    const DrawPen *pen = &painter->motion.list->pens.items[pose->command.pen];
    if (pen == painter->pen && matrix_equal(&pose->transform, &painter->transform)) return true;

    batch_style(painter->batch, (BatchStyle){.blend = pen->blend,
                                             .shader = pen->shader,
                                             .clip = clip_in_pixels(painter, pen)});

    const Matrix *view = draw_plane_is_screen(pen->plane) ? &painter->screen : &painter->world;
    Matrix matrix = matrix_multiply(view, &pose->transform);
    double area = fabs(vec2_cross(matrix.x_axis, matrix.y_axis));
    painter->matrix = matrix;
    painter->scale = sqrt(area);

    // |x|^2 + |y|^2 >= 2 |x cross y|, with equality only for equal axes at right angles.
    // The slack allows for a letterbox, which is rounded to whole pixels.
    painter->round = vec2_length2(matrix.x_axis) + vec2_length2(matrix.y_axis) < 2.0001 * area;

    painter->transform = pose->transform;
    painter->pen = area > 0 && isfinite(area + matrix.origin.x + matrix.origin.y) ? pen : NULL;
    return painter->pen != NULL;
}

// Whether a circle joins, or begins, a run that is long enough to draw as point sprites.
static bool wants_dots(const Painter *painter, size_t rank) {
    if (painter->batch->style.shader) return false;
    if (painter->batch->dots.count) return true;

    uint32_t circles = 0;
    for (; rank < painter->order.count && circles < DOTS_PER_CALL; rank++) {
        const DrawCommand *command = command_at(painter, rank);
        if (command->kind != DRAW_CIRCLE && command->kind != DRAW_SOFT_CIRCLE &&
            command->kind != DRAW_BODIES)
            break;
        circles += command->kind == DRAW_BODIES ? command->count : 1;
    }
    return circles >= DOTS_PER_CALL;
}

static void paint_shape(Painter *painter, const DrawCommand *command, double width) {
    const DrawShape *shape = &painter->motion.list->shapes.items[command->detail];
    Matrix place = matrix_place(command->pos, command->extent.x, 1);
    place = matrix_multiply(&painter->matrix, &place);
    if (command->width > 0)
        paint_solid_outline(painter, shape, &place, width, command->color);
    else
        paint_solid(painter, shape, &place, command->color);
}

static void paint_command(Painter *painter, size_t rank, const Pose *pose) {
    const DrawCommand *command = &pose->command;
    double width = painter_width(painter, command->width);

    switch (command->kind) {
    case DRAW_CIRCLE:
    case DRAW_SOFT_CIRCLE: paint_circle(painter, command, wants_dots(painter, rank)); break;
    case DRAW_RING: paint_arc(painter, command, 0, MATHS_TAU); break;
    case DRAW_ARC: paint_arc(painter, command, command->extent.x, command->extent.y); break;
    case DRAW_ARROW: paint_arrow(painter, command); break;
    case DRAW_RECT:
    case DRAW_GRADIENT: paint_rect(painter, command); break;
    case DRAW_SHAPE: paint_shape(painter, command, width); break;
    case DRAW_MESH: paint_triangles(painter, pose); break;
    case DRAW_LAYER: paint_layer(painter, command); break;
    case DRAW_LIGHT: break; // see painter_light
    case DRAW_TEXT: paint_text(painter, command); break;
    case DRAW_TILES: paint_tiles(painter, command); break;
    case DRAW_TRAIL: paint_trail(painter, pose); break;
    case DRAW_BODIES: paint_bodies(painter, command, wants_dots(painter, rank)); break;
    case DRAW_LINE:
        painter_trace(painter, (Vec2[]){command->pos, command->extent}, 2);
        paint_stroke(painter, false, width, command->color);
        break;
    case DRAW_POLYLINE:
    case DRAW_LOOP:
        painter_trace(painter, pose->points, command->count);
        paint_stroke(painter, command->kind == DRAW_LOOP, width, command->color);
        break;
    case DRAW_POLYGON:
        painter_trace(painter, pose->points, command->count);
        paint_polygon(painter, rank, command->color);
        break;
    case DRAW_IMAGE: {
        Matrix place = matrix_place(command->pos, command->extent.x, 1);
        paint_sprite(painter, &painter->motion.list->sprites.items[command->detail], &place,
                     command->color);
        break;
    }
    }
}

static void list_seams(Painter *painter, size_t start, size_t end) {
    size_t polygons = 0;
    size_t edges = 0;
    for (size_t rank = start; rank < end; rank++) {
        const DrawCommand *command = command_at(painter, rank);
        if (command->kind != DRAW_POLYGON) continue;
        polygons++;
        edges += command->count;
    }
    seams_begin(&painter->seams, polygons > 1 ? edges : 0);

    Pose pose;
    for (size_t rank = start; painter->seams.count > 0 && rank < end; rank++) {
        if (command_at(painter, rank)->kind != DRAW_POLYGON) continue;
        if (!begin_command(painter, rank, &pose)) continue;
        painter_trace(painter, pose.points, pose.command.count);
        seams_snap(painter->path.items, painter->path.count);
        seams_add(&painter->seams, painter->path.items, painter->path.count, rank);
    }
}

// The ranks from `start` to `end` share a plane and a z. Trails go under the rest, and glows over.
static void paint_level(Painter *painter, size_t start, size_t end) {
    Pose pose;
    list_seams(painter, start, end);

    for (size_t rank = start; rank < end; rank++)
        if (command_at(painter, rank)->kind == DRAW_TRAIL && begin_command(painter, rank, &pose))
            paint_command(painter, rank, &pose);

    for (size_t rank = start; rank < end; rank++)
        if (command_at(painter, rank)->kind != DRAW_TRAIL && begin_command(painter, rank, &pose))
            paint_command(painter, rank, &pose);

    for (size_t rank = start; rank < end; rank++) {
        const DrawCommand *command = command_at(painter, rank);
        if (command->kind == DRAW_BODIES && command->detail > 0 &&
            begin_command(painter, rank, &pose))
            paint_glows(painter, command);
    }
}

void painter_view(Painter *painter) {
    const DrawList *list = painter->motion.list;
    Vec2 size = {painter->batch->surface.box.width, painter->batch->surface.box.height};
    Matrix camera = camera_matrix(painter->motion.camera, (Vec2){list->width, list->height});

    // A whole-pixel camera moves every sprite in step, so that none shivers against another.
    if (list->pixel_art) camera.origin = (Vec2){round(camera.origin.x), round(camera.origin.y)};

    painter->size = size;
    painter->pen = NULL;
    painter->screen = (Matrix){
        .x_axis = {size.x / list->width, 0},
        .y_axis = {0, size.y / list->height},
        .origin = {0, 0},
    };
    painter->world = matrix_multiply(&painter->screen, &camera);
}

// The first rank whose layer is not less than this one.
static size_t layer_start(const DrawOrder *order, uint32_t layer) {
    size_t low = 0;
    for (size_t high = order->count; low < high;) {
        size_t middle = (low + high) / 2;
        if (order->items[middle].layer < layer)
            low = middle + 1;
        else
            high = middle;
    }
    return low;
}

void paint_planes(Painter *painter, uint32_t layer, DrawPlane first, DrawPlane last) {
    const DrawRank *ranks = painter->order.items;
    size_t stop = layer_start(&painter->order, layer + 1);
    for (size_t start = layer_start(&painter->order, layer), end = start; start < stop;
         start = end) {
        while (end < stop && ranks[end].plane == ranks[start].plane &&
               ranks[end].z == ranks[start].z)
            end++;
        if (ranks[start].plane >= first && ranks[start].plane <= last)
            paint_level(painter, start, end);
    }
}

void painter_paint(Painter *painter, DrawPlane first, DrawPlane last) {
    painter_view(painter);
    paint_planes(painter, 0, first, last);
    batch_flush(painter->batch);
}
