// The events that the sweep has predicted, to be taken in time order. Zero is an empty agenda, once
// it has a scratch.
//
// Events wait in buckets by time, and are handed out in sorted runs. One that is added too late for
// its run goes to a heap, which the caller asks before it takes each event of the run.
#pragma once

#include "physics/scratch.h"
#include "physics/world.h"

typedef enum EventKind {
    EVENT_IMPACT, // which may bounce
    EVENT_PRESS,  // of a resting pair that has sunk too far; it never bounces
    EVENT_SENSE,
    EVENT_SEARCH, // `a` has yet to look for what it will meet
} EventKind;

typedef struct Event {
    double time;
    uint32_t a, b;                 // a body and a party
    uint32_t impacts_a, impacts_b; // as in Track when it was predicted; for a wall, the piece
    EventKind kind;
    uint32_t next; // in its bucket
} Event;

static inline bool event_is_pair_impact(const Event *event) {
    return event->kind == EVENT_IMPACT && !party_is_wall(event->b);
}

typedef ARRAY(Event) Events;

typedef struct Agenda {
    Scratch *scratch;
    Events events;
    ARRAY(const Event *) sorted; // the last bucket to be opened
    size_t taken;
    uint32_t *buckets; // NULL until it is opened
    uint32_t bucket_count, current;
    double buckets_a_second;
    ARRAY(uint32_t) heap;
} Agenda;

// Sizes the buckets for what has been added so far, over a step of `dt`.
void agenda_open(Agenda *agenda, double dt);
// The next events, up to `most` of them, which stay valid until the next call. Of those at one time
// the lowest `a` comes first, then `b`. Returns 0 once only the heap is left.
uint32_t agenda_next_run(Agenda *agenda, uint32_t most, const Event *const **events);
bool agenda_take_from_heap(Agenda *agenda, const Event *limit, Event *event);

void agenda_file(Agenda *agenda, uint32_t number);

// Field by field, since a wider copy of an event that was just written would stall.
static inline void agenda_add(Agenda *agenda, const Event *event) {
    Event *added = SCRATCH_PUSH(agenda->scratch, agenda->events);
    added->time = event->time;
    added->a = event->a;
    added->b = event->b;
    added->impacts_a = event->impacts_a;
    added->impacts_b = event->impacts_b;
    added->kind = event->kind;
    if (agenda->buckets) agenda_file(agenda, (uint32_t)agenda->events.count - 1);
}

// The first of some events that will soon be handed out, which are linked by `next`, or NO_INDEX.
static inline uint32_t agenda_coming(const Agenda *agenda) {
    return agenda->current < agenda->bucket_count ? agenda->buckets[agenda->current] : NO_INDEX;
}

// Takes the earliest of the heap, unless it comes after `limit`, which may be NULL.
static inline bool agenda_take_sooner(Agenda *agenda, const Event *limit, Event *event) {
    return agenda->heap.count > 0 && agenda_take_from_heap(agenda, limit, event);
}
