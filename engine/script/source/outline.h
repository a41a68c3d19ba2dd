// The functions of a source file: what each is called, where it stands, and what it says.
#pragma once

#include "script/lexer.h"

enum { OUTLINE_NAME_SIZE = 64, OUTLINE_SIGNATURE_WORDS = 8 };

// The parameter that marks the function which chunk.c adds to reach a file's top-level locals.
#define OUTLINE_LOCALS_MARK "_orrery_locals"

typedef struct OutlineFunction {
    char name[OUTLINE_NAME_SIZE]; // "Ball.hit", or empty for an anonymous one
    int line;
    int parent, first_child, next_sibling; // 0 where there is none
    size_t first_token, last_token;        // from its parameters to its `end`
    bool holds_locals;
    bool is_definition; // named by a statement of the top level

    // Hashes, none of which a comment or a line break changes.
    uint64_t code;     // all its tokens
    uint64_t own_code; // those outside the functions within it
    uint64_t words;    // the names in it, without literals and operators
    uint64_t callee;   // the function or table that it is handed to
    uint64_t context;  // its name, or else its callee and the arguments before it
    uint64_t signature[OUTLINE_SIGNATURE_WORDS]; // a bit for each name and literal

    int match; // the same function in the other version of the file, or -1; see lineage.h
} OutlineFunction;

typedef struct SourceOutline {
    Tokens tokens;
    // The file itself, then the others by where they start, which is also their order in bytecode.
    ARRAY(OutlineFunction) functions;
} SourceOutline;

// The source compiles, is followed by a NUL, and outlives the use of the tokens.
void outline_build(SourceOutline *outline, const char *source, size_t size);
void outline_free(SourceOutline *outline);
// How a token changes the depth of blocks: 1, -1 or 0.
int outline_block_step(const Token *token);
// Whether a name is like `_12_`, `_12_0` or `_let_3_`. Fennel makes these by counting, so an edit
// gives them to other things.
bool outline_is_generated(const char *name, size_t size);
