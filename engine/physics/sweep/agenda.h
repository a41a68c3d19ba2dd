// The events that the sweep has predicted, to be taken in time order. Zero is an empty agenda, once
// it has a scratch.
//
// Events wait in buckets by time. The caller opens one bucket after another, and makes due those of
// its events whose order matters. An event that is added for an open bucket is due at once.
#pragma once

#include "physics/core/scratch.h"
#include "physics/world/world.h"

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
    union {
        uint32_t next; // in its bucket
        uint32_t note; // once it is due: what agenda_make_due was given, or else NO_INDEX
    };
} Event;

static inline bool event_is_pair_impact(const Event *event) {
    return event->kind == EVENT_IMPACT && !party_is_wall(event->b);
}

typedef ARRAY(Event) Events;

typedef struct Agenda {
    Scratch *scratch;
    Events events;
    uint32_t *buckets; // NULL until it is opened
    uint32_t bucket_count, current;
    double buckets_a_second;
    ARRAY(uint32_t) due; // a heap
} Agenda;

// Sizes the buckets for what has been added so far, over a step of `dt`.
void agenda_open(Agenda *agenda, double dt);
// Opens the next bucket that has any events, and writes the numbers of up to `most` of them, in no
// order. The rest are due. Returns 0 if there is none.
uint32_t agenda_open_bucket(Agenda *agenda, uint32_t *numbers, uint32_t most);
// An event after this time is not for an open bucket.
double agenda_horizon(const Agenda *agenda);
void agenda_make_due(Agenda *agenda, uint32_t number, uint32_t note);
// The earliest that is due; of equals, that of the lowest `a`, then `b`. There must be one.
Event agenda_take(Agenda *agenda);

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

// That of the earliest event that is due, or NEVER.
static inline double agenda_next_time(const Agenda *agenda) {
    return agenda->due.count > 0 ? agenda->events.items[agenda->due.items[0]].time : NEVER;
}
