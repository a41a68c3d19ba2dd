#include "sim/maps/maps.h"

#include "script/inspect.h"
#include "script/table.h"
#include "sim/entities/walls.h"
#include "sim/maps/cells.h"
#include "sim/maps/collision.h"
#include "sim/maps/objects.h"
#include "sim/maps/plan.h"
#include "sim/media/canvas.h"
#include "sim/media/sprite.h"

#include <string.h>

static void describe(const void *object, Buffer *text) {
    const LiveMap *map = object;
    buffer_printf(text, "%smap #%llu", map->alive ? "" : "removed ",
                  (unsigned long long)map->serial);
}

static void hash(const void *object, Hasher *hasher) {
    const LiveMap *map = object;
    hash_integer(hasher, map->serial);
    hash_integer(hasher, map->set_sum);
}

const ObjectType MAP_TYPE = {
    .name = "map",
    .size = sizeof(LiveMap),
    .user_values = MAP_VALUES,
    .describe = describe,
    .hash = hash,
};

// Makes the wall that is the user value `which` of the map at `index`.
static WallId make_wall(lua_State *lua, int index, int which) {
    World *world = world_of(lua);
    WallObject *wall = part_new(lua, &WALL_TYPE, WALL_COLOR);
    wall->def = wall_defaults();
    wall->def.one_way = which == MAP_ONE_WAY;
    wall->is_of_map = true;
    wall->id = wall_create_compound(world, &wall->def);
    if (!wall->id.generation) script_stop_for_memory(lua);

    // It belongs to the map, and so is none of the layout's things.
    LayoutState *layout = &game_of(lua)->layout;
    bool was_noting = layout->is_noting;
    layout->is_noting = false;
    part_enter(lua, -1, SLOT_WALLS, wall->id.index, wall_serial(world, wall->id));
    layout->is_noting = was_noting;
    wall->part.visible = wall->part.from_layout = false;

    int object = lua_gettop(lua);
    lua_pushliteral(lua, "map");
    lua_pushvalue(lua, index);
    entity_set_own(lua, object);
    lua_setiuservalue(lua, index, which);
    return wall->id;
}

// Pushes a map that has no plan yet.
static LiveMap *push_new(lua_State *lua, const MapPlan *plan) {
    LiveMap *map = object_new(lua, &MAP_TYPE);
    int index = lua_gettop(lua);
    map->solid = make_wall(lua, index, MAP_SOLID);
    map->one_way = make_wall(lua, index, MAP_ONE_WAY);
    map->serial = wall_serial(world_of(lua), map->solid);
    map->corner = plan->data->corner;
    map->alive = true;
    map->from_layout = game_of(lua)->layout.is_running;

    slot_push(lua, SLOT_MAPS);
    lua_pushvalue(lua, index);
    table_append(lua, index + 1);
    lua_pop(lua, 1);
    return map;
}

// Pushes the live map at that place in the list, from 1. Past its end, pushes nil and returns NULL.
static LiveMap *push_listed(lua_State *lua, lua_Integer place) {
    slot_get_at(lua, SLOT_MAPS, (uint32_t)place - 1);
    return lua_touserdata(lua, -1);
}

// Pushes the first map of the last layout that has the same source as a plan, or pushes nothing.
static LiveMap *push_unclaimed(lua_State *lua, int plan) {
    LiveMap *map;
    for (lua_Integer place = 1; (map = push_listed(lua, place)); place++, lua_pop(lua, 1)) {
        lua_getiuservalue(lua, -1, MAP_PLAN);
        bool fits = map->is_unclaimed && plan_path(lua, -1) == plan_path(lua, plan);
        lua_pop(lua, 1);
        if (fits) return map;
    }
    lua_pop(lua, 1);
    return NULL;
}

static bool builds_the_same(const MapPlan *a, const MapPlan *b) {
    bool same_level = a->text_key ? a->text_key == b->text_key : a->data == b->data;
    return same_level && vec2_equal(a->pos, b->pos) &&
           plan_role_count(a->data) == plan_role_count(b->data) &&
           memcmp(a->roles, b->roles, plan_role_count(a->data)) == 0;
}

