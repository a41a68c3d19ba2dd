// The events that the sweep has predicted, to be taken in time order. Zero is an empty queue, once
// it has a scratch.
//
// Events wait in buckets by time, and are named by their numbers in EventQueue.events. The caller
// opens one bucket after another, and makes due those of its events whose order matters. An event
// that is added for an open bucket is due at once.
#pragma once

#include "physics/core/scratch.h"
#include "physics/world/world.h"

typedef enum EventKind {
    EVENT_IMPACT, // which may bounce
    EVENT_PRESS,  // of a resting pair that has sunk too far; it never bounces
    EVENT_SENSE,
    EVENT_SEARCH, // `a` has yet to look for what it will meet
} EventKind;

typedef struct SweepEvent {
    double time;
    uint32_t a, b;                 // a body and a collider
    uint32_t impacts_a, impacts_b; // as in Track when it was predicted; for a wall, the piece
    EventKind kind;
    union {
        uint32_t next; // in its bucket
        uint32_t note; // once it is due: what event_queue_make_due was given, or else NO_INDEX
    };
} SweepEvent;

// Side 0 is `a`, and side 1 is `b`.
static inline uint32_t event_collider(const SweepEvent *event, int side) {
    return side ? event->b : event->a;
}

static inline bool event_is_pair_impact(const SweepEvent *event) {
    return event->kind == EVENT_IMPACT && !collider_is_wall(event->b);
}

typedef ARRAY(SweepEvent) SweepEvents;

typedef struct EventQueue {
    Scratch *scratch;
    SweepEvents events;
    uint32_t *buckets; // each one's first event, or NO_INDEX; NULL until the queue is opened
    uint32_t bucket_count;
    uint32_t current; // the first bucket that is not open
    double start, buckets_a_second;
    ARRAY(uint32_t) due; // a priority queue
} EventQueue;

// Sizes the buckets for what has been added so far, over `span` seconds from `start`.
void event_queue_open(EventQueue *queue, double start, double span);
// Opens the next bucket that has any events, and writes the numbers of up to `most` of them, in no
// order. The rest are due. Returns 0 if there is none.
uint32_t event_queue_open_bucket(EventQueue *queue, uint32_t *numbers, uint32_t most);
// An event after this time is not for an open bucket.
double event_queue_horizon(const EventQueue *queue);
void event_queue_make_due(EventQueue *queue, uint32_t number, uint32_t note);
// The earliest that is due; of equals, that of the lowest `a`, then `b`. There must be one.
SweepEvent event_queue_take(EventQueue *queue);

// Puts an event that the queue holds in its bucket.
void event_queue_insert(EventQueue *queue, uint32_t number);

// Field by field, since a wider copy of an event that was just written would stall.
static inline void event_queue_add(EventQueue *queue, const SweepEvent *event) {
    SweepEvent *added = SCRATCH_PUSH(queue->scratch, queue->events);
    added->time = event->time;
    added->a = event->a;
    added->b = event->b;
    added->impacts_a = event->impacts_a;
    added->impacts_b = event->impacts_b;
    added->kind = event->kind;

    if (queue->buckets) event_queue_insert(queue, (uint32_t)queue->events.count - 1);
}

// The first event of the next bucket, or NO_INDEX. The rest are linked by `next`.
static inline uint32_t event_queue_coming(const EventQueue *queue) {
    return queue->current < queue->bucket_count ? queue->buckets[queue->current] : NO_INDEX;
}

// The time of the earliest event that is due, or NEVER.
static inline double event_queue_next_time(const EventQueue *queue) {
    return queue->due.count > 0 ? queue->events.items[queue->due.items[0]].time : NEVER;
}
