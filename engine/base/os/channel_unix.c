// The standard streams on Linux and macOS.
#include "base/os/channel.h"

#include <errno.h>
#include <poll.h>
#include <signal.h>
#include <unistd.h>

enum { CHUNK_SIZE = 64 << 10 };

bool channel_receive(Buffer *received, double seconds) {
    struct pollfd input = {.fd = STDIN_FILENO, .events = POLLIN};
    if (poll(&input, 1, seconds > 0 ? (int)(seconds * 1000) : 0) <= 0) return true;

    size_t size = received->size;
    ssize_t count = read(STDIN_FILENO, buffer_extend(received, CHUNK_SIZE), CHUNK_SIZE);
    bool is_open = count > 0 || (count < 0 && (errno == EINTR || errno == EAGAIN));
    buffer_resize(received, size + (count > 0 ? (size_t)count : 0));
    return is_open;
}

bool channel_send(const char *data, size_t size) {
    (void)signal(SIGPIPE, SIG_IGN);
    for (size_t sent = 0; sent < size;) {
        ssize_t count = write(STDOUT_FILENO, data + sent, size - sent);
        if (count >= 0)
            sent += (size_t)count;
        else if (errno == EAGAIN)
            poll(&(struct pollfd){.fd = STDOUT_FILENO, .events = POLLOUT}, 1, -1);
        else if (errno != EINTR)
            return false;
    }
    return true;
}
