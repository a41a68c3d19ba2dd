// What a run needs from the operating system.
#pragma once

#include "base/failure.h"

enum { SYSTEM_SEED_LIMIT = 999999 };

// Short enough to read off the screen and type again.
int64_t system_random_seed(void);
// The folder of all games' save data. False if the user has no home.
bool system_save_folder(Buffer *folder);
// The most memory that the process has held, in bytes.
size_t system_peak_memory(void);
// Puts a file where the player of an exported game will find it, and appends to `place` where.
bool system_give_file(const char *name, const Buffer *contents, Buffer *place, Failure *failure);

// Lua's letters, numbers and order of strings follow the C library's locale, which GLFW and its
// plugins set to the user's. After this, the calling thread keeps to the "C" locale.
void system_ignore_locale(void);

// After this, Ctrl-C or SIGTERM asks the run to end in good order. If it has not within ten
// seconds, the process is killed.
void system_catch_interrupts(void);
bool system_is_interrupted(void);
