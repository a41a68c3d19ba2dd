// Cuts Lua source into tokens, without comments. It reports no errors.
#pragma once

#include "base/buffer.h"

#include <string.h>

typedef enum TokenKind { TOKEN_NAME, TOKEN_KEYWORD, TOKEN_LITERAL, TOKEN_SYMBOL } TokenKind;

typedef struct Token {
    const char *text; // in the source
    size_t size;
    TokenKind kind;
    int line;
    int function; // the innermost around it; outline_build sets this
} Token;

typedef ARRAY(Token) Tokens;

// Replaces `tokens`. The source is followed by a NUL. An empty symbol follows the last token,
// beyond the count, so looking one ahead is safe.
void lexer_scan(Tokens *tokens, const char *source, size_t size);
// Whether the text could be a variable's name.
bool lexer_is_name(const char *text, size_t size);
// Whether the name at tokens[at] is being given a value: `local a, b`, `a = `, `function a.b(`.
bool lexer_is_defined_at(const Token *tokens, size_t at);

static inline bool token_is(const Token *token, const char *text) {
    return token->size == strlen(text) && memcmp(token->text, text, token->size) == 0;
}

static inline bool token_is_selector(const Token *token) {
    return token_is(token, ".") || token_is(token, ":");
}
