#include "sim/state/timer_queue.h"

#include "base/priority_queue.h"

static bool is_before(const void *first, const void *second, const void *context) {
    (void)context;
    const TimerEntry *a = first;
    const TimerEntry *b = second;
    double gap = a->due - b->due;
    return gap < -TIMER_SLACK || (gap <= TIMER_SLACK && a->ticket < b->ticket);
}

static const QueueOrder BY_DUE_TIME = {.item_size = sizeof(TimerEntry), .is_before = is_before};

bool timer_queue_add(Heap *heap, TimerQueue *queue, TimerEntry entry) {
    if (queue->count == queue->capacity) {
        uint32_t capacity = 2 * queue->capacity + 16;
        TimerEntry *grown = heap_resize(heap, queue->entries, queue->capacity * sizeof entry,
                                        capacity * sizeof entry);
        if (!grown) return false;
        queue->entries = grown;
        queue->capacity = capacity;
    }
    priority_queue_push(BY_DUE_TIME, queue->entries, queue->count++, &entry);
    return true;
}

bool timer_queue_take(TimerQueue *queue, double now, int64_t *ticket) {
    TimerEntry *entries = queue->entries;
    if (queue->count == 0 || entries[0].due > now + TIMER_SLACK) return false;

    TimerEntry first;
    priority_queue_pop(BY_DUE_TIME, entries, queue->count--, &first);
    *ticket = first.ticket;
    return true;
}
