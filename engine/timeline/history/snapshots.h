// All the snapshots of a game's history, keyframes and waypoints alike: when to take one, which is
// the nearest to a tick, and how they share a budget of memory.
#pragma once

#include "sim/sim.h"
#include "timeline/history/keyframes.h"
#include "timeline/history/waypoints.h"

// The largest shares of the budget, as divisors. Keyframes have what these leave.
enum { WAYPOINT_SHARE = 4, JOURNAL_SHARE = 4 };

// Zero is empty.
typedef struct Snapshots {
    Keyframes keyframes;
    bool wants_keyframe;           // before the next tick, however recent the last
    bool awaits_frame;             // of new code, which copying a large game would hold up
    double seconds_since_keyframe; // spent on ticks
    double last_tick_seconds;

    Waypoints waypoints;
    int waypoints_wanted; // how many more may be made before the game moves

    Buffer scratch;
} Snapshots;

void snapshots_free(Snapshots *snapshots);
size_t snapshots_memory(const Snapshots *snapshots);
// The budget, less the journal and what waypoints hold or would take if the game were paused now.
size_t snapshots_keyframe_room(const Snapshots *snapshots, size_t budget, size_t journal_size);

// Call before each tick, with the sim at `position`.
void snapshots_take_keyframe_if_due(Snapshots *snapshots, Sim *sim, Position position);
// Keeps the sim, which is at `position`, for a rewind from the tick `present`.
void snapshots_take_waypoint(Snapshots *snapshots, Sim *sim, Position position, uint64_t present,
                             size_t budget);
// Drops those at or after a tick.
void snapshots_drop_from(Snapshots *snapshots, uint64_t tick);

// The tick of the last snapshot at or before a tick, or 0 if there is none.
uint64_t snapshots_tick_before(const Snapshots *snapshots, uint64_t tick);
// Puts the sim at that snapshot. False, with the sim untouched, if there is none.
bool snapshots_restore(Snapshots *snapshots, Sim *sim, uint64_t tick, Position *position);
// Where a waypoint is most needed, between the ticks `first` and `present`: the middle of the
// nearest gap that is too wide. 0 if none is.
uint64_t snapshots_next_waypoint(const Snapshots *snapshots, uint64_t first, uint64_t present);
