// "attempt to call a nil value (field 'circel')": works out that draw.circle was meant.
#include "base/suggest.h"
#include "script/hints/hints.h"
#include "script/lexer.h"
#include "script/program/chunk.h"
#include "script/program/loader.h"
#include "script/vm/state.h"

#include <string.h>

enum { NAME_SIZE = 64, PATH_LIMIT = 4, CLASS_DEPTH = 8, KEY_LIMIT = 5000 };

typedef struct Hint {
    lua_State *lua, *thread;
    lua_Debug *frame;
    Suggestion suggestion;
    char owner[PATH_LIMIT * NAME_SIZE]; // "draw.", or empty for a variable
    char reason[3 * NAME_SIZE];         // the host's for the field's absence, or empty
} Hint;

// Names that people bring from other versions of Lua and from other engines.
static const char *explain_absence(const char *owner, const char *name) {
    // The owner, the name (NULL for any), and what to say.
    static const char *const explanations[][3] = {
        {"", "dofile", "use require"},
        {"", "loadfile", "use require"},
        {"", "loadstring", "Lua 5.4 calls it load"},
        {"", "unpack", "Lua 5.4 calls it table.unpack"},
        {"", "self", "only a function that is declared with ':' has a self"},
        {"", "love", "this is not LÖVE: callbacks go in scene, as in scene.update"},
        {"os.", NULL, "scenes have only os.clock, os.date, os.difftime, os.getenv and os.time"},
        {"", "io",
         "scenes can only read their own files, and print; use storage to save, or "
         "require \"orrery.io\" for a table of those functions"},
        {"io.", NULL, "scenes can only read their own files, and print; use storage to save"},
        {"debug.", NULL, "scenes have only part of the debug library"},
    };

    for (size_t i = 0; i < COUNT_OF(explanations); i++)
        if (strcmp(owner, explanations[i][0]) == 0 &&
            (!explanations[i][1] || strcmp(name, explanations[i][1]) == 0))
            return explanations[i][2];
    return NULL;
}

static void offer(Hint *hint, const char *name) {
    // Other engines' words, with ours.
    static const char *const synonyms[][2] = {
        {"print", "text"},  {"printf", "text"},  {"destroy", "remove"}, {"delete", "remove"},
        {"kill", "remove"}, {"is_down", "down"}, {"isDown", "down"},    {"is_pressed", "pressed"},
    };

    Suggestion *suggestion = &hint->suggestion;
    for (size_t i = 0; hint->owner[0] && i < COUNT_OF(synonyms); i++)
        if (strcmp(suggestion->word, synonyms[i][0]) == 0 && strcmp(name, synonyms[i][1]) == 0)
            *suggestion =
                (Suggestion){.word = suggestion->word, .best = synonyms[i][1], .distance = -1};

    if (strcmp(name, suggestion->word) != 0) suggest_offer(suggestion, name);
}

// Offers the keys of the value on top, if it is a table, and with `inherited` those of its bases.
static void offer_keys(Hint *hint, bool inherited) {
    lua_State *lua = hint->lua;
    int table = lua_gettop(lua);
    lua_pushnil(lua);
    for (int keys = 0; lua_istable(lua, table) && keys < KEY_LIMIT && lua_next(lua, table);
         keys++) {
        lua_pop(lua, 1);
        if (lua_type(lua, -1) == LUA_TSTRING) offer(hint, lua_tostring(lua, -1));
        if (inherited && is_hosts_kind(lua, -1)) offer_keys(hint, false);
    }
    lua_settop(lua, table);
}

// Offers the fields of the value on top, its classes' included, and pops it. The host lists the
// fields that it serves itself in __names, and keeps a userdata's others in its user values.
static void offer_fields(Hint *hint) {
    lua_State *lua = hint->lua;
    int value = lua_gettop(lua);
    for (int depth = 0; depth < CLASS_DEPTH; depth++) {
        offer_keys(hint, true);
        if (luaL_getmetafield(lua, value, "__names") != LUA_TNIL) offer_keys(hint, true);
        for (int i = 1;
             lua_type(lua, value) == LUA_TUSERDATA && lua_getiuservalue(lua, value, i) != LUA_TNONE;
             i++)
            offer_keys(hint, true);

        // Go on to its class.
        if (luaL_getmetafield(lua, value, "__index") == LUA_TNIL) break;
        lua_replace(lua, value);
        lua_settop(lua, value);
    }
    lua_settop(lua, value - 1);
}

// Pushes the frame's local or upvalue of that number, and returns its name; or NULL past the last.
static const char *push_visible(Hint *hint, int number, bool upvalue) {
    const char *name;
    if (upvalue) {
        lua_getinfo(hint->thread, "f", hint->frame);
        name = lua_getupvalue(hint->thread, -1, number);
        lua_remove(hint->thread, name ? -2 : -1);
    } else {
        name = lua_getlocal(hint->thread, hint->frame, number);
    }
    if (name) lua_xmove(hint->thread, hint->lua, 1);
    return name;
}

// Replaces the value on top by each of the frame's upvalues, or locals, that has the name.
static void shadow(Hint *hint, const char *wanted, bool upvalue) {
    for (int i = 1;; i++) {
        const char *name = push_visible(hint, i, upvalue);
        if (!name) break;
        if (strcmp(name, wanted) == 0)
            lua_replace(hint->lua, -2);
        else
            lua_pop(hint->lua, 1);
    }
}

