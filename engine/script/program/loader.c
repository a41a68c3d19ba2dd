// Makes programs, and runs their files. loader.h describes a program.
#include "script/program/loader.h"

#include "script/program/baseline.h"
#include "script/program/chunk.h"
#include "script/program/require.h"
#include "script/vm/frame.h"

const char *const LOADER_ROOTS[LOADER_ROOT_COUNT] = {"globals", "modules", "loaded"};

void loader_push_field(lua_State *lua, VmSlot slot, const char *name) {
    slot_push(lua, slot);
    if (lua_istable(lua, -1))
        lua_getfield(lua, -1, name);
    else
        lua_newtable(lua);
    lua_remove(lua, -2);
}

int loader_push_entry(lua_State *lua, VmSlot slot, const char *table, const char *key) {
    loader_push_field(lua, slot, table);
    int type = raw_field(lua, -1, key);
    lua_remove(lua, -2);
    return type;
}

int loader_push_file_field(lua_State *lua, VmSlot slot, const char *path, const char *field) {
    if (loader_push_entry(lua, slot, "files", path) == LUA_TNIL) return LUA_TNIL;
    int type = lua_getfield(lua, -1, field);
    lua_remove(lua, -2);
    return type;
}

void loader_set_entry(lua_State *lua, const char *table, const char *key) {
    loader_push_field(lua, SLOT_PROGRAM, table);
    lua_pushstring(lua, key);
    lua_rotate(lua, -3, -1); // table, key, value
    lua_rawset(lua, -3);
    lua_pop(lua, 1);
}

bool loader_next_file(lua_State *lua, VmSlot slot, lua_Integer *position) {
    for (;;) {
        loader_push_field(lua, slot, "order");
        bool has_more = lua_rawgeti(lua, -1, ++*position) != LUA_TNIL;
        lua_remove(lua, -2);
        if (!has_more) {
            lua_pop(lua, 1);
            return false;
        }

        // A file whose top level is still running, or has failed, has no file table.
        if (loader_push_entry(lua, slot, "files", lua_tostring(lua, -1)) != LUA_TNIL) return true;
        lua_pop(lua, 2);
    }
}

bool loader_is_outdated(lua_State *lua, const lua_Debug *function, int *shift) {
    ChunkTag tag;
    *shift = 0;
    if (vm_of(lua)->top_level_depth > 0 || !chunk_read_tag(function, &tag)) return false;

    size_t count = 0;
    bool is_loaded =
        loader_push_entry(lua, SLOT_LIVE_PROGRAM, "files", function->source + 1) != LUA_TNIL;
    const ChunkFunction *functions = is_loaded ? chunk_functions(lua, -1, &count) : NULL;
    lua_pop(lua, 1);

    // If the latest file has no function of its lineage, it has been removed.
    for (size_t i = 0; i < count; i++) {
        if (functions[i].identity.lineage != tag.identity.lineage) continue;
        if (functions[i].identity.revision != tag.identity.revision)
            *shift = functions[i].line - function->linedefined;
        return functions[i].identity.own_code != tag.identity.own_code;
    }
    return is_loaded;
}

bool script_runs_old_code(lua_State *lua, lua_State *coroutine) {
    luaL_checkstack(lua, 3, NULL);
    lua_Debug frame;
    int shift;
    for (int level = 0; level < FRAME_SEARCHED_LEVELS && lua_getstack(coroutine, level, &frame);
         level++)
        if (lua_getinfo(coroutine, "S", &frame) && loader_is_outdated(lua, &frame, &shift))
            return true;
    return false;
}

bool loader_push_file(lua_State *lua, const char *path, Failure *failure) {
    Vm *vm = vm_of(lua);
    Script *script = vm->script;

    // Compiling is skipped for an unchanged file, so it must not use up serials.
    uint64_t mark = script_serial_mark(lua);
    bool is_live = loader_push_entry(lua, SLOT_LIVE_PROGRAM, "files", path) != LUA_TNIL;
    int previous = lua_gettop(lua);

    bool found = false;
    if (vm->replaying_sources) {
        found = is_live;
        if (found) chunk_push_same(lua, previous);
        failure_set(failure, "no file '%s'", path);
    } else if (strlen(path) >= SCRIPT_PATH_SIZE) {
        failure_set(failure, "the path is too long");
    } else {
        buffer_clear(&script->source);
        found = script->host.read_file(lua, path, &script->source, failure);
        if (found) chunk_compile(lua, path, previous, false);
    }

    lua_remove(lua, previous);
    script_serial_rewind(lua, mark);
    return found;
}

