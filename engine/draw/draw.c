#include "draw/draw.h"

#include <assert.h>
#include <stdlib.h>
#include <string.h>

void draw_free(DrawList *list) {
    void *arrays[] = {
        list->commands.items, list->pens.items,    list->bodies.items, list->frames.items,
        list->points.items,   list->sprites.items, list->texts.items,  list->shaders.items,
        list->uniforms.items, list->values.items,  list->parts.items,  list->shapes.items,
        list->tiles.items,    list->fonts.items,   list->meshes.items, list->corners.items,
        list->indices.items,  list->lights.items,  list->casters.items};
    for (size_t i = 0; i < COUNT_OF(arrays); i++) free(arrays[i]);
    buffer_free(&list->text);
    *list = (DrawList){0};
}

void draw_begin(DrawList *list, int width, int height) {
    list->width = width;
    list->height = height;
    list->background = COLOR_BACKGROUND;
    list->ambient = (Color){0, 0, 0, 255};

    list->pixel_art = list->optional = list->is_lit = false;
    list->used[0] = list->used[1] = (DrawQuota){0};
    list->time = 0;
    list->camera_step = (Vec2){0, 0};
    list->is_frozen = false;
    list->camera = (Camera){.pos = {width / 2.0, height / 2.0}, .zoom = 1, .angle = 0};

    list->commands.count = list->pens.count = list->bodies.count = list->frames.count = 0;
    list->points.count = list->tiles.count = list->sprites.count = list->texts.count = 0;
    list->shaders.count = list->uniforms.count = list->values.count = 0;
    list->parts.count = list->shapes.count = 0;
    list->fonts.count = list->meshes.count = list->corners.count = list->indices.count = 0;
    list->lights.count = list->casters.count = 0;
    list->effect_count = list->layer_count = list->layer_depth = 0;
    buffer_clear(&list->text);

    draw_plane(list, DRAW_PLANE_HUD);
}

void draw_plane(DrawList *list, DrawPlane plane) {
    list->pen = (DrawPen){.plane = plane, .transform = MATRIX_IDENTITY};
    list->depth = 0;
    list->site = 0;
}

bool draw_push(DrawList *list) {
    if (list->depth == DRAW_MAX_DEPTH) return false;
    list->stack[list->depth++] = list->pen;
    return true;
}

bool draw_pop(DrawList *list) {
    if (list->depth == 0) return false;
    uint32_t layer = list->pen.layer;
    list->pen = list->stack[--list->depth];
    list->pen.layer = layer;
    return true;
}

static void transform(DrawList *list, Matrix inner) {
    list->pen.transform = matrix_multiply(&list->pen.transform, &inner);
}

void draw_translate(DrawList *list, Vec2 offset) {
    transform(list, matrix_place(offset, 0, 1));
}

void draw_rotate(DrawList *list, double angle) {
    transform(list, matrix_place((Vec2){0, 0}, angle, 1));
}

void draw_scale(DrawList *list, Vec2 factor) {
    transform(list, (Matrix){.x_axis = {factor.x, 0}, .y_axis = {0, factor.y}, .origin = {0, 0}});
}

void draw_clip(DrawList *list, DrawRect rect) {
    DrawRect outer = list->pen.clipped ? list->pen.clip : rect;
    double left = fmax(outer.x, rect.x);
    double top = fmax(outer.y, rect.y);
    double right = fmin(outer.x + outer.width, rect.x + rect.width);
    double bottom = fmin(outer.y + outer.height, rect.y + rect.height);

    list->pen.clip = (DrawRect){
        .x = left,
        .y = top,
        .width = fmax(0, right - left),
        .height = fmax(0, bottom - top),
    };
    list->pen.clipped = true;
}

bool draw_font(DrawList *list, const DrawFont *font) {
    if (list->fonts.count == DRAW_MAX_COMMANDS) return false;
    *ARRAY_PUSH(list->fonts) = *font;
    list->pen.font = (uint32_t)list->fonts.count;
    return true;
}

// Optional drawing counts against a quota of its own.
static DrawQuota *used(DrawList *list) {
    return &list->used[list->optional];
}

