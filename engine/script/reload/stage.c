// Runs the scene's files again, in a staging environment that the live game does not see.
//
// A lazy module, one first required during play, is not reached by the main file's top level, so it
// is required here afterwards.
#include "script/program/loader.h"
#include "script/program/require.h"
#include "script/reload/notes.h"
#include "script/reload/olds.h"
#include "script/reload/steps.h"
#include "script/vm/serial.h"

// Pushes the path, the file table and the name of the next lazy module, if there is one.
static bool next_lazy_module(lua_State *lua, lua_Integer *position) {
    while (loader_next_file(lua, SLOT_LIVE_PROGRAM, position)) {
        lua_getfield(lua, -1, "lazy");
        bool is_lazy = lua_toboolean(lua, -1);
        lua_pop(lua, 1);
        if (is_lazy) {
            lua_getfield(lua, -1, "name");
            return true;
        }
        lua_pop(lua, 2);
    }
    return false;
}

bool reload_has_lazy_modules(lua_State *lua) {
    lua_Integer position = 0;
    bool has_any = next_lazy_module(lua, &position);
    if (has_any) lua_pop(lua, 3);
    return has_any;
}

// A lazy module may read globals that play has made, so the staged globals borrow them. Pushes a
// table of what was lent, and returns its index.
static int lend_globals(Reload *reload) {
    lua_State *lua = reload->lua;

    // Stack: lent, live, staged, baseline, key, value
    int lent = raw_push_table(lua);
    int live = lent + 1;
    int staged = lent + 2;
    int baseline = lent + 3;
    int key = lent + 4;
    script_push_globals(lua);
    loader_push_field(lua, SLOT_PROGRAM, "globals");
    reload_push_baseline(reload, live);

    for (lua_pushnil(lua); lua_next(lua, live); lua_pop(lua, 1)) {
        if (lua_type(lua, key) != LUA_TSTRING) continue;

        // One that the module made itself must not be there before it: `cache = cache or {}`.
        const char *name = lua_tostring(lua, key);
        if (raw_has_field(lua, staged, name) || raw_has_field(lua, baseline, name)) continue;
        raw_set(lua, staged, key, key + 1);
        raw_set(lua, lent, key, key + 1);
    }

    lua_settop(lua, lent);
    return lent;
}

// Removes the lent globals, except those to which a module has given a value of its own.
static void take_back_globals(lua_State *lua, int lent) {
    // Stack: staged, key, lent value, staged value
    loader_push_field(lua, SLOT_PROGRAM, "globals");
    int staged = lua_gettop(lua);
    int key = staged + 1;

    for (lua_pushnil(lua); lua_next(lua, lent); lua_settop(lua, key)) {
        raw_get(lua, staged, key);
        if (!lua_rawequal(lua, -1, -2)) continue;
        lua_pushnil(lua);
        raw_set(lua, staged, key, lua_gettop(lua));
    }
    lua_pop(lua, 1);
}

static bool text_has_changed(lua_State *lua, const char *path, int file) {
    Script *script = script_of(lua);
    Failure failure;
    buffer_clear(&script->source);
    if (!script->host.read_file(lua, path, &script->source, &failure)) return false;

    lua_getfield(lua, file, "hash");
    uint64_t hash = (uint64_t)lua_tointeger(lua, -1);
    lua_pop(lua, 1);
    return hash != hash_of(buffer_text(&script->source), script->source.size);
}

// A module whose top level works only in the state that play had reached is stuck, and stays as it
// is. The rehearsal finds that out; the attempt is repeated so that both stagings see its effects.
// Stack: path, file, name; the caller clears what this leaves above them.
static void stage_lazy_module(Reload *reload, int stuck) {
    lua_State *lua = reload->lua;
    Vm *vm = vm_of(lua);
    int name = lua_gettop(lua);
    int file = name - 1;
    const char *path = lua_tostring(lua, name - 2);
    bool is_stuck = lua_getfield(lua, stuck, path) != LUA_TNIL;

    lua_pushcfunction(lua, require_if_present);
    lua_pushvalue(lua, name);
    if (!reload->is_rehearsal && !is_stuck) {
        lua_call(lua, 1, 0);
        return;
    }

    // Try the source that is already live. Its errors are not the user's edit, so none is reported.
    vm->replaying_sources = true;
    int status = lua_pcall(lua, 1, 0, 0);
    vm->replaying_sources = reload->is_rehearsal;
    script_of(lua)->report.receiver = NULL;
    if (status == LUA_OK) return;

    lua_pushboolean(lua, true);
    lua_setfield(lua, stuck, path);
    loader_carry_over(lua, path, file);
    if (!reload->is_rehearsal && text_has_changed(lua, path, file))
        reload_note(reload, SCRIPT_NOTE_RESTART, path, 1,
                    "this module's top level needs the running game, so a restart will show its "
                    "edits; require it at the top of a file to reload it");
}

void reload_stage(Reload *reload, int stuck) {
    lua_State *lua = reload->lua;
    Vm *vm = vm_of(lua);
    int top = lua_gettop(lua);
    lua_getfield(lua, reload->old_program, "main");

    // Numbered as at the first load, so that tostring and the order of keys come out the same.
    reload->first_serial = vm->next_serial;
    vm->next_serial = vm->first_scene_serial | SERIAL_STAGED;
    vm->staging = true;
    vm->replaying_sources = reload->is_rehearsal;
    loader_start(lua, lua_tostring(lua, -1));

    int lent = lend_globals(reload);
    for (lua_Integer position = 0; next_lazy_module(lua, &position); lua_settop(lua, lent))
        stage_lazy_module(reload, stuck);
    take_back_globals(lua, lent);

    vm->staging = false;
    vm->replaying_sources = false;
    uint64_t staged_count = (vm->next_serial & ~SERIAL_STAGED) - vm->first_scene_serial;
    reload->end_serial = reload->first_serial + staged_count;
    lua_settop(lua, top);
}
