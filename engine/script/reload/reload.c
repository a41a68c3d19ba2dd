// Runs the steps of a reload in order, and owns their memory. reload.h has the overview.
#include "script/reload/reload.h"

#include "script/reload/code.h"
#include "script/reload/modules.h"
#include "script/reload/notes.h"
#include "script/reload/olds.h"
#include "script/reload/steps.h"
#include "script/vm/collector.h"

#include <stdlib.h>

enum { STACK_NEEDED = 4 * LUA_MINSTACK, MANY_OBJECTS = 10000 };

// Frees what is small, and so is not worth keeping from one reload to the next.
static void free_scratch(Reload *reload) {
    free(reload->runs.items);
    free(reload->old_runs.items);
    free(reload->waiting.items);
    free(reload->proposals.items);
    free(reload->variables.items);
    pointer_map_free(&reload->variable_of);
    pointer_map_free(&reload->old_variable_of);
    pointer_map_free(&reload->settled);
    free(reload->codes.items);
    free(reload->origins.items);
    free(reload->changes.items);
    free(reload->mentions.items);
    free(reload->uses.items);
}

// Empties all but the notes. What grows with the number of objects keeps its memory.
static void clear(Reload *reload) {
    free_scratch(reload);
    Reload kept = {
        .nodes = reload->nodes,
        .node_of = reload->node_of,
        .old_objects = reload->old_objects,
        .place_of = reload->place_of,
        .line = reload->line,
        .notes = reload->notes,
    };

    kept.nodes.count = 0;
    kept.old_objects.count = 0;
    kept.line.count = 0;
    numbering_clear(&kept.node_of);
    numbering_clear(&kept.place_of);
    *reload = kept;
}

void reload_free(Reload *reload) {
    if (!reload) return;
    free_scratch(reload);
    free(reload->nodes.items);
    numbering_free(&reload->node_of);
    free(reload->old_objects.items);
    numbering_free(&reload->place_of);
    free(reload->line.items);
    free(reload->notes.items);
    free(reload);
}

// Most edits leave about as many objects as there were, so it has room for those and a few more.
static int push_list_of_nodes(Reload *reload) {
    enum { SPARE_NODES = 64 };
    lua_createtable(reload->lua, (int)reload->old_objects.count + SPARE_NODES, 0);
    return lua_gettop(reload->lua);
}

static void push_working_tables(Reload *reload) {
    lua_State *lua = reload->lua;
    reload->objects = push_list_of_nodes(reload);
    reload->copies = push_list_of_nodes(reload);
    reload->keys = push_list_of_nodes(reload);
    reload->files = raw_push_table(lua);
    reload->moved = raw_push_table(lua);
    reload->factories = raw_push_table(lua);
}

// Stack, while the steps run: stuck, old program, the old baseline's lists, the working tables
static void run_steps(lua_State *lua, int stuck, bool is_rehearsal) {
    Reload *reload = script_of(lua)->reload;
    int top = lua_gettop(lua);

    // The last reload may have ended half-way, with an error.
    clear(reload);
    reload->lua = lua;
    reload->is_rehearsal = is_rehearsal;
    reload->old_program = top + 1;
    slot_push(lua, SLOT_LIVE_PROGRAM);
    reload_push_olds(reload);
    if (reload->old_objects.count >= MANY_OBJECTS) collector_defer(lua);

    reload_stage(reload, stuck);
    push_working_tables(reload);
    reload_list_code(reload);
    reload_survey(reload);
    reload_compare_modules(reload);
    reload_find_moved_code(reload);
    reload_pair(reload);
    if (!is_rehearsal) reload_merge(reload);

    // The staged program becomes the live one, and the swap puts the live objects into it.
    slot_push(lua, SLOT_PROGRAM);
    slot_set(lua, SLOT_LIVE_PROGRAM);
    reload_swap(reload);

    if (!is_rehearsal) {
        reload_note_changes(reload);
        reload_note_lost_variables(reload);
        reload_note_overflow(reload);
        reload_note_restarts(reload);
    }
    reload_make_baseline(reload);

    // A reload that adds nothing leaves no trace in the numbering.
    script_serial_rewind(lua, reload->has_new_objects ? reload->end_serial : reload->first_serial);
    clear(reload);
    lua_settop(lua, top);
}

void script_reload(lua_State *lua) {
    Script *script = script_of(lua);
    if (!script->reload) script->reload = memory_zeroed(sizeof *script->reload);
    script->reload->notes.count = 0;
    luaL_checkstack(lua, STACK_NEEDED, NULL);

    uint64_t mark = script_serial_mark(lua);
    int stuck = raw_push_table(lua);
    script_serial_rewind(lua, mark);

    // A module that was first required during play ran against the live game, so the baseline lacks
    // what it did to other tables. A rehearsal with the old source makes one that is complete.
    if (reload_has_lazy_modules(lua)) run_steps(lua, stuck, true);
    run_steps(lua, stuck, false);
    lua_pop(lua, 1);
}
