// What scene.watch has been given, for the tools to plot and to trace. It is in the heap, so that
// it rewinds, but no scene can read it and it is no part of the hash.
#pragma once

#include "base/math/vec2.h"

#include <stdbool.h>
#include <stddef.h>
#include <stdint.h>

enum { WATCH_LIMIT = 32, WATCH_NAME_LIMIT = 47 };

typedef enum WatchedType { WATCHED_INTEGER, WATCHED_FLOAT, WATCHED_VEC } WatchedType;

typedef struct Watched {
    char name[WATCH_NAME_LIMIT + 1];
    uint64_t id; // follows from the name, and is never a body's
    WatchedType type;
    Vec2 value; // a number is its x
} Watched;

typedef struct Watches {
    Watched items[WATCH_LIMIT]; // the oldest first
    size_t count;
} Watches;

uint64_t watch_id(const char *name);
// `watches` may be NULL. NULL if it has no such id.
const Watched *watch_find(const Watches *watches, uint64_t id);
// Replaces the one with that id, or adds it. False if there is no room.
bool watch_set(Watches *watches, const Watched *watched);
void watch_remove(Watches *watches, uint64_t id);
