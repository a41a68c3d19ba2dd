// Speaking to a scene's author, and finding the line that a remark is about.
#pragma once

#include "sim/sim.h"

#include <lua.h>

// The line that made a body, wall or joint, in one version of a file; zero if unknown.
typedef struct Origin {
    uint32_t blob, line;
} Origin;

// The scene's line that is running.
Origin game_origin(lua_State *lua);
// That line, and those of the calls that led to it.
void game_callers(lua_State *lua, Origin *callers, size_t count);
// Leaves a note in the output.
void game_note(Sim *sim, NoteKind kind, const char *format, ...) PRINTF_LIKE(3, 4);
// Leaves a warning that names the line that is running.
void game_warn(lua_State *lua, const char *format, ...) PRINTF_LIKE(2, 3);
