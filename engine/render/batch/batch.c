#include "render/batch/batch.h"

#include <stdlib.h>
#include <string.h>

enum { VERTICES_PER_CALL = 1 << 16, LARGEST_DOT = 100 };

void batch_free(Batch *batch) {
    glDeleteVertexArrays(3, (GLuint[]){batch->mesh_array, batch->dot_array, batch->empty_array});
    glDeleteBuffers(3, (GLuint[]){batch->vertex_buffer, batch->index_buffer, batch->dot_buffer});
    free(batch->vertices.items);
    free(batch->indices.items);
    free(batch->dots.items);
    raster_free(&batch->raster);
}

static void attribute(GLuint location, GLint size, GLenum type, GLsizei stride, size_t offset) {
    glEnableVertexAttribArray(location);
    // NOLINTNEXTLINE(performance-no-int-to-ptr): GL takes offsets as pointers
    glVertexAttribPointer(location, size, type, type != GL_FLOAT, stride, (const void *)offset);
}

static void create_array(GLuint *array, GLuint *buffer) {
    glGenVertexArrays(1, array);
    glGenBuffers(1, buffer);
    glBindVertexArray(*array);
    glBindBuffer(GL_ARRAY_BUFFER, *buffer);
}

static void set_up(Batch *batch) {
    create_array(&batch->mesh_array, &batch->vertex_buffer);
    glGenBuffers(1, &batch->index_buffer);
    glBindBuffer(GL_ELEMENT_ARRAY_BUFFER, batch->index_buffer);
    attribute(0, 2, GL_FLOAT, sizeof(Vertex), offsetof(Vertex, x));
    attribute(1, 4, GL_UNSIGNED_BYTE, sizeof(Vertex), offsetof(Vertex, color));
    attribute(2, 4, GL_FLOAT, sizeof(Vertex), offsetof(Vertex, shape));
    attribute(3, 2, GL_FLOAT, sizeof(Vertex), offsetof(Vertex, local));
    attribute(4, 2, GL_FLOAT, sizeof(Vertex), offsetof(Vertex, uv));

    create_array(&batch->dot_array, &batch->dot_buffer);
    attribute(0, 4, GL_FLOAT, sizeof(Dot), offsetof(Dot, x));
    attribute(1, 4, GL_UNSIGNED_BYTE, sizeof(Dot), offsetof(Dot, color));

    glGenVertexArrays(1, &batch->empty_array);

    GLfloat sizes[2] = {0};
    glGetFloatv(GL_LARGEST_POINT_RANGE, sizes);
    batch->largest_dot = fminf(sizes[1] / 2 - 1, LARGEST_DOT);

    gl_enable_point_size();
    glEnable(GL_SCISSOR_TEST);
    glDisable(GL_DITHER); // on at first, and what it does is up to the driver
}

static void apply_clip(const Batch *batch, Letterbox clip) {
    Letterbox box = batch->surface.box;
    glScissor(box.x + clip.x, box.y + box.height - clip.y - clip.height, clip.width, clip.height);
}

static Letterbox whole_surface(const Batch *batch) {
    return (Letterbox){
        .x = 0,
        .y = 0,
        .width = batch->surface.box.width,
        .height = batch->surface.box.height,
    };
}

static void clear_if_due(Batch *batch) {
    if (!batch->clear_is_due) return;
    batch->clear_is_due = false;

    Color color = batch->clear_color;
    apply_clip(batch, whole_surface(batch));
    glClearColor((float)color.r / 255, (float)color.g / 255, (float)color.b / 255, 1);
    glClear(GL_COLOR_BUFFER_BIT);
}

void batch_end(Batch *batch) {
    batch_flush(batch);
    clear_if_due(batch);
}

