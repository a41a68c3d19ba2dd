// Reads the tags and source names of functions.
#include "script/vm/tag.h"

#include <string.h>

void chunk_inspect(lua_State *lua, int index, lua_Debug *function) {
    lua_pushvalue(lua, index);
    lua_getinfo(lua, ">S", function);
}

bool chunk_read_tag(const lua_Debug *function, ChunkTag *tag) {
    if (function->source[0] != '=') return false;
    size_t start = strlen(function->source) + 1;
    if (start + sizeof tag->identity > function->srclen) return false;

    memcpy(&tag->identity, function->source + start, sizeof tag->identity);
    tag->name = function->source + start + sizeof tag->identity;
    return true;
}

bool chunk_is_users(const lua_Debug *function) {
    ChunkTag tag;
    return chunk_read_tag(function, &tag) || strcmp(function->source, "=" CHUNK_CONSOLE) == 0;
}

bool chunk_is_scenes(const lua_Debug *function) {
    return function->what[0] != 'C' &&
           strncmp(function->source, "=" CHUNK_ENGINE_PREFIX, sizeof CHUNK_ENGINE_PREFIX) != 0;
}

bool chunk_is_scenes_function(lua_State *lua, int index) {
    if (!lua_isfunction(lua, index) || lua_iscfunction(lua, index)) return false;
    lua_Debug function;
    chunk_inspect(lua, index, &function);
    return chunk_is_scenes(&function);
}

int chunk_find_upvalue(lua_State *lua, int function, const char *name) {
    for (int number = 1;; number++) {
        const char *found = lua_getupvalue(lua, function, number);
        if (!found) return 0;
        lua_pop(lua, 1);
        if (strcmp(found, name) == 0) return number;
    }
}
