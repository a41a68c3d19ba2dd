// Writes files in the background, in the order that they were posted, so that nothing waits for
// the disk. On the web, which has no threads and no slow disk, each is written at once.
//
// One thread makes all the calls on a Writer.
#pragma once

#include "base/failure.h"

typedef struct Writer Writer;
// It runs on the writer's thread.
typedef bool WriteFunction(const char *path, const Buffer *data, Failure *failure);

typedef struct WriteResult {
    bool is_written;
    Failure failure;
} WriteResult;

// After each round of writing it rests for so long, while posts to one path replace each other.
Writer *writer_create(WriteFunction *write, double rest_seconds);
// Writes what is left first. NULL is allowed.
void writer_destroy(Writer *writer);

// Takes over `data`, and leaves it empty. If data for the same path is still waiting, this takes
// its place, and the two have one result. It waits only if a great deal is waiting already.
void writer_post(Writer *writer, const char *path, Buffer *data);
// Returns once all that was posted has its result.
void writer_finish(Writer *writer);
// Takes the oldest result, if there is one.
bool writer_take_result(Writer *writer, WriteResult *result);
