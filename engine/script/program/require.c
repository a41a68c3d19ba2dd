// Finds modules as Lua does, through package.searchers, and runs them as the program's files.
#include "script/program/require.h"

#include "script/program.h"
#include "script/program/baseline.h"
#include "script/program/loader.h"

#define DEFAULT_PATH "?.lua;?/init.lua"

// How far below a translated module's top level its `require` is looked for.
enum { SEARCHED_LEVELS = 32 };

// Pushes the path that one template of package.path gives for a module.
static const char *push_candidate(lua_State *lua, const char *template, size_t size,
                                  const char *name) {
    while (strncmp(name, "./", 2) == 0) name += 2;
    for (; size >= 2 && strncmp(template, "./", 2) == 0; size -= 2) template += 2;

    // A path that climbs goes to the host as it is, to be refused in the host's words.
    const char *folders =
        strstr(name, "../") ? lua_pushstring(lua, name) : luaL_gsub(lua, name, ".", "/");
    const char *path = luaL_gsub(lua, lua_pushlstring(lua, template, size), "?", folders);
    lua_replace(lua, -3);
    lua_pop(lua, 1);
    return path;
}

static void refuse_cycle(lua_State *lua, const char *path) {
    if (loader_push_entry(lua, SLOT_PROGRAM, "running", path) != LUA_TNIL)
        script_raise(lua, "%s requires itself, directly or through other modules", path);
    lua_pop(lua, 1);
}

// "a.b" and "a/b" are one module. Pushes its value if the file has been run under another name.
static bool push_if_loaded(lua_State *lua, const char *path) {
    refuse_cycle(lua, path);

    // Its value, if any, takes the place of this nil.
    lua_pushnil(lua);
    int top = lua_gettop(lua);
    bool is_loaded =
        loader_push_entry(lua, SLOT_PROGRAM, "files", path) != LUA_TNIL &&
        lua_getfield(lua, -1, "name") != LUA_TNIL &&
        loader_push_entry(lua, SLOT_PROGRAM, "loaded", lua_tostring(lua, -1)) != LUA_TNIL;
    lua_copy(lua, -1, top);
    lua_settop(lua, is_loaded ? top : top - 1);
    return is_loaded;
}

// Runs the file table on top as a module, and replaces it by the module's value.
static void run_module(lua_State *lua, const char *path, const char *name) {
    lua_pushstring(lua, name);
    lua_pushstring(lua, path);
    lua_rotate(lua, -3, 2);
    loader_run_file(lua, path, name, 2);
}

// Pushes a field of the scene's `package`, and returns its type.
static int push_package_field(lua_State *lua, const char *field) {
    if (loader_push_entry(lua, SLOT_PROGRAM, "modules", "package") != LUA_TTABLE)
        script_raise(lua, "there is no scene to require a module from");
    int type = raw_field(lua, -1, field);
    lua_remove(lua, -2);
    return type;
}

static const char *push_templates(lua_State *lua) {
    return push_package_field(lua, "path") == LUA_TSTRING ? lua_tostring(lua, -1) : DEFAULT_PATH;
}

// Pushes the path that the next template gives for a module, or returns NULL after the last.
static const char *next_candidate(lua_State *lua, const char **templates, const char *name) {
    script_poll(lua);
    const char *template = *templates + strspn(*templates, ";");
    size_t size = strcspn(template, ";");
    *templates = template + size;
    return size > 0 ? push_candidate(lua, template, size, name) : NULL;
}

// Replaces the value on top by a further line of the reasons below it.
static void add_reason(lua_State *lua, const char *reason) {
    lua_pushfstring(lua, "\n  %s", reason);
    lua_remove(lua, -2);
    lua_concat(lua, 2);
}

// Pushes the path and then the module's value; or else why each candidate would not do.
static bool load_from_file(lua_State *lua, const char *name) {
    const char *templates = push_templates(lua);
    lua_pushliteral(lua, "");

    // Stack: ..., the reasons so far, path
    for (const char *path; (path = next_candidate(lua, &templates, name));) {
        if (push_if_loaded(lua, path)) return true;
        Failure failure;
        if (loader_push_file(lua, path, &failure)) {
            run_module(lua, path, name);
            return true;
        }
        add_reason(lua, failure.message);
    }
    return false;
}

// Pushes the first path that names a file; or else why each would not do.
static bool find_file(lua_State *lua, const char *name, const char *templates) {
    lua_pushliteral(lua, "");
    for (const char *path; (path = next_candidate(lua, &templates, name));) {
        Failure failure;
        if (loader_push_text(lua, path, &failure)) {
            lua_pop(lua, 1);
            return true;
        }
        add_reason(lua, failure.message);
    }

    // As in Lua, the first line has nothing before it.
    const char *reasons = lua_tostring(lua, -1);
    lua_pushstring(lua, reasons + strspn(reasons, "\n "));
    return false;
}

