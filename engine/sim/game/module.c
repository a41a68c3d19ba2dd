#include "sim/game/module.h"

#include "sim/bind/check.h"
#include "sim/game/game.h"
#include "sim/game/notes.h"

#include <string.h>

// The metamethods' upvalues: the Module, and its names, mapped to a setting's index or to -1 - a
// reading's. This returns whether the key at 2 is one.
static bool find_member(lua_State *lua, const Module **module, lua_Integer *member) {
    *module = lua_touserdata(lua, lua_upvalueindex(1));
    lua_pushvalue(lua, 2);
    bool found = lua_rawget(lua, lua_upvalueindex(2)) == LUA_TNUMBER;
    *member = lua_tointeger(lua, -1);
    lua_pop(lua, 1);
    return found;
}

static int module_index(lua_State *lua) {
    const Module *module = NULL;
    lua_Integer member = 0;
    if (!find_member(lua, &module, &member)) return 0;
    if (member >= 0)
        field_push(lua, &module->settings[member], &game_of(lua)->settings);
    else
        module->readings[-1 - member].push(lua);
    return 1;
}

static void check_callback(lua_State *lua, const Module *module, const char *name) {
    Suggestion suggestion = suggest_begin(name);
    for (const char *const *callback = module->callbacks; *callback; callback++)
        suggest_offer(&suggestion, *callback);
    bool is_callback = suggestion.best && strcmp(suggestion.best, name) == 0;
    if (is_callback && lua_toboolean(lua, 3) && !lua_istable(lua, 3))
        check_function(lua, 3, lua_pushfstring(lua, "%s.%s", module->name, name));
    if (is_callback || !lua_isfunction(lua, 3)) return;
    if (strcmp(name, "keypressed") == 0 || strcmp(name, "mousepressed") == 0)
        game_warn(lua, "the engine never calls scene.%s; ask input.pressed in scene.update", name);
    // A longer name such as draw_stars is the scene's own helper.
    if (suggestion.best && strlen(name) > strlen(suggestion.best) + 1) return;
    const char *meant = strcmp(name, "load") == 0 ? "init" : suggestion.best;
    if (meant)
        game_warn(lua, "the engine never calls %s.%s; did you mean %s.%s?", module->name, name,
                  module->name, meant);
}

static void check_new_member(lua_State *lua, const Module *module) {
    const char *name = lua_tostring(lua, 2);
    if (module->callbacks) {
        check_callback(lua, module, name);
    } else if (!lua_isfunction(lua, 3)) {
        Suggestion suggestion = suggest_begin(name);
        for (const Field *field = module->settings; field->name; field++)
            suggest_offer(&suggestion, field->name);
        check_fail_unknown(lua, lua_pushfstring(lua, "%s setting", module->name), &suggestion);
    }
}

static int module_assign(lua_State *lua) {
    const Module *module = NULL;
    lua_Integer member = 0;
    lua_settop(lua, 3);
    if (!find_member(lua, &module, &member)) {
        check_table(lua, 1, "the module");
        if (lua_type(lua, 2) == LUA_TSTRING) check_new_member(lua, module);
        lua_settop(lua, 3);
        lua_rawset(lua, 1);
    } else if (member >= 0) {
        field_store(lua, &module->settings[member], &game_of(lua)->settings, 3);
    } else {
        script_raise(lua, "%s.%s is read-only", module->name, lua_tostring(lua, 2));
    }
    return 0;
}

void module_push(lua_State *lua, const Module *module) {
    static const luaL_Reg METAMETHODS[] = {
        {"__index", module_index}, {"__newindex", module_assign}, {0}};
    lua_newtable(lua);
    luaL_setfuncs(lua, module->functions, 0);
    lua_newtable(lua);
    lua_pushlightuserdata(lua, (void *)module);
    lua_newtable(lua);
    for (int i = 0; module->settings[i].name; i++) {
        lua_pushinteger(lua, i);
        lua_setfield(lua, -2, module->settings[i].name);
    }
    for (int i = 0; module->readings && module->readings[i].name; i++) {
        lua_pushinteger(lua, -1 - i);
        lua_setfield(lua, -2, module->readings[i].name);
    }
    lua_pushvalue(lua, -3);
    field_publish(lua, module->settings, -2);
    lua_pop(lua, 1);
    luaL_setfuncs(lua, METAMETHODS, 2);
    lua_pushboolean(lua, false);
    lua_setfield(lua, -2, "__metatable");
    lua_setmetatable(lua, -2);
}

bool module_push_names(lua_State *lua, int index) {
    if (!lua_istable(lua, index) || luaL_getmetafield(lua, index, "__index") == LUA_TNIL)
        return false;
    bool is_module = lua_tocfunction(lua, -1) == module_index && lua_getupvalue(lua, -1, 2);
    lua_remove(lua, is_module ? -2 : -1);
    return is_module;
}
