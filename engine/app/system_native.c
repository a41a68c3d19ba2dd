#include "app/system.h"

#include "base/clock.h"

#include <signal.h>
#include <stdlib.h>
#include <sys/random.h>
#include <sys/resource.h>

enum { SEED_LIMIT = 999999 };

// NOLINTNEXTLINE(cppcoreguidelines-avoid-non-const-global-variables): all that a handler can reach
static volatile sig_atomic_t is_interrupted;

int64_t system_random_seed(void) {
    uint64_t bits;
    if (getentropy(&bits, sizeof bits) != 0) bits = (uint64_t)(clock_now() * 1e9);
    return 1 + (int64_t)(bits % SEED_LIMIT);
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

static void on_interrupt(int number) {
    (void)number;
    is_interrupted = 1;
}

void system_catch_interrupts(void) {
    struct sigaction action = {.sa_handler = on_interrupt, .sa_flags = SA_RESETHAND | SA_RESTART};
    sigaction(SIGINT, &action, NULL);
    sigaction(SIGTERM, &action, NULL);
    // Past a limit on file size, a write should fail as it does on a full disk.
    (void)signal(SIGXFSZ, SIG_IGN);
}

bool system_is_interrupted(void) {
    return is_interrupted;
}
