#include "physics/sweep/agenda.h"

enum { EVENTS_PER_BUCKET = 18 };

static inline bool is_earlier(const Event *a, const Event *b) {
    if (a->time != b->time) return a->time < b->time;
    if (a->a != b->a) return a->a < b->a;
    if (a->b != b->b) return a->b < b->b;
    return a->impacts_b != b->impacts_b ? a->impacts_b < b->impacts_b : a->impacts_a < b->impacts_a;
}

void agenda_make_due(Agenda *agenda, uint32_t number, uint32_t note) {
    Event *events = agenda->events.items;
    events[number].note = note;
    size_t place = agenda->due.count;
    *SCRATCH_PUSH(agenda->scratch, agenda->due) = number;
    uint32_t *heap = agenda->due.items;
    for (; place > 0 && is_earlier(&events[number], &events[heap[(place - 1) / 2]]);
         place = (place - 1) / 2)
        heap[place] = heap[(place - 1) / 2];
    heap[place] = number;
}

Event agenda_take(Agenda *agenda) {
    const Event *events = agenda->events.items;
    uint32_t *heap = agenda->due.items;
    size_t count = --agenda->due.count, place = 0;
    uint32_t first = heap[0], last = heap[count];
    for (size_t child = 1; child < count; place = child, child = 2 * child + 1) {
        child += child + 1 < count && is_earlier(&events[heap[child + 1]], &events[heap[child]]);
        if (!is_earlier(&events[heap[child]], &events[last])) break;
        heap[place] = heap[child];
    }
    heap[place] = last;
    return events[first];
}

static inline uint32_t bucket_of(const Agenda *agenda, double time) {
    return (uint32_t)lesser(time * agenda->buckets_a_second, agenda->bucket_count - 1);
}

void agenda_file(Agenda *agenda, uint32_t number) {
    Event *event = &agenda->events.items[number];
    uint32_t bucket = bucket_of(agenda, event->time);
    if (bucket < agenda->current) {
        agenda_make_due(agenda, number, NO_INDEX);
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
    for (uint32_t number = 0; number < count; number++) agenda_file(agenda, number);
}

uint32_t agenda_open_bucket(Agenda *agenda, uint32_t *numbers, uint32_t most) {
    uint32_t number = NO_INDEX, count = 0;
    while (number == NO_INDEX && agenda->current < agenda->bucket_count)
        number = agenda->buckets[agenda->current++];
    const Event *events = agenda->events.items;
    for (; number != NO_INDEX && count < most; number = events[number].next)
        numbers[count++] = number;
    while (number != NO_INDEX) {
        uint32_t next = events[number].next;
        agenda_make_due(agenda, number, NO_INDEX);
        number = next;
    }
    return count;
}

double agenda_horizon(const Agenda *agenda) {
    return agenda->current / agenda->buckets_a_second * (1 + 1e-12);
}
