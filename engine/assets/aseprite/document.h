// An Aseprite file as it is being read: read.c goes through its chunks, and after each frame has
// compose.c paint that frame. The format is in Aseprite's docs/ase-file-specs.md.
#pragma once

#include "assets/image.h"

// Pixels that one file may have decompressed or painted, in all. It bounds the time that it takes.
enum { ASE_WORK_LIMIT = 1 << 28 };
enum { ASE_NONE = -1 };

typedef struct AseLayer {
    int parent;
    int level;   // how many groups it is in
    int surface; // the nearest group above that is composed by itself, or ASE_NONE
    bool is_shown, is_background;
    bool is_isolated; // a group with an opacity or a blend mode of its own
    int opacity, mode;
    uint32_t tileset;
} AseLayer;

typedef enum AseCelType { ASE_RAW, ASE_LINKED, ASE_COMPRESSED, ASE_TILEMAP } AseCelType;

// What linked cels share.
typedef struct AsePicture {
    AseCelType type;
    int width, height; // a tilemap's are in tiles
    uint32_t id_mask, x_mask, y_mask, diagonal_mask;
    const uint8_t *data;
    size_t size;
} AsePicture;

typedef struct AseCel {
    int layer, z_index;
    int x, y, opacity;
    AsePicture picture;
} AseCel;

typedef struct AseTileset {
    uint32_t id, count;
    int width, height;
    uint8_t *pixels; // the tiles one below another, in the file's depth
} AseTileset;

typedef struct AseDocument {
    const Blob *blob;
    Failure *failure;
    Animation *animation;
    const char *chosen_layers; // as in ImageOptions
    uint32_t flags;
    size_t pixel_size; // in bytes: 1 is indexed, 2 is grey, 4 is RGBA
    int clear_index;
    uint8_t palette[256][4];
    bool has_new_palette;
    size_t work;

    ARRAY(AseLayer) layers;
    ARRAY(AseTileset) tilesets;
    ARRAY(AseCel) cels;         // of all the frames so far
    ARRAY(size_t) frame_starts; // in `cels`
} AseDocument;

// These return false, or NULL, with the document's failure set.
bool ase_refuse(AseDocument *document, const char *problem);
bool ase_spend(AseDocument *document, uint64_t pixels);
// Decompresses that many items into memory that the caller frees.
uint8_t *ase_expand(AseDocument *document, const uint8_t *data, size_t size, uint64_t count,
                    size_t item_size);
// Paints the frame that was read last. `pitch` is the bytes from one row of `pixels` to the next.
bool ase_compose(AseDocument *document, uint8_t *pixels, size_t pitch);
