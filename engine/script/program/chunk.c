// Compiles a file in three steps: add the function that holds its locals, match its functions with
// those of its last version, and write their tags into the bytecode.
#include "script/program/chunk.h"

#include "base/utf8.h"
#include "script/source/lineage.h"
#include "script/source/syntax_hint.h"
#include "script/vm/state.h"

#include <assert.h>
#include <stdlib.h>

// Blanks a byte order mark and a `#!` line, and refuses what is not UTF-8 text.
static void clean_source(lua_State *lua, const char *path, Buffer *source) {
    buffer_extend(source, 0);
    char *text = source->data;
    if (text[0] == LUA_SIGNATURE[0])
        report_syntax(lua, path, 1,
                      "this file is compiled bytecode; scenes are loaded from source");

    // UTF-16 starts with a byte order mark, or with an ASCII character and so a zero byte.
    if (source->size >= 2) {
        bool has_mark = memcmp(text, "\xFF\xFE", 2) == 0 || memcmp(text, "\xFE\xFF", 2) == 0;
        if (has_mark || !text[0] || !text[1])
            report_syntax(lua, path, 1, "this file is encoded as UTF-16; save it as UTF-8");
    }

    size_t blank = strncmp(text, "\xEF\xBB\xBF", 3) == 0 ? 3 : 0;
    if (text[blank] == '#') blank += strcspn(text + blank, "\r\n");
    memset(text, ' ', blank);
}

static int try_compiling(lua_State *lua, const char *text, size_t size) {
    int status = luaL_loadbufferx(lua, text, size, "=", "t");
    if (status == LUA_ERRMEM) script_stop_for_memory(lua);
    return status;
}

// With an empty source name, the message starts ":line: ".
static void check_syntax(lua_State *lua, const char *path, const Buffer *source) {
    if (try_compiling(lua, source->data, source->size) == LUA_OK) {
        lua_pop(lua, 1);
        return;
    }

    const char *message = lua_tostring(lua, -1);
    char *rest = NULL;
    int line = message[0] == ':' ? (int)strtol(message + 1, &rest, 10) : 0;
    if (line <= 0 || rest[0] != ':') report_syntax(lua, path, 1, "the code is nested too deeply");

    Tokens *tokens = &script_of(lua)->outline.tokens;
    message = syntax_hint(lua, tokens, source->data, source->size, line, rest + 2);
    report_syntax(lua, path, line, message);
}

// A comment in another encoding does no harm, as in old libraries. A string would be shown wrong.
static void check_encoding(lua_State *lua, const char *path, const Buffer *source) {
    if (!utf8_find_invalid(source->data, source->size)) return;
    Tokens *tokens = &script_of(lua)->outline.tokens;
    lexer_scan(tokens, source->data, source->size);
    for (size_t i = 0; i < tokens->count; i++)
        if (utf8_find_invalid(tokens->items[i].text, tokens->items[i].size))
            report_syntax(lua, path, tokens->items[i].line,
                          "this string is in another encoding; save the file as UTF-8");
}

// Lists the names of a `local` statement. A constant would be folded into the code that uses it,
// where no reload or console could reach it; the compiler has already checked that it is one.
static void read_declaration(const Token *token, Buffer *source, Buffer *names,
                             bool is_translation) {
    if (token_is(token + 1, "function")) token++;
    do {
        token++;
        if (!is_translation || !outline_is_generated(token->text, token->size))
            buffer_printf(names, "%.*s, ", (int)token->size, token->text);
        token++;
        if (!token_is(token, "<")) continue;

        // An attribute is three tokens: < const >.
        bool is_constant = token_is(token + 1, "const");
        for (int i = 0; i < 3; i++, token++)
            if (is_constant) memset(source->data + (token->text - source->data), ' ', token->size);
    } while (token_is(token, ","));
}

