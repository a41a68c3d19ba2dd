// Decides which old object each staged one stands for.
//
// The roots are paired outright. Two more objects are proposed as a pair when they are found under
// the same key of a pair. The same place is not proof: after `state = menu` is edited to
// `state = play`, it holds two different tables. So proposals are accepted greedily, the most alike
// first, and each object is paired once. Their order owes nothing to the order they were made in.
#include "base/priority_queue.h"
#include "script/program/loader.h"
#include "script/reload/compare.h"
#include "script/reload/modules.h"
#include "script/reload/olds.h"
#include "script/reload/steps.h"
#include "script/vm/serial.h"

#include <math.h>

// Unlikeness is counted in this many steps, and a pair from two files is doubted by some more. A
// proposal's doubt is twice their sum, plus 1 if it is out of step.
enum { DOUBT_STEPS = 64 };
static const uint32_t KINSHIP_DOUBT[] = {
    [KINSHIP_SAME_FILE] = 0,
    [KINSHIP_OTHER_FILE] = DOUBT_STEPS / 2,
    [KINSHIP_OTHER_MODULE] = DOUBT_STEPS + 1,
};

// A table is born before those within it, which gives their own proposals time to come up.
static bool comes_first(const void *first, const void *second, const void *context) {
    (void)context;
    const Proposal *a = first;
    const Proposal *b = second;
    if (a->doubt != b->doubt) return a->doubt < b->doubt;
    if (a->birth != b->birth) return a->birth < b->birth;
    return a->old_serial < b->old_serial;
}

static const QueueOrder BY_DOUBT = {.item_size = sizeof(Proposal), .is_before = comes_first};

// The line stays sorted: whatever would come after the new proposal moves to the heap.
static void enqueue(Reload *reload, Proposal proposal) {
    while (reload->line.count > reload->line_taken) {
        const Proposal *last = &reload->line.items[reload->line.count - 1];
        if (comes_first(last, &proposal, NULL)) break;
        ARRAY_RESERVE(reload->proposals, reload->proposals.count + 1);
        priority_queue_push(BY_DOUBT, reload->proposals.items, reload->proposals.count++, last);
        reload->line.count--;
    }
    *ARRAY_PUSH(reload->line) = proposal;
}

// Takes the earlier of the line's first and the heap's, or returns false if both are empty.
static bool dequeue(Reload *reload, Proposal *proposal) {
    Proposal *heap = reload->proposals.items;
    bool heap_is_empty = reload->proposals.count == 0;
    if (reload->line_taken < reload->line.count) {
        *proposal = reload->line.items[reload->line_taken];
        if (heap_is_empty || comes_first(proposal, heap, NULL)) {
            reload->line_taken++;
            return true;
        }
    }

    if (heap_is_empty) return false;
    priority_queue_pop(BY_DOUBT, heap, reload->proposals.count--, proposal);
    return true;
}

// How much later a node was born than an old object.
static int64_t shift_from(Reload *reload, uint32_t node, uint32_t old) {
    return (int64_t)reload_node(reload, node)->birth - reload_old_birth(reload, old);
}

static void add_proposal(Reload *reload, uint32_t number, uint32_t old, uint32_t parent,
                         uint64_t old_serial) {
    lua_State *lua = reload->lua;
    StagedObject *node = reload_node(reload, number);

    // Stack: the node's copy, the old object's; the caller clears them.
    int copy = direct_top(lua) + 1;
    int baseline = copy + 1;
    direct_geti(lua, reload->copies, number);
    direct_geti(lua, reload->baselines, old);
    Kinship kinship = reload_kinship(reload, number, old);
    if (kinship == KINSHIP_NONE) return;

    // Within one constructor, what was added before it has moved every table's birth alike. One
    // that has moved by another amount than its parent is out of step, which breaks ties.
    const StagedObject *holder = reload_node(reload, parent);
    bool is_in_variable = !holder->parent || holder->is_code;
    bool is_in_step = is_in_variable || shift_from(reload, number, old) == holder->shift;
    if (node->last_proposal == old && node->last_was_in_step == is_in_step) return;
    node->last_proposal = old;
    node->last_was_in_step = is_in_step;

    double likeness = reload_likeness(reload, copy, baseline);
    uint32_t unlikeness = likeness == 1 ? 0 : (uint32_t)ceil((1 - likeness) * DOUBT_STEPS);
    Proposal proposal = {
        .doubt = 2 * (unlikeness + KINSHIP_DOUBT[kinship]) + !is_in_step,
        .birth = node->birth,
        .node = number,
        .old = old,
        .old_serial = old_serial,
        .is_alike = unlikeness == 0,
    };
    enqueue(reload, proposal);
}

