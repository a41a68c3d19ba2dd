#include "sim/reload/kind_names.h"

#include "script/inspect.h"
#include "script/program.h"
#include "sim/entities/bodies.h"
#include "sim/game/notes.h"

#include <string.h>

void kind_names_remember(lua_State *lua) {
    slot_push(lua, SLOT_KINDS);
    for (lua_pushnil(lua); lua_next(lua, -2); lua_pop(lua, 1))
        ((KindUse *)lua_touserdata(lua, -1))->was_defined = script_defines_kind(lua, -2);
    lua_pop(lua, 1);
}

// Empties the name if the variable has it.
static void strike_out(lua_State *lua, const ScriptVariable *variable, void *name) {
    (void)lua;
    if (strncmp(variable->name, name, KIND_NAME_SIZE - 1) == 0) *(char *)name = '\0';
}

static void follow(lua_State *lua, int kind, KindUse *use) {
    if (!script_defines_kind(lua, kind)) {
        game_note(sim_of(lua), NOTE_WARNING,
                  "%s is gone from the code, so edits no longer reach its %u live %s; if it was "
                  "renamed, a restart will fix that",
                  use->name[0] ? use->name : "a kind", use->count,
                  use->count == 1 ? "body" : "bodies");
        return;
    }

    char name[KIND_NAME_SIZE], lost_name[KIND_NAME_SIZE];
    kind_name(lua, kind, name, sizeof name);
    if (!name[0] || strcmp(name, use->name) == 0) return;

    // Play may have put the kind in a second variable, which is no new name for it.
    memcpy(lost_name, use->name, sizeof lost_name);
    script_each_variable(lua, strike_out, lost_name);
    if (!lost_name[0]) return;

    game_note(sim_of(lua), NOTE_CHANGE, "%s is now %s", use->name, name);
    memcpy(use->name, name, strlen(name) + 1);
}

void kind_names_follow(lua_State *lua) {
    uint64_t mark = script_serial_mark(lua);
    int kinds = lua_gettop(lua) + 1;
    int keys = kinds + 1;
    int kind = kinds + 2;

    slot_push(lua, SLOT_KINDS);
    for (lua_Integer i = 1, count = script_push_keys(lua, kinds); i <= count; i++) {
        lua_rawgeti(lua, keys, i);
        lua_pushvalue(lua, kind);
        lua_rawget(lua, kinds);
        KindUse *use = lua_touserdata(lua, -1);
        if (use->was_defined && use->count > 0) follow(lua, kind, use);
        lua_settop(lua, keys);
    }

    lua_settop(lua, kinds - 1);
    script_serial_rewind(lua, mark);
}
