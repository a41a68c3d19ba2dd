#include "sim/layout/edit.h"

#include "script/inspect.h"
#include "script/table.h"
#include "sim/entities/bodies.h"
#include "sim/entities/walls.h"
#include "sim/game/run.h"
#include "sim/layout/build.h"
#include "sim/maps/maps.h"

#include <stdio.h>
#include <stdlib.h>
#include <string.h>

enum { NOTED_VALUE_LIMIT = 8, SHOWN_VALUE_SIZE = 40 };

typedef enum Outcome { CHANGED, ADDED, REMOVED, OUTCOME_COUNT } Outcome;

// One run of a layout in a live game. The ints are stack indices.
typedef struct Run {
    lua_State *lua;
    LayoutEdit *edit;
    ScriptRerun rerun;
    Surveyor drafts;
    int kept;        // the things of the game's survey
    int was_active;  // a set of those timers that were, before the run
    int live_fields; // by draft, the fields of what it stands for
    int edited;      // by draft, a set of the keys of those that have changed
    WallId bounds;   // from before the run
    uint64_t hidden;
    Settings settings;
    unsigned counts[OUTCOME_COUNT][SORT_COUNT];
    unsigned values_changed, values_noted;
} Run;

static Survey *survey_in(const Buffer *buffer) {
    return (Survey *)(void *)buffer->data;
}

static void copy_out(const Survey *survey, Buffer *buffer) {
    buffer_clear(buffer);
    buffer_append(buffer, survey, survey_size(survey_count(survey)));
}

static int push_at(lua_State *lua, int list, uint32_t position) {
    lua_rawgeti(lua, list, position);
    return lua_gettop(lua);
}

static int push_table(lua_State *lua) {
    lua_newtable(lua);
    return lua_gettop(lua);
}

static void identify_kept(Run *run) {
    lua_State *lua = run->lua;
    slot_get(lua, SLOT_LAYOUT, "things");
    run->kept = lua_gettop(lua);
    run->was_active = push_table(lua);

    for (uint32_t i = 1; i <= survey_count(game_of(lua)->layout.survey); i++, lua_pop(lua, 1)) {
        int thing = push_at(lua, run->kept, i);
        script_rerun_identify(&run->rerun, thing, thing);
        if (thing_sort(lua, thing) != SORT_TIMER) continue;
        lua_pushboolean(lua, thing_is_alive(lua, thing));
        lua_rawseti(lua, run->was_active, i);
    }
}

// The layout sees an empty world, as it did at the start. It takes none of play's random numbers,
// and starts no sound again.
static void make_drafts(Run *run, const ScriptReach *reach) {
    lua_State *lua = run->lua;
    Game *game = game_of(lua);
    identify_kept(run);
    script_rerun_watch(&run->rerun, reach);

    Rng rng = game->rng;
    Mixer mixer = game->mixer;
    memcpy(&run->settings, &game->settings, sizeof run->settings);
    run->bounds = wall_bounds(game->world);
    wall_use_bounds(game->world, (WallId){0});
    run->hidden = game->layout.hidden = query_hide_all(game->world);

    layout_call(lua, true);

    query_show_all(game->world);
    game->layout.hidden = 0;
    mixer.last_id = game->mixer.last_id;
    game->mixer = mixer;
    game->rng = rng;
}

