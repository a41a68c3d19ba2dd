// Plain Lua values as bytes: nil, booleans, integers, floats, strings, vecs, colours, and tables of
// those, with their sharing and cycles. It is how values leave one Lua state for another or for
// the disk. docs/formats.md has the encoding.
#pragma once

#include "base/buffer.h"

#include <lua.h>

enum { VALUE_DEPTH_LIMIT = 100, VALUE_SIZE_LIMIT = 64 << 20 };

typedef enum ValueMode {
    VALUE_EXACT,    // anything else is an error that says where in the value it is
    VALUE_DESCRIBE, // a body, wall or joint becomes a table of its fields; the rest, a string
} ValueMode;

// Appends a value of a scene's state to `out`, without running any of the scene's code. Raises.
void value_encode(lua_State *lua, int index, ValueMode mode, Buffer *out);

// Pushes the value at *data and advances past it. If the bytes are damaged, pushes nothing and
// returns false. The state needs value_open first, unless it is a scene's.
bool value_decode(lua_State *lua, const char **data, const char *end);

// Gives a Lua state that is not a scene's the globals `vec` and `color`.
void value_open(lua_State *lua);
