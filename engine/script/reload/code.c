// Today's functions, and how a closure that was made during play becomes one of them.
#include "script/program/loader.h"
#include "script/reload/reload.h"
#include "script/vm/serial.h"

#include <stdlib.h>

static int by_lineage(const void *first, const void *second) {
    uint32_t a = ((const Code *)first)->identity.lineage,
             b = ((const Code *)second)->identity.lineage;
    return (a > b) - (a < b);
}

void reload_list_code(Reload *reload) {
    lua_State *lua = reload->lua;
    for (lua_Integer position = 0; loader_next_file(lua, SLOT_PROGRAM, &position);
         lua_pop(lua, 1)) {
        size_t count;
        const ChunkFunction *functions = chunk_functions(lua, -1, &count);
        for (size_t i = 0; i < count; i++)
            *ARRAY_PUSH(reload->codes) = (Code){functions[i].identity, position, i};
        lua_rawseti(lua, reload->files, position);
    }
    qsort(reload->codes.items, reload->codes.count, sizeof(Code), by_lineage);
}

Code *reload_find_code(const Reload *reload, uint32_t lineage) {
    return bsearch(&(Code){.identity.lineage = lineage}, reload->codes.items, reload->codes.count,
                   sizeof(Code), by_lineage);
}

void reload_join_cells(Reload *reload, int closure) {
    lua_State *lua = reload->lua;
    const void *id;
    for (int i = 1; (id = lua_upvalueid(lua, closure, i)); i++) {
        size_t place = pointer_map_get(&reload->cell_of, id);
        if (!place) continue;
        const Cell *cell = &reload->cells.items[place - 1];
        lua_rawgeti(lua, reload->olds, cell->old);
        lua_upvaluejoin(lua, closure, i, -1, cell->old_upvalue);
        lua_pop(lua, 1);
    }
}

// Pushes a new closure of the function, whose upvalues have yet to be joined.
static void push_blank(Reload *reload, Code *code) {
    lua_State *lua = reload->lua;
    if (lua_rawgeti(lua, reload->factories, code->identity.lineage) == LUA_TNIL) {
        lua_rawgeti(lua, reload->files, code->file);
        chunk_push_factory(lua, lua_gettop(lua), code->index);
        lua_copy(lua, -1, -3);
        lua_rawseti(lua, reload->factories, code->identity.lineage);
        lua_pop(lua, 1);
    }
    lua_call(lua, 0, 1);
}

// Finds which upvalues of the closure on top are among the file's top-level locals.
static void find_origins(Reload *reload, Code *code, int file, int locals) {
    lua_State *lua = reload->lua;
    int closure = lua_gettop(lua);
    code->origins = reload->origins.count + 1;
    const char *name;
    for (int i = 1; (name = lua_getupvalue(lua, closure, i)); i++, lua_settop(lua, closure)) {
        int number = chunk_top_level_local(lua, file, code->index, i);
        const char *local = number ? lua_getupvalue(lua, locals, number) : NULL;
        *ARRAY_PUSH(reload->origins) = (uint8_t)(local && strcmp(local, name) == 0 ? number : 0);
    }
}

// A name that meant a top-level local, and now means a variable of the enclosing function, is not
// the same variable.
static bool is_top_level_local(const Reload *reload, int closure, int upvalue) {
    size_t place =
        pointer_map_get(&reload->old_cells, lua_upvalueid(reload->lua, closure, upvalue));
    return place && !reload_node(reload, reload->cells.items[place - 1].node)->parent;
}

// Pushes the new closure, and returns NULL or the name of a variable that it cannot be given.
static const char *push_joined(Reload *reload, int old, Code *code) {
    lua_State *lua = reload->lua;
    int file = lua_gettop(lua) + 1, locals = file + 1, closure = file + 2;
    lua_rawgeti(lua, reload->files, code->file);
    lua_getfield(lua, file, "locals");
    push_blank(reload, code);
    if (!code->origins) find_origins(reload, code, file, locals);
    const char *name;
    for (int i = 1; (name = lua_getupvalue(lua, closure, i)); i++) {
        lua_pop(lua, 1);
        int local = reload->origins.items[code->origins + (size_t)i - 2];
        int own = local ? 0 : chunk_find_upvalue(lua, old, name);
        if (!local && (!own || is_top_level_local(reload, old, own))) break;
        lua_upvaluejoin(lua, closure, i, local ? locals : old, local ? local : own);
    }
    lua_replace(lua, file);
    lua_settop(lua, file);
    return name;
}

// A function that was cut from its file and has been put back, or was defined twice for a while.
static Code *find_by_name(Reload *reload, const lua_Debug *function, const ChunkTag *tag) {
    lua_State *lua = reload->lua;
    if (!tag->identity.is_definition) return NULL;
    loader_push_field(lua, SLOT_PROGRAM, "files");
    const ChunkFunction *found = lua_getfield(lua, -1, function->source + 1) == LUA_TTABLE
                                     ? chunk_find_definition(lua, -1, tag->name)
                                     : NULL;
    lua_pop(lua, 2);
    return found && found->identity.lineage > tag->identity.lineage
               ? reload_find_code(reload, found->identity.lineage)
               : NULL;
}

static int line_of(Reload *reload, const Code *code) {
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
    if (tag->name[0])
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
    Code *code = reload_find_code(reload, tag.identity.lineage);
    if (!code) code = find_by_name(reload, &function, &tag);
    if (!code && may_note) note_lost(reload, &function, &tag);
    if (!code) return false;
    code->is_held |= may_note;
    if (code->identity.revision == tag.identity.revision &&
        code->identity.lineage == tag.identity.lineage)
        return false;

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
    Code *code = reload_find_code(reload, tag.identity.lineage);
    if (code) code->is_held = true;
    if (code && code->identity.own_code == tag.identity.own_code) return;
    reload_note(reload, SCRIPT_NOTE_OLD_CODE, frame->source + 1,
                code ? line_of(reload, code) : frame->linedefined,
                "a task or coroutine is part-way through %s, and finishes its old code",
                name_of(&tag));
}
