// Lua's patterns (section 6.4.1 of its manual), by backtracking that the time limit can stop. Each
// match_ and skip_ function returns where the subject goes on, or NULL if it does not match.
// Classes are ASCII whatever the locale, and `c | 0x20` is a letter in lower case.
#include "script/stdlib/pattern.h"

#include "script/script.h"

#include <string.h>

enum { CAPTURE_OPEN = -1, CAPTURE_POSITION = -2, DEPTH_LIMIT = 200, POLL_MASK = 255 };

// One character class of the pattern: `a`, `.`, `%d` or `[...]`.
typedef struct PatternItem {
    const char *start, *end;
} PatternItem;

static const char *match_from(Matcher *matcher, const char *at, const char *pattern);

static void count_step(Matcher *matcher) {
    if ((++matcher->steps & POLL_MASK) == 0) script_poll(matcher->lua);
}

static bool is_between(int c, int low, int high) {
    return c >= low && c <= high;
}

static bool escape_matches(int c, int letter) {
    bool is_digit = is_between(c, '0', '9');
    bool is_letter = is_between(c | 0x20, 'a', 'z');
    bool result;
    switch (letter | 0x20) {
    case 'a': result = is_letter; break;
    case 'c': result = c < ' ' || c == 127; break;
    case 'd': result = is_digit; break;
    case 'g': result = is_between(c, '!', '~'); break;
    case 'l': result = is_between(c, 'a', 'z'); break;
    case 'p': result = is_between(c, '!', '~') && !is_letter && !is_digit; break;
    case 's': result = c == ' ' || is_between(c, '\t', '\r'); break;
    case 'u': result = is_between(c, 'A', 'Z'); break;
    case 'w': result = is_letter || is_digit; break;
    case 'x': result = is_digit || is_between(c | 0x20, 'a', 'f'); break;
    case 'z': result = c == 0; break; // from Lua 5.1, and still in JSON libraries
    default: return c == letter;
    }

    // A capital letter means the complement.
    return letter >= 'a' ? result : !result;
}

static bool set_matches(int c, PatternItem set) {
    const unsigned char *at = (const unsigned char *)set.start + 1;
    const unsigned char *close = (const unsigned char *)set.end - 1;
    bool is_negated = *at == '^';
    bool found = false;
    for (at += is_negated; at < close && !found;) {
        if (*at == '%') {
            found = escape_matches(c, at[1]);
            at += 2;
        } else if (at[1] == '-' && at + 2 < close) {
            found = is_between(c, at[0], at[2]);
            at += 3;
        } else {
            found = c == *at++;
        }
    }
    return found != is_negated;
}

static PatternItem read_item(const Matcher *matcher, const char *start) {
    const char *end = matcher->pattern_end;
    const char *at = start + 1;
    if (*start == '%') {
        if (at == end) luaL_error(matcher->lua, "malformed pattern (ends with '%%')");
        return (PatternItem){start, at + 1};
    }
    if (*start != '[') return (PatternItem){start, at};

    // A `]` that comes first in a set, or after a `%`, does not close it.
    if (*at == '^') at++;
    for (const char *first = at; at < end; at += *at == '%' && at + 1 < end ? 2 : 1)
        if (*at == ']' && at > first) return (PatternItem){start, at + 1};
    luaL_error(matcher->lua, "malformed pattern (missing ']')");
    return (PatternItem){start, end};
}

static bool item_matches(Matcher *matcher, const char *at, PatternItem item) {
    if (at >= matcher->subject_end) return false;
    switch (*item.start) {
    case '.': return true;
    case '%': return escape_matches((unsigned char)*at, (unsigned char)item.start[1]);
    case '[': count_step(matcher); return set_matches((unsigned char)*at, item);
    default: return *at == *item.start;
    }
}

static const char *match_longest(Matcher *matcher, const char *at, PatternItem item) {
    ptrdiff_t count = 0;
    while (item_matches(matcher, at + count, item)) count++;

    const char *end = NULL;
    for (; count >= 0 && !end; count--) end = match_from(matcher, at + count, item.end + 1);
    return end;
}

static const char *match_shortest(Matcher *matcher, const char *at, PatternItem item) {
    for (;; at++) {
        const char *end = match_from(matcher, at, item.end + 1);
        if (end || !item_matches(matcher, at, item)) return end;
    }
}

static const char *open_capture(Matcher *matcher, const char *at, const char *pattern) {
    if (matcher->capture_count == PATTERN_CAPTURE_LIMIT)
        luaL_error(matcher->lua, "too many captures");
    bool is_position = *pattern == ')';
    matcher->captures[matcher->capture_count++] =
        (PatternCapture){at, is_position ? CAPTURE_POSITION : CAPTURE_OPEN};

    const char *end = match_from(matcher, at, pattern + is_position);
    if (!end) matcher->capture_count--;
    return end;
}

static const char *close_capture(Matcher *matcher, const char *at, const char *pattern) {
    for (int i = matcher->capture_count - 1; i >= 0; i--) {
        PatternCapture *capture = &matcher->captures[i];
        if (capture->size != CAPTURE_OPEN) continue;
        capture->size = at - capture->start;
        const char *end = match_from(matcher, at, pattern);
        if (!end) capture->size = CAPTURE_OPEN;
        return end;
    }
    luaL_error(matcher->lua, "invalid pattern capture");
    return NULL;
}

