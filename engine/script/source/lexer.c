// The lexer. It runs on text that may not compile, so an unfinished string or comment ends at the
// end of the source. `c | 0x20` is an ASCII letter in lower case.
#include "script/lexer.h"

static bool is_digit(char c) {
    return c >= '0' && c <= '9';
}

static bool is_word_character(char c) {
    return is_digit(c) || c == '_' || ((c | 0x20) >= 'a' && (c | 0x20) <= 'z');
}

static bool is_newline(char c) {
    return c == '\n' || c == '\r';
}

static bool is_keyword(const char *text, size_t size) {
    static const char keywords[][9] = {"and",   "break", "do",       "else", "elseif", "end",
                                       "false", "for",   "function", "goto", "if",     "in",
                                       "local", "nil",   "not",      "or",   "repeat", "return",
                                       "then",  "true",  "until",    "while"};

    if (size >= sizeof keywords[0]) return false;
    for (size_t i = 0; i < COUNT_OF(keywords); i++)
        if (keywords[i][0] == text[0] && !keywords[i][size] && memcmp(keywords[i], text, size) == 0)
            return true;
    return false;
}

bool lexer_is_name(const char *text, size_t size) {
    for (size_t i = 0; i < size; i++)
        if (!is_word_character(text[i])) return false;
    return size > 0 && !is_digit(text[0]) && !is_keyword(text, size);
}

// The end of `[==[ ... ]==]`, or NULL if none starts here.
static const char *skip_long_bracket(const char *at, const char *end) {
    if (*at != '[') return NULL;
    size_t level = strspn(at + 1, "=");
    if (at[level + 1] != '[') return NULL;

    for (at += level + 2; at < end; at++)
        if (*at == ']' && strspn(at + 1, "=") == level && at[level + 1] == ']')
            return at + level + 2;
    return end;
}

static const char *skip_comment(const char *at, const char *end) {
    const char *bracket_end = skip_long_bracket(at + 2, end);
    if (bracket_end) return bracket_end;
    while (at < end && !is_newline(*at)) at++;
    return at;
}

static const char *skip_quoted(const char *at, const char *end) {
    char quote = *at++;
    while (at < end && *at != quote) at += *at == '\\' ? 2 : 1;
    return at < end ? at + 1 : end;
}

static const char *skip_number(const char *at) {
    char exponent = at[0] == '0' && (at[1] | 0x20) == 'x' ? 'p' : 'e';
    for (; is_word_character(*at) || *at == '.'; at++)
        if ((*at | 0x20) == exponent && (at[1] == '+' || at[1] == '-')) at++;
    return at;
}

static const char *skip_symbol(const char *at) {
    if (at[0] == '.' && at[1] == '.') return at + (at[2] == '.' ? 3 : 2);
    bool is_doubled = at[0] == at[1] && strchr(":<>/=", at[0]);
    bool is_comparison = at[1] == '=' && strchr("<>~", at[0]);
    return at + (is_doubled || is_comparison ? 2 : 1);
}

static Token read_token(const char *at, const char *end) {
    Token token = {.text = at, .kind = TOKEN_LITERAL};
    const char *after = skip_long_bracket(at, end);
    if (*at == '"' || *at == '\'') {
        after = skip_quoted(at, end);
    } else if (is_digit(*at) || (*at == '.' && is_digit(at[1]))) {
        after = skip_number(at);
    } else if (is_word_character(*at)) {
        for (after = at; is_word_character(*after);) after++;
        token.kind = is_keyword(at, (size_t)(after - at)) ? TOKEN_KEYWORD : TOKEN_NAME;
    } else if (!after) {
        after = skip_symbol(at);
        token.kind = TOKEN_SYMBOL;
    }

    token.size = (size_t)(after - at);
    return token;
}

// As Lua counts them: "\r\n" and "\n\r" are one.
static int count_newlines(const char *at, const char *end) {
    int count = 0;
    for (; at < end; at++) {
        if (!is_newline(*at)) continue;
        count++;
        if (is_newline(at[1]) && at[1] != at[0]) at++;
    }
    return count;
}

void lexer_scan(Tokens *tokens, const char *source, size_t size) {
    const char *end = source + size;
    const char *counted = source; // the newlines before this are in `line`
    int line = 1;
    tokens->count = 0;

    for (const char *at = source; at < end;) {
        if (*at == ' ' || (*at >= '\t' && *at <= '\r')) {
            at++;
        } else if (at[0] == '-' && at[1] == '-') {
            at = skip_comment(at, end);
        } else {
            Token token = read_token(at, end);
            line += count_newlines(counted, at);
            token.line = line;
            *ARRAY_PUSH(*tokens) = token;
            counted = at;
            at += token.size;
        }
    }

    // The empty symbol beyond the count.
    *ARRAY_PUSH(*tokens) = (Token){.text = end, .kind = TOKEN_SYMBOL, .line = line};
    tokens->count--;
}

bool lexer_is_defined_at(const Token *tokens, size_t at) {
    if (token_is(&tokens[at + 1], "=")) return true;

    // Go back over `a.b:` before a name that is called, or over `a, b,` before any other.
    size_t first = at;
    bool is_called = token_is(&tokens[at + 1], "(");
    while (first >= 2 && tokens[first - 2].kind == TOKEN_NAME &&
           (is_called ? token_is_selector(&tokens[first - 1]) : token_is(&tokens[first - 1], ",")))
        first -= 2;
    return first > 0 && token_is(&tokens[first - 1], is_called ? "function" : "local");
}