// Pushes what a name means in the frame: its last local of that name, an upvalue, or a global.
static void push_variable(Hint *hint, const char *wanted) {
    lua_State *lua = hint->lua;
    loader_push_field(lua, SLOT_PROGRAM, "globals");
    raw_field(lua, -1, wanted);
    lua_remove(lua, -2);

    shadow(hint, wanted, true);
    shadow(hint, wanted, false);
}

static void offer_visible(Hint *hint, bool upvalue) {
    for (int i = 1;; i++) {
        const char *name = push_visible(hint, i, upvalue);
        if (!name) break;
        offer(hint, name);
        lua_pop(hint->lua, 1);
    }
}

// The function's own names, its file's top-level locals, and the globals.
static void offer_variables(Hint *hint, int file) {
    lua_State *lua = hint->lua;
    offer_visible(hint, false);
    offer_visible(hint, true);

    if (lua_istable(lua, file) && raw_field(lua, file, "locals") == LUA_TFUNCTION) {
        for (int i = 1;; i++) {
            const char *name = raw_upvalue_name(lua, -1, i);
            if (!name) break;
            offer(hint, name);
        }
    }

    loader_push_field(lua, SLOT_PROGRAM, "globals");
    offer_fields(hint);
}

// Whether indexing it runs only the host's code. A scene cannot make a light userdata.
static bool is_hosts(lua_State *lua, int index) {
    int type = luaL_getmetafield(lua, index, "__fields");
    if (type != LUA_TNIL) lua_pop(lua, 1);
    return type == LUA_TLIGHTUSERDATA;
}

// Pushes the value of `a.b` in `a.b.name`, which ends at tokens[last].
static void push_owner(Hint *hint, const Token *tokens, size_t last) {
    lua_State *lua = hint->lua;
    size_t first = last;
    while (first >= 2 && token_is_selector(&tokens[first - 1]) &&
           tokens[first - 2].kind == TOKEN_NAME && last - first < (size_t)2 * PATH_LIMIT)
        first -= 2;

    // Each step replaces the value on top by its field, without running any of the scene's code.
    lua_pushnil(lua);
    for (size_t i = first; i < last; i += 2) {
        char name[NAME_SIZE - 1];
        snprintf(name, sizeof name, "%.*s", (int)tokens[i].size, tokens[i].text);
        size_t used = strlen(hint->owner);
        snprintf(hint->owner + used, sizeof hint->owner - used, "%s%c", name, *tokens[i + 1].text);

        if (i == first)
            push_variable(hint, name);
        else if (is_hosts(lua, -1))
            lua_getfield(lua, -1, name);
        else if (lua_istable(lua, -1))
            raw_field(lua, -1, name);
        else
            lua_pushnil(lua);
        lua_remove(lua, -2);
    }
}

// Lua does not say whose field it was, so the source is searched for it, near the failing line.
static void offer_owners_fields(Hint *hint, int file) {
    lua_State *lua = hint->lua;
    if (!lua_istable(lua, file) || raw_field(lua, file, "source") != LUA_TSTRING) return;
    Tokens *tokens = &script_of(lua)->outline.tokens;
    lexer_scan(tokens, lua_tostring(lua, -1), lua_rawlen(lua, -1));

    size_t found = 0;
    for (size_t i = 2; i < tokens->count && tokens->items[i].line <= hint->frame->currentline; i++)
        if (token_is(&tokens->items[i], hint->suggestion.word) &&
            token_is_selector(&tokens->items[i - 1]))
            found = i;
    if (!found) return;

    push_owner(hint, tokens->items, found);
    const ScriptHost *host = &script_of(lua)->host;
    if (host->explain_absence)
        host->explain_absence(lua, -1, hint->suggestion.word, hint->reason, sizeof hint->reason);
    offer_fields(hint);
}

void hints_add_spelling(lua_State *lua, lua_State *thread, lua_Debug *frame, ScriptError *error) {
    char kind[8], name[NAME_SIZE];
    const char *culprit = strstr(error->message, "a nil value (");
    if (!culprit || sscanf(culprit, "a nil value (%7s '%63[^']", kind, name) != 2) return;

    int top = lua_gettop(lua);
    Hint hint = {.lua = lua, .thread = thread, .frame = frame, .suggestion = suggest_begin(name)};

    // Push the file's table, which is in `running` until its top level ends.
    loader_push_field(lua, SLOT_PROGRAM, "running");
    if (raw_field(lua, -1, error->file) == LUA_TNIL) {
        loader_push_field(lua, SLOT_PROGRAM, "files");
        raw_field(lua, -1, error->file);
    }

    if (strcmp(kind, "global") == 0)
        offer_variables(&hint, lua_gettop(lua));
    else if (strcmp(kind, "field") == 0 || strcmp(kind, "method") == 0)
        offer_owners_fields(&hint, lua_gettop(lua));

    size_t used = strlen(error->message);
    size_t room = sizeof error->message - used;
    const char *explanation = explain_absence(hint.owner, name);
    if (hint.reason[0])
        snprintf(error->message + used, room, "; %s", hint.reason);
    else if (hint.suggestion.best && (!explanation || hint.owner[0]))
        snprintf(error->message + used, room, "; did you mean %s%s?", hint.owner,
                 hint.suggestion.best);
    else if (explanation && (hint.owner[0] || strcmp(kind, "global") == 0))
        snprintf(error->message + used, room, "; %s", explanation);
    lua_settop(lua, top);
}
