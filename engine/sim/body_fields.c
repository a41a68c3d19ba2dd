// A body's engine fields. To add one: name it in BodyField, describe it in BODY_FIELDS and
// scripts/api/body.lua, and give it a place in BodyRecord.
#include "sim/bodies.h"

#include "sim/bind_color.h"
#include "sim/bind_vec.h"
#include "sim/check.h"
#include "sim/picture.h"
#include "sim/value.h"

#include <string.h>

// The order in which a spawn applies them.
typedef enum BodyField {
    // Where a body is and what it is doing, which an edit to its kind leaves alone.
    FIELD_POS,
    FIELD_VEL,
    FIELD_LIFETIME,
    // These run parallel to BodyNumber.
    FIELD_X,
    FIELD_Y,
    FIELD_VX,
    FIELD_VY,
    FIELD_ANGLE,
    FIELD_SPIN,
    FIELD_RADIUS,
    FIELD_MASS,
    FIELD_BOUNCE,
    FIELD_FRICTION,
    FIELD_DAMPING,
    FIELD_SPIN_DAMPING,
    FIELD_GRAVITY_SCALE,
    FIELD_FIXED,
    FIELD_SENSOR,
    FIELD_SOLID,
    FIELD_ATTRACTS,
    FIELD_UPRIGHT,
    FIELD_RESPONSE,
    FIELD_LAYER,
    // From here on they are not in a BodyDef.
    FIELD_IGNORES,
    FIELD_TINT,
    FIELD_VISIBLE,
    FIELD_DRAGGABLE,
    FIELD_Z,
    FIELD_GLOW,
    FIELD_TRAIL,
    FIELD_SPRITE,
    FIELD_SHADER,
    FIELD_UPDATE,
    FIELD_DRAW,
    FIELD_HIT,
    FIELD_LEAVE, // parallel to Callback
    FIELD_ID,
    FIELD_KIND,
    FIELD_ALIVE,
    FIELD_COUNT,
    FIRST_DEFAULT = FIELD_RADIUS,
} BodyField;

#define AT(member) offsetof(BodyRecord, member)
#define BIT(field) (UINT64_C(1) << (field))
#define SIGNED(limit) -(limit), (limit)

