// The three-way merge. Where the staged value differs from the baseline, the user has edited it,
// and it replaces the live one. Staged objects that are written into the live game here are
// exchanged for their partners by the swap.
//
// Fields are merged one by one. A list is one value: an edit to any item, or within one, replaces
// all its items, and resets the tables that belong to it alone.
#include "script/reload/compare.h"
#include "script/reload/notes.h"
#include "script/reload/paths.h"
#include "script/reload/steps.h"

// A paired table, on the stack.
typedef struct MergedTable {
    uint32_t node;
    Versions versions;
    lua_Integer items; // the most that either top level gave it
} MergedTable;

static MergedTable push_table(Reload *reload, uint32_t node) {
    Versions versions = reload_push_versions(reload, node);
    lua_Integer items = raw_count_items(reload->lua, versions.staged);
    lua_Integer old_items = raw_count_items(reload->lua, versions.baseline);
    if (items < old_items) items = old_items;
    return (MergedTable){.node = node, .versions = versions, .items = items};
}

// Replaces an old object on top by the staged one that stands for it, if any does.
static void to_staged(Reload *reload) {
    uint32_t node = reload_partner_of(reload, -1);
    if (!node) return;
    lua_rawgeti(reload->lua, reload->objects, node);
    lua_remove(reload->lua, -2);
}

static void push_metatable(lua_State *lua, int table) {
    if (!lua_getmetatable(lua, table)) lua_pushnil(lua);
}

static bool metatable_is_edited(Reload *reload, const MergedTable *table) {
    lua_State *lua = reload->lua;
    push_metatable(lua, table->versions.staged);
    push_metatable(lua, table->versions.baseline);
    bool is_edited = !reload_is_same(reload, -2, -1);
    lua_pop(lua, 2);
    return is_edited;
}

static void mark_edit(Reload *reload, const MergedTable *table, int key) {
    StagedObject *node = reload_node(reload, table->node);
    if (is_item_key(reload->lua, key, table->items))
        node->has_edited_items = true;
    else
        node->has_edited_fields = true;
}

static bool has_edits(const StagedObject *node) {
    return node->has_edited_fields || node->has_edited_items;
}

// Finds whether a table's fields or items were edited. It changes nothing in the game.
static void find_edits(Reload *reload, uint32_t node) {
    lua_State *lua = reload->lua;
    MergedTable table = push_table(reload, node);
    Versions versions = table.versions;
    reload_node(reload, node)->has_edited_fields = metatable_is_edited(reload, &table);

    // Added or changed. Stack: staged key, staged value, baseline value
    int key = lua_gettop(lua) + 1;
    for (lua_pushnil(lua); direct_next(lua, versions.staged); direct_pop(lua, 2)) {
        direct_push(lua, key);
        reload_to_old(reload);
        direct_get(lua, versions.baseline);
        if (!reload_is_same(reload, -2, -1)) mark_edit(reload, &table, key);
    }

    // If all those were there before, and no more were, nothing has been removed.
    if (!has_edits(reload_node(reload, node)) &&
        raw_count_entries(lua, versions.staged) == raw_count_entries(lua, versions.baseline)) {
        lua_settop(lua, versions.staged - 1);
        return;
    }

    // Removed. Stack: old key, baseline value, staged value
    for (lua_pushnil(lua); direct_next(lua, versions.baseline); direct_pop(lua, 2)) {
        direct_push(lua, key);
        to_staged(reload);
        if (direct_get(lua, versions.staged) == LUA_TNIL) mark_edit(reload, &table, key);
    }
    lua_settop(lua, versions.staged - 1);
}

// Whether something that play did is lost when `after` replaces `live`, where the baseline has
// `before`. Play may have come to the same value as the edit.
static bool loses_state(Reload *reload, int live, int before, int after) {
    if (reload_is_same(reload, after, live) || reload_is_unchanged(reload, live, after))
        return false;
    return reload_has_live_state(reload, live, before);
}

