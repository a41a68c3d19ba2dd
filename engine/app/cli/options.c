// Parses the command line, and writes its help, from one table of commands and one of options.
#include "app/cli/options.h"

#include "base/os/disk.h"
#include "base/os/jobs.h"
#include "base/suggest.h"

#include <errno.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>

typedef struct CommandSpec {
    const char *name, *usage, *summary;
    const char *missing; // what to say when it gets no path; NULL if it needs none
} CommandSpec;

static const CommandSpec commands[COMMAND_COUNT] = {
    [COMMAND_PLAY] = {.name = "play",
                      .usage = "[SCENE] [options] [-- ARGS]",
                      .summary = "play, with hot reload"},
    [COMMAND_REPLAY] = {.name = "replay",
                        .usage = "replay FILE [options]",
                        .summary = "play a recording",
                        .missing = "a recording"},
    [COMMAND_TEST] = {.name = "test", .usage = "test [PATH...]", .summary = "run Lua tests"},
    [COMMAND_NEW] = {.name = "new",
                     .usage = "new DIR",
                     .summary = "start a project",
                     .missing = "a folder to make the project in"},
    [COMMAND_EXPORT] = {.name = "export",
                        .usage = "export SCENE --PLATFORM -o OUT",
                        .summary = "make a game to hand out",
                        .missing = "a scene"},
    [COMMAND_DEBUG] = {.name = "debug",
                       .usage = "debug [--stdio]",
                       .summary = "serve an editor's debugger (DAP)"},
};

typedef enum OptionType { OPTION_FLAG, OPTION_TEXT, OPTION_WHOLE, OPTION_SECONDS } OptionType;

enum {
    FOR_PLAY = 1 << COMMAND_PLAY,
    FOR_RUNS = FOR_PLAY | 1 << COMMAND_REPLAY,
    FOR_TEST = 1 << COMMAND_TEST,
    FOR_NEW = 1 << COMMAND_NEW,
    FOR_EXPORT = 1 << COMMAND_EXPORT,
    FOR_DEBUG = 1 << COMMAND_DEBUG,
    FOR_ALL = (1 << COMMAND_COUNT) - 1,
};

typedef struct OptionSpec {
    const char *name, *placeholder;
    unsigned commands;
    OptionType type;
    size_t offset;
    const char *help; // NULL for another spelling of the option above
    int64_t least, most;
} OptionSpec;

#define FLAG(field) OPTION_FLAG, offsetof(Options, field)
#define TEXT(field) OPTION_TEXT, offsetof(Options, field)
#define WHOLE(field) OPTION_WHOLE, offsetof(Options, field)
#define SECONDS(field) OPTION_SECONDS, offsetof(Options, field)

// Each row is: name, placeholder, commands, where it is stored, help, and the range of a number.
static const OptionSpec specs[] = {
    {"--seed", "N", FOR_PLAY, WHOLE(seed), "the random seed; by default random, or 1 if headless",
     INT64_MIN, INT64_MAX},
    {"--headless", "", FOR_RUNS, FLAG(headless), "no window or sound; run as fast as possible"},
    {"--realtime", "", FOR_RUNS, FLAG(realtime),
     "if headless: keep time, watch files and pause on errors"},
    {"--fullscreen", "", FOR_RUNS, FLAG(fullscreen), "fill the screen; F11 switches"},
    {"--mute", "", FOR_RUNS, FLAG(mute), "play no sound"},
    {"--ticks", "N", FOR_RUNS, WHOLE(ticks), "exit after N ticks", 0, INT64_MAX},
    {"--screenshot", "F.png", FOR_RUNS, TEXT(screenshot), "save the last frame"},
    {"--gif", "F.gif", FOR_RUNS, TEXT(gif), "save the run as a moving picture"},
    {"--record", "F", FOR_PLAY, TEXT(record), "save the run as a recording, for replay"},
    {"--hash", "", FOR_RUNS, FLAG(hash), "print a hash of the game's state at exit"},
    {"--stats", "", FOR_RUNS, FLAG(stats), "print times, body count and memory at exit"},
    {"--filter", "TEXT", FOR_TEST, TEXT(filter), "run only the tests with TEXT in their name"},
    {"--threads", "N", FOR_RUNS | FOR_TEST, WHOLE(threads),
     "threads for physics; by default, one a core", 1, JOBS_MAX_THREADS},
    {"--memory", "MB", FOR_RUNS | FOR_TEST, WHOLE(memory),
     "the scene's memory cap; by default 1024", 1, 1 << 16},
    {"--time-limit", "S", FOR_RUNS | FOR_TEST, SECONDS(time_limit),
     "seconds that a tick may take; by default 2"},
    {"--from", "EXAMPLE", FOR_NEW, TEXT(from), "start from a copy of this example"},
    {"--linux", "", FOR_EXPORT, FLAG(for_linux), "a folder that runs on Linux"},
    {"--windows", "", FOR_EXPORT, FLAG(for_windows), "a folder that runs on Windows"},
    {"--web", "", FOR_EXPORT, FLAG(for_web), "a web site"},
    {"--playground", "", FOR_EXPORT, FLAG(for_playground),
     "a web site with an editor and the tools"},
    {"-o", "OUT", FOR_EXPORT, TEXT(output), "the folder or .zip file to write"},
    {"--output", "OUT", FOR_EXPORT, TEXT(output)},
    {"--stdio", "", FOR_DEBUG, FLAG(stdio), "serve even beside a scene's folder named debug"},
    {"--help", "", FOR_ALL, FLAG(help), "show this"},
    {"-h", "", FOR_ALL, FLAG(help)},
    {"--version", "", FOR_ALL, FLAG(version), "show the version"},
};

