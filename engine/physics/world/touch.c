#include "physics/world/touch.h"

#include "physics/world/faces.h"
#include "physics/world/rules.h"
#include "physics/world/workspace.h"

#include <stdlib.h>
#include <string.h>

// A hit or a leave, before it is put in time order.
typedef struct Change {
    double time;
    uint64_t pair;
    uint32_t order;              // among the changes as they were made
    uint32_t hit;                // for a leave, the order of its hit, or NO_INDEX
    const ContactEvent *meeting; // NULL for a leave
    bool stays_open;
} Change;

typedef struct Update {
    World *world;
    Scratch *scratch;
    ARRAY(Change) changes;
    ARRAY(uint64_t) opened; // pairs, from both sides
    ARRAY(uint64_t) closed;
} Update;

static uint64_t pair_from(uint32_t collider, uint32_t other) {
    return (uint64_t)collider << 32 | other;
}

static uint64_t pair_of(uint32_t a, uint32_t b) {
    return a < b ? pair_from(a, b) : pair_from(b, a);
}

static uint64_t touch_pair(const OpenTouch *touch) {
    return pair_from(touch->collider, touch->other);
}

static uint64_t meeting_pair(const ContactEvent *meeting) {
    return pair_of(meeting->body, meeting->other);
}

// The place of the first open touch that is not below `pair`.
static uint32_t find_touch(const World *world, uint64_t pair) {
    uint32_t low = 0, high = world->touches.count;
    while (low < high) {
        uint32_t middle = low + (high - low) / 2;
        if (touch_pair(&world->touches.items[middle]) < pair)
            low = middle + 1;
        else
            high = middle;
    }
    return low;
}

bool touch_is_open(const World *world, uint32_t body, uint32_t other) {
    uint32_t place = find_touch(world, pair_from(body, other));
    return place < world->touches.count && !world->touches.items[place].ended &&
           touch_pair(&world->touches.items[place]) == pair_from(body, other);
}

static int compare_pairs(const void *first, const void *second) {
    uint64_t a = *(const uint64_t *)first, b = *(const uint64_t *)second;
    return (a > b) - (a < b);
}

static Touch touch_between(const World *world, uint64_t pair) {
    uint32_t a = (uint32_t)(pair >> 32), b = (uint32_t)pair;
    bool swap = !collider_is_wall(b) && world_serial(world, b) < world_serial(world, a);
    return (Touch){.a = world_collider(world, swap ? b : a),
                   .b = world_collider(world, swap ? a : b)};
}

void touch_end_all(World *world, uint32_t collider) {
    Workspace *workspace = workspace_of(world);
    uint32_t place = find_touch(world, pair_from(collider, 0));
    for (; place < world->touches.count && world->touches.items[place].collider == collider;
         place++) {
        OpenTouch *touch = &world->touches.items[place];
        if (touch->ended) continue;
        touch->ended =
            world->touches.items[find_touch(world, pair_from(touch->other, collider))].ended = 1;
        uint64_t pair = pair_of(collider, touch->other);
        const Opening *opening = NULL;
        if (workspace->openings.count > 0)
            opening = bsearch(&pair, workspace->openings.items, workspace->openings.count,
                              sizeof *opening, compare_pairs);
        *ARRAY_PUSH(workspace->queue) =
            (QueuedTouch){touch_between(world, pair), opening ? opening->hit : NO_INDEX};
    }
}

static bool collider_alive(const World *world, Collider thing) {
    return body_alive(world, thing.body) || wall_alive(world, thing.wall);
}

bool physics_next_touch(World *world, Touch *touch) {
    Workspace *workspace = workspace_of(world);
    while (workspace->queue_taken < workspace->queue.count) {
        QueuedTouch *next = &workspace->queue.items[workspace->queue_taken++];
        bool a = collider_alive(world, next->touch.a), b = collider_alive(world, next->touch.b);
        if (next->touch.begins)
            next->skipped = !a || !b;
        else
            next->skipped =
                (!a && !b) || (next->hit != NO_INDEX && workspace->queue.items[next->hit].skipped);
        if (next->skipped) continue;
        *touch = next->touch;
        return true;
    }
    workspace->queue.count = workspace->queue_taken = workspace->openings.count = 0;
    return false;
}

