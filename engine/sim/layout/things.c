#include "sim/layout/things.h"

#include "script/table.h"
#include "sim/bind/check.h"
#include "sim/bind/vec.h"
#include "sim/entities/body_fields.h"
#include "sim/entities/joints.h"
#include "sim/entities/layers.h"
#include "sim/entities/walls.h"
#include "sim/game/run.h"

#include <string.h>

// The key, among a thing's fields, of a hash of a wall's points, or of how a joint is attached.
#define FORM "(form)"

enum { TIMER_DEPTH = 12 };

Sort thing_sort(lua_State *lua, int index) {
    if (lua_istable(lua, index)) return SORT_TIMER;
    const ObjectType *type = object_type_of(lua, index);
    return type == &BODY_TYPE ? SORT_BODY : type == &WALL_TYPE ? SORT_WALL : SORT_JOINT;
}

bool thing_is_alive(lua_State *lua, int index) {
    Sort sort = thing_sort(lua, index);
    if (sort == SORT_BODY) return body_is_alive(lua_touserdata(lua, index));
    if (sort != SORT_TIMER) return ((const Part *)lua_touserdata(lua, index))->alive;

    lua_getfield(lua, index, "active");
    bool is_active = lua_toboolean(lua, -1);
    lua_pop(lua, 1);
    return is_active;
}

uint64_t thing_id(lua_State *lua, int index) {
    Sort sort = thing_sort(lua, index);
    if (sort == SORT_TIMER) return 0;
    const void *object = lua_touserdata(lua, index);
    return sort == SORT_BODY ? ((const BodyObject *)object)->serial
                             : ((const Part *)object)->serial;
}

void thing_set_origin(lua_State *lua, int index, Origin origin) {
    Sort sort = thing_sort(lua, index);
    if (sort == SORT_BODY)
        ((BodyObject *)lua_touserdata(lua, index))->origin = origin;
    else if (sort != SORT_TIMER)
        ((Part *)lua_touserdata(lua, index))->origin = origin;
}

void thing_remove(lua_State *lua, int index) {
    switch (thing_sort(lua, index)) {
    case SORT_BODY: bodies_remove(lua, index); break;
    case SORT_WALL: walls_remove(lua, index); break;
    case SORT_JOINT: joints_remove(lua, index); break;
    default: lua_pushvalue(lua, index); game_call_library(lua, "timer.lua", "discard", 1);
    }
}

// Rounded, since moving a whole thing changes the last bits of what lies within it.
static void hash_offset(Hasher *hasher, Vec2 offset) {
    hash_number(hasher, round(offset.x * 1e6) + 0.0);
    hash_number(hasher, round(offset.y * 1e6) + 0.0);
}

static void clear_fields(lua_State *lua, int fields, const char *const *names) {
    for (; *names; names++) {
        lua_pushnil(lua);
        lua_setfield(lua, fields, *names);
    }
}

static void push_body_fields(lua_State *lua, int index) {
    const BodyObject *body = lua_touserdata(lua, index);
    lua_createtable(lua, 0, 8);
    int fields = lua_gettop(lua);
    if (lua_getiuservalue(lua, index, ENTITY_OWN) == LUA_TTABLE) {
        for (lua_pushnil(lua); lua_next(lua, fields + 1); lua_rawset(lua, fields)) {
            lua_pushvalue(lua, -2);
            lua_insert(lua, -2);
        }
    }

    // Where it is and how it moves always count, each as one value.
    uint64_t state =
        BIT(FIELD_POS) | BIT(FIELD_VEL) | BIT(FIELD_LIFETIME) | BIT(FIELD_ANGLE) | BIT(FIELD_SPIN);
    uint64_t chosen = state | (body->own_fields & ~(BIT(FIRST_DEFAULT) - 1));
    for (int field = 0; field < FIELD_UPDATE; field++) {
        if (!(chosen & BIT(field)) || is_kept_as_given(field)) continue;
        body_get_field(lua, index, field);
        lua_setfield(lua, fields, BODY_FIELDS[field].name);
        lua_settop(lua, fields);
    }
    lua_settop(lua, fields);
}

// A box is where its corner is, so that a new size does not count as a move.
static void push_wall_fields(lua_State *lua, int index) {
    static const char *const DERIVED[] = {"id", "alive", "is_wall", "x", "y", "vx", "vy", NULL};
    static const char *const SIZE[] = {"width", "height", NULL};
    const WallObject *wall = walls_read(lua, index);
    entity_push_all(lua, index);
    int fields = lua_gettop(lua);
    clear_fields(lua, fields, DERIVED);
    if (wall->size.x > 0) clear_fields(lua, fields, SIZE);
    vec_set_field(lua, "pos", vec2_add(wall->def.position, wall->to_corner));

    WallGeometry geometry = wall_geometry(world_of(lua), wall->id);
    Hasher form = {geometry.shape};
    for (size_t i = 0; i < geometry.count; i++) hash_offset(&form, geometry.points[i]);
    table_set_integer(lua, FORM, (lua_Integer)form.value);
}

