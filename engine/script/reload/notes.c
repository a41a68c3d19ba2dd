// What a reload tells the user.
#include "script/inspect.h"
#include "script/reload/reload.h"

#include <stdlib.h>

enum { SHOWN_VALUE_SIZE = 40 };

static int compare_notes(const void *first, const void *second) {
    const ScriptNote *a = first, *b = second;
    if (a->kind != b->kind) return (int)a->kind - (int)b->kind;
    int order = strcmp(a->file, b->file);
    if (order == 0) order = a->line - b->line;
    return order ? order : strcmp(a->text, b->text);
}

// Values come in a repeatable order, and stay in it. The others are found in any order.
static void add_note(Reload *reload, const ScriptNote *note) {
    size_t at = 0, of_its_kind = 0;
    for (size_t i = 0; i < reload->notes.count; i++) {
        const ScriptNote *other = &reload->notes.items[i];
        int order = compare_notes(other, note);
        if (order == 0) return;
        of_its_kind += other->kind == note->kind;
        if (order < 0 || other->kind == SCRIPT_NOTE_VALUE) at = i + 1;
    }
    (void)ARRAY_PUSH(reload->notes);
    ScriptNote *notes = reload->notes.items;
    size_t count = reload->notes.count;
    memmove(notes + at + 1, notes + at, (count - 1 - at) * sizeof *notes);
    notes[at] = *note;
    if (note->kind == SCRIPT_NOTE_VALUE || of_its_kind < RELOAD_NOTE_LIMIT) return;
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

// Code speaks for itself, and so does a table that has only just been written. The host
// speaks for a kind that has lost its name.
static bool is_worth_noting(Reload *reload, uint32_t node, int key, int before, int after) {
    lua_State *lua = reload->lua;
    if (lua_isnil(lua, before) && lua_type(lua, after) >= LUA_TTABLE && !lua_isuserdata(lua, after))
        return false;
    if (lua_isfunction(lua, before) && (lua_isfunction(lua, after) || lua_isnil(lua, after)))
        return false;
    if (is_hosts_kind(lua, before) && lua_isnil(lua, after)) return false;
    if (key && lua_type(lua, key) >= LUA_TTABLE) return false;
    if (reload_node(reload, node)->parent || reload_node(reload, node)->is_code) return true;
    lua_rawgeti(lua, reload->keys, node);
    bool is_global = strcmp(lua_tostring(lua, -1), "globals") == 0;
    lua_pop(lua, 1);
    return is_global;
}

// A table that has a name elsewhere is shown by it.
static void write_value(Reload *reload, int index, uint32_t node, const char *path, Buffer *text) {
    size_t start = text->size;
    for (int way = 0; way < 2 && node && lua_istable(reload->lua, index); way++) {
        way ? reload_write_second_path(reload, node, text)
            : reload_write_path(reload, node, 0, text);
        if (text->size > start && strcmp(text->data + start, path) != 0) return;
        buffer_resize(text, start);
    }
    script_describe(reload->lua, index, 1, SHOWN_VALUE_SIZE, text);
}

void reload_note_change(Reload *reload, uint32_t node, int key, int before, int after) {
    lua_State *lua = reload->lua;
    if (!is_worth_noting(reload, node, key, before, after) ||
        reload->change_count++ >= RELOAD_NOTE_LIMIT)
        return;
    Buffer *text = &script_of(lua)->text;
    buffer_resize(text, 0);
    reload_write_path(reload, node, key, text);
    Change *change = ARRAY_PUSH(reload->changes);
    *change = (Change){.node = node};
    snprintf(change->path, sizeof change->path, "%s", text->data);
    if (key && lua_type(lua, key) == LUA_TSTRING)
        snprintf(change->name, sizeof change->name, "%s", lua_tostring(lua, key));

    buffer_clear(text);
    write_value(reload, before, reload_partner_of(reload, before), change->path, text);
    size_t second = text->size + 1;
    buffer_append(text, "", 1);
    write_value(reload, after, reload_node_of(reload, after), change->path, text);
    bool is_cut_short = !key && (strstr(text->data, "...") || strstr(text->data + second, "..."));
    if (is_cut_short || strcmp(text->data, text->data + second) == 0)
        reload_note(reload, SCRIPT_NOTE_VALUE, NULL, 0, "%s is replaced", change->path);
    else
        reload_note(reload, SCRIPT_NOTE_VALUE, NULL, 0, "%s %s -> %s", change->path, text->data,
                    text->data + second);
}

void reload_note_loss(Reload *reload, const char *variable) {
    if (reload->change_count++ < RELOAD_NOTE_LIMIT)
        reload_note(reload, SCRIPT_NOTE_VALUE, NULL, 0, "%s is gone", variable);
}

void reload_finish_notes(Reload *reload) {
    if (reload->change_count > RELOAD_NOTE_LIMIT)
        reload_note(reload, SCRIPT_NOTE_VALUE, NULL, 0, "and %zu more values",
                    reload->change_count - RELOAD_NOTE_LIMIT);
    reload_note_restarts(reload);
}

const ScriptNote *script_notes(const Script *script, size_t *count) {
    const Reload *reload = script->reload;
    *count = reload ? reload->notes.count : 0;
    return reload ? reload->notes.items : NULL;
}
