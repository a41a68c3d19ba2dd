#include "sim/entities/typo_warnings.h"

#include "script/program.h"
#include "sim/bind/check.h"
#include "sim/entities/body_fields.h"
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
}
