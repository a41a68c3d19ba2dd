// An `io` for libraries: it reads the scene's files as `require` does, and writes only to `print`.
//
// The global `io` is nil, as it was in 1.0, and a scene may test for that. But indexing it was an
// error, so `io.open` can be answered without changing a scene that worked. See index_nil.
//
// A file is a table, so it rewinds and is hashed like any other. Its fields are:
//   text      the contents, or what has been written since the last newline; nil once closed
//   position  how many bytes have been read
//   stream    "stdout" or "stderr", for those two
#include "script/internals.h"
#include "script/program/loader.h"
#include "script/stdlib/sandbox.h"

#include <ctype.h>
#include <string.h>

// A longer line is printed in parts, since each write copies what is waiting.
enum { LINE_LIMIT = 4096, NUMBER_LIMIT = 200, FORMAT_LIMIT = 250 };

// The upvalues of every function here.
#define METATABLE lua_upvalueindex(1)
#define STDIN lua_upvalueindex(2)
#define STDOUT lua_upvalueindex(3)
enum { UPVALUE_COUNT = 3 };

typedef struct Reader {
    const char *text;
    size_t size, position;
} Reader;

static bool is_file(lua_State *lua, int index) {
    if (!lua_istable(lua, index) || !lua_getmetatable(lua, index)) return false;
    bool matches = lua_rawequal(lua, -1, METATABLE);
    lua_pop(lua, 1);
    return matches;
}

// Of the file at index 1, which keeps the text alive.
static Reader check_open(lua_State *lua) {
    luaL_argexpected(lua, is_file(lua, 1), 1, "file");
    if (raw_field(lua, 1, "text") != LUA_TSTRING) script_raise(lua, "attempt to use a closed file");
    Reader reader = {0};
    reader.text = lua_tolstring(lua, -1, &reader.size);

    raw_field(lua, 1, "position");
    lua_Unsigned position = (lua_Unsigned)lua_tointeger(lua, -1);
    reader.position = position < reader.size ? (size_t)position : reader.size;
    lua_pop(lua, 2);
    return reader;
}

// Replaces the text on top by a file.
static void make_file(lua_State *lua, int metatable) {
    lua_newtable(lua);
    lua_insert(lua, -2);
    lua_setfield(lua, -2, "text");
    lua_pushvalue(lua, metatable);
    lua_setmetatable(lua, -2);
}

static int fail(lua_State *lua, const char *message) {
    lua_pushnil(lua);
    lua_pushstring(lua, message);
    return 2;
}

// Each of these three pushes what it has read, and returns whether there was anything.
static bool read_bytes(lua_State *lua, Reader *reader, lua_Unsigned count) {
    size_t left = reader->size - reader->position;
    size_t size = count < left ? (size_t)count : left;
    lua_pushlstring(lua, reader->text + reader->position, size);
    reader->position += size;
    return left > 0;
}

static bool read_line(lua_State *lua, Reader *reader, bool keeps_newline) {
    const char *start = reader->text + reader->position;
    const char *end = memchr(start, '\n', reader->size - reader->position);
    if (!end) return read_bytes(lua, reader, reader->size);
    read_bytes(lua, reader, (size_t)(end - start) + keeps_newline);
    reader->position += !keeps_newline;
    return true;
}

// Takes the longest text that is a number.
static bool read_number(lua_State *lua, Reader *reader) {
    while (isspace((unsigned char)reader->text[reader->position])) reader->position++;
    char word[NUMBER_LIMIT + 1];
    snprintf(word, sizeof word, "%.*s", NUMBER_LIMIT, reader->text + reader->position);

    for (size_t size = strspn(word, "+-.0123456789abcdefABCDEFxXpP"); size > 0; size--) {
        word[size] = '\0';
        if (!lua_stringtonumber(lua, word)) continue;
        reader->position += size;
        return true;
    }
    lua_pushnil(lua);
    return false;
}

static bool read_format(lua_State *lua, Reader *reader, int index) {
    if (lua_type(lua, index) == LUA_TNUMBER)
        return read_bytes(lua, reader, (lua_Unsigned)luaL_checkinteger(lua, index));

    const char *format = luaL_checkstring(lua, index);
    switch (format[*format == '*']) {
    case 'n': return read_number(lua, reader);
    case 'l': return read_line(lua, reader, false);
    case 'L': return read_line(lua, reader, true);
    case 'a': read_bytes(lua, reader, reader->size); return true;
    default: return luaL_argerror(lua, index, "invalid format");
    }
}