static const Field BODY_FIELDS[FIELD_COUNT + 1] = {
    [FIELD_POS] = {"pos", FIELD_VEC, AT(def.position), 0, PHYSICS_MAX_COORDINATE},
    [FIELD_VEL] = {"vel", FIELD_VEC, AT(def.velocity), 0, PHYSICS_MAX_SPEED},
    [FIELD_LIFETIME] = {"lifetime"},
    [FIELD_X] = {"x", FIELD_NUMBER, AT(def.position.x), SIGNED(PHYSICS_MAX_COORDINATE)},
    [FIELD_Y] = {"y", FIELD_NUMBER, AT(def.position.y), SIGNED(PHYSICS_MAX_COORDINATE)},
    [FIELD_VX] = {"vx", FIELD_NUMBER, AT(def.velocity.x), SIGNED(PHYSICS_MAX_SPEED)},
    [FIELD_VY] = {"vy", FIELD_NUMBER, AT(def.velocity.y), SIGNED(PHYSICS_MAX_SPEED)},
    [FIELD_ANGLE] = {"angle", FIELD_NUMBER, AT(def.angle), SIGNED(PHYSICS_MAX_NUMBER)},
    [FIELD_SPIN] = {"spin", FIELD_NUMBER, AT(def.spin), SIGNED(PHYSICS_MAX_SPIN)},
    [FIELD_RADIUS] = {"radius", FIELD_NUMBER, AT(def.radius), PHYSICS_MIN_RADIUS,
                      PHYSICS_MAX_RADIUS},
    [FIELD_MASS] = {"mass", FIELD_NUMBER, AT(def.mass), PHYSICS_MIN_MASS, PHYSICS_MAX_MASS},
    [FIELD_BOUNCE] = {"bounce", FIELD_NUMBER, AT(def.bounce), 0, PHYSICS_MAX_BOUNCE},
    [FIELD_FRICTION] = {"friction", FIELD_NUMBER, AT(def.friction), 0, PHYSICS_MAX_NUMBER},
    [FIELD_DAMPING] = {"damping", FIELD_NUMBER, AT(def.damping), 0, PHYSICS_MAX_NUMBER},
    [FIELD_SPIN_DAMPING] = {"spin_damping", FIELD_NUMBER, AT(def.spin_damping), 0,
                            PHYSICS_MAX_NUMBER},
    [FIELD_GRAVITY_SCALE] = {"gravity_scale", FIELD_NUMBER, AT(def.gravity_scale),
                             SIGNED(PHYSICS_MAX_NUMBER)},
    [FIELD_FIXED] = {"fixed", FIELD_FLAG, AT(def.flags), .flag = BODY_FIXED},
    [FIELD_SENSOR] = {"sensor", FIELD_FLAG, AT(def.flags), .flag = BODY_SENSOR},
    [FIELD_SOLID] = {"solid", FIELD_FLAG, AT(def.flags), .flag = BODY_SOLID},
    [FIELD_ATTRACTS] = {"attracts", FIELD_FLAG, AT(def.flags), .flag = BODY_ATTRACTS},
    [FIELD_UPRIGHT] = {"upright", FIELD_FLAG, AT(def.flags), .flag = BODY_UPRIGHT},
    [FIELD_RESPONSE] = {"response", .flag = BODY_PUSHES},
    [FIELD_LAYER] = {"layer"},
    [FIELD_IGNORES] = {"ignores"},
    [FIELD_TINT] = {"color", FIELD_COLOR, AT(color)},
    [FIELD_VISIBLE] = {"visible", FIELD_BOOLEAN, AT(visible)},
    [FIELD_DRAGGABLE] = {"draggable", FIELD_BOOLEAN, AT(draggable)},
    [FIELD_Z] = {"z", FIELD_NUMBER, AT(style.z), SIGNED(CHECK_LIMIT)},
    [FIELD_GLOW] = {"glow", FIELD_NUMBER, AT(style.glow), 0, 100},
    [FIELD_TRAIL] = {"trail", FIELD_NUMBER, AT(style.trail), 0, 600},
    [FIELD_SPRITE] = {"sprite"},
    [FIELD_SHADER] = {"shader"},
    [FIELD_UPDATE] = {"update"},
    [FIELD_DRAW] = {"draw"},
    [FIELD_HIT] = {"hit"},
    [FIELD_LEAVE] = {"leave"},
    [FIELD_ID] = {"id", .read_only = true},
    [FIELD_KIND] = {"kind", .read_only = true},
    [FIELD_ALIVE] = {"alive", .read_only = true},
};

static const char *const RESPONSES[] = {"bounce", "push", NULL};

static bool is_number(int field) {
    return field >= FIELD_X && field <= FIELD_GRAVITY_SCALE;
}
static bool is_callback(int field) {
    return field >= FIELD_UPDATE && field <= FIELD_LEAVE;
}
// These are kept as Lua values among the body's own fields, or found in its kind.
static bool is_kept_as_given(int field) {
    return field == FIELD_LAYER || field == FIELD_IGNORES || field == FIELD_SPRITE ||
           field == FIELD_SHADER || is_callback(field);
}

static BodyRecord default_record(void) {
    return (BodyRecord){.def = body_defaults(), .style.expires_at = INFINITY, .visible = true};
}

BodyRecord body_record(const Game *game, const Body *body) {
    if (!body_is_alive(body)) return body->extras->record;
    BodyStyle style =
        body->extras ? body->extras->record.style : (BodyStyle){.expires_at = INFINITY};
    return (BodyRecord){body_read(game->world, body->id), style, body->color, body->visible,
                        body->draggable};
}

static void get_rare_field(lua_State *lua, int index, int field) {
    const Game *game = game_of(lua);
    const Body *body = lua_touserdata(lua, index);
    BodyRecord record = body_record(game, body);
    if (field == FIELD_RESPONSE)
        lua_pushstring(lua, RESPONSES[(record.def.flags & BODY_PUSHES) != 0]);
    else if (field != FIELD_LIFETIME)
        field_push(lua, &BODY_FIELDS[field], &record);
    else if (isinf(record.style.expires_at))
        lua_pushnil(lua);
    else
        lua_pushnumber(lua, fmax(0, record.style.expires_at - game->time.now));
}

