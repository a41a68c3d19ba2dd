// The web export: a page, the runtime that scripts/dev/web.sh built, and the game.
#include "assets/sound_reader.h"
#include "base/hash.h"
#include "export/runtime.h"

#include <inttypes.h>
#include <stdlib.h>
#include <string.h>

static const Runtime WEB = {
    .title = "web", .name = "web", .file = "orrery.wasm", .variable = "ORRERY_WEB_RUNTIME"};

// The runtime's first line names its version.
static bool add_runtime(Archive *archive, const char *folder, Failure *failure) {
    static const char FIRST_LINE[] = "// Orrery " ORRERY_VERSION "\n";
    if (!runtime_read(archive_add(archive, "orrery.js"), folder, "orrery.js", failure))
        return false;

    const Buffer *script = &archive->items[archive->count - 1].contents;
    if (strncmp(buffer_text(script), FIRST_LINE, strlen(FIRST_LINE)) != 0)
        return failure_set(failure,
                           "the web runtime in %s is from another version of Orrery; "
                           "build it again with scripts/dev/web.sh",
                           folder);

    return runtime_read(archive_add(archive, "orrery.wasm"), folder, "orrery.wasm", failure);
}

// Safe between tags and in a quoted attribute.
static void append_escaped(Buffer *page, const char *text) {
    for (; *text; text++) {
        if (strchr("&<>\"'", *text))
            buffer_printf(page, "&#%d;", *text);
        else
            buffer_append(page, text, 1);
    }
}

// For sound_probe on the web: the length of each sound, by the hash of its file.
static void append_sound_lengths(Buffer *page, const Bundle *bundle, Buffer *warnings) {
    const char *separator = "";
    for (const EmbeddedFile *file = bundle->files; file->name; file++) {
        Failure problem;
        double length = 0;
        Blob blob = {.path = file->name, .data = file->data, .size = file->size};
        if (!sound_probe(&blob, &length, &problem)) continue;
        if (!sound_suits_browsers(&blob, &problem))
            buffer_printf(warnings, "%s\n", problem.message);

        buffer_printf(page, "%s\"%016" PRIx64 "\": %.17g", separator,
                      hash_of(file->data, file->size), length);
        separator = ", ";
    }
}

// Fills in the template in one pass, so that nothing filled in is taken for another blank.
static void write_page(Buffer *page, const Export *export, const Bundle *bundle, uint64_t edition) {
    const char *rest = embedded_find(embedded_export, "packaging/page.html")->data;
    for (const char *blank = strstr(rest, "{{"); blank; blank = strstr(rest, "{{")) {
        buffer_append(page, rest, (size_t)(blank - rest));
        if (strncmp(blank, "{{title}}", 9) == 0)
            append_escaped(page, export->title);
        else if (strncmp(blank, "{{sounds}}", 10) == 0)
            append_sound_lengths(page, bundle, export->warnings);
        else
            buffer_printf(page, "%016" PRIx64, edition);
        rest = strstr(blank, "}}") + 2;
    }
    buffer_append_text(page, rest);
}

// It goes into the URLs, which keeps a browser from pairing a new page with cached files.
static uint64_t edition_of(const Archive *archive) {
    Hasher hasher = {0};
    for (size_t i = 0; i < archive->count; i++)
        hash_bytes(&hasher, archive->items[i].contents.data, archive->items[i].contents.size);
    return hasher.value;
}

bool export_web(const Export *export, Failure *failure) {
    Archive archive = {0};
    Buffer runtime = {0};
    Bundle bundle = {0};
    archive_add_game(&archive, export);

    bool done = bundle_parse(export->bundle, &bundle, failure) &&
                runtime_find(&WEB, &runtime, failure) &&
                add_runtime(&archive, runtime.data, failure);
    if (done) {
        uint64_t edition = edition_of(&archive);
        write_page(&archive_add(&archive, "index.html")->contents, export, &bundle, edition);
        done = archive_write(&archive, export->output, failure);
    }

    free(bundle.files);
    buffer_free(&runtime);
    archive_free(&archive);
    return done;
}
