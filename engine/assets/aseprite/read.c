#include "assets/aseprite/read.h"

#include "assets/aseprite/blend.h"
#include "assets/aseprite/document.h"
#include "base/bytes.h"

#include <stdlib.h>

enum { FILE_MAGIC = 0xA5E0, FRAME_MAGIC = 0xF1FA, HEADER_SIZE = 128 };
enum {
    CHUNK_OLD_PALETTE = 0x0004,
    CHUNK_DIM_PALETTE = 0x0011,
    CHUNK_LAYER = 0x2004,
    CHUNK_CEL = 0x2005,
    CHUNK_TAGS = 0x2018,
    CHUNK_PALETTE = 0x2019,
    CHUNK_TILESET = 0x2023
};
enum { FILE_HAS_OPACITY = 1, FILE_COMPOSES_GROUPS = 2 };
enum { LAYER_VISIBLE = 1, LAYER_BACKGROUND = 8, LAYER_REFERENCE = 64 };
enum { LAYER_GROUP = 1, LAYER_TILEMAP = 2 };
enum { TILESET_EXTERNAL = 1, TILESET_INCLUDED = 2 };
enum { LAYER_LIMIT = 1000, NESTING_LIMIT = 16 };
// Drawing a sprite goes through its steps, so a tag with more repeats plays for ever.
enum { REPEAT_LIMIT = 100 };

static const char DAMAGED[] = "is a damaged or incomplete Aseprite file";

// Reading past the end gives zeros, and is remembered.
typedef struct Cursor {
    const uint8_t *at;
    size_t left;
    bool overran;
} Cursor;

static Cursor take_bytes(Cursor *cursor, uint64_t size) {
    if (size > cursor->left) {
        *cursor = (Cursor){.at = cursor->at, .overran = true};
        return *cursor;
    }
    Cursor taken = {.at = cursor->at, .left = (size_t)size};
    cursor->at += size;
    cursor->left -= (size_t)size;
    return taken;
}

static uint32_t take_dword(Cursor *cursor) {
    Cursor taken = take_bytes(cursor, 4);
    return (uint32_t)bytes_load(taken.at, taken.left);
}

static int take_word(Cursor *cursor) {
    Cursor taken = take_bytes(cursor, 2);
    return (int)bytes_load(taken.at, taken.left);
}

static uint8_t take_byte(Cursor *cursor) {
    Cursor taken = take_bytes(cursor, 1);
    return taken.left ? *taken.at : 0;
}

// The caller frees it.
static char *take_string(Cursor *cursor) {
    Cursor taken = take_bytes(cursor, (uint64_t)take_word(cursor));
    return memcpy(memory_zeroed(taken.left + 1), taken.at, taken.left);
}

static bool is_listed(const char *lines, const char *name) {
    size_t length = strlen(name);
    for (; *lines; lines += strcspn(lines, "\n") + 1)
        if (strncmp(lines, name, length) == 0 && lines[length] == '\n') return true;
    return false;
}

// A layer that is asked for by name is shown even if it is hidden in the file.
static void decide_showing(const AseDocument *document, AseLayer *layer, const char *name,
                           int flags) {
    const AseLayer *parent =
        layer->parent == ASE_NONE ? NULL : &document->layers.items[layer->parent];
    bool is_visible = (flags & LAYER_VISIBLE) && !(flags & LAYER_REFERENCE);
    layer->is_shown = is_visible && (parent ? parent->is_shown : !document->chosen_layers);
    if (document->chosen_layers && is_listed(document->chosen_layers, name)) layer->is_shown = true;

    layer->surface = ASE_NONE;
    if (parent) layer->surface = parent->is_isolated ? layer->parent : parent->surface;
}

