// Following a path to a value, and assigning there.
#include "sim/inspect/inspect_path.h"

#include "script/debug.h"
#include "script/inspect.h"
#include "script/program.h"
#include "sim/bind/vec.h"
#include "sim/entities/bodies.h"
#include "sim/entities/walls.h"
#include "sim/game/module.h"

#include <stdlib.h>
#include <string.h>

typedef struct LocalSearch {
    const char *name; // "NAME FILE"
    int slot;         // the stack index that its value is copied to, or with `assigns`, from
    bool assigns, found;
} LocalSearch;

static bool is_named(const ScriptVariable *variable, const char *name_and_file) {
    size_t length = strlen(variable->name);
    if (!variable->file || strncmp(name_and_file, variable->name, length) != 0) return false;

    const char *rest = name_and_file + length;
    return rest[0] == ' ' && strcmp(rest + 1, variable->file) == 0;
}

static void match_local(lua_State *lua, const ScriptVariable *variable, void *context) {
    LocalSearch *search = context;
    if (!is_named(variable, search->name)) return;

    search->found = true;
    if (search->assigns) {
        lua_pushvalue(lua, search->slot);
        lua_setupvalue(lua, variable->holder, variable->upvalue);
    } else {
        lua_copy(lua, -1, search->slot);
        reads_note_upvalue(lua, variable->holder, variable->upvalue);
    }
}

// Pushes the value of a root that names a frame, and returns whether there is one.
static bool push_from_frame(lua_State *lua, const char *root) {
    char *rest;
    int frame = (int)strtol(root + 1, &rest, 10);
    if (*rest == ' ') rest++;
    if (root[0] == 'e') {
        script_eval_in_frame(lua, frame, rest);
        return true;
    }

    script_push_scope(lua, frame);
    bool found = lua_getfield(lua, -1, rest) == LUA_TTABLE;
    if (found) lua_getfield(lua, -1, "value");
    return found;
}

// Pushes nil if it has been removed, or not yet made.
static bool push_body(lua_State *lua, uint64_t serial) {
    const BodyObject *body = bodies_find(game_of(lua), serial);
    if (body)
        stamps_note_body(lua, body->id, ASPECT_BIRTH);
    else
        stamps_note_removal(lua, serial);

    bodies_push(lua, body ? body->id : (BodyId){0});
    return body != NULL;
}

// Replaces the text of a root, on top, by its value.
static bool resolve_root(lua_State *lua) {
    int text = lua_gettop(lua);
    const char *root = lua_tostring(lua, text);
    bool found = true;

    if (root[0] == 'v') {
        lua_pushnil(lua);
        LocalSearch search = {.name = root + 1, .slot = text + 1};
        script_each_variable(lua, match_local, &search);
        found = search.found;
    } else if (root[0] == 'b') {
        found = push_body(lua, strtoull(root + 1, NULL, 10));
    } else if (root[0] == 'w') {
        WallId wall = walls_find(world_of(lua), strtoull(root + 1, NULL, 10));
        found = wall.generation != 0;
        if (found)
            slot_get_at(lua, SLOT_WALLS, wall.index);
        else
            lua_pushnil(lua);
    } else if (root[0] == 'l' || root[0] == 'e') {
        found = push_from_frame(lua, root);
    } else if (root[0] == 't') {
        script_push_table(lua, strtoull(root + 1, NULL, 10));
    } else if (root[0] == 'm') {
        script_push_module(lua, root + 1);
    } else {
        script_push_globals(lua);
        found = root[0] == 'g';
    }

    // No stamp tells of a wall's coming or going, of a frame, or of a table's going.
    bool is_unstamped = root[0] == 't' ? lua_isnil(lua, -1) : strchr("wle", root[0]) != NULL;
    if (is_unstamped) reads_note_unknown(lua);

    lua_replace(lua, text);
    lua_settop(lua, text);
    return found;
}

// Replaces the table of a module's field names, which is on top, with a table of the current values
// of those fields and of the module's functions.
static void push_module_members(lua_State *lua, int module, int names) {
    lua_newtable(lua);
    int members = lua_gettop(lua);

    const int sources[] = {module, names};
    for (size_t i = 0; i < COUNT_OF(sources); i++) {
        lua_pushnil(lua);
        while (lua_next(lua, sources[i])) {
            lua_copy(lua, -2, -1);     // key, key
            lua_pushvalue(lua, -1);    // key, key, key
            lua_gettable(lua, module); // key, key, module[key]
            lua_rawset(lua, members);  // key
        }
    }
    lua_replace(lua, names);
}

