// Hashes that tell whether an edit has changed something. They follow tables only so far, and add
// up the hashes of a table's entries, so that lua_next's order does not matter.
//
// script_fingerprint looks at one value. script_sum looks at all the scene's variables: what a
// piece of code leaves alone is in the sums from before and after it alike, so their difference
// depends only on what it did.
#include "script/inspect.h"
#include "script/program/chunk.h"
#include "script/program/loader.h"
#include "script/vm/serial.h"

#include <string.h>

static void fingerprint(lua_State *lua, int index, int depth, bool with_code, Hasher *hasher);

// Closures of one function count as alike, since a reload replaces them.
static void hash_code(lua_State *lua, int index, Hasher *hasher) {
    lua_Debug function;
    ChunkTag tag;
    chunk_inspect(lua, index, &function);
    bool is_tagged = chunk_read_tag(&function, &tag);

    hash_bytes(hasher, function.source, strlen(function.source));
    hash_integer(hasher, is_tagged ? tag.identity.lineage : (uint64_t)function.linedefined);
    hash_integer(hasher, (uintptr_t)lua_tocfunction(lua, index));
}

static uint64_t sum_entries(lua_State *lua, int table, int depth, bool with_code) {
    uint64_t sum = 0;
    for (lua_pushnil(lua); lua_next(lua, table); lua_pop(lua, 1)) {
        Hasher entry = {0};
        fingerprint(lua, -2, 0, with_code, &entry);
        fingerprint(lua, -1, depth - 1, with_code, &entry);
        sum += entry.value;
        script_poll(lua);
    }
    return sum;
}

static void fingerprint(lua_State *lua, int index, int depth, bool with_code, Hasher *hasher) {
    const ScriptHost *host = &script_of(lua)->host;
    int type = lua_type(lua, index);
    hash_integer(hasher, (uint64_t)type);

    if (lua_isinteger(lua, index)) {
        hash_integer(hasher, (uint64_t)lua_tointeger(lua, index));
    } else if (type == LUA_TNUMBER) {
        hash_number(hasher, lua_tonumber(lua, index));
    } else if (type == LUA_TSTRING) {
        hash_bytes(hasher, lua_tostring(lua, index), lua_rawlen(lua, index));
    } else if (type == LUA_TUSERDATA && host->hash) {
        // The values that the host pushes are not followed.
        luaL_checkstack(lua, SCRIPT_HASHED_VALUE_LIMIT, NULL);
        int pushed = host->hash(lua, index, hasher);
        lua_pop(lua, pushed);
    } else if (type == LUA_TTABLE && depth > 0) {
        luaL_checkstack(lua, LUA_MINSTACK, NULL);
        hash_integer(hasher, sum_entries(lua, lua_absindex(lua, index), depth, with_code));
    } else if (type == LUA_TFUNCTION && with_code) {
        hash_code(lua, lua_absindex(lua, index), hasher);
    } else if (type == LUA_TTHREAD && with_code) {
        hash_integer(hasher, serial_of(lua, index));
    } else {
        hash_integer(hasher, (uint64_t)lua_toboolean(lua, index));
    }
}

void script_fingerprint(lua_State *lua, int index, int depth, Hasher *hasher) {
    fingerprint(lua, index, depth, false, hasher);
}

void script_fingerprint_with_code(lua_State *lua, int index, int depth, Hasher *hasher) {
    fingerprint(lua, index, depth, true, hasher);
}

// Older tables are followed this far from a variable, and longer lists only by their length.
enum { OLD_DEPTH_LIMIT = 4, OLD_LENGTH_LIMIT = 2000 };

typedef struct Sum {
    lua_State *lua;
    uint64_t mark, total;
    int queue; // the stack index of a list of the tables reached
    lua_Integer queued;
} Sum;

// New objects have no identity here, since unrelated work changes their serials.
static uint64_t identity_of(const Sum *sum, int index) {
    uint64_t serial = serial_of(sum->lua, index);
    return serial < sum->mark ? serial : 0;
}

static void hash_function(const Sum *sum, int index, Hasher *hasher) {
    lua_Debug function;
    ChunkTag tag;
    chunk_inspect(sum->lua, index, &function);
    bool is_tagged = chunk_read_tag(&function, &tag);
    hash_integer(hasher, is_tagged ? tag.identity.lineage : identity_of(sum, index));
}

