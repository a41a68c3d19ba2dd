// Decides which old object each staged one stands for.
//
// Two objects are proposed as a pair when they are found under the same key of a pair. The same
// place is not proof: after `state = menu` is edited to `state = play`, it holds two different
// tables. So proposals are taken in order of likeness, and each object is paired once.
#include "base/priority_queue.h"
#include "script/program/baseline.h"
#include "script/program/loader.h"
#include "script/reload/reload.h"
#include "script/vm/serial.h"

#include <math.h>

enum { OPAQUE_DEPTH_LIMIT = 4, DOUBT_STEPS = 64 };

// Pushes the old object's copy, if it may be paired at all.
static bool push_recorded(Reload *reload, int old) {
    lua_State *lua = reload->lua;
    lua_pushvalue(lua, old);
    if (lua_rawget(lua, reload->old_record) != LUA_TNIL) return true;
    lua_pop(lua, 1);
    // The record may lack what a module made when it was first required during play.
    if (!reload->is_rehearsal || serial_of(lua, old) < vm_of(lua)->first_scene_serial) return false;
    baseline_push_copy(lua, old);
    return true;
}

void reload_push_initial(Reload *reload, int old) {
    if (!push_recorded(reload, lua_absindex(reload->lua, old))) lua_newtable(reload->lua);
}

static bool is_identical(lua_State *lua, int a, int b) {
    if (lua_rawequal(lua, a, b)) return lua_isinteger(lua, a) == lua_isinteger(lua, b);
    return lua_type(lua, a) == LUA_TNUMBER && lua_type(lua, b) == LUA_TNUMBER &&
           isnan(lua_tonumber(lua, a)) && isnan(lua_tonumber(lua, b));
}

static int hash_dump(lua_State *lua, const void *data, size_t size, void *hasher) {
    (void)lua;
    hash_bytes(hasher, data, size);
    return 0;
}

static uint64_t hash_bytecode(lua_State *lua, int function) {
    Hasher hasher = {0};
    lua_pushvalue(lua, function);
    lua_dump(lua, hash_dump, &hasher, true);
    lua_pop(lua, 1);
    return hasher.value;
}

static bool is_same_function(Reload *reload, int staged, int old) {
    lua_State *lua = reload->lua;
    if (lua_iscfunction(lua, staged) || lua_iscfunction(lua, old))
        return lua_tocfunction(lua, staged) == lua_tocfunction(lua, old);
    lua_Debug functions[2];
    ChunkTag new_tag, old_tag;
    chunk_inspect(lua, staged, &functions[0]);
    chunk_inspect(lua, old, &functions[1]);
    if (!chunk_read_tag(&functions[0], &new_tag) || !chunk_read_tag(&functions[1], &old_tag))
        return hash_bytecode(lua, staged) == hash_bytecode(lua, old);
    if (new_tag.identity.lineage == old_tag.identity.lineage) return true;
    // It has moved to another file.
    return new_tag.name[0] && strcmp(new_tag.name, old_tag.name) == 0 &&
           strcmp(functions[0].source, functions[1].source) != 0 &&
           !reload_find_code(reload, old_tag.identity.lineage);
}

static bool resembles(Reload *reload, int staged, int old, int depth);

// The share of two copies' entries that resemble each other, from 0 to 1.
static double likeness(Reload *reload, int copy, int initial, int depth) {
    lua_State *lua = reload->lua;
    size_t count = 0, old_count = 0, alike = 0;
    for (lua_pushnil(lua); lua_next(lua, initial); lua_pop(lua, 1)) old_count++;
    for (lua_pushnil(lua); lua_next(lua, copy); lua_pop(lua, 2), count++) {
        lua_pushvalue(lua, -2);
        lua_rawget(lua, initial);
        int old = lua_gettop(lua);
        alike += lua_type(lua, old - 2) >= LUA_TTABLE || resembles(reload, old - 1, old, depth);
    }
    if (count < old_count) count = old_count;
    return count ? (double)alike / (double)count : 1;
}

