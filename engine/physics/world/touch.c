// Keeps the open touches, and makes the hits and leaves of a step from its contact events.
#include "physics/world/touch.h"

#include "physics/world/faces.h"
#include "physics/world/rules.h"
#include "physics/world/wall_manifolds.h"
#include "physics/world/workspace.h"

#include <stdlib.h>

// Throughout, a pair of collider ids is held as its pair_order, so that pairs sort as integers.

// A hit or a leave, before it is put in time order.
typedef struct TouchChange {
    double time;
    uint64_t pair;
    uint32_t order;            // among the changes as they were made
    uint32_t hit;              // for a leave, the order of its hit, or NO_INDEX
    const ContactEvent *event; // NULL for a leave
    bool stays_open;
} TouchChange;

typedef ARRAY(uint64_t) PairKeys;

typedef struct TouchUpdate {
    World *world;
    Scratch *scratch;
    ARRAY(TouchChange) changes;
    PairKeys opened, closed; // each from both sides
} TouchUpdate;

static uint64_t key_from(uint32_t collider, uint32_t other) {
    return pair_order((Pair){collider, other});
}

// The same from either side.
static uint64_t key_between(uint32_t a, uint32_t b) {
    return pair_order(pair_in_order((Pair){a, b}));
}

static uint64_t touch_key(const OpenTouch *touch) {
    return key_from(touch->collider, touch->other);
}

static uint64_t event_key(const ContactEvent *event) {
    return key_between(event->body, event->other);
}

// Also for structs that begin with a key.
static int compare_keys(const void *first, const void *second) {
    uint64_t a = *(const uint64_t *)first;
    uint64_t b = *(const uint64_t *)second;
    return (a > b) - (a < b);
}

// The place of the first open touch that is not below `key`.
static uint32_t find_touch(const OpenTouches *touches, uint64_t key) {
    uint32_t low = 0;
    uint32_t high = touches->count;
    while (low < high) {
        uint32_t middle = low + (high - low) / 2;
        if (touch_key(&touches->items[middle]) < key)
            low = middle + 1;
        else
            high = middle;
    }
    return low;
}

bool touch_is_open(const World *world, uint32_t body, uint32_t other) {
    uint64_t key = key_from(body, world_whole(world, other));
    uint32_t place = find_touch(&world->touches, key);
    if (place == world->touches.count) return false;

    const OpenTouch *touch = &world->touches.items[place];
    return !touch->ended && touch_key(touch) == key;
}

// A leave between a pair, with the older body first.
static Touch touch_between(const World *world, uint64_t key) {
    Pair pair = pair_from_order(key);
    if (!collider_is_wall(pair.b) && world_serial(world, pair.b) < world_serial(world, pair.a))
        pair = (Pair){pair.b, pair.a};
    return (Touch){.a = world_collider(world, pair.a), .b = world_collider(world, pair.b)};
}

// The place in the queue of an open touch's hit, or NO_INDEX if that came before the last step.
static uint32_t find_queued_hit(const Workspace *workspace, uint64_t key) {
    if (workspace->openings.count == 0) return NO_INDEX;
    const TouchOpening *opening = bsearch(&key, workspace->openings.items,
                                          workspace->openings.count, sizeof *opening, compare_keys);
    return opening ? opening->hit : NO_INDEX;
}

void touch_end_all(World *world, uint32_t collider) {
    Workspace *workspace = workspace_of(world);
    OpenTouches *touches = &world->touches;
    uint32_t place = find_touch(touches, key_from(collider, 0));
    for (; place < touches->count && touches->items[place].collider == collider; place++) {
        OpenTouch *touch = &touches->items[place];
        if (touch->ended) continue;

        uint32_t other_side = find_touch(touches, key_from(touch->other, collider));
        touch->ended = 1;
        touches->items[other_side].ended = 1;

        uint64_t key = key_between(collider, touch->other);
        QueuedTouch leave = {.touch = touch_between(world, key),
                             .hit = find_queued_hit(workspace, key)};
        *ARRAY_PUSH(workspace->queue) = leave;
    }
}

