#include "sim/game/game.h"

#include "script/program.h"
#include "sim/bind/check.h"

#include <stdio.h>
#include <stdlib.h>
#include <string.h>

enum { NOTE_LIMIT = 200, LOAD_TIME_FACTOR = 3 };

void slot_reset(lua_State *lua, RegistrySlot slot) {
    lua_newtable(lua);
    lua_rawseti(lua, LUA_REGISTRYINDEX, -1 - (lua_Integer)slot);
}

int slot_get(lua_State *lua, RegistrySlot slot, const char *name) {
    slot_push(lua, slot);
    int type = lua_getfield(lua, -1, name);
    lua_remove(lua, -2);
    return type;
}

void slot_set(lua_State *lua, RegistrySlot slot, const char *name) {
    slot_push(lua, slot);
    lua_insert(lua, -2);
    lua_setfield(lua, -2, name);
    lua_pop(lua, 1);
}

void slot_get_at(lua_State *lua, RegistrySlot slot, uint32_t index) {
    slot_push(lua, slot);
    lua_rawgeti(lua, -1, (lua_Integer)index + 1);
    lua_replace(lua, -2);
}

void slot_set_at(lua_State *lua, RegistrySlot slot, uint32_t index) {
    slot_push(lua, slot);
    lua_insert(lua, -2);
    lua_rawseti(lua, -2, (lua_Integer)index + 1);
    lua_pop(lua, 1);
}

void game_require_play(lua_State *lua, const char *deed) {
    if (sim_of(lua)->top_level_depth == 0) return;
    script_raise(lua,
                 "cannot %s at the top level of a file, which runs again on every save; do it in "
                 "scene.init or scene.layout",
                 deed);
}

void game_note(Sim *sim, NoteKind kind, const char *format, ...) {
    if (sim->output.notes.count >= NOTE_LIMIT) return;
    Buffer text = {0};
    va_list arguments;
    va_start(arguments, format);
    buffer_vprintf(&text, format, arguments);
    va_end(arguments);
    *ARRAY_PUSH(sim->output.notes) = (Note){kind, memory_copy_text(buffer_text(&text))};
    buffer_free(&text);
}

Origin game_origin(lua_State *lua) {
    const Sim *sim = sim_of(lua);
    char file[SCRIPT_PATH_SIZE];
    int line = 0;
    if (!script_where(lua, file, &line)) return (Origin){0};
    const FileVersion *source = files_find(sim->options.files, file, sim->game->revision);
    return (Origin){source && source->blob ? source->blob->id : 0, (uint32_t)line};
}

void game_warn(lua_State *lua, const char *format, ...) {
    char text[768];
    va_list arguments;
    va_start(arguments, format);
    vsnprintf(text, sizeof text, format, arguments);
    va_end(arguments);
    char file[SCRIPT_PATH_SIZE];
    int line = 0;
    if (script_where(lua, file, &line))
        game_note(sim_of(lua), NOTE_WARNING, "%s:%d: %s", file, line, text);
    else
        game_note(sim_of(lua), NOTE_WARNING, "%s", text);
}

bool game_push_callback(lua_State *lua, const char *name) {
    script_push_module(lua, "scene");
    bool found = check_option(lua, -1, name);
    lua_remove(lua, found ? -2 : -1);
    return found;
}

bool game_call_scene(lua_State *lua, const char *name, int arguments) {
    if (!game_push_callback(lua, name)) {
        lua_pop(lua, arguments);
        return false;
    }
    if (!lua_isfunction(lua, -1) && !lua_istable(lua, -1))
        script_raise(lua, "scene.%s must be a function, not a %s", name, luaL_typename(lua, -1));
    lua_insert(lua, -1 - arguments);
    lua_call(lua, arguments, 0);
    return true;
}

void game_call_library(lua_State *lua, const char *file, const char *name, int arguments) {
    slot_get(lua, SLOT_LIBRARY, file);
    lua_getfield(lua, -1, name);
    lua_remove(lua, -2);
    lua_insert(lua, -1 - arguments);
    lua_call(lua, arguments, 0);
}

bool game_run(Sim *sim, lua_CFunction function, void *argument, double seconds) {
    sim->top_level_depth = 0;
    sim->saves_before_run = sim->output.saves.count;
    if (script_run(sim->script, sim->game->lua, function, argument, seconds)) return true;
    sim->error = *script_error(sim->script);
    if (!sim->error.file[0])
        snprintf(sim->error.file, sizeof sim->error.file, "%.*s", SCRIPT_PATH_SIZE - 1,
                 sim->game->file);
    return false;
}

bool game_try(Sim *sim, lua_CFunction function, void *argument, double seconds) {
    ScriptError error = sim->error;
    checkpoint_take(sim, &sim->before_trial);
    bool succeeded = game_run(sim, function, argument, seconds);
    checkpoint_return(sim, &sim->before_trial);
    sim->error = error;
    return succeeded;
}

double game_load_seconds(const Sim *sim) {
    return sim->options.time_limit * LOAD_TIME_FACTOR;
}

void checkpoint_take(Sim *sim, Checkpoint *checkpoint) {
    heap_save(sim->heap, &checkpoint->heap);
    checkpoint->printed = sim->output.printed.size;
    checkpoint->notes = sim->output.notes.count;
    checkpoint->saves = sim->output.saves.count;
    checkpoint->quit = sim->output.quit;
}

void checkpoint_drop_output(Sim *sim, const Checkpoint *checkpoint) {
    SimOutput *output = &sim->output;
    if (output->printed.size > checkpoint->printed)
        buffer_resize(&output->printed, checkpoint->printed);
    while (output->notes.count > checkpoint->notes)
        free(output->notes.items[--output->notes.count].text);
    while (output->saves.count > checkpoint->saves) {
        SaveRequest *save = &output->saves.items[--output->saves.count];
        free(save->path);
        buffer_free(&save->contents);
    }
    output->quit = checkpoint->quit;
}

void checkpoint_return(Sim *sim, const Checkpoint *checkpoint) {
    sim_restore(sim, checkpoint->heap.data, checkpoint->heap.size);
    checkpoint_drop_output(sim, checkpoint);
}