// Pops a staged value and an old one, found in the same place of `parent` and its partner.
static void propose(Reload *reload, uint32_t parent) {
    lua_State *lua = reload->lua;
    int old = direct_top(lua);
    int staged = old - 1;
    uint32_t node = reload_node_of(reload, staged);

    bool is_free = node && !reload_node(reload, node)->partner;
    uint32_t place = is_free ? reload_find_old(reload, old) : 0;
    if (place && !reload_old(reload, place)->node && reload_resembles(reload, staged, old))
        add_proposal(reload, node, place, parent, direct_serial(lua, old));
    direct_pop_to(lua, staged - 1);
}

// Pairs a staged closure's variable with the one of the same name in Reload.olds[old], if both are
// free. Returns its name, or NULL past the last.
static const char *pair_variable(Reload *reload, uint32_t node, int upvalue, uint32_t old) {
    lua_State *lua = reload->lua;

    // Stack: closure, old closure
    int closure = lua_gettop(lua) + 1;
    int old_closure = closure + 1;
    lua_rawgeti(lua, reload->objects, node);
    lua_rawgeti(lua, reload->olds, old);

    const char *name = raw_upvalue_name(lua, closure, upvalue);
    const void *id = lua_upvalueid(lua, closure, upvalue);
    bool is_free = name && !pointer_map_get(&reload->variable_of, id);
    int old_upvalue = is_free ? chunk_find_upvalue(lua, old_closure, name) : 0;
    const void *old_id = old_upvalue ? lua_upvalueid(lua, old_closure, old_upvalue) : NULL;
    lua_pop(lua, 2);
    if (!old_id || pointer_map_get(&reload->old_variable_of, old_id)) return name;

    *ARRAY_PUSH(reload->variables) =
        (VariablePair){.node = node, .old = old, .upvalue = upvalue, .old_upvalue = old_upvalue};
    *pointer_map_at(&reload->variable_of, id) = reload->variables.count;
    *pointer_map_at(&reload->old_variable_of, old_id) = reload->variables.count;
    return name;
}

void reload_pair_variable(Reload *reload, uint32_t node, int upvalue, int old) {
    lua_State *lua = reload->lua;
    const char *name = pair_variable(reload, node, upvalue, reload_find_or_add_old(reload, old));

    // Stack: copy, baseline, and the variable's value in each
    lua_rawgeti(lua, reload->copies, node);
    reload_push_baseline(reload, old);
    raw_field(lua, -2, name);
    raw_field(lua, -2, name);
    propose(reload, node);
    lua_pop(lua, 2);
}

// Replaces a staged key on top by what the top level had under it before.
static void to_old_value(Reload *reload, Versions versions) {
    lua_State *lua = reload->lua;
    reload_to_old(reload);

    // What a lazy module added to a table is only in the live one, until it has been rehearsed.
    int table = versions.baseline;
    if (reload->is_rehearsal && lua_istable(lua, versions.live)) {
        if (raw_get(lua, table, -1) == LUA_TNIL) table = versions.live;
        lua_pop(lua, 1);
    }
    direct_get(lua, table);
}

// Proposes the objects under equal keys. Returns whether any key is an object without a partner.
static bool propose_entries(Reload *reload, uint32_t node, Versions versions) {
    lua_State *lua = reload->lua;
    bool has_unpaired_keys = false;
    for (lua_pushnil(lua); direct_next(lua, versions.staged);) {
        uint32_t key = reload_node_of(reload, -2);
        if (key && !reload_node(reload, key)->partner) has_unpaired_keys = true;
        if (!direct_is_object(lua, -1)) {
            direct_pop(lua, 1);
            continue;
        }

        direct_push(lua, -2);
        to_old_value(reload, versions); // key, staged value, old value
        propose(reload, node);
    }
    return has_unpaired_keys;
}

// Items after an insertion or a removal keep their distance from the end.
static void propose_from_end(Reload *reload, uint32_t node, int list, int old_list) {
    lua_State *lua = reload->lua;
    lua_Integer at = raw_count_items(lua, list);
    lua_Integer old_at = raw_count_items(lua, old_list);
    if (at == old_at) return;

    for (; at > 0 && old_at > 0; at--, old_at--) {
        lua_rawgeti(lua, list, at);
        lua_rawgeti(lua, old_list, old_at);
        propose(reload, node);
    }
}

