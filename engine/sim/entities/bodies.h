// Bodies as a scene sees them: the Lua object for each physics body, with its looks, its kind and
// its callbacks.
#pragma once

#include "sim/entities/entity.h"
#include "sim/entities/kind.h"
#include "sim/game/game.h"
#include "sim/game/notes.h"
#include "sim/media/sprite.h"
#include "sim/state/trail.h"

typedef enum Callback {
    CALLBACK_UPDATE = 1 << 0,
    CALLBACK_DRAW = 1 << 1,
    CALLBACK_HIT = 1 << 2,
    CALLBACK_LEAVE = 1 << 3,
    CALLBACK_TOUCH = CALLBACK_HIT | CALLBACK_LEAVE,
} Callback;

// The fields that most bodies leave alone.
typedef struct BodyStyle {
    double z, glow;
    double trail;      // seconds
    double expires_at; // scene time; infinite for never
} BodyStyle;

// Every engine field of a body, as plain data: for one being made, or one that has been removed.
typedef struct BodyRecord {
    BodyDef def; // a removed body's has no shape; see body_shape.h
    BodyStyle style;
    double inertia_factor; // inertia / (mass * radius^2), which scaling leaves alone
    Color color;
    bool visible, draggable, shadows;
} BodyRecord;

// Made only for a body with a style, or once it is removed, which keeps a crowd small.
typedef struct BodyExtras {
    const ObjectType *type;
    BodyRecord record; // only its style counts while the body is alive
    Trail trail;
    Playing sprite; // held by this object's user value
    bool shaded;
} BodyExtras;

struct BodyObject {
    const ObjectType *type;
    BodyId id;
    uint64_t serial;
    KindUse *use;        // NULL once removed
    BodyExtras *extras;  // or NULL; held by the user value BODY_EXTRAS
    uint64_t own_fields; // a bit for each BodyField that its kind does not decide
    Origin origin;
    Color color;
    uint8_t own_callbacks; // of Callback
    uint8_t own_api;       // see entity.h
    bool visible;
    bool draggable : 1;
    bool is_shadowless : 1;
    bool from_layout : 1;
    bool has_color : 1; // rather than one from the palette
    bool has_shape : 1; // even if that is a circle
};

// BODY_COLOR holds a colour that was given as a string, so that `body.color == "red"` can be true.
enum { BODY_COLOR = ENTITY_KIND + 1, BODY_EXTRAS, BODY_USER_VALUES = BODY_EXTRAS };

extern const ObjectType BODY_TYPE, BODY_EXTRAS_TYPE;

static inline bool body_is_alive(const BodyObject *body) {
    return body->use != NULL;
}
static inline unsigned body_callbacks(const BodyObject *body) {
    return body->use ? body->use->callbacks | body->own_callbacks : 0;
}

// Rounding must not make a lifetime of one second last a tick longer.
static inline bool lifetime_is_over(double expires_at, double now) {
    return expires_at <= now + 1e-9;
}

// Makes the physics body for the new object at `index`, of the kind at `kind` (0 for none).
void bodies_add(lua_State *lua, int index, int kind, const BodyDef *def);
// Does nothing to one that is already removed.
void bodies_remove(lua_State *lua, int index);
// Pushes a live body's object; nil for a null handle.
void bodies_push(lua_State *lua, BodyId id);
// The live body with that serial, or NULL.
BodyObject *bodies_find(const Game *game, uint64_t serial);
// The extras of the body at `index`, made if need be.
BodyExtras *bodies_extras(lua_State *lua, int index);
void bodies_set_own_callbacks(Game *game, BodyObject *body, unsigned callbacks);
// Calls the body at `index`'s own or its kind's function of that name, if there is one, with the
// `arguments` on top of the stack, which it pops.
void bodies_call(lua_State *lua, int index, const char *name, int arguments);
// Notices callbacks that kinds have gained or lost.
void bodies_review_kinds(lua_State *lua);
// Whether any body may have that callback.
bool bodies_any_with(const Game *game, Callback callback);
// Calls each `update`, in creation order. A body spawned on the way waits for the next tick.
void bodies_update(lua_State *lua, double dt);
// Removes those whose lifetime is over.
void bodies_expire(lua_State *lua);
// Drops removed bodies from the ordered list. Nothing may be going through it.
void bodies_compact(lua_State *lua);