static bool applies(const OptionSpec *spec, Command command) {
    return spec->commands & 1U << command;
}

static const OptionSpec *find_spec(const char *name, Command command, Failure *failure) {
    Suggestion suggestion = suggest_begin(name);
    for (const OptionSpec *spec = specs; spec < specs + COUNT_OF(specs); spec++) {
        if (strcmp(spec->name, name) == 0) {
            if (applies(spec, command)) return spec;
            failure_set(failure, "%s is not an option of %s", name, commands[command].name);
            return NULL;
        }
        if (spec->help && applies(spec, command)) suggest_offer(&suggestion, spec->name);
    }

    if (suggestion.best)
        failure_set(failure, "unknown option %s; did you mean %s?", name, suggestion.best);
    else
        failure_set(failure, "unknown option %s", name);
    return NULL;
}

static bool read_whole(const OptionSpec *spec, const char *text, Whole *whole, Failure *failure) {
    char *end;
    errno = 0;
    *whole = (Whole){.is_given = true, .value = strtoll(text, &end, 10)};
    bool is_number = *end == '\0' && errno == 0;
    if (is_number && whole->value >= spec->least && whole->value <= spec->most) return true;

    char range[64] = "";
    if (spec->most < INT64_MAX)
        (void)snprintf(range, sizeof range, " from %lld to %lld", (long long)spec->least,
                       (long long)spec->most);
    else if (spec->least == 0)
        (void)snprintf(range, sizeof range, ", 0 or more");
    return failure_set(failure, "%s needs a whole number%s, not '%s'", spec->name, range, text);
}

static bool read_seconds(const OptionSpec *spec, const char *text, double *seconds,
                         Failure *failure) {
    char *end;
    *seconds = strtod(text, &end);
    if (*end == '\0' && *seconds >= 0.001 && *seconds <= 1e6) return true;
    return failure_set(failure, "%s needs seconds from 0.001 to 1000000, not '%s'", spec->name,
                       text);
}

static bool store(Options *options, const OptionSpec *spec, const char *value, Failure *failure) {
    void *field = (char *)options + spec->offset;
    if (spec->type == OPTION_FLAG) {
        *(bool *)field = true;
        return !value || failure_set(failure, "%s takes no value", spec->name);
    }

    if (!value || !*value)
        return failure_set(failure, "%s needs a value: %s %s", spec->name, spec->name,
                           spec->placeholder);

    if (spec->type == OPTION_WHOLE) return read_whole(spec, value, field, failure);
    if (spec->type == OPTION_SECONDS) return read_seconds(spec, value, field, failure);
    *(const char **)field = value;
    return true;
}

// Reads "--name", "--name=value" or "--name value", and moves past it.
static bool read_option(Options *options, const char *const **cursor, Failure *failure) {
    const char *word = *(*cursor)++;
    size_t length = strcspn(word, "=");
    char name[64];
    (void)snprintf(name, sizeof name, "%.*s", (int)length, word);

    const OptionSpec *spec = find_spec(name, options->command, failure);
    if (!spec) return false;

    const char *value = word[length] == '=' ? word + length + 1 : NULL;
    const char *next = **cursor;
    if (!value && spec->type != OPTION_FLAG && next && strncmp(next, "--", 2) != 0) {
        value = next;
        ++*cursor;
    }
    return store(options, spec, value, failure);
}

