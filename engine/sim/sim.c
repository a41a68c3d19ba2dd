#include "sim/sim.h"

#include "script/inspect.h"
#include "script/program.h"
#include "sim/debug.h"
#include "sim/entities/bodies.h"
#include "sim/entities/walls.h"
#include "sim/frame/camera_motion.h"
#include "sim/frame/picture.h"
#include "sim/game/checkpoint.h"
#include "sim/game/run.h"
#include "sim/inspect.h"
#include "sim/layout/survey.h"
#include "sim/loop/loop.h"
#include "sim/media/paintings.h"
#include "sim/reload/reload.h"

#include <stdio.h>
#include <stdlib.h>
#include <string.h>

#define DEFAULT_MEMORY_LIMIT ((size_t)1024 << 20)
#define DEFAULT_TIME_LIMIT 2.0

static SimOptions copy_options(const SimOptions *given) {
    SimOptions options = *given;
    options.main = memory_copy_text(given->main);
    options.name = memory_copy_text(given->name ? given->name : "scene");
    if (given->save_folder) options.save_folder = memory_copy_text(given->save_folder);

    const char **arguments =
        (const char **)memory_zeroed((size_t)given->argument_count * sizeof *arguments);
    for (int i = 0; i < given->argument_count; i++)
        arguments[i] = memory_copy_text(given->arguments[i]);
    options.arguments = arguments;

    if (options.memory_limit == 0) options.memory_limit = DEFAULT_MEMORY_LIMIT;
    if (options.time_limit == 0) options.time_limit = DEFAULT_TIME_LIMIT;
    if (options.threads == 0) options.threads = jobs_core_count();
    return options;
}

static void free_options(SimOptions *options) {
    for (int i = 0; i < options->argument_count; i++) free((void *)options->arguments[i]);
    free((void *)options->arguments);
    free((void *)options->main);
    free((void *)options->name);
    free((void *)options->save_folder);
}

Sim *sim_create(const SimOptions *options, Failure *failure) {
    Sim *sim = memory_zeroed(sizeof *sim);
    sim->options = copy_options(options);
    sim->heap = heap_create(sim->options.memory_limit);
    if (!sim->heap) {
        failure_set(failure, "cannot reserve %zu MB for the scene; try another --memory",
                    sim->options.memory_limit >> 20);
        free_options(&sim->options);
        free(sim);
        return NULL;
    }

    ScriptHost host = host_for(sim);
    sim->script = script_create(sim->heap, &host);
    sim->jobs = jobs_create(sim->options.threads);
    sim->workspace = physics_workspace_create(sim->jobs);
    sim->navigator = navigator_create();
    sim->media = media_create();
    sim->paintings = paintings_create();
    sim->maps = map_library_create(sim->options.files, sim->media);

    Settings defaults = settings_defaults("");
    game_publish_config(sim, &defaults.config);

    sim->list = &sim->lists[0];
    sim->frames = (Frames){.last = &sim->lists[1], .previous = &sim->lists[2]};
    sim->spare_frames = (Frames){.last = &sim->lists[3], .previous = &sim->lists[4]};
    sim->partial_frame = &sim->lists[5];
    return sim;
}

void sim_destroy(Sim *sim) {
    if (!sim) return;
    sim_clear_output(sim);

    Buffer *buffers[] = {&sim->output.printed,      &sim->output.results,
                         &sim->output.results_text, &sim->before_change.heap,
                         &sim->before_trial.heap,   &sim->scratch};
    for (size_t i = 0; i < COUNT_OF(buffers); i++) buffer_free(buffers[i]);
    for (size_t i = 0; i < COUNT_OF(sim->map_buffers); i++) buffer_free(&sim->map_buffers[i]);
    free(sim->output.notes.items);
    free(sim->output.saves.items);
    free(sim->tweaks.calls.items);
    free(sim->seen_motion.bodies.items);
    for (size_t i = 0; i < COUNT_OF(sim->lists); i++) draw_free(&sim->lists[i]);
    for (size_t i = 0; i < COUNT_OF(sim->paint_lists); i++) draw_free(&sim->paint_lists[i]);

    paintings_destroy(sim->paintings);
    map_library_destroy(sim->maps);
    media_destroy(sim->media);
    navigator_destroy(sim->navigator);
    physics_workspace_destroy(sim->workspace);
    physics_workspace_destroy(sim->prediction.workspace);
    heap_destroy(sim->prediction.heap);
    jobs_destroy(sim->jobs);
    script_destroy(sim->script);
    heap_destroy(sim->heap);
    free_options(&sim->options);
    free(sim);
}