static bool read_layer(AseDocument *document, Cursor *chunk) {
    int flags = take_word(chunk);
    int type = take_word(chunk);
    AseLayer layer = {.level = take_word(chunk), .is_background = flags & LAYER_BACKGROUND};
    take_bytes(chunk, 4);
    layer.mode = take_word(chunk);
    layer.opacity = take_byte(chunk);
    take_bytes(chunk, 3);
    char *name = *ARRAY_PUSH(document->animation->layers) = take_string(chunk);
    if (type == LAYER_TILEMAP) layer.tileset = take_dword(chunk);

    if (document->layers.count == LAYER_LIMIT || layer.level > NESTING_LIMIT)
        return ase_refuse(document, "has more than 1000 layers, or groups more than 16 deep");
    if (layer.mode >= BLEND_MODE_COUNT)
        return ase_refuse(document, "has a blend mode that is not supported");

    if (!(document->flags & FILE_HAS_OPACITY)) layer.opacity = 255;
    layer.is_isolated = type == LAYER_GROUP && (document->flags & FILE_COMPOSES_GROUPS);
    layer.parent = (int)document->layers.count - 1;
    while (layer.parent != ASE_NONE && document->layers.items[layer.parent].level >= layer.level)
        layer.parent = document->layers.items[layer.parent].parent;

    decide_showing(document, &layer, name, flags);
    *ARRAY_PUSH(document->layers) = layer;
    return true;
}

// Gives a cel the picture of its layer's in an earlier frame.
static bool follow_link(AseDocument *document, AseCel *cel, size_t frame) {
    if (frame + 1 >= document->frame_starts.count) return ase_refuse(document, DAMAGED);

    const size_t *starts = document->frame_starts.items;
    for (size_t i = starts[frame]; i < starts[frame + 1]; i++) {
        if (document->cels.items[i].layer != cel->layer) continue;
        cel->picture = document->cels.items[i].picture;
        return true;
    }
    return ase_refuse(document, DAMAGED);
}

static bool read_cel_picture(AseDocument *document, Cursor *chunk, AsePicture *picture) {
    picture->width = take_word(chunk);
    picture->height = take_word(chunk);
    if (picture->type == ASE_TILEMAP) {
        if (take_word(chunk) != 32)
            return ase_refuse(document, "has a sort of tilemap that is not supported");
        picture->id_mask = take_dword(chunk);
        picture->x_mask = take_dword(chunk);
        picture->y_mask = take_dword(chunk);
        picture->diagonal_mask = take_dword(chunk);
        take_bytes(chunk, 10);
    }
    picture->data = chunk->at;
    picture->size = chunk->left;
    return true;
}

static bool read_cel(AseDocument *document, Cursor *chunk) {
    AseCel cel = {.layer = take_word(chunk)};
    cel.x = (int16_t)take_word(chunk);
    cel.y = (int16_t)take_word(chunk);
    cel.opacity = take_byte(chunk);
    int type = take_word(chunk);
    cel.z_index = (int16_t)take_word(chunk);
    take_bytes(chunk, 5);

    // A frame has at most one cel in each layer.
    size_t in_frame =
        document->cels.count - document->frame_starts.items[document->frame_starts.count - 1];
    if ((size_t)cel.layer >= document->layers.count || in_frame == document->layers.count)
        return ase_refuse(document, DAMAGED);
    if (type > ASE_TILEMAP) return ase_refuse(document, "has a sort of cel that is not supported");

    cel.picture.type = (AseCelType)type;
    bool done = type == ASE_LINKED ? follow_link(document, &cel, (size_t)take_word(chunk))
                                   : read_cel_picture(document, chunk, &cel.picture);
    if (done) *ARRAY_PUSH(document->cels) = cel;
    return done;
}

static void read_palette(AseDocument *document, Cursor *chunk) {
    take_bytes(chunk, 4);
    uint32_t first = take_dword(chunk);
    uint32_t last = take_dword(chunk);
    take_bytes(chunk, 8);
    document->has_new_palette = true;

    for (uint32_t i = first; i <= last && i < COUNT_OF(document->palette); i++) {
        bool has_name = take_word(chunk) & 1;
        for (int channel = 0; channel < 4; channel++)
            document->palette[i][channel] = take_byte(chunk);
        if (has_name) take_bytes(chunk, (uint64_t)take_word(chunk));
    }
}

