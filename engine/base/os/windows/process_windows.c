// The process on Windows. Its manifest makes arguments and variables UTF-8.
//
// orrery.exe is a console program, since only then does a terminal wait for it. An exported game is
// marked as a windowed one, and borrows the console of whatever starts it.
#include "base/os/process.h"

#include "base/hash.h"
#include "base/os/clock.h"

#include <fcntl.h>
#include <io.h>
#include <stdatomic.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>
#include <windows.h>
// This needs windows.h first.
#include <psapi.h>

enum { SECONDS_TO_END = 10, OUTPUT_BUFFER_SIZE = 16 << 10 };

static atomic_bool is_interrupted;
static bool is_unseen; // stderr leads nowhere
static UINT terminal_code_page;

static void to_slashes(char *path) {
    for (; *path; path++)
        if (*path == '\\') *path = '/';
}

// The C library flushes only after this, when the console would no longer read UTF-8.
static void restore_code_page(void) {
    (void)fflush(stdout);
    SetConsoleOutputCP(terminal_code_page);
}

static DWORD type_of(DWORD stream) {
    return GetFileType(GetStdHandle(stream));
}

static void borrow_console(void) {
    bool has_output = type_of(STD_OUTPUT_HANDLE) != FILE_TYPE_UNKNOWN;
    if (type_of(STD_ERROR_HANDLE) != FILE_TYPE_UNKNOWN) return;

    is_unseen = !AttachConsole(ATTACH_PARENT_PROCESS);
    const char *place = is_unseen ? "NUL" : "CONOUT$";
    if (!has_output) freopen(place, "w", stdout);
    freopen(place, "w", stderr);
}

void process_start(char **arguments) {
    for (; *arguments && strcmp(*arguments, "--") != 0; arguments++) to_slashes(*arguments);

    borrow_console();
    _setmode(_fileno(stdin), _O_BINARY);
    _setmode(_fileno(stdout), _O_BINARY);
    _setmode(_fileno(stderr), _O_BINARY);
    // Or else a console is written a byte at a time, which garbles UTF-8. Whatever prints during a
    // run also flushes.
    setvbuf(stdout, NULL, _IOFBF, OUTPUT_BUFFER_SIZE);

    terminal_code_page = GetConsoleOutputCP();
    if (SetConsoleOutputCP(CP_UTF8)) atexit(restore_code_page);
}

// Before Windows 11 24H2, a double click opens a console whatever the manifest says.
void process_leave_console(void) {
    // A terminal's console has a shell in it too. That of Wine has none, but it has no window.
    DWORD users[2];
    STARTUPINFOW start;
    GetStartupInfoW(&start);
    bool is_shown = (start.dwFlags & STARTF_USESHOWWINDOW) || IsWindowVisible(GetConsoleWindow());
    if (GetConsoleProcessList(users, COUNT_OF(users)) != 1 || !is_shown) return;

    // The console's handles are about to close, and their numbers to be given to other files.
    is_unseen = type_of(STD_ERROR_HANDLE) == FILE_TYPE_CHAR;
    if (type_of(STD_OUTPUT_HANDLE) == FILE_TYPE_CHAR) freopen("NUL", "w", stdout);
    if (is_unseen) freopen("NUL", "w", stderr);
    FreeConsole();
}

void process_alert(const char *message) {
    if (is_unseen) MessageBoxA(NULL, message, "Orrery", MB_ICONERROR);
}

uint64_t process_random_bits(void) {
    double signs[] = {clock_now(), (double)time(NULL), GetCurrentProcessId()};
    return hash_of(signs, sizeof signs);
}

void process_trim_memory(void) {}

size_t process_peak_memory(void) {
    PROCESS_MEMORY_COUNTERS counters = {0};
    GetProcessMemoryInfo(GetCurrentProcess(), &counters, sizeof counters);
    return counters.PeakWorkingSetSize;
}

const char *process_home_folder(void) {
    const char *home = getenv("USERPROFILE");
    return home && *home ? home : NULL;
}

bool process_data_folder(const char *application, Buffer *folder) {
    const char *data = getenv("APPDATA");
    if (!data || !*data) return false;

    size_t start = folder->size;
    buffer_printf(folder, "%s/%s", data, application);
    to_slashes(folder->data + start);
    return true;
}

void process_default_variable(const char *name, const char *value) {
    if (!getenv(name)) _putenv_s(name, value);
}

// GLFW leaves the locale alone here.
void process_ignore_locale(void) {}

// Windows calls this on a thread of its own, and ends the process when it returns.
static BOOL WINAPI on_interrupt(DWORD kind) {
    (void)kind;
    is_interrupted = true;
    Sleep(SECONDS_TO_END * 1000);
    return FALSE;
}

void process_catch_interrupts(void) {
    SetConsoleCtrlHandler(on_interrupt, TRUE);
}

bool process_is_interrupted(void) {
    return is_interrupted;
}
