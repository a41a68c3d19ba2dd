// A closure that play made has no staged partner. It is upgraded by making a blank closure of
// the latest function with the same lineage, and joining each upvalue to the variable that the name
// means.
#include "script/reload/code.h"

#include "script/program/loader.h"
#include "script/reload/modules.h"
#include "script/reload/notes.h"
#include "script/vm/serial.h"

#include <stdlib.h>

static int by_lineage(const void *first, const void *second) {
    uint32_t a = ((const SourceFunction *)first)->identity.lineage;
    uint32_t b = ((const SourceFunction *)second)->identity.lineage;
    return (a > b) - (a < b);
}

void reload_list_code(Reload *reload) {
    lua_State *lua = reload->lua;
    for (lua_Integer position = 0; loader_next_file(lua, SLOT_PROGRAM, &position);) {
        size_t count;
        const ChunkFunction *functions = chunk_functions(lua, -1, &count); // path, file
        for (size_t i = 0; i < count; i++)
            *ARRAY_PUSH(reload->codes) =
                (SourceFunction){.identity = functions[i].identity, .file = position, .index = i};

        lua_rawseti(lua, reload->files, position);
        lua_pop(lua, 1);
    }
    qsort(reload->codes.items, reload->codes.count, sizeof(SourceFunction), by_lineage);
}

SourceFunction *reload_find_code(const Reload *reload, uint32_t lineage) {
    if (lua_rawgeti(reload->lua, reload->moved, lineage) != LUA_TNIL)
        lineage = (uint32_t)lua_tointeger(reload->lua, -1);
    lua_pop(reload->lua, 1);

    SourceFunction wanted = {.identity.lineage = lineage};
    return bsearch(&wanted, reload->codes.items, reload->codes.count, sizeof wanted, by_lineage);
}

void reload_join_variables(Reload *reload, int closure) {
    lua_State *lua = reload->lua;
    for (int i = 1;; i++) {
        const void *id = lua_upvalueid(lua, closure, i);
        if (!id) break;
        size_t place = pointer_map_get(&reload->variable_of, id);
        if (!place) continue;

        const VariablePair *variable = &reload->variables.items[place - 1];
        lua_rawgeti(lua, reload->olds, variable->old);
        lua_upvaluejoin(lua, closure, i, -1, variable->old_upvalue);
        lua_pop(lua, 1);
    }
}

// Pushes a new closure of a function of the file at `file`, whose upvalues have yet to be joined.
static void push_blank(Reload *reload, const SourceFunction *code, int file) {
    lua_State *lua = reload->lua;
    if (lua_rawgeti(lua, reload->factories, code->identity.lineage) == LUA_TNIL) {
        lua_pop(lua, 1);
        chunk_push_factory(lua, file, code->index);
        lua_pushvalue(lua, -1);
        lua_rawseti(lua, reload->factories, code->identity.lineage);
    }
    lua_call(lua, 0, 1);
}

// Finds which upvalues of the closure on top are among the file's top-level locals.
static void find_origins(Reload *reload, SourceFunction *code, int file, int locals) {
    lua_State *lua = reload->lua;
    int closure = lua_gettop(lua);
    code->origins = reload->origins.count + 1;

    for (int i = 1;; i++) {
        const char *name = raw_upvalue_name(lua, closure, i);
        if (!name) break;
        int number = chunk_top_level_local(lua, file, code->index, i);
        const char *local = number ? raw_upvalue_name(lua, locals, number) : NULL;
        bool is_that_local = local && strcmp(local, name) == 0;
        *ARRAY_PUSH(reload->origins) = (uint8_t)(is_that_local ? number : 0);
    }
}

// Whether an old closure's upvalue is a top-level local: one that was paired through a root.
static bool is_top_level_local(const Reload *reload, int closure, int upvalue) {
    const void *id = lua_upvalueid(reload->lua, closure, upvalue);
    size_t place = pointer_map_get(&reload->old_variable_of, id);
    return place && !reload_node(reload, reload->variables.items[place - 1].node)->parent;
}

// Whether an old closure's upvalue is a top-level local of an earlier run of its file, which play
// has since required afresh.
static bool is_from_earlier_run(Reload *reload, int closure, int upvalue) {
    lua_State *lua = reload->lua;
    const void *id = lua_upvalueid(lua, closure, upvalue);
    if (pointer_map_get(&reload->old_variable_of, id)) return false;

    lua_Debug function;
    ChunkTag tag;
    chunk_inspect(lua, closure, &function);
    chunk_read_tag(&function, &tag);

    // Stack: the old files, the closure's, the function that holds its locals
    int file = lua_gettop(lua) + 2;
    int locals = file + 1;
    lua_getfield(lua, reload->old_program, "files");
    bool is_loaded = lua_getfield(lua, -1, function.source + 1) == LUA_TTABLE;
    size_t count = 0;
    const ChunkFunction *functions = is_loaded ? chunk_functions(lua, file, &count) : NULL;

    int local = 0;
    for (size_t i = 1; i < count; i++)
        if (functions[i].identity.lineage == tag.identity.lineage &&
            functions[i].identity.revision == tag.identity.revision)
            local = chunk_top_level_local(lua, file, i, upvalue);

    bool is_earlier = false;
    if (local && lua_getfield(lua, file, "locals") == LUA_TFUNCTION) {
        const char *name = raw_upvalue_name(lua, locals, local);
        is_earlier = strcmp(name, raw_upvalue_name(lua, closure, upvalue)) == 0 &&
                     lua_upvalueid(lua, locals, local) != id;
    }
    lua_settop(lua, file - 2);
    return is_earlier;
}

