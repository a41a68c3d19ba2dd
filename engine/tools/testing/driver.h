// `orrery test`: runs Lua files that launch games and play them. docs/testing.md is the manual.
#pragma once

#include "base/embedded.h"

typedef struct DriverOptions {
    const EmbeddedFile *examples; // named like "solar_system.lua"
    // Runs only the tests whose names contain this; NULL for all.
    const char *filter;
    // For each game whose launch does not say. Zero means the sim's default.
    size_t memory_limit;
    double time_limit;
    int threads;
} DriverOptions;

// `paths` ends with NULL, and names test files, or folders to search for *_test.lua; if it is
// empty, the working directory is searched. Reports on stdout, and returns the exit status: 0 if
// there were tests and all passed, 2 for a path that does not exist, or else 1.
int driver_main(const char *const *paths, const DriverOptions *options);
