// The world's questions: lists, counts, points, circles and casts.
#include "sim/bind_vec.h"
#include "sim/bindings.h"
#include "sim/bodies.h"
#include "sim/check.h"
#include "sim/parts.h"
#include "sim/touches.h"

enum { FIND_SPACE_TRIES = 1000 };

typedef struct Filter {
    lua_State *lua;
    bool any_kind;
    const KindUse *kind; // NULL, without any_kind, for a kind that has no bodies
    bool any_layer;
    int layer;
    bool sensors;
    bool ghosts; // bodies that are not solid
    int ignored; // stack index of a set of bodies, walls, kinds and layer numbers, or 0
    double radius;
} Filter;

static const KindUse *check_kind(lua_State *lua, int index, const char *what) {
    if (!kind_test(lua, index)) check_fail_value(lua, index, what, "a kind");
    index = lua_absindex(lua, index);
    slot_push(lua, SLOT_KINDS);
    lua_pushvalue(lua, index);
    lua_rawget(lua, -2);
    const KindUse *use = lua_touserdata(lua, -1);
    lua_pop(lua, 2);
    return use;
}

// Replaces the value on top, one thing to ignore or a list of them, with a set.
static int make_ignored_set(lua_State *lua) {
    int given = lua_gettop(lua);
    bool is_list = lua_istable(lua, given) && !kind_test(lua, given);
    lua_newtable(lua);
    for (lua_Unsigned i = 1, count = is_list ? lua_rawlen(lua, given) : 1; i <= count; i++) {
        if (is_list)
            lua_rawgeti(lua, given, (lua_Integer)i);
        else
            lua_pushvalue(lua, given);
        if (lua_type(lua, -1) == LUA_TSTRING) {
            lua_pushinteger(lua, layer_find(lua, -1, "a layer"));
            lua_remove(lua, -2);
        } else if (!object_test(lua, -1, &BODY_TYPE) && !object_test(lua, -1, &WALL_TYPE) &&
                   !kind_test(lua, -1)) {
            check_fail_value(lua, -1, "ignore",
                             "a body, a wall, a kind, a layer's name or a list of those");
        }
        lua_pushboolean(lua, true);
        lua_rawset(lua, given + 1);
    }
    lua_remove(lua, given);
    return given;
}

static Filter check_filter(lua_State *lua, int index, bool is_cast) {
    static const char *const OPTIONS[] = {"radius", "kind", "layer", "ignore", "sensors", NULL};
    Filter filter = {
        .lua = lua, .any_kind = true, .any_layer = true, .sensors = !is_cast, .ghosts = !is_cast};
    lua_settop(lua, index);
    if (kind_test(lua, index)) {
        lua_pushvalue(lua, index);
    } else if (!check_options(lua, index, is_cast ? OPTIONS : OPTIONS + 1)) {
        return filter;
    } else {
        filter.radius = check_option_range(lua, index, "radius", 0, PHYSICS_MAX_RADIUS, 0);
        filter.sensors = check_option_boolean(lua, index, "sensors", filter.sensors);
        filter.any_layer = !check_option(lua, index, "layer");
        if (!filter.any_layer) filter.layer = layer_find(lua, -1, "layer");
        if (check_option(lua, index, "ignore")) filter.ignored = make_ignored_set(lua);
        if (!check_option(lua, index, "kind")) return filter;
    }
    filter.any_kind = false;
    filter.kind = check_kind(lua, -1, "kind");
    return filter;
}

// Pops a key.
static bool is_ignored(const Filter *filter) {
    bool found = lua_rawget(filter->lua, filter->ignored) != LUA_TNIL;
    lua_pop(filter->lua, 1);
    return found;
}

// Called from inside the physics, so it only reads: nothing here can allocate or raise.
static bool accept(void *context, Thing thing) {
    const Filter *filter = context;
    lua_State *lua = filter->lua;
    const World *world = world_of(lua);
    int layer = 0;
    if (thing.body.generation) {
        if (!filter->sensors && body_flag(world, thing.body, BODY_SENSOR)) return false;
        if (!filter->ghosts && !body_flag(world, thing.body, BODY_SOLID)) return false;
        layer = body_layer(world, thing.body);
    } else {
        WallDef def = wall_read(world, thing.wall);
        if (!filter->any_kind || (def.sensor && !filter->sensors)) return false;
        layer = def.layer;
    }
    if (!filter->any_layer && layer != filter->layer) return false;
    if (filter->any_kind && !filter->ignored) return true;

    touches_push_thing(lua, thing);
    bool accepted =
        filter->any_kind || ((const Body *)lua_touserdata(lua, -1))->use == filter->kind;
    if (accepted && filter->ignored) {
        lua_pushvalue(lua, -1);
        lua_getiuservalue(lua, -1, OBJECT_KIND);
        lua_pushinteger(lua, layer);
        for (int keys = 3; keys > 0; keys--) accepted &= !is_ignored(filter);
    }
    lua_pop(lua, 1);
    return accepted;
}

// Whether to go through the members of the filter's kind, rather than search a crowd of others for
// them: a search passes about count / members bodies for each that it finds.
static bool is_kind_rare(const Filter *filter) {
    if (filter->any_kind) return false;
    uint64_t members = filter->kind ? filter->kind->listed : 0;
    return members * members <= (uint64_t)16 * body_count(world_of(filter->lua));
}

