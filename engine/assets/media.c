// Caches what each blob decodes to, or why it does not.
#include "assets/media.h"

#include "assets/sound.h"
#include "assets/text.h"
#include "base/hash.h"

#include <jansson.h>
#include <stdlib.h>

// What one blob gave when it was read as each thing. Both halves of a pair are zero until then.
typedef struct MediaEntry {
    ARRAY(Image *) images; // one for each set of options
    char *image_failure;
    json_t *json;
    Font *font;
    char *font_failure;
    Glsl *glsl;
    double sound_length;
    char *sound_failure;
} MediaEntry;

struct Media {
    ARRAY(MediaEntry) entries; // by blob id
    Font *default_font;
};

Media *media_create(void) {
    return memory_zeroed(sizeof(Media));
}

static void free_image(Image *image) {
    animation_free(&image->animation);
    free((void *)image->options.layers);
    free(image);
}

void media_destroy(Media *media) {
    if (!media) return;

    for (size_t i = 0; i < media->entries.count; i++) {
        MediaEntry *entry = &media->entries.items[i];
        for (size_t j = 0; j < entry->images.count; j++) free_image(entry->images.items[j]);
        free((void *)entry->images.items);
        json_decref(entry->json);
        free(entry->image_failure);
        font_close(entry->font);
        free(entry->font_failure);
        glsl_close(entry->glsl);
        free(entry->sound_failure);
    }

    free(media->entries.items);
    font_close(media->default_font);
    free(media);
}

static MediaEntry *entry_of(Media *media, const Blob *blob) {
    while (media->entries.count <= blob->id) *ARRAY_PUSH(media->entries) = (MediaEntry){0};
    return &media->entries.items[blob->id];
}

static bool same_options(const ImageOptions *a, const ImageOptions *b) {
    bool same_layers =
        a->layers && b->layers ? strcmp(a->layers, b->layers) == 0 : a->layers == b->layers;
    return same_layers && a->has_color_key == b->has_color_key &&
           memcmp(a->color_key, b->color_key, sizeof a->color_key) == 0;
}

static Image *make_image(const Blob *blob, ImageOptions options, Failure *failure) {
    Bitmap bitmap;
    Animation animation;
    if (!image_decode_with(blob, options, &bitmap, &animation, failure)) return NULL;
    free(bitmap.pixels);

    Hasher key = {hash_of(blob->data, blob->size)};
    if (options.has_color_key) hash_bytes(&key, options.color_key, sizeof options.color_key);
    if (options.layers) {
        hash_bytes(&key, options.layers, strlen(options.layers));
        options.layers = memory_copy_text(options.layers);
    }

    Image *image = memory_zeroed(sizeof *image);
    *image = (Image){
        .blob = blob,
        .width = bitmap.width,
        .height = bitmap.height,
        .key = key.value,
        .options = options,
        .animation = animation,
        .frame_width = animation.width ? animation.width : bitmap.width,
        .frame_height = animation.height ? animation.height : bitmap.height,
    };
    return image;
}

const Image *media_image_with(Media *media, const Blob *blob, ImageOptions options,
                              Failure *failure) {
    MediaEntry *entry = entry_of(media, blob);
    for (size_t i = 0; i < entry->images.count; i++)
        if (same_options(&entry->images.items[i]->options, &options)) return entry->images.items[i];

    // Only a choice of layers can fail in a file that is sound without one.
    if (entry->image_failure && !options.layers) {
        failure_set(failure, "%s", entry->image_failure);
        return NULL;
    }
    Image *image = make_image(blob, options, failure);
    if (image)
        *ARRAY_PUSH(entry->images) = image; // NOLINT(bugprone-sizeof-expression): pointers
    else if (!options.layers)
        entry->image_failure = memory_copy_text(failure->message);
    return image;
}

const Image *media_image(Media *media, const Blob *blob, Failure *failure) {
    return media_image_with(media, blob, (ImageOptions){0}, failure);
}

const json_t *media_json(Media *media, const Blob *blob, Failure *failure) {
    MediaEntry *entry = entry_of(media, blob);
    if (!entry->json) entry->json = text_parse_json(blob, failure);
    return entry->json;
}

Font *media_font(Media *media, const Blob *blob, Failure *failure) {
    MediaEntry *entry = entry_of(media, blob);
    if (entry->font_failure) {
        failure_set(failure, "%s", entry->font_failure);
    } else if (!entry->font) {
        entry->font = font_open(blob, media_default_font(media), failure);
        if (!entry->font) entry->font_failure = memory_copy_text(failure->message);
    }
    return entry->font;
}

Glsl *media_glsl(Media *media, const Blob *blob, Failure *failure) {
    MediaEntry *entry = entry_of(media, blob);
    if (!entry->glsl) entry->glsl = glsl_open(blob, failure);
    return entry->glsl;
}

double media_sound(Media *media, const Blob *blob, Failure *failure) {
    MediaEntry *entry = entry_of(media, blob);
    if (entry->sound_failure) {
        failure_set(failure, "%s", entry->sound_failure);
    } else if (entry->sound_length == 0 && !sound_probe(blob, &entry->sound_length, failure)) {
        entry->sound_length = 0;
        entry->sound_failure = memory_copy_text(failure->message);
    }
    return entry->sound_length;
}

Font *media_default_font(Media *media) {
    if (!media->default_font) media->default_font = font_open_sans();
    return media->default_font;
}
