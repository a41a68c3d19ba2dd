#include "sim/layout/unchanged.h"

#include "script/inspect.h"
#include "script/program.h"
#include "sim/entities/kind.h"
#include "sim/game/run.h"
#include "sim/layout/survey.h"

#include <string.h>

typedef struct Comparison {
    LayoutInputs *inputs;
    bool is_unchanged;
} Comparison;

static void push_bases(lua_State *lua, int kind) {
    kind_push_bases(lua, kind);
}

static void find_reach(lua_State *lua, ScriptReach *reach) {
    // A kind's `init` runs as a body is spawned, so only the scene's own is left out.
    static const char *const SCENE_CALLBACKS[] = {"init", "update",   "reloaded", "draw",
                                                  "hud",  "backdrop", NULL};
    static const char *const KIND_CALLBACKS[] = {"update", "draw", "hit", "leave", NULL};
    // A slider learns its line when `tweak` is called.
    static const char *const OPAQUE[] = {"require", "load", "tweak", NULL};
    static const ReachRules RULES = {
        .root_callbacks = SCENE_CALLBACKS,
        .kind_callbacks = KIND_CALLBACKS,
        .opaque_globals = OPAQUE,
        .push_list_of_kind = push_bases,
    };

    script_push_module(lua, "scene");
    script_reach(lua, -1, &RULES, reach);
    lua_pop(lua, 1);
}

static int note_inputs(lua_State *lua) {
    LayoutInputs *inputs = lua_touserdata(lua, 1);
    const Game *game = game_of(lua);
    inputs->revision = game->revision;
    memcpy(&inputs->settings, &game->settings, sizeof inputs->settings);
    find_reach(lua, &inputs->before);
    return 0;
}

// The layout may read any other file, such as a map.
static bool only_code_has_changed(lua_State *lua, uint32_t old_revision) {
    const Files *files = sim_of(lua)->options.files;
    uint32_t revision = game_of(lua)->revision;
    if (revision == FILES_TRIAL_REVISION || old_revision == FILES_TRIAL_REVISION) return false;

    for (size_t i = 0; i < files_version_count(files); i++) {
        const FileVersion *version = files_version_at(files, i);
        bool is_between = (version->revision > old_revision) != (version->revision > revision);
        if (!is_between) continue;

        slot_get(lua, SLOT_ASSETS, version->path);
        bool is_asset = !lua_isnil(lua, -1);
        lua_pop(lua, 1);
        if (is_asset || !script_has_run_file(lua, version->path)) return false;
    }
    return true;
}

static Origin follow_origin(const Sim *sim, const LayoutInputs *inputs, Origin origin) {
    const Files *files = sim->options.files;
    const Blob *source = files_blob(files, origin.blob);
    if (!source || origin.blob != files_find_id(files, source->path, inputs->revision))
        return origin;

    int line = script_reach_new_line(&inputs->before, source->path, (int)origin.line);
    if (line == 0) return origin;
    return (Origin){files_find_id(files, source->path, sim->game->revision), (uint32_t)line};
}

static void follow_lines(lua_State *lua, const LayoutInputs *inputs) {
    Survey *survey = game_of(lua)->layout.survey;
    slot_get(lua, SLOT_LAYOUT, "things");
    int thing = lua_gettop(lua) + 1;

    for (uint32_t i = 0; i < survey_count(survey); i++, lua_pop(lua, 1)) {
        Origin *callers = survey->items[i].provenance.callers;
        for (int level = 0; level < SIM_CALLER_LIMIT; level++)
            callers[level] = follow_origin(sim_of(lua), inputs, callers[level]);
        lua_rawgeti(lua, thing - 1, i + 1);
        thing_set_origin(lua, thing, callers[0]);
    }
}

static int compare_inputs(lua_State *lua) {
    Comparison *comparison = lua_touserdata(lua, 1);
    LayoutInputs *inputs = comparison->inputs;
    find_reach(lua, &inputs->after);
    if (!only_code_has_changed(lua, inputs->revision)) return 0;
    // NOLINTNEXTLINE(bugprone-suspicious-memory-comparison): the padding was copied too
    if (memcmp(&inputs->settings, &game_of(lua)->settings, sizeof inputs->settings) != 0) return 0;

    comparison->is_unchanged = script_reach_compare(&inputs->before, &inputs->after);
    if (comparison->is_unchanged) follow_lines(lua, inputs);
    return 0;
}

bool layout_inputs_note(Sim *sim, LayoutInputs *inputs) {
    return game_run(sim, note_inputs, inputs, game_load_seconds(sim));
}

bool layout_inputs_compare(Sim *sim, LayoutInputs *inputs, bool *is_unchanged) {
    Comparison comparison = {.inputs = inputs};
    bool works = game_run(sim, compare_inputs, &comparison, game_load_seconds(sim));
    *is_unchanged = comparison.is_unchanged;
    return works;
}

void layout_inputs_free(LayoutInputs *inputs) {
    script_reach_free(&inputs->before);
    script_reach_free(&inputs->after);
}