// Gives each draft its `kept`: from `earlier` if that is the game's survey, or else through it.
static void match_drafts(Run *run, Survey *earlier) {
    lua_State *lua = run->lua;
    bool is_games = earlier == game_of(lua)->layout.survey;
    run->drafts = survey_begin(&run->rerun);
    Survey *survey = run->drafts.survey;
    int top = lua_gettop(lua);

    for (Sort sort = 0; sort < SORT_COUNT; sort++) {
        survey_add(&run->drafts, sort);
        signatures_match(survey_of_sort(earlier, sort), survey_of_sort(survey, sort));

        for (uint32_t i = survey->starts[sort]; i < survey->starts[sort + 1]; i++) {
            Signature *signature = &survey->items[i];
            if (signature->partner) signature->partner += earlier->starts[sort];
            const Signature *old =
                signature->partner ? &earlier->items[signature->partner - 1] : NULL;
            signature->kept = is_games || !old ? signature->partner : old->kept;

            // A timer cannot be changed part-way, so an edited one starts again. So does one that
            // the layout has just stopped, as a tween does the last on the same field.
            if (sort == SORT_TIMER && !is_games && signature->kept) {
                int timer = push_at(lua, run->kept, signature->kept);
                bool is_stopped =
                    lua_toboolean(lua, push_at(lua, run->was_active, signature->kept)) &&
                    !thing_is_alive(lua, timer);
                signature->restarts = is_stopped || !signatures_agree(signature, old);
            }

            int draft = push_at(lua, run->drafts.things, i + 1);
            if (signature->kept && !signature->restarts)
                script_rerun_identify(&run->rerun, draft, push_at(lua, run->kept, signature->kept));
            else if (!is_games && (!old || signature->restarts))
                script_rerun_identify(&run->rerun, draft, draft);
            lua_settop(lua, top);
        }
    }
}

// If the layout has read the ids of its drafts, says which to show it instead, and returns true: it
// must then run once more.
static bool plan_ids(const Run *run) {
    ShownIds *shown = &sim_of(run->lua)->shown_ids;
    if (!shown->were_read || shown->is_planned) return false;

    const Survey *survey = run->drafts.survey;
    const Survey *games = game_of(run->lua)->layout.survey;
    for (uint32_t i = 0; i < survey->starts[SORT_TIMER]; i++) {
        const Signature *signature = &survey->items[i];
        if (!signature->kept) continue;
        size_t ordinal = (size_t)(signature->id - run->hidden - 1);
        while (shown->ids.count <= ordinal) *ARRAY_PUSH(shown->ids) = 0;
        shown->ids.items[ordinal] = games->items[signature->kept - 1].id;
    }
    return true;
}

// Queues the variables, and the fields of each body, wall and joint that has an earlier self.
static void queue_merge(Run *run, bool is_merging) {
    lua_State *lua = run->lua;
    const Survey *survey = run->drafts.survey;
    run->live_fields = push_table(lua);
    run->edited = push_table(lua);
    script_rerun_add_variables(&run->rerun);

    for (uint32_t i = 0; i < survey->starts[SORT_TIMER]; i++, lua_settop(lua, run->edited)) {
        if (!survey->items[i].kept) continue;
        int thing = push_at(lua, run->kept, survey->items[i].kept);
        if (!thing_is_alive(lua, thing)) continue;

        int live = is_merging ? thing_push_fields(&run->rerun, thing) : 0;
        script_rerun_add(&run->rerun, thing, push_at(lua, run->drafts.fields, i + 1), live, i + 1);
        if (!live) continue;
        lua_pushvalue(lua, live);
        lua_rawseti(lua, run->live_fields, i + 1);
    }
}

static int note_old(lua_State *lua) {
    LayoutEdit *edit = lua_touserdata(lua, 1);
    Run run = {.lua = lua, .edit = edit, .rerun.facts = &edit->facts};
    script_rerun_begin(lua, &run.rerun);
    make_drafts(&run, &edit->inputs->before);
    match_drafts(&run, game_of(lua)->layout.survey);
    if (plan_ids(&run)) return 0;

    queue_merge(&run, false);
    script_rerun_walk(&run.rerun);
    copy_out(run.drafts.survey, &edit->old);
    edit->old_maps = maps_fingerprint(lua);
    edit->before_old = run.settings;
    edit->after_old = game_of(lua)->settings;
    return 0;
}

static void note_value(Run *run, const ScriptChange *change) {
    lua_State *lua = run->lua;
    run->values_changed++;
    bool is_plain = !lua_istable(lua, change->to) && !lua_isfunction(lua, change->to);
    bool is_worth_telling = change->was_live || (is_plain && !lua_isnil(lua, change->from));
    if (lua_type(lua, change->key) != LUA_TSTRING || !is_worth_telling) return;
    if (run->values_noted++ >= NOTED_VALUE_LIMIT) return;

    Buffer *text = &sim_of(lua)->scratch;
    buffer_clear(text);
    if (!lua_rawequal(lua, change->root, change->key) && lua_type(lua, change->root) == LUA_TSTRING)
        buffer_printf(text, "in %s, ", lua_tostring(lua, change->root));
    buffer_printf(text, "%s %s", lua_tostring(lua, change->key),
                  change->was_live ? "is reset from " : "");
    script_describe(lua, change->from, 0, SHOWN_VALUE_SIZE, text);
    buffer_append_text(text, change->was_live ? " to " : " -> ");
    script_describe(lua, change->to, 0, SHOWN_VALUE_SIZE, text);
    game_note(sim_of(lua), NOTE_CHANGE, "%s", buffer_text(text));
}