void loader_push_translation(lua_State *lua, const char *path, int text) {
    uint64_t mark = script_serial_mark(lua);
    Buffer *source = &script_of(lua)->source;
    buffer_clear(source);
    buffer_append(source, lua_tostring(lua, text), (size_t)lua_rawlen(lua, text));

    loader_push_entry(lua, SLOT_LIVE_PROGRAM, "files", path);
    chunk_compile(lua, path, -1, true);
    lua_remove(lua, -2);
    script_serial_rewind(lua, mark);
}

bool loader_push_text(lua_State *lua, const char *path, Failure *failure) {
    Vm *vm = vm_of(lua);
    bool was_opened = loader_push_entry(lua, SLOT_LIVE_PROGRAM, "opened", path) == LUA_TSTRING;
    if (!vm->replaying_sources || !was_opened) {
        lua_pop(lua, 1);
        Buffer *text = &vm->script->source;
        buffer_clear(text);
        if (!vm->script->host.read_file(lua, path, text, failure)) return false;
        lua_pushlstring(lua, buffer_text(text), text->size);
    }

    lua_pushvalue(lua, -1);
    loader_set_entry(lua, "opened", path);
    return true;
}

// program.order is a list of paths, and also the set of them.
static void add_to_order(lua_State *lua, const char *path) {
    loader_push_field(lua, SLOT_PROGRAM, "order");
    int order = lua_gettop(lua);
    if (!raw_has_field(lua, order, path)) {
        table_set_flag(lua, path, true);
        lua_pushstring(lua, path);
        table_append(lua, order);
    }
    lua_pop(lua, 1);
}

// Enters or leaves a file's top level, and tells the host.
static void cross_top_level(lua_State *lua, const ScriptTopLevel *top_level, int file,
                            bool entering) {
    Vm *vm = vm_of(lua);
    vm->top_level_depth += entering ? 1 : -1;
    if (top_level->depth == 0) vm->in_lazy_module = entering && top_level->lazy;

    if (entering)
        lua_pushvalue(lua, file);
    else
        lua_pushnil(lua);
    loader_set_entry(lua, "running", top_level->file);

    if (vm->script->host.top_level) vm->script->host.top_level(lua, top_level, entering);
}

static bool holds_locals(lua_State *lua, int index, const char *path) {
    if (!lua_isfunction(lua, index)) return false;
    lua_Debug function;
    ChunkTag tag;
    chunk_inspect(lua, index, &function);
    return chunk_read_tag(&function, &tag) && tag.identity.holds_locals &&
           strcmp(function.source + 1, path) == 0;
}

void loader_run_file(lua_State *lua, const char *path, const char *name, int arguments) {
    Vm *vm = vm_of(lua);
    int file = lua_gettop(lua);
    int handler = file + 1;
    int result = file + 2;

    ScriptTopLevel top_level = {.file = path, .depth = vm->top_level_depth, .staging = vm->staging};
    top_level.lazy = top_level.depth == 0 ? name != NULL : vm->in_lazy_module;
    lua_pushstring(lua, name);
    lua_setfield(lua, file, "name");
    lua_pushboolean(lua, top_level.lazy);
    lua_setfield(lua, file, "lazy");
    add_to_order(lua, path);

    lua_pushcfunction(lua, report_handler);
    chunk_push_main(lua, file);
    loader_push_field(lua, SLOT_PROGRAM, "globals");
    lua_setupvalue(lua, -2, 1);
    for (int i = file - arguments; i < file; i++) lua_pushvalue(lua, i);

    // Protected only so that the top level is left before an error goes on.
    uint64_t first_serial = script_serial_mark(lua);
    cross_top_level(lua, &top_level, file, true);
    int status = lua_pcall(lua, arguments, 2, handler);
    cross_top_level(lua, &top_level, file, false);
    if (status != LUA_OK) lua_error(lua);

    // Stack: file, handler, two results. The first holds the locals, unless the file returned
    // early.
    if (holds_locals(lua, result, path)) {
        lua_insert(lua, result);
        lua_setfield(lua, file, "locals");
    }

    lua_pushvalue(lua, file);
    loader_set_entry(lua, "files", path);
    lua_settop(lua, result);
    baseline_note_run(lua, file, first_serial);
    lua_copy(lua, result, file - arguments);
    lua_settop(lua, file - arguments);
}