bool draw_body_frame(DrawList *list, uint64_t id, const DrawBody *body) {
    if (used(list)->frames == DRAW_MAX_COMMANDS) return false;
    used(list)->frames++;

    *ARRAY_PUSH(list->frames) = (DrawFrame){.id = id, .body = *body};
    list->pen.body = (uint32_t)list->frames.count;
    list->pen.transform = MATRIX_IDENTITY;
    return true;
}

static bool same_rect(const DrawRect *a, const DrawRect *b) {
    return a->x == b->x && a->y == b->y && a->width == b->width && a->height == b->height;
}

// Whether the current pen equals the last one stored.
static bool pen_is_stored(const DrawList *list) {
    if (list->pens.count == 0) return false;

    const DrawPen *a = &list->pen;
    const DrawPen *b = &list->pens.items[list->pens.count - 1];
    if (a->plane != b->plane || a->z != b->z || a->layer != b->layer) return false;
    if (a->blend != b->blend || a->shader != b->shader) return false;
    if (a->clipped != b->clipped || (a->clipped && !same_rect(&a->clip, &b->clip))) return false;
    return a->body == b->body && matrix_equal(&a->transform, &b->transform);
}

static bool add(DrawList *list, DrawCommand command) {
    if (used(list)->commands == DRAW_MAX_COMMANDS) return false;
    used(list)->commands++;

    // Commands in a row share one copy of their pen.
    if (!pen_is_stored(list)) *ARRAY_PUSH(list->pens) = list->pen;
    command.pen = (uint32_t)list->pens.count - 1;
    command.site = list->site;
    *ARRAY_PUSH(list->commands) = command;
    return true;
}

static bool add_with_points(DrawList *list, DrawCommand command, const Vec2 *points, size_t count) {
    if (count == 0) return true;
    if (count > DRAW_MAX_POINTS - used(list)->points) return false;

    command.first = (uint32_t)list->points.count;
    command.count = (uint32_t)count;
    if (command.kind != DRAW_TRAIL) command.pos = points[0];
    if (!add(list, command)) return false;

    ARRAY_RESERVE(list->points, list->points.count + count);
    memcpy(list->points.items + list->points.count, points, count * sizeof *points);
    list->points.count += count;
    used(list)->points += count;
    return true;
}

bool draw_circle(DrawList *list, Vec2 center, double radius, Color color) {
    DrawCommand command = {.kind = DRAW_CIRCLE, .color = color, .pos = center, .radius = radius};
    return add(list, command);
}

bool draw_soft_circle(DrawList *list, Vec2 center, double radius, Color color) {
    DrawCommand command = {
        .kind = DRAW_SOFT_CIRCLE,
        .color = color,
        .pos = center,
        .radius = radius,
    };
    return add(list, command);
}

bool draw_ellipse(DrawList *list, Vec2 center, Vec2 size, Color color) {
    double longer = fmax(size.x, size.y);
    if (longer == 0) return true;

    // A circle, under a pen that squashes it.
    Matrix outer = list->pen.transform;
    draw_translate(list, center);
    draw_scale(list, (Vec2){size.x / longer, size.y / longer});
    bool added = draw_circle(list, (Vec2){0, 0}, longer / 2, color);
    list->pen.transform = outer;
    return added;
}

bool draw_ring(DrawList *list, Vec2 center, double radius, double width, Color color) {
    DrawCommand command = {
        .kind = DRAW_RING,
        .color = color,
        .pos = center,
        .radius = radius,
        .width = width,
    };
    return add(list, command);
}

bool draw_arc(DrawList *list, Vec2 center, double radius, double from, double to, double width,
              Color color) {
    DrawCommand command = {
        .kind = DRAW_ARC,
        .color = color,
        .pos = center,
        .extent = {from, to},
        .radius = radius,
        .width = width,
    };
    return add(list, command);
}

bool draw_line(DrawList *list, Vec2 from, Vec2 to, double width, Color color) {
    DrawCommand command = {
        .kind = DRAW_LINE,
        .color = color,
        .pos = from,
        .extent = to,
        .width = width,
    };
    return add(list, command);
}

