// Images as premultiplied textures, found by content and dropped after long disuse.
#pragma once

#include "assets/image.h"
#include "render/gl/gl.h"
#include "render/gl/problems.h"

typedef enum Sampler {
    SAMPLER_SMOOTH,
    SAMPLER_SHRUNK, // with mipmaps, which cost time on software GL
    SAMPLER_NEAREST,
    SAMPLER_TILED,
    SAMPLER_TILED_NEAREST,
    SAMPLER_COUNT
} Sampler;

typedef struct Texture {
    uint64_t key;
    uint64_t last_used;
    size_t bytes;
    GLuint id;          // 0 if it could not be made
    Bitmap texels;      // kept for render/software/raster.h, on software GL and when small
    bool lacks_mipmaps; // a canvas gets them only when it is drawn small
} Texture;

// Zero, with the first two fields set, is ready.
typedef struct Textures {
    Problems *problems;
    bool software;             // GL runs on the CPU
    ARRAY(Texture) items;      // sorted by key
    ARRAY(Texture *) canvases; // lent by paint/canvases.c while they are in use
    GLuint samplers[SAMPLER_COUNT];
    uint64_t frame;
} Textures;

void textures_free(Textures *textures);
// Valid until the next call. May change what is bound to unit 0.
const Texture *textures_get(Textures *textures, const Image *image);
// Readies an image for SAMPLER_SHRUNK. May change what is bound to unit 0.
void textures_need_mipmaps(Textures *textures, const Image *image);
// Leaves unit 0 active.
void textures_bind(Textures *textures, int unit, GLuint texture, Sampler sampler);
// Ids from textures_get are valid until this is called.
void textures_end_frame(Textures *textures);

// A new RGBA texture, bound to the active unit. `pixels` may be NULL.
GLuint texture_create(int width, int height, const void *pixels);
int texture_largest_side(void);
