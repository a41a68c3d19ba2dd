#include "sim/reload/reload.h"

#include "script/inspect.h"
#include "script/program.h"
#include "sim/entities/api_level.h"
#include "sim/entities/bodies.h"
#include "sim/entities/touches.h"
#include "sim/entities/typo_warnings.h"
#include "sim/game/checkpoint.h"
#include "sim/game/notes.h"
#include "sim/game/run.h"
#include "sim/inspect.h"
#include "sim/inspect/describe.h"
#include "sim/inspect/inspect_path.h"
#include "sim/layout/build.h"
#include "sim/layout/edit.h"
#include "sim/layout/unchanged.h"
#include "sim/loop/loop.h"
#include "sim/maps/maps.h"
#include "sim/media/asset.h"
#include "sim/reload/body_reload.h"
#include "sim/reload/kind_names.h"
#include "sim/reload/kind_tables.h"
#include "sim/value.h"

#include <string.h>

enum { SHOWN_DEPTH = 3, SHOWN_SIZE = 4000 };

static int try_layout(lua_State *lua) {
    *(uint64_t *)lua_touserdata(lua, 1) = layout_rebuild(lua);
    return 0;
}

static int find_layout(lua_State *lua) {
    *(bool *)lua_touserdata(lua, 1) = game_push_callback(lua, "layout");
    return 0;
}

static bool has_layout(Sim *sim) {
    bool found = false;
    return game_run(sim, find_layout, &found, 0) && found;
}

static void pass_on_notes(Sim *sim) {
    size_t count = 0;
    const ScriptNote *notes = script_notes(sim->script, &count);
    for (size_t i = 0; i < count; i++) {
        const ScriptNote *note = &notes[i];
        if (note->kind == SCRIPT_NOTE_VALUE)
            game_note(sim, NOTE_CHANGE, "%s", note->text);
        else if (note->line > 0)
            game_note(sim, NOTE_WARNING, "%s:%d: %s", note->file, note->line, note->text);
        else
            game_note(sim, NOTE_WARNING, "%s", note->text);
    }
}

// The top level runs against the default settings, and leaves what it declares in their place.
// Only what it declares differently from before reaches the live ones.
static void reload_code_and_settings(lua_State *lua) {
    Game *game = game_of(lua);
    Settings live = game->settings;
    script_reload(lua);
    pass_on_notes(sim_of(lua));

    Settings declared = game->settings;
    uint64_t mark = script_serial_mark(lua);
    settings_merge(lua, &live, &game->declared, &declared, true);
    script_serial_rewind(lua, mark);
    game->settings = live;
    game->declared = declared;
}

static int merge_code(lua_State *lua) {
    Sim *sim = sim_of(lua);
    Game *game = sim->game;
    assets_update(lua);
    mixer_follow_files(&game->mixer, sim->options.files, game->revision, sim->media);

    // The first two each push a record, which is popped below.
    uint64_t mark = script_serial_mark(lua);
    body_remember_defaults(lua);
    script_serial_rewind(lua, mark);
    kind_tables_remember(lua);
    kind_names_remember(lua);
    int old_api = game->settings.api;

    reload_code_and_settings(lua);

    sprite_follow_canvases(lua);
    kind_tables_follow(lua);
    api_level_follow(lua, old_api);
    body_follow_defaults(lua);
    bodies_review_kinds(lua);
    maps_update(lua);
    return 0;
}

static int finish_reload(lua_State *lua) {
    kind_names_follow(lua);
    game_call_scene(lua, "reloaded", 0);
    typo_warnings_check_globals(lua);
    touches_deliver(lua);
    return 0;
}

static int restart_tasks(lua_State *lua) {
    game_call_library(lua, "timer.lua", "restart_outdated", 0);
    return 0;
}

// Whether the next tick would pass a limit in a coroutine's old body, which no edit can reach.
static bool old_code_runs_away(Sim *sim) {
    size_t count = 0;
    const ScriptNote *notes = script_notes(sim->script, &count);
    bool has_old_code = false;
    for (size_t i = 0; i < count; i++) has_old_code |= notes[i].kind == SCRIPT_NOTE_OLD_CODE;
    if (!has_old_code) return false;

    ScriptError error = sim->error;
    bool was_drawing = sim->drawing;
    sim->drawing = false;
    checkpoint_take(sim, &sim->before_trial);
    bool hits_limit = !tick_run(sim) && sim->error.kind != SCRIPT_ERROR_RUNTIME;
    // Without memory, a report cannot find out whose code is old.
    bool runs_away =
        hits_limit && (sim->error.is_in_old_code || sim->error.kind == SCRIPT_ERROR_MEMORY);
    checkpoint_return(sim, &sim->before_trial);
    sim->drawing = was_drawing;
    sim->error = error;
    return runs_away;
}

// What a layout builds, as a hash, unless it fails.
typedef struct LayoutTrial {
    bool works;
    uint64_t hash;
} LayoutTrial;

// Builds the new layout, and keeps it only if it differs from the old. False if the edit broke it.
static bool update_layout(Sim *sim, LayoutTrial old) {
    LayoutTrial fresh = {0};
    checkpoint_take(sim, &sim->before_trial);
    fresh.works = game_run(sim, try_layout, &fresh.hash, game_load_seconds(sim));
    if (old.works && !fresh.works) return false;

    if (fresh.works && fresh.hash != old.hash) {
        game_note(sim, NOTE_CHANGE, "the layout is rebuilt");
        return true;
    }

    checkpoint_return(sim, &sim->before_trial);
    if (!fresh.works)
        game_note(sim, NOTE_WARNING,
                  "scene.layout fails at this point of the game, so a restart will show any "
                  "edit to it");
    return true;
}

