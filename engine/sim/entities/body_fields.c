#include "sim/entities/body_fields.h"

#include "sim/bind/check.h"
#include "sim/bind/color.h"
#include "sim/bind/shape.h"
#include "sim/bind/vec.h"
#include "sim/entities/body_shape.h"
#include "sim/entities/layers.h"
#include "sim/entities/made.h"
#include "sim/entities/touches.h"
#include "sim/media/shader.h"

#include <string.h>

#define AT(member) offsetof(BodyRecord, member)

static int response_api(lua_State *lua, int value) {
    return lua_type(lua, value) == LUA_TSTRING && strcmp(lua_tostring(lua, value), "slide") == 0
               ? 2
               : 1;
}

const Field BODY_FIELDS[FIELD_COUNT + 1] = {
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
    [FIELD_RESPONSE] = {"response", .api_of_value = response_api},
    [FIELD_LAYER] = {"layer"},
    [FIELD_SHAPE] = {"shape", .since = 2, .api_of_value = body_shape_api},
    [FIELD_ROLLING] = {"rolling", FIELD_NUMBER, AT(def.rolling), 0, PHYSICS_MAX_NUMBER, .since = 2},
    [FIELD_MAX_SLOPE] = {"max_slope", FIELD_NUMBER, AT(def.max_slope), 0, MATHS_PI / 2, .since = 2},
    [FIELD_STEP_HEIGHT] = {"step_height", FIELD_NUMBER, AT(def.step_height), 0, PHYSICS_MAX_RADIUS,
                           .since = 2},
    [FIELD_IGNORES] = {"ignores"},
    [FIELD_TINT] = {"color", FIELD_COLOR, AT(color)},
    [FIELD_VISIBLE] = {"visible", FIELD_BOOLEAN, AT(visible)},
    [FIELD_DRAGGABLE] = {"draggable", FIELD_BOOLEAN, AT(draggable)},
    [FIELD_SHADOWS] = {"shadows", FIELD_BOOLEAN, AT(shadows), .since = 2},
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
    [FIELD_INERTIA] = {"inertia", .read_only = true, .since = 2},
    [FIELD_GROUND] = {"ground", .read_only = true, .since = 2},
    [FIELD_AIR_TIME] = {"air_time", .read_only = true, .since = 2},
    [FIELD_WALL_SIDE] = {"wall_side", .read_only = true, .since = 2},
};

static const char *const RESPONSES[] = {"bounce", "push", "slide", NULL};
static const unsigned RESPONSE_FLAGS[] = {0, BODY_PUSHES, BODY_SLIDES};
enum { ANY_RESPONSE = BODY_PUSHES | BODY_SLIDES };

BodyRecord body_default_record(void) {
    return (BodyRecord){
        .def = body_defaults(), .style.expires_at = INFINITY, .visible = true, .shadows = true};
}

BodyRecord body_record(const Game *game, const BodyObject *body) {
    if (!body_is_alive(body)) return body->extras->record;

    BodyStyle plain = {.expires_at = INFINITY};
    return (BodyRecord){
        .def = body_read(game->world, body->id),
        .style = body->extras ? body->extras->record.style : plain,
        .color = body->color,
        .visible = body->visible,
        .draggable = body->draggable,
        .shadows = !body->is_shadowless,
    };
}

static void push_lifetime(lua_State *lua, double expires_at) {
    if (isinf(expires_at))
        lua_pushnil(lua);
    else
        lua_pushnumber(lua, fmax(0, expires_at - game_of(lua)->time.now));
}

static double inertia_of(lua_State *lua, int index) {
    const BodyObject *body = lua_touserdata(lua, index);
    if (body_is_alive(body)) return body_inertia(world_of(lua), body->id);

    // A mass of zero stands for the area.
    const BodyRecord *record = &body->extras->record;
    const Shape *shape = body_shape_find(lua, index);
    double radius2 = record->def.radius * record->def.radius;
    double area_factor =
        shape ? shape_area(shape) / (shape_radius(shape) * shape_radius(shape)) : MATHS_TAU / 2;
    double mass = record->def.mass > 0 ? record->def.mass : area_factor * radius2;
    return record->inertia_factor * mass * radius2;
}

