// `string` without addresses, and with searches and repetition that obey the limits.
#include "base/os/search.h"
#include "script/stdlib/pattern.h"
#include "script/stdlib/sandbox.h"
#include "script/vm/state.h"

#include <string.h>

static bool heap_has_room(Heap *heap, size_t size) {
    void *block = heap_alloc(heap, size);
    heap_free(heap, block, size);
    return block != NULL;
}

char *sandbox_reserve(luaL_Buffer *buffer, size_t size) {
    if (size > buffer->size - buffer->n) {
        Heap *heap = script_of(buffer->L)->heap;
        if (size > heap_limit(heap)) script_stop_for_memory(buffer->L);

        // Lua will at least double the buffer.
        size_t wanted = buffer->n + size > 2 * buffer->size ? buffer->n + size : 2 * buffer->size;
        if (!heap_has_room(heap, wanted)) {
            lua_gc(buffer->L, LUA_GCCOLLECT);
            if (!heap_has_room(heap, wanted)) script_stop_for_memory(buffer->L);
        }
    }
    return luaL_prepbuffsize(buffer, size);
}

void sandbox_append(luaL_Buffer *buffer, const char *text, size_t size) {
    memcpy(sandbox_reserve(buffer, size), text, size);
    luaL_addsize(buffer, size);
}

static int string_rep(lua_State *lua) {
    size_t size, separator_size;
    const char *text = luaL_checklstring(lua, 1, &size);
    lua_Integer count = luaL_checkinteger(lua, 2);
    const char *separator = luaL_optlstring(lua, 3, "", &separator_size);

    size_t period = size + separator_size;
    if (count <= 0 || period == 0) {
        lua_pushliteral(lua, "");
        return 1;
    }
    if ((uint64_t)count > heap_limit(script_of(lua)->heap) / period) script_stop_for_memory(lua);

    size_t total = period * (size_t)count;
    luaL_Buffer result;
    luaL_buffinit(lua, &result);
    char *out = sandbox_reserve(&result, total);

    // Write one period, and then double what is there. The last separator is cut off.
    memcpy(out, text, size);
    memcpy(out + size, separator, separator_size);
    for (size_t done = period; done < total; done *= 2) {
        script_poll(lua);
        memcpy(out + done, out, done < total - done ? done : total - done);
    }
    luaL_pushresultsize(&result, total - separator_size);
    return 1;
}

// Turns the arguments of %s and %p into text first, so that the original sees no object.
static int string_format(lua_State *lua) {
    size_t size;
    const char *format = luaL_checklstring(lua, 1, &size);
    int argument = 1;
    int count = lua_gettop(lua);
    for (size_t at = 0; at < size && argument < count; at++) {
        if (format[at] != '%' || format[++at] == '%') continue;
        at += strspn(format + at, "-+ #0123456789.");
        argument++;
        if (format[at] == 's' && lua_type(lua, argument) >= LUA_TTABLE) {
            sandbox_push_text(lua, argument, NULL);
            lua_replace(lua, argument);
        } else if (format[at] == 'p') {
            script_poll(lua);
            sandbox_push_identity(lua, argument);
            lua_replace(lua, argument);

            // Change this %p in the format to %s.
            lua_pushlstring(lua, format, at);
            lua_pushliteral(lua, "s");
            lua_pushlstring(lua, format + at + 1, size - at - 1);
            lua_concat(lua, 3);
            lua_replace(lua, 1);
            format = lua_tostring(lua, 1);
        }
    }
    return sandbox_call_original(lua);
}

// The offset of the optional starting position; beyond `size` if that is past the end.
static size_t start_offset(lua_State *lua, int index, size_t size) {
    lua_Integer position = luaL_optinteger(lua, index, 1);
    lua_Integer length = (lua_Integer)size;
    if (position > 0) return position - 1 > length ? size + 1 : (size_t)(position - 1);
    return position == 0 || position < -length ? 0 : (size_t)(length + position);
}

static bool take_anchor(Matcher *matcher) {
    bool is_anchored = *matcher->pattern == '^';
    matcher->pattern += is_anchored;
    return is_anchored;
}

static bool is_plain(const Matcher *matcher) {
    for (const char *at = matcher->pattern; at < matcher->pattern_end; at++)
        if (*at && strchr("^$*+?.([%-", *at)) return false;
    return true;
}

// Finds the first match from *start on, and returns its end.
static const char *search(Matcher *matcher, const char **start, bool plain) {
    if (plain) {
        size_t size = (size_t)(matcher->pattern_end - matcher->pattern);
        matcher->capture_count = 0;
        *start =
            search_bytes(*start, (size_t)(matcher->subject_end - *start), matcher->pattern, size);
        return *start ? *start + size : NULL;
    }

    for (bool is_anchored = take_anchor(matcher);; ++*start) {
        const char *end = pattern_match(matcher, *start);
        if (end || is_anchored || *start == matcher->subject_end) return end;
    }
}

static int find_or_match(lua_State *lua, bool wants_positions) {
    Matcher matcher;
    pattern_begin(&matcher, lua, 1, 2);
    size_t size = lua_rawlen(lua, 1);
    size_t offset = start_offset(lua, 3, size);
    bool plain = wants_positions && (lua_toboolean(lua, 4) || is_plain(&matcher));
    const char *start = matcher.subject + offset;
    const char *end = offset <= size ? search(&matcher, &start, plain) : NULL;
    if (!end) {
        lua_pushnil(lua);
        return 1;
    }

    if (!wants_positions) return pattern_push_captures(&matcher, start, end);
    lua_pushinteger(lua, start - matcher.subject + 1);
    lua_pushinteger(lua, end - matcher.subject);
    return 2 + (matcher.capture_count ? pattern_push_captures(&matcher, start, end) : 0);
}

