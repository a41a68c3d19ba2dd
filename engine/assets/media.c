// Caches what each blob decodes to, or why it does not.
#include "assets/media.h"

#include "assets/sound.h"
#include "base/hash.h"

#include <stdlib.h>

// What one blob gave when it was read as each thing. Both halves of a pair are zero until then.
typedef struct MediaEntry {
    Image *image;
    char *image_failure;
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

void media_destroy(Media *media) {
    if (!media) return;

    for (size_t i = 0; i < media->entries.count; i++) {
        MediaEntry *entry = &media->entries.items[i];
        free(entry->image);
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

const Image *media_image(Media *media, const Blob *blob, Failure *failure) {
    MediaEntry *entry = entry_of(media, blob);
    if (entry->image) return entry->image;

    Bitmap bitmap;
    if (entry->image_failure) {
        failure_set(failure, "%s", entry->image_failure);
    } else if (image_decode(blob, &bitmap, failure)) {
        entry->image = memory_zeroed(sizeof(Image));
        *entry->image = (Image){
            .blob = blob,
            .width = bitmap.width,
            .height = bitmap.height,
            .key = hash_of(blob->data, blob->size),
        };
        free(bitmap.pixels);
    } else {
        entry->image_failure = memory_copy_text(failure->message);
    }
    return entry->image;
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
