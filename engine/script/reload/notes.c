// Words the notes, and keeps them in a repeatable order.
#include "script/reload/notes.h"

#include "script/reload/paths.h"

#include <stdlib.h>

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

static bool is_worth_noting(Reload *reload, const Overwrite *change) {
    lua_State *lua = reload->lua;
    int before = change->before;
    int after = change->after;
    bool is_removed = lua_isnil(lua, after);
    if (!reload_has_path(reload, change->node)) return false;

    // The host reports a kind that has lost its name.
    if (is_removed && lua_rawequal(lua, change->live, before) && is_hosts_kind(lua, before))
        return false;
    if (change->loses_state) return true;
    if (!change->is_edit) return false;

    // A new table or function needs no note, and nor does an edited or removed function.
    if (lua_isnil(lua, before) && is_object(lua, after) && !lua_isuserdata(lua, after))
        return false;
    if (lua_isfunction(lua, before) && (lua_isfunction(lua, after) || is_removed)) return false;

    // A metatable, or a key that is an object, has no name to show.
    return !change->key || !(lua_isnil(lua, change->key) || is_object(lua, change->key));
}

// Counts one more change, and returns whether there is room for its note.
static bool take_turn(NoteTally *tally) {
    bool has_room = tally->noted < RELOAD_NOTE_LIMIT;
    if (has_room)
        tally->noted++;
    else
        tally->left_out++;
    return has_room;
}

// Losses have room of their own, so that no number of harmless edits can crowd one out.
static bool has_room_for(Reload *reload, const Overwrite *change) {
    bool fits_among_edits = change->is_edit && reload->edits.noted < RELOAD_NOTE_LIMIT;
    return take_turn(change->loses_state && !fits_among_edits ? &reload->losses : &reload->edits);
}

// An edit is shown from the source's old value, and a reset from the game's.
static void word_change(Reload *reload, const Overwrite *overwrite, ValueChange *change) {
    Buffer *values = &script_of(reload->lua)->text;
    int before = overwrite->is_edit ? overwrite->before : overwrite->live;
    int after = overwrite->after;

    // Both values go in the one buffer, with a NUL between them.
    buffer_clear(values);
    reload_write_value(reload, before, reload_partner_of(reload, before), change->path, values);
    buffer_append(values, "", 1);
    size_t second = values->size;
    reload_write_value(reload, after, reload_node_of(reload, after), change->path, values);
    const char *from = values->data;
    const char *to = values->data + second;

    bool is_metatable = overwrite->key && lua_isnil(reload->lua, overwrite->key);
    bool is_cut_short = !overwrite->key && (strstr(from, "...") || strstr(to, "..."));
    const char *verb = overwrite->is_edit ? "replaced" : "reset";
    char *text = change->text;
    size_t size = sizeof change->text;
    if (is_metatable)
        snprintf(text, size, "the metatable of %s is %s", change->path, verb);
    else if (is_cut_short || strcmp(from, to) == 0)
        snprintf(text, size, "%s is %s", change->path, verb);
    else if (overwrite->is_edit)
        snprintf(text, size, "%s %s -> %s", change->path, from, to);
    else
        snprintf(text, size, "%s is reset from %s to %s", change->path, from, to);
}

void reload_record_change(Reload *reload, const Overwrite *overwrite) {
    lua_State *lua = reload->lua;
    if (!is_worth_noting(reload, overwrite) || !has_room_for(reload, overwrite)) return;

    ValueChange *change = ARRAY_PUSH(reload->changes);
    *change = (ValueChange){
        .node = overwrite->node,
        .is_edit = overwrite->is_edit,
        .is_displaced = !reload_find_live_path(reload, overwrite->node),
    };
    if (overwrite->key && lua_type(lua, overwrite->key) == LUA_TSTRING)
        snprintf(change->name, sizeof change->name, "%s", lua_tostring(lua, overwrite->key));

    Buffer *path = &script_of(lua)->text;
    buffer_resize(path, 0);
    reload_write_path(reload, overwrite->node, overwrite->key, path);
    snprintf(change->path, sizeof change->path, "%s", path->data);
    word_change(reload, overwrite, change);
}

void reload_note_changes(Reload *reload) {
    for (size_t i = 0; i < reload->changes.count; i++) {
        const ValueChange *change = &reload->changes.items[i];
        bool is_held = reload_old(reload, reload_node(reload, change->node)->partner)->is_held;
        if (!change->is_displaced)
            reload_note(reload, SCRIPT_NOTE_VALUE, NULL, 0, "%s", change->text);
        else if (is_held)
            reload_note(reload, SCRIPT_NOTE_VALUE, NULL, 0,
                        "%s, in a table that the game has since put elsewhere", change->text);
        else if (change->is_edit)
            reload_note(reload, SCRIPT_NOTE_RESTART, NULL, 0,
                        "%s is in a table that the game has replaced, so a restart will show the "
                        "edit",
                        change->path);
    }
}

void reload_note_loss(Reload *reload, const char *format, ...) {
    if (!take_turn(&reload->losses)) return;
    ScriptNote note = {.kind = SCRIPT_NOTE_VALUE};

    va_list arguments;
    va_start(arguments, format);
    vsnprintf(note.text, sizeof note.text, format, arguments);
    va_end(arguments);

    add_note(reload, &note);
}

void reload_note_removal(Reload *reload, const char *text) {
    if (take_turn(&reload->edits)) reload_note(reload, SCRIPT_NOTE_VALUE, NULL, 0, "%s", text);
}

void reload_note_overflow(Reload *reload) {
    if (reload->edits.left_out > 0)
        reload_note(reload, SCRIPT_NOTE_VALUE, NULL, 0, "and %zu more values",
                    reload->edits.left_out);
    if (reload->losses.left_out > 0)
        reload_note(reload, SCRIPT_NOTE_VALUE, NULL, 0, "and %zu more live values are lost",
                    reload->losses.left_out);
}

const ScriptNote *script_notes(const Script *script, size_t *count) {
    const Reload *reload = script->reload;
    *count = reload ? reload->notes.count : 0;
    return reload ? reload->notes.items : NULL;
}
