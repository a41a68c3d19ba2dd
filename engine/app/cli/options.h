// The command line, parsed and checked. Text points into argv.
#pragma once

#include "base/failure.h"

enum { STATUS_FINE, STATUS_FAILED, STATUS_USAGE };

typedef enum Command {
    COMMAND_PLAY,
    COMMAND_REPLAY,
    COMMAND_TEST,
    COMMAND_NEW,
    COMMAND_EXPORT,
    COMMAND_DEBUG,
    COMMAND_COUNT
} Command;

typedef struct Whole {
    bool is_given;
    int64_t value;
} Whole;

typedef struct Options {
    Command command;
    ARRAY(const char *) paths; // followed by a NULL
    int argument_count;        // after "--", for the scene
    const char *const *arguments;
    bool help, version;
    bool headless, realtime, fullscreen, mute, hash, stats;
    Whole seed, ticks, threads, memory;
    double time_limit;
    const char *screenshot, *gif, *record;
    const char *filter;
    const char *from;
    bool for_linux, for_windows, for_web, for_playground;
    const char *output;
    // Set for an exported game, which takes the options for playing and no command or scene.
    bool is_exported;
    bool stdio;
    const struct Supervisor *supervisor; // set by `orrery debug`; see app/session/session.h
} Options;

// `options` starts as zero, but for is_exported. Free it whether this fails or not.
bool options_parse(Options *options, int argc, const char *const *argv, Failure *failure);
void options_free(Options *options);
// The help for the command that was given; `program` is the name to show.
void options_help(const Options *options, const char *program, Buffer *text);