// Its channels run from 0 to `most`.
static void read_old_palette(AseDocument *document, Cursor *chunk, int most) {
    size_t index = 0;
    for (int packets = take_word(chunk); packets > 0 && !chunk->overran; packets--) {
        index += take_byte(chunk);
        int count = take_byte(chunk);
        for (count = count ? count : 256; count > 0 && index < COUNT_OF(document->palette);
             count--, index++) {
            for (int channel = 0; channel < 3; channel++)
                document->palette[index][channel] = (uint8_t)(take_byte(chunk) * 255 / most);
            document->palette[index][3] = 255;
        }
    }
}

static void read_tags(AseDocument *document, Cursor *chunk) {
    int count = take_word(chunk);
    take_bytes(chunk, 8);
    for (; count > 0 && !chunk->overran; count--) {
        AnimationTag tag = {.first = (uint32_t)take_word(chunk)};
        tag.last = (uint32_t)take_word(chunk);
        int direction = take_byte(chunk);
        tag.reverses = direction & 1;
        tag.bounces = direction & 2;
        tag.repeats = (uint32_t)take_word(chunk);
        if (tag.repeats > REPEAT_LIMIT) tag.repeats = 0;
        take_bytes(chunk, 10);
        tag.name = take_string(chunk);
        *ARRAY_PUSH(document->animation->tags) = tag;
    }
}

static bool read_tileset(AseDocument *document, Cursor *chunk) {
    AseTileset tileset = {.id = take_dword(chunk)};
    uint32_t flags = take_dword(chunk);
    tileset.count = take_dword(chunk);
    tileset.width = take_word(chunk);
    tileset.height = take_word(chunk);
    take_bytes(chunk, 16);
    take_bytes(chunk, (uint64_t)take_word(chunk));
    if (flags & TILESET_EXTERNAL) take_bytes(chunk, 8);
    if (!(flags & TILESET_INCLUDED)) return true;
    if (document->tilesets.count == LAYER_LIMIT)
        return ase_refuse(document, "has more than 1000 tilesets");

    Cursor data = take_bytes(chunk, take_dword(chunk));
    uint64_t pixels = (uint64_t)tileset.count * (uint64_t)tileset.width * (uint64_t)tileset.height;
    tileset.pixels = ase_expand(document, data.at, data.left, pixels, document->pixel_size);
    if (tileset.pixels) *ARRAY_PUSH(document->tilesets) = tileset;
    return tileset.pixels != NULL;
}

static bool read_chunk(AseDocument *document, Cursor *frame) {
    Cursor chunk = take_bytes(frame, (uint64_t)take_dword(frame) - 4);
    int type = take_word(&chunk);

    bool done = true;
    if (type == CHUNK_LAYER) done = read_layer(document, &chunk);
    if (type == CHUNK_CEL) done = read_cel(document, &chunk);
    if (type == CHUNK_TILESET) done = read_tileset(document, &chunk);
    if (type == CHUNK_TAGS) read_tags(document, &chunk);
    if (type == CHUNK_PALETTE) read_palette(document, &chunk);
    if ((type == CHUNK_OLD_PALETTE || type == CHUNK_DIM_PALETTE) && !document->has_new_palette)
        read_old_palette(document, &chunk, type == CHUNK_OLD_PALETTE ? 255 : 63);
    return chunk.overran ? ase_refuse(document, DAMAGED) : done;
}

static bool read_frame(AseDocument *document, Cursor *file, int usual_duration) {
    *ARRAY_PUSH(document->frame_starts) = document->cels.count;
    Cursor frame = take_bytes(file, (uint64_t)take_dword(file) - 4);
    int magic = take_word(&frame);
    uint32_t old_count = (uint32_t)take_word(&frame);
    int duration = take_word(&frame);
    take_bytes(&frame, 2);
    uint32_t count = take_dword(&frame);
    if (frame.overran || magic != FRAME_MAGIC) return ase_refuse(document, DAMAGED);

    if (duration == 0) duration = usual_duration > 0 ? usual_duration : 1;
    *ARRAY_PUSH(document->animation->durations) = duration / 1000.0;
    for (count = count ? count : old_count; count > 0; count--)
        if (!read_chunk(document, &frame)) return false;
    return true;
}

