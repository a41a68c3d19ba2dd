// The world's queries: lists, counts, points, circles and casts.
#include "sim/api/bindings.h"
#include "sim/bind/check.h"
#include "sim/bind/shape.h"
#include "sim/bind/vec.h"
#include "sim/entities/bodies.h"
#include "sim/entities/layers.h"
#include "sim/entities/made.h"
#include "sim/entities/touches.h"
#include "sim/entities/walls.h"

#include <stdlib.h>

enum { FIND_SPACE_TRIES = 1000, FETCHED_TOGETHER = 16, FEW_MEMBERS = 16 };

// The live bodies of a kind and of the kinds made from it.
typedef struct Family {
    int base;            // stack index of the kind
    const KindUse *only; // NULL if several of those kinds are in use
    uint32_t count;
    uint64_t tags; // a bit for the KindUse.tag of each
} Family;

typedef struct Filter {
    lua_State *lua;
    bool any_kind;
    Family family;
    bool any_layer;
    int layer;
    bool sensors;
    bool non_solid;
    int ignored; // stack index of a set of bodies, walls, kinds and layer numbers, or 0
    double radius;
    uint64_t refused_layers, refused_tags; // as in QueryFilter
} Filter;

// Pushes the table of kinds in use and a nil, for next_of_family.
static void begin_family(lua_State *lua) {
    slot_push(lua, SLOT_KINDS);
    lua_pushnil(lua);
}

// The next kind in use that is, or is made from, the kind at `base`, which it leaves on top of the
// stack. After the last it returns NULL, and pops what begin_family pushed.
static const KindUse *next_of_family(lua_State *lua, int base) {
    while (lua_next(lua, -2)) {
        const KindUse *use = lua_touserdata(lua, -1);
        lua_pop(lua, 1);
        if (kind_is(lua, -1, base)) return use;
    }
    lua_pop(lua, 1);
    return NULL;
}

static Family check_kind(lua_State *lua, int index, const char *what) {
    static const KindUse UNUSED = {0};
    if (!kind_test(lua, index)) check_fail_value(lua, index, what, "a kind");
    Family family = {.base = lua_absindex(lua, index), .only = &UNUSED};

    // Without inheritance, a family is its one kind.
    if (!game_of(lua)->bodies.has_derived_kinds) {
        slot_push(lua, SLOT_KINDS);
        lua_pushvalue(lua, family.base);
        if (lua_rawget(lua, -2) != LUA_TNIL) family.only = lua_touserdata(lua, -1);
        lua_pop(lua, 2);
        family.count = family.only->count;
        if (family.count > 0) family.tags = (uint64_t)1 << family.only->tag;
        return family;
    }

    begin_family(lua);
    const KindUse *use = next_of_family(lua, family.base);
    for (; use; use = next_of_family(lua, family.base)) {
        family.only = family.only == &UNUSED ? use : NULL;
        family.count += use->count;
        family.tags |= (uint64_t)1 << use->tag;
    }
    return family;
}

static int by_age(const void *first, const void *second) {
    uint64_t a = (*(BodyObject *const *)first)->serial;
    uint64_t b = (*(BodyObject *const *)second)->serial;
    return (a > b) - (a < b);
}

// Oldest first, with some that have been removed. The list may be in the scratch buffer.
static BodyObject *const *list_family(lua_State *lua, const Family *family, size_t *listed) {
    if (family->only) {
        *listed = family->only->listed;
        return family->only->members;
    }
    Buffer *list = &sim_of(lua)->scratch;
    buffer_clear(list);
    begin_family(lua);
    const KindUse *use = next_of_family(lua, family->base);
    for (; use; use = next_of_family(lua, family->base))
        if (use->listed > 0)
            buffer_append(list, (const void *)use->members, use->listed * sizeof(BodyObject *));

    *listed = list->size / sizeof(BodyObject *);
    if (*listed > 0) qsort(list->data, *listed, sizeof(BodyObject *), by_age);
    return (BodyObject *const *)(void *)list->data;
}

// 0 for a layer that nothing has named.
static uint64_t layer_bit(int layer) {
    return layer >= 0 && layer < PHYSICS_LAYERS ? (uint64_t)1 << layer : 0;
}

