// Where in the scene's source a function is defined, and whether a global is used. Whatever might
// be a use counts as one.
#include "script/program/chunk.h"
#include "script/program/loader.h"

bool script_locate(lua_State *lua, int index, char file[SCRIPT_PATH_SIZE], int *line) {
    if (!lua_isfunction(lua, index)) return false;
    lua_Debug function;
    ChunkTag tag;
    chunk_inspect(lua, index, &function);
    if (!chunk_read_tag(&function, &tag)) return false;

    snprintf(file, SCRIPT_PATH_SIZE, "%s", function.source + 1);
    *line = function.linedefined;
    return true;
}

// Whether code could reach a global from here without naming it, or from a file not yet read.
static bool hides_uses(const Token *token) {
    return token_is(token, "_G") || token_is(token, "_ENV") || token_is(token, "load") ||
           (token_is(token, "require") && token->function != 0);
}

static bool is_use(const Token *tokens, size_t at, const char *owner, const char *name) {
    const Token *token = &tokens[at];
    if (token->kind != TOKEN_NAME || (at > 0 && token_is_selector(token - 1))) return false;
    if (hides_uses(token)) return true;
    if (!token_is(token, owner ? owner : name)) return false;

    // A function has no fields, so `draw.circle` means something else by the name.
    if (!token_is_selector(token + 1)) return !lexer_is_defined_at(tokens, at);
    return owner && token_is(token + 2, name) && !lexer_is_defined_at(tokens, at + 2);
}

bool script_never_uses(lua_State *lua, const char *owner, const char *name) {
    SourceOutline *outline = &script_of(lua)->outline;
    int top = lua_gettop(lua);
    bool is_used = false;
    for (lua_Integer position = 0; !is_used && loader_next_file(lua, SLOT_LIVE_PROGRAM, &position);
         lua_settop(lua, top)) {
        lua_getfield(lua, -1, "source");
        outline_build(outline, lua_tostring(lua, -1), lua_rawlen(lua, -1));

        const Token *tokens = outline->tokens.items;
        for (size_t at = 0; at < outline->tokens.count && !is_used; at++)
            is_used = !outline->functions.items[tokens[at].function].holds_locals &&
                      is_use(tokens, at, owner, name);
    }
    return !is_used;
}

bool script_never_reads_field(lua_State *lua, const char *name) {
    Tokens *tokens = &script_of(lua)->outline.tokens;
    int top = lua_gettop(lua);
    bool is_read = false;
    for (lua_Integer position = 0; !is_read && loader_next_file(lua, SLOT_LIVE_PROGRAM, &position);
         lua_settop(lua, top)) {
        // The engine's libraries read fields of their own tables, not of the scene's objects.
        const char *path = lua_tostring(lua, -2);
        if (strncmp(path, SCRIPT_LIBRARY_FOLDER, strlen(SCRIPT_LIBRARY_FOLDER)) == 0) continue;

        lua_getfield(lua, -1, "source");
        lexer_scan(tokens, lua_tostring(lua, -1), lua_rawlen(lua, -1));

        for (size_t at = 1; at < tokens->count && !is_read; at++)
            is_read = token_is(&tokens->items[at], name) &&
                      token_is_selector(&tokens->items[at - 1]) &&
                      !lexer_is_defined_at(tokens->items, at);
    }
    return !is_read;
}
