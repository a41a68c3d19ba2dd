// The inside of a sim, for its own files: what is in the heap (Game), and what is beside it (Sim).
#pragma once

#include "assets/media.h"
#include "base/math/maths.h"
#include "draw/draw.h"
#include "physics/physics.h"
#include "script/script.h"
#include "sim/game/settings.h"
#include "sim/game/tweak.h"
#include "sim/state/mixer.h"
#include "sim/state/timer_queue.h"

typedef struct BodyObject BodyObject;

// The Lua values that the engine holds, in the registry. Each starts as an empty table.
typedef enum RegistrySlot {
    SLOT_BODIES, // by physics index + 1, and false for a gap; so too the next two
    SLOT_WALLS,
    SLOT_JOINTS,
    SLOT_REMOVED,    // bodies and walls that a queued touch may still name
    SLOT_KINDS,      // each kind that has bodies -> its KindUse
    SLOT_KIND_NAMES, // kind -> the name of a variable that holds it
    SLOT_KIND_BASES, // weakly, kind -> what kind_push_bases gives
    SLOT_LAYERS,     // name -> number
    SLOT_KEYS,       // name -> Key
    SLOT_LIBRARY,    // what scripts/lib returns, by file
    SLOT_ASSETS,     // path -> Asset
    SLOT_SAVED,      // path -> the contents that this run last saved, or false
    SLOT_FIRST_LOAD, // path -> the contents that a top level first loaded, or false
    SLOT_SCENE,      // args, data (encoded), next_data (encoded) and followed
    SLOT_PARTICLES,  // a list of Puff, oldest first
    SLOT_TYPOS,      // the typo_warnings that have been mentioned
    SLOT_COUNT
} RegistrySlot;

// Counts steps rather than adding them up, so that rounding does not gather.
typedef struct Clock {
    double now;
    double start, step;
    int64_t steps;
} Clock;

// The line that made a body, wall or joint, in one version of a file; zero if unknown.
typedef struct Origin {
    uint32_t blob, line;
} Origin;

enum { KIND_NAME_SIZE = 32 };

typedef struct KindUse {
    uint32_t count;
    unsigned callbacks;   // of Callback
    BodyObject **members; // as Bodies.ordered, for this kind alone; the kindless have no list
    uint32_t listed, capacity;
    bool was_defined;          // by the top level, before the reload that is under way
    char name[KIND_NAME_SIZE]; // of a variable that holds the kind, for people; or empty
} KindUse;

enum { FIELD_NAME_SLOTS = 128 };

// The bodies' engine fields, hashed by the addresses of their names.
typedef struct FieldNames {
    const void *addresses[FIELD_NAME_SLOTS];
    uint8_t fields[FIELD_NAME_SLOTS];
} FieldNames;

typedef struct Bodies {
    BodyObject **ordered; // by creation; a removed one stays until the next bodies_compact
    uint32_t count, capacity, removed;
    KindUse kindless;
    unsigned kind_callbacks; // those that any kind in use has
    uint32_t with_callbacks; // bodies with an `update` or `draw` of their own
    uint32_t with_extras;
    int layer_count;
    bool any_shaded;        // a body has been given a shader
    bool has_departed;      // SLOT_REMOVED is not empty
    bool has_unnamed_kinds; // declared since SLOT_KIND_NAMES was filled
    bool has_derived_kinds; // one has been made from another
    FieldNames field_names;
} Bodies;

typedef struct CameraMotion {
    double follow_lag;
    double shake;
} CameraMotion;

typedef struct Particles {
    uint64_t puffs_made;
    uint32_t puffs, count; // in SLOT_PARTICLES, and the particles that they began with
    uint32_t streams;      // calls of particles.emit in this tick
    bool warned;           // of the limit
} Particles;

enum { TOP_LEVEL_DEPTH_LIMIT = 200 };

typedef struct Game {
    lua_State *lua;
    World *world;
    Rng rng;
    int64_t seed;
    uint32_t revision;
    uint64_t ticks; // of the run
    int64_t tick;   // of the scene
    Clock time, unscaled_time;
    TimerQueue timers, unscaled_timers;
    char file[FILES_PATH_LIMIT + 1];
    char next_file[FILES_PATH_LIMIT + 1]; // to start when this tick ends, or empty

    Settings settings;
    Settings defaults; // before any of the scene's code
    Settings declared; // as its top level left them
    InputState input;
    CameraMotion camera;
    Mixer mixer;
    Bodies bodies;
    Particles particles;
    Vec2 grip; // from the mouse to the dragged body
    Rng layout_rng;
    bool in_layout;
    bool in_frame; // drawing commands have somewhere to go
} Game;

