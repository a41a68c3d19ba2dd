// Finds what the function wrote to, by comparing all that the variables reach with copies.
#include "script/program/loader.h"
#include "script/rerun/holder.h"
#include "script/rerun/merge.h"
#include "script/vm/serial.h"

// Pushes a copy of a table's or a closure's entries.
static int push_copy(const ScriptRerun *rerun, int holder) {
    if (!lua_istable(rerun->lua, holder)) return holder_push_entries(rerun, holder);
    raw_push_copy(rerun->lua, holder);
    return lua_gettop(rerun->lua);
}

// Flags of an object, in Script.seen.
enum { REACHED = 1, WATCHED = 2 };

// Queues the value at `index`, if it has entries and is not yet queued. It gets a copy in `before`,
// unless it is a table that the function is known not to reach.
static void watch(ScriptRerun *rerun, int index, bool copies_all) {
    lua_State *lua = rerun->lua;
    if (!lua_istable(lua, index) && !lua_isfunction(lua, index)) return;
    size_t *flags = pointer_map_at(&script_of(lua)->seen, lua_topointer(lua, index));
    if (*flags & WATCHED) return;
    *flags |= WATCHED;
    if (!holder_test(rerun, index)) return;

    if (copies_all || *flags & REACHED || lua_isfunction(lua, index))
        raw_set(lua, rerun->before, index, push_copy(rerun, index));
    else
        lua_pushvalue(lua, index);
    lua_rawseti(lua, rerun->queue, ++rerun->queued);
}

void script_rerun_watch(ScriptRerun *rerun, const ScriptReach *reach) {
    lua_State *lua = rerun->lua;
    PointerMap *seen = &script_of(lua)->seen;
    pointer_map_clear(seen);
    bool copies_all = reach->is_unknown;
    for (size_t i = 0; !copies_all && i < reach->queue.count; i++)
        *pointer_map_at(seen, reach->queue.items[i]) = REACHED;

    int top = lua_gettop(lua);
    for (lua_pushnil(lua); lua_next(lua, rerun->shared); lua_pop(lua, 1))
        watch(rerun, top + 2, true);
    script_push_globals(lua);
    watch(rerun, top + 1, true);

    for (lua_Integer done = 1; done <= rerun->queued; done++) {
        script_poll(lua);
        lua_settop(lua, top);
        lua_rawgeti(lua, rerun->queue, done);
        for (lua_pushnil(lua); lua_next(lua, top + 1); lua_pop(lua, 1)) {
            watch(rerun, top + 2, copies_all);
            watch(rerun, top + 3, copies_all);
        }
    }

    pointer_map_clear(seen);
    lua_settop(lua, top);
    rerun->queued = 0;
    script_serial_rewind(lua, rerun->mark);
}

// Whether the table at `a` has an entry that the one at `b` does not. NaN is the same as itself.
static bool has_other_entry(lua_State *lua, int a, int b) {
    int top = lua_gettop(lua);
    for (lua_pushnil(lua); lua_next(lua, a); lua_settop(lua, top + 1)) {
        raw_get(lua, b, top + 1);
        if (lua_rawequal(lua, -1, -2)) continue;
        if (!lua_rawequal(lua, -1, -1) && !lua_rawequal(lua, -2, -2)) continue;
        lua_settop(lua, top);
        return true;
    }
    return false;
}

// Gives the holder the value that the table at `values` has for each key of the table at `keys`.
static void put_back(const ScriptRerun *rerun, int holder, int keys, int values) {
    lua_State *lua = rerun->lua;
    int key = lua_gettop(lua) + 1;
    for (lua_pushnil(lua); lua_next(lua, keys); lua_settop(lua, key)) {
        raw_get(lua, values, key);
        holder_set(rerun, holder, key, key + 2);
    }
}

static bool lists_locals(const ScriptRerun *rerun, int holder) {
    lua_State *lua = rerun->lua;
    if (!lua_isfunction(lua, holder)) return false;

    bool found = false;
    for (int number = 1; !found && raw_upvalue_name(lua, holder, number); number++) {
        lua_rawgetp(lua, rerun->shared, lua_upvalueid(lua, holder, number));
        found = lua_rawequal(lua, -1, holder);
        lua_pop(lua, 1);
    }
    return found;
}

void script_rerun_add_variables(ScriptRerun *rerun) {
    lua_State *lua = rerun->lua;
    uint64_t mark = script_serial_mark(lua);

    // All are found before any is put back, since closures share variables.
    int written = raw_push_table(lua);
    for (lua_pushnil(lua); lua_next(lua, rerun->before); lua_settop(lua, written + 1)) {
        script_poll(lua);
        int before = written + 2;
        int now = holder_push_entries(rerun, written + 1);
        if (has_other_entry(lua, now, before) || has_other_entry(lua, before, now))
            raw_set(lua, written, written + 1, push_copy(rerun, written + 1));
    }
    script_serial_rewind(lua, mark);

    int holders = written + 1;
    int holder = written + 2;
    int after = written + 3;
    int before = written + 4;
    lua_Integer count = script_push_keys(lua, written);
    for (lua_Integer i = 1; i <= count; i++, lua_settop(lua, holders)) {
        lua_rawgeti(lua, holders, i);
        raw_get(lua, written, holder);
        raw_get(lua, rerun->before, holder);
        put_back(rerun, holder, after, before);
        put_back(rerun, holder, before, before);

        // All files' locals go by one name, so that a variable may move to another file.
        uint64_t name = lists_locals(rerun, holder) ? MERGE_NAME_OF_LOCALS : serial_of(lua, holder);
        merge_add_written(rerun, after, holder, name);
    }
    lua_settop(lua, written - 1);
}
