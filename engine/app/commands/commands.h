// The commands of the command line. Each returns the exit status.
#pragma once

#include "app/cli/options.h"

// Plays a scene, a recording or an exported game's bundle, in a window or headless.
int command_run(const Options *options, const char *path);
int command_debug(void);
int command_new(const Options *options);
int command_export(const Options *options);