// Records the change to one value, and returns whether the merge is to make it.
// Stack: the live key, the baseline value, the staged value, the live value
static bool record_value(Reload *reload, uint32_t node, bool resets) {
    int key = lua_gettop(reload->lua) - 3;
    Overwrite change = {
        .node = node, .key = key, .before = key + 1, .after = key + 2, .live = key + 3};
    change.is_edit = !reload_is_same(reload, change.after, change.before);
    if (!change.is_edit && !resets) return false;
    if (!reload_has_path(reload, node)) return true;

    change.loses_state = loses_state(reload, change.live, change.before, change.after);
    if (change.is_edit || change.loses_state) reload_record_change(reload, &change);
    return true;
}

// Gives the live table a field's staged value, if it was edited or the table `resets`.
// Stack: the staged key; the caller clears what this leaves above it.
static void merge_field(Reload *reload, const MergedTable *table, bool resets) {
    lua_State *lua = reload->lua;

    // Stack: staged key, live key, baseline value, staged value, live value
    int staged_key = lua_gettop(lua);
    int key = staged_key + 1;
    int after = staged_key + 3;
    lua_pushvalue(lua, staged_key);
    reload_to_old(reload);
    raw_get(lua, table->versions.baseline, key);
    raw_get(lua, table->versions.staged, staged_key);
    raw_get(lua, table->versions.live, key);
    if (record_value(reload, table->node, resets)) raw_set(lua, table->versions.live, key, after);
}

// The same for its metatable; the caller clears what this leaves.
static void merge_metatable(Reload *reload, const MergedTable *table, bool resets) {
    lua_State *lua = reload->lua;
    lua_pushnil(lua); // it has no key
    push_metatable(lua, table->versions.baseline);
    push_metatable(lua, table->versions.staged);
    push_metatable(lua, table->versions.live);
    if (!record_value(reload, table->node, resets)) return;

    lua_pop(lua, 1);
    raw_set_metatable(lua, table->versions.live);
}

// Gives the live table the edited fields; or all of them, when it is part of an edited list. Keys
// are taken in order, since that is the order of the notes.
static void merge_fields(Reload *reload, const MergedTable *table, bool resets) {
    lua_State *lua = reload->lua;
    Versions versions = table->versions;

    // Stack: keys, key
    int keys = lua_gettop(lua) + 1;
    int key = keys + 1;

    // The staged fields.
    lua_Integer count = script_push_keys(lua, versions.staged);
    for (lua_Integer i = 1; i <= count; i++, lua_settop(lua, keys)) {
        lua_rawgeti(lua, keys, i);
        if (!is_item_key(lua, key, table->items)) merge_field(reload, table, resets);
    }
    lua_pop(lua, 1);

    // The fields that have been removed, whose staged value is nil.
    count = script_push_keys(lua, versions.baseline);
    for (lua_Integer i = 1; i <= count; i++, lua_settop(lua, keys)) {
        lua_rawgeti(lua, keys, i);
        if (is_item_key(lua, key, table->items)) continue;
        to_staged(reload);
        bool is_removed = raw_get(lua, versions.staged, key) == LUA_TNIL;
        lua_pop(lua, 1);
        if (is_removed) merge_field(reload, table, resets);
    }
    lua_pop(lua, 1);

    merge_metatable(reload, table, resets);
}

static bool item_loses_state(Reload *reload, Versions versions, lua_Integer key) {
    lua_State *lua = reload->lua;
    int live = lua_gettop(lua) + 1;
    lua_rawgeti(lua, versions.live, key);
    lua_rawgeti(lua, versions.baseline, key);
    lua_rawgeti(lua, versions.staged, key);
    bool loses = loses_state(reload, live, live + 1, live + 2);
    lua_pop(lua, 3);
    return loses;
}

// Whether play has added, removed or replaced any item, or changed one that has no partner.
static bool items_lose_state(Reload *reload, const MergedTable *table) {
    lua_State *lua = reload->lua;
    for (lua_Integer key = 1; key <= table->items; key++)
        if (item_loses_state(reload, table->versions, key)) return true;

    for (lua_pushnil(lua); lua_next(lua, table->versions.live); lua_pop(lua, 1)) {
        if (!is_item_key(lua, -2, LUA_MAXINTEGER) || is_item_key(lua, -2, table->items)) continue;
        if (!item_loses_state(reload, table->versions, lua_tointeger(lua, -2))) continue;
        lua_pop(lua, 2);
        return true;
    }
    return false;
}

