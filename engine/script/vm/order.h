// The order of keys in `pairs` and `next`: numbers ascending, strings bytewise, false, true, then
// objects by serial. Lua's own order follows addresses and a random seed.
#pragma once

#include <lua.h>
#include <stdint.h>

// Comparable without the state, for as long as the value lives.
typedef struct OrderKey {
    uint64_t code; // orders keys of one rank; where it ties, the rest decides
    union {
        const char *text;
        lua_Integer integer;
    };
    size_t size;
    uint32_t rank;
    uint32_t position; // free for the caller
} OrderKey;

OrderKey order_key(lua_State *lua, int index);
int order_compare(const OrderKey *a, const OrderKey *b);

// Forgets where each traversal by `next` has got to. They find their place again.
void order_forget(lua_State *lua);
// Sets `pairs` and `next` in the table on top.
void order_open(lua_State *lua);
