// Words the notes, and keeps them in a repeatable order.
#include "script/reload/notes.h"

#include "script/inspect.h"
#include "script/lexer.h"

#include <stdlib.h>

enum { SHOWN_VALUE_SIZE = 40, SHOWN_KEY_SIZE = 24, PATH_DEPTH_LIMIT = 6 };

static int compare_notes(const void *first, const void *second) {
    const ScriptNote *a = first;
    const ScriptNote *b = second;
    if (a->kind != b->kind) return (int)a->kind - (int)b->kind;
    int order = strcmp(a->file, b->file);
    if (order == 0) order = a->line - b->line;
    return order ? order : strcmp(a->text, b->text);
}

// Values come in a repeatable order, and stay in it. The others are found in any order, so they are
// kept sorted.
static void add_note(Reload *reload, const ScriptNote *note) {
    size_t at = 0;
    size_t of_its_kind = 0;
    for (size_t i = 0; i < reload->notes.count; i++) {
        const ScriptNote *other = &reload->notes.items[i];
        int order = compare_notes(other, note);
        if (order == 0) return;
        if (other->kind == note->kind) of_its_kind++;
        if (order < 0 || other->kind == SCRIPT_NOTE_VALUE) at = i + 1;
    }

    (void)ARRAY_PUSH(reload->notes);
    ScriptNote *notes = reload->notes.items;
    size_t count = reload->notes.count;
    memmove(notes + at + 1, notes + at, (count - 1 - at) * sizeof *notes);
    notes[at] = *note;
    if (note->kind == SCRIPT_NOTE_VALUE || of_its_kind < RELOAD_NOTE_LIMIT) return;

    // That is one too many, so drop the last of its kind.
    while (at + 1 < count && notes[at + 1].kind == note->kind) at++;
    memmove(notes + at, notes + at + 1, (count - 1 - at) * sizeof *notes);
    reload->notes.count--;
}

void reload_note(Reload *reload, ScriptNoteKind kind, const char *file, int line,
                 const char *format, ...) {
    ScriptNote note = {.kind = kind, .line = line};
    snprintf(note.file, sizeof note.file, "%s", file ? file : "");

    va_list arguments;
    va_start(arguments, format);
    vsnprintf(note.text, sizeof note.text, format, arguments);
    va_end(arguments);

    add_note(reload, &note);
}

static bool is_worth_noting(Reload *reload, uint32_t node, int key, int before, int after) {
    lua_State *lua = reload->lua;

    // A new table or function needs no note, and nor does an edited or removed function.
    bool is_removed = lua_isnil(lua, after);
    if (lua_isnil(lua, before) && is_object(lua, after) && !lua_isuserdata(lua, after))
        return false;
    if (lua_isfunction(lua, before) && (lua_isfunction(lua, after) || is_removed)) return false;

    // The host reports a kind that has lost its name. A key that is an object has no name to show.
    if (is_hosts_kind(lua, before) && is_removed) return false;
    if (key && is_object(lua, key)) return false;
    if (reload_node(reload, node)->parent || reload_node(reload, node)->is_code) return true;

    // Of the root tables, only the globals are the user's own.
    lua_rawgeti(lua, reload->keys, node);
    bool is_global = strcmp(lua_tostring(lua, -1), "globals") == 0;
    lua_pop(lua, 1);
    return is_global;
}

static void write_key(Reload *reload, uint32_t node, int key, int depth, Buffer *text);

// Appends how the source would write a node: `config.player`. `depth` keys are to follow it.
static void write_node(Reload *reload, uint32_t node, int depth, Buffer *text) {
    if (depth == PATH_DEPTH_LIMIT) {
        buffer_append_text(text, "..");
        return;
    }

    lua_rawgeti(reload->lua, reload->keys, node);
    write_key(reload, reload_node(reload, node)->parent, lua_gettop(reload->lua), depth + 1, text);
    lua_pop(reload->lua, 1);
}

// The same for a node's key at a stack index: `config.player.speed`.
static void write_key(Reload *reload, uint32_t node, int key, int depth, Buffer *text) {
    lua_State *lua = reload->lua;
    const char *name = lua_type(lua, key) == LUA_TSTRING ? lua_tostring(lua, key) : NULL;

    // The keys of a root or a closure are variables, where a path starts.
    bool is_variable = !reload_node(reload, node)->parent || reload_node(reload, node)->is_code;
    if (!is_variable) write_node(reload, node, depth, text);

    // A class library's `__index` and the like are no part of the name that the user wrote.
    if (!is_variable && depth > 0 && name && strncmp(name, "__", 2) == 0) return;

    if (name && (is_variable || lexer_is_name(name, lua_rawlen(lua, key)))) {
        buffer_printf(text, "%s%.60s", is_variable ? "" : ".", name);
    } else if (!lua_isnil(lua, key)) {
        buffer_append_text(text, "[");
        script_describe(lua, key, 0, SHOWN_KEY_SIZE, text);
        buffer_append_text(text, "]");
    }
}

