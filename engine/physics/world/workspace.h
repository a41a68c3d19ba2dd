// What a Workspace holds outside the heap. Private to the physics.
//
// Its BVHs and its queue of touches describe one state of one world. Each change to a world's
// shapes gives both a revision number that was never used before, so after a restore they differ,
// and the workspace starts afresh.
#pragma once

#include "physics/core/bvh.h"
#include "physics/core/scratch.h"
#include "physics/world/glide.h"
#include "physics/world/touch.h"

// Of those that need memory of their own, in one batch of jobs.
enum { WORKSPACE_MAX_TASKS = 64 };

typedef struct QueuedTouch {
    Touch touch;
    uint32_t hit; // for a leave, its hit's place in the queue, or NO_INDEX if that is long past
    bool skipped;
} QueuedTouch;

// A touch that began in the last step and is still open.
typedef struct TouchOpening {
    uint64_t pair;
    uint32_t hit;
} TouchOpening;

// What a query has found. Lists of them are sorted by age.
typedef struct QueryMatch {
    uint64_t serial;
    uint32_t collider, piece;
} QueryMatch;

typedef struct ContactMatch {
    uint64_t serial;
    uint32_t pieces;
    Contact contact;
} ContactMatch;

struct Workspace {
    Jobs *jobs;
    bool wide_lanes; // whether kernels may use AVX2
    bool speculates; // whether the sweep works out bounces in batches
    bool windows;    // whether the sweep may take a fast crowd in windows of time
    bool times_phases;
    uint64_t revision, last_revision;
    PhysicsStats stats;

    Scratch scratch;
    Scratch task_scratch[WORKSPACE_MAX_TASKS];
    ARRAY(ContactEvent) contact_events; // of the present step

    Bvh bodies, walls;
    ARRAY(BvhShortlist) wall_shortlists; // by body; they last while no wall changes
    bool bodies_indexed, walls_indexed;
    uint64_t wall_changes; // rises whenever the walls may differ
    uint64_t searches;     // of the bodies, since their index was given up
    bool expects_searches;

    ARRAY(QueuedTouch) queue;
    size_t queue_taken;
    ARRAY(TouchOpening) openings; // sorted

    ARRAY(BrokenJoint) broken_joints;
    size_t broken_taken;

    ARRAY(Glide) glides;  // for the next step
    size_t glides_closed; // how many know where they end

    ARRAY(QueryMatch) found;
    ARRAY(BodyId) found_bodies;
    ARRAY(ContactMatch) found_matches;
    ARRAY(Contact) found_contacts;
};

// The world's workspace, emptied first if it describes something else.
Workspace *workspace_of(const World *world);
// The same, for a caller that is about to change the world's shapes.
Workspace *workspace_for_change(World *world);

// Call after a body or a wall has been created, moved, resized or removed. A wall is indexed
// wherever its velocity takes it in `lookahead` seconds.
void workspace_reindex_body(World *world, uint32_t index);
void workspace_reindex_wall(World *world, uint32_t index, double lookahead);
// Gives up the BVH of bodies, as a step does, which moves them all.
void workspace_forget_bodies(Workspace *workspace);
void workspace_clear_touches(Workspace *workspace);
void workspace_clear_glides(Workspace *workspace);

// Visits bodies by index.
void workspace_search_bodies(const World *world, Probe *probe);
// Call before workspace_search_walls, if the world may have changed since the last call.
void workspace_index_walls(const World *world);
// Visits walls by index and piece. It writes nothing, so threads may call it at once.
void workspace_search_walls(const World *world, Probe *probe);
// The same, and quicker if the probe lies within the body's shortlist.
void workspace_search_walls_near(const World *world, uint32_t body, Probe *probe);
// Gives a body a shortlist of the walls around a box, unless it has one. Returns whether that shows
// the box to be clear of walls. Not for threads.
bool workspace_shortlist_walls(const World *world, uint32_t body, Box box);

PREFETCH_INLINE void workspace_prefetch_shortlist(const Workspace *workspace, uint32_t body) {
    if (body >= workspace->wall_shortlists.count) return;
    __builtin_prefetch(&workspace->wall_shortlists.items[body].box);
    __builtin_prefetch(&workspace->wall_shortlists.items[body].leaves[2]);
}
