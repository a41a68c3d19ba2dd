// Replacing the values that a function, a userdata or a coroutine holds, for the walks that point
// references at other objects. Indices are absolute.
#pragma once

#include <lua.h>
#include <stdbool.h>

typedef struct Replacer {
    lua_State *lua;
    void *context;
    // May replace the value on top of the stack, and returns whether it did.
    bool (*resolve)(void *context, bool is_upvalue);
    // Or NULL. Called before each frame of a coroutine, with the frame's function on top.
    void (*enter_frame)(void *context, lua_State *thread, lua_Debug *frame);
} Replacer;

void replace_upvalues(const Replacer *replacer, int function);
void replace_user_values(const Replacer *replacer, int userdata);
// Each frame keeps its function. The running thread is left alone.
void replace_in_coroutine(const Replacer *replacer, lua_State *thread);