static void on_change(void *context, const ScriptChange *change) {
    Run *run = context;
    lua_State *lua = run->lua;
    if (change->owner == 0) {
        note_value(run, change);
        return;
    }

    int top = lua_gettop(lua);
    if (lua_rawgeti(lua, run->edited, change->owner) == LUA_TNIL) {
        lua_newtable(lua);
        lua_pushvalue(lua, -1);
        lua_rawseti(lua, run->edited, change->owner);
    }
    lua_pushvalue(lua, change->root);
    lua_pushboolean(lua, true);
    lua_rawset(lua, -3);
    lua_settop(lua, top);
}

// Whether a draft joins the game. One that the old code makes too, but only at this point of the
// game, is no edit.
static bool stays(const Signature *signature) {
    return !signature->partner || signature->restarts;
}

// Removes the things of a sort that only the old code makes, and the drafts that do not stay.
static void remove_leftovers(Run *run, Sort sort) {
    lua_State *lua = run->lua;
    int top = lua_gettop(lua);
    Signatures olds = survey_of_sort(survey_in(&run->edit->old), sort);
    for (size_t i = 0; i < olds.count; i++, lua_settop(lua, top)) {
        if (olds.items[i].partner || !olds.items[i].kept) continue;
        int thing = push_at(lua, run->kept, olds.items[i].kept);
        run->counts[REMOVED][sort] += thing_is_alive(lua, thing);
        thing_remove(lua, thing);
    }

    // Last first, so that the physics hands out its places in order again.
    const Survey *survey = run->drafts.survey;
    for (uint32_t i = survey->starts[sort + 1]; i > survey->starts[sort];
         i--, lua_settop(lua, top)) {
        const Signature *signature = &survey->items[i - 1];
        if (!stays(signature)) thing_remove(lua, push_at(lua, run->drafts.things, i));
        if (signature->restarts) thing_remove(lua, push_at(lua, run->kept, signature->kept));
    }
}

static void redirect_references(Run *run) {
    lua_State *lua = run->lua;
    int roots = push_table(lua);
    const Survey *survey = run->drafts.survey;
    for (uint32_t i = 0; i < survey_count(survey); i++) {
        if (!stays(&survey->items[i])) continue;
        lua_rawgeti(lua, run->drafts.things, i + 1);
        table_append(lua, roots);
    }

    lua_pushvalue(lua, run->live_fields);
    lua_pushvalue(lua, run->edited);
    slot_push(lua, SLOT_SCENE);
    slot_push(lua, SLOT_LIBRARY);
    slot_push(lua, SLOT_MAPS);
    while (lua_gettop(lua) > roots) table_append(lua, roots);

    script_rerun_redirect(&run->rerun, roots);
    lua_pop(lua, 1);
    game_call_library(lua, "tween.lua", "reclaim", 0);
}

static void apply_edits(Run *run) {
    lua_State *lua = run->lua;
    const Survey *survey = run->drafts.survey;
    const Survey *olds = survey_in(&run->edit->old);
    int top = lua_gettop(lua);

    for (uint32_t i = 0; i < survey_count(survey); i++, lua_settop(lua, top)) {
        const Signature *signature = &survey->items[i];
        int draft = push_at(lua, run->drafts.things, i + 1);
        Sort sort = thing_sort(lua, draft);
        if (!signature->partner) {
            thing_settle(&run->rerun, draft);
            run->counts[ADDED][sort] += thing_is_alive(lua, draft);
        }
        if (!signature->kept) continue;

        int thing = push_at(lua, run->kept, signature->kept);
        int edited = push_at(lua, run->edited, i + 1);
        bool differs = !signatures_agree(signature, &olds->items[signature->partner - 1]);
        if (sort == SORT_TIMER) {
            run->counts[CHANGED][sort] += differs;
        } else if (!thing_is_alive(lua, thing)) {
            run->edit->still_removed += differs && sort != SORT_JOINT;
        } else if (!lua_isnil(lua, edited)) {
            thing_apply(&run->rerun, thing, draft, push_at(lua, run->live_fields, i + 1), edited);
            run->counts[CHANGED][sort]++;
        }
    }
}

