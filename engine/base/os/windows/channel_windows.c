// The standard streams on Windows, where nothing can wait for a pipe with a time limit, so it is
// polled. A thread that waited in ReadFile would hold the pipe's lock, and any library that looks
// at the standard input as it loads, as graphics drivers do, would hang.
#include "base/os/channel.h"

#include "base/os/clock.h"

#include <windows.h>

enum { CHUNK_SIZE = 64 << 10 };
#define POLL_SECONDS 0.002

// The question fails for a file and for a closed pipe, neither of which keeps a reader waiting.
static bool is_empty_pipe(HANDLE input) {
    DWORD waiting = 0;
    return PeekNamedPipe(input, NULL, 0, NULL, &waiting, NULL) && waiting == 0;
}

bool channel_receive(Buffer *received, double seconds) {
    HANDLE input = GetStdHandle(STD_INPUT_HANDLE);
    for (double end = clock_now() + seconds; is_empty_pipe(input); clock_sleep(POLL_SECONDS))
        if (clock_now() >= end) return true;

    size_t size = received->size;
    DWORD count = 0;
    ReadFile(input, buffer_extend(received, CHUNK_SIZE), CHUNK_SIZE, &count, NULL);
    buffer_resize(received, size + count);
    return count > 0;
}

bool channel_send(const char *data, size_t size) {
    HANDLE output = GetStdHandle(STD_OUTPUT_HANDLE);
    for (DWORD count = 0; size > 0; data += count, size -= count)
        if (!WriteFile(output, data, size < CHUNK_SIZE ? (DWORD)size : CHUNK_SIZE, &count, NULL))
            return false;
    return true;
}
