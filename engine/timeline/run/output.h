// The one place where a game reaches the outside: the listener, save data and a streamed recording.
#pragma once

#include "timeline/run/state.h"

typedef enum Delivery {
    DELIVER_NOTHING = 0,
    DELIVER_TEXT = 1,
    DELIVER_QUIT = 2,
    DELIVER_SAVES = 4,
    DELIVER_ALL = DELIVER_TEXT | DELIVER_QUIT | DELIVER_SAVES,
} Delivery;

// Delivers some of the sim's output and drops the rest.
void output_deliver(Timeline *timeline, unsigned delivery);
void output_warn(Timeline *timeline, const char *format, ...) PRINTF_LIKE(2, 3);
// Keeps the sim's error and reports it.
void output_fault(Timeline *timeline, Fault fault);
// Brings the streamed recording, if any, up to the journal.
void output_record(Timeline *timeline);
// Waits until all save data has been written.
void output_finish_saving(Timeline *timeline);