// The body or the point at each end.
static uint64_t digest_ends(ScriptRerun *rerun, const JointDef *def) {
    Hasher hasher = {0};
    const JointEnd ends[] = {def->a, def->b};
    for (size_t i = 0; i < COUNT_OF(ends); i++) {
        bodies_push(rerun->lua, ends[i].body);
        hash_integer(&hasher, script_rerun_digest(rerun, -1, 0));
        if (!ends[i].body.generation) hash_offset(&hasher, ends[i].point);
        lua_pop(rerun->lua, 1);
    }
    return hasher.value;
}

static void push_joint_fields(ScriptRerun *rerun, int index) {
    static const char *const DERIVED[] = {"id",   "alive", "a",     "b",      "at",   "at_a",
                                          "at_b", "axis",  "angle", "travel", "load", NULL};
    lua_State *lua = rerun->lua;
    const JointObject *joint = lua_touserdata(lua, index);
    entity_push_all(lua, index);
    clear_fields(lua, lua_gettop(lua), DERIVED);

    JointFrames frames = joint_frames(world_of(lua), joint->id);
    Hasher form = {digest_ends(rerun, &joint->def)};
    hash_offset(&form, frames.anchors[0]);
    hash_offset(&form, frames.anchors[1]);
    if (!joint_holds_a_distance(joint->def.type)) {
        hash_offset(&form, frames.axis);
        hash_offset(&form, (Vec2){frames.rest_angle, 0});
    }
    table_set_integer(lua, FORM, (lua_Integer)form.value);
}

int thing_push_fields(ScriptRerun *rerun, int index) {
    lua_State *lua = rerun->lua;
    switch (thing_sort(lua, index)) {
    case SORT_BODY: push_body_fields(lua, index); break;
    case SORT_WALL: push_wall_fields(lua, index); break;
    case SORT_JOINT: push_joint_fields(rerun, index); break;
    default:
        lua_newtable(lua);
        lua_pushvalue(lua, index);
        lua_pushvalue(lua, -2);
        game_call_library(lua, "timer.lua", "describe", 2);
    }
    return lua_gettop(lua);
}

// The digest of a table of fields, but for one.
static uint64_t digest_without(ScriptRerun *rerun, int fields, const char *name) {
    lua_State *lua = rerun->lua;
    uint64_t sum = 0;
    for (lua_pushnil(lua); lua_next(lua, fields); lua_pop(lua, 1)) {
        if (lua_type(lua, -2) == LUA_TSTRING && strcmp(lua_tostring(lua, -2), name) == 0) continue;
        uint64_t key = script_rerun_digest(rerun, -2, 0);
        sum += hash_pair(key, script_rerun_digest(rerun, -1, 1));
    }
    return sum;
}

Signature thing_sign(ScriptRerun *rerun, int index, Provenance provenance) {
    lua_State *lua = rerun->lua;
    Sort sort = thing_sort(lua, index);
    int fields = thing_push_fields(rerun, index);
    Hasher group = {provenance.key};
    Signature signature = {.id = thing_id(lua, index), .provenance = provenance};

    if (sort == SORT_TIMER) {
        signature.spot = signature.traits = script_rerun_digest(rerun, fields, TIMER_DEPTH);
        return signature;
    }

    if (sort == SORT_JOINT) {
        const JointDef *def = &((const JointObject *)lua_touserdata(lua, index))->def;
        hash_integer(&group, def->type);
        signature.place = vec2_lerp(def->a.point, def->b.point, 0.5);
        signature.spot = digest_ends(rerun, def);
        signature.traits = digest_without(rerun, fields, FORM);
    } else {
        if (sort == SORT_BODY) {
            lua_getiuservalue(lua, index, ENTITY_KIND);
            hash_integer(&group, script_rerun_digest(rerun, -1, 0));
        } else {
            const WallObject *wall = lua_touserdata(lua, index);
            WallShape shape = wall_geometry(world_of(lua), wall->id).shape;
            hash_integer(&group, shape == WALL_LOOP ? WALL_CHAIN : shape);
        }
        lua_getfield(lua, fields, "pos");
        signature.place = vec_check(lua, -1, "pos");
        signature.spot = script_rerun_digest(rerun, -1, 0);
        signature.traits = digest_without(rerun, fields, "pos");
    }

    signature.group = group.value;
    lua_settop(lua, fields);
    return signature;
}

// Takes a name out of the set at `edited`, and returns whether it was there.
static bool take_edit(lua_State *lua, int edited, const char *name) {
    bool found = lua_getfield(lua, edited, name) != LUA_TNIL;
    lua_pop(lua, 1);
    lua_pushnil(lua);
    lua_setfield(lua, edited, name);
    return found;
}

