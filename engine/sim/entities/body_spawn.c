#include "sim/entities/body_spawn.h"

#include "script/table.h"
#include "sim/bind/check.h"
#include "sim/bind/shape.h"
#include "sim/entities/body_fields.h"
#include "sim/entities/layers.h"
#include "sim/game/run.h"
#include "sim/value.h"

// The engine fields that a spawn was given. The stack holds the body's members by name, and then a
// value for each BodyField.
typedef struct Given {
    int members;      // a stack index
    int api;          // the level that the body will have
    uint64_t fields;  // a bit for each value that is there
    bool has_others;  // the last table gathered has fields of the scene's own
    int plain_tables; // among the scene's own fields
} Given;

static int given_value(const Given *given, int field) {
    return given->members + 1 + field;
}

int body_api_of_values(lua_State *lua, int fields, int kind) {
    int api = 1;
    for (const Field *field = BODY_FIELDS; field->name; field++) {
        if (!field->api_of_value) continue;

        bool is_given = fields && check_option(lua, fields, field->name);
        if (!is_given && !(kind && kind_get(lua, kind, field->name))) continue;

        int needed = field->api_of_value(lua, lua_gettop(lua));
        if (needed > api) api = needed;
        lua_pop(lua, 1);
    }
    return api;
}

static Given given_begin(lua_State *lua, int own_api) {
    int scene_api = game_of(lua)->settings.api;
    luaL_checkstack(lua, FIELD_COUNT + LUA_MINSTACK, NULL);
    object_push_members(lua, &BODY_TYPE);

    Given given = {.members = lua_gettop(lua), .api = own_api > scene_api ? own_api : scene_api};
    lua_settop(lua, given.members + FIELD_COUNT);
    return given;
}

// The engine field named by the key at `key`, or -1.
static int field_named(lua_State *lua, const Given *given, int key) {
    lua_pushvalue(lua, key);
    int field = lua_rawget(lua, given->members) == LUA_TNUMBER ? (int)lua_tointeger(lua, -1) : -1;
    lua_pop(lua, 1);
    return field >= 0 && BODY_FIELDS[field].since <= given->api ? field : -1;
}

// Takes a table's engine fields, over any gathered before, and returns which they are.
static uint64_t gather(lua_State *lua, Given *given, int table) {
    uint64_t found = 0;
    given->has_others = false;
    for (lua_pushnil(lua); lua_next(lua, table); lua_pop(lua, 1)) {
        int field = field_named(lua, given, -2);
        if (field >= 0) {
            lua_copy(lua, -1, given_value(given, field));
            found |= BIT(field);
        } else {
            given->has_others = true;
            given->plain_tables += table_is_plain(lua, -1);
        }
    }

    // A spawn's own pos overrides its kind's x and y, and a kind's those of its bases.
    if (found & BIT(FIELD_POS)) given->fields &= ~(BIT(FIELD_X) | BIT(FIELD_Y));
    if (found & BIT(FIELD_VEL)) given->fields &= ~(BIT(FIELD_VX) | BIT(FIELD_VY));
    // Likewise a shape has its own size, unless a radius comes with it or after it.
    if ((found & BIT(FIELD_SHAPE)) && shape_test(lua, given_value(given, FIELD_SHAPE)))
        given->fields &= ~BIT(FIELD_RADIUS);
    given->fields |= found;
    return found;
}

static void gather_kind(lua_State *lua, Given *given, int kind) {
    int count = kind_push_bases(lua, kind);
    for (int i = 1; i <= count; i++) {
        lua_rawgeti(lua, -1, i);
        gather(lua, given, lua_gettop(lua));
        lua_pop(lua, 1);
    }
    lua_pop(lua, 1);

    gather(lua, given, kind);
}

static BodyRecord parse_given(lua_State *lua, const Given *given) {
    BodyRecord record = body_default_record();
    for (int field = 0; field < FIELD_COUNT; field++)
        if (given->fields & BIT(field))
            body_parse_field(lua, field, given_value(given, field), &record);

    const Shape *shape = record.def.shape;
    if (shape && (given->fields & BIT(FIELD_RADIUS)))
        record.def.radius = shape_check_radius(lua, shape, record.def.radius);
    else if (shape)
        record.def.radius = shape_radius(shape);
    return record;
}

// Replaces the plain table on top with a deep copy. The table at `copies` maps each original to
// its copy, which keeps sharing and cycles.
static void copy_deeply(lua_State *lua, int copies, int depth) {
    int original = lua_gettop(lua);
    int copy = original + 1;
    int keys = original + 2;
    luaL_checkstack(lua, LUA_MINSTACK, NULL);
    if (depth == VALUE_DEPTH_LIMIT)
        script_raise(lua, "a kind's default nests more than %d tables deep", VALUE_DEPTH_LIMIT);

    lua_pushvalue(lua, original);
    if (lua_rawget(lua, copies) == LUA_TNIL) {
        lua_newtable(lua);
        lua_replace(lua, copy);
        lua_pushvalue(lua, original);
        lua_pushvalue(lua, copy);
        lua_rawset(lua, copies);

        // In the order of `pairs`, so that nested copies are numbered alike in every run.
        lua_Integer count = script_push_keys(lua, original);
        for (lua_Integer i = 1; i <= count; i++) {
            lua_rawgeti(lua, keys, i);
            lua_pushvalue(lua, -1);
            lua_rawget(lua, original);
            if (table_is_plain(lua, -1)) copy_deeply(lua, copies, depth + 1);
            lua_rawset(lua, copy);
        }
    }

    lua_copy(lua, copy, original);
    lua_settop(lua, original);
}

