#include "sim/entities/bodies.h"

#include "sim/entities/body_fields.h"
#include "sim/entities/body_shape.h"
#include "sim/entities/joints.h"
#include "sim/entities/made.h"
#include "sim/entities/touches.h"
#include "sim/game/notes.h"

static unsigned callbacks_of_kind(lua_State *lua, int kind) {
    static const char *const NAMES[] = {"update", "draw", "hit", "leave"};
    unsigned callbacks = 0;
    for (size_t i = 0; i < COUNT_OF(NAMES); i++) {
        if (!kind_get(lua, kind, NAMES[i])) continue;
        if (lua_isfunction(lua, -1)) callbacks |= 1U << i;
        lua_pop(lua, 1);
    }
    return callbacks;
}

static KindUse *use_kind(lua_State *lua, int kind) {
    Bodies *bodies = &game_of(lua)->bodies;
    if (kind == 0) return &bodies->kindless;

    slot_push(lua, SLOT_KINDS);
    lua_pushvalue(lua, kind);
    lua_rawget(lua, -2);
    KindUse *use = lua_touserdata(lua, -1);
    if (!use) {
        lua_pushvalue(lua, kind);
        use = lua_newuserdatauv(lua, sizeof *use, 0);
        *use = (KindUse){.callbacks = callbacks_of_kind(lua, kind)};
        use->tag = (int)(++bodies->tags_given % QUERY_TAGS);
        kind_name(lua, kind, use->name, sizeof use->name);
        lua_rawset(lua, -4);
        bodies->kind_callbacks |= use->callbacks;
    }
    lua_pop(lua, 2);
    return use;
}

static void make_room(lua_State *lua, BodyObject ***list, uint32_t count, uint32_t *capacity) {
    if (count < *capacity) return;

    uint32_t wanted = count + count / 2 + 4;
    void *grown = heap_resize(sim_of(lua)->heap, (void *)*list, *capacity * sizeof(BodyObject *),
                              wanted * sizeof(BodyObject *));
    if (!grown) script_stop_for_memory(lua);
    *list = (BodyObject **)grown;
    *capacity = wanted;
}

static void update_reporting(Game *game, const BodyObject *body) {
    bool wanted = (body_callbacks(body) & CALLBACK_TOUCH) != 0;
    if (body_flag(game->world, body->id, BODY_REPORTS) != wanted)
        body_set_flag(game->world, body->id, BODY_REPORTS, wanted);
}

void bodies_add(lua_State *lua, int index, int kind, const BodyDef *def) {
    Game *game = game_of(lua);
    BodyObject *body = lua_touserdata(lua, index);
    KindUse *use = use_kind(lua, kind);
    if (body_count(game->world) >= PHYSICS_MAX_BODIES)
        script_stop(lua, "a world is limited to %d bodies", PHYSICS_MAX_BODIES);

    // Whatever may fail comes before the body is linked in.
    make_room(lua, &game->bodies.ordered, game->bodies.count, &game->bodies.capacity);
    if (kind) make_room(lua, &use->members, use->listed, &use->capacity);
    body->id = body_create(game->world, def);
    if (!body->id.generation) script_stop_for_memory(lua);

    if (use->tag) body_set_tag(game->world, body->id, use->tag);
    body->serial = body_serial(game->world, body->id);
    body->from_layout = game->layout.is_running;
    body->origin = game_origin(lua);
    body->has_shape = def->shape != NULL;
    body->use = use;

    use->count++;
    if (kind) use->members[use->listed++] = body;
    game->bodies.ordered[game->bodies.count++] = body;
    lua_pushvalue(lua, index);
    slot_set_at(lua, SLOT_BODIES, body->id.index);
    made_note(lua, index);
    update_reporting(game, body);
}

