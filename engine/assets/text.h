// Text files, however their editor saved them, and JSON.
#pragma once

#include "assets/blob.h"
#include "base/failure.h"

struct json_t;

// Of a JSON or XML file. Its tree takes many times the room.
#define TEXT_DOCUMENT_LIMIT ((size_t)32 << 20)

// Whether the file is UTF-8.
bool text_check(const Blob *blob, Failure *failure);
// Replaces `text` with such a file's: there is no byte order mark, and lines end in "\n".
void text_copy(const Blob *blob, Buffer *text);
// Both, for a file that is to be parsed.
bool text_copy_document(const Blob *blob, Buffer *text, Failure *failure);

// A Jansson value, which the caller releases. The failure has the file, the line and the column.
struct json_t *text_parse_json(const Blob *blob, Failure *failure);
