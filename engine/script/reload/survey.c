// Lists the staged objects, breadth first, so that each is known by its shortest name. Items of
// lists wait until all else has been reached: what has a name of its own is not part of a list.
#include "script/inspect.h"
#include "script/lexer.h"
#include "script/program/baseline.h"
#include "script/program/loader.h"
#include "script/reload/reload.h"
#include "script/vm/serial.h"

enum { PATH_DEPTH_LIMIT = 6, SHOWN_KEY_SIZE = 24 };

// Pops a key and the value under it.
static void add_node(Reload *reload, uint32_t parent, uint32_t list) {
    lua_State *lua = reload->lua;
    uint64_t serial = serial_of(lua, -1);
    size_t *known =
        serial & SERIAL_STAGED ? pointer_map_at(&reload->node_of, lua_topointer(lua, -1)) : NULL;
    if (!known || *known) {
        StagedObject *again = known ? reload_node(reload, (uint32_t)*known) : NULL;
        bool is_second =
            again && !again->second_parent && parent != *known && lua_isstring(lua, -2);
        lua_pop(lua, 1);
        is_second ? lua_rawseti(lua, reload->keys, -(lua_Integer)*known) : lua_pop(lua, 1);
        if (is_second) again->second_parent = parent;
        return;
    }
    lua_Integer node = (lua_Integer)(*known = reload->nodes.count);
    *ARRAY_PUSH(reload->nodes) = (StagedObject){.type = lua_type(lua, -1),
                                                .is_code = chunk_is_scenes_function(lua, -1),
                                                .birth = (uint32_t)serial,
                                                .parent = parent,
                                                .list = list};
    lua_istable(lua, -1) ? lua_pushvalue(lua, -1) : baseline_push_copy(lua, -1);
    lua_rawseti(lua, reload->copies, node);
    lua_rawseti(lua, reload->objects, node);
    lua_rawseti(lua, reload->keys, node);
}

static void add_roots(Reload *reload) {
    static const char *const tables[] = {"globals", "modules", "loaded"};
    lua_State *lua = reload->lua;
    for (lua_Integer position = 0; loader_next_file(lua, SLOT_PROGRAM, &position);) {
        lua_getfield(lua, -1, "locals");
        lua_remove(lua, -2);
        add_node(reload, 0, 0);
    }
    for (size_t i = 0; i < COUNT_OF(tables); i++) {
        lua_pushstring(lua, tables[i]);
        loader_push_field(lua, SLOT_PROGRAM, tables[i]);
        add_node(reload, 0, 0);
    }
}

enum { OBJECTS_IN_ITEMS = 1, OBJECTS_IN_FIELDS = 2 };

static unsigned find_objects(lua_State *lua, int copy, lua_Integer items) {
    unsigned found = 0;
    for (lua_pushnil(lua); lua_next(lua, copy); lua_pop(lua, 1))
        if (lua_type(lua, -1) >= LUA_TTABLE || lua_type(lua, -2) >= LUA_TTABLE)
            found |= is_item_key(lua, -2, items) ? OBJECTS_IN_ITEMS : OBJECTS_IN_FIELDS;
    return found;
}

static void add_fields(Reload *reload, uint32_t node) {
    lua_State *lua = reload->lua;
    bool is_table = reload_node(reload, node)->type == LUA_TTABLE;
    uint32_t list = is_table ? reload_node(reload, node)->list : 0;
    lua_rawgeti(lua, reload->copies, node);
    int copy = lua_gettop(lua), keys = copy + 1;
    lua_Integer items = is_table ? count_items(lua, copy) : 0;
    unsigned objects = find_objects(lua, copy, items);
    if (objects & OBJECTS_IN_ITEMS) *ARRAY_PUSH(reload->waiting) = node;
    lua_Integer count = objects & OBJECTS_IN_FIELDS ? script_push_keys(lua, copy) : 0;
    for (lua_Integer i = 1; i <= count; i++, lua_settop(lua, keys)) {
        lua_rawgeti(lua, keys, i);
        if (is_item_key(lua, -1, items)) continue;
        lua_pushnil(lua);
        lua_pushvalue(lua, keys + 1);
        add_node(reload, node, list);
        lua_pushvalue(lua, keys + 1);
        lua_rawget(lua, copy);
        add_node(reload, node, list);
    }
    lua_pushnil(lua);
    if (lua_getmetatable(lua, copy))
        add_node(reload, node, 0);
    else
        reload_node(reload, node)->is_flat = !objects && !reload_node(reload, node)->is_code;
    lua_settop(lua, copy - 1);
}

