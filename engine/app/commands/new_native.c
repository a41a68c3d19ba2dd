// `orrery new`: a small game, its test, and the files that give an editor completion and checks.
#include "app/cli/location.h"
#include "app/cli/report.h"
#include "app/commands/commands.h"
#include "base/os/disk.h"
#include "base/os/process.h"

#include <errno.h>
#include <stdio.h>
#include <string.h>

#define API_FOLDER ".orrery/api/"

extern const EmbeddedFile embedded_template[], embedded_api[];

typedef struct Project {
    const char *folder;
    int written;
    bool has_failed;
    Failure failure;
} Project;

// Overwrites nothing.
static bool write_new(Project *project, const char *path, const EmbeddedFile *file) {
    FILE *stream = disk_create_new(path);
    if (!stream && errno == EEXIST) {
        // The annotations are many, and not the user's own.
        if (!strstr(path, API_FOLDER)) printf("Kept %s, which was there already.\n", path);
        return true;
    }

    bool is_whole = stream && fwrite(file->data, 1, file->size, stream) == file->size;
    if (stream && fclose(stream) != 0) is_whole = false;
    if (is_whole) {
        project->written++;
        return true;
    }

    failure_set(&project->failure, "cannot write %s: %s", path, strerror(errno));
    if (stream) disk_remove_file(path);
    return false;
}

static void add(Project *project, const char *subfolder, const char *name,
                const EmbeddedFile *file) {
    if (project->has_failed) return;

    Buffer path = {0};
    bool has_slash = project->folder[strlen(project->folder) - 1] == '/';
    buffer_printf(&path, "%s%s%s%s", project->folder, has_slash ? "" : "/", subfolder, name);

    // The name may have folders of its own.
    char *last_slash = strrchr(path.data, '/');
    char first_letter = last_slash[1];
    last_slash[1] = '\0';
    project->has_failed = !disk_make_folders(path.data, &project->failure);
    last_slash[1] = first_letter;

    if (!project->has_failed) project->has_failed = !write_new(project, path.data, file);
    buffer_free(&path);
}

// An example's other files are in a folder of its name.
static void add_example_files(Project *project, const EmbeddedFile *example) {
    size_t stem = strcspn(example->name, ".");
    Buffer folder = {0};
    buffer_printf(&folder, "%.*s/", (int)stem, example->name);
    for (const EmbeddedFile *file = embedded_examples; file->name; file++)
        if (strncmp(file->name, folder.data, folder.size) == 0) add(project, "", file->name, file);
    buffer_free(&folder);
}

// The id keeps a game's save data apart from any other's, so each project gets one of its own. It
// replaces an example's, or else follows the level of the API.
static void add_main(Project *project, const EmbeddedFile *model) {
    static const char ID[] = " id = \"", API[] = "api = 2";
    const char *old_id = strstr(model->data, ID);
    const char *start = old_id ? old_id : strstr(model->data, API) + strlen(API);
    const char *rest = old_id ? strchr(old_id + strlen(ID), '"') + 1 : start;

    Buffer text = {0};
    buffer_append(&text, model->data, (size_t)(start - model->data));
    buffer_printf(&text, "%s id = \"game-%08x\"%s", old_id ? "" : ",",
                  (unsigned)process_random_bits(), rest);
    add(project, "", "main.lua", &(EmbeddedFile){.data = text.data, .size = text.size});
    buffer_free(&text);
}

static void add_all(Project *project, const EmbeddedFile *example) {
    add_main(project, example ? example : embedded_find(embedded_template, "main.lua"));
    if (example) add_example_files(project, example);

    // The template's test would fail on any other game.
    const char *test = project->written > 0 && !example ? "main_test.lua" : "starts_test.lua";
    add(project, "", "main_test.lua", embedded_find(embedded_template, test));

    add(project, "", ".luarc.json", embedded_find(embedded_template, "luarc.json"));
    for (const EmbeddedFile *file = embedded_api; file->name; file++)
        add(project, API_FOLDER, file->name, file);
}

int command_new(const Options *options) {
    Project project = {.folder = options->paths.items[0]};
    if (!*project.folder) return report(STATUS_USAGE, "the folder's name is empty");

    const EmbeddedFile *example = NULL;
    if (options->from) {
        example = location_find_example(options->from, &project.failure);
        if (!example) return report(STATUS_USAGE, "%s", project.failure.message);
    }

    add_all(&project, example);
    if (project.has_failed) return report(STATUS_FAILED, "%s", project.failure.message);
    if (project.written == 0) {
        printf("%s has all the files of a project already.\n", project.folder);
        return STATUS_FINE;
    }

    printf("Made a project in %s. In that folder:\n"
           "  orrery        plays it; edit main.lua while it runs\n"
           "  orrery test   runs its tests\n",
           project.folder);
    return STATUS_FINE;
}
