#include "script/vm/report.h"

#include "script/program/chunk.h"
#include "script/program/loader.h"

#include <string.h>

enum {
    INNER_FRAMES = 14, // of one thread; then a gap, and its outermost few levels
    OUTER_LEVELS = 8,
    SEARCHED_LEVELS = 300, // reaching a level costs its depth
};

static bool is_user_frame(lua_State *thread, lua_Debug *frame) {
    lua_getinfo(thread, "Sl", frame);
    return chunk_is_users(frame);
}

bool report_find_user_frame(lua_State *thread, int level, lua_Debug *frame) {
    for (int last = level + SEARCHED_LEVELS; level < last && lua_getstack(thread, level, frame);
         level++)
        if (is_user_frame(thread, frame)) return true;
    return false;
}

void report_name_function(const lua_Debug *frame, char *name, size_t size) {
    ChunkTag tag;
    if (frame->linedefined == 0)
        snprintf(name, size, "the top level");
    else if (chunk_read_tag(frame, &tag) && tag.name[0])
        snprintf(name, size, "function '%s'", tag.name);
    else
        snprintf(name, size, "the function at line %d", frame->linedefined);
}

int report_count_levels(lua_State *thread) {
    lua_Debug frame;
    int low = 0, high = 1;
    while (lua_getstack(thread, high - 1, &frame)) low = high, high *= 2;
    while (high - low > 1) {
        int middle = low + (high - low) / 2;
        *(lua_getstack(thread, middle - 1, &frame) ? &low : &high) = middle;
    }
    return low;
}

// A coroutine's frame may be older than the file that the user is looking at.
static int todays_line(lua_State *thread, const lua_Debug *frame, bool *is_outdated) {
    int shift = 0;
    // Growing the stack would need memory, which may be what has run out.
    bool has_room = !script_of(thread)->refused_size && lua_checkstack(thread, 3);
    *is_outdated = has_room && loader_is_outdated(thread, frame, &shift);
    return frame->currentline + shift;
}

