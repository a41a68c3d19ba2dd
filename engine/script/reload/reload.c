// Staging, and the order of a reload's steps. reload.h has the overview.
#include "script/reload/reload.h"

#include "script/program/loader.h"
#include "script/vm/serial.h"

#include <stdlib.h>

enum { STACK_NEEDED = 4 * LUA_MINSTACK };

static void free_memory(Reload *reload) {
    void *arrays[] = {reload->nodes.items,   reload->waiting.items,  reload->proposals.items,
                      reload->cells.items,   reload->codes.items,    reload->origins.items,
                      reload->changes.items, reload->mentions.items, reload->uses.items,
                      reload->line.items};
    for (size_t i = 0; i < COUNT_OF(arrays); i++) free(arrays[i]);
    PointerMap *maps[] = {&reload->node_of, &reload->partner_of, &reload->cell_of,
                          &reload->old_cells};
    for (size_t i = 0; i < COUNT_OF(maps); i++) pointer_map_free(maps[i]);
}

// What grows with the number of objects keeps its memory for the next reload.
static void clear(Reload *reload) {
    Reload kept = {.nodes = reload->nodes,
                   .line = reload->line,
                   .notes = reload->notes,
                   .node_of = reload->node_of,
                   .partner_of = reload->partner_of};
    reload->nodes.items = NULL;
    reload->line.items = NULL;
    reload->node_of = reload->partner_of = (PointerMap){0};
    free_memory(reload);
    kept.nodes.count = kept.line.count = 0;
    pointer_map_clear(&kept.node_of);
    pointer_map_clear(&kept.partner_of);
    *reload = kept;
}

void reload_free(Reload *reload) {
    if (!reload) return;
    free_memory(reload);
    free(reload->notes.items);
    free(reload);
}

// Pushes the path, the file table and the name of the next module first required during play.
static bool next_lazy_module(lua_State *lua, lua_Integer *position) {
    for (; loader_next_file(lua, SLOT_LIVE_PROGRAM, position); lua_pop(lua, 3)) {
        lua_getfield(lua, -1, "lazy");
        if (!lua_toboolean(lua, -1)) continue;
        lua_pop(lua, 1);
        lua_getfield(lua, -1, "name");
        return true;
    }
    return false;
}

// Such a module may read globals that play has made. Pushes those lent to the staged globals.
static void lend_globals(lua_State *lua) {
    int lent = lua_gettop(lua) + 1, live = lent + 1, staged = lent + 2, record = lent + 3;
    int initial = lent + 4, key = lent + 5;
    lua_newtable(lua);
    script_push_globals(lua);
    loader_push_field(lua, SLOT_PROGRAM, "globals");
    slot_push(lua, SLOT_BASELINE);
    lua_pushvalue(lua, live);
    lua_rawget(lua, record);
    for (lua_pushnil(lua); lua_next(lua, live); lua_settop(lua, key)) {
        // One that the module made itself must not be there before it: `cache = cache or {}`.
        if (lua_type(lua, key) != LUA_TSTRING ||
            raw_field(lua, staged, lua_tostring(lua, key)) != LUA_TNIL ||
            raw_field(lua, initial, lua_tostring(lua, key)) != LUA_TNIL)
            continue;
        const int tables[] = {staged, lent};
        for (size_t i = 0; i < COUNT_OF(tables); i++) {
            lua_pushvalue(lua, key);
            lua_pushvalue(lua, key + 1);
            lua_rawset(lua, tables[i]);
        }
    }
    lua_settop(lua, lent);
}

