// A game's values by path, for the tools. Reading runs no code of the scene's and leaves no trace.
//
// A path is a root and then steps, with tabs between them:
//     vNAME FILE   a top-level local       sTEXT   the key TEXT
//     g            the globals             iN      the key N
//     mNAME        an engine module        nN      the Nth key, in the order of `pairs`
//     bID          a body
//     wID          a wall
// The empty path lists the scene's variables, and "f" its Lua files. Recordings hold paths, so
// these forms are for good.
#pragma once

#include "sim/game/game.h"

typedef struct InspectQuery {
    const char *path;
    int limit;         // on the children listed
    bool with_methods; // list what can be called through the value too
} InspectQuery;

// Replaces `answers` with an encoded list (sim/value.h): for each query, false or an Entry as
// scripts/tools/native.d.lua describes it. It costs two copies of the heap, however many are asked.
bool sim_inspect(Sim *sim, const InspectQuery *queries, size_t count, Buffer *answers);

// An EVENT_EVAL whose text is this mark, a path, a newline and an expression assigns to that path.
#define INSPECT_ASSIGNMENT '@'
// Does so, given the text after the mark. Raises.
void inspect_assign(lua_State *lua, const char *text);

// As script_describe, but a body, wall or joint is followed by its main fields. Raises.
void inspect_describe(lua_State *lua, int index, int depth, size_t size, Buffer *text);

// Pushes the value at a path, or returns false. Below it are each value and key on the way there.
bool inspect_walk(lua_State *lua, const char *path);
// Pushes a table with the members of the value at `index`, which may be that value itself.
void inspect_push_members(lua_State *lua, int index);

// For reading only, like the rest of a game.
static inline const World *sim_world(const Sim *sim) {
    return sim->game->world;
}
// For its profiler.
static inline Script *sim_script(Sim *sim) {
    return sim->script;
}