// Pops one thing to ignore into the set at `set`.
static void add_ignored(Filter *filter, int set) {
    lua_State *lua = filter->lua;
    int item = lua_gettop(lua);
    bool is_kind = kind_test(lua, item);
    bool is_collider = object_test(lua, item, &BODY_TYPE) || object_test(lua, item, &WALL_TYPE);

    if (lua_type(lua, item) == LUA_TSTRING) {
        int layer = layer_find(lua, item, "a layer");
        filter->refused_layers |= layer_bit(layer);
        lua_pushinteger(lua, layer);
        lua_replace(lua, item);
    } else if (!is_kind && !is_collider) {
        check_fail_value(lua, item, "ignore",
                         "a body, a wall, a kind, a layer's name or a list of those");
    }

    // Once kinds share tags, one that is ignored no longer speaks for all the bodies of its tag.
    if (is_kind && game_of(lua)->bodies.tags_given < QUERY_TAGS)
        filter->refused_tags |= check_kind(lua, item, "ignore").tags;

    // The kinds that are made from it go too.
    if (is_kind && game_of(lua)->bodies.has_derived_kinds) {
        begin_family(lua);
        while (next_of_family(lua, item)) {
            lua_pushvalue(lua, -1);
            lua_pushboolean(lua, true);
            lua_rawset(lua, set);
        }
    }

    lua_pushboolean(lua, true);
    lua_rawset(lua, set);
}

// Replaces the value on top, one thing to ignore or a list of them, with a set.
static int make_ignored_set(Filter *filter) {
    lua_State *lua = filter->lua;
    int given = lua_gettop(lua);
    int set = given + 1;
    lua_newtable(lua);

    if (lua_istable(lua, given) && !kind_test(lua, given)) {
        lua_Unsigned count = lua_rawlen(lua, given);
        for (lua_Unsigned i = 1; i <= count; i++) {
            lua_rawgeti(lua, given, (lua_Integer)i);
            add_ignored(filter, set);
        }
    } else {
        lua_pushvalue(lua, given);
        add_ignored(filter, set);
    }

    lua_remove(lua, given);
    return given;
}

static Filter check_filter(lua_State *lua, int index, bool is_cast) {
    static const char *const OPTIONS[] = {"radius", "kind", "layer", "ignore", "sensors", NULL};
    Filter filter = {.lua = lua,
                     .any_kind = true,
                     .any_layer = true,
                     .sensors = !is_cast,
                     .non_solid = !is_cast};
    lua_settop(lua, index);

    // Only a cast takes "radius". Each branch that does not return leaves the kind on top.
    const char *const *allowed = is_cast ? OPTIONS : OPTIONS + 1;
    if (kind_test(lua, index)) {
        lua_pushvalue(lua, index);
    } else if (!check_options(lua, index, allowed)) {
        return filter;
    } else {
        filter.radius = check_option_range(lua, index, "radius", 0, PHYSICS_MAX_RADIUS, 0);
        filter.sensors = check_option_boolean(lua, index, "sensors", filter.sensors);
        filter.any_layer = !check_option(lua, index, "layer");
        if (!filter.any_layer) {
            filter.layer = layer_find(lua, -1, "layer");
            filter.refused_layers = ~layer_bit(filter.layer);
        }
        if (check_option(lua, index, "ignore")) filter.ignored = make_ignored_set(&filter);
        if (!check_option(lua, index, "kind")) return filter;
    }

    filter.any_kind = false;
    filter.family = check_kind(lua, -1, "kind");
    filter.refused_tags |= ~filter.family.tags;
    return filter;
}

// Pops a key.
static bool is_ignored(const Filter *filter) {
    bool found = lua_rawget(filter->lua, filter->ignored) != LUA_TNIL;
    lua_pop(filter->lua, 1);
    return found;
}

// Of the body on top of the stack.
static bool is_of_family(lua_State *lua, const Family *family) {
    if (family->only) return ((const BodyObject *)lua_touserdata(lua, -1))->use == family->only;
    lua_getiuservalue(lua, -1, ENTITY_KIND);
    bool found = kind_is(lua, -1, family->base);
    lua_pop(lua, 1);
    return found;
}

