#include "sim/media/paintings.h"

#include <stdlib.h>
#include <string.h>

enum { LEAST_SLOTS = 64, LEAST_GARBAGE = 1 << 20 };

const Image PAINTINGS_NESTED = {0};

typedef struct Copy {
    Painting painting;
    Image image;
    bool is_marked, has_nested;
    double packed[];
} Copy;

struct Paintings {
    Copy **slots; // by key, with linear probing; at most half full
    size_t slot_count, count;
    size_t bytes, bytes_kept; // now, and after the last collection
};

Paintings *paintings_create(void) {
    Paintings *paintings = memory_zeroed(sizeof *paintings);
    paintings->slot_count = LEAST_SLOTS;
    paintings->slots = (Copy **)memory_zeroed(LEAST_SLOTS * sizeof(Copy *));
    return paintings;
}

void paintings_destroy(Paintings *paintings) {
    for (size_t i = 0; i < paintings->slot_count; i++) free(paintings->slots[i]);
    free((void *)paintings->slots);
    free(paintings);
}

void paintings_each_image(DrawList *list, ImageVisitor *visit, void *context) {
    for (size_t i = 0; i < list->sprites.count; i++) visit(context, &list->sprites.items[i].image);
    for (size_t i = 0; i < list->uniforms.count; i++)
        if (list->uniforms.items[i].image) visit(context, &list->uniforms.items[i].image);
}

static Copy **slot_of(const Paintings *paintings, uint64_t key) {
    size_t mask = paintings->slot_count - 1;
    size_t slot = (size_t)key & mask;
    while (paintings->slots[slot] && paintings->slots[slot]->painting.key != key)
        slot = (slot + 1) & mask;
    return &paintings->slots[slot];
}

static void enter(Paintings *paintings, Copy *copy) {
    *slot_of(paintings, copy->painting.key) = copy;
    paintings->count++;
    paintings->bytes += sizeof *copy + copy->painting.size;
}

static void rebuild(Paintings *paintings, size_t slot_count, bool only_marked) {
    Copy **old = paintings->slots;
    size_t old_count = paintings->slot_count;
    paintings->slots = (Copy **)memory_zeroed(slot_count * sizeof(Copy *));
    paintings->slot_count = slot_count;
    paintings->count = paintings->bytes = 0;

    for (size_t i = 0; i < old_count; i++) {
        if (old[i] && (old[i]->is_marked || !only_marked)) {
            old[i]->is_marked = false;
            enter(paintings, old[i]);
        } else {
            free(old[i]);
        }
    }
    free((void *)old);
}

typedef struct Linker {
    Paintings *paintings;
    const PaintNode *const *next;
} Linker;

static void link_image(void *context, const Image **image) {
    Linker *linker = context;
    if (*image == &PAINTINGS_NESTED) *image = paintings_image(linker->paintings, *linker->next++);
}

static void each_image_of(const Painting *painting, ImageVisitor *visit, void *context) {
    DrawList view = {0};
    painting_view(painting, &view);
    paintings_each_image(&view, visit, context);
}

// Its parent is left to the caller.
static Copy *add_copy(Paintings *paintings, const PaintNode *node) {
    const Painting *original = &node->painting;
    Copy *copy = memory_zeroed(sizeof *copy + original->size);
    memcpy(copy->packed, original->packed, original->size);
    copy->painting = *original;
    copy->painting.packed = copy->packed;
    copy->image = (Image){
        .width = original->width,
        .height = original->height,
        .frame_width = original->width,
        .frame_height = original->height,
        .key = original->key,
        .painting = &copy->painting,
    };
    copy->has_nested = node->nested_count > 0;

    if (2 * paintings->count >= paintings->slot_count)
        rebuild(paintings, 2 * paintings->slot_count, false);
    enter(paintings, copy);

    Linker linker = {.paintings = paintings, .next = node->nested};
    if (copy->has_nested) each_image_of(&copy->painting, link_image, &linker);
    return copy;
}

const Image *paintings_image(Paintings *paintings, const PaintNode *node) {
    // Go up the chain, copying, as far as a node that has a copy already.
    const Painting *first = NULL;
    for (const Painting **link = &first; node; node = node->parent) {
        Copy *known = *slot_of(paintings, node->painting.key);
        Copy *copy = known ? known : add_copy(paintings, node);
        *link = &copy->painting;
        if (known) break;
        link = &copy->painting.parent;
    }
    return &((const Copy *)first)->image;
}

static void mark_image(void *context, const Image **image) {
    Copy *copy = (Copy *)(*image)->painting;
    for (; copy && !copy->is_marked; copy = (Copy *)copy->painting.parent) {
        copy->is_marked = true;
        if (copy->has_nested) each_image_of(&copy->painting, mark_image, context);
    }
}

void paintings_collect(Paintings *paintings, DrawList *lists, size_t count) {
    if (paintings->bytes < 2 * paintings->bytes_kept + LEAST_GARBAGE) return;

    for (size_t i = 0; i < count; i++) paintings_each_image(&lists[i], mark_image, NULL);
    rebuild(paintings, paintings->slot_count, true);
    paintings->bytes_kept = paintings->bytes;
}
