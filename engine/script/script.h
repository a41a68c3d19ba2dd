// The scene's Lua: a sandboxed, deterministic state that lives wholly inside a Heap, with limits
// that scripts cannot swallow. script/program.h loads and reloads files, and script/inspect.h
// looks at values.
//
//     Script *script = script_create(heap, &host);
//     lua_State *lua = script_boot(script, &game->rng);  // keep it in the heap
//     if (!script_run(script, lua, tick, game, 2.0)) show(script_error(script));
//
// The heap may be saved, restored or reset between runs. Functions that take only a lua_State are
// for use inside a run, and may raise.
#pragma once

#include "base/failure.h"
#include "base/hash.h"
#include "base/heap.h"
#include "base/math/rng.h"

#include <lauxlib.h>
#include <lua.h>

typedef struct Script Script;

// One execution of a file's top level. They nest, through `require`.
typedef struct ScriptTopLevel {
    const char *file;
    int depth;    // 0 for the main file, and for a module required during play
    bool staging; // part of a reload, which may stage all files twice; the last time counts
    bool lazy;    // first required during play. A reload stages these after the main file.
} ScriptTopLevel;

// Every callback but read_file may be NULL. All may raise, unless it says otherwise.
typedef struct ScriptHost {
    void *context; // see script_context
    // `path` is relative to the scene's folder, with forward slashes. The host confines it.
    bool (*read_file)(lua_State *lua, const char *path, Buffer *contents, Failure *failure);
    // One line, without its newline, from `print` or `warn`.
    void (*print)(lua_State *lua, const char *text, size_t size, bool warning);
    // Seconds of game time, for os.clock, os.time and os.date.
    double (*clock)(lua_State *lua);
    // Leaving is reported after an error too, but not after a limit.
    void (*top_level)(lua_State *lua, const ScriptTopLevel *top_level, bool entering);
    // Appends a readable form of a userdata, or returns false. It must not allocate or raise.
    bool (*describe)(lua_State *lua, int index, Buffer *text);
    // Hashes a userdata's logical value. It may push up to SCRIPT_HASHED_VALUE_LIMIT Lua values to
    // be hashed as well, and returns how many.
    int (*hash)(lua_State *lua, int index, Hasher *hasher);
    // A number that stands for a userdata in script_sum, in place of its hash; or 0.
    uint64_t (*identify)(lua_State *lua, int index);
    // Whether a value is a table that stands for a sort of thing in the game. A reload follows one
    // through a new name, and its keys that are such tables are what it inherits from. It must not
    // allocate or raise.
    bool (*is_kind)(lua_State *lua, int index);
    // For an error's message: writes why the value at `owner` lacks the field `name`, if it knows.
    // The owner is nil if it could not be found. It must not run the scene's code.
    void (*explain_absence)(lua_State *lua, int owner, const char *name, char *text, size_t size);
    // Functions whose edits only a restart shows, as written in source: {"scene.init", NULL}.
    const char *const *start_functions;
} ScriptHost;

enum { SCRIPT_HASHED_VALUE_LIMIT = 8 };
enum { SCRIPT_PATH_SIZE = 256, SCRIPT_FRAME_LIMIT = 24, SCRIPT_LOCAL_LIMIT = 32 };

typedef enum ScriptErrorKind {
    SCRIPT_ERROR_RUNTIME,
    SCRIPT_ERROR_SYNTAX,
    SCRIPT_ERROR_TIME,
    SCRIPT_ERROR_MEMORY,
    SCRIPT_ERROR_LIMIT, // from script_stop
} ScriptErrorKind;

typedef struct ScriptFrame {
    char file[SCRIPT_PATH_SIZE];
    int line;
    char function[80];  // "function 'scene.update'", "the top level"
    int skipped_before; // calls left out between the previous frame and this one
} ScriptFrame;

typedef struct ScriptLocal {
    char name[48];
    char value[160];
    bool is_outer; // an upvalue; these come last
} ScriptLocal;