// Called from inside the physics, so it only reads: nothing here can allocate or raise.
static bool accept(void *context, Collider collider) {
    const Filter *filter = context;
    lua_State *lua = filter->lua;
    const World *world = world_of(lua);

    int layer = 0;
    if (collider.body.generation) {
        if (!filter->sensors && body_flag(world, collider.body, BODY_SENSOR)) return false;
        if (!filter->non_solid && !body_flag(world, collider.body, BODY_SOLID)) return false;
        layer = body_layer(world, collider.body);
    } else {
        WallDef def = wall_read(world, collider.wall);
        if (!filter->any_kind || (def.sensor && !filter->sensors)) return false;
        layer = def.layer;
    }
    if (!filter->any_layer && layer != filter->layer) return false;
    if (filter->any_kind && !filter->ignored) return true;

    touches_push_collider(lua, collider);
    bool accepted = filter->any_kind || is_of_family(lua, &filter->family);
    if (accepted && filter->ignored) {
        // It may be ignored as itself, by its kind or by its layer. Each test pops one of those.
        lua_pushvalue(lua, -1);
        lua_getiuservalue(lua, -1, ENTITY_KIND);
        lua_pushinteger(lua, layer);
        for (int keys = 3; keys > 0; keys--) accepted &= !is_ignored(filter);
    }
    lua_pop(lua, 1);
    return accepted;
}

static QueryFilter wrap(Filter *filter) {
    return (QueryFilter){.accept = accept,
                         .context = filter,
                         .refused_layers = filter->refused_layers,
                         .refused_tags = filter->refused_tags};
}

// The filter, or NULL if it accepts every body, so that the physics need not call it for each.
static const QueryFilter *unless_open(const QueryFilter *wrapped) {
    const Filter *filter = wrapped->context;
    bool is_open = filter->any_kind && filter->any_layer && filter->sensors && !filter->ignored;
    return is_open ? NULL : wrapped;
}

// Whether to go through the members of the filter's kind, which spares the crowd its index.
static bool is_kind_rare(const Filter *filter) {
    return !filter->any_kind && filter->family.count <= FEW_MEMBERS;
}

static bool is_in_sight(lua_State *lua, const BodyObject *body) {
    return body_is_alive(body) && !made_hides(game_of(lua), body->serial);
}

// As query_nearest, which it leaves the search to if a shape might be the answer.
static BodyId nearest_member(const QueryFilter *wrapped, Vec2 pos) {
    Filter *filter = wrapped->context;
    const World *world = world_of(filter->lua);
    BodyId nearest = {0};
    double least = INFINITY;

    size_t listed = 0;
    BodyObject *const *members = list_family(filter->lua, &filter->family, &listed);
    for (size_t i = 0; i < listed; i++) {
        const BodyObject *body = members[i];
        if (!is_in_sight(filter->lua, body)) continue;

        double distance = vec2_distance(body_position(world, body->id), pos) -
                          body_number(world, body->id, BODY_RADIUS);
        if (distance >= least || !accept(filter, (Collider){.body = body->id})) continue;
        if (body->has_shape) return query_nearest(world, pos, wrapped);
        nearest = body->id;
        least = distance;
    }
    return nearest;
}

static int world_bodies(lua_State *lua) {
    const Bodies *bodies = &game_of(lua)->bodies;
    const KindUse all = {.members = bodies->ordered, .listed = bodies->count};
    Family family = lua_isnone(lua, 1)
                        ? (Family){.only = &all, .count = bodies->count - bodies->removed}
                        : check_kind(lua, 1, "the argument");

    slot_push(lua, SLOT_BODIES);
    lua_createtable(lua, (int)family.count, 0);

    size_t listed = 0;
    BodyObject *const *members = list_family(lua, &family, &listed);
    for (size_t i = 0, found = 0; i < listed; i++) {
        if (!is_in_sight(lua, members[i])) continue;
        lua_rawgeti(lua, -2, (lua_Integer)members[i]->id.index + 1);
        lua_rawseti(lua, -2, (lua_Integer)++found);
    }
    return 1;
}