// Appends the path of a node's key at `key`, or with 0 that of the node.
static void write_path(Reload *reload, uint32_t node, int key, Buffer *text) {
    luaL_checkstack(reload->lua, PATH_DEPTH_LIMIT + 1, NULL);
    if (key)
        write_key(reload, node, key, 0, text);
    else
        write_node(reload, node, 0, text);
}

// Appends the second path by which a node was reached, if there is one.
static void write_second_path(Reload *reload, uint32_t node, Buffer *text) {
    uint32_t parent = reload_node(reload, node)->second_parent;
    if (!parent) return;
    lua_rawgeti(reload->lua, reload->keys, -(lua_Integer)node);
    write_path(reload, parent, lua_gettop(reload->lua), text);
    lua_pop(reload->lua, 1);
}

// Keeps the text from `start` on if it is a name other than `path`, and removes it if not.
static bool keep_if_other(Buffer *text, size_t start, const char *path) {
    if (text->size > start && strcmp(text->data + start, path) != 0) return true;
    buffer_resize(text, start);
    return false;
}

// Appends the value that is or was at `path`. A table that has a name elsewhere is shown by it.
static void write_value(Reload *reload, int index, uint32_t node, const char *path, Buffer *text) {
    size_t start = text->size;
    if (node && lua_istable(reload->lua, index)) {
        write_path(reload, node, 0, text);
        if (keep_if_other(text, start, path)) return;
        write_second_path(reload, node, text);
        if (keep_if_other(text, start, path)) return;
    }
    script_describe(reload->lua, index, 1, SHOWN_VALUE_SIZE, text);
}

void reload_note_change(Reload *reload, uint32_t node, int key, int before, int after) {
    lua_State *lua = reload->lua;
    if (!is_worth_noting(reload, node, key, before, after)) return;
    reload->change_count++;
    if (reload->change_count > RELOAD_NOTE_LIMIT) return;

    // Keep the edit for restart.c.
    Buffer *text = &script_of(lua)->text;
    buffer_resize(text, 0);
    write_path(reload, node, key, text);
    ValueEdit *change = ARRAY_PUSH(reload->changes);
    *change = (ValueEdit){.node = node};
    snprintf(change->path, sizeof change->path, "%s", text->data);
    if (key && lua_type(lua, key) == LUA_TSTRING)
        snprintf(change->name, sizeof change->name, "%s", lua_tostring(lua, key));

    // Both values go in the one buffer, with a NUL between them.
    buffer_clear(text);
    write_value(reload, before, reload_partner_of(reload, before), change->path, text);
    buffer_append(text, "", 1);
    size_t second = text->size;
    write_value(reload, after, reload_node_of(reload, after), change->path, text);
    const char *from = text->data;
    const char *to = text->data + second;

    bool is_cut_short = !key && (strstr(from, "...") || strstr(to, "..."));
    if (is_cut_short || strcmp(from, to) == 0)
        reload_note(reload, SCRIPT_NOTE_VALUE, NULL, 0, "%s is replaced", change->path);
    else
        reload_note(reload, SCRIPT_NOTE_VALUE, NULL, 0, "%s %s -> %s", change->path, from, to);
}

void reload_note_loss(Reload *reload, const char *variable) {
    reload->change_count++;
    if (reload->change_count <= RELOAD_NOTE_LIMIT)
        reload_note(reload, SCRIPT_NOTE_VALUE, NULL, 0, "%s is gone", variable);
}

void reload_note_overflow(Reload *reload) {
    if (reload->change_count > RELOAD_NOTE_LIMIT)
        reload_note(reload, SCRIPT_NOTE_VALUE, NULL, 0, "and %zu more values",
                    reload->change_count - RELOAD_NOTE_LIMIT);
}

const ScriptNote *script_notes(const Script *script, size_t *count) {
    const Reload *reload = script->reload;
    *count = reload ? reload->notes.count : 0;
    return reload ? reload->notes.items : NULL;
}