// Whether one could stand for the other. A table or a function of the scene's can be edited. Other
// objects are values: a vec, a sound, a coroutine of a certain function.
static bool resembles(Reload *reload, int staged, int old, int depth) {
    lua_State *lua = reload->lua;
    uint32_t node = reload_node_of(reload, staged);
    if (!node) return is_identical(lua, staged, old);
    int type = reload_node(reload, node)->type;
    if (type != lua_type(lua, old)) return false;
    if (type == LUA_TFUNCTION && !is_same_function(reload, staged, old)) return false;
    if (type == LUA_TTABLE || reload_node(reload, node)->is_code) return true;
    if (depth == OPAQUE_DEPTH_LIMIT) return true;

    luaL_checkstack(lua, LUA_MINSTACK, NULL);
    int top = lua_gettop(lua);
    lua_rawgeti(lua, reload->copies, node);
    bool is_alike =
        push_recorded(reload, old) && likeness(reload, top + 1, top + 2, depth + 1) == 1;
    if (is_alike && type == LUA_TUSERDATA && lua_getmetatable(lua, staged))
        is_alike = lua_getmetatable(lua, old) && lua_rawequal(lua, -1, -2);
    lua_settop(lua, top);
    return is_alike;
}

bool reload_is_same(Reload *reload, int staged, int old) {
    lua_State *lua = reload->lua;
    staged = lua_absindex(lua, staged);
    old = lua_absindex(lua, old);
    uint32_t node = reload_node_of(reload, staged);
    if (!node) return is_identical(lua, staged, old);
    return reload_partner_of(reload, old) == node ||
           (lua_isuserdata(lua, staged) && reload_node(reload, node)->is_flat &&
            resembles(reload, staged, old, 0));
}

void reload_to_old(Reload *reload) {
    uint32_t partner = reload_node(reload, reload_node_of(reload, -1))->partner;
    if (!partner) return;
    lua_rawgeti(reload->lua, reload->olds, partner);
    lua_remove(reload->lua, -2);
}

// A table is born before those within it, which gives their own proposals time to come up.
static bool comes_first(const Proposal *a, const Proposal *b) {
    if (a->doubt != b->doubt) return a->doubt < b->doubt;
    return a->birth != b->birth ? a->birth < b->birth : a->old_serial < b->old_serial;
}

static bool is_before(const void *a, const void *b, const void *context) {
    (void)context;
    return comes_first(a, b);
}

static const QueueOrder BY_DOUBT = {.item_size = sizeof(Proposal), .is_before = is_before};

static void add_to_heap(Reload *reload, Proposal proposal) {
    ARRAY_RESERVE(reload->proposals, reload->proposals.count + 1);
    priority_queue_push(BY_DOUBT, reload->proposals.items, reload->proposals.count++, &proposal);
}

static void enqueue(Reload *reload, Proposal proposal) {
    while (reload->line.count > reload->line_taken &&
           !comes_first(&reload->line.items[reload->line.count - 1], &proposal))
        add_to_heap(reload, reload->line.items[--reload->line.count]);
    *ARRAY_PUSH(reload->line) = proposal;
}

static Proposal dequeue(Reload *reload) {
    Proposal *heap = reload->proposals.items;
    if (reload->line_taken < reload->line.count &&
        (reload->proposals.count == 0 ||
         comes_first(&reload->line.items[reload->line_taken], heap)))
        return reload->line.items[reload->line_taken++];

    Proposal first;
    priority_queue_pop(BY_DOUBT, heap, reload->proposals.count--, &first);
    return first;
}

// `initial` is 0 if its copy has yet to be found.
static uint32_t remember_old(Reload *reload, int old, int initial) {
    lua_pushvalue(reload->lua, old);
    initial ? lua_pushvalue(reload->lua, initial) : reload_push_initial(reload, -1);
    lua_rawseti(reload->lua, reload->initials, ++reload->old_count);
    lua_rawseti(reload->lua, reload->olds, reload->old_count);
    return reload->old_count;
}

static int64_t shift_from(Reload *reload, uint32_t node, int initial) {
    return (int64_t)reload_node(reload, node)->birth - (uint32_t)serial_of(reload->lua, initial);
}

