// How a module tells its caller what went wrong, in words fit to show a user.
#pragma once

#include "base/buffer.h"

typedef struct Failure {
    char message[512];
} Failure;

// Returns false, for `return failure_set(failure, ...)`.
bool failure_set(Failure *failure, const char *format, ...) PRINTF_LIKE(2, 3);
