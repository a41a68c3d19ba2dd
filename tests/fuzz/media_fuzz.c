// A libFuzzer target for images, fonts and sounds; run.sh in this folder builds and runs it.
//
// The engine's own checks and the image decoder guide it. FreeType and libsndfile are the system's.
#include "assets/font.h"
#include "assets/image.h"
#include "assets/jpeg.h"
#include "assets/sound_reader.h"

#include <assert.h>
#include <math.h>
#include <stdlib.h>

int LLVMFuzzerTestOneInput(const uint8_t *data, size_t size);

static void try_image(const Blob *blob) {
    jpeg_is_intact(blob);
    jpeg_orientation(blob);
    Bitmap bitmap;
    if (!image_decode(blob, &bitmap, &(Failure){0})) return;
    assert(bitmap.width >= 1 && bitmap.width <= IMAGE_MAX_SIDE);
    assert(bitmap.height >= 1 && bitmap.height <= IMAGE_MAX_SIDE);
    free(bitmap.pixels);
}

static void rasterize(void *style, Glyph glyph, Vec2 origin) {
    assert(isfinite(origin.x + origin.y));
    GlyphBitmap bitmap = font_rasterize(glyph, ((const TextStyle *)style)->size, 0.25);
    assert(!bitmap.coverage || (bitmap.width > 0 && bitmap.height > 0));
}

static void try_font(const Blob *blob) {
    static const char TEXT[] = "AVA\tA \xC3\xA9\n\xF0\x9F\x98\x80";
    TextStyle style = {font_open(blob, NULL, &(Failure){0}), 30, 60, .anchor = {0.5, 0.5}};
    if (style.font) text_layout(&style, TEXT, sizeof TEXT - 1, rasterize, &style);
    font_close(style.font);
}

static void try_sound(const Blob *blob) {
    enum { FRAMES = 2000 };
    double length;
    if (!sound_probe(blob, &length, &(Failure){0})) return;
    SoundFormat format;
    SoundReader *reader = sound_open(blob, &format, &(Failure){0});
    assert(reader && length > 0 && length <= 60 * SOUND_LONGEST_MINUTES);
    int16_t *samples = memory_zeroed((size_t)format.channels * FRAMES * sizeof *samples);
    sound_read(reader, samples, FRAMES);
    sound_seek(reader, format.frames / 2);
    sound_read(reader, samples, FRAMES);
    free(samples);
    sound_close(reader);
}

int LLVMFuzzerTestOneInput(const uint8_t *data, size_t size) {
    char *bytes = memory_zeroed(size + 1);
    memcpy(bytes, data, size);
    Blob blob = {1, "file", bytes, size};
    try_image(&blob);
    try_font(&blob);
    try_sound(&blob);
    free(bytes);
    return 0;
}