// Makes it as nearly square as the frames allow.
static bool make_sheet(AseDocument *document, int frames, Bitmap *sheet) {
    Animation *animation = document->animation;
    if (frames == 0 || animation->width == 0 || animation->height == 0)
        return ase_refuse(document, DAMAGED);

    int columns = 1;
    int rows = frames;
    while (rows > 1 && (int64_t)rows * animation->height > (int64_t)columns * animation->width &&
           (columns + 1) * animation->width <= IMAGE_MAX_SIDE) {
        columns++;
        rows = (frames + columns - 1) / columns;
    }
    if (animation->width > IMAGE_MAX_SIDE || (int64_t)rows * animation->height > IMAGE_MAX_SIDE)
        return failure_set(document->failure,
                           "%s has %d frames of %dx%d pixels; together they must fit in %dx%d",
                           document->blob->path, frames, animation->width, animation->height,
                           IMAGE_MAX_SIDE, IMAGE_MAX_SIDE);

    animation->columns = (uint32_t)columns;
    *sheet = (Bitmap){.width = columns * animation->width, .height = rows * animation->height};
    sheet->pixels = memory_zeroed((size_t)sheet->width * (size_t)sheet->height * 4);
    return true;
}

static bool read_file(AseDocument *document, Bitmap *sheet) {
    Animation *animation = document->animation;
    Cursor file = {.at = (const uint8_t *)document->blob->data, .left = document->blob->size};
    Cursor header = take_bytes(&file, HEADER_SIZE);
    take_bytes(&header, 6);
    int frames = take_word(&header);
    animation->width = take_word(&header);
    animation->height = take_word(&header);
    int depth = take_word(&header);
    document->flags = take_dword(&header);
    int usual_duration = take_word(&header);
    take_bytes(&header, 8);
    document->clear_index = take_byte(&header);
    document->pixel_size = (size_t)depth / 8;
    if (depth != 8 && depth != 16 && depth != 32) return ase_refuse(document, DAMAGED);
    if (!make_sheet(document, frames, sheet)) return false;

    size_t pitch = (size_t)sheet->width * 4;
    for (size_t frame = 0; frame < (size_t)frames; frame++) {
        size_t left = frame % animation->columns * (size_t)animation->width;
        size_t top = frame / animation->columns * (size_t)animation->height;
        if (!read_frame(document, &file, usual_duration) ||
            !ase_compose(document, sheet->pixels + top * pitch + left * 4, pitch))
            return false;
    }

    // Aseprite can leave a tag that reaches past the last frame.
    for (size_t i = 0; i < animation->tags.count; i++) {
        AnimationTag *tag = &animation->tags.items[i];
        if (tag->last >= (uint32_t)frames) tag->last = (uint32_t)frames - 1;
        if (tag->first > tag->last) tag->first = tag->last;
    }
    return true;
}

bool aseprite_test(const Blob *blob) {
    return blob->size >= 6 && bytes_load(blob->data + 4, 2) == FILE_MAGIC;
}

bool aseprite_decode(const Blob *blob, const char *layers, Bitmap *sheet, Animation *animation,
                     Failure *failure) {
    AseDocument document = {
        .blob = blob, .failure = failure, .animation = animation, .chosen_layers = layers};
    *animation = (Animation){0};
    *sheet = (Bitmap){0};
    bool done = read_file(&document, sheet);

    for (size_t i = 0; i < document.tilesets.count; i++) free(document.tilesets.items[i].pixels);
    free(document.tilesets.items);
    free(document.layers.items);
    free(document.cels.items);
    free(document.frame_starts.items);
    if (!done) {
        free(sheet->pixels);
        animation_free(animation);
    }
    return done;
}
