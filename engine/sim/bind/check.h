// Arguments from Lua. Each check returns the value or raises an error at the caller's line, in
// which `what` names the argument: "the radius".
#pragma once

#include "base/buffer.h"
#include "base/suggest.h"
#include "script/script.h"

#include <lauxlib.h>
#include <lua.h>

// The largest size of a number that has no tighter limit: coordinates, angles, seconds.
#define CHECK_LIMIT 1e9

// "WHAT must be EXPECTED, not <the value>"
_Noreturn void check_fail_value(lua_State *lua, int index, const char *what, const char *expected);
// "there is no WHAT 'word'; did you mean 'best'?"
_Noreturn void check_fail_unknown(lua_State *lua, const char *what, const Suggestion *suggestion);

double check_range(lua_State *lua, int index, const char *what, double low, double high);
// Any finite number within CHECK_LIMIT; any that is not negative.
double check_number(lua_State *lua, int index, const char *what);
double check_size(lua_State *lua, int index, const char *what);
// `fallback` stands for nil or nothing.
double check_optional(lua_State *lua, int index, const char *what, double low, double high,
                      double fallback);
lua_Integer check_integer(lua_State *lua, int index, const char *what, lua_Integer low,
                          lua_Integer high);
// true, false, or nil for false.
bool check_boolean(lua_State *lua, int index, const char *what);
// A string without NUL bytes.
const char *check_string(lua_State *lua, int index, const char *what);
void check_table(lua_State *lua, int index, const char *what);
void check_function(lua_State *lua, int index, const char *what);
// The index of a string in a list that ends with NULL.
int check_choice(lua_State *lua, int index, const char *what, const char *const *choices);

// Calls `function` with the `arguments` on top of the stack, which it pops. If that raises, pushes
// the error and returns its message, without the file and line. Otherwise returns NULL.
const char *check_attempt(lua_State *lua, lua_CFunction function, int arguments);

// Whether there is a table of options at `index`, rather than nil or nothing. A key that is not
// among `names`, which ends with NULL, is an error.
bool check_options(lua_State *lua, int index, const char *const *names);
// If a table has this key, pushes its value and returns true. Runs no metamethod.
bool check_option(lua_State *lua, int index, const char *name);
// The option's value, or `fallback` when it is absent.
double check_option_range(lua_State *lua, int index, const char *name, double low, double high,
                          double fallback);
bool check_option_boolean(lua_State *lua, int index, const char *name, bool fallback);
