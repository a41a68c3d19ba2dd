// Draws a crowd of small circles or sprites on the processor, into a layer that GL then lays down
// at once.
//
// Software GL spends far longer setting up a small shape than filling its few pixels. The layer is
// premultiplied, so the picture is that of shaders/dot.frag and image.frag, to within rounding.
#pragma once

#include "assets/image.h"
#include "base/jobs.h"
#include "base/letterbox.h"
#include "render/gl.h"
#include "render/vertex.h"

enum { SPLAT_BANDS = 64 };

// Zero is ready.
typedef struct Splat {
    GLuint texture;    // holds the layer, from its first texel
    int width, height; // of the texture
    Letterbox area;    // of the viewport, that the layer covers
    ARRAY(uint32_t) pixels;
    ARRAY(uint32_t) chosen[SPLAT_BANDS];
    Jobs *jobs;
} Splat;

typedef struct SplatShapes {
    size_t count;
    const Dot *dots;     // or NULL, and then they are sprites:
    const Vertex *quads; // four vertices each
    Bitmap texels;       // premultiplied, with a spare row and texel at the end
    bool nearest;
    bool additive;
} SplatShapes;

void splat_free(Splat *splat);
// `width` and `height` are the viewport's. Returns false, having done nothing, when the shapes are
// too few to pay for a layer.
bool splat_draw(Splat *splat, const SplatShapes *shapes, int width, int height);