static int world_count(lua_State *lua) {
    if (game_of(lua)->layout.hidden) {
        world_bodies(lua);
        lua_pushinteger(lua, (lua_Integer)lua_rawlen(lua, -1));
        return 1;
    }

    lua_pushinteger(lua, lua_isnone(lua, 1) ? body_count(world_of(lua))
                                            : check_kind(lua, 1, "the argument").count);
    return 1;
}

static int world_body(lua_State *lua) {
    if (lua_istable(lua, 1))
        script_raise(lua,
                     "the id must be a whole number, not a table; to make a body of any shape, "
                     "use world.circle { shape = ... } or a kind");

    const BodyObject *body = bodies_find(
        game_of(lua), (uint64_t)check_integer(lua, 1, "the id", LUA_MININTEGER, LUA_MAXINTEGER));
    bodies_push(lua, body ? body->id : (BodyId){0});
    return 1;
}

static int world_at(lua_State *lua) {
    int index = 1;
    Vec2 pos = vec_check_position(lua, &index, "the position");
    Filter filter = check_filter(lua, index, false);
    QueryFilter wrapped = wrap(&filter);
    bodies_push(lua, query_at(world_of(lua), pos, &wrapped));
    return 1;
}

static int world_nearest(lua_State *lua) {
    int index = 1;
    Vec2 pos = vec_check_position(lua, &index, "the position");
    Filter filter = check_filter(lua, index, false);
    QueryFilter wrapped = wrap(&filter);

    if (is_kind_rare(&filter))
        bodies_push(lua, nearest_member(&wrapped, pos));
    else
        bodies_push(lua, query_nearest(world_of(lua), pos, unless_open(&wrapped)));
    return 1;
}

static int world_within(lua_State *lua) {
    int index = 1;
    Vec2 pos = vec_check_position(lua, &index, "the position");
    double radius = check_range(lua, index, "the radius", 0, PHYSICS_MAX_RADIUS);
    Filter filter = check_filter(lua, index + 1, false);
    QueryFilter wrapped = wrap(&filter);

    size_t count = 0;
    const BodyId *found = query_within(world_of(lua), pos, radius, unless_open(&wrapped), &count);

    slot_push(lua, SLOT_BODIES);
    int bodies = lua_gettop(lua);
    lua_createtable(lua, (int)count, 0);

    // Fetched a few at a time, so that the waits for memory overlap.
    luaL_checkstack(lua, FETCHED_TOGETHER, NULL);
    for (size_t first = 0; first < count; first += FETCHED_TOGETHER) {
        size_t end = first + FETCHED_TOGETHER < count ? first + FETCHED_TOGETHER : count;
        for (size_t i = first; i < end; i++)
            lua_rawgeti(lua, bodies, (lua_Integer)found[i].index + 1);
        for (size_t i = end; i > first; i--) lua_rawseti(lua, bodies + 1, (lua_Integer)i);
    }
    return 1;
}

static int world_raycast(lua_State *lua) {
    int index = 1;
    Vec2 from = vec_check_position(lua, &index, "the start");
    Vec2 to = vec_check_position(lua, &index, "the end");
    Filter filter = check_filter(lua, index, true);
    QueryFilter wrapped = wrap(&filter);

    CastHit hit;
    if (!query_cast(world_of(lua), from, to, filter.radius, &wrapped, &hit)) {
        lua_pushnil(lua);
        return 1;
    }

    touches_push_contact(lua, hit.point, hit.normal, "distance", hit.distance);
    touches_push_collider(lua, hit.other);
    lua_setfield(lua, -2, "other");
    return 1;
}

static int world_find_space(lua_State *lua) {
    const Shape *shape = shape_test(lua, 1);
    double radius =
        shape ? shape_radius(shape) : check_range(lua, 1, "the radius", 0, PHYSICS_MAX_RADIUS);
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
        {"raycast", world_raycast}, {"find_space", world_find_space}, {0},
    };
    luaL_setfuncs(lua, FUNCTIONS, 0);
}
