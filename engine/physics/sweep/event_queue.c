#include "physics/sweep/event_queue.h"

enum { EVENTS_PER_BUCKET = 18 };

static inline bool is_earlier(const SweepEvent *a, const SweepEvent *b) {
    if (a->time != b->time) return a->time < b->time;
    if (a->a != b->a) return a->a < b->a;
    if (a->b != b->b) return a->b < b->b;
    return a->impacts_b != b->impacts_b ? a->impacts_b < b->impacts_b : a->impacts_a < b->impacts_a;
}

void event_queue_make_due(EventQueue *queue, uint32_t number, uint32_t note) {
    SweepEvent *events = queue->events.items;
    events[number].note = note;
    size_t place = queue->due.count;
    *SCRATCH_PUSH(queue->scratch, queue->due) = number;
    uint32_t *heap = queue->due.items;
    for (; place > 0 && is_earlier(&events[number], &events[heap[(place - 1) / 2]]);
         place = (place - 1) / 2)
        heap[place] = heap[(place - 1) / 2];
    heap[place] = number;
}

SweepEvent event_queue_take(EventQueue *queue) {
    const SweepEvent *events = queue->events.items;
    uint32_t *heap = queue->due.items;
    size_t count = --queue->due.count, place = 0;
    uint32_t first = heap[0], last = heap[count];
    for (size_t child = 1; child < count; place = child, child = 2 * child + 1) {
        child += child + 1 < count && is_earlier(&events[heap[child + 1]], &events[heap[child]]);
        if (!is_earlier(&events[heap[child]], &events[last])) break;
        heap[place] = heap[child];
    }
    heap[place] = last;
    return events[first];
}

static inline uint32_t bucket_of(const EventQueue *queue, double time) {
    return (uint32_t)lesser(time * queue->buckets_a_second, queue->bucket_count - 1);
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

void event_queue_open(EventQueue *queue, double dt) {
    uint32_t count = (uint32_t)queue->events.count;
    queue->bucket_count = count / EVENTS_PER_BUCKET + 1;
    queue->buckets_a_second = queue->bucket_count / dt;
    queue->buckets = SCRATCH_ARRAY(queue->scratch, uint32_t, queue->bucket_count);
    for (uint32_t i = 0; i < queue->bucket_count; i++) queue->buckets[i] = NO_INDEX;
    for (uint32_t number = 0; number < count; number++) event_queue_insert(queue, number);
}

uint32_t event_queue_open_bucket(EventQueue *queue, uint32_t *numbers, uint32_t most) {
    uint32_t number = NO_INDEX, count = 0;
    while (number == NO_INDEX && queue->current < queue->bucket_count)
        number = queue->buckets[queue->current++];
    const SweepEvent *events = queue->events.items;
    for (; number != NO_INDEX && count < most; number = events[number].next)
        numbers[count++] = number;
    while (number != NO_INDEX) {
        uint32_t next = events[number].next;
        event_queue_make_due(queue, number, NO_INDEX);
        number = next;
    }
    return count;
}

double event_queue_horizon(const EventQueue *queue) {
    return queue->current / queue->buckets_a_second * (1 + 1e-12);
}
