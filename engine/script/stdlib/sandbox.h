// The standard library as scenes get it: nothing that reaches outside, nothing that differs from
// run to run, and no loop that the time limit cannot stop.
#pragma once

#include <lauxlib.h>
#include <stdbool.h>

// Fills the state's own globals, which are the engine's, and leaves a copy in SLOT_LIBRARY.
void sandbox_open(lua_State *lua);
// Like luaL_tolstring, with a serial in place of an address.
const char *sandbox_push_text(lua_State *lua, int index, size_t *size);
// Pushes what `%p` prints.
void sandbox_push_identity(lua_State *lua, int index);
// Pops a string, and prints it as a line.
void sandbox_print(lua_State *lua, bool is_warning);
// Makes room for `size` more bytes. Lua's own buffers give up without collecting, or naming a line.
char *sandbox_reserve(luaL_Buffer *buffer, size_t size);
void sandbox_append(luaL_Buffer *buffer, const char *text, size_t size);
// Replaces a function of the table on top. The original is the first upvalue of `wrapper`.
void sandbox_wrap(lua_State *lua, const char *name, lua_CFunction wrapper);
// Runs that original on the current arguments.
int sandbox_call_original(lua_State *lua);

int sandbox_open_debug(lua_State *lua);
int sandbox_open_os(lua_State *lua);
// Fills SLOT_IO.
void sandbox_open_io(lua_State *lua);

// Each of these patches the stock library on top of the stack.
void sandbox_patch_protection(lua_State *lua); // of the base library
void sandbox_patch_coroutine(lua_State *lua);
void sandbox_patch_math(lua_State *lua);
void sandbox_add_numbers(lua_State *lua);
void sandbox_patch_string(lua_State *lua);
void sandbox_patch_table(lua_State *lua);
