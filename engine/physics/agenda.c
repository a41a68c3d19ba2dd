#include "physics/agenda.h"

#include "base/lane.h"
#include "physics/geometry.h"

#include <stdlib.h>
#include <string.h>

enum { EVENTS_PER_BUCKET = 18, RANKED = 64, RANKED_AT_ONCE = 16 };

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

static inline uint32_t bucket_of(const Agenda *agenda, double time) {
    return (uint32_t)lesser(time * agenda->buckets_a_second, agenda->bucket_count - 1);
}

static int compare_events(const void *a, const void *b) {
    const Event *first = *(const Event *const *)a, *second = *(const Event *const *)b;
    return is_earlier(second, first) - is_earlier(first, second);
}

// Puts each event after as many others as have a lower key, which takes no branch.
static void sort_by_keys(const Event **sorted, const Event **events, uint32_t *keys, size_t count) {
    uint32_t ranks[RANKED];
    memset(keys + count, 0, RANKED_AT_ONCE * sizeof *keys);
    for (size_t first = 0; first < count; first += RANKED_AT_ONCE) {
        LaneMask own[RANKED_AT_ONCE / LANE_WIDTH], below[RANKED_AT_ONCE / LANE_WIDTH] = {0};
        memcpy(own, keys + first, sizeof own);
        for (size_t i = 0; i < count; i++)
#pragma GCC unroll 4
            for (size_t n = 0; n < COUNT_OF(own); n++) below[n] -= own[n] > (int32_t)keys[i];
        memcpy(ranks + first, below, sizeof below);
    }
    for (size_t i = 0; i < count; i++) sorted[ranks[i]] = events[i];
}

static void open_bucket(Agenda *agenda, uint32_t bucket) {
    const Event *events = agenda->events.items, *listed[RANKED];
    uint32_t keys[RANKED + RANKED_AT_ONCE], count = 0, number = agenda->buckets[bucket];
    double rate = agenda->buckets_a_second * 0x1p23, start = bucket * 0x1p23;
    for (; number != NO_INDEX && count < RANKED; number = events[number].next, count++) {
        listed[count] = &events[number];
        keys[count] =
            ((uint32_t)lesser(events[number].time * rate - start, 0x1p23)) * RANKED + count;
    }
    agenda->taken = 0;
    agenda->sorted.count = count;
    sort_by_keys(agenda->sorted.items, listed, keys, count);
    for (; number != NO_INDEX; number = events[number].next)
        *SCRATCH_PUSH(agenda->scratch, agenda->sorted) = &events[number];
    const Event **sorted = agenda->sorted.items;
    if (agenda->sorted.count > RANKED)
        qsort(sorted, agenda->sorted.count, sizeof *sorted, compare_events);
    for (size_t i = 1; i < count; i++) {
        const Event *event = sorted[i];
        if (event->time > sorted[i - 1]->time) continue;
        size_t place = i;
        for (; place > 0 && is_earlier(event, sorted[place - 1]); place--)
            sorted[place] = sorted[place - 1];
        sorted[place] = event;
    }
}

void agenda_file(Agenda *agenda, uint32_t number) {
    Event *event = &agenda->events.items[number];
    uint32_t bucket = bucket_of(agenda, event->time);
    if (bucket < agenda->current) {
        heap_add(agenda, number);
    } else {
        event->next = agenda->buckets[bucket];
        agenda->buckets[bucket] = number;
    }
}

void agenda_open(Agenda *agenda, double dt) {
    uint32_t count = (uint32_t)agenda->events.count;
    agenda->bucket_count = count / EVENTS_PER_BUCKET + 1;
    agenda->buckets_a_second = agenda->bucket_count / dt;
    agenda->buckets = SCRATCH_ARRAY(agenda->scratch, uint32_t, agenda->bucket_count);
    for (uint32_t i = 0; i < agenda->bucket_count; i++) agenda->buckets[i] = NO_INDEX;
    SCRATCH_RESERVE(agenda->scratch, agenda->sorted, RANKED);
    for (uint32_t number = 0; number < count; number++) agenda_file(agenda, number);
}

uint32_t agenda_next_run(Agenda *agenda, uint32_t most, const Event *const **events) {
    while (agenda->taken == agenda->sorted.count && agenda->current < agenda->bucket_count)
        open_bucket(agenda, agenda->current++);
    size_t left = agenda->sorted.count - agenda->taken, count = left < most ? left : most;
    *events = agenda->sorted.items + agenda->taken;
    agenda->taken += count;
    return (uint32_t)count;
}

bool agenda_take_from_heap(Agenda *agenda, const Event *limit, Event *event) {
    if (limit && !is_earlier(&agenda->events.items[agenda->heap.items[0]], limit)) return false;
    *event = agenda->events.items[heap_take(agenda)];
    return true;
}
