// The order of keys in `pairs` and `next`: numbers ascending, strings bytewise, false, true, then
// objects by serial. Lua's own order follows hashes and addresses.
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

struct TValue;

OrderKey order_key(lua_State *lua, int index);
void order_read_key(const struct TValue *value, OrderKey *key);
int order_compare(const OrderKey *a, const OrderKey *b);

// Forgets all sorted keys, as a change of serials requires. Traversals find their place again.
void order_forget(lua_State *lua);