void batch_begin(Batch *batch, Surface surface, const DrawList *list, double time) {
    if (!batch->mesh_array) set_up(batch);
    batch_end(batch);

    batch->surface = surface;
    batch->list = list;
    batch->time = time;
    batch->style = (BatchStyle){.clip = whole_surface(batch)};
    batch->stencil_is_clear = false;

    glBindFramebuffer(GL_FRAMEBUFFER, surface.framebuffer);
    glViewport(surface.box.x, surface.box.y, surface.box.width, surface.box.height);
}

void batch_clear(Batch *batch, Color color) {
    batch->clear_is_due = true;
    batch->clear_color = color;
}

void batch_erase(Batch *batch, Letterbox area) {
    apply_clip(batch, area);
    glClearColor(0, 0, 0, 0);
    glClear(GL_COLOR_BUFFER_BIT);
}

Letterbox batch_area_of(const Batch *batch, Touched touched) {
    float width = (float)batch->surface.box.width;
    float height = (float)batch->surface.box.height;
    float left = fminf(fmaxf(floorf(touched.left), 0), width);
    float top = fminf(fmaxf(floorf(touched.top), 0), height);
    float right = fminf(fmaxf(ceilf(touched.right), left), width);
    float bottom = fminf(fmaxf(ceilf(touched.bottom), top), height);
    return (Letterbox){(int)left, (int)top, (int)(right - left), (int)(bottom - top)};
}

void batch_copy(Batch *batch, GLuint from, Letterbox area, bool flip) {
    int right = area.x + area.width;
    int high = batch->surface.box.height - area.y; // as GL counts
    int low = high - area.height;

    apply_clip(batch, whole_surface(batch));
    glBindFramebuffer(GL_READ_FRAMEBUFFER, from);
    glBlitFramebuffer(area.x, low, right, high, area.x, flip ? area.y + area.height : low, right,
                      flip ? area.y : high, GL_COLOR_BUFFER_BIT, GL_NEAREST);
    glBindFramebuffer(GL_READ_FRAMEBUFFER, batch->surface.framebuffer);
}

void batch_raster_multiply(Batch *batch, Surface map) {
    apply_clip(batch, whole_surface(batch));
    raster_multiply(&batch->raster, batch->surface, map);
    batch->draw_calls++;
}

// Colours are premultiplied, and every mode keeps an opaque target opaque.
static void apply_blend(const Batch *batch) {
    DrawBlend blend = batch->style.blend;
    glEnable(GL_BLEND);
    if (blend == DRAW_BLEND_ERASE) {
        GLenum kept = GL_ONE_MINUS_SRC_ALPHA;
        glBlendFuncSeparate(GL_ZERO, kept, GL_ZERO, batch->surface.touched ? kept : GL_ONE);
        return;
    }
    glBlendFunc(blend == DRAW_BLEND_MULTIPLY ? GL_DST_COLOR : GL_ONE,
                blend == DRAW_BLEND_ADD ? GL_ONE : GL_ONE_MINUS_SRC_ALPHA);
}

static void begin_call(Batch *batch, const Program *program) {
    Letterbox box = batch->surface.box;
    clear_if_due(batch);
    glUniform4f(program->view, (float)box.x, (float)box.y, (float)box.width, (float)box.height);
    apply_clip(batch, batch->style.clip);
    apply_blend(batch);
    batch->draw_calls++;
}

static void drop_shapes(Batch *batch) {
    batch->dots.count = 0;
    batch->box_count = 0;
    batch->has_mesh = false;
    batch->vertices.count = 0;
    batch->indices.count = 0;
}

