// Answers are built as Lua tables in the game's own heap, which is put back afterwards.
#include "sim/inspect.h"

#include "script/debug.h"
#include "script/inspect.h"
#include "script/table.h"
#include "sim/bind/color.h"
#include "sim/bind/vec.h"
#include "sim/entities/bodies.h"
#include "sim/entities/walls.h"
#include "sim/game/run.h"
#include "sim/inspect/entry.h"
#include "sim/inspect/inspect_path.h"
#include "sim/value.h"

#include <stdio.h>
#include <stdlib.h>
#include <string.h>

enum { TEXT_SIZE = 120, KEY_SIZE = 100, CLASS_DEPTH = 8 };

typedef struct Inspection {
    const InspectQuery *queries;
    size_t count;
    Buffer *answers;
} Inspection;

static void set_copy(lua_State *lua, const char *name, int index) {
    lua_pushvalue(lua, index);
    lua_setfield(lua, -2, name);
}

static void set_description(lua_State *lua, const char *name, int index, int depth) {
    Buffer *text = &sim_of(lua)->scratch;
    buffer_clear(text);
    script_describe(lua, index, depth, TEXT_SIZE, text);
    table_set_text(lua, name, buffer_text(text));
}

typedef struct Naming {
    int value;
    const char *name;
} Naming;

static void match_variable(lua_State *lua, const ScriptVariable *variable, void *context) {
    Naming *naming = context;
    if (!naming->name && lua_rawequal(lua, -1, naming->value)) naming->name = variable->name;
}

// Gives the entry on top the name of the first of the scene's variables that holds the value.
static void set_variable(lua_State *lua, int value) {
    Naming naming = {.value = lua_absindex(lua, value)};
    uint64_t mark = script_serial_mark(lua);
    script_each_variable(lua, match_variable, &naming);
    script_serial_rewind(lua, mark);
    if (!naming.name || !naming.name[0]) return;

    char name[KEY_SIZE];
    snprintf(name, sizeof name, "%s", naming.name);
    table_set_text(lua, "variable", name);
}

static void add_origin(lua_State *lua, Origin origin) {
    const Blob *source = files_blob(sim_of(lua)->options.files, origin.blob);
    if (!source) return;
    table_set_text(lua, "origin_file", source->path);
    table_set_integer(lua, "origin_version", source->id);
    table_set_integer(lua, "origin_line", origin.line);
}

static void add_body(lua_State *lua, const BodyObject *body) {
    if (body_is_alive(body)) table_set_integer(lua, "body", (lua_Integer)body->serial);
    add_origin(lua, body->origin);
}

static void add_wall(lua_State *lua, const WallObject *wall) {
    if (wall->part.alive) table_set_integer(lua, "wall", (lua_Integer)wall->part.serial);
    add_origin(lua, wall->part.origin);
}

static bool has_members(lua_State *lua, int value, const ObjectType *type) {
    if (type) return type->fields || type == &VEC_TYPE;
    if (!lua_istable(lua, value)) return false;
    lua_pushnil(lua);
    if (!lua_next(lua, value)) return false;
    lua_pop(lua, 2);
    return true;
}

// Pushes the table that describes one value to the tools. The set_ and add_ functions above fill
// in the entry that is on top of the stack.
static void push_entry(lua_State *lua, int value, const char *path) {
    const ObjectType *type = object_type(lua, value);
    bool is_kind = kind_test(lua, value);

    const char *type_name = luaL_typename(lua, value);
    if (is_kind) type_name = "kind";
    if (type) type_name = type->name;

    lua_createtable(lua, 0, 8);
    table_set_text(lua, "path", path);
    table_set_text(lua, "type", type_name);
    set_description(lua, "text", value, 1);
    table_set_flag(lua, "has_children", has_members(lua, value, type));

    bool is_scalar = lua_type(lua, value) == LUA_TNUMBER || lua_isboolean(lua, value);
    if (is_scalar || type == &VEC_TYPE || type == &COLOR_TYPE) set_copy(lua, "value", value);
    if (type == &BODY_TYPE) add_body(lua, lua_touserdata(lua, value));
    if (type == &WALL_TYPE) add_wall(lua, lua_touserdata(lua, value));
    if (lua_istable(lua, value))
        table_set_integer(lua, "serial", (lua_Integer)script_table_serial(lua, value));
}

void inspect_push_named_entry(lua_State *lua, int value) {
    push_entry(lua, value, "");
    set_variable(lua, value);
}

