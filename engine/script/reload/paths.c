// A path follows the parents and keys that the survey found.
#include "script/reload/paths.h"

#include "script/inspect.h"
#include "script/lexer.h"

enum { SHOWN_VALUE_SIZE = 40, SHOWN_KEY_SIZE = 24, PATH_DEPTH_LIMIT = 6, CHECKED_DEPTH_LIMIT = 64 };

// Pushes the node's key in its first or its second parent, and returns that parent.
static uint32_t push_name(Reload *reload, uint32_t number, bool is_second) {
    const StagedObject *node = reload_node(reload, number);
    lua_rawgeti(reload->lua, reload->keys, is_second ? -(lua_Integer)number : number);
    return is_second ? node->second_parent : node->parent;
}

// The keys of a root or a closure are variables, where a path starts.
static bool holds_variables(const Reload *reload, uint32_t node) {
    return !reload_node(reload, node)->parent || reload_node(reload, node)->is_code;
}

bool reload_has_path(Reload *reload, uint32_t node) {
    if (reload_node(reload, node)->parent || reload_node(reload, node)->is_code) return true;
    lua_rawgeti(reload->lua, reload->keys, node);
    bool is_globals = strcmp(lua_tostring(reload->lua, -1), "globals") == 0;
    lua_pop(reload->lua, 1);
    return is_globals;
}

// Replaces the name on top by the live value of the staged closure's variable of that name.
static void to_live_variable(Reload *reload, uint32_t node) {
    lua_State *lua = reload->lua;
    int name = lua_gettop(lua);
    lua_rawgeti(lua, reload->objects, node);
    int upvalue = chunk_find_upvalue(lua, name + 1, lua_tostring(lua, name));

    // If it is paired, its live value is in the old closure.
    size_t pair = pointer_map_get(&reload->variable_of, lua_upvalueid(lua, name + 1, upvalue));
    if (pair) {
        lua_rawgeti(lua, reload->olds, reload->variables.items[pair - 1].old);
        upvalue = reload->variables.items[pair - 1].old_upvalue;
    }

    lua_getupvalue(lua, -1, upvalue);
    lua_replace(lua, name);
    lua_settop(lua, name);
}

// Whether the live game has the node under that one of its names. The merge has been through its
// parents, so the game may have either the staged object or its partner.
static bool is_in_place(Reload *reload, uint32_t node, bool is_second) {
    lua_State *lua = reload->lua;
    int key = lua_gettop(lua) + 1;
    uint32_t number = push_name(reload, node, is_second);
    const StagedObject *parent = reload_node(reload, number);

    // A metatable or a key has no name to check, and a new parent is as it was staged.
    bool is_there = true;
    if (parent->is_code && !lua_isnil(lua, key)) {
        to_live_variable(reload, number);
        is_there = reload_partner_of(reload, -1) == node || reload_node_of(reload, -1) == node;
    } else if (parent->type == LUA_TTABLE && parent->partner && !lua_isnil(lua, key)) {
        reload_to_old(reload);
        lua_rawgeti(lua, reload->olds, parent->partner);
        raw_get(lua, -1, key);
        is_there = reload_partner_of(reload, -1) == node || reload_node_of(reload, -1) == node;
    }

    lua_settop(lua, key - 1);
    return is_there;
}

bool reload_find_live_path(Reload *reload, uint32_t number) {
    for (int depth = 0; depth < CHECKED_DEPTH_LIMIT && !holds_variables(reload, number); depth++) {
        StagedObject *node = reload_node(reload, number);
        if (!is_in_place(reload, number, false)) {
            if (!node->second_parent || !is_in_place(reload, number, true)) return false;
            node->goes_by_second_name = true;
        }
        number = node->goes_by_second_name ? node->second_parent : node->parent;
    }
    return true;
}

static void write_key(Reload *reload, uint32_t node, int key, int depth, Buffer *text);

// Appends how the source would write a node: `config.player`. `depth` keys are to follow it.
static void write_node(Reload *reload, uint32_t node, int depth, Buffer *text) {
    if (depth == PATH_DEPTH_LIMIT) {
        buffer_append_text(text, "..");
        return;
    }

    uint32_t parent = push_name(reload, node, reload_node(reload, node)->goes_by_second_name);
    write_key(reload, parent, lua_gettop(reload->lua), depth + 1, text);
    lua_pop(reload->lua, 1);
}

// The same for a node's key at a stack index: `config.player.speed`.
static void write_key(Reload *reload, uint32_t node, int key, int depth, Buffer *text) {
    lua_State *lua = reload->lua;
    const char *name = lua_type(lua, key) == LUA_TSTRING ? lua_tostring(lua, key) : NULL;

    bool is_variable = holds_variables(reload, node);
    if (!is_variable) write_node(reload, node, depth, text);

    // A class library's `__index` and the like are no part of the name that the user wrote.
    if (!is_variable && depth > 0 && name && strncmp(name, "__", 2) == 0) return;

    if (name && (is_variable || lexer_is_name(name, lua_rawlen(lua, key)))) {
        buffer_printf(text, "%s%.60s", is_variable ? "" : ".", name);
    } else if (!lua_isnil(lua, key)) {
        buffer_append_text(text, "[");
        script_describe(lua, key, 0, SHOWN_KEY_SIZE, text);
        buffer_append_text(text, "]");
    }
}

void reload_write_path(Reload *reload, uint32_t node, int key, Buffer *text) {
    luaL_checkstack(reload->lua, PATH_DEPTH_LIMIT + 1, NULL);
    if (key)
        write_key(reload, node, key, 0, text);
    else
        write_node(reload, node, 0, text);
}

// Appends the second path by which a node was reached, if there is one.
static void write_second_path(Reload *reload, uint32_t node, Buffer *text) {
    uint32_t parent = push_name(reload, node, true);
    if (parent) reload_write_path(reload, parent, lua_gettop(reload->lua), text);
    lua_pop(reload->lua, 1);
}

// Keeps the text from `start` on if it is a name other than `path`, and removes it if not.
static bool keep_if_other(Buffer *text, size_t start, const char *path) {
    if (text->size > start && strcmp(text->data + start, path) != 0) return true;
    buffer_resize(text, start);
    return false;
}

void reload_write_value(Reload *reload, int index, uint32_t node, const char *path, Buffer *text) {
    size_t start = text->size;
    if (node && lua_istable(reload->lua, index)) {
        reload_write_path(reload, node, 0, text);
        if (keep_if_other(text, start, path)) return;
        write_second_path(reload, node, text);
        if (keep_if_other(text, start, path)) return;
    }
    script_describe(reload->lua, index, 1, SHOWN_VALUE_SIZE, text);
}