// The slow way, which suits any body, live or removed.
static void push_from_record(lua_State *lua, const BodyObject *body, int field) {
    BodyRecord record = body_record(game_of(lua), body);
    switch (field) {
    case FIELD_RESPONSE:
        lua_pushstring(
            lua,
            RESPONSES[record.def.flags & BODY_SLIDES ? 2 : (record.def.flags & BODY_PUSHES) != 0]);
        break;
    case FIELD_LIFETIME: push_lifetime(lua, record.style.expires_at); break;
    default: field_push(lua, &BODY_FIELDS[field], &record);
    }
}

// body_keep_as_given keeps nil as false.
static void push_as_given(lua_State *lua, int index, int field) {
    int type = entity_get_own(lua, index, BODY_FIELDS[field].name);
    if (type == LUA_TBOOLEAN && !is_callback(field)) {
        lua_pop(lua, 1);
        lua_pushnil(lua);
    }
}

static void push_color(lua_State *lua, int index) {
    if (lua_getiuservalue(lua, index, BODY_COLOR) == LUA_TNIL)
        push_from_record(lua, lua_touserdata(lua, index), FIELD_TINT);
}

static void push_ground(lua_State *lua, const Contact *ground) {
    const World *world = world_of(lua);
    if (!body_alive(world, ground->other.body) && !wall_alive(world, ground->other.wall)) {
        lua_pushnil(lua);
        return;
    }

    touches_push_contact(lua, ground->point, ground->normal, "depth", ground->depth);
    touches_push_collider(lua, ground->other);
    lua_setfield(lua, -2, "other");
}

static void push_character_status(lua_State *lua, const BodyObject *body, int field) {
    CharacterStatus status = {0};
    if (body_is_alive(body)) status = character_status(world_of(lua), body->id);

    if (field == FIELD_GROUND)
        push_ground(lua, &status.ground);
    else if (field == FIELD_AIR_TIME)
        lua_pushnumber(lua, status.air_time);
    else
        lua_pushinteger(lua, status.wall_side);
}

void body_get_field(lua_State *lua, int index, int field) {
    const BodyObject *body = lua_touserdata(lua, index);
    bool alive = body_is_alive(body);

    if (alive && is_number(field))
        lua_pushnumber(lua, body_number(world_of(lua), body->id, number_of(field)));
    else if (alive && field == FIELD_POS)
        vec_push(lua, body_position(world_of(lua), body->id));
    else if (alive && field == FIELD_VEL)
        vec_push(lua, body_velocity(world_of(lua), body->id));
    else if (field == FIELD_ID)
        lua_pushinteger(lua, made_shown_id(lua, body->serial));
    else if (field == FIELD_ALIVE)
        lua_pushboolean(lua, alive);
    else if (field == FIELD_KIND)
        lua_getiuservalue(lua, index, ENTITY_KIND);
    else if (field == FIELD_TINT)
        push_color(lua, index);
    else if (field == FIELD_SHAPE)
        body_shape_push(lua, index);
    else if (field == FIELD_INERTIA)
        lua_pushnumber(lua, inertia_of(lua, index));
    else if (field >= FIELD_GROUND && field <= FIELD_WALL_SIDE)
        push_character_status(lua, body, field);
    else if (is_kept_as_given(field))
        push_as_given(lua, index, field);
    else
        push_from_record(lua, body, field);
}

static double check_expiry(lua_State *lua, int value) {
    if (!lua_toboolean(lua, value)) return INFINITY;
    return game_of(lua)->time.now + check_number(lua, value, "lifetime");
}

