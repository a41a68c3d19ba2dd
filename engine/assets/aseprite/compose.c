// Paints a frame of an Aseprite file from its cels.
#include "assets/aseprite/blend.h"
#include "assets/aseprite/document.h"
#include "assets/compression.h"
#include "base/bytes.h"

#include <stdlib.h>

// Deflate cannot shrink anything by more than this.
enum { BEST_RATIO = 1040 };

bool ase_refuse(AseDocument *document, const char *problem) {
    size_t frame = document->frame_starts.count;
    if (frame == 0) return failure_set(document->failure, "%s %s", document->blob->path, problem);
    return failure_set(document->failure, "%s %s (frame %zu)", document->blob->path, problem,
                       frame);
}

bool ase_spend(AseDocument *document, uint64_t pixels) {
    if (pixels > ASE_WORK_LIMIT - document->work)
        return ase_refuse(document,
                          "has too much in it: its cels are limited to 268 million pixels");
    document->work += (size_t)pixels;
    return true;
}

uint8_t *ase_expand(AseDocument *document, const uint8_t *data, size_t size, uint64_t count,
                    size_t item_size) {
    if (!ase_spend(document, count)) return NULL;

    size_t wanted = (size_t)count * item_size;
    uint8_t *items = wanted / BEST_RATIO <= size ? memory_resize(NULL, wanted + 1) : NULL;
    if (items && compression_expand(COMPRESSION_ZLIB, data, size, items, wanted)) return items;

    free(items);
    ase_refuse(document, "has damaged pixels");
    return NULL;
}

typedef struct Surface {
    uint8_t *pixels;
    size_t pitch;
} Surface;

typedef struct Brush {
    const AseDocument *document;
    const AseLayer *layer;
    Surface surface;
    int opacity;
} Brush;

// `source` is in the file's depth.
static void paint(const Brush *brush, int64_t x, int64_t y, const uint8_t *source) {
    const AseDocument *document = brush->document;
    if (x < 0 || y < 0 || x >= document->animation->width || y >= document->animation->height)
        return;

    uint8_t grey[4];
    if (document->pixel_size == 1) {
        if (*source == document->clear_index && !brush->layer->is_background) return;
        source = document->palette[*source];
    } else if (document->pixel_size == 2) {
        grey[0] = grey[1] = grey[2] = source[0];
        grey[3] = source[1];
        source = grey;
    }
    blend_pixel(brush->surface.pixels + (size_t)y * brush->surface.pitch + (size_t)x * 4, source,
                brush->opacity, brush->layer->mode);
}

static bool paint_image(AseDocument *document, const Brush *brush, const AseCel *cel) {
    uint64_t count = (uint64_t)cel->picture.width * (uint64_t)cel->picture.height;
    uint8_t *expanded = NULL;
    if (cel->picture.type == ASE_COMPRESSED) {
        expanded =
            ase_expand(document, cel->picture.data, cel->picture.size, count, document->pixel_size);
        if (!expanded) return false;
    } else if (count * document->pixel_size > cel->picture.size) {
        return ase_refuse(document, "has damaged pixels");
    } else if (!ase_spend(document, count)) {
        return false;
    }

    const uint8_t *source = expanded ? expanded : cel->picture.data;
    for (int y = 0; y < cel->picture.height; y++)
        for (int x = 0; x < cel->picture.width; x++, source += document->pixel_size)
            paint(brush, cel->x + x, cel->y + y, source);
    free(expanded);
    return true;
}

static void paint_tile(const Brush *brush, const AseCel *cel, const AseTileset *tileset,
                       size_t place, uint32_t tile) {
    int64_t left = cel->x + (int64_t)(place % (size_t)cel->picture.width) * tileset->width;
    int64_t top = cel->y + (int64_t)(place / (size_t)cel->picture.width) * tileset->height;
    size_t first =
        (size_t)(tile & cel->picture.id_mask) * (size_t)tileset->width * (size_t)tileset->height;

    for (int y = 0; y < tileset->height; y++) {
        for (int x = 0; x < tileset->width; x++) {
            int across = tile & cel->picture.x_mask ? tileset->width - 1 - x : x;
            int down = tile & cel->picture.y_mask ? tileset->height - 1 - y : y;
            int u = tile & cel->picture.diagonal_mask ? down : across;
            int v = tile & cel->picture.diagonal_mask ? across : down;
            if (u >= tileset->width || v >= tileset->height) continue;

            size_t index = first + (size_t)v * (size_t)tileset->width + (size_t)u;
            paint(brush, left + x, top + y, tileset->pixels + index * brush->document->pixel_size);
        }
    }
}

