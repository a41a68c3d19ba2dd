// The standard input and output as a connection to another program. For desktops only.
#pragma once

#include "base/buffer.h"

// Waits at most `seconds` for input, and appends what has come. False once the input has ended.
bool channel_receive(Buffer *received, double seconds);
// False if nobody is reading any more.
bool channel_send(const char *data, size_t size);