static void add_items(Reload *reload, uint32_t node) {
    lua_State *lua = reload->lua;
    uint32_t list = reload_node(reload, node)->list;
    lua_rawgeti(lua, reload->copies, node);
    int copy = lua_gettop(lua);
    for (lua_Integer i = 1, items = count_items(lua, copy); i <= items; i++) {
        lua_pushinteger(lua, i);
        lua_rawgeti(lua, copy, i);
        add_node(reload, node, list ? list : node);
    }
    lua_pop(lua, 1);
}

void reload_survey(Reload *reload) {
    *ARRAY_PUSH(reload->nodes) = (StagedObject){0};
    add_roots(reload);
    size_t lists_done = 0;
    for (uint32_t node = 1; node < reload->nodes.count; node++) {
        script_poll(reload->lua);
        add_fields(reload, node);
        while (node + 1 == reload->nodes.count && lists_done < reload->waiting.count)
            add_items(reload, reload->waiting.items[lists_done++]);
    }
    reload->waiting.count = 0;
}

static void write_step(Reload *reload, uint32_t node, int key, int depth, Buffer *text);

static void write_node(Reload *reload, uint32_t node, int depth, Buffer *text) {
    if (depth == PATH_DEPTH_LIMIT) {
        buffer_append_text(text, "..");
        return;
    }
    lua_rawgeti(reload->lua, reload->keys, node);
    write_step(reload, reload_node(reload, node)->parent, lua_gettop(reload->lua), depth + 1, text);
    lua_pop(reload->lua, 1);
}

static void write_step(Reload *reload, uint32_t node, int key, int depth, Buffer *text) {
    lua_State *lua = reload->lua;
    bool is_variable = !reload_node(reload, node)->parent || reload_node(reload, node)->is_code;
    if (!is_variable) write_node(reload, node, depth, text);
    // A class library's `__index` and the like are no part of the name that the user wrote.
    if (!is_variable && depth > 0 && lua_type(lua, key) == LUA_TSTRING &&
        strncmp(lua_tostring(lua, key), "__", 2) == 0)
        return;
    if (lua_type(lua, key) == LUA_TSTRING &&
        (is_variable || lexer_is_name(lua_tostring(lua, key), lua_rawlen(lua, key)))) {
        buffer_printf(text, "%s%.60s", is_variable ? "" : ".", lua_tostring(lua, key));
    } else if (!lua_isnil(lua, key)) {
        buffer_append_text(text, "[");
        script_describe(lua, key, 0, SHOWN_KEY_SIZE, text);
        buffer_append_text(text, "]");
    }
}

void reload_write_path(Reload *reload, uint32_t node, int key, Buffer *text) {
    luaL_checkstack(reload->lua, PATH_DEPTH_LIMIT + 1, NULL);
    key ? write_step(reload, node, key, 0, text) : write_node(reload, node, 0, text);
}

void reload_write_second_path(Reload *reload, uint32_t node, Buffer *text) {
    uint32_t parent = reload_node(reload, node)->second_parent;
    lua_rawgeti(reload->lua, reload->keys, -(lua_Integer)node);
    if (parent) reload_write_path(reload, parent, lua_gettop(reload->lua), text);
    lua_pop(reload->lua, 1);
}

int reload_push_old_file_field(Reload *reload, const char *path, const char *field) {
    lua_State *lua = reload->lua;
    lua_getfield(lua, reload->old_program, "files");
    if (lua_getfield(lua, -1, path) == LUA_TNIL)
        lua_pushnil(lua);
    else
        lua_getfield(lua, -1, field);
    lua_replace(lua, -3);
    lua_pop(lua, 1);
    return lua_type(lua, -1);
}