// Makes a node and Reload.olds[old] partners, and proposes what they hold.
static void accept(Reload *reload, uint32_t number, uint32_t old, bool is_alike) {
    lua_State *lua = reload->lua;
    StagedObject *node = reload_node(reload, number);
    node->partner = old;
    reload_old(reload, old)->node = number;
    node->shift = shift_from(reload, number, old);
    if (node->is_flat) {
        direct_geti(lua, reload->baselines, old);
        node->is_untouched = is_alike && table_is_plain(lua, -1);
        direct_pop(lua, 1);
        return;
    }

    if (node->is_code) {
        int upvalue = 1;
        while (pair_variable(reload, number, upvalue, old)) upvalue++;
    }

    Versions versions = reload_push_versions(reload, number);
    if (propose_entries(reload, number, versions)) *ARRAY_PUSH(reload->waiting) = number;
    propose_from_end(reload, number, versions.staged, versions.baseline);
    if (lua_getmetatable(lua, versions.staged) && lua_getmetatable(lua, versions.baseline))
        propose(reload, number);
    lua_settop(lua, versions.staged - 1);
}

// Empties the queue, to which each accepted pair may add.
static void accept_proposals(Reload *reload) {
    lua_State *lua = reload->lua;
    Proposal proposal;
    while (dequeue(reload, &proposal)) {
        script_poll(lua);
        bool is_taken =
            reload_node(reload, proposal.node)->partner || reload_old(reload, proposal.old)->node;
        if (!is_taken) accept(reload, proposal.node, proposal.old, proposal.is_alike);
    }
}

// Pops a staged value and an old one, which are a pair whatever they hold.
static void force_pair(Reload *reload) {
    lua_State *lua = reload->lua;
    int old = lua_gettop(lua);
    int staged = old - 1;
    uint32_t node = reload_node_of(reload, staged);
    if (node && lua_type(lua, staged) == lua_type(lua, old) && !reload_node(reload, node)->partner)
        accept(reload, node, reload_find_or_add_old(reload, old), false);
    lua_pop(lua, 2);
}

// Pairs this environment's copy of each table of the API and the standard library.
static void pair_modules(Reload *reload) {
    lua_State *lua = reload->lua;

    // Stack: old modules, modules, names, name
    int old_modules = lua_gettop(lua) + 1;
    int modules = old_modules + 1;
    int names = old_modules + 2;
    int name = old_modules + 3;
    lua_getfield(lua, reload->old_program, "modules");
    loader_push_field(lua, SLOT_PROGRAM, "modules");

    lua_Integer count = script_push_keys(lua, modules);
    for (lua_Integer i = 1; i <= count; i++, lua_pop(lua, 1)) {
        lua_rawgeti(lua, names, i);
        raw_get(lua, modules, name);
        raw_get(lua, old_modules, name);
        force_pair(reload);
    }
    lua_pop(lua, 3);
}

static void pair_roots(Reload *reload) {
    lua_State *lua = reload->lua;
    for (lua_Integer position = 0; loader_next_file(lua, SLOT_PROGRAM, &position);
         lua_pop(lua, 2)) {
        const char *path = lua_tostring(lua, -2);
        lua_getfield(lua, -1, "locals");
        loader_push_file_field(lua, SLOT_LIVE_PROGRAM, path, "locals");
        force_pair(reload);

        // If play has required the file afresh, only this leads to what it returned that time.
        lua_getfield(lua, -1, "result");
        loader_push_file_field(lua, SLOT_LIVE_PROGRAM, path, "result");
        propose(reload, 0);
    }

    if (!reload->is_rehearsal) reload_find_moves(reload);

    static const char *const tables[] = {"globals", "loaded", "modules"};
    for (size_t i = 0; i < COUNT_OF(tables); i++) {
        loader_push_field(lua, SLOT_PROGRAM, tables[i]);
        lua_getfield(lua, reload->old_program, tables[i]);
        force_pair(reload);
    }
    pair_modules(reload);
}

static void pair_renamed(Reload *reload) {
    lua_State *lua = reload->lua;
    lua_Integer count = reload_find_renames(reload);
    int renames = lua_gettop(lua);
    for (lua_Integer i = 1; i <= count; i++) {
        lua_rawgeti(lua, renames, 2 * i - 1);
        lua_rawgeti(lua, renames, 2 * i);
        force_pair(reload);
    }
    lua_pop(lua, 1);

    accept_proposals(reload);
}

