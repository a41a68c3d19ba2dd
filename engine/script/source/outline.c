// Finds the functions in one pass over the tokens, with a stack of the open blocks and brackets.
#include "script/source/outline.h"

#include "base/hash.h"

#include <stdio.h>
#include <stdlib.h>

typedef enum ScopeKind {
    SCOPE_FUNCTION,
    SCOPE_BLOCK, // any other that `end` or `until` closes
    SCOPE_PARENTHESES,
    SCOPE_TABLE,
} ScopeKind;

// An open block or bracket.
typedef struct Scope {
    ScopeKind kind;
    int function;
    char owner[OUTLINE_NAME_SIZE]; // what a bracket's contents belong to: "Ball", "timer.after"
    Hasher preceding;              // the tokens of this entry, call or line so far
} Scope;

typedef struct OutlineBuilder {
    SourceOutline *outline;
    const Token *tokens;
    ARRAY(Scope) scopes;
} OutlineBuilder;

int outline_block_step(const Token *token) {
    if (token->kind != TOKEN_KEYWORD) return 0;
    if (token_is(token, "end") || token_is(token, "until")) return -1;

    // `for` and `while` open their blocks with `do`.
    return token_is(token, "function") || token_is(token, "do") || token_is(token, "if") ||
           token_is(token, "repeat");
}

bool outline_is_generated(const char *name, size_t size) {
    if (size < 3 || name[0] != '_') return false;
    size_t end = name[size - 1] == '0' ? size - 1 : size;
    return name[end - 1] == '_' && name[end - 2] >= '0' && name[end - 2] <= '9';
}

static Scope *innermost(const OutlineBuilder *builder) {
    return &builder->scopes.items[builder->scopes.count - 1];
}

static bool is_bracket(const Scope *scope) {
    return scope->kind == SCOPE_PARENTHESES || scope->kind == SCOPE_TABLE;
}

// Where the `a.b:c` that ends just before `end` starts; `end` if there is none.
static size_t path_start(const Token *tokens, size_t end) {
    if (end == 0 || tokens[end - 1].kind != TOKEN_NAME) return end;
    size_t start = end - 1;
    while (start >= 2 && tokens[start - 2].kind == TOKEN_NAME &&
           token_is_selector(&tokens[start - 1]))
        start -= 2;
    return start;
}

// Adds the tokens' text to a name, after a dot if it is not empty. What does not fit is cut.
static void append_path(char *name, const Token *tokens, size_t start, size_t end) {
    for (size_t i = start; i < end; i++) {
        size_t used = strlen(name);
        const char *dot = i == start && used > 0 ? "." : "";
        snprintf(name + used, OUTLINE_NAME_SIZE - used, "%s%.*s", dot, (int)tokens[i].size,
                 tokens[i].text);
    }
}

// Names the variable or field that the expression starting at `start` is assigned to, if any.
static bool name_target(const OutlineBuilder *builder, size_t start, char *name) {
    const Token *tokens = builder->tokens;
    if (start == 0 || !token_is(&tokens[start - 1], "=")) return false;
    size_t target = path_start(tokens, start - 1);
    if (target == start - 1) return false;

    const Scope *scope = innermost(builder);
    if (scope->kind == SCOPE_TABLE) {
        // A field is named after its table: `Ball = kind { hit = function` is Ball.hit.
        memcpy(name, scope->owner, OUTLINE_NAME_SIZE);
    } else if (target > 0) {
        // In `a, b = function` and `list[i].field = function`, the last name is not the target.
        const Token *before = &tokens[target - 1];
        if (token_is(before, ",") || token_is(before, ".")) return false;
    }

    append_path(name, tokens, target, start - 1);
    return true;
}

static void open_bracket(OutlineBuilder *builder, size_t at) {
    const Scope *outer = innermost(builder);
    Scope scope = {
        .kind = token_is(&builder->tokens[at], "{") ? SCOPE_TABLE : SCOPE_PARENTHESES,
        .function = outer->function,
    };

    // Its owner is what it is assigned to, or else what it is passed to, or else the outer owner.
    size_t callee = path_start(builder->tokens, at);
    if (!name_target(builder, callee, scope.owner)) {
        if (callee == at) memcpy(scope.owner, outer->owner, sizeof scope.owner);
        append_path(scope.owner, builder->tokens, callee, at);
    }

    // `button("Quit", { click = function` is told from its neighbours by what came before.
    if (outer->kind == SCOPE_PARENTHESES) scope.preceding = outer->preceding;
    *ARRAY_PUSH(builder->scopes) = scope;
}

// `Ball:hit` and `Ball.hit` are one name.
static uint64_t hash_name(const char *name) {
    Hasher hasher = {0};
    for (; *name; name++) hash_integer(&hasher, (uint64_t)(*name == ':' ? '.' : *name));
    return hasher.value;
}