static bool settle(Sim *sim, bool succeeded) {
    if (succeeded) game_publish(sim);
    return succeeded;
}

bool sim_start(Sim *sim, uint32_t revision) {
    return settle(sim, start_scene(sim, revision));
}

bool sim_tick(Sim *sim) {
    return settle(sim, tick_run(sim));
}

static bool apply_change(Sim *sim, const Event *event) {
    switch (event->type) {
    case EVENT_RELOAD: return reload_run(sim, event->revision) && start_next_scene(sim);
    case EVENT_EVAL: return eval_run(sim, event->text ? event->text : "") && start_next_scene(sim);
    default: return start_again(sim, event->revision, event->text);
    }
}

bool sim_apply(Sim *sim, const Event *event) {
    if (event_is_input(event)) {
        input_apply(&sim->game->input, event);
        return true;
    }

    checkpoint_take(sim, &sim->before_change);
    sim->is_changing = true;
    bool is_applied = apply_change(sim, event);
    sim->is_changing = false;
    if (settle(sim, is_applied)) return true;

    // What was printed on the way to the error may be what explains it.
    sim->before_change.printed = sim->output.printed.size;
    checkpoint_return(sim, &sim->before_change);
    return false;
}

void sim_save(Sim *sim, Buffer *snapshot) {
    checkpoint_make_room(sim);
    heap_save(sim->heap, snapshot);
}

void sim_restore(Sim *sim, const void *snapshot, size_t size) {
    checkpoint_restore_heap(sim, snapshot, size);
}

void sim_lend_snapshot(Sim *sim, const Buffer *snapshot) {
    sim->lent_snapshot = snapshot;
}

static int redraw(lua_State *lua) {
    sim_of(lua)->phase = SIM_PHASE_DRAW;
    camera_keep_in_bounds(game_of(lua));
    picture_begin(sim_of(lua));
    picture_draw(lua, lua_touserdata(lua, 1) != NULL);
    picture_finish(sim_of(lua));
    return 0;
}

bool sim_draw_again(Sim *sim) {
    return game_run(sim, redraw, sim, sim->options.time_limit);
}

bool sim_redraw(Sim *sim) {
    bool was_drawing = sim->drawing;
    sim->drawing = sim->is_redrawing = true;

    checkpoint_take(sim, &sim->before_trial);
    bool drawn = sim_draw_again(sim);
    checkpoint_return(sim, &sim->before_trial);

    // The scene's own drawing has failed, so draw the world without it.
    if (!drawn) {
        ScriptError error = sim->error;
        game_run(sim, redraw, NULL, 0);
        checkpoint_return(sim, &sim->before_trial);
        sim->error = error;
    }

    sim->frames.has_previous = false;
    sim->drawing = was_drawing;
    sim->is_redrawing = false;
    return drawn;
}

static int hash_lua(lua_State *lua) {
    static const RegistrySlot SLOTS[] = {SLOT_BODIES, SLOT_WALLS, SLOT_JOINTS};
    for (size_t i = 0; i < COUNT_OF(SLOTS); i++) slot_push(lua, SLOTS[i]);
    slot_get(lua, SLOT_LIBRARY, "timer.lua");
    slot_get(lua, SLOT_LIBRARY, "tween.lua");

    // Release 1.0 had no maps, so they count only where there are some.
    slot_push(lua, SLOT_MAPS);
    bool has_maps = lua_rawlen(lua, -1) > 0;
    if (!has_maps) lua_pop(lua, 1);
    script_hash(lua, (int)COUNT_OF(SLOTS) + 2 + has_maps, lua_touserdata(lua, 1));
    return 0;
}

uint64_t sim_hash(Sim *sim) {
    const Game *game = sim->game;
    const Camera *camera = &game->settings.camera;
    // Listed, so that a member added to the struct changes no released scene's hash.
    const double view[] = {camera->pos.x, camera->pos.y, camera->zoom, camera->angle};

    Hasher hasher = {0};
    hash_bytes(&hasher, &game->rng, sizeof game->rng);
    hash_integer(&hasher, (uint64_t)game->tick);
    hash_bytes(&hasher, view, sizeof view);
    if (game->settings.paused) hash_integer(&hasher, 1);
    physics_hash(game->world, &hasher);

    // If there is no room left to walk the Lua values, the hash does without them.
    Hasher with_lua = hasher;
    return game_try(sim, hash_lua, &with_lua, 0) ? with_lua.value : hasher.value;
}

