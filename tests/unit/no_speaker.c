// A system without sound, for the test of the Windows mixer, which listens through a loopback.
#include "base/os/speaker.h"

#include <stdlib.h>

Speaker *speaker_open(SpeakerSource *source, void *context) {
    (void)source, (void)context;
    return NULL;
}

void speaker_close(Speaker *speaker) {
    (void)speaker;
    abort();
}

bool speaker_is_lost(const Speaker *speaker) {
    (void)speaker;
    abort();
}

void speaker_lock(Speaker *speaker) {
    (void)speaker;
    abort();
}

void speaker_unlock(Speaker *speaker) {
    (void)speaker;
    abort();
}
