// Lineages are matched within a file, so a function that is cut from one file and pasted into
// another starts a new one. It is still the same function if its code is the same, and so are its
// name and those of the functions around it, and no other lost or new function is like that.
#include "script/program/loader.h"
#include "script/reload/code.h"
#include "script/reload/modules.h"

// Hashes a function's own code, with the names from it outwards. Of `M.update` only `update`
// counts, since each file has its own name for its table.
static uint64_t fingerprint(lua_State *lua, int file, const ChunkFunction *functions,
                            size_t index) {
    Hasher hasher = {0};
    hash_integer(&hasher, functions[index].identity.own_code);
    for (; index != 0; index = (size_t)functions[index].place.parent) {
        char name[OUTLINE_NAME_SIZE];
        chunk_function_name(lua, file, index, name);
        const char *last = name + strlen(name);
        while (last > name && last[-1] != '.' && last[-1] != ':') last--;
        hash_bytes(&hasher, last, strlen(last) + 1);
    }
    return hasher.value;
}

static bool has_lineage(lua_State *lua, VmSlot slot, const char *path, uint32_t lineage) {
    size_t count = 0;
    loader_push_field(lua, slot, "files");
    bool has_file = lua_getfield(lua, -1, path) == LUA_TTABLE;
    const ChunkFunction *functions = has_file ? chunk_functions(lua, -1, &count) : NULL;
    lua_pop(lua, 2);

    for (size_t i = 0; i < count; i++)
        if (functions[i].identity.lineage == lineage) return true;
    return false;
}

// Pushes a table of the functions that the program in `slot` has and the one in `other` lacks:
// fingerprint -> lineage, or 0 if there are several.
static int push_unmatched(Reload *reload, VmSlot slot, VmSlot other) {
    lua_State *lua = reload->lua;

    // Stack: unmatched, path, file, its functions, the other's
    int unmatched = raw_push_table(lua);
    int file = unmatched + 2;
    for (lua_Integer position = 0; loader_next_file(lua, slot, &position);
         lua_settop(lua, unmatched)) {
        const char *path = lua_tostring(lua, file - 1);
        lua_getfield(lua, file, "functions");
        loader_push_file_field(lua, other, path, "functions");
        if (lua_rawequal(lua, -1, -2)) continue;

        // The functions of a file that is swapped out have not moved, but do make others doubtful.
        bool can_move = !reload_is_swapped(&reload->old_runs, path);
        size_t count;
        const ChunkFunction *functions = chunk_functions(lua, file, &count);
        for (size_t i = 1; i < count; i++) {
            const ChunkIdentity *identity = &functions[i].identity;
            if (identity->holds_locals || has_lineage(lua, other, path, identity->lineage))
                continue;

            lua_Integer key = (lua_Integer)fingerprint(lua, file, functions, i);
            bool is_first = lua_rawgeti(lua, unmatched, key) == LUA_TNIL;
            lua_pushinteger(lua, is_first && can_move ? identity->lineage : 0);
            lua_rawseti(lua, unmatched, key);
            lua_pop(lua, 1);
        }
    }
    return unmatched;
}

void reload_find_moved_code(Reload *reload) {
    lua_State *lua = reload->lua;

    // Stack: lost, found, fingerprint, old lineage, new lineage
    int lost = push_unmatched(reload, SLOT_LIVE_PROGRAM, SLOT_PROGRAM);
    int found = push_unmatched(reload, SLOT_PROGRAM, SLOT_LIVE_PROGRAM);
    int key = found + 1;
    for (lua_pushnil(lua); lua_next(lua, lost); lua_settop(lua, key)) {
        raw_get(lua, found, key);
        if (lua_tointeger(lua, key + 1) != 0 && lua_tointeger(lua, key + 2) != 0)
            lua_rawset(lua, reload->moved);
    }
    lua_pop(lua, 2);
}
