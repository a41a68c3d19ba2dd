// The scene's variables, for the console and the inspector.
#include "script/inspect/console.h"

#include "script/inspect.h"
#include "script/lexer.h"
#include "script/program.h"
#include "script/program/chunk.h"
#include "script/program/loader.h"
#include "script/source/syntax_hint.h"

#include <stdlib.h>

typedef struct Owners {
    const char *file;  // whose top-level local a name means, or NULL
    const char *rival; // another module with a different value under that name, or NULL
    int upvalue;
} Owners;

static bool is_global(lua_State *lua, const char *name) {
    script_push_globals(lua);
    bool found = raw_field(lua, -1, name) != LUA_TNIL;
    lua_pop(lua, 2);
    return found;
}

// A name means the main file's local, or else a global, or else a module's local. Pushes the
// function that holds the local, or nil.
static Owners push_holder(lua_State *lua, const char *name) {
    Owners owners = {0};
    lua_pushnil(lua);
    int holder = lua_gettop(lua);

    // Stack: holder, path, file, the function that holds its locals
    for (lua_Integer position = 0;
         !owners.rival && loader_next_file(lua, SLOT_LIVE_PROGRAM, &position);
         lua_settop(lua, holder)) {
        const char *file = lua_tostring(lua, -2);
        if (position > 1 && script_is_library_path(file)) continue;
        lua_getfield(lua, -1, "locals");
        int upvalue = chunk_find_upvalue(lua, lua_gettop(lua), name);
        if (upvalue && owners.file) {
            lua_getupvalue(lua, -1, upvalue);
            lua_getupvalue(lua, holder, owners.upvalue);
            if (!lua_rawequal(lua, -1, -2)) owners.rival = file;
        } else if (upvalue) {
            owners = (Owners){.file = file, .upvalue = upvalue};
            lua_copy(lua, -1, holder);
        }

        // The first file is the main one.
        if (position == 1 && (upvalue || is_global(lua, name))) break;
    }
    lua_settop(lua, holder);
    return owners;
}

static bool is_in_scope(lua_State *lua, int scope, const char *name) {
    return scope && raw_has_field(lua, scope, name);
}

// Pushes "local a local b ", for the names in the code that are top-level locals or in the scope.
static const char *push_declarations(lua_State *lua, const char *code, size_t size, int scope) {
    Tokens *tokens = &script_of(lua)->outline.tokens;
    lexer_scan(tokens, lua_pushlstring(lua, code, size), size);

    // Stack: code, the set of names seen, the declarations so far
    lua_newtable(lua);
    int seen = lua_gettop(lua);
    lua_pushliteral(lua, "");
    for (size_t i = 0; i < tokens->count; i++, lua_settop(lua, seen + 1)) {
        const Token *token = &tokens->items[i];
        if (token->kind != TOKEN_NAME || token_is(token, "_ENV")) continue;
        const char *name = lua_pushlstring(lua, token->text, token->size);
        if (raw_field(lua, seen, name) != LUA_TNIL) continue;
        lua_pushboolean(lua, true);
        lua_setfield(lua, seen, name);

        if (!is_in_scope(lua, scope, name) && !push_holder(lua, name).file) continue;
        lua_pushfstring(lua, "%slocal %s ", lua_tostring(lua, seen + 1), name);
        lua_replace(lua, seen + 1);
    }

    lua_replace(lua, seen - 1);
    lua_pop(lua, 1);
    return lua_tostring(lua, -1);
}

// Makes the variables of the function on top the real ones, or copies of the scope's.
static void join_variables(lua_State *lua, int scope) {
    int line = lua_gettop(lua);
    for (int i = 1;; i++) {
        const char *name = raw_upvalue_name(lua, line, i);
        if (!name) break;
        if (strcmp(name, "_ENV") == 0) continue;

        if (is_in_scope(lua, scope, name)) {
            raw_field(lua, scope, name);
            raw_field(lua, -1, "value");
            lua_setupvalue(lua, line, i);
            lua_pop(lua, 1);
            continue;
        }

        Owners owners = push_holder(lua, name);
        if (owners.rival)
            report_syntax(
                lua, CHUNK_CONSOLE, 1,
                lua_pushfstring(lua, "%s is a local of both %s and %s; the inspector shows each",
                                name, owners.file, owners.rival));
        lua_upvaluejoin(lua, line, i, -1, owners.upvalue);
        lua_pop(lua, 1);
    }
}

// Pushes a function, or a message. `before` and `after` go around the code, on its first and last
// lines.
static bool compile_line(lua_State *lua, const char *before, const char *code, size_t size,
                         const char *after) {
    lua_pushstring(lua, before);
    lua_pushlstring(lua, code, size);
    lua_pushstring(lua, after);
    lua_concat(lua, 3);

    int status =
        luaL_loadbufferx(lua, lua_tostring(lua, -1), lua_rawlen(lua, -1), "=" CHUNK_CONSOLE, "t");
    if (status == LUA_ERRMEM) script_stop_for_memory(lua);
    lua_remove(lua, -2);
    return status == LUA_OK;
}