// Whether a key can be written in a path, where tabs and newlines are separators.
static bool is_plain_key(lua_State *lua, int key) {
    if (lua_type(lua, key) != LUA_TSTRING || lua_rawlen(lua, key) > KEY_SIZE) return false;
    return strcspn(lua_tostring(lua, key), "\t\n") == lua_rawlen(lua, key);
}

static void mark_engine_field(lua_State *lua, int parent, const char *name) {
    const ObjectType *type = object_type(lua, parent);
    if (!type || !type->fields) return;

    for (int i = 0; type->fields[i].name; i++) {
        const Field *field = &type->fields[i];
        if (strcmp(field->name, name) != 0 || field->since > entity_api(lua, parent)) continue;
        table_set_integer(lua, "field", i + 1);
        table_set_flag(lua, "read_only", field->read_only);
    }
}

// The stack ends with a key of the value at `parent`, and what it holds. `position` is the key's in
// the order of `pairs`.
static void push_child(lua_State *lua, int parent, const char *parent_path, lua_Integer position) {
    int value = lua_gettop(lua);
    int key = value - 1;
    bool is_plain = is_plain_key(lua, key);

    // A path's step names the key as a string, as an integer, or failing those by its position.
    if (is_plain)
        lua_pushfstring(lua, "%s\ts%s", parent_path, lua_tostring(lua, key));
    else if (lua_isinteger(lua, key))
        lua_pushfstring(lua, "%s\ti%I", parent_path, lua_tointeger(lua, key));
    else
        lua_pushfstring(lua, "%s\tn%I", parent_path, position);
    push_entry(lua, value, lua_tostring(lua, -1));

    if (is_plain) {
        set_copy(lua, "name", key);
        mark_engine_field(lua, parent, lua_tostring(lua, key));
    } else {
        set_description(lua, "key", key, 0);
    }
    if (object_type(lua, parent) && kind_test(lua, value)) set_variable(lua, value);
}

// Copies the named entries of the table on top into the one at `target`, where it lacks them. If
// they are the members of the object at `owner`, rather than 0, those that it lacks are left out.
static void copy_named(lua_State *lua, int target, int owner) {
    int source = lua_gettop(lua);
    int key = source + 1;
    int value = source + 2;

    for (lua_pushnil(lua); lua_next(lua, source); lua_settop(lua, key)) {
        if (lua_type(lua, key) != LUA_TSTRING) continue;

        int since = owner ? entity_member_since(lua, object_type_of(lua, owner), key) : 0;
        if (since && since > entity_api(lua, owner)) continue;

        lua_pushvalue(lua, key);
        if (lua_rawget(lua, target) != LUA_TNIL) continue;
        lua_pushvalue(lua, key);
        lua_pushvalue(lua, value);
        lua_rawset(lua, target);
    }
}

static void add_object_methods(lua_State *lua, int all, int value, const ObjectType *type) {
    if (type->fields && lua_getiuservalue(lua, value, ENTITY_KIND) == LUA_TTABLE) {
        kind_push_fields(lua, -1);
        copy_named(lua, all, 0);
    }
    object_push_members(lua, type);
    copy_named(lua, all, value);
}

// Follows the chain of __index tables.
static void add_class_methods(lua_State *lua, int all, int value) {
    lua_pushvalue(lua, value);
    for (int depth = 0; depth < CLASS_DEPTH; depth++) {
        if (luaL_getmetafield(lua, -1, "__index") != LUA_TTABLE) break;
        copy_named(lua, all, 0);
        lua_remove(lua, -2);
    }
}

// Replaces the members on top by those with names, and with what the value inherits.
static void add_methods(lua_State *lua, int value) {
    int all = lua_gettop(lua);
    lua_newtable(lua);
    lua_insert(lua, all);
    copy_named(lua, all, 0);

    const ObjectType *type = object_type(lua, value);
    if (type) add_object_methods(lua, all, value, type);
    add_class_methods(lua, all, value);
    lua_settop(lua, all);
}

