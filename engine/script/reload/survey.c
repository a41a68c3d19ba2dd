// Lists the staged objects, breadth first, so that each is known by its shortest name. Items of
// lists wait until all else has been reached: what has a name of its own is not part of a list.
//
// Keys are taken in the order of `pairs`, so nodes get the same numbers in every process.
#include "script/program/baseline.h"
#include "script/program/loader.h"
#include "script/reload/steps.h"
#include "script/vm/serial.h"

// Remembers the second name by which a node is reached, for the notes. Pops a key and the object.
static void add_second_parent(Reload *reload, uint32_t number, uint32_t parent) {
    lua_State *lua = reload->lua;
    StagedObject *node = reload_node(reload, number);
    if (node->second_parent || parent == number || !lua_isstring(lua, -2)) {
        lua_pop(lua, 2);
        return;
    }

    node->second_parent = parent;
    lua_pop(lua, 1);
    lua_rawseti(lua, reload->keys, -(lua_Integer)number);
}

// Pops a key of `parent` and the value under it, which gets a node if it is a staged object.
static void add_node(Reload *reload, uint32_t parent, uint32_t list) {
    lua_State *lua = reload->lua;
    uint64_t serial = direct_serial(lua, -1);
    if (!(serial & SERIAL_STAGED)) {
        direct_pop(lua, 2);
        return;
    }

    uint32_t node = numbering_add(&reload->node_of, direct_address(lua, -1));
    if (node < reload->nodes.count) {
        add_second_parent(reload, node, parent);
        return;
    }

    int type = direct_type(lua, -1);
    *ARRAY_PUSH(reload->nodes) = (StagedObject){
        .type = type,
        .is_code = type == LUA_TFUNCTION && chunk_is_scenes_function(lua, -1),
        .birth = (uint32_t)serial,
        .parent = parent,
        .list = list,
    };

    if (type == LUA_TTABLE)
        direct_push(lua, -1);
    else
        baseline_push_copy(lua, -1);

    // Stack: key, object, copy
    direct_seti(lua, reload->copies, node);
    direct_seti(lua, reload->objects, node);
    direct_seti(lua, reload->keys, node);
}

static void add_roots(Reload *reload) {
    lua_State *lua = reload->lua;
    for (lua_Integer position = 0; loader_next_file(lua, SLOT_PROGRAM, &position);) {
        lua_getfield(lua, -1, "locals");
        lua_remove(lua, -2); // path, locals
        add_node(reload, 0, 0);
    }

    for (size_t i = 0; i < LOADER_ROOT_COUNT; i++) {
        lua_pushstring(lua, LOADER_ROOTS[i]);
        loader_push_field(lua, SLOT_PROGRAM, LOADER_ROOTS[i]);
        add_node(reload, 0, 0);
    }
}

enum { OBJECTS_IN_ITEMS = 1, OBJECTS_IN_FIELDS = 2 };

// Most tables hold no objects, and finding that out saves sorting their keys.
static unsigned find_objects(lua_State *lua, int copy, lua_Integer items) {
    unsigned found = 0;
    for (lua_pushnil(lua); direct_next(lua, copy); direct_pop(lua, 1))
        if (direct_is_object(lua, -1) || direct_is_object(lua, -2))
            found |= direct_is_item_key(lua, -2, items) ? OBJECTS_IN_ITEMS : OBJECTS_IN_FIELDS;
    return found;
}

// Adds the keys and values of a node's copy, other than its first `items`.
static void add_fields(Reload *reload, uint32_t node, int copy, lua_Integer items) {
    lua_State *lua = reload->lua;
    bool is_table = reload_node(reload, node)->type == LUA_TTABLE;
    uint32_t list = is_table ? reload_node(reload, node)->list : 0;

    // Stack: keys, key
    lua_Integer count = script_push_keys(lua, copy);
    int keys = lua_gettop(lua);
    int key = keys + 1;
    for (lua_Integer i = 1; i <= count; i++, lua_settop(lua, keys)) {
        lua_rawgeti(lua, keys, i);
        if (is_item_key(lua, key, items)) continue;

        // A key may be an object too. It has no name, so its own key is nil.
        lua_pushnil(lua);
        lua_pushvalue(lua, key);
        add_node(reload, node, list);

        raw_get(lua, copy, key);
        add_node(reload, node, list);
    }
    lua_pop(lua, 1);
}

// Adds all that a node holds, except that its items are left waiting.
static void visit_node(Reload *reload, uint32_t node) {
    lua_State *lua = reload->lua;
    direct_geti(lua, reload->copies, node);
    int copy = direct_top(lua);
    bool is_table = reload_node(reload, node)->type == LUA_TTABLE;
    if (is_table && direct_is_leaf(lua, copy)) {
        reload_node(reload, node)->is_flat = true;
        direct_pop(lua, 1);
        return;
    }

    lua_Integer items = is_table ? raw_count_items(lua, copy) : 0;

    unsigned objects = find_objects(lua, copy, items);
    if (objects & OBJECTS_IN_ITEMS) *ARRAY_PUSH(reload->waiting) = node;
    if (objects & OBJECTS_IN_FIELDS) add_fields(reload, node, copy, items);

    lua_pushnil(lua); // a metatable has no key
    if (lua_getmetatable(lua, copy))
        add_node(reload, node, 0);
    else
        reload_node(reload, node)->is_flat = !objects && !reload_node(reload, node)->is_code;
    lua_settop(lua, copy - 1);
}

static void add_items(Reload *reload, uint32_t node) {
    lua_State *lua = reload->lua;
    uint32_t outer_list = reload_node(reload, node)->list;
    direct_geti(lua, reload->copies, node);
    int copy = lua_gettop(lua);

    lua_Integer items = raw_count_items(lua, copy);
    for (lua_Integer i = 1; i <= items; i++) {
        lua_pushinteger(lua, i);
        direct_geti(lua, copy, i);
        add_node(reload, node, outer_list ? outer_list : node);
    }
    direct_pop(lua, 1);
}

void reload_survey(Reload *reload) {
    *ARRAY_PUSH(reload->nodes) = (StagedObject){0};
    add_roots(reload);

    // The nodes are the search's queue. Whenever it runs dry, the next waiting list refills it.
    size_t lists_done = 0;
    for (uint32_t node = 1; node < reload->nodes.count; node++) {
        script_poll(reload->lua);
        visit_node(reload, node);
        while (node + 1 == reload->nodes.count && lists_done < reload->waiting.count)
            add_items(reload, reload->waiting.items[lists_done++]);
    }
    reload->waiting.count = 0;
}
