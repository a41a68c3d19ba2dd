// The hash of a scene's logical values. Objects are hashed breadth first, and a reference to one
// is the number of its turn, so sharing and cycles count but addresses do not.
#include "script/inspect.h"
#include "script/program/chunk.h"
#include "script/program/loader.h"
#include "script/vm/serial.h"

#include <stdlib.h>

enum { UPVALUE_LIMIT = 255, FRAME_LIMIT = 200, USERDATA_DEPTH_LIMIT = 4 };
enum { SHORT_STRING = 1024 };
enum { MARK_END = 100, MARK_SHARED_VARIABLE };
// Stands for the number of a top-level local, which functions use or not as their code has it.
#define TOP_LEVEL_LOCAL SIZE_MAX

typedef struct HashWalk {
    lua_State *lua;
    Hasher *hasher;
    PointerMap *seen; // object -> its turn; upvalue id -> its number; long string -> its digest
    int queue;        // the stack index of a list of the objects, by turn
    lua_Integer queued;
    size_t variables;
    int userdata_depth;
} HashWalk;

typedef struct Upvalue {
    const char *name;
    int number;
} Upvalue;

static void hash_value(HashWalk *walk, int index);

static void hash_top(HashWalk *walk) {
    hash_value(walk, lua_gettop(walk->lua));
    lua_pop(walk->lua, 1);
}

static void hash_reference(HashWalk *walk, int index) {
    size_t *turn = pointer_map_at(walk->seen, lua_topointer(walk->lua, index));
    if (*turn == 0) {
        *turn = (size_t)++walk->queued;
        lua_pushvalue(walk->lua, index);
        lua_rawseti(walk->lua, walk->queue, walk->queued);
    }
    hash_integer(walk->hasher, *turn);
}

// A long string is read once, however many values hold it. The digest has 32 bits, as the map's
// values do on the web.
static void hash_string(HashWalk *walk, int index) {
    size_t size = 0;
    const char *text = lua_tolstring(walk->lua, index, &size);
    if (size <= SHORT_STRING) {
        hash_bytes(walk->hasher, text, size);
        return;
    }

    // The low bit is set so that no digest is 0, which means absent.
    size_t *digest = pointer_map_at(walk->seen, text);
    if (*digest == 0) *digest = (uint32_t)hash_of(text, size) | 1;
    hash_integer(walk->hasher, *digest);
}

// Userdata may be values, like vecs, whose identity means nothing.
static void hash_userdata(HashWalk *walk, int index) {
    const ScriptHost *host = &script_of(walk->lua)->host;
    if (!host->hash || walk->userdata_depth == USERDATA_DEPTH_LIMIT) return;
    luaL_checkstack(walk->lua, SCRIPT_HASHED_VALUE_LIMIT + LUA_MINSTACK, NULL);

    walk->userdata_depth++;
    for (int left = host->hash(walk->lua, index, walk->hasher); left > 0; left--) hash_top(walk);
    walk->userdata_depth--;
}

static void hash_function(HashWalk *walk, int index) {
    lua_State *lua = walk->lua;
    if (chunk_is_scenes_function(lua, index)) {
        hash_reference(walk, index);
    } else if (lua_iscfunction(lua, index) && lua_getupvalue(lua, index, 1)) {
        if (lua_isthread(lua, -1)) hash_reference(walk, -1); // from coroutine.wrap
        lua_pop(lua, 1);
    }
}

static void hash_value(HashWalk *walk, int index) {
    lua_State *lua = walk->lua;
    int type = lua_type(lua, index);
    hash_integer(walk->hasher, (uint64_t)type * 2 + (uint64_t)lua_isinteger(lua, index));

    switch (type) {
    case LUA_TBOOLEAN: hash_integer(walk->hasher, (uint64_t)lua_toboolean(lua, index)); break;
    case LUA_TNUMBER:
        if (lua_isinteger(lua, index))
            hash_integer(walk->hasher, (uint64_t)lua_tointeger(lua, index));
        else
            hash_number(walk->hasher, lua_tonumber(lua, index));
        break;
    case LUA_TSTRING: hash_string(walk, index); break;
    case LUA_TTABLE:
    case LUA_TTHREAD: hash_reference(walk, index); break;
    case LUA_TFUNCTION: hash_function(walk, index); break;
    case LUA_TUSERDATA: hash_userdata(walk, index); break;
    default: break;
    }
}

// So that a release which adds a function to the API changes no hash. Nor does `io`.
static bool is_built_in(lua_State *lua, int index) {
    if (lua_isfunction(lua, index))
        return !chunk_is_scenes_function(lua, index) &&
               serial_of(lua, index) < vm_of(lua)->first_scene_serial;

    slot_push(lua, SLOT_IO);
    bool is_io = lua_rawequal(lua, index, -1);
    lua_pop(lua, 1);
    return is_io;
}