static int file_read(lua_State *lua) {
    Reader reader = check_open(lua);
    if (lua_gettop(lua) == 1) lua_pushliteral(lua, "l");
    int last = lua_gettop(lua);
    luaL_checkstack(lua, last + LUA_MINSTACK, "too many arguments");

    for (int index = 2; index <= last; index++) {
        if (read_format(lua, &reader, index)) continue;
        lua_pop(lua, 1);
        lua_pushnil(lua);
        break;
    }

    lua_pushinteger(lua, (lua_Integer)reader.position);
    raw_set_field(lua, 1, "position");
    return lua_gettop(lua) - last;
}

// After the usual upvalues come the file and the formats.
static int next_line(lua_State *lua) {
    lua_settop(lua, 0);
    luaL_checkstack(lua, FORMAT_LIMIT + LUA_MINSTACK, NULL);
    for (int i = UPVALUE_COUNT + 1; !lua_isnone(lua, lua_upvalueindex(i)); i++)
        lua_pushvalue(lua, lua_upvalueindex(i));
    return file_read(lua);
}

static int file_lines(lua_State *lua) {
    check_open(lua);
    luaL_argcheck(lua, lua_gettop(lua) <= FORMAT_LIMIT, FORMAT_LIMIT + 1, "too many arguments");
    for (int i = 1; i <= UPVALUE_COUNT; i++) lua_pushvalue(lua, lua_upvalueindex(i));
    lua_rotate(lua, 1, UPVALUE_COUNT);
    lua_pushcclosure(lua, next_line, lua_gettop(lua));
    return 1;
}

static int file_seek(lua_State *lua) {
    static const char *const names[] = {"set", "cur", "end", NULL};
    Reader reader = check_open(lua);
    const size_t origins[] = {0, reader.position, reader.size};
    lua_Integer origin = (lua_Integer)origins[luaL_checkoption(lua, 2, "cur", names)];
    lua_Integer offset = luaL_optinteger(lua, 3, 0);
    if (offset < -origin || offset > LUA_MAXINTEGER - origin) return fail(lua, "Invalid argument");

    lua_pushinteger(lua, origin + offset);
    lua_pushvalue(lua, -1);
    raw_set_field(lua, 1, "position");
    return 1;
}

// Prints the whole lines of the text on top, or all of it. The rest waits in the stream at index 1.
static int print_lines(lua_State *lua, bool prints_all) {
    Reader reader = {0};
    reader.text = lua_tolstring(lua, -1, &reader.size);
    bool is_warning =
        raw_field(lua, 1, "stream") == LUA_TSTRING && strcmp(lua_tostring(lua, -1), "stderr") == 0;

    for (size_t left = reader.size; left > 0; left = reader.size - reader.position) {
        bool is_whole = memchr(reader.text + reader.position, '\n', left);
        if (!is_whole && !prints_all && left < LINE_LIMIT) break;
        read_line(lua, &reader, false);
        sandbox_print(lua, is_warning);
    }

    read_bytes(lua, &reader, reader.size);
    raw_set_field(lua, 1, "text");
    lua_settop(lua, 1);
    return 1;
}

static int file_write(lua_State *lua) {
    check_open(lua);
    if (!raw_has_field(lua, 1, "stream")) return fail(lua, "the file is open only for reading");
    for (int index = 2; index <= lua_gettop(lua); index++) luaL_checkstring(lua, index);

    raw_field(lua, 1, "text");
    lua_insert(lua, 2);
    lua_concat(lua, lua_gettop(lua) - 1);
    return print_lines(lua, false);
}

static int file_flush(lua_State *lua) {
    check_open(lua);
    lua_settop(lua, 1);
    if (!raw_has_field(lua, 1, "stream")) return 1;
    raw_field(lua, 1, "text");
    return print_lines(lua, true);
}

static int file_setvbuf(lua_State *lua) {
    check_open(lua);
    lua_pushboolean(lua, true);
    return 1;
}

