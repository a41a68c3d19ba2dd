#include "sim/watch.h"

#include "base/hash.h"

#include <string.h>

// Above every body's serial, and still a positive Lua integer.
uint64_t watch_id(const char *name) {
    return UINT64_C(1) << 62 | hash_of(name, strlen(name)) >> 2;
}

// The count, if there is none.
static size_t place_of(const Watches *watches, uint64_t id) {
    size_t place = 0;
    while (place < watches->count && watches->items[place].id != id) place++;
    return place;
}

const Watched *watch_find(const Watches *watches, uint64_t id) {
    if (!watches) return NULL;
    size_t place = place_of(watches, id);
    return place < watches->count ? &watches->items[place] : NULL;
}

bool watch_set(Watches *watches, const Watched *watched) {
    size_t place = place_of(watches, watched->id);
    if (place == WATCH_LIMIT) return false;
    if (place == watches->count) watches->count++;
    watches->items[place] = *watched;
    return true;
}

void watch_remove(Watches *watches, uint64_t id) {
    size_t place = place_of(watches, id);
    if (place == watches->count) return;
    watches->count--;
    memmove(watches->items + place, watches->items + place + 1,
            (watches->count - place) * sizeof(Watched));
}
