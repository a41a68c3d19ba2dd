// What scene.layout makes, noted as it runs, so that sim/layout can match it with an earlier run.
#pragma once

#include "sim/game/game.h"
#include "sim/game/notes.h"
#include "sim/inspect.h"

// How a body, wall or joint came to be made.
typedef struct Provenance {
    uint64_t key;
    Origin callers[SIM_CALLER_LIMIT]; // innermost first
} Provenance;

// Notes the new body, wall or joint at `index`, if a layout is making it under api = 2.
void made_note(lua_State *lua, int index);

// Gives all that is made from now on a key, and returns the key before, which the caller puts back.
// A thing with a key matches only one of the same key and kind, wherever it is and whenever it was
// made; 0 is none. Hash it from what names the thing in a file, such as a map's path and an id.
uint64_t made_set_key(Game *game, uint64_t key);

// While a layout runs again, all that was in the world before is out of its sight and its reach.
static inline bool made_hides(const Game *game, uint64_t serial) {
    return serial <= game->layout.hidden;
}

// The `id` that a scene sees: while a layout runs again, that of what the thing will stand for.
lua_Integer made_shown_id(lua_State *lua, uint64_t serial);