// As query_nearest.
static BodyId nearest_member(Filter *filter, Vec2 pos) {
    const World *world = world_of(filter->lua);
    BodyId nearest = {0};
    double least = INFINITY;
    for (uint32_t i = 0; filter->kind && i < filter->kind->listed; i++) {
        const Body *body = filter->kind->members[i];
        if (!body_is_alive(body)) continue;
        double distance = vec2_distance(body_position(world, body->id), pos) -
                          body_number(world, body->id, BODY_RADIUS);
        if (distance >= least || !accept(filter, (Thing){.body = body->id})) continue;
        nearest = body->id;
        least = distance;
    }
    return nearest;
}

static int world_bodies(lua_State *lua) {
    const Bodies *bodies = &game_of(lua)->bodies;
    const KindUse all = {bodies->count - bodies->removed, .members = bodies->ordered};
    const KindUse *use = lua_isnone(lua, 1) ? &all : check_kind(lua, 1, "the argument");
    uint32_t count = use ? use->count : 0;
    slot_push(lua, SLOT_BODIES);
    lua_createtable(lua, (int)count, 0);
    for (uint32_t i = 0, found = 0; found < count; i++) {
        const Body *body = use->members[i];
        if (!body_is_alive(body)) continue;
        lua_rawgeti(lua, -2, (lua_Integer)body->id.index + 1);
        lua_rawseti(lua, -2, ++found);
    }
    return 1;
}

static int world_count(lua_State *lua) {
    const KindUse all = {body_count(world_of(lua))};
    const KindUse *use = lua_isnone(lua, 1) ? &all : check_kind(lua, 1, "the argument");
    lua_pushinteger(lua, use ? use->count : 0);
    return 1;
}

static int world_body(lua_State *lua) {
    const Body *body = bodies_find(
        game_of(lua), (uint64_t)check_integer(lua, 1, "the id", LUA_MININTEGER, LUA_MAXINTEGER));
    bodies_push(lua, body ? body->id : (BodyId){0});
    return 1;
}

static int world_at(lua_State *lua) {
    int index = 1;
    Vec2 pos = vec_check_position(lua, &index, "the position");
    Filter filter = check_filter(lua, index, false);
    bodies_push(lua, query_at(world_of(lua), pos, &(QueryFilter){accept, &filter}));
    return 1;
}

static int world_nearest(lua_State *lua) {
    int index = 1;
    Vec2 pos = vec_check_position(lua, &index, "the position");
    Filter filter = check_filter(lua, index, false);
    bodies_push(lua, is_kind_rare(&filter)
                         ? nearest_member(&filter, pos)
                         : query_nearest(world_of(lua), pos, &(QueryFilter){accept, &filter}));
    return 1;
}

static int world_within(lua_State *lua) {
    int index = 1;
    Vec2 pos = vec_check_position(lua, &index, "the position");
    double radius = check_range(lua, index, "the radius", 0, PHYSICS_MAX_RADIUS);
    Filter filter = check_filter(lua, index + 1, false);
    size_t count = 0;
    const BodyId *found =
        query_within(world_of(lua), pos, radius, &(QueryFilter){accept, &filter}, &count);
    lua_createtable(lua, (int)count, 0);
    for (size_t i = 0; i < count; i++) {
        bodies_push(lua, found[i]);
        lua_rawseti(lua, -2, (lua_Integer)i + 1);
    }
    return 1;
}

static int world_raycast(lua_State *lua) {
    int index = 1;
    Vec2 from = vec_check_position(lua, &index, "the start");
    Vec2 to = vec_check_position(lua, &index, "the end");
    Filter filter = check_filter(lua, index, true);
    CastHit hit;
    if (!query_cast(world_of(lua), from, to, filter.radius, &(QueryFilter){accept, &filter},
                    &hit)) {
        lua_pushnil(lua);
        return 1;
    }
    touches_push_contact(lua, hit.point, hit.normal, "distance", hit.distance);
    touches_push_thing(lua, hit.other);
    lua_setfield(lua, -2, "other");
    return 1;
}

static int world_find_space(lua_State *lua) {
    double radius = check_range(lua, 1, "the radius", 0, PHYSICS_MAX_RADIUS);
    check_function(lua, 2, "the sampler");
    for (int tries = 0; tries < FIND_SPACE_TRIES; tries++) {
        lua_settop(lua, 2);
        lua_pushvalue(lua, 2);
        lua_call(lua, 0, 1);
        if (!query_overlaps(world_of(lua), vec_check(lua, 3, "what the sampler returns"), radius,
                            NULL))
            return 1;
    }
    lua_pushnil(lua);
    return 1;
}

void bind_query(lua_State *lua) {
    static const luaL_Reg FUNCTIONS[] = {
        {"bodies", world_bodies},   {"count", world_count},           {"body", world_body},
        {"at", world_at},           {"nearest", world_nearest},       {"within", world_within},
        {"raycast", world_raycast}, {"find_space", world_find_space}, {0}};
    luaL_setfuncs(lua, FUNCTIONS, 0);
}