void inspect_push_members(lua_State *lua, int index) {
    index = lua_absindex(lua, index);
    const ObjectType *type = object_type(lua, index);

    if (module_push_names(lua, index)) {
        push_module_members(lua, index, lua_gettop(lua));
    } else if (kind_test(lua, index)) {
        kind_push_fields(lua, index);
    } else if (lua_istable(lua, index)) {
        lua_pushvalue(lua, index);
    } else if (type && type->fields) {
        entity_push_all(lua, index);
    } else {
        lua_newtable(lua);
        if (type != &VEC_TYPE) return;
        Vec2 value = ((const VecObject *)lua_touserdata(lua, index))->value;
        lua_pushnumber(lua, value.x);
        lua_setfield(lua, -2, "x");
        lua_pushnumber(lua, value.y);
        lua_setfield(lua, -2, "y");
    }
}

// Pushes a key of the value on top, and what it holds.
static void take_step(lua_State *lua, const char *step, size_t size) {
    int owner = lua_gettop(lua);
    inspect_push_members(lua, owner);
    int members = lua_gettop(lua);
    if (step[0] == 's') {
        lua_pushlstring(lua, step + 1, size - 1);
    } else if (step[0] == 'i') {
        lua_pushinteger(lua, strtoll(step + 1, NULL, 10));
    } else if (step[0] == 'n') {
        script_push_keys(lua, members);
        lua_rawgeti(lua, -1, strtoll(step + 1, NULL, 10));
        lua_remove(lua, -2);
        if (lua_rawequal(lua, owner, members))
            reads_note_keys(lua, owner);
        else
            reads_note_unknown(lua);
    } else {
        lua_pushnil(lua);
    }

    reads_note_index(lua, owner, lua_gettop(lua));
    lua_pushvalue(lua, -1);
    lua_rawget(lua, members);
    lua_remove(lua, members);
}

bool inspect_walk(lua_State *lua, const char *path) {
    size_t size = strcspn(path, "\t");
    lua_pushlstring(lua, path, size);
    if (!resolve_root(lua)) return false;

    // The stack grows by a key and a value for each step, so the last value's owner stays below it.
    for (path += size; *path; path += size) {
        path++; // the tab
        size = strcspn(path, "\t");
        if (lua_isnil(lua, -1)) return false;

        luaL_checkstack(lua, LUA_MINSTACK, "the path is too long");
        take_step(lua, path, size);
        if (lua_isnil(lua, -2)) return false;
    }
    return true;
}

// A vec cannot change, so an edit to a part replaces the whole. The stack ends with the vec, the
// key and the new part, and is left with the new vec in place of the three.
static void rebuild_vec(lua_State *lua) {
    Vec2 value = ((const VecObject *)lua_touserdata(lua, -3))->value;
    if (lua_type(lua, -1) != LUA_TNUMBER) script_raise(lua, "a part of a vec must be a number");
    bool is_x = lua_type(lua, -2) == LUA_TSTRING && strcmp(lua_tostring(lua, -2), "x") == 0;
    if (is_x)
        value.x = lua_tonumber(lua, -1);
    else
        value.y = lua_tonumber(lua, -1);

    lua_pop(lua, 3);
    vec_push(lua, value);
}

void inspect_assign(lua_State *lua, const char *text) {
    // The text is a path, a newline and an expression.
    size_t size = strcspn(text, "\n");
    const char *expression = text[size] ? text + size + 1 : "";
    const char *path = lua_pushlstring(lua, text, size);
    const char *code = lua_pushfstring(lua, "(%s\n)", expression);
    script_eval(lua, code, strlen(code));
    int value = lua_gettop(lua);
    int root = value + 1;

    uint64_t mark = script_serial_mark(lua);
    if (!inspect_walk(lua, path)) script_raise(lua, "that value is no longer there");
    script_serial_rewind(lua, mark);

    // The stack now ends with the owner, the key and the new value. For a root, it has just that.
    lua_copy(lua, value, -1);
    if (lua_gettop(lua) > root && object_test(lua, -3, &VEC_TYPE)) rebuild_vec(lua);

    if (lua_gettop(lua) == root) {
        if (path[0] != 'v') script_raise(lua, "that cannot be assigned");
        const char *name = lua_pushlstring(lua, path + 1, strcspn(path + 1, "\t"));
        LocalSearch search = {.name = name, .slot = root, .assigns = true};
        script_each_variable(lua, match_local, &search);
    } else if (module_push_names(lua, -3)) {
        lua_pop(lua, 1);
        lua_settable(lua, -3);
    } else if (lua_istable(lua, -3)) {
        lua_rawset(lua, -3);
    } else {
        lua_settable(lua, -3);
    }
}
