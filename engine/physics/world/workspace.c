// A workspace's life, and its two BVHs, which are built only when a search needs them.
#include "physics/world/workspace.h"

#include "physics/world/piece.h"

#include <stdlib.h>

// Building the index of bodies costs about as much as looking at each of them this many times.
enum { SEARCHES_WORTH_AN_INDEX = 24 };
// In radii: how far a body goes before it needs a new shortlist of walls.
#define SHORTLIST_MARGIN 1.5

Workspace *physics_workspace_create(Jobs *jobs) {
    Workspace *workspace = memory_zeroed(sizeof *workspace);
    workspace->jobs = jobs;
    workspace->wide_lanes = true;
    workspace->speculates = true;
    workspace->windows = true;
    workspace->wall_changes = 1;
    return workspace;
}

void physics_workspace_destroy(Workspace *workspace) {
    if (!workspace) return;

    scratch_free(&workspace->scratch);
    for (int i = 0; i < WORKSPACE_MAX_TASKS; i++) scratch_free(&workspace->task_scratch[i]);
    free(workspace->contact_events.items);
    bvh_free(&workspace->bodies);
    bvh_free(&workspace->walls);
    free(workspace->wall_shortlists.items);
    free(workspace->queue.items);
    free(workspace->openings.items);
    free(workspace->broken_joints.items);
    free(workspace->glides.items);
    free(workspace->found.items);
    free(workspace->found_matches.items);
    free(workspace->found_bodies.items);
    free(workspace->found_contacts.items);
    free(workspace);
}

void physics_workspace_use_wide_lanes(Workspace *workspace, bool use) {
    workspace->wide_lanes = use;
}

void physics_workspace_use_speculation(Workspace *workspace, bool use) {
    workspace->speculates = use;
}

void physics_workspace_use_windows(Workspace *workspace, bool use) {
    workspace->windows = use;
}

void physics_workspace_time_phases(Workspace *workspace) {
    workspace->times_phases = true;
}

PhysicsStats physics_stats(const Workspace *workspace) {
    PhysicsStats stats = workspace->stats;
    stats.scratch_bytes = workspace->scratch.peak;
    for (int i = 0; i < WORKSPACE_MAX_TASKS; i++)
        stats.scratch_bytes += workspace->task_scratch[i].peak;
    return stats;
}

const char *physics_phase_name(PhysicsPhase phase) {
    static const char *const names[PHASE_COUNT] = {
        [PHASE_ATTRACT] = "attract", [PHASE_GRID] = "grid",   [PHASE_CONTACTS] = "contacts",
        [PHASE_SOLVE] = "solve",     [PHASE_SWEEP] = "sweep", [PHASE_FINISH] = "finish",
    };
    return names[phase];
}

void workspace_forget_bodies(Workspace *workspace) {
    // What was searched often enough for an index will probably be so again.
    workspace->expects_searches = workspace->searches > SEARCHES_WORTH_AN_INDEX;
    workspace->bodies_indexed = false;
    workspace->searches = 0;
}

void workspace_clear_touches(Workspace *workspace) {
    workspace->queue.count = 0;
    workspace->queue_taken = 0;
    workspace->openings.count = 0;
}

void workspace_clear_glides(Workspace *workspace) {
    workspace->glides.count = workspace->glides_closed = 0;
}

Workspace *workspace_of(const World *world) {
    Workspace *workspace = world->workspace;
    if (workspace->revision != world->revision) {
        workspace->revision = world->revision;
        workspace->walls_indexed = false;
        workspace->wall_changes++;
        workspace_forget_bodies(workspace);
        workspace_clear_touches(workspace);
        workspace_clear_glides(workspace);
        workspace->broken_joints.count = workspace->broken_taken = 0;
    }
    return workspace;
}

Workspace *workspace_for_change(World *world) {
    Workspace *workspace = workspace_of(world);
    world->revision = workspace->revision = ++workspace->last_revision;
    return workspace;
}

// A little large, so that rounding never hides a body from a search.
static Box body_box(const Body *body) {
    return box_around(body->position, body->radius + 1e-5);
}

static void add_body(const World *world, uint32_t index) {
    const Body *body = &world->bodies[index];
    if (!(body->flags & BODY_ALIVE)) return;

    const BodyDetail *detail = world_detail(world, index);
    bvh_add(&world->workspace->bodies,
            (BvhLeaf){
                .box = body_box(body), .owner = index, .layer = detail->layer, .tag = detail->tag});
}

// Whether so much has changed since the last search that a fresh start is as cheap.
static bool is_swamped(const Bvh *bvh) {
    return 2 * bvh_loose_count(bvh) > bvh->leaves.count + 256;
}