// Pushes the new closure, and returns NULL or the name of a variable that it cannot be given.
static const char *push_joined(Reload *reload, int old, SourceFunction *code) {
    lua_State *lua = reload->lua;

    // Stack: file, the function that holds its locals, closure
    int file = lua_gettop(lua) + 1;
    int locals = file + 1;
    int closure = file + 2;
    lua_rawgeti(lua, reload->files, code->file);
    lua_getfield(lua, file, "locals");
    push_blank(reload, code, file);
    if (!code->origins) find_origins(reload, code, file, locals);

    const char *missing = NULL;
    for (int i = 1; !missing; i++) {
        const char *name = raw_upvalue_name(lua, closure, i);
        if (!name) break;
        int local = reload->origins.items[(code->origins - 1) + (size_t)(i - 1)];
        int own = chunk_find_upvalue(lua, old, name);
        if (local && !(own && is_from_earlier_run(reload, old, own))) {
            lua_upvaluejoin(lua, closure, i, locals, local);
            continue;
        }

        // It is a variable of an enclosing function or an earlier run, which only the old closure
        // can supply. If the name meant a top-level local then, it is not the same variable.
        if (own && !is_top_level_local(reload, old, own))
            lua_upvaluejoin(lua, closure, i, old, own);
        else
            missing = name;
    }

    lua_replace(lua, file);
    lua_settop(lua, file);
    return missing;
}

// A function that was cut from its file and has been put back, or was defined twice for a while,
// has the same name and a later lineage.
static SourceFunction *find_by_name(Reload *reload, const lua_Debug *function,
                                    const ChunkTag *tag) {
    lua_State *lua = reload->lua;
    if (!tag->identity.is_definition) return NULL;

    const ChunkFunction *found = NULL;
    loader_push_field(lua, SLOT_PROGRAM, "files");
    if (lua_getfield(lua, -1, function->source + 1) == LUA_TTABLE)
        found = chunk_find_definition(lua, -1, tag->name);
    lua_pop(lua, 2);

    if (!found || found->identity.lineage <= tag->identity.lineage) return NULL;
    return reload_find_code(reload, found->identity.lineage);
}

static int line_of(Reload *reload, const SourceFunction *code) {
    size_t count;
    lua_rawgeti(reload->lua, reload->files, code->file);
    int line = chunk_functions(reload->lua, -1, &count)[code->index].line;
    lua_pop(reload->lua, 1);
    return line;
}

static const char *name_of(const ChunkTag *tag) {
    return tag->name[0] ? tag->name : "this function";
}

static void note_lost(Reload *reload, const lua_Debug *function, const ChunkTag *tag) {
    if (!reload_has_file(reload->lua, SLOT_PROGRAM, function->source + 1))
        reload_note(reload, SCRIPT_NOTE_OLD_CODE, function->source + 1, function->linedefined,
                    "this file is no longer required, but the game still holds %s and runs its old "
                    "code",
                    name_of(tag));
    else if (tag->name[0])
        reload_note(
            reload, SCRIPT_NOTE_OLD_CODE, function->source + 1, function->linedefined,
            "%s is no longer in the file, but the game still holds it and runs its old code",
            tag->name);
    else
        reload_note(reload, SCRIPT_NOTE_OLD_CODE, function->source + 1, function->linedefined,
                    "the function that was here is gone, or cannot be told from another; the game "
                    "still holds it and runs its old code");
}

bool reload_push_upgraded(Reload *reload, int closure, bool may_note) {
    lua_State *lua = reload->lua;
    lua_Debug function;
    ChunkTag tag;
    chunk_inspect(lua, closure, &function);
    if (!chunk_read_tag(&function, &tag)) return false;

    SourceFunction *code = reload_find_code(reload, tag.identity.lineage);
    if (!code) code = find_by_name(reload, &function, &tag);
    if (!code) {
        if (may_note) note_lost(reload, &function, &tag);
        return false;
    }

    code->is_held |= may_note;
    bool is_current = code->identity.revision == tag.identity.revision &&
                      code->identity.lineage == tag.identity.lineage;
    if (is_current) return false;

    // With the old one's serial, the new closure keeps its place in the order of keys.
    const char *missing = push_joined(reload, closure, code);
    if (!missing) {
        *serial_at(lua, -1) = serial_of(lua, closure);
        return true;
    }

    if (may_note)
        reload_note(reload, SCRIPT_NOTE_OLD_CODE, function.source + 1, line_of(reload, code),
                    "%s now uses '%s', which those made before the edit did not keep; they still "
                    "run the old code",
                    name_of(&tag), missing);
    lua_pop(lua, 1);
    return false;
}

void reload_note_frame(Reload *reload, const lua_Debug *frame) {
    ChunkTag tag;
    if (!chunk_read_tag(frame, &tag)) return;
    SourceFunction *code = reload_find_code(reload, tag.identity.lineage);
    if (code) code->is_held = true;
    if (code && code->identity.own_code == tag.identity.own_code) return;

    int line = code ? line_of(reload, code) : frame->linedefined;
    reload_note(reload, SCRIPT_NOTE_OLD_CODE, frame->source + 1, line,
                "a task or coroutine is part-way through %s, and finishes its old code",
                name_of(&tag));
}
