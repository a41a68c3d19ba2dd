#include "sim/game/module.h"

#include "script/table.h"
#include "sim/bind/check.h"
#include "sim/game/game.h"
#include "sim/game/notes.h"

#include <string.h>

// The metamethods' arguments and upvalues. NAMES maps a setting's name to its index, and a
// reading's to -1 - its index.
enum { TABLE = 1, KEY, VALUE };
#define MODULE lua_upvalueindex(1)
#define NAMES lua_upvalueindex(2)

// What a key names: a setting, a reading, or neither.
typedef struct ModuleMember {
    const Field *setting;
    const Reading *reading;
    int since;
} ModuleMember;

static ModuleMember find_member(lua_State *lua, const Module *module, int names, int key) {
    lua_pushvalue(lua, key);
    bool found = lua_rawget(lua, names) == LUA_TNUMBER;
    lua_Integer number = lua_tointeger(lua, -1);
    lua_pop(lua, 1);
    if (!found) return (ModuleMember){0};

    ModuleMember member = {0};
    if (number >= 0) {
        member.setting = &module->settings[number];
        member.since = member.setting->since;
    } else {
        member.reading = &module->readings[-1 - number];
        member.since = member.reading->since;
    }

    // A module with callbacks takes any value under any other name, so its new names are gated.
    bool is_gated = module->callbacks && member.since > game_of(lua)->settings.api;
    return is_gated ? (ModuleMember){0} : member;
}

static int module_index(lua_State *lua) {
    ModuleMember member = find_member(lua, lua_touserdata(lua, MODULE), NAMES, KEY);
    if (member.setting)
        field_push(lua, member.setting, &game_of(lua)->settings);
    else if (member.reading)
        member.reading->push(lua);
    else
        lua_pushnil(lua);
    return 1;
}

static void warn_of_misnamed_callback(lua_State *lua, const Module *module, const char *name,
                                      const char *nearest) {
    if (strcmp(name, "keypressed") == 0 || strcmp(name, "mousepressed") == 0)
        game_warn(lua, "the engine never calls scene.%s; ask input.pressed in scene.update", name);

    // A longer name such as draw_stars is the scene's own helper.
    if (nearest && strlen(name) > strlen(nearest) + 1) return;

    const char *meant = strcmp(name, "load") == 0 ? "init" : nearest;
    if (meant)
        game_warn(lua, "the engine never calls %s.%s; did you mean %s.%s?", module->name, name,
                  module->name, meant);
}

static void check_callback(lua_State *lua, const Module *module, const char *name) {
    Suggestion suggestion = suggest_begin(name);
    for (const char *const *callback = module->callbacks; *callback; callback++)
        suggest_offer(&suggestion, *callback);
    bool is_callback = suggestion.best && strcmp(suggestion.best, name) == 0;

    // A table may be callable, and false switches a callback off.
    if (is_callback && lua_toboolean(lua, VALUE) && !lua_istable(lua, VALUE))
        check_function(lua, VALUE, lua_pushfstring(lua, "%s.%s", module->name, name));
    if (!is_callback && lua_isfunction(lua, VALUE))
        warn_of_misnamed_callback(lua, module, name, suggestion.best);

    // Without api = 2 a scene has had to do its own pausing, under any name.
    if (strcmp(name, "paused") == 0 && game_of(lua)->settings.api >= 2)
        game_warn(lua, "the engine does not use %s.paused; did you mean world.paused?",
                  module->name);
}

static _Noreturn void refuse_setting(lua_State *lua, const Module *module, const char *name) {
    Suggestion suggestion = suggest_begin(name);
    for (const Field *field = module->settings; field->name; field++)
        suggest_offer(&suggestion, field->name);
    check_fail_unknown(lua, lua_pushfstring(lua, "%s setting", module->name), &suggestion);
}

static void assign_own(lua_State *lua, const Module *module) {
    check_table(lua, TABLE, "the module");
    if (lua_type(lua, KEY) == LUA_TSTRING) {
        const char *name = lua_tostring(lua, KEY);
        if (module->callbacks)
            check_callback(lua, module, name);
        else if (!lua_isfunction(lua, VALUE))
            refuse_setting(lua, module, name);
    }

    lua_settop(lua, VALUE);
    lua_rawset(lua, TABLE);
}

static int module_assign(lua_State *lua) {
    const Module *module = lua_touserdata(lua, MODULE);
    lua_settop(lua, VALUE);
    ModuleMember member = find_member(lua, module, NAMES, KEY);

    // Under a name that 1.0 did not have, a function is the scene's own, and hides the engine's.
    bool is_own_function = member.since && lua_isfunction(lua, VALUE);
    if (is_own_function || (!member.setting && !member.reading))
        assign_own(lua, module);
    else if (member.setting)
        field_store(lua, member.setting, &game_of(lua)->settings, VALUE);
    else
        script_raise(lua, "%s.%s is read-only", module->name, lua_tostring(lua, KEY));
    return 0;
}

static void push_names(lua_State *lua, const Module *module) {
    lua_newtable(lua);
    for (int i = 0; module->settings[i].name; i++)
        table_set_integer(lua, module->settings[i].name, i);
    for (int i = 0; module->readings && module->readings[i].name; i++)
        table_set_integer(lua, module->readings[i].name, -1 - i);
}

void module_push(lua_State *lua, const Module *module) {
    static const luaL_Reg METAMETHODS[] = {
        {"__index", module_index},
        {"__newindex", module_assign},
        {0},
    };
    lua_newtable(lua);
    luaL_setfuncs(lua, module->functions, 0);

    lua_newtable(lua);
    int metatable = lua_gettop(lua);
    lua_pushlightuserdata(lua, (void *)module);
    push_names(lua, module);
    int names = lua_gettop(lua);

    lua_pushvalue(lua, metatable);
    field_publish(lua, module->settings, names);
    lua_pop(lua, 1);
    luaL_setfuncs(lua, METAMETHODS, 2);
    table_set_flag(lua, "__metatable", false);
    lua_setmetatable(lua, -2);
}

bool module_push_names(lua_State *lua, int index) {
    if (!lua_istable(lua, index) || luaL_getmetafield(lua, index, "__index") == LUA_TNIL)
        return false;

    bool is_module = lua_tocfunction(lua, -1) == module_index && lua_getupvalue(lua, -1, 2);
    lua_remove(lua, is_module ? -2 : -1);
    return is_module;
}

bool module_note_member(lua_State *lua, int index, int key) {
    if (!module_push_names(lua, index)) return false;

    // Stack: names, __index, its Module
    int names = lua_gettop(lua);
    luaL_getmetafield(lua, index, "__index");
    lua_getupvalue(lua, -1, 1);
    ModuleMember member = find_member(lua, lua_touserdata(lua, -1), names, key);
    lua_settop(lua, names - 1);

    // The level decides which names there are.
    stamps_note_setting(lua, offsetof(Settings, api), sizeof(int));
    if (member.setting)
        stamps_note_setting(lua, member.setting->offset, field_size(member.setting));
    else if (member.reading && member.reading->note)
        member.reading->note(lua);
    else if (member.reading)
        reads_note_unknown(lua);
    return true;
}
