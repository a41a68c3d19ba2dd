// Creates, changes and removes walls.
#include "physics/core/polygon.h"
#include "physics/shape.h"
#include "physics/world/touch.h"
#include "physics/world/workspace.h"

#include <stdlib.h>
#include <string.h>

static Wall *live_wall(const World *world, WallId wall) {
    assert(wall_alive(world, wall));
    return world_wall(world, wall.index);
}

WallDef wall_defaults(void) {
    return (WallDef){.friction = 0.4};
}

// The bounds keep their place, and never move or turn.
static void define_bounds(World *world, Wall *wall, const WallDef *def) {
    Vec2 position = wall->def.position;
    wall->def = *def;
    wall->def.position = position;
    wall->def.velocity = (Vec2){0, 0};
    wall->def.angle = wall->def.spin = 0;
    wall->def.one_way = false;

    Box box = {vec2_add(position, wall->points[0]), vec2_add(position, wall->points[2])};
    if (world->bounds != NO_INDEX && wall != world_wall(world, world->bounds)) return;
    world->bounds_box = box_grown(box, -def->radius);
}

static uint64_t bit_of(uint32_t index) {
    return UINT64_C(1) << index % 64;
}

static void define(World *world, uint32_t index, const WallDef *def) {
    assert(def->radius >= 0 && def->layer >= 0 && def->layer < PHYSICS_LAYERS);
    Wall *wall = world_wall(world, index);
    if (wall->shape == WALL_BOUNDS)
        define_bounds(world, wall, def);
    else
        wall->def = *def;
    wall->rotation = maths_direction(wall->def.angle);

    wall->changed = world->supports_changed = true;
    if (index / 64 < world->part_words) world->part_bits[index / 64].settled &= ~bit_of(index);
    workspace_reindex_wall(world, index, 0);
}

// As wall_create, given all four corners of a box.
static WallId add_wall(World *world, const WallDef *def, WallShape shape, const Vec2 *points,
                       size_t count) {
    assert(count > 0);
    if (count > PHYSICS_MAX_WALL_POINTS || world->walls.count >= PHYSICS_MAX_WALLS)
        return (WallId){0};

    Vec2 *local = heap_alloc(world->heap, count * sizeof *local);
    uint32_t index = local ? pool_take(&world->walls, world->heap, sizeof(Wall)) : NO_INDEX;
    if (index == NO_INDEX) {
        heap_free(world->heap, local, count * sizeof *local);
        return (WallId){0};
    }
    for (size_t i = 0; i < count; i++) local[i] = vec2_sub(points[i], def->position);

    // Nothing can fail from here on, so the old bounds may go.
    if (shape == WALL_BOUNDS) {
        wall_remove(world, wall_bounds(world));
        world->bounds = index;
    }

    Wall *wall = world_wall(world, index);
    wall->slot.serial = ++world->last_serial;
    wall->shape = shape;
    wall->whole = index;
    wall->is_compound = false;
    wall->shown_despite = 0;
    wall->points = local;
    wall->point_count = (uint32_t)count;
    wall->def.position = wall->previous_position = wall->stepped_position = def->position;
    define(world, index, def);
    wall->previous_angle = wall->stepped_angle = wall->def.angle;
    return (WallId){index, wall->slot.generation};
}

WallId wall_create(World *world, const WallDef *def, WallShape shape, const Vec2 *points,
                   size_t count) {
    if (shape != WALL_BOX && shape != WALL_BOUNDS)
        return add_wall(world, def, shape, points, count);

    assert(count == 2);
    Vec2 low = points[0];
    Vec2 high = points[1];
    Vec2 corners[] = {low, {high.x, low.y}, high, {low.x, high.y}};
    return add_wall(world, def, shape, corners, COUNT_OF(corners));
}

WallId wall_create_compound(World *world, const WallDef *def) {
    WallId compound = add_wall(world, def, WALL_CHAIN, &def->position, 1);
    if (!compound.generation) return compound;

    world_wall(world, compound.index)->is_compound = true;
    workspace_reindex_wall(world, compound.index, 0);
    return compound;
}

// Leaves a bit for the next wall, and a clear one after it at which wall_skip_parts stops.
static bool fit_part_bits(World *world) {
    uint32_t had = world->part_words;
    if (had > (world->walls.limit + 1) / 64) return true;

    uint32_t words = world->walls.limit / 32 + 2;
    PartBits *bits =
        heap_resize(world->heap, world->part_bits, had * sizeof *bits, words * sizeof *bits);
    if (!bits) return false;

    memset(bits + had, 0, (words - had) * sizeof *bits);
    world->part_bits = bits;
    world->part_words = words;
    return true;
}

WallId wall_create_part(World *world, WallId compound, WallShape shape, const Vec2 *points,
                        size_t count) {
    WallDef def = live_wall(world, compound)->def;
    WallId part =
        fit_part_bits(world) ? wall_create(world, &def, shape, points, count) : (WallId){0};
    if (!part.generation) return part;

    world_wall(world, part.index)->whole = compound.index;
    world->part_bits[part.index / 64].parts |= bit_of(part.index);
    return part;
}