static void get_field(lua_State *lua, int index, int field) {
    const Body *body = lua_touserdata(lua, index);
    bool alive = body_is_alive(body);
    if (alive && is_number(field))
        lua_pushnumber(lua, body_number(world_of(lua), body->id, (BodyNumber)(field - FIELD_X)));
    else if (alive && field == FIELD_POS)
        vec_push(lua, body_position(world_of(lua), body->id));
    else if (alive && field == FIELD_VEL)
        vec_push(lua, body_velocity(world_of(lua), body->id));
    else if (field == FIELD_ID)
        lua_pushinteger(lua, (lua_Integer)body->serial);
    else if (field == FIELD_ALIVE)
        lua_pushboolean(lua, alive);
    else if (field == FIELD_KIND)
        lua_getiuservalue(lua, index, OBJECT_KIND);
    else if (is_kept_as_given(field))
        object_get_own(lua, index, BODY_FIELDS[field].name);
    else if (field != FIELD_TINT || lua_getiuservalue(lua, index, BODY_COLOR) == LUA_TNIL)
        get_rare_field(lua, index, field);
}

// Checks a value, and puts it in the record if it has a place there.
static void parse_field(lua_State *lua, int field, int value, BodyRecord *record) {
    const char *name = BODY_FIELDS[field].name;
    if (BODY_FIELDS[field].read_only) check_fail(lua, "a body's %s is read-only", name);
    switch (field) {
    case FIELD_LIFETIME:
        record->style.expires_at = lua_toboolean(lua, value)
                                       ? game_of(lua)->time.now + check_number(lua, value, name)
                                       : INFINITY;
        break;
    case FIELD_RESPONSE:
        record->def.flags &= ~(unsigned)BODY_PUSHES;
        if (check_choice(lua, value, name, RESPONSES) == 1) record->def.flags |= BODY_PUSHES;
        break;
    case FIELD_LAYER: record->def.layer = layer_check(lua, value, name); break;
    case FIELD_IGNORES: layer_ignore(lua, value, (BodyId){0}); break;
    case FIELD_SPRITE: picture_check_sprite(lua, value); break;
    case FIELD_SHADER: picture_check_shader(lua, value); break;
    default:
        if (field == FIELD_MASS && lua_isnil(lua, value))
            record->def.mass = 0;
        else if (!is_callback(field))
            field_store(lua, &BODY_FIELDS[field], record, value);
    }
}

static void apply_to_physics(lua_State *lua, BodyId id, int field, const BodyRecord *record) {
    World *world = world_of(lua);
    unsigned flag = BODY_FIELDS[field].flag;
    if (is_number(field)) {
        double number = *(const double *)((const char *)record + BODY_FIELDS[field].offset);
        if (!body_set_number(world, id, (BodyNumber)(field - FIELD_X), number))
            script_stop_for_memory(lua);
    } else if (field == FIELD_POS)
        body_set_position(world, id, record->def.position);
    else if (field == FIELD_VEL)
        body_set_velocity(world, id, record->def.velocity);
    else if (field == FIELD_LAYER)
        body_set_layer(world, id, record->def.layer);
    else
        body_set_flag(world, id, (BodyFlag)flag, (record->def.flags & flag) != 0);
}

static bool is_physical(int field) {
    return field < FIELD_IGNORES && field != FIELD_LIFETIME;
}

// Gives a live body one field of a record. `value` is what the record was parsed from.
static void apply_field(lua_State *lua, int index, int field, int value, const BodyRecord *record) {
    Body *body = lua_touserdata(lua, index);
    switch (field) {
    case FIELD_IGNORES: layer_ignore(lua, value, body->id); break;
    case FIELD_TINT:
        body->color = lua_isnil(lua, value) ? color_palette(body->serial) : record->color;
        body->has_color = !lua_isnil(lua, value);
        break;
    case FIELD_VISIBLE: body->visible = record->visible; break;
    case FIELD_DRAGGABLE: body->draggable = record->draggable; break;
    case FIELD_Z: bodies_extras(lua, index)->record.style.z = record->style.z; break;
    case FIELD_GLOW: bodies_extras(lua, index)->record.style.glow = record->style.glow; break;
    case FIELD_TRAIL: bodies_extras(lua, index)->record.style.trail = record->style.trail; break;
    case FIELD_SPRITE: picture_set_sprite(lua, index, value); break;
    case FIELD_SHADER: picture_set_shader(lua, index, value); break;
    case FIELD_LIFETIME:
        bodies_extras(lua, index)->record.style.expires_at = record->style.expires_at;
        break;
    default:
        if (is_physical(field)) apply_to_physics(lua, body->id, field, record);
    }
    if (field == FIELD_TINT) {
        lua_pushvalue(lua, value);
        lua_setiuservalue(lua, index, BODY_COLOR);
    }
}