BodyExtras *bodies_extras(lua_State *lua, int index) {
    BodyObject *body = lua_touserdata(lua, index);
    if (body->extras) return body->extras;

    index = lua_absindex(lua, index);
    body->extras = object_new(lua, &BODY_EXTRAS_TYPE);
    body->extras->record.style.expires_at = INFINITY;
    lua_setiuservalue(lua, index, BODY_EXTRAS);
    game_of(lua)->bodies.with_extras++;
    return body->extras;
}

void bodies_set_own_callbacks(Game *game, BodyObject *body, unsigned callbacks) {
    const unsigned counted = CALLBACK_UPDATE | CALLBACK_DRAW;
    if (!body_is_alive(body)) return;
    if (body->own_callbacks & counted) game->bodies.with_callbacks--;
    if (callbacks & counted) game->bodies.with_callbacks++;
    body->own_callbacks = (uint8_t)callbacks;
    update_reporting(game, body);
}

static double inertia_factor(const World *world, BodyId body) {
    double radius = body_number(world, body, BODY_RADIUS);
    return body_inertia(world, body) / (body_number(world, body, BODY_MASS) * radius * radius);
}

void bodies_remove(lua_State *lua, int index) {
    Game *game = game_of(lua);
    BodyObject *body = lua_touserdata(lua, index);
    if (!body_is_alive(body) || made_hides(game, body->serial)) return;
    index = lua_absindex(lua, index);

    joints_remove_of_body(lua, body->id);

    // Its fields stay readable, from a copy.
    BodyExtras *extras = bodies_extras(lua, index);
    body_shape_keep(lua, index);
    extras->record = body_record(game, body);
    extras->record.def.shape = NULL;
    extras->record.inertia_factor = inertia_factor(game->world, body->id);
    trail_free(sim_of(lua)->heap, &extras->trail);

    // This also keeps the object from the collector while the ordered list points to it.
    touches_keep_departed(lua, index, (Collider){.body = body->id});
    lua_pushboolean(lua, false);
    slot_set_at(lua, SLOT_BODIES, body->id.index);

    if (body->own_callbacks & (CALLBACK_UPDATE | CALLBACK_DRAW)) game->bodies.with_callbacks--;
    game->bodies.with_extras--;
    game->bodies.removed++;
    stamps_mark_removal(sim_of(lua), body->serial);
    body->use->count--;
    body->use = NULL;
    body_remove(game->world, body->id);
}

static uint32_t keep_the_living(BodyObject **list, uint32_t count) {
    uint32_t kept = 0;
    for (uint32_t i = 0; i < count; i++)
        if (body_is_alive(list[i])) list[kept++] = list[i];
    return kept;
}

void bodies_compact(lua_State *lua) {
    Bodies *bodies = &game_of(lua)->bodies;
    if (bodies->removed == 0) return;

    bodies->count = keep_the_living(bodies->ordered, bodies->count);
    bodies->removed = 0;

    slot_push(lua, SLOT_KINDS);
    for (lua_pushnil(lua); lua_next(lua, -2); lua_pop(lua, 1)) {
        KindUse *use = lua_touserdata(lua, -1);
        if (use->listed > use->count) use->listed = keep_the_living(use->members, use->listed);
    }
    lua_pop(lua, 1);
}

void bodies_push(lua_State *lua, BodyId id) {
    if (id.generation)
        slot_get_at(lua, SLOT_BODIES, id.index);
    else
        lua_pushnil(lua);
}

BodyObject *bodies_find(const Game *game, uint64_t serial) {
    // A binary search, since serials rise in the order of creation.
    uint32_t low = 0;
    uint32_t high = game->bodies.count;
    while (low < high) {
        uint32_t middle = low + (high - low) / 2;
        BodyObject *body = game->bodies.ordered[middle];
        if (body->serial == serial) return body_is_alive(body) ? body : NULL;
        if (body->serial < serial)
            low = middle + 1;
        else
            high = middle;
    }
    return NULL;
}