static bool check(const Options *options, Failure *failure) {
    const CommandSpec *command = &commands[options->command];
    size_t most = options->is_exported || options->command == COMMAND_DEBUG ? 0 : 1;
    if (options->command != COMMAND_TEST && options->paths.count > most) {
        const char *hint =
            options->command == COMMAND_PLAY ? "; arguments for the scene go after --" : "";
        return failure_set(failure, "unexpected '%s'%s", options->paths.items[most], hint);
    }

    if (command->missing && options->paths.count == 0)
        return failure_set(failure, "%s needs %s", command->name, command->missing);
    if (options->argument_count > 0 && options->command != COMMAND_PLAY)
        return failure_set(failure, "%s takes no arguments after --", command->name);

    int platforms =
        options->for_linux + options->for_windows + options->for_web + options->for_playground;
    if (options->command == COMMAND_EXPORT && platforms != 1)
        return failure_set(failure,
                           "export needs one of --linux, --windows and --web, or --playground");
    if (options->command == COMMAND_EXPORT && !options->output)
        return failure_set(failure, "export needs -o, with a folder or a .zip file to write");
    return true;
}

// Playing has no word of its own: it is what happens without one.
static Command find_command(const char *const *words) {
    // In 1.0, `orrery debug` played the scene of that name.
    const char *word = words[0];
    bool wants_server = words[1] && strcmp(words[1], "--stdio") == 0;
    if (strcmp(word, "debug") == 0 && !wants_server &&
        disk_status("debug/main.lua").kind != DISK_MISSING)
        return COMMAND_PLAY;

    for (Command command = COMMAND_REPLAY; command < COMMAND_COUNT; command++)
        if (strcmp(word, commands[command].name) == 0) return command;
    return COMMAND_PLAY;
}

bool options_parse(Options *options, int argc, const char *const *argv, Failure *failure) {
    const char *const *cursor = argc > 0 ? argv + 1 : argv;
    if (*cursor && !options->is_exported) options->command = find_command(cursor);
    if (options->command != COMMAND_PLAY) cursor++;

    while (*cursor && strcmp(*cursor, "--") != 0) {
        if ((*cursor)[0] != '-')
            *ARRAY_PUSH(options->paths) = *cursor++;
        else if (!read_option(options, &cursor, failure))
            return false;
    }

    // The list ends with a NULL that is not counted.
    *ARRAY_PUSH(options->paths) = NULL;
    options->paths.count--;

    options->arguments = *cursor ? cursor + 1 : cursor;
    options->argument_count = (int)(argv + argc - options->arguments);
    return options->help || options->version || check(options, failure);
}

void options_free(Options *options) {
    free((void *)options->paths.items);
}

static void describe_commands(const Options *options, const char *program, Buffer *text) {
    if (options->is_exported) {
        buffer_printf(text, "usage: %s [options] [-- ARGS]\n", program);
        return;
    }

    const char *lead = "usage:";
    for (Command command = 0; command < COMMAND_COUNT; command++) {
        if (options->command != COMMAND_PLAY && options->command != command) continue;
        buffer_printf(text, "%6s %s %-34s %s\n", lead, program, commands[command].usage,
                      commands[command].summary);
        lead = "";
    }

    if (options->command == COMMAND_PLAY || options->command == COMMAND_EXPORT)
        buffer_append_text(
            text, "\nSCENE is a .lua file, a folder with main.lua, or the name of an example.\n");
    if (options->command == COMMAND_PLAY)
        buffer_append_text(
            text, "Without it: main.lua here if there is one, or else the gallery of examples.\n"
                  "In the window, F1 lists the tools.\n");
}

void options_help(const Options *options, const char *program, Buffer *text) {
    describe_commands(options, program, text);
    buffer_append_text(text, "\n");
    for (const OptionSpec *spec = specs; spec < specs + COUNT_OF(specs); spec++) {
        if (!spec->help || !applies(spec, options->command)) continue;
        buffer_printf(text, "  %s %-*s %s\n", spec->name, 19 - (int)strlen(spec->name),
                      spec->placeholder, spec->help);
    }
}