bool draw_arrow(DrawList *list, Vec2 from, Vec2 to, double width, Color color) {
    DrawCommand command = {
        .kind = DRAW_ARROW,
        .color = color,
        .pos = from,
        .extent = to,
        .width = width,
    };
    return add(list, command);
}

bool draw_polyline(DrawList *list, const Vec2 *points, size_t count, bool closed, double width,
                   Color color) {
    DrawCommand command = {
        .kind = closed ? DRAW_LOOP : DRAW_POLYLINE, .color = color, .width = width};
    return add_with_points(list, command, points, count);
}

bool draw_rect(DrawList *list, DrawRect rect, double corner_radius, double outline, Color color) {
    DrawCommand command = {
        .kind = DRAW_RECT,
        .color = color,
        .pos = {rect.x, rect.y},
        .extent = {rect.width, rect.height},
        .radius = corner_radius,
        .width = outline,
    };
    return add(list, command);
}

bool draw_gradient(DrawList *list, DrawRect rect, Color top, Color bottom) {
    DrawCommand command = {
        .kind = DRAW_GRADIENT,
        .color = top,
        .bottom = bottom,
        .pos = {rect.x, rect.y},
        .extent = {rect.width, rect.height},
    };
    return add(list, command);
}

bool draw_polygon(DrawList *list, const Vec2 *points, size_t count, Color color) {
    DrawCommand command = {.kind = DRAW_POLYGON, .color = color};
    return add_with_points(list, command, points, count);
}

bool draw_shape(DrawList *list, uint32_t shape, Vec2 pos, double angle, double outline,
                Color color) {
    return add(list, (DrawCommand){
                         .kind = DRAW_SHAPE,
                         .color = color,
                         .detail = shape - 1,
                         .pos = pos,
                         .extent = {angle, 0},
                         .width = outline,
                     });
}

bool draw_text(DrawList *list, const char *text, size_t size, Vec2 pos, const DrawText *style,
               Color color) {
    if (size == 0) return true;
    if (size > DRAW_MAX_TEXT - list->text.size) return false;
    DrawCommand command = {
        .kind = DRAW_TEXT,
        .color = color,
        .first = (uint32_t)list->text.size,
        .count = (uint32_t)size,
        .detail = (uint32_t)list->texts.count,
        .pos = pos,
    };
    if (!add(list, command)) return false;

    *ARRAY_PUSH(list->texts) = *style;
    buffer_append(&list->text, text, size);
    return true;
}

static bool same_sprite(const DrawSprite *a, const DrawSprite *b) {
    return a->image == b->image && same_rect(&a->frame, &b->frame) &&
           vec2_equal(a->scale, b->scale) && vec2_equal(a->pivot, b->pivot) &&
           a->pixel_art == b->pixel_art;
}

// Returns its index. A sprite that repeats the last is stored once.
static uint32_t store_sprite(DrawList *list, const DrawSprite *sprite) {
    size_t count = list->sprites.count;
    if (count == 0 || !same_sprite(&list->sprites.items[count - 1], sprite))
        *ARRAY_PUSH(list->sprites) = *sprite;
    return (uint32_t)list->sprites.count - 1;
}

void draw_keep_sprite(DrawList *list, const DrawSprite *sprite) {
    store_sprite(list, sprite);
}

bool draw_image(DrawList *list, const DrawSprite *sprite, Vec2 pos, double angle, Color tint) {
    // Checked first, so that a full list does not store the sprite.
    if (used(list)->commands == DRAW_MAX_COMMANDS) return false;

    DrawCommand command = {
        .kind = DRAW_IMAGE,
        .color = tint,
        .detail = store_sprite(list, sprite),
        .pos = pos,
        .extent = {angle, 0},
    };
    return add(list, command);
}