uint32_t sim_check(const Sim *sim) {
    const Game *game = sim->game;
    Hasher hasher = {physics_check(game->world)};
    hash_bytes(&hasher, &game->rng, sizeof game->rng);
    return (uint32_t)hasher.value;
}

void sim_clear_output(Sim *sim) {
    checkpoint_drop_output(sim, &(Checkpoint){0});
    buffer_clear(&sim->output.results);
    buffer_clear(&sim->output.results_text);
}

void sim_swap_frames(Sim *sim) {
    Frames frames = sim->frames;
    sim->frames = sim->spare_frames;
    sim->spare_frames = frames;
}

bool sim_body_pose(const Sim *sim, uint64_t id, Vec2 *position, double *angle) {
    const BodyObject *body = bodies_find(sim->game, id);
    if (!body) return false;
    *position = body_position(sim->game->world, body->id);
    *angle = body_number(sim->game->world, body->id, BODY_ANGLE);
    return true;
}

size_t sim_voices(const Sim *sim, Voice out[VOICE_LIMIT]) {
    return mixer_voices(&sim->game->mixer, sim->options.files, sim->game->settings.volume, out);
}

void sim_set_drawing(Sim *sim, bool wanted) {
    sim->drawing = wanted;
}

const DrawList *sim_frame(const Sim *sim) {
    return sim->frames.has_last ? sim->frames.last : NULL;
}

const DrawList *sim_previous_frame(const Sim *sim) {
    return sim->frames.has_previous ? sim->frames.previous : NULL;
}

const SimOptions *sim_options(const Sim *sim) {
    return &sim->options;
}

const ScriptError *sim_error(const Sim *sim) {
    return &sim->error;
}

const SimOutput *sim_output(const Sim *sim) {
    return &sim->output;
}

bool sim_reads_tab(const Sim *sim) {
    return sim->reads_tab;
}

const SimConfig *sim_config(const Sim *sim) {
    return &sim->config;
}

SimStats sim_stats(const Sim *sim) {
    return sim->stats;
}

uint32_t sim_revision(const Sim *sim) {
    return sim->game->revision;
}

const char *sim_scene_file(const Sim *sim) {
    return sim->game->file;
}

const InputState *sim_input(const Sim *sim) {
    return &sim->game->input;
}

const World *sim_world(const Sim *sim) {
    return sim->game->world;
}

BodyId sim_find_body(const Sim *sim, uint64_t id) {
    const BodyObject *body = bodies_find(sim->game, id);
    return body ? body->id : (BodyId){0};
}

WallId sim_find_wall(const Sim *sim, uint64_t id) {
    return walls_find(sim->game->world, id);
}

bool sim_knows_placements(const Sim *sim) {
    return sim->game->layout.survey && sim->game->settings.api >= 2;
}

bool sim_find_placement(const Sim *sim, uint64_t id, SimPlacement *placement) {
    if (!sim_knows_placements(sim)) return false;
    const Survey *survey = sim->game->layout.survey;
    for (uint32_t i = 0; i < survey->starts[SORT_JOINT]; i++) {
        const Signature *signature = &survey->items[i];
        if (signature->id != id) continue;

        *placement = (SimPlacement){.place = signature->place};
        for (int level = 0; level < SIM_CALLER_LIMIT; level++) {
            Origin caller = signature->provenance.callers[level];
            const Blob *source = files_blob(sim->options.files, caller.blob);
            placement->callers[level].file = source ? source->path : NULL;
            placement->callers[level].line = caller.line;
        }
        return true;
    }
    return false;
}

Script *sim_script(Sim *sim) {
    return sim->script;
}

TweakCalls *sim_tweaks(Sim *sim) {
    return &sim->tweaks;
}

const Watches *sim_watches(const Sim *sim) {
    return sim->game->watches;
}

bool sim_edit_needs_start(const Sim *sim) {
    size_t count = 0;
    const ScriptNote *notes = script_notes(sim->script, &count);
    for (size_t i = 0; i < count; i++)
        if (notes[i].kind == SCRIPT_NOTE_RESTART) return true;
    return false;
}
