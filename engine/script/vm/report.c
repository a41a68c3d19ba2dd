// The half of error reporting that raises errors and follows them out. hints/ explains them.
#include "script/vm/report.h"

#include "script/vm/frame.h"
#include "script/vm/state.h"

#include <string.h>

static void begin(ScriptError *error, ScriptErrorKind kind, const char *message) {
    error->kind = kind;
    error->file[0] = '\0';
    error->is_in_old_code = false;
    error->line = 0;
    error->frame_count = 0;
    error->local_count = 0;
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
        report->explainer->describe(lua, -1, 2, sizeof report->raised / 2, &report->text);

    bool is_new = !is_raised_again(report, thread, buffer_text(&report->text));
    if (is_new) {
        begin(&report->error, SCRIPT_ERROR_RUNTIME, buffer_text(&report->text));
        snprintf(report->raised, sizeof report->raised, "%s", buffer_text(&report->text));
    }
    if (is_new || !report->has_receiver_frames) {
        report->explainer->add_frames(thread, 0, &report->error);
        if (report->error.line == 0) report->explainer->locate(lua, thread, &report->error);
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

    // The handler will know it again, and add the frames that loaded the file.
    report->receiver = lua;
    report->has_receiver_frames = false;
    lua_error(lua);
    __builtin_unreachable();
}

void report_limit(Script *script, ScriptErrorKind kind, const char *message) {
    ScriptError *error = &script->error;
    begin(error, kind, message);
    if (!script->watchdog.thread) return;

    // The running coroutine comes first, and then each thread that waits for the one before.
    const ReportExplainer *explainer = script->report.explainer;
    Resumer running = {.thread = script->watchdog.thread, .outer = script->resumers};
    for (const Resumer *each = &running; each; each = each->outer)
        explainer->add_frames(each->thread, 0, error);
    for (const Resumer *each = &running; each && error->line == 0; each = each->outer)
        explainer->locate(each->thread, each->thread, error);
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
    script_of(lua)->report.explainer->add_frames(thread, level, &frames);

    buffer_clear(text);
    buffer_append_text(text, "stack traceback:\n");
    format_frames(&frames, text);
    lua_pushlstring(lua, text->data, text->size - 1);
}

void script_raise(lua_State *lua, const char *format, ...) {
    char message[1024];
    va_list arguments;
    va_start(arguments, format);
    vsnprintf(message, sizeof message, format, arguments);
    va_end(arguments);

    luaL_checkstack(lua, 2, NULL);
    lua_Debug frame;
    if (frame_find_users(lua, 0, &frame))
        lua_pushfstring(lua, "%s:%d: %s", frame.short_src, frame.currentline, message);
    else
        lua_pushstring(lua, message);
    lua_error(lua);
    __builtin_unreachable();
}