// Call it when the drafts have gone. Bounds that the edit added replace the game's.
static void restore_bounds(const Run *run) {
    World *world = world_of(run->lua);
    if (!wall_alive(world, run->bounds)) return;

    WallId added = wall_bounds(world);
    if (!added.generation || added.index == run->bounds.index) {
        wall_use_bounds(world, run->bounds);
        return;
    }
    slot_get_at(run->lua, SLOT_WALLS, run->bounds.index);
    walls_remove(run->lua, -1);
    lua_pop(run->lua, 1);
}

// Returns whether any has changed.
static bool merge_settings(const Run *run) {
    Game *game = game_of(run->lua);
    Settings made = game->settings;
    Settings old = run->settings;
    settings_merge(run->lua, &old, &run->edit->before_old, &run->edit->after_old, false);
    memcpy(&game->settings, &run->settings, sizeof game->settings);
    settings_merge(run->lua, &game->settings, &old, &made, false);
    // NOLINTNEXTLINE(bugprone-suspicious-memory-comparison): the padding was copied too
    return memcmp(&game->settings, &run->settings, sizeof game->settings) != 0;
}

// As "the layout: 1 wall changed, 2 bodies added". False if there is nothing to tell.
static bool note_counts(const Run *run) {
    static const char *const NOUNS[SORT_COUNT][2] = {
        {"body", "bodies"}, {"wall", "walls"}, {"joint", "joints"}, {"timer", "timers"}};
    static const char *const VERBS[OUTCOME_COUNT] = {"changed", "added", "removed"};
    Buffer *text = &sim_of(run->lua)->scratch;
    buffer_clear(text);

    for (Outcome outcome = 0; outcome < OUTCOME_COUNT; outcome++) {
        for (Sort sort = 0; sort < SORT_COUNT; sort++) {
            unsigned count = run->counts[outcome][sort];
            if (count == 0) continue;
            bool restarts = sort == SORT_TIMER && outcome == CHANGED;
            buffer_printf(text, "%s%u %s %s", text->size ? ", " : "", count, NOUNS[sort][count > 1],
                          restarts ? "restarted" : VERBS[outcome]);
        }
    }

    if (text->size > 0) game_note(sim_of(run->lua), NOTE_CHANGE, "layout: %s", buffer_text(text));
    return text->size > 0;
}

// Makes the game's survey that of the new layout, and of those things that the old layout made at
// the start but does not make now. `drafts` is 0 if they have been thrown away.
static void renew_survey(lua_State *lua, const LayoutEdit *edit, int drafts) {
    Survey *games = game_of(lua)->layout.survey;
    const Survey *olds = survey_in(&edit->old);
    const Survey *news = survey_in(&edit->new);
    for (uint32_t i = 0; i < survey_count(games); i++) games->items[i].partner = 0;
    uint32_t count = survey_count(games) + survey_count(news);
    for (uint32_t i = 0; i < survey_count(olds); i++) {
        if (!olds->items[i].kept) continue;
        games->items[olds->items[i].kept - 1].partner = i + 1;
        count--;
    }

    slot_get(lua, SLOT_LAYOUT, "things");
    int kept = lua_gettop(lua);
    Survey *survey = lua_newuserdatauv(lua, survey_size(count), 0);
    int things = push_table(lua);
    count = survey->starts[0] = 0;

    for (Sort sort = 0; sort < SORT_COUNT; sort++) {
        for (uint32_t i = news->starts[sort]; i < news->starts[sort + 1]; i++) {
            Signature signature = news->items[i];
            bool is_draft = drafts && stays(&signature);
            if (!is_draft && !signature.kept) continue;

            int thing = is_draft ? push_at(lua, drafts, i + 1) : push_at(lua, kept, signature.kept);
            thing_set_origin(lua, thing, signature.provenance.callers[0]);
            signature.id = thing_id(lua, thing);
            survey->items[count++] = signature;
            lua_rawseti(lua, things, count);
        }
        for (uint32_t i = games->starts[sort]; i < games->starts[sort + 1]; i++) {
            if (games->items[i].partner) continue;
            survey->items[count++] = games->items[i];
            lua_rawgeti(lua, kept, i + 1);
            lua_rawseti(lua, things, count);
        }
        survey->starts[sort + 1] = count;
    }
    survey_keep(lua);
    lua_pop(lua, 1);
}

