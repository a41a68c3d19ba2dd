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

// An operation with no answer, such as 0/0, gives a NaN whose sign depends on the CPU, and tostring
// and string.pack show it. Other CPUs follow x86-64: a NaN operand is passed on, and a new NaN is
// negative.
#if defined(LUA_CORE) && !defined(__x86_64__)
#define luai_numadd(L, a, b) maths_portable_nan((a) + (b), a, b)
#define luai_numsub(L, a, b) maths_portable_nan((a) - (b), a, b)
#define luai_nummul(L, a, b) maths_portable_nan((a) * (b), a, b)
#define luai_numdiv(L, a, b) maths_portable_nan((a) / (b), a, b)
#define luai_numunm(L, a) (-(a))
#define luai_numeq(a, b) ((a) == (b))
#define luai_numlt(a, b) ((a) < (b))
#define luai_numle(a, b) ((a) <= (b))
#define luai_numgt(a, b) ((a) > (b))
#define luai_numge(a, b) ((a) >= (b))
#define luai_numisnan(a) ((a) != (a))
#endif
#if defined(LUA_CORE)
#define luai_nummod(L, a, b, m)                                                                    \
    {                                                                                              \
        (m) = maths_portable_nan(fmod(a, b), a, b);                                                \
        if ((m) > 0 ? (b) < 0 : (m) < 0 && (b) > 0) (m) += (b);                                    \
    }
#endif

// Some C libraries print no sign for a NaN.
#undef lua_number2str
#define lua_number2str(text, size, n)                                                              \
    ((n) == (n) ? snprintf(text, size, LUA_NUMBER_FMT, n)                                          \
                : snprintf(text, size, __builtin_signbit(n) ? "-nan" : "nan"))
