// One walk over all that the state holds. A staged object gives way to its live partner, and an old
// closure to today's. Staged objects without a partner are adopted.
#include "script/program/baseline.h"
#include "script/program/loader.h"
#include "script/reload/reload.h"
#include "script/vm/serial.h"

// Script.seen has, for an object that stays, twice one more than the number of its holders; and for
// one that gives way, twice its successor's place in a list, plus this.
enum { GIVES_WAY = 1, UNHELD = 2 };

typedef struct Swap {
    Reload *reload;
    lua_State *lua;
    PointerMap *seen;
    // What only weak tables and the reload's own records reach is brought up to date in silence.
    bool is_in_play;
    int queue, weak_tables, successors, moved_keys, mode; // stack indices
    // The queue keeps all that has been seen from the collector, so no address is used twice.
    lua_Integer queued, visited, successor_count;
} Swap;

static void adopt(Swap *swap, int object, uint64_t *serial) {
    Reload *reload = swap->reload;
    lua_State *lua = swap->lua;
    if (lua_isfunction(lua, object) && !lua_iscfunction(lua, object))
        reload_join_cells(reload, object);
    uint32_t partner = reload_node(reload, reload_node_of(reload, object))->partner;
    if (partner) {
        lua_rawgeti(lua, reload->olds, partner);
        *serial = serial_of(lua, -1);
        lua_pop(lua, 1);
    } else {
        *serial =
            reload->first_serial + (*serial & ~SERIAL_STAGED) - vm_of(lua)->first_scene_serial;
        reload->has_new_objects |= swap->is_in_play;
    }
}

static void keep(Swap *swap, int object, size_t *entry) {
    uint64_t *serial = serial_at(swap->lua, object);
    *entry = UNHELD;
    if (serial && *serial & SERIAL_STAGED) adopt(swap, object, serial);
    lua_pushvalue(swap->lua, object);
    lua_rawseti(swap->lua, swap->queue, ++swap->queued);
}

static bool push_successor(Swap *swap, int object) {
    Reload *reload = swap->reload;
    lua_State *lua = swap->lua;
    if (serial_of(lua, object) & SERIAL_STAGED) {
        const StagedObject *node = reload_node(reload, reload_node_of(reload, object));
        if (!node->partner || node->is_code) return false;
        lua_rawgeti(lua, reload->olds, node->partner);
        return true;
    }
    if (!lua_isfunction(lua, object) || lua_iscfunction(lua, object)) return false;
    uint32_t node = reload_partner_of(reload, object);
    if (!node) return reload_push_upgraded(reload, object, swap->is_in_play);
    if (!reload_node(reload, node)->is_code) return false;
    lua_rawgeti(lua, reload->objects, node);
    return true;
}

// Sees to it that the object on top is visited. If it gives way, replaces it and returns true.
static bool resolve_object(Swap *swap, bool is_stored) {
    lua_State *lua = swap->lua;
    int object = lua_gettop(lua);
    size_t *entry = pointer_map_at(swap->seen, lua_topointer(lua, object));
    if (!*entry && push_successor(swap, object)) {
        *entry = 2 * (size_t)++swap->successor_count + GIVES_WAY;
        lua_rawseti(lua, swap->successors, swap->successor_count);
        // It is never queued, so this is what keeps it.
        lua_pushvalue(lua, object);
        lua_rawseti(lua, swap->successors, ++swap->successor_count);
    }
    bool gives_way = *entry & GIVES_WAY;
    if (gives_way) {
        lua_rawgeti(lua, swap->successors, (lua_Integer)(*entry / 2));
        lua_replace(lua, object);
        entry = pointer_map_at(swap->seen, lua_topointer(lua, object));
    }
    if (!*entry) keep(swap, object, entry);
    if (is_stored) *entry += 2;
    return gives_way;
}

static inline bool resolve(Swap *swap, bool is_stored) {
    return lua_type(swap->lua, -1) >= LUA_TTABLE && resolve_object(swap, is_stored);
}