// Whether the value on top is one of the scene's objects, and has no partner.
static bool is_unpaired(Reload *reload, bool is_staged) {
    if (is_staged) {
        uint32_t node = reload_node_of(reload, -1);
        return node && !reload_node(reload, node)->partner;
    }
    bool is_scenes = serial_of(reload->lua, -1) >= vm_of(reload->lua)->first_scene_serial;
    return is_scenes && !reload_partner_of(reload, -1);
}

// Pushes a list of a table's keys that are objects without a partner, oldest first.
static lua_Integer push_unpaired_keys(Reload *reload, int table, bool is_staged) {
    lua_State *lua = reload->lua;
    lua_Integer count = script_push_keys(lua, table);
    int keys = lua_gettop(lua);

    // Filter in place: each key is taken out, and those that stay go back at the front.
    lua_Integer kept = 0;
    for (lua_Integer i = 1; i <= count; i++, lua_settop(lua, keys)) {
        lua_rawgeti(lua, keys, i);
        lua_pushnil(lua);
        lua_rawseti(lua, keys, i);
        if (is_unpaired(reload, is_staged)) lua_rawseti(lua, keys, ++kept);
    }
    return kept;
}

// Keys that nothing else has paired are taken as a list.
static void propose_keys(Reload *reload, uint32_t node) {
    lua_State *lua = reload->lua;

    // Stack: the three versions, keys, old keys
    Versions versions = reload_push_versions(reload, node);
    int keys = versions.baseline + 1;
    int old_keys = keys + 1;
    lua_Integer count = push_unpaired_keys(reload, versions.staged, true);
    push_unpaired_keys(reload, versions.baseline, false);

    for (lua_Integer i = 1; i <= count; i++) {
        lua_rawgeti(lua, keys, i);
        lua_rawgeti(lua, old_keys, i);
        propose(reload, node);
    }
    propose_from_end(reload, node, keys, old_keys);
    lua_settop(lua, versions.staged - 1);
}

static void revisit_entries(Reload *reload, size_t first, size_t end) {
    for (size_t i = first; i < end; i++) {
        uint32_t node = reload->waiting.items[i];
        propose_entries(reload, node, reload_push_versions(reload, node));
        lua_pop(reload->lua, 3);
    }
    accept_proposals(reload);
}

// What is under a key can be proposed only once the key is paired, so tables with objects for keys
// have waited. Each round pairs what it can, and may leave more tables waiting for the next.
static void pair_under_object_keys(Reload *reload) {
    size_t first = 0;
    while (first < reload->waiting.count) {
        size_t end = reload->waiting.count;
        revisit_entries(reload, first, end);
        for (size_t i = first; i < end; i++) propose_keys(reload, reload->waiting.items[i]);
        accept_proposals(reload);
        revisit_entries(reload, first, end);
        first = end;
    }
}

static bool holds_the_same(Reload *reload, Versions versions) {
    lua_State *lua = reload->lua;
    for (lua_pushnil(lua); lua_next(lua, versions.staged); lua_pop(lua, 2)) {
        raw_get(lua, versions.baseline, -2); // key, staged value, old value
        if (reload_is_same(reload, -2, -1)) continue;
        lua_pop(lua, 3);
        return false;
    }
    return true;
}

// An object that is a value cannot be edited, so it is another once it holds other things. Returns
// whether any pair was undone, which may undo the pairs of values that hold it.
static bool unpair_changed_values(Reload *reload) {
    lua_State *lua = reload->lua;
    bool has_unpaired = false;
    for (uint32_t number = (uint32_t)reload->nodes.count - 1; number > 0; number--) {
        StagedObject *node = reload_node(reload, number);
        if (!node->partner || node->type == LUA_TTABLE || node->is_code || node->is_flat) continue;

        Versions versions = reload_push_versions(reload, number);
        if (!holds_the_same(reload, versions)) {
            reload_old(reload, node->partner)->node = 0;
            node->partner = 0;
            has_unpaired = true;
        }
        lua_pop(lua, 3);
    }
    return has_unpaired;
}

void reload_pair(Reload *reload) {
    lua_State *lua = reload->lua;
    pair_roots(reload);
    accept_proposals(reload);
    if (!reload->is_rehearsal) pair_renamed(reload);
    pair_under_object_keys(reload);
    while (unpair_changed_values(reload)) script_poll(lua);
}
