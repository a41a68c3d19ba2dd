// Objects are numbered as they are made, so each run of a file's top level has a range of births,
// and those of the files that it required lie within it.
#include "script/reload/modules.h"

#include "script/program/loader.h"
#include "script/reload/compare.h"
#include "script/reload/notes.h"
#include "script/reload/olds.h"

#include <stdlib.h>

bool reload_has_file(lua_State *lua, VmSlot slot, const char *path) {
    bool has_file = loader_push_file_field(lua, slot, path, "hash") != LUA_TNIL;
    lua_pop(lua, 1);
    return has_file;
}

// Scans the source of the file table at `file`, which keeps the tokens' text alive.
static const Tokens *scan_file(lua_State *lua, int file) {
    SourceOutline *outline = &script_of(lua)->outline;
    lua_getfield(lua, file, "source");
    outline_build(outline, lua_tostring(lua, -1), lua_rawlen(lua, -1));
    lua_pop(lua, 1);
    return &outline->tokens;
}

// Pushes the set of the names that a file's top level seems to give a value, as in `a, b = 1, 2`.
static int push_defined_names(lua_State *lua, int file) {
    const Tokens *tokens = scan_file(lua, file);
    int names = raw_push_table(lua);
    for (size_t at = 0; at < tokens->count; at++) {
        const Token *token = &tokens->items[at];
        if (token->kind != TOKEN_NAME || token->function != 0) continue;
        if (at > 0 && token_is_selector(token - 1)) continue;

        size_t last = at;
        while (token_is(&tokens->items[last + 1], ",") &&
               tokens->items[last + 2].kind == TOKEN_NAME)
            last += 2;
        if (!lexer_is_defined_at(tokens->items, last)) continue;

        lua_pushlstring(lua, token->text, token->size);
        lua_pushboolean(lua, true);
        lua_rawset(lua, names);
    }
    return names;
}

// Whether a file is still in the scene's folder, and no definition has been cut from it.
static bool is_intact(lua_State *lua, const char *path, int file) {
    Script *script = script_of(lua);
    int names = push_defined_names(lua, file);

    Failure failure;
    buffer_clear(&script->source);
    bool is_present = script->host.read_file(lua, path, &script->source, &failure);

    // Strike out the names that it has now.
    Tokens *tokens = &script->outline.tokens;
    lexer_scan(tokens, buffer_text(&script->source), script->source.size);
    for (size_t at = 0; at < tokens->count; at++) {
        lua_pushlstring(lua, tokens->items[at].text, tokens->items[at].size);
        lua_pushnil(lua);
        lua_rawset(lua, names);
    }

    bool has_them_all = raw_count_entries(lua, names) == 0;
    lua_pop(lua, 1);
    return is_present && has_them_all;
}

static uint32_t birth_field(lua_State *lua, const char *name) {
    lua_getfield(lua, -1, name);
    uint32_t birth = (uint32_t)lua_tointeger(lua, -1);
    lua_pop(lua, 1);
    return birth;
}

// Stack: path, file
static FileRun read_run(lua_State *lua) {
    FileRun run = {
        .first_birth = birth_field(lua, "first_birth"),
        .end_birth = birth_field(lua, "end_birth"),
        .path_hash = hash_of(lua_tostring(lua, -2), lua_rawlen(lua, -2)),
    };

    lua_getfield(lua, -1, "result");
    if (is_object(lua, -1)) run.result = lua_topointer(lua, -1);
    lua_pop(lua, 1);
    return run;
}

static int by_first_birth(const void *first, const void *second) {
    uint32_t a = ((const FileRun *)first)->first_birth;
    uint32_t b = ((const FileRun *)second)->first_birth;
    return (a > b) - (a < b);
}

// The innermost run that has the birth, among run `number` and those around it; or 0.
static uint32_t enclosing_run(const FileRuns *runs, uint32_t number, uint32_t birth) {
    while (number && birth >= runs->items[number - 1].end_birth)
        number = runs->items[number - 1].outer;
    return number;
}

static void nest_runs(FileRuns *runs) {
    qsort(runs->items, runs->count, sizeof(FileRun), by_first_birth);
    for (uint32_t i = 0; i < runs->count; i++)
        runs->items[i].outer = enclosing_run(runs, i, runs->items[i].first_birth);
}

// The run that made what has this birth. It is all zeros for what the engine made.
static FileRun run_of(const FileRuns *runs, uint32_t birth) {
    // Bisect for the number of runs that had started by then.
    uint32_t low = 0;
    uint32_t high = (uint32_t)runs->count;
    while (low < high) {
        uint32_t middle = low + (high - low) / 2;
        if (runs->items[middle].first_birth <= birth)
            low = middle + 1;
        else
            high = middle;
    }

    uint32_t number = enclosing_run(runs, low, birth);
    return number ? runs->items[number - 1] : (FileRun){0};
}

