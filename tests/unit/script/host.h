// A small host for the script module: files in memory, a `scene` table, and a few bindings.
#pragma once

#include "script/inspect.h"
#include "script/program.h"
#include "unit.h"

typedef struct HostFile {
    char *path;
    Buffer contents;
} HostFile;

typedef struct Host {
    Heap *heap;
    Script *script;
    ARRAY(HostFile) files;
    double seconds; // the time limit
    Buffer output;  // what the scene printed, and each top level entered and left if `traces`
    bool traces;
    Buffer result;
    Buffer snapshot;
} Host;

// Besides `scene`, scenes get:
//   draw.circle()         a function with a name to misspell
//   vec(x, y)             a userdata with __eq
//   box(value)            a userdata whose user value is `.value`
//   keep(value), kept()   the registry
//   exceed()              script_stop
//   library.check(x), library.call(f), library.task(f)   engine Lua that raises, calls and resumes
Host *host_create(size_t megabytes);
void host_destroy(Host *host);
void host_write(Host *host, const char *path, const char *contents, size_t size);
void host_write_text(Host *host, const char *path, const char *contents);
void host_delete(Host *host, const char *path);

// These return false after an error, with the heap as it was before.
// Starts main.lua afresh, and calls scene.init.
bool host_start(Host *host);
bool host_reload(Host *host);
// Leaves the results, described and joined by ", ", in `result`.
bool host_eval(Host *host, const char *code);
bool host_run(Host *host, lua_CFunction function);

uint64_t host_hash(Host *host);
// The last error as it is printed; the last reload's notes, a line each.
const char *host_error(Host *host);
const char *host_notes(Host *host);

// Makes a host whose main.lua has started.
Host *host_playing(const char *source);
#define assert_eval(host, code, expected) assert_string_equal(host_value(host, code), expected)
// The result, or else the error.
const char *host_value(Host *host, const char *code);