// Draws what has gathered on the CPU, if that is the faster way.
static void try_raster(Batch *batch) {
    RasterShapes shapes = {.additive = batch->style.blend == DRAW_BLEND_ADD,
                           .beyond_gl = batch->has_large_dot};
    batch->has_large_dot = false;

    // The raster's boxes leave a surface opaque.
    bool has_only_boxes = batch->box_count > 0 && 4 * batch->box_count == batch->vertices.count;
    if (batch->texels.pixels && batch->sampler != SAMPLER_SHRUNK && !batch->has_mesh) {
        shapes.count = batch->vertices.count / 4;
        shapes.quads = batch->vertices.items;
        shapes.texels = batch->texels;
        shapes.nearest = batch->sampler == SAMPLER_NEAREST;
    } else if (has_only_boxes && !batch->surface.touched) {
        shapes.count = batch->box_count;
        shapes.quads = batch->vertices.items;
    } else {
        shapes.count = batch->dots.count;
        shapes.dots = batch->dots.items;
    }

    // The raster can do a clear that is due, unless it is clipped.
    Letterbox clip = batch->style.clip;
    Letterbox whole = whole_surface(batch);
    if (memcmp(&clip, &whole, sizeof whole) != 0) clear_if_due(batch);
    shapes.background = batch->clear_is_due ? &batch->clear_color : NULL;

    apply_clip(batch, clip);
    if (shapes.count == 0 || !raster_draw(&batch->raster, &shapes, batch->surface, clip)) return;

    drop_shapes(batch);
    batch->clear_is_due = false;
    batch->draw_calls++;
}

static void draw_dots(Batch *batch) {
    const Program *program = shaders_use(batch->shaders, PROGRAM_DOT);
    if (!program) return;

    begin_call(batch, program);
    glBindVertexArray(batch->dot_array);
    glBindBuffer(GL_ARRAY_BUFFER, batch->dot_buffer);
    glBufferData(GL_ARRAY_BUFFER, (GLsizeiptr)(batch->dots.count * sizeof(Dot)), batch->dots.items,
                 GL_STREAM_DRAW);
    glDrawArrays(GL_POINTS, 0, (GLsizei)batch->dots.count);
}

static void draw_triangles(Batch *batch) {
    uint32_t shader = batch->style.shader;
    const Program *program;
    if (shader && (int)batch->program < PROGRAM_USER_KIND_COUNT)
        program =
            shaders_use_user(batch->shaders, batch->program, batch->list, shader, batch->time);
    else
        program = shaders_use(batch->shaders, batch->program);
    if (!program) return;

    begin_call(batch, program);
    // A user's sampler that has no unit reads this one, where the target itself may have been left.
    if (batch->texture || batch->style.shader)
        textures_bind(batch->shaders->textures, 0, batch->texture, batch->sampler);

    glBindVertexArray(batch->mesh_array);
    glBindBuffer(GL_ARRAY_BUFFER, batch->vertex_buffer);
    glBufferData(GL_ARRAY_BUFFER, (GLsizeiptr)(batch->vertices.count * sizeof(Vertex)),
                 batch->vertices.items, GL_STREAM_DRAW);
    glBufferData(GL_ELEMENT_ARRAY_BUFFER, (GLsizeiptr)(batch->indices.count * sizeof(uint32_t)),
                 batch->indices.items, GL_STREAM_DRAW);
    glDrawElements(GL_TRIANGLES, (GLsizei)batch->indices.count, GL_UNSIGNED_INT, NULL);
}

static void touch_shapes(const Batch *batch, Touched *touched) {
    for (size_t i = 0; i < batch->vertices.count; i++)
        touched_add(touched, batch->vertices.items[i].x, batch->vertices.items[i].y, 1);
    for (size_t i = 0; i < batch->dots.count; i++) {
        const Dot *dot = &batch->dots.items[i];
        touched_add(touched, dot->x, dot->y, dot->radius + 1);
    }
}

void batch_flush(Batch *batch) {
    if (!batch->dots.count && !batch->indices.count) return;
    if (batch->surface.touched) touch_shapes(batch, batch->surface.touched);

    if (batch_can_raster(batch)) try_raster(batch);
    if (batch->dots.count) draw_dots(batch);
    if (batch->indices.count) draw_triangles(batch);

    drop_shapes(batch);
    batch->sampler = SAMPLER_SMOOTH;
    batch->texels = (Bitmap){0};
}

