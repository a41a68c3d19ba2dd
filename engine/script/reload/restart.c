// Finds the edits that only a restart will show: those to scene.init, and to the functions and
// values that nothing else uses. Uses are found by name in the source. Where a name may mean
// something else, or the game holds the thing elsewhere, it counts as in use and nothing is said.
#include "script/program/loader.h"
#include "script/reload/code.h"
#include "script/reload/modules.h"
#include "script/reload/notes.h"
#include "script/reload/steps.h"

#include <stdlib.h>

enum { UPVALUE_LIMIT = 255 };

// A file's top-level locals, whose names mean something else in other files.
typedef struct Locals {
    uint64_t names[UPVALUE_LIMIT];
    int count;
    uint64_t file;
} Locals;

// `holder` is the index of the function that holds them, or of nil.
static void read_locals(lua_State *lua, int holder, Locals *locals) {
    locals->file = (uintptr_t)lua_topointer(lua, holder);
    for (locals->count = 0;; locals->count++) {
        const char *name = raw_upvalue_name(lua, holder, locals->count + 1);
        if (!name) break;
        locals->names[locals->count] = hash_of(name, strlen(name));
    }
}

// A hash of a name that tells apart a field, a global, and each file's top-level local.
static uint64_t name_key(const char *text, size_t size, bool is_field, const Locals *locals) {
    uint64_t key = hash_of(text, size);
    if (is_field) return ~key;
    for (int i = 0; i < locals->count; i++)
        if (locals->names[i] == key) return key ^ locals->file;
    return key;
}

static bool is_start_function(const Script *script, const char *name) {
    for (const char *const *each = script->host.start_functions; each && *each; each++)
        if (strcmp(*each, name) == 0) return true;
    return false;
}

static FunctionUse use_of(Reload *reload, const OutlineFunction *function, uint32_t lineage,
                          const Locals *locals) {
    // `Ball.hit` is used wherever a field `hit` is.
    const char *name = function->name;
    const char *last = name + strlen(name);
    while (last > name && last[-1] != '.' && last[-1] != ':') last--;
    bool is_field = last > name;

    return (FunctionUse){
        .name = name_key(last, strlen(last), is_field, locals),
        .is_named = name[0] != '\0',
        .is_held = reload_find_code(reload, lineage)->is_held,
        .is_for_start = is_start_function(script_of(reload->lua), name),
    };
}

// Lists every name that a file's functions use. They start at `first` in Reload.uses.
static void add_mentions(Reload *reload, const SourceOutline *outline, const Locals *locals,
                         uint32_t first) {
    const Token *tokens = outline->tokens.items;
    for (size_t at = 0; at < outline->tokens.count; at++) {
        const Token *token = &tokens[at];
        if (token->kind != TOKEN_NAME || lexer_is_defined_at(tokens, at)) continue;
        if (outline->functions.items[token->function].holds_locals) continue;

        bool is_field = at > 0 && token_is_selector(token - 1);
        *ARRAY_PUSH(reload->mentions) = (Mention){
            .name = name_key(token->text, token->size, is_field, locals),
            .function = first + (uint32_t)token->function,
        };
    }
}

// Lists the functions and mentions of the file table on top.
static void read_file(Reload *reload) {
    lua_State *lua = reload->lua;
    int file = lua_gettop(lua);
    size_t count;
    const ChunkFunction *functions = chunk_functions(lua, file, &count);

    // Stack: file, source, the function that holds its locals
    lua_getfield(lua, file, "source");
    lua_getfield(lua, file, "locals");
    SourceOutline *outline = &script_of(lua)->outline;
    outline_build(outline, lua_tostring(lua, file + 1), lua_rawlen(lua, file + 1));
    Locals locals;
    read_locals(lua, file + 2, &locals);

    // A file's first function is its top level.
    uint32_t first = (uint32_t)reload->uses.count;
    for (size_t i = 0; i < count; i++) {
        const OutlineFunction *function = &outline->functions.items[i];
        FunctionUse use = use_of(reload, function, functions[i].identity.lineage, &locals);
        use.parent = first + (uint32_t)function->parent;
        use.is_within_function = use.parent != first;
        *ARRAY_PUSH(reload->uses) = use;
    }

    add_mentions(reload, outline, &locals, first);
    lua_settop(lua, file);
}

static int by_name(const void *first, const void *second) {
    uint64_t a = ((const Mention *)first)->name;
    uint64_t b = ((const Mention *)second)->name;
    return (a > b) - (a < b);
}

// Whether the name is used, and only at the start. A function's uses of itself do not count.
static bool is_only_for_start(const Reload *reload, uint64_t name, const FunctionUse *itself) {
    const Mention *mentions = reload->mentions.items;
    size_t first = ARRAY_LOWER_BOUND(reload->mentions, name, name);

    bool is_used = false;
    for (size_t i = first; i < reload->mentions.count && mentions[i].name == name; i++) {
        const FunctionUse *user = &reload->uses.items[mentions[i].function];
        if (user == itself) continue;
        if (!user->is_for_start) return false;
        is_used = true;
    }
    return is_used;
}

