#include "app/playtest.h"

#include "app/system.h"
#include "timeline/recording.h"

#include <time.h>

bool playtest_save(Timeline *timeline, Buffer *place, Failure *failure) {
    char name[64];
    time_t now = time(NULL);
    struct tm parts = {0};
    localtime_r(&now, &parts);
    (void)strftime(name, sizeof name, "playtest-%Y%m%d-%H%M%S.orrery", &parts);
    Buffer contents = {0};
    bool is_saved = recording_save_to_memory(timeline, &contents, failure) &&
                    system_give_file(name, &contents, place, failure);
    buffer_free(&contents);
    return is_saved;
}
