// Formats a failure's message, and leaves errno as it was.
#include "base/failure.h"

#include <errno.h>
#include <stdio.h>

bool failure_set(Failure *failure, const char *format, ...) {
    int cause = errno;
    va_list arguments;
    va_start(arguments, format);
    vsnprintf(failure->message, sizeof failure->message, format, arguments);
    va_end(arguments);
    errno = cause;
    return false;
}
