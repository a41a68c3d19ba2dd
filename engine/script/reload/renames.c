// Live bodies hold their kind, so a kind that is renamed must stay the same table. A new kind is
// taken for one that has gone if they have the same fields, and no third has.
#include "script/reload/compare.h"
#include "script/reload/modules.h"
#include "script/reload/olds.h"
#include "script/reload/steps.h"

// Functions and tables are known by their keys alone, since a rename may reach inside them.
static bool has_same_fields(Reload *reload, int staged, int old) {
    lua_State *lua = reload->lua;
    reload_push_baseline(reload, old);
    int baseline = lua_gettop(lua);
    bool is_same = raw_count_entries(lua, staged) == raw_count_entries(lua, baseline);

    // Stack: baseline, key, staged value, baseline value
    int key = baseline + 1;
    for (lua_pushnil(lua); is_same && lua_next(lua, staged); lua_settop(lua, key)) {
        lua_pushvalue(lua, key);
        reload_to_old(reload);

        // A key that is still staged is a base without a partner, which may have been renamed too.
        if (reload_node_of(reload, -1)) continue;
        int type = lua_rawget(lua, baseline);
        if (type == LUA_TFUNCTION || type == LUA_TTABLE)
            is_same = type == lua_type(lua, -2);
        else
            is_same = reload_is_same(reload, -2, -1);
    }

    lua_settop(lua, baseline - 1);
    return is_same;
}

// Pushes a list of the staged kinds that have no partner.
static void push_new_kinds(Reload *reload) {
    lua_State *lua = reload->lua;
    int list = raw_push_table(lua);
    for (uint32_t node = 1; node < reload->nodes.count; node++) {
        if (reload_node(reload, node)->partner) continue;
        lua_rawgeti(lua, reload->objects, node);
        if (is_hosts_kind(lua, -1)) table_append(lua, list);
        lua_settop(lua, list);
    }
}

// Pushes a list of the baseline's kinds that have no partner.
static void push_lost_kinds(Reload *reload) {
    lua_State *lua = reload->lua;
    int list = raw_push_table(lua);
    for (uint32_t place = 1; place < reload->old_objects.count; place++) {
        if (reload_old(reload, place)->node) continue;
        lua_rawgeti(lua, reload->olds, place);
        if (is_hosts_kind(lua, -1)) table_append(lua, list);
        lua_settop(lua, list);
    }
}

// Whether just one in the list has the fields of the kind on top. It pushes that one, or any value.
static bool push_only_match(Reload *reload, int list, bool is_list_staged) {
    lua_State *lua = reload->lua;

    // Stack: kind, match, candidate
    int kind = lua_gettop(lua);
    int match = kind + 1;
    int candidate = kind + 2;
    int staged = is_list_staged ? candidate : kind;
    int old = is_list_staged ? kind : candidate;
    lua_pushnil(lua);

    int matches = 0;
    for (lua_Integer i = 1; matches < 2 && lua_rawgeti(lua, list, i) != LUA_TNIL;
         i++, lua_pop(lua, 1)) {
        script_poll(lua);
        Kinship kinship =
            reload_kinship(reload, reload_node_of(reload, staged), reload_place_of(reload, old));
        if (kinship == KINSHIP_NONE || !has_same_fields(reload, staged, old)) continue;
        lua_copy(lua, candidate, match);
        matches++;
    }

    lua_settop(lua, match);
    return matches == 1;
}

lua_Integer reload_find_renames(Reload *reload) {
    lua_State *lua = reload->lua;

    // Stack: renames, new kinds, lost kinds
    int renames = raw_push_table(lua);
    int staged = renames + 1;
    int lost = renames + 2;
    push_new_kinds(reload);
    if (lua_rawlen(lua, staged) > 0) push_lost_kinds(reload);

    // Each must be the other's only match. Stack: a new kind, its match, and that one's match
    lua_Integer count = 0;
    for (lua_Integer i = 1; lua_rawgeti(lua, staged, i) != LUA_TNIL; i++, lua_settop(lua, lost)) {
        if (!push_only_match(reload, lost, false) || !push_only_match(reload, staged, true))
            continue;
        count++;
        lua_rawseti(lua, renames, 2 * count - 1);
        lua_rawseti(lua, renames, 2 * count);
    }

    lua_settop(lua, renames);
    return count;
}