bool wall_cut_polygon(const Vec2 *points, size_t count, CornersVisitor *visit, void *context) {
    _Static_assert((int)WALL_MAX_CORNERS == CONVEX_MAX_POINTS, "a convex wall is one Convex");
    if (count > SHAPE_MAX_POINTS) return false;

    Vec2 tidy[SHAPE_MAX_POINTS];
    memcpy(tidy, points, count * sizeof *points);
    Failure ignored;
    PolygonPieces found = {0};
    bool is_cut = polygon_tidy(tidy, &count, &ignored) && polygon_decompose(tidy, count, &found);

    // The visitor may leave by an error, so nothing is left to free by then.
    PolygonPiece pieces[SHAPE_MAX_POINTS];
    size_t piece_count = is_cut ? found.count : 0;
    for (size_t i = 0; i < piece_count; i++) pieces[i] = found.items[i];
    free(found.items);

    for (const PolygonPiece *piece = pieces; piece < pieces + piece_count; piece++) {
        Vec2 corners[WALL_MAX_CORNERS];
        for (uint32_t i = 0; i < piece->count; i++) corners[i] = tidy[piece->corners[i]];
        visit(context, corners, piece->count);
    }
    return is_cut;
}

WallId wall_whole(const World *world, WallId wall) {
    return wall_at_index(world, live_wall(world, wall)->whole);
}

static uint32_t skip_parts(const World *world, uint32_t index, bool only_settled) {
    while (index / 64 < world->part_words) {
        PartBits bits = world->part_bits[index / 64];
        uint64_t others = ~(only_settled ? bits.settled : bits.parts) >> index % 64;
        if (others) return index + (uint32_t)__builtin_ctzll(others);
        index += 64 - index % 64;
    }
    return index;
}

uint32_t wall_skip_parts(const World *world, uint32_t index) {
    return skip_parts(world, index, false);
}

uint32_t wall_skip_settled(const World *world, uint32_t index) {
    return skip_parts(world, index, true);
}

void wall_remove(World *world, WallId wall) {
    if (!wall_alive(world, wall)) return;
    touch_end_all(world, COLLIDER_WALL | wall.index);

    Wall *state = world_wall(world, wall.index);
    heap_free(world->heap, state->points, state->point_count * sizeof *state->points);
    state->changed = world->supports_changed = true;
    if (world->bounds == wall.index) world->bounds = NO_INDEX;
    if (state->whole != wall.index) {
        PartBits *bits = &world->part_bits[wall.index / 64];
        bits->parts &= ~bit_of(wall.index);
        bits->settled &= ~bit_of(wall.index);
    }

    pool_release(&world->walls, wall.index, sizeof *state);
    workspace_reindex_wall(world, wall.index, 0);
}

bool wall_alive(const World *world, WallId wall) {
    return wall.generation && wall_at_index(world, wall.index).generation == wall.generation;
}

uint64_t wall_serial(const World *world, WallId wall) {
    return live_wall(world, wall)->slot.serial;
}

WallDef wall_read(const World *world, WallId wall) {
    return live_wall(world, wall)->def;
}

static bool same_def(const WallDef *a, const WallDef *b) {
    return vec2_equal(a->position, b->position) && a->angle == b->angle &&
           vec2_equal(a->velocity, b->velocity) && a->spin == b->spin && a->radius == b->radius &&
           a->bounce == b->bounce && a->friction == b->friction && a->layer == b->layer &&
           a->one_way == b->one_way && a->sensor == b->sensor && a->reports == b->reports;
}

void wall_write(World *world, WallId wall, const WallDef *def) {
    if (same_def(&live_wall(world, wall)->def, def)) return;
    if (world->is_gliding) glide_note(world, (Collider){.wall = wall});
    define(world, wall.index, def);
    if (!world_wall(world, wall.index)->is_compound) return;

    for (uint32_t index = 0; index < world->walls.limit; index++) {
        const Wall *part = world_wall(world, index);
        if (slot_in_use(&part->slot) && part->whole == wall.index) define(world, index, def);
    }
}

WallId wall_bounds(const World *world) {
    return wall_at_index(world, world->bounds);
}

void wall_use_bounds(World *world, WallId bounds) {
    world->bounds = bounds.generation ? bounds.index : NO_INDEX;
    if (!bounds.generation) return;

    Wall *wall = live_wall(world, bounds);
    WallDef def = wall->def;
    define_bounds(world, wall, &def);
}

bool wall_reshape(World *world, WallId wall, WallId model, Vec2 position) {
    Wall *state = live_wall(world, wall);
    const Wall *source = live_wall(world, model);
    assert((state->shape == WALL_BOUNDS) == (source->shape == WALL_BOUNDS));
    Vec2 *points = heap_alloc(world->heap, source->point_count * sizeof *points);
    if (!points) return false;

    for (uint32_t i = 0; i < source->point_count; i++) points[i] = source->points[i];
    heap_free(world->heap, state->points, state->point_count * sizeof *points);
    state->points = points;
    state->point_count = source->point_count;
    state->shape = source->shape;
    state->def.position = state->previous_position = state->stepped_position = position;

    WallDef def = state->def;
    define(world, wall.index, &def);
    return true;
}

WallGeometry wall_geometry(const World *world, WallId wall) {
    const Wall *state = live_wall(world, wall);
    return (WallGeometry){.shape = state->shape,
                          .points = state->points,
                          .count = state->point_count,
                          .position = state->def.position,
                          .previous_position = state->previous_position,
                          .angle = state->def.angle,
                          .previous_angle = state->previous_angle,
                          .radius = state->def.radius};
}

uint32_t wall_count(const World *world) {
    return world->walls.count;
}

uint32_t wall_index_limit(const World *world) {
    return world->walls.limit;
}

WallId wall_at_index(const World *world, uint32_t index) {
    uint32_t generation = pool_generation(&world->walls, index, sizeof(Wall));
    return (WallId){generation ? index : 0, generation};
}
