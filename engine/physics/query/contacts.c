// What a body touches now.
#include "physics/world/faces.h"
#include "physics/world/wall_manifolds.h"
#include "physics/world/workspace.h"

#include <stdlib.h>

typedef struct ContactSearch {
    const World *world;
    uint32_t index;
    const Body *body;
} ContactSearch;

static void add_contact(const ContactSearch *search, uint32_t collider, uint32_t pieces,
                        Contact contact) {
    if (world_hides(search->world, collider)) return;
    contact.other = world_collider(search->world, collider);
    *ARRAY_PUSH(search->world->workspace->found_matches) = (ContactMatch){
        .serial = world_serial(search->world, collider), .pieces = pieces, .contact = contact};
}

static void add_manifold(const ContactSearch *search, uint32_t collider, uint32_t pieces,
                         const Manifold *manifold) {
    double flat = TOUCH_GAP * rigid_thickness(search->world, search->index);
    Contact contact = {.point = manifold_point(manifold, flat),
                       .normal = manifold->normal,
                       .depth = greater(-manifold->distance, 0)};
    add_contact(search, collider, pieces, contact);
}

static void add_face(const ContactSearch *search, const Face *face) {
    Contact contact = {.point = face->point,
                       .normal = face->normal,
                       .depth = greater(search->body->radius - face->distance, 0)};
    add_contact(search, COLLIDER_WALL | face->wall, face->piece, contact);
}

// `share` is the widest gap, of the smaller radius.
static void measure_discs(const ContactSearch *search, uint32_t index, double share) {
    const Body *body = search->body;
    const Body *other = &search->world->bodies[index];
    Vec2 offset = vec2_sub(body->position, other->position);
    double distance = vec2_length(offset);
    if (distance - body->radius - other->radius >= share * lesser(body->radius, other->radius))
        return;

    // Two bodies at one point still get opposite normals.
    Vec2 fallback = {search->index < index ? -1 : 1, 0};
    double depth = body->radius + other->radius - distance;
    Contact contact = {.normal = distance > 0 ? vec2_normalized(offset) : fallback,
                       .depth = greater(depth, 0)};
    contact.point = vec2_add_scaled(other->position, contact.normal, other->radius - depth / 2);
    add_contact(search, index, 0, contact);
}

static void visit_body(Probe *probe, uint32_t index, uint32_t part) {
    const ContactSearch *search = probe->context;
    uint32_t own = search->body->flags;
    uint32_t other = search->world->bodies[index].flags;
    bool senses = own & BODY_SENSOR;
    if (index == search->index || (!senses && (other & BODY_SENSOR))) return;
    if (!rules_bodies_meet(search->world, search->index, index, own, other)) return;

    double share = senses ? 0 : PARTING_GAP;
    Manifold manifold;
    if (!((own | other) & BODY_SHAPED))
        measure_discs(search, index, share);
    else if (rigid_nearest(search->world, search->index, index, share, &manifold))
        add_manifold(search, index, part, &manifold);
}

static void visit_sensed_wall(Probe *probe, uint32_t wall, uint32_t piece) {
    const ContactSearch *search = probe->context;
    const World *world = search->world;
    if (!rules_meets_wall(world, search->index, world_wall(world, wall))) return;

    if (search->body->flags & BODY_SHAPED) {
        PieceStorage storage;
        MovingConvex convex = piece_convex(world_wall(world, wall), piece, 0, &storage);
        Solid solid = rigid_solid(world, search->index);
        Manifold manifold;
        if (solid_nearest(&solid, &convex, 0, &manifold))
            add_manifold(search, COLLIDER_WALL | wall, piece, &manifold);
        return;
    }

    Face face = piece_face(world, wall, piece, search->body->position, 0);
    if (face.distance < search->body->radius) add_face(search, &face);
}

static void find_blocking_walls(const ContactSearch *search) {
    const World *world = search->world;
    double range = PARTING_GAP * rigid_thickness(world, search->index);
    if (search->body->flags & BODY_SHAPED) {
        WallManifold found[MAX_WALL_MANIFOLDS];
        Solid solid = rigid_solid(world, search->index);
        size_t count = wall_manifolds_near(world, search->index, &solid, 0, range, found);
        for (size_t i = 0; i < count; i++)
            add_manifold(search, COLLIDER_WALL | found[i].wall,
                         manifold_pieces(found[i].own_piece, found[i].piece), &found[i].manifold);
        return;
    }

    Face faces[MAX_FACES];
    size_t count = faces_near(world, search->index, search->body->position, 0, range, faces);
    for (size_t i = 0; i < count; i++) add_face(search, &faces[i]);
}

static int compare_matches(const void *first, const void *second) {
    const ContactMatch *a = first;
    const ContactMatch *b = second;
    if (a->serial != b->serial) return a->serial < b->serial ? -1 : 1;
    return (a->pieces > b->pieces) - (a->pieces < b->pieces);
}

const Contact *query_contacts(const World *world, BodyId body, size_t *count) {
    Workspace *workspace = workspace_of(world);
    workspace->found_matches.count = 0;

    const Body *state = world_body(world, body);
    ContactSearch search = {.world = world, .index = body.index, .body = state};
    Probe probe = {.box = box_around(state->position, state->radius * (1 + PARTING_GAP)),
                   .visit = visit_body,
                   .context = &search};
    workspace_search_bodies(world, &probe);

    workspace_index_walls(world);
    probe.visit = visit_sensed_wall;
    if (state->flags & BODY_SENSOR)
        workspace_search_walls(world, &probe);
    else if (!(state->flags & BODY_FIXED))
        find_blocking_walls(&search);

    *count = workspace->found_matches.count;
    if (*count > 1)
        qsort(workspace->found_matches.items, *count, sizeof(ContactMatch), compare_matches);
    ARRAY_RESERVE(workspace->found_contacts, *count);
    for (size_t i = 0; i < *count; i++)
        workspace->found_contacts.items[i] = workspace->found_matches.items[i].contact;
    return workspace->found_contacts.items;
}
