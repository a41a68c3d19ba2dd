#include "assets/text.h"

#include "base/utf8.h"

#include <jansson.h>

bool text_check(const Blob *blob, Failure *failure) {
    if (blob_starts_with(blob, "\xFF\xFE") || blob_starts_with(blob, "\xFE\xFF") ||
        memchr(blob->data, '\0', blob->size))
        return failure_set(failure, "%s is UTF-16 or not text; save it as UTF-8", blob->path);
    if (utf8_find_invalid(blob->data, blob->size))
        return failure_set(failure, "%s is in another encoding; save it as UTF-8", blob->path);
    return true;
}

void text_copy(const Blob *blob, Buffer *text) {
    buffer_clear(text);
    for (const char *at = blob->data + (blob_starts_with(blob, "\xEF\xBB\xBF") ? 3 : 0); *at;) {
        size_t length = strcspn(at, "\r");
        buffer_append(text, at, length);
        at += length;
        if (*at == '\r' && *++at != '\n') buffer_append_text(text, "\n");
    }
}

bool text_copy_document(const Blob *blob, Buffer *text, Failure *failure) {
    if (blob->size == 0) return failure_set(failure, "%s is empty", blob->path);
    if (blob->size > TEXT_DOCUMENT_LIMIT)
        return failure_set(failure, "%s is larger than the %zu MB that a JSON or XML file may be",
                           blob->path, TEXT_DOCUMENT_LIMIT >> 20);
    if (!text_check(blob, failure)) return false;

    text_copy(blob, text);
    return true;
}

// Names what people type into JSON that it does not allow. The parser stopped just before `end`.
static const char *json_hint(const char *text, size_t end) {
    if (end == 0) return "";
    if (text[end - 1] == '/' || text[end - 1] == '#') return "; JSON has no comments";
    if (text[end - 1] == '\'') return "; text goes in double quotes";
    if (text[end - 1] != '}' && text[end - 1] != ']') return "";

    do end--;
    while (end > 0 && strchr(" \t\n", text[end - 1]));
    return end > 0 && text[end - 1] == ',' ? "; remove the comma after the last item" : "";
}

json_t *text_parse_json(const Blob *blob, Failure *failure) {
    Buffer text = {0};
    if (!text_copy_document(blob, &text, failure)) return NULL;

    json_error_t error;
    json_t *value =
        json_loadb(buffer_text(&text), text.size, JSON_DECODE_ANY | JSON_ALLOW_NUL, &error);
    if (!value)
        failure_set(failure, "%s:%d:%d: not valid JSON: %s%s", blob->path, error.line, error.column,
                    error.text, json_hint(buffer_text(&text), (size_t)error.position));
    buffer_free(&text);
    return value;
}
