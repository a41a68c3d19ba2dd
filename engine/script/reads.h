// For how long has a value stayed as it is? Our Lua stamps each table entry and upvalue with the
// epoch in which it last changed (cmake/lua/9-stamps.patch), and the host stamps its own state. An
// expression's value can have changed no later than the newest stamp on what it reads:
//
//     reads_begin(lua, &host);
//     reads_call(lua);                 // or any of the reads_note functions
//     reads_note_contents(lua, -1, depth);
//     Stamp age = reads_end(lua);
//
// Every doubt makes the age smaller. What cannot be accounted for makes it 0, and a stamp that has
// wrapped round is taken for the latest epoch that it could be. Reloads leave no reliable stamps.
#pragma once

#include "script/script.h"

typedef uint16_t Stamp;

// Sets the epoch that changes are stamped with from now on. A new state's is 0.
void reads_set_epoch(lua_State *lua, Stamp epoch);
// Names the metatable, on top, of immutable userdata that are told apart only by their bytes, so
// that to replace one by its like is no change. Its metamethods and methods must be pure.
void reads_set_value_type(lua_State *lua);

// Each notes what the host would read, or else calls reads_note_unknown. They take absolute indices
// and may leave values on the stack.
typedef struct ReadsHost {
    // For `owner[key]`, where a C function or a userdata answers.
    void (*note_member)(lua_State *lua, int owner, int key);
    // For the fingerprint of a userdata.
    void (*note_object)(lua_State *lua, int index);
    // This one only tells whether a C function is a method of the value type.
    bool (*is_value_method)(lua_State *lua, int function);
} ReadsHost;

// These two go within one script_call_aside. The age is in epochs, and 0 for the present one.
void reads_begin(lua_State *lua, const ReadsHost *host);
Stamp reads_end(lua_State *lua);

// Replaces the Lua function on top by its result, or by nil if it fails. It is stopped before it
// can change anything.
void reads_call(lua_State *lua);

// The rest do nothing unless a reading has begun.

void reads_note_stamp(lua_State *lua, Stamp stamp);
void reads_note_unknown(lua_State *lua);
void reads_note_upvalue(lua_State *lua, int function, int number);
// `owner[key]`, with any __index. A Lua function there is not run.
void reads_note_index(lua_State *lua, int owner, int key);
// A table's own entry. Returns whether it has one.
bool reads_note_entry(lua_State *lua, int table, int key);
// Which keys a table has.
void reads_note_keys(lua_State *lua, int table);
// All that script_fingerprint_with_code looks at.
void reads_note_contents(lua_State *lua, int index, int depth);
