#include "app/system.h"

#include "base/os/clock.h"
#include "base/os/disk.h"

#include <locale.h>
#include <signal.h>
#include <stdlib.h>
#include <sys/random.h>
#include <sys/resource.h>
#include <unistd.h>

enum { SECONDS_TO_END = 10 };

// NOLINTNEXTLINE(cppcoreguidelines-avoid-non-const-global-variables): all that a handler can reach
static volatile sig_atomic_t is_interrupted;

int64_t system_random_seed(void) {
    uint64_t bits;
    if (getentropy(&bits, sizeof bits) != 0) bits = (uint64_t)(clock_now() * 1e9);
    return 1 + (int64_t)(bits % SYSTEM_SEED_LIMIT);
}

bool system_save_folder(Buffer *folder) {
    const char *data = getenv("XDG_DATA_HOME");
    const char *home = getenv("HOME");
    // The XDG specification has a relative path ignored.
    if (data && data[0] == '/')
        buffer_printf(folder, "%s/orrery", data);
    else if (home && *home)
        buffer_printf(folder, "%s/.local/share/orrery", home);
    return folder->size > 0;
}

size_t system_peak_memory(void) {
    struct rusage usage;
    return getrusage(RUSAGE_SELF, &usage) == 0 ? (size_t)usage.ru_maxrss * 1024 : 0;
}

// Beside the game, or at home if the game lies where its player may not write.
bool system_give_file(const char *name, const Buffer *contents, Buffer *place, Failure *failure) {
    Buffer path = {0};
    const char *home = getenv("HOME");
    disk_beside_executable(name, &path);
    bool is_written = disk_write_atomically(path.data, contents->data, contents->size, failure);
    if (!is_written && home && *home) {
        buffer_clear(&path);
        buffer_printf(&path, "%s/%s", home, name);
        is_written = disk_write_atomically(path.data, contents->data, contents->size, failure);
    }
    if (is_written) buffer_append_text(place, path.data);
    buffer_free(&path);
    return is_written;
}

void system_ignore_locale(void) {
    uselocale(newlocale(LC_ALL_MASK, "C", (locale_t)0));
}

static void on_interrupt(int number) {
    (void)number;
    if (!is_interrupted) alarm(SECONDS_TO_END);
    is_interrupted = 1;
}

void system_catch_interrupts(void) {
    struct sigaction action = {.sa_handler = on_interrupt, .sa_flags = SA_RESTART};
    sigaction(SIGINT, &action, NULL);
    sigaction(SIGTERM, &action, NULL);
    // Past a limit on file size, a write should fail as it does on a full disk.
    (void)signal(SIGXFSZ, SIG_IGN);
}

bool system_is_interrupted(void) {
    return is_interrupted;
}