// `self.hit = true` is harmless, unless it would silently switch off the kind's callback.
static void check_callback(lua_State *lua, int kind, int field, int value) {
    const char *name = BODY_FIELDS[field].name;
    if (lua_isfunction(lua, value) || !lua_toboolean(lua, value) || !check_option(lua, kind, name))
        return;
    if (lua_isfunction(lua, -1))
        check_fail(lua, "this would hide the kind's %s function; choose another name for the field",
                   name);
    lua_pop(lua, 1);
}

static void keep_as_given(lua_State *lua, int index, int field, int value) {
    Body *body = lua_touserdata(lua, index);
    lua_pushstring(lua, BODY_FIELDS[field].name);
    // nil would let the kind's layer show through, though the body has left it.
    if (lua_isnil(lua, value) && !is_callback(field))
        lua_pushboolean(lua, false);
    else
        lua_pushvalue(lua, value);
    object_set_own(lua, index);
    if (!is_callback(field)) return;
    unsigned callback = 1U << (field - FIELD_UPDATE);
    bodies_set_own_callbacks(game_of(lua), body,
                             lua_isnil(lua, value) ? body->own_callbacks & ~callback
                                                   : body->own_callbacks | callback);
}

static void set_field(lua_State *lua, int index, int field, int value) {
    Body *body = lua_touserdata(lua, index);
    if (is_callback(field)) {
        lua_getiuservalue(lua, index, OBJECT_KIND);
        check_callback(lua, lua_gettop(lua), field, value);
    }
    if (body_is_alive(body)) {
        // Only the one field is read back, so the rest is not worth clearing.
        BodyRecord record;
        record.def.flags = 0;
        parse_field(lua, field, value, &record);
        apply_field(lua, index, field, value, &record);
    } else {
        parse_field(lua, field, value, &body->extras->record);
    }
    if (is_kept_as_given(field)) keep_as_given(lua, index, field, value);
    body->own_fields |= BIT(field);
}

static void describe(const void *object, Buffer *text) {
    const Body *body = object;
    buffer_printf(text, "%sbody #%llu", body_is_alive(body) ? "" : "removed ",
                  (unsigned long long)body->serial);
}

static void hash(const void *object, Hasher *hasher) {
    hash_integer(hasher, ((const Body *)object)->serial);
}

const ObjectType BODY_TYPE = {"body", sizeof(Body), BODY_USER_VALUES, describe,
                              hash,   BODY_FIELDS,  get_field,        set_field};

static void describe_extras(const void *object, Buffer *text) {
    (void)object;
    buffer_append_text(text, "style");
}

static void hash_extras(const void *object, Hasher *hasher) {
    hash_bytes(hasher, &((const BodyExtras *)object)->record.style, sizeof(BodyStyle));
}

const ObjectType BODY_EXTRAS_TYPE = {"style", sizeof(BodyExtras), 1, describe_extras, hash_extras};

// The engine fields that a spawn was given, on the stack in the order of BodyField.
typedef struct Given {
    int members; // stack index of the body's members by name; the values follow it
    uint64_t fields;
    bool has_others;
    int plain_tables;
} Given;

static int given_value(const Given *given, int field) {
    return given->members + 1 + field;
}

static Given given_begin(lua_State *lua) {
    luaL_checkstack(lua, FIELD_COUNT + LUA_MINSTACK, NULL);
    object_push_methods(lua, &BODY_TYPE);
    Given given = {.members = lua_gettop(lua)};
    lua_settop(lua, given.members + FIELD_COUNT);
    return given;
}

static bool is_plain_table(lua_State *lua, int index) {
    if (!lua_istable(lua, index)) return false;
    if (!lua_getmetatable(lua, index)) return true;
    lua_pop(lua, 1);
    return false;
}

// The engine field named by the key at `key`, or -1.
static int field_named(lua_State *lua, const Given *given, int key) {
    lua_pushvalue(lua, key);
    int field = lua_rawget(lua, given->members) == LUA_TNUMBER ? (int)lua_tointeger(lua, -1) : -1;
    lua_pop(lua, 1);
    return field;
}