typedef struct WallCheck {
    const World *world;
    const Body *body;
    uint32_t wall;
    bool sensing;
} WallCheck;

static void check_piece(Probe *probe, uint32_t wall, uint32_t piece) {
    const WallCheck *check = probe->context;
    if (wall != check->wall) return;
    double radius = check->body->radius;
    Face face = piece_face(check->world, wall, piece, check->body->position, 0);
    if (check->sensing ? face.distance < radius
                       : face.distance < radius * (1 + PARTING_GAP) &&
                             !face_lets_through(check->world, &face, radius))
        probe->limit = -NEVER;
}

static bool still_touches_wall(const World *world, uint32_t index, uint32_t wall) {
    const Body *body = &world->bodies[index];
    const Wall *state = world_wall(world, wall);
    if (!rules_meets_wall(world, index, state)) return false;
    WallCheck check = {world, body, wall, (body->flags & BODY_SENSOR) || state->def.sensor};
    Probe probe = {.box = box_around(body->position, body->radius * (1 + PARTING_GAP)),
                   .visit = check_piece,
                   .context = &check};
    workspace_search_walls(world, &probe);
    return probe.limit < 0;
}

static bool still_touching(const World *world, uint64_t pair) {
    uint32_t index = (uint32_t)(pair >> 32), other = (uint32_t)pair;
    if (!touch_is_reported(world, index, other)) return false;
    if (collider_is_wall(other))
        return still_touches_wall(world, index, collider_wall_index(other));
    const Body *a = &world->bodies[index], *b = &world->bodies[other];
    double reach = a->radius + b->radius;
    if (!((a->flags | b->flags) & BODY_SENSOR)) reach += PARTING_GAP * lesser(a->radius, b->radius);
    return vec2_length2(vec2_sub(a->position, b->position)) < reach * reach &&
           rules_bodies_meet(world, index, other, a->flags, b->flags);
}

static uint32_t add_change(Update *update, Change change) {
    change.order = (uint32_t)update->changes.count;
    *SCRATCH_PUSH(update->scratch, update->changes) = change;
    return change.order;
}

// `contact_events` are this pair's, in time order.
static void update_pair(Update *update, uint64_t pair, bool was_open,
                        const ContactEvent *contact_events, size_t count) {
    bool open = was_open;
    uint32_t hit = NO_INDEX;
    double until = 0;
    for (const ContactEvent *meeting = contact_events; meeting < contact_events + count;
         meeting++) {
        if (open && meeting->bounces)
            add_change(update, (Change){lesser(until, meeting->time), pair, .hit = hit});
        if (!open || meeting->bounces)
            hit = add_change(update, (Change){meeting->time, pair, .meeting = meeting});
        until = greater(meeting->bounces ? 0 : until, meeting->until);
        open = true;
    }
    open = still_touching(update->world, pair);
    if (!open)
        add_change(update, (Change){until, pair, .hit = hit});
    else if (hit != NO_INDEX)
        update->changes.items[hit].stays_open = true;
    if (open == was_open) return;
    for (int side = 0; side < 2; side++, pair = pair << 32 | pair >> 32) {
        if (open) *SCRATCH_PUSH(update->scratch, update->opened) = pair;
        if (!open) *SCRATCH_PUSH(update->scratch, update->closed) = pair;
    }
}

// A total order, so that the result does not depend on the C library's sort.
static int compare_contact_events(const void *first, const void *second) {
    const ContactEvent *a = first, *b = second;
    if (meeting_pair(a) != meeting_pair(b)) return meeting_pair(a) < meeting_pair(b) ? -1 : 1;
    double keys[][2] = {{a->time, b->time},         {b->bounces, a->bounces},
                        {b->impulse, a->impulse},   {b->speed, a->speed},
                        {a->point.x, b->point.x},   {a->point.y, b->point.y},
                        {a->normal.x, b->normal.x}, {a->normal.y, b->normal.y}};
    for (size_t i = 0; i < COUNT_OF(keys); i++)
        if (keys[i][0] != keys[i][1]) return keys[i][0] < keys[i][1] ? -1 : 1;
    return 0;
}