static bool is_repeated(Reload *reload, const StagedObject *node, int old, bool is_in_step) {
    if (!node->last_proposal || node->last_was_in_step != is_in_step) return false;
    lua_rawgeti(reload->lua, reload->olds, node->last_proposal);
    bool is_same = lua_rawequal(reload->lua, -1, old);
    lua_pop(reload->lua, 1);
    return is_same;
}

// Pops a staged value and an old one, found in the same place of `parent` and its partner.
static void propose(Reload *reload, uint32_t parent) {
    lua_State *lua = reload->lua;
    int old = lua_gettop(lua), staged = old - 1, initial = old + 1, copy = old + 2;
    uint32_t number = reload_node_of(reload, staged);
    StagedObject *node = reload_node(reload, number);
    if (number && !node->partner && !reload_partner_of(reload, old) &&
        resembles(reload, staged, old, 0) && push_recorded(reload, old)) {
        // Within one constructor, what was added before it has moved every table alike.
        const StagedObject *holder = reload_node(reload, parent);
        bool is_in_step = !holder->parent || holder->is_code ||
                          shift_from(reload, number, initial) == holder->shift;
        if (!is_repeated(reload, node, old, is_in_step)) {
            lua_rawgeti(lua, reload->copies, number);
            double doubt = ceil((1 - likeness(reload, copy, initial, 0)) * DOUBT_STEPS);
            node->last_proposal = remember_old(reload, old, initial);
            node->last_was_in_step = is_in_step;
            enqueue(reload, (Proposal){2 * (uint32_t)doubt + !is_in_step, node->birth, number,
                                       node->last_proposal, serial_of(lua, old)});
        }
    }
    lua_settop(lua, staged - 1);
}

// Pairs a staged closure's variable with the one of the same name in Reload.olds[old], if both are
// free. Returns its name, or NULL past the last.
static const char *pair_cell(Reload *reload, uint32_t node, int upvalue, uint32_t old) {
    lua_State *lua = reload->lua;
    int top = lua_gettop(lua);
    lua_rawgeti(lua, reload->objects, node);
    lua_rawgeti(lua, reload->olds, old);
    const char *name = lua_getupvalue(lua, top + 1, upvalue);
    const void *id = lua_upvalueid(lua, top + 1, upvalue);
    int old_upvalue =
        name && !pointer_map_get(&reload->cell_of, id) ? chunk_find_upvalue(lua, top + 2, name) : 0;
    size_t *taken =
        old_upvalue ? pointer_map_at(&reload->old_cells, lua_upvalueid(lua, top + 2, old_upvalue))
                    : NULL;
    if (taken && !*taken) {
        *ARRAY_PUSH(reload->cells) = (Cell){node, old, upvalue, old_upvalue};
        *taken = *pointer_map_at(&reload->cell_of, id) = reload->cells.count;
    }
    lua_settop(lua, top);
    return name;
}

void reload_pair_variable(Reload *reload, uint32_t node, int upvalue, int old) {
    lua_State *lua = reload->lua;
    const char *name = pair_cell(reload, node, upvalue, remember_old(reload, old, 0));
    lua_rawgeti(lua, reload->copies, node);
    reload_push_initial(reload, old);
    raw_field(lua, -2, name);
    raw_field(lua, -2, name);
    propose(reload, node);
    lua_pop(lua, 2);
}

int reload_push_pair(Reload *reload, uint32_t node) {
    lua_rawgeti(reload->lua, reload->copies, node);
    lua_rawgeti(reload->lua, reload->olds, reload_node(reload, node)->partner);
    lua_rawgeti(reload->lua, reload->initials, reload_node(reload, node)->partner);
    return lua_gettop(reload->lua) - 2;
}

// Replaces a staged key on top by what the top level had under it before.
static void to_old_value(Reload *reload, int copy) {
    lua_State *lua = reload->lua;
    int old = copy + 1, initial = copy + 2;
    reload_to_old(reload);
    lua_pushvalue(lua, -1);
    if (lua_rawget(lua, initial) == LUA_TNIL && reload->is_rehearsal && lua_istable(lua, old)) {
        lua_copy(lua, -2, -1);
        lua_rawget(lua, old);
    }
    lua_remove(lua, -2);
}

