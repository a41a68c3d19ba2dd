// Stamps on the engine's side of what a scene can read, as Lua has them on its own
// (script/reads.h). They are in the heap, so they rewind with the game, and nothing that a game
// does depends on them.
//
// What the engine changes by itself is compared at the end of each tick: the bodies' motion, the
// settings and the mouse. A body's other fields are stamped as they are assigned.
#pragma once

#include "script/reads.h"
#include "sim/game/settings.h"

// A stamp counts these from the start of the scene, and wraps after five hours. Within one, Lua
// compares and stamps an entry only until it has changed.
enum { EPOCH_TICKS = 16 };
// Only the bodies below this index have stamps. To compare all of a crowd would add a third to its
// tick.
enum { STAMPED_BODIES = 2048 };

// The fields of a body that share a stamp. The first ones run parallel to BodyNumber.
typedef enum BodyAspect {
    ASPECT_X,
    ASPECT_Y,
    ASPECT_VX,
    ASPECT_VY,
    ASPECT_ANGLE,
    ASPECT_SPIN,
    ASPECT_SIZE,
    ASPECT_MATERIAL,
    ASPECT_COLOR,
    ASPECT_VISIBLE,
    ASPECT_STYLE,
    ASPECT_BIRTH,
    ASPECT_COUNT,
} BodyAspect;

typedef struct BodyStamps {
    Stamp of[ASPECT_COUNT];
} BodyStamps;

enum { SETTING_WORDS = offsetof(Settings, actions) / sizeof(uint64_t), REMOVAL_STAMPS = 1024 };

// Zero is that of a scene's start.
typedef struct Stamps {
    BodyStamps *bodies; // by index; a body past the capacity has none
    uint32_t body_capacity;
    Stamp removals[REMOVAL_STAMPS]; // by serial, modulo: when an entity was removed
    BodyStamps removed;             // shared by all removed bodies, for what is assigned to them

    uint64_t seen_settings[SETTING_WORDS];
    Stamp settings[SETTING_WORDS];
    uint64_t seen_mouse[2];
    Stamp mouse;
} Stamps;

// The bodies' motion after the last tick. It is beside the heap, to keep it out of keyframes.
typedef struct SeenMotion {
    ARRAY(BodyMotion) bodies; // by index
    bool is_current;          // false once the heap has been restored or emptied
} SeenMotion;

// Once the tick has its number, and at its end. Without SimOptions.keeps_stamps they do little.
void stamps_begin_tick(Sim *sim);
void stamps_end_tick(Sim *sim);

// Whether a change to that would be news.
bool stamps_want_body(const Sim *sim, BodyId body, BodyAspect aspect);
void stamps_mark_body(Sim *sim, BodyId body, BodyAspect aspect);
void stamps_mark_removal(Sim *sim, uint64_t serial);
void stamps_mark_removed(Sim *sim, BodyAspect aspect);

// For a reading.
void stamps_note_body(lua_State *lua, BodyId body, BodyAspect aspect);
void stamps_note_removal(lua_State *lua, uint64_t serial);
void stamps_note_removed(lua_State *lua, BodyAspect aspect);
// Those bytes of Settings.
void stamps_note_setting(lua_State *lua, size_t offset, size_t size);
void stamps_note_screen_size(lua_State *lua);
void stamps_note_mouse(lua_State *lua);

// How many of the latest ticks lie after the epoch of that age.
uint64_t stamps_ticks_since(const Sim *sim, Stamp age);
