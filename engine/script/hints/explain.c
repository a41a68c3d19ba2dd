// Fills in an error's traceback, position and locals, while the frames that raised it still stand.
// It also runs when memory has just run out, so only the hints may allocate in the heap.
#include "script/hints/hints.h"
#include "script/inspect.h"
#include "script/program/loader.h"
#include "script/vm/frame.h"

#include <string.h>

// A deep traceback shows a thread's innermost frames, then a gap, and then its outermost levels.
enum { INNER_FRAMES = 14, OUTER_LEVELS = 8 };

// A coroutine's frame may be older than the file that the user is looking at.
static int current_line(lua_State *thread, const lua_Debug *frame, bool *is_outdated) {
    int shift = 0;
    // Growing the stack would need memory, which may be what has run out.
    bool has_room = !script_of(thread)->refused_size && lua_checkstack(thread, 3);
    *is_outdated = has_room && loader_is_outdated(thread, frame, &shift);
    return frame->currentline + shift;
}

static void add_frames(lua_State *thread, int level, ScriptError *error) {
    int levels = frame_count_levels(thread);
    int first = error->frame_count;
    int skipped = 0;
    for (; error->frame_count < SCRIPT_FRAME_LIMIT && level < levels; level++) {
        bool has_enough =
            error->frame_count - first >= INNER_FRAMES || level > FRAME_SEARCHED_LEVELS;
        if (has_enough && level < levels - OUTER_LEVELS) {
            skipped = levels - OUTER_LEVELS - level;
            level += skipped;
        }

        lua_Debug frame;
        if (!lua_getstack(thread, level, &frame) || !frame_is_users(thread, &frame)) continue;
        bool is_outdated;
        int line = current_line(thread, &frame, &is_outdated);
        error->is_in_old_code |= is_outdated;

        ScriptFrame *added = &error->frames[error->frame_count++];
        *added = (ScriptFrame){.line = line, .skipped_before = skipped};
        snprintf(added->file, sizeof added->file, "%s", frame.source + 1);
        frame_name_function(&frame, added->function, sizeof added->function);
        skipped = 0;
    }
}

// Of the value on top.
static void add_local(lua_State *thread, const char *name, bool is_outer, ScriptError *error) {
    if (error->local_count == SCRIPT_LOCAL_LIMIT) return;
    Buffer *text = &script_of(thread)->report.text;
    ScriptLocal *local = &error->locals[error->local_count++];
    buffer_clear(text);
    script_describe(thread, -1, 2, sizeof local->value / 2, text);
    snprintf(local->name, sizeof local->name, "%s", name);
    snprintf(local->value, sizeof local->value, "%s", buffer_text(text));
    local->is_outer = is_outer;
}

static void add_locals(lua_State *thread, lua_Debug *frame, ScriptError *error) {
    if (!lua_checkstack(thread, 4)) return;

    // Lua's own variables have names such as "(for state)".
    for (int i = 1;; i++) {
        const char *name = lua_getlocal(thread, frame, i);
        if (!name) break;
        if (name[0] != '(') add_local(thread, name, false, error);
        lua_pop(thread, 1);
    }

    lua_getinfo(thread, "f", frame);
    for (int i = 1;; i++) {
        const char *name = lua_getupvalue(thread, -1, i); // function, value
        if (!name) break;
        bool is_code = lua_isfunction(thread, -1) || is_hosts_kind(thread, -1);
        if (!is_code && strcmp(name, "_ENV") != 0) add_local(thread, name, true, error);
        lua_pop(thread, 1);
    }
    lua_pop(thread, 1);
}

// The rest of a message that starts with the frame's "file:line: ", or NULL.
static const char *after_position(const char *message, const lua_Debug *frame) {
    char position[LUA_IDSIZE + 16];
    int size = snprintf(position, sizeof position, "%s:%d: ", frame->short_src, frame->currentline);
    return strncmp(message, position, (size_t)size) == 0 ? message + size : NULL;
}

static const char *after_engine_positions(const char *message) {
    while (strncmp(message, CHUNK_ENGINE_PREFIX, strlen(CHUNK_ENGINE_PREFIX)) == 0 &&
           strstr(message, ": "))
        message = strstr(message, ": ") + 2;
    return message;
}

// The frame that the message blames, as `error(message, 2)` does, or else the user's nearest.
static bool find_blamed_frame(lua_State *thread, const char **message, lua_Debug *frame) {
    for (int level = 0; level < FRAME_SEARCHED_LEVELS && lua_getstack(thread, level, frame);
         level++) {
        const char *rest = frame_is_users(thread, frame) ? after_position(*message, frame) : NULL;
        if (!rest) continue;
        *message = rest;
        return true;
    }
    return frame_find_users(thread, 0, frame);
}

static void locate(lua_State *lua, lua_State *thread, ScriptError *error) {
    const char *message = after_engine_positions(error->message);
    lua_Debug frame;
    bool found = find_blamed_frame(thread, &message, &frame);
    message = after_engine_positions(message);
    memmove(error->message, message, strlen(message) + 1);
    if (!found) return;

    bool is_outdated;
    snprintf(error->file, sizeof error->file, "%s", frame.source + 1);
    error->line = current_line(thread, &frame, &is_outdated);
    add_locals(thread, &frame, error);

    bool may_hint = error->kind == SCRIPT_ERROR_RUNTIME && lua_checkstack(thread, 4) &&
                    lua_checkstack(lua, LUA_MINSTACK);
    if (may_hint && !hints_add_cause(lua, thread, &frame, error))
        hints_add_spelling(lua, thread, &frame, error);

    if (is_outdated) {
        size_t used = strlen(error->message);
        snprintf(error->message + used, sizeof error->message - used,
                 " (in old code that a reload could not replace: rewind or restart to run the "
                 "latest code)");
    }
}

const ReportExplainer HINTS_EXPLAINER = {
    .describe = script_describe,
    .add_frames = add_frames,
    .locate = locate,
};
