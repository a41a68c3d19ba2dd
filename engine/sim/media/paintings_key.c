// Hashes a draw list by what it shows: member by member, past padding, and files by their contents.
#include "assets/font.h"
#include "base/hash.h"
#include "sim/media/paintings.h"

#define HASH_NUMBERS(hasher, ...)                                                                  \
    do {                                                                                           \
        const double numbers[] = {__VA_ARGS__};                                                    \
        hash_bytes(hasher, numbers, sizeof numbers);                                               \
    } while (0)

// For items with no padding and no pointers.
#define HASH_PLAIN(hasher, array)                                                                  \
    if ((array).count > 0) hash_bytes(hasher, (array).items, (array).count * sizeof *(array).items)

static void hash_command(Hasher *hasher, const DrawCommand *command) {
    const Color colors[] = {command->color, command->bottom};
    hash_bytes(hasher, colors, sizeof colors);
    HASH_NUMBERS(hasher, command->kind, command->pen, command->first, command->count,
                 command->detail, command->pos.x, command->pos.y, command->extent.x,
                 command->extent.y, command->radius, command->width);
}

static void hash_pen(Hasher *hasher, const DrawPen *pen) {
    HASH_NUMBERS(hasher, pen->plane, pen->z, pen->blend, pen->shader, pen->layer);
    hash_bytes(hasher, &pen->transform, sizeof pen->transform);
    if (pen->clipped) hash_bytes(hasher, &pen->clip, sizeof pen->clip);
}

static void hash_sprite(Hasher *hasher, const DrawSprite *sprite) {
    hash_integer(hasher, sprite->image->key);
    hash_bytes(hasher, &sprite->frame, sizeof sprite->frame);
    HASH_NUMBERS(hasher, sprite->scale.x, sprite->scale.y, sprite->pivot.x, sprite->pivot.y,
                 sprite->pixel_art);
}

static void hash_text(Hasher *hasher, const DrawText *text) {
    hash_integer(hasher, font_key(text->font));
    HASH_NUMBERS(hasher, text->size, text->width, text->line_height, text->anchor.x,
                 text->anchor.y);
}

static void hash_shaders(Hasher *hasher, const DrawList *list) {
    if (list->shaders.count == 0) return;
    hash_number(hasher, list->time);
    HASH_PLAIN(hasher, list->values);

    for (size_t i = 0; i < list->shaders.count; i++) {
        const DrawShader *shader = &list->shaders.items[i];
        hash_bytes(hasher, shader->source, strlen(shader->source));
        hash_integer(hasher, shader->uniform_count);
    }
    for (size_t i = 0; i < list->uniforms.count; i++) {
        const DrawUniform *uniform = &list->uniforms.items[i];
        hash_integer(hasher, uniform->image ? uniform->image->key : uniform->count);
    }
}

uint64_t paintings_key(uint64_t parent, const DrawList *list) {
    Hasher hasher = {parent};
    hash_integer(&hasher, list->pixel_art);
    for (size_t i = 0; i < list->commands.count; i++)
        hash_command(&hasher, &list->commands.items[i]);
    for (size_t i = 0; i < list->pens.count; i++) hash_pen(&hasher, &list->pens.items[i]);
    for (size_t i = 0; i < list->sprites.count; i++) hash_sprite(&hasher, &list->sprites.items[i]);
    for (size_t i = 0; i < list->texts.count; i++) hash_text(&hasher, &list->texts.items[i]);
    for (size_t i = 0; i < list->shapes.count; i++)
        hash_integer(&hasher, list->shapes.items[i].key);

    HASH_PLAIN(&hasher, list->points);
    HASH_PLAIN(&hasher, list->meshes);
    HASH_PLAIN(&hasher, list->corners);
    HASH_PLAIN(&hasher, list->indices);
    hash_bytes(&hasher, buffer_text(&list->text), list->text.size);
    hash_shaders(&hasher, list);
    return hasher.value;
}