static bool paint_tilemap(AseDocument *document, const Brush *brush, const AseCel *cel) {
    const AseTileset *tileset = NULL;
    for (size_t i = 0; i < document->tilesets.count; i++)
        if (document->tilesets.items[i].id == brush->layer->tileset)
            tileset = &document->tilesets.items[i];
    if (!tileset) return ase_refuse(document, "has a tilemap whose tileset is not in the file");

    uint64_t count = (uint64_t)cel->picture.width * (uint64_t)cel->picture.height;
    if (!ase_spend(document, count * (uint64_t)tileset->width * (uint64_t)tileset->height))
        return false;
    uint8_t *tiles = ase_expand(document, cel->picture.data, cel->picture.size, count, 4);
    if (!tiles) return false;

    for (size_t i = 0; i < count; i++) {
        uint32_t tile = (uint32_t)bytes_load(tiles + 4 * i, 4);
        if ((tile & cel->picture.id_mask) < tileset->count)
            paint_tile(brush, cel, tileset, i, tile);
    }
    free(tiles);
    return true;
}

// A cel, or with none, an isolated group.
typedef struct Item {
    int layer, z_index;
    bool is_background; // no z-index takes a cel behind it
    const AseCel *cel;
} Item;

static int compare_items(const void *first, const void *second) {
    const Item *a = first;
    const Item *b = second;
    if (a->is_background != b->is_background) return a->is_background ? -1 : 1;
    int order = (a->layer + a->z_index) - (b->layer + b->z_index);
    return order ? order : a->z_index - b->z_index;
}

static bool compose_surface(AseDocument *document, int group, Surface surface);

static bool paint_group(AseDocument *document, int group, Surface surface) {
    size_t width = (size_t)document->animation->width;
    size_t height = (size_t)document->animation->height;
    if (!ase_spend(document, width * height)) return false;

    Surface own = {.pixels = memory_zeroed(width * height * 4), .pitch = width * 4};
    bool done = compose_surface(document, group, own);
    const AseLayer *layer = &document->layers.items[group];
    for (size_t y = 0; y < height; y++)
        for (size_t x = 0; x < width; x++)
            blend_pixel(surface.pixels + y * surface.pitch + x * 4,
                        own.pixels + y * own.pitch + x * 4, layer->opacity, layer->mode);
    free(own.pixels);
    return done;
}

static bool paint_item(AseDocument *document, const Item *item, Surface surface) {
    if (!item->cel) return paint_group(document, item->layer, surface);

    const AseLayer *layer = &document->layers.items[item->layer];
    Brush brush = {.document = document,
                   .layer = layer,
                   .surface = surface,
                   .opacity = blend_product(layer->opacity, item->cel->opacity)};
    return (item->cel->picture.type == ASE_TILEMAP ? paint_tilemap : paint_image)(document, &brush,
                                                                                  item->cel);
}

static bool compose_surface(AseDocument *document, int group, Surface surface) {
    size_t first = document->frame_starts.items[document->frame_starts.count - 1];
    if (!ase_spend(document, document->layers.count + document->cels.count - first)) return false;

    ARRAY(Item) items = {0};
    for (size_t i = 0; i < document->layers.count; i++) {
        const AseLayer *layer = &document->layers.items[i];
        if (layer->is_isolated && layer->surface == group)
            *ARRAY_PUSH(items) = (Item){.layer = (int)i};
    }
    for (size_t i = first; i < document->cels.count; i++) {
        const AseCel *cel = &document->cels.items[i];
        const AseLayer *layer = &document->layers.items[cel->layer];
        bool is_empty = cel->picture.width == 0 || cel->picture.height == 0;
        if (layer->is_shown && layer->surface == group && !is_empty)
            *ARRAY_PUSH(items) = (Item){.layer = cel->layer,
                                        .z_index = cel->z_index,
                                        .is_background = layer->is_background,
                                        .cel = cel};
    }
    if (items.count > 1) qsort(items.items, items.count, sizeof(Item), compare_items);

    bool done = true;
    for (size_t i = 0; done && i < items.count; i++)
        done = paint_item(document, &items.items[i], surface);
    free(items.items);
    return done;
}

bool ase_compose(AseDocument *document, uint8_t *pixels, size_t pitch) {
    return compose_surface(document, ASE_NONE, (Surface){.pixels = pixels, .pitch = pitch});
}
