// Failures, on stderr, and in a message box if nobody can see that.
#include "app/cli/report.h"

#include "base/os/process.h"
#include "base/os/terminal.h"

int report(int status, const char *format, ...) {
    Buffer text = {0};
    va_list arguments;
    va_start(arguments, format);
    buffer_vprintf(&text, format, arguments);
    va_end(arguments);

    terminal_report(PROGRAM_PREFIX "%s\n", buffer_text(&text));
    if (status != 0) process_alert(buffer_text(&text));
    buffer_free(&text);
    return status;
}
