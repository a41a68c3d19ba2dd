#include "sim/entities/typo_warnings.h"

#include "script/program.h"
#include "sim/bind/check.h"
#include "sim/entities/body_fields.h"
#include "sim/entities/foreign_words.h"
#include "sim/game/notes.h"
#include "sim/game/run.h"

#include <ctype.h>
#include <string.h>
#include <strings.h>

enum { REVIEW_TICKS = 30, REVIEWED_KEYS = 200, SHORTEST_SWAP = 5 };

// Other engines' words, with ours.
static const char *const SYNONYMS[][2] = {
    {"position", "pos"}, {"velocity", "vel"},     {"colour", "color"},  {"restitution", "bounce"},
    {"on_hit", "hit"},   {"on_collision", "hit"}, {"on_collide", "hit"}};

bool typo_warnings_is_first(lua_State *lua, const char *owner, const char *name) {
    const char *key = lua_pushfstring(lua, "%s.%s", owner, name);
    slot_get(lua, SLOT_TYPOS, key);
    bool is_first = lua_isnil(lua, -1);

    lua_pushboolean(lua, true);
    slot_set(lua, SLOT_TYPOS, key);
    lua_pop(lua, 2);
    return is_first;
}

// Only capitals and swapped letters count: any looser, and `fraction` would be taken for
// `friction`.
static bool is_typo_for(const char *name, const char *known) {
    size_t length = strlen(known);
    size_t at = 0;
    if (strlen(name) != length || length < 3) return false;

    while (at < length && name[at] == known[at]) at++;
    if (at == length) return false;
    if (strcasecmp(name, known) == 0) return islower((unsigned char)name[1]);
    return length >= SHORTEST_SWAP && name[at] == known[at + 1] && name[at + 1] == known[at] &&
           strcmp(name + at + 2, known + at + 2) == 0;
}

static const char *name_meant(const char *name, int api) {
    for (size_t i = 0; i < COUNT_OF(SYNONYMS); i++)
        if (strcmp(name, SYNONYMS[i][0]) == 0) return SYNONYMS[i][1];

    for (int field = 0; field < FIELD_COUNT; field++)
        if (BODY_FIELDS[field].since <= api && is_typo_for(name, BODY_FIELDS[field].name))
            return BODY_FIELDS[field].name;
    return is_typo_for(name, "init") ? "init" : NULL;
}

// What to say of the entity's own field whose name is at `key`, or NULL. These names are ordinary
// words too, so one that the scene reads is taken to be meant as its own.
static const char *advice_on(lua_State *lua, int index, int key, const char *owner) {
    if (lua_type(lua, key) != LUA_TSTRING) return NULL;

    const char *name = lua_tostring(lua, key);
    const ObjectType *type = object_type_of(lua, index);
    const char *advice = foreign_field_advice(type, name);
    const Field *field = field_find(lua, index, key);
    if (field && !field->api_of_value && field->since > entity_api(lua, index))
        advice = "that needs scene.config { api = 2 }";
    if (!advice) return NULL;

    // Under a key of its own, since the same name may earn another warning later.
    bool is_due = typo_warnings_is_first(lua, lua_pushfstring(lua, "advice to %s", owner), name);
    lua_pop(lua, 1);

    // Every scene reads its bodies' `pos`, which says nothing of a joint's.
    bool is_joints_pos = strcmp(name, "pos") == 0 && entity_api(lua, index) >= 2;
    return is_due && (is_joints_pos || script_never_reads_field(lua, name)) ? advice : NULL;
}

// The body's field is the key at `key`, with its value above it.
static void review_physics_word(lua_State *lua, int index, int key, const char *owner) {
    const BodyObject *body = lua_touserdata(lua, index);
    // A shader may be reading it.
    bool is_shaded = body->extras && body->extras->shaded;
    const char *advice = is_shaded ? NULL : advice_on(lua, index, key, owner);
    if (advice)
        game_note(sim_of(lua), NOTE_WARNING, "%s has '%s', which the engine does not use; %s",
                  owner, lua_tostring(lua, key), advice);

    bool names_a_shape = lua_type(lua, key + 1) == LUA_TSTRING &&
                         field_find(lua, index, key) == &BODY_FIELDS[FIELD_SHAPE];
    if (names_a_shape && !body->has_shape && typo_warnings_is_first(lua, "any body", "shape"))
        game_note(sim_of(lua), NOTE_WARNING,
                  "%s has shape = \"%.40s\", which is a field of your own; to change its outline, "
                  "use a Shape such as geom.box(40, 20)",
                  owner, lua_tostring(lua, key + 1));
}

