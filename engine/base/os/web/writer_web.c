// The writer without a thread: each post is written at once.
#include "base/os/writer.h"

#include <stdlib.h>

struct Writer {
    WriteFunction *write;
    ARRAY(WriteResult) results;
    size_t taken;
};

Writer *writer_create(WriteFunction *write, double rest_seconds) {
    (void)rest_seconds;
    Writer *writer = memory_zeroed(sizeof *writer);
    writer->write = write;
    return writer;
}

void writer_destroy(Writer *writer) {
    if (writer) free(writer->results.items);
    free(writer);
}

void writer_post(Writer *writer, const char *path, Buffer *data) {
    WriteResult *result = ARRAY_PUSH(writer->results);
    result->is_written = writer->write(path, data, &result->failure);
    buffer_free(data);
}

void writer_finish(Writer *writer) {
    (void)writer;
}

bool writer_take_result(Writer *writer, WriteResult *result) {
    if (writer->taken == writer->results.count) return false;
    *result = writer->results.items[writer->taken++];
    if (writer->taken == writer->results.count) writer->taken = writer->results.count = 0;
    return true;
}