// Pops a plan, which the map at `index` then follows. Without `keeps_sets`, its cells start afresh.
static void take_plan(lua_State *lua, int index, bool keeps_sets) {
    LiveMap *map = lua_touserdata(lua, index);
    LiveMap old = *map;
    map->plan = lua_touserdata(lua, -1);

    bool has_same_data = old.plan && old.plan->data == map->plan->data;
    if (!old.plan || !keeps_sets || !builds_the_same(map->plan, old.plan)) {
        map->chunks = NULL;
        map->object_parts = (WallParts){0};
        map->set_sum = 0;
        if (old.plan && keeps_sets) cells_carry_over(lua, map, &old);
        collision_rebuild(lua, map, &old);
        cells_free(sim_of(lua)->heap, &old);
    }
    lua_setiuservalue(lua, index, MAP_PLAN);

    if (has_same_data) return;
    lua_pushnil(lua);
    lua_setiuservalue(lua, index, MAP_PROPERTIES);
}

void maps_make(lua_State *lua) {
    int index = lua_gettop(lua);
    LiveMap *map = game_of(lua)->layout.is_running ? push_unclaimed(lua, index) : NULL;
    if (!map) map = push_new(lua, lua_touserdata(lua, index));
    lua_insert(lua, index);

    // A layout that sets cells is about to set them again.
    bool keeps_sets = map->layout_sets == 0;
    map->layout_sets = 0;
    map->is_unclaimed = false;
    if (!map->alive) {
        lua_pop(lua, 1);
        return;
    }

    take_plan(lua, index, keeps_sets);
    query_show_compound(world_of(lua), map->solid);
    query_show_compound(world_of(lua), map->one_way);
    map_objects_spawn(lua, index);
}

static void unlist(lua_State *lua, const LiveMap *map) {
    lua_Integer place = 1;
    for (; push_listed(lua, place) != map; place++) lua_pop(lua, 1);
    lua_pop(lua, 1);

    for (bool has_next = true; has_next; place++) {
        has_next = push_listed(lua, place + 1) != NULL;
        slot_set_at(lua, SLOT_MAPS, (uint32_t)place - 1);
    }
}

// All but its bodies.
static void dismantle(lua_State *lua, int index) {
    LiveMap *map = lua_touserdata(lua, index);
    map->alive = false;
    collision_rebuild(lua, NULL, map);
    cells_free(sim_of(lua)->heap, map);

    for (int which = MAP_SOLID; which <= MAP_ONE_WAY; which++) {
        lua_getiuservalue(lua, index, which);
        walls_remove(lua, -1);
        lua_pop(lua, 1);
    }
}

void maps_remove(lua_State *lua, int index) {
    index = lua_absindex(lua, index);
    const LiveMap *map = lua_touserdata(lua, index);
    if (!map->alive) return;

    // One that play takes from the layout stays listed, so that an edit does not bring it back.
    if (!map->from_layout || game_of(lua)->layout.is_running) unlist(lua, map);
    dismantle(lua, index);
    map_objects_remove(lua, index);
}

void maps_set_cell(lua_State *lua, LiveMap *map, uint32_t layer, int column, int row,
                   uint32_t cell) {
    if (map->from_layout && game_of(lua)->layout.is_running) {
        const uint64_t numbers[] = {map->layout_sets, layer, (uint64_t)column, (uint64_t)row, cell};
        map->layout_sets = hash_of(numbers, sizeof numbers) | 1;
    }

    uint32_t before = cells_get(map, layer, column, row);
    if (before == cell) return;
    cells_store(lua, map, layer, column, row, cell);
    collision_follow_cell(lua, map, layer, column, row, before);
}

