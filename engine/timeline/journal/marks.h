// The marks of the timeline bar. They are kept beside the journal, because they cover the recorded
// input that lies ahead, and errors that left no entry.
#pragma once

#include "timeline/timeline.h"

typedef ARRAY(Mark) Marks;

// Those that go when history is replaced. The others mark what the player did, which is kept.
enum { MARKS_OF_AUTHOR = MARK_RELOAD | MARK_EVAL | MARK_ERROR };

void marks_add(Marks *marks, uint64_t tick, unsigned flags);
void marks_add_event(Marks *marks, uint64_t tick, const Event *event);
// Takes these flags from the ticks `first` to `last`.
void marks_remove(Marks *marks, uint64_t first, uint64_t last, unsigned flags);