void body_parse_field(lua_State *lua, int field, int value, BodyRecord *record) {
    const char *name = BODY_FIELDS[field].name;
    if (BODY_FIELDS[field].read_only) script_raise(lua, "a body's %s is read-only", name);

    switch (field) {
    case FIELD_LIFETIME: record->style.expires_at = check_expiry(lua, value); break;
    case FIELD_RESPONSE:
        record->def.flags &= ~(unsigned)ANY_RESPONSE;
        record->def.flags |= RESPONSE_FLAGS[check_choice(lua, value, name, RESPONSES)];
        break;
    case FIELD_MAX_SLOPE:
        if (check_number(lua, value, name) > BODY_FIELDS[field].high)
            script_raise(lua, "max_slope is in radians, up to a right angle: write math.rad(50)");
        field_store(lua, &BODY_FIELDS[field], record, value);
        break;
    case FIELD_LAYER: record->def.layer = layer_check(lua, value, name); break;
    case FIELD_SHAPE: record->def.shape = body_shape_check(lua, value); break;
    case FIELD_IGNORES: layer_ignore(lua, value, (BodyId){0}); break;
    case FIELD_SPRITE:
        if (lua_toboolean(lua, value)) (void)sprite_check(lua, value, name);
        break;
    case FIELD_SHADER:
        if (lua_toboolean(lua, value)) shader_check(lua, value);
        break;
    default:
        if (field == FIELD_MASS && lua_isnil(lua, value))
            record->def.mass = 0;
        else if (!is_callback(field))
            field_store(lua, &BODY_FIELDS[field], record, value);
    }
}

static void apply_to_physics(lua_State *lua, BodyId id, int field, const BodyRecord *record) {
    World *world = world_of(lua);
    const Field *row = &BODY_FIELDS[field];

    if (is_number(field)) {
        const double *number = (const double *)((const char *)record + row->offset);
        if (!body_set_number(world, id, number_of(field), *number)) script_stop_for_memory(lua);
    } else if (field == FIELD_POS) {
        body_set_position(world, id, record->def.position);
    } else if (field == FIELD_VEL) {
        body_set_velocity(world, id, record->def.velocity);
    } else if (field == FIELD_LAYER) {
        body_set_layer(world, id, record->def.layer);
    } else if (field == FIELD_RESPONSE) {
        if (!body_set_response(world, id, record->def.flags & ANY_RESPONSE))
            script_stop_for_memory(lua);
    } else if (field == FIELD_MAX_SLOPE) {
        if (!character_set_max_slope(world, id, record->def.max_slope)) script_stop_for_memory(lua);
    } else if (field == FIELD_STEP_HEIGHT) {
        if (!character_set_step_height(world, id, record->def.step_height))
            script_stop_for_memory(lua);
    } else if (field == FIELD_ROLLING) {
        if (!body_set_rolling(world, id, record->def.rolling)) script_stop_for_memory(lua);
    } else {
        body_set_flag(world, id, (BodyFlag)row->flag, (record->def.flags & row->flag) != 0);
    }
}

static void apply_to_style(lua_State *lua, int index, int field, const BodyRecord *record) {
    const Field *row = &BODY_FIELDS[field];
    char *target = (char *)&bodies_extras(lua, index)->record;
    memcpy(target + row->offset, (const char *)record + row->offset, field_size(row));
}

static void keep_color_name(lua_State *lua, int index, int value) {
    if (lua_type(lua, value) == LUA_TSTRING)
        lua_pushvalue(lua, value);
    else
        lua_pushnil(lua);
    lua_setiuservalue(lua, index, BODY_COLOR);
}

// An animation goes on from where it is if the new sprite has the same frames.
static void set_sprite(lua_State *lua, int index, int value) {
    BodyExtras *extras = bodies_extras(lua, index);
    const Sprite *old = extras->sprite.sprite;
    const Sprite *sprite = NULL;

    // The extras' user value keeps the sprite alive.
    lua_getiuservalue(lua, index, BODY_EXTRAS);
    if (lua_toboolean(lua, value))
        sprite = sprite_push(lua, value, "sprite");
    else
        lua_pushnil(lua);
    lua_setiuservalue(lua, -2, 1);
    lua_pop(lua, 1);

    bool restarts = sprite && !(old && sprite_plays_like(old, sprite));
    if (restarts) extras->sprite.since = game_of(lua)->time.now;
    extras->sprite.sprite = sprite;
}

static void set_shader(lua_State *lua, int index, int value) {
    bool shaded = lua_toboolean(lua, value);
    bodies_extras(lua, index)->shaded = shaded;
    game_of(lua)->bodies.any_shaded |= shaded;
}