// Pushes the source with `function(mark) return { each top-level local } end` as its first result.
static void push_instrumented(lua_State *lua, Script *script, bool is_translation) {
    Buffer *source = &script->source;
    Buffer *addition = &script->text;
    Tokens *tokens = &script->outline.tokens;
    lexer_scan(tokens, source->data, source->size);

    // List the locals that are outside any block, and find the file's own `return`.
    buffer_clear(addition);
    buffer_append_text(addition, " function(" OUTLINE_LOCALS_MARK ") return { ");
    const Token *last_return = NULL;
    int depth = 0;
    for (const Token *token = tokens->items; token < tokens->items + tokens->count; token++) {
        if (depth == 0 && token_is(token, "local"))
            read_declaration(token, source, addition, is_translation);
        if (depth == 0 && token_is(token, "return")) last_return = token;
        depth += outline_block_step(token);
    }

    bool returns_values = last_return && last_return[1].size && !token_is(last_return + 1, ";");
    buffer_printf(addition, "_ENV } end%s", returns_values ? ", " : " ");

    // The function goes just after that `return`, or in one that is added at the end.
    size_t split =
        last_return ? (size_t)(last_return->text - source->data) + last_return->size : source->size;
    lua_pushlstring(lua, source->data, split);
    lua_pushfstring(lua, "%s%s", last_return ? "" : "\nreturn", addition->data);
    lua_pushlstring(lua, source->data + split, source->size - split);
    lua_concat(lua, 3);
}

static int append_to_dump(lua_State *lua, const void *data, size_t size, void *dump) {
    (void)lua;
    buffer_append(dump, data, size);
    return 0;
}

// Pops a function into Script.binary, and reads it into Script.layout.
static void dump_function(lua_State *lua, Script *script) {
    buffer_clear(&script->binary);
    lua_dump(lua, append_to_dump, &script->binary, false);
    lua_pop(lua, 1);
    bytecode_read(&script->layout, script->binary.data);
}

// Pushes the source that was compiled.
static void compile_instrumented(lua_State *lua, Script *script, bool is_translation) {
    push_instrumented(lua, script, is_translation);
    if (try_compiling(lua, lua_tostring(lua, -1), lua_rawlen(lua, -1)) != LUA_OK) {
        // A label at the very end allows a `goto` past locals only while nothing follows it. Such
        // a file's locals are still reloaded through the functions that use them.
        lua_pop(lua, 2);
        lua_pushlstring(lua, script->source.data, script->source.size);
        if (try_compiling(lua, script->source.data, script->source.size) != LUA_OK) lua_error(lua);
    }
    dump_function(lua, script);
}

const ChunkFunction *chunk_functions(lua_State *lua, int file, size_t *count) {
    lua_getfield(lua, file, "functions");
    const ChunkFunction *functions = lua_touserdata(lua, -1);
    *count = lua_rawlen(lua, -1) / sizeof *functions;
    lua_pop(lua, 1);
    return functions;
}

// Fills in `functions` from Script.outline. One that is in the last version keeps its lineage.
static void identify(lua_State *lua, int previous, ChunkFunction *functions) {
    Script *script = script_of(lua);
    const ChunkFunction *old_functions = NULL;
    if (!lua_isnil(lua, previous)) {
        size_t count;
        old_functions = chunk_functions(lua, previous, &count);
        lua_getfield(lua, previous, "source");
        outline_build(&script->old_outline, lua_tostring(lua, -1), lua_rawlen(lua, -1));
        lua_pop(lua, 1);
        lineage_match(&script->old_outline, &script->outline);
    }

    for (size_t i = 0; i < script->layout.count; i++) {
        const OutlineFunction *function = &script->outline.functions.items[i];
        const BytecodeFunction *place = &script->layout.items[i];
        bool is_known = old_functions && function->match >= 0;
        const ChunkIdentity *old = is_known ? &old_functions[function->match].identity : NULL;

        Hasher revision = {0};
        hash_bytes(&revision, script->binary.data + place->body, place->end - place->body);
        hash_bytes(&revision, function->name, strlen(function->name));

        functions[i].identity = (ChunkIdentity){
            .own_code = function->own_code,
            .revision = revision.value,
            .lineage = old ? old->lineage : ++vm_of(lua)->next_lineage,
            .holds_locals = function->holds_locals,
            .is_definition = function->is_definition,
        };
        functions[i].name_size = (uint8_t)strlen(function->name);
        functions[i].line = function->line;
        functions[i].is_edited = !old || function->own_code != old->own_code;
        functions[i].is_new = !old;
    }
}

