#include "timeline/journal/journal.h"

#include <assert.h>
#include <stdlib.h>
#include <string.h>

void entries_add(Entries *entries, JournalEntry entry) {
    if (!entry.is_hash && entry.event.text) {
        entry.event.text = memory_copy_text(entry.event.text);
        entries->text_size += strlen(entry.event.text) + 1;
    }
    *ARRAY_PUSH(*entries) = entry;
}

void entries_add_event(Entries *entries, uint64_t tick, const Event *event) {
    entries_add(entries, (JournalEntry){.tick = tick, .event = *event});
}

static void free_texts(Entries *entries, size_t first, size_t end) {
    for (size_t i = first; i < end; i++) {
        const JournalEntry *entry = &entries->items[i];
        if (entry->is_hash || !entry->event.text) continue;
        entries->text_size -= strlen(entry->event.text) + 1;
        free((char *)entry->event.text);
    }
}

void entries_truncate(Entries *entries, size_t count) {
    free_texts(entries, count, entries->count);
    entries->count = count;
}

void entries_free(Entries *entries) {
    entries_truncate(entries, 0);
    free(entries->items);
    *entries = (Entries){0};
}

size_t entries_memory(const Entries *entries) {
    return entries->count * sizeof(JournalEntry) + entries->text_size;
}

void journal_free(Journal *journal) {
    entries_free(&journal->entries);
    free(journal->checks.items);
    *journal = (Journal){0};
}

size_t journal_memory(const Journal *journal) {
    return entries_memory(&journal->entries) + journal->checks.count * sizeof(uint32_t);
}

void journal_add_event(Journal *journal, const Event *event) {
    entries_add_event(&journal->entries, journal->last_tick, event);
}

void journal_add_hash(Journal *journal, uint64_t hash) {
    entries_add(&journal->entries,
                (JournalEntry){.tick = journal->last_tick, .is_hash = true, .hash = hash});
}

void journal_add_tick(Journal *journal, uint32_t check) {
    *ARRAY_PUSH(journal->checks) = check;
    journal->last_tick++;
}

Position journal_end(const Journal *journal) {
    return (Position){.tick = journal->last_tick,
                      .entry = journal->first.entry + journal->entries.count};
}

const JournalEntry *journal_entry(const Journal *journal, uint64_t index) {
    assert(index >= journal->first.entry);
    index -= journal->first.entry;
    return index < journal->entries.count ? &journal->entries.items[index] : NULL;
}

uint32_t journal_check(const Journal *journal, uint64_t tick) {
    assert(tick > journal->first.tick && tick <= journal->last_tick);
    return journal->checks.items[tick - journal->first.tick - 1];
}

uint64_t journal_last_change(const Journal *journal, uint64_t first, uint64_t last) {
    const JournalEntry *entries = journal->entries.items;
    size_t end = ARRAY_LOWER_BOUND(journal->entries, tick, last + 1);
    for (size_t i = end; i-- > 0 && entries[i].tick > first;)
        if (!entries[i].is_hash && !entry_is_input(&entries[i])) return entries[i].tick;
    return first;
}

bool journal_ends_with_input(const Journal *journal) {
    if (journal->entries.count == 0) return false;
    const JournalEntry *last = &journal->entries.items[journal->entries.count - 1];
    return last->tick == journal->last_tick && entry_is_input(last);
}

void journal_cut(Journal *journal, uint64_t tick) {
    assert(tick >= journal->first.tick && tick <= journal->last_tick);

    size_t count = journal->entries.count;
    for (; count > 0; count--) {
        const JournalEntry *last = &journal->entries.items[count - 1];
        if (last->tick < tick || (last->tick == tick && !entry_is_input(last))) break;
    }

    entries_truncate(&journal->entries, count);
    journal->checks.count = (size_t)(tick - journal->first.tick);
    journal->last_tick = tick;
    journal->has_failed = false;
}

static void remove_first(void *items, size_t *count, size_t removed, size_t item_size) {
    if (removed == 0) return;
    *count -= removed;
    memmove(items, (char *)items + removed * item_size, *count * item_size);
}

void journal_forget_before(Journal *journal, Position position) {
    size_t entries = (size_t)(position.entry - journal->first.entry);
    size_t ticks = (size_t)(position.tick - journal->first.tick);

    free_texts(&journal->entries, 0, entries);
    remove_first(journal->entries.items, &journal->entries.count, entries, sizeof(JournalEntry));
    remove_first(journal->checks.items, &journal->checks.count, ticks, sizeof(uint32_t));
    journal->first = position;
}
