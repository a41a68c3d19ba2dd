#include "physics/agenda.h"

#include "physics/geometry.h"

#include <stdlib.h>
#include <string.h>

#define END UINT32_MAX
enum { FULL_BIN = 64, EVENTS_PER_BUCKET = 8 };

static inline bool is_earlier(const Event *a, const Event *b) {
    if (a->time != b->time) return a->time < b->time;
    if (a->a != b->a) return a->a < b->a;
    if (a->b != b->b) return a->b < b->b;
    return a->impacts_b != b->impacts_b ? a->impacts_b < b->impacts_b : a->impacts_a < b->impacts_a;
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

static inline uint32_t bucket_of(double time, double buckets_a_second, uint32_t count) {
    return (uint32_t)lesser(time * buckets_a_second, count - 1);
}

static int compare_events(const void *a, const void *b) {
    return is_earlier(b, a) - is_earlier(a, b);
}

// A counting sort by time leaves little for an insertion sort to do, unless many times are alike.
static void sort_events(Agenda *agenda, double dt) {
    const Event *events = agenda->events.items;
    uint32_t count = (uint32_t)agenda->events.count, bins = 4 * count + 1, fullest = 0;
    Event *sorted = agenda->sorted = SCRATCH_ARRAY(agenda->scratch, Event, count);
    uint32_t *starts = SCRATCH_ZEROED(agenda->scratch, uint32_t, bins);
    double rate = bins / dt;
    for (uint32_t i = 0; i < count; i++) starts[bucket_of(events[i].time, rate, bins)]++;
    for (uint32_t bin = 0, total = 0; bin < bins; bin++) {
        uint32_t size = starts[bin];
        fullest = size > fullest ? size : fullest;
        starts[bin] = total;
        total += size;
    }
    for (uint32_t i = 0; i < count; i++)
        sorted[starts[bucket_of(events[i].time, rate, bins)]++] = events[i];
    if (fullest > FULL_BIN) qsort(sorted, count, sizeof *sorted, compare_events);
    for (uint32_t i = 1; i < count; i++) {
        for (uint32_t place = i; place > 0 && is_earlier(&sorted[place], &sorted[place - 1]);
             place--) {
            Event later = sorted[place - 1];
            sorted[place - 1] = sorted[place];
            sorted[place] = later;
        }
    }
    agenda->sorted_count = count;
    agenda->events.count = 0;
}

void agenda_open(Agenda *agenda, double dt) {
    sort_events(agenda, dt);
    agenda->bucket_count = (uint32_t)agenda->sorted_count / EVENTS_PER_BUCKET + 1;
    agenda->buckets_a_second = agenda->bucket_count / dt;
    agenda->buckets = SCRATCH_ARRAY(agenda->scratch, uint32_t, agenda->bucket_count);
    memset(agenda->buckets, 0xFF, agenda->bucket_count * sizeof *agenda->buckets);
}

void agenda_add(Agenda *agenda, const Event *event) {
    uint32_t number = (uint32_t)agenda->events.count;
    *SCRATCH_PUSH(agenda->scratch, agenda->events) = *event;
    if (!agenda->buckets) return;
    uint32_t bucket = bucket_of(event->time, agenda->buckets_a_second, agenda->bucket_count);
    if (bucket < agenda->current) {
        heap_add(agenda, number);
    } else {
        agenda->events.items[number].next = agenda->buckets[bucket];
        agenda->buckets[bucket] = number;
    }
}

bool agenda_take(Agenda *agenda, Event *event) {
    const Event *next = agenda_peek(agenda, 0);
    uint32_t due = agenda->bucket_count - 1;
    if (next) due = bucket_of(next->time, agenda->buckets_a_second, agenda->bucket_count);
    while (agenda->current <= due && agenda->heap.count == 0)
        for (uint32_t number = agenda->buckets[agenda->current++]; number != END;
             number = agenda->events.items[number].next)
            heap_add(agenda, number);
    if (agenda->heap.count > 0 &&
        (!next || is_earlier(&agenda->events.items[agenda->heap.items[0]], next))) {
        *event = agenda->events.items[heap_take(agenda)];
        return true;
    }
    if (!next) return false;
    *event = *next;
    agenda->taken++;
    return true;
}
