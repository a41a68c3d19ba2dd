#include "physics/navigation/navigator.h"

#include "physics/navigation/clearance.h"
#include "physics/world/piece.h"
#include "physics/world/workspace.h"

#include <stdlib.h>

static const Box NOWHERE = {{NEVER, NEVER}, {-NEVER, -NEVER}};

Navigator *navigator_create(void) {
    Navigator *navigator = memory_zeroed(sizeof *navigator);
    navigator->version = 1;
    return navigator;
}

void navigator_destroy(Navigator *navigator) {
    if (!navigator) return;

    for (int i = 0; i < NAVIGATION_CACHED_GRIDS; i++) lattice_free(&navigator->lattices[i]);
    for (int i = 0; i < NAVIGATION_CACHED_FLOWS; i++) {
        search_free_tree(&navigator->flows[i].tree);
        free(navigator->flows[i].aims.items);
    }
    search_free_queue(&navigator->queue);
    search_free_tree(&navigator->tree);
    free(navigator->walls.items);
    free(navigator->points.items);
    free(navigator);
}

static uint64_t hash_wall(const World *world, uint32_t index) {
    if (index >= world->walls.limit) return 0;
    const Wall *wall = world_wall(world, index);
    if (!clearance_heeds(wall) || piece_count(wall) == 0) return 0;

    const WallDef *def = &wall->def;
    double numbers[] = {def->position.x, def->position.y, def->angle, def->radius, wall->shape};
    Hasher hasher = {0};
    hash_bytes(&hasher, numbers, sizeof numbers);
    hash_bytes(&hasher, wall->points, wall->point_count * sizeof *wall->points);
    return hasher.value | 1;
}

static Box box_of_wall(const World *world, uint32_t index) {
    const Wall *wall = world_wall(world, index);
    if (wall->shape == WALL_BOUNDS) return world->bounds_box;

    Box box = NOWHERE;
    for (uint32_t piece = 0; piece < piece_count(wall); piece++)
        box = box_union(box, piece_box(wall, piece, 0));
    return box;
}

static void forget(Navigator *navigator, const WallPrint *print) {
    for (int i = 0; print->hash && i < NAVIGATION_CACHED_GRIDS; i++)
        if (navigator->lattices[i].cells) lattice_forget(&navigator->lattices[i], print->box);
}

// Compares every wall with its print, so that a change costs only the cells around it.
static void follow_walls(Navigator *navigator, const World *world) {
    while (navigator->walls.count < world->walls.limit)
        *ARRAY_PUSH(navigator->walls) = (WallPrint){0};

    uint64_t version = navigator->version;
    Box all = NOWHERE;
    for (uint32_t index = 0; index < navigator->walls.count; index++) {
        WallPrint *print = &navigator->walls.items[index];
        uint64_t hash = hash_wall(world, index);
        if (hash != print->hash) {
            forget(navigator, print);
            *print = (WallPrint){.hash = hash, .box = hash ? box_of_wall(world, index) : NOWHERE};
            forget(navigator, print);
            navigator->version = version + 1;
        }
        if (hash) all = box_union(all, print->box);
    }

    // The bounds are solid all the way out, so cells beyond their box change with them too.
    bool is_bounded = world->bounds != NO_INDEX && navigator->walls.items[world->bounds].hash;
    if (is_bounded) all = world->bounds_box;
    if (all.low.x > all.high.x) all = (Box){{0, 0}, {0, 0}};
    if (is_bounded != navigator->is_bounded)
        forget(navigator, &(WallPrint){1, box_union(all, navigator->box)});
    navigator->is_bounded = is_bounded;
    navigator->box = all;

    for (int i = 0; i < NAVIGATION_CACHED_GRIDS; i++)
        if (navigator->lattices[i].cells) lattice_fit(&navigator->lattices[i], all);
}

Lattice *navigator_lattice(Navigator *navigator, const World *world, const NavigationDef *def) {
    workspace_index_walls(world);
    if (navigator->wall_changes != world->workspace->wall_changes) {
        navigator->wall_changes = world->workspace->wall_changes;
        follow_walls(navigator, world);
    }

    // Take the one that matches, or else the one that was used longest ago.
    int chosen = 0;
    for (int i = 0; i < NAVIGATION_CACHED_GRIDS; i++) {
        bool matches = navigation_same_def(&navigator->lattices[i].def, def);
        if (matches || navigator->lattice_uses[i] < navigator->lattice_uses[chosen]) chosen = i;
        if (matches) break;
    }

    Lattice *lattice = &navigator->lattices[chosen];
    if (!navigation_same_def(&lattice->def, def)) {
        lattice_free(lattice);
        lattice->def = *def;
        lattice_fit(lattice, navigator->box);
    }
    lattice->world = world;
    navigator->lattice_uses[chosen] = ++navigator->uses;
    return lattice;
}