// Returns whether any key is an object without a partner.
static bool propose_entries(Reload *reload, uint32_t node, int copy) {
    lua_State *lua = reload->lua;
    bool has_loose_keys = false;
    for (lua_pushnil(lua); lua_next(lua, copy);) {
        uint32_t key = reload_node_of(reload, -2);
        has_loose_keys |= key && !reload_node(reload, key)->partner;
        if (lua_type(lua, -1) < LUA_TTABLE) {
            lua_pop(lua, 1);
            continue;
        }
        lua_pushvalue(lua, -2);
        to_old_value(reload, copy);
        propose(reload, node);
    }
    return has_loose_keys;
}

// Items after an insertion or a removal keep their distance from the end.
static void propose_from_end(Reload *reload, uint32_t node, int list, int old_list) {
    lua_State *lua = reload->lua;
    lua_Integer at = count_items(lua, list), old_at = count_items(lua, old_list);
    for (; at != old_at && at > 0 && old_at > 0; at--, old_at--) {
        lua_rawgeti(lua, list, at);
        lua_rawgeti(lua, old_list, old_at);
        propose(reload, node);
    }
}

static void accept(Reload *reload, uint32_t number, uint32_t old, bool is_alike) {
    lua_State *lua = reload->lua;
    StagedObject *node = reload_node(reload, number);
    node->partner = old;
    int copy = reload_push_pair(reload, number), initial = copy + 2;
    *pointer_map_at(&reload->partner_of, lua_topointer(lua, copy + 1)) = number;
    node->shift = shift_from(reload, number, initial);
    for (int upvalue = 1; node->is_code && pair_cell(reload, number, upvalue, old);) upvalue++;
    if (!node->is_flat) {
        if (propose_entries(reload, number, copy)) *ARRAY_PUSH(reload->waiting) = number;
        propose_from_end(reload, number, copy, initial);
        if (lua_getmetatable(lua, copy) && lua_getmetatable(lua, initial)) propose(reload, number);
    } else if (is_alike) {
        node->is_untouched = !lua_getmetatable(lua, initial);
    }
    lua_settop(lua, copy - 1);
}

// Pushes a list of a table's keys that are objects without a partner, oldest first.
static lua_Integer push_loose_keys(Reload *reload, int table, bool are_staged) {
    lua_State *lua = reload->lua;
    lua_Integer kept = 0, count = script_push_keys(lua, table);
    for (lua_Integer i = 1; i <= count; i++) {
        lua_rawgeti(lua, -1, i);
        uint32_t node = reload_node_of(reload, -1);
        bool is_loose = are_staged ? node && !reload_node(reload, node)->partner
                                   : serial_of(lua, -1) >= vm_of(lua)->first_scene_serial &&
                                         !reload_partner_of(reload, -1);
        lua_pushnil(lua);
        lua_rawseti(lua, -3, i);
        is_loose ? lua_rawseti(lua, -2, ++kept) : lua_pop(lua, 1);
    }
    return kept;
}

// Keys that nothing else has paired are taken as a list.
static void propose_keys(Reload *reload, uint32_t node) {
    lua_State *lua = reload->lua;
    int copy = reload_push_pair(reload, node), keys = copy + 3, old_keys = copy + 4;
    lua_Integer count = push_loose_keys(reload, copy, true);
    push_loose_keys(reload, copy + 2, false);
    for (lua_Integer i = 1; i <= count; i++) {
        lua_rawgeti(lua, keys, i);
        lua_rawgeti(lua, old_keys, i);
        propose(reload, node);
    }
    propose_from_end(reload, node, keys, old_keys);
    lua_settop(lua, copy - 1);
}

static void accept_proposals(Reload *reload) {
    lua_State *lua = reload->lua;
    while (reload->proposals.count > 0 || reload->line_taken < reload->line.count) {
        script_poll(lua);
        Proposal proposal = dequeue(reload);
        lua_rawgeti(lua, reload->olds, proposal.old);
        bool is_taken =
            reload_node(reload, proposal.node)->partner || reload_partner_of(reload, -1);
        lua_pop(lua, 1);
        if (!is_taken) accept(reload, proposal.node, proposal.old, proposal.doubt <= 1);
    }
}

