#include "app/backlog.h"

#include <stdlib.h>

static void on_print(void *context, const char *text, size_t size) {
    Backlog *backlog = context;
    if (backlog->hearer.print)
        backlog->hearer.print(backlog->hearer.context, text, size);
    else if (!backlog->hearer.context)
        buffer_append(&backlog->printed, text, size);
}

static void on_note(void *context, NoteKind kind, const char *text) {
    Backlog *backlog = context;
    if (backlog->hearer.note)
        backlog->hearer.note(backlog->hearer.context, kind, text);
    else if (!backlog->hearer.context)
        *ARRAY_PUSH(backlog->notes) = (Note){kind, memory_copy_text(text)};
}

static void on_error(void *context, const ScriptError *error) {
    const Backlog *backlog = context;
    if (backlog->hearer.error) backlog->hearer.error(backlog->hearer.context, error);
}

TimelineListener backlog_listener(Backlog *backlog) {
    return (TimelineListener){backlog, on_print, on_note, on_error};
}

void backlog_deliver(Backlog *backlog, TimelineListener hearer) {
    if (hearer.print && backlog->printed.size > 0)
        hearer.print(hearer.context, backlog->printed.data, backlog->printed.size);
    for (size_t i = 0; i < backlog->notes.count; i++) {
        const Note *note = &backlog->notes.items[i];
        if (hearer.note) hearer.note(hearer.context, note->kind, note->text);
        free(note->text);
    }
    buffer_free(&backlog->printed);
    free(backlog->notes.items);
    *backlog = (Backlog){.hearer = hearer};
}
