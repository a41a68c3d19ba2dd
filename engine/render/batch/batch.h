// Gathers vertices, and draws them in one call for as long as the GL state can stay the same.
#pragma once

#include "render/gl/shaders.h"
#include "render/software/raster.h"

// The part of a pen that is GL state.
typedef struct BatchStyle {
    DrawBlend blend;
    uint32_t shader;
    Letterbox clip; // in the viewport's pixels, from its top left
} BatchStyle;

typedef enum Stencil {
    STENCIL_OFF,
    STENCIL_WIND, // counts how often each pixel is enclosed, and paints nothing
    STENCIL_OUTSIDE,
    STENCIL_INSIDE // and sets the count back to zero
} Stencil;

// Zero, with `shaders` set, is ready for batch_begin.
typedef struct Batch {
    Shaders *shaders;
    const DrawList *list;
    double time;
    Surface surface;
    BatchStyle style;
    ProgramKind program;
    GLuint texture;
    Sampler sampler;
    Bitmap texels; // the texture's own, where they are kept
    ARRAY(Vertex) vertices;
    ARRAY(uint32_t) indices;
    size_t box_count; // how many of the quads came from batch_box
    bool has_mesh;    // so the vertices are not all quads
    ARRAY(Dot) dots;
    GLuint mesh_array, dot_array, empty_array, vertex_buffer, index_buffer, dot_buffer;
    float largest_dot;  // radius
    bool has_large_dot; // beyond that
    Raster raster;
    bool clear_is_due; // put off, since a raster can do it for less
    Color clear_color;
    bool stencil_is_clear;
    int draw_calls;
} Batch;

void batch_free(Batch *batch);
// Directs what follows to a surface. `list` and `time` serve its shaders.
void batch_begin(Batch *batch, Surface surface, const DrawList *list, double time);
// Draws what has gathered.
void batch_flush(Batch *batch);
// Leaves the surface complete. batch_begin does so for the one before.
void batch_end(Batch *batch);
void batch_clear(Batch *batch, Color color);
// Makes an area of the surface transparent, at once.
void batch_erase(Batch *batch, Letterbox area);
// The whole pixels of the surface that a box touches.
Letterbox batch_area_of(const Batch *batch, Touched touched);
// Copies an area from a framebuffer of the surface's size. `flip` turns the picture upside down.
void batch_copy(Batch *batch, GLuint from, Letterbox area, bool flip);
// On software GL: multiplies the surface by another, which is stretched over it.
void batch_raster_multiply(Batch *batch, Surface map);
void batch_style(Batch *batch, BatchStyle style);
void batch_stencil(Batch *batch, Stencil stencil);
// Call before adding each shape; this is where a full batch is drawn.
void batch_use(Batch *batch, ProgramKind program, GLuint texture);

// These return vertices to fill in, valid until the next call. A strip is pairs of vertices, each
// joined to the next; a quad is a strip of two pairs. A fan's first vertex is its hub.
Vertex *batch_strip(Batch *batch, size_t pairs);
Vertex *batch_fan(Batch *batch, size_t count);
// A quad for a solid box of shape.frag, which the software raster can draw too. It calls batch_use.
Vertex *batch_box(Batch *batch);

// Vertices and indices to fill in. `first` is the index of the first of the vertices.
typedef struct BatchMesh {
    Vertex *vertices;
    uint32_t *indices;
    uint32_t first;
} BatchMesh;

BatchMesh batch_mesh(Batch *batch, size_t vertices, size_t triangles);

static inline bool batch_can_raster(const Batch *batch) {
    return batch->shaders->textures->software && !batch->style.shader &&
           (batch->style.blend == DRAW_BLEND_ALPHA || batch->style.blend == DRAW_BLEND_ADD);
}

// One beyond `largest_dot` needs batch_can_raster.
static inline void batch_dot(Batch *batch, Dot dot) {
    if (batch->program != PROGRAM_DOT) batch_use(batch, PROGRAM_DOT, 0);
    batch->has_large_dot |= dot.radius > batch->largest_dot;
    *ARRAY_PUSH(batch->dots) = dot;
}

// Covers the surface with the current program, which is based on screen.vert.
void batch_cover(Batch *batch, const Program *program, bool blended);
