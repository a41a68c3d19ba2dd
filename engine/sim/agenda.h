// When timers are due: a priority queue in the heap. scripts/lib/timer.lua keeps the timers
// themselves, by their tickets. Zero is an empty agenda.
#pragma once

#include "base/heap.h"

// Times this close count as the same, so that rounding cannot make one second last 61 ticks.
#define AGENDA_SLACK 1e-7

typedef struct AgendaEntry {
    double due;
    int64_t ticket; // of two that are due together, the lower comes first
} AgendaEntry;

typedef struct Agenda {
    AgendaEntry *entries; // a binary heap
    uint32_t count, capacity;
} Agenda;

// False if the heap is full.
bool agenda_add(Heap *heap, Agenda *agenda, AgendaEntry entry);
// Removes the first entry and gives its ticket, if it is due by `now`.
bool agenda_take(Agenda *agenda, double now, int64_t *ticket);