static void open_function(OutlineBuilder *builder, size_t at) {
    const Token *tokens = builder->tokens;
    const Scope *outer = innermost(builder);
    OutlineFunction function = {.line = tokens[at].line, .parent = outer->function, .match = -1};

    // Its name is between `function` and the parameters, or else is what it is assigned to.
    function.first_token = at + 1;
    while (!token_is(&tokens[function.first_token], "(")) function.first_token++;
    append_path(function.name, tokens, at + 1, function.first_token);
    if (!function.name[0]) name_target(builder, at, function.name);
    if (outline_is_generated(function.name, strlen(function.name))) function.name[0] = '\0';

    function.holds_locals = token_is(&tokens[function.first_token + 1], OUTLINE_LOCALS_MARK);
    if (function.holds_locals)
        memcpy(function.name, OUTLINE_LOCALS_MARK, sizeof OUTLINE_LOCALS_MARK);

    bool is_named = function.name[0] != '\0';
    function.callee = hash_name(is_named ? function.name : outer->owner);

    // A statement's name is context enough. Names repeat among the entries of a list, so there the
    // neighbouring fields count too.
    bool is_named_by_statement = is_named && !is_bracket(outer);
    function.is_definition = is_named_by_statement && function.parent == 0;
    Hasher context = is_named_by_statement ? (Hasher){0} : outer->preceding;
    hash_integer(&context, function.callee);
    function.context = context.value;

    int index = (int)builder->outline->functions.count;
    *ARRAY_PUSH(builder->outline->functions) = function;
    *ARRAY_PUSH(builder->scopes) = (Scope){.kind = SCOPE_FUNCTION, .function = index};
}

// Separators and other functions are left out, or mere position would tell functions apart.
static void note_preceding(OutlineBuilder *builder, size_t at) {
    const Token *token = &builder->tokens[at];
    Scope *scope = innermost(builder);
    if (token->kind == TOKEN_NAME || token->kind == TOKEN_LITERAL)
        hash_bytes(&scope->preceding, token->text, token->size);
}

static void read_token(OutlineBuilder *builder, size_t at) {
    Token *token = &builder->outline->tokens.items[at];
    Scope *scope = innermost(builder);
    token->function = scope->function;

    // Among statements, only the same line counts as context.
    bool starts_line = at > 0 && token->line != token[-1].line;
    if (starts_line && !is_bracket(scope)) scope->preceding = (Hasher){0};

    int step = outline_block_step(token);
    int symbol = token->kind == TOKEN_SYMBOL ? *token->text : 0;
    if (step < 0 || symbol == ')' || symbol == '}') {
        if (scope->kind == SCOPE_FUNCTION)
            builder->outline->functions.items[scope->function].last_token = at;
        builder->scopes.count--;
    } else if (symbol == '(' || symbol == '{') {
        open_bracket(builder, at);
    } else if (token_is(token, "function")) {
        open_function(builder, at);
    } else if (step > 0) {
        *ARRAY_PUSH(builder->scopes) = (Scope){.kind = SCOPE_BLOCK, .function = token->function};
    } else {
        note_preceding(builder, at);
    }
}

// The signature is a Bloom filter, with one bit for each token.
static void add_to_signature(OutlineFunction *function, uint64_t hash) {
    size_t word = (hash / 64) % OUTLINE_SIGNATURE_WORDS;
    function->signature[word] |= UINT64_C(1) << (hash % 64);
}

// Works out the hashes that lineage.c compares.
static void summarise(OutlineFunction *function, const Token *tokens) {
    int self = tokens[function->first_token].function;
    Hasher code = {0};
    Hasher own_code = {0};
    Hasher words = {0};

    for (size_t i = function->first_token; i < function->last_token; i++) {
        const Token *token = &tokens[i];
        bool is_name = token->kind == TOKEN_NAME;
        uint64_t hash = hash_of(token->text, token->size);

        hash_integer(&code, hash);
        if (token->function == self) hash_integer(&own_code, hash);
        if (is_name) hash_integer(&words, hash);
        if (is_name || token->kind == TOKEN_LITERAL) add_to_signature(function, hash);
    }

    function->code = code.value;
    function->own_code = own_code.value;
    function->words = words.value;
}

void outline_build(SourceOutline *outline, const char *source, size_t size) {
    lexer_scan(&outline->tokens, source, size);
    outline->functions.count = 0;
    *ARRAY_PUSH(outline->functions) = (OutlineFunction){0};

    OutlineBuilder builder = {.outline = outline, .tokens = outline->tokens.items};
    *ARRAY_PUSH(builder.scopes) = (Scope){.kind = SCOPE_FUNCTION};
    for (size_t at = 0; at < outline->tokens.count; at++) read_token(&builder, at);
    free(builder.scopes.items);

    OutlineFunction *functions = outline->functions.items;

    // Backwards, so that each list of children comes out in the order of the source.
    for (int i = (int)outline->functions.count - 1; i > 0; i--) {
        summarise(&functions[i], builder.tokens);
        functions[i].next_sibling = functions[functions[i].parent].first_child;
        functions[functions[i].parent].first_child = i;
    }
}

void outline_free(SourceOutline *outline) {
    free(outline->tokens.items);
    free(outline->functions.items);
    *outline = (SourceOutline){0};
}
