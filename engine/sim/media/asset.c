#include "sim/media/asset.h"

#include "sim/bind/check.h"
#include "sim/game/notes.h"

#include <string.h>

typedef struct Asset {
    uint32_t blob;
    uint32_t refused; // the last version that failed, so that it is mentioned once
    AssetTest *test;
} Asset; // its user value is the Asset of the same file for another use, or nil

// In place of a blob's id, for a file that cannot be read.
#define MISSING UINT32_MAX

const uint32_t *asset_push(lua_State *lua, int index, AssetTest *test) {
    Sim *sim = sim_of(lua);
    const char *path = check_string(lua, index, "the file's name");

    for (slot_get(lua, SLOT_ASSETS, path); !lua_isnil(lua, -1); lua_remove(lua, -2)) {
        const Asset *known = lua_touserdata(lua, -1);
        if (known->test == test) return &known->blob;
        lua_getiuservalue(lua, -1, 1);
    }
    lua_pop(lua, 1);

    Failure failure;
    const Blob *blob = files_read(sim->options.files, path, sim->game->revision, &failure);
    if (!blob || !test(sim, blob, &failure)) script_raise(lua, "%s", failure.message);

    Asset *asset = lua_newuserdatauv(lua, sizeof *asset, 1);
    *asset = (Asset){.blob = blob->id, .test = test};
    slot_get(lua, SLOT_ASSETS, path);
    lua_setiuservalue(lua, -2, 1);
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
    uint32_t version = blob ? blob->id : MISSING;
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
    lua_Integer count = script_push_keys(lua, assets);
    int paths = lua_gettop(lua);

    for (lua_Integer i = 1; i <= count; i++) {
        lua_rawgeti(lua, paths, i);
        const char *path = lua_tostring(lua, -1);
        for (lua_rawget(lua, assets); !lua_isnil(lua, -1); lua_remove(lua, -2)) {
            update_asset(sim_of(lua), path, lua_touserdata(lua, -1));
            lua_getiuservalue(lua, -1, 1);
        }
        lua_pop(lua, 1);
    }
    lua_pop(lua, 2);

    script_serial_rewind(lua, mark);
}