// Plain data, which may be copied. It names only the user's code, never the engine's library.
typedef struct ScriptError {
    ScriptErrorKind kind;
    char file[SCRIPT_PATH_SIZE]; // empty, and line 0, when no code of the user's was involved
    int line;
    char message[1024]; // without "file:line:", and with any suggestion; maybe not valid UTF-8
    ScriptFrame frames[SCRIPT_FRAME_LIMIT]; // innermost first
    int frame_count;
    ScriptLocal locals[SCRIPT_LOCAL_LIMIT]; // of the frame at file:line
    int local_count;
    bool is_in_old_code; // some frame is of a function that has been edited since it was called
} ScriptError;

// Copies `host`.
Script *script_create(Heap *heap, const ScriptHost *host);
void script_destroy(Script *script);

// Makes a state in the heap, or returns NULL (see script_error). `rng` feeds math.random, and is
// in the heap too. The state is never closed: reset the heap instead.
//
// Its own globals (lua_getglobal) are the engine library's: the sandboxed standard library, and
// whatever the host adds. Scenes get separate ones from script_load.
lua_State *script_boot(Script *script, Rng *rng);

// Calls `function` with `argument` as a light userdata at index 1, for at most `seconds` (0: no
// limit). Runs of one Script do not nest.
//
// After a failure of kind RUNTIME or SYNTAX the state is sound, though the scene's work is half
// done. After any other it was abandoned in mid-call: restore or reset the heap before using it.
// Either way C frames are jumped over, so what they own must be reachable from the host.
bool script_run(Script *script, lua_State *lua, lua_CFunction function, void *argument,
                double seconds);
const ScriptError *script_error(const Script *script);
// Appends "file:line: message" and the traceback, each line ended.
void script_error_format(const ScriptError *error, Buffer *text);

// ScriptHost.context, from any thread of the state.
static inline void *script_context(lua_State *lua) {
    return **(void ***)lua_getextraspace(lua);
}

// Raises an error at the user's nearest line, even from under the engine's Lua library. (So does
// luaL_error in the final report, but a scene's own pcall would see the library's line.)
_Noreturn void script_raise(lua_State *lua, const char *format, ...) PRINTF_LIKE(2, 3);
// Ends the run, past every pcall and __close.
_Noreturn void script_stop(lua_State *lua, const char *format, ...) PRINTF_LIKE(2, 3);
_Noreturn void script_stop_for_memory(lua_State *lua);
// Calls the function on top of the stack, for a caller with something to undo. On an error it
// returns false with the value pushed, which lua_error passes on with its own frames and locals.
bool script_try(lua_State *lua);
// Ends the run if its time is up. For bindings with long loops that call no Lua; it is cheap.
void script_poll(lua_State *lua);
// The time between these two does not count against the run's limit. Run no Lua there.
void script_pause_time_limit(lua_State *lua);
void script_resume_time_limit(lua_State *lua);

// The user's nearest file and line, for notices and sliders. False if there is none.
bool script_where(lua_State *lua, char file[SCRIPT_PATH_SIZE], int *line);
// The same for each of the user's calls in turn, going outwards. Start `level` at 0.
bool script_next_caller(lua_State *lua, int *level, char file[SCRIPT_PATH_SIZE], int *line);

// Pushes a chunk of the engine's own Lua. Errors and tracebacks skip its frames, and its `error`
// blames the user's nearest line. Resume coroutines only through coroutine.resume or .wrap; to
// rethrow what one raised with its own frames and locals, call `error(message, 0)`.
void script_load_library(lua_State *lua, const char *name, const char *source, size_t size);

// Pushes a list of a table's keys in the order of `pairs`, and returns their number. lua_next's
// order follows addresses, so use this wherever order could show, if only in a message.
lua_Integer script_push_keys(lua_State *lua, int index);

// Objects are numbered as they are made, and the numbers show in tostring and the order of keys.
// Rewind to a mark after work that must leave no trace, provided that the scene kept nothing of it.
uint64_t script_serial_mark(lua_State *lua);
void script_serial_rewind(lua_State *lua, uint64_t mark);
