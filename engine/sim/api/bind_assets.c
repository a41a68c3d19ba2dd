// assets: text files and sprites.
#include "base/utf8.h"
#include "sim/api/bindings.h"
#include "sim/bind/check.h"
#include "sim/media/asset.h"
#include "sim/media/sprite.h"

#include <string.h>

static bool is_text(Sim *sim, const Blob *blob, Failure *failure) {
    (void)sim;
    if (blob_starts_with(blob, "\xFF\xFE") || blob_starts_with(blob, "\xFE\xFF") ||
        memchr(blob->data, '\0', blob->size))
        return failure_set(failure, "%s is UTF-16 or not text; save it as UTF-8", blob->path);
    if (utf8_find_invalid(blob->data, blob->size))
        return failure_set(failure, "%s is in another encoding; save it as UTF-8", blob->path);
    return true;
}

// However the editor saved it, the scene gets no byte order mark, and lines that end in "\n".
static int assets_text(lua_State *lua) {
    const Blob *blob = asset_check(lua, 1, is_text);
    luaL_Buffer text;
    luaL_buffinit(lua, &text);
    for (const char *at = blob->data + (blob_starts_with(blob, "\xEF\xBB\xBF") ? 3 : 0); *at;) {
        size_t length = strcspn(at, "\r");
        luaL_addlstring(&text, at, length);
        at += length;
        if (*at == '\r' && *++at != '\n') luaL_addchar(&text, '\n');
    }
    luaL_pushresult(&text);
    return 1;
}

static int assets_exists(lua_State *lua) {
    const char *path = check_string(lua, 1, "the file's name");
    lua_pushboolean(lua, files_exists(sim_of(lua)->options.files, path, game_of(lua)->revision));
    return 1;
}

void bind_assets(lua_State *lua) {
    static const luaL_Reg FUNCTIONS[] = {
        {"text", assets_text},
        {"exists", assets_exists},
        {"sprite", sprite_make},
        {0},
    };
    luaL_newlib(lua, FUNCTIONS);
    sprite_register(lua);
}
