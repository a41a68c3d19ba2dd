#include "assets/voice.h"

size_t voices_advance(Voice *voices, size_t count, double seconds) {
    size_t kept = 0;
    for (Voice *voice = voices; voice < voices + count; voice++) {
        voice->position += seconds * voice->pitch;
        if (voice->loop || voice->position < voice->length) voices[kept++] = *voice;
    }
    return kept;
}
