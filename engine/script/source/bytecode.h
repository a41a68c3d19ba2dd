// Finds its way around what lua_dump writes, which is one format throughout Lua 5.4.
// It trusts its input: scenes cannot supply bytecode.
#pragma once

#include "base/buffer.h"

// Offsets into the dump.
typedef struct BytecodeFunction {
    size_t start;    // at its source name
    size_t body;     // just after that
    size_t upvalues; // BYTECODE_UPVALUE_SIZE bytes each
    size_t end;
    int upvalue_count;
    int parent;
} BytecodeFunction;

typedef ARRAY(BytecodeFunction) BytecodeFunctions;

// An upvalue is: whether it is a local of the parent, its number there, and its attribute.
enum { BYTECODE_UPVALUE_SIZE = 3 };

// Replaces `functions` with the main function and all within it, each before its children.
void bytecode_read(BytecodeFunctions *functions, const char *dump);
// Appends a string in the form of a dump's.
void bytecode_write_string(Buffer *dump, const char *text, size_t size);