static void add_frames(lua_State *thread, int level, ScriptError *error) {
    int levels = report_count_levels(thread), first = error->frame_count, skipped = 0;
    lua_Debug frame;
    for (; error->frame_count < SCRIPT_FRAME_LIMIT && level < levels; level++) {
        bool has_enough = error->frame_count - first >= INNER_FRAMES || level > SEARCHED_LEVELS;
        if (has_enough && level < levels - OUTER_LEVELS) {
            skipped = levels - OUTER_LEVELS - level;
            level += skipped;
        }
        if (!lua_getstack(thread, level, &frame) || !is_user_frame(thread, &frame)) continue;
        ScriptFrame *added = &error->frames[error->frame_count++];
        bool is_outdated;
        *added = (ScriptFrame){.line = todays_line(thread, &frame, &is_outdated),
                               .skipped_before = skipped};
        snprintf(added->file, sizeof added->file, "%s", frame.source + 1);
        error->is_in_old_code |= is_outdated;
        report_name_function(&frame, added->function, sizeof added->function);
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
    const char *name;
    for (int i = 1; (name = lua_getlocal(thread, frame, i)); i++, lua_pop(thread, 1))
        if (name[0] != '(') add_local(thread, name, false, error);
    lua_getinfo(thread, "f", frame);
    for (int i = 1; (name = lua_getupvalue(thread, -1, i)); i++, lua_pop(thread, 1))
        if (strcmp(name, "_ENV") != 0 && !lua_isfunction(thread, -1) && !is_hosts_kind(thread, -1))
            add_local(thread, name, true, error);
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
    for (int level = 0; level < SEARCHED_LEVELS && lua_getstack(thread, level, frame); level++) {
        const char *rest = is_user_frame(thread, frame) ? after_position(*message, frame) : NULL;
        if (!rest) continue;
        *message = rest;
        return true;
    }
    return report_find_user_frame(thread, 0, frame);
}

// Gives an error that has no position yet one in `thread`, if the user has a frame there.
static void locate(lua_State *lua, lua_State *thread, ScriptError *error) {
    const char *message = after_engine_positions(error->message);
    lua_Debug frame;
    bool found = find_blamed_frame(thread, &message, &frame);
    message = after_engine_positions(message);
    memmove(error->message, message, strlen(message) + 1);
    if (!found) return;
    bool is_outdated;
    snprintf(error->file, sizeof error->file, "%s", frame.source + 1);
    error->line = todays_line(thread, &frame, &is_outdated);
    add_locals(thread, &frame, error);
    if (error->kind == SCRIPT_ERROR_RUNTIME) report_add_hint(lua, thread, &frame, error);
    size_t used = strlen(error->message);
    if (is_outdated)
        snprintf(
            error->message + used, sizeof error->message - used,
            " (in old code that a reload could not replace: rewind or restart to run today's)");
}

static void begin(ScriptError *error, ScriptErrorKind kind, const char *message) {
    error->kind = kind;
    error->file[0] = '\0';
    error->is_in_old_code = false;
    error->line = error->frame_count = error->local_count = 0;
    snprintf(error->message, sizeof error->message, "%s", message);
}

// Raising an error again may put a position in front of it.
static bool is_raised_again(const Report *report, lua_State *thread, const char *text) {
    if (report->receiver != thread) return false;
    const char *found = strstr(text, report->raised);
    return found && (found == text || (found - text >= 2 && found[-2] == ':'));
}

// The error value is on top of `lua`. Returns whether it is a new one.
static bool capture(lua_State *lua, lua_State *thread) {
    Report *report = &script_of(lua)->report;
    buffer_clear(&report->text);
    if (lua_type(lua, -1) == LUA_TSTRING)
        buffer_printf(&report->text, "%.2000s", lua_tostring(lua, -1));
    else
        script_describe(lua, -1, 2, sizeof report->raised / 2, &report->text);

    bool is_new = !is_raised_again(report, thread, buffer_text(&report->text));
    if (is_new) {
        begin(&report->error, SCRIPT_ERROR_RUNTIME, buffer_text(&report->text));
        snprintf(report->raised, sizeof report->raised, "%s", buffer_text(&report->text));
    }
    if (is_new || !report->has_receiver_frames) {
        add_frames(thread, 0, &report->error);
        if (report->error.line == 0) locate(lua, thread, &report->error);
    }
    report->receiver = lua;
    report->has_receiver_frames = thread == lua;
    return is_new;
}

// An error object may know how to print itself.
static void use_own_text(lua_State *lua) {
    if (!lua_istable(lua, 1) || luaL_getmetafield(lua, 1, "__tostring") == LUA_TNIL) return;
    ScriptError *error = &script_of(lua)->report.error;
    lua_pushvalue(lua, 1);
    if (lua_pcall(lua, 1, 1, 0) == LUA_OK && lua_type(lua, -1) == LUA_TSTRING)
        snprintf(error->message, sizeof error->message, "%s", lua_tostring(lua, -1));
    lua_pop(lua, 1);
}

int report_handler(lua_State *lua) {
    capture(lua, lua);
    use_own_text(lua);
    return 1;
}

void report_coroutine(lua_State *lua, lua_State *coroutine) {
    capture(lua, coroutine);
}

void report_syntax(lua_State *lua, const char *file, int line, const char *message) {
    Report *report = &script_of(lua)->report;
    const char *raised = lua_pushfstring(lua, "%s:%d: %s", file, line, message);
    begin(&report->error, SCRIPT_ERROR_SYNTAX, message);
    snprintf(report->raised, sizeof report->raised, "%s", raised);
    snprintf(report->error.file, sizeof report->error.file, "%s", file);
    report->error.line = line;
    report->receiver = lua;
    report->has_receiver_frames = false;
    lua_error(lua);
    __builtin_unreachable();
}

void report_limit(Script *script, ScriptErrorKind kind, const char *message) {
    ScriptError *error = &script->error;
    begin(error, kind, message);
    Resumer running = {script->watchdog.thread, script->resumers};
    if (!running.thread) return;
    for (const Resumer *each = &running; each; each = each->outer)
        add_frames(each->thread, 0, error);
    for (const Resumer *each = &running; each && error->line == 0; each = each->outer)
        locate(each->thread, each->thread, error);
}

static void format_frames(const ScriptError *error, Buffer *text) {
    for (int i = 0; i < error->frame_count; i++) {
        const ScriptFrame *frame = &error->frames[i];
        if (frame->skipped_before)
            buffer_printf(text, "  ... %d more calls\n", frame->skipped_before);
        buffer_printf(text, "  %s:%d: in %s\n", frame->file, frame->line, frame->function);
    }
}

void script_error_format(const ScriptError *error, Buffer *text) {
    if (error->line > 0)
        buffer_printf(text, "%s:%d: ", error->file, error->line);
    else if (error->file[0])
        buffer_printf(text, "%s: ", error->file);
    buffer_printf(text, "%s\n", error->message);
    format_frames(error, text);
}

void report_push_traceback(lua_State *lua, lua_State *thread, int level) {
    Buffer *text = &script_of(lua)->report.text;
    ScriptError frames;
    begin(&frames, SCRIPT_ERROR_RUNTIME, "");
    add_frames(thread, level, &frames);
    buffer_clear(text);
    buffer_append_text(text, "stack traceback:\n");
    format_frames(&frames, text);
    lua_pushlstring(lua, text->data, text->size - 1);
}

bool script_where(lua_State *lua, char file[SCRIPT_PATH_SIZE], int *line) {
    lua_Debug frame;
    if (!report_find_user_frame(lua, 0, &frame)) return false;
    snprintf(file, SCRIPT_PATH_SIZE, "%s", frame.source + 1);
    *line = frame.currentline;
    return true;
}

void script_raise(lua_State *lua, const char *format, ...) {
    char message[1024];
    va_list arguments;
    va_start(arguments, format);
    vsnprintf(message, sizeof message, format, arguments);
    va_end(arguments);
    luaL_checkstack(lua, 2, NULL);
    lua_Debug frame;
    if (report_find_user_frame(lua, 0, &frame))
        lua_pushfstring(lua, "%s:%d: %s", frame.short_src, frame.currentline, message);
    else
        lua_pushstring(lua, message);
    lua_error(lua);
    __builtin_unreachable();
}