static void hash_table(HashWalk *walk, int table) {
    lua_State *lua = walk->lua;

    // The engine's metatables are left out, and so are the contents of a weak table.
    if (lua_getmetatable(lua, table)) {
        if (serial_of(lua, -1) >= vm_of(lua)->first_scene_serial) hash_reference(walk, -1);
        if (raw_field(lua, -1, "__mode") == LUA_TSTRING) return;
    }

    // Stack: keys, key, value
    lua_Integer count = script_push_keys(lua, table);
    int keys = lua_gettop(lua);
    for (lua_Integer i = 1; i <= count; i++, lua_settop(lua, keys)) {
        lua_rawgeti(lua, keys, i);
        raw_get(lua, table, -1);
        if (lua_type(lua, keys + 1) == LUA_TSTRING && is_built_in(lua, keys + 2)) continue;
        hash_value(walk, keys + 1);
        hash_value(walk, keys + 2);
    }
}

static int by_name(const void *a, const void *b) {
    return strcmp(((const Upvalue *)a)->name, ((const Upvalue *)b)->name);
}

// By name, since the order of upvalues follows the order in which the code mentions them.
static void hash_variables(HashWalk *walk, int function, bool are_top_level) {
    lua_State *lua = walk->lua;
    Upvalue upvalues[UPVALUE_LIMIT];
    size_t count = 0;
    for (int number = 1;; number++) {
        const char *name = raw_upvalue_name(lua, function, number);
        if (!name) break;
        upvalues[count++] = (Upvalue){.name = name, .number = number};
    }
    qsort(upvalues, count, sizeof *upvalues, by_name);

    // A variable's value counts where it is first met, and after that only its number.
    for (size_t i = 0; i < count; i++) {
        size_t *number =
            pointer_map_at(walk->seen, lua_upvalueid(lua, function, upvalues[i].number));
        if (*number == TOP_LEVEL_LOCAL || strcmp(upvalues[i].name, "_ENV") == 0) continue;
        if (*number) {
            hash_integer(walk->hasher, MARK_SHARED_VARIABLE);
            hash_integer(walk->hasher, *number);
            continue;
        }

        *number = are_top_level ? TOP_LEVEL_LOCAL : ++walk->variables;
        lua_getupvalue(lua, function, upvalues[i].number);
        hash_top(walk);
    }
}

static void hash_frame(HashWalk *walk, lua_State *thread, lua_Debug *frame) {
    lua_State *lua = walk->lua;
    lua_getinfo(thread, "Sf", frame);
    lua_xmove(thread, lua, 1);
    bool is_scenes = chunk_is_scenes(frame);

    // Not by identity: a reload replaces the function everywhere but in its frame.
    if (is_scenes) hash_variables(walk, lua_gettop(lua), false);
    lua_pop(lua, 1);
    if (!is_scenes) return;

    for (int i = 1;; i++) {
        const char *name = lua_getlocal(thread, frame, i);
        if (!name) break;
        lua_xmove(thread, lua, 1);

        // Temporaries hold whatever was last in their registers.
        if (strcmp(name, "(temporary)") != 0) hash_value(walk, lua_gettop(lua));
        lua_pop(lua, 1);
    }
}

static void hash_coroutine(HashWalk *walk, lua_State *thread) {
    if (thread == walk->lua || !lua_checkstack(thread, 1)) return;
    hash_integer(walk->hasher, (uint64_t)lua_status(thread));

    // Before it starts, its function is the first value on its stack.
    lua_Debug frame;
    if (!lua_getstack(thread, 0, &frame) && lua_gettop(thread) > 0) {
        lua_pushvalue(thread, 1);
        lua_xmove(thread, walk->lua, 1);
        hash_top(walk);
    }

    for (int level = 0; level < FRAME_LIMIT && lua_getstack(thread, level, &frame); level++)
        hash_frame(walk, thread, &frame);
}

static void hash_roots(HashWalk *walk, int roots) {
    lua_State *lua = walk->lua;
    for (lua_Integer position = 0; loader_next_file(lua, SLOT_LIVE_PROGRAM, &position);
         lua_pop(lua, 3)) {
        lua_getfield(lua, -1, "locals");
        hash_variables(walk, lua_gettop(lua), true);
    }

    script_push_globals(lua);
    hash_top(walk);
    for (int root = walk->queue - roots; root < walk->queue; root++) hash_value(walk, root);
}

void script_hash(lua_State *lua, int roots, Hasher *hasher) {
    uint64_t mark = script_serial_mark(lua);
    luaL_checkstack(lua, 2 * LUA_MINSTACK, NULL);

    // Stack: the roots, queue, object
    lua_newtable(lua);
    HashWalk walk = {
        .lua = lua, .hasher = hasher, .seen = &script_of(lua)->seen, .queue = lua_gettop(lua)};
    pointer_map_clear(walk.seen);
    hash_roots(&walk, roots);

    int object = walk.queue + 1;
    for (lua_Integer turn = 1; turn <= walk.queued; turn++, lua_settop(lua, walk.queue)) {
        script_poll(lua);
        int type = lua_rawgeti(lua, walk.queue, turn);
        if (type == LUA_TTABLE) hash_table(&walk, object);
        if (type == LUA_TFUNCTION) hash_variables(&walk, object, false);
        if (type == LUA_TTHREAD) hash_coroutine(&walk, lua_tothread(lua, object));
        hash_integer(hasher, MARK_END);
    }

    pointer_map_clear(walk.seen);
    lua_pop(lua, roots + 1);
    script_serial_rewind(lua, mark);
}