// A reload may pass the memory limit while it works, but must not leave the game far past it.
static int check_memory(lua_State *lua) {
    enum { LEEWAY_DIVISOR = 16 }; // a full heap still has room for the code that fixes its leak
    const Heap *heap = sim_of(lua)->heap;
    size_t most = heap_limit(heap) + heap_limit(heap) / LEEWAY_DIVISOR;
    if (heap_used(heap) > heap_limit(heap)) lua_gc(lua, LUA_GCCOLLECT);
    if (heap_used(heap) > most) script_stop_for_memory(lua);
    return 0;
}

static bool take_code(Sim *sim, uint32_t revision) {
    sim->game->revision = revision;
    return game_run(sim, merge_code, NULL, game_load_seconds(sim));
}

static LayoutTrial try_old_layout(Sim *sim) {
    LayoutTrial old = {0};
    old.works = game_run(sim, try_layout, &old.hash, game_load_seconds(sim));
    return old;
}

// The old and the new layout are each built from the present state, so that only the edit can make
// them differ, and not what has happened in play.
static bool merge_and_rebuild_layout(Sim *sim, uint32_t revision, bool had_layout) {
    LayoutTrial old = {.works = true};
    if (had_layout) {
        old = try_old_layout(sim);
        checkpoint_return(sim, &sim->before_change);
    }

    if (!take_code(sim, revision)) return false;
    return !(had_layout || has_layout(sim)) || update_layout(sim, old);
}

// The same, once the code is merged. It goes back to the old code for the old layout's run.
static bool edit_layout(Sim *sim, const LayoutInputs *inputs) {
    checkpoint_take(sim, &sim->before_trial);

    // The sliders have the new code's lines by now.
    bool wanted_tweaks = sim->tweaks.is_wanted;
    sim->tweaks.is_wanted = false;
    LayoutEdit edit = {.inputs = inputs};
    LayoutTrial old = {0};
    bool can_edit = layout_edit_begin(sim, &edit);
    if (!can_edit) {
        checkpoint_return_game(sim, &sim->before_change);
        old = try_old_layout(sim);
        checkpoint_return(sim, &sim->before_trial);
    }
    sim->tweaks.is_wanted = wanted_tweaks;

    bool works = can_edit ? layout_edit_apply(sim, &edit) : update_layout(sim, old);
    layout_edit_free(&edit);
    return works;
}

static bool merge_and_edit_layout(Sim *sim, uint32_t revision) {
    LayoutInputs inputs = {0};
    bool is_unchanged = false;
    bool is_merged = layout_inputs_note(sim, &inputs) && take_code(sim, revision) &&
                     layout_inputs_compare(sim, &inputs, &is_unchanged);
    if (is_merged && !is_unchanged) is_merged = edit_layout(sim, &inputs);
    layout_inputs_free(&inputs);
    return is_merged;
}

static bool take_edits(Sim *sim, uint32_t revision) {
    double seconds = game_load_seconds(sim);
    bool had_layout = has_layout(sim);
    bool can_edit = had_layout && sim->game->settings.api >= 2 && sim->game->layout.survey;
    bool is_merged = can_edit ? merge_and_edit_layout(sim, revision)
                              : merge_and_rebuild_layout(sim, revision, had_layout);
    if (!is_merged) return false;
    return game_run(sim, finish_reload, NULL, seconds) &&
           game_run(sim, check_memory, NULL, seconds);
}

bool reload_run(Sim *sim, uint32_t revision) {
    // The edit may be the fix to a leak that has filled the heap.
    heap_open_reserve(sim->heap, true);
    bool is_taken = take_edits(sim, revision);
    heap_open_reserve(sim->heap, false);
    if (!is_taken) return false;

    return !old_code_runs_away(sim) || game_run(sim, restart_tasks, NULL, game_load_seconds(sim));
}

static int evaluate(lua_State *lua) {
    const char *code = lua_touserdata(lua, 1);
    SimOutput *output = &sim_of(lua)->output;
    int count = 0;
    if (code[0] == INSPECT_ASSIGNMENT)
        inspect_assign(lua, code + 1);
    else
        count = script_eval(lua, code, strlen(code));
    luaL_checkstack(lua, LUA_MINSTACK, NULL);
    uint64_t mark = script_serial_mark(lua);
    for (int first = lua_gettop(lua) - count + 1, i = 0; i < count; i++) {
        value_encode(lua, first + i, VALUE_DESCRIBE, &output->results);
        if (i > 0) buffer_append_text(&output->results_text, ", ");
        inspect_describe(lua, first + i, SHOWN_DEPTH, SHOWN_SIZE, &output->results_text);
    }
    script_serial_rewind(lua, mark);
    bodies_review_kinds(lua);
    touches_deliver(lua);
    return 0;
}

bool eval_run(Sim *sim, const char *code) {
    buffer_clear(&sim->output.results);
    buffer_clear(&sim->output.results_text);
    return game_run(sim, evaluate, (void *)code, game_load_seconds(sim));
}
