// Orrery's settings for Lua on Windows, which lua.h includes in place of config.h.
#pragma once

#include "config.h"

#include <math.h>
#include <stdio.h>
#include <string.h>

// MinGW prints no sign for a NaN. An infinity has its sign, and as many letters.
static inline int lua_format_float(char *text, size_t size, const char *format, double n) {
    int length = snprintf(text, size, format, n == n ? n : copysign(INFINITY, n));
    char *word = n == n ? NULL : strpbrk(text, "iI");
    if (word) memcpy(word, *word == 'i' ? "nan" : "NAN", 3);
    return length;
}

#undef l_sprintf
#define l_sprintf(text, size, format, value)                                                       \
    _Generic(value, double : lua_format_float, default : snprintf)(text, size, format, value)

// Lua takes Windows for C89, and would use its own, poorer, hexadecimal floats. MinGW has C99's.
#define lua_number2strx(L, text, size, format, n) ((void)L, l_sprintf(text, size, format, n))
#define lua_strx2number(text, end) strtod(text, end)

// A yield is a longjmp. Given a frame, as by default, Windows unwinds the stack to it one call at a
// time, which makes a yield ten times as slow. Given none, it only restores the registers.
#if defined(ldo_c)
#include <setjmp.h>
#define LUAI_THROW(L, c) longjmp((c)->b, 1)
#define LUAI_TRY(L, c, action)                                                                     \
    if (_setjmp((c)->b, NULL) == 0) {                                                              \
        action                                                                                     \
    }
#define luai_jmpbuf jmp_buf
#endif

// For os.tmpname in tests. The C library's tmpnam names a file at the top of the drive, where a
// user may not write.
#define LUA_TMPNAMBUFSIZE 1024
#define lua_tmpnam(path, error)                                                                    \
    {                                                                                              \
        char *name = _tempnam(NULL, "lua");                                                        \
        (error) = !name || snprintf(path, LUA_TMPNAMBUFSIZE, "%s", name) >= LUA_TMPNAMBUFSIZE;     \
        free(name);                                                                                \
    }
