// The desktop program's entry. With a bundle beside it, it is an exported game.
#include "app/cli/location.h"
#include "app/cli/report.h"
#include "app/commands/commands.h"
#include "base/os/disk.h"
#include "base/os/process.h"
#include "tools/testing/driver.h"

#include <stdio.h>

static int show_help(const Options *options, const char *program) {
    Buffer text = {0};
    options_help(options, program, &text);
    (void)fputs(text.data, stdout);
    buffer_free(&text);
    return STATUS_FINE;
}

static int run_tests(const Options *options) {
    DriverOptions driver = {.examples = embedded_examples,
                            .filter = options->filter,
                            .memory_limit = (size_t)options->memory.value << 20,
                            .time_limit = options->time_limit,
                            .threads = (int)options->threads.value};
    return driver_main(options->paths.items, &driver);
}

static int run_command(const Options *options, const char *program, const char *bundle) {
    if (options->help) return show_help(options, program);
    if (options->version) return puts("orrery " ORRERY_VERSION) < 0;

    switch (options->command) {
    case COMMAND_TEST: return run_tests(options);
    case COMMAND_NEW: return command_new(options);
    case COMMAND_EXPORT: return command_export(options);
    case COMMAND_DEBUG: return command_debug();
    default: return command_run(options, options->is_exported ? bundle : options->paths.items[0]);
    }
}

int main(int argc, char **argv) {
    process_start(argv);

    Buffer bundle = {0};
    disk_beside_executable(BUNDLE_FILE_NAME, &bundle);
    Options options = {.is_exported = disk_status(bundle.data).kind != DISK_MISSING};
    const char *program = options.is_exported && argc > 0 ? argv[0] : "orrery";

    Failure failure;
    int status;
    if (options_parse(&options, argc, (const char *const *)argv, &failure))
        status = run_command(&options, program, bundle.data);
    else
        status = report(STATUS_USAGE, "%s\nTry `%s --help`.", failure.message, program);

    options_free(&options);
    buffer_free(&bundle);
    return status;
}