// Pushes Script.binary with a tag for each function's source name, and notes where each now is.
static void push_tagged(lua_State *lua, const char *path, ChunkFunction *functions) {
    Script *script = script_of(lua);
    Buffer *tagged = &script->source;
    Buffer *tag = &script->text;
    buffer_clear(tagged);

    size_t copied = 0;
    for (size_t i = 0; i < script->layout.count; i++) {
        buffer_clear(tag);
        buffer_printf(tag, "=%s%c", path, '\0');
        buffer_append(tag, &functions[i].identity, sizeof functions[i].identity);
        buffer_append_text(tag, script->outline.functions.items[i].name);

        // Copy up to the function's source name, and write the tag in its place.
        buffer_append(tagged, script->binary.data + copied, script->layout.items[i].start - copied);
        bytecode_write_string(tagged, tag->data, tag->size);
        copied = script->layout.items[i].body;
    }
    buffer_append(tagged, script->binary.data + copied, script->binary.size - copied);

    bytecode_read(&script->layout, tagged->data);
    for (size_t i = 0; i < script->layout.count; i++) functions[i].place = script->layout.items[i];
    lua_pushlstring(lua, tagged->data, tagged->size);
}

void chunk_push_same(lua_State *lua, int file) {
    static const char *const fields[] = {"hash", "source", "binary", "functions"};
    file = lua_absindex(lua, file);
    lua_newtable(lua);
    for (size_t i = 0; i < COUNT_OF(fields); i++) {
        lua_getfield(lua, file, fields[i]);
        lua_setfield(lua, -2, fields[i]);
    }
}

void chunk_compile(lua_State *lua, const char *path, int previous, bool is_translation) {
    Script *script = script_of(lua);
    previous = lua_absindex(lua, previous);
    lua_Integer hash = (lua_Integer)hash_of(buffer_text(&script->source), script->source.size);
    if (!lua_isnil(lua, previous)) {
        lua_getfield(lua, previous, "hash");
        bool is_unchanged = lua_tointeger(lua, -1) == hash;
        lua_pop(lua, 1);
        if (is_unchanged) {
            chunk_push_same(lua, previous);
            return;
        }
    }

    clean_source(lua, path, &script->source);
    check_syntax(lua, path, &script->source);
    check_encoding(lua, path, &script->source);

    lua_newtable(lua);
    int file = lua_gettop(lua);
    lua_pushinteger(lua, hash);
    lua_setfield(lua, file, "hash");

    compile_instrumented(lua, script, is_translation);
    outline_build(&script->outline, lua_tostring(lua, -1), lua_rawlen(lua, -1));
    lua_setfield(lua, file, "source");
    assert(script->outline.functions.count == script->layout.count);

    ChunkFunction *functions = lua_newuserdatauv(lua, script->layout.count * sizeof *functions, 0);
    lua_setfield(lua, file, "functions");
    identify(lua, previous, functions);
    push_tagged(lua, path, functions);
    lua_setfield(lua, file, "binary");
}

static void load_binary(lua_State *lua, const char *binary, size_t size) {
    if (luaL_loadbufferx(lua, binary, size, "=", "b") != LUA_OK) lua_error(lua);
}

void chunk_push_main(lua_State *lua, int file) {
    lua_getfield(lua, file, "binary");
    load_binary(lua, lua_tostring(lua, -1), lua_rawlen(lua, -1));
    lua_remove(lua, -2);
}

