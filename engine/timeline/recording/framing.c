#include "timeline/recording/framing.h"

#include "base/bytes.h"
#include "base/hash.h"

#include <string.h>

// The head has a check of its own, so that a damaged size is not taken for a file cut short.
enum { SIZE_BYTES = 4, TYPE_BYTES = 2, HEAD_CHECK_BYTES = 2 };

void record_put_integer(Buffer *out, uint64_t value, size_t size) {
    bytes_store(buffer_extend(out, size), value, size);
}

void record_put_number(Buffer *out, double value) {
    uint64_t bits;
    memcpy(&bits, &value, sizeof bits);
    record_put_integer(out, bits, sizeof bits);
}

void record_put_bytes(Buffer *out, const char *data, size_t size) {
    record_put_integer(out, size, SIZE_BYTES);
    buffer_append(out, data, size);
}

void record_put_text(Buffer *out, const char *text) {
    record_put_bytes(out, text ? text : "", text ? strlen(text) : 0);
}

size_t record_begin(Buffer *out, RecordType type) {
    size_t start = out->size;
    record_put_integer(out, 0, SIZE_BYTES);
    record_put_integer(out, type, TYPE_BYTES);
    record_put_integer(out, 0, HEAD_CHECK_BYTES);
    return start;
}

void record_end(Buffer *out, size_t start) {
    char *head = out->data + start;
    bytes_store(head, out->size - start - RECORD_HEAD_SIZE, SIZE_BYTES);
    bytes_store(head + SIZE_BYTES + TYPE_BYTES, hash_of(head, SIZE_BYTES + TYPE_BYTES),
                HEAD_CHECK_BYTES);
    record_put_integer(out, hash_of(head, out->size - start), RECORD_CHECKSUM_SIZE);
}

static const char *take(Fields *fields, size_t size) {
    if (fields->is_bad || size > (size_t)(fields->end - fields->next)) {
        fields->is_bad = true;
        return NULL;
    }
    fields->next += size;
    return fields->next - size;
}

uint64_t record_get_integer(Fields *fields, size_t size) {
    const char *bytes = take(fields, size);
    return bytes ? bytes_load(bytes, size) : 0;
}

double record_get_number(Fields *fields) {
    uint64_t bits = record_get_integer(fields, sizeof bits);
    double value;
    memcpy(&value, &bits, sizeof value);
    return value;
}

const char *record_get_bytes(Fields *fields, size_t *size) {
    *size = (size_t)record_get_integer(fields, SIZE_BYTES);
    const char *bytes = take(fields, *size);
    if (!bytes) *size = 0;
    return bytes ? bytes : "";
}

const char *record_get_text(Fields *fields, Buffer *text) {
    size_t size;
    const char *bytes = record_get_bytes(fields, &size);
    if (memchr(bytes, '\0', size)) fields->is_bad = true;

    buffer_clear(text);
    buffer_append(text, bytes, size);
    return buffer_text(text);
}

RecordStatus record_take(Fields *file, unsigned *type, Fields *fields) {
    Fields rest = *file;
    size_t size = (size_t)record_get_integer(&rest, SIZE_BYTES);
    *type = (unsigned)record_get_integer(&rest, TYPE_BYTES);
    uint64_t head_check = record_get_integer(&rest, HEAD_CHECK_BYTES);
    if (rest.is_bad) return RECORD_CUT_SHORT;
    if (head_check != (uint16_t)hash_of(file->next, SIZE_BYTES + TYPE_BYTES)) return RECORD_DAMAGED;

    const char *payload = take(&rest, size);
    uint64_t checksum = record_get_integer(&rest, RECORD_CHECKSUM_SIZE);
    if (rest.is_bad) return RECORD_CUT_SHORT;
    if (checksum != (uint32_t)hash_of(file->next, RECORD_HEAD_SIZE + size)) return RECORD_DAMAGED;

    *fields = (Fields){.next = payload, .end = payload + size};
    *file = rest;
    return RECORD_WHOLE;
}