static int package_searchpath(lua_State *lua) {
    const char *name = luaL_checkstring(lua, 1);
    const char *templates = luaL_checkstring(lua, 2);
    const char *separator = luaL_optstring(lua, 3, ".");
    const char *replacement = luaL_optstring(lua, 4, "/");

    // The templates are filled in here, since find_file would turn every dot into a slash.
    if (*separator) name = luaL_gsub(lua, name, separator, replacement);
    if (find_file(lua, "", luaL_gsub(lua, templates, "?", name))) return 1;
    lua_pushnil(lua);
    lua_insert(lua, -2);
    return 2;
}

static int search_preload(lua_State *lua) {
    const char *name = luaL_checkstring(lua, 1);
    if (push_package_field(lua, "preload") != LUA_TTABLE || raw_field(lua, -1, name) == LUA_TNIL)
        return 0;
    lua_pushliteral(lua, ":preload:");
    return 2;
}

static int load_found_file(lua_State *lua) {
    const char *name = luaL_optstring(lua, 1, lua_tostring(lua, lua_upvalueindex(1)));
    const char *path = lua_tostring(lua, lua_upvalueindex(2));
    luaL_checkstack(lua, 2 * LUA_MINSTACK, NULL);
    if (push_if_loaded(lua, path)) return 1;

    Failure failure;
    if (!loader_push_file(lua, path, &failure)) script_raise(lua, "%s", failure.message);
    run_module(lua, path, name);
    return 1;
}

// For a scene that calls it. `require` itself takes the short way, load_from_file.
static int search_files(lua_State *lua) {
    const char *name = luaL_checkstring(lua, 1);
    if (!find_file(lua, name, push_templates(lua))) return 1;

    lua_pushvalue(lua, 1);
    lua_pushvalue(lua, -2);
    lua_pushcclosure(lua, load_found_file, 2);
    lua_insert(lua, -2);
    return 2;
}

// Asks the searcher on top. Pushes what it says of the module, such as its path, and then the
// module's value; or else a string of reasons.
static bool load_by_searcher(lua_State *lua, const char *name) {
    if (lua_tocfunction(lua, -1) == search_files) return load_from_file(lua, name);

    lua_pushstring(lua, name);
    lua_call(lua, 1, 2);
    if (!lua_isfunction(lua, -2)) {
        const char *reason = lua_isstring(lua, -2) ? lua_tostring(lua, -2) : "";
        reason += strspn(reason, "\n\t ");
        lua_pushfstring(lua, "%s%s", *reason ? "\n  " : "", luaL_gsub(lua, reason, "\n\t", "\n  "));
        return false;
    }

    lua_insert(lua, -2);
    lua_pushstring(lua, name);
    lua_pushvalue(lua, -3); // data, loader, name, data
    lua_call(lua, 2, 1);
    return true;
}

// Until a scene asks for package.searchers there is no such list, and these stand in for it.
static const lua_CFunction SEARCHERS[] = {search_preload, search_files};

static bool push_searcher(lua_State *lua, size_t index) {
    if (push_package_field(lua, "searchers") == LUA_TTABLE)
        return lua_rawgeti(lua, -1, (lua_Integer)index + 1) != LUA_TNIL;
    if (index >= COUNT_OF(SEARCHERS)) return false;
    lua_pushcfunction(lua, SEARCHERS[index]);
    return true;
}

bool script_is_library_path(const char *path) {
    return strncmp(path, SCRIPT_LIBRARY_FOLDER, strlen(SCRIPT_LIBRARY_FOLDER)) == 0;
}

// As load_from_file, but on failure it pushes nothing.
static bool load_library(lua_State *lua, const char *name) {
    const char *path = push_candidate(lua, "?.lua", strlen("?.lua"), name);
    if (script_is_library_path(path) && loader_push_file(lua, path, &(Failure){0})) {
        run_module(lua, path, name);
        return true;
    }
    lua_pop(lua, 1);
    return false;
}

// The same, asking each searcher in turn.
static bool load_module(lua_State *lua, const char *name) {
    lua_pushliteral(lua, "");
    int reasons = lua_gettop(lua);
    for (size_t i = 0; push_searcher(lua, i); i++) {
        if (load_by_searcher(lua, name)) return true;
        lua_replace(lua, reasons + 1);
        lua_settop(lua, reasons + 1);
        lua_concat(lua, 2);
    }
    lua_settop(lua, reasons);
    if (load_library(lua, name)) return true;

    // The one library that is written in C.
    if (strcmp(name, "orrery.io") != 0) return false;
    lua_pushnil(lua);
    slot_push(lua, SLOT_IO);
    return true;
}