void body_push_default_copy(lua_State *lua, int index) {
    lua_pushvalue(lua, index);
    if (!table_is_plain(lua, -1)) return;

    lua_newtable(lua);
    lua_insert(lua, -2);
    copy_deeply(lua, lua_gettop(lua) - 1, 0);
    lua_remove(lua, -2);
}

// Gives the body at `index` its own copy of each default that is a plain table.
static void copy_table_defaults(lua_State *lua, const Given *given, int index, int kind) {
    int defaults = lua_gettop(lua) + 1;
    int copies = defaults + 1;
    int keys = defaults + 2;

    bool is_derived = kind_push_bases(lua, kind) > 0;
    lua_pop(lua, 1);
    if (is_derived)
        kind_push_fields(lua, kind);
    else
        lua_pushvalue(lua, kind);
    lua_newtable(lua);

    lua_Integer count = script_push_keys(lua, defaults);
    for (lua_Integer i = 1; i <= count; i++) {
        lua_rawgeti(lua, keys, i);
        lua_pushvalue(lua, -1);
        lua_rawget(lua, defaults);
        if (table_is_plain(lua, -1) && field_named(lua, given, -2) < 0) {
            copy_deeply(lua, copies, 0);
            entity_set_own(lua, index);
        }
        lua_settop(lua, keys);
    }
    lua_settop(lua, defaults - 1);
}

static void copy_own_fields(lua_State *lua, const Given *given, int index, int fields) {
    for (lua_pushnil(lua); lua_next(lua, fields); lua_pop(lua, 1)) {
        if (field_named(lua, given, -2) >= 0) continue;
        lua_pushvalue(lua, -2);
        lua_pushvalue(lua, -2);
        entity_set_own(lua, index);
    }
}

// Gives the new body at `index` the fields that did not go in through its BodyDef.
static void apply_given(lua_State *lua, const Given *given, int index, const BodyRecord *record) {
    BodyObject *body = lua_touserdata(lua, index);
    for (int field = 0; field < FIELD_COUNT; field++) {
        if (!(given->fields & BIT(field))) continue;

        int value = given_value(given, field);
        if (!is_physical(field)) body_apply_field(lua, index, field, value, record);
        if (!(body->own_fields & BIT(field))) continue;

        if (is_kept_as_given(field)) body_keep_as_given(lua, index, field, value);
        // As an assignment would.
        int since = BODY_FIELDS[field].since;
        if (since > body->own_api) body->own_api = (uint8_t)since;
    }
}

// Scales the shape to the radius, which may push a value.
static void fit_shape(lua_State *lua, BodyDef *def) {
    if (def->shape && def->radius != shape_radius(def->shape))
        def->shape = shape_push_scaled(lua, def->shape, def->radius);
}

void body_spawn(lua_State *lua, int fields, int kind) {
    game_require_play(lua, "spawn a body");

    // Everything is checked before anything is made.
    int own_api = body_api_of_values(lua, fields, kind);
    Given given = given_begin(lua, own_api);
    if (kind) gather_kind(lua, &given, kind);
    bool has_table_defaults = given.plain_tables > 0;
    uint64_t own_fields = fields ? gather(lua, &given, fields) : 0;
    BodyRecord record = parse_given(lua, &given);
    for (int field = FIELD_UPDATE; kind && field <= FIELD_LEAVE; field++)
        body_check_callback(lua, kind, field, given_value(&given, field));

    fit_shape(lua, &record.def);

    BodyObject *body = object_new(lua, &BODY_TYPE);
    int index = lua_gettop(lua);
    if (kind) {
        lua_pushvalue(lua, kind);
        lua_setiuservalue(lua, index, ENTITY_KIND);
    }
    if (has_table_defaults) copy_table_defaults(lua, &given, index, kind);
    if (fields && given.has_others) copy_own_fields(lua, &given, index, fields);

    bodies_add(lua, index, kind, &record.def);
    body->own_api = (uint8_t)own_api;
    body->own_fields = own_fields;
    body->color = color_palette(body->serial);
    body->visible = true;
    apply_given(lua, &given, index, &record);

    lua_replace(lua, given.members);
    lua_settop(lua, given.members);
    bodies_call(lua, -1, "init", 0);
}

BodyId body_spawn_bare(lua_State *lua, int fields, int kind, double *expires_at) {
    Given given = given_begin(lua, body_api_of_values(lua, fields, kind));
    gather_kind(lua, &given, kind);
    if (fields) gather(lua, &given, fields);
    BodyRecord record = parse_given(lua, &given);
    fit_shape(lua, &record.def);

    BodyId body = body_create(world_of(lua), &record.def);
    if (!body.generation) script_stop_for_memory(lua);
    if (given.fields & BIT(FIELD_IGNORES))
        layer_ignore(lua, given_value(&given, FIELD_IGNORES), body);

    *expires_at = record.style.expires_at;
    lua_settop(lua, given.members - 1);
    return body;
}

BodyDef body_default_outline(lua_State *lua, int kind) {
    Given given = given_begin(lua, BODY_FIELDS[FIELD_SHAPE].since);
    if (lua_istable(lua, kind)) gather_kind(lua, &given, kind);

    // Without api = 2, a kind's `shape` may be the scene's own, while one of its bodies has a
    // Shape.
    bool has_shape = shape_test(lua, given_value(&given, FIELD_SHAPE));
    given.fields &= BIT(FIELD_RADIUS) | (has_shape ? BIT(FIELD_SHAPE) : 0);

    BodyDef def = parse_given(lua, &given).def;
    lua_settop(lua, given.members - 1);
    return def;
}

void body_check_fields(lua_State *lua, int fields, int kind) {
    Given given = given_begin(lua, body_api_of_values(lua, fields, kind));
    gather_kind(lua, &given, kind);
    if (fields) gather(lua, &given, fields);
    parse_given(lua, &given);
    lua_settop(lua, given.members - 1);
}