// A snapshot with the extent of the output, for work that may have to leave no trace.
typedef struct Checkpoint {
    Buffer heap;
    size_t printed, notes, saves;
    bool quit;
} Checkpoint;

typedef struct Frames {
    DrawList *last, *previous;
    bool has_last, has_previous;
    uint64_t ticks; // of the run, at the last
} Frames;

struct Sim {
    SimOptions options;
    Heap *heap;
    Game *game; // the heap's root
    Script *script;
    Jobs *jobs;
    Workspace *workspace;
    Media *media;
    SimOutput output;
    ScriptError error;
    SimConfig config;
    SimStats stats;
    TweakCalls tweaks;

    bool drawing;
    DrawList lists[5];
    DrawList *canvas; // the list being drawn
    Frames frames, spare_frames;

    // For one call. A Lua error jumps over C clean-up, so what needs freeing lives here.
    Checkpoint before_change, before_trial;
    Buffer scratch;
    size_t saves_before_run;
    int top_level_depth;
    Rng outer_rngs[TOP_LEVEL_DEPTH_LIMIT];
    Settings before_lazy_module;
};

static inline Sim *sim_of(lua_State *lua) {
    return script_context(lua);
}
static inline Game *game_of(lua_State *lua) {
    return sim_of(lua)->game;
}
static inline World *world_of(lua_State *lua) {
    return game_of(lua)->world;
}
static inline Vec2 game_screen(const Game *game) {
    return (Vec2){game->settings.config.width, game->settings.config.height};
}

// The nearest point that the physics accepts.
static inline Vec2 game_clamp_point(Vec2 point) {
    const double limit = PHYSICS_MAX_COORDINATE;
    return (Vec2){maths_clamp(point.x, -limit, limit), maths_clamp(point.y, -limit, limit)};
}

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

// Raises at a file's top level, which may only define things. `deed` is like "spawn a body".
void game_require_play(lua_State *lua, const char *deed);
// The scene's line that is running.
Origin game_origin(lua_State *lua);
// Leaves a note for the author. The first names the line that is running.
void game_warn(lua_State *lua, const char *format, ...) PRINTF_LIKE(2, 3);
void game_note(Sim *sim, NoteKind kind, const char *format, ...) PRINTF_LIKE(3, 4);
// Calls scene[name] if there is one, with the `arguments` on top of the stack, which it pops.
bool game_call_scene(lua_State *lua, const char *name, int arguments);
// The same for a function of scripts/lib, which must be there.
void game_call_library(lua_State *lua, const char *file, const char *name, int arguments);
// Pushes scene[name] and returns true, or pushes nothing if it is nil.
bool game_push_callback(lua_State *lua, const char *name);

// Runs C that calls Lua, within `seconds`. A failure leaves sim->error, and a broken heap.
bool game_run(Sim *sim, lua_CFunction function, void *argument, double seconds);
// The same on a throw-away snapshot: the game, its output and sim->error stay as they were.
bool game_try(Sim *sim, lua_CFunction function, void *argument, double seconds);
double game_load_seconds(const Sim *sim);

void checkpoint_take(Sim *sim, Checkpoint *checkpoint);
void checkpoint_return(Sim *sim, const Checkpoint *checkpoint);
// Drops what was output after the checkpoint.
void checkpoint_drop_output(Sim *sim, const Checkpoint *checkpoint);

// The phases of sim.h, a file each.
bool start_scene(Sim *sim, uint32_t revision);
// Starts `file` afresh, or with NULL the running scene, keeping the run's ticks, input and saves.
bool start_again(Sim *sim, uint32_t revision, const char *file);
// Does what scene.restart or scene.switch has asked for, if anything.
bool start_next_scene(Sim *sim);
bool tick_run(Sim *sim);
// These two need sim->before_change taken, and leave the rolling back to the caller.
bool reload_run(Sim *sim, uint32_t revision);
bool eval_run(Sim *sim, const char *code);
ScriptHost host_for(Sim *sim);
