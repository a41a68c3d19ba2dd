// assets: files as text, JSON, bytes and sprites.
#include "assets/text.h"
#include "sim/api/bindings.h"
#include "sim/bind/check.h"
#include "sim/bind/json.h"
#include "sim/media/asset.h"
#include "sim/media/sprite.h"

static bool is_text(Sim *sim, const Blob *blob, Failure *failure) {
    (void)sim;
    return text_check(blob, failure);
}

static int assets_text(lua_State *lua) {
    const Blob *blob = asset_check(lua, 1, is_text);
    Buffer *text = &sim_of(lua)->scratch;
    text_copy(blob, text);
    lua_pushlstring(lua, buffer_text(text), text->size);
    return 1;
}

static bool is_json(Sim *sim, const Blob *blob, Failure *failure) {
    return media_json(sim->media, blob, failure) != NULL;
}

static int assets_json(lua_State *lua) {
    const Blob *blob = asset_check(lua, 1, is_json);
    json_push(lua, media_json(sim_of(lua)->media, blob, &(Failure){0}), NULL);
    return 1;
}

static bool is_anything(Sim *sim, const Blob *blob, Failure *failure) {
    (void)sim, (void)blob, (void)failure;
    return true;
}

static int assets_bytes(lua_State *lua) {
    const Blob *blob = asset_check(lua, 1, is_anything);
    lua_pushlstring(lua, blob->data, blob->size);
    return 1;
}

static int assets_exists(lua_State *lua) {
    const char *path = check_string(lua, 1, "the file's name");
    lua_pushboolean(lua, files_exists(sim_of(lua)->options.files, path, game_of(lua)->revision));
    return 1;
}

void bind_assets(lua_State *lua) {
    static const luaL_Reg FUNCTIONS[] = {
        {"text", assets_text},     {"json", assets_json},   {"bytes", assets_bytes},
        {"exists", assets_exists}, {"sprite", sprite_make}, {0},
    };
    luaL_newlib(lua, FUNCTIONS);
    sprite_register(lua);
}
