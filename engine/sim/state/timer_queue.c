#include "sim/state/timer_queue.h"

static bool is_before(TimerEntry a, TimerEntry b) {
    double gap = a.due - b.due;
    return gap < -TIMER_SLACK || (gap <= TIMER_SLACK && a.ticket < b.ticket);
}

bool timer_queue_add(Heap *heap, TimerQueue *queue, TimerEntry entry) {
    if (queue->count == queue->capacity) {
        uint32_t capacity = 2 * queue->capacity + 16;
        TimerEntry *grown = heap_resize(heap, queue->entries, queue->capacity * sizeof entry,
                                        capacity * sizeof entry);
        if (!grown) return false;
        queue->entries = grown;
        queue->capacity = capacity;
    }
    uint32_t hole = queue->count++;
    for (; hole > 0 && is_before(entry, queue->entries[(hole - 1) / 2]); hole = (hole - 1) / 2)
        queue->entries[hole] = queue->entries[(hole - 1) / 2];
    queue->entries[hole] = entry;
    return true;
}

bool timer_queue_take(TimerQueue *queue, double now, int64_t *ticket) {
    TimerEntry *entries = queue->entries;
    if (queue->count == 0 || entries[0].due > now + TIMER_SLACK) return false;
    *ticket = entries[0].ticket;
    TimerEntry last = entries[--queue->count];
    uint32_t hole = 0;
    for (uint32_t child = 1; child < queue->count; hole = child, child = 2 * hole + 1) {
        if (child + 1 < queue->count && is_before(entries[child + 1], entries[child])) child++;
        if (!is_before(entries[child], last)) break;
        entries[hole] = entries[child];
    }
    entries[hole] = last;
    return true;
}
