// Environments, and running a scene's files in them.
//
// A program is a table that the scene never sees:
//   main     the main file's path
//   globals  the scene's _G
//   modules  name -> this environment's copy of each table of the API and the standard library
//   loaded   package.loaded
//   order    the paths of the files, as they were first started
//   files    path -> a file table (chunk.h) once its top level has run, with these fields added:
//              locals  a function whose upvalues are its top-level locals, unless it returned early
//              name    what it was required as
//              lazy    true if it was first required during play
//              and what baseline_note_run records
//   running  path -> its file table, while its top level runs
//   opened   path -> the text of a file that `io` has read
#pragma once

#include "script/program.h"
#include "script/vm/raw.h"
#include "script/vm/state.h"
#include "script/vm/tag.h"

// The fields of a program from which, with each file's locals, all the scene's objects are reached.
enum { LOADER_ROOT_COUNT = 3 };
extern const char *const LOADER_ROOTS[LOADER_ROOT_COUNT];

// Makes a fresh program SLOT_PROGRAM, and runs the main file in it.
void loader_start(lua_State *lua, const char *main_file);
// Pushes a field of the program in a slot; an empty table before there is a program.
void loader_push_field(lua_State *lua, VmSlot slot, const char *name);
// Pushes files[path][field] of the program in a slot, or nil, and returns its type.
int loader_push_file_field(lua_State *lua, VmSlot slot, const char *path, const char *field);
// Gives the current program the live one's module at `path`, whose file table is at `file`.
void loader_carry_over(lua_State *lua, const char *path, int file);

// Pushes the next path and its file table after *position, which starts at 0, if there is one.
bool loader_next_file(lua_State *lua, VmSlot slot, lua_Integer *position);

// Whether a function or frame, with "S" filled in, is from before an edit to it. `shift` is how
// many lines it has moved since. It uses three slots of the stack.
bool loader_is_outdated(lua_State *lua, const lua_Debug *function, int *shift);

// Pushes program[table][key], and returns its type.
int loader_push_entry(lua_State *lua, VmSlot slot, const char *table, const char *key);
// Pops a value into program[table][key], of the current program.
void loader_set_entry(lua_State *lua, const char *table, const char *key);

// Pushes a new file table, or returns false.
bool loader_push_file(lua_State *lua, const char *path, Failure *failure);
// Pushes one for a file in another language, whose Lua is the string at `text`.
void loader_push_translation(lua_State *lua, const char *path, int text);
// Runs the file table on top, and replaces it and the arguments below it by the file's result.
// `name` is the module that is being required, if any.
void loader_run_file(lua_State *lua, const char *path, const char *name, int arguments);

// Pushes the contents of any of the scene's files, or returns false.
bool loader_push_text(lua_State *lua, const char *path, Failure *failure);
