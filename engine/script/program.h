// The scene's files: loading them, reloading them while the game plays, and running console lines.
// docs/reload.md has the rules. All but script_notes are for use inside script_run, and may raise.
#pragma once

#include "script/script.h"

// `require "orrery.NAME"` looks in this folder whatever package.path says, and the host supplies
// its libraries there. The console and the inspector do not show their locals.
#define SCRIPT_LIBRARY_FOLDER "orrery/"
bool script_is_library_path(const char *path);

// Runs the main file's top level, once for each boot. `api` is the stack index of a table of
// globals. Each environment (this one, and each that a reload stages) gets its own shallow copy
// of every table in it, with the same metatable, and so of the standard library.
void script_load(lua_State *lua, int api, const char *main_file);

// Reads every file again, runs them in a staging environment, and merges the result into the live
// one. Tables keep their identity, and functions are replaced wherever they are held, the registry
// included; references that the host took to staged tables become references to the live ones.
// No scene code may be running. If it raises, restore a snapshot.
void script_reload(lua_State *lua);

// Call it on each tick. It collects a part of the garbage that a large reload has left.
void script_collect_deferred(lua_State *lua);

// Whether the latest code includes the file at `path`.
bool script_has_run_file(lua_State *lua, const char *path);

// Whether the top level of the latest code made the kind at a stack index, or one that it stands
// for.
bool script_defines_kind(lua_State *lua, int kind);

// Whether a coroutine, suspended or failed, is part-way through a function that has been edited.
bool script_runs_old_code(lua_State *lua, lua_State *coroutine);

// Where the value at `index` starts, if it is a function from one of the scene's files.
bool script_locate(lua_State *lua, int index, char file[SCRIPT_PATH_SIZE], int *line);
// Whether it is certain that no code uses the global `name`, or with an `owner` that global's
// field, but to give it a value.
bool script_never_uses(lua_State *lua, const char *owner, const char *name);
// Whether no code reads a field of that name, of any value, as `.name` or `:name`.
bool script_never_reads_field(lua_State *lua, const char *name);

// Push the live globals, and the live copy of a table of `api`, whatever the scene has since
// assigned to that global. Both stay the same tables through reloads.
void script_push_globals(lua_State *lua);
void script_push_module(lua_State *lua, const char *name);
// Pushes what `require` has returned for that name, or nil.
void script_push_required(lua_State *lua, const char *name);

// Runs an expression, or else statements, among the files' top-level locals and the globals.
// Pushes the results and returns their number. Its errors are in the file "console".
int script_eval(lua_State *lua, const char *code, size_t size);

typedef enum ScriptNoteKind {
    SCRIPT_NOTE_VALUE,    // "SPEED 100 -> 200"
    SCRIPT_NOTE_OLD_CODE, // something still runs the code from before
    SCRIPT_NOTE_RESTART,  // only a restart will show the edit
} ScriptNoteKind;

typedef struct ScriptNote {
    ScriptNoteKind kind;
    char file[SCRIPT_PATH_SIZE]; // empty, and line 0, if unknown
    int line;
    char text[256];
} ScriptNote;

// What the last reload has to say, in a repeatable order; a few dozen at most.
const ScriptNote *script_notes(const Script *script, size_t *count);
