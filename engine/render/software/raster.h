// Draws large circles, and crowds of circles, boxes or sprites, on the CPU, straight into a
// software driver's picture.
//
// Software GL spends far longer setting up a small shape than filling its few pixels, while taking
// its picture out and putting it back are plain copies. The result is that of shaders/dot.frag,
// shape.frag and image.frag, to within rounding.
#pragma once

#include "assets/image.h"
#include "base/os/jobs.h"
#include "render/gl/surface.h"
#include "render/gl/vertex.h"
#include "render/software/multiply.h"

enum { RASTER_BANDS = 64 };

// The way back to a framebuffer.
typedef struct RasterStage {
    GLuint texture, framebuffer;
    int width, height;
} RasterStage;

// Zero is ready.
typedef struct Raster {
    RasterStage stages[2]; // by whether it leads to the window
    ARRAY(uint32_t) pixels;
    ARRAY(uint32_t) chosen[RASTER_BANDS];
    Multiplier multiplier;
    Jobs *jobs;
} Raster;

typedef struct RasterShapes {
    size_t count;
    const Dot *dots;     // or NULL, and then they are sprites or solid boxes:
    const Vertex *quads; // four vertices each
    Bitmap texels;       // premultiplied, with a spare row and texel at the end; none for boxes
    bool nearest;
    bool additive;
    const Color *background; // if the whole surface is to be cleared to this first; or NULL
    bool beyond_gl;          // one is too large for a point sprite, so they are never refused
} RasterShapes;

void raster_free(Raster *raster);
// The surface is bound, and `clip` is its scissor, counted from its top left. Returns false, having
// done nothing, when the shapes are too few to pay for the copies. May change the bound texture.
bool raster_draw(Raster *raster, const RasterShapes *shapes, Surface surface, Letterbox clip);
// Multiplies the surface, which is bound and not scissored, by another that is stretched over it.
// This takes a fraction of the time of a pass by software GL. May change the bound texture.
void raster_multiply(Raster *raster, Surface surface, Surface map);