void workspace_reindex_body(World *world, uint32_t index) {
    Workspace *workspace = workspace_for_change(world);
    if (!workspace->bodies_indexed) return;

    bvh_drop(&workspace->bodies, index);
    add_body(world, index);
    if (is_swamped(&workspace->bodies)) workspace_forget_bodies(workspace);
}

static void offer_every_body(const World *world, Probe *probe) {
    for (uint32_t index = 0; index < world->details.limit; index++) {
        const Body *body = &world->bodies[index];
        Box box = body_box(body);
        if (body->flags & BODY_ALIVE) probe_offer(probe, &box, index, 0);
    }
}

static void index_bodies(const World *world, Workspace *workspace) {
    bvh_clear(&workspace->bodies);
    for (uint32_t index = 0; index < world->details.limit; index++) add_body(world, index);
    workspace->bodies_indexed = true;
}

void workspace_search_bodies(const World *world, Probe *probe) {
    Workspace *workspace = workspace_of(world);
    workspace->searches++;

    if (!workspace->bodies_indexed) {
        if (workspace->searches <= SEARCHES_WORTH_AN_INDEX && !workspace->expects_searches) {
            offer_every_body(world, probe);
            return;
        }
        index_bodies(world, workspace);
    }

    bvh_settle(&workspace->bodies);
    bvh_search(&workspace->bodies, probe);
}

static void add_wall(const World *world, uint32_t index, double lookahead) {
    const Wall *wall = world_wall(world, index);
    if (!slot_in_use(&wall->slot) || wall->shape == WALL_BOUNDS) return;
    for (uint32_t piece = 0; piece < piece_count(wall); piece++)
        bvh_add(&world->workspace->walls,
                (BvhLeaf){.box = piece_box(wall, piece, lookahead), .owner = index, .part = piece});
}

void workspace_reindex_wall(World *world, uint32_t index, double lookahead) {
    Workspace *workspace = workspace_for_change(world);
    workspace->wall_changes++;

    // A step cannot start afresh, which would lose the lookahead of other walls.
    if (lookahead == 0 && is_swamped(&workspace->walls)) workspace->walls_indexed = false;
    if (!workspace->walls_indexed) return;

    bvh_drop(&workspace->walls, index);
    add_wall(world, index, lookahead);
}

void workspace_index_walls(const World *world) {
    Workspace *workspace = workspace_of(world);
    if (!workspace->walls_indexed) {
        bvh_clear(&workspace->walls);
        for (uint32_t index = 0; index < world->walls.limit; index++) add_wall(world, index, 0);
        workspace->walls_indexed = true;
    }
    bvh_settle(&workspace->walls);
}

// The bounds are four half-planes, which would spoil a BVH, so they are tested apart.
static void search_bounds(const World *world, Probe *probe) {
    if (world->bounds == NO_INDEX) return;
    if (probe->shape == PROBE_BOX && box_contains(world->bounds_box, probe->box)) return;
    const Wall *bounds = world_wall(world, world->bounds);
    for (uint32_t piece = 0; piece < piece_count(bounds); piece++) {
        Box box = piece_box(bounds, piece, 0);
        probe_offer(probe, &box, world->bounds, piece);
    }
}

void workspace_search_walls(const World *world, Probe *probe) {
    if (world->workspace->walls.leaves.count > 0) bvh_search(&world->workspace->walls, probe);
    search_bounds(world, probe);
}

void workspace_search_walls_near(const World *world, uint32_t body, Probe *probe) {
    const Workspace *workspace = world->workspace;
    if (body < workspace->wall_shortlists.count)
        bvh_search_near(&workspace->walls, &workspace->wall_shortlists.items[body], probe);
    else if (workspace->walls.leaves.count > 0)
        bvh_search(&workspace->walls, probe);
    search_bounds(world, probe);
}

bool workspace_shortlist_walls(const World *world, uint32_t body, Box box) {
    Workspace *workspace = world->workspace;
    bool is_in_bounds =
        world->bounds == NO_INDEX || box_contains(box_grown(world->bounds_box, -1e-5), box);
    if (workspace->walls.leaves.count == 0) return is_in_bounds;

    while (workspace->wall_shortlists.count <= body)
        *ARRAY_PUSH(workspace->wall_shortlists) = (BvhShortlist){0};
    BvhShortlist *shortlist = &workspace->wall_shortlists.items[body];
    double margin = SHORTLIST_MARGIN * world->bodies[body].radius;
    return bvh_shortlist_cover(&workspace->walls, shortlist, box, margin) && is_in_bounds;
}
