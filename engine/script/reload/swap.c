// One breadth-first walk over all that the state holds. A staged object gives way to its live
// partner, and an old closure to the latest: its successor. Staged objects without a partner are
// adopted. Each object has one successor, wherever it is held, so what was equal stays equal.
//
// Code goes the other way from data: a paired staged closure stays, and takes over its partner's
// serial and variables.
#include "script/program/baseline.h"
#include "script/program/loader.h"
#include "script/reload/code.h"
#include "script/reload/steps.h"
#include "script/vm/serial.h"

// An entry of Swap.seen, for an object that stays, is 2 * (1 + how many holders it has). For an old
// closure that gives way, it is 2 * the place of its successor in Swap.successors, + GIVES_WAY.
enum { GIVES_WAY = 1, UNHELD = 2, ONE_HOLDER = 2 };

typedef struct Swap {
    Reload *reload;
    lua_State *lua;
    PointerMap *seen;
    // What only weak tables and the reload's own copies reach is brought up to date in silence.
    bool is_in_play;

    // Stack indices. The queue and the successors keep all that has been seen from the collector,
    // so no address in `seen` is used twice.
    int queue;       // a list of the objects that stay
    int weak_tables; // a list of those left until the end
    int successors;  // a list of each successor, followed by the object that it replaces
    int moved_keys;  // a list of the keys that give way, in the table being visited
    int mode;        // the string "__mode"
    lua_Integer queued, visited, successor_count;
} Swap;

// Gives a staged object its serial in the live game, and a staged closure the live variables.
static void adopt(Swap *swap, int object, uint64_t *serial) {
    Reload *reload = swap->reload;
    lua_State *lua = swap->lua;
    if (lua_isfunction(lua, object) && !lua_iscfunction(lua, object))
        reload_join_variables(reload, object);

    uint32_t partner = reload_node(reload, reload_node_of(reload, object))->partner;
    if (partner) {
        lua_rawgeti(lua, reload->olds, partner);
        *serial = serial_of(lua, -1);
        lua_pop(lua, 1);
    } else {
        // New objects come after all the game's, in the order that they were staged.
        uint64_t order = (*serial & ~SERIAL_STAGED) - vm_of(lua)->first_scene_serial;
        *serial = reload->first_serial + order;
        reload->has_new_objects |= swap->is_in_play;
    }
}

// Marks an object as one that stays, and queues it. `entry` is its own in Swap.seen.
static void keep(Swap *swap, int object, size_t *entry) {
    uint64_t *serial = serial_at(swap->lua, object);
    *entry = UNHELD;
    if (serial && *serial & SERIAL_STAGED) adopt(swap, object, serial);

    lua_pushvalue(swap->lua, object);
    lua_rawseti(swap->lua, swap->queue, ++swap->queued);
}

// Pushes what an old object gives way to, or returns false if it stays. Only Lua closures give way.
static bool push_successor(Swap *swap, int object) {
    Reload *reload = swap->reload;
    lua_State *lua = swap->lua;
    if (!lua_isfunction(lua, object) || lua_iscfunction(lua, object)) return false;
    if (serial_of(lua, object) & SERIAL_STAGED) return false;

    // One that play made has no staged partner.
    uint32_t node = reload_partner_of(reload, object);
    if (!node) return reload_push_upgraded(reload, object, swap->is_in_play);
    if (!reload_node(reload, node)->is_code) return false;
    lua_rawgeti(lua, reload->objects, node);
    return true;
}

// Sees to it that the object on top is visited. If it is a closure that gives way, replaces it and
// returns true. `is_stored` counts the place where it was found as a holder.
static bool track_object(Swap *swap, bool is_stored) {
    lua_State *lua = swap->lua;
    int object = lua_gettop(lua);
    size_t *entry = pointer_map_at(swap->seen, lua_topointer(lua, object));
    if (!*entry && push_successor(swap, object)) {
        lua_Integer place = swap->successor_count + 1;
        *entry = 2 * (size_t)place + GIVES_WAY;
        lua_rawseti(lua, swap->successors, place);

        // It is never queued, so this is what keeps it from the collector.
        lua_pushvalue(lua, object);
        lua_rawseti(lua, swap->successors, place + 1);
        swap->successor_count += 2;
    }

    bool gives_way = *entry & GIVES_WAY;
    if (gives_way) {
        lua_rawgeti(lua, swap->successors, (lua_Integer)(*entry / 2));
        lua_replace(lua, object);
        entry = pointer_map_at(swap->seen, lua_topointer(lua, object));
    }

    if (!*entry) keep(swap, object, entry);
    if (is_stored) *entry += ONE_HOLDER;
    return gives_way;
}

