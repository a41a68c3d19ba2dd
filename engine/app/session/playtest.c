// Names and encodes a playtest's recording. Each platform delivers it in its own way.
#include "app/session/playtest.h"

#include "base/os/clock.h"
#include "timeline/recording.h"

#include <time.h>

bool playtest_save(Timeline *timeline, Buffer *place, Failure *failure) {
    char name[64];
    struct tm now = clock_local_time();
    (void)strftime(name, sizeof name, "playtest-%Y%m%d-%H%M%S.orrery", &now);

    Buffer contents = {0};
    bool is_saved = recording_save_to_memory(timeline, &contents, failure) &&
                    playtest_deliver(name, &contents, place, failure);
    buffer_free(&contents);
    return is_saved;
}
