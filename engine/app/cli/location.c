// Turns the scene named on the command line into a source of files.
#include "app/cli/location.h"

#include "base/os/disk.h"
#include "base/os/path.h"
#include "base/suggest.h"

#include <errno.h>
#include <stdlib.h>
#include <string.h>

static bool is_file(const char *path) {
    DiskKind kind = disk_status(path).kind;
    return kind != DISK_MISSING && kind != DISK_FOLDER;
}

static bool is_playable(const EmbeddedFile *file) {
    const char *dot = strrchr(file->name, '.');
    return dot && strcmp(dot, ".lua") == 0 && !strchr(file->name, '/');
}

static int stem_length(const char *name) {
    return (int)strcspn(name, ".");
}

static void refuse_example(const char *name, const char *file_name, Failure *failure) {
    Buffer names = {0};
    Suggestion suggestion = suggest_begin(file_name);
    for (const EmbeddedFile *file = embedded_examples; file->name; file++) {
        if (!is_playable(file)) continue;
        suggest_offer(&suggestion, file->name);
        buffer_printf(&names, "%s%.*s", names.size ? ", " : "", stem_length(file->name),
                      file->name);
    }

    if (suggestion.best)
        failure_set(failure, "there is no file or example called '%s'; did you mean %.*s?", name,
                    stem_length(suggestion.best), suggestion.best);
    else
        failure_set(failure, "there is no file or example called '%s'. The examples are: %s", name,
                    buffer_text(&names));
    buffer_free(&names);
}

const EmbeddedFile *location_find_example(const char *name, Failure *failure) {
    Buffer file_name = {0};
    buffer_printf(&file_name, "%s.lua", name);

    const EmbeddedFile *found = embedded_find(embedded_examples, file_name.data);
    if (found && !is_playable(found)) found = NULL;
    if (!found) refuse_example(name, file_name.data, failure);

    buffer_free(&file_name);
    return found;
}

static bool set_example(Location *location, const char *main) {
    location->source.embedded = embedded_examples;
    location->main = main;
    location->name = EXAMPLES_NAME;
    return true;
}

// A scene that is a link lives in the folder that it points into, beside its modules.
static bool set_file(Location *location, const char *path, Failure *failure) {
    char *real = disk_resolve(path);
    if (!real) return failure_set(failure, "cannot open %s: %s", path, strerror(errno));
    buffer_append_text(&location->text, real);
    free(real);

    // Cut the path in two at its last slash. Of a root, nothing is left but its drive.
    char *folder = location->text.data;
    char *slash = strrchr(folder, '/');
    *slash = '\0';
    location->main = slash + 1;
    location->source.folder = *folder ? folder : "/";
    location->name = strchr(folder, '/') ? path_name(folder) : "root";
    return true;
}

// Tries the path as a folder, as a file, and as a file whose ".lua" was left off.
static bool find_file(const char *scene, Buffer *path) {
    static const char *const endings[] = {"/main.lua", "", ".lua"};
    for (size_t i = 0; i < COUNT_OF(endings); i++) {
        buffer_clear(path);
        buffer_printf(path, "%s%s", scene, endings[i]);
        if (is_file(path->data)) return true;
    }
    return false;
}

static bool find_example(Location *location, const char *scene, Failure *failure) {
    const EmbeddedFile *example = location_find_example(scene, failure);
    if (example) return set_example(location, example->name);

    if (disk_status(scene).kind != DISK_MISSING)
        return failure_set(failure, "the folder %s has no main.lua; `orrery new %s` makes one",
                           scene, scene);
    if (strpbrk(scene, "./")) failure_set(failure, "cannot open %s: %s", scene, strerror(errno));
    return false;
}

bool location_find(Location *location, const char *scene, Failure *failure) {
    if (!scene && !is_file("main.lua")) return set_example(location, GALLERY_FILE);
    if (scene && !*scene) return failure_set(failure, "the scene's name is empty");

    Buffer path = {0};
    bool is_found = false;
    if (find_file(scene ? scene : "main.lua", &path))
        is_found = set_file(location, path.data, failure);
    else if (scene)
        is_found = find_example(location, scene, failure);
    buffer_free(&path);
    return is_found;
}

bool location_of_bundle(Location *location, const char *path, Failure *failure) {
    if (!disk_read(path, BUNDLE_SIZE_LIMIT, &location->text, failure) ||
        !bundle_parse(&location->text, &location->bundle, failure))
        return false;

    location->source.embedded = location->bundle.files;
    location->main = location->bundle.main;
    location->name = location->bundle.name;
    return true;
}

void location_free(Location *location) {
    buffer_free(&location->text);
    free(location->bundle.files);
    *location = (Location){0};
}