bool reload_is_swapped(const FileRuns *runs, const char *path) {
    uint64_t path_hash = hash_of(path, strlen(path));
    for (size_t i = 0; i < runs->count; i++)
        if (runs->items[i].path_hash == path_hash) return runs->items[i].is_swapped;
    return false;
}

Kinship reload_kinship(Reload *reload, uint32_t node, uint32_t old) {
    lua_State *lua = reload->lua;
    FileRun old_run = run_of(&reload->old_runs, reload_old_birth(reload, old));
    FileRun run = run_of(&reload->runs, reload_node(reload, node)->birth);
    if (run.path_hash == old_run.path_hash) return KINSHIP_SAME_FILE;
    if (run.is_swapped && old_run.is_swapped) return KINSHIP_NONE;

    lua_rawgeti(lua, reload->olds, old);
    bool is_module = lua_topointer(lua, -1) == old_run.result;
    lua_pop(lua, 1);
    return is_module ? KINSHIP_OTHER_MODULE : KINSHIP_OTHER_FILE;
}

// Pushes a table from each name that the old files define to whether only swapped ones do.
static int push_swapped_names(Reload *reload) {
    lua_State *lua = reload->lua;

    // Stack: swapped, path, file, its names, name
    int swapped = raw_push_table(lua);
    int name = swapped + 4;
    for (lua_Integer position = 0; loader_next_file(lua, SLOT_LIVE_PROGRAM, &position);
         lua_settop(lua, swapped)) {
        bool is_swapped = reload_is_swapped(&reload->old_runs, lua_tostring(lua, -2));
        int names = push_defined_names(lua, lua_gettop(lua));
        for (lua_pushnil(lua); lua_next(lua, names); lua_settop(lua, name)) {
            if (is_swapped && raw_get(lua, swapped, name) != LUA_TNIL) continue;
            lua_pushboolean(lua, is_swapped);
            raw_set(lua, swapped, name, lua_gettop(lua));
        }
    }
    return swapped;
}

// Two levels that each say `kills = 0` do not share the count, though the global is the same.
static void reset_swapped_globals(Reload *reload) {
    lua_State *lua = reload->lua;

    // Stack: swapped, globals, their baseline, names, name, live value, baseline value
    int swapped = push_swapped_names(reload);
    int globals = swapped + 1;
    int baseline = swapped + 2;
    int names = swapped + 3;
    int name = swapped + 4;
    script_push_globals(lua);
    reload_push_baseline(reload, globals);

    lua_Integer count = script_push_keys(lua, swapped);
    for (lua_Integer i = 1; i <= count; i++, lua_settop(lua, names)) {
        lua_rawgeti(lua, names, i);
        raw_get(lua, globals, name);
        bool is_defined = raw_get(lua, baseline, name) != LUA_TNIL;
        raw_get(lua, swapped, name);
        if (!is_defined || !lua_toboolean(lua, -1)) continue;

        if (!reload_is_unchanged(reload, name + 1, name + 2))
            reload_note_loss(reload, "%s has lost its live value", lua_tostring(lua, name));
        raw_set(lua, globals, name, name + 2);
    }
    lua_settop(lua, swapped - 1);
}

void reload_compare_modules(Reload *reload) {
    lua_State *lua = reload->lua;
    bool has_new_file = false;
    for (lua_Integer position = 0; loader_next_file(lua, SLOT_PROGRAM, &position);
         lua_pop(lua, 2)) {
        FileRun run = read_run(lua);
        run.is_swapped = !reload_has_file(lua, SLOT_LIVE_PROGRAM, lua_tostring(lua, -2));
        has_new_file |= run.is_swapped;
        *ARRAY_PUSH(reload->runs) = run;
    }

    bool has_swap = false;
    for (lua_Integer position = 0; loader_next_file(lua, SLOT_LIVE_PROGRAM, &position);
         lua_pop(lua, 2)) {
        const char *path = lua_tostring(lua, -2);
        FileRun run = read_run(lua);
        run.is_swapped = has_new_file && !reload_has_file(lua, SLOT_PROGRAM, path) &&
                         is_intact(lua, path, lua_gettop(lua));
        has_swap |= run.is_swapped;
        *ARRAY_PUSH(reload->old_runs) = run;
    }

    for (size_t i = 0; i < reload->runs.count; i++) reload->runs.items[i].is_swapped &= has_swap;
    nest_runs(&reload->runs);
    nest_runs(&reload->old_runs);
    if (has_swap) reset_swapped_globals(reload);
}