// The file table keeps the string alive.
static const char *binary_of(lua_State *lua, int file) {
    lua_getfield(lua, file, "binary");
    const char *binary = lua_tostring(lua, -1);
    lua_pop(lua, 1);
    return binary;
}

void chunk_function_name(lua_State *lua, int file, size_t function, char name[OUTLINE_NAME_SIZE]) {
    size_t count;
    const ChunkFunction *wanted = &chunk_functions(lua, file, &count)[function];
    size_t size = wanted->name_size;
    // The name ends the tag, which the function's body follows.
    memcpy(name, binary_of(lua, file) + wanted->place.body - size, size);
    name[size] = '\0';
}

const ChunkFunction *chunk_find_definition(lua_State *lua, int file, const char *name) {
    size_t size = strlen(name);
    size_t count;
    const ChunkFunction *functions = chunk_functions(lua, file, &count);
    const char *binary = binary_of(lua, file);

    const ChunkFunction *found = NULL;
    for (const ChunkFunction *each = functions; each < functions + count; each++) {
        if (!each->identity.is_definition || each->name_size != size ||
            memcmp(binary + each->place.body - size, name, size) != 0)
            continue;
        if (found) return NULL;
        found = each;
    }
    return found;
}

// The factory is a chunk that returns a function, with the wanted one put in that one's place.
void chunk_push_factory(lua_State *lua, int file, size_t function) {
    static const char mould[] = "return function() end";
    Script *script = script_of(lua);
    size_t count;
    BytecodeFunction wanted = chunk_functions(lua, file, &count)[function].place;
    const char *binary = binary_of(lua, file);

    if (try_compiling(lua, mould, sizeof mould - 1) != LUA_OK) lua_error(lua);
    dump_function(lua, script);
    BytecodeFunction hole = script->layout.items[1];

    Buffer *factory = &script->text;
    buffer_clear(factory);
    buffer_append(factory, script->binary.data, hole.start);
    buffer_append(factory, binary + wanted.start, wanted.end - wanted.start);
    buffer_append(factory, script->binary.data + hole.end, script->binary.size - hole.end);

    // All zeros stands for the factory's own first upvalue.
    memset(factory->data + hole.start + (wanted.upvalues - wanted.start), 0,
           (size_t)wanted.upvalue_count * BYTECODE_UPVALUE_SIZE);
    load_binary(lua, factory->data, factory->size);
}

// Two bytes: whether the upvalue is a local of the enclosing function or one of its upvalues, and
// then which.
static const unsigned char *upvalue_origin(const char *binary, const ChunkFunction *function,
                                           int index) {
    return (const unsigned char *)binary + function->place.upvalues +
           (size_t)index * BYTECODE_UPVALUE_SIZE;
}

int chunk_top_level_local(lua_State *lua, int file, size_t function, int upvalue) {
    size_t count;
    const ChunkFunction *functions = chunk_functions(lua, file, &count);
    const char *binary = binary_of(lua, file);

    // Follow the upvalue outwards, to the function that is directly in the top level.
    const ChunkFunction *user = &functions[function];
    const unsigned char *origin = upvalue_origin(binary, user, upvalue - 1);
    while (user->place.parent != 0) {
        bool is_parents_local = origin[0];
        if (is_parents_local) return 0;
        user = &functions[user->place.parent];
        origin = upvalue_origin(binary, user, origin[1]);
    }

    // The function that holds the locals is there too, so the same origin is the same variable.
    const ChunkFunction *holder = functions + count - 1;
    while (holder > functions && !holder->identity.holds_locals) holder--;
    if (holder == functions) return 0;
    for (int i = 0; i < holder->place.upvalue_count; i++)
        if (memcmp(upvalue_origin(binary, holder, i), origin, 2) == 0) return i + 1;
    return 0;
}
