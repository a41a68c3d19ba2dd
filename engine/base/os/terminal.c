// The same on every system.
#include "base/os/terminal.h"

#include <errno.h>
#include <stdio.h>
#include <unistd.h>

void terminal_report(const char *format, ...) {
    Buffer text = {0};
    va_list arguments;
    va_start(arguments, format);
    buffer_vprintf(&text, format, arguments);
    va_end(arguments);

    for (size_t sent = 0; sent < text.size;) {
        ssize_t count = write(fileno(stderr), text.data + sent, text.size - sent);
        if (count < 0 && errno == EINTR) continue;
        if (count <= 0) break;
        sent += (size_t)count;
    }
    buffer_free(&text);
}
