// The Lua values that the engine holds, in the registry.
#pragma once

#include <lua.h>
#include <stdint.h>

// Each starts as an empty table.
typedef enum RegistrySlot {
    SLOT_BODIES, // by physics index + 1, and false for a gap; so too the next two
    SLOT_WALLS,
    SLOT_JOINTS,
    SLOT_REMOVED,     // bodies and walls that a queued touch may still name
    SLOT_KINDS,       // each kind that has bodies -> its KindUse
    SLOT_KIND_NAMES,  // kind -> the name of a variable that holds it
    SLOT_KIND_BASES,  // weakly, kind -> what kind_push_bases gives
    SLOT_EARLY_KINDS, // a list of kind, "file:line", ...: see api_level_note_kind
    SLOT_LAYERS,      // name -> number
    SLOT_KEYS,        // name -> Key
    SLOT_LIBRARY,     // what scripts/lib returns, by file
    SLOT_ASSETS,      // path -> Asset
    SLOT_SAVED,       // path -> the contents that this run last saved, or false
    SLOT_FIRST_LOAD,  // path -> the contents that a top level first loaded, or false
    SLOT_SCENE,       // args, data (encoded), next_data (encoded) and followed
    SLOT_PARTICLES,   // a list of Puff, oldest first
    SLOT_CANVASES,    // see media/canvas.c
    SLOT_TYPOS,       // the typo warnings that have been given
    SLOT_MADE,        // a list of what a layout is making; at minus each index, its Provenance
    SLOT_LAYOUT,      // survey, and a list of its things: see sim/layout/survey.h
    SLOT_MAPS,        // a list of the live maps, oldest first
    SLOT_MAP_FILES,   // path and level -> MapFile
    SLOT_COUNT
} RegistrySlot;

// Negative keys keep clear of luaL_ref's.
static inline void slot_push(lua_State *lua, RegistrySlot slot) {
    lua_rawgeti(lua, LUA_REGISTRYINDEX, -1 - (lua_Integer)slot);
}
void slot_reset(lua_State *lua, RegistrySlot slot);
// Pushes a field of a slot's table and returns its type; pops a value into one.
int slot_get(lua_State *lua, RegistrySlot slot, const char *name);
void slot_set(lua_State *lua, RegistrySlot slot, const char *name);
// For the slots that are lists by physics index: pushes an entry; pops a value into one.
void slot_get_at(lua_State *lua, RegistrySlot slot, uint32_t index);
void slot_set_at(lua_State *lua, RegistrySlot slot, uint32_t index);