static bool collider_alive(const World *world, Collider collider) {
    return body_alive(world, collider.body) || wall_alive(world, collider.wall);
}

// A hit needs both its sides. A leave needs one, and that its hit was not skipped.
static bool must_skip(const World *world, const QueuedTouch *queued) {
    bool has_a = collider_alive(world, queued->touch.a);
    bool has_b = collider_alive(world, queued->touch.b);
    if (queued->touch.begins) return !has_a || !has_b;
    if (!has_a && !has_b) return true;
    return queued->hit != NO_INDEX && world->workspace->queue.items[queued->hit].skipped;
}

bool physics_next_touch(World *world, Touch *touch) {
    Workspace *workspace = workspace_of(world);
    while (workspace->queue_taken < workspace->queue.count) {
        QueuedTouch *next = &workspace->queue.items[workspace->queue_taken++];
        next->skipped = must_skip(world, next);
        if (!next->skipped) {
            *touch = next->touch;
            return true;
        }
    }

    workspace_clear_touches(workspace);
    return false;
}

void physics_follow_touches(World *world, BodyId body) {
    world_flag_body(world, body.index, BODY_REPORTS);
}

typedef struct WallTouchSearch {
    const World *world;
    const Body *body;
    uint32_t wall;
    bool sensing;
} WallTouchSearch;

static void stop_if_touching(Probe *probe, uint32_t wall, uint32_t piece) {
    const WallTouchSearch *search = probe->context;
    if (world_wall(search->world, wall)->whole != search->wall) return;

    double radius = search->body->radius;
    double reach = search->sensing ? radius : radius * (1 + PARTING_GAP);
    Face face = piece_face(search->world, wall, piece, search->body->position, 0);
    if (face.distance < reach &&
        (search->sensing || !face_lets_through(search->world, &face, radius)))
        probe->limit = -NEVER;
}

static bool shape_still_touches_wall(const World *world, uint32_t index, uint32_t wall) {
    bool senses = (world->bodies[index].flags & BODY_SENSOR) || world_wall(world, wall)->def.sensor;
    Solid solid = rigid_solid(world, index);
    Manifold manifold;
    return wall_nearest(world, &solid, wall, senses ? 0 : PARTING_GAP * solid.thickness, !senses,
                        &manifold);
}

static bool still_touches_wall(const World *world, uint32_t index, uint32_t wall) {
    const Body *body = &world->bodies[index];
    const Wall *state = world_wall(world, wall);
    if (!rules_meets_wall(world, index, state)) return false;
    if (world->bodies[index].flags & BODY_SHAPED)
        return shape_still_touches_wall(world, index, wall);

    WallTouchSearch search = {
        .world = world,
        .body = body,
        .wall = wall,
        .sensing = (body->flags & BODY_SENSOR) || state->def.sensor,
    };
    Probe probe = {
        .box = box_around(body->position, body->radius * (1 + PARTING_GAP)),
        .visit = stop_if_touching,
        .context = &search,
    };
    workspace_search_walls(world, &probe);
    return probe.limit < 0;
}

static bool still_touching(const World *world, Pair pair) {
    if (!touch_is_reported(world, pair.a, pair.b)) return false;
    if (collider_is_wall(pair.b))
        return still_touches_wall(world, pair.a, collider_wall_index(pair.b));

    const Body *a = &world->bodies[pair.a];
    const Body *b = &world->bodies[pair.b];
    if ((a->flags | b->flags) & BODY_SHAPED) {
        Manifold manifold;
        double share = (a->flags | b->flags) & BODY_SENSOR ? 0 : PARTING_GAP;
        return rigid_nearest(world, pair.a, pair.b, share, &manifold) &&
               rules_bodies_meet(world, pair.a, pair.b, a->flags, b->flags);
    }

    double reach = a->radius + b->radius;
    if (!((a->flags | b->flags) & BODY_SENSOR)) reach += PARTING_GAP * lesser(a->radius, b->radius);
    return vec2_length2(vec2_sub(a->position, b->position)) < reach * reach &&
           rules_bodies_meet(world, pair.a, pair.b, a->flags, b->flags);
}