// Stack: name. Returns the module's value and, if it has only now been loaded, its path.
static int find_module(lua_State *lua, bool must_exist) {
    Vm *vm = vm_of(lua);
    const char *name = luaL_checkstring(lua, 1);
    luaL_checkstack(lua, 2 * LUA_MINSTACK, NULL);
    loader_push_entry(lua, SLOT_PROGRAM, "loaded", name);
    if (lua_toboolean(lua, -1)) return 1;

    // What a module makes during play is added to the baseline, so note what is there before it.
    uint64_t first_serial = script_serial_mark(lua);
    bool is_lazy = vm->top_level_depth == 0 && !vm->staging;
    if (is_lazy) baseline_push_globals(lua);
    int globals_before = lua_gettop(lua);

    if (!load_module(lua, name)) {
        if (must_exist) script_raise(lua, "module '%s' not found:%s", name, lua_tostring(lua, -1));
        return 0;
    }

    // Stack: ..., path, value. A module that returns nothing is what it put in package.loaded, or
    // else true.
    if (lua_isnil(lua, -1)) {
        lua_pop(lua, 1);
        if (loader_push_entry(lua, SLOT_PROGRAM, "loaded", name) == LUA_TNIL) {
            lua_pop(lua, 1);
            lua_pushboolean(lua, true);
        }
    }

    lua_pushvalue(lua, -1);
    loader_set_entry(lua, "loaded", name);
    if (is_lazy) baseline_extend(lua, first_serial, globals_before);
    lua_insert(lua, -2);
    return 2;
}

int require_module(lua_State *lua) {
    return find_module(lua, true);
}

int require_if_present(lua_State *lua) {
    return find_module(lua, false);
}

void require_push_package(lua_State *lua) {
    lua_newtable(lua);
    loader_push_field(lua, SLOT_PROGRAM, "loaded");
    lua_setfield(lua, -2, "loaded");
    lua_newtable(lua);
    lua_setfield(lua, -2, "preload");
    table_set_text(lua, "path", DEFAULT_PATH);
    slot_push(lua, SLOT_PACKAGE_METATABLE);
    lua_setmetatable(lua, -2);
}

int require_index_package(lua_State *lua) {
    const char *key = lua_type(lua, 2) == LUA_TSTRING ? lua_tostring(lua, 2) : "";
    if (strcmp(key, "config") == 0) {
        lua_pushliteral(lua, "/\n;\n?\n!\n-\n");
    } else if (strcmp(key, "cpath") == 0) {
        lua_pushliteral(lua, "");
    } else if (strcmp(key, "searchpath") == 0) {
        lua_pushcfunction(lua, package_searchpath);
    } else if (strcmp(key, "searchers") == 0) {
        int list = raw_push_table(lua);
        for (size_t i = 0; i < COUNT_OF(SEARCHERS); i++) {
            lua_pushcfunction(lua, SEARCHERS[i]);
            table_append(lua, list);
        }
        raw_set(lua, 1, 2, list);
    } else {
        lua_pushnil(lua);
    }
    return 1;
}

// The name that the nearest call of `require` was given, or NULL.
static const char *name_being_required(lua_State *lua) {
    lua_Debug frame;
    for (int level = 1; level < SEARCHED_LEVELS && lua_getstack(lua, level, &frame); level++) {
        lua_getinfo(lua, "f", &frame);
        lua_CFunction function = lua_tocfunction(lua, -1);
        lua_pop(lua, 1);
        if (function != require_module && function != require_if_present) continue;

        lua_getlocal(lua, &frame, 1);
        const char *name = lua_tostring(lua, -1);
        lua_pop(lua, 1);
        return name;
    }
    return NULL;
}

// Whether a reload will come here again. What play runs without `require` is not a top level.
static bool is_loading(lua_State *lua, const char *required) {
    return required || (vm_of(lua)->top_level_depth > 0 && !vm_of(lua)->in_lazy_module);
}

// The upvalues are the chunk as Lua loaded it, its text, and its path.
static int run_translation(lua_State *lua) {
    const char *path = lua_tostring(lua, lua_upvalueindex(3));
    int arguments = lua_gettop(lua);
    luaL_checkstack(lua, arguments + 2 * LUA_MINSTACK, NULL);

    const char *name = name_being_required(lua);
    if (!is_loading(lua, name)) {
        lua_pushvalue(lua, lua_upvalueindex(1));
        lua_insert(lua, 1);
        lua_call(lua, arguments, LUA_MULTRET);
        return lua_gettop(lua);
    }

    refuse_cycle(lua, path);
    loader_push_translation(lua, path, lua_upvalueindex(2));
    loader_run_file(lua, path, name, arguments);
    return 1;
}

void require_adopt_chunk(lua_State *lua) {
    if (lua_type(lua, 1) != LUA_TSTRING || lua_type(lua, 2) != LUA_TSTRING) return;
    const char *name = lua_tostring(lua, 2);
    if (*name != '@') return;
    bool was_opened = loader_push_entry(lua, SLOT_PROGRAM, "opened", name + 1) != LUA_TNIL;
    lua_pop(lua, 1);

    const char *path = name + 1;
    while (strncmp(path, "./", 2) == 0) path += 2;
    if (!was_opened || strlen(path) >= SCRIPT_PATH_SIZE) return;
    if (!is_loading(lua, name_being_required(lua))) return;

    lua_pushvalue(lua, 1);
    lua_pushstring(lua, path);
    lua_pushcclosure(lua, run_translation, 3);
}
