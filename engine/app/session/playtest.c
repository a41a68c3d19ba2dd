// Names and encodes a playtest's recording. Each platform delivers it in its own way.
#include "app/session/playtest.h"

#include "base/os/clock.h"
#include "timeline/recording.h"

#include <time.h>

void playtest_save(Timeline *timeline, Buffer *outcome) {
    char name[64];
    struct tm now = clock_local_time();
    (void)strftime(name, sizeof name, "playtest-%Y%m%d-%H%M%S.orrery", &now);

    Failure failure;
    Buffer contents = {0};
    buffer_clear(outcome);
    bool is_saved = recording_save_to_memory(timeline, &contents, &failure) &&
                    playtest_deliver(name, &contents, outcome, &failure);
    if (!is_saved) buffer_printf(outcome, "The recording was not saved: %s", failure.message);
    buffer_free(&contents);
}