static int string_find(lua_State *lua) {
    return find_or_match(lua, true);
}

static int string_match(lua_State *lua) {
    return find_or_match(lua, false);
}

// The upvalues are the subject, the pattern, the offset to go on from, and whether a match ended
// there, in which case an empty one does not count.
static int next_match(lua_State *lua) {
    Matcher matcher;
    pattern_begin(&matcher, lua, lua_upvalueindex(1), lua_upvalueindex(2));
    const char *start = matcher.subject + lua_tointeger(lua, lua_upvalueindex(3));
    const char *previous_end = lua_toboolean(lua, lua_upvalueindex(4)) ? start : NULL;
    for (; start <= matcher.subject_end; start++) {
        const char *end = pattern_match(&matcher, start);
        if (!end || end == previous_end) continue;

        lua_pushinteger(lua, end - matcher.subject);
        lua_replace(lua, lua_upvalueindex(3));
        lua_pushboolean(lua, true);
        lua_replace(lua, lua_upvalueindex(4));
        return pattern_push_captures(&matcher, start, end);
    }
    return 0;
}

static int string_gmatch(lua_State *lua) {
    size_t size;
    luaL_checklstring(lua, 1, &size);
    luaL_checkstring(lua, 2);
    size_t offset = start_offset(lua, 3, size);

    lua_settop(lua, 2);
    lua_pushinteger(lua, (lua_Integer)offset);
    lua_pushboolean(lua, false);
    lua_pushcclosure(lua, next_match, 4);
    return 1;
}

// gsub's stack: subject, pattern, replacement, a value being appended, the buffer
enum { REPLACEMENT = 3, HELD };

// Appends the string or number on top, and pops it.
static void append_top(lua_State *lua, luaL_Buffer *result) {
    size_t size;
    lua_replace(lua, HELD);
    const char *text = lua_tolstring(lua, HELD, &size);
    sandbox_append(result, text, size);
}

static void append_template(Matcher *matcher, luaL_Buffer *result, const char *start,
                            const char *end) {
    lua_State *lua = matcher->lua;
    size_t size;
    const char *text = lua_tolstring(lua, REPLACEMENT, &size);
    const char *text_end = text + size;
    for (;;) {
        const char *escape = memchr(text, '%', (size_t)(text_end - text));
        if (!escape) break;
        script_poll(lua);

        // The text up to the escape, with the first character of a `%%`.
        sandbox_append(result, text, (size_t)(escape - text) + (escape[1] == '%'));
        if (escape[1] == '0') {
            sandbox_append(result, start, (size_t)(end - start));
        } else if (escape[1] >= '1' && escape[1] <= '9') {
            pattern_push_capture(matcher, escape[1] - '1', start, end);
            append_top(lua, result);
        } else if (escape[1] != '%') {
            luaL_error(lua, "invalid use of '%%' in replacement string");
        }
        text = escape + 2;
    }
    sandbox_append(result, text, (size_t)(text_end - text));
}

static void append_replacement(Matcher *matcher, luaL_Buffer *result, const char *start,
                               const char *end) {
    lua_State *lua = matcher->lua;
    if (lua_isfunction(lua, REPLACEMENT)) {
        lua_pushvalue(lua, REPLACEMENT);
        lua_call(lua, pattern_push_captures(matcher, start, end), 1);
    } else if (lua_istable(lua, REPLACEMENT)) {
        pattern_push_capture(matcher, 0, start, end);
        lua_gettable(lua, REPLACEMENT);
    } else {
        append_template(matcher, result, start, end);
        return;
    }

    if (lua_isstring(lua, -1)) {
        append_top(lua, result);
        return;
    }

    // False or nil keeps the match as it is.
    if (lua_toboolean(lua, -1))
        luaL_error(lua, "invalid replacement value (a %s)", luaL_typename(lua, -1));
    lua_pop(lua, 1);
    sandbox_append(result, start, (size_t)(end - start));
}

static int string_gsub(lua_State *lua) {
    Matcher matcher;
    pattern_begin(&matcher, lua, 1, 2);
    lua_Integer limit = luaL_optinteger(lua, 4, LUA_MAXINTEGER);
    bool is_valid = lua_isstring(lua, REPLACEMENT) || lua_isfunction(lua, REPLACEMENT) ||
                    lua_istable(lua, REPLACEMENT);
    luaL_argexpected(lua, is_valid, REPLACEMENT, "string/function/table");

    lua_settop(lua, HELD);
    bool is_anchored = take_anchor(&matcher);
    luaL_Buffer result;
    luaL_buffinit(lua, &result);

    // An empty match straight after another match does not count.
    lua_Integer count = 0;
    const char *copied = matcher.subject;
    for (const char *at = copied; count < limit && at <= matcher.subject_end;) {
        const char *end = pattern_match(&matcher, at);
        if (end && (count == 0 || end != copied)) {
            sandbox_append(&result, copied, (size_t)(at - copied));
            append_replacement(&matcher, &result, at, end);
            copied = end;
            at = end;
            count++;
        } else {
            at++;
        }
        if (is_anchored) break;
    }

    sandbox_append(&result, copied, (size_t)(matcher.subject_end - copied));
    luaL_pushresult(&result);
    lua_pushinteger(lua, count);
    return 2;
}

void sandbox_patch_string(lua_State *lua) {
    static const luaL_Reg replacements[] = {{"find", string_find},     {"match", string_match},
                                            {"gmatch", string_gmatch}, {"gsub", string_gsub},
                                            {"rep", string_rep},       {0}};
    luaL_setfuncs(lua, replacements, 0);
    sandbox_wrap(lua, "format", string_format);
    lua_pushnil(lua);
    lua_setfield(lua, -2, "dump");
}
