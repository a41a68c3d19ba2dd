// The running process, and the user that it runs for.
#pragma once

#include "base/buffer.h"

// Differs from run to run. Not for secrets.
uint64_t process_random_bits(void);
// The most memory that the process has held, in bytes.
size_t process_peak_memory(void);
// Gives the system back what has been freed, where the C library would keep it.
void process_trim_memory(void);
// Appends the folder where the application of that name keeps its user's data. False if the user
// has no home.
bool process_data_folder(const char *application, Buffer *folder);
// Shows why the program is about to end, if it is one whose stderr nobody can see.
void process_alert(const char *message);

// The rest is for desktops only.

// The first call of main. It readies the standard streams to carry UTF-8 unchanged. On Windows it
// turns the backslashes of the arguments before "--" into slashes.
void process_start(char **arguments);
// Closes the console that Windows opens for a double click. That of a terminal stays.
void process_leave_console(void);

// NULL if the user has none.
const char *process_home_folder(void);
// Sets an environment variable, for child processes too, unless it is set already.
void process_default_variable(const char *name, const char *value);

// Lua's letters, numbers and order of strings follow the C library's locale, which GLFW and its
// plugins set to the user's. After this, the calling thread keeps to the "C" locale.
void process_ignore_locale(void);

// After this, Ctrl-C or SIGTERM asks the run to end in good order. If it has not within ten
// seconds, the process is killed.
void process_catch_interrupts(void);
bool process_is_interrupted(void);

// Discards what is written to stderr, until the result is handed to process_unmute_errors. Not on
// Windows.
int process_mute_errors(void);
void process_unmute_errors(int saved);
