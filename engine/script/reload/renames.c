// Live bodies hold their kind, so a kind that is renamed must stay the same table. A new kind is
// taken for one that has gone if they have the same fields, and no third has.
#include "script/reload/reload.h"

static lua_Integer count_entries(lua_State *lua, int table) {
    lua_Integer count = 0;
    for (lua_pushnil(lua); lua_next(lua, table); lua_pop(lua, 1)) count++;
    return count;
}

// Functions and tables are known by their keys alone, since a rename may reach inside them.
static bool has_same_fields(Reload *reload, int staged, int old) {
    lua_State *lua = reload->lua;
    reload_push_initial(reload, old);
    int initial = lua_gettop(lua), key = initial + 1;
    bool is_same = count_entries(lua, staged) == count_entries(lua, initial);
    for (lua_pushnil(lua); is_same && lua_next(lua, staged); lua_settop(lua, key)) {
        lua_pushvalue(lua, key);
        reload_to_old(reload);
        // A base that has no partner may have been renamed too.
        if (reload_node_of(reload, -1)) continue;
        int type = lua_rawget(lua, initial);
        is_same = type == LUA_TFUNCTION || type == LUA_TTABLE ? type == lua_type(lua, -2)
                                                              : reload_is_same(reload, -2, -1);
    }
    lua_settop(lua, initial - 1);
    return is_same;
}

static void push_new_kinds(Reload *reload) {
    lua_State *lua = reload->lua;
    lua_newtable(lua);
    for (uint32_t node = 1; node < reload->nodes.count; node++) {
        if (reload_node(reload, node)->partner) continue;
        lua_rawgeti(lua, reload->objects, node);
        is_hosts_kind(lua, -1) ? table_append(lua, -2) : lua_pop(lua, 1);
    }
}

static void push_lost_kinds(Reload *reload) {
    lua_State *lua = reload->lua;
    lua_newtable(lua);
    for (lua_pushnil(lua); lua_next(lua, reload->old_record); lua_pop(lua, 1)) {
        if (!is_hosts_kind(lua, -2) || reload_partner_of(reload, -2)) continue;
        lua_pushvalue(lua, -2);
        table_append(lua, -4);
    }
}

// Whether just one in the list has the fields of the kind on top. It pushes that one, or any value.
static bool push_only_match(Reload *reload, int list, bool is_list_staged) {
    lua_State *lua = reload->lua;
    int kind = lua_gettop(lua), match = kind + 1, other = kind + 2, matches = 0;
    lua_pushnil(lua);
    for (lua_Integer i = 1; matches < 2 && lua_rawgeti(lua, list, i); i++, lua_pop(lua, 1)) {
        script_poll(lua);
        if (!has_same_fields(reload, is_list_staged ? other : kind, is_list_staged ? kind : other))
            continue;
        lua_copy(lua, other, match);
        matches++;
    }
    lua_settop(lua, match);
    return matches == 1;
}

lua_Integer reload_find_renames(Reload *reload) {
    lua_State *lua = reload->lua;
    int renames = lua_gettop(lua) + 1, staged = renames + 1, lost = renames + 2;
    lua_Integer count = 0;
    lua_newtable(lua);
    push_new_kinds(reload);
    if (lua_rawlen(lua, staged) > 0) push_lost_kinds(reload);
    for (lua_Integer i = 1; lua_rawgeti(lua, staged, i); i++, lua_settop(lua, lost)) {
        if (!push_only_match(reload, lost, false) || !push_only_match(reload, staged, true))
            continue;
        lua_rawseti(lua, renames, 2 * ++count - 1);
        lua_rawseti(lua, renames, 2 * count);
    }
    lua_settop(lua, renames);
    return count;
}