// Whether the object on top is an old leaf, with nothing in it to replace, and no note about it.
static bool can_be_skipped(Swap *swap) {
    Reload *reload = swap->reload;
    if (!direct_is_leaf(swap->lua, -1)) return false;
    uint32_t place = reload_place_of(reload, -1);
    if (!place) return true;

    OldObject *old = reload_old(reload, place);
    old->is_skipped = reload_node(reload, old->node)->is_untouched;
    return old->is_skipped;
}

// Replaces the object on top by its successor, and returns true, if it has one. Either way it sees
// to it that what stays is visited.
static bool resolve_object(Swap *swap, bool is_stored) {
    Reload *reload = swap->reload;
    lua_State *lua = swap->lua;
    if (!(direct_serial(lua, -1) & SERIAL_STAGED))
        return !can_be_skipped(swap) && track_object(swap, is_stored);

    const StagedObject *node = reload_node(reload, reload_node_of(reload, -1));
    if (!node->partner || node->is_code) return track_object(swap, is_stored);

    direct_pop(lua, 1);
    direct_geti(lua, reload->olds, node->partner);
    if (!reload_old(reload, node->partner)->is_skipped) track_object(swap, is_stored);
    return true;
}

// The same for any value.
static inline bool resolve(Swap *swap, bool is_stored) {
    return direct_is_object(swap->lua, -1) && resolve_object(swap, is_stored);
}

static void resolve_and_pop(Swap *swap) {
    resolve(swap, false);
    lua_pop(swap->lua, 1);
}

// Moves the values under the first `count` of Swap.moved_keys to those keys' successors.
static void move_keys(Swap *swap, int table, lua_Integer count) {
    lua_State *lua = swap->lua;
    for (lua_Integer i = 1; i <= count; i++) {
        lua_rawgeti(lua, swap->moved_keys, i);
        lua_pushvalue(lua, -1);
        resolve(swap, false);
        raw_get(lua, table, -2); // old key, new key, value
        lua_rotate(lua, -3, -1);
        lua_pushnil(lua); // new key, value, old key, nil
        lua_rawset(lua, table);
        lua_rawset(lua, table);
    }
}

// Returns whether the table is weak.
static bool visit_metatable(Swap *swap, int table) {
    lua_State *lua = swap->lua;
    if (!lua_getmetatable(lua, table)) return false;
    bool is_replaced = resolve(swap, true);
    bool is_weak = raw_get(lua, -1, swap->mode) == LUA_TSTRING;
    lua_pop(lua, 1);

    if (is_replaced)
        raw_set_metatable(lua, table);
    else
        lua_pop(lua, 1);
    return is_weak;
}

// The table is on top of the stack.
static void visit_table(Swap *swap, int table) {
    lua_State *lua = swap->lua;

    // What a weak table holds depends on when the collector last ran, so it must not cause notes.
    if (visit_metatable(swap, table) && swap->is_in_play) {
        lua_pushvalue(lua, table);
        table_append(lua, swap->weak_tables);
        return;
    }

    // Stack: table, key, value
    int key = table + 1;
    lua_Integer moved = 0;
    for (lua_pushnil(lua); direct_next(lua, table); direct_pop_to(lua, key)) {
        if (resolve(swap, true)) raw_set(lua, table, key, key + 1);
        if (!direct_is_object(lua, key)) continue;

        // A traversal may not add keys, so those that give way are moved after it.
        lua_pushvalue(lua, key);
        if (!resolve(swap, true)) continue;
        lua_pushvalue(lua, key);
        lua_rawseti(lua, swap->moved_keys, ++moved);
    }
    move_keys(swap, table, moved);
}

// A variable is not a holder: the code that uses it names it, and restart.c looks for names.
static void visit_upvalues(Swap *swap, int function) {
    lua_State *lua = swap->lua;
    for (int i = 1; lua_getupvalue(lua, function, i); i++) {
        if (resolve(swap, false))
            lua_setupvalue(lua, function, i);
        else
            lua_pop(lua, 1);
    }
}

static void visit_user_values(Swap *swap, int userdata) {
    lua_State *lua = swap->lua;
    for (int i = 1; lua_getiuservalue(lua, userdata, i) != LUA_TNONE; i++) {
        if (resolve(swap, true))
            lua_setiuservalue(lua, userdata, i);
        else
            lua_pop(lua, 1);
    }
}

