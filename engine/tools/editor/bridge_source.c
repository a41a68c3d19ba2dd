// The scene's source: reading it, editing it in memory, and saving an edit.
#include "assets/folder.h"
#include "base/os/disk.h"
#include "script/lexer.h"
#include "sim/inspect.h"
#include "tools/editor/bridge.h"

#include <stdlib.h>

static Files *files_of(lua_State *lua) {
    return sim_options(bridge_sim(lua))->files;
}

// tokens(source, word, reach): all of them, or only those within `reach` tokens of `word`.
static int tokens(lua_State *lua) {
    static const char *const KINDS[] = {[TOKEN_NAME] = "name",
                                        [TOKEN_KEYWORD] = "keyword",
                                        [TOKEN_LITERAL] = "literal",
                                        [TOKEN_SYMBOL] = "symbol"};
    size_t size = 0;
    const char *source = luaL_checklstring(lua, 1, &size);
    const char *word = luaL_optstring(lua, 2, NULL);
    size_t reach = (size_t)luaL_optinteger(lua, 3, 0);

    // They are copied to the scratch buffer, since making the table may raise an error.
    Tokens all = {0};
    lexer_scan(&all, source, size);
    Buffer *kept = &tools_of(lua)->scratch;
    buffer_clear(kept);
    for (size_t i = 0, next = 0; i < all.count; i++) {
        if (word && !token_is(&all.items[i], word)) continue;
        if (i > next + reach) next = i - reach;
        for (; next <= i + reach && next < all.count; next++)
            buffer_append(kept, &all.items[next], sizeof(Token));
    }
    free(all.items);

    lua_newtable(lua);
    for (size_t i = 0; i < kept->size / sizeof(Token); i++) {
        const Token *token = (const Token *)(void *)kept->data + i;
        lua_createtable(lua, 0, 4);
        lua_pushlstring(lua, token->text, token->size);
        lua_setfield(lua, -2, "text");
        table_set_text(lua, "kind", KINDS[token->kind]);
        table_set_integer(lua, "at", (token->text - source) + 1);
        table_set_integer(lua, "line", token->line);
        table_append(lua, -2);
    }
    return 1;
}

static int want_tweaks(lua_State *lua) {
    sim_tweaks(bridge_sim(lua))->is_wanted = lua_toboolean(lua, 1);
    return 0;
}

static int tweak_range(lua_State *lua) {
    const char *file = luaL_checkstring(lua, 1);
    int line = (int)luaL_checkinteger(lua, 2);
    double value = luaL_checknumber(lua, 3);

    const TweakCall *call = tweak_find(sim_tweaks(bridge_sim(lua)), file, line, value);
    if (!call) return 0;

    lua_pushnumber(lua, call->low);
    lua_pushnumber(lua, call->high);
    lua_pushboolean(lua, call->is_whole);
    return 3;
}

static int parse_color(lua_State *lua) {
    Color color;
    if (!color_parse(luaL_checkstring(lua, 1), &color, &(Failure){0})) return 0;
    lua_pushinteger(lua, (lua_Integer)color.r << 24 | color.g << 16 | color.b << 8 | color.a);
    return 1;
}

static int edit_source(lua_State *lua) {
    Files *files = files_of(lua);
    size_t size = 0;
    const char *text = luaL_checklstring(lua, 2, &size);

    Failure failure;
    if (!files_edit(files, luaL_checkstring(lua, 1), text, size, &failure))
        return bridge_result(lua, false, &failure);

    Event reload = {.type = EVENT_RELOAD, .revision = files_revision(files)};
    failure_set(&failure, "the scene does not load");
    return bridge_result(lua, timeline_apply(tools_of(lua)->timeline, &reload), &failure);
}

// save_source(path, old, text): writes only if the file still holds `old`.
static int save_source(lua_State *lua) {
    const char *folder = files_folder(files_of(lua));
    const char *path = luaL_checkstring(lua, 1);
    size_t old_size = 0;
    size_t size = 0;
    const char *old = luaL_checklstring(lua, 2, &old_size);
    const char *text = luaL_checklstring(lua, 3, &size);
    luaL_argcheck(lua, folder, 1, "the scene is not on disk");

    const char *full_path = lua_pushfstring(lua, "%s/%s", folder, path);
    Buffer *now = &tools_of(lua)->scratch;
    Failure failure;
    if (!folder_read(folder, path, now, &failure)) return bridge_result(lua, false, &failure);

    bool is_saved = false;
    if (now->size != old_size || memcmp(buffer_text(now), old, old_size) != 0)
        failure_set(&failure, "%s has changed on disk", path);
    else if (!disk_is_writable(full_path))
        failure_set(&failure, "%s is read-only", path);
    else
        is_saved = disk_write_atomically(full_path, text, size, &failure);
    return bridge_result(lua, is_saved, &failure);
}

void bridge_open_source(lua_State *lua) {
    static const luaL_Reg FUNCTIONS[] = {{"tokens", tokens},
                                         {"want_tweaks", want_tweaks},
                                         {"tweak_range", tweak_range},
                                         {"parse_color", parse_color},
                                         {"edit_source", edit_source},
                                         {"save_source", save_source},
                                         {0}};
    luaL_setfuncs(lua, FUNCTIONS, 0);
}
