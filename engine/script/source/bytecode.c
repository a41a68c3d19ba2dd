// Walks the output of lua_dump, whose format is that of Lua 5.4's ldump.c.
#include "script/source/bytecode.h"

#include <assert.h>
#include <lua.h>

enum {
    // Signature, version, format, check bytes, three sizes, two sample numbers, upvalue count.
    HEADER_SIZE = 4 + 1 + 1 + 6 + 3 + sizeof(lua_Integer) + sizeof(lua_Number) + 1,
    INSTRUCTION_SIZE = 4,
    CONSTANT_INTEGER = LUA_TNUMBER,
    CONSTANT_FLOAT = LUA_TNUMBER | 16,
    TYPE_MASK = 15,
    LAST_DIGIT = 0x80, // counts are written in base 128, the most significant digit first
};

typedef struct DumpReader {
    const unsigned char *dump;
    size_t at;
    BytecodeFunctions *functions;
} DumpReader;

static size_t read_count(DumpReader *reader) {
    size_t count = 0;
    for (unsigned digit = 0; !(digit & LAST_DIGIT);) {
        digit = reader->dump[reader->at++];
        count = count * 128 + digit % 128;
    }
    return count;
}

static size_t skip_array(DumpReader *reader, size_t item_size) {
    size_t count = read_count(reader);
    reader->at += count * item_size;
    return count;
}

// The count is one more than the size, or 0 for no string.
static void skip_string(DumpReader *reader) {
    size_t count = read_count(reader);
    if (count) reader->at += count - 1;
}

static void skip_counts(DumpReader *reader, size_t how_many) {
    while (how_many--) read_count(reader);
}

static void skip_constants(DumpReader *reader) {
    for (size_t left = read_count(reader); left > 0; left--) {
        int type = reader->dump[reader->at++];
        if (type == CONSTANT_INTEGER) reader->at += sizeof(lua_Integer);
        if (type == CONSTANT_FLOAT) reader->at += sizeof(lua_Number);
        if ((type & TYPE_MASK) == LUA_TSTRING) skip_string(reader);
    }
}

static void skip_debug_information(DumpReader *reader) {
    skip_array(reader, 1);                       // line steps
    skip_counts(reader, 2 * read_count(reader)); // absolute lines
    for (size_t locals = read_count(reader); locals > 0; locals--) {
        skip_string(reader);
        skip_counts(reader, 2);
    }
    for (size_t upvalues = read_count(reader); upvalues > 0; upvalues--) skip_string(reader);
}

static void read_function(DumpReader *reader, int parent) {
    int index = (int)reader->functions->count;
    BytecodeFunction function = {.start = reader->at, .parent = parent};
    *ARRAY_PUSH(*reader->functions) = function; // its place, ahead of its children

    skip_string(reader); // source name
    function.body = reader->at;
    skip_counts(reader, 2); // first and last line
    reader->at += 3;        // parameter count, vararg flag, stack size
    skip_array(reader, INSTRUCTION_SIZE);
    skip_constants(reader);
    function.upvalue_count = (int)skip_array(reader, BYTECODE_UPVALUE_SIZE);
    function.upvalues = reader->at - (size_t)function.upvalue_count * BYTECODE_UPVALUE_SIZE;

    for (size_t children = read_count(reader); children > 0; children--)
        read_function(reader, index);
    skip_debug_information(reader);

    function.end = reader->at;
    reader->functions->items[index] = function;
}

void bytecode_read(BytecodeFunctions *functions, const char *dump) {
    assert(dump[4] == 0x54 && dump[5] == 0);
    functions->count = 0;
    DumpReader reader = {
        .dump = (const unsigned char *)dump, .at = HEADER_SIZE, .functions = functions};
    read_function(&reader, 0);
}

static void write_count(Buffer *dump, size_t count, unsigned mark) {
    if (count >= 128) write_count(dump, count / 128, 0);
    *(unsigned char *)buffer_extend(dump, 1) = (unsigned char)(count % 128 | mark);
}

void bytecode_write_string(Buffer *dump, const char *text, size_t size) {
    write_count(dump, size + 1, LAST_DIGIT);
    buffer_append(dump, text, size);
}
