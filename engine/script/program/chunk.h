// Compiles a scene's file so that it can be reloaded later.
//
// Two things are added to what the user wrote. The file returns, before its own results, a function
// whose upvalues are all its top-level locals. And every function gets a tag (vm/tag.h).
#pragma once

#include "script/source/bytecode.h"
#include "script/source/outline.h"
#include "script/vm/tag.h"

#include <lua.h>

typedef struct ChunkFunction {
    ChunkIdentity identity;
    BytecodeFunction place; // in the file's `binary`
    int line;
    uint8_t name_size;
    bool is_edited, is_new; // since the file's last version, and by its own code
} ChunkFunction;

// Pushes a new file table for the text in Script.source, or raises a syntax error. `previous` is
// the index of the file's last version, or of nil. A translation is Lua that a compiler wrote. The
// fields are:
//   hash       of the text as it was read
//   source     the text as it was compiled
//   binary     the tagged bytecode
//   functions  a userdata of ChunkFunction, in the order of its outline
void chunk_compile(lua_State *lua, const char *path, int previous, bool is_translation);
// Pushes a new file table with the same code.
void chunk_push_same(lua_State *lua, int file);
// Pushes the file's main function. Its environment has yet to be set.
void chunk_push_main(lua_State *lua, int file);
const ChunkFunction *chunk_functions(lua_State *lua, int file, size_t *count);
void chunk_function_name(lua_State *lua, int file, size_t function, char name[OUTLINE_NAME_SIZE]);
// The one function that the file's top level defines by that name, or NULL.
const ChunkFunction *chunk_find_definition(lua_State *lua, int file, const char *name);
// Pushes a function that returns a new closure of one of the file's functions each time it is
// called. Every upvalue of such a closure must be joined before use.
void chunk_push_factory(lua_State *lua, int file, size_t function);
// The number, among the file's top-level locals, of the variable that is at the place where an
// upvalue of a function comes from; or 0. A `do` block's local may share a place: compare names.
int chunk_top_level_local(lua_State *lua, int file, size_t function, int upvalue);
