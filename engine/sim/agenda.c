#include "sim/agenda.h"

static bool is_before(AgendaEntry a, AgendaEntry b) {
    double gap = a.due - b.due;
    return gap < -AGENDA_SLACK || (gap <= AGENDA_SLACK && a.ticket < b.ticket);
}

bool agenda_add(Heap *heap, Agenda *agenda, AgendaEntry entry) {
    if (agenda->count == agenda->capacity) {
        uint32_t capacity = 2 * agenda->capacity + 16;
        AgendaEntry *grown = heap_resize(heap, agenda->entries, agenda->capacity * sizeof entry,
                                         capacity * sizeof entry);
        if (!grown) return false;
        agenda->entries = grown;
        agenda->capacity = capacity;
    }
    uint32_t hole = agenda->count++;
    for (; hole > 0 && is_before(entry, agenda->entries[(hole - 1) / 2]); hole = (hole - 1) / 2)
        agenda->entries[hole] = agenda->entries[(hole - 1) / 2];
    agenda->entries[hole] = entry;
    return true;
}

bool agenda_take(Agenda *agenda, double now, int64_t *ticket) {
    AgendaEntry *entries = agenda->entries;
    if (agenda->count == 0 || entries[0].due > now + AGENDA_SLACK) return false;
    *ticket = entries[0].ticket;
    AgendaEntry last = entries[--agenda->count];
    uint32_t hole = 0;
    for (uint32_t child = 1; child < agenda->count; hole = child, child = 2 * hole + 1) {
        if (child + 1 < agenda->count && is_before(entries[child + 1], entries[child])) child++;
        if (!is_before(entries[child], last)) break;
        entries[hole] = entries[child];
    }
    entries[hole] = last;
    return true;
}
