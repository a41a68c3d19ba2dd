#include "timeline/history/snapshots.h"

// A seek simulates from the keyframe before, so a game with slow ticks gets them more often.
#define KEYFRAME_SECONDS 0.015

enum {
    KEYFRAME_TICKS = 30,
    QUICK_COPY_SIZE = 8 << 20,
    WAYPOINT_REACH = 600, // ticks behind the present
};

void snapshots_free(Snapshots *snapshots) {
    keyframes_free(&snapshots->keyframes);
    waypoints_drop_from(&snapshots->waypoints, 0);
    buffer_free(&snapshots->scratch);
}

size_t snapshots_memory(const Snapshots *snapshots) {
    return keyframes_memory(&snapshots->keyframes) + waypoints_memory(&snapshots->waypoints);
}

size_t snapshots_keyframe_room(const Snapshots *snapshots, size_t budget, size_t journal_size) {
    size_t size = snapshots->keyframes.newest.size;
    size_t share = budget / WAYPOINT_SHARE;
    size_t wanted = size < share / WAYPOINT_LIMIT ? size * WAYPOINT_LIMIT : share;
    size_t held = waypoints_memory(&snapshots->waypoints);
    size_t waypoint_size = wanted > held ? wanted : held;

    if (journal_size > budget / JOURNAL_SHARE) journal_size = budget / JOURNAL_SHARE;
    return budget - journal_size - waypoint_size;
}

// Counts the quicker of two ticks in a row, so that time lost to other processes is not taken for
// work.
static void count_last_tick(Snapshots *snapshots, const Sim *sim) {
    SimStats stats = sim_stats(sim);
    double seconds = 0;
    for (int phase = 0; phase < SIM_PHASE_COUNT; phase++) seconds += stats.seconds[phase];

    snapshots->seconds_since_keyframe += fmin(seconds, snapshots->last_tick_seconds);
    snapshots->last_tick_seconds = seconds;
}

static bool keyframe_is_due(const Snapshots *snapshots, uint64_t tick) {
    if (snapshots->keyframes.is_packing) return false;

    Position last;
    if (!keyframes_find(&snapshots->keyframes, UINT64_MAX, &last)) return true;
    if (tick < last.tick) return false;
    if (snapshots->wants_keyframe) return true;

    // A game too large to pack is copied less often, at about a megabyte a tick.
    uint64_t least = snapshots->keyframes.newest.size >> 20;
    uint64_t since = tick - last.tick;
    bool is_slow = snapshots->seconds_since_keyframe >= KEYFRAME_SECONDS;
    return since >= least + KEYFRAME_TICKS || (since > least && is_slow);
}

void snapshots_take_keyframe_if_due(Snapshots *snapshots, Sim *sim, Position position) {
    count_last_tick(snapshots, sim);
    bool waits = snapshots->awaits_frame && snapshots->keyframes.newest.size > QUICK_COPY_SIZE;
    snapshots->awaits_frame = false;
    if (waits || !keyframe_is_due(snapshots, position.tick)) return;

    sim_save(sim, keyframes_add(&snapshots->keyframes, position));
    snapshots->seconds_since_keyframe = 0;
    snapshots->wants_keyframe = false;
}

void snapshots_take_waypoint(Snapshots *snapshots, Sim *sim, Position position, uint64_t present,
                             size_t budget) {
    // A game that is too large for one is not even copied.
    if (sim_stats(sim).memory > budget / WAYPOINT_SHARE) return;

    sim_save(sim, &snapshots->scratch);
    waypoints_add(&snapshots->waypoints, position, &snapshots->scratch, present,
                  budget / WAYPOINT_SHARE);
}

void snapshots_drop_from(Snapshots *snapshots, uint64_t tick) {
    keyframes_drop_from(&snapshots->keyframes, tick);
    waypoints_drop_from(&snapshots->waypoints, tick);
}

typedef struct NearestSnapshot {
    bool exists;
    Position position;
    const Waypoint *waypoint; // NULL for a keyframe
} NearestSnapshot;

static NearestSnapshot find_nearest(const Snapshots *snapshots, uint64_t tick) {
    NearestSnapshot keyframe = {0};
    keyframe.exists = keyframes_find(&snapshots->keyframes, tick, &keyframe.position);
    const Waypoint *waypoint = waypoints_find(&snapshots->waypoints, tick);
    if (!waypoint) return keyframe;

    // On a tie the waypoint wins, since it needs no unpacking.
    Position position = waypoint->position;
    bool is_older =
        position.tick < keyframe.position.tick || position.entry < keyframe.position.entry;
    if (keyframe.exists && is_older) return keyframe;
    return (NearestSnapshot){.exists = true, .position = position, .waypoint = waypoint};
}

uint64_t snapshots_tick_before(const Snapshots *snapshots, uint64_t tick) {
    NearestSnapshot nearest = find_nearest(snapshots, tick);
    return nearest.exists ? nearest.position.tick : 0;
}

bool snapshots_restore(Snapshots *snapshots, Sim *sim, uint64_t tick, Position *position) {
    NearestSnapshot nearest = find_nearest(snapshots, tick);
    if (!nearest.exists) return false;

    const Buffer *snapshot;
    if (nearest.waypoint)
        snapshot = &nearest.waypoint->snapshot;
    else
        snapshot =
            keyframes_read(&snapshots->keyframes, nearest.position.tick, &snapshots->scratch);

    sim_restore(sim, snapshot->data, snapshot->size);
    *position = nearest.position;
    return true;
}

uint64_t snapshots_next_waypoint(const Snapshots *snapshots, uint64_t first, uint64_t present) {
    uint64_t upper = present;
    while (upper > first && present - upper < WAYPOINT_REACH) {
        uint64_t lower = snapshots_tick_before(snapshots, upper - 1);
        uint64_t gap = upper - lower;
        if (gap > waypoints_gap_allowed(present - upper)) return lower + gap / 2;
        upper = lower;
    }
    return 0;
}