// Returns its order.
static uint32_t add_change(TouchUpdate *update, TouchChange change) {
    change.order = (uint32_t)update->changes.count;
    *SCRATCH_PUSH(update->scratch, update->changes) = change;
    return change.order;
}

// Makes one pair's hits and leaves from its events, which are in time order.
static void update_pair(TouchUpdate *update, uint64_t key, bool was_open,
                        const ContactEvent *events, size_t count) {
    bool open = was_open;
    uint32_t hit = NO_INDEX; // that began the open touch, if that was in this step
    double until = 0;        // the latest time at which the open touch was seen
    for (size_t i = 0; i < count; i++) {
        // A bounce is a touch of its own, so it ends the one before.
        const ContactEvent *event = &events[i];
        if (open && event->bounces) {
            double time = lesser(until, event->time);
            add_change(update, (TouchChange){.time = time, .pair = key, .hit = hit});
        }
        if (!open || event->bounces)
            hit =
                add_change(update, (TouchChange){.time = event->time, .pair = key, .event = event});

        until = greater(event->bounces ? 0 : until, event->until);
        open = true;
    }

    Pair pair = pair_from_order(key);
    bool stays_open = (count > 0 && events[count - 1].lasts) || still_touching(update->world, pair);
    if (!stays_open)
        add_change(update, (TouchChange){.time = until, .pair = key, .hit = hit});
    else if (hit != NO_INDEX)
        update->changes.items[hit].stays_open = true;

    if (stays_open != was_open) {
        PairKeys *list = stays_open ? &update->opened : &update->closed;
        *SCRATCH_PUSH(update->scratch, *list) = key;
        *SCRATCH_PUSH(update->scratch, *list) = key_from(pair.b, pair.a);
    }
}

// By pair, then by time. It is a total order, so that no result depends on the C library's sort.
static int compare_events(const void *first, const void *second) {
    const ContactEvent *a = first;
    const ContactEvent *b = second;
    if (event_key(a) != event_key(b)) return event_key(a) < event_key(b) ? -1 : 1;

    // Of events at one time, bounces and hard ones come first.
    double keys[][2] = {{a->time, b->time},         {b->bounces, a->bounces},
                        {b->impulse, a->impulse},   {b->speed, a->speed},
                        {a->point.x, b->point.x},   {a->point.y, b->point.y},
                        {a->normal.x, b->normal.x}, {a->normal.y, b->normal.y}};
    for (size_t i = 0; i < COUNT_OF(keys); i++)
        if (keys[i][0] != keys[i][1]) return keys[i][0] < keys[i][1] ? -1 : 1;
    return 0;
}

// Walks the open touches and the sorted events together, and updates each pair that is in either.
static void find_changes(TouchUpdate *update, const ContactEvent *events, size_t count) {
    const OpenTouches *touches = &update->world->touches;
    uint32_t place = 0;
    size_t next = 0;
    while (place < touches->count || next < count) {
        // Each touch is taken from its lower side.
        const OpenTouch *touch = place < touches->count ? &touches->items[place] : NULL;
        if (touch && (touch->ended || touch->collider > touch->other)) {
            place++;
            continue;
        }

        uint64_t key = next < count ? event_key(&events[next]) : UINT64_MAX;
        bool was_open = touch && touch_key(touch) <= key;
        if (was_open) {
            key = touch_key(touch);
            place++;
        }

        size_t first = next;
        while (next < count && event_key(&events[next]) == key) next++;
        update_pair(update, key, was_open, next > first ? &events[first] : NULL, next - first);
    }
}

static void sort_keys(PairKeys *keys) {
    if (keys->count > 1) qsort(keys->items, keys->count, sizeof *keys->items, compare_keys);
}