static void resolve_and_pop(Swap *swap) {
    resolve(swap, false);
    lua_pop(swap->lua, 1);
}

static void move_keys(Swap *swap, int table, lua_Integer count) {
    lua_State *lua = swap->lua;
    for (lua_Integer i = 1; i <= count; i++) {
        lua_rawgeti(lua, swap->moved_keys, i);
        lua_pushvalue(lua, -1);
        resolve(swap, false);
        lua_pushvalue(lua, -2);
        lua_rawget(lua, table);
        lua_rotate(lua, -3, -1);
        lua_pushnil(lua);
        lua_rawset(lua, table);
        lua_rawset(lua, table);
    }
}

// Returns whether the table is weak.
static bool visit_metatable(Swap *swap, int table) {
    lua_State *lua = swap->lua;
    if (!lua_getmetatable(lua, table)) return false;
    bool is_replaced = resolve(swap, true);
    lua_pushvalue(lua, swap->mode);
    bool is_weak = lua_rawget(lua, -2) == LUA_TSTRING;
    lua_pop(lua, 1);
    is_replaced ? raw_set_metatable(lua, table) : lua_pop(lua, 1);
    return is_weak;
}

static void visit_table(Swap *swap, int table) {
    lua_State *lua = swap->lua;
    if (visit_metatable(swap, table) && swap->is_in_play) {
        lua_pushvalue(lua, table);
        table_append(lua, swap->weak_tables);
        return;
    }
    int key = table + 1;
    lua_Integer moved = 0;
    for (lua_pushnil(lua); lua_next(lua, table); lua_settop(lua, key)) {
        if (resolve(swap, true)) {
            lua_pushvalue(lua, key);
            lua_insert(lua, -2);
            lua_rawset(lua, table);
        }
        if (lua_type(lua, key) < LUA_TTABLE) continue;
        lua_pushvalue(lua, key);
        if (!resolve(swap, true)) continue;
        lua_pushvalue(lua, key);
        lua_rawseti(lua, swap->moved_keys, ++moved);
    }
    move_keys(swap, table, moved);
}

static void visit_upvalues(Swap *swap, int function) {
    for (int i = 1; lua_getupvalue(swap->lua, function, i); i++)
        resolve(swap, false) ? (void)lua_setupvalue(swap->lua, function, i) : lua_pop(swap->lua, 1);
}

static void visit_user_values(Swap *swap, int userdata) {
    lua_State *lua = swap->lua;
    for (int i = 1; lua_getiuservalue(lua, userdata, i) != LUA_TNONE; i++)
        resolve(swap, true) ? (void)lua_setiuservalue(lua, userdata, i) : lua_pop(lua, 1);
}

// The frame keeps its function, whose variables are shared with today's.
static void visit_frame(Swap *swap, lua_State *thread, lua_Debug *frame) {
    lua_State *lua = swap->lua;
    lua_getinfo(thread, "Sf", frame);
    lua_xmove(thread, lua, 1);
    int function = lua_gettop(lua);
    if (swap->is_in_play && lua_status(thread) == LUA_YIELD) reload_note_frame(swap->reload, frame);
    if (!lua_iscfunction(lua, function)) reload_join_cells(swap->reload, function);
    visit_upvalues(swap, function);
    // Negative numbers are the extra arguments.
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
    // It has not started.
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
    static const char *const tables[] = {"globals", "modules", "loaded"};
    lua_State *lua = swap->lua;
    // The program's locals come first, since upgraded closures are joined to them.
    for (lua_Integer position = 0; loader_next_file(lua, SLOT_PROGRAM, &position);
         lua_pop(lua, 2)) {
        lua_getfield(lua, -1, "locals");
        resolve_and_pop(swap);
    }
    for (size_t i = 0; i < COUNT_OF(tables); i++) {
        lua_getfield(lua, program, tables[i]);
        resolve_and_pop(swap);
    }
    lua_pushliteral(lua, "");
    lua_getmetatable(lua, -1);
    resolve_and_pop(swap);
    lua_pop(lua, 1);
    lua_pushvalue(lua, LUA_REGISTRYINDEX);
    resolve_and_pop(swap);
    visit_queued(swap);
}

