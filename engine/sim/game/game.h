// The inside of a sim, for its own files: what is in the heap (Game), and what is beside it (Sim).
#pragma once

#include "assets/media.h"
#include "base/math/maths.h"
#include "draw/draw.h"
#include "maps/library.h"
#include "physics/physics.h"
#include "script/script.h"
#include "sim/clamp.h"
#include "sim/game/checkpoint.h"
#include "sim/game/settings.h"
#include "sim/game/slot.h"
#include "sim/game/stamps.h"
#include "sim/state/body_list.h"
#include "sim/state/clock.h"
#include "sim/state/effects.h"
#include "sim/state/mixer.h"
#include "sim/state/timer_queue.h"
#include "sim/tweak.h"
#include "sim/watch.h"

enum { TOP_LEVEL_DEPTH_LIMIT = 200, PAINT_DEPTH_LIMIT = 4 };

typedef struct Survey Survey; // see sim/layout/survey.h

typedef struct LayoutState {
    Rng rng;         // as it was before the first run
    Survey *survey;  // of what it has made; held by SLOT_LAYOUT. NULL without api = 2
    uint64_t hidden; // this and the next: see sim/entities/made.h
    uint64_t key;
    bool is_running;
    bool is_noting; // what it makes goes in SLOT_MADE
} LayoutState;

// For a layout that reads the `id` of what it makes while it runs again.
typedef struct ShownIds {
    ARRAY(uint64_t) ids; // by order of creation; 0 for a thing's own
    bool were_read, is_planned;
} ShownIds;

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
    Watches *watches; // NULL until the first
    Vec2 grip;        // from the mouse to the dragged body
    LayoutState layout;
    Stamps stamps;
    bool is_frozen; // the last tick ran no physics
    bool in_frame;  // drawing commands have somewhere to go
} Game;

typedef struct Frames {
    DrawList *last, *previous;
    bool has_last, has_previous;
    uint64_t ticks; // of the run, at the last
} Frames;

// Where world.predict keeps its copy of the physics. Both are NULL until its first call.
typedef struct PredictionRoom {
    Heap *heap;
    Workspace *workspace;
} PredictionRoom;

struct Sim {
    SimOptions options;
    Heap *heap;
    Game *game; // the heap's root
    Script *script;
    Jobs *jobs;
    Workspace *workspace;
    PredictionRoom prediction;
    Navigator *navigator;
    Media *media;
    MapLibrary *maps;
    SimOutput output;
    ScriptError error;
    SimConfig config;
    SimStats stats;
    TweakCalls tweaks;

    bool drawing;
    DrawList lists[6];
    DrawList *list; // the one being drawn
    Frames frames, spare_frames;
    bool is_redrawing;           // a frame, on a throw-away snapshot
    struct Paintings *paintings; // see media/paintings.h
    // While a scene paints a canvas, what it draws goes to one of these instead of the frame.
    DrawList paint_lists[PAINT_DEPTH_LIMIT];
    int paint_depth;
    DrawList *interrupted; // the frame's list meanwhile

    // For the debugger.
    struct Trace *trace; // NULL unless tracing
    DrawList *partial_frame;
    bool has_partial_frame;
    SeenMotion seen_motion;

    // For one call. A Lua error jumps over C clean-up, so what needs freeing lives here.
    Checkpoint before_change, before_trial;
    bool is_changing;            // before_change is in use
    const Buffer *lent_snapshot; // see sim_lend_snapshot; or NULL
    Buffer scratch;
    ShownIds shown_ids;
    Buffer map_buffers[3]; // see maps/collision.c
    size_t saves_before_run;
    SimPhase phase; // outside a tick, as after its physics: SIM_PHASE_TOUCHES
    double step_dt; // of this tick's physics; it is fixed as the tick begins
    int top_level_depth;
    bool reads_tab;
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

// Hands the world's settings to the physics.
void game_apply_settings(Game *game);
Vec2 game_mouse_in_world(const Game *game);

// Copies out of the heap what may be asked even of a broken sim. Call it when the heap is sound.
void game_publish(Sim *sim);
void game_publish_config(Sim *sim, const SimConfig *config);
