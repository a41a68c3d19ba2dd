// The three-way merge. Where the staged value differs from the baseline, the user has edited it,
// and it replaces the live one. Staged objects that are written into the live game here are
// exchanged for their partners by the swap.
//
// Fields are merged one by one. A list is one value: an edit to any item, or within one, replaces
// all its items, and resets the tables that belong to it alone.
#include "script/reload/compare.h"
#include "script/reload/notes.h"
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

static bool metatable_is_edited(Reload *reload, const MergedTable *table) {
    lua_State *lua = reload->lua;
    if (!lua_getmetatable(lua, table->versions.staged)) lua_pushnil(lua);
    if (!lua_getmetatable(lua, table->versions.baseline)) lua_pushnil(lua);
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

// Finds whether a table's fields or items were edited. It changes nothing in the game.
static void find_edits(Reload *reload, uint32_t node) {
    lua_State *lua = reload->lua;
    MergedTable table = push_table(reload, node);
    Versions versions = table.versions;
    reload_node(reload, node)->has_edited_fields = metatable_is_edited(reload, &table);

    // Added or changed. Stack: staged key, staged value, baseline value
    int key = lua_gettop(lua) + 1;
    for (lua_pushnil(lua); lua_next(lua, versions.staged); lua_settop(lua, key)) {
        lua_pushvalue(lua, key);
        reload_to_old(reload);
        lua_rawget(lua, versions.baseline);
        if (!reload_is_same(reload, -2, -1)) mark_edit(reload, &table, key);
    }

    // Removed. Stack: old key, baseline value, staged value
    for (lua_pushnil(lua); lua_next(lua, versions.baseline); lua_settop(lua, key)) {
        lua_pushvalue(lua, key);
        to_staged(reload);
        if (lua_rawget(lua, versions.staged) == LUA_TNIL) mark_edit(reload, &table, key);
    }
    lua_settop(lua, versions.staged - 1);
}

// Gives the live table a field's staged value, if it was edited or the table `resets`.
// Stack: the staged key; the caller clears what this leaves above it.
static void merge_field(Reload *reload, const MergedTable *table, bool resets) {
    lua_State *lua = reload->lua;

    // Stack: staged key, live key, baseline value, staged value
    int staged_key = lua_gettop(lua);
    int key = staged_key + 1;
    int before = staged_key + 2;
    int after = staged_key + 3;
    lua_pushvalue(lua, staged_key);
    reload_to_old(reload);
    raw_get(lua, table->versions.baseline, key);
    raw_get(lua, table->versions.staged, staged_key);

    bool is_edited = !reload_is_same(reload, after, before);
    if (is_edited) reload_note_change(reload, table->node, key, before, after);
    if (is_edited || resets) raw_set(lua, table->versions.live, key, after);
}

// Gives the live table the edited fields; or all of them, when it is part of an edited list. Keys
// are taken in order, since that is the order of the notes.
static void merge_fields(Reload *reload, const MergedTable *table, bool resets) {
    lua_State *lua = reload->lua;
    Versions versions = table->versions;

    // Stack: keys, key
    int keys = lua_gettop(lua) + 1;
    int key = keys + 1;

    // Today's fields.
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

    if (!resets && !metatable_is_edited(reload, table)) return;
    if (!lua_getmetatable(lua, versions.staged)) lua_pushnil(lua);
    raw_set_metatable(lua, versions.live);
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

static bool has_edits(const StagedObject *node) {
    return node->has_edited_fields || node->has_edited_items;
}

static void merge_table(Reload *reload, uint32_t number) {
    const StagedObject *node = reload_node(reload, number);
    bool resets = node->list && reload_node(reload, node->list)->has_edited_items;
    if (!resets && !has_edits(node)) return;

    // An edit within an item has a note of its own, from that item.
    MergedTable table = push_table(reload, number);
    if (node->has_edited_items && !node->is_edited_within)
        reload_note_change(reload, number, 0, table.versions.baseline, table.versions.staged);

    if (node->has_edited_items || (resets && table.items > 0)) replace_items(reload, &table);
    if (node->has_edited_fields || resets) merge_fields(reload, &table, resets);
    lua_settop(reload->lua, table.versions.staged - 1);
}

static void merge_variable(Reload *reload, const VariablePair *variable) {
    lua_State *lua = reload->lua;

    // Stack: old closure, its baseline, the staged closure's copy, name, before, after
    int closure = lua_gettop(lua) + 1;
    int baseline = closure + 1;
    int copy = closure + 2;
    int name = closure + 3;
    int before = closure + 4;
    int after = closure + 5;
    lua_rawgeti(lua, reload->olds, variable->old);
    lua_rawgeti(lua, reload->baselines, variable->old);
    lua_rawgeti(lua, reload->copies, variable->node);
    lua_pushstring(lua, raw_upvalue_name(lua, closure, variable->old_upvalue));
    raw_get(lua, baseline, name);
    raw_get(lua, copy, name);

    if (!reload_is_same(reload, after, before)) {
        reload_note_change(reload, variable->node, name, before, after);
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