static void push_live(Reload *reload, uint32_t number) {
    const StagedObject *node = reload_node(reload, number);
    bool gives_way = node->partner && !node->is_code;
    lua_rawgeti(reload->lua, gives_way ? reload->olds : reload->objects,
                gives_way ? node->partner : number);
}

// A table or function that only its definition holds is used by nothing but the code that names it.
static void find_shared(Swap *swap) {
    Reload *reload = swap->reload;
    lua_State *lua = swap->lua;
    for (uint32_t number = 1; number < reload->nodes.count; number++, lua_pop(lua, 1)) {
        StagedObject *node = reload_node(reload, number);
        push_live(reload, number);
        size_t holders = pointer_map_get(swap->seen, lua_topointer(lua, -1)) / 2;
        node->is_shared = holders > 1U + (reload_node(reload, node->parent)->type == LUA_TTABLE);
        if (!node->is_code || !node->is_shared) continue;
        lua_Debug function;
        ChunkTag tag;
        chunk_inspect(lua, -1, &function);
        Code *code =
            chunk_read_tag(&function, &tag) ? reload_find_code(reload, tag.identity.lineage) : NULL;
        if (code) code->is_held = true;
    }
}

// Brings up to date what the new record will hold.
static void visit_copies(Swap *swap) {
    Reload *reload = swap->reload;
    lua_State *lua = swap->lua;
    for (uint32_t number = 1; number < reload->nodes.count; number++) {
        const StagedObject *node = reload_node(reload, number);
        if (node->is_flat && node->partner) continue;
        lua_rawgeti(lua, reload->objects, number);
        resolve_and_pop(swap);
        lua_rawgeti(lua, reload->copies, number);
        lua_rawseti(lua, swap->queue, ++swap->queued);
    }
    visit_queued(swap);
}

// A staged table that has given way is left as the top level made it, so it serves as the copy.
static void make_record(Reload *reload) {
    lua_State *lua = reload->lua;
    lua_createtable(lua, 0, (int)reload->nodes.count);
    for (uint32_t number = 1; number < reload->nodes.count; number++) {
        const StagedObject *node = reload_node(reload, number);
        push_live(reload, number);
        if (node->type == LUA_TTABLE && !node->partner)
            baseline_push_copy(lua, -1);
        else
            lua_rawgeti(lua, reload->copies, number);
        *serial_at(lua, -1) = node->birth;
        lua_rawset(lua, -3);
    }
    slot_set(lua, SLOT_BASELINE);
}

static int push_table(lua_State *lua) {
    lua_newtable(lua);
    return lua_gettop(lua);
}

void reload_swap(Reload *reload) {
    lua_State *lua = reload->lua;
    Swap swap = {reload, lua, &script_of(lua)->seen, .is_in_play = !reload->is_rehearsal};
    int program = lua_gettop(lua) + 1;
    slot_push(lua, SLOT_PROGRAM);
    swap.queue = push_table(lua);
    swap.weak_tables = push_table(lua);
    swap.successors = push_table(lua);
    swap.moved_keys = push_table(lua);
    lua_pushliteral(lua, "__mode");
    swap.mode = lua_gettop(lua);
    order_forget(lua);

    lua_pushboolean(lua, false);
    slot_set(lua, SLOT_BASELINE);

    pointer_map_clear(swap.seen);
    *pointer_map_at(swap.seen, lua_topointer(lua, program)) = UNHELD;
    visit_play(&swap, program);
    find_shared(&swap);

    swap.is_in_play = false;
    keep(&swap, program, pointer_map_at(swap.seen, lua_topointer(lua, program)));
    for (lua_Integer i = 1; lua_rawgeti(lua, swap.weak_tables, i) != LUA_TNIL; i++)
        lua_rawseti(lua, swap.queue, ++swap.queued);
    visit_copies(&swap);
    make_record(reload);
    pointer_map_clear(swap.seen);
    lua_settop(lua, program - 1);
}