// The frame keeps its function, whose variables are shared with the latest version.
static void visit_frame(Swap *swap, lua_State *thread, lua_Debug *frame) {
    lua_State *lua = swap->lua;
    lua_getinfo(thread, "Sf", frame);
    lua_xmove(thread, lua, 1);
    int function = lua_gettop(lua);

    if (swap->is_in_play && lua_status(thread) == LUA_YIELD) reload_note_frame(swap->reload, frame);
    if (!lua_iscfunction(lua, function)) reload_join_variables(swap->reload, function);
    visit_upvalues(swap, function);

    // Extra arguments are numbered -1, -2, ..., and locals 1, 2, ... Each is resolved on our stack.
    for (int step = -1; step <= 1; step += 2) {
        for (int i = step; lua_getlocal(thread, frame, i); i += step, lua_settop(lua, function)) {
            lua_xmove(thread, lua, 1);
            if (!resolve(swap, true)) continue;
            lua_xmove(lua, thread, 1);
            lua_setlocal(thread, frame, i);
        }
    }
    lua_pop(lua, 1);
}

static void visit_coroutine(Swap *swap, lua_State *thread) {
    lua_State *lua = swap->lua;
    if (thread == lua || !lua_checkstack(thread, 1)) return;

    lua_Debug frame;
    int level = 0;
    for (; lua_getstack(thread, level, &frame); level++) {
        script_poll(lua);
        visit_frame(swap, thread, &frame);
    }
    if (level > 0 || lua_gettop(thread) == 0) return;

    // It has not started, so its function is the first value on its stack.
    lua_pushvalue(thread, 1);
    lua_xmove(thread, lua, 1);
    resolve(swap, true);
    lua_xmove(lua, thread, 1);
    lua_replace(thread, 1);
}

static void visit_queued(Swap *swap) {
    lua_State *lua = swap->lua;
    int object = lua_gettop(lua) + 1;
    for (; swap->visited < swap->queued; lua_settop(lua, object - 1)) {
        script_poll(lua);
        switch (lua_rawgeti(lua, swap->queue, ++swap->visited)) {
        case LUA_TTABLE: visit_table(swap, object); break;
        case LUA_TFUNCTION: visit_upvalues(swap, object); break;
        case LUA_TUSERDATA: visit_user_values(swap, object); break;
        default: visit_coroutine(swap, lua_tothread(lua, object));
        }
    }
}

static void visit_play(Swap *swap, int program) {
    lua_State *lua = swap->lua;

    // The program's locals come first, since upgraded closures are joined to them.
    for (lua_Integer position = 0; loader_next_file(lua, SLOT_PROGRAM, &position);
         lua_pop(lua, 2)) {
        lua_getfield(lua, -1, "locals");
        resolve_and_pop(swap);
    }

    for (size_t i = 0; i < LOADER_ROOT_COUNT; i++) {
        lua_getfield(lua, program, LOADER_ROOTS[i]);
        resolve_and_pop(swap);
    }

    // The metatable of strings leads to the staged `string`, and the host's references are in the
    // registry.
    lua_pushliteral(lua, "");
    lua_getmetatable(lua, -1);
    resolve_and_pop(swap);
    lua_pop(lua, 1);
    lua_pushvalue(lua, LUA_REGISTRYINDEX);
    resolve_and_pop(swap);

    visit_queued(swap);
}

// Pushes the object that a node is in the game from now on.
static void push_live(Reload *reload, uint32_t number) {
    const StagedObject *node = reload_node(reload, number);
    if (node->partner && !node->is_code)
        direct_geti(reload->lua, reload->olds, node->partner);
    else
        direct_geti(reload->lua, reload->objects, number);
}

// A table or function that only its definition holds is used by nothing but the code that names it.
static void find_shared(Swap *swap) {
    Reload *reload = swap->reload;
    lua_State *lua = swap->lua;
    int top = lua_gettop(lua);
    for (uint32_t number = 1; number < reload->nodes.count; number++, direct_pop_to(lua, top)) {
        StagedObject *node = reload_node(reload, number);
        if (node->is_untouched) continue;
        push_live(reload, number);

        // A definition in a table counts as a holder, and one in a variable does not.
        bool is_defined_in_table = reload_node(reload, node->parent)->type == LUA_TTABLE;
        size_t entry_if_unshared = is_defined_in_table ? UNHELD + ONE_HOLDER : UNHELD;
        size_t entry = pointer_map_get(swap->seen, lua_topointer(lua, -1));
        node->is_shared = entry / 2 > entry_if_unshared / 2;
        if (!node->is_code || !node->is_shared) continue;

        lua_Debug function;
        ChunkTag tag;
        chunk_inspect(lua, -1, &function);
        if (!chunk_read_tag(&function, &tag)) continue;
        SourceFunction *code = reload_find_code(reload, tag.identity.lineage);
        if (code) code->is_held = true;
    }
}

