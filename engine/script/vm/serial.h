// Lua's allocator, which numbers tables, closures, userdata and coroutines as they are made.
// The serial stands in for the address wherever a scene could see one.
#pragma once

#include <lua.h>
#include <stdbool.h>
#include <stdint.h>

// Set in the serials of objects that a reload has staged, until it adopts them.
#define SERIAL_STAGED (UINT64_C(1) << 62)

struct TValue;

// A lua_Alloc whose user data is the Vm.
void *serial_allocate(void *context, void *block, size_t old_size, size_t new_size);
static inline uint64_t *serial_of_block(void *block) {
    return (uint64_t *)block - 1;
}
// Where a value's serial is kept; NULL for plain values and C functions without upvalues.
uint64_t *serial_at(lua_State *lua, int index);
uint64_t *serial_of_value(const struct TValue *value);
// 0 for a value that has none.
uint64_t serial_of(lua_State *lua, int index);

// The number that a scene sees for a value, as in tostring, or 0. For the scene's own objects it
// does not depend on how many the engine made at start-up.
uint64_t serial_shown(lua_State *lua, int index);