void batch_style(Batch *batch, BatchStyle style) {
    if (style.blend != batch->style.blend || style.shader != batch->style.shader ||
        memcmp(&style.clip, &batch->style.clip, sizeof style.clip) != 0)
        batch_flush(batch);
    batch->style = style;
}

void batch_stencil(Batch *batch, Stencil stencil) {
    batch_end(batch);
    if (!batch->stencil_is_clear) {
        apply_clip(batch, whole_surface(batch));
        glClear(GL_STENCIL_BUFFER_BIT);
        batch->stencil_is_clear = true;
    }

    GLboolean paints = stencil != STENCIL_WIND;
    glColorMask(paints, paints, paints, paints);

    if (stencil == STENCIL_OFF) {
        glDisable(GL_STENCIL_TEST);
    } else if (stencil == STENCIL_WIND) {
        glEnable(GL_STENCIL_TEST);
        // Triangles count up or down by the way they face, which gives the winding number.
        glStencilFunc(GL_ALWAYS, 0, 0xFF);
        glStencilOpSeparate(GL_FRONT, GL_KEEP, GL_KEEP, GL_INCR_WRAP);
        glStencilOpSeparate(GL_BACK, GL_KEEP, GL_KEEP, GL_DECR_WRAP);
    } else {
        glStencilFunc(stencil == STENCIL_OUTSIDE ? GL_EQUAL : GL_NOTEQUAL, 0, 0xFF);
        glStencilOp(GL_KEEP, GL_ZERO, GL_ZERO);
    }
}

void batch_use(Batch *batch, ProgramKind program, GLuint texture) {
    if (program != batch->program || texture != batch->texture ||
        batch->vertices.count >= VERTICES_PER_CALL)
        batch_flush(batch);
    batch->program = program;
    batch->texture = texture;
}

// Makes room, and returns the indices to fill in.
static uint32_t *extend(Batch *batch, size_t vertices, size_t triangles) {
    batch->vertices.count += vertices;
    batch->indices.count += 3 * triangles;
    ARRAY_RESERVE(batch->vertices, batch->vertices.count);
    ARRAY_RESERVE(batch->indices, batch->indices.count);
    return batch->indices.items + batch->indices.count - 3 * triangles;
}

Vertex *batch_strip(Batch *batch, size_t pairs) {
    uint32_t first = (uint32_t)batch->vertices.count;
    uint32_t *index = extend(batch, 2 * pairs, 2 * (pairs - 1));

    for (uint32_t at = first; at + 2 < batch->vertices.count; at += 2, index += 6) {
        const uint32_t two_triangles[] = {at, at + 1, at + 2, at + 2, at + 1, at + 3};
        memcpy(index, two_triangles, sizeof two_triangles);
    }
    return batch->vertices.items + first;
}

Vertex *batch_fan(Batch *batch, size_t count) {
    uint32_t first = (uint32_t)batch->vertices.count;
    uint32_t *index = extend(batch, count, count - 2);

    for (uint32_t at = first + 1; at + 1 < batch->vertices.count; at++, index += 3) {
        const uint32_t triangle[] = {first, at, at + 1};
        memcpy(index, triangle, sizeof triangle);
    }
    return batch->vertices.items + first;
}

Vertex *batch_box(Batch *batch) {
    batch_use(batch, PROGRAM_SHAPE, 0);
    batch->box_count++;
    return batch_strip(batch, 2);
}

BatchMesh batch_mesh(Batch *batch, size_t vertices, size_t triangles) {
    uint32_t first = (uint32_t)batch->vertices.count;
    uint32_t *indices = extend(batch, vertices, triangles);
    batch->has_mesh = true;
    return (BatchMesh){
        .vertices = batch->vertices.items + first, .indices = indices, .first = first};
}

void batch_cover(Batch *batch, const Program *program, bool blended) {
    if (!program) return;
    begin_call(batch, program);
    if (!blended) glDisable(GL_BLEND);
    glBindVertexArray(batch->empty_array);
    glDrawArrays(GL_TRIANGLES, 0, 3);
}
