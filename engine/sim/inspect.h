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
//
// The debugger has more roots. Frames count from 1, the innermost, and 0 is none:
//     lFRAME NAME  a frame's variable      eFRAME CODE  a console line's result there
//     tSERIAL      a table                 lFRAME       lists the frame's variables
#pragma once

#include "physics/physics.h"
#include "sim/sim.h"
#include "sim/tweak.h"
#include "sim/watch.h"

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

// For reading only, like the rest of a game.
const World *sim_world(const Sim *sim);
// The live body or wall with that `id`, or a null handle.
BodyId sim_find_body(const Sim *sim, uint64_t id);
WallId sim_find_wall(const Sim *sim, uint64_t id);

enum { SIM_CALLER_LIMIT = 4 };

// Where scene.layout put a body or a wall, and the lines that did.
typedef struct SimPlacement {
    Vec2 place; // a body's position, a box's corner, or another wall's pivot
    struct {
        const char *file; // NULL past the last
        uint32_t line;
    } callers[SIM_CALLER_LIMIT]; // innermost first
} SimPlacement;

// Whether the game keeps track of that, as it does under api = 2.
bool sim_knows_placements(const Sim *sim);
// False unless the layout made the thing with that `id`.
bool sim_find_placement(const Sim *sim, uint64_t id, SimPlacement *placement);

// For its profiler.
Script *sim_script(Sim *sim);
// For the sliders.
TweakCalls *sim_tweaks(Sim *sim);
// NULL if the scene has never called scene.watch.
const Watches *sim_watches(const Sim *sim);
// Whether the reload that has just been applied has an edit that only a start would show.
bool sim_edit_needs_start(const Sim *sim);
