// On the web, the page has the length of each sound, by the hash of its file (see export/web.c).
#include "assets/sound_reader.h"
#include "base/hash.h"

#include <emscripten.h>
#include <inttypes.h>
#include <stdio.h>

// clang-format off
EM_JS(double, page_sound_length, (const char *hash), {
    return Module.game.soundLengths[UTF8ToString(hash)] || 0;
})
// clang-format on

bool sound_probe(const Blob *blob, double *length, Failure *failure) {
    char hash[17];
    snprintf(hash, sizeof hash, "%016" PRIx64, hash_of(blob->data, blob->size));
    *length = page_sound_length(hash);
    return *length > 0 ||
           failure_set(
               failure,
               "%s is not a sound that can be played here; save it as a 16-bit WAV or an MP3",
               blob->path);
}

// For an export from the playground, whose author has heard what a browser makes of the file.
bool sound_suits_browsers(const Blob *blob, Failure *failure) {
    (void)blob, (void)failure;
    return true;
}