// As script_fingerprint, except that objects count by identity, and 1 is the same as 1.0.
static void hash_value(const Sum *sum, int index, Hasher *hasher) {
    lua_State *lua = sum->lua;
    int type = lua_type(lua, index);
    hash_integer(hasher, (uint64_t)type);

    const ScriptHost *host = &script_of(lua)->host;
    uint64_t identity = type == LUA_TUSERDATA && host->identify ? host->identify(lua, index) : 0;
    if (identity) {
        hash_integer(hasher, identity);
        return;
    }

    switch (type) {
    case LUA_TNUMBER: hash_number(hasher, lua_tonumber(lua, index)); break;
    case LUA_TFUNCTION: hash_function(sum, index, hasher); break;
    case LUA_TTABLE:
    case LUA_TTHREAD: hash_integer(hasher, identity_of(sum, index)); break;
    default: script_fingerprint(lua, index, 0, hasher);
    }
}

// Queues a table once. One from before the mark is queued only with `follows_old`.
static void reach(Sum *sum, int index, bool follows_old) {
    lua_State *lua = sum->lua;
    if (!lua_istable(lua, index) || (!follows_old && identity_of(sum, index))) return;
    size_t *seen = pointer_map_at(&script_of(lua)->seen, lua_topointer(lua, index));
    if (*seen) return;

    *seen = 1;
    lua_pushvalue(lua, index);
    lua_rawseti(lua, sum->queue, ++sum->queued);
}

// The key and the value are on top.
static void add_entry(Sum *sum, uint64_t owner, bool follows_old) {
    int value = lua_gettop(sum->lua);
    Hasher hasher = {.value = owner};
    for (int index = value - 1; index <= value; index++) {
        hash_value(sum, index, &hasher);
        reach(sum, index, follows_old);
    }
    sum->total += hasher.value;
}

// The table is on top, and the caller clears what this leaves above it.
static void add_table(Sum *sum, int depth) {
    lua_State *lua = sum->lua;
    int table = lua_gettop(lua);
    uint64_t identity = identity_of(sum, table);
    if (luaL_getmetafield(lua, table, "__mode") != LUA_TNIL) return;
    if (identity && lua_rawgeti(lua, table, OLD_LENGTH_LIMIT) != LUA_TNIL) return;

    for (lua_pushnil(lua); lua_next(lua, table); lua_pop(lua, 1))
        add_entry(sum, identity, identity && depth < OLD_DEPTH_LIMIT);
}

static void add_variables(Sum *sum) {
    lua_State *lua = sum->lua;
    for (lua_Integer position = 0; loader_next_file(lua, SLOT_LIVE_PROGRAM, &position);
         lua_pop(lua, 3)) {
        uint64_t file = hash_of(lua_tostring(lua, -2), lua_rawlen(lua, -2));
        lua_getfield(lua, -1, "locals");
        for (int i = 1;; i++) {
            const char *name = lua_getupvalue(lua, -1, i);
            if (!name) break;
            lua_pushstring(lua, name);
            lua_insert(lua, -2); // path, file, locals, name, value
            add_entry(sum, file, true);
            lua_pop(lua, 2);
        }
    }

    script_push_globals(lua);
    reach(sum, lua_gettop(lua), true);
    lua_pop(lua, 1);
}

uint64_t script_sum(lua_State *lua, int roots, uint64_t mark) {
    uint64_t own_mark = script_serial_mark(lua);
    roots = lua_absindex(lua, roots);
    luaL_checkstack(lua, 2 * LUA_MINSTACK, NULL);

    lua_newtable(lua);
    Sum sum = {.lua = lua, .mark = mark, .queue = lua_gettop(lua)};
    pointer_map_clear(&script_of(lua)->seen);
    add_variables(&sum);
    for (lua_Integer i = 1; lua_rawgeti(lua, roots, i) != LUA_TNIL; i++, lua_pop(lua, 1))
        reach(&sum, lua_gettop(lua), true);

    // Breadth first, one depth at a time.
    lua_Integer done = 0;
    for (int depth = 1; done < sum.queued; depth++) {
        for (lua_Integer end = sum.queued; done < end; lua_settop(lua, sum.queue)) {
            script_poll(lua);
            lua_rawgeti(lua, sum.queue, ++done);
            add_table(&sum, depth);
        }
    }

    pointer_map_clear(&script_of(lua)->seen);
    lua_settop(lua, sum.queue - 1);
    script_serial_rewind(lua, own_mark);
    return sum.total;
}
