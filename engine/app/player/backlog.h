// Passes on what a game says, and keeps it while there is nobody to hear: a scene starts before its
// window opens, since it chooses the window's size.
#pragma once

#include "timeline/timeline.h"

typedef struct Backlog {
    TimelineListener listener;
    Buffer printed;
    ARRAY(Note) notes;
} Backlog;

TimelineListener backlog_listener(Backlog *backlog);
// Delivers what was kept, and from now on the rest as it comes. Errors are not kept, since the
// timeline does that.
void backlog_deliver(Backlog *backlog, TimelineListener listener);