// Looks at the keys of one of the tables that a body's fields come from.
static void review_keys(lua_State *lua, int index, int user_value) {
    const BodyObject *body = lua_touserdata(lua, index);
    const char *owner = body->use->name[0] ? body->use->name : "a body";
    int table = lua_gettop(lua) + 1;
    int count = 0;

    bool has_keys = lua_getiuservalue(lua, index, user_value) == LUA_TTABLE;
    if (has_keys && user_value == ENTITY_KIND) {
        kind_push_fields(lua, table);
        lua_replace(lua, table);
    }

    for (lua_pushnil(lua); has_keys && count++ < REVIEWED_KEYS && lua_next(lua, table);
         lua_settop(lua, table + 1)) {
        const char *name = lua_type(lua, -2) == LUA_TSTRING ? lua_tostring(lua, -2) : "";
        review_physics_word(lua, index, table + 1, owner);
        const char *meant = name_meant(name, entity_api(lua, index));
        // With the right name there too, the other is the scene's own.
        if (meant && entity_get_own(lua, index, meant) == LUA_TNIL &&
            typo_warnings_is_first(lua, owner, name))
            game_note(sim_of(lua), NOTE_WARNING,
                      "%s has '%s', which the engine does not use; did you mean '%s'?", owner, name,
                      meant);
    }
    lua_settop(lua, table - 1);
}

static void review_body(lua_State *lua, const BodyObject *body) {
    if (!body_is_alive(body)) return;
    bodies_push(lua, body->id);
    review_keys(lua, lua_gettop(lua), ENTITY_KIND);
    review_keys(lua, lua_gettop(lua), ENTITY_OWN);
    lua_pop(lua, 1);
}

void typo_warnings_review(lua_State *lua) {
    const Game *game = game_of(lua);
    if (game->tick % REVIEW_TICKS != 1) return;

    int top = lua_gettop(lua);
    if (game->bodies.count > 0) review_body(lua, game->bodies.ordered[game->bodies.count - 1]);
    slot_push(lua, SLOT_KINDS);
    for (lua_pushnil(lua); lua_next(lua, top + 1); lua_pop(lua, 1)) {
        const KindUse *use = lua_touserdata(lua, -1);
        if (use->listed > 0) review_body(lua, use->members[use->listed - 1]);
    }
    lua_settop(lua, top);
}

typedef struct Stray {
    const char *owner, *name; // `owner` is a global table, or NULL
    const char *callback;
} Stray;

static void check_stray(lua_State *lua, const Stray *stray) {
    script_push_globals(lua);
    if (stray->owner && !check_option(lua, -1, stray->owner)) return;

    char file[SCRIPT_PATH_SIZE];
    int line = 0;
    if (!check_option(lua, -1, stray->name) || !script_locate(lua, -1, file, &line)) return;
    if (game_push_callback(lua, stray->callback) ||
        !script_never_uses(lua, stray->owner, stray->name) ||
        !typo_warnings_is_first(lua, stray->owner ? stray->owner : LUA_GNAME, stray->name))
        return;

    game_note(sim_of(lua), NOTE_WARNING,
              "%s:%d: nothing calls %s%s%s; for the engine to, write function scene.%s", file, line,
              stray->owner ? stray->owner : "", stray->owner ? "." : "", stray->name,
              stray->callback);
}

void typo_warnings_check_globals(lua_State *lua) {
    static const Stray STRAYS[] = {
        {NULL, "init", "init"},        {NULL, "_init", "init"},    {NULL, "setup", "init"},
        {"love", "load", "init"},      {NULL, "update", "update"}, {NULL, "_update", "update"},
        {NULL, "_update60", "update"}, {NULL, "TIC", "update"},    {"love", "update", "update"},
        {NULL, "draw", "draw"},        {NULL, "_draw", "draw"},    {"love", "draw", "draw"},
        {NULL, "hud", "hud"},          {NULL, "layout", "layout"}, {NULL, "backdrop", "backdrop"}};

    int top = lua_gettop(lua);
    for (size_t i = 0; i < COUNT_OF(STRAYS); i++, lua_settop(lua, top))
        check_stray(lua, &STRAYS[i]);
}

void typo_warnings_check_part(lua_State *lua, int index, int key) {
    static const char *const BODIES_ONLY[][2] = {
        {"solid", "for a wall that stops nothing, set sensor = true"},
        {"ignores", "give it a layer, and list that in the body's ignores"},
        {"lifetime", "remove it with timer.after"},
        {"glow", "try draw.bloom"},
    };

    const char *name = lua_type(lua, key) == LUA_TSTRING ? lua_tostring(lua, key) : "";
    const char *type = object_type(lua, index)->name;
    for (size_t i = 0; i < COUNT_OF(BODIES_ONLY); i++)
        if (strcmp(name, BODIES_ONLY[i][0]) == 0 && typo_warnings_is_first(lua, type, name))
            game_warn(lua, "'%s' does nothing for a %s; %s", name, type, BODIES_ONLY[i][1]);

    // A body's turn comes with typo_warnings_review.
    if (object_test(lua, index, &BODY_TYPE)) return;
    const char *advice = advice_on(lua, index, key, type);
    if (advice) game_warn(lua, "'%s' does nothing for a %s; %s", name, type, advice);
}