// Enters each global that is a table into program[list], under its name.
static void list_tables(lua_State *lua, int globals, const char *list) {
    for (lua_pushnil(lua); lua_next(lua, globals);) {
        if (lua_istable(lua, -1))
            loader_set_entry(lua, list, lua_tostring(lua, -2));
        else
            lua_pop(lua, 1);
    }
}

static void fill_globals(lua_State *lua) {
    loader_push_field(lua, SLOT_PROGRAM, "globals");
    int globals = lua_gettop(lua);

    slot_push(lua, SLOT_LIBRARY);
    raw_copy_globals(lua, -1, globals);
    lua_pushvalue(lua, globals);
    lua_setfield(lua, globals, LUA_GNAME);
    require_push_package(lua);
    lua_setfield(lua, globals, "package");

    // `require "math"` works, but a scene's own input.lua is not hidden by the engine's `input`.
    list_tables(lua, globals, "loaded");

    slot_push(lua, SLOT_API);
    raw_copy_globals(lua, -1, globals);
    list_tables(lua, globals, "modules");
    lua_settop(lua, globals - 1);
}

void loader_carry_over(lua_State *lua, const char *path, int file) {
    add_to_order(lua, path);
    lua_pushvalue(lua, file);
    loader_set_entry(lua, "files", path);

    lua_getfield(lua, file, "name");
    loader_push_entry(lua, SLOT_LIVE_PROGRAM, "loaded", lua_tostring(lua, -1));
    loader_set_entry(lua, "loaded", lua_tostring(lua, -2));
    lua_pop(lua, 1);
}

// Makes string methods those of the current program's `string`.
static void bind_strings(lua_State *lua) {
    lua_pushliteral(lua, "");
    lua_getmetatable(lua, -1);
    lua_pushliteral(lua, "__index");
    loader_push_entry(lua, SLOT_PROGRAM, "modules", "string");
    lua_rawset(lua, -3);
    lua_pop(lua, 2);
}

void loader_start(lua_State *lua, const char *main_file) {
    static const char *const tables[] = {"globals", "modules", "loaded", "order",
                                         "files",   "running", "opened"};
    luaL_checkstack(lua, 2 * LUA_MINSTACK, NULL);
    lua_newtable(lua);
    for (size_t i = 0; i < COUNT_OF(tables); i++) {
        lua_newtable(lua);
        lua_setfield(lua, -2, tables[i]);
    }

    // A scene's objects keep the serials that they had in 1.0, which made one table fewer.
    script_serial_rewind(lua, script_serial_mark(lua) - 1);
    lua_pushstring(lua, main_file);
    lua_setfield(lua, -2, "main");

    if (!vm_of(lua)->staging) {
        lua_pushvalue(lua, -1);
        slot_set(lua, SLOT_LIVE_PROGRAM);
    }
    slot_set(lua, SLOT_PROGRAM);
    fill_globals(lua);
    bind_strings(lua);

    Failure failure;
    if (!loader_push_file(lua, main_file, &failure)) script_raise(lua, "%s", failure.message);
    loader_run_file(lua, main_file, NULL, 0);
    lua_pop(lua, 1);
}

void script_load(lua_State *lua, int api, const char *main_file) {
    enum { YEAR_2000 = 946684800, SECONDS_IN_20_YEARS = 631152000 };
    Vm *vm = vm_of(lua);
    lua_pushvalue(lua, api);
    slot_set(lua, SLOT_API);

    // The date follows the seed, so that math.randomseed(os.time()) does not make all games alike.
    vm->epoch = YEAR_2000 + (lua_Integer)(hash_of(vm->rng, sizeof *vm->rng) % SECONDS_IN_20_YEARS);
    vm->load_clock = vm->script->host.clock ? vm->script->host.clock(lua) : 0;

    vm->first_scene_serial = vm->next_serial;
    loader_start(lua, main_file);
    baseline_afresh(lua, vm->first_scene_serial);
}

void script_push_globals(lua_State *lua) {
    loader_push_field(lua, SLOT_LIVE_PROGRAM, "globals");
}

void script_push_module(lua_State *lua, const char *name) {
    loader_push_entry(lua, SLOT_LIVE_PROGRAM, "modules", name);
}

void script_push_required(lua_State *lua, const char *name) {
    loader_push_entry(lua, SLOT_LIVE_PROGRAM, "loaded", name);
}

bool script_has_run_file(lua_State *lua, const char *path) {
    bool has_run = loader_push_entry(lua, SLOT_LIVE_PROGRAM, "files", path) != LUA_TNIL;
    lua_pop(lua, 1);
    return has_run;
}
