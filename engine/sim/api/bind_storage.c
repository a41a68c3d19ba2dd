// storage: save data.
#include "sim/api/bindings.h"
#include "sim/bind/check.h"
#include "sim/game/run.h"
#include "sim/game/storage.h"

#include <string.h>

static const char *check_name(lua_State *lua) {
    const char *name = check_string(lua, 1, "the name");
    if (!name[0] || strlen(name) > STORAGE_NAME_LIMIT)
        script_raise(lua, "the name must be from 1 to %d bytes long", STORAGE_NAME_LIMIT);
    return name;
}

static int load_value(lua_State *lua) {
    storage_load(lua, check_name(lua));
    return 1;
}

static int save_value(lua_State *lua) {
    game_require_play(lua, "save");
    const char *name = check_name(lua);
    lua_settop(lua, 2);
    storage_save(lua, name, 2);
    return 0;
}

void bind_storage(lua_State *lua) {
    static const luaL_Reg FUNCTIONS[] = {{"save", save_value}, {"load", load_value}, {0}};
    luaL_newlib(lua, FUNCTIONS);
}
