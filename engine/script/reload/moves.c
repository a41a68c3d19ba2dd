// A variable that keeps its name keeps its state when it moves: from one file's top level to
// another's, from a global to a local, or back.
#include "script/program/baseline.h"
#include "script/program/loader.h"
#include "script/reload/reload.h"

// Stack indices.
typedef struct Moves {
    Reload *reload;
    lua_State *lua;
    int live, initial, staged; // the globals
    int lost; // name -> the old closure that holds it, or false if there are several
} Moves;

// Pops a file's source, or nil.
static bool source_uses(lua_State *lua, const char *name) {
    Tokens *tokens = &script_of(lua)->outline.tokens;
    tokens->count = 0;
    if (lua_isstring(lua, -1)) lexer_scan(tokens, lua_tostring(lua, -1), lua_rawlen(lua, -1));
    bool is_used = false;
    for (size_t i = 1; i < tokens->count && !is_used; i++)
        is_used = token_is(&tokens->items[i], name) && !token_is(&tokens->items[i - 1], ".");
    lua_pop(lua, 1);
    return is_used;
}

static bool has_field(lua_State *lua, int table, const char *name) {
    bool has = raw_field(lua, table, name) != LUA_TNIL;
    lua_pop(lua, 1);
    return has;
}

// Pops the value.
static void set_field(lua_State *lua, int table, const char *name) {
    lua_pushstring(lua, name);
    lua_insert(lua, -2);
    lua_rawset(lua, table);
}

// Makes it seem that the old closure's variable has been a global all along, if it is one now.
static void offer_as_global(const Moves *moves, const char *path, int locals, int upvalue) {
    lua_State *lua = moves->lua;
    const char *name = lua_getupvalue(lua, locals, upvalue);
    loader_push_field(lua, SLOT_PROGRAM, "files");
    lua_getfield(lua, -1, path) == LUA_TNIL ? lua_pushnil(lua)
                                            : (void)lua_getfield(lua, -1, "source");
    if (has_field(lua, moves->live, name) || has_field(lua, moves->initial, name)) return;
    bool is_defined = has_field(lua, moves->staged, name);
    if (!is_defined && !source_uses(lua, name)) {
        lua_getupvalue(lua, locals, upvalue);
        if (!lua_isfunction(lua, -1) && !is_hosts_kind(lua, -1))
            reload_note_loss(moves->reload, name);
        return;
    }
    reload_push_initial(moves->reload, locals);
    if (raw_field(lua, -1, name) != LUA_TNIL && !is_defined) return;
    set_field(lua, moves->initial, name);
    lua_getupvalue(lua, locals, upvalue);
    set_field(lua, moves->live, name);
}

// Lists the old top-level locals that have no successor, or offers them as globals.
static void each_lost(const Moves *moves, bool as_globals) {
    lua_State *lua = moves->lua;
    int path = lua_gettop(lua) + 1, locals = path + 2;
    for (lua_Integer position = 0; loader_next_file(lua, SLOT_LIVE_PROGRAM, &position);
         lua_settop(lua, path - 1)) {
        lua_getfield(lua, -1, "locals");
        const char *name;
        for (int i = 1; (name = lua_getupvalue(lua, locals, i)); i++, lua_settop(lua, locals)) {
            if (strcmp(name, "_ENV") == 0 ||
                pointer_map_get(&moves->reload->old_cells, lua_upvalueid(lua, locals, i)))
                continue;
            if (as_globals) {
                offer_as_global(moves, lua_tostring(lua, path), locals, i);
                continue;
            }
            has_field(lua, moves->lost, name) ? lua_pushboolean(lua, false)
                                              : lua_pushvalue(lua, locals);
            set_field(lua, moves->lost, name);
        }
    }
}

// Pushes a closure that seems to have held the global as a local all along, if it is one now.
static bool push_global_as_local(const Moves *moves, const char *path, const char *name) {
    lua_State *lua = moves->lua;
    if (!has_field(lua, moves->live, name) || has_field(lua, moves->staged, name)) return false;
    bool was_defined = has_field(lua, moves->initial, name);
    reload_push_old_file_field(moves->reload, path, "source");
    if (!was_defined && !source_uses(lua, name)) return false;

    const char *source =
        lua_pushfstring(lua, "local %s = ... return function() return %s end", name, name);
    if (luaL_loadstring(lua, source) != LUA_OK) lua_error(lua);
    raw_field(lua, moves->initial, name);
    lua_call(lua, 1, 1);
    int closure = lua_gettop(lua);
    lua_pushvalue(lua, closure);
    baseline_push_copy(lua, closure);
    lua_rawset(lua, moves->reload->old_record);
    raw_field(lua, moves->live, name);
    lua_setupvalue(lua, closure, 1);
    // One that play made may still be another file's.
    for (int table = moves->live; was_defined && table <= moves->initial; table++) {
        lua_pushnil(lua);
        set_field(lua, table, name);
    }
    return true;
}

static void find_origins(const Moves *moves) {
    Reload *reload = moves->reload;
    lua_State *lua = moves->lua;
    int path = lua_gettop(lua) + 1, locals = path + 2;
    for (lua_Integer position = 0; loader_next_file(lua, SLOT_PROGRAM, &position);
         lua_settop(lua, path - 1)) {
        lua_getfield(lua, -1, "locals");
        uint32_t node = reload_node_of(reload, locals);
        const char *name;
        for (int i = 1; node && (name = lua_getupvalue(lua, locals, i));
             i++, lua_settop(lua, locals)) {
            if (pointer_map_get(&reload->cell_of, lua_upvalueid(lua, locals, i))) continue;
            if (raw_field(lua, moves->lost, name) == LUA_TFUNCTION ||
                push_global_as_local(moves, lua_tostring(lua, path), name))
                reload_pair_variable(reload, node, i, lua_gettop(lua));
        }
    }
}

void reload_find_moves(Reload *reload) {
    lua_State *lua = reload->lua;
    int first = lua_gettop(lua) + 1;
    Moves moves = {reload, lua, first, first + 1, first + 2, first + 3};
    script_push_globals(lua);
    reload_push_initial(reload, moves.live);
    loader_push_field(lua, SLOT_PROGRAM, "globals");
    lua_newtable(lua);
    each_lost(&moves, false);
    find_origins(&moves);
    each_lost(&moves, true);
    lua_settop(lua, first - 1);
}
