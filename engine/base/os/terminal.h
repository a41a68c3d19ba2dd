// Messages to whoever started the program.
#pragma once

#include "base/buffer.h"

// As fprintf to stderr, but in one piece. Other output cannot split it, and a Windows console,
// which the C library feeds a byte at a time, gets each UTF-8 character whole.
void terminal_report(const char *format, ...) PRINTF_LIKE(1, 2);
