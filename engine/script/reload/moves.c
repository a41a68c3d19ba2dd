// A variable that keeps its name keeps its state when it moves: from one file's top level to
// another's, from a global to a local, or back.
//
// The live game and the baseline are rewritten as if the variable had always been in its new place,
// so the later steps need know nothing of moves. A "holder" is the function whose upvalues are a
// file's top-level locals.
#include "script/program/baseline.h"
#include "script/program/loader.h"
#include "script/reload/modules.h"
#include "script/reload/olds.h"
#include "script/reload/steps.h"

typedef struct Moves {
    Reload *reload;
    lua_State *lua;

    // Stack indices.
    int live, baseline, staged; // the globals
    // The name of an unpaired local -> its holder, or false if that says nothing of a move.
    int lost, found; // in the old program, and in the staged one
} Moves;

bool reload_source_uses(lua_State *lua, VmSlot slot, const char *path, const char *name) {
    Tokens *tokens = &script_of(lua)->outline.tokens;
    tokens->count = 0;
    if (loader_push_file_field(lua, slot, path, "source") == LUA_TSTRING)
        lexer_scan(tokens, lua_tostring(lua, -1), lua_rawlen(lua, -1));

    bool is_used = false;
    for (size_t i = 1; i < tokens->count && !is_used; i++)
        is_used = token_is(&tokens->items[i], name) && !token_is(&tokens->items[i - 1], ".");
    lua_pop(lua, 1);
    return is_used;
}

// A top-level local: an upvalue of the holder at a stack index.
typedef struct FileLocal {
    const char *path, *name;
    int holder, upvalue;
    bool is_swapped_out; // with its file, and so it has not moved anywhere
} FileLocal;

// It may leave values on the stack.
typedef void LocalVisitor(const Moves *moves, const FileLocal *local);

// Visits the top-level locals of the program in a slot that are not in the map `paired`.
static void each_unpaired_local(const Moves *moves, VmSlot slot, const PointerMap *paired,
                                LocalVisitor *visit) {
    lua_State *lua = moves->lua;

    // Stack: path, file, holder
    int holder = lua_gettop(lua) + 3;
    for (lua_Integer position = 0; loader_next_file(lua, slot, &position); lua_pop(lua, 3)) {
        FileLocal local = {.path = lua_tostring(lua, -2), .holder = holder};
        lua_getfield(lua, -1, "locals");
        local.is_swapped_out = reload_is_swapped(&moves->reload->old_runs, local.path);

        for (local.upvalue = 1;; local.upvalue++) {
            local.name = raw_upvalue_name(lua, holder, local.upvalue);
            if (!local.name) break;
            if (strcmp(local.name, "_ENV") == 0) continue;
            if (pointer_map_get(paired, lua_upvalueid(lua, holder, local.upvalue))) continue;
            visit(moves, &local);
            lua_settop(lua, holder);
        }
    }
}

static void list_local(lua_State *lua, int list, const FileLocal *local) {
    if (local->is_swapped_out || raw_has_field(lua, list, local->name))
        lua_pushboolean(lua, false);
    else
        lua_pushvalue(lua, local->holder);
    raw_set_field(lua, list, local->name);
}

static void list_as_lost(const Moves *moves, const FileLocal *local) {
    list_local(moves->lua, moves->lost, local);
}

static void list_as_found(const Moves *moves, const FileLocal *local) {
    list_local(moves->lua, moves->found, local);
}

