// A page has no options for pictures, so there is never anything to capture.
#include "app/session/capture.h"

bool capture_open(Capture *capture, const char *screenshot, const char *gif, Failure *failure) {
    *capture = (Capture){0};
    return (!screenshot && !gif) || failure_set(failure, "a web page cannot save pictures");
}

void capture_tick(Capture *capture, Timeline *timeline, int64_t total) {
    (void)capture, (void)timeline, (void)total;
}

bool capture_finish(Capture *capture, Timeline *timeline, Failure *failure) {
    (void)capture, (void)timeline, (void)failure;
    return true;
}

void capture_close(Capture *capture) {
    (void)capture;
}
