// What happened to a game, in order: with its files and seed, enough to simulate it all again.
//
// The entries of tick T come after T ticks have run: first changes and hashes, then the input for
// the next tick. Only a tick that failed leaves input at the very end.
#pragma once

#include "base/buffer.h"
#include "sim/event.h"

typedef struct JournalEntry {
    uint64_t tick;
    bool is_hash; // of the game at this point, in place of an event
    union {
        Event event;
        uint64_t hash;
    };
} JournalEntry;

// Owns the text of its events. Zero is empty.
typedef struct Entries {
    JournalEntry *items;
    size_t count, capacity;
    size_t text_size;
} Entries;

void entries_add(Entries *entries, JournalEntry entry);
void entries_add_event(Entries *entries, uint64_t tick, const Event *event);
void entries_truncate(Entries *entries, size_t count);
void entries_free(Entries *entries);
size_t entries_memory(const Entries *entries);

static inline bool entry_is_input(const JournalEntry *entry) {
    return !entry->is_hash && event_is_input(&entry->event);
}
// What the player did, as opposed to the author: it is kept when the game resumes from the past.
static inline bool entry_is_play(const JournalEntry *entry) {
    return entry_is_input(entry) || (!entry->is_hash && entry->event.type == EVENT_RESTART);
}

// A point in a journal: so many ticks have run, and so many entries have been applied.
typedef struct Position {
    uint64_t tick;
    uint64_t entry;
} Position;

// Zero is empty.
typedef struct Journal {
    uint32_t start_revision;
    Position first; // what came before has been forgotten
    uint64_t last_tick;
    bool has_failed; // the tick after the last was tried
    Entries entries;
    ARRAY(uint32_t) checks; // sim_check after each tick
} Journal;

void journal_free(Journal *journal);
size_t journal_memory(const Journal *journal);

void journal_add_event(Journal *journal, const Event *event);
void journal_add_hash(Journal *journal, uint64_t hash);
void journal_add_tick(Journal *journal, uint32_t check);

Position journal_end(const Journal *journal);
// NULL at the end.
const JournalEntry *journal_entry(const Journal *journal, uint64_t index);
uint32_t journal_check(const Journal *journal, uint64_t tick);
// The last tick from `first` to `last` that a change followed, or else `first`.
uint64_t journal_last_change(const Journal *journal, uint64_t first, uint64_t last);
// Whether input has been added since the last tick.
bool journal_ends_with_input(const Journal *journal);

// Makes `tick` the last, keeping its changes but not the input that followed them.
void journal_cut(Journal *journal, uint64_t tick);
void journal_forget_before(Journal *journal, Position position);