static void find_held(Swap *swap) {
    Reload *reload = swap->reload;
    for (uint32_t place = 1; place < reload->old_objects.count; place++) {
        OldObject *old = reload_old(reload, place);
        if (reload_node(reload, old->node)->is_untouched) continue;
        lua_rawgeti(swap->lua, reload->olds, place);
        old->is_held = pointer_map_get(swap->seen, lua_topointer(swap->lua, -1)) != 0;
        lua_pop(swap->lua, 1);
    }
}

// Brings up to date what the new baseline will hold.
static void visit_copies(Swap *swap) {
    Reload *reload = swap->reload;
    lua_State *lua = swap->lua;
    for (uint32_t number = 1; number < reload->nodes.count; number++) {
        const StagedObject *node = reload_node(reload, number);
        if (node->is_flat && node->partner) continue;

        // A copy is queued without being resolved, since it must not give way to its partner.
        lua_rawgeti(lua, reload->objects, number);
        resolve_and_pop(swap);
        lua_rawgeti(lua, reload->copies, number);
        lua_rawseti(lua, swap->queue, ++swap->queued);
    }
    visit_queued(swap);
}

// A staged table that has given way is left as the top level made it, so it serves as the copy.
void reload_make_baseline(Reload *reload) {
    lua_State *lua = reload->lua;
    lua_pushvalue(lua, reload->objects);
    lua_pushvalue(lua, reload->copies);

    // Stack: objects, copies, kinds, object, copy
    int kinds = raw_push_table(lua);
    int object = kinds + 1;
    for (uint32_t number = 1; number < reload->nodes.count; number++) {
        const StagedObject *node = reload_node(reload, number);
        push_live(reload, number);
        if (!node->is_flat && is_hosts_kind(lua, object)) raw_set(lua, kinds, object, object);

        if (node->type == LUA_TTABLE && !node->partner)
            baseline_push_copy(lua, object);
        else
            direct_geti(lua, reload->copies, number);
        *serial_of_block(hvalue(value_at(lua, -1))) = node->birth;
        direct_seti(lua, reload->copies, number);
        direct_seti(lua, reload->objects, number);
    }
    baseline_set(lua);
}

void reload_swap(Reload *reload) {
    lua_State *lua = reload->lua;
    Swap swap = {
        .reload = reload,
        .lua = lua,
        .seen = &script_of(lua)->seen,
        .is_in_play = !reload->is_rehearsal,
    };

    // Stack: program, queue, weak tables, successors, moved keys, "__mode"
    slot_push(lua, SLOT_PROGRAM);
    int program = lua_gettop(lua);
    swap.queue = raw_push_table(lua);
    swap.weak_tables = raw_push_table(lua);
    swap.successors = raw_push_table(lua);
    swap.moved_keys = raw_push_table(lua);
    lua_pushliteral(lua, "__mode");
    swap.mode = lua_gettop(lua);

    // The registry also leads to the reloader's own tables, which are not part of play. Drop the
    // cached keys and the old baseline, and mark the program as seen.
    order_forget(lua);
    lua_pushboolean(lua, false);
    slot_set(lua, SLOT_BASELINE);
    pointer_map_clear(swap.seen);
    *pointer_map_at(swap.seen, lua_topointer(lua, program)) = UNHELD;

    visit_play(&swap, program);
    find_shared(&swap);
    find_held(&swap);

    // Then the rest, in silence: the program, the weak tables and the copies.
    swap.is_in_play = false;
    keep(&swap, program, pointer_map_at(swap.seen, lua_topointer(lua, program)));
    for (lua_Integer i = 1; lua_rawgeti(lua, swap.weak_tables, i) != LUA_TNIL; i++)
        lua_rawseti(lua, swap.queue, ++swap.queued);
    visit_copies(&swap);

    pointer_map_clear(swap.seen);
    lua_settop(lua, program - 1);
}