void bodies_call(lua_State *lua, int index, const char *name, int arguments) {
    index = lua_absindex(lua, index);
    if (entity_get_own(lua, index, name) != LUA_TFUNCTION) {
        lua_pop(lua, 1 + arguments);
        return;
    }

    lua_pushvalue(lua, index);
    lua_rotate(lua, -2 - arguments, 2);
    lua_call(lua, 1 + arguments, 0);
}

// The kind is the key under the KindUse on top of the stack, in a traversal of SLOT_KINDS.
static void forget_kind(lua_State *lua, int kinds, KindUse *use) {
    heap_free(sim_of(lua)->heap, (void *)use->members, use->capacity * sizeof(BodyObject *));
    lua_pushvalue(lua, -2);
    lua_pushnil(lua);
    lua_rawset(lua, kinds);
}

void bodies_review_kinds(lua_State *lua) {
    Game *game = game_of(lua);
    Bodies *bodies = &game->bodies;
    unsigned changed = 0;
    bodies->kind_callbacks = 0;

    slot_push(lua, SLOT_KINDS);
    int kinds = lua_gettop(lua);
    for (lua_pushnil(lua); lua_next(lua, kinds); lua_pop(lua, 1)) {
        KindUse *use = lua_touserdata(lua, -1);
        if (use->count == 0) {
            forget_kind(lua, kinds, use);
            continue;
        }

        unsigned callbacks = callbacks_of_kind(lua, -2);
        changed |= callbacks ^ use->callbacks;
        use->callbacks = callbacks;
        bodies->kind_callbacks |= callbacks;
    }
    lua_pop(lua, 1);

    // The physics reports touches only for the bodies that want them.
    if (!(changed & CALLBACK_TOUCH)) return;
    for (uint32_t i = 0; i < bodies->count; i++)
        if (body_is_alive(bodies->ordered[i])) update_reporting(game, bodies->ordered[i]);
}

bool bodies_any_with(const Game *game, Callback callback) {
    return (game->bodies.kind_callbacks & callback) || game->bodies.with_callbacks > 0;
}

// This is bodies_call spelled out, for the loop that crowds spend their time in.
void bodies_update(lua_State *lua, double dt) {
    Game *game = game_of(lua);
    if (!bodies_any_with(game, CALLBACK_UPDATE)) return;

    slot_push(lua, SLOT_BODIES);
    lua_pushliteral(lua, "update");
    int name = lua_gettop(lua);
    int objects = name - 1;
    int object = name + 1;
    int holder = name + 2; // of the function: the body's own fields, or its kind

    uint32_t count = game->bodies.count;
    for (uint32_t i = 0; i < count; i++) {
        const BodyObject *body = game->bodies.ordered[i];
        if (!(body_callbacks(body) & CALLBACK_UPDATE)) continue;

        bool is_own = body->own_callbacks & CALLBACK_UPDATE;
        lua_rawgeti(lua, objects, (lua_Integer)body->id.index + 1);
        lua_getiuservalue(lua, object, is_own ? ENTITY_OWN : ENTITY_KIND);
        lua_pushvalue(lua, name);
        int type = lua_rawget(lua, holder);
        if (type == LUA_TNIL && kind_push_inherited(lua, holder, name)) type = lua_type(lua, -1);

        if (type == LUA_TFUNCTION) {
            lua_pushvalue(lua, object);
            lua_pushnumber(lua, dt);
            lua_call(lua, 2, 0);
        }
        lua_settop(lua, name);
    }
    lua_pop(lua, 2);
}

void bodies_expire(lua_State *lua) {
    Game *game = game_of(lua);
    for (uint32_t i = 0; game->bodies.with_extras > 0 && i < game->bodies.count; i++) {
        const BodyObject *body = game->bodies.ordered[i];
        if (!body->extras || !body_is_alive(body) ||
            !lifetime_is_over(body->extras->record.style.expires_at, game->time.now))
            continue;

        bodies_push(lua, body->id);
        bodies_remove(lua, -1);
        lua_pop(lua, 1);
    }
}
