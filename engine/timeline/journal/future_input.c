#include "timeline/journal/future_input.h"

uint64_t future_input_end(const FutureInput *future, const Journal *journal) {
    uint64_t journal_reach = journal->last_tick + journal->has_failed;
    return journal_reach > future->end ? journal_reach : future->end;
}

void future_input_fill(FutureInput *future, const Journal *journal, uint64_t first_entry) {
    future->end = future_input_end(future, journal);
    for (uint64_t i = journal_end(journal).entry; i > first_entry; i--) {
        const JournalEntry *entry = journal_entry(journal, i - 1);
        if (entry_is_play(entry)) entries_add(&future->reversed, *entry);
    }
}

const JournalEntry *future_input_peek(const FutureInput *future, uint64_t tick) {
    if (future->reversed.count == 0) return NULL;
    const JournalEntry *next = &future->reversed.items[future->reversed.count - 1];
    return next->tick == tick ? next : NULL;
}

void future_input_pop(FutureInput *future) {
    entries_truncate(&future->reversed, future->reversed.count - 1);
}

void future_input_clear(FutureInput *future) {
    entries_truncate(&future->reversed, 0);
    future->end = 0;
}
