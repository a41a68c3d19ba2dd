// Tables of other languages' habits, and the search for a missing `end`.
#include "script/source/syntax_hint.h"

#include <stdio.h>
#include <stdlib.h>

enum { NESTING_LIMIT = 200, HINT_SIZE = 160 };

// Text that starts at a token and is never Lua. The first that matches counts.
static const char *const FOREIGN[][2] = {
    {"!=", "Lua writes != as ~="},
    {"===", "Lua writes === as =="},
    {"!", "Lua writes ! as not"},
    {"&&", "Lua writes && as and"},
    {"||", "Lua writes || as or"},
    {"**", "Lua writes ** as ^"},
    {"++", "Lua has no ++: write x = x + 1"},
    {"+=", "Lua has no +=: write x = x + y"},
    {"-=", "Lua has no -=: write x = x - y"},
    {"*=", "Lua has no *=: write x = x * y"},
    {"/=", "Lua has no /=: write x = x / y"},
    {"%=", "Lua has no %=: write x = x % y"},
    {"..=", "Lua has no ..=: write x = x .. y"},
    {"/*", "a long comment is written --[[ like this ]]"},
    {"?", "Lua has no ?: write a and b or c"},
    {"```", "remove the line of backticks"},
    {"\u00A0", "this is a no-break space: type an ordinary one"},
    {"\u200B", "there is an invisible character here: type the line again"},
    {"\uFEFF", "there is an invisible character here: type the line again"},
    {"\u2018", "this is a curly quote: type a straight one"},
    {"\u2019", "this is a curly quote: type a straight one"},
    {"\u201C", "this is a curly quote: type a straight one"},
    {"\u201D", "this is a curly quote: type a straight one"},
    {"\u2013", "this is a dash: type - for minus, or -- for a comment"},
    {"\u2014", "this is a dash: type - for minus, or -- for a comment"},
    {"\u2212", "this is a dash: type - for minus, or -- for a comment"},
};

static bool starts_with(const char *text, const char *start) {
    return strncmp(text, start, strlen(start)) == 0;
}

static bool starts_line(const Tokens *tokens, const Token *token) {
    return token == tokens->items || token[-1].line != token->line;
}

static const char *explain_token(const Tokens *tokens, const Token *token) {
    for (size_t i = 0; i < COUNT_OF(FOREIGN); i++)
        if (starts_with(token->text, FOREIGN[i][0])) return FOREIGN[i][1];
    if ((unsigned char)token->text[0] >= 0x80)
        return "outside strings and comments, Lua takes only ASCII characters";
    if (token->text[0] < ' ') return "there is an invisible character here: type the line again";
    if ((token_is(token, "//") || token_is(token, "#")) && starts_line(tokens, token))
        return "a comment starts with --";
    return NULL;
}

static const char *explain_line(const Tokens *tokens, int line) {
    for (size_t i = 0; i < tokens->count; i++) {
        const Token *token = &tokens->items[i];
        // The compiler only stumbles on what follows a lone name.
        if (token_is(token, "continue") && token[1].line == line && token_is(token + 1, "end"))
            return "Lua has no continue: write goto next, and ::next:: before the loop's end";
        const char *explanation = token->line == line ? explain_token(tokens, token) : NULL;
        if (explanation) return explanation;
    }
    return NULL;
}

static const char *explain_message(const char *message) {
    if (strcmp(message, "'then' expected near '='") == 0 ||
        strcmp(message, "'do' expected near '='") == 0)
        return "compare with ==";
    if (strcmp(message, "unexpected symbol near '['") == 0) return "a list is written { 1, 2 }";

    // A table that is not closed, just before what could start an item.
    if (!starts_with(message, "'}' expected")) return NULL;
    const char *near = strstr(message, " near '");
    if (!near) return NULL;
    near += strlen(" near '");
    bool is_item = lexer_is_name(near, strlen(near) - 1) || strchr("{\"'0123456789", *near);
    return is_item ? "is a comma missing before it?" : NULL;
}

static size_t indentation_of(const char *source, const Token *token) {
    const char *start = token->text;
    while (start > source && start[-1] != '\n' && start[-1] != '\r') start--;
    return strspn(start, " \t");
}

// Lua blames the outermost block, which is left over once each `end` has closed the wrong one. The
// culprit is the first whose `end` stands further left than it does.
static const Token *find_unclosed(const Tokens *tokens, const char *source) {
    const Token *open[NESTING_LIMIT];
    int depth = 0;
    bool awaits_do = false;
    for (size_t i = 0; i < tokens->count && depth < NESTING_LIMIT; i++) {
        const Token *token = &tokens->items[i];
        if (token->kind != TOKEN_KEYWORD) continue;

        // A loop's block starts at `for` or `while`, so its `do` opens no other.
        bool is_loop = token_is(token, "for") || token_is(token, "while");
        if (token_is(token, "do") && awaits_do) {
            awaits_do = false;
        } else if (is_loop || token_is(token, "do") || token_is(token, "if") ||
                   token_is(token, "function")) {
            awaits_do |= is_loop;
            open[depth++] = token;
        } else if (token_is(token, "end") && depth > 0) {
            const Token *opener = open[--depth];
            if (starts_line(tokens, token) &&
                indentation_of(source, token) < indentation_of(source, opener))
                return opener;
        }
    }
    return NULL;
}

static void explain_missing_end(const Tokens *tokens, const char *source, char hint[HINT_SIZE]) {
    const Token *opener = find_unclosed(tokens, source);
    if (opener)
        snprintf(hint, HINT_SIZE, "by the indentation, the '%.*s' at line %d has no 'end'",
                 (int)opener->size, opener->text, opener->line);

    // An `else if` is the likelier cause, so it replaces that hint.
    for (size_t i = opener ? (size_t)(opener - tokens->items) : 0; i < tokens->count; i++) {
        const Token *token = &tokens->items[i];
        if (!token_is(token, "else") || !token_is(token + 1, "if") || token[1].line != token->line)
            continue;
        snprintf(hint, HINT_SIZE, "should 'else if' at line %d be 'elseif'?", token->line);
        return;
    }
}

const char *syntax_hint(lua_State *lua, Tokens *tokens, const char *source, size_t size, int line,
                        const char *message) {
    lexer_scan(tokens, source, size);

    char hint[HINT_SIZE] = "";
    const char *explanation = explain_line(tokens, line);
    if (!explanation) explanation = explain_message(message);
    if (!explanation && starts_with(message, "'end' expected")) {
        explain_missing_end(tokens, source, hint);
        explanation = hint[0] ? hint : NULL;
    }

    return explanation ? lua_pushfstring(lua, "%s; %s", message, explanation)
                       : lua_pushstring(lua, message);
}