static void find_changes(Update *update, const ContactEvent *contact_events, size_t count) {
    const World *world = update->world;
    size_t next = 0;
    for (uint32_t place = 0; place <= world->touches.count; place++) {
        const OpenTouch *touch = place < world->touches.count ? &world->touches.items[place] : NULL;
        if (touch && (touch->ended || touch->collider > touch->other)) continue;
        uint64_t open = touch ? touch_pair(touch) : UINT64_MAX;
        bool seen = false;
        while (next < count && meeting_pair(&contact_events[next]) <= open) {
            size_t first = next;
            uint64_t pair = meeting_pair(&contact_events[first]);
            while (next < count && meeting_pair(&contact_events[next]) == pair) next++;
            seen = pair == open;
            update_pair(update, pair, seen, contact_events + first, next - first);
        }
        if (touch && !seen) update_pair(update, open, true, contact_events, 0);
    }
}

static void sort_pairs(uint64_t *pairs, size_t count) {
    if (count > 1) qsort(pairs, count, sizeof *pairs, compare_pairs);
}

static bool store_open_touches(Update *update) {
    World *world = update->world;
    size_t opened = update->opened.count, closed = 0, kept = 0;
    OpenTouch *touches = pool_fit_array(world->heap, world->touches.items, &world->touches.capacity,
                                        world->touches.count + opened, sizeof *touches);
    if (!touches) return false;
    world->touches.items = touches;
    sort_pairs(update->opened.items, opened);
    sort_pairs(update->closed.items, update->closed.count);
    for (uint32_t place = 0; place < world->touches.count; place++) {
        if (touches[place].ended) continue;
        if (closed < update->closed.count &&
            update->closed.items[closed] == touch_pair(&touches[place]))
            closed++;
        else
            touches[kept++] = touches[place];
    }
    world->touches.count = (uint32_t)(kept + opened);
    for (size_t place = world->touches.count; opened > 0;) {
        uint64_t pair = update->opened.items[opened - 1];
        if (kept > 0 && touch_pair(&touches[kept - 1]) > pair) {
            touches[--place] = touches[--kept];
        } else {
            touches[--place] = (OpenTouch){(uint32_t)(pair >> 32), (uint32_t)pair & NO_INDEX};
            opened--;
        }
    }
    return true;
}

static int compare_changes(const void *first, const void *second) {
    const Change *a = first, *b = second;
    if (a->time != b->time) return a->time < b->time ? -1 : 1;
    return (a->order > b->order) - (a->order < b->order);
}

static void queue_changes(Update *update) {
    Workspace *workspace = update->world->workspace;
    size_t count = update->changes.count;
    workspace->openings.count = 0;
    if (count == 0) return;
    uint32_t *places = SCRATCH_ARRAY(update->scratch, uint32_t, count);
    qsort(update->changes.items, count, sizeof(Change), compare_changes);
    for (const Change *change = update->changes.items; count > 0; count--, change++) {
        QueuedTouch queued = {touch_between(update->world, change->pair), NO_INDEX};
        const ContactEvent *meeting = change->meeting;
        places[change->order] = (uint32_t)workspace->queue.count;
        if (meeting) {
            double side = queued.touch.a.body.index == meeting->body ? 1 : -1;
            queued.touch.begins = true;
            queued.touch.point = meeting->point;
            queued.touch.normal = vec2_scale(meeting->normal, side);
            queued.touch.speed = meeting->speed;
            queued.touch.impulse = meeting->impulse;
        } else if (change->hit != NO_INDEX) {
            queued.hit = places[change->hit];
        }
        if (change->stays_open)
            *ARRAY_PUSH(workspace->openings) = (Opening){change->pair, places[change->order]};
        *ARRAY_PUSH(workspace->queue) = queued;
    }
    if (workspace->openings.count > 1)
        qsort(workspace->openings.items, workspace->openings.count, sizeof(Opening), compare_pairs);
}

bool touch_update(World *world, ContactEvent *contact_events, size_t count) {
    if (count == 0 && world->touches.count == 0) return true;
    Update update = {world, &workspace_of(world)->scratch};
    workspace_index_walls(world);
    if (count > 1) qsort(contact_events, count, sizeof *contact_events, compare_contact_events);
    find_changes(&update, contact_events, count);
    if (!store_open_touches(&update)) return false;
    queue_changes(&update);
    return true;
}