// With nil, the body goes back to what its kind says.
static void apply_to_body(lua_State *lua, int index, int field, int value) {
    BodyObject *body = lua_touserdata(lua, index);
    if (!lua_isnil(lua, value) || field < FIRST_DEFAULT || is_callback(field)) {
        body_set_field(lua, index, field, value);
        if (field == FIELD_POS)
            body_teleport(world_of(lua), body->id, body_position(world_of(lua), body->id));
        return;
    }

    body->own_fields &= ~BIT(field);
    lua_pushstring(lua, BODY_FIELDS[field].name);
    lua_pushnil(lua);
    entity_set_own(lua, index);
    body_take_default(lua, index, field);
}

static void apply_engine_field(lua_State *lua, int index, int field, int fields, int edited) {
    const ObjectType *type = object_type_of(lua, index);
    const char *name = type->fields[field].name;
    if (!take_edit(lua, edited, name)) return;

    lua_getfield(lua, fields, name);
    int value = lua_gettop(lua);
    if (type == &BODY_TYPE)
        apply_to_body(lua, index, field, value);
    else
        type->set(lua, index, field, value);
    lua_settop(lua, value - 1);
}

static void apply_to_wall(lua_State *lua, int index, int draft, int edited) {
    World *world = world_of(lua);
    WallObject *wall = walls_read(lua, index);
    const WallObject *model = walls_read(lua, draft);
    bool is_moved = take_edit(lua, edited, "pos");
    if (!take_edit(lua, edited, FORM) && !is_moved) return;

    Vec2 corner = vec2_add(wall->def.position, wall->to_corner);
    Vec2 position = is_moved ? model->def.position : vec2_sub(corner, model->to_corner);
    if (!wall_reshape(world, wall->id, model->id, position)) script_stop_for_memory(lua);
    wall->size = model->size;
    wall->to_corner = model->to_corner;
}

// Attaches the joint at `index` as its draft is, but to the bodies that are kept. It goes if one
// of those has gone.
static void attach_joint(const ScriptRerun *rerun, int index, int draft) {
    static const char *const NAMES[] = {"a", "b"};
    lua_State *lua = rerun->lua;
    World *world = world_of(lua);
    JointObject *joint = lua_touserdata(lua, index);
    const JointObject *model = lua_touserdata(lua, draft);
    JointFrames frames = joint_frames(world, model->id);

    JointEnd ends[] = {model->def.a, model->def.b};
    for (size_t i = 0; i < COUNT_OF(ends); i++) {
        lua_pushstring(lua, NAMES[i]);
        if (ends[i].body.generation)
            bodies_push(lua, ends[i].body);
        else
            entity_get_own(lua, draft, NAMES[i]);
        script_rerun_push_alias(rerun, -1);
        lua_remove(lua, -2);
        const BodyObject *body = object_test(lua, -1, &BODY_TYPE);
        entity_set_own(lua, index);

        if (body && !body_is_alive(body)) {
            joints_remove(lua, index);
            return;
        }
        if (body) ends[i].body = body->id;
    }

    if (!joint_reattach(world, joint->id, ends[0], ends[1], &frames)) script_stop_for_memory(lua);
    joint->def = joint_read(world, joint->id);
    memcpy(joint->anchors, frames.anchors, sizeof joint->anchors);
}

void thing_apply(const ScriptRerun *rerun, int index, int draft, int fields, int edited) {
    lua_State *lua = rerun->lua;
    Sort sort = thing_sort(lua, index);
    // A radius scales the shape, so it comes after it.
    if (sort == SORT_BODY) apply_engine_field(lua, index, FIELD_SHAPE, fields, edited);
    if (sort == SORT_WALL) apply_to_wall(lua, index, draft, edited);
    if (sort == SORT_JOINT && take_edit(lua, edited, FORM)) attach_joint(rerun, index, draft);

    const Field *rows = object_type_of(lua, index)->fields;
    for (int field = 0; rows[field].name; field++)
        apply_engine_field(lua, index, field, fields, edited);

    // The rest are the scene's own.
    int keys = lua_gettop(lua) + 1;
    for (lua_Integer i = script_push_keys(lua, edited); i >= 1; i--) {
        lua_rawgeti(lua, keys, i);
        lua_pushvalue(lua, -1);
        lua_rawget(lua, fields);
        entity_set_own(lua, index);
    }
    lua_pop(lua, 1);
}

void thing_settle(const ScriptRerun *rerun, int draft) {
    lua_State *lua = rerun->lua;
    Sort sort = thing_sort(lua, draft);
    if (sort == SORT_JOINT) attach_joint(rerun, draft, draft);
    if (sort != SORT_BODY) return;

    const BodyObject *body = lua_touserdata(lua, draft);
    if (entity_get_own(lua, draft, "ignores") != LUA_TNIL) layer_ignore(lua, -1, body->id);
    lua_pop(lua, 1);
}
