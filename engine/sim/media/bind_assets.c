#include "sim/media/bind_assets.h"

#include "base/utf8.h"
#include "sim/api/bindings.h"
#include "sim/bind/check.h"

#include <string.h>

typedef struct Asset {
    uint32_t blob;
    uint32_t refused; // the last version that failed, so that it is mentioned once
    AssetTest *test;
} Asset;

enum { MISSING = -1 };

const uint32_t *asset_push(lua_State *lua, int index, AssetTest *test) {
    Sim *sim = sim_of(lua);
    const char *path = check_string(lua, index, "the file's name");
    slot_get(lua, SLOT_ASSETS, path);
    const Asset *known = lua_touserdata(lua, -1);
    if (known && known->test == test) return &known->blob;
    lua_pop(lua, 1);

    Failure failure;
    const Blob *blob = files_read(sim->options.files, path, sim->game->revision, &failure);
    if (!blob || !test(sim, blob, &failure)) script_raise(lua, "%s", failure.message);
    Asset *asset = lua_newuserdatauv(lua, sizeof *asset, 0);
    *asset = (Asset){.blob = blob->id, .test = test};
    lua_pushvalue(lua, -1);
    slot_set(lua, SLOT_ASSETS, path);
    return &asset->blob;
}

const Blob *asset_check(lua_State *lua, int index, AssetTest *test) {
    uint32_t blob = *asset_push(lua, index, test);
    lua_pop(lua, 1);
    return files_blob(sim_of(lua)->options.files, blob);
}

static void update_asset(Sim *sim, const char *path, Asset *asset) {
    Failure failure;
    const Blob *blob = files_read(sim->options.files, path, sim->game->revision, &failure);
    uint32_t version = blob ? blob->id : (uint32_t)MISSING;
    if (version == asset->blob || version == asset->refused) return;
    if (blob && asset->test(sim, blob, &failure)) {
        *asset = (Asset){.blob = blob->id, .test = asset->test};
        game_note(sim, NOTE_CHANGE, "%s is reloaded", blob->path);
    } else {
        asset->refused = version;
        game_note(sim, NOTE_WARNING, "%s; the old one stays", failure.message);
    }
}

void assets_update(lua_State *lua) {
    uint64_t mark = script_serial_mark(lua);
    slot_push(lua, SLOT_ASSETS);
    int assets = lua_gettop(lua);
    for (lua_Integer i = 1, count = script_push_keys(lua, assets); i <= count; i++) {
        lua_rawgeti(lua, assets + 1, i);
        const char *path = lua_tostring(lua, -1);
        lua_rawget(lua, assets);
        update_asset(sim_of(lua), path, lua_touserdata(lua, -1));
        lua_pop(lua, 1);
    }
    lua_pop(lua, 2);
    script_serial_rewind(lua, mark);
}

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
    static const luaL_Reg FUNCTIONS[] = {{"text", assets_text}, {"exists", assets_exists}, {0}};
    luaL_newlib(lua, FUNCTIONS);
    bind_sprite(lua);
}
