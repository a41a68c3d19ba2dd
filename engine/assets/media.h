// Images, fonts and shaders, each decoded once and found again by blob id. It lives beside the
// heap, and what it returns stays valid until it is destroyed, which must be before the blobs are.
#pragma once

#include "assets/font.h"
#include "assets/glsl.h"
#include "assets/image.h"

struct json_t;
typedef struct Media Media;

Media *media_create(void);
void media_destroy(Media *media);

// NULL for a damaged or oversized file, with a failure that names it. Failures are remembered too.
const Image *media_image(Media *media, const Blob *blob, Failure *failure);
// Its copy of the options lasts as long as it does.
const Image *media_image_with(Media *media, const Blob *blob, ImageOptions options,
                              Failure *failure);
const struct json_t *media_json(Media *media, const Blob *blob, Failure *failure);
Font *media_font(Media *media, const Blob *blob, Failure *failure);
Font *media_default_font(Media *media);
Glsl *media_glsl(Media *media, const Blob *blob, Failure *failure);
// The length of a sound file in seconds, or 0 on failure.
double media_sound(Media *media, const Blob *blob, Failure *failure);