void body_apply_field(lua_State *lua, int index, int field, int value, const BodyRecord *record) {
    BodyObject *body = lua_touserdata(lua, index);
    switch (field) {
    case FIELD_SHAPE: body_shape_assign(lua, index, value); break;
    case FIELD_IGNORES: layer_ignore(lua, value, body->id); break;
    case FIELD_TINT:
        body->color = lua_isnil(lua, value) ? color_palette(body->serial) : record->color;
        body->has_color = !lua_isnil(lua, value);
        keep_color_name(lua, index, value);
        break;
    case FIELD_VISIBLE: body->visible = record->visible; break;
    case FIELD_DRAGGABLE: body->draggable = record->draggable; break;
    case FIELD_SHADOWS: body->is_shadowless = !record->shadows; break;
    case FIELD_SPRITE: set_sprite(lua, index, value); break;
    case FIELD_SHADER: set_shader(lua, index, value); break;
    case FIELD_LIFETIME:
        bodies_extras(lua, index)->record.style.expires_at = record->style.expires_at;
        break;
    default:
        if (is_style(field)) apply_to_style(lua, index, field, record);
        if (is_physical(field)) apply_to_physics(lua, body->id, field, record);
    }
}

void body_take_default(lua_State *lua, int index, int field) {
    const Field *row = &BODY_FIELDS[field];
    bool is_outline = field == FIELD_SHAPE || field == FIELD_RADIUS;
    if (is_outline && body_shape_take_default(lua, index)) return;
    if (field == FIELD_SHAPE) return;

    int kind = lua_gettop(lua) + 1;
    int value = kind + 1;
    lua_getiuservalue(lua, index, ENTITY_KIND);

    BodyRecord record = body_default_record();
    if (row->since <= entity_api(lua, index) && kind_get(lua, kind, row->name))
        body_parse_field(lua, field, value, &record);
    else
        lua_pushnil(lua);

    body_apply_field(lua, index, field, value, &record);
    if (field == FIELD_RESPONSE) entity_raise_api(lua, index, response_api(lua, value));
    lua_settop(lua, kind - 1);
}

// A field that was out of reach still has the engine's default, so only a kind's is news.
static void follow_kind(lua_State *lua, int index, int field) {
    const Field *row = &BODY_FIELDS[field];
    if (!body_is_alive(lua_touserdata(lua, index))) return;

    bool is_gained = row->since <= entity_api(lua, index);
    lua_getiuservalue(lua, index, ENTITY_KIND);
    if (is_gained ? kind_get(lua, -1, row->name) : !row->read_only)
        body_take_default(lua, index, field);
}

void body_check_callback(lua_State *lua, int kind, int field, int value) {
    const char *name = BODY_FIELDS[field].name;
    if (lua_isfunction(lua, value) || !lua_toboolean(lua, value)) return;
    if (!kind_get(lua, kind, name)) return;

    if (lua_isfunction(lua, -1))
        script_raise(
            lua, "this would hide the kind's %s function; choose another name for the field", name);
    lua_pop(lua, 1);
}

void body_keep_as_given(lua_State *lua, int index, int field, int value) {
    BodyObject *body = lua_touserdata(lua, index);
    bool is_nil = lua_isnil(lua, value);

    // nil would let the kind's layer show through, though the body has left it.
    lua_pushstring(lua, BODY_FIELDS[field].name);
    if (is_nil && !is_callback(field))
        lua_pushboolean(lua, false);
    else
        lua_pushvalue(lua, value);
    entity_set_own(lua, index);
    if (!is_callback(field)) return;

    unsigned callback = 1U << (field - FIELD_UPDATE);
    unsigned others = body->own_callbacks & ~callback;
    bodies_set_own_callbacks(game_of(lua), body, is_nil ? others : others | callback);
}

// Whether a live body has a field as `parsed` does, which is from the stack index `value`.
static bool has_already(lua_State *lua, int index, int field, int value, const BodyRecord *parsed) {
    const Field *row = &BODY_FIELDS[field];
    BodyRecord record = body_record(game_of(lua), lua_touserdata(lua, index));
    unsigned other_flags = record.def.flags ^ parsed->def.flags;
    if (field == FIELD_RESPONSE) return !(other_flags & ANY_RESPONSE);
    if (row->type == FIELD_FLAG) return !(other_flags & row->flag);

    // A colour is read back by the name that it was given.
    if (field == FIELD_TINT) {
        bool is_named = lua_getiuservalue(lua, index, BODY_COLOR) != LUA_TNIL;
        bool is_alike = is_named ? lua_rawequal(lua, -1, value) : !lua_isstring(lua, value);
        lua_pop(lua, 1);
        if (!is_alike || lua_isnil(lua, value)) return false;
    }
    return memcmp((const char *)&record + row->offset, (const char *)parsed + row->offset,
                  field_size(row)) == 0;
}