// Drops those that a removal ended, too.
static void remove_closed(OpenTouches *touches, const PairKeys *closed) {
    uint32_t kept = 0;
    size_t next = 0;
    for (uint32_t place = 0; place < touches->count; place++) {
        const OpenTouch *touch = &touches->items[place];
        if (touch->ended) continue;

        if (next < closed->count && closed->items[next] == touch_key(touch))
            next++;
        else
            touches->items[kept++] = *touch;
    }
    touches->count = kept;
}

// Merges from the back, so that no touch is overwritten before it has moved.
static void insert_opened(OpenTouches *touches, const PairKeys *opened) {
    OpenTouch *items = touches->items;
    size_t old = touches->count;
    size_t fresh = opened->count;
    touches->count += (uint32_t)fresh;

    while (fresh > 0) {
        OpenTouch *last = &items[old + fresh - 1];
        if (old > 0 && touch_key(&items[old - 1]) > opened->items[fresh - 1]) {
            *last = items[--old];
        } else {
            Pair pair = pair_from_order(opened->items[--fresh]);
            *last = (OpenTouch){.collider = pair.a, .other = pair.b & NO_INDEX};
        }
    }
}

static bool store_open_touches(TouchUpdate *update) {
    OpenTouches *touches = &update->world->touches;
    OpenTouch *items = pool_fit_array(update->world->heap, touches->items, &touches->capacity,
                                      touches->count + update->opened.count, sizeof *items);
    if (!items) return false;
    touches->items = items;

    sort_keys(&update->closed);
    remove_closed(touches, &update->closed);
    sort_keys(&update->opened);
    insert_opened(touches, &update->opened);
    return true;
}

static int compare_changes(const void *first, const void *second) {
    const TouchChange *a = first;
    const TouchChange *b = second;
    if (a->time != b->time) return a->time < b->time ? -1 : 1;
    return (a->order > b->order) - (a->order < b->order);
}

static void describe_hit(Touch *touch, const ContactEvent *event) {
    double side = touch->a.body.index == event->body ? 1 : -1;
    touch->begins = true;
    touch->point = event->point;
    touch->normal = vec2_scale(event->normal, side);
    touch->speed = event->speed;
    touch->impulse = saturate(event->impulse, PHYSICS_MAX_MASS * PHYSICS_MAX_SPEED);
    touch->time = event->time;
}

static void queue_changes(TouchUpdate *update) {
    Workspace *workspace = update->world->workspace;
    workspace->openings.count = 0;
    size_t count = update->changes.count;
    if (count == 0) return;

    qsort(update->changes.items, count, sizeof(TouchChange), compare_changes);
    uint32_t *places = SCRATCH_ARRAY(update->scratch, uint32_t, count); // in the queue, by order
    for (size_t i = 0; i < count; i++) {
        const TouchChange *change = &update->changes.items[i];
        uint32_t place = (uint32_t)workspace->queue.count;
        places[change->order] = place;

        QueuedTouch queued = {.touch = touch_between(update->world, change->pair), .hit = NO_INDEX};
        if (change->event)
            describe_hit(&queued.touch, change->event);
        else if (change->hit != NO_INDEX)
            queued.hit = places[change->hit];
        *ARRAY_PUSH(workspace->queue) = queued;

        if (change->stays_open)
            *ARRAY_PUSH(workspace->openings) = (TouchOpening){.pair = change->pair, .hit = place};
    }

    if (workspace->openings.count > 1)
        qsort(workspace->openings.items, workspace->openings.count, sizeof(TouchOpening),
              compare_keys);
}

bool touch_update(World *world, ContactEvent *events, size_t count) {
    if (count == 0 && world->touches.count == 0) return true;

    TouchUpdate update = {.world = world, .scratch = &workspace_of(world)->scratch};
    workspace_index_walls(world);
    for (size_t i = 0; i < count; i++) events[i].other = world_whole(world, events[i].other);
    if (count > 1) qsort(events, count, sizeof *events, compare_events);
    find_changes(&update, events, count);

    if (!store_open_touches(&update)) return false;
    queue_changes(&update);
    return true;
}