// Returns the engine fields that the table has.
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
            given->plain_tables += is_plain_table(lua, -1);
        }
    }
    // A spawn's own pos overrides its kind's x and y.
    if (found & BIT(FIELD_POS)) given->fields &= ~(BIT(FIELD_X) | BIT(FIELD_Y));
    if (found & BIT(FIELD_VEL)) given->fields &= ~(BIT(FIELD_VX) | BIT(FIELD_VY));
    given->fields |= found;
    return found;
}

static BodyRecord parse_given(lua_State *lua, const Given *given) {
    BodyRecord record = default_record();
    for (int field = 0; field < FIELD_COUNT; field++)
        if (given->fields & BIT(field)) parse_field(lua, field, given_value(given, field), &record);
    return record;
}

// Replaces the plain table on top with a deep copy. `copies` maps those made so far.
static void copy_deeply(lua_State *lua, int copies, int depth) {
    int original = lua_gettop(lua);
    luaL_checkstack(lua, LUA_MINSTACK, NULL);
    if (depth == VALUE_DEPTH_LIMIT)
        check_fail(lua, "a kind's default nests more than %d tables deep", VALUE_DEPTH_LIMIT);
    lua_pushvalue(lua, original);
    if (lua_rawget(lua, copies) == LUA_TNIL) {
        lua_newtable(lua);
        lua_replace(lua, original + 1);
        lua_pushvalue(lua, original);
        lua_pushvalue(lua, original + 1);
        lua_rawset(lua, copies);
        for (lua_Integer i = 1, count = script_push_keys(lua, original); i <= count; i++) {
            lua_rawgeti(lua, original + 2, i);
            lua_pushvalue(lua, -1);
            lua_rawget(lua, original);
            if (is_plain_table(lua, -1)) copy_deeply(lua, copies, depth + 1);
            lua_rawset(lua, original + 1);
        }
    }
    lua_copy(lua, original + 1, original);
    lua_settop(lua, original);
}

static void copy_table_defaults(lua_State *lua, const Given *given, int index, int kind) {
    lua_newtable(lua);
    int copies = lua_gettop(lua);
    for (lua_Integer i = 1, count = script_push_keys(lua, kind); i <= count; i++) {
        lua_rawgeti(lua, copies + 1, i);
        lua_pushvalue(lua, -1);
        lua_rawget(lua, kind);
        if (is_plain_table(lua, -1) && field_named(lua, given, -2) < 0) {
            copy_deeply(lua, copies, 0);
            object_set_own(lua, index);
        }
        lua_settop(lua, copies + 1);
    }
    lua_pop(lua, 2);
}

static void copy_own_fields(lua_State *lua, const Given *given, int index, int fields) {
    for (lua_pushnil(lua); lua_next(lua, fields); lua_pop(lua, 1)) {
        if (field_named(lua, given, -2) >= 0) continue;
        lua_pushvalue(lua, -2);
        lua_pushvalue(lua, -2);
        object_set_own(lua, index);
    }
}

void body_spawn(lua_State *lua, int fields, int kind) {
    game_require_play(lua, "spawn a body");
    Given given = given_begin(lua);
    if (kind) gather(lua, &given, kind);
    bool has_table_defaults = given.plain_tables > 0;
    uint64_t own_fields = fields ? gather(lua, &given, fields) : 0;
    BodyRecord record = parse_given(lua, &given);
    for (int field = FIELD_UPDATE; kind && field <= FIELD_LEAVE; field++)
        check_callback(lua, kind, field, given_value(&given, field));

    Body *body = object_new(lua, &BODY_TYPE);
    int index = lua_gettop(lua);
    if (kind) {
        lua_pushvalue(lua, kind);
        lua_setiuservalue(lua, index, OBJECT_KIND);
    }
    if (has_table_defaults) copy_table_defaults(lua, &given, index, kind);
    if (fields && given.has_others) copy_own_fields(lua, &given, index, fields);
    bodies_add(lua, index, kind, &record.def);
    body->own_fields = own_fields;
    body->color = color_palette(body->serial);
    body->visible = true;
    for (int field = 0; field < FIELD_COUNT; field++) {
        if ((given.fields & BIT(field)) && !is_physical(field))
            apply_field(lua, index, field, given_value(&given, field), &record);
        if ((own_fields & BIT(field)) && is_kept_as_given(field))
            keep_as_given(lua, index, field, given_value(&given, field));
    }
    lua_replace(lua, given.members);
    lua_settop(lua, given.members);
    bodies_call(lua, -1, "init", 0);
}