// Call before the assignment. Motion is compared after each tick, what is kept as given has Lua's
// stamps, and a lifetime has none.
static void stamp_field(lua_State *lua, int index, int field, int value, const BodyRecord *parsed) {
    if (field < FIRST_DEFAULT || is_kept_as_given(field)) return;

    Sim *sim = sim_of(lua);
    BodyId id = ((const BodyObject *)lua_touserdata(lua, index))->id;
    BodyAspect aspect = aspect_of(field);
    if (stamps_want_body(sim, id, aspect) && !has_already(lua, index, field, value, parsed))
        stamps_mark_body(sim, id, aspect);
}

static void stamp_removed_field(Sim *sim, int field) {
    stamps_mark_removed(sim, aspect_of(field));
    if (BODY_FIELDS[field].type == FIELD_VEC) stamps_mark_removed(sim, aspect_of(field) + 1);
}

void body_set_field(lua_State *lua, int index, int field, int value) {
    BodyObject *body = lua_touserdata(lua, index);
    if (is_callback(field)) {
        lua_getiuservalue(lua, index, ENTITY_KIND);
        body_check_callback(lua, lua_gettop(lua), field, value);
    }

    const Shape *scaled = field == FIELD_RADIUS ? body_shape_find(lua, index) : NULL;
    if (scaled) {
        double radius = check_range(lua, value, "radius", PHYSICS_MIN_RADIUS, PHYSICS_MAX_RADIUS);
        lua_pushnumber(lua, shape_check_radius(lua, scaled, radius));
        value = lua_gettop(lua);
    }

    if (field == FIELD_SHAPE) {
        body_shape_assign(lua, index, value);
    } else if (body_is_alive(body)) {
        // Only the one field is read back, so the rest is not worth clearing.
        BodyRecord record;
        record.def.flags = 0;
        body_parse_field(lua, field, value, &record);
        stamp_field(lua, index, field, value, &record);
        body_apply_field(lua, index, field, value, &record);
    } else {
        body_parse_field(lua, field, value, &body->extras->record);
        if (field == FIELD_TINT) keep_color_name(lua, index, value);
    }

    if (!body_is_alive(body)) stamp_removed_field(sim_of(lua), field);
    if (is_kept_as_given(field)) body_keep_as_given(lua, index, field, value);
    body->own_fields |= BIT(field);
}

static void describe(const void *object, Buffer *text) {
    const BodyObject *body = object;
    buffer_printf(text, "%sbody #%llu", body_is_alive(body) ? "" : "removed ",
                  (unsigned long long)body->serial);
}

static void hash(const void *object, Hasher *hasher) {
    const BodyObject *body = object;
    hash_integer(hasher, body->serial);
    hash_bytes(hasher, &body->color, sizeof body->color);
}

const ObjectType BODY_TYPE = {
    .name = "body",
    .size = sizeof(BodyObject),
    .user_values = BODY_USER_VALUES,
    .describe = describe,
    .hash = hash,
    .fields = BODY_FIELDS,
    .get = body_get_field,
    .set = body_set_field,
    .push_all = entity_push_all,
    .own_api = offsetof(BodyObject, own_api),
    .follow_kind = follow_kind,
};

static void describe_extras(const void *object, Buffer *text) {
    (void)object;
    buffer_append_text(text, "style");
}

// A member added to BodyStyle may count only when it differs from its default, or every released
// scene's hash would change.
static void hash_extras(const void *object, Hasher *hasher) {
    const BodyStyle *style = &((const BodyExtras *)object)->record.style;
    const double released[] = {style->z, style->glow, style->trail, style->expires_at};
    hash_bytes(hasher, released, sizeof released);
}

const ObjectType BODY_EXTRAS_TYPE = {
    .name = "style",
    .size = sizeof(BodyExtras),
    .user_values = 1,
    .describe = describe_extras,
    .hash = hash_extras,
};
