// The program's own messages, on stderr.
#pragma once

#include "base/buffer.h"

#define PROGRAM_PREFIX "orrery: "

// Returns `status`, for `return report(STATUS_FAILED, ...)`.
int report(int status, const char *format, ...) PRINTF_LIKE(2, 3);
