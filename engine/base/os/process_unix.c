// The process on Linux and macOS.
#include "base/os/process.h"

#include "base/os/clock.h"

#include <fcntl.h>
#include <locale.h>
#include <signal.h>
#include <stdlib.h>
#include <sys/random.h>
#include <unistd.h>

enum { SECONDS_TO_END = 10 };

// NOLINTNEXTLINE(cppcoreguidelines-avoid-non-const-global-variables): all that a handler can reach
static volatile sig_atomic_t is_interrupted;

// NOLINTNEXTLINE(readability-non-const-parameter): Windows rewrites them
void process_start(char **arguments) {
    (void)arguments;
}

void process_leave_console(void) {}

void process_alert(const char *message) {
    (void)message;
}

uint64_t process_random_bits(void) {
    uint64_t bits;
    return getentropy(&bits, sizeof bits) == 0 ? bits : (uint64_t)(clock_now() * 1e9);
}

const char *process_home_folder(void) {
    const char *home = getenv("HOME");
    return home && *home ? home : NULL;
}

void process_default_variable(const char *name, const char *value) {
    setenv(name, value, false);
}

void process_ignore_locale(void) {
    uselocale(newlocale(LC_ALL_MASK, "C", (locale_t)0));
}

static void on_interrupt(int number) {
    (void)number;
    // Nothing handles SIGALRM, so it ends the process.
    if (!is_interrupted) alarm(SECONDS_TO_END);
    is_interrupted = 1;
}

void process_catch_interrupts(void) {
    struct sigaction action = {.sa_handler = on_interrupt, .sa_flags = SA_RESTART};
    sigaction(SIGINT, &action, NULL);
    sigaction(SIGTERM, &action, NULL);

    // Past a limit on file size, a write should fail as it does on a full disk.
    (void)signal(SIGXFSZ, SIG_IGN);
}

bool process_is_interrupted(void) {
    return is_interrupted;
}

int process_mute_errors(void) {
    int saved = dup(STDERR_FILENO);
    if (saved < 0) return saved;

    int sink = open("/dev/null", O_WRONLY | O_CLOEXEC);
    if (sink >= 0) {
        dup2(sink, STDERR_FILENO);
        close(sink);
    }
    return saved;
}

void process_unmute_errors(int saved) {
    if (saved < 0) return;
    dup2(saved, STDERR_FILENO);
    close(saved);
}