// What goes before the code to make it an expression or statements.
static const char *choose_form(lua_State *lua, const char *code, size_t size) {
    bool is_expression = compile_line(lua, "return ", code, size, "");
    if (!is_expression && !compile_line(lua, "", code, size, "")) {
        const char *message = lua_tostring(lua, -1);
        const char *position_end = strstr(message, ": ");
        int line = (int)strtol(message + strcspn(message, "0123456789"), NULL, 10);
        if (position_end) message = position_end + 2;

        const char *source = lua_pushlstring(lua, code, size);
        Tokens *tokens = &script_of(lua)->outline.tokens;
        message = syntax_hint(lua, tokens, source, size, line, message);
        report_syntax(lua, CHUNK_CONSOLE, line, message);
    }
    return is_expression ? "return " : "";
}

void console_push_line(lua_State *lua, const char *code, size_t size, int scope) {
    luaL_checkstack(lua, LUA_MINSTACK, NULL);
    int line = lua_gettop(lua) + 1;
    uint64_t mark = script_serial_mark(lua);
    const char *form = choose_form(lua, code, size);

    // The code becomes a closure over variables of the same names, and then over the real ones.
    const char *declarations = push_declarations(lua, code, size, scope);
    const char *before = lua_pushfstring(lua, "%sreturn function(...) %s", declarations, form);
    if (!compile_line(lua, before, code, size, "\nend")) lua_error(lua);
    script_push_globals(lua);
    lua_setupvalue(lua, -2, 1);
    lua_call(lua, 0, 1);
    join_variables(lua, scope);

    lua_replace(lua, line);
    lua_settop(lua, line);
    script_serial_rewind(lua, mark);
}

int script_eval(lua_State *lua, const char *code, size_t size) {
    console_push_line(lua, code, size, 0);
    int line = lua_gettop(lua);
    lua_call(lua, 0, LUA_MULTRET);
    return lua_gettop(lua) - line + 1;
}

// Whether a global still has the value that the engine gave it.
static bool is_built_in(lua_State *lua, const char *name, int value) {
    int top = lua_gettop(lua);
    script_push_module(lua, name);
    bool found = lua_rawequal(lua, -1, value);
    for (VmSlot slot = SLOT_API; slot <= SLOT_LIBRARY; slot++) {
        slot_push(lua, slot);
        if (!lua_istable(lua, -1)) continue;
        raw_field(lua, -1, name);
        found = found || lua_rawequal(lua, -1, value);
    }
    lua_settop(lua, top);
    return found;
}

static void each_global(lua_State *lua, ScriptVisitor *visit, void *context) {
    script_push_globals(lua);
    int globals = lua_gettop(lua);
    int keys = globals + 1;
    lua_Integer count = script_push_keys(lua, globals);
    for (lua_Integer i = 1; i <= count; i++, lua_settop(lua, keys)) {
        if (lua_rawgeti(lua, keys, i) != LUA_TSTRING) continue;
        const char *name = lua_tostring(lua, -1);
        raw_field(lua, globals, name);
        if (!is_built_in(lua, name, lua_gettop(lua)))
            visit(lua, &(ScriptVariable){.name = name}, context);
    }
    lua_pop(lua, 2);
}

void script_each_variable(lua_State *lua, ScriptVisitor *visit, void *context) {
    luaL_checkstack(lua, 2 * LUA_MINSTACK, NULL);

    // Stack: path, file, the function that holds its locals, value
    int top = lua_gettop(lua);
    int locals = top + 3;
    for (lua_Integer position = 0; loader_next_file(lua, SLOT_LIVE_PROGRAM, &position);
         lua_settop(lua, top)) {
        ScriptVariable variable = {.file = lua_tostring(lua, -2), .in_main_file = position == 1};
        if (position > 1 && script_is_library_path(variable.file)) continue;
        lua_getfield(lua, -1, "locals");
        for (int i = 1;; i++, lua_settop(lua, locals)) {
            variable.name = lua_getupvalue(lua, locals, i);
            if (!variable.name) break;
            variable.holder = locals;
            variable.upvalue = i;
            if (strcmp(variable.name, "_ENV") != 0) visit(lua, &variable, context);
        }
    }

    each_global(lua, visit, context);
}

void script_push_files(lua_State *lua) {
    lua_newtable(lua);
    int list = lua_gettop(lua);
    for (lua_Integer position = 0; loader_next_file(lua, SLOT_LIVE_PROGRAM, &position);) {
        lua_pop(lua, 1);
        table_append(lua, list);
    }
}