bool draw_tile(DrawList *list, const DrawTile *tile) {
    if (list->tiles.count == DRAW_MAX_TILES) return false;

    size_t count = list->commands.count;
    const DrawCommand *last = count > 0 ? &list->commands.items[count - 1] : NULL;
    bool joins =
        last && last->kind == DRAW_TILES && last->site == list->site && pen_is_stored(list);
    DrawCommand command = {.kind = DRAW_TILES, .first = (uint32_t)list->tiles.count};
    if (!joins && !add(list, command)) return false;

    list->commands.items[list->commands.count - 1].count++;
    *ARRAY_PUSH(list->tiles) = *tile;
    return true;
}

bool draw_mesh(DrawList *list, const DrawTriangles *triangles, const DrawSprite *sprite) {
    if (triangles->index_count == 0) return true;
    if (triangles->index_count > 3 * (size_t)DRAW_MAX_POINTS - list->indices.count) return false;
    DrawCommand command = {.kind = DRAW_MESH, .detail = (uint32_t)list->meshes.count};
    if (!add_with_points(list, command, triangles->points, triangles->count)) return false;

    *ARRAY_PUSH(list->meshes) = (DrawMesh){
        .first_corner = (uint32_t)list->corners.count,
        .first_index = (uint32_t)list->indices.count,
        .index_count = (uint32_t)triangles->index_count,
        .sprite = sprite ? 1 + store_sprite(list, sprite) : 0,
    };
    for (size_t i = 0; i < triangles->count; i++)
        *ARRAY_PUSH(list->corners) = triangles->corners[i];
    for (size_t i = 0; i < triangles->index_count; i++)
        *ARRAY_PUSH(list->indices) = triangles->indices[i];
    return true;
}

bool draw_layer_begin(DrawList *list, double opacity, DrawBlend blend, uint32_t shader) {
    if (list->layer_count == DRAW_MAX_LAYERS || list->layer_depth == DRAW_MAX_LAYER_DEPTH)
        return false;

    // The picture covers the screen, whatever the transform.
    DrawPen outer = list->pen;
    list->pen.blend = blend;
    list->pen.shader = shader;
    list->pen.transform = MATRIX_IDENTITY;
    list->pen.body = 0;
    uint32_t number = (uint32_t)list->layer_count + 1;
    bool added = add(list, (DrawCommand){.kind = DRAW_LAYER, .detail = number, .radius = opacity});
    list->pen = outer;
    if (!added) return false;

    list->layer_count++;
    list->layer_depth++;
    list->pen.layer = number;
    list->pen.blend = DRAW_BLEND_ALPHA;
    return true;
}

void draw_layer_end(DrawList *list, const DrawPen *outer) {
    list->layer_depth--;
    list->pen = *outer;
}

bool draw_light(DrawList *list, const DrawLight *light) {
    DrawCommand command = {
        .kind = DRAW_LIGHT,
        .color = light->color,
        .detail = light->shadows,
        .pos = light->pos,
        .extent = {light->angle, light->spread},
        .radius = light->radius,
        .width = light->softness,
    };
    if (list->lights.count == DRAW_MAX_LIGHTS || !add(list, command)) return false;

    *ARRAY_PUSH(list->lights) = (uint32_t)list->commands.count - 1;
    list->is_lit = true;
    return true;
}

bool draw_body(DrawList *list, const DrawBody *body, const DrawSprite *sprite) {
    if (list->bodies.count == DRAW_MAX_BODIES) return false;

    // Bodies in a row under one pen share a command.
    size_t count = list->commands.count;
    bool follows_bodies = count > 0 && list->commands.items[count - 1].kind == DRAW_BODIES;
    if (!follows_bodies || !pen_is_stored(list)) {
        DrawCommand command = {.kind = DRAW_BODIES, .first = (uint32_t)list->bodies.count};
        if (!add(list, command)) return false;
    }

    DrawCommand *run = &list->commands.items[list->commands.count - 1];
    run->count++;
    if (body->glow > 0) run->detail++;

    DrawBody *stored = ARRAY_PUSH(list->bodies);
    *stored = *body;
    stored->is_shaped = false;
    stored->detail = sprite ? 1 + store_sprite(list, sprite) : 0;
    return true;
}

