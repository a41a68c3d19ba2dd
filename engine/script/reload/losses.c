// Names the old variables that nothing in the latest source stands for. What the merge overwrites,
// it names itself.
#include "script/reload/compare.h"
#include "script/reload/notes.h"
#include "script/reload/steps.h"

// An old closure, on the stack with its baseline copy after it.
typedef struct OldClosure {
    int index;
    const char *path;
    bool holds_locals; // of a file that the latest program still has
    bool is_held;      // the game keeps it as it is, and so its variables too
} OldClosure;

// A top-level local is worth a note even as the source left it, unless it only named something.
// Stack: its live value
static bool is_plain_removal(Reload *reload, const OldClosure *closure, const char *name) {
    lua_State *lua = reload->lua;
    if (!closure->holds_locals || lua_isfunction(lua, -1)) return false;
    if (lua_istable(lua, -1) && reload_partner_of(reload, -1)) return false;
    return !reload_source_uses(lua, SLOT_PROGRAM, closure->path, name);
}

// Adds the note for a variable, if it needs one, to the table at `texts`: text -> whether it is of
// live state. The caller clears what this leaves.
static void check_variable(Reload *reload, const OldClosure *closure, int upvalue, int texts) {
    lua_State *lua = reload->lua;
    const void *id = lua_upvalueid(lua, closure->index, upvalue);
    if (pointer_map_get(&reload->old_variable_of, id) || pointer_map_get(&reload->settled, id))
        return;
    *pointer_map_at(&reload->settled, id) = 1;

    // Stack: baseline value, live value
    const char *name = raw_upvalue_name(lua, closure->index, upvalue);
    raw_field(lua, closure->index + 1, name);
    lua_getupvalue(lua, closure->index, upvalue);
    int live = lua_gettop(lua);
    if (closure->is_held || strcmp(name, "_ENV") == 0) return;

    // The host reports a kind that has lost its name.
    if (lua_rawequal(lua, live, live - 1) && is_hosts_kind(lua, live)) return;
    bool has_state = reload_has_live_state(reload, live, live - 1);
    if (!has_state && !is_plain_removal(reload, closure, name)) return;

    if (closure->holds_locals)
        lua_pushfstring(lua, "%s is gone", name);
    else
        lua_pushfstring(lua, "%s in %s has lost its live value", name, closure->path);
    lua_pushboolean(lua, has_state);
    lua_rawset(lua, texts);
}

// Checks the variables of Reload.olds[place], if it is a closure from one of the scene's files,
// and holds a file's top-level locals or does not, as `wants_holder` says.
static void check_closure(Reload *reload, uint32_t place, bool wants_holder, int texts) {
    lua_State *lua = reload->lua;
    if (lua_rawgeti(lua, reload->olds, place) != LUA_TFUNCTION) return;

    lua_Debug function;
    ChunkTag tag;
    chunk_inspect(lua, -1, &function);
    if (!chunk_read_tag(&function, &tag) || tag.identity.holds_locals != wants_holder) return;

    const OldObject *old = reload_old(reload, place);
    OldClosure closure = {
        .index = lua_gettop(lua),
        .path = function.source + 1,
        .holds_locals = wants_holder && old->node,
        .is_held = old->is_held && !old->node,
    };
    lua_rawgeti(lua, reload->baselines, place);
    for (int i = 1; lua_upvalueid(lua, closure.index, i); i++, lua_settop(lua, closure.index + 1))
        check_variable(reload, &closure, i, texts);
}

// A module's table may have been in no variable at all.
static void check_results(Reload *reload, int texts) {
    lua_State *lua = reload->lua;

    // Stack: files, path, file, result
    lua_getfield(lua, reload->old_program, "files");
    int path = lua_gettop(lua) + 1;
    int result = path + 2;
    for (lua_pushnil(lua); lua_next(lua, path - 1); lua_settop(lua, path)) {
        lua_getfield(lua, -1, "result");
        bool is_checked = reload_old(reload, reload_place_of(reload, result))->marks;
        if (is_checked || !reload_has_live_state(reload, result, result)) continue;

        lua_pushfstring(lua, "the table of %s has lost its live values", lua_tostring(lua, path));
        lua_pushboolean(lua, true);
        lua_rawset(lua, texts);
    }
}

void reload_note_lost_variables(Reload *reload) {
    lua_State *lua = reload->lua;
    int texts = raw_push_table(lua);

    // Holders come first, so that a top-level local is named as one.
    for (int wants_holder = 1; wants_holder >= 0; wants_holder--)
        for (uint32_t place = 1; place < reload->old_objects.count; place++) {
            if (reload_node(reload, reload_old(reload, place)->node)->is_flat) continue;
            check_closure(reload, place, wants_holder, texts);
            lua_settop(lua, texts);
        }
    check_results(reload, texts);
    lua_settop(lua, texts);

    // The baseline's order is not the same in every process, so they are sorted.
    lua_Integer count = script_push_keys(lua, texts);
    for (lua_Integer i = 1; i <= count; i++, lua_pop(lua, 2)) {
        lua_rawgeti(lua, texts + 1, i);
        raw_get(lua, texts, -1);
        if (lua_toboolean(lua, -1))
            reload_note_loss(reload, "%s", lua_tostring(lua, -2));
        else
            reload_note_removal(reload, lua_tostring(lua, -2));
    }
    lua_settop(lua, texts - 1);
}
