#include "timeline/journal/marks.h"

#include <string.h>

void marks_add(Marks *marks, uint64_t tick, unsigned flags) {
    size_t index = ARRAY_LOWER_BOUND(*marks, tick, tick);
    bool exists = index < marks->count && marks->items[index].tick == tick;
    if (!exists) {
        ARRAY_RESERVE(*marks, marks->count + 1);
        Mark *mark = &marks->items[index];
        memmove(mark + 1, mark, (marks->count - index) * sizeof *mark);
        *mark = (Mark){.tick = tick};
        marks->count++;
    }

    marks->items[index].flags |= flags;
}

void marks_add_event(Marks *marks, uint64_t tick, const Event *event) {
    // Input is marked at the tick that sees it.
    if (event->type == EVENT_KEY && event->down) marks_add(marks, tick + 1, MARK_INPUT);
    if (event->type == EVENT_RELOAD) marks_add(marks, tick, MARK_RELOAD);
    if (event->type == EVENT_EVAL) marks_add(marks, tick, MARK_EVAL);
    if (event->type == EVENT_RESTART) marks_add(marks, tick, MARK_RESTART);
}

void marks_remove(Marks *marks, uint64_t first, uint64_t last, unsigned flags) {
    size_t kept = ARRAY_LOWER_BOUND(*marks, tick, first);
    for (size_t i = kept; i < marks->count; i++) {
        Mark mark = marks->items[i];
        if (mark.tick <= last) mark.flags &= ~flags;
        if (mark.flags) marks->items[kept++] = mark;
    }
    marks->count = kept;
}
