// `orrery export`: bundles a scene, checks that it starts, and writes the export.
#include "export/export.h"
#include "app/cli/location.h"
#include "app/cli/report.h"
#include "app/commands/commands.h"
#include "base/os/terminal.h"
#include "script/script.h"
#include "sim/sim.h"

#include <stdio.h>
#include <stdlib.h>

// Starts the game from the bundle, as its player will: that finds its title, and any file that it
// needs and that was left out.
static bool try_game(const Options *options, const Buffer *bytes, SimConfig *config,
                     Failure *failure) {
    Bundle bundle;
    if (!bundle_parse(bytes, &bundle, failure)) return false;

    Files *files = files_create((FileSource){.embedded = bundle.files});
    SimOptions settings = {.files = files,
                           .main = bundle.main,
                           .name = bundle.name,
                           .seed = 1,
                           .memory_limit = (size_t)options->memory.value << 20,
                           .time_limit = options->time_limit};
    Sim *sim = sim_create(&settings, failure);

    bool has_started = sim && sim_start(sim, 0);
    if (has_started) {
        *config = *sim_config(sim);
    } else if (sim) {
        Buffer text = {0};
        script_error_format(sim_error(sim), &text);
        terminal_report("%s", text.data);
        buffer_free(&text);
        failure_set(failure, "nothing was exported, since the game does not start");
    }

    if (sim) sim_destroy(sim);
    files_destroy(files);
    free(bundle.files);
    return has_started;
}

// A scene's whole folder is published, so the user should see when that is more than they meant.
static void describe_contents(const Buffer *bytes) {
    enum { NAMED = 8 };
    Bundle bundle;
    Failure failure;
    if (!bundle_parse(bytes, &bundle, &failure)) return;

    size_t count = 0;
    printf("It holds");
    for (; bundle.files[count].name; count++)
        if (count < NAMED) printf("%s %s", count > 0 ? "," : "", bundle.files[count].name);
    if (count > NAMED) printf(" and %zu more", count - NAMED);
    printf(" (%zu KB)\n", (bytes->size + 1023) / 1024);

    free(bundle.files);
}

static bool write_export(const Options *options, const Export *export, Failure *failure) {
    if (options->for_playground) return export_playground(export, failure);
    if (options->for_web) return export_web(export, failure);
    return options->for_windows ? export_windows(export, failure) : export_linux(export, failure);
}

static int export_location(const Options *options, const Location *location) {
    Buffer bundle = {0};
    Buffer warnings = {0};
    Failure failure;
    SimConfig config;
    Export export = {
        .bundle = &bundle, .title = config.title, .output = options->output, .warnings = &warnings};

    bool is_done = export_gather(location->source, location->main, location->name, &bundle,
                                 &warnings, &failure);
    is_done = is_done && try_game(options, &bundle, &config, &failure);
    export.has_own_id = is_done && config.has_own_id;
    is_done = is_done && write_export(options, &export, &failure);

    terminal_report("%s", buffer_text(&warnings));
    buffer_free(&warnings);
    if (is_done) printf("Exported %s to %s\n", config.title, options->output);
    if (is_done && location->source.folder) describe_contents(&bundle);
    buffer_free(&bundle);
    return is_done ? STATUS_FINE : report(STATUS_FAILED, "%s", failure.message);
}

int command_export(const Options *options) {
    Location location = {0};
    Failure failure;
    int status;
    if (location_find(&location, options->paths.items[0], &failure))
        status = export_location(options, &location);
    else
        status = report(STATUS_USAGE, "%s", failure.message);

    location_free(&location);
    return status;
}
