// A body's engine fields, for the files that read, write and spawn bodies.
//
// To add one, name it in its group of BodyField, and describe it in BODY_FIELDS, with its `since`,
// and in scripts/api/body.lua. A look also needs a member of BodyStyle; a physical number or flag,
// its BodyNumber or BodyFlag. Any other sort needs a case in body_get_field and, unless it is
// read-only, in body_parse_field and body_apply_field.
#pragma once

#include "sim/entities/bodies.h"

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
    FIELD_SHAPE,
    FIELD_ROLLING,
    FIELD_MAX_SLOPE,
    FIELD_STEP_HEIGHT,
    // From here on they are not in a BodyDef.
    FIELD_IGNORES,
    FIELD_TINT,
    FIELD_VISIBLE,
    FIELD_DRAGGABLE,
    FIELD_SHADOWS,
    // These are plain members of BodyStyle.
    FIELD_Z,
    FIELD_GLOW,
    FIELD_TRAIL,
    // From here on they are not in a BodyRecord.
    FIELD_SPRITE,
    FIELD_SHADER,
    FIELD_UPDATE,
    FIELD_DRAW,
    FIELD_HIT,
    FIELD_LEAVE, // parallel to Callback
    FIELD_ID,
    FIELD_KIND,
    FIELD_ALIVE,
    FIELD_INERTIA,
    // What a character has found.
    FIELD_GROUND,
    FIELD_AIR_TIME,
    FIELD_WALL_SIDE,
    FIELD_COUNT,
    FIRST_DEFAULT = FIELD_RADIUS,
} BodyField;

_Static_assert(FIELD_COUNT <= 64, "a set of fields is a uint64_t");

#define BIT(field) (UINT64_C(1) << (field))

extern const Field BODY_FIELDS[FIELD_COUNT + 1];

static inline bool is_number(int field) {
    return field >= FIELD_X && field < FIELD_FIXED;
}
static inline BodyNumber number_of(int field) {
    return (BodyNumber)(field - FIELD_X);
}

static inline bool is_physical(int field) {
    return field < FIELD_IGNORES && field != FIELD_LIFETIME;
}
static inline bool is_style(int field) {
    return field >= FIELD_Z && field < FIELD_SPRITE;
}

static inline bool is_callback(int field) {
    return field >= FIELD_UPDATE && field <= FIELD_LEAVE;
}
// These are kept as Lua values among the body's own fields, or found in its kind.
static inline bool is_kept_as_given(int field) {
    return field == FIELD_LAYER || field == FIELD_IGNORES || field == FIELD_SPRITE ||
           field == FIELD_SHADER || is_callback(field);
}

// The stamp of a field of a BodyRecord. A vec has the next one too, for its y.
static inline BodyAspect aspect_of(int field) {
    if (field == FIELD_POS || field == FIELD_VEL) return field == FIELD_POS ? ASPECT_X : ASPECT_VX;
    if (field >= FIELD_X && field <= FIELD_SPIN) return (BodyAspect)number_of(field);
    if (field == FIELD_RADIUS || field == FIELD_MASS || field == FIELD_SHAPE) return ASPECT_SIZE;
    if (field == FIELD_TINT) return ASPECT_COLOR;
    if (field == FIELD_VISIBLE) return ASPECT_VISIBLE;
    return is_physical(field) ? ASPECT_MATERIAL : ASPECT_STYLE;
}

// Below, `index`, `kind` and `value` are stack indices, and `field` is a BodyField.

void body_get_field(lua_State *lua, int index, int field);
// Parses, applies and keeps.
void body_set_field(lua_State *lua, int index, int field, int value);

BodyRecord body_default_record(void);
BodyRecord body_record(const Game *game, const BodyObject *body);
// Checks a value, and puts it in the record if it has a place there.
void body_parse_field(lua_State *lua, int field, int value, BodyRecord *record);
// Gives a live body one field of a record. `value` is what the record was parsed from.
void body_apply_field(lua_State *lua, int index, int field, int value, const BodyRecord *record);
// Gives a live body its kind's default for a field, or else the engine's.
void body_take_default(lua_State *lua, int index, int field);
void body_keep_as_given(lua_State *lua, int index, int field, int value);
// `self.hit = true` is harmless, unless it would silently switch off the kind's callback.
void body_check_callback(lua_State *lua, int kind, int field, int value);