// Makes it seem that an old local has been a global all along, if it is one now.
static void offer_as_global(const Moves *moves, const FileLocal *local) {
    lua_State *lua = moves->lua;
    const char *name = local->name;
    if (local->is_swapped_out) return;
    if (raw_has_field(lua, moves->live, name) || raw_has_field(lua, moves->baseline, name)) return;

    // Stack: the live value, the holder's baseline, the baseline value
    lua_getupvalue(lua, local->holder, local->upvalue);
    int value = lua_gettop(lua);
    bool is_defined = raw_has_field(lua, moves->staged, name);
    if (!is_defined && !reload_source_uses(lua, SLOT_PROGRAM, local->path, name)) return;

    // If the top level gave it a value, and gives it none now, its definition was removed.
    reload_push_baseline(moves->reload, local->holder);
    bool was_defined = raw_field(lua, -1, name) != LUA_TNIL;
    if (was_defined && !is_defined) return;

    raw_set_field(lua, moves->baseline, name);
    lua_pushvalue(lua, value);
    raw_set_field(lua, moves->live, name);
    *pointer_map_at(&moves->reload->settled, lua_upvalueid(lua, local->holder, local->upvalue)) = 1;
}

// Pushes a closure that seems to have held the global as a local all along, if it is one now.
static bool push_global_as_local(const Moves *moves, const char *path, const char *name) {
    lua_State *lua = moves->lua;
    if (!raw_has_field(lua, moves->live, name) || raw_has_field(lua, moves->staged, name))
        return false;
    bool was_defined = raw_has_field(lua, moves->baseline, name);
    if (!was_defined && !reload_source_uses(lua, SLOT_LIVE_PROGRAM, path, name)) return false;

    // Make a closure over a variable of that name, with the baseline's value.
    const char *source =
        lua_pushfstring(lua, "local %s = ... return function() return %s end", name, name);
    if (luaL_loadstring(lua, source) != LUA_OK) lua_error(lua);
    raw_field(lua, moves->baseline, name);
    lua_call(lua, 1, 1);
    int closure = lua_gettop(lua);

    // Enter it in the baseline like that, and then give it the live value.
    baseline_push_copy(lua, closure);
    reload_add_old(moves->reload, closure);
    raw_field(lua, moves->live, name);
    lua_setupvalue(lua, closure, 1);

    // A global that play made may still be another file's, so it stays.
    if (was_defined) {
        lua_pushnil(lua);
        raw_set_field(lua, moves->live, name);
        lua_pushnil(lua);
        raw_set_field(lua, moves->baseline, name);
    }
    return true;
}

// Pairs a new local with the one old local of its name, or else with a global. If several new ones
// have the name, it is left to the functions that use them to show which is the old one.
static void find_origin(const Moves *moves, const FileLocal *local) {
    lua_State *lua = moves->lua;
    uint32_t node = reload_node_of(moves->reload, local->holder);
    if (!node || raw_field(lua, moves->found, local->name) != LUA_TFUNCTION) return;

    // Either way, the old closure ends up on top.
    bool was_local = raw_field(lua, moves->lost, local->name) == LUA_TFUNCTION;
    if (was_local || push_global_as_local(moves, local->path, local->name))
        reload_pair_variable(moves->reload, node, local->upvalue, lua_gettop(lua));
}

void reload_find_moves(Reload *reload) {
    lua_State *lua = reload->lua;
    int top = lua_gettop(lua);
    Moves moves = {
        .reload = reload,
        .lua = lua,
        .live = top + 1,
        .baseline = top + 2,
        .staged = top + 3,
        .lost = top + 4,
        .found = top + 5,
    };
    script_push_globals(lua);
    reload_push_baseline(reload, moves.live);
    loader_push_field(lua, SLOT_PROGRAM, "globals");
    lua_newtable(lua);
    lua_newtable(lua);

    each_unpaired_local(&moves, SLOT_LIVE_PROGRAM, &reload->old_variable_of, list_as_lost);
    each_unpaired_local(&moves, SLOT_PROGRAM, &reload->variable_of, list_as_found);
    each_unpaired_local(&moves, SLOT_PROGRAM, &reload->variable_of, find_origin);
    each_unpaired_local(&moves, SLOT_LIVE_PROGRAM, &reload->old_variable_of, offer_as_global);
    lua_settop(lua, top);
}
