// The lexer. It runs on text that may not compile, so an unfinished string or comment ends at the
// end of the source.
#include "script/lexer.h"

static bool is_digit(char c) {
    return c >= '0' && c <= '9';
}

// Of an ASCII letter, whose two cases differ only in this bit. Nothing else becomes a letter.
static int lower_case(char c) {
    return c | 0x20;
}

static bool is_word_character(char c) {
    bool is_letter = lower_case(c) >= 'a' && lower_case(c) <= 'z';
    return is_letter || is_digit(c) || c == '_';
}

static bool is_newline(char c) {
    return c == '\n' || c == '\r';
}

// The range holds \t, \n, \v, \f and \r.
static bool is_space(char c) {
    return c == ' ' || (c >= '\t' && c <= '\r');
}

static bool is_keyword(const char *text, size_t size) {
    static const char keywords[][9] = {"and",   "break", "do",       "else", "elseif", "end",
                                       "false", "for",   "function", "goto", "if",     "in",
                                       "local", "nil",   "not",      "or",   "repeat", "return",
                                       "then",  "true",  "until",    "while"};

    if (size >= sizeof keywords[0]) return false;
    for (size_t i = 0; i < COUNT_OF(keywords); i++) {
        // The first letter and the length rule out nearly all, without a call.
        const char *keyword = keywords[i];
        if (keyword[0] != text[0] || keyword[size] != '\0') continue;
        if (memcmp(keyword, text, size) == 0) return true;
    }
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

    // It is closed by a bracket with as many equals signs.
    size_t bracket_size = level + 2;
    for (at += bracket_size; at < end; at++) {
        bool closes = *at == ']' && strspn(at + 1, "=") == level && at[level + 1] == ']';
        if (closes) return at + bracket_size;
    }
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
    while (at < end && *at != quote) {
        if (*at == '\\') at++; // an escaped quote does not end it
        at++;
    }
    return at < end ? at + 1 : end;
}

static const char *skip_word(const char *at) {
    while (is_word_character(*at)) at++;
    return at;
}

// As in Lua's own lexer, a number takes every letter, digit and dot, and a sign after its exponent.
static const char *skip_number(const char *at) {
    bool is_hex = at[0] == '0' && lower_case(at[1]) == 'x';
    char exponent = is_hex ? 'p' : 'e';

    for (; is_word_character(*at) || *at == '.'; at++) {
        bool sign_follows = at[1] == '+' || at[1] == '-';
        if (lower_case(*at) == exponent && sign_follows) at++;
    }
    return at;
}

static const char *skip_symbol(const char *at) {
    if (at[0] == '.' && at[1] == '.') return at + (at[2] == '.' ? 3 : 2);

    // The other long symbols are :: << >> // == and <= >= ~=.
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
        after = skip_word(at);
        token.kind = is_keyword(at, (size_t)(after - at)) ? TOKEN_KEYWORD : TOKEN_NAME;
    } else if (!after) { // it is not a long string either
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
        if (is_space(*at)) {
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
    while (first >= 2 && tokens[first - 2].kind == TOKEN_NAME) {
        const Token *separator = &tokens[first - 1];
        bool continues = is_called ? token_is_selector(separator) : token_is(separator, ",");
        if (!continues) break;
        first -= 2;
    }
    return first > 0 && token_is(&tokens[first - 1], is_called ? "function" : "local");
}