static void record_items(Reload *reload, const MergedTable *table) {
    // An edit within an item has a note of its own, from that item.
    const StagedObject *node = reload_node(reload, table->node);
    Overwrite change = {
        .node = table->node,
        .before = table->versions.baseline,
        .after = table->versions.staged,
        .live = table->versions.live,
        .is_edit = node->has_edited_items && !node->is_edited_within,
        .loses_state = items_lose_state(reload, table),
    };
    if (change.is_edit || change.loses_state) reload_record_change(reload, &change);
}

static void replace_items(Reload *reload, const MergedTable *table) {
    lua_State *lua = reload->lua;
    Versions versions = table->versions;

    // Play may have added items anywhere. A traversal may change keys that exist, but not add any.
    for (lua_pushnil(lua); lua_next(lua, versions.live); lua_pop(lua, 1)) {
        if (!is_item_key(lua, -2, LUA_MAXINTEGER)) continue;
        lua_Integer key = lua_tointeger(lua, -2);
        lua_rawgeti(lua, versions.staged, key);
        lua_rawseti(lua, versions.live, key);
    }

    for (lua_Integer key = 1; key <= table->items; key++) {
        lua_rawgeti(lua, versions.staged, key);
        lua_rawseti(lua, versions.live, key);
    }
}

static void merge_table(Reload *reload, uint32_t number) {
    StagedObject *node = reload_node(reload, number);
    bool resets = node->list && reload_node(reload, node->list)->has_edited_items;
    if (!resets && !has_edits(node)) return;

    // Most items of a long list are already as the source says.
    MergedTable table = push_table(reload, number);
    bool is_as_staged = direct_are_twins(reload->lua, table.versions.staged, table.versions.live);
    if (!node->is_untouched || !is_as_staged) {
        node->is_untouched = false;
        if (node->has_edited_items || (resets && table.items > 0)) {
            record_items(reload, &table);
            replace_items(reload, &table);
        }
        if (node->has_edited_fields || resets) merge_fields(reload, &table, resets);
    }
    lua_settop(reload->lua, table.versions.staged - 1);
}

static void merge_variable(Reload *reload, const VariablePair *variable) {
    lua_State *lua = reload->lua;

    // Stack: old closure, its baseline, the staged closure's copy, name, before, after, live value
    int closure = lua_gettop(lua) + 1;
    int baseline = closure + 1;
    int copy = closure + 2;
    int name = closure + 3;
    lua_rawgeti(lua, reload->olds, variable->old);
    lua_rawgeti(lua, reload->baselines, variable->old);
    lua_rawgeti(lua, reload->copies, variable->node);
    lua_pushstring(lua, raw_upvalue_name(lua, closure, variable->old_upvalue));
    raw_get(lua, baseline, name);
    raw_get(lua, copy, name);
    lua_getupvalue(lua, closure, variable->old_upvalue);

    if (record_value(reload, variable->node, false)) {
        lua_pop(lua, 1);
        lua_setupvalue(lua, closure, variable->old_upvalue);
    }
    lua_settop(lua, closure - 1);
}

static bool is_paired_table(const StagedObject *node) {
    return node->partner && node->type == LUA_TTABLE;
}

void reload_merge(Reload *reload) {
    for (size_t i = 0; i < reload->variables.count; i++)
        merge_variable(reload, &reload->variables.items[i]);

    // Find every edit before applying any: one within a late item also resets the earlier items.
    for (uint32_t number = 1; number < reload->nodes.count; number++) {
        const StagedObject *node = reload_node(reload, number);
        if (!node->partner) reload->has_new_objects = true;
        if (!is_paired_table(node) || node->is_untouched) continue;
        script_poll(reload->lua);
        find_edits(reload, number);

        StagedObject *list = reload_node(reload, node->list);
        if (node->list && has_edits(node) && !list->has_edited_items) {
            list->has_edited_items = true;
            list->is_edited_within = true;
        }
    }

    for (uint32_t number = 1; number < reload->nodes.count; number++)
        if (is_paired_table(reload_node(reload, number))) merge_table(reload, number);
}
