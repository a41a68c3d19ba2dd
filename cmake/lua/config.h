// Orrery's settings for Lua. lua.h includes this, as LUA_USER_H.
#pragma once

// Lua seeds its string hashes with addresses and the time. The hashes decide when a table grows,
// and so what `#` says of a list with holes.
#define luai_makeseed(L) 0u

// `^` gives the same bits everywhere, which the C library's pow does not.
#if defined(LUA_CORE)
#include "base/math/maths.h"
#define luai_numpow(L, a, b) ((void)L, (b) == 2 ? (a) * (a) : maths_pow(a, b))
#endif

// A test file may require the libraries that the system has installed.
#if defined(LUA_USE_POSIX)
#undef LUA_PATH_DEFAULT
#define LUA_PATH_DEFAULT                                                                           \
    LUA_LDIR "?.lua;" LUA_LDIR "?/init.lua;" LUA_CDIR "?.lua;" LUA_CDIR "?/init.lua;"              \
             "/usr/share/lua/5.4/?.lua;/usr/share/lua/5.4/?/init.lua;./?.lua;./?/init.lua"
#endif