void maps_update(lua_State *lua) {
    plan_update_files(lua);

    int top = lua_gettop(lua);
    const LiveMap *map;
    for (lua_Integer place = 1; (map = push_listed(lua, place)); place++, lua_settop(lua, top)) {
        LiveMap old = *map;
        lua_getiuservalue(lua, top + 1, MAP_PLAN);
        if (!map->alive || !plan_push_successor(lua, top + 2)) continue;

        take_plan(lua, top + 1, true);
        if (!map->from_layout) map_objects_follow(lua, top + 1, &old);
    }
    lua_settop(lua, top);
}

void maps_begin_layout(lua_State *lua, bool is_edit) {
    LiveMap *map;
    for (lua_Integer place = 1; (map = push_listed(lua, place)); lua_pop(lua, 1)) {
        map->is_unclaimed = map->from_layout;
        if (map->alive || is_edit)
            place++;
        else
            unlist(lua, map);
    }
    lua_pop(lua, 1);
}

void maps_end_layout(lua_State *lua) {
    const LiveMap *map;
    for (lua_Integer place = 1; (map = push_listed(lua, place)); lua_pop(lua, 1)) {
        if (!map->is_unclaimed) {
            place++;
            continue;
        }
        unlist(lua, map);
        dismantle(lua, lua_gettop(lua));
    }
    lua_pop(lua, 1);
}

// A sprite's own hash leaves out what is on its canvas. The legend's sprites are on top of the
// stack.
static void fingerprint_canvases(lua_State *lua, const MapData *data, Hasher *hasher) {
    for (uint32_t i = 0; i < data->tile_count; i++, lua_pop(lua, 1)) {
        lua_rawgeti(lua, -1, data->tiles[i].id);
        const Sprite *sprite = lua_touserdata(lua, -1);
        if (sprite && sprite->canvas) CANVAS_TYPE.hash(sprite->canvas, hasher);
    }
}

// The map is on top of the stack.
static void fingerprint_map(lua_State *lua, const LiveMap *map, Hasher *hasher) {
    int index = lua_gettop(lua);
    const MapPlan *plan = map->plan;
    const double numbers[] = {plan->pos.x, plan->pos.y, plan->z, plan->pixel_art, plan->background};
    hash_bytes(hasher, numbers, sizeof numbers);
    hash_integer(hasher, plan->text_key);
    hash_integer(hasher, map->layout_sets);
    if (plan->text_key) hash_bytes(hasher, plan->roles, plan_role_count(plan->data));

    lua_getiuservalue(lua, index, MAP_PLAN);
    hash_integer(hasher, (uintptr_t)plan_path(lua, index + 1));
    lua_getiuservalue(lua, index + 1, plan->text_key ? PLAN_SPRITES : PLAN_NAMES);
    script_fingerprint(lua, -1, 2, hasher);
    if (plan->text_key) fingerprint_canvases(lua, plan->data, hasher);

    for (int which = MAP_SOLID; which <= MAP_ONE_WAY; which++) {
        lua_getiuservalue(lua, index, which);
        entity_push_all(lua, -1);
        lua_pushnil(lua);
        lua_setfield(lua, -2, "map");
        script_fingerprint(lua, -1, 2, hasher);
    }
    lua_settop(lua, index);
}

uint64_t maps_fingerprint(lua_State *lua) {
    Hasher hasher = {0};
    const LiveMap *map;
    for (lua_Integer place = 1; (map = push_listed(lua, place)); place++, lua_pop(lua, 1))
        if (map->from_layout) fingerprint_map(lua, map, &hasher);
    lua_pop(lua, 1);
    return hasher.value;
}

void maps_find_grid(lua_State *lua, Vec2 *corner, double *side) {
    const LiveMap *map;
    for (lua_Integer place = 1; (map = push_listed(lua, place)) && !map->alive; place++)
        lua_pop(lua, 1);
    lua_pop(lua, 1);
    if (!map || !map->plan) return;

    *corner = live_map_origin(map);
    *side = fmin(map->plan->data->cell_size.x, map->plan->data->cell_size.y);
}
