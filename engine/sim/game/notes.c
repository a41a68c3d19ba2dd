#include "sim/game/notes.h"

#include "sim/game/game.h"

#include <stdio.h>

enum { NOTE_LIMIT = 200 };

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

void game_callers(lua_State *lua, Origin *callers, size_t count) {
    const Sim *sim = sim_of(lua);
    char file[SCRIPT_PATH_SIZE];
    int level = 0;
    int line = 0;
    for (size_t i = 0; i < count; i++) {
        callers[i] = (Origin){0};
        if (!script_next_caller(lua, &level, file, &line)) continue;
        uint32_t blob = files_find_id(sim->options.files, file, sim->game->revision);
        callers[i] = (Origin){blob, (uint32_t)line};
    }
}

Origin game_origin(lua_State *lua) {
    Origin origin;
    game_callers(lua, &origin, 1);
    return origin;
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
