// Finds the edits that only a restart will show: those to scene.init, and to the functions and
// values that nothing else uses. Uses are found by name in the source. Where a name may mean
// something else, or the game holds the thing elsewhere, it counts as in use and nothing is said.
#include "script/program/loader.h"
#include "script/reload/reload.h"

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
    locals->count = 0;
    locals->file = (uintptr_t)lua_topointer(lua, holder);
    for (const char *name; (name = lua_getupvalue(lua, holder, locals->count + 1)); lua_pop(lua, 1))
        locals->names[locals->count++] = hash_of(name, strlen(name));
}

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

static Use use_of(Reload *reload, const OutlineFunction *function, uint32_t lineage,
                  const Locals *locals) {
    const char *name = function->name, *last = name + strlen(name);
    while (last > name && last[-1] != '.' && last[-1] != ':') last--;
    return (Use){.name = name_key(last, strlen(last), last > name, locals),
                 .is_named = name[0] != '\0',
                 .is_held = reload_find_code(reload, lineage)->is_held,
                 .is_for_start = is_start_function(script_of(reload->lua), name)};
}

// The file table is on top.
static void read_file(Reload *reload) {
    lua_State *lua = reload->lua;
    Outline *outline = &script_of(lua)->outline;
    int file = lua_gettop(lua);
    size_t count;
    const ChunkFunction *functions = chunk_functions(lua, file, &count);
    lua_getfield(lua, file, "source");
    lua_getfield(lua, file, "locals");
    Locals locals;
    read_locals(lua, file + 2, &locals);
    outline_build(outline, lua_tostring(lua, file + 1), lua_rawlen(lua, file + 1));
    uint32_t first = (uint32_t)reload->uses.count;
    for (size_t i = 0; i < count; i++) {
        Use use =
            use_of(reload, &outline->functions.items[i], functions[i].identity.lineage, &locals);
        use.parent = first + (uint32_t)outline->functions.items[i].parent;
        use.is_within_function = use.parent != first;
        *ARRAY_PUSH(reload->uses) = use;
    }
    const Token *tokens = outline->tokens.items;
    for (size_t at = 0; at < outline->tokens.count; at++) {
        const Token *token = &tokens[at];
        if (token->kind != TOKEN_NAME || outline->functions.items[token->function].holds_locals ||
            lexer_is_defined_at(tokens, at))
            continue;
        bool is_field = at > 0 && token_is_selector(token - 1);
        *ARRAY_PUSH(reload->mentions) =
            (Mention){name_key(token->text, token->size, is_field, &locals),
                      first + (uint32_t)token->function};
    }
    lua_settop(lua, file);
}

static int by_name(const void *first, const void *second) {
    uint64_t a = ((const Mention *)first)->name, b = ((const Mention *)second)->name;
    return (a > b) - (a < b);
}

// Whether the name is used, and only at the start. A function's uses of itself do not count.
static bool is_only_for_start(const Reload *reload, uint64_t name, const Use *itself) {
    const Mention *mentions = reload->mentions.items;
    size_t low = 0, high = reload->mentions.count;
    while (low < high) {
        size_t middle = low + (high - low) / 2;
        if (mentions[middle].name < name)
            low = middle + 1;
        else
            high = middle;
    }
    bool is_used = false;
    for (size_t i = low; i < reload->mentions.count && mentions[i].name == name; i++) {
        const Use *user = &reload->uses.items[mentions[i].function];
        if (user == itself) continue;
        if (!user->is_for_start) return false;
        is_used = true;
    }
    return is_used;
}

static void spread_from_start(Reload *reload) {
    for (bool has_spread = true; has_spread;) {
        script_poll(reload->lua);
        has_spread = false;
        for (size_t i = 0; i < reload->uses.count; i++) {
            Use *use = &reload->uses.items[i];
            if (use->is_for_start || use->is_held) continue;
            use->is_for_start = use->is_within_function
                                    ? reload->uses.items[use->parent].is_for_start
                                    : use->is_named && is_only_for_start(reload, use->name, use);
            has_spread |= use->is_for_start;
        }
    }
}

// The path and the file table are on top.
static bool file_is_edited(Reload *reload) {
    lua_State *lua = reload->lua;
    lua_getfield(lua, -1, "hash");
    bool was_there = reload_push_old_file_field(reload, lua_tostring(lua, -3), "hash") != LUA_TNIL;
    bool is_edited = was_there && !lua_rawequal(lua, -1, -2);
    lua_pop(lua, 2);
    return is_edited;
}

// An edit within a function counts as one to the named function around it.
static void note_functions(Reload *reload, const Use *uses) {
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
    if (node->is_code && node->parent) return false;
    node->is_code ? (void)lua_rawgeti(lua, reload->objects, number) : lua_pushnil(lua);
    Locals locals;
    read_locals(lua, lua_gettop(lua), &locals);
    lua_pop(lua, 1);
    return is_only_for_start(reload, name_key(name, strlen(name), node->parent != 0, &locals),
                             NULL);
}

static bool change_is_for_start(Reload *reload, const Change *change) {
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

    size_t first = 0, count;
    for (lua_Integer position = 0; loader_next_file(lua, SLOT_PROGRAM, &position);
         lua_pop(lua, 2)) {
        if (file_is_edited(reload)) note_functions(reload, reload->uses.items + first);
        chunk_functions(lua, -1, &count);
        first += count;
    }
    for (size_t i = 0; i < reload->changes.count; i++)
        if (change_is_for_start(reload, &reload->changes.items[i]))
            reload_note(reload, SCRIPT_NOTE_RESTART, NULL, 0,
                        "%s is used only at the start, so a restart will show it",
                        reload->changes.items[i].path);
}
