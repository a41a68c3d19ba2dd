// Tells whose code a function or frame is. Each function of a scene's file carries a tag, hidden
// after a NUL in its source name, that says which function it is and which revision:
//
//     "=" path NUL ChunkIdentity name
//
// program/chunk.c writes the tags.
#pragma once

#include <lua.h>
#include <stdbool.h>
#include <stdint.h>

// How the source names of the engine's own Lua start, after Lua's "=".
#define CHUNK_ENGINE_PREFIX "[orrery]/"
#define CHUNK_CONSOLE "console"

typedef struct ChunkIdentity {
    uint64_t own_code; // changes with what the function says, outside the functions within it
    uint64_t revision; // changes with its lines and the layout of its upvalues too
    uint32_t lineage;  // the same through all its edits; above zero
    uint16_t holds_locals, is_definition; // see outline.h
} ChunkIdentity;

typedef struct ChunkTag {
    ChunkIdentity identity;
    const char *name; // empty for an anonymous function
} ChunkTag;

// Fills in "S" for the function at `index`.
void chunk_inspect(lua_State *lua, int index, lua_Debug *function);
// These take a function or frame with "S" filled in. A tag's file is at `source + 1`.
bool chunk_read_tag(const lua_Debug *function, ChunkTag *tag);
// Whether it is from one of the scene's files or the console.
bool chunk_is_users(const lua_Debug *function);
// Whether it is Lua and not the engine's: the above, and whatever the scene gave to `load`.
bool chunk_is_scenes(const lua_Debug *function);
bool chunk_is_scenes_function(lua_State *lua, int index);
// The number of the upvalue with that name, or 0.
int chunk_find_upvalue(lua_State *lua, int function, const char *name);
