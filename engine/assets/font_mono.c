// Alone in its file, so that the linker leaves the font out of a build without the tools.
#include "assets/font.h"
#include "base/embedded.h"

#include <assert.h>

extern const EmbeddedFile embedded_mono[];

Font *font_open_mono(Font *fallback) {
    Blob blob = {
        .path = embedded_mono->name, .data = embedded_mono->data, .size = embedded_mono->size};
    Font *font = font_open(&blob, fallback, &(Failure){0});
    assert(font);
    return font;
}
