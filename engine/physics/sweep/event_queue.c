// A calendar queue (Brown, 1988): unsorted buckets by time, and a heap for the events that are due.
#include "physics/sweep/event_queue.h"

#include "base/priority_queue.h"

enum { EVENTS_PER_BUCKET = 18 };

// Compares two numbers in the array of events. Ties are broken by what the events hold, so that the
// order does not depend on which was found first.
static inline bool is_earlier(const void *first, const void *second, const void *context) {
    const SweepEvent *events = context;
    const SweepEvent *a = &events[*(const uint32_t *)first];
    const SweepEvent *b = &events[*(const uint32_t *)second];

    if (a->time != b->time) return a->time < b->time;
    if (a->a != b->a) return a->a < b->a;
    if (a->b != b->b) return a->b < b->b;
    if (a->impacts_b != b->impacts_b) return a->impacts_b < b->impacts_b;
    return a->impacts_a < b->impacts_a;
}

static inline QueueOrder by_time(const EventQueue *queue) {
    return (QueueOrder){
        .item_size = sizeof(uint32_t),
        .is_before = is_earlier,
        .context = queue->events.items,
    };
}

void event_queue_make_due(EventQueue *queue, uint32_t number, uint32_t note) {
    queue->events.items[number].note = note;
    SCRATCH_RESERVE(queue->scratch, queue->due, queue->due.count + 1);
    priority_queue_push(by_time(queue), queue->due.items, queue->due.count++, &number);
}

SweepEvent event_queue_take(EventQueue *queue) {
    uint32_t number;
    priority_queue_pop(by_time(queue), queue->due.items, queue->due.count--, &number);
    return queue->events.items[number];
}

static inline uint32_t bucket_of(const EventQueue *queue, double time) {
    return (uint32_t)lesser((time - queue->start) * queue->buckets_a_second,
                            queue->bucket_count - 1);
}

void event_queue_insert(EventQueue *queue, uint32_t number) {
    SweepEvent *event = &queue->events.items[number];
    uint32_t bucket = bucket_of(queue, event->time);
    if (bucket < queue->current) {
        event_queue_make_due(queue, number, NO_INDEX);
    } else {
        event->next = queue->buckets[bucket];
        queue->buckets[bucket] = number;
    }
}

void event_queue_open(EventQueue *queue, double start, double span) {
    uint32_t count = (uint32_t)queue->events.count;
    queue->bucket_count = count / EVENTS_PER_BUCKET + 1;
    queue->start = start;
    queue->buckets_a_second = queue->bucket_count / span;

    queue->buckets = SCRATCH_ARRAY(queue->scratch, uint32_t, queue->bucket_count);
    for (uint32_t i = 0; i < queue->bucket_count; i++) queue->buckets[i] = NO_INDEX;

    for (uint32_t number = 0; number < count; number++) event_queue_insert(queue, number);
}

uint32_t event_queue_open_bucket(EventQueue *queue, uint32_t *numbers, uint32_t most) {
    uint32_t number = NO_INDEX;
    while (number == NO_INDEX && queue->current < queue->bucket_count)
        number = queue->buckets[queue->current++];

    const SweepEvent *events = queue->events.items;
    uint32_t count = 0;
    for (; number != NO_INDEX && count < most; number = events[number].next)
        numbers[count++] = number;

    // Making an event due overwrites its link, so that is read first.
    while (number != NO_INDEX) {
        uint32_t next = events[number].next;
        event_queue_make_due(queue, number, NO_INDEX);
        number = next;
    }
    return count;
}

double event_queue_horizon(const EventQueue *queue) {
    // The margin covers the rounding of bucket_of.
    return queue->start + queue->current / queue->buckets_a_second * (1 + 1e-12);
}