// As __close, which a closed file does not mind.
static int release(lua_State *lua) {
    luaL_argexpected(lua, is_file(lua, 1), 1, "file");
    if (raw_has_field(lua, 1, "stream") || lua_rawequal(lua, 1, STDIN))
        return fail(lua, "cannot close standard file");
    lua_pushnil(lua);
    raw_set_field(lua, 1, "text");
    lua_pushboolean(lua, true);
    return 1;
}

static int file_close(lua_State *lua) {
    check_open(lua);
    return release(lua);
}

static int io_open(lua_State *lua) {
    const char *path = luaL_checkstring(lua, 1);
    const char *mode = luaL_optstring(lua, 2, "r");
    if (strcmp(mode, "r") != 0 && strcmp(mode, "rb") != 0)
        return fail(lua, lua_pushfstring(lua, "%s: scenes cannot write files; use storage", path));

    Failure failure;
    if (!loader_push_text(lua, path, &failure)) return fail(lua, failure.message);
    make_file(lua, METATABLE);
    return 1;
}

static int io_lines(lua_State *lua) {
    if (lua_isnone(lua, 1)) lua_pushnil(lua);
    if (lua_isnil(lua, 1)) {
        lua_pushvalue(lua, STDIN);
    } else {
        Failure failure;
        if (!loader_push_text(lua, luaL_checkstring(lua, 1), &failure))
            script_raise(lua, "%s", failure.message);
        make_file(lua, METATABLE);
    }
    lua_replace(lua, 1);
    return file_lines(lua);
}

static int io_type(lua_State *lua) {
    luaL_checkany(lua, 1);
    if (!is_file(lua, 1))
        lua_pushnil(lua);
    else
        lua_pushstring(lua, raw_has_field(lua, 1, "text") ? "file" : "closed file");
    return 1;
}

static int call_on(lua_State *lua, int file, lua_CFunction method) {
    lua_pushvalue(lua, file);
    lua_insert(lua, 1);
    return method(lua);
}

static int io_read(lua_State *lua) {
    return call_on(lua, STDIN, file_read);
}

static int io_write(lua_State *lua) {
    return call_on(lua, STDOUT, file_write);
}

static int io_flush(lua_State *lua) {
    return call_on(lua, STDOUT, file_flush);
}

// Lua's `indexnil`. It goes by the name, since libraries begin with `local io = io` or use `_G.io`.
static int index_nil(lua_State *lua, const char *name, const TValue *key, StkId result) {
    if (strcmp(name, "io") != 0) return false;

    const TValue *io = luaH_getint(hvalue(&G(lua)->l_registry), vm_of(lua)->slots[SLOT_IO]);
    const TValue *member = table_peek(hvalue(io), key);
    if (isempty(member)) return false;
    setobj2s(lua, result, member);
    return true;
}

void sandbox_open_io(lua_State *lua) {
    static const char *const streams[] = {"stdin", "stdout", "stderr"};
    static const luaL_Reg methods[] = {
        {"read", file_read},   {"lines", file_lines},     {"seek", file_seek},
        {"write", file_write}, {"flush", file_flush},     {"close", file_close},
        {"__close", release},  {"setvbuf", file_setvbuf}, {0}};
    static const luaL_Reg functions[] = {
        {"open", io_open},   {"lines", io_lines}, {"type", io_type},     {"read", io_read},
        {"write", io_write}, {"flush", io_flush}, {"close", file_close}, {0}};

    // Stack: io, metatable, the streams
    int io = raw_push_table(lua);
    int metatable = raw_push_table(lua);
    table_set_text(lua, "__name", "FILE*");
    lua_pushvalue(lua, metatable);
    lua_setfield(lua, metatable, "__index");
    for (size_t i = 0; i < COUNT_OF(streams); i++) {
        lua_pushliteral(lua, "");
        make_file(lua, metatable);
        if (i > 0) table_set_text(lua, "stream", streams[i]);
        lua_pushvalue(lua, -1);
        lua_setfield(lua, io, streams[i]);
    }

    for (int table = io; table <= metatable; table++) {
        lua_pushvalue(lua, table);
        for (int i = 0; i < UPVALUE_COUNT; i++) lua_pushvalue(lua, metatable + i);
        luaL_setfuncs(lua, table == io ? functions : methods, UPVALUE_COUNT);
    }
    lua_settop(lua, io);
    slot_set(lua, SLOT_IO);
    G(lua)->indexnil = index_nil;
}
