// The events that the sweep has predicted, to be taken in time order. Zero is an empty agenda, once
// it has a scratch.
//
// Those known when it is opened are sorted in an array, so that a caller can fetch ahead what they
// will need. Those added later wait in buckets by time, and only the earliest bucket is a heap.
#pragma once

#include "physics/scratch.h"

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

typedef ARRAY(Event) Events;

typedef struct Agenda {
    Scratch *scratch;
    Events events;
    Event *sorted;
    size_t sorted_count, taken;
    uint32_t *buckets; // NULL until it is opened
    uint32_t bucket_count, current;
    double buckets_a_second;
    ARRAY(uint32_t) heap;
} Agenda;

// Sizes the buckets for what has been added so far, over a step of `dt`.
void agenda_open(Agenda *agenda, double dt);
void agenda_add(Agenda *agenda, const Event *event);
// The earliest; of equals, that of the lowest `a`, then `b`. The agenda must be open.
bool agenda_take(Agenda *agenda, Event *event);

// An event that will soon be taken, or NULL.
static inline const Event *agenda_peek(const Agenda *agenda, size_t ahead) {
    return agenda->taken + ahead < agenda->sorted_count ? &agenda->sorted[agenda->taken + ahead]
                                                        : NULL;
}