// Marks the functions within start functions, and those that only they use, until no more turn up.
static void spread_from_start(Reload *reload) {
    for (bool has_spread = true; has_spread;) {
        script_poll(reload->lua);
        has_spread = false;
        for (size_t i = 0; i < reload->uses.count; i++) {
            FunctionUse *use = &reload->uses.items[i];
            if (use->is_for_start || use->is_held) continue;

            if (use->is_within_function)
                use->is_for_start = reload->uses.items[use->parent].is_for_start;
            else
                use->is_for_start = use->is_named && is_only_for_start(reload, use->name, use);
            has_spread |= use->is_for_start;
        }
    }
}

// Stack: path, file
static bool file_is_edited(Reload *reload) {
    lua_State *lua = reload->lua;
    int file = lua_gettop(lua);
    const char *path = lua_tostring(lua, file - 1);

    // Other new files may hold code that has only moved.
    bool is_edited = reload_is_swapped(&reload->runs, path);
    lua_getfield(lua, reload->old_program, "files");
    if (lua_getfield(lua, -1, path) != LUA_TNIL) {
        lua_getfield(lua, -1, "hash");
        lua_getfield(lua, file, "hash");
        is_edited = !lua_rawequal(lua, -1, -2);
    }

    lua_settop(lua, file);
    return is_edited;
}

// An edit within a function counts as one to the named function around it.
// Stack: path, file
static void note_functions(Reload *reload, const FunctionUse *uses) {
    lua_State *lua = reload->lua;
    size_t count;
    const ChunkFunction *functions = chunk_functions(lua, -1, &count);
    for (size_t i = 1; i < count; i++) {
        if (!functions[i].is_edited || !uses[i].is_for_start) continue;

        size_t named = i;
        while (uses[named].is_within_function && uses[functions[named].place.parent].is_for_start)
            named = (size_t)functions[named].place.parent;

        char name[OUTLINE_NAME_SIZE];
        chunk_function_name(lua, -1, named, name);

        // The edit that calls a new helper has a note of its own.
        if (functions[named].is_new && !is_start_function(script_of(lua), name)) continue;
        reload_note(reload, SCRIPT_NOTE_RESTART, lua_tostring(lua, -2), functions[named].line,
                    "%s runs only at the start, so a restart will show this edit", name);
    }
}

// Whether a variable or field of a node is used only at the start.
static bool slot_is_for_start(Reload *reload, uint32_t number, const char *name) {
    lua_State *lua = reload->lua;
    const StagedObject *node = reload_node(reload, number);
    bool is_root = node->parent == 0;
    if (node->is_code && !is_root) return false;

    // A root that is code holds a file's top-level locals.
    Locals locals = {0};
    if (node->is_code) {
        lua_rawgeti(lua, reload->objects, number);
        read_locals(lua, lua_gettop(lua), &locals);
        lua_pop(lua, 1);
    }

    uint64_t key = name_key(name, strlen(name), !is_root, &locals);
    return is_only_for_start(reload, key, NULL);
}

// Whether an edited value, or a table on the only path to it, is used only at the start.
static bool change_is_for_start(Reload *reload, const ValueChange *change) {
    lua_State *lua = reload->lua;
    if (change->name[0] && slot_is_for_start(reload, change->node, change->name)) return true;

    for (uint32_t number = change->node;;) {
        const StagedObject *node = reload_node(reload, number);
        if (!node->parent || node->is_shared || node->is_code) return false;

        bool is_for_start = lua_rawgeti(lua, reload->keys, number) == LUA_TSTRING &&
                            slot_is_for_start(reload, node->parent, lua_tostring(lua, -1));
        lua_pop(lua, 1);
        if (is_for_start) return true;
        number = node->parent;
    }
}

void reload_note_restarts(Reload *reload) {
    lua_State *lua = reload->lua;
    for (lua_Integer position = 0; loader_next_file(lua, SLOT_PROGRAM, &position); lua_pop(lua, 2))
        read_file(reload);
    if (reload->mentions.count > 0)
        qsort(reload->mentions.items, reload->mentions.count, sizeof(Mention), by_name);
    spread_from_start(reload);

    // Each file's functions follow those of the file before in Reload.uses.
    const FunctionUse *uses = reload->uses.items;
    for (lua_Integer position = 0; loader_next_file(lua, SLOT_PROGRAM, &position);
         lua_pop(lua, 2)) {
        if (file_is_edited(reload)) note_functions(reload, uses);
        size_t count;
        chunk_functions(lua, -1, &count);
        uses += count;
    }

    for (size_t i = 0; i < reload->changes.count; i++) {
        const ValueChange *change = &reload->changes.items[i];
        if (change->is_edit && !change->is_displaced && change_is_for_start(reload, change))
            reload_note(reload, SCRIPT_NOTE_RESTART, NULL, 0,
                        "%s is used only at the start, so a restart will show it", change->path);
    }
}