// `%bxy`
static const char *skip_balanced(Matcher *matcher, const char *at, const char **pattern) {
    const char *pair = *pattern + 2;
    if (matcher->pattern_end - pair < 2)
        luaL_error(matcher->lua, "malformed pattern (missing arguments to '%%b')");
    *pattern = pair + 2;
    if (at >= matcher->subject_end || *at != pair[0]) return NULL;

    for (size_t open = 1; ++at < matcher->subject_end; count_step(matcher)) {
        if (*at == pair[1] && --open == 0) return at + 1;
        if (*at == pair[0] && *at != pair[1]) open++;
    }
    return NULL;
}

// `%f[set]`
static const char *skip_frontier(Matcher *matcher, const char *at, const char **pattern) {
    if ((*pattern)[2] != '[') luaL_error(matcher->lua, "missing '[' after '%%f' in pattern");
    PatternItem set = read_item(matcher, *pattern + 2);
    *pattern = set.end;

    int before = at > matcher->subject ? (unsigned char)at[-1] : 0;
    return !set_matches(before, set) && set_matches((unsigned char)*at, set) ? at : NULL;
}

// `%1` to `%9`
static const char *skip_repeat_of_capture(Matcher *matcher, const char *at, const char **pattern) {
    int number = (*pattern)[1] - '1';
    *pattern += 2;
    if (number < 0 || number >= matcher->capture_count ||
        matcher->captures[number].size == CAPTURE_OPEN) {
        luaL_error(matcher->lua, "invalid capture index %%%d in pattern", number + 1);
        return NULL;
    }

    PatternCapture capture = matcher->captures[number];
    if (capture.size < 0 || capture.size > matcher->subject_end - at) return NULL;
    return memcmp(at, capture.start, (size_t)capture.size) == 0 ? at + capture.size : NULL;
}

// Matches one item with its repetition. Where that leaves a choice, it matches the whole rest of
// the pattern, and moves *pattern to the end.
static const char *skip_item(Matcher *matcher, const char *at, const char **pattern) {
    PatternItem item = read_item(matcher, *pattern);
    bool matches = item_matches(matcher, at, item);
    char repetition = *item.end;
    if (repetition != '*' && repetition != '+' && repetition != '-' && repetition != '?') {
        *pattern = item.end;
        return matches ? at + 1 : NULL;
    }

    *pattern = item.end + 1;
    if (!matches) return repetition == '+' ? NULL : at;

    const char *end;
    switch (repetition) {
    case '?': end = match_from(matcher, at + 1, item.end + 1); break;
    case '-': end = match_shortest(matcher, at, item); break;
    case '+': end = match_longest(matcher, at + 1, item); break;
    default: end = match_longest(matcher, at, item);
    }

    // If the rest does not match after an optional item, the caller goes on without the item.
    if (!end) return repetition == '?' ? at : NULL;
    *pattern = matcher->pattern_end;
    return end;
}

// Lua's strings end with a NUL, so looking one character ahead is always safe.
static const char *match_items(Matcher *matcher, const char *at, const char *pattern) {
    while (at && pattern < matcher->pattern_end) {
        count_step(matcher);
        if (*pattern == '(') return open_capture(matcher, at, pattern + 1);
        if (*pattern == ')') return close_capture(matcher, at, pattern + 1);
        if (*pattern == '$' && pattern + 1 == matcher->pattern_end)
            return at == matcher->subject_end ? at : NULL;

        int escape = *pattern == '%' ? (unsigned char)pattern[1] : 0;
        if (escape == 'b')
            at = skip_balanced(matcher, at, &pattern);
        else if (escape == 'f')
            at = skip_frontier(matcher, at, &pattern);
        else if (is_between(escape, '0', '9'))
            at = skip_repeat_of_capture(matcher, at, &pattern);
        else
            at = skip_item(matcher, at, &pattern);
    }
    return at;
}

static const char *match_from(Matcher *matcher, const char *at, const char *pattern) {
    if (++matcher->depth > DEPTH_LIMIT) luaL_error(matcher->lua, "pattern too complex");
    const char *end = match_items(matcher, at, pattern);
    matcher->depth--;
    return end;
}

void pattern_begin(Matcher *matcher, lua_State *lua, int subject, int pattern) {
    size_t size;
    matcher->lua = lua;
    matcher->subject = luaL_checklstring(lua, subject, &size);
    matcher->subject_end = matcher->subject + size;
    matcher->pattern = luaL_checklstring(lua, pattern, &size);
    matcher->pattern_end = matcher->pattern + size;
    matcher->steps = 0;
}

const char *pattern_match(Matcher *matcher, const char *start) {
    matcher->depth = 0;
    matcher->capture_count = 0;
    count_step(matcher);
    return match_from(matcher, start, matcher->pattern);
}

void pattern_push_capture(Matcher *matcher, int number, const char *start, const char *end) {
    lua_State *lua = matcher->lua;
    if (number > 0 && number >= matcher->capture_count)
        luaL_error(lua, "invalid capture index %%%d in replacement string", number + 1);

    // A pattern without captures has the whole match as its one.
    PatternCapture capture =
        matcher->capture_count ? matcher->captures[number] : (PatternCapture){start, end - start};
    if (capture.size == CAPTURE_OPEN) luaL_error(lua, "unfinished capture");
    if (capture.size == CAPTURE_POSITION)
        lua_pushinteger(lua, capture.start - matcher->subject + 1);
    else
        lua_pushlstring(lua, capture.start, (size_t)capture.size);
}

int pattern_push_captures(Matcher *matcher, const char *start, const char *end) {
    int count = matcher->capture_count ? matcher->capture_count : 1;
    luaL_checkstack(matcher->lua, count, "too many captures");
    for (int i = 0; i < count; i++) pattern_push_capture(matcher, i, start, end);
    return count;
}