static void take_back_globals(lua_State *lua, int lent) {
    loader_push_field(lua, SLOT_PROGRAM, "globals");
    int staged = lua_gettop(lua), key = staged + 1;
    for (lua_pushnil(lua); lua_next(lua, lent); lua_settop(lua, key)) {
        raw_field(lua, staged, lua_tostring(lua, key));
        if (!lua_rawequal(lua, -1, -2)) continue;
        lua_pushvalue(lua, key);
        lua_pushnil(lua);
        lua_rawset(lua, staged);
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

// A module whose top level works only in the state that play had reached stays as it is. The
// rehearsal finds that out; the attempt is repeated so that both stagings see the same effects.
static void stage_lazy_module(Reload *reload, int stuck) {
    lua_State *lua = reload->lua;
    Vm *vm = vm_of(lua);
    int name = lua_gettop(lua), file = name - 1;
    const char *path = lua_tostring(lua, name - 2);
    bool is_stuck = lua_getfield(lua, stuck, path) != LUA_TNIL;
    lua_pushcfunction(lua, loader_require_if_present);
    lua_pushvalue(lua, name);
    if (!reload->is_rehearsal && !is_stuck) {
        lua_call(lua, 1, 0);
        return;
    }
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

static void stage(Reload *reload, int stuck) {
    lua_State *lua = reload->lua;
    Vm *vm = vm_of(lua);
    int top = lua_gettop(lua), lent = top + 2;
    lua_getfield(lua, reload->old_program, "main");
    // Numbered as at the first load, so that tostring and the order of keys come out the same.
    reload->first_serial = vm->next_serial;
    vm->next_serial = vm->first_scene_serial | SERIAL_STAGED;
    vm->staging = true;
    vm->replaying_sources = reload->is_rehearsal;
    loader_start(lua, lua_tostring(lua, -1));
    lend_globals(lua);
    for (lua_Integer position = 0; next_lazy_module(lua, &position); lua_settop(lua, lent))
        stage_lazy_module(reload, stuck);
    take_back_globals(lua, lent);
    vm->staging = vm->replaying_sources = false;
    reload->end_serial =
        reload->first_serial + (vm->next_serial & ~SERIAL_STAGED) - vm->first_scene_serial;
    lua_settop(lua, top);
}

static void run_steps(lua_State *lua, int stuck, bool is_rehearsal) {
    Reload *reload = script_of(lua)->reload;
    int top = lua_gettop(lua);
    clear(reload);
    reload->lua = lua;
    reload->is_rehearsal = is_rehearsal;
    reload->old_program = top + 1;
    reload->old_record = top + 2;
    slot_push(lua, SLOT_LIVE_PROGRAM);
    slot_push(lua, SLOT_BASELINE);
    stage(reload, stuck);

    int *tables[] = {&reload->objects,  &reload->copies, &reload->keys,     &reload->olds,
                     &reload->initials, &reload->files,  &reload->factories};
    for (size_t i = 0; i < COUNT_OF(tables); i++) {
        lua_newtable(lua);
        *tables[i] = lua_gettop(lua);
    }
    reload_list_code(reload);
    reload_survey(reload);
    reload_pair(reload);
    if (!is_rehearsal) reload_merge(reload);
    slot_push(lua, SLOT_PROGRAM);
    slot_set(lua, SLOT_LIVE_PROGRAM);
    reload_swap(reload);
    if (!is_rehearsal) reload_finish_notes(reload);

    // A reload that adds nothing leaves no trace in the numbering.
    script_serial_rewind(lua, reload->has_new_objects ? reload->end_serial : reload->first_serial);
    clear(reload);
    lua_settop(lua, top);
}

// A module that was first required during play ran against the live game, so the record lacks what
// it did to other tables. A rehearsal with the old source makes one that is complete.
void script_reload(lua_State *lua) {
    Script *script = script_of(lua);
    if (!script->reload) script->reload = memory_zeroed(sizeof *script->reload);
    script->reload->notes.count = 0;
    luaL_checkstack(lua, STACK_NEEDED, NULL);
    uint64_t mark = script_serial_mark(lua);
    lua_newtable(lua);
    script_serial_rewind(lua, mark);
    int stuck = lua_gettop(lua);
    bool has_lazy_modules = next_lazy_module(lua, &(lua_Integer){0});
    lua_settop(lua, stuck);
    if (has_lazy_modules) run_steps(lua, stuck, true);
    run_steps(lua, stuck, false);
    lua_pop(lua, 1);
}
