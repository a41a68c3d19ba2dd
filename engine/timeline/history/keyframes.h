// Snapshots along a game's history, packed to fit a budget.
//
// Every few keyframes one is an anchor, compressed as it is. Those after it are XORed with it
// first, which leaves mostly zeros. None depends on a neighbour, so any can be dropped, and reading
// one costs two decompressions at most. Packing is done a slice at a time, to stay out of the
// frame.
//
// The newest snapshot is also held unpacked. It is kept even if it alone is over the budget, since
// recovery from an error starts there.
#pragma once

#include "timeline/journal/journal.h"

typedef struct PackedChunk {
    char *data;
    int size;
} PackedChunk;

typedef struct Keyframe {
    Position position;
    size_t size; // of the snapshot, or while it is being packed, of the part that has been
    ARRAY(PackedChunk) chunks;
    size_t packed_size;
    bool is_anchor;
} Keyframe;

// Zero is empty.
typedef struct Keyframes {
    ARRAY(Keyframe) packed; // in order of tick
    size_t packed_size;

    Buffer newest; // empty if there is none
    Position newest_position;

    bool is_packing;
    Keyframe packing; // `newest`, as far as it has got

    Buffer anchor; // the last anchor unpacked, or empty if the next keyframe is to be one
} Keyframes;

void keyframes_free(Keyframes *keyframes);
size_t keyframes_memory(const Keyframes *keyframes);
size_t keyframes_count(const Keyframes *keyframes);

// Returns the buffer for the caller to fill with a snapshot at once. The position is not before
// any other keyframe's.
Buffer *keyframes_add(Keyframes *keyframes, Position position);
// Packs one slice, which is larger if a tick takes long, and trims.
void keyframes_work(Keyframes *keyframes, size_t budget, double tick_seconds);
// Drops keyframes, more of the old than the recent, until the rest fit.
void keyframes_trim(Keyframes *keyframes, size_t budget);

// The last keyframe at or before a tick; the first of all. False if there is none.
bool keyframes_find(const Keyframes *keyframes, uint64_t tick, Position *position);
bool keyframes_oldest(const Keyframes *keyframes, Position *position);
// The snapshot at a tick that keyframes_find gave: `scratch`, or a buffer of the keyframes' own.
const Buffer *keyframes_read(const Keyframes *keyframes, uint64_t tick, Buffer *scratch);

// Drops those at or after a tick.
void keyframes_drop_from(Keyframes *keyframes, uint64_t tick);
// Drops those before a tick, and those that depend on them, but never the newest.
void keyframes_drop_before(Keyframes *keyframes, uint64_t tick);