// Pops a staged value and an old one, which are a pair whatever they hold.
static void insist(Reload *reload) {
    lua_State *lua = reload->lua;
    uint32_t node = reload_node_of(reload, -2);
    if (node && lua_type(lua, -1) == lua_type(lua, -2) && !reload_node(reload, node)->partner)
        accept(reload, node, remember_old(reload, -1, 0), false);
    lua_pop(lua, 2);
}

static void pair_roots(Reload *reload) {
    static const char *const tables[] = {"globals", "loaded", "modules"};
    lua_State *lua = reload->lua;
    for (lua_Integer position = 0; loader_next_file(lua, SLOT_PROGRAM, &position);
         lua_pop(lua, 2)) {
        lua_getfield(lua, -1, "locals");
        reload_push_old_file_field(reload, lua_tostring(lua, -3), "locals");
        insist(reload);
    }
    if (!reload->is_rehearsal) reload_find_moves(reload);
    for (size_t i = 0; i < COUNT_OF(tables); i++) {
        loader_push_field(lua, SLOT_PROGRAM, tables[i]);
        lua_getfield(lua, reload->old_program, tables[i]);
        insist(reload);
    }
    lua_getfield(lua, reload->old_program, "modules");
    int old_modules = lua_gettop(lua), modules = old_modules + 1, names = old_modules + 2;
    loader_push_field(lua, SLOT_PROGRAM, "modules");
    for (lua_Integer i = 1, count = script_push_keys(lua, modules); i <= count;
         i++, lua_pop(lua, 1)) {
        lua_rawgeti(lua, names, i);
        raw_field(lua, modules, lua_tostring(lua, names + 1));
        raw_field(lua, old_modules, lua_tostring(lua, names + 1));
        insist(reload);
    }
    lua_pop(lua, 3);
}

// What is under a key can be proposed only once the key is paired.
static void revisit_entries(Reload *reload, size_t first, size_t end) {
    for (size_t i = first; i < end; i++) {
        propose_entries(reload, reload->waiting.items[i],
                        reload_push_pair(reload, reload->waiting.items[i]));
        lua_pop(reload->lua, 3);
    }
    accept_proposals(reload);
}

// An object that is a value cannot be edited, so it is another once it holds other things.
static bool part_values(Reload *reload) {
    lua_State *lua = reload->lua;
    bool has_parted = false;
    for (uint32_t number = (uint32_t)reload->nodes.count - 1; number > 0; number--) {
        StagedObject *node = reload_node(reload, number);
        if (!node->partner || node->type == LUA_TTABLE || node->is_code || node->is_flat) continue;
        int copy = reload_push_pair(reload, number);
        for (lua_pushnil(lua); node->partner && lua_next(lua, copy); lua_pop(lua, 2)) {
            lua_pushvalue(lua, -2);
            lua_rawget(lua, copy + 2);
            if (reload_is_same(reload, -2, -1)) continue;
            node->partner = 0;
            *pointer_map_at(&reload->partner_of, lua_topointer(lua, copy + 1)) = 0;
            has_parted = true;
        }
        lua_settop(lua, copy - 1);
    }
    return has_parted;
}

static void pair_renamed(Reload *reload) {
    lua_State *lua = reload->lua;
    for (lua_Integer i = 1, count = reload_find_renames(reload); i <= count; i++) {
        lua_rawgeti(lua, -1, 2 * i - 1);
        lua_rawgeti(lua, -2, 2 * i);
        insist(reload);
    }
    lua_pop(lua, 1);
    accept_proposals(reload);
}

void reload_pair(Reload *reload) {
    for (int list = reload->olds; list <= reload->initials; list++) {
        lua_createtable(reload->lua, (int)reload->nodes.count, 0);
        lua_replace(reload->lua, list);
    }
    pair_roots(reload);
    accept_proposals(reload);
    if (!reload->is_rehearsal) pair_renamed(reload);
    for (size_t first = 0, end; first < (end = reload->waiting.count); first = end) {
        revisit_entries(reload, first, end);
        for (size_t i = first; i < end; i++) propose_keys(reload, reload->waiting.items[i]);
        accept_proposals(reload);
        revisit_entries(reload, first, end);
    }
    while (part_values(reload)) script_poll(reload->lua);
}
