// The three-way merge. Where the staged value differs from the one that the last top level left,
// the user has edited it, and it replaces the live one. Staged objects that are written into the
// live game here are exchanged for their partners by reload_swap.
#include "script/reload/reload.h"

// Stack indices of a table in its three forms.
typedef struct Versions {
    uint32_t node;
    int staged, live, initial;
    lua_Integer items; // the most that either top level gave it
} Versions;

static Versions push_versions(Reload *reload, uint32_t node) {
    lua_State *lua = reload->lua;
    int staged = reload_push_pair(reload, node);
    lua_Integer items = count_items(lua, staged), old_items = count_items(lua, staged + 2);
    return (Versions){node, staged, staged + 1, staged + 2, items > old_items ? items : old_items};
}

// Replaces an old object on top by the staged one that stands for it, if any does.
static void to_staged(Reload *reload) {
    uint32_t node = reload_partner_of(reload, -1);
    if (!node) return;
    lua_rawgeti(reload->lua, reload->objects, node);
    lua_remove(reload->lua, -2);
}

// Replaces a staged key on top by the live key, the initial value and the staged value.
static bool push_entry_is_edited(Reload *reload, const Versions *table) {
    lua_State *lua = reload->lua;
    lua_pushvalue(lua, -1);
    lua_rawget(lua, table->staged);
    lua_insert(lua, -2);
    reload_to_old(reload);
    lua_pushvalue(lua, -1);
    lua_rawget(lua, table->initial);
    lua_rotate(lua, -3, -1);
    return !reload_is_same(reload, -1, -2);
}

static bool metatable_is_edited(Reload *reload, const Versions *table) {
    lua_State *lua = reload->lua;
    if (!lua_getmetatable(lua, table->staged)) lua_pushnil(lua);
    if (!lua_getmetatable(lua, table->initial)) lua_pushnil(lua);
    bool is_edited = !reload_is_same(reload, -2, -1);
    lua_pop(lua, 2);
    return is_edited;
}

enum { EDITED_FIELDS = 1, EDITED_ITEMS = 2 };

static unsigned find_edits(Reload *reload, const Versions *table) {
    lua_State *lua = reload->lua;
    unsigned edits = metatable_is_edited(reload, table) ? EDITED_FIELDS : 0;
    int key = lua_gettop(lua) + 1;
    for (lua_pushnil(lua); lua_next(lua, table->staged); lua_settop(lua, key)) {
        lua_pushvalue(lua, key);
        reload_to_old(reload);
        lua_rawget(lua, table->initial);
        if (!reload_is_same(reload, -2, -1))
            edits |= is_item_key(lua, key, table->items) ? EDITED_ITEMS : EDITED_FIELDS;
    }
    for (lua_pushnil(lua); lua_next(lua, table->initial); lua_settop(lua, key)) {
        lua_pushvalue(lua, key);
        to_staged(reload);
        if (lua_rawget(lua, table->staged) == LUA_TNIL)
            edits |= is_item_key(lua, key, table->items) ? EDITED_ITEMS : EDITED_FIELDS;
    }
    return edits;
}

// Gives the live table the edited fields; or all of them, when it is part of an edited list.
static void merge_fields(Reload *reload, const Versions *table, bool resets) {
    lua_State *lua = reload->lua;
    int keys = lua_gettop(lua) + 1, key = keys + 1;
    for (int side = 0; side < 2; side++, lua_settop(lua, keys - 1)) {
        lua_Integer count = script_push_keys(lua, side ? table->initial : table->staged);
        for (lua_Integer i = 1; i <= count; i++, lua_settop(lua, keys)) {
            lua_rawgeti(lua, keys, i);
            if (is_item_key(lua, key, table->items)) continue;
            if (side) to_staged(reload);
            bool is_edited = push_entry_is_edited(reload, table);
            if ((!is_edited && !resets) || (side && !lua_isnil(lua, key + 2))) continue;
            if (is_edited) reload_note_change(reload, table->node, key, key + 1, key + 2);
            lua_remove(lua, key + 1);
            lua_rawset(lua, table->live);
        }
    }
    if (!resets && !metatable_is_edited(reload, table)) return;
    if (!lua_getmetatable(lua, table->staged)) lua_pushnil(lua);
    raw_set_metatable(lua, table->live);
}

static void replace_items(Reload *reload, const Versions *table) {
    lua_State *lua = reload->lua;
    for (lua_pushnil(lua); lua_next(lua, table->live); lua_pop(lua, 1)) {
        if (!is_item_key(lua, -2, LUA_MAXINTEGER)) continue;
        lua_Integer key = lua_tointeger(lua, -2);
        lua_rawgeti(lua, table->staged, key);
        lua_rawseti(lua, table->live, key);
    }
    for (lua_Integer key = 1; key <= table->items; key++) {
        lua_rawgeti(lua, table->staged, key);
        lua_rawseti(lua, table->live, key);
    }
}

static void merge_table(Reload *reload, uint32_t number) {
    const StagedObject *node = reload_node(reload, number);
    bool resets = node->list && (reload_node(reload, node->list)->edits & EDITED_ITEMS);
    if (!resets && !node->edits) return;
    Versions table = push_versions(reload, number);
    if (node->edits & EDITED_ITEMS && !node->is_edited_within)
        reload_note_change(reload, number, 0, table.initial, table.staged);
    if (node->edits & EDITED_ITEMS || (resets && table.items > 0)) replace_items(reload, &table);
    if (node->edits & EDITED_FIELDS || resets) merge_fields(reload, &table, resets);
    lua_settop(reload->lua, table.staged - 1);
}

static void merge_cell(Reload *reload, const Cell *cell) {
    lua_State *lua = reload->lua;
    int old = lua_gettop(lua) + 1, name = old + 3;
    lua_rawgeti(lua, reload->olds, cell->old);
    lua_rawgeti(lua, reload->initials, cell->old);
    lua_rawgeti(lua, reload->copies, cell->node);
    const char *text = lua_getupvalue(lua, old, cell->old_upvalue);
    lua_pop(lua, 1);
    lua_pushstring(lua, text);
    raw_field(lua, old + 1, text);
    raw_field(lua, old + 2, text);
    if (!reload_is_same(reload, name + 2, name + 1)) {
        reload_note_change(reload, cell->node, name, name + 1, name + 2);
        lua_setupvalue(lua, old, cell->old_upvalue);
    }
    lua_settop(lua, old - 1);
}

static bool is_paired_table(const StagedObject *node) {
    return node->partner && node->type == LUA_TTABLE;
}

void reload_merge(Reload *reload) {
    for (size_t i = 0; i < reload->cells.count; i++) merge_cell(reload, &reload->cells.items[i]);
    for (uint32_t number = 1; number < reload->nodes.count; number++) {
        StagedObject *node = reload_node(reload, number);
        if (!node->partner) reload->has_new_objects = true;
        if (!is_paired_table(node) || node->is_untouched) continue;
        script_poll(reload->lua);
        Versions table = push_versions(reload, number);
        node->edits = (uint8_t)find_edits(reload, &table);
        lua_settop(reload->lua, table.staged - 1);
        StagedObject *list = reload_node(reload, node->list);
        if (node->list && node->edits && !(list->edits & EDITED_ITEMS)) {
            list->edits |= EDITED_ITEMS;
            list->is_edited_within = true;
        }
    }
    for (uint32_t number = 1; number < reload->nodes.count; number++)
        if (is_paired_table(reload_node(reload, number))) merge_table(reload, number);
}
