// Values as text for people. It also runs when memory has just run out, so it only reads.
#include "script/inspect.h"
#include "script/lexer.h"
#include "script/vm/raw.h"
#include "script/vm/state.h"
#include "script/vm/tag.h"

#include <string.h>

enum { SCANNED_KEYS = 2000, DEPTH_LIMIT = 16, STACK_PER_LEVEL = 12 };

typedef struct Description {
    lua_State *lua;
    Buffer *text;
    size_t end; // the size of `text` at which to stop
    const void *open_tables[DEPTH_LIMIT];
    int depth, depth_limit;
} Description;

static void describe(Description *description, int index);

static bool is_full(const Description *description) {
    return description->text->size >= description->end;
}

static void describe_number(Description *description, int index) {
    Buffer *text = description->text;
    if (lua_isinteger(description->lua, index)) {
        buffer_printf(text, "%lld", (long long)lua_tointeger(description->lua, index));
        return;
    }

    // As Lua does, add ".0" unless there is a point or an exponent, or it is inf or nan.
    size_t start = text->size;
    buffer_printf(text, "%.14g", lua_tonumber(description->lua, index));
    if (!strpbrk(text->data + start, ".eni")) buffer_append_text(text, ".0");
}

static void describe_string(Description *description, int index) {
    Buffer *text = description->text;
    size_t size;
    size_t at = 0;
    const char *string = lua_tolstring(description->lua, index, &size);
    buffer_append_text(text, "\"");

    // Once the text is full, finish the UTF-8 character, which takes at most three more bytes.
    for (int overrun = 0; at < size; at++) {
        unsigned char byte = (unsigned char)string[at];
        bool continues_character = (byte & 0xC0) == 0x80;
        if (is_full(description) && (!continues_character || ++overrun > 3)) break;

        if (byte == '"' || byte == '\\' || byte == '\n')
            buffer_printf(text, "\\%c", byte == '\n' ? 'n' : byte);
        else if (byte < ' ')
            buffer_printf(text, "\\%03d", byte);
        else
            buffer_append(text, &byte, 1);
    }
    buffer_append_text(text, at < size ? "\"..." : "\"");
}

static void describe_function(Description *description, int index) {
    lua_Debug function;
    chunk_inspect(description->lua, index, &function);
    ChunkTag tag;
    if (!chunk_read_tag(&function, &tag))
        buffer_append_text(description->text, "function");
    else
        buffer_printf(description->text, "function %s%s(%s:%d)", tag.name, tag.name[0] ? " " : "",
                      function.source + 1, function.linedefined);
}

// Replaces the key on top, or nil, by the next one beyond the sequence part.
static bool advance_key(lua_State *lua, int table, lua_Integer length) {
    int current = lua_gettop(lua);
    bool is_first = lua_isnil(lua, current);
    OrderKey previous = is_first ? (OrderKey){0} : order_key(lua, current);

    // Sorting would need memory, so scan for the smallest key above the previous one.
    OrderKey best = {0};
    bool found = false;
    lua_pushnil(lua);
    for (lua_Integer scanned = -length; scanned < SCANNED_KEYS && lua_next(lua, table); scanned++) {
        lua_pop(lua, 1);
        if (is_item_key(lua, -1, length)) continue;

        OrderKey key = order_key(lua, -1);
        if (!is_first && order_compare(&key, &previous) <= 0) continue;
        if (found && order_compare(&key, &best) >= 0) continue;
        best = key;
        found = true;
        lua_copy(lua, -1, current);
    }

    lua_settop(lua, current);
    return found;
}

static void describe_key(Description *description, int key) {
    lua_State *lua = description->lua;
    if (lua_type(lua, key) == LUA_TSTRING &&
        lexer_is_name(lua_tostring(lua, key), lua_rawlen(lua, key))) {
        buffer_printf(description->text, "%.60s = ", lua_tostring(lua, key));
        return;
    }
    buffer_append_text(description->text, "[");
    describe(description, key);
    buffer_append_text(description->text, "] = ");
}

// Starts an entry, or marks that the rest is left out.
static bool separate(Description *description, bool is_first) {
    buffer_append_text(description->text, is_first ? " " : ", ");
    if (!is_full(description)) return true;
    buffer_append_text(description->text, "...");
    return false;
}

static void describe_entries(Description *description, int table) {
    lua_State *lua = description->lua;
    int top = lua_gettop(lua);
    lua_Integer length = 0;
    for (; lua_rawgeti(lua, table, length + 1) != LUA_TNIL; length++, lua_pop(lua, 1)) {
        if (!separate(description, length == 0)) return;
        describe(description, top + 1);
    }

    // The nil that ended the items is on top, as the key to start from.
    for (bool is_first = length == 0; advance_key(lua, table, length); is_first = false) {
        if (!separate(description, is_first)) return;
        describe_key(description, top + 1);
        raw_get(lua, table, top + 1);
        describe(description, top + 2);
        lua_pop(lua, 1);
    }
}

static void describe_table(Description *description, int table) {
    lua_State *lua = description->lua;
    bool can_open = description->depth < description->depth_limit;
    for (int i = 0; i < description->depth; i++)
        if (description->open_tables[i] == lua_topointer(lua, table)) can_open = false;

    lua_pushnil(lua);
    bool is_empty = !lua_next(lua, table);
    if (is_empty || !can_open) {
        buffer_append_text(description->text, is_empty ? "{}" : "{...}");
        return;
    }

    description->open_tables[description->depth++] = lua_topointer(lua, table);
    buffer_append_text(description->text, "{");
    describe_entries(description, table);
    buffer_append_text(description->text, " }");
    description->depth--;
}

static void describe(Description *description, int index) {
    lua_State *lua = description->lua;
    Buffer *text = description->text;
    const ScriptHost *host = &script_of(lua)->host;
    int top = lua_gettop(lua);
    if (!lua_checkstack(lua, STACK_PER_LEVEL)) {
        buffer_append_text(text, "...");
        return;
    }

    switch (lua_type(lua, index)) {
    case LUA_TBOOLEAN:
        buffer_append_text(text, lua_toboolean(lua, index) ? "true" : "false");
        break;
    case LUA_TNUMBER: describe_number(description, index); break;
    case LUA_TSTRING: describe_string(description, index); break;
    case LUA_TTABLE: describe_table(description, index); break;
    case LUA_TFUNCTION: describe_function(description, index); break;
    case LUA_TTHREAD: buffer_append_text(text, "coroutine"); break;
    default:
        if (lua_type(lua, index) != LUA_TUSERDATA || !host->describe ||
            !host->describe(lua, index, text))
            buffer_append_text(text, luaL_typename(lua, index));
    }
    lua_settop(lua, top);
}

void script_describe(lua_State *lua, int index, int depth, size_t size, Buffer *text) {
    Description description = {.lua = lua, .text = text, .end = text->size + size};
    description.depth_limit = depth < DEPTH_LIMIT ? depth : DEPTH_LIMIT;
    describe(&description, lua_absindex(lua, index));
}