void body_check_defaults(lua_State *lua, int kind) {
    Given given = given_begin(lua);
    gather(lua, &given, kind);
    parse_given(lua, &given);
    lua_settop(lua, given.members - 1);
}

typedef struct Defaults {
    uint64_t fingerprints[FIELD_UPDATE];
    uint64_t edited;
} Defaults;

static uint64_t fingerprint_default(lua_State *lua, int kind, int field) {
    Hasher hasher = {0};
    if (!check_option(lua, kind, BODY_FIELDS[field].name)) return 0;
    value_fingerprint(lua, -1, 2, &hasher);
    lua_pop(lua, 1);
    return hasher.value;
}

void body_remember_defaults(lua_State *lua) {
    lua_newtable(lua);
    slot_push(lua, SLOT_KINDS);
    for (lua_pushnil(lua); lua_next(lua, -2); lua_pop(lua, 1)) {
        lua_pushvalue(lua, -2);
        Defaults *defaults =
            memset(lua_newuserdatauv(lua, sizeof *defaults, 0), 0, sizeof *defaults);
        for (int field = FIRST_DEFAULT; field < FIELD_UPDATE; field++)
            defaults->fingerprints[field] = fingerprint_default(lua, -2, field);
        lua_rawset(lua, -6);
    }
    lua_pop(lua, 1);
}

// The body is on top of the stack, over its kind.
static void follow_kind(lua_State *lua, uint64_t fields) {
    int index = lua_gettop(lua);
    for (int field = FIRST_DEFAULT; field < FIELD_UPDATE; field++) {
        if (!(fields & BIT(field))) continue;
        BodyRecord record = default_record();
        if (check_option(lua, index - 1, BODY_FIELDS[field].name))
            parse_field(lua, field, index + 1, &record);
        lua_settop(lua, index + 1);
        apply_field(lua, index, field, index + 1, &record);
        lua_settop(lua, index);
    }
}

void body_follow_defaults(lua_State *lua) {
    const Bodies *bodies = &game_of(lua)->bodies;
    int remembered = lua_gettop(lua);
    bool any_edited = false;
    for (lua_pushnil(lua); lua_next(lua, remembered); lua_pop(lua, 1)) {
        Defaults *defaults = lua_touserdata(lua, -1);
        for (int field = FIRST_DEFAULT; field < FIELD_UPDATE; field++)
            if (defaults->fingerprints[field] != fingerprint_default(lua, -2, field))
                defaults->edited |= BIT(field);
        any_edited |= defaults->edited != 0;
    }
    for (uint32_t i = 0; any_edited && i < bodies->count; i++) {
        const Body *body = bodies->ordered[i];
        if (!body_is_alive(body)) continue;
        bodies_push(lua, body->id);
        lua_getiuservalue(lua, -1, OBJECT_KIND);
        lua_insert(lua, -2);
        lua_pushvalue(lua, -2);
        const Defaults *defaults =
            lua_rawget(lua, remembered) == LUA_TNIL ? NULL : lua_touserdata(lua, -1);
        lua_pop(lua, 1);
        if (defaults) follow_kind(lua, defaults->edited & ~body->own_fields);
        lua_settop(lua, remembered);
    }
    lua_pop(lua, 1);
}

void body_fingerprint(lua_State *lua, int index, Hasher *hasher) {
    int top = lua_gettop(lua);
    index = lua_absindex(lua, index);
    uint64_t fields =
        ((const Body *)lua_touserdata(lua, index))->own_fields | (BIT(FIRST_DEFAULT) - 1);
    for (int field = 0; field < FIELD_UPDATE; field++) {
        if (!(fields & BIT(field))) continue;
        get_field(lua, index, field);
        value_fingerprint(lua, -1, 2, hasher);
        lua_settop(lua, top);
    }
    // A reload keeps each kind's table, so its address tells kinds apart between two trials.
    lua_getiuservalue(lua, index, OBJECT_KIND);
    hash_integer(hasher, (uintptr_t)lua_topointer(lua, -1));
    lua_getiuservalue(lua, index, OBJECT_OWN);
    value_fingerprint(lua, -1, 3, hasher);
    lua_settop(lua, top);
}