bool draw_shaped_body(DrawList *list, const DrawBody *body, uint32_t shape) {
    if (!draw_body(list, body, NULL)) return false;

    DrawBody *stored = &list->bodies.items[list->bodies.count - 1];
    stored->is_shaped = true;
    stored->detail = shape;
    list->commands.items[list->commands.count - 1].shaped_count++;
    return true;
}

bool draw_trail(DrawList *list, const DrawBody *body, const Vec2 *points, size_t count) {
    // The head is drawn short of this tick's position, so a point there would lie ahead of it.
    if (count && vec2_equal(points[count - 1], body->pos)) count--;

    DrawCommand command = {
        .kind = DRAW_TRAIL,
        .color = body->color,
        .pos = body->pos,
        .extent = body->previous,
        .radius = body->radius,
    };
    return add_with_points(list, command, points, count);
}

uint32_t draw_shader(DrawList *list, const char *path, const char *source) {
    if (list->shaders.count == DRAW_MAX_COMMANDS) return 0;
    *ARRAY_PUSH(list->shaders) = (DrawShader){
        .path = path,
        .source = source,
        .first_uniform = (uint32_t)list->uniforms.count,
        .uniform_count = 0,
    };
    return (uint32_t)list->shaders.count;
}

static bool add_uniform(DrawList *list, const char *name, DrawUniform uniform) {
    assert(list->shaders.count > 0);
    size_t size = strlen(name) + 1;
    if (list->uniforms.count == DRAW_MAX_UNIFORMS || size > DRAW_MAX_TEXT - list->text.size)
        return false;

    uniform.name = (uint32_t)list->text.size;
    buffer_append(&list->text, name, size);
    *ARRAY_PUSH(list->uniforms) = uniform;
    list->shaders.items[list->shaders.count - 1].uniform_count++;
    return true;
}

bool draw_uniform(DrawList *list, const char *name, const float *values, size_t count) {
    DrawUniform uniform = {.first = (uint32_t)list->values.count, .count = (uint32_t)count};
    if (count > DRAW_MAX_UNIFORM_VALUES || !add_uniform(list, name, uniform)) return false;
    for (size_t i = 0; i < count; i++) *ARRAY_PUSH(list->values) = values[i];
    return true;
}

bool draw_uniform_image(DrawList *list, const char *name, const struct Image *image) {
    return add_uniform(list, name,
                       (DrawUniform){.first = (uint32_t)list->values.count, .image = image});
}

static bool same_uniform(const DrawList *list, const DrawUniform *a, const DrawUniform *b) {
    bool same = a->image == b->image && a->count == b->count &&
                strcmp(list->text.data + a->name, list->text.data + b->name) == 0;
    for (uint32_t i = 0; same && i < a->count; i++)
        same = list->values.items[a->first + i] == list->values.items[b->first + i];
    return same;
}

uint32_t draw_shader_end(DrawList *list) {
    uint32_t count = (uint32_t)list->shaders.count;
    if (count < 2) return count;

    const DrawShader *last = &list->shaders.items[count - 1];
    const DrawShader *before = last - 1;
    if (last->source != before->source || last->uniform_count != before->uniform_count)
        return count;

    const DrawUniform *uniforms = list->uniforms.items;
    for (uint32_t i = 0; i < last->uniform_count; i++)
        if (!same_uniform(list, &uniforms[last->first_uniform + i],
                          &uniforms[before->first_uniform + i]))
            return count;

    // It repeats the shader before it. Take it back, so that their shapes share a draw call.
    if (last->uniform_count > 0) {
        buffer_resize(&list->text, uniforms[last->first_uniform].name);
        list->values.count = uniforms[last->first_uniform].first;
        list->uniforms.count = last->first_uniform;
    }
    list->shaders.count--;
    return count - 1;
}

bool draw_effect(DrawList *list, uint32_t shader, bool over_hud) {
    assert(shader > 0 && shader <= list->shaders.count);
    if (list->effect_count == DRAW_MAX_EFFECTS) return false;
    list->effects[list->effect_count++] = (DrawEffect){.shader = shader, .over_hud = over_hud};
    return true;
}
