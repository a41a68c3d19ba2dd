// Lua's patterns. The stock matcher can backtrack for years where no hook reaches it; this one
// obeys the time limit, and ignores the locale.
#pragma once

#include <lua.h>
#include <stddef.h>

enum { PATTERN_CAPTURE_LIMIT = 32 };

typedef struct PatternCapture {
    const char *start;
    ptrdiff_t size; // negative while open, and for a position
} PatternCapture;

typedef struct Matcher {
    lua_State *lua;
    const char *subject, *subject_end;
    const char *pattern, *pattern_end;
    int depth;
    unsigned steps;
    int capture_count;
    PatternCapture captures[PATTERN_CAPTURE_LIMIT];
} Matcher;

// Both stack values are strings, and must outlive the matcher.
void pattern_begin(Matcher *matcher, lua_State *lua, int subject, int pattern);
// Where a match that starts exactly at `start` ends, or NULL. Raises for a malformed pattern.
const char *pattern_match(Matcher *matcher, const char *start);
// Pushes one capture, counted from 0. Without captures, the whole match is the first.
void pattern_push_capture(Matcher *matcher, int number, const char *start, const char *end);
// Pushes every capture, or else the whole match, and returns how many.
int pattern_push_captures(Matcher *matcher, const char *start, const char *end);
