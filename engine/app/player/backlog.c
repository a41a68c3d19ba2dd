// Until backlog_deliver, the listener is all zero, and what the game says is kept.
#include "app/player/backlog.h"

#include <stdlib.h>

static void on_print(void *context, const char *text, size_t size) {
    Backlog *backlog = context;
    if (backlog->listener.print)
        backlog->listener.print(backlog->listener.context, text, size);
    else if (!backlog->listener.context)
        buffer_append(&backlog->printed, text, size);
}

static void on_note(void *context, NoteKind kind, const char *text) {
    Backlog *backlog = context;
    if (backlog->listener.note)
        backlog->listener.note(backlog->listener.context, kind, text);
    else if (!backlog->listener.context)
        *ARRAY_PUSH(backlog->notes) = (Note){.kind = kind, .text = memory_copy_text(text)};
}

static void on_error(void *context, const ScriptError *error) {
    const Backlog *backlog = context;
    if (backlog->listener.error) backlog->listener.error(backlog->listener.context, error);
}

TimelineListener backlog_listener(Backlog *backlog) {
    return (TimelineListener){
        .context = backlog, .print = on_print, .note = on_note, .error = on_error};
}

void backlog_deliver(Backlog *backlog, TimelineListener listener) {
    if (listener.print && backlog->printed.size > 0)
        listener.print(listener.context, backlog->printed.data, backlog->printed.size);
    for (size_t i = 0; i < backlog->notes.count; i++) {
        const Note *note = &backlog->notes.items[i];
        if (listener.note) listener.note(listener.context, note->kind, note->text);
        free(note->text);
    }

    buffer_free(&backlog->printed);
    free(backlog->notes.items);
    *backlog = (Backlog){.listener = listener};
}
