// What the tools' Lua can ask of the engine: the module "tools.native", which
// scripts/tools/native.d.lua describes.
#pragma once

#include "assets/font.h"
#include "base/os/writer.h"
#include "script/script.h"
#include "script/table.h"
#include "timeline/study.h"
#include "tools/editor/tools.h"

typedef struct Message {
    const char *kind; // "print", "change", "warning" or "error"
    Buffer text;
} Message;

struct Tools {
    Window *window;
    Renderer *renderer;
    Timeline *timeline;
    lua_State *lua; // NULL unless attached
    Font *sans, *mono;
    DrawList overlay;
    double scale; // pixels to a unit of the tools' layout

    ARRAY(Message) messages; // for the next frame
    bool is_taken[KEY_LIMIT];
    ToolsTimings timings;
    double phases[SIM_PHASE_COUNT]; // seconds since the last frame
    int ticks;
    bool wants_ticks; // Lua is to hear of each
    bool is_working;  // timeline_work has more to do
    bool has_failed;
    double speed;
    ToolsOutput output;
    Inset inset;          // for the next frame
    ToolsRequest request; // for the next frame
    Buffer dropped, opened;

    const char *host_keys;       // see tools_set_host; or NULL
    const FilmMaker *film_maker; // or NULL
    Film *film;                  // NULL unless one is being made
    Study *study;                // NULL unless one is under way
    Writer *screenshots;         // NULL until the first
    // For one call. A Lua error jumps over C clean-up, so what needs freeing lives here.
    Buffer scratch, answers;
};

static inline Tools *tools_of(lua_State *lua) {
    return *(Tools **)lua_getextraspace(lua);
}
static inline Sim *bridge_sim(lua_State *lua) {
    return timeline_sim(tools_of(lua)->timeline);
}
static inline bool bridge_has_game(lua_State *lua) {
    return timeline_status(tools_of(lua)->timeline).has_game;
}

// Each adds its functions to the table on top of the stack.
void bridge_open_draw(lua_State *lua);
void bridge_open_world(lua_State *lua);
void bridge_open_overlays(lua_State *lua);
void bridge_open_timeline(lua_State *lua);
void bridge_open_scene(lua_State *lua);
void bridge_open_source(lua_State *lua);
void bridge_open_study(lua_State *lua);
void bridge_open_system(lua_State *lua);

// Returns true to Lua, or false and the failure's message.
static inline int bridge_result(lua_State *lua, bool succeeded, const Failure *failure) {
    lua_pushboolean(lua, succeeded);
    lua_pushstring(lua, succeeded ? NULL : failure->message);
    return 2;
}

// Two arguments in the layout's units, as pixels.
Vec2 bridge_check_point(lua_State *lua, int index);
// 0xRRGGBBAA.
Color bridge_check_color(lua_State *lua, int index);
// Reads a list of ghosts' ids, and returns how many.
size_t bridge_check_ids(lua_State *lua, int index, uint64_t ids[GHOST_LIMIT]);
// Sets the fields NAME and NAME_angles of the table on top, to packed Vec2s and packed doubles.
void bridge_set_path(lua_State *lua, const char *name, const GhostPath *path);