static void add_children(lua_State *lua, int value, const InspectQuery *query) {
    int entry = lua_gettop(lua);
    int members = entry + 1;
    int keys = entry + 2;
    int children = entry + 3;

    inspect_push_members(lua, value);
    if (query->with_methods) add_methods(lua, value);
    lua_Integer count = script_push_keys(lua, members);

    lua_newtable(lua);
    for (lua_Integer i = 1; i <= count && i <= query->limit; i++, lua_settop(lua, children)) {
        lua_rawgeti(lua, keys, i);
        lua_pushvalue(lua, -1);
        lua_rawget(lua, members);
        push_child(lua, value, query->path, i);
        table_append(lua, children);
    }

    lua_setfield(lua, entry, "children");
    lua_settop(lua, entry);
    table_set_integer(lua, "count", count);
}

static void add_variable(lua_State *lua, const ScriptVariable *variable, void *context) {
    int value = lua_gettop(lua);
    if (strpbrk(variable->name, "\t\n")) return;

    // A file's local has a path of its own. A global is a key of the table of globals.
    if (variable->file)
        lua_pushfstring(lua, "v%s %s", variable->name, variable->file);
    else
        lua_pushfstring(lua, "g\ts%s", variable->name);

    push_entry(lua, value, lua_tostring(lua, -1));
    table_set_text(lua, "name", variable->name);
    table_set_text(lua, "file", variable->file);
    table_set_flag(lua, "in_main_file", variable->in_main_file);
    table_append(lua, *(const int *)context);
    lua_settop(lua, value);
}

// `path` is that of a frame.
static void push_frame_variables(lua_State *lua, const char *path) {
    lua_newtable(lua);
    int children = lua_gettop(lua);
    int variable = children + 2;

    // Stack: children, the scope, a variable, then its value, name, file and is_outer
    script_push_scope(lua, (int)strtol(path + 1, NULL, 10));
    for (lua_Integer i = 1; lua_rawgeti(lua, children + 1, i) == LUA_TTABLE; i++) {
        static const char *const FIELDS[] = {"value", "name", "file", "is_outer"};
        for (size_t field = 0; field < COUNT_OF(FIELDS); field++)
            lua_getfield(lua, variable, FIELDS[field]);

        const char *name = lua_tostring(lua, variable + 2);
        push_entry(lua, variable + 1, lua_pushfstring(lua, "%s %s", path, name));
        for (int field = 1; field < (int)COUNT_OF(FIELDS); field++)
            set_copy(lua, FIELDS[field], variable + 1 + field);
        table_append(lua, children);
        lua_settop(lua, children + 1);
    }
    lua_settop(lua, children);
}

static void push_answer(lua_State *lua, const InspectQuery *query) {
    if (!query->path[0]) {
        lua_newtable(lua);
        lua_newtable(lua);
        int children = lua_gettop(lua);
        script_each_variable(lua, add_variable, &children);
        lua_setfield(lua, -2, "children");
    } else if (strcmp(query->path, "f") == 0) {
        lua_newtable(lua);
        script_push_files(lua);
        lua_setfield(lua, -2, "files");
    } else if (query->path[0] == 'l' && !strchr(query->path, ' ')) {
        lua_newtable(lua);
        push_frame_variables(lua, query->path);
        lua_setfield(lua, -2, "children");
    } else if (inspect_walk(lua, query->path)) {
        int value = lua_gettop(lua);
        luaL_checkstack(lua, 2 * LUA_MINSTACK, NULL);
        push_entry(lua, value, query->path);
        if (object_test(lua, value, &BODY_TYPE) || object_test(lua, value, &WALL_TYPE))
            set_variable(lua, value);
        if (query->limit > 0) add_children(lua, value, query);
    } else {
        lua_pushboolean(lua, false);
    }
}

void inspect_push_answers(lua_State *lua, const InspectQuery *queries, size_t count) {
    luaL_checkstack(lua, 2 * LUA_MINSTACK, NULL);
    lua_newtable(lua);
    int answers = lua_gettop(lua);
    for (size_t i = 0; i < count; i++, lua_settop(lua, answers)) {
        push_answer(lua, &queries[i]);
        table_append(lua, answers);
    }
}

static int answer(lua_State *lua) {
    const Inspection *inspection = lua_touserdata(lua, 1);
    inspect_push_answers(lua, inspection->queries, inspection->count);
    value_encode(lua, lua_gettop(lua), VALUE_EXACT, inspection->answers);
    return 0;
}

bool sim_inspect(Sim *sim, const InspectQuery *queries, size_t count, Buffer *answers) {
    buffer_clear(answers);
    Inspection inspection = {.queries = queries, .count = count, .answers = answers};
    return game_try(sim, answer, &inspection, sim->options.time_limit);
}
