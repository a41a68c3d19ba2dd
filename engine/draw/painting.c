// A packed list is a run of sections, one for each array that is not empty.
#include "draw/painting.h"

#include <string.h>

// clang-format off
#define EACH_ARRAY(DO)                                                                             \
    DO(commands) DO(pens) DO(points) DO(parts) DO(shapes) DO(sprites) DO(texts) DO(meshes)         \
    DO(corners) DO(indices) DO(shaders) DO(uniforms) DO(values)
// clang-format on

#define NAME_SECTION(array) SECTION_##array,
enum { EACH_ARRAY(NAME_SECTION) SECTION_TEXT, SECTION_TIME, SECTION_PIXEL_ART };

// Its items follow, padded to a multiple of its own size.
typedef struct Section {
    uint32_t name;
    uint32_t size;
} Section;

// Most paintings use no other pen, so theirs is left out.
static const DrawPen FIRST_PEN = {
    .plane = DRAW_PLANE_FRONT,
    .transform = {.x_axis = {1, 0}, .y_axis = {0, 1}},
};

static bool has_only_first_pen(const DrawList *list) {
    if (list->pens.count != 1) return false;
    const DrawPen *pen = list->pens.items;
    return pen->blend == DRAW_BLEND_ALPHA && !pen->shader && !pen->clipped &&
           matrix_equal(&pen->transform, &FIRST_PEN.transform);
}

static size_t padded(size_t size) {
    return (size + sizeof(Section) - 1) / sizeof(Section) * sizeof(Section);
}

static void pack_section(Buffer *packed, uint32_t name, const void *items, size_t size) {
    if (size == 0) return;
    buffer_append(packed, &(Section){.name = name, .size = (uint32_t)size}, sizeof(Section));
    buffer_append(packed, items, size);
    buffer_append(packed, &(Section){0}, padded(size) - size);
}

void painting_pack(const DrawList *list, Buffer *packed) {
    uint32_t left_out = has_only_first_pen(list) ? SECTION_pens : UINT32_MAX;
#define PACK(array)                                                                                \
    pack_section(packed, SECTION_##array, list->array.items,                                       \
                 (SECTION_##array != left_out) * list->array.count * sizeof *list->array.items);
    EACH_ARRAY(PACK)

    pack_section(packed, SECTION_TEXT, list->text.data, list->text.size);
    if (list->shaders.count > 0) pack_section(packed, SECTION_TIME, &list->time, sizeof list->time);
    if (list->pixel_art) pack_section(packed, SECTION_PIXEL_ART, "", 1);
}

static void view_section(DrawList *view, Section section, void *items) {
#define VIEW(array)                                                                                \
    case SECTION_##array:                                                                          \
        view->array.items = items;                                                                 \
        view->array.count = section.size / sizeof *view->array.items;                              \
        break;

    switch (section.name) {
        EACH_ARRAY(VIEW)
    case SECTION_TEXT: view->text = (Buffer){.data = items, .size = section.size}; break;
    case SECTION_TIME: memcpy(&view->time, items, sizeof view->time); break;
    default: view->pixel_art = true;
    }
}

void painting_view(const Painting *painting, DrawList *view) {
#define EMPTY(array) view->array.count = 0;
    EACH_ARRAY(EMPTY)
    view->pens.items = (DrawPen *)&FIRST_PEN;
    view->pens.count = 1;
    view->text.size = 0;
    view->time = 0;
    view->pixel_art = false;

    view->width = painting->width;
    view->height = painting->height;
    view->camera = (Camera){.pos = {view->width / 2.0, view->height / 2.0}, .zoom = 1};

    char *packed = painting->packed;
    for (size_t at = 0; at < painting->size;) {
        Section section;
        memcpy(&section, packed + at, sizeof section);
        view_section(view, section, packed + at + sizeof section);
        at += sizeof section + padded(section.size);
    }
}