static int apply_new(lua_State *lua) {
    LayoutEdit *edit = lua_touserdata(lua, 1);
    Run run = {.lua = lua, .edit = edit, .rerun = {.facts = &edit->facts, .changed = on_change}};
    run.rerun.context = &run;
    script_rerun_begin(lua, &run.rerun);
    make_drafts(&run, &edit->inputs->after);
    match_drafts(&run, survey_in(&edit->old));
    if (plan_ids(&run)) return 0;
    copy_out(run.drafts.survey, &edit->new);

    queue_merge(&run, true);
    script_rerun_walk(&run.rerun);
    remove_leftovers(&run, SORT_TIMER);
    redirect_references(&run);
    apply_edits(&run);
    for (Sort sort = SORT_TIMER; sort-- > 0;) remove_leftovers(&run, sort);
    restore_bounds(&run);
    bool settings_changed = merge_settings(&run);
    renew_survey(lua, edit, run.drafts.things);
    slot_reset(lua, SLOT_MADE);

    bool is_told = note_counts(&run) || run.values_noted > 0;
    if (settings_changed || (run.values_changed > 0 && !is_told))
        game_note(sim_of(lua), NOTE_CHANGE, "layout: %s changed",
                  settings_changed ? "its settings" : "its variables");

    bool maps_changed = maps_fingerprint(lua) != edit->old_maps;
    if (maps_changed) game_note(sim_of(lua), NOTE_CHANGE, "layout: a map changed");
    edit->has_changes = maps_changed || is_told || settings_changed || run.values_changed > 0;
    return 0;
}

// The lines and the order that made the things may be new, though nothing else is.
static int follow_source(lua_State *lua) {
    uint64_t mark = script_serial_mark(lua);
    renew_survey(lua, lua_touserdata(lua, 1), 0);
    script_serial_rewind(lua, mark);
    return 0;
}

// Runs a step, and once more from `start` if it has planned the ids to show.
static bool run_step(Sim *sim, lua_CFunction step, LayoutEdit *edit, const Checkpoint *start) {
    ShownIds *shown = &sim->shown_ids;
    bool works = game_run(sim, step, edit, game_load_seconds(sim));
    if (works && shown->were_read) {
        checkpoint_return_game(sim, start);
        checkpoint_drop_output(sim, &sim->before_trial);
        shown->is_planned = true;
        works = game_run(sim, step, edit, game_load_seconds(sim));
    }

    free(shown->ids.items);
    *shown = (ShownIds){0};
    return works;
}

bool layout_edit_begin(Sim *sim, LayoutEdit *edit) {
    checkpoint_return_game(sim, &sim->before_change);
    return run_step(sim, note_old, edit, &sim->before_change);
}

bool layout_edit_apply(Sim *sim, LayoutEdit *edit) {
    checkpoint_return(sim, &sim->before_trial);
    if (!run_step(sim, apply_new, edit, &sim->before_trial)) return false;

    if (!edit->has_changes) {
        checkpoint_return(sim, &sim->before_trial);
        if (!game_run(sim, follow_source, edit, 0)) return false;
    }
    if (edit->still_removed > 0)
        game_note(sim, NOTE_CHANGE, "layout: play has removed %u of the things that were edited",
                  edit->still_removed);
    return true;
}

void layout_edit_free(LayoutEdit *edit) {
    buffer_free(&edit->old);
    buffer_free(&edit->new);
    free(edit->facts.items);
}
