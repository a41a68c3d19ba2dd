#include "physics/agenda.h"

#include <string.h>

#define END UINT32_MAX

static inline bool is_earlier(const Event *a, const Event *b) {
    if (a->time != b->time) return a->time < b->time;
    if (a->a != b->a) return a->a < b->a;
    return a->b != b->b ? a->b < b->b : a->impacts_b < b->impacts_b;
}

static inline void heap_add(Agenda *agenda, uint32_t number) {
    const Event *events = agenda->events.items;
    size_t place = agenda->heap.count;
    *SCRATCH_PUSH(agenda->scratch, agenda->heap) = number;
    uint32_t *heap = agenda->heap.items;
    for (; place > 0 && is_earlier(&events[number], &events[heap[(place - 1) / 2]]);
         place = (place - 1) / 2)
        heap[place] = heap[(place - 1) / 2];
    heap[place] = number;
}

static inline uint32_t heap_take(Agenda *agenda) {
    const Event *events = agenda->events.items;
    uint32_t *heap = agenda->heap.items;
    size_t count = --agenda->heap.count, place = 0;
    uint32_t first = heap[0], last = heap[count];
    for (size_t child = 1; child < count; place = child, child = 2 * child + 1) {
        child += child + 1 < count && is_earlier(&events[heap[child + 1]], &events[heap[child]]);
        if (!is_earlier(&events[heap[child]], &events[last])) break;
        heap[place] = heap[child];
    }
    heap[place] = last;
    return first;
}

static inline void file_event(Agenda *agenda, uint32_t number) {
    Event *event = &agenda->events.items[number];
    double place = event->time * agenda->buckets_a_second;
    uint32_t bucket = place < agenda->bucket_count ? (uint32_t)place : agenda->bucket_count - 1;
    if (bucket < agenda->current) {
        heap_add(agenda, number);
    } else {
        event->next = agenda->buckets[bucket];
        agenda->buckets[bucket] = number;
    }
}

void agenda_open(Agenda *agenda, double dt) {
    agenda->bucket_count = (uint32_t)agenda->events.count + 1;
    agenda->buckets_a_second = agenda->bucket_count / dt;
    agenda->buckets = SCRATCH_ARRAY(agenda->scratch, uint32_t, agenda->bucket_count);
    memset(agenda->buckets, 0xFF, agenda->bucket_count * sizeof *agenda->buckets);
    for (uint32_t number = 0; number < agenda->events.count; number++) file_event(agenda, number);
}

void agenda_add(Agenda *agenda, const Event *event) {
    *SCRATCH_PUSH(agenda->scratch, agenda->events) = *event;
    if (agenda->buckets) file_event(agenda, (uint32_t)agenda->events.count - 1);
}

bool agenda_take(Agenda *agenda, Event *event) {
    while (agenda->heap.count == 0) {
        if (agenda->current == agenda->bucket_count) return false;
        for (uint32_t number = agenda->buckets[agenda->current++]; number != END;
             number = agenda->events.items[number].next)
            heap_add(agenda, number);
    }
    *event = agenda->events.items[heap_take(agenda)];
    return true;
}
